/* One frame of a scene, from back to front. */
#include <stdlib.h>
#include <string.h>

#include "draw/chart_sheet.h"
#include "draw/marks.h"
#include "draw/scene.h"
#include "draw/scene_private.h"
#include "draw/smooth.h"

Painter scene_painter(const Scene *scene)
{
    return (Painter){.camera = &scene->camera,
                     .figures = &scene->figures,
                     .framing = &scene->framing,
                     .bob_mass = scene->bob_mass,
                     .largest_force = scene->largest_force,
                     .largest_torque = scene->largest_torque,
                     .longest_arrow = scene->vantage.longest_arrow};
}

static void place(Scene *scene, const double *row)
{
    figures_place(&scene->figures, scene->setup->parameters, row);
}

/* If they cannot be found, their arrows are left out. */
static void solve_multipliers(Scene *scene, const double *row)
{
    const Model *model = scene->setup->model;
    double *forces = readout_extras(scene->figures.readout), *state = scene->scratch_row;
    Error ignored;
    if (!scene->constraints)
        scene->constraints = constraints_create(scene->setup, &ignored);
    memcpy(state, row + columns_of(model).state, model->description.variable_count * sizeof *row);
    if (!scene->constraints ||
        !constraints_assemble(scene->constraints, row[0], state, NULL, &ignored) ||
        !constraints_forces(scene->constraints, forces, &ignored))
        memset(forces, 0, model->description.constraint_count * sizeof *forces);
}

static void raise_to(double *largest, double value)
{
    if (isfinite(value) && value > *largest)
        *largest = value;
}

static void measure_forces(Scene *scene)
{
    for (size_t f = 0; f < scene->figures.count; f++) {
        const Figure *figure = &scene->figures.all[f];
        if (figure->kind == DRAW_ARROW)
            raise_to(&scene->largest_force, vector_length(figure->pose.vector));
        else if (figure->kind == DRAW_TORQUE)
            raise_to(&scene->largest_torque, fabs(figure->pose.amount));
    }
}

static int by_rank(const void *first, const void *second)
{
    const Queued *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->figure > b->figure) - (a->figure < b->figure);
}

/* In 3-D the farther goes first. Links and rings count from their far side, so they never hide
 * their own bobs. */
static double rank_of(const Scene *scene, const Figure *figure)
{
    if (!scene->figures.is_3d)
        return paint_layer(figure);
    double nearness = camera_nearness(&scene->camera, figure->pose.at);
    if (figure->kind == DRAW_CONE)
        nearness = (nearness + camera_nearness(&scene->camera, figure->pose.to)) / 2;
    else if (figure_has(figure, SLOT_TO))
        nearness = fmin(nearness, camera_nearness(&scene->camera, figure->pose.to));
    if (figure->kind == DRAW_RING)
        nearness -= fabs(figure->pose.size);
    nearness += 1e-6 * scene->camera.distance * (double)paint_layer(figure);
    return isnan(nearness) ? 0 : nearness;
}

static void paint_layers(Scene *scene, const Painter *painter, Layer first, Layer last)
{
    size_t count = 0;
    for (size_t f = 0; f < scene->figures.count; f++) {
        const Figure *figure = &scene->figures.all[f];
        if (paint_layer(figure) >= first && paint_layer(figure) <= last)
            scene->queue[count++] = (Queued){figure, rank_of(scene, figure)};
    }
    qsort(scene->queue, count, sizeof *scene->queue, by_rank);
    for (size_t i = 0; i < count; i++)
        paint_figure(painter, scene->queue[i].figure);
}

static void paint_background(Scene *scene, const Painter *painter, bool with_trails)
{
    const Figures *figures = &scene->figures;
    const Figure *ground = figures->is_3d ? figures_find(figures, DRAW_FLOOR) : NULL;
    for (size_t f = 0; ground && f < figures->count; f++)
        paint_shadow(painter, &figures->all[f], ground->pose.at.z);
    paint_layers(scene, painter, LAYER_SETTING, LAYER_SETTING);
    for (size_t f = 0; with_trails && f < figures->count; f++)
        trail_paint(&scene->memories[f].trail, scene_trail_span(scene, &figures->all[f]),
                    painter->camera, painter->canvas);
}

