#include "outside/child.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "native/process.h"

/* It ignores whatever the command may send to its own group, or the terminal to a job. */
static const char keeper_script[] =
    "trap '' HUP INT QUIT TERM TSTP TTIN TTOU; read -r line; kill -s KILL 0";

/* Guards the list. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Child *running;

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* Both ends lie above the standard streams, even if one of those is closed. */
static bool open_pipe(int *reader, int *writer)
{
    int ends[2];
    if (!process_pipe(ends))
        return false;
    *reader = fcntl(ends[0], F_DUPFD_CLOEXEC, STREAM_COUNT);
    *writer = fcntl(ends[1], F_DUPFD_CLOEXEC, STREAM_COUNT);
    close(ends[0]);
    close(ends[1]);
    return *reader >= 0 && *writer >= 0;
}

static pid_t spawn_shell(const char *script, const int streams[STREAM_COUNT], pid_t group)
{
    const char *const words[] = {"/bin/sh", "-c", script, NULL};
    return process_spawn(words, NULL, streams, group);
}

/* Returns errno, or 0. */
static int spawn_group(Child *child, const char *command)
{
    int keepers[STREAM_COUNT] = {-1, -1, -1}, shells[STREAM_COUNT] = {-1, -1, -1};
    if (open_pipe(&keepers[STREAM_INPUT], &child->lifeline) &&
        open_pipe(&shells[STREAM_INPUT], &child->streams[STREAM_INPUT]) &&
        open_pipe(&child->streams[STREAM_OUTPUT], &shells[STREAM_OUTPUT]) &&
        open_pipe(&child->streams[STREAM_ERROR], &shells[STREAM_ERROR]))
        child->keeper = spawn_shell(keeper_script, keepers, 0);
    if (child->keeper)
        child->shell = spawn_shell(command, shells, child->keeper);
    const int cause = child->shell ? 0 : errno;
    child->input_reader = shells[STREAM_INPUT];
    close_descriptor(&keepers[STREAM_INPUT]);
    close_descriptor(&shells[STREAM_OUTPUT]);
    close_descriptor(&shells[STREAM_ERROR]);
    return cause;
}

static void reap(pid_t process)
{
    while (process && waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static void release(Child *child)
{
    pthread_mutex_lock(&lock);
    Child **link = &running;
    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    if (child->keeper)
        kill(-child->keeper, SIGKILL);
    /* It may have made a group of its own, as timeout(1) does. */
    if (child->shell && !child->has_exited) {
        kill(-child->shell, SIGKILL);
        kill(child->shell, SIGKILL);
    }
    pthread_mutex_unlock(&lock);
    reap(child->keeper);
    if (!child->has_exited)
        reap(child->shell);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        close_descriptor(&child->streams[i]);
    close_descriptor(&child->lifeline);
    close_descriptor(&child->input_reader);
    *child = (Child){0};
}

bool child_start(Child *child, const char *command, Error *error)
{
    pthread_mutex_lock(&lock);
    *child = (Child){.streams = {-1, -1, -1}, .lifeline = -1, .next = running};
    running = child;
    const int cause = spawn_group(child, command);
    pthread_mutex_unlock(&lock);
    if (!child->shell) {
        release(child);
        return error_set(error, ERROR_FAILED, "cannot start the controller: %s", strerror(cause));
    }
    for (size_t i = 0; i < STREAM_COUNT; i++)
        fcntl(child->streams[i], F_SETFL, O_NONBLOCK);
    return true;
}

void child_close_stream(Child *child, ChildStream stream)
{
    close_descriptor(&child->streams[stream]);
}

bool child_has_exited(Child *child)
{
    /* Where SIGCHLD is ignored, waitpid fails once the child has gone, and the status stays 0. */
    if (!child->has_exited)
        child->has_exited = waitpid(child->shell, &child->status, WNOHANG) != 0;
    return child->has_exited;
}

void child_stop(Child *child)
{
    if (child->shell)
        release(child);
}

void child_kill_all(void)
{
    /* The lock is kept. */
    pthread_mutex_lock(&lock);
    for (const Child *child = running; child; child = child->next)
        if (child->keeper)
            kill(-child->keeper, SIGKILL);
}
