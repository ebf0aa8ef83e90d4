#include "support/terminal.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/clock.h"
#include "base/utf8.h"

/* Only a fault takes this long, even under the sanitizers on a busy machine. */
static const double patience = 30;

/* It outlives a failed test, whose program would otherwise be left running. */
static Emulator *current;

static void close_current(void)
{
    emulator_destroy(current);
    current = NULL;
}

Emulator *screen_start(const char *command, EmulatorOptions options)
{
    static bool is_registered;
    if (!is_registered)
        is_registered = atexit(close_current) == 0;
    close_current();
    current = emulator_start(command, options);
    if (!current)
        fail_with("cannot start on a pty: %s", command);
    return current;
}

Emulator *screen_open(const char *arguments)
{
    screen_start(test_format("pendula %s", arguments), (EmulatorOptions){0});
    see("q quit");
    return current;
}

void type(const char *keys)
{
    emulator_send(current, keys, strlen(keys));
}

void mouse_report(int button, Spot spot, bool is_down)
{
    type(test_format("\033[<%d;%d;%d%c", button, spot.column + 1, spot.row + 1,
                     is_down ? 'M' : 'm'));
}

void mouse_click(Spot spot)
{
    mouse_report(0, spot, true);
    mouse_report(0, spot, false);
}

void mouse_drag(Spot from, Spot to)
{
    mouse_report(0, from, true);
    mouse_report(32, to, true);
    mouse_report(0, to, false);
}

static _Noreturn void give_up(const char *wish, const char *detail)
{
    fail_with("waited in vain for %s %s (status %d):\n%s", wish, detail, current->status,
              emulator_text(current));
}

/* Pumps until there is something new to look at. False when nothing more can be expected. */
static bool await_change(double deadline)
{
    for (size_t seen = current->delivered; seen == current->delivered;) {
        bool has_ended = current->status >= 0;
        emulator_pump(current);
        if (clock_now() > deadline || (has_ended && seen == current->output.length))
            return false;
    }
    return true;
}

static void await_text(const char *part, bool present)
{
    double deadline = clock_now() + patience;
    while ((strstr(emulator_text(current), part) != NULL) != present) {
        if (!await_change(deadline))
            give_up(present ? "the text" : "the end of", part);
    }
}

void see(const char *part)
{
    await_text(part, true);
}

void see_no(const char *part)
{
    await_text(part, false);
}

static const char *await_match(const char *pattern, const double range[2])
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE))
        fail_with("bad pattern: %s", pattern);
    const char *found = NULL;
    double deadline = clock_now() + patience;
    do {
        const char *text = emulator_text(current);
        regmatch_t groups[2];
        if (regexec(&compiled, text, 2, groups, 0) != 0)
            continue;
        regmatch_t group = groups[groups[1].rm_so >= 0];
        double number = strtod(text + group.rm_so, NULL);
        if (!range || (number >= range[0] && number <= range[1]))
            found = test_format("%.*s", (int)(group.rm_eo - group.rm_so), text + group.rm_so);
    } while (!found && await_change(deadline));
    regfree(&compiled);
    if (!found)
        give_up(pattern, range ? test_format("from %g to %g", range[0], range[1]) : "");
    return found;
}

const char *see_match(const char *pattern)
{
    return await_match(pattern, NULL);
}

double see_number(const char *pattern, double low, double high)
{
    return strtod(await_match(pattern, (double[]){low, high}), NULL);
}

/* A row starts with an outline, a mark for the selection and one for an edit. The patterns are
 * matched as bytes, whatever the locale. */
double see_value(const char *name, double low, double high)
{
    return see_number(
        test_format("[\202\244|][\342\226\270> *]{1,4}%s [^\202|]* (-?[0-9][-0-9.e]*) ", name), low,
        high);
}

double see_time(double low, double high)
{
    return see_number("  t ([0-9.]+) s", low, high);
}

/* A frame may arrive in pieces, and ends with a query. */
static void await_end_of_frame(void)
{
    static const char query[] = "\033[5n";
    const size_t length = strlen(query);
    double deadline = clock_now() + patience;
    while (current->delivered < length ||
           memcmp(current->output.data + current->delivered - length, query, length) != 0) {
        if (!await_change(deadline))
            give_up("the end", "of a frame");
    }
}

Spot spot_of(const char *part)
{
    see(part);
    await_end_of_frame();
    const char *text = emulator_text(current);
    Spot spot = {0};
    for (const char *at = text, *found = strstr(text, part); at < found; at++) {
        if (*at == '\n')
            spot = (Spot){0, spot.row + 1};
        else
            spot.column += (*at & 0xc0) != 0x80;
    }
    return spot;
}

/* The camera mode changes the key bar and nothing else. Returns the lines above the bar. */
static const char *toggle_camera(bool is_on)
{
    type("v");
    await_text("esc done", is_on);
    await_end_of_frame();
    const char *text = emulator_text(current);
    size_t length = strlen(text) - 1;
    while (length > 0 && text[length - 1] != '\n')
        length--;
    return test_format("%.*s", (int)length, text);
}

/* On a busy machine the program may take the link for a slow one, and send a picture in parts, at
 * least a line with each frame. So a still picture is whole once a frame adds nothing to it. */
void screen_settle(void)
{
    for (bool is_whole = false; !is_whole;) {
        const char *before = toggle_camera(true), *after = toggle_camera(false);
        is_whole = !strstr(after, " paused") || !strcmp(before, after);
    }
}

const char *screen_text(void)
{
    return test_format("%s", emulator_text(current));
}

size_t screen_count_between(uint32_t first_code, uint32_t last_code)
{
    const char *text = emulator_text(current);
    size_t count = 0;
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code;
        at += utf8_decode(text + at, length - at, &code);
        count += code >= first_code && code <= last_code;
    }
    return count;
}

int screen_await_exit(void)
{
    for (double deadline = clock_now() + patience; await_change(deadline);)
        continue;
    if (current->status < 0)
        give_up("the program", "to end");
    const char *output = text_string(&current->output);
    const char *report = strstr(output, "Sanitizer");
    if (report || (report = strstr(output, "runtime error:")))
        fail_with("%.4000s", report);
    return current->status;
}

void screen_assert_clean(void)
{
    assert_false(current->reports_mouse);
    assert_false(current->is_alternate_screen);
    assert_true(current->shows_cursor);
    struct termios modes;
    assert_int_equal(tcgetattr(current->slave, &modes), 0);
    assert_int_equal(modes.c_lflag, current->original_modes.c_lflag);
    assert_int_equal(modes.c_iflag, current->original_modes.c_iflag);
    assert_int_equal(modes.c_oflag, current->original_modes.c_oflag);

    /* Input without a line's end counts only outside canonical mode. */
    modes.c_lflag &= ~(tcflag_t)ICANON;
    tcsetattr(current->slave, TCSANOW, &modes);
    int unread = -1;
    ioctl(current->slave, FIONREAD, &unread);
    assert_int_equal(unread, 0);
}

void screen_quit(void)
{
    type("q");
    if (screen_await_exit() != 0)
        give_up("the status", "0");
    screen_assert_clean();
}
