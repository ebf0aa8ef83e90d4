/* Whole runs that are hard on a method: each gives the right answer, or stops and says why. */
#include <math.h>

#include "support/shell.h"

static void assert_stops(const char *arguments, const char *time, const char *cause)
{
    const Outcome outcome = shell("pendula run %s", arguments);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, time);
    assert_contains(outcome.err, cause);
    assert_true(csv_row_count(outcome.out) > 0);
}

TEST(runs_that_cannot_go_on_give_the_time_and_the_cause)
{
    assert_stops("cartpole 'F=-50*sign(x_dot)' x_dot=1", "t = 0.02", "chatters");
    assert_stops("pendulum g=0 theta_dot=2 'tau=theta_dot^2'", "t = 0.5", "diverges");
    assert_stops("pendulum 'tau=sqrt(1-t)'", "t = 1:", "theta_dot");
    assert_stops("pendulum b=1e9", "t = ", "gauss4");
    assert_stops("spring-pendulum x=-1", "t = 0:", "singular");
}

/* Straight up and down, it is a harmonic oscillator about x = m g / k. */
TEST(a_spring_passes_through_zero_length)
{
    const double rest = 9.81 / 30;
    assert_near(csv_last(shell_ok("pendula run spring-pendulum theta=0 x=2 --every 10"), "x"),
                rest + (2 - rest) * cos(10 * sqrt(30)), 1e-11);
}

/* Without inertia, theta' = -(g/b) sin theta, so tan(theta/2) decays at the rate g/b. */
TEST(gauss4_takes_long_steps_through_heavy_damping)
{
    const char *csv = shell_ok("pendula run pendulum b=1e6 --method gauss4 --every 10");
    assert_near(csv_last(csv, "theta"), 2 * atan(tan(0.5) * exp(-9.81e-5)), 1e-10);
}

TEST(a_late_tap_on_a_resting_cart_gives_its_whole_impulse)
{
    const char *csv = shell_ok("pendula run cartpole theta=0 m2=1e-12 --time 1000 --every 1000 "
                               "'F=if(t >= 900 and t < 900 + 1/1024, 1024, 0)'");
    assert_near(csv_last(csv, "x_dot"), 1, 1e-10);
}

/* heyoka in quadruple precision and mpmath agree on these values to 25 digits. */
TEST(the_default_method_reaches_machine_precision_on_a_chaotic_run)
{
    const char *csv = shell_ok("pendula run double --every 10");
    assert_near(csv_last(csv, "theta1"), -0.60216261066585557, 1e-10);
    assert_near(csv_last(csv, "theta2_dot") + 4.8979696631631192, 0, 1e-10);
    csv = shell_ok("pendula run double --time 200 --every 200 --columns energy");
    assert_near(csv_last(csv, "energy") - csv_column(csv, "energy")[0], 0, 1e-12);
}
