#include "cli/interrupt.h"

#include <poll.h>
#include <signal.h>

#include "base/array.h"
#include "base/clock.h"

static volatile sig_atomic_t noted;

static void note(int number)
{
    noted = number;
}

void interrupt_catch(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++) {
        /* Without SA_RESTART, so that a write to a stalled pipe gives way. */
        struct sigaction action = {.sa_handler = note}, old;
        action.sa_flags = numbers[i] == SIGPIPE ? 0 : (int)SA_RESETHAND;
        /* What nohup has ignored stays ignored. */
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

bool interrupt_pending(FILE *output)
{
    static long last_look;
    const long tenths = (long)(10 * clock_now());
    if (!noted && tenths != last_look) {
        last_look = tenths;
        struct pollfd reader = {.fd = fileno(output)};
        if (poll(&reader, 1, 0) > 0 && (reader.revents & POLLERR))
            noted = SIGPIPE;
        else
            fflush(output);
    }
    return noted != 0;
}

void interrupt_deliver(void)
{
    if (!noted)
        return;
    signal(noted, SIG_DFL);
    raise(noted);
}
