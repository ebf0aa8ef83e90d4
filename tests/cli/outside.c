/* A user's program as the controller. The programs here are shell loops. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "support/shell.h"

#define ANSWERING(text) "'read -r head; while read -r row; do echo " text "; done'"
/* It answers each row with that row's number, so it has a memory. */
#define COUNTING "'read -r head; n=0; while read -r row; do echo $n; n=$((n + 1)); done'"

static void write_model(const char *more)
{
    test_write_file("mass.model", test_format("param m = 1\ncoord x = 0\ninput F = 0\n"
                                              "kinetic m*x'^2/2\nforce x = F\n%s",
                                              more));
}

TEST(outside_controller_gets_the_state_and_its_answers_are_held_for_a_tick)
{
    write_model("");
    const char *csv = shell_ok("pendula run mass.model --rate 2 --time 1 --every 0.25 "
                               "--controller 'read -r row; echo $row >rows; n=1; "
                               "while read -r row; do echo $row >>rows; echo $n; n=$((n + 1)); "
                               "done; echo ended >ended'");
    const double *force = csv_column(csv, "F");
    for (size_t i = 0; i < 5; i++)
        assert_near(force[i], 1 + floor((double)i / 2), 0);
    const char *rows = test_read_file("rows");
    assert_true(!strncmp(rows, "t,x,x_dot\n0,0,0\n0.5,", 20));
    assert_int_equal(csv_row_count(rows), 3);
    assert_near(csv_last(rows, "x_dot"), 1.5, 1e-14);
    assert_near(csv_last(rows, "x"), 0.625, 1e-14);
    assert_string_equal(test_read_file("ended"), "ended\n");
}

TEST(outside_controller_sees_only_the_sensors_if_there_are_any)
{
    write_model("sensor seen = x, noise = 0.1, step = 0.01\n");
    const char *csv =
        shell_ok("pendula run mass.model --rate 100 --time 0.2 --seed 3 --controller 'read -r row; "
                 "echo $row >rows; while read -r row; do echo $row >>rows; echo 1; done'");
    const char *rows = test_read_file("rows");
    assert_true(!strncmp(rows, "t,seen\n", 7));
    assert_int_equal(csv_row_count(rows), 21);
    assert_memory_equal(csv_column(rows, "seen"), csv_column(csv, "seen"), 21 * sizeof(double));
}

TEST(outside_answers_go_to_the_actuators_within_their_limits_and_after_the_delay)
{
    write_model("input G = 0\nforce x = G\n");
    const char *run = "pendula run mass.model --rate 1 --time 1 --every 1 --columns F,G";
    assert_string_equal(shell_ok("%s --controller %s", run, ANSWERING("+1e0 , -2")),
                        "F,G\n1,-2\n1,-2\n");
    assert_string_equal(shell_ok("%s --limit F=0:0 --controller %s", run, ANSWERING("1 -2")),
                        "F,G\n0,-2\n0,-2\n");
    assert_string_equal(
        shell_ok("%s --inputs G --limit G=-1:3 --delay 1 --controller %s", run, ANSWERING("7")),
        "F,G\n0,0\n0,3\n");
}

TEST(outside_answers_are_recorded_and_verify_runs_no_command)
{
    write_model("contact x <= 0.001, restitution = 0.5\n");
    shell_ok("pendula run mass.model --rate 300 --time 0.3 --record trace.csv "
             "--controller 'touch ran;'" COUNTING " && rm ran");
    shell_ok("pendula verify trace.csv && pendula export trace.csv && test ! -e ran");
    shell_ok("grep -q '^# event .* impact' trace.csv && ! grep -q touch trace.csv");
    static const char *const edits[] = {"s/^# answer 0.01 3$/# answer 0.01 4/",
                                        "/^# answer 0.01 /d", "s/^# answer 0.01 3$/& 3/",
                                        "/^# answer 0.01 /p"};
    for (size_t i = 0; i < ARRAY_LENGTH(edits); i++)
        assert_int_equal(
            shell("sed '%s' trace.csv >bad.csv; pendula verify bad.csv", edits[i]).status, 1);
}

TEST(outside_tick_may_fall_on_an_impact)
{
    write_model("contact x <= 1, restitution = 1\n");
    shell_ok("pendula run mass.model x_dot=1 --rate 4 --time 2 --every 0.3 --record trace.csv "
             "--controller " ANSWERING("0") " && pendula verify trace.csv");
}

