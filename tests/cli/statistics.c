/* --stat in runs and sweeps, and a sweep's trajectories. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "support/shell.h"

static void write_spring(void)
{
    test_write_file("spring.model", "param w = 2\nparam zeta = 0\nparam c = 0\ncoord x = c + 1\n"
                                    "kinetic x'^2/2\npotential w^2*(x - c)^2/2\n"
                                    "dissipation zeta*w*x'^2\n");
}

static double period_of(const char *column, const char *arguments)
{
    const Outcome outcome = shell("pendula run %s --stat period:%s", arguments, column);
    assert_string_equal(outcome.err, "");
    return csv_last(outcome.out, test_format("period_%s", column));
}

static void assert_no_period(const char *column, const char *arguments, const char *reason)
{
    const Outcome outcome = shell("pendula run %s --columns t --stat period:%s", arguments, column);
    assert_int_equal(outcome.status, 0);
    assert_true(isnan(csv_last(outcome.out, test_format("period_%s", column))));
    assert_contains(outcome.err, reason);
}

static double elliptic_k(double modulus)
{
    double a = 1, b = sqrt(1 - modulus * modulus);
    for (int i = 0; i < 10; i++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return NUMBER_PI / (2 * a);
}

TEST(a_run_takes_statistics_over_continuous_time)
{
    write_spring();
    const char *csv = shell_ok("pendula run spring.model --from pi/4 --time 5*pi/4 --every 1 "
                               "--stat min:x,rms:x --stat max:x_dot --columns t --record a.csv");
    assert_int_equal(csv_row_count(csv), 1);
    assert_near(csv_last(csv, "t"), 5 * NUMBER_PI / 4, 1e-15);
    assert_near(csv_last(csv, "min_x"), -1, 1e-13);
    assert_near(csv_last(csv, "rms_x"), sqrt(0.5), 1e-10);
    assert_near(csv_last(csv, "max_x_dot"), 2, 1e-13);
    shell_ok("pendula verify a.csv");
    csv = shell_ok("pendula run spring.model --until 'x < 0' --stat mean:x");
    assert_near(csv_last(csv, "mean_x"), 2 / NUMBER_PI, 1e-12);
    assert_refused("pendula run spring.model --stat max:x --section x", "choose one");
    assert_refused("pendula run spring.model --stat lyapunov:x", "lyapunov alone");
}

TEST(the_period_of_a_pendulum_is_exact_whether_it_swings_or_whirls)
{
    const char *csv =
        shell_ok("pendula sweep pendulum g=1 --over theta=1:3:3 --time 60 --stat period:theta");
    for (size_t i = 0; i < 3; i++)
        assert_near(csv_column(csv, "period_theta")[i], 4 * elliptic_k(sin((double)(i + 1) / 2)),
                    1e-12);
    assert_near(period_of("theta", "pendulum g=1 theta=0 theta_dot=-4"), elliptic_k(0.5), 1e-12);
    test_write_file("rotor.model", "angle a = 0 [radians]\nkinetic a'^2/2\n");
    assert_near(period_of("a", "rotor.model a_dot=4"), NUMBER_PI / 2, 1e-12);
}

TEST(a_period_takes_any_waveform_and_offset)
{
    static const char *const waves[] = {
        "sin(t) + 2*sin(3*t)", "sin(t)^3",     "sin(2*t) + sin(t)/1000", "mod(t, 2*pi)",
        "max(sin(t), 0)",      "sign(sin(t))", "1000 + cos(t)",          "1e-20*sin(t)"};
    write_spring();
    for (size_t i = 0; i < ARRAY_LENGTH(waves); i++)
        assert_near(period_of("y", test_format("spring.model --time 25 --output 'y=%s'", waves[i])),
                    2 * NUMBER_PI, 1e-11);
    assert_near(period_of("x", "spring.model w=2000 c=1000 --time 0.02") * 1000, NUMBER_PI, 1e-11);
    test_write_file("ball.model", "coord y = 1\nkinetic y'^2/2\npotential 2*y\ncontact y >= 0\n");
    assert_near(period_of("y_dot", "ball.model"), 2, 1e-12);
}

TEST(a_damped_oscillation_has_its_damped_period)
{
    write_spring();
    assert_near(period_of("x", "spring.model zeta=0.1 c=5 --time 300"), NUMBER_PI / sqrt(0.99),
                1e-11);
    assert_near(period_of("x", "spring.model zeta=0.5 --time 30"), NUMBER_PI / sqrt(0.75), 1e-11);
    assert_contains(shell("pendula run pendulum theta=2 b=0.3 --stat period:theta").err,
                    "still changes");
}

/* Baker and Gollub's pendulum, whose drive has a period of 3 pi. It goes round from 1.35 on. */
TEST(a_sweep_finds_period_doublings_and_chaos)
{
    const Outcome outcome =
        shell("pendula sweep pendulum g=1 b=0.5 --param a=1 'tau=a*cos(2*t/3)' --engine bytecode "
              "--over a=1.07,1.35,1.47,1.5 --time 1000 --from 700 --every 0.1 --stat period:theta");
    const double *periods = csv_column(outcome.out, "period_theta");
    assert_near(periods[0], 6 * NUMBER_PI, 1e-8);
    assert_near(periods[1], 3 * NUMBER_PI, 1e-8);
    assert_near(periods[2], 12 * NUMBER_PI, 1e-8);
    assert_true(isnan(periods[3]));
    assert_contains(outcome.err, "a=1.5: period_theta is empty: theta does not repeat");
}

