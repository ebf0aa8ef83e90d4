/* Sensors, a design apart from the plant, the observer, goals that move, and exported C. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "support/linear.h"

#define G 9.81
#define QUBE_RUN "run qube.model alpha=pi+0.1 mp=1.15*0.024 --time 4 --seed 7 "

static void write_lift(const char *more)
{
    test_write_file("lift.model",
                    test_format("param m = 1\ncoord y = 0\ninput F = 0\nkinetic m*y'^2/2\n"
                                "potential m*9.81*y\nforce y = F\ngoal y = 0\n%s\n",
                                more));
    test_write_file("gain.csv", "y,y_dot\n20,6\n");
}

static void extend(const char *model, const char *lines)
{
    test_write_file("rig.model",
                    test_format("%s%s\n", shell_ok("pendula show %s --source", model), lines));
}

static void copy_qube(void)
{
    test_write_file("qube.model", test_read_file(test_source_path("tests/fixtures/qube.model")));
}

static double root_mean_square(const char *csv, const char *name, double centre)
{
    const double *column = csv_column(csv, name);
    const size_t count = csv_row_count(csv);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(column[i] - centre, 2);
    return sqrt(sum / (double)count);
}

TEST(rig_sensors_are_noisy_rounded_and_held_between_ticks)
{
    write_lift("sensor a = y, noise = 0.1\nsensor b = y, noise = 0.1\nsensor q = y, step = 0.25\n"
               "sensor fall = y''\noutput miss = a - y\noutput both = (a - y)*(b - y)");
    const char *command = "pendula run lift.model --rate 1000 --every 0.001 --time 4";
    const char *csv = shell_ok("%s", command);
    assert_near(root_mean_square(csv, "miss", 0), 0.1, 4 * 0.1 / sqrt(8000));
    /* Of equal noises it would be sqrt(3) times as much. */
    assert_near(root_mean_square(csv, "both", 0), 0.01, 0.0015);
    assert_near(csv_last(csv, "fall"), -G, 1e-15);
    assert_string_equal(csv, shell_ok("%s --seed 0", command));
    assert_true(csv_last(csv, "a") != csv_last(shell_ok("%s --seed 1", command), "a"));
    assert_near(csv_last(shell_ok("pendula run lift.model --time 4 --every 1"), "a"),
                csv_last(csv, "a"), 1e-12);
    csv = shell_ok("pendula run lift.model --rate 1 --time 1.9 --every 0.1");
    assert_near(csv_last(csv, "q"), -5, 0);
}

TEST(rig_sensors_reserve_no_word_and_cannot_drive_the_model)
{
    write_lift("param sensor = 2\nparam noise = 0\nparam step = 1\n"
               "sensor s = sensor, noise = noise, step = step");
    assert_near(csv_last(shell_ok("pendula run lift.model --time 0"), "s"), 2, 0);
    assert_refused("pendula run lift.model noise=-1", "the sensor s must be finite and at least 0");
    assert_refused("pendula run lift.model F=s", "cannot depend on a sampled column");
    assert_refused("pendula run lift.model --output v=s\\'", "cannot depend on a sampled column");
    write_lift("sensor s = y, step = -1");
    assert_refused("pendula run lift.model", "cannot be negative");
}

TEST(rig_design_leaves_the_gain_to_carry_an_unknown_weight)
{
    write_lift("");
    const char *control = "--control balance --gain gain.csv --rate 100 --time 30";
    const char *csv = analyse(
        test_format("run lift.model m=1.2 --design m=1 %s --every 1 --record trace.csv", control));
    assert_near(csv_last(csv, "y"), -0.2 * G / 20, 1e-10);
    assert_contains(test_read_file("trace.csv"), "# controller design 1\n");
    shell_ok("pendula verify trace.csv");
    csv = analyse(test_format("sweep lift.model --over m=1:2:2 --design m=m/2 %s", control));
    assert_near(csv_last(csv, "y"), -G / 20, 1e-10);
    assert_refused("pendula run lift.model --control balance --design F=1", "F is an input");
    assert_refused("pendula run lift.model --design m=1", "needs a controller");
}

TEST(rig_pump_law_uses_the_design)
{
    const char *csv = analyse("run pendulum m=3 theta=0 theta_dot=1 --design m=1 --control swingup "
                              "--limit tau=: --time 0");
    assert_near(csv_last(csv, "tau"), 5 * (2 * G - 0.5), 1e-14);
}

