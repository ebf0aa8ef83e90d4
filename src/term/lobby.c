#include "term/lobby.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "term/ending.h"
#include "term/sentry.h"

/* Lines that are typed ahead of a shorter wait are left for the screen. */
static const double patience = 0.5;

static Sentry sentry;
static struct termios original_modes;
static double entry_time;
static bool is_entered;

static bool has_terminal(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static void restore_modes(void *context)
{
    (void)context;
    if (has_terminal())
        tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
}

static Cleanup cleanup = {.run = restore_modes};

static void look_for_quit(void *context)
{
    (void)context;
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    if (clock_now() < entry_time + patience || !has_terminal() || poll(&keyboard, 1, 0) <= 0)
        return;
    char line[256];
    const ssize_t length = read(STDIN_FILENO, line, sizeof line);
    if (length > 0 && line[length - 1] == 'q')
        ending_force(0);
}

/* With q as an end of line, it can be read at once while all else stays as it was. */
void lobby_enter(void)
{
    if (!has_terminal() || !isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &original_modes) != 0)
        return;
    struct termios modes = original_modes;
    modes.c_cc[VEOL] = 'q';
    modes.c_lflag &= ~(tcflag_t)ECHO;
    ending_add(&cleanup);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    entry_time = clock_now();
    is_entered = true;
    sentry_start(&sentry, look_for_quit, NULL);
}

void lobby_leave(void)
{
    if (!is_entered)
        return;
    is_entered = false;
    sentry_stop(&sentry);
    restore_modes(NULL);
    ending_remove(&cleanup);
}
