#include "term/terminal.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/descriptor.h"
#include "term/ending.h"
#include "term/lobby.h"
#include "term/pacer.h"
#include "term/sentry.h"
#include "term/signals.h"
#include "term/status_line.h"

/* Presses, drags, and their SGR encoding. */
#define MOUSE_ON "\033[?1000h\033[?1002h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1002l\033[?1000l"
#define PASTE_MARKS_ON "\033[?2004h"
#define PASTE_MARKS_OFF "\033[?2004l"
#define NORMAL_SCREEN "\033[m\033[?25h\033[?1049l"
#define STATUS_QUERY "\033[5n"
#define IDENTITY_QUERY "\033[c"

/* The time since terminal_wait last returned. */
typedef struct {
    double start;
    Events handled; /* what it returned, which may not all have been acted on */
    Events kept;    /* for the next wait */
    Signals signals;
    double end_time; /* when to give up on the work */
    bool is_announced;
} Stall;

/* In seconds: when work counts as a stall, when it is announced, and how long it may yet take after
 * a key to quit, since the keys before that one are lost. */
static const double stall_onset = 0.05, stall_announcement = 1.5, quit_patience = 0.4;

struct Terminal {
    Sentry sentry; /* paused in each function that changes the rest */
    StallPolicy policy;
    Stall stall;
    Display *display;
    Decoder *decoder;
    Pacer pacer;
    Charset charset;
    double frame_interval;
    bool is_ansi, uses_mouse, is_gone;
    int ending_signal;
};

static struct termios original_modes;

/* Not through ncurses, whose putp() holds its output back. */
static void send(const char *bytes)
{
    descriptor_write(STDOUT_FILENO, bytes, strlen(bytes));
}

static void restore_after_crash(void)
{
    send(MOUSE_OFF PASTE_MARKS_OFF NORMAL_SCREEN);
    tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
}

static void send_query(Terminal *terminal, size_t bytes_before)
{
    if (terminal->is_ansi && pacer_note_query(&terminal->pacer, clock_now(), bytes_before))
        send(STATUS_QUERY);
}

/* The query goes ahead of any frame, and is given a moment to leave alone, so that it measures the
 * link while that is empty. */
static void start_reports(Terminal *terminal)
{
    if (!terminal->is_ansi)
        return;
    const int head_start_ms = 15;
    send(terminal->uses_mouse ? PASTE_MARKS_ON MOUSE_ON : PASTE_MARKS_ON);
    send_query(terminal, 0);
    poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, head_start_ms);
}

static void take_replies(Terminal *terminal, double now, Events *events)
{
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        if (events->items[i].kind == EVENT_STATUS_REPLY)
            pacer_note_reply(&terminal->pacer, now, terminal->frame_interval);
        else if (events->items[i].kind == EVENT_IDENTITY_REPLY)
            pacer_end_resynchronising(&terminal->pacer);
        else
            events->items[kept++] = events->items[i];
    }
    events->count = kept;
}

/* After a hang-up drawing still succeeds, so only reading can tell that the link has gone. */
static void read_events(Terminal *terminal, short readiness, Events *events)
{
    char bytes[DECODER_MAX_BYTES];
    ssize_t count = 0;
    if (readiness) {
        count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
            terminal->is_gone = true;
    }
    double now = clock_now();
    decoder_read(terminal->decoder, bytes, count > 0 ? (size_t)count : 0, now, events);
    take_replies(terminal, now, events);
}

/* The reply to the last query comes after every report that the terminal has yet to send. */
static void stop_reports(Terminal *terminal)
{
    if (!terminal->is_ansi || terminal->is_gone)
        return;
    send(terminal->uses_mouse ? MOUSE_OFF PASTE_MARKS_OFF : PASTE_MARKS_OFF);
    send_query(terminal, 0);
    const double start = clock_now();
    while (terminal->pacer.unanswered > 0 && !terminal->is_gone) {
        const double deadline =
            pacer_drain_deadline(&terminal->pacer, start, terminal->ending_signal != 0);
        if (clock_now() >= deadline)
            break;
        Events ignored;
        struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
        poll(&keyboard, 1, clock_timeout(deadline));
        read_events(terminal, keyboard.revents, &ignored);
    }
    pacer_end_resynchronising(&terminal->pacer);
    terminal->pacer.unanswered = 0;
}

bool terminal_check(Error *error)
{
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        return true;
    return error_set(error, ERROR_INPUT,
                     "the screen needs a terminal; 'pendula run MODEL' simulates without one");
}