/* Its mark goes by its last body, unless the mechanism itself is still there. */
static void paint_ghost(Scene *scene, Painter painter, const Ghost *ghost, const double *row)
{
    const Figure *marked = NULL;
    for (size_t f = 0; f < scene->figures.count; f++) {
        if (figure_is_body(&scene->figures.all[f]) && scene->figures.all[f].moves)
            marked = &scene->figures.all[f];
    }
    place(scene, row);
    Point original = marked ? camera_project(painter.camera, marked->pose.at) : POINT_NONE;
    painter.is_ghost = true;
    painter.ghost_ink = ghost->ink;
    place(scene, ghost->row);
    paint_layers(scene, &painter, LAYER_LINKS, LAYER_BOBS);
    if (!marked || !ghost->mark)
        return;
    Point at = camera_project(painter.camera, marked->pose.at);
    double radius = marked->kind == DRAW_BOB ? paint_radius(&painter, marked) : 0;
    if (point_distance(at, original) > 2 * radius + CELL_HEIGHT)
        canvas_symbol(painter.canvas, (Point){at.x + radius + CELL_WIDTH, at.y}, ghost->mark,
                      ghost->ink);
}

static void paint_flashes(const Scene *scene, const Painter *painter)
{
    for (size_t f = 0; f < scene->figures.count; f++) {
        const Figure *figure = &scene->figures.all[f];
        int left = scene->memories[f].flash;
        if (left == 0)
            continue;
        double size =
            scene->memories[f].rattles ? 1.5 : clamp_between(painter->canvas->rows / 4.0, 4, 9);
        double clear = figure->kind == DRAW_BOB ? paint_radius(painter, figure) : 0;
        mark_burst(painter->canvas, camera_project(painter->camera, figure->pose.at),
                   clear + size * (1.5 - 0.5 * left / FLASH_FRAMES), INK_FLASH);
    }
}

static void paint_touches(const Scene *scene, const Painter *painter)
{
    for (size_t c = 0; c < scene->setup->model->description.contact_count; c++) {
        const TouchStyle style = touch_style(scene->touches.all[c]);
        if (scene->touches.all[c] != TOUCH_NONE && scene->struck[c])
            canvas_symbol(painter->canvas, painter_project(painter, scene->struck[c]->pose.at),
                          style.symbol, style.ink);
    }
}

static Axis portrait_axis(const Scene *scene, size_t which)
{
    Label label = column_label(scene->setup->model, scene->figures.portrait_columns[which]);
    Axis axis = {.name = label.name, .unit = label.unit};
    if (scene->vantage.stage == VANTAGE_READY) {
        axis.low = scene->portrait_ranges.low[which];
        axis.high = scene->portrait_ranges.high[which];
    }
    return axis;
}

static void draw_portrait(Scene *scene, const SceneFrame *frame, Canvas *canvas)
{
    const size_t *columns = scene->figures.portrait_columns;
    const Trail *trail = &scene->memories[0].trail;
    Point *points = scene->portrait_points, ghosts[INK_SERIES_COUNT];
    const double since = scene_trail_span(scene, &scene->figures.all[0]).since;
    size_t count = 0;
    for (size_t i = 0; i < trail->count; i++) {
        const Vector place = trail_corner(trail, i)->place;
        if (i + 1 == trail->count || trail_corner(trail, i + 1)->time > since)
            points[count++] = (Point){place.x, place.y};
    }
    points[count] = (Point){frame->row[columns[0]], frame->row[columns[1]]};
    size_t ghost_count = 0;
    for (; ghost_count < frame->ghost_count && ghost_count < INK_SERIES_COUNT; ghost_count++) {
        const double *row = frame->ghosts[ghost_count].row;
        ghosts[ghost_count] = (Point){row[columns[0]], row[columns[1]]};
    }
    const Series series[] = {{NULL, points, count + 1, CURVE_LINE},
                             {"now", points + count, 1, CURVE_POINTS},
                             {"ghosts", ghosts, ghost_count, CURVE_POINTS}};
    const Chart chart = {.title = scene->caption,
                         .x = portrait_axis(scene, 0),
                         .y = portrait_axis(scene, 1),
                         .series = series,
                         .series_count = ghost_count ? 3 : 2,
                         .memory = canvas->sheet ? NULL : &scene->portrait_ranges};
    if (!canvas->sheet) {
        chart_draw(&chart, canvas);
        return;
    }
    const double chart_unit = 0.375; /* dots, so that its type is about as large as a label's */
    sheet_scale_unit(canvas->sheet, chart_unit);
    chart_paint(&chart, canvas->sheet);
    sheet_scale_unit(canvas->sheet, 1 / chart_unit);
}

