/* A program on a pty, watched through libvterm, over a link that may be slow. It asserts nothing,
 * so that benchmarks can use it too; tests use support/terminal.h. */
#ifndef PENDULA_TESTS_EMULATOR_H
#define PENDULA_TESTS_EMULATOR_H

#include <sys/types.h>
#include <termios.h>
#include <vterm.h>

#include "base/text.h"

/* Zeroed options give a fast link to an 80 x 24 xterm-256color in C.UTF-8. */
typedef struct {
    int columns, rows;
    double bytes_per_second; /* behind an endless buffer, as with ssh */
    bool is_mute;            /* it answers no queries */
} EmulatorOptions;

typedef struct {
    EmulatorOptions options;
    pid_t process;
    int status; /* as the shell reports it, or -1 while it runs */
    int master, slave;
    struct termios original_modes;
    VTerm *vterm;
    VTermScreen *screen;
    Text output;      /* all that the program has written */
    size_t delivered; /* how much of that has crossed the link */
    double link_time;
    Text text;
    bool reports_mouse, shows_cursor, is_alternate_screen;
} Emulator;

/* `command` is a line of sh, which replaces the shell. NULL on failure. */
Emulator *emulator_start(const char *command, EmulatorOptions options);
/* Kills the program if it still runs. */
void emulator_destroy(Emulator *emulator);

/* Lets output through for a moment, and answers queries. */
void emulator_pump(Emulator *emulator);
void emulator_run_for(Emulator *emulator, double seconds);
/* The seconds until `part` was on screen (or gone from it), or -1 if that took over `patience`. */
double emulator_await(Emulator *emulator, const char *part, bool present, double patience);

void emulator_send(Emulator *emulator, const char *bytes, size_t length);
void emulator_resize(Emulator *emulator, int columns, int rows);
void emulator_hang_up(Emulator *emulator);

/* A line for each row, with a character for each cell. Valid until the next call. */
const char *emulator_text(Emulator *emulator);

/* From /proc: the CPU seconds used, and the times that it has gone to sleep. False without it. */
bool emulator_usage(const Emulator *emulator, double *cpu_seconds, double *sleeps);

#endif
