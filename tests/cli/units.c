/* A change of the units of mass, length and time changes nothing but the units. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "support/linear.h"

#define G 9.81
#define UNITS "param kg = 1\nparam m = 1\nparam s = 1\n"

enum { TRIALS = 6 };

/* The numbers that a kilogram, a metre and a second have. */
typedef struct {
    double kg, m, s;
    const char *settings;
} Units;

/* Every other trial has each unit at an end of its range. */
static Units random_units(uint64_t *seed, size_t trial)
{
    double sizes[3];
    for (size_t i = 0; i < 3; i++) {
        const double power = random_between(seed, -15, 15);
        sizes[i] = pow(10, trial % 2 ? power : copysign(15, power));
    }
    return (Units){sizes[0], sizes[1], sizes[2],
                   test_format("kg=%.17g m=%.17g s=%.17g", sizes[0], sizes[1], sizes[2])};
}

static void assert_ratio(double got, double expected, double within, const Units *units)
{
    if (!(fabs(got - expected) <= within * fabs(expected)))
        fail_with("%.17g is not %.17g with %s", got, expected, units->settings);
}

/* A damped cart-pole whose motor lags, on a slope that takes a steady force. */
static void write_cart(void)
{
    test_write_file("cart.model", UNITS "coord x = 0.3*m\nangle a = 1\nstate f = 0\ninput u = 0\n"
                                        "let p = (x + 0.5*m*sin(a), -0.5*m*cos(a))\n"
                                        "kinetic kg*x'^2/2 + 0.3*kg*dot(p', p')/2\n"
                                        "potential 0.3*kg*9.81*m/s^2*p.y + 0.2*kg*m/s^2*x\n"
                                        "dissipation 0.01*kg*m^2/s*a'^2/2\n"
                                        "force x = f\nrate f = (u - f)*40/s\ngoal a = pi\n");
}

static void write_points(void)
{
    test_write_file("cart.model",
                    UNITS "coord x = 0.3*m\ncoord a = 0.6*m\ncoord y = 0.4*m\nstate f = 0\n"
                          "input u = 0\nkinetic kg*x'^2/2 + 0.3*kg*(a'^2 + y'^2)/2\n"
                          "potential 0.3*kg*9.81*m/s^2*y + 0.2*kg*m/s^2*x\n"
                          "constraint (a - x)^2 + y^2 = (0.5*m)^2\n"
                          "force x = f\nrate f = (u - f)*40/s\ngoal x = 0, a = 0\n");
}

static void check_linear(bool has_angle, uint64_t seed)
{
    const char *const names[] = {"x", "a", "x_dot", "a_dot", "f"};
    const char *gain =
        test_format("--csv --q '1/m^2,1/%s^2,(s/m)^2,(s/%s)^2,(s^2/kg/m)^2' --r '(s^2/kg/m)^2'",
                    has_angle ? "1" : "m", has_angle ? "1" : "m");
    const char *usual = analyse("linearize cart.model --csv");
    const char *usual_gain = analyse(test_format("lqr cart.model %s", gain));
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const Units u = random_units(&seed, trial);
        const double force = u.kg * u.m / u.s / u.s, a = has_angle ? 1 : u.m;
        const double sizes[] = {u.m, a, u.m / u.s, a / u.s, force};
        const char *csv = analyse(test_format("linearize cart.model %s --csv", u.settings));
        const char *k = analyse(test_format("lqr cart.model %s %s", u.settings, gain));
        assert_near(entry(csv, "rank,,"), 5, 0);
        assert_ratio(entry(csv, "input,u,"), 0.2 * force, 1e-12, &u);
        for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
            const char *key = test_format("eigenvalue,%zu,real", i + 1);
            assert_ratio(entry(csv, key), entry(usual, key) / u.s, 1e-10, &u);
            assert_ratio(csv_last(k, names[i]), csv_last(usual_gain, names[i]) * force / sizes[i],
                         1e-9, &u);
            for (size_t j = 0; j < ARRAY_LENGTH(names); j++) {
                key = test_format("A,%s,%s", names[i], names[j]);
                assert_ratio(entry(csv, key), entry(usual, key) * sizes[i] / sizes[j] / u.s, 1e-10,
                             &u);
            }
        }
    }
}

