#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "config.h"
#include "support/shell.h"

/* In adaptive lanes, and in fixed ones. */
static const char *const both_ways[] = {"", "--method rk4 --dt 0.002"};

static void write_oscillator(void)
{
    test_write_file("spring.model", "param w = 1, above = 0\nparam k = w^2\nparam d = 0\n"
                                    "coord x = 1\ninput F = 0\nkinetic x'^2/2\npotential k*x^2/2\n"
                                    "dissipation d*x'^2/2\nforce x = F\n");
}

TEST(sweep_rows_come_in_grid_order_with_the_last_axis_fastest)
{
    assert_string_equal(
        shell_ok("pendula sweep pendulum --over l=0.1:0.3:3 --over \"theta'=1:-1:2\" "
                 "--over b=2*m:9:1 --time 0 --columns t,theta_dot"),
        "l,theta_dot_start,b,t,theta_dot\n0.1,1,2,0,1\n0.1,-1,2,0,-1\n0.2,1,2,0,1\n"
        "0.2,-1,2,0,-1\n0.3,1,2,0,1\n0.3,-1,2,0,-1\n");
}

TEST(sweep_follows_parameters_that_depend_on_the_swept_one)
{
    write_oscillator();
    for (size_t way = 0; way < 2; way++) {
        const char *csv = shell_ok(
            "pendula sweep spring.model x=2*w --over w=1:3:101 --time 1.2345 %s", both_ways[way]);
        const double *w = csv_column(csv, "w"), *x = csv_column(csv, "x");
        assert_int_equal(csv_row_count(csv), 101);
        for (size_t i = 0; i < 101; i++)
            assert_near(x[i], 2 * w[i] * cos(w[i] * 1.2345), 1e-9);
    }
}

/* The rows of the sweep's last point must be those of `run`. */
static void check_against_run(const char *common, const char *name, const char *value,
                              double within)
{
    const char *swept =
        shell_ok("pendula sweep %s --over %s=0.75:%s:2 | cut -d, -f2-", common, name, value);
    const char *single = shell_ok("pendula run %s %s=%s", common, name, value);
    const size_t compared = strstr(common, "--section") ? csv_row_count(single) : 1;
    const size_t swept_first = csv_row_count(swept) - compared,
                 single_first = csv_row_count(single) - compared;
    assert_true(compared > 0);
    for (const char *column = single; column[-(column > single)] != '\n';
         column += strcspn(column, ",\n") + 1) {
        const char *heading = test_format("%.*s", (int)strcspn(column, ",\n"), column);
        const double *got = csv_column(swept, heading), *expected = csv_column(single, heading);
        for (size_t i = 0; i < compared; i++)
            assert_near(got[swept_first + i], expected[single_first + i], within);
    }
}

TEST(sweep_lanes_agree_with_run_to_rounding)
{
    const char *const cases[] = {
        "double b1=0.1 'tau1=sin(3*t)' --time 1.0037 --method rk4 --dt 0.01",
        "double 'tau1=if(t < 0.5, 2, 0)' --time 1 --method heun --dt 0.01",
        "double --time 1 --method euler --dt 0.003",
        "double --until 'abs(theta1) < 1e-7' --method rk4 --dt 0.01",
        "double --until 'floor(t) >= 1' --method rk4 --dt 0.007",
        "double --until 't >= 0' --method rk4",
        "double b1=1 --until 'work < -1 and t > 0.1' --method rk4 --dt 0.01",
        "double --section 'sin(4*pi*t)' --from 0.7 --time 2.2 --method rk4 --dt 0.01",
        "double theta2_dot=30 --section 'wrap(theta2)' --until 't > 1' --method rk4 --dt 0.005"};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        check_against_run(cases[i], "m2", "1.5", 1e-11);
}

TEST(sweep_runs_of_other_kinds_agree_with_run_exactly)
{
    check_against_run("double --time 2 --method dop853", "theta1", "1", 0);
    check_against_run("double --time 3 --section theta1 --method dop853", "theta1", "1", 0);
    check_against_run("jack --time 2 --method rk4 --dt 0.01", "e", "0.9", 0);
    check_against_run("cartpole mu_k=0.04 --time 1 --method rk4", "mu_s", "0.05", 0);
#ifdef HAVE_LAPACKE
    check_against_run("cartpole theta=3.1 --control balance --time 0.3 --method rk4", "l", "0.6",
                      0);
#endif
}