TEST(outside_failures_give_their_cause_and_keep_the_rows)
{
    static const char *const cases[][2] = {
        {"exit 3", "exited with status 3"},
        {"kill -s KILL $$", "signal 9"},
        {"sleep 60 & exit", "exited with status 0"},
        {"echo oops; sleep 60", "answered 'oops'"},
        {"echo nan", "one finite number for each actuator (F)"},
        {"echo 1e999", "answered '1e999'"},
        {"echo 1,2", "answered '1,2'"},
        {"echo 1x", "answered '1x'"},
        {"echo", "answered ''"},
        {"printf \"1\\n2\\n\"", "more lines than it was sent rows"},
        {"cat /dev/zero", "answered '????"}};
    write_model("");
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const Outcome outcome =
            shell("pendula run mass.model --rate 100 --record trace.csv --force --controller "
                  "'read -r head; for n in 1 2 3; do read -r row; echo 1; done; read -r row; %s'",
                  cases[i][0]);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "at t = 0.03: the controller");
        assert_contains(outcome.err, cases[i][1]);
        assert_contains(outcome.err, "flush");
        assert_int_equal(csv_row_count(outcome.out), 3);
        shell_ok("pendula verify trace.csv");
    }
    assert_contains(shell("pendula run mass.model --controller ./absent").err, "was not found");
}

TEST(outside_controller_that_answers_the_header_is_caught)
{
    write_model("");
    const Outcome outcome = shell("pendula run mass.model --time 0 --controller "
                                  "'read -r head; echo 0; read -r row; cat >/dev/null; echo 0'");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "the header takes no answer");
}

TEST(outside_messages_are_passed_on_as_plain_text)
{
    write_model("");
    const Outcome outcome = shell("pendula run mass.model --time 0 --controller "
                                  "'printf \"a\\033[2Jb\\nlast\" >&2;'" ANSWERING("0"));
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.err, "a?[2Jb\nlast\n");
}

/* All of its processes hold the pipe to `cat` as descriptor 3, so a survivor hangs the test. */
TEST(outside_processes_end_with_pendula_however_it_ends)
{
    write_model("");
    const char *stubborn = "trap \"\" TERM HUP INT; sleep 600 & read -r head;";
    shell_ok(
        "pendula run mass.model --time 0 3>&1 --controller '%s read -r row; echo 0; cat' | cat",
        stubborn);
    static const char *const signals[] = {"TERM", "HUP", "KILL"};
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
        shell_ok("pendula run mass.model 3>&1 --controller '%s kill -s %s $PPID; sleep 600' | cat",
                 stubborn, signals[i]);
}

TEST(outside_controller_can_repeat_the_noise_of_a_point_of_a_sweep)
{
    write_model("sensor seen = x, noise = 1\n");
    const char *common = "mass.model --time 0 --columns seen";
    const double *seen =
        csv_column(shell_ok("pendula sweep %s --over m=1,1,1 --seed 2", common), "seen");
    assert_true(seen[0] != seen[1] && seen[1] != seen[2]);
    assert_true(
        seen[1] ==
        csv_last(shell_ok("pendula run %s --seed 7 --controller " ANSWERING("0"), common), "seen"));
}

/* Forces of 0, 1, 2 and 3 for a quarter of a second each. */
TEST(outside_controller_runs_afresh_at_each_point_of_a_sweep)
{
    write_model("");
    const char *sweep = "pendula sweep mass.model --over m=1:6:6 --rate 4 --time 1";
    const char *ends = shell_ok("%s --columns x_dot --controller %s", sweep, COUNTING);
    const char *means = shell_ok("%s --stat mean:F --controller %s", sweep, COUNTING);
    for (size_t i = 0; i < 6; i++) {
        assert_near(csv_column(ends, "x_dot")[i], 1.5 / (double)(i + 1), 1e-14);
        assert_near(csv_column(means, "mean_F")[i], 1.5, 1e-12);
    }
    const Outcome outcome = shell("%s --controller 'exit 3'", sweep);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "exited with status 3");
}

TEST(outside_controller_refuses_what_it_cannot_honour)
{
    static const char *const cases[][2] = {{"--control balance", "--control"},
                                           {"--goal x=1", "--goal"},
                                           {"--q 1,1", "--q"},
                                           {"--observer", "--observer"},
                                           {"--design m=2", "--design"},
                                           {"--limit x=0:1", "only inputs"},
                                           {"--output h=x --limit h=0:1", "only inputs, not h"},
                                           {"--controller ' '", "needs a command"}};
    write_model("");
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_refused(test_format("pendula run mass.model --controller cat %s", cases[i][0]),
                       cases[i][1]);
    test_write_file("free.model", "coord x = 0\nkinetic x'^2/2\n");
    assert_refused("pendula run free.model --controller cat", "input");
}