TEST(units_change_nothing_in_linearize_and_lqr)
{
    write_cart();
    check_linear(true, 1);
    write_points();
    check_linear(false, 2);
}

TEST(units_change_nothing_in_a_run)
{
    write_cart();
    const char *usual = shell_ok("pendula run cart.model --time 3 --every 3");
    uint64_t seed = 3;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const Units u = random_units(&seed, trial);
        const char *csv = shell_ok("pendula run cart.model %s --time %.17g --every %.17g",
                                   u.settings, 3 * u.s, 3 * u.s);
        assert_ratio(csv_last(csv, "x"), csv_last(usual, "x") * u.m, 1e-8, &u);
        assert_ratio(csv_last(csv, "a_dot"), csv_last(usual, "a_dot") / u.s, 1e-8, &u);
    }
}

TEST(units_change_nothing_in_an_impact)
{
    write_cart();
    shell_ok("echo 'contact x >= 0.25*m, restitution = 0.5' >> cart.model");
    const char *usual = shell_ok("pendula run cart.model --time 2 --every 2");
    const Units u = {1e-15, 1e15, 1, "kg=1e-15 m=1e15"};
    const char *csv = shell_ok("pendula run cart.model %s --time 2 --every 2", u.settings);
    assert_ratio(csv_last(csv, "a"), csv_last(usual, "a"), 1e-7, &u);
}

TEST(units_change_nothing_in_lyapunov)
{
    write_cart();
    const char *usual = shell_ok("pendula lyapunov cart.model --time 4 --csv");
    uint64_t seed = 4;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const Units u = random_units(&seed, trial);
        const char *csv =
            shell_ok("pendula lyapunov cart.model %s --time %.17g --csv", u.settings, 4 * u.s);
        for (size_t i = 0; i < csv_row_count(usual); i++)
            assert_near(csv_column(csv, "exponent")[i] * u.s, csv_column(usual, "exponent")[i],
                        1e-4);
    }
}

TEST(units_do_not_make_a_goal_an_equilibrium_or_hide_where_it_rests)
{
    test_write_file("spring.model", UNITS "coord x = 0.1*m\nkinetic kg*x'^2/2\n"
                                          "potential kg/s^2*(x^2/2 - 2*m*x)\n");
    analyse("linearize spring.model --goal x=2");
    uint64_t seed = 5;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const Units u = random_units(&seed, trial);
        const Outcome outcome = shell("pendula linearize spring.model %s", u.settings);
        const char *lead = "it rests at --goal x=";
        assert_contains(outcome.err, lead);
        assert_ratio(strtod(strstr(outcome.err, lead) + strlen(lead), NULL), 2 * u.m, 1e-6, &u);
    }
}

TEST(a_fast_resonator_is_controllable)
{
    test_write_file("one.model", "param m = 1e-9\nparam k = 10\ncoord x = 0\ninput F = 0\n"
                                 "kinetic m*x'^2/2\npotential k*x^2/2\nforce x = F\n");
    const char *csv = analyse("linearize one.model m=1 k=1e16 --csv");
    assert_near(entry(csv, "A,x,x_dot"), 1, 0);
    assert_near(entry(csv, "mode,1,frequency"), 1e8, 1e-14);
    assert_near(entry(csv, "rank,,"), 2, 0);
    csv = analyse("lqr one.model --q 1e12,1 --r 1e6 --csv");
    const double stiffness = sqrt(100 + 1e6) - 10;
    assert_near(csv_last(csv, "x"), stiffness, 1e-12);
    assert_near(csv_last(csv, "x_dot") / sqrt(1e-6 + 2e-9 * stiffness), 1, 1e-12);
}

TEST(a_speck_may_swing_from_a_ship)
{
    test_write_file("two.model", "coord X = 0\nangle a = 1\nlet p = (X + sin(a), -cos(a))\n"
                                 "kinetic 1e12*X'^2/2 + 1e-9*dot(p', p')/2\n"
                                 "potential 1e-9*9.81*p.y\n");
    const char *csv = analyse("linearize two.model --csv");
    assert_near(entry(csv, "A,a_dot,a"), -G, 1e-14);
    assert_near(entry(csv, "A,X_dot,a") / 1e-21, G, 1e-14);
}

