/* --data in run, sweep and traces. */
#include <math.h>

#include "support/shell.h"

static void write_block(void)
{
    test_write_file("block.model", "param m = 1\ncoord x = 9 [m]\ninput F = 0 [N]\n"
                                   "kinetic m*x'^2/2\nforce x = F\noutput pixel = 100 - 50*x\n");
    test_write_file("push.csv", "time (ms),f,X (cm)\n2000,0,100\n2300,6,\n3000,6,300\n14000,6,5\n");
}

TEST(a_run_follows_measured_inputs_and_prints_a_row_for_each_measurement)
{
    write_block();
    const char *rows = shell_ok("pendula run block.model x_dot=0 --data push.csv");
    assert_int_equal(csv_row_count(rows), 4);
    assert_near(csv_last(rows, "t"), 12, 0);
    assert_near(csv_column(rows, "x")[0], 1, 0);
    assert_near(csv_column(rows, "x")[1], 1 + 20 * 0.027 / 6, 1e-15);
    assert_near(csv_last(rows, "x_dot"), 0.9 + 6 * 11.7, 1e-15);
    assert_true(isnan(csv_column(rows, "x_measured")[1]));
    assert_near(csv_column(rows, "x_measured")[2], 3, 0);

    const char *run = "pendula run block.model x=0 x_dot=0 --data push.csv --hold F";
    rows = shell_ok("%s --time 0.5 --every 0.25", run);
    assert_int_equal(csv_row_count(rows), 3);
    assert_near(csv_last(rows, "x"), 3 * 0.04, 1e-15);
    assert_near(csv_last(rows, "x_measured"), 2, 1e-15);
    assert_near(csv_last(shell_ok("%s --until 'x > 3'", run), "t"), 1.3, 1e-14);
    assert_near(csv_last(shell_ok("%s --time 13 --method rk4 --dt 0.07", run), "x"),
                3 * 12.7 * 12.7, 1e-13);
}

TEST(a_run_takes_its_start_from_outputs_at_the_first_row_used)
{
    write_block();
    shell_ok(
        "pendula run block.model x=1 x_dot=2 --time 3 --every 0.1 --columns t,pixel >video.csv");
    const char *rows = shell_ok("pendula run block.model --data video.csv --from 1");
    assert_near(csv_column(rows, "t")[0], 1, 0);
    assert_near(csv_column(rows, "x")[0], 3, 1e-6);
    assert_near(csv_last(rows, "x"), 7, 1e-6);
    assert_near(csv_last(rows, "pixel_measured"), -250, 1e-14);
}

TEST(a_measured_angle_goes_the_short_way_between_rows_only_if_it_wraps)
{
    test_write_file("wheel.model", "angle phi = 0\nkinetic phi'^2/2\noutput encoder = wrap(phi)\n");
    test_write_file("wrapped.csv", "t,encoder\n0,2\n1,3\n2,-2.283185307179586\n");
    const char *run = "pendula run wheel.model --time 1.5 --every 0.5 --data";
    assert_near(csv_last(shell_ok("%s wrapped.csv", run), "encoder_measured"), 3.5, 1e-15);
    test_write_file("fast.csv", "t,phi\n0,0\n1,5\n2,10\n");
    assert_near(csv_last(shell_ok("%s fast.csv", run), "phi_measured"), 7.5, 1e-15);
}

TEST(a_sweep_follows_measured_inputs_with_every_method)
{
    write_block();
    for (int is_fixed = 0; is_fixed <= 1; is_fixed++) {
        const char *rows =
            shell_ok("pendula sweep block.model x_dot=0 --data push.csv --hold F --time 1 "
                     "--over m=1:2:2 --stat max:x,mean:F --method %s",
                     is_fixed ? "rk4" : "auto");
        assert_near(csv_column(rows, "max_x")[0], 1 + 3 * 0.49, 1e-12);
        assert_near(csv_column(rows, "max_x")[1], 1 + 1.5 * 0.49, 1e-12);
        assert_near(csv_last(rows, "mean_F"), 4.2, 1e-12);
    }
}

TEST(a_trace_holds_its_measured_inputs)
{
    write_block();
    shell_ok("pendula run block.model --data push.csv --time 1 --record a.csv && rm push.csv");
    assert_contains(shell_ok("pendula verify a.csv"), "101 rows match bit for bit");
    assert_int_equal(shell("sed 's/^# knot 0.3 6/# knot 0.3 7/' a.csv | pendula verify -").status,
                     1);
    assert_refused("sed 's/^# knot 0.3/# knot 0/' a.csv | pendula verify -", "times do not rise");
    assert_refused("sed 's/^# knot 0.3 6/# knot 0.3/' a.csv | pendula verify -",
                   "a value for each");
    assert_refused("sed 's/^# signal 1/# signal 2/' a.csv | pendula verify -", "the model lacks");
    assert_refused("sed '/^# knot/d' a.csv | pendula verify -", "no `# knot` line");
}

TEST(a_trace_of_format_2_is_simulated_again)
{
    shell_ok("sed 's/^# fingerprint.*/# fingerprint 0/' '%s' >old.csv",
             test_source_path("tests/fixtures/format-2.csv"));
    shell_ok("pendula verify old.csv");
    assert_near(csv_last(shell_ok("pendula export old.csv"), "x_dot"), 0.9 + 6 * 0.7, 1e-14);
}

TEST(measured_data_that_cannot_be_used_are_refused)
{
    write_block();
    assert_refused("pendula run block.model --hold F", "--hold needs --data");
    assert_refused("pendula run block.model --data push.csv --hold x", "--hold takes an input");
    assert_refused("pendula run block.model --data push.csv --data push.csv", "only `pendula fit`");
    assert_refused("pendula run block.model --data push.csv --from 20", "leave no rows");
    assert_refused("pendula run block.model --data push.csv -o push.csv --force", "push.csv");
    assert_refused("pendula block.model --from 1", "needs --data");
}
