/* Each example against a closed form. */
#include <math.h>

#include "support/shell.h"

static const double G = 9.81, PI = 3.14159265358979323846;

static double last_of(const char *arguments, const char *column)
{
    return csv_last(shell_ok("pendula run %s --every 1000", arguments), column);
}

TEST(spherical_circles_as_a_conical_pendulum)
{
    const char *csv = shell_ok("pendula run spherical 'phi_dot=sqrt(g/(l*cos(1)))' --time 5");
    double rate = sqrt(G / (0.8 * cos(1)));
    assert_near(csv_last(csv, "theta"), 1, 1e-9);
    assert_near(csv_last(csv, "phi"), 5 * rate, 1e-9);
    assert_near(last_of("spherical", "spin"), 2 * pow(0.8 * sin(1), 2), 1e-9);
}

/* The threshold, sqrt(2 g l)/a, is 99 rad/s. */
TEST(kapitza_stands_only_when_shaken_fast_enough)
{
    const char *run = "kapitza theta=3.1 --until 'abs(theta - pi) > 1' --time 5";
    assert_near(last_of(test_format("%s w=104", run), "t"), 5, 0);
    assert_true(last_of(test_format("%s w=94", run), "t") < 5);
    assert_true(last_of(test_format("%s --preset weak", run), "t") < 5);
}

/* The modes of a hanging chain are the roots of the Laguerre polynomial 6 - 18x + 9x^2 - x^3. */
TEST(triple_has_the_modes_of_a_hanging_chain)
{
    const double roots[] = {0.4157745567834791, 2.294280360279042, 6.289945082937479};
    for (int i = 0; i < 3; i++) {
        /* The mode's shape, from the equations of the top and bottom bobs. */
        double x = roots[i], size = 1e-6;
        double second = (3 - x) / 2, third = x * (1 + second) / (1 - x);
        const char *run = test_format("triple theta1=%g theta2=%.17g theta3=%.17g --time 1", size,
                                      size * second, size * third);
        assert_near(last_of(run, "theta1") / size, cos(sqrt(x * G / 0.5)), 1e-5);
    }
}

TEST(ball_bounces_to_e_squared_and_comes_to_rest)
{
    double fall = sqrt(2 / G), e = 0.9, end = fall * (1 + e) / (1 - e);
    assert_near(last_of(test_format("ball --time %.17g", fall * (1 + e)), "y"), e * e, 1e-9);
    assert_near(last_of(test_format("ball --time %.17g", end - 0.05), "normal"), 0, 0);
    assert_near(last_of(test_format("ball --time %.17g", end + 0.01), "normal"), 0.1 * G, 1e-9);
}

TEST(coupled_beats_between_its_two_modes)
{
    const char *csv = shell_ok("pendula run coupled theta1=1e-6 --time 7");
    double slow = cos(7 * sqrt(G)), fast = cos(7 * sqrt(G + 2));
    assert_near(csv_last(csv, "theta1") / 1e-6, (slow + fast) / 2, 1e-4);
    assert_near(csv_last(csv, "theta2") / 1e-6, (slow - fast) / 2, 1e-4);
}

/* With quadratic drag, theta'^2 obeys a linear equation in theta while the swing is one way. */
TEST(drag_has_the_exact_speed_at_the_bottom)
{
    double k = 2 * 0.00035 / 0.0027, start = 2.5;
    double square = 2 * G / (1 + k * k) * (1 - exp(-k * start) * (cos(start) + k * sin(start)));
    assert_near(last_of("drag --until 'theta < 0'", "theta_dot"), -sqrt(square), 1e-9);
}

TEST(motor_holds_the_arm_where_the_torques_balance)
{
    const char *csv = shell_ok("pendula run motor --time 100 --every 100");
    assert_near(csv_last(csv, "current"), 3.0 / 2, 1e-8);
    assert_near(sin(csv_last(csv, "theta")), 0.1 * 3 / (2 * 0.1 * G * 0.3), 1e-8);
    assert_near(last_of("motor K=0 --time 0.01", "current"), 1.5 * (1 - exp(-1)), 1e-9);
}