/* For a double integrator the steady filter leaves these variances, to first order in the tick. */
TEST(rig_observer_is_the_kalman_filter)
{
    write_lift("sensor h = y, noise = 0.01");
    const char *csv = analyse("run lift.model F=9.81-1e-9*y --observer --rate 1000 "
                              "--process-noise y_dot=0.5 --from 2 --time 60");
    const double density = 1e-4 / 1000, bandwidth = pow(0.25 / density, 0.25);
    /* The plant has no process noise, so the sensor's share of the variance is all there is. */
    assert_near(root_mean_square(csv, "y_hat", 0) / sqrt(0.75 * sqrt(2) * bandwidth * density), 1,
                0.08);
    assert_near(root_mean_square(csv, "y_dot_hat", 0) / sqrt(pow(bandwidth, 3) * density / sqrt(8)),
                1, 0.08);
}

TEST(rig_observer_swings_up_through_a_sensor_that_wraps)
{
    extend("cartpole", "sensor ex = x, noise = 0.001\nsensor et = wrap(theta), step = 2*pi/2048");
    const char *csv = analyse("run rig.model theta=0 m2=0.33 --design m2=0.3 --control swingup "
                              "--observer --rate 200 --time 15 --every 1 --record trace.csv");
    assert_near(cos(csv_last(csv, "theta")), -1, 1e-3);
    assert_near(csv_last(csv, "theta_hat") - csv_last(csv, "theta"), 0, 0.005);
    shell_ok("pendula verify trace.csv");
}

TEST(rig_observer_balances_a_pole_that_it_sees_through_the_cart)
{
    extend("cartpole", "sensor ex = x, noise = 1e-4");
    const char *csv = analyse("run rig.model theta=3.13 --control balance --observer --from 5");
    assert_near(root_mean_square(csv, "theta", NUMBER_PI), 0, 0.02);
    assert_contains(shell("pendula run rig.model theta=3.1 --control balance --observer "
                          "--process-noise 1e3")
                        .err,
                    "lost track of theta");
}

TEST(rig_observer_refuses_what_it_cannot_do)
{
    analyse("lqr cartpole");
    assert_refused("pendula run cartpole --control balance --observer", "needs sensors");
    extend("cartpole", "sensor et = theta");
    assert_refused("pendula run rig.model --control balance --observer",
                   "cannot observe a motion of x, x_dot");
    assert_refused("pendula run rig.model --process-noise 2", "needs --observer");
    write_lift("coord z = 0\nkinetic z'^2/2\nconstraint z = y\nsensor h = y");
    assert_refused("pendula run lift.model --control balance --observer", "with constraints");
}

TEST(rig_goal_follows_steps_paths_and_speeds)
{
    write_lift("");
    const char *csv = analyse("run lift.model --control balance --gain gain.csv --rate 100 "
                              "--time 15 --every 1 --goal 'y=if(t < 5, 0, 2)' --record trace.csv");
    assert_near(csv_column(csv, "y")[5], 0, 1e-12);
    assert_near(csv_last(csv, "y"), 2, 1e-10);
    shell_ok("pendula verify trace.csv");
    csv = analyse("run lift.model --control balance --gain gain.csv --rate 100 "
                  "--goal 'y_dot=if(t<2,0,1)'");
    assert_near(csv_last(csv, "y"), 8, 1e-8);
    const char *pendulum = "run pendulum theta=0 --control balance --limit tau=: --q 100,1";
    csv = analyse(test_format("%s --rate 100 --goal 'theta=if(t<1,0,1)' --time 20", pendulum));
    assert_near(csv_last(csv, "theta"), 1, 1e-8);
    csv = analyse(test_format("%s --goal 'theta=sin(t)'", pendulum));
    assert_near(csv_last(csv, "theta"), sin(10), 1e-3);
    assert_refused("pendula run cartpole --control balance --goal theta=pi+t", "can hold theta");
    assert_refused("pendula run cartpole --control balance --goal x=theta", "only t and the");
}

