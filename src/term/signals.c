#include "term/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/array.h"
#include "term/ending.h"

static void note(int number);
static void note_ending(int number);
static void abandon_output(int number);
static void crash(int number);

static struct {
    int number;
    void (*handler)(int);
    struct sigaction previous;
} caught[] = {
    {.number = SIGWINCH, .handler = note},       {.number = SIGTSTP, .handler = note},
    {.number = SIGCONT, .handler = note},        {.number = SIGINT, .handler = note_ending},
    {.number = SIGTERM, .handler = note_ending}, {.number = SIGHUP, .handler = note_ending},
    {.number = SIGQUIT, .handler = note_ending}, {.number = SIGALRM, .handler = abandon_output},
    {.number = SIGSEGV, .handler = crash},       {.number = SIGBUS, .handler = crash},
    {.number = SIGFPE, .handler = crash},        {.number = SIGILL, .handler = crash},
    {.number = SIGABRT, .handler = crash},       {.number = SIGPIPE, .handler = SIG_IGN},
    {.number = SIGXFSZ, .handler = SIG_IGN}, /* so that a recording fails with an error */
};

static int wake_pipe[2] = {-1, -1};
static void (*crash_hook)(void);

static void note(int number)
{
    int saved = errno;
    unsigned char byte = (unsigned char)number;
    ssize_t ignored = write(wake_pipe[1], &byte, 1);
    (void)ignored;
    errno = saved;
}

static void set_alarm(double seconds)
{
    const struct timeval interval = {.tv_usec = (suseconds_t)(1e6 * seconds)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = interval, .it_interval = interval},
              NULL);
}

/* A program that was asked to end does not wait long for a terminal that takes no output. */
static void note_ending(int number)
{
    note(number);
    set_alarm(ENDING_GRACE_SECONDS);
}

/* ncurses retries an interrupted write for ever, so give it somewhere to finish. */
static void abandon_output(int number)
{
    (void)number;
    int saved = errno;
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    int sink = poll(&output, 1, 0) == 0 ? open("/dev/null", O_WRONLY) : -1;
    if (sink >= 0) {
        dup2(sink, STDOUT_FILENO);
        dup2(sink, STDERR_FILENO);
        close(sink);
    }
    errno = saved;
}

static void restore_handlers(void)
{
    for (size_t i = 0; i < ARRAY_LENGTH(caught); i++)
        sigaction(caught[i].number, &caught[i].previous, NULL);
}

static void crash(int number)
{
    crash_hook();
    restore_handlers();
    raise(number);
}

static void handle(int number, void (*handler)(int), struct sigaction *previous)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, previous);
}

bool signals_catch(void (*on_crash)(void), Error *error)
{
    if (pipe(wake_pipe) != 0)
        return error_set(error, ERROR_FAILED, "cannot make a pipe: %s", strerror(errno));
    for (size_t end = 0; end < ARRAY_LENGTH(wake_pipe); end++) {
        fcntl(wake_pipe[end], F_SETFL, O_NONBLOCK);
        fcntl(wake_pipe[end], F_SETFD, FD_CLOEXEC);
    }
    crash_hook = on_crash;
    for (size_t i = 0; i < ARRAY_LENGTH(caught); i++)
        handle(caught[i].number, caught[i].handler, &caught[i].previous);
    return true;
}

void signals_restore(void)
{
    set_alarm(0);
    restore_handlers();
    close(wake_pipe[0]);
    close(wake_pipe[1]);
}

int signals_descriptor(void)
{
    return wake_pipe[0];
}

Signals signals_take(void)
{
    Signals signals = {0};
    unsigned char number;
    while (read(wake_pipe[0], &number, 1) == 1) {
        if (number == SIGWINCH)
            signals.resized = true;
        else if (number == SIGTSTP)
            signals.suspend = true;
        else if (number == SIGCONT)
            signals.continued = true;
        else
            signals.ending = number;
    }
    return signals;
}

void signals_suspend(bool whole_job)
{
    handle(SIGTSTP, SIG_DFL, NULL);
    kill(whole_job ? 0 : getpid(), SIGTSTP);
    handle(SIGTSTP, note, NULL);
}
