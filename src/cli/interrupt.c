#include "cli/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/descriptor.h"
#include "native/process.h"
#include "outside/child.h"
#include "term/ending.h"
#include "term/status_line.h"

/* A job that has shown nothing for this long gets a line that counts the seconds. */
static const double QUIET_SECONDS = 1.5;
enum { TICK_MILLISECONDS = 250 };

static atomic_int noted;
static atomic_bool job_ends_itself;
static int wake_pipe[2] = {-1, -1};

static void note(int number)
{
    const int saved = errno;
    int none = 0;
    if (atomic_compare_exchange_strong(&noted, &none, number))
        descriptor_write(wake_pipe[1], "", 1);
    errno = saved;
}

/* What nohup has ignored stays ignored. */
static void catch_signal(int number)
{
    struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART}, old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

/* Returns false once there is no line to show it on. */
static bool show_elapsed(double seconds)
{
    char line[64];
    snprintf(line, sizeof line, "working for %.0f s; Ctrl-C stops", floor(seconds));
    return seconds < QUIET_SECONDS || status_line_fill_silence(line, QUIET_SECONDS);
}

static void *supervise(void *context)
{
    (void)context;
    const double started = clock_now();
    bool shows_time = isatty(STDERR_FILENO);
    while (!noted) {
        struct pollfd wake = {.fd = wake_pipe[0], .events = POLLIN};
        if (poll(&wake, 1, shows_time ? TICK_MILLISECONDS : -1) == 0)
            shows_time = show_elapsed(clock_now() - started);
    }
    if (job_ends_itself)
        poll(NULL, 0, (int)(1000 * ENDING_GRACE_SECONDS));
    ending_force(noted);
}

static void stop_children(void *context)
{
    (void)context;
    child_kill_all();
    process_cancel_all();
}

/* Without the thread the signals keep their default, and end the program at once. */
void interrupt_supervise(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    static Cleanup children = {.run = stop_children};
    ending_add(&children);
    pthread_t thread;
    if (pipe(wake_pipe) != 0 || !ending_start_watcher(&thread, supervise, NULL))
        return;
    pthread_detach(thread);
    for (size_t end = 0; end < ARRAY_LENGTH(wake_pipe); end++)
        fcntl(wake_pipe[end], F_SETFD, FD_CLOEXEC);
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
        catch_signal(numbers[i]);
}

void interrupt_catch(void)
{
    job_ends_itself = true;
    catch_signal(SIGPIPE);
}

bool interrupt_pending(FILE *output)
{
    static long last_look;
    const long tenths = (long)(10 * clock_now());
    if (!noted && tenths != last_look) {
        last_look = tenths;
        struct pollfd reader = {.fd = fileno(output)};
        /* A pipe without a reader is an error to Linux, and a hang-up to the BSDs. */
        if (poll(&reader, 1, 0) > 0 && (reader.revents & (POLLERR | POLLHUP)))
            note(SIGPIPE);
        else
            fflush(output);
    }
    return noted != 0;
}

void interrupt_deliver(void)
{
    if (noted)
        ending_force(noted);
}