TEST(sweep_keeps_momentum_where_the_mass_jumps)
{
    test_write_file("steps.model", "coord x = 0\nkinetic (1 + floor(t))*x'^2/2\n");
    const char *csv =
        shell_ok("pendula sweep steps.model --over x_dot=1:2:2 --method rk4 --dt 0.01 --time 3.5");
    assert_near(csv_last(csv, "x_dot"), 2.0 / 4, 1e-12);
}

TEST(sweep_until_catches_a_graze_between_two_steps)
{
    write_oscillator();
    const char *csv = shell_ok(
        "pendula sweep spring.model --over w=1:2:7 --until 'x < -0.999999' --method rk4 --dt 0.01");
    for (size_t i = 0; i < 7; i++)
        assert_near(csv_column(csv, "t")[i], acos(-0.999999) / csv_column(csv, "w")[i], 1e-5);
}

TEST(sweep_statistics_are_over_continuous_time)
{
    write_oscillator();
    const double from = 0.3333, to = 8.1111;
    for (size_t way = 0; way < 2; way++) {
        const char *csv = shell_ok("pendula sweep spring.model --over w=1:3:5 --from %g --time %g "
                                   "--stat max:x,min:x_dot --stat mean:x,rms:x,min:t,max:t %s",
                                   from, to, both_ways[way]);
        assert_contains(csv, "w,max_x,min_x_dot,mean_x,rms_x,min_t,max_t\n");
        for (size_t i = 0; i < 5; i++) {
            const double w = csv_column(csv, "w")[i], span = w * (to - from);
            assert_near(csv_column(csv, "max_x")[i], 1, 1e-9);
            assert_near(csv_column(csv, "min_x_dot")[i], -w, 1e-9);
            assert_near(csv_column(csv, "mean_x")[i], (sin(w * to) - sin(w * from)) / span, 1e-9);
            assert_near(csv_column(csv, "rms_x")[i],
                        sqrt(0.5 + (sin(2 * w * to) - sin(2 * w * from)) / (4 * span)), 1e-9);
            assert_near(csv_column(csv, "min_t")[i], from, 1e-15);
            assert_near(csv_column(csv, "max_t")[i], to, 1e-15);
        }
    }
}

TEST(sweep_gives_the_resonance_curve_of_a_driven_oscillator)
{
    write_oscillator();
    const char *csv = shell_ok("pendula sweep spring.model d=1 --param f=1 'F=sin(f*t)' --over "
                               "f=0.5:6:12 --time 65 --from 50 --stat max:x");
    for (size_t i = 0; i < 12; i++) {
        const double f = csv_column(csv, "f")[i];
        assert_near(csv_column(csv, "max_x")[i], 1 / hypot(1 - f * f, f), 1e-10);
    }
}

TEST(sweep_statistics_hold_at_impacts_and_jumps)
{
    test_write_file("ball.model", "param e = 1\ncoord y = 2\nkinetic y'^2/2\npotential 4*y\n"
                                  "contact y >= 0, restitution = e\noutput high = y > 1.5\n");
    const char *csv = shell_ok("pendula sweep ball.model --over e=0.5:0.5:1 --time 1.9 "
                               "--stat min:y,min:y_dot,max:y_dot,max:high,mean:high");
    assert_near(csv_last(csv, "min_y"), 0, 1e-12);
    assert_near(csv_last(csv, "min_y_dot"), -4, 1e-12);
    assert_near(csv_last(csv, "max_y_dot"), 2, 1e-12);
    assert_near(csv_last(csv, "max_high"), 1, 0);
    assert_near(csv_last(csv, "mean_high"), 0.5 / 1.9, 1e-8);
}

