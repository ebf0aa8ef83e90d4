/* The life of a scene, and what it remembers between frames. */
#include <stdlib.h>
#include <string.h>

#include "draw/scene.h"
#include "draw/scene_private.h"
#include "draw/scenery.h"
#include "sim/attitude.h"

/* A trail's corners. An orbit takes about 120 a turn. Many trails share the total. */
enum { MIN_CORNERS = 64, MAX_CORNERS = 8192, TOTAL_CORNERS = 4 * MAX_CORNERS };

/* As shares of the diagonal of the view: how far a trail may stray from the path, and the length
 * beyond which one that nobody has asked for would be a tangle. */
static const double TRAIL_TOLERANCE = 2.5e-4, USUAL_TRAIL_LENGTH = 4;

static const double FORCE_FADING = 0.998; /* a frame, so that one jolt does not dwarf all later */

static void restart_framing(Scene *scene)
{
    if (scene->vantage.stage == VANTAGE_UNUSED)
        scene->framing = framing_start(&scene->figures, scene->setup, scene->scratch_row);
}

/* Masses are drawn against the defaults, so that changing one shows. */
static double usual_bob_mass(Scene *scene)
{
    Error ignored;
    Setup *defaults = setup_create(scene->setup->model, &ignored);
    framing_start(&scene->figures, defaults ? defaults : scene->setup, scene->scratch_row);
    setup_destroy(defaults);
    double heaviest = 0;
    for (size_t f = 0; f < scene->figures.count; f++) {
        if (scene->figures.all[f].kind == DRAW_BOB)
            heaviest = fmax(heaviest, scene->figures.all[f].pose.amount);
    }
    return heaviest > 0 ? heaviest : 1;
}

static size_t trail_capacity(const Figures *figures)
{
    double count = 0;
    for (size_t f = 0; f < figures->count; f++)
        count += figures->all[f].kind == DRAW_TRAIL;
    return (size_t)clamp_between(TOTAL_CORNERS / fmax(count, 1), MIN_CORNERS, MAX_CORNERS);
}

static bool allocate_parts(Scene *scene, Error *error)
{
    const Figures *figures = &scene->figures;
    size_t contact_count = figures->model->description.contact_count;
    Arena *arena = &scene->arena;
    scene->memories = ARENA_NEW(arena, FigureMemory, figures->count);
    scene->struck = ARENA_NEW(arena, const Figure *, contact_count);
    scene->queue = ARENA_NEW(arena, Queued, figures->count);
    scene->scratch_row = ARENA_NEW(arena, double, columns_of(figures->model).count);
    const size_t corners = trail_capacity(figures);
    scene->portrait_points = ARENA_NEW(arena, Point, figures->is_portrait ? corners + 1 : 0);
    for (size_t f = 0; f < figures->count && !arena->failed; f++) {
        if (figures->all[f].kind == DRAW_TRAIL)
            scene->memories[f].trail = trail_create(arena, corners);
    }
    if (arena->failed)
        return error_no_memory(error);
    for (size_t c = 0; c < contact_count; c++)
        scene->struck[c] = figures_struck_by(figures, c);
    scene->camera.is_3d = figures->is_3d;
    scene->bob_mass = usual_bob_mass(scene);
    scene_forget(scene);
    return true;
}

Scene *scene_create(const Setup *setup, Error *error)
{
    Scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        (void)error_no_memory(error);
        return NULL;
    }
    scene->setup = setup_copy(setup, error);
    if (scene->setup && scenery_build(&scene->figures, setup, error) &&
        touches_build(&scene->touches, setup->model, error) && allocate_parts(scene, error))
        return scene;
    scene_destroy(scene);
    return NULL;
}

void scene_destroy(Scene *scene)
{
    if (!scene)
        return;
    drag_destroy(scene->drag);
    constraints_destroy(scene->constraints);
    touches_free(&scene->touches);
    figures_free(&scene->figures);
    setup_destroy(scene->setup);
    arena_free(&scene->arena);
    free(scene);
}

/* A model that is loaded again keeps the user's camera. */
static bool change_model(Scene *scene, const Setup *setup, Error *error)
{
    Scene *fresh = scene_create(setup, error);
    if (!fresh)
        return false;
    if (strcmp(setup->model->description.source.name,
               scene->setup->model->description.source.name) == 0 &&
        fresh->figures.is_3d == scene->figures.is_3d)
        fresh->controls = scene->controls;
    fresh->trail_duration = scene->trail_duration;
    Scene old = *scene;
    *scene = *fresh;
    *fresh = old;
    scene_destroy(fresh);
    return true;
}

bool scene_update(Scene *scene, const Setup *setup, Error *error)
{
    if (setup->model != scene->setup->model)
        return change_model(scene, setup, error);
    bool edited = false;
    for (size_t i = 0; i < setup->model->description.parameter_count; i++)
        edited |= setup->parameters[i] != scene->setup->parameters[i];
    if (!edited)
        return true;
    Setup *copy = setup_copy(setup, error);
    if (!copy)
        return false;
    constraints_destroy(scene->constraints);
    scene->constraints = NULL;
    setup_destroy(scene->setup);
    scene->setup = copy;
    scene_release(scene);
    Framing old = scene->framing;
    restart_framing(scene);
    framing_carry_over(&scene->framing, &old);
    return true;
}

void scene_clear_trail(Scene *scene)
{
    for (size_t f = 0; f < scene->figures.count; f++) {
        trail_clear(&scene->memories[f].trail);
        scene->memories[f].flash = 0;
    }
    scene->time = -INFINITY;
    scene->frame_count = 0;
}

static double view_diagonal(const Scene *scene)
{
    return vector_length(extent_size(scene->framing.extent));
}

