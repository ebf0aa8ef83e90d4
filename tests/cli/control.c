/* pendula run --control. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "config.h"
#include "support/shell.h"

static const char *run(const char *arguments)
{
#ifndef HAVE_LAPACKE
    skip();
#endif
    return shell_ok("pendula run %s", arguments);
}

static double largest_tilt(const char *csv, const char *angle)
{
    const double *values = csv_column(csv, angle);
    double largest = 0;
    for (size_t row = csv_row_count(csv); row-- > 0;)
        largest = fmax(largest, fabs(remainder(values[row] - NUMBER_PI, 2 * NUMBER_PI)));
    return largest;
}

TEST(balance_applies_the_discrete_gain_to_wrapped_errors)
{
    const double gain = 33.901988928507; /* SciPy's solve_discrete_are, at 1000 Hz */
    const char *const starts[] = {"pi+0.1", "-pi+0.1", "3*pi+0.1"};
    for (size_t k = 0; k < ARRAY_LENGTH(starts); k++) {
        const char *csv =
            run(test_format("cartpole 'theta=%s' --control balance --time 0", starts[k]));
        assert_near(csv_last(csv, "F"), -0.1 * gain, 1e-10);
    }
}

TEST(balance_respects_the_limit_and_reaches_the_goal)
{
    const char *start = "cartpole theta=pi+0.2 --control balance";
    assert_near(csv_last(run(test_format("%s --time 0", start)), "F"), -5, 0);
    assert_near(csv_last(run(test_format("%s --time 0 --limit F=-6:1", start)), "F"), -6, 0);
    const char *csv = run(test_format("%s --goal x=1 --time 20 --from 20", start));
    assert_near(csv_last(csv, "x"), 1, 1e-4);
    assert_near(largest_tilt(csv, "theta"), 0, 1e-4);
}

TEST(efforts_are_held_for_a_tick_and_arrive_late_by_the_delay)
{
    test_write_file("gain.csv", "theta_dot,theta\n0,10\n");
    const char *csv = run("pendulum theta=pi+0.1 --control balance --gain gain.csv --rate 10 "
                          "--delay 2 --time 0.4 --every 0.025");
    const double *tau = csv_column(csv, "tau"), *theta = csv_column(csv, "theta");
    assert_near(tau[7], 0, 0);
    for (size_t row = 9; row < 12; row++)
        assert_near(tau[row], -1, 1e-12);
    assert_near(tau[13], -10 * (theta[4] - NUMBER_PI), 1e-12);
}

TEST(an_inputs_default_is_no_disturbance_and_counts_towards_its_limit)
{
    assert_near(csv_last(run("motor theta=pi --control balance --time 0"), "V"), 0, 1e-12);
    assert_near(csv_last(run("motor theta=2 --control balance --time 0"), "V"), 12, 0);
    assert_near(csv_last(run("motor theta=4.3 --control balance --time 0"), "V"), -12, 0);
    assert_near(csv_last(run("motor theta=pi V=3 --control balance --time 0"), "V"), 3, 0);
}

TEST(a_gain_may_have_a_column_of_row_labels)
{
    const char *const labels[] = {"tau", "0"};
    for (size_t k = 0; k < ARRAY_LENGTH(labels); k++) {
        test_write_file("gain.csv", test_format(",theta,theta_dot\r\n%s,10,0\r\n", labels[k]));
        const char *csv = run("pendulum theta=pi+0.1 --control balance --gain gain.csv --time 0");
        assert_near(csv_last(csv, "tau"), -1, 1e-12);
    }
    test_write_file("gain.csv",
                    ",theta1,theta2,theta1_dot,theta2_dot\ntau2,1,1,1,1\ntau1,2,2,2,2\n");
    assert_refused("pendula run double --control balance --gain gain.csv", "has 5 columns");
}