TEST(a_single_cycle_is_timed_with_a_warning)
{
    const Outcome outcome = shell("pendula run pendulum theta=3 --stat period:theta");
    assert_near(csv_last(outcome.out, "period_theta"), 4 * elliptic_k(sin(1.5)) / sqrt(9.81), 1e-6);
    assert_contains(outcome.err, "one cycle only");
    assert_no_period("y", "pendulum --output 'y=cos(2*t) + cos(t)/2' --time 6", "too few times");
}

TEST(a_period_is_empty_with_its_reason)
{
    write_spring();
    assert_no_period("x", "spring.model x=0", "is constant");
    assert_no_period("energy", "pendulum", "is constant");
    assert_no_period("x", "spring.model zeta=2", "never turns back");
    assert_no_period("x", "pendulum theta=3 --output x=theta --time 7", "too few times");
    assert_no_period("y", "spring.model --time 100 --output 'y=x + sin(sqrt(2)*t)'",
                     "does not repeat");
    assert_no_period("y", "spring.model --time 50 --output 'y=sin(min(t, 30))'", "stops repeating");
}

TEST(a_short_stretch_of_chaos_has_no_period)
{
    const char *csv = shell_ok("pendula sweep double --over theta1=2:3:40 --every 0.1 --engine "
                               "bytecode --stat period:theta1");
    const double *periods = csv_column(csv, "period_theta1");
    for (size_t i = 0; i < 40; i++)
        assert_true(isnan(periods[i]));
}

/* It alternates while it dies away, so two cycles match better than one, but not by much. */
TEST(a_transient_never_passes_for_a_doubled_period)
{
    write_spring();
    for (int end = 20; end <= 140; end += 20) {
        const char *csv = shell_ok("pendula run spring.model --output 'y=x + sin(t)*exp(-t/8)' "
                                   "--time %d --every 0.1 --columns t --stat period:y",
                                   end);
        const double period = csv_last(csv, "period_y");
        if (end == 140 || !isnan(period))
            assert_near(period, NUMBER_PI, 1e-3);
    }
}

/* The larger root of s^2 + 2 zeta w s + w^2. */
TEST(the_largest_exponent_is_a_statistic)
{
    write_spring();
    const char *csv =
        shell_ok("pendula sweep spring.model --over zeta=1.25,2.6 --from 20 --time 40 "
                 "--engine bytecode --stat lyapunov,max:x");
    assert_near(csv_column(csv, "lyapunov")[0], -1, 1e-10);
    assert_near(csv_column(csv, "lyapunov")[1], -0.4, 1e-10);
    csv = shell_ok("pendula run spring.model zeta=1.25 --from 20 --time 40 --stat lyapunov");
    assert_near(csv_last(csv, "lyapunov"), -1, 1e-10);
    assert_contains(shell("pendula run pendulum --stat lyapunov").err, "cannot be told from 0");
    assert_contains(shell("pendula run cartpole --preset rough --stat lyapunov").err,
                    "lyapunov is empty: the dry friction");
    assert_refused("pendula run cartpole --control balance --stat lyapunov", "controller");
}

TEST(trajectories_are_the_runs_in_order_on_any_threads_and_shards)
{
    write_spring();
    const char *sweep = "pendula sweep spring.model --over w=1:7:7 --trajectories --time 1 "
                        "--from 0.25 --every 0.25 --columns t,x";
    const char *csv = shell_ok("%s --threads 1", sweep);
    assert_int_equal(csv_row_count(csv), 28);
    for (size_t point = 1, row = 0; point <= 7; point++)
        for (size_t k = 1; k <= 4; k++, row++)
            assert_near(csv_column(csv, "x")[row], cos((double)(point * k) / 4), 1e-13);
    assert_string_equal(shell_ok("for k in 1 2 3; do %s --threads 3 --shard $k/3; done", sweep),
                        csv);
    assert_refused(test_format("%s --stat max:x", sweep), "choose one");
}

TEST(a_section_of_a_sensor_is_refused_by_name)
{
    test_write_file("a.model", "coord x = 1\nkinetic x'^2/2\npotential x^2/2\nsensor seen = x\n"
                               "output twice = 2*seen\n");
    assert_refused("pendula run a.model --section seen", "seen is read only at ticks");
    assert_refused("pendula sweep a.model --over x=1,2 --section 'twice - 1'", "seen is read");
    assert_contains(shell("pendula run a.model --section 'x - 2'").err, "no crossing");
}

TEST(statistics_are_completed)
{
    assert_string_equal(shell_ok("pendula --complete run pendulum --stat pe"), "period:\n");
    assert_string_equal(shell_ok("pendula --complete sweep pendulum --stat max:theta_"),
                        "max:theta_dot\n");
}
