/* pendula run: rows, options, files and refusals. */
#include "support/shell.h"

#include <math.h>
#include <string.h>

static void write_spring(void)
{
    test_write_file("spring.model", "coord x = 1\ninput F = 0\nkinetic x'^2/2\npotential x^2/2\n"
                                    "force x = F\npreset far, x = 3, x_dot = 1\n");
}

TEST(run_prints_the_columns_in_their_fixed_order)
{
    assert_string_equal(
        shell_ok("pendula run cart-spring --time 0 | head -n 1"),
        "t,x,theta,x_dot,theta_dot,F,kinetic,potential,energy,work,tension,normal\n");
}

TEST(rows_lie_at_decimal_multiples_and_at_the_end)
{
    assert_string_equal(shell_ok("pendula run pendulum --from 0.055 --time 0.085 --columns t"),
                        "t\n0.06\n0.07\n0.08\n0.085\n");
    assert_int_equal(csv_row_count(shell_ok("pendula run pendulum")), 1001);
}

TEST(rows_do_not_change_the_steps)
{
    assert_string_equal(shell_ok("pendula run double --time 20 --every 0.007 | tail -n 1"),
                        shell_ok("pendula run double --time 30 --every 10 | sed -n 4p"));
}

TEST(settings_apply_after_the_preset_wherever_they_stand)
{
    write_spring();
    const char *csv = shell_ok("pendula run spring.model x=2 --preset far --time=pi/3");
    assert_near(csv_last(csv, "x"), 1 + sqrt(3) / 2, 1e-12);
}

TEST(inputs_and_outputs_use_declared_parameters)
{
    write_spring();
    const char *csv =
        shell_ok("pendula run spring.model x=0 'F=cos(w*t)' --param w=1 --param a=w*2 "
                 "--output \"pull=a*x''\" --columns 'pull, x' --time 5");
    assert_near(csv_last(csv, "x"), 5 * sin(5) / 2, 1e-11);
    assert_near(csv_last(csv, "pull"), 2 * cos(5) - 5 * sin(5), 1e-11);
    assert_true(!strncmp(csv, "pull,x\n", 7));
}

TEST(slips_are_refused_with_the_nearest_name)
{
    assert_refused("pendula run duoble", "'double'");
    assert_refused("pendula rnu double", "'run'");
    assert_refused("pendula run pendulum thetta=1", "'theta'");
    assert_refused("pendula run pendulum --tmie 1", "'--time'");
    assert_refused("pendula run pendulum --method rk5", "'rk4'");
    assert_refused("pendula run pendulum --columns t,enrgy", "'energy'");
    assert_refused("pendula run cartpole --preset ruogh", "rough");
    write_spring();
    assert_refused("pendula run spring", "'spring.model'");
}

TEST(bad_values_are_refused_with_what_is_allowed)
{
    assert_refused("pendula run pendulum m=0", "above 0");
    assert_refused("pendula run pendulum l=-1", "above 0");
    assert_refused("pendula run pendulum g=nan", "finite");
    assert_refused("pendula run pendulum --dt 0", "above 0");
    assert_refused("pendula run pendulum --method rk4 --dt 1e-300", "too small");
    assert_refused("pendula run pendulum --every 0,1", "decimal point");
    assert_refused("pendula run pendulum --time -1", "at least 0");
    assert_refused("pendula run pendulum --time", "needs a value");
    assert_refused("pendula run pendulum --from 11", "--time");
    assert_refused("pendula run pendulum --engine jit", "auto, bytecode or native");
    assert_refused("pendula run", "usage");
    assert_refused("pendula run missing.model", "No such file");
}

TEST(a_refused_run_writes_no_file)
{
    assert_refused("pendula run pendulum --until 'x > 1' -o a.csv --record b.csv", "'x'");
    assert_refused("pendula run pendulum -o no/such/a.csv --record b.csv", "no/such");
    assert_refused("pendula run pendulum -o a.csv --record no/such/b.csv", "no/such");
    assert_refused("pendula run pendulum -o a.csv --record ./a.csv --force", "same file");
    assert_string_equal(shell_ok("ls"), "");
}

TEST(a_file_is_replaced_only_by_force_and_the_model_never)
{
    write_spring();
    test_write_file("old.csv", "precious");
    assert_refused("pendula run pendulum -o old.csv", "--force");
    assert_refused("pendula run pendulum --record old.csv", "--force");
    assert_refused("pendula run spring.model -o spring.model --force", "being read");
    assert_string_equal(test_read_file("old.csv"), "precious");
    shell_ok("pendula run spring.model -o old.csv --force");
    assert_near(csv_last(test_read_file("old.csv"), "x"), cos(10), 1e-12);
}

TEST(a_full_disk_fails_the_run)
{
    const Outcome outcome = shell("pendula run pendulum --time 0.1 >/dev/full");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "No space");
}

TEST(a_recording_needs_no_force_to_go_into_a_named_pipe)
{
    shell_ok("mkfifo pipe; pendula run pendulum --record pipe & cat pipe >copy.csv; wait $!");
    assert_contains(shell_ok("pendula verify copy.csv 2>&1"), "1001 rows match");
}

TEST(a_closed_pipe_ends_a_run_that_has_nothing_to_print)
{
    const Outcome outcome = shell("pendula run double --time 1e12 --every 1e12 | head -n 1");
    assert_contains(outcome.out, "theta1");
    assert_string_equal(outcome.err, "");
}

TEST(a_signal_ends_a_run_with_whole_rows_and_a_whole_trace)
{
    const Outcome outcome = shell("pendula run double --time 1e12 --every 10 --record trace.csv "
                                  "-o rows.csv & until [ -s rows.csv ]; do sleep 0.01; done; "
                                  "kill -TERM $!; wait $!");
    assert_int_equal(outcome.status, 128 + 15);
    const char *rows = test_read_file("rows.csv");
    assert_int_equal(rows[strlen(rows) - 1], '\n');
    const Outcome verified = shell("pendula verify trace.csv");
    assert_int_equal(verified.status, 0);
    assert_null(strstr(verified.err, "early"));
}
