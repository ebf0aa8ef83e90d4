#include "support/emulator.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/utf8.h"

/* libvterm needs two cells each way. */
static int at_least_two(int cells)
{
    return cells < 2 ? 2 : cells;
}

static int note_property(VTermProp property, VTermValue *value, void *context)
{
    Emulator *emulator = context;
    if (property == VTERM_PROP_MOUSE)
        emulator->reports_mouse = value->number != VTERM_PROP_MOUSE_NONE;
    else if (property == VTERM_PROP_CURSORVISIBLE)
        emulator->shows_cursor = value->boolean;
    else if (property == VTERM_PROP_ALTSCREEN)
        emulator->is_alternate_screen = value->boolean;
    return 1;
}

static void answer(const char *bytes, size_t length, void *context)
{
    Emulator *emulator = context;
    if (!emulator->options.is_mute)
        emulator_send(emulator, bytes, length);
}

static void start_vterm(Emulator *emulator)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = note_property};
    emulator->vterm = vterm_new(2, 2);
    vterm_set_utf8(emulator->vterm, 1);
    vterm_output_set_callback(emulator->vterm, answer, emulator);
    emulator->screen = vterm_obtain_screen(emulator->vterm);
    vterm_screen_set_callbacks(emulator->screen, &callbacks, emulator);
    vterm_screen_enable_altscreen(emulator->screen, 1);
    vterm_screen_reset(emulator->screen, 1);
}

static _Noreturn void become_program(const Emulator *emulator, const char *command)
{
    static const char *const cleared[] = {"LC_ALL", "LC_CTYPE", "NO_COLOR", "TMUX", "ENV"};
    static const int defaulted[] = {SIGINT, SIGQUIT, SIGHUP, SIGTSTP, SIGTTIN, SIGTTOU};
    for (size_t i = 0; i < ARRAY_LENGTH(cleared); i++)
        unsetenv(cleared[i]);
    for (size_t i = 0; i < ARRAY_LENGTH(defaulted); i++)
        signal(defaulted[i], SIG_DFL);
    setenv("TERM", "xterm-256color", 1);
    setenv("LANG", "C.UTF-8", 1);
    setsid();
    ioctl(emulator->slave, TIOCSCTTY, 0);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        dup2(emulator->slave, descriptor);
    Text line = {0};
    text_format(&line, "exec %s", command);
    execl("/bin/sh", "sh", "-c", text_string(&line), (char *)NULL);
    _exit(127);
}

static bool open_pty(Emulator *emulator)
{
    emulator->master = posix_openpt(O_RDWR | O_NOCTTY);
    if (emulator->master < 0 || grantpt(emulator->master) || unlockpt(emulator->master))
        return false;
    fcntl(emulator->master, F_SETFD, FD_CLOEXEC);
    fcntl(emulator->master, F_SETFL, O_NONBLOCK);
    const char *name = ptsname(emulator->master);
    emulator->slave = name ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    return emulator->slave >= 0 && tcgetattr(emulator->slave, &emulator->original_modes) == 0;
}

Emulator *emulator_start(const char *command, EmulatorOptions options)
{
    Emulator *emulator = calloc(1, sizeof *emulator);
    if (!emulator)
        return NULL;
    *emulator = (Emulator){.options = options, .status = -1, .slave = -1};
    start_vterm(emulator);
    if (open_pty(emulator)) {
        emulator_resize(emulator, options.columns ? options.columns : 80,
                        options.rows ? options.rows : 24);
        fflush(NULL);
        emulator->process = fork();
        if (emulator->process == 0)
            become_program(emulator, command);
    }
    if (emulator->process > 0)
        return emulator;
    emulator_destroy(emulator);
    return NULL;
}

void emulator_destroy(Emulator *emulator)
{
    if (!emulator)
        return;
    if (emulator->process > 0 && emulator->status < 0) {
        kill(emulator->process, SIGKILL);
        waitpid(emulator->process, NULL, 0);
    }
    emulator_hang_up(emulator);
    vterm_free(emulator->vterm);
    text_free(&emulator->output);
    text_free(&emulator->text);
    free(emulator);
}

