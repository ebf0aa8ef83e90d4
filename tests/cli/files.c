/* No command spoils a file, whatever names it is given and however it ends. */
#include "config.h"

#include "support/shell.h"

#define ENDLESS_RUN "pendula run double --time 1e12 --every 10 "
#define ENDLESS_SWEEP "pendula sweep double --over theta1=0:3:1e9 --threads 1 --engine bytecode "
#define AWAIT(condition) "until " condition "; do sleep 0.01; done; "
#define AWAIT_HIDDEN_FILE AWAIT("ls -A | grep -q partial")

static void assert_trace_is_whole(const char *path)
{
    const Outcome verified = shell("pendula verify %s", path);
    assert_int_equal(verified.status, 0);
    assert_string_equal(verified.err, "");
}

TEST(no_output_may_be_an_input)
{
    shell_ok("pendula run pendulum --time 1 --record p.csv; cp p.csv copy; ln p.csv hard.txt; "
             "ln -s p.csv soft; mkdir in");
    assert_refused("pendula run pendulum --follow p.csv -o p.csv --force", "read by --follow");
    assert_refused("pendula run pendulum --control balance --gain soft --record hard.txt --force",
                   "read by --gain");
    assert_refused("pendula sweep pendulum --over l=1:2:2 --follow p.csv -o in/../soft --force",
                   "being read");
    assert_refused("pendula pendulum --follow p.csv --record p.csv --force", "being read");
    assert_refused("pendula plot - -o hard.txt --force <p.csv", "being read");
    assert_refused("pendula export soft >>p.csv", "standard output would replace");
    shell_ok("cmp p.csv copy");
    shell_ok("pendula run pendulum --time 0 >pendulum");
}

TEST(no_output_may_be_another)
{
    shell_ok("mkdir in; ln -s ../t.csv in/link; ln -s in/link chain");
    assert_refused("pendula run pendulum --record t.csv -o chain --force", "same file");
    assert_refused("pendula run pendulum --record in/link -o t.csv", "same file");
    assert_refused("pendula run pendulum -o chain", "exists already");
    assert_refused("pendula run pendulum --record t.csv -o /dev/fd/5 --force 5>&-",
                   "cannot create");
    shell_ok("test ! -e t.csv");
    assert_refused("pendula run pendulum --record t.csv --force >t.csv", "standard output");
    assert_int_equal(shell("pendula run pendulum --record t.csv --force 2>t.csv").status, 2);
    assert_contains(shell("pendula run pendulum --record /dev/stdout | cat").err, "same file");
}

TEST(a_stream_or_a_device_may_be_named_on_purpose)
{
    shell_ok("pendula run pendulum --record /dev/stdout -o /dev/null | cat >t.csv");
    assert_trace_is_whole("t.csv");
    shell_ok("pendula run pendulum --record /dev/null -o /dev/null");
    shell_ok("pendula export t.csv -o /dev/stdout --force >rows.csv 2>&1");
    assert_int_equal(csv_row_count(test_read_file("rows.csv")), 1001);
}

TEST(a_closed_stream_never_becomes_the_recording)
{
    const Outcome outcome = shell("pendula run pendulum --record a.csv >&-");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "cannot write standard output");
    assert_trace_is_whole("a.csv");
    shell_ok("pendula run pendulum --dt 1 --record b.csv -o rows.csv <&- >&- 2>&-");
    assert_trace_is_whole("b.csv");
    assert_int_equal(csv_row_count(test_read_file("rows.csv")), 1001);
}

TEST(a_recording_is_locked_against_other_writers)
{
    const Outcome outcome = shell(ENDLESS_RUN "--record t.csv >/dev/null & " AWAIT(
        "[ -s t.csv ]") "pendula run ball --record t.csv --force; echo $?; "
                        "pendula run ball --record new.csv -o t.csv --force; echo $?; "
                        "pendula show ball -o t.csv --force; echo $?; kill $!; wait; ls");
    assert_string_equal(outcome.out, "2\n2\n2\nt.csv\n");
    assert_contains(outcome.err, "being written by another");
    assert_trace_is_whole("t.csv");
}

