/* The life of a scene, and what it remembers between frames. */
#include <stdlib.h>
#include <string.h>

#include "draw/scene.h"
#include "draw/scene_private.h"
#include "draw/scenery.h"

enum { TRAIL_FRAMES = 64, PORTRAIT_FRAMES = 900, MAX_TRAIL_FRAMES = 3600, FRAME_RATE = 30 };

static const double FORCE_FADING = 0.998; /* a frame, so that one jolt does not dwarf all later */

static void restart_framing(Scene *scene)
{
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

static size_t trail_frames(const Figures *figures, const Figure *trail)
{
    if (figure_has(trail, SLOT_AMOUNT))
        return (size_t)clamp_between(trail->pose.amount * FRAME_RATE, 0, MAX_TRAIL_FRAMES);
    return figures->is_portrait ? PORTRAIT_FRAMES : TRAIL_FRAMES;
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
    scene->portrait_points =
        ARENA_NEW(arena, Point, figures->is_portrait ? PORTRAIT_FRAMES + 1 : 0);
    if (!arena->failed)
        restart_framing(scene);
    for (size_t f = 0; f < figures->count && !arena->failed; f++) {
        const size_t frames = trail_frames(figures, &figures->all[f]);
        if (figures->all[f].kind == DRAW_TRAIL)
            scene->memories[f].trail = (Trail){ARENA_NEW(arena, Vector, frames), frames, 0, 0};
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
        scene->memories[f].trail.count = 0;
        scene->memories[f].flash = 0;
    }
    scene->time = -INFINITY;
}

void scene_observe(Scene *scene, const double *row)
{
    if (row[0] < scene->time)
        scene_clear_trail(scene);
    scene->time = row[0];
    scene->largest_force *= FORCE_FADING;
    scene->largest_torque *= FORCE_FADING;
    figures_place(&scene->figures, scene->setup->parameters, row);
    for (size_t f = 0; f < scene->figures.count; f++) {
        FigureMemory *memory = &scene->memories[f];
        memory->flash -= memory->flash > 0;
        if (memory->trail.capacity)
            trail_add(&memory->trail, scene->figures.all[f].pose.at);
    }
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

void scene_release(Scene *scene)
{
    drag_destroy(scene->drag);
    scene->drag = NULL;
}
