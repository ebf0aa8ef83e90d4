/* Sessions and recordings for the tests of trace/. */
#ifndef PENDULA_TESTS_TRACE_RECORDING_H
#define PENDULA_TESTS_TRACE_RECORDING_H

#include "support/test.h"
#include "trace/session.h"
#include "trace/verify.h"

/* x = cos(w t), with w = 2. */
extern const char spring_source[];
/* Dropped from 1 m with g = 2, it lands at t = 1 and keeps half its speed. */
extern const char ball_source[];

Setup *setup_of_source(const char *name, const char *source);
/* With rows every 0.01 s if `options` is NULL, and always with a history. */
Session *session_of_source(const char *source, const SessionOptions *options);

void advance_to(Session *session, double time);
void apply_command(Session *session, Command command);
void start_recording(Session *session, const char *path);
/* Stops the recording, and destroys the session. */
void finish_recording(Session *session);

/* It lasts until the test ends. */
const double *current_row(const Session *session);

Verification verify_file(const char *path);
void assert_verifies(const char *path);

/* The text with the first `old` replaced. The test fails if there is none. */
const char *replaced(const char *text, const char *old, const char *new);
/* The first line that starts with `start`, with its ending. */
const char *line_starting(const char *text, const char *start);

#endif
