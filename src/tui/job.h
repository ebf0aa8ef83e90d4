/* One long computation on a thread of its own, while the screen stays live. Zeroed, it is idle. */
#ifndef PENDULA_TUI_JOB_H
#define PENDULA_TUI_JOB_H

#include <pthread.h>
#include <stdatomic.h>

#include "tui/feed.h"

typedef struct BackgroundJob BackgroundJob;

typedef struct {
    const char *activity; /* as in "fitting" */
    /* On the job's thread. It touches only its task, and calls job_report often. */
    bool (*work)(BackgroundJob *job, void *task, Error *error);
    /* On the screen's thread, if the work succeeded and was not cancelled. Either of these
     * two may be NULL. */
    void (*finish)(App *app, void *task);
    void (*destroy)(void *task);
} JobKind;

struct BackgroundJob {
    const JobKind *kind; /* NULL while idle */
    void *task;
    pthread_t thread;
    atomic_bool is_cancelled, is_done;
    atomic_int percent;
    bool succeeded;
    Error error;
};

/* The job must be idle. It owns the task from now on, even if this fails. */
bool job_start(BackgroundJob *job, const JobKind *kind, void *task, Error *error);
/* For the work: tells the share that is done, and returns false once it should stop. */
bool job_report(BackgroundJob *job, double share);
void job_cancel(BackgroundJob *job);

/* Finishes a job whose work has ended. False, with the cause, if that failed. */
bool job_collect(BackgroundJob *job, App *app, Error *error);
/* Cancels it, and waits. */
void job_abandon(BackgroundJob *job);

#endif
