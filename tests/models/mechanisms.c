/* The examples of linkages, spinning bodies and chains, against closed forms and published data. */
#include <math.h>

#include "base/number.h"
#include "support/shell.h"

static const double G = 9.81;

static double least_of(const char *csv, const char *name)
{
    const double *values = csv_column(csv, name);
    double least = INFINITY;
    for (size_t i = 0; i < csv_row_count(csv); i++)
        least = fmin(least, values[i]);
    return least;
}

TEST(four_bar_obeys_freudenstein_and_turns_right_round)
{
    const double a = 0.4, b = 1, c = 0.8, d = 1.1;
    const char *csv = shell_ok("pendula run four-bar --time 3 --every 0.1");
    const double *crank = csv_column(csv, "crank"), *rocker = csv_column(csv, "rocker");
    for (size_t i = 0; i < csv_row_count(csv); i++)
        assert_near(d / a * cos(rocker[i]) - d / c * cos(crank[i]) +
                        (a * a - b * b + c * c + d * d) / (2 * a * c),
                    cos(crank[i] - rocker[i]), 1e-12);
    assert_true(csv_last(csv, "crank") > 4 * NUMBER_PI);
}

/* Its inertia is 2 a^3/3 + a^2 b, and its weight has the moment g (a^2 + a b). */
TEST(a_parallelogram_swings_as_one_pendulum)
{
    const double a = 0.8, b = 1.1, inertia = 2 * a * a * a / 3 + a * a * b;
    const char *csv = shell_ok("pendula run four-bar --preset parallel --until 'crank < -pi/2'");
    assert_near(csv_last(csv, "crank_dot"),
                -sqrt(2 * G * (a * a + a * b) * (1 - sin(0.5)) / inertia), 1e-9);
}

TEST(andrews_ends_where_the_test_set_says_at_any_slowness)
{
    const char *const runs[] = {"--preset benchmark --time 0.03 --every 0.03",
                                "--time 6 --every 6"};
    for (int i = 0; i < 2; i++) {
        const char *csv = shell_ok("pendula run andrews %s", runs[i]);
        assert_near(csv_last(csv, "beta"), 15.810771196299, 1e-8);
        assert_near(csv_last(csv, "gamma"), 0.040822240130731, 1e-8);
        assert_near(csv_last(csv, "epsilon"), 1.04808074104226, 1e-8);
        assert_near(csv_last(csv, "F3_x"), -199.1753, 1e-4);
    }
}

TEST(coin_circles_steadily_on_its_centripetal_force)
{
    const double r = 0.3, lean = 0.5, rate = 2.6;
    const double path = (4 * G * tan(lean) / (rate * rate) + 5 * r * sin(lean)) / 6;
    const char *csv = shell_ok("pendula run coin --preset steady --time 5");
    assert_near(csv_last(csv, "lean"), lean, 1e-9);
    assert_near(csv_last(csv, "x"), path * sin(5 * rate), 1e-9);
    assert_near(csv_last(csv, "y"), path * cos(5 * rate), 1e-9);
    assert_near(hypot(csv_last(csv, "grip_x"), csv_last(csv, "grip_y")),
                2 * rate * rate * (path - r * sin(lean)), 1e-8);
}

/* Let go with spin alone, it dips to the root of p^2 (u0 - u) = q (1 - u^2). */
TEST(top_dips_to_its_turning_point_or_precesses_steadily)
{
    const double across = 0.6 * (0.09 * 0.09 / 4 + 0.16 * 0.16),
                 p = 0.3 * 0.09 * 0.09 * 193 / across;
    const double q = 2 * G * 0.75 * 0.16 / across, first = cos(0.4);
    const double lowest = (p * p - sqrt(pow(p, 4) - 4 * q * (p * p * first - q))) / (2 * q);
    const char *csv = shell_ok("pendula run top --until \"t > 0.01 and upright' > 0\"");
    assert_near(csv_last(csv, "upright"), lowest, 1e-9);
    assert_near(least_of(shell_ok("pendula run top --preset steady --time 1"), "upright"), first,
                1e-9);
}

/* Near the middle axis, a twist grows as cosh(rate t). */
TEST(racket_flips_at_the_rate_of_eulers_equations)
{
    const double rate = 2 * sqrt((0.018 - 0.002) * (0.02 - 0.018) / (0.002 * 0.02));
    const char *csv = shell_ok("pendula run racket twist=1e-6 --time 2 --output 'w1=spin(R).x'");
    assert_near(csv_last(csv, "w1") / 1e-6, cosh(2 * rate), 1e-5);
    assert_true(least_of(shell_ok("pendula run racket --time 8"), "face") < -0.99);
    assert_true(
        least_of(shell_ok("pendula run racket --preset flat --time 8 --output 'w3=spin(R).z'"),
                 "w3") > 1.99);
}

/* Meijaard et al. give the capsize eigenvalue at 8 m/s. */
TEST(bicycle_capsizes_at_the_benchmarks_rate_and_rights_itself_when_slower)
{
    const char *csv = shell_ok("pendula run bicycle v=8 lean_dot=2e-5 --time 10 --every 10");
    assert_near(csv_last(csv, "lean_dot") / csv_last(csv, "lean"), 0.14327879765713, 1e-5);
    assert_near(csv_last(shell_ok("pendula run bicycle --time 10 --every 10"), "lean"), 0, 0.01);
}

TEST(a_rope_of_three_links_is_the_triple_pendulum)
{
    const char *rope = shell_ok("pendula run rope N=3 l=1.5 --time 2");
    const char *angles = shell_ok("pendula run triple theta1=1 theta2=1 theta3=1 --time 2");
    double x = 0;
    for (int i = 1; i <= 3; i++)
        x += 0.5 * sin(csv_last(angles, test_format("theta%d", i)));
    assert_near(csv_last(rope, "tip_x"), x, 1e-9);
}

TEST(fput_gives_up_its_first_mode_and_gets_it_back)
{
    const double period = NUMBER_PI / (30 * sin(NUMBER_PI / 66));
    const char *csv =
        shell_ok("pendula run fput --time %.17g --every %.17g --columns E1", 157 * period, period);
    const double first = csv_column(csv, "E1")[0];
    assert_near(first, 900 * 33 * pow(sin(NUMBER_PI / 66), 2), 1e-9);
    assert_true(least_of(csv, "E1") < 0.15 * first);
    assert_true(csv_last(csv, "E1") > 0.95 * first);
}

TEST(wave_is_in_two_rows_at_half_time_and_in_line_at_the_end)
{
    const char *csv = shell_ok("pendula run wave --time 40 --every 20");
    for (int i = 1; i <= 12; i++) {
        const double *theta = csv_column(csv, test_format("theta%d", i));
        assert_near(theta[1], i % 2 ? 0.6 : -0.6, 1e-9);
        assert_near(theta[2], 0.6, 1e-9);
    }
}

/* The first value is by SciPy. */
TEST(lorenz_follows_an_independent_solution_and_settles_when_cool)
{
    assert_near(csv_last(shell_ok("pendula run lorenz x=1 y=1 z=1 --time 5"), "x"),
                -6.51211369941918, 1e-8);
    const char *csv = shell_ok("pendula run lorenz --preset steady --time 100 --every 100");
    assert_near(fabs(csv_last(csv, "x")), sqrt(8.0 / 3 * 13), 1e-9);
    assert_near(csv_last(csv, "z"), 13, 1e-9);
}
