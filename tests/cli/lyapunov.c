#include <math.h>
#include <string.h>

#include "support/shell.h"

static const char *spectrum(const char *arguments)
{
    return shell_ok("pendula lyapunov %s --engine bytecode --csv", arguments);
}

static double sum_of(const char *csv)
{
    const double *exponents = csv_column(csv, "exponent");
    double sum = 0;
    for (size_t i = 0; i < csv_row_count(csv); i++)
        sum += exponents[i];
    return sum;
}

TEST(lyapunov_gives_zero_for_a_simple_pendulum)
{
    const char *csv = spectrum("pendulum");
    assert_int_equal(csv_row_count(csv), 2);
    assert_near(csv_last(csv, "exponent"), 0, csv_last(csv, "uncertainty"));
    assert_near(csv_last(csv, "uncertainty"), 0, 0.01);
    assert_contains(shell_ok("pendula lyapunov pendulum --time 200"), "No chaos found");
}

TEST(lyapunov_exponents_sum_to_minus_the_damping)
{
    assert_near(sum_of(spectrum("pendulum b=0.3 --time 50")), -0.3, 1e-12);
    assert_near(sum_of(spectrum("spring-pendulum b=0.1 c=0.4 --time 20 --from 0")), -0.5, 1e-12);
    assert_near(sum_of(spectrum("cartpole --time 20 --method rk4")), 0, 1e-9);
}

/* At rest they are the real parts of the roots of s^2 + 10 s + 9. */
TEST(lyapunov_gives_the_roots_of_an_overdamped_pendulum)
{
    const double *exponents = csv_column(spectrum("pendulum g=9 b=10 --time 300"), "exponent");
    assert_near(exponents[0], -1, 1e-9);
    assert_near(exponents[1], -9, 1e-9);
}

TEST(lyapunov_finds_the_double_pendulum_chaotic_and_conservative)
{
    const char *csv = spectrum("double --time 200");
    const double *exponents = csv_column(csv, "exponent");
    assert_true(exponents[0] > 0.8 && exponents[0] < 2);
    assert_near(exponents[0] + exponents[3], 0, 0.03);
    assert_near(sum_of(csv), 0, 1e-12);
}

/* The accepted values are 0.906, 0 and -14.572. The idle oscillator adds -3 twice. */
TEST(lyapunov_matches_the_lorenz_attractor)
{
    test_write_file("lorenz.model",
                    "coord q = 0\nkinetic q'^2/2\npotential 50*q^2\ndissipation 3*q'^2\n"
                    "state x = 1\nstate y = 1\nstate z = 20\nrate x = 10*(y - x)\n"
                    "rate y = x*(28 - z) - y\nrate z = x*y - 8*z/3\n");
    const char *csv = spectrum("lorenz.model --time 500 --tol 1e-10");
    static const double expected[] = {0.906, 0, -3, -3, -14.572};
    for (size_t i = 0; i < 5; i++) {
        double uncertainty = csv_column(csv, "uncertainty")[i];
        assert_near(csv_column(csv, "exponent")[i] - expected[i], 0, 1.5 * uncertainty);
        assert_near(uncertainty, 0, 0.1);
    }
    csv = spectrum("lorenz.model --time 200 --tol 1e-10 --count 1");
    assert_int_equal(csv_row_count(csv), 1);
    assert_near(csv_last(csv, "exponent"), 0.906, 0.1);
}

/* A ball that bounces straight up and down on top of a fixed disc of radius 1 is unstable sideways.
 * With a drop of h, each bounce multiplies by the larger root of m^2 - (2 + 8 h) m + 1. */
TEST(lyapunov_follows_impacts)
{
    test_write_file("disc.model", "coord x = 0\ncoord y = 3\nkinetic (x'^2 + y'^2)/2\npotential y\n"
                                  "contact x^2 + y^2 >= 1\n");
    const char *csv = spectrum("disc.model --from 40 --time 400");
    assert_near(csv_column(csv, "exponent")[0], log(9 + sqrt(80)) / 4, 1e-6);
    assert_near(sum_of(csv), 0, 1e-10);
}

/* On a shaken table the ball settles to one bounce a period, and each shrinks areas by e^2. */
TEST(lyapunov_follows_impacts_with_a_moving_wall)
{
    test_write_file("table.model", "coord y = 0.5\nkinetic y'^2/2\npotential y\n"
                                   "contact y >= 0.12*sin(pi*(t - 1) + 0.4), restitution = 0.5\n");
    assert_near(sum_of(spectrum("table.model --from 100 --time 200")), log(0.25) / 2, 1e-8);
}

TEST(lyapunov_says_what_it_cannot_measure)
{
    assert_refused("pendula lyapunov cartpole --preset rough", "dry friction on x");
    assert_refused("pendula lyapunov pendulum --count 3", "--count");
    assert_refused("pendula lyapunov pendulum --from 1000", "--time");
    test_write_file(
        "ball.model",
        "coord y = 1\nkinetic y'^2/2\npotential y\ncontact y >= 0, restitution = 0.5\n");
    for (int height = 0; height <= 1; height++) {
        Outcome outcome = shell("pendula lyapunov ball.model y=%d", height);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "a contact rests");
    }
    assert_contains(shell_ok("pendula lyapunov pendulum 'tau=-sign(theta)' --time 5"), "Caution");
    assert_null(
        strstr(shell_ok("pendula lyapunov pendulum 'tau=sign(sin(t))' --time 5"), "Caution"));
}

/* On a rod that is driven at 1 rad/s, r'' = r. The rod's inertia and momentum grow as r^2. */
/* r'' = r gives 1 and -1, and the free angle 0. */
TEST(lyapunov_is_not_misled_by_sines_that_cancel_in_a_momentum)
{
    test_write_file("bead.model", "coord r = 1\nangle phi = 0\nstart phi' = 1\n"
                                  "let p = r*(cos(phi), sin(phi))\nkinetic dot(p', p')/2\n"
                                  "constraint phi' = 1\n");
    const double *exponents = csv_column(spectrum("bead.model --from 20 --time 100"), "exponent");
    for (int k = 0; k < 3; k++)
        assert_near(exponents[k], 1 - k, 1e-6);
}

TEST(lyapunov_follows_a_bead_flung_off_a_driven_rod)
{
    test_write_file("bead.model", "coord r = 1\nangle phi = 0\nkinetic (r'^2 + r^2*phi'^2)/2\n"
                                  "potential 0\nconstraint phi = t\n");
    assert_near(csv_last(shell_ok("pendula run bead.model --time 30 --from 30"), "r"), cosh(30),
                1e-12);
    for (int end = 20; end <= 100; end += 80) {
        const char *csv = spectrum(test_format("bead.model --from 10 --time %d", end));
        assert_near(csv_column(csv, "exponent")[0], 1, 1e-8);
        assert_near(csv_column(csv, "exponent")[1], -1, 1e-8);
    }
}
