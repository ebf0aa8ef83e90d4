/* Any terminal, locale, size and link. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "support/terminal.h"

static Emulator *open_with(const char *environment)
{
    Emulator *terminal =
        screen_start(test_format("env %s pendula --paused", environment), (EmulatorOptions){0});
    see("q quit");
    return terminal;
}

static bool was_sent(const Emulator *terminal, const char *bytes)
{
    return strstr(text_string(&terminal->output), bytes) != NULL;
}

TEST(every_terminal_and_locale_gets_a_picture)
{
    static const struct {
        const char *environment;
        bool is_braille;
    } cases[] = {
        {"TERM=xterm-256color", true},
        {"TERM=tmux-256color", true},
        {"TERM=screen", true},
        {"TERM=putty", true},
        {"TERM=no-such-terminal", true},
        {"-u TERM", true},
        {"TERM=linux", false},
        {"TERM=vt100", false},
        {"-u LANG", true},
        {"LANG=C", true},
        {"LANG=xx_XX.UTF-8", true},
        {"LANG=de_DE.ISO-8859-1", false},
        {"LINES=5 COLUMNS=20", true},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        open_with(cases[i].environment);
        if (cases[i].is_braille)
            assert_true(screen_count_between(0x2801, 0x28ff) > 50);
        else
            assert_int_equal(screen_count_between(0x80, 0x10ffff), 0);
        assert_true(cases[i].is_braille || screen_count_between('/', '/') > 3);
        type("\033OC");
        see_value("M", 1.1, 1.1);
        screen_quit();
    }
}

TEST(colours_suit_the_terminal_and_leave_its_background_alone)
{
    Emulator *terminal = open_with("TERM=xterm-256color");
    assert_true(was_sent(terminal, "\033[38;5;"));
    assert_false(was_sent(terminal, "\033[48;5;") || was_sent(terminal, "\033[40m"));
    terminal = open_with("TERM=screen");
    assert_true(was_sent(terminal, "\033[36m") && !was_sent(terminal, "38;5;"));
    terminal = open_with("NO_COLOR=1");
    assert_false(was_sent(terminal, "\033[36m") || was_sent(terminal, "38;5;"));
    see("▸ M");
}

TEST(a_terminal_without_a_cursor_is_pointed_to_run)
{
    screen_start("env TERM=dumb pendula", (EmulatorOptions){0});
    assert_int_equal(screen_await_exit(), 2);
    see("pendula run");
    screen_assert_clean();
}

TEST(any_size_at_any_moment_is_survived)
{
    static const int sizes[][2] = {{1, 1},  {500, 200}, {2, 2},   {1, 60}, {200, 1}, {19, 5},
                                   {20, 8}, {44, 11},   {45, 15}, {80, 3}, {7, 24},  {160, 48}};
    static const char *const views[] = {"g", "?", "e", "m", "zz", ESCAPE, "y", "\r"};
    Emulator *terminal = screen_start("pendula", (EmulatorOptions){.columns = 1, .rows = 1});
    see("r");
    for (size_t i = 0; i < ARRAY_LENGTH(views); i++) {
        type(views[i]);
        for (size_t k = 0; k < ARRAY_LENGTH(sizes); k++) {
            if (sizes[k][0] == 500 && i > 0)
                continue;
            emulator_resize(terminal, sizes[k][0], sizes[k][1]);
            emulator_run_for(terminal, 0.02);
        }
    }
    emulator_resize(terminal, 80, 24);
    type("\r");
    see("R record  ? help  q quit");
    screen_quit();
}

TEST(a_small_window_is_usable_and_its_panels_scroll)
{
    screen_start("pendula jack --paused", (EmulatorOptions){.columns = 46, .rows = 19});
    see("q quit");
    see("↓");
    see("drift");
    assert_true(screen_count_between(0x2801, 0x28ff) > 20);
    see_no("box_tau");
    type("k12\r");
    see_value("box_tau", 12, 12);
    type("p");
    see("box_tau");
    see("t [s]");
    screen_quit();
}

TEST(pasted_text_and_junk_do_nothing)
{
    Emulator *terminal = screen_open("--paused");
    screen_settle();
    const char *before = screen_text();
    type("\033[200~quit R\r\t\003 9\033[201~");
    screen_settle();
    type("The quick brown fox jumps over the lazy dog");
    uint64_t seed = 1;
    char junk[1000];
    for (size_t i = 0; i < sizeof junk; i++)
        junk[i] = (char)random_bits(&seed);
    emulator_run_for(terminal, 0.1);
    emulator_send(terminal, junk, sizeof junk);
    type("\033[99999999999999999999999~");
    /* Keys that follow junk closely count as junk, so knock until there is an answer. */
    do {
        emulator_run_for(terminal, 0.1);
        type("?");
    } while (emulator_await(terminal, "Help", true, 2) < 0 && terminal->status < 0);
    type("t\177t");
    screen_settle();
    assert_string_equal(screen_text(), before);

    type("\r\033[200~2*\n2\033[201~\r");
    see_value("M", 4, 4);
    type("j\rmax(sqrt(M), cos(0))\r?\033yq");
    assert_int_equal(screen_await_exit(), 0);
    see("'m=max(sqrt(M), cos(0))'");
}

TEST(a_paused_screen_sends_nothing_and_sleeps)
{
    test_write_file("mass.model", "coord x = 1\nkinetic x'^2/2\npotential x^2/2\n");
    Emulator *terminal = screen_open("mass.model --record trace.csv");
    type(" ");
    see("paused");
    screen_settle();
    double seconds, sleeps_before = 0, sleeps_after = 0;
    emulator_run_for(terminal, 0.05);
    size_t written = terminal->output.length;
    emulator_usage(terminal, &seconds, &sleeps_before);
    emulator_run_for(terminal, 0.6);
    emulator_usage(terminal, &seconds, &sleeps_after);
    assert_int_equal(terminal->output.length, written);
    /* On a busy machine it may not have gone to sleep yet at the first count. */
    assert_true(sleeps_after - sleeps_before <= 2);
    screen_quit();
}

/* Unpaced, the queue would grow by some 5,000 bytes a second, and a new model adds 2,000 at once.
 */
TEST(a_slow_link_skips_frames_but_not_physics)
{
    Emulator *terminal =
        screen_start("pendula double", (EmulatorOptions){.bytes_per_second = 5000});
    see_time(0.1, 100);
    type(SHIFT_TAB SHIFT_TAB);
    see(" cart-spring ");
    size_t longest_queue = 0;
    for (int i = 0; i < 100; i++) {
        emulator_run_for(terminal, 0.01);
        size_t queue = terminal->output.length - terminal->delivered;
        longest_queue = queue > longest_queue ? queue : longest_queue;
    }
    assert_in_range(longest_queue, 1, 1500);
    type(" ");
    see("paused");
    see_time(1, 100);
    see("normal");
    screen_quit();
}

TEST(a_terminal_that_never_replies_still_animates)
{
    screen_start("pendula", (EmulatorOptions){.is_mute = true});
    see_time(1, 100);
    screen_quit();
}
