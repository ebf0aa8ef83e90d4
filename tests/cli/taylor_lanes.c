/* Sweeps by Taylor's method in lanes, and the points that leave them. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "config.h"
#include "support/shell.h"

static void write_spring(void)
{
    test_write_file("spring.model", "param w = 1\ncoord x = 1\ninput F = 0\nkinetic x'^2/2\n"
                                    "potential w^2*x^2/2\nforce x = F\n");
}

static void write_bead(void)
{
    test_write_file("bead.model", "param r = 1\ncoord x = r\ncoord y = 0\n"
                                  "kinetic (x'^2 + y'^2)/2\nconstraint x^2 + y^2 = r^2\n");
}

TEST(taylor_lanes_hold_each_entry_to_its_own_size)
{
    test_write_file("two.model", "param w = 1\nparam a = 1\ncoord slow = 1\ncoord x = a\n"
                                 "kinetic (slow'^2 + x'^2)/2\npotential (slow^2 + w^2*x^2)/2\n");
    const char *csv = shell_ok("pendula sweep two.model --over a=1e-20,1e-9,1,1e9 --over w=1:40:5");
    assert_int_equal(csv_row_count(csv), 20);
    for (size_t i = 0; i < 20; i++)
        assert_near(csv_column(csv, "x")[i] / csv_column(csv, "a")[i],
                    cos(10 * csv_column(csv, "w")[i]), 2e-13);
}

TEST(taylor_lanes_keep_the_digits_of_an_angle_that_spins)
{
    const char *csv = shell_ok("pendula sweep pendulum theta=0 b=0 m=1 l=1 g=10 "
                               "--over theta_dot=7:9:5 --time 300 --columns theta,energy");
    for (size_t i = 0; i < 5; i++) {
        const double speed = csv_column(csv, "theta_dot_start")[i];
        assert_true(csv_column(csv, "theta")[i] > 1000);
        assert_near(csv_column(csv, "energy")[i], speed * speed / 2, 2e-12);
    }
}

TEST(taylor_lanes_find_events_however_brief)
{
    write_spring();
    const char *csv =
        shell_ok("pendula sweep spring.model --over w=1:2:9 --until 'abs(x) < 1e-12'");
    for (size_t i = 0; i < 9; i++)
        assert_near(csv_column(csv, "t")[i] * csv_column(csv, "w")[i], acos(1e-12), 1e-14);
    csv = shell_ok("pendula sweep spring.model --over w=1:2:9 --until 'x < -0.9999999999'");
    for (size_t i = 0; i < 9; i++)
        assert_near(csv_column(csv, "t")[i] * csv_column(csv, "w")[i], acos(-0.9999999999), 1e-10);
    assert_near(csv_last(shell_ok("pendula sweep spring.model --over w=1,2 --until 'x >= 1'"), "t"),
                0, 0);
}

TEST(taylor_lanes_count_each_crossing_up_to_the_very_end)
{
    write_spring();
    const char *csv =
        shell_ok("pendula sweep spring.model --over w=0,1 --section 'sin(20*pi*t)' --time 3");
    assert_int_equal(csv_row_count(csv), 60);
    for (size_t i = 0; i < 60; i++)
        assert_near(csv_column(csv, "t")[i], (double)(i % 30 + 1) / 10, 1e-14);
}

TEST(taylor_lanes_keep_to_constraints)
{
    write_bead();
    const char *csv = shell_ok("pendula sweep bead.model y_dot=3 --over r=1:2:9 --time 20");
    for (size_t i = 0; i < 9; i++) {
        const double r = csv_column(csv, "r")[i];
        assert_near(csv_column(csv, "x")[i], r * cos(60 / r), 1e-12);
        assert_near(csv_column(csv, "y")[i], r * sin(60 / r), 1e-12);
    }
    csv = shell_ok("pendula sweep bead.model y_dot=3 --over r=1:2:9 --time 20 --tol 1e-4");
    for (size_t i = 0; i < 9; i++)
        assert_near(hypot(csv_column(csv, "x")[i], csv_column(csv, "y")[i]),
                    csv_column(csv, "r")[i], 1e-14);
}

#ifdef HAVE_LAPACKE
/* The run ends on a tick, whose output the last row shows. */
TEST(taylor_lanes_hold_a_controllers_output_as_dop853_does)
{
    const char *sweep =
        "pendula sweep cartpole theta=3 --over l=0.4:0.6:3 --control balance --time 0.5";
    const char *lanes = shell_ok("%s", sweep), *alone = shell_ok("%s --method dop853", sweep);
    const char *const columns[] = {"x", "theta", "F", "work"};
    for (size_t k = 0; k < ARRAY_LENGTH(columns); k++)
        for (size_t i = 0; i < 3; i++)
            assert_near(csv_column(lanes, columns[k])[i], csv_column(alone, columns[k])[i], 1e-10);
}
#endif

