/* A result is right, or pendula says that it is not. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "support/shell.h"

static const char GIMBAL[] = "angle phi = 0\nangle th = 90deg\nangle psi = 90deg\n"
                             "start phi' = 1e-5, th' = -5, psi' = 1e-5\n"
                             "let w1 = phi'*sin(th)*sin(psi) + th'*cos(psi)\n"
                             "let w2 = phi'*sin(th)*cos(psi) - th'*sin(psi)\n"
                             "let w3 = phi'*cos(th) + psi'\n"
                             "kinetic (w1^2 + 2*w2^2 + 3*w3^2)/2\n";
static const char FREE_MASS[] = "coord x = 0\ninput F = 0\nkinetic x'^2/2\nforce x = F\n";

static void assert_says(Outcome outcome, const char *part)
{
    if (!strstr(outcome.err, part))
        fail_with("expected \"%s\" in: %s", part, outcome.err);
}

TEST(a_puck_never_passes_through_a_soft_post)
{
    test_write_file("post.model", "coord x = -10\ncoord y = 0.1\nstart x' = 1\n"
                                  "kinetic (x'^2 + y'^2)/2\n"
                                  "potential 1000*max(0, 0.5 - norm((x, y)))^2\n");
    for (int i = 0; i < 12; i++) {
        const char *csv = shell_ok("pendula run post.model x=%g --time 20 --every 20 --method %s",
                                   -9.9 + 0.7 * (i >> 1), i % 2 ? "taylor" : "dop853");
        /* From SciPy, with short steps. */
        assert_near(csv_last(csv, "x_dot"), -0.907951622254451, 1e-9);
    }
}

TEST(lanes_find_events_between_the_ends_of_a_step)
{
    static const struct {
        const char *condition;
        double time;
    } cases[] = {{"exp(-1e7*(t - 0.5037)^2) > 0.5", 0.503436723115227},
                 {"abs(x - 0.5037) < 1e-5", 0.50369},
                 {"x > 0.5037 and x < 0.5038", 0.5037},
                 {"floor(1e4*x) >= 5037 and floor(1e4*x) <= 5037", 0.5037},
                 {"1/(1e-8 + (x - 0.5037)^2) > 5e7", 0.5036},
                 {"mod(x, 0.5037) > 0.5036", 0.5036},
                 {"atan2(1e-4, abs(x - 0.5037)) > pi/4", 0.5036},
                 {"max(0, 1e-4 - abs(x - 0.5037))^1.5 > 1e-9", 0.503601},
                 {"t >= 0.5", 0.5}};
    const char *sweep = "pendula sweep free.model --over x_dot=1:1:1 --method rk4 --dt 0.01 "
                        "--time 3 --columns t --engine bytecode";
    test_write_file("free.model", FREE_MASS);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        test_near(csv_last(shell_ok("%s --until '%s'", sweep, cases[i].condition), "t"),
                  cases[i].time, 1e-12, cases[i].condition, __FILE__, __LINE__);
    assert_int_equal(csv_row_count(shell_ok("%s --section 'sin(500*t)'", sweep)), 238);
    assert_int_equal(csv_row_count(shell_ok("%s --section 'sin(2000*x)'", sweep)), 954);
}

TEST(a_pole_is_named_by_every_command_that_passes_it)
{
    static const char *const commands[] = {"run gimbal.model", "lyapunov gimbal.model --count 1",
                                           "sweep gimbal.model --over phi=0:0:1"};
    test_write_file("gimbal.model", GIMBAL);
    for (size_t i = 0; i < ARRAY_LENGTH(commands); i++) {
        const Outcome outcome = shell("pendula %s --time 0.4 --engine bytecode", commands[i]);
        assert_says(outcome, "at t = 0.3141");
        assert_says(outcome, "pole of the coordinates");
        assert_null(strstr(outcome.err, "stiff"));
    }
}

TEST(drift_beyond_the_tolerance_is_reported)
{
    /* No step can see a cliff this narrow, and it is 0.1 pi high. */
    test_write_file("cliff.model",
                    "coord x = -1\nstart x' = 1\nkinetic x'^2/2\npotential 0.1*atan(1e30*x)\n");
    const Outcome outcome = shell("pendula run cliff.model --time 3 --method dop853");
    assert_says(outcome, "drifted by 0.31");
    assert_says(outcome, "motion in x");
}

