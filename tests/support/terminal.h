/* Driving the built program on a terminal, as a user would. One terminal is open at a time.
 *
 * Tests wait for what they expect to see, never for a fixed time, and a failure prints the screen.
 */
#ifndef PENDULA_TESTS_TERMINAL_H
#define PENDULA_TESTS_TERMINAL_H

#include "support/emulator.h"
#include "support/test.h"

#define UP "\033[A"
#define DOWN "\033[B"
#define RIGHT "\033[C"
#define LEFT "\033[D"
#define SHIFT_RIGHT "\033[1;2C"
#define SHIFT_TAB "\033[Z"
#define ESCAPE "\033"
#define BACKSPACE "\177"

/* Counted from 0. */
typedef struct {
    int column, row;
} Spot;

/* Runs a line of sh, in which `pendula` is the built program. */
Emulator *screen_start(const char *command, EmulatorOptions options);
/* Runs `pendula ARGUMENTS` at 80 x 24, and waits for its first frame. */
Emulator *screen_open(const char *arguments);

void type(const char *keys);
/* Buttons as SGR reports number them: 0 is left, 32 a drag, 64 and 65 the wheel. */
void mouse_report(int button, Spot spot, bool is_down);
void mouse_click(Spot spot);
void mouse_drag(Spot from, Spot to);

void see(const char *part);
void see_no(const char *part);
/* Waits for a match of an extended regular expression, within a line. Returns its first group. */
const char *see_match(const char *pattern);
/* Waits until the number in the pattern's first group is from `low` to `high`, and returns it. */
double see_number(const char *pattern, double low, double high);
/* The same for the value in a panel's row, and for the time in the status line. */
double see_value(const char *name, double low, double high);
double see_time(double low, double high);
Spot spot_of(const char *part);

/* Waits until all keys so far have been acted on and drawn. The prompt must be closed. */
void screen_settle(void);
/* A copy that lasts until the test ends. */
const char *screen_text(void);
size_t screen_count_between(uint32_t first_code, uint32_t last_code);

/* Waits for the program to end, and returns its status. */
int screen_await_exit(void);
/* The modes, the cursor and the screen are as they were found, and no reply is left unread. */
void screen_assert_clean(void);
/* Presses q, and asserts a clean end. */
void screen_quit(void);

#endif
