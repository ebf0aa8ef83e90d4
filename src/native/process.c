#include "native/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

extern char **environ;

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const struct timespec look_interval = {.tv_nsec = 2000000};

/* Keeps other threads from spawning between the making of a pipe and its marking as close-on-exec,
 * which macOS cannot do in one call. */
static pthread_mutex_t spawn_lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_int guard_count;
static atomic_bool is_cancelled;

void process_cancel_all(void)
{
    is_cancelled = true;
    while (guard_count > 0)
        nanosleep(&look_interval, NULL);
}

/* The program is ending, and there is nothing to go on with. */
static void end_guard(void)
{
    guard_count--;
    while (is_cancelled)
        pause();
}

void process_guard_begin(ProcessGuard *guard)
{
    *guard = (ProcessGuard){.cleaner_pipe = -1};
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < ARRAY_LENGTH(ending_signals); i++)
        sigaddset(&held, ending_signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &guard->previous_mask);
    guard_count++;
    if (is_cancelled)
        end_guard();
}

static void kill_and_reap(pid_t child)
{
    kill(-child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void process_guard_end(const ProcessGuard *guard)
{
    if (guard->cleaner)
        kill_and_reap(guard->cleaner);
    if (guard->cleaner_pipe >= 0)
        close(guard->cleaner_pipe);
    end_guard();
    pthread_sigmask(SIG_SETMASK, &guard->previous_mask, NULL);
}

/* Each returns an error number, as posix_spawn does. */
static int choose_streams(posix_spawn_file_actions_t *files, const int streams[3])
{
    int cause = 0;
    for (int i = STDIN_FILENO; !cause && i <= STDERR_FILENO; i++)
        cause = streams[i] >= 0
                    ? posix_spawn_file_actions_adddup2(files, streams[i], i)
                    : posix_spawn_file_actions_addopen(files, i, "/dev/null", O_RDWR, 0);
    return cause;
}

static int choose_attributes(posix_spawnattr_t *attributes, pid_t group)
{
    sigset_t none, ignored_here;
    sigemptyset(&none);
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setsigdefault(attributes, &ignored_here);
    posix_spawnattr_setpgroup(attributes, group);
    return posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                    POSIX_SPAWN_SETSIGDEF);
}

pid_t process_spawn(const char *const *words, char *const *environment, const int streams[3],
                    pid_t group)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    pid_t child = 0;
    int cause = posix_spawn_file_actions_init(&files);
    if (cause) {
        errno = cause;
        return 0;
    }
    cause = posix_spawnattr_init(&attributes);
    if (!cause) {
        cause = choose_streams(&files, streams);
        if (!cause)
            cause = choose_attributes(&attributes, group);
        if (!cause) {
            pthread_mutex_lock(&spawn_lock);
            cause = posix_spawnp(&child, words[0], &files, &attributes, (char *const *)words,
                                 environment ? environment : environ);
            pthread_mutex_unlock(&spawn_lock);
        }
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    errno = cause;
    return cause ? 0 : child;
}

bool process_pipe(int ends[2])
{
    pthread_mutex_lock(&spawn_lock);
    const bool is_made = pipe(ends) == 0;
    for (int end = 0; is_made && end < 2; end++)
        fcntl(ends[end], F_SETFD, FD_CLOEXEC);
    pthread_mutex_unlock(&spawn_lock);
    return is_made;
}

void process_guard_folder(ProcessGuard *guard, const char *folder)
{
    int ends[2];
    if (!process_pipe(ends))
        return;
    const char *const words[] = {"/bin/sh", "-c", "read -r line; rm -rf -- \"$0\"", folder, NULL};
    guard->cleaner = process_spawn(words, NULL, (const int[]){ends[0], -1, -1}, 0);
    guard->cleaner_pipe = ends[1];
    close(ends[0]);
}

static bool signal_is_waiting(const ProcessGuard *guard)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < ARRAY_LENGTH(ending_signals); i++) {
        const int number = ending_signals[i];
        struct sigaction action;
        if (sigismember(&pending, number) && !sigismember(&guard->previous_mask, number) &&
            sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            return true;
    }
    return false;
}

static ProcessOutcome await(pid_t child, const ProcessGuard *guard)
{
    while (!is_cancelled && !signal_is_waiting(guard)) {
        int status;
        const pid_t ended = waitpid(child, &status, WNOHANG);
        if (ended == child)
            return WIFEXITED(status) && !WEXITSTATUS(status) ? PROCESS_SUCCEEDED : PROCESS_FAILED;
        /* Where SIGCHLD is ignored there is no status, and the child's output has to tell. */
        if (ended < 0 && errno != EINTR)
            return PROCESS_SUCCEEDED;
        nanosleep(&look_interval, NULL);
    }
    kill_and_reap(child);
    return PROCESS_FAILED;
}

ProcessOutcome process_run(const char *const *words, const char *folder, const ProcessGuard *guard)
{
    static const char prefix[] = "TMPDIR=";
    size_t count = 0;
    while (environ && environ[count])
        count++;
    Text setting = {0};
    text_format(&setting, "%s%s", prefix, folder);
    char **environment = calloc(count + 2, sizeof *environment);
    ProcessOutcome outcome = PROCESS_FAILED;
    if (environment && !setting.failed) {
        environment[0] = setting.data;
        for (size_t i = 0, kept = 1; i < count; i++)
            if (strncmp(environ[i], prefix, sizeof prefix - 1) != 0)
                environment[kept++] = environ[i];
        const pid_t child = process_spawn(words, environment, (const int[]){-1, -1, -1}, 0);
        outcome = child ? await(child, guard) : PROCESS_NOT_FOUND;
    }
    free(environment);
    text_free(&setting);
    return outcome;
}
