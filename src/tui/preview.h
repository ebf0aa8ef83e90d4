/* The first seconds of a model, played over and over. They are loaded and simulated on a thread, so
 * no model keeps a key waiting, and nothing here touches the session. Zeroed, it shows nothing. */
#ifndef PENDULA_TUI_PREVIEW_H
#define PENDULA_TUI_PREVIEW_H

#include "draw/scene.h"
#include "tui/job.h"
#include "tui/model_list.h"

/* The job fills it in. Once `row_count` is positive, the scene and that many rows are the screen's.
 */
typedef struct {
    BackgroundJob job;
    const char *name, *text; /* to load, if there is no set-up */
    Setup *setup;
    Scene *scene;
    double *rows;
    size_t width;
    atomic_size_t row_count;
    Error failure; /* its kind is ERROR_NONE unless the job has failed */
} Clip;

/* Loading cannot be interrupted, so a clip that is no longer wanted may keep its place a while. */
enum { MAX_CLIPS = 3 };

typedef struct {
    Clip clips[MAX_CLIPS];
    Clip *shown; /* or NULL */
    size_t rows_passed;
    double position, last_tick; /* in the clip, and on the wall clock */
} Preview;

/* Shows this entry, with `setup` if that is not NULL. False if it must be asked again later. */
bool preview_start(Preview *preview, const ListedModel *entry, const Setup *setup);
void preview_stop(Preview *preview);
/* Collects the jobs that have ended. */
void preview_tend(Preview *preview);
/* Waits for the jobs. */
void preview_free(Preview *preview);

/* Moves on to the wall clock's `now`, and draws. If there is no picture, it returns why not. */
const char *preview_draw(Preview *preview, double now, Canvas *canvas);

#endif