TEST(a_free_molecule_has_an_exact_zero_mode_and_a_weak_spring_does_not)
{
    test_write_file("co2.model", "param k = 0\ncoord a = 0\ncoord b = 0\ncoord c = 0\n"
                                 "kinetic 16*(a'^2 + c'^2)/2 + 12*b'^2/2\n"
                                 "potential ((b - a)^2 + (c - b)^2 + k*b^2)/2\n");
    const char *csv = analyse("linearize co2.model --csv");
    assert_near(entry(csv, "eigenvalue,1,imaginary"), 0, 0);
    assert_near(entry(csv, "mode,1,frequency"), 0.25, 1e-14);
    csv = analyse("linearize co2.model k=44e-12 --csv");
    assert_near(entry(csv, "mode,1,frequency") / 1e-6, 1, 1e-4);
}

/* With one coordinate, its gain does not depend on the damping. */
TEST(lqr_is_exact_however_stiff_the_system)
{
    for (int power = 6; power <= 14; power += 2) {
        const char *csv = analyse(test_format("lqr pendulum b=1e%d --csv", power));
        assert_near(csv_last(csv, "theta"), G + sqrt(G * G + 1), 1e-9);
    }
    assert_near(csv_last(analyse("lqr pendulum b=1e12 --rate 1000 --csv"), "theta"),
                G + sqrt(G * G + 1), 1e-9);
    assert_near(entry(analyse("linearize pendulum b=1e12 --csv"), "eigenvalue,1,real") * 1e12, G,
                1e-12);
}

/* Runs a model of the three units, and compares a length at the end with its value. */
static void check_length(const char *statements, const char *name, double time, double expected,
                         uint64_t seed)
{
    test_write_file("body.model", test_format(UNITS "let g = 9.81*m/s^2\n%s", statements));
    for (size_t trial = 0; trial < 2 * (size_t)TRIALS; trial++) {
        const Units u = random_units(&seed, trial);
        const char *csv = shell_ok("pendula run body.model %s --time %.17g --every %.17g 2>&1",
                                   u.settings, time * u.s, time * u.s);
        assert_null(strstr(csv, "pendula:"));
        assert_ratio(csv_last(csv, name), expected * u.m, 1e-9, &u);
    }
}

#define PARTICLE "kinetic kg*(x'^2 + y'^2)/2\npotential kg*g*y\n"

TEST(units_change_nothing_in_bounces_that_die_away)
{
    const char *ball = "coord x = 0\ncoord y = m\n" PARTICLE "contact y >= 0, restitution = 0.5\n"
                       "output top = y + m\n";
    const double fall = sqrt(2 / G);
    check_length(ball, "y", 1.5 * fall, 0.25, 4);
    check_length(ball, "top", 4 * fall, 1, 5);
}

TEST(units_change_nothing_in_friction)
{
    check_length("coord x = 0\ncoord y = 0\nstart x' = 2*m/s\n" PARTICLE
                 "friction x, static = 0.5, sliding = 0.5, load = kg*g\n",
                 "x", 1, 4 / G, 7);
}

TEST(units_change_nothing_at_a_rough_contact)
{
    /* A uniform disc that slides without spin rolls on at two thirds of its speed. */
    const double slide = 2 / (3 * 0.5 * G);
    check_length("coord x = 0\ncoord y = m\nangle a = 0\nstart x' = 2*m/s\n" PARTICLE
                 "kinetic kg*m^2*a'^2/4\n"
                 "contact y >= m, restitution = 0, friction = 0.5, slip = x' + m*a'\n",
                 "x", 1, 4.0 / 3 + slide / 3, 6);
}

TEST(units_change_nothing_where_gaps_mix_angles_and_lengths)
{
    check_length("coord x = 0\ncoord y = m\nangle a = 0.3\n" PARTICLE "kinetic kg*m^2*a'^2/24\n"
                 "contact y - m*sin(a)/2 >= 0, restitution = 0.5\n"
                 "contact y + m*sin(a)/2 >= 0, restitution = 0.5\noutput top = y + m*cos(a)^2\n",
                 "top", 6, 1, 8);
}
