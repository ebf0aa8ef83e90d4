/* Runs a child process that works in a temporary folder, in such a way that no signal leaves the
 * child running or the folder behind. */
#ifndef PENDULA_NATIVE_PROCESS_H
#define PENDULA_NATIVE_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    sigset_t previous_mask;
    pid_t cleaner;    /* 0 without one */
    int cleaner_pipe; /* the cleaner acts when this closes */
} ProcessGuard;

typedef enum { PROCESS_SUCCEEDED, PROCESS_FAILED, PROCESS_NOT_FOUND } ProcessOutcome;

/* Starts `words`, which end with NULL, on these standard streams, where -1 is /dev/null. The child
 * joins a process group, or for 0 leads one, out of reach of the terminal's keys. A NULL
 * environment is this program's. On failure it returns 0, and sets errno. */
pid_t process_spawn(const char *const *words, char *const *environment, const int streams[3],
                    pid_t group);

/* Between these two, the signals that end a program wait, so that the caller can tidy up. */
void process_guard_begin(ProcessGuard *guard);
void process_guard_end(const ProcessGuard *guard);

/* Has the folder removed if the program dies all the same: by SIGKILL, or in another thread. */
void process_guard_folder(ProcessGuard *guard, const char *folder);

/* Runs `words`, which end with NULL, without a shell, in silence, and with `folder` as TMPDIR. The
 * child is killed as soon as one of those signals is waiting. */
ProcessOutcome process_run(const char *const *words, const char *folder, const ProcessGuard *guard);

/* For a program that is about to end: returns once every other thread has stopped its child and
 * ended its guard. Those threads go no further. */
void process_cancel_all(void);

/* A pipe that no child inherits, unless it is given an end as a stream. Sets errno on failure. */
bool process_pipe(int ends[2]);

#endif