static void take_pose(Scene *scene, const SceneFrame *frame)
{
    if (frame->forces && scene->figures.needs_multipliers)
        solve_multipliers(scene, frame->row);
    place(scene, frame->row);
    measure_forces(scene);
}

void scene_start_survey(Scene *scene, Viewpoint viewpoint)
{
    scene->vantage = vantage_start(viewpoint, &scene->framing);
}

void scene_survey(Scene *scene, const SceneFrame *frame)
{
    take_pose(scene, frame);
    const Painter painter = scene_painter(scene);
    vantage_survey(&scene->vantage, &painter, frame->forces, &scene->camera);
}

bool scene_end_survey_pass(Scene *scene)
{
    vantage_end_stage(&scene->vantage, &scene->camera);
    scene->framing = scene->vantage.framing;
    const Extent whole = scene->vantage.whole;
    const Vector margin = vector_times(extent_size(whole), 0.05);
    scene->portrait_ranges = (ChartMemory){{whole.low.x - margin.x, whole.low.y - margin.y},
                                           {whole.high.x + margin.x, whole.high.y + margin.y}};
    return scene->vantage.stage == VANTAGE_READY;
}

double scene_aspect(const Scene *scene)
{
    return scene->figures.is_portrait ? NAN : vantage_aspect(&scene->vantage);
}

void scene_set_caption(Scene *scene, const char *text)
{
    scene->caption = text;
}

static bool has_caption(const Scene *scene, const Canvas *canvas)
{
    return canvas->sheet && scene->caption && *scene->caption;
}

static void aim(Scene *scene, const Canvas *canvas)
{
    if (scene->vantage.stage == VANTAGE_READY) {
        Rectangle area = canvas_area(canvas);
        if (has_caption(scene, canvas))
            area.low.y += fmin(SMOOTH_CAPTION_HEIGHT, area.high.y / 4);
        vantage_aim(&scene->vantage, &scene->figures, area, &scene->camera);
        return;
    }
    if (!scene->drag)
        framing_update(&scene->framing, &scene->figures);
    camera_aim(&scene->camera, &scene->framing, scene->controls, canvas);
}

void scene_draw(Scene *scene, const SceneFrame *frame, Canvas *canvas)
{
    touches_update(&scene->touches, scene->setup->parameters, frame->row,
                   vector_length(extent_size(scene->framing.first)));
    if (canvas->columns == 0)
        return;
    if (scene->figures.is_portrait) {
        draw_portrait(scene, frame, canvas);
        return;
    }
    take_pose(scene, frame);
    aim(scene, canvas);
    Painter painter = scene_painter(scene);
    painter.canvas = canvas;

    paint_background(scene, &painter, frame->trail);
    for (size_t i = 0; i < frame->ghost_count; i++)
        paint_ghost(scene, painter, &frame->ghosts[i], frame->row);
    if (frame->ghost_count)
        place(scene, frame->row);
    paint_flashes(scene, &painter);
    paint_layers(scene, &painter, LAYER_LINKS, LAYER_BOBS);
    if (frame->forces)
        paint_layers(scene, &painter, LAYER_FORCES, LAYER_FORCES);
    paint_touches(scene, &painter);
    if (has_caption(scene, canvas))
        smooth_caption(canvas->sheet, scene->caption);
}

void scene_draw_afterimage(Scene *scene, const SceneFrame *frame, Canvas *canvas)
{
    take_pose(scene, frame);
    aim(scene, canvas);
    Painter painter = scene_painter(scene);
    painter.canvas = canvas;
    painter.omits_labels = true;
    paint_layers(scene, &painter, LAYER_LINKS, LAYER_BOBS);
    if (frame->forces)
        paint_layers(scene, &painter, LAYER_FORCES, LAYER_FORCES);
}
