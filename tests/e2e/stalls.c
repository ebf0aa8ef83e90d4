/* Work that never ends holds up neither the user nor the terminal. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "support/shell.h"
#include "support/terminal.h"

/* An edit needs new code, and the compiler then waits for as long as the file `hang` exists. */
static Emulator *stall(void)
{
    test_write_file("cc", "#!/bin/sh\n[ -e hang ] && echo $$ >pid\n"
                          "while [ -e hang ]; do sleep 0.02; done; exec cc \"$@\"\n");
    shell_ok("chmod +x cc; mkdir tmp");
    Emulator *terminal =
        screen_start("env TMPDIR=tmp PENDULA_CC=./cc pendula pendulum --method rk4 "
                     "--engine native --record t.csv",
                     (EmulatorOptions){0});
    see_time(0.05, 1e3);
    test_write_file("hang", "");
    type(RIGHT);
    shell_ok("until [ -s pid ]; do sleep 0.01; done");
    return terminal;
}

static void assert_nothing_is_left(void)
{
    assert_int_not_equal(kill((pid_t)strtol(test_read_file("pid"), NULL, 10), 0), 0);
    assert_string_equal(shell_ok("ls -A tmp; tail -n 1 t.csv"), "# end\n");
    assert_contains(shell_ok("pendula verify t.csv"), "bit for bit");
}

TEST(q_quits_a_stalled_screen)
{
    stall();
    screen_quit();
    see("recorded t.csv");
    assert_nothing_is_left();
}

TEST(control_c_quits_a_stalled_screen_whatever_follows)
{
    stall();
    type("\003x");
    assert_int_equal(screen_await_exit(), 0);
    screen_assert_clean();
    assert_nothing_is_left();
}

TEST(a_signal_ends_a_stalled_screen)
{
    kill(stall()->process, SIGTERM);
    assert_int_equal(screen_await_exit(), 128 + SIGTERM);
    screen_assert_clean();
    assert_nothing_is_left();
}

TEST(a_hang_up_ends_a_stalled_screen)
{
    emulator_hang_up(stall());
    screen_await_exit();
    assert_nothing_is_left();
}

TEST(a_stall_is_announced_and_its_keys_are_kept)
{
    stall();
    type(" ");
    see("s; q quits");
    shell_ok("rm hang");
    see("paused");
    see_no("working for");
    screen_quit();
}

TEST(any_long_job_shows_that_it_is_alive_and_ends_on_control_c)
{
    shell_ok("mkfifo never.model");
    screen_start("pendula show never.model", (EmulatorOptions){0});
    see("s; Ctrl-C stops");
    type("\003");
    assert_int_equal(screen_await_exit(), 128 + SIGINT);
    see_no("working");
}

TEST(q_quits_before_the_first_model_has_loaded)
{
    shell_ok("mkfifo never.model");
    Emulator *terminal = screen_start("pendula never.model", (EmulatorOptions){0});
    see("working for");
    screen_quit();
    struct termios modes;
    tcgetattr(terminal->slave, &modes);
    assert_int_equal(modes.c_cc[VEOL], terminal->original_modes.c_cc[VEOL]);
}

TEST(quitting_on_a_slow_link_leaves_no_reply_for_the_shell)
{
    Emulator *terminal = screen_start("pendula", (EmulatorOptions){.bytes_per_second = 1200});
    emulator_run_for(terminal, 1.3);
    screen_quit();
}
