/* A shell command on three pipes, in a process group that cannot outlive this program.
 *
 * The group's leader is a keeper, which kills the group when its pipe from this program closes. So
 * even a crash or SIGKILL leaves nothing behind, unless a process has left the group. */
#ifndef PENDULA_OUTSIDE_CHILD_H
#define PENDULA_OUTSIDE_CHILD_H

#include <sys/types.h>

#include "base/error.h"

typedef enum { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERROR, STREAM_COUNT } ChildStream;

/* It must stay in place while it runs. A zeroed Child is not running. */
typedef struct Child {
    pid_t keeper, shell;
    int streams[STREAM_COUNT]; /* this program's ends, which do not block; -1 once closed */
    int lifeline;
    int input_reader; /* kept open, so that writing to a dead child raises no SIGPIPE */
    bool has_exited;
    int status; /* as from waitpid */
    struct Child *next;
} Child;

bool child_start(Child *child, const char *command, Error *error);
void child_close_stream(Child *child, ChildStream stream);
/* Looks without waiting. */
bool child_has_exited(Child *child);
/* Kills the whole group, and zeroes the child. */
void child_stop(Child *child);

/* For a program that is about to end, from any thread: kills every group, and lets none start. */
void child_kill_all(void);

#endif