TEST(ordinary_runs_get_no_warning)
{
    static const char *const runs[] = {"double --time 200",
                                       "double --time 200 --tol 1e-3",
                                       "pendulum b=3 --time 200 --method dop853",
                                       "pendulum theta=0 b=5 'tau=exp(-(t-9)^2)' --time 50",
                                       "pendulum theta=90deg --time 200",
                                       "jack --time 20"};
    for (size_t i = 0; i < ARRAY_LENGTH(runs); i++)
        assert_string_equal(shell("pendula run %s --every 5 --engine bytecode", runs[i]).err, "");
}

TEST(a_step_too_long_for_an_exponent_is_reported)
{
    const char *stiff = "pendula lyapunov pendulum b=1e6 --time 2 --method gauss4 --csv";
    const Outcome whole = shell("%s", stiff);
    assert_says(whole, "the step cannot resolve");
    assert_near(csv_last(whole.out, "exponent"), -1e6, csv_last(whole.out, "uncertainty"));
    assert_says(shell("%s --count 1", stiff), "the step cannot resolve");
    assert_null(strstr(shell("pendula lyapunov double --time 2 --method rk4").err, "warning"));
}

TEST(a_force_need_not_be_defined_past_the_end)
{
    static const char *const commands[] = {
        "run free.model", "run free.model --method taylor", "run free.model --method rk4 --dt 3e-4",
        "sweep free.model --over x=0:0:1 --method rk4 --dt 3e-4"};
    test_write_file("free.model", FREE_MASS);
    for (size_t i = 0; i < ARRAY_LENGTH(commands); i++) {
        const char *csv =
            shell_ok("pendula %s 'F=sqrt(1-t)' --time 1 --columns x_dot", commands[i]);
        assert_near(csv_last(csv, "x_dot"), 2.0 / 3, i < 2 ? 1e-10 : 1e-6);
    }
    assert_int_equal(shell("pendula run free.model 'F=sqrt(1-t)' --time 1.1").status, 1);
}

TEST(an_output_that_is_undefined_at_one_instant_is_left_empty)
{
    const char *run = "pendula run pendulum --output mean=theta/t";
    assert_string_equal(shell("%s --columns t,theta", run).err, "");
    const Outcome printed = shell("%s --record mean.csv && pendula verify mean.csv >&2", run);
    assert_int_equal(printed.status, 0);
    assert_says(printed, "at t = 0: mean is undefined");
    assert_true(isnan(csv_column(printed.out, "mean")[0]));
    assert_near(csv_last(printed.out, "mean"), csv_last(printed.out, "theta") / 10, 1e-15);
    assert_int_equal(shell("pendula run pendulum --output 'root=sqrt(1-t)'").status, 1);
    for (int i = 0; i < 2; i++) {
        const Outcome swept = shell("pendula sweep pendulum --over theta=1:1:1 --time 1 --output "
                                    "'pole=1/(1-t)' --method %s",
                                    i ? "rk4" : "auto");
        assert_says(swept, "at t = 1: pole is undefined at this instant");
        assert_near(csv_last(swept.out, "t"), 1, 0);
    }
}

TEST(a_strip_bends_through_straight)
{
    test_write_file("arc.model", "coord k = 1\nlet tip = if(abs(k) < 1e-6, (k/2, 1 - k^2/6), "
                                 "((1 - cos(k))/k, sin(k)/k))\n"
                                 "kinetic dot(tip', tip')/2\npotential k^2/2\n");
    /* From SciPy, on the series. */
    assert_near(csv_last(shell_ok("pendula run arc.model --time 20 --every 20"), "k"),
                -0.959429101433, 1e-6);
}

TEST(gauss4_follows_a_planet_in_si_units)
{
    test_write_file("orbit.model", "param m = 6e24\ncoord r = 1.496e11\nangle phi = 0\n"
                                   "start phi' = 1.9e-7\nkinetic m*(r'^2 + r^2*phi'^2)/2\n"
                                   "potential -1.327e20*m/r\n"
                                   "dissipation 1e-9*m*(r'^2 + r^2*phi'^2)/2\n");
    const char *csv =
        shell_ok("pendula run orbit.model --method gauss4 --dt 5000 --time 1e7 --every 1e7");
    /* From SciPy. */
    assert_near(csv_last(csv, "r") / 128624748534.173, 1, 1e-9);
}
