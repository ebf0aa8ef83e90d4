/* A user's program as a controller, in lock step: it reads a CSV header and then a row at each
 * tick, and answers each row with a line of numbers. pendula-rig(7) has the protocol. */
#ifndef PENDULA_OUTSIDE_PROGRAM_H
#define PENDULA_OUTSIDE_PROGRAM_H

#include "sim/answers.h"

#define PROGRAM_MAX_SILENCE 10.0

typedef struct UserProgram UserProgram;

typedef struct {
    const char *command; /* for sh; it must outlive the program */
    double max_silence;  /* after this many seconds without an answer it has failed */
    double patience;     /* the longest that one call waits for an answer, in seconds */
    double grace;        /* how long it may take to exit once its input has ended */
    /* Gets each line of its standard error, made printable. */
    void (*on_message)(void *context, const char *line);
    void *context;
} UserProgramOptions;

/* The command runs from the first question. After a failure, or starting over, it runs afresh. */
UserProgram *program_create(const UserProgramOptions *options, Error *error);
void program_destroy(UserProgram *program);

/* For a NULL program it is zeroed. */
Responder program_responder(UserProgram *program);

/* For how many seconds a question has gone unanswered; 0 if none is open. */
double program_silence(const UserProgram *program);

/* Ends the command, if it runs. It fails if the command turns out to have answered too often, so
 * that its answers were out of step. */
bool program_finish(UserProgram *program, Error *error);

#endif