TEST(taylor_sweeps_miss_no_force_that_a_series_cannot_see)
{
    write_spring();
    const struct {
        const char *force;
        double impulse;
    } cases[] = {{"if(abs(t - 0.5) < 1e-3, 500, 0)", 1},
                 {"exp(-((t - 0.5)/1e-3)^2)/1e-3", sqrt(NUMBER_PI)},
                 {"26*t^25", 1},
                 {"1.5*sqrt(t)", 1}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const char *csv =
            shell_ok("pendula sweep spring.model w=0 'F=%s' --over x=0,1 --time 1 --method taylor",
                     cases[i].force);
        assert_near(csv_last(csv, "x_dot"), cases[i].impulse, 1e-11);
    }
}

TEST(taylor_lanes_hand_a_point_near_a_pole_to_a_run_that_warns)
{
    test_write_file("sphere.model", "angle theta = 1\nangle phi = 0\n"
                                    "kinetic (theta'^2 + sin(theta)^2*phi'^2)/2\n"
                                    "potential -10*cos(theta)\n");
    const Outcome swept = shell("pendula sweep sphere.model --over phi_dot=1,1e-5 --time 1");
    assert_contains(swept.err, "1 of 2 points");
    assert_contains(swept.err, "passes near a pole");
    assert_near(csv_last(swept.out, "phi"),
                csv_last(shell("pendula run sphere.model phi_dot=1e-5 --time 1").out, "phi"), 0);
}

TEST(taylor_lanes_hand_a_point_that_drifts_to_a_run_that_warns)
{
    /* No step can see a cliff this narrow, and only the first point comes to it. */
    test_write_file("cliff.model", "coord x = -1\nkinetic x'^2/2\npotential 0.1*atan(1e30*x)\n");
    const Outcome swept = shell("pendula sweep cliff.model x_dot=1 --over x=-1,-5 --time 3");
    assert_contains(swept.err, "1 of 2 points");
    assert_contains(swept.err, "drifted by 0.31");
}

TEST(taylor_lanes_give_the_same_bits_in_any_lane_thread_shard_or_engine)
{
    write_bead();
    const char *const sweeps[] = {
        "double --over theta1=1.5:3:17 --over m2=0.5:2:7 --time 3 --until 'abs(theta2) > 4' "
        "--columns t,theta1 --stat max:theta1_dot",
        "bead.model --over y_dot=0:5:35 --over r=1,2 --section y --time 6"};
    for (size_t i = 0; i < ARRAY_LENGTH(sweeps); i++) {
        const char *sweep = test_format("pendula sweep %s", sweeps[i]);
        const char *whole = shell_ok("%s --threads 1 --engine bytecode", sweep);
        assert_true(csv_row_count(whole) > 64);
        assert_string_equal(shell_ok("for k in 1 2 3; do %s --shard $k/3 --threads 3; done", sweep),
                            whole);
        if (i == 0)
            assert_string_equal(shell_ok("%s --threads 1 --engine native", sweep), whole);
    }
}
