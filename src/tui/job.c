#include "tui/job.h"

#include <math.h>

#include "term/ending.h"

static void *run(void *context)
{
    BackgroundJob *job = context;
    job->succeeded = job->kind->work(job, job->task, &job->error);
    atomic_store(&job->is_done, true);
    return NULL;
}

static void clear(BackgroundJob *job)
{
    if (job->kind->destroy)
        job->kind->destroy(job->task);
    job->kind = NULL;
    job->task = NULL;
}

bool job_start(BackgroundJob *job, const JobKind *kind, void *task, Error *error)
{
    job->kind = kind;
    job->task = task;
    atomic_store(&job->is_cancelled, false);
    atomic_store(&job->is_done, false);
    atomic_store(&job->percent, 0);
    /* Signals must go on reaching the screen's thread. */
    if (ending_start_watcher(&job->thread, run, job))
        return true;
    clear(job);
    return error_set(error, ERROR_FAILED, "cannot start a thread");
}

bool job_report(BackgroundJob *job, double share)
{
    atomic_store(&job->percent, (int)(100 * fmin(fmax(share, 0), 1)));
    return !atomic_load(&job->is_cancelled);
}

void job_cancel(BackgroundJob *job)
{
    atomic_store(&job->is_cancelled, true);
}

bool job_collect(BackgroundJob *job, App *app, Error *error)
{
    if (!job->kind || !atomic_load(&job->is_done))
        return true;
    pthread_join(job->thread, NULL);
    const bool is_wanted = !atomic_load(&job->is_cancelled);
    if (is_wanted && job->succeeded && job->kind->finish)
        job->kind->finish(app, job->task);
    clear(job);
    *error = job->error;
    return !is_wanted || job->succeeded;
}

void job_abandon(BackgroundJob *job)
{
    if (!job->kind)
        return;
    job_cancel(job);
    pthread_join(job->thread, NULL);
    clear(job);
}
