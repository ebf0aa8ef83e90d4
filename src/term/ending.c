#include "term/ending.h"

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/threads.h"
#include "term/status_line.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Cleanup *cleanups;
static volatile sig_atomic_t fatal_signal;

void ending_hold(void)
{
    pthread_mutex_lock(&lock);
}

void ending_release(void)
{
    pthread_mutex_unlock(&lock);
}

/* The link that points to `cleanup`, or else the last. */
static Cleanup **link_to(const Cleanup *cleanup)
{
    Cleanup **link = &cleanups;
    while (*link && *link != cleanup)
        link = &(*link)->next;
    return link;
}

void ending_add(Cleanup *cleanup)
{
    ending_hold();
    cleanup->next = NULL;
    *link_to(cleanup) = cleanup;
    ending_release();
}

void ending_remove(Cleanup *cleanup)
{
    ending_hold();
    Cleanup **link = link_to(cleanup);
    if (*link)
        *link = cleanup->next;
    ending_release();
}

static void accept_signal(int number, void (*handler)(int))
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static _Noreturn void die(int alarm_number)
{
    (void)alarm_number;
    const int number = (int)fatal_signal;
    if (number) {
        accept_signal(number, SIG_DFL);
        raise(number);
    }
    /* The first process of a container outlives its own signal. */
    _exit(number ? 128 + number : 0);
}

_Noreturn void ending_force(int signal_number)
{
    ending_hold();
    fatal_signal = signal_number;
    accept_signal(SIGALRM, die);
    const struct itimerval limit = {.it_value.tv_usec = (suseconds_t)(1e6 * ENDING_GRACE_SECONDS)};
    setitimer(ITIMER_REAL, &limit, NULL);
    for (const Cleanup *cleanup = cleanups; cleanup; cleanup = cleanup->next)
        cleanup->run(cleanup->context);
    status_line_close();
    /* The lock is kept, so that no further row is begun. */
    flockfile(stdout);
    fflush(stdout);
    die(0);
}

bool ending_start_watcher(pthread_t *thread, void *(*watch)(void *context), void *context)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const bool started = thread_start(thread, watch, context);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}