TEST(text_under_the_name_of_a_picture_gets_a_warning)
{
    assert_contains(shell("pendula run pendulum -o orbit.png").err, "not a picture");
    assert_int_equal(csv_row_count(test_read_file("orbit.png")), 1001);
    assert_contains(shell("pendula run pendulum --record t.SVG").err, "not a picture");
    assert_contains(shell("pendula export t.SVG -o rows.gif").err, "not a picture");
    assert_contains(shell("pendula sweep pendulum --over l=1:2:2 -o a.svg").err, "not a picture");
    assert_string_equal(shell_ok("pendula plot t.SVG -o chart.svg 2>&1"), "");
}

TEST(a_sweep_that_is_stopped_leaves_no_file_and_spares_the_old_one)
{
    test_write_file("old.csv", "precious");
    assert_int_equal(
        shell(ENDLESS_SWEEP "-o old.csv --force & " AWAIT_HIDDEN_FILE "kill $!; wait $!").status,
        128 + 15);
    assert_string_equal(shell_ok("ls -A | grep -v .std; cat old.csv"), "old.csv\nprecious");
    shell(ENDLESS_SWEEP "--shard 2/3 -o part.csv & " AWAIT_HIDDEN_FILE "kill -9 $!; wait");
    assert_string_equal(shell_ok("ls"), "old.csv\n");
}

TEST(a_replaced_file_keeps_its_permissions_and_its_link)
{
    shell_ok("echo old >real; chmod 600 real; ln -s real link; "
             "pendula sweep pendulum --over l=1:2:3 -o link --force; test -L link");
    assert_int_equal(csv_row_count(test_read_file("real")), 3);
    assert_contains(shell_ok("ls -l real"), "-rw-------");
}

TEST(a_file_that_appears_meanwhile_is_not_replaced_and_the_result_is_kept)
{
    test_write_file("cc", "#!/bin/sh\n" AWAIT_HIDDEN_FILE "echo precious >a.csv; exit 1\n");
    const Outcome outcome =
        shell("chmod +x cc; PENDULA_CC=./cc pendula sweep pendulum --over l=1:2:3 "
              "--method rk4 --time 0.1 --engine native --threads 1 -o a.csv");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "the result is kept in");
    assert_string_equal(test_read_file("a.csv"), "precious\n");
    assert_int_equal(csv_row_count(shell_ok("cat .pendula-*")), 3);
}

/* It never gets to look for the signal, as the pipe is never read. */
TEST(a_run_that_is_stuck_ends_on_one_signal_with_a_whole_trace)
{
    const Outcome outcome = shell(
        "mkfifo pipe; exec 3<>pipe; pendula run ball --time 1e9 --record t.csv >pipe & " AWAIT(
            "grep -qs '^1,' t.csv") "sleep 0.1; kill $!; wait $!");
    assert_int_equal(outcome.status, 128 + 15);
    assert_trace_is_whole("t.csv");
}

TEST(a_signal_stops_the_compiler_of_another_thread)
{
    test_write_file("cc", "#!/bin/sh\necho $$ >pid; exec sleep 60\n");
    const Outcome outcome = shell(
        "chmod +x cc; mkdir tmp; TMPDIR=tmp PENDULA_CC=./cc pendula sweep pendulum --over l=1:2:3 "
        "--method rk4 --engine native --threads 1 -o a.csv & " AWAIT(
            "[ -s pid ]") "kill $!; wait $!; echo $?; ls -A tmp; kill -0 $(cat pid) || ls -A | "
                          "grep -v .std");
    assert_string_equal(outcome.out, "143\ncc\npid\ntmp\n");
}

TEST(a_rate_and_a_delay_may_use_parameters_and_follow_a_sweep)
{
#ifndef HAVE_LAPACKE
    skip();
#endif
    const char *const job = "pendulum theta=3 --control balance --time 0.5 --columns theta";
    const char *swept =
        shell_ok("pendula sweep %s --param n=1 --over n=1:3:2 --rate 50*n --delay n+1", job);
    for (int i = 0, n = 1; i < 2; i++, n += 2) {
        const char *plain = shell_ok("pendula run %s --rate %d --delay %d", job, 50 * n, n + 1);
        assert_string_equal(shell_ok("pendula run %s --param n=%d --rate 50*n --delay n+1", job, n),
                            plain);
        assert_near(csv_column(swept, "theta")[i], csv_last(plain, "theta"), 1e-12);
    }
    assert_refused("pendula run pendulum --control balance --delay l/2", "whole number");
}
