/* The examples of rough contact, against closed forms and invariants. */
#include <math.h>

#include "base/number.h"
#include "support/shell.h"

static const double G = 9.81;

TEST(backspin_sends_a_ball_back_and_a_bowled_one_rolls)
{
    const char *csv = shell_ok("pendula run backspin --time 0.6");
    assert_near(csv_last(csv, "x_dot"), (1.5 - 0.4 * 0.15 * 45) / 1.4, 1e-9);
    assert_near(csv_last(shell_ok("pendula run backspin --preset bowled --time 1"), "x_dot"),
                3 * 5.0 / 7, 1e-9);
}

TEST(ladder_stands_until_the_climber_passes_the_critical_rung)
{
    const double share = 0.3 * (0.2 + sqrt(3)) / (1 + 0.3 * 0.2);
    const char *csv =
        shell_ok("pendula run ladder pace=0.001 --time 5000 --every 5000 "
                 "--until 'theta_dot < -1e-9' --output 'rung=norm(climber - foot)/l'");
    assert_near(csv_last(csv, "rung"), (82 * share - 12 * 0.5) / 70, 1e-5);
    assert_near(csv_last(shell_ok("pendula run ladder --preset safe --time 30"), "theta"),
                75 * NUMBER_PI / 180, 1e-12);
}

TEST(a_smooth_ladder_leaves_the_wall_at_two_thirds_of_its_height)
{
    const char *csv =
        shell_ok("pendula run ladder --preset icy --until 't > 0.1 and N_wall < 1e-9'");
    assert_near(sin(csv_last(csv, "theta")), sqrt(3) / 3, 1e-8);
}

/* The state at 0.2 s is by SciPy, and the period is the published one. */
TEST(woodpecker_pecks_with_its_published_period)
{
    const char *csv = shell_ok("pendula run woodpecker --time 0.2");
    assert_near(csv_last(csv, "y"), -0.0236982821987017, 1e-8);
    assert_near(csv_last(csv, "bird"), -0.32601302975223, 1e-8);
    csv = shell_ok("pendula run woodpecker --time 2 --section 'bird + 0.3'");
    const double *times = csv_column(csv, "t");
    const size_t last = csv_row_count(csv) - 1;
    assert_near(times[last] - times[last - 1], 0.146, 5e-4);
    assert_near(csv_last(shell_ok("pendula run woodpecker --preset jammed --time 5"), "y"), 0,
                1e-12);
}

/* Each step gains the energy of its drop, and each landing keeps a fixed share of the spin. */
TEST(rimless_settles_into_the_gait_of_its_return_map)
{
    const double half = NUMBER_PI / 8, slope = 0.12, inertia = 1.25;
    const double kept = (0.25 + cos(2 * half)) / inertia,
                 gain = 4 * G * sin(half) * sin(slope) / inertia;
    const double landed = gain * kept * kept / (1 - kept * kept);
    const double upright = landed + 2 * G * (cos(half - slope) - cos(slope)) / inertia;
    const char *csv = shell_ok("pendula run rimless --time 100 --every 100 --until 'phi < -12*pi'");
    assert_near(csv_last(csv, "phi_dot"), -sqrt(upright), 1e-8);
    assert_near(csv_last(csv, "x"), 48 * 2 * sin(half), 1e-8);
}

TEST(tippe_top_keeps_jelletts_integral_and_ends_on_its_stem)
{
    const char *csv = shell_ok("pendula run tippe-top --time 5 --every 1");
    const double *jellett = csv_column(csv, "jellett");
    assert_near(jellett[2] / jellett[0], 1, 1e-9);
    assert_true(csv_column(csv, "upright")[2] < 0.2);
    assert_true(csv_last(csv, "upright") < -0.98);
    assert_true(csv_last(csv, "z") > 0.034);
    assert_true(csv_last(shell_ok("pendula run tippe-top --preset slow --time 2"), "upright") >
                0.9);
}

TEST(discs_settle_without_overlap_and_the_box_bears_their_weight)
{
    const char *csv = shell_ok("pendula run discs --time 5 --every 5");
    assert_near(csv_last(csv, "kinetic"), 0, 1e-12);
    assert_near(csv_last(csv, "support"), 9 * G, 1e-8);
    for (int i = 1; i <= 9; i++) {
        for (int j = 1; j < i; j++)
            assert_true(
                hypot(csv_last(csv, test_format("x%d", i)) - csv_last(csv, test_format("x%d", j)),
                      csv_last(csv, test_format("y%d", i)) - csv_last(csv, test_format("y%d", j))) >
                1 - 1e-9);
    }
}

/* Friction is internal, so the momentum stays that of the thrown jack. */
TEST(a_rough_jack_ends_up_turning_with_its_box)
{
    const char *csv = shell_ok("pendula run jack --preset rough --time 20 --every 20");
    assert_near(csv_last(csv, "jack_theta_dot"), csv_last(csv, "box_theta_dot"), 1e-9);
    assert_near(4 * csv_last(csv, "jack_x_dot") + 100 * csv_last(csv, "box_x_dot"), 20, 1e-9);
}