static void deliver(Emulator *emulator)
{
    size_t count = emulator->output.length - emulator->delivered;
    double now = clock_now(), rate = emulator->options.bytes_per_second;
    if (rate > 0 && (double)count > (now - emulator->link_time) * rate) {
        count = (size_t)((now - emulator->link_time) * rate);
        now = emulator->link_time + (double)count / rate;
    }
    emulator->link_time = now;
    /* libvterm can lose a character that is split between two writes. */
    const char *bytes = text_string(&emulator->output) + emulator->delivered;
    size_t whole = count, start = count;
    while (start > 0 && (bytes[start - 1] & 0xc0) == 0x80)
        start--;
    uint32_t code;
    if (start > 0 && count - start < UTF8_MAX_BYTES - 1 && (bytes[start - 1] & 0x80) &&
        utf8_decode(bytes + start - 1, count - start + 1, &code) == 1)
        whole = start - 1;
    if (rate > 0)
        emulator->link_time -= (double)(count - whole) / rate;
    vterm_input_write(emulator->vterm, bytes, whole);
    emulator->delivered += whole;
}

void emulator_pump(Emulator *emulator)
{
    int status;
    if (emulator->status < 0 && waitpid(emulator->process, &status, WNOHANG) > 0)
        emulator->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    struct pollfd master = {.fd = emulator->master, .events = POLLIN};
    poll(&master, 1, 2);
    if (emulator->delivered == emulator->output.length)
        emulator->link_time = clock_now();
    char bytes[1 << 14];
    for (ssize_t count; master.revents && (count = read(master.fd, bytes, sizeof bytes)) > 0;)
        text_append_span(&emulator->output, bytes, (size_t)count);
    deliver(emulator);
}

void emulator_run_for(Emulator *emulator, double seconds)
{
    for (double end = clock_now() + seconds; clock_now() < end;)
        emulator_pump(emulator);
}

double emulator_await(Emulator *emulator, const char *part, bool present, double patience)
{
    double start = clock_now();
    for (size_t seen = SIZE_MAX; clock_now() < start + patience; emulator_pump(emulator)) {
        if (seen != emulator->delivered &&
            (strstr(emulator_text(emulator), part) != NULL) == present)
            return clock_now() - start;
        seen = emulator->delivered;
    }
    return -1;
}

/* A program that has stopped reading loses the rest. */
void emulator_send(Emulator *emulator, const char *bytes, size_t length)
{
    const int patience_ms = 5000;
    struct pollfd master = {.fd = emulator->master, .events = POLLOUT};
    while (length > 0 && master.fd >= 0 && poll(&master, 1, patience_ms) > 0) {
        ssize_t count = write(master.fd, bytes, length);
        if (count < 0)
            return;
        bytes += count;
        length -= (size_t)count;
    }
}

void emulator_resize(Emulator *emulator, int columns, int rows)
{
    emulator->options.columns = columns;
    emulator->options.rows = rows;
    vterm_set_size(emulator->vterm, at_least_two(rows), at_least_two(columns));
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    ioctl(emulator->master, TIOCSWINSZ, &size);
}

void emulator_hang_up(Emulator *emulator)
{
    if (emulator->master >= 0)
        close(emulator->master);
    if (emulator->slave >= 0)
        close(emulator->slave);
    emulator->master = emulator->slave = -1;
}

const char *emulator_text(Emulator *emulator)
{
    text_clear(&emulator->text);
    for (VTermPos at = {0}; at.row < emulator->options.rows; at.row++) {
        for (at.col = 0; at.col < emulator->options.columns; at.col++) {
            VTermScreenCell cell;
            vterm_screen_get_cell(emulator->screen, at, &cell);
            bool is_empty = cell.chars[0] == 0 || cell.chars[0] > 0x10ffff;
            char bytes[UTF8_MAX_BYTES];
            text_append_span(&emulator->text, bytes,
                             utf8_encode(is_empty ? ' ' : cell.chars[0], bytes));
        }
        text_append(&emulator->text, "\n");
    }
    return text_string(&emulator->text);
}

static bool read_process_number(pid_t process, const char *file, const char *label, double *value)
{
    Text path = {0}, content = {0};
    Error error;
    text_format(&path, "/proc/%ld/%s", (long)process, file);
    const char *found = text_read_file(&content, text_string(&path), 1 << 16, &error)
                            ? strstr(text_string(&content), label)
                            : NULL;
    if (found)
        *value = strtod(found + strlen(label), NULL);
    text_free(&path);
    text_free(&content);
    return found != NULL;
}

bool emulator_usage(const Emulator *emulator, double *cpu_seconds, double *sleeps)
{
    struct timespec used = {0};
#ifdef __linux__ /* elsewhere there is no /proc, so it fails below */
    clockid_t clock;
    if (clock_getcpuclockid(emulator->process, &clock) || clock_gettime(clock, &used))
        return false;
#endif
    *cpu_seconds = (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
    return read_process_number(emulator->process, "status", "\nvoluntary_ctxt_switches:", sleeps);
}