static bool take_over(Terminal *terminal, const Palette *palette, Error *error)
{
    const char *name = getenv("TERM");
    name = name ? name : "";
    lobby_leave();
    status_line_close();
    terminal->charset = charset_choose(name);
    tcgetattr(STDIN_FILENO, &original_modes);
    if (!signals_catch(restore_after_crash, error))
        return false;
    terminal->display = display_open(name, palette, error);
    if (!terminal->display) {
        signals_restore();
        return false;
    }
    terminal->is_ansi = display_is_ansi();
    start_reports(terminal);
    return true;
}

/* A job that is killed while suspended wakes in the background, where the terminal is not its own.
 */
static bool is_in_foreground(void)
{
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground < 0 || foreground == getpgrp();
}

static bool output_has_room(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    return poll(&output, 1, 0) > 0;
}

static void give_back(Terminal *terminal, bool can_write)
{
    if (!is_in_foreground())
        return;
    if (can_write) {
        stop_reports(terminal);
        display_leave();
    }
    tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
}

static void take_signals(Terminal *terminal)
{
    const Signals taken = signals_take();
    Signals *waiting = &terminal->stall.signals;
    waiting->resized |= taken.resized;
    waiting->suspend |= taken.suspend;
    waiting->continued |= taken.continued;
    if (taken.ending)
        terminal->ending_signal = taken.ending;
}

/* When there is no more room, the latest event replaces the one before. */
static void keep_events(Terminal *terminal)
{
    Events fresh, *kept = &terminal->stall.kept;
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    poll(&keyboard, 1, 0);
    read_events(terminal, keyboard.revents, &fresh);
    for (size_t i = 0; i < fresh.count; i++) {
        kept->count -= kept->count == MAX_EVENTS;
        kept->items[kept->count++] = fresh.items[i];
    }
}

static bool holds_quit(const StallPolicy *policy, const Events *events, bool are_last,
                       bool is_prompted)
{
    for (size_t i = 0; i < events->count; i++)
        if (events->items[i].kind == EVENT_KEY &&
            policy->quits(policy->context, events->items[i].key, are_last && i + 1 == events->count,
                          is_prompted))
            return true;
    return false;
}

/* How long the work may still take. */
static double patience(const Terminal *terminal)
{
    const Stall *stall = &terminal->stall;
    if (terminal->ending_signal || terminal->is_gone)
        return ENDING_GRACE_SECONDS;
    const bool quits =
        holds_quit(&terminal->policy, &stall->handled, stall->kept.count == 0, false) ||
        holds_quit(&terminal->policy, &stall->kept, true, stall->is_announced);
    return quits ? quit_patience : CLOCK_NEVER;
}

static void watch_stall(void *context)
{
    Terminal *terminal = context;
    Stall *stall = &terminal->stall;
    const double now = clock_now();
    if (now < stall->start + stall_onset)
        return;
    take_signals(terminal);
    const bool has_terminal = is_in_foreground() && !terminal->is_gone;
    if (has_terminal)
        keep_events(terminal);
    const double wait = patience(terminal);
    stall->end_time = wait < CLOCK_NEVER ? fmin(stall->end_time, now + wait) : CLOCK_NEVER;
    if (now >= stall->end_time) {
        give_back(terminal, output_has_room());
        terminal->policy.leave(terminal->policy.context, terminal->ending_signal);
    }
    if (now >= stall->start + stall_announcement && has_terminal && output_has_room()) {
        char notice[64];
        snprintf(notice, sizeof notice, " working for %.0f s; q quits", floor(now - stall->start));
        display_show_notice(terminal->display, notice);
        stall->is_announced = true;
    }
}

static void begin_work(Terminal *terminal)
{
    terminal->stall.start = clock_now();
    terminal->stall.end_time = CLOCK_NEVER;
    terminal->stall.is_announced = false;
}

Terminal *terminal_open(bool use_mouse, double frame_interval, const Palette *palette,
                        StallPolicy policy, Error *error)
{
    Terminal *terminal = calloc(1, sizeof *terminal);
    if (!terminal) {
        (void)error_no_memory(error);
        return NULL;
    }
    terminal->uses_mouse = use_mouse;
    terminal->frame_interval = frame_interval;
    terminal->decoder = decoder_create(error);
    terminal->policy = policy;
    if (terminal->decoder && take_over(terminal, palette, error)) {
        begin_work(terminal);
        sentry_start(&terminal->sentry, watch_stall, terminal);
        return terminal;
    }
    decoder_destroy(terminal->decoder);
    free(terminal);
    return NULL;
}