TEST(sweep_statistics_pass_over_an_instant_without_a_value_but_not_a_pole)
{
    write_oscillator();
    const char *command = "pendula sweep spring.model x=0 x_dot=1 --over w=1:1:1 --time 1 "
                          "--stat mean:s,max:s";
    const double sine_integral = 0.946083070367183;
    for (size_t way = 0; way < 2; way++) {
        const char *csv = shell_ok("%s %s --output s=x/t", command, both_ways[way]);
        assert_near(csv_last(csv, "mean_s"), sine_integral, 1e-9);
        assert_near(csv_last(csv, "max_s"), 1, 1e-9);
        csv = shell_ok("%s %s --output 's=sin(1-t)/(1-t)'", command, both_ways[way]);
        assert_near(csv_last(csv, "mean_s"), sine_integral, 1e-9);
        static const char *const unbounded[] = {"1/t", "log(t)", "sqrt(t-1e-4)"};
        for (size_t i = 0; i < ARRAY_LENGTH(unbounded); i++) {
            const Outcome run =
                shell("%s %s --output 's=%s'", command, both_ways[way], unbounded[i]);
            assert_int_equal(run.status, 1);
            assert_non_null(strstr(run.err, "at t = 0: s is"));
        }
    }
}

TEST(sweep_statistics_end_with_the_run_and_are_empty_before_from)
{
    write_oscillator();
    for (size_t way = 0; way < 2; way++) {
        const char *csv = shell_ok("pendula sweep spring.model --over w=1:4:2 --until 'x < 0' "
                                   "--from 1 --columns t --stat mean:x %s",
                                   both_ways[way]);
        assert_near(csv_column(csv, "mean_x")[0], (1 - sin(1)) / (NUMBER_PI / 2 - 1), 1e-10);
        assert_near(csv_last(csv, "t"), NUMBER_PI / 8, 1e-10);
        assert_true(isnan(csv_last(csv, "mean_x")));
    }
}

static const char chaos[] =
    "pendula sweep double --over theta1=1.5:3:17 --over m2=0.5:2:13 --time 3 "
    "--until 'abs(theta2) > 4' --columns t,theta1 --stat rms:theta1";

TEST(sweep_results_do_not_depend_on_lane_thread_shard_or_engine)
{
    const char *lanes = test_format("%s --method rk4 --dt 0.02", chaos);
    const char *whole = shell_ok("%s --threads 1 --engine bytecode", lanes);
    assert_int_equal(csv_row_count(whole), 17 * 13);
    assert_string_equal(shell_ok("%s --threads 3 --engine native", lanes), whole);
    assert_string_equal(shell_ok("for k in 1 2 3 4 5; do %s --shard $k/5; done", lanes), whole);

    Outcome uncompiled = shell("PENDULA_CC=no-such-compiler %s --engine native", lanes);
    assert_string_equal(uncompiled.out, whole);
    assert_contains(uncompiled.err, "bytecode did the job");

    const char *singly = "pendula sweep double --over theta1=1.5:3:5 --section theta1 --time 4";
    assert_string_equal(shell_ok("for k in 1 2 3 4 5 6 7; do %s --shard $k/7; done", singly),
                        shell_ok("%s --threads 2", singly));
}

TEST(sweep_keeps_order_over_more_points_than_it_holds_at_once)
{
    const char *csv =
        shell_ok("pendula sweep pendulum --over theta_dot=1:20000:20000 --time 0.1 --until "
                 "'theta > 30' --method euler --dt 0.01 --columns t --threads 1");
    const double *speeds = csv_column(csv, "theta_dot_start");
    assert_int_equal(csv_row_count(csv), 20000);
    for (size_t i = 0; i < 20000; i++)
        assert_near(speeds[i], (double)i + 1, 0);
    assert_near(csv_last(csv, "t"), 29.0 / 20000, 1e-14);
}

TEST(sweep_leaves_diverged_points_empty_and_goes_on)
{
    write_oscillator();
    for (size_t way = 0; way < 2; way++) {
        const char *command = test_format(
            "pendula sweep spring.model 'F=2*x^3' --time 5 --columns t,x %s", both_ways[way]);
        Outcome some = shell("%s --over x=2:0:3", command);
        assert_int_equal(some.status, 0);
        assert_string_equal(some.out, "x_start,t,x\n2,,\n1,,\n0,5,0\n");
        assert_contains(some.err, "2 of 3 points diverged");
        assert_contains(some.err, "x_start=2: at t = ");
        assert_int_equal(shell("%s --over x=2:1:2", command).status, 1);
    }
}

