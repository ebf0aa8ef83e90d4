#include "tui/preview.h"

#include <stdlib.h>

#include "sim/sim.h"

enum { MAX_ROWS = 2000, MAX_VALUES = 1 << 21, STEPS_BETWEEN_LOOKS = 8 };

static const double ROW_INTERVAL = 0.01;

static bool simulate(Clip *clip, Sim *sim, size_t count, Error *error)
{
    const double start = sim_time(sim);
    for (size_t i = 0; i < count && job_report(&clip->job, 0);) {
        const SimStatus status =
            sim_advance(sim, start + ROW_INTERVAL * (double)i, STEPS_BETWEEN_LOOKS, error);
        if (status == SIM_BUSY)
            continue;
        if (status == SIM_FAILED || !sim_read_row(sim, clip->rows + i * clip->width, error))
            return false;
        atomic_store(&clip->row_count, ++i);
    }
    return true;
}

static bool make_clip(BackgroundJob *job, void *task, Error *error)
{
    Clip *clip = task;
    if (!clip->setup)
        clip->setup = model_list_load(clip->name, clip->text, error);
    if (!clip->setup)
        return false;
    if (!job_report(job, 0))
        return true;
    clip->width = columns_of(clip->setup->model).count;
    const size_t count = MAX_VALUES / clip->width < MAX_ROWS ? MAX_VALUES / clip->width : MAX_ROWS;
    clip->rows = calloc(count * clip->width, sizeof *clip->rows);
    if (!clip->rows)
        return error_no_memory(error);
    clip->scene = scene_create(clip->setup, error);
    Sim *sim =
        clip->scene ? sim_create(clip->setup, &(SimOptions){.allows_gaps = true}, error) : NULL;
    const bool ok = sim && simulate(clip, sim, count, error);
    sim_destroy(sim);
    return ok;
}

/* A clip outlives its job, and preview_tend clears it. */
static const JobKind clip_making = {.activity = "loading", .work = make_clip};

static void clear(Clip *clip)
{
    scene_destroy(clip->scene);
    setup_destroy(clip->setup);
    free(clip->rows);
    *clip = (Clip){0};
}

void preview_stop(Preview *preview)
{
    if (preview->shown)
        job_cancel(&preview->shown->job);
    preview->shown = NULL;
}

void preview_tend(Preview *preview)
{
    for (Clip *clip = preview->clips; clip < preview->clips + MAX_CLIPS; clip++) {
        Error error;
        if (!job_collect(&clip->job, NULL, &error))
            clip->failure = error;
        if (!clip->job.kind && clip != preview->shown)
            clear(clip);
    }
}

bool preview_start(Preview *preview, const ListedModel *entry, const Setup *setup)
{
    preview_stop(preview);
    preview_tend(preview);
    Clip *clip = preview->clips;
    while (clip < preview->clips + MAX_CLIPS && clip->job.kind)
        clip++;
    if (clip == preview->clips + MAX_CLIPS)
        return false;
    clip->name = entry->name;
    clip->text = entry->text;
    clip->setup = setup ? setup_copy(setup, &clip->failure) : NULL;
    if (clip->setup || !setup)
        job_start(&clip->job, &clip_making, clip, &clip->failure);
    preview->shown = clip;
    preview->rows_passed = 0;
    return true;
}

void preview_free(Preview *preview)
{
    for (Clip *clip = preview->clips; clip < preview->clips + MAX_CLIPS; clip++) {
        job_abandon(&clip->job);
        clear(clip);
    }
    preview->shown = NULL;
}

/* It waits for rows that are still to come, and starts again after the last. */
static const double *move_on(Preview *preview, size_t row_count, double now)
{
    const Clip *clip = preview->shown;
    const double end = ROW_INTERVAL * (double)(row_count - 1);
    if (preview->rows_passed == row_count && !clip->job.kind) {
        preview->rows_passed = 0;
        scene_clear_trail(clip->scene);
    }
    preview->position =
        preview->rows_passed ? fmin(preview->position + now - preview->last_tick, end) : 0;
    preview->last_tick = now;
    const size_t present = (size_t)lround(preview->position / ROW_INTERVAL);
    for (; preview->rows_passed <= present; preview->rows_passed++) {
        const double *row = clip->rows + preview->rows_passed * clip->width;
        if (preview->rows_passed < present)
            scene_extend_trails(clip->scene, row);
        else
            scene_observe(clip->scene, row);
    }
    return clip->rows + present * clip->width;
}

const char *preview_draw(Preview *preview, double now, Canvas *canvas)
{
    Clip *clip = preview->shown;
    const size_t row_count = clip ? atomic_load(&clip->row_count) : 0;
    if (row_count == 0)
        return clip && clip->failure.kind != ERROR_NONE ? clip->failure.message : "loading";
    const SceneFrame frame = {.row = move_on(preview, row_count, now), .trail = true};
    scene_draw(clip->scene, &frame, canvas);
    return NULL;
}