/* A portrait's axes have scales of their own. */
static Vector trail_tolerance(const Scene *scene)
{
    const ChartMemory *ranges = &scene->portrait_ranges;
    const double side = view_diagonal(scene);
    Vector size = {side, side, side};
    if (scene->figures.is_portrait)
        size = (Vector){ranges->high[0] - ranges->low[0], ranges->high[1] - ranges->low[1], 0};
    return vector_times(size, TRAIL_TOLERANCE);
}

void scene_extend_trails(Scene *scene, const double *row)
{
    const Figures *figures = &scene->figures;
    const Vector tolerance = trail_tolerance(scene);
    for (size_t f = 0; f < figures->count; f++) {
        Trail *trail = &scene->memories[f].trail;
        if (trail->capacity == 0)
            continue;
        if (row[0] <= scene->time)
            trail_rewind(trail, row[0]);
        trail_add(trail, row[0], figure_trail_at(&figures->all[f], scene->setup->parameters, row),
                  tolerance);
    }
    if (row[0] < scene->time)
        scene->frame_count = 0;
    scene->time = row[0];
}

void scene_observe(Scene *scene, const double *row)
{
    const bool runs_back = row[0] < scene->time;
    scene_extend_trails(scene, row);
    scene->frame_times[scene->frame_count++ % PORTRAIT_FRAMES] = row[0];
    if (scene->vantage.stage == VANTAGE_UNUSED) {
        scene->largest_force *= FORCE_FADING;
        scene->largest_torque *= FORCE_FADING;
    }
    for (size_t f = 0; f < scene->figures.count; f++) {
        FigureMemory *memory = &scene->memories[f];
        memory->flash = memory->flash > 0 && !runs_back ? memory->flash - 1 : 0;
    }
}

void scene_set_trail_duration(Scene *scene, double duration)
{
    scene->trail_duration = duration;
}

double scene_trail_duration(const Scene *scene)
{
    return scene->trail_duration;
}

/* That of the first frame, if there have been fewer. */
static double time_frames_ago(const Scene *scene, size_t frames)
{
    if (scene->frame_count == 0)
        return scene->time;
    const size_t frame = scene->frame_count > frames ? scene->frame_count - frames : 0;
    return scene->frame_times[frame % PORTRAIT_FRAMES];
}

TrailSpan scene_trail_span(const Scene *scene, const Figure *trail)
{
    const bool is_given = figure_has(trail, SLOT_AMOUNT);
    if (is_given && !(trail->pose.amount > 0))
        return (TrailSpan){INFINITY, INFINITY, 0};
    if (is_given || scene->trail_duration > 0) {
        const double duration =
            scene->trail_duration > 0 ? scene->trail_duration : trail->pose.amount;
        return (TrailSpan){scene->time - duration, scene->time - TRAIL_SOLID_SHARE * duration,
                           INFINITY};
    }
    const size_t frames = scene->figures.is_portrait ? PORTRAIT_FRAMES : TRAIL_FRAMES;
    return (TrailSpan){time_frames_ago(scene, frames),
                       time_frames_ago(scene, (size_t)(TRAIL_SOLID_SHARE * (double)frames)),
                       USUAL_TRAIL_LENGTH * view_diagonal(scene)};
}

void scene_forget(Scene *scene)
{
    scene_clear_trail(scene);
    scene->largest_force = scene->largest_torque = 0;
    scene->portrait_ranges = (ChartMemory){0};
    if (scene->drag)
        return;
    scene->camera.scale = 0;
    restart_framing(scene);
}

static bool sets_coordinate(const Setup *setup, const Command *command)
{
    Error unheard;
    size_t setting, index;
    if (command->kind == COMMAND_SET &&
        attitude_find(&setup->model->description, command->name, &index))
        return attitude_part_is_angle(index);
    return command->kind == COMMAND_SET && setup_find(setup, command->name, &setting, &unheard) &&
           setup_kind(setup, setting, &index) == SETTING_START &&
           index < setup->model->description.coordinate_count;
}

void scene_observe_command(Scene *scene, const Command *command)
{
    if (command->kind == COMMAND_PLACE || sets_coordinate(scene->setup, command))
        scene_clear_trail(scene);
}

void scene_flash(Scene *scene, size_t contact)
{
    if (contact >= scene->setup->model->description.contact_count || !scene->struck[contact])
        return;
    FigureMemory *memory = &scene->memories[scene->struck[contact] - scene->figures.all];
    if (memory->flash < FLASH_FRAMES)
        memory->rattles = memory->flash > 0;
    memory->flash = FLASH_FRAMES;
}

Touch scene_touch(const Scene *scene, size_t contact)
{
    return scene->touches.all[contact];
}

void scene_move_camera(Scene *scene, int right, int up)
{
    camera_controls_move(&scene->controls, scene->figures.is_3d, right, up, 0);
}

void scene_zoom(Scene *scene, int steps)
{
    camera_controls_move(&scene->controls, scene->figures.is_3d, 0, 0, steps);
}

void scene_reset_camera(Scene *scene)
{
    scene->controls = (CameraControls){0};
    scene->camera.scale = 0;
    restart_framing(scene);
}

bool scene_has_forces(const Scene *scene)
{
    return figures_find(&scene->figures, DRAW_ARROW) || figures_find(&scene->figures, DRAW_TORQUE);
}

bool scene_is_3d(const Scene *scene)
{
    return scene->figures.is_3d;
}

bool scene_is_portrait(const Scene *scene)
{
    return scene->figures.is_portrait;
}

void scene_release(Scene *scene)
{
    drag_destroy(scene->drag);
    scene->drag = NULL;
}