TEST(sweep_leaves_points_outside_a_joint_bound_empty)
{
    test_write_file("pair.model", "param a = 1\nparam b = 1, max = a\ncoord x = b\nkinetic x'^2\n");
    for (size_t way = 0; way < 2; way++)
        assert_string_equal(
            shell("pendula sweep pair.model --over a=3:2:2 --over b=2:3:2 --time 0 --columns x %s",
                  both_ways[way])
                .out,
            "a,b,x\n3,2,2\n3,3,3\n2,2,2\n2,3,\n");
}

TEST(sweep_draws_a_map)
{
    const char *map = "pendula sweep pendulum --over theta=0:3:9 --over l=1:2:5 --time 1";
    const char *text = shell_ok("%s --map max:theta", map);
    assert_contains(text, "theta_start [rad]");
    assert_contains(text, "max_theta [rad]");
    assert_string_equal(shell_ok("%s --stat max:theta --map max_theta", map), text);
    assert_contains(shell_ok("%s --map energy -o ./map && cat map", map), "energy");
#ifdef HAVE_LIBPNG
    assert_string_equal(
        shell_ok("%s --map energy -o map.png && head -c 4 map.png | tail -c 3", map), "PNG");
    assert_refused(test_format("%s --map energy -o map.png", map), "exists already");
#endif
}

TEST(sweep_refuses_bad_requests_before_it_writes)
{
    const char *const cases[][2] = {
        {"", "say what to sweep"},
        {"--over theta=0:1", "NAME=FROM:TO:COUNT"},
        {"--over thta=0:1:3", "did you mean 'theta'?"},
        {"--over theta=0:1:0.1", "counts the points"},
        {"--over theta=0:nan:3", "finite"},
        {"--over theta=0:1:1e9 --over l=1:2:1e9", "at most"},
        {"--over l=1:2:3 --over l=1:2:3", "swept twice"},
        {"--over tau=0:1:3", "is an input"},
        {"--over theta=0:1:3 --over l=0:1:3", "above 0"},
        {"--over l=1:2:3 --until theta", "takes a condition"},
        {"--over l=1:2:3 --stat top:theta", "max, min, mean or rms"},
        {"--over l=1:2:3 --stat max:thta", "did you mean 'theta'?"},
        {"--over l=1:2:3 --stat max:theta --section theta", "choose one"},
        {"--over l=1:2:3 --stat max:theta --from 11", "after the end"},
        {"--over l=1:2:3 --method rk4 --dt 1e-300", "too small"},
        {"--over l=1:2:3 --map t", "two --over"},
        {"--over l=1:2:3 --over m=1:2:3 --map t --shard 1/2", "--shard"},
        {"--over l=1:2:3 -o map.png", "needs --map"},
        {"--over l=1:2:3 --shard 0/2", "K from 1 to N"},
        {"--over l=1:2:3 --threads 0", "--threads"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_refused(test_format("pendula sweep pendulum %s", cases[i][0]), cases[i][1]);
}

TEST(studies_refuse_a_step_that_cannot_reach_the_end)
{
    assert_refused("pendula lyapunov pendulum --method rk4 --dt 1e-300", "too small");
    assert_refused("pendula compare pendulum --dt 1e-300", "too small");
}

TEST(sweep_ends_when_its_reader_goes)
{
    for (size_t way = 0; way < 2; way++)
        assert_int_equal(csv_row_count(shell_ok("pendula sweep pendulum --over theta=0:1:1e12 "
                                                "--time 0.1 --engine bytecode %s | head -3",
                                                both_ways[way])),
                         2);
}

TEST(each_point_warns_of_its_own_empty_cell)
{
    const Outcome outcome =
        shell("pendula sweep ball --output 'mean=(y - 1)/t' y=1 --over x=0,0.1,0.2 "
              "--time 0 --threads 1");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "3 of 3 points have a warning");
}
