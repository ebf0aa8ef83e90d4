/* Putting one frame together. */
#include <string.h>

#include "tui/plots.h"
#include "tui/views.h"

static void take_readings(App *app)
{
    View *view = &app->view;
    FeedStatus status = app->feed->status(app);
    /* A recording holds only the whole of each input, so that stands for the effort there. */
    const double *effort = status.effort ? status.effort : app->row + app->columns.inputs;
    memcpy(view->readings, app->row, app->columns.count * sizeof *app->row);
    memcpy(view->effort_readings, effort, app->model->description.input_count * sizeof *effort);
    for (size_t i = 0; i < app->ghosts.count; i++)
        view->ghost_readings[i] = app->ghosts.members[i].measure;
    view->position_reading = status.position;
}

static Layout plan(const App *app, Rect area)
{
    LayoutRequest request = {.has_timeline = app->feed->seek != NULL};
    if (app->plotter.kind != PLOT_NONE)
        request.chart = app->plotter.was_asked_for ? CHART_IF_POSSIBLE : CHART_IF_ROOMY;
    if (plotter_needs_height(&app->plotter))
        request.chart = CHART_TALL;
    request.columns_per_row = app->view.proportions.columns_per_row;
    request.least_rows = app->view.proportions.least_rows;
    request.least_columns = 2 * badges_width(app);
    panels_request_room(app, &request);
    const Layout first = layout_plan(area, &request);
    panels_request_second_lines(app, &first, &request);
    return layout_plan(area, &request);
}

static void draw_outlines(View *view)
{
    box_outline(&view->surface, view->layout.scene);
    box_outline(&view->surface, view->layout.chart);
    box_outline(&view->surface, view->layout.side_chart);
    for (Panel panel = 0; panel < PANEL_COUNT; panel++)
        box_outline(&view->surface, view->layout.panels[panel]);
}

/* The present row with the observer's estimate as its state, or NULL. */
static const double *estimated_row(App *app)
{
    const Description *description = &app->model->description;
    if (!description->source.has_estimate)
        return NULL;
    memcpy(app->scratch, app->row, app->columns.count * sizeof *app->row);
    memcpy(app->scratch + app->columns.state,
           app->row + app->columns.outputs + description->first_estimate,
           description->variable_count * sizeof *app->row);
    return app->scratch;
}

static void draw_scene(App *app)
{
    View *view = &app->view;
    Rect picture = view->layout.picture;
    box_title(&view->surface, view->layout.scene, app->model->description.title);
    if (!app->scene || rect_is_empty(picture))
        return;
    Ghost ghosts[LAUNCH_MAX_GHOSTS + PLANNING_GHOSTS + 2];
    SceneFrame frame = {app->row, ghosts, 0, view->shows_trail, view->shows_forces};
    for (size_t i = 0; i < app->ghosts.count && !app->ghosts.are_stale; i++) {
        const GhostRun *member = &app->ghosts.members[i];
        if (member->sim)
            ghosts[frame.ghost_count++] = (Ghost){member->row, ink_series(i), member->mark};
    }
    const double *measured = overlay_ghost(&app->overlay, app_setup(app), app->row);
    if (measured)
        ghosts[frame.ghost_count++] = (Ghost){measured, ink_series(1), 'D'};
    const double *estimated = estimated_row(app);
    if (estimated)
        ghosts[frame.ghost_count++] = (Ghost){estimated, ink_series(2), '^'};
    frame.ghost_count += planning_ghosts(app, ghosts + frame.ghost_count);
    if (!canvas_reset(&view->canvas, picture.width, picture.height, view->glyphs))
        return;
    scene_draw(app->scene, &frame, &view->canvas);
    box_copy_canvas(&view->surface, picture, &view->canvas);
}

static void draw_chart(App *app, Pane *pane, Rect box, bool takes_readings)
{
    View *view = &app->view;
    Canvas *canvas = &pane->canvas;
    Rect inside = rect_inset(box, 1, 1);
    if (rect_is_empty(inside))
        return;
    const bool is_stale = (takes_readings && !plots_are_current(&app->plotter, pane)) ||
                          canvas->columns != inside.width || canvas->rows != inside.height ||
                          canvas->glyphs != view->glyphs;
    if (is_stale && canvas_reset(canvas, inside.width, inside.height, view->glyphs))
        plots_draw(&app->plotter, pane, &app->ghosts, app->row);
    box_copy_canvas(&view->surface, inside, canvas);
    messages_draw_centred(app, rect_inset(inside, 2, 0), pane->excuse);
    app_add_target(app, inside, TARGET_KEY, 'p');

    /* The unit stands over the ticks that it belongs to. */
    Pen pen = pen_at(&view->surface, rect_inset(box, 1, 0), 0);
    if (pane->unit && *pane->unit)
        pen_format(&pen, STYLE_PLAIN, " [%s]", pane->unit);
    box_title(&view->surface, (Rect){pen.x - 1, box.y, pen_room(&pen) + 2, 1}, pane->title);
}

static void draw_body(App *app, bool takes_readings)
{
    View *view = &app->view;
    draw_outlines(view);
    draw_scene(app);
    badges_draw(app);
    draw_chart(app, &app->plotter.main, view->layout.chart, takes_readings);
    draw_chart(app, &app->plotter.side, view->layout.side_chart, takes_readings);
    panels_draw(app);
    pages_draw(app);
}

void frame_compose(App *app, Rect area, bool takes_readings)
{
    View *view = &app->view;
    if (takes_readings)
        take_readings(app);
    view->layout = plan(app, area);
    view->target_count = 0;
    surface_reset(&view->surface, area.width, area.height, view->glyphs == GLYPHS_ASCII);
    if (view->page.kind == PAGE_MODELS)
        gallery_page_draw(app);
    else
        draw_body(app, takes_readings);
    messages_draw(app);
    bars_draw(app);
}