TEST(hoop_lifts_the_bead_only_past_the_critical_rate)
{
    assert_near(cos(last_of("hoop b=2 --time 40", "theta")), G / 16, 1e-9);
    assert_near(last_of("hoop b=2 w=3 --time 40", "theta"), 0, 1e-9);
}

TEST(slack_leaves_the_circle_where_the_tension_ends)
{
    /* From y = l/2 at speed sqrt(g l/2), climbing at 60 degrees, it flies to y = 11 l/16. */
    assert_near(last_of("slack --until 'y_dot < 0 and y > 0'", "y"), 11.0 / 16, 1e-9);
    assert_near(csv_column(shell_ok("pendula run slack --time 0.1"), "tension")[0], 4.5 * G, 1e-9);
}

TEST(kepler_closes_after_one_period_unless_its_perihelion_advances)
{
    const char *orbit = "kepler a=2 GM=3 e=0.9 --time '2*pi*sqrt(8/3)'";
    assert_near(last_of(orbit, "phi"), 2 * PI, 1e-8);
    assert_near(last_of(orbit, "r"), 0.2, 1e-9);
    assert_near(last_of(orbit, "area_rate"), sqrt(3 * 2 * 0.19) / 2, 1e-10);
    assert_near(last_of("kepler --preset rosette --time 2*pi", "phi"), 2.4 * PI, 1e-8);
}

/* In a small swing x + i y turns at -W sin(latitude), and oscillates at sqrt(g/l + that^2). */
TEST(foucault_turns_with_the_sine_of_the_latitude)
{
    for (int latitude = -30; latitude <= 90; latitude += 60) {
        const double turning = 2 * PI / 60 * sin(latitude * PI / 180);
        const double time = 8 * PI / sqrt(G / 2 + turning * turning);
        const char *csv = shell_ok(
            "pendula run foucault y=1e-6 latitude=%ddeg --time %.17g --every 100", latitude, time);
        assert_near(atan2(csv_last(csv, "x"), csv_last(csv, "y")), turning * time, 1e-5);
    }
}

/* Over a single magnet in the middle, the stiffness is k + pull/gap^3. */
TEST(magnetic_swings_over_one_magnet_and_depends_on_its_start)
{
    const char *run = "magnetic N=1 R=1e-12 b=0 x=1e-6 y=0 --time 1";
    assert_near(last_of(run, "x") / 1e-6, cos(sqrt(1.5 + 2 / 0.027)), 1e-5);
    assert_true(last_of("magnetic --time 60", "magnet") !=
                last_of("magnetic --preset nudged --time 60", "magnet"));
    assert_near(last_of("magnetic x=-0.8 y=-0.5 --time 1", "magnet"), 2, 0);
}

TEST(atwood_has_a_second_constant_only_at_a_ratio_of_three)
{
    const double start = G * pow(sqrt(0.5), 3);
    assert_near(last_of("atwood --time 10", "tufillaro"), start, 1e-8);
    assert_true(fabs(last_of("atwood --preset chaos --time 1", "tufillaro") - start) > 0.1);
    assert_near(last_of("atwood theta=0 mu=2 --time 0.5", "r"), 1 - G / 3 * 0.125, 1e-10);
}

static double driven_angle(const char *settings, int cycles)
{
    return last_of(test_format("driven %s --time '%d*3*pi/sqrt(9.81)'", settings, cycles), "theta");
}

TEST(driven_responds_linearly_then_doubles_its_period)
{
    const double in_phase = 5.0 / 9 / (25.0 / 81 + 1.0 / 9);
    assert_near(driven_angle("drive=1e-5", 20) / 1e-5, in_phase, 1e-5);
    const double angle = driven_angle("--preset doubled", 60);
    assert_near(driven_angle("--preset doubled", 62), angle, 1e-6);
    assert_true(fabs(driven_angle("--preset doubled", 61) - angle) > 0.1);
}

TEST(wire_swings_in_a_dip_and_crosses_with_the_speed_of_its_fall)
{
    assert_near((last_of("wire x=1+1e-6 --time 1", "x") - 1) / 1e-6, cos(sqrt(4 * G)), 1e-4);
    assert_near(last_of("wire --until 'x < 0'", "x_dot"), -sqrt(G * (1.25 * 1.25 - 1)), 1e-9);
}
