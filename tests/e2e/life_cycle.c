/* However a session ends, the terminal is clean and the trace whole. */
#include <signal.h>
#include <string.h>

#include "base/array.h"
#include "support/shell.h"
#include "support/terminal.h"

static Emulator *open_recording(void)
{
    Emulator *terminal = screen_open("--record trace.csv --force --speed 4");
    see(" REC  trace.csv");
    see_time(0.1, 1e3);
    return terminal;
}

static void assert_trace_is_whole(void)
{
    Outcome outcome = shell("pendula verify trace.csv");
    assert_int_equal(outcome.status, 0);
    assert_null(strstr(outcome.err, "early"));
    assert_null(strstr(outcome.out, "early"));
    assert_true(csv_row_count(test_read_file("trace.csv")) >= 10);
}

TEST(control_c_quits_even_from_the_prompt)
{
    open_recording();
    type("\r");
    see("M = 1");
    type("\003");
    assert_int_equal(screen_await_exit(), 0);
    screen_assert_clean();
    see("recorded trace.csv");
    assert_trace_is_whole();
}

TEST(signals_end_it_tidily)
{
    static const int signals[] = {SIGTERM, SIGHUP, SIGINT};
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++) {
        kill(open_recording()->process, signals[i]);
        assert_int_equal(screen_await_exit(), 128 + signals[i]);
        screen_assert_clean();
        assert_trace_is_whole();
    }
}

TEST(a_dropped_link_ends_it)
{
    emulator_hang_up(open_recording());
    screen_await_exit();
    assert_trace_is_whole();
}

/* As under nohup or a wrapper that keeps the signal: only reading tells that the link has gone. */
TEST(a_dropped_link_ends_it_without_a_signal)
{
    Emulator *terminal =
        screen_start("sh -c \"trap '' HUP; pendula --paused; exit 7\"", (EmulatorOptions){0});
    see("q quit");
    emulator_hang_up(terminal);
    assert_int_equal(screen_await_exit(), 7);
}

TEST(a_terminal_that_takes_no_output_cannot_hold_off_a_signal)
{
    Emulator *terminal = open_recording();
    assert_int_equal(tcflow(terminal->slave, TCOOFF), 0);
    kill(terminal->process, SIGTERM);
    assert_int_equal(screen_await_exit(), 128 + SIGTERM);
    assert_trace_is_whole();
}

TEST(suspending_gives_the_shell_a_clean_terminal)
{
    Emulator *terminal = screen_start("env PS1=ready: sh -i", (EmulatorOptions){0});
    see("ready:");
    type("pendula --record trace.csv\n");
    see_time(0.1, 1e3);
    type("\032");
    see("Stopped");
    assert_false(terminal->reports_mouse || terminal->is_alternate_screen);
    type("echo $((6 * 7))\n");
    see_match("(^|:)42 ");
    assert_null(strstr(screen_text(), "[0n"));

    emulator_resize(terminal, 60, 20);
    type("fg\n");
    see("q quit");
    assert_true(terminal->reports_mouse);
    assert_int_equal(spot_of("q quit").row, 19);
    type("q");
    see("recorded trace.csv");
    assert_false(terminal->reports_mouse || terminal->is_alternate_screen);
    assert_trace_is_whole();
}

TEST(a_killed_recording_has_every_row_up_to_the_pause)
{
    Emulator *terminal = open_recording();
    type(" ");
    see("paused");
    screen_settle();
    double shown = see_time(0.1, 1e3);
    kill(terminal->process, SIGKILL);
    screen_await_exit();
    assert_true(csv_last(shell_ok("pendula export trace.csv"), "t") >= shown - 0.0151);
}

TEST(a_failed_write_stops_the_recording_but_not_the_run)
{
    screen_start("sh -c 'ulimit -f 16; exec pendula --record trace.csv --speed 8'",
                 (EmulatorOptions){0});
    see("recording stopped: ");
    see_no(" REC ");
    see_time(see_time(0, 1e3) + 0.5, 1e4);
    screen_quit();
}

TEST(an_existing_file_is_not_recorded_over)
{
    test_write_file("trace.csv", "precious");
    screen_start("pendula --record trace.csv", (EmulatorOptions){0});
    assert_int_equal(screen_await_exit(), 2);
    see("--force");
    assert_string_equal(test_read_file("trace.csv"), "precious");
}