int terminal_close(Terminal *terminal)
{
    sentry_stop(&terminal->sentry);
    give_back(terminal, true);
    display_close(terminal->display);
    int ending_signal = terminal->ending_signal;
    signals_restore();
    decoder_destroy(terminal->decoder);
    free(terminal);
    return ending_signal;
}

Charset terminal_charset(const Terminal *terminal)
{
    return terminal->charset;
}

Rect terminal_area(const Terminal *terminal)
{
    return display_area(terminal->display);
}

static void obey_signals(Terminal *terminal, WaitResult *result)
{
    const Signals signals = terminal->stall.signals;
    terminal->stall.signals = (Signals){0};
    result->must_suspend = signals.suspend;
    result->was_stopped = signals.continued;
    result->needs_frame = (signals.resized || signals.continued) && !terminal->ending_signal;
    if (result->needs_frame)
        display_repaint(terminal->display);
}

static void copy_events(Events *to, const Events *from)
{
    to->count = from->count;
    memcpy(to->items, from->items, from->count * sizeof *from->items);
}

static bool has_news(const Terminal *terminal)
{
    const Stall *stall = &terminal->stall;
    return terminal->ending_signal || terminal->is_gone || stall->kept.count > 0 ||
           stall->is_announced || stall->signals.resized || stall->signals.suspend ||
           stall->signals.continued;
}

void terminal_wait(Terminal *terminal, double deadline, int other, bool wants_frame,
                   WaitResult *result)
{
    sentry_pause(&terminal->sentry);
    bool is_blocked = wants_frame && !output_has_room();
    double resynchronise_time =
        wants_frame && !is_blocked ? pacer_resynchronise_time(&terminal->pacer) : CLOCK_NEVER;
    struct pollfd watched[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
        {.fd = is_blocked ? STDOUT_FILENO : -1, .events = POLLOUT},
        {.fd = other, .events = POLLIN},
    };
    deadline = fmin(deadline, fmin(resynchronise_time, decoder_deadline(terminal->decoder)));
    bool was_interrupted =
        !has_news(terminal) && poll(watched, ARRAY_LENGTH(watched), clock_timeout(deadline)) < 0;

    Stall *stall = &terminal->stall;
    if (stall->kept.count > 0)
        copy_events(&result->events, &stall->kept);
    else
        read_events(terminal, watched[0].revents, &result->events);
    stall->kept.count = 0;
    copy_events(&stall->handled, &result->events);
    if (was_interrupted || watched[1].revents)
        take_signals(terminal);
    obey_signals(terminal, result);
    result->needs_frame = result->needs_frame || stall->is_announced;
    result->has_ended = terminal->ending_signal || terminal->is_gone;

    double now = clock_now();
    if (now >= resynchronise_time && now >= pacer_resynchronise_time(&terminal->pacer)) {
        pacer_begin_resynchronising(&terminal->pacer, now);
        send(IDENTITY_QUERY);
    }
    begin_work(terminal);
    sentry_resume(&terminal->sentry);
}

bool terminal_is_ready(Terminal *terminal, bool is_urgent)
{
    sentry_pause(&terminal->sentry);
    const bool is_ready = !terminal->ending_signal &&
                          pacer_allows(&terminal->pacer, is_urgent, clock_now()) &&
                          output_has_room();
    sentry_resume(&terminal->sentry);
    return is_ready;
}

SentFrame terminal_show(Terminal *terminal, const Surface *frame)
{
    sentry_pause(&terminal->sentry);
    SentFrame sent = display_show(terminal->display, frame, pacer_byte_limit(&terminal->pacer));
    if (sent.bytes > 0)
        send_query(terminal, sent.bytes);
    sentry_resume(&terminal->sentry);
    return sent;
}

void terminal_repaint(Terminal *terminal)
{
    sentry_pause(&terminal->sentry);
    display_repaint(terminal->display);
    sentry_resume(&terminal->sentry);
}

void terminal_suspend(Terminal *terminal, bool whole_job)
{
    sentry_pause(&terminal->sentry);
    stop_reports(terminal);
    display_leave();
    /* After the shell's `bg`, stop again: there is no terminal to draw on. */
    Signals signals;
    do {
        signals_suspend(whole_job);
        signals = signals_take();
    } while (signals.continued && !signals.ending && !is_in_foreground());
    terminal->ending_signal = signals.ending;
    if (!terminal->ending_signal || is_in_foreground()) {
        display_repaint(terminal->display);
        start_reports(terminal);
    }
    begin_work(terminal);
    sentry_resume(&terminal->sentry);
}