TEST(a_gain_from_lqr_balances_the_acrobot)
{
    run("double --time 0");
    shell_ok("pendula lqr double --inputs tau2 --csv -o gain.csv");
    const char *csv = run("double theta1=pi+0.01 theta2=pi --control balance --inputs tau2 "
                          "--gain gain.csv --time 8 --from 8");
    assert_near(largest_tilt(csv, "theta1"), 0, 1e-6);
    assert_near(csv_last(csv, "tau1"), 0, 0);
    assert_refused("pendula run double --control balance --gain gain.csv", "--inputs");
    assert_refused("pendula run cartpole --control balance --gain gain.csv", "no column 'x'");
}

TEST(balance_supplies_the_steady_input_that_a_goal_needs)
{
    const char *csv = run(test_format("%s theta=1.8 --control balance --from 10",
                                      test_source_path("tests/fixtures/motor.model")));
    assert_near(csv_last(csv, "theta"), 2, 1e-4);
    assert_near(csv_last(csv, "V"), 8 * sin(2), 1e-4);
}

TEST(a_constant_input_is_a_load_that_the_controller_does_not_know)
{
    /* At rest and upright the controller must give -F, and its gain on x is -0.99412. */
    const char *csv = run("cartpole theta=pi F=0.5 --control balance --time 20 --from 20");
    assert_near(csv_last(csv, "x"), -0.5 / 0.9941211042, 1e-4);
}

static void check_swingup(const char *arguments, const char *angle, int settled)
{
    const char *csv = run(test_format("%s %s=0 --control swingup --from %d --time %d --every 0.05",
                                      arguments, angle, settled, settled + 2));
    if (largest_tilt(csv, angle) > 0.05)
        fail_with("%s is %g from upright", arguments, largest_tilt(csv, angle));
}

TEST(swingup_works_from_exact_rest_over_a_range_of_parameters)
{
    const char *const pendulums[] = {"", "m=1.3 l=1.3", "m=0.7 l=0.7"};
    for (size_t k = 0; k < ARRAY_LENGTH(pendulums); k++)
        check_swingup(test_format("pendulum %s", pendulums[k]), "theta", 15);
    const char *const carts[] = {"",
                                 "--preset rough",
                                 "--preset rough x=0.2",
                                 "--preset gym",
                                 "m1=1.3 m2=0.39 l=0.65",
                                 "m1=0.7 m2=0.39 l=0.35"};
    for (size_t k = 0; k < ARRAY_LENGTH(carts); k++)
        check_swingup(test_format("cartpole %s", carts[k]), "theta", 15);
    const char *const arms[] = {"", "--preset rig", "m=0.0975 L1=0.195 L2=0.192",
                                "m=0.0525 L1=0.361 L2=0.104"};
    for (size_t k = 0; k < ARRAY_LENGTH(arms); k++)
        check_swingup(test_format("furuta %s", arms[k]), "theta2", 15);
}

TEST(swingup_recovers_after_a_push)
{
    const char *push = "'F=if(t > 10 and t < 10.2, 25, 0)'";
    const char *csv =
        run(test_format("cartpole theta=0 %s --control swingup --from 10 --time 12", push));
    assert_true(largest_tilt(csv, "theta") > 2);
    check_swingup(test_format("cartpole %s", push), "theta", 25);
}

TEST(a_controlled_run_records_and_verifies)
{
    run("cartpole theta=0 --preset rough --control swingup --delay 3 --time 6 --record run.csv");
    shell_ok("pendula verify run.csv");
}

TEST(control_says_what_is_missing)
{
    run("pendulum --time 0");
    const char *const cases[][2] = {
        {"jack --control balance", "no goal"},
        {"double --control swingup", "no pump law"},
        {"cartpole --control swing", "swingup"},
        {"cartpole --rate 100", "--rate needs a controller"},
        {"cartpole --control balance --limit x=-1:1", "only inputs"},
        {"cartpole --control balance --limit F=5", "NAME=LOW:HIGH"},
        {"cartpole --control balance --limit F=5:-5", "above the high end"},
        {"cartpole --control balance --gain absent.csv", "absent.csv"}};
    for (size_t k = 0; k < ARRAY_LENGTH(cases); k++)
        assert_refused(test_format("pendula run %s", cases[k][0]), cases[k][1]);
}
