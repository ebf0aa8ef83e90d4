#include "term/status_line.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"

enum { MAX_WIDTH = 79 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int shown_width;
static double last_use;
static bool is_closed;

static bool terminal_is_free(void)
{
    struct termios modes;
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return tcgetattr(STDERR_FILENO, &modes) == 0 && (modes.c_lflag & ICANON) &&
           (foreground <= 0 || foreground == getpgrp());
}

/* It never waits, as it would after Ctrl-S. */
static void draw(const char *text)
{
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (is_closed || (*text ? !terminal_is_free() : !shown_width) || poll(&output, 1, 0) <= 0)
        return;
    char line[MAX_WIDTH + sizeof "\r\r"];
    snprintf(line, sizeof line, "\r%-*.*s%s", shown_width, MAX_WIDTH, text, *text ? "" : "\r");
    descriptor_write(STDERR_FILENO, line, strlen(line));
    /* The terminal may echo ^C after the text. */
    const size_t width = strlen(text) + strlen("^C");
    shown_width = !*text ? 0 : width < MAX_WIDTH ? (int)width : MAX_WIDTH;
}

void status_line_show(const char *text)
{
    pthread_mutex_lock(&lock);
    draw(text);
    last_use = clock_now();
    pthread_mutex_unlock(&lock);
}

bool status_line_fill_silence(const char *text, double quiet)
{
    pthread_mutex_lock(&lock);
    if (clock_now() >= last_use + quiet)
        draw(text);
    const bool is_open = !is_closed;
    pthread_mutex_unlock(&lock);
    return is_open;
}

void status_line_erase(void)
{
    status_line_show("");
}

void status_line_close(void)
{
    pthread_mutex_lock(&lock);
    draw("");
    is_closed = true;
    pthread_mutex_unlock(&lock);
}
