/* A model's picture, drawn from a row of its columns, so that a replay needs no simulation.
 *
 * For each frame: scene_observe the row if time has moved, canvas_reset, then scene_draw. */
#ifndef PENDULA_DRAW_SCENE_H
#define PENDULA_DRAW_SCENE_H

#include "draw/canvas.h"
#include "draw/touches.h"
#include "draw/vantage.h"
#include "sim/command.h"
#include "sim/setup.h"

typedef struct Scene Scene;

/* Another row of the same model, drawn in outline behind the mechanism. */
typedef struct {
    const double *row;
    Ink ink;
    char mark; /* shown beside it, such as '1' or 'E'; 0 for none */
} Ghost;

typedef struct {
    const double *row;
    const Ghost *ghosts;
    size_t ghost_count;
    bool trail, forces;
} SceneFrame;

/* It copies what it needs. */
Scene *scene_create(const Setup *setup, Error *error);
void scene_destroy(Scene *scene);

/* Takes up an edit, or another model. It is cheap, and changes nothing, while the model and its
 * parameters are the same. On failure the scene stays as it was. */
bool scene_update(Scene *scene, const Setup *setup, Error *error);

/* Extends the trails and ages the flashes. Time that runs backwards takes the trails back. */
void scene_observe(Scene *scene, const double *row);
/* For the rows between frames, which keep the trails smooth at any speed. It is cheap. */
void scene_extend_trails(Scene *scene, const double *row);
/* How much of the trails to show, in simulated seconds: INFINITY for the whole run, or 0 for what
 * the model says. They remember the whole run in any case. */
void scene_set_trail_duration(Scene *scene, double duration);
double scene_trail_duration(const Scene *scene);
/* Clears the trail and flashes and fits the view afresh: for a restart or a seek. */
void scene_forget(Scene *scene);
/* Clears the trail and the flashes, but keeps the view: for a jump in the state. */
void scene_clear_trail(Scene *scene);
/* Does so if the command, which the scene has taken up, makes the mechanism jump. */
void scene_observe_command(Scene *scene, const Command *command);
/* Shows an impact of this contact for the next few observed rows. */
void scene_flash(Scene *scene, size_t contact);

void scene_draw(Scene *scene, const SceneFrame *frame, Canvas *canvas);
/* The mechanism and its forces alone, for a strobe picture. */
void scene_draw_afterimage(Scene *scene, const SceneFrame *frame, Canvas *canvas);
/* It goes above the scene on a sheet. The text is borrowed. */
void scene_set_caption(Scene *scene, const char *text);

/* For a motion that is known beforehand, one view can hold all of it. Give scene_survey every row,
 * and do so again until scene_end_survey_pass is true. From then on the view and the scale of the
 * forces stay as they are. */
void scene_start_survey(Scene *scene, Viewpoint viewpoint);
void scene_survey(Scene *scene, const SceneFrame *frame);
bool scene_end_survey_pass(Scene *scene);
/* The width of that view over its height; NaN if any will do. */
double scene_aspect(const Scene *scene);

/* In the frame last drawn. */
Touch scene_touch(const Scene *scene, size_t contact);

/* Moves the camera by steps of one key press: it orbits a 3-D scene, and pans a flat one. */
void scene_move_camera(Scene *scene, int right, int up);
void scene_zoom(Scene *scene, int steps); /* positive is closer */
void scene_reset_camera(Scene *scene);
bool scene_has_forces(const Scene *scene);
bool scene_is_3d(const Scene *scene);
/* It is a chart of the phase plane, for want of a mechanism. */
bool scene_is_portrait(const Scene *scene);

/* Dragging, in cells of the canvas last drawn. scene_grab takes the nearest body or joint, and is
 * false if there is none. The view holds still until scene_release. */
bool scene_grab(Scene *scene, const double *row, int cell_column, int cell_row);
/* Gives the coordinates, for COMMAND_PLACE, that bring it nearest to the pointer without crossing a
 * contact. False if nothing is held. */
bool scene_drag(Scene *scene, const double *row, int cell_column, int cell_row,
                double *coordinates);
void scene_release(Scene *scene);

#endif