TEST(rig_swings_up_against_damping_or_says_that_it_cannot)
{
    const char *furuta =
        "run furuta m=0.024 L1=0.085 L2=0.0645 J1=2.288e-4 J2=3.328e-5 b1=1.21e-3 b2=5e-5 theta2=0 "
        "--control swingup --q 5,1,1,1 --r 40000 --rate 500 --every 1";
    const char *csv = analyse(test_format("%s --limit tau=-0.05:0.05", furuta));
    assert_near(cos(csv_last(csv, "theta2")), -1, 1e-6);
    assert_string_equal(shell("pendula %s --limit tau=-0.05:0.05", furuta).err, "");
    assert_contains(shell("pendula %s --limit tau=-0.005:0.005", furuta).err, "getting nowhere");
    assert_contains(shell("pendula run pendulum theta=0 b=1 --control swingup").err,
                    "getting nowhere");
    assert_string_equal(
        shell("pendula run pendulum theta=0 --control swingup --limit tau=-0.3:0.3 --rate 100 "
              "--time 60 --every 10")
            .err,
        "");
}

/* Without a limit the kick is gravity's pull at one radian, in whatever units. */
TEST(rig_kick_scales_with_the_model)
{
    const char *csv = analyse("run pendulum theta=0 m=1e-6 l=1e-3 --control swingup --limit tau=: "
                              "--time 0");
    assert_near(csv_last(csv, "tau") / (1e-9 * G), 1, 1e-12);
}

TEST(rig_trace_of_format_2_verifies)
{
    shell_ok("sed 's/^# fingerprint.*/# fingerprint 0/' '%s' >old.csv && pendula verify old.csv",
             test_source_path("tests/fixtures/format-2-controller.csv"));
}

static void compile(const char *arguments)
{
    analyse(test_format("lqr %s --c -o c.c --force", arguments));
    shell_ok("cc -std=c99 -pedantic -Wall -Wextra -Werror -DPENDULA_MAIN c.c -lm -o c");
}

TEST(rig_exported_regulator_wraps_limits_and_needs_only_mathematics)
{
    compile("cartpole --goal x_dot=1 --rate 100");
    const char *gain = analyse("lqr cartpole --goal x_dot=1 --rate 100 --csv");
    const char *answers = shell_ok("echo F; printf 't,x,theta,x_dot,theta_dot\\n2,2.1,%.17g,1,0\\n"
                                   "3,3,2,1,0\\n' | ./c",
                                   0.01 - NUMBER_PI);
    assert_near(csv_column(answers, "F")[0],
                -0.1 * csv_last(gain, "x") - 0.01 * csv_last(gain, "theta"), 1e-12);
    assert_near(csv_last(answers, "F"), 5, 0);
    assert_contains(shell("echo t,x | ./c").err, "needs a column theta");
    assert_string_equal(shell_ok("sed '/^#ifdef/,$d' c.c | grep '^#include'"),
                        "#include <math.h>\n");
}

TEST(rig_whole_job_on_a_heavier_qube)
{
    copy_qube();
    const char *csv = analyse(QUBE_RUN "--design mp=0.024 --control balance --observer --from 2");
    assert_near(root_mean_square(csv, "alpha", NUMBER_PI), 0, 0.005);
    assert_near(csv_last(csv, "theta"), 0, 0.05);
    compile("qube.model --observer");
    const char *exported = analyse(QUBE_RUN "--controller ./c --from 2");
    assert_int_equal(csv_row_count(exported), csv_row_count(csv));
    const double *expected = csv_column(csv, "V"), *got = csv_column(exported, "V");
    for (size_t i = 0; i < csv_row_count(csv); i++)
        assert_near(got[i], expected[i], 1e-9);
}

/* With a wrong mass, the estimate depends on how the two exact sensors are weighed. */
TEST(exact_sensors_give_the_same_estimate_in_any_units)
{
    static const char *const units[] = {"u=1 v=1", "u=1e-9 v=1", "u=1 v=1e-9", "u=1e6 v=1e9"};
    double first = 0;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        write_lift("param u = 1\nparam v = 1\nsensor height = u*y\nsensor speed = v*y'");
        const char *csv = shell_ok("pendula run lift.model %s y=0.1 m=1.2 --design m=1 --control "
                                   "balance --gain gain.csv --observer --rate 50 --time 0.5",
                                   units[i]);
        const double error = csv_last(csv, "y_dot_hat") - csv_last(csv, "y_dot");
        first = i ? first : error;
        assert_true(error != 0);
        assert_near(error, first, 1e-6 * fabs(first));
    }
}
