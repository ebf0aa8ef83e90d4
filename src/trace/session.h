/* A simulation with its rows, its history for rewinding, and its recording if there is one.
 *
 * A recording needs no flushing: it is written out before each call returns, and several times a
 * second within a long one. */
#ifndef PENDULA_TRACE_SESSION_H
#define PENDULA_TRACE_SESSION_H

#include "sim/answers.h"
#include "sim/sampler.h"

typedef struct Session Session;

/* Each callback may be NULL, and must not change the session. */
typedef struct {
    Schedule rows; /* start from SCHEDULE_EVERY */
    bool can_rewind;
    const KernelCompiler *compiler; /* as in SimOptions */
    Responder responder;            /* for an outside controller; zeroed if there is none */

    /* Returning false fails the advance, with that error. */
    bool (*on_row)(void *context, const double *row, Error *error);
    void (*on_notice)(void *context, const Notice *notice);
    void (*on_crossing)(void *context, const double *row); /* see session_watch */
    /* A write failed and the recording has stopped; all else goes on. Without this callback, the
     * call that met the failure fails with it. */
    void (*on_recording_failed)(void *context, const Error *error);
    void *context;
} SessionOptions;

/* Both copy what they need. The first row comes with the first advance or command. */
Session *session_create(const Setup *setup, const SessionOptions *options, Error *error);
Session *session_restore(const Checkpoint *checkpoint, const SessionOptions *options, Error *error);
/* Closes any recording. To learn whether that worked, stop it first. */
void session_destroy(Session *session);

/* For reading only: rows, the set-up, counts, checkpoints. A rewind replaces it. */
Sim *session_sim(const Session *session);

/* As sim_advance, but never SIM_SECTION. A row counts as a step of the budget. An outside
 * controller may be slow, so one call waits for one of its answers at most. */
SimStatus session_advance(Session *session, double time, size_t step_budget, Error *error);

/* Tells `on_crossing` wherever `section` rises through zero, beside the rows and the recording,
 * which stay as they are. Call it again after a rewind or a load; NULL ends it. The schedule
 * must have no section of its own. */
bool session_watch(Session *session, const char *section, Error *error);

/* As sim_apply. A restart or a load clears the history and begins a segment. */
bool session_apply(Session *session, Command *command, Error *error);

/* Goes back to `time`, or as near as the history reaches, undoing the commands since. The rows and
 * notices on the way there are not repeated. It begins a segment. */
bool session_rewind(Session *session, double time, Error *error);

/* Starts recording at this moment. An existing file is refused, unless `replace` is set. */
bool session_record(Session *session, const char *path, bool replace, Error *error);
/* Marks the clean end and closes the file. With no recording it does nothing. */
bool session_stop_recording(Session *session, Error *error);
/* For a program that is about to end, while another thread may be deep in any call but
 * session_destroy: marks the clean end after the last row or command. The session's next write
 * never returns. */
void session_abandon_recording(Session *session);
/* The path being recorded to, or NULL. */
const char *session_recording(const Session *session);

#endif
