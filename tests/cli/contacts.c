/* Contacts and friction in models that users write, against closed forms. */
#include <math.h>

#include "base/array.h"
#include "base/number.h"
#include "support/shell.h"

static const double G = 9.81;

static const struct {
    const char *name;
    double within;
} METHODS[] = {{"taylor", 1e-10}, {"dop853", 1e-9}, {"rk4", 1e-9},
               {"gauss4", 1e-9},  {"heun", 1e-4},   {"euler", 3e-2}};

static const char *command(const char *model, const char *arguments)
{
    return test_format("pendula run '%s/%s.model' --every 100 %s",
                       test_source_path("tests/fixtures/contact"), model, arguments);
}

static const char *run(const char *model, const char *arguments)
{
    return shell_ok("%s", command(model, arguments));
}

static const char *run_by(size_t method, const char *model, const char *arguments)
{
    return run(model, test_format("%s --method %s", arguments, METHODS[method].name));
}

static void assert_stops(const char *line, const char *part)
{
    const Outcome outcome = shell("%s", line);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "at t = ");
    assert_contains(outcome.err, part);
}

static double drift(const char *csv)
{
    return csv_last(csv, "energy") - csv_last(csv, "work") - csv_column(csv, "energy")[0];
}

TEST(chatter_ends_in_rest_with_every_method)
{
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = run_by(i, "drop", "--until 'N > 0'");
        assert_near(csv_last(csv, "t"), 3 * sqrt(2 / G), fmax(METHODS[i].within, 1e-6));
        assert_near(csv_last(csv, "N"), G, 1e-14);
        assert_true(csv_last(csv, "y") == 0 && csv_last(csv, "y_dot") == 0);
    }
}

TEST(nearly_elastic_chatter_ends_too)
{
    const char *csv = run("drop", "e=0.999 --time 2000 --until 'N > 0'");
    assert_near(csv_last(csv, "t"), sqrt(2 / G) * 1.999 / 0.001, 1e-5);
    assert_near(drift(csv), 0, 1e-11);
}

TEST(elastic_bounces_too_low_to_follow_become_rest)
{
    assert_near(csv_last(run("drop", "e=1 y=1e-13"), "N"), G, 1e-14);
}

TEST(a_bead_leaves_a_dome_at_the_textbook_height)
{
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const double within = METHODS[i].within, height = (2 + 0.25 / G) / 3;
        const char *leaving = run_by(i, "dome", "--until 'N <= 0'");
        assert_near(csv_last(leaving, "y"), height, within);
        assert_near(hypot(csv_last(leaving, "x"), csv_last(leaving, "y")), 1, 1e-15);
        assert_near(csv_last(run_by(i, "dome", "--time 1"), "x_dot"), height * sqrt(G * height),
                    within);
    }
}

TEST(a_taut_string_is_a_pendulum_and_every_row_lies_on_it)
{
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = run_by(i, "string", "--every 0.0123 --until 'x < 0'");
        const double *x = csv_column(csv, "x"), *y = csv_column(csv, "y");
        for (size_t row = 0; row < csv_row_count(csv); row++)
            assert_near(hypot(x[row], y[row]), 1, 1e-15);
        assert_near(csv_last(csv, "tension"), G * (3 - 2 * cos(1)), METHODS[i].within);
    }
}

TEST(a_string_goes_slack_where_its_tension_vanishes)
{
    const char *csv = run("string", "x=0 y=-1 x_dot=5.5 --until 'tension <= 0'");
    assert_near(csv_last(csv, "y"), (5.5 * 5.5 - 2 * G) / (3 * G), 1e-10);
    assert_near(drift(run("string", "x=0 y=-1 x_dot=5.5 e=0.5")), 0, 1e-9);
}

TEST(a_ball_rides_a_gentle_table_and_is_thrown_by_a_hard_one)
{
    const char *riding = run("table", "");
    assert_near(csv_last(riding, "y"), 0.01 * sin(200), 1e-15);
    assert_near(csv_last(riding, "N"), G - 4 * sin(200), 1e-12);
    assert_near(drift(riding), 0, 1e-12);
    assert_near(csv_last(run("table", "w=40 --until 'N <= 0'"), "t"), asin(G / 16) / 40, 1e-13);
    assert_near(drift(run("table", "w=60 e=0.9")), 0, 1e-11);
}

TEST(a_moving_wall_gives_twice_its_speed_and_does_that_work)
{
    const char *csv = run("piston", "speed=0.1 --time 0.6");
    assert_near(csv_last(csv, "x_dot"), -1.2, 1e-15);
    assert_near(csv_last(csv, "work"), (1.44 - 1) / 2, 1e-15);
}

TEST(walls_that_close_on_a_body_stop_the_run)
{
    assert_stops(command("piston", "speed=0.1 e=0 --time 11"), "no room");
}

TEST(newtons_cradle_passes_the_blow_along)
{
    const char *csv = run("cradle", "--until 'd > 0.1 and d_dot < 0'");
    assert_near(csv_last(csv, "d"), 0.5, 1e-12);
    assert_near(fabs(csv_last(csv, "a")) + fabs(csv_last(csv, "b")) + fabs(csv_last(csv, "c")), 0,
                1e-12);
}

TEST(a_plastic_cradle_moves_off_as_one)
{
    const char *csv = run("cradle", "e=0 --until 'd_dot > 0.1'");
    const double speed = sqrt(2 * G * (1 - cos(0.5)));
    assert_near(csv_last(csv, "a_dot"), speed / 4, 1e-12);
    assert_near(csv_last(csv, "d_dot"), speed / 4, 1e-12);
}

TEST(light_balls_on_heavy_ones_rebound_at_three_and_seven_times_the_speed)
{
    const char *csv = run("stack", "e=1 m1=1e10 m2=1e5 y2=2 y3=3 --until 'y3_dot > 0'");
    assert_near(csv_last(csv, "y2_dot") / sqrt(2 * G), 3, 1e-4);
    assert_near(csv_last(csv, "y3_dot") / sqrt(2 * G), 7, 1e-4);
}

TEST(a_stack_collapses_and_bears_its_weight)
{
    static const char *const settings[] = {"e=0", "e=0.05", "e=0.9 --time 50", "--method euler"};
    for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
        const char *csv = run("stack", test_format("m3=5 %s", settings[i]));
        assert_near(csv_last(csv, "y3"), 2, 1e-14);
        assert_near(csv_last(csv, "N1"), 7 * G, 1e-13);
        assert_near(csv_last(csv, "N3"), 5 * G, 1e-13);
    }
}

TEST(a_rod_settles_on_redundant_contacts)
{
    static const char *const settings[] = {"a=0", "e=0", "e=0.157 a=-0.1 a_dot=7.631",
                                           "e=0.886 a=0.355 a_dot=1.107 --method dop853"};
    for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
        const char *csv = run("rod", settings[i]);
        const double left = csv_last(csv, "left"), right = csv_last(csv, "right");
        assert_near(left + csv_last(csv, "middle") + right, G, 1e-13);
        assert_near(left, right, 1e-13);
        assert_near(csv_last(csv, "kinetic"), 0, 1e-20);
        assert_near(drift(csv), 0, 1e-10);
    }
}

TEST(a_wedged_jack_whose_contacts_have_no_gap_and_no_force_runs_on)
{
    const char *csv =
        shell_ok("pendula run jack r=0.233 side=0.4427 e=0 m_wall=0.147 jack_theta=pi/4 "
                 "jack_y_dot=7 jack_theta_dot=-5.9 box_theta_dot=2.6 --time 5 "
                 "--every 5 --method euler --dt 0.003");
    assert_near(csv_last(csv, "jack_theta_dot"), csv_last(csv, "box_theta_dot"), 1e-2);
}

TEST(a_relativistic_impact_keeps_the_momentum_along_the_wall)
{
    const char *elastic = run("fast", "x_dot=0.999 y_dot=0.01");
    assert_near(csv_last(elastic, "x_dot"), -0.999, 1e-12);
    assert_near(csv_last(elastic, "energy"), 1 / sqrt(1 - 0.999 * 0.999 - 1e-4), 1e-9);
    const char *lossy = run("fast", "e=0.5");
    assert_near(csv_last(lossy, "x_dot"), -0.4, 1e-12);
    assert_near(csv_last(lossy, "y_dot") * csv_last(lossy, "energy"), 0.3 / sqrt(0.27), 1e-10);
    assert_near(drift(lossy), 0, 1e-10);
}

TEST(a_thin_bump_is_found_in_a_long_free_flight)
{
    test_write_file("bump.model", "coord x = -1000\nstart x' = 1\nkinetic x'^2/2\n"
                                  "contact exp(-(x/0.001)^2) <= 0.5\n");
    const char *csv = shell_ok("pendula run bump.model --time 2000 --every 2000");
    assert_near(csv_last(csv, "x") + 1000, -0.002 * sqrt(log(2)), 1e-10);
}

TEST(a_fast_tip_that_dips_within_one_step_strikes)
{
    test_write_file("tip.model", "angle a = 0\nstart a' = 1000\nkinetic a'^2/2\n"
                                 "contact sin(a) <= 1 - 1e-9\n");
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = shell_ok("pendula run tip.model --until 'a_dot < 0' --dt 1 --method %s",
                                   METHODS[i].name);
        assert_near(csv_last(csv, "a"), asin(1 - 1e-9), 1e-10);
    }
}

TEST(a_graze_is_no_impact)
{
    const char *csv = run("drop", "g=-2 y=1 y_dot=-2 e=0 --time 2");
    assert_near(csv_last(csv, "y"), 1, 1e-7);
}

TEST(a_row_at_an_impact_on_a_step_boundary_shows_the_state_before_it)
{
    const char *csv = run("piston", "--method rk4 --dt 0.1 --every 0.5 --time 3");
    static const double velocities[] = {1, 1, -1, -1, 1, 1, -1};
    assert_int_equal(csv_row_count(csv), ARRAY_LENGTH(velocities));
    assert_memory_equal(csv_column(csv, "x_dot"), velocities, sizeof velocities);
}

TEST(a_start_that_is_closing_on_a_contact_bounces_at_once)
{
    const char *csv = run("drop", "y=0 y_dot=-4 --time 0.1");
    assert_near(csv_column(csv, "y_dot")[0], -4, 0);
    assert_near(csv_last(csv, "y_dot"), 2 - 0.1 * G, 1e-13);
}

TEST(bad_starts_and_coefficients_are_refused_by_name)
{
    assert_refused(command("drop", "y=-1e-9"), "\"floor\" is violated");
    assert_refused(command("string", "x=1 y=-1"), "\"string\"");
    assert_refused(command("drop", "e=1.5"), "restitution");
    assert_refused(command("rubbing", "mu_k=-1"), "friction on x");
}

TEST(a_gap_that_jumps_stops_the_run)
{
    test_write_file("stair.model", "coord x = 0\ncoord y = 0.5\nstart x' = 1\n"
                                   "kinetic (x'^2 + y'^2)/2\ncontact y >= floor(x)  \"stair\"\n");
    assert_stops("pendula run stair.model", "\"stair\" jumps");
}

TEST(dry_friction_takes_equal_steps_off_each_swing_and_then_holds)
{
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = run_by(i, "rubbing", "--time 17");
        assert_near(csv_last(csv, "x"), -0.05, METHODS[i].within);
        assert_true(csv_last(csv, "x_dot") == 0);
    }
}

TEST(a_static_coefficient_below_the_sliding_one_counts_as_that)
{
    assert_true(csv_last(run("rubbing", "mu_s=0.1 mu_k=0.5 x=0.4"), "x") == 0.4);
}

TEST(a_force_of_exactly_the_static_limit_moves_nothing)
{
    assert_true(csv_last(run("rubbing", "mu_s=0.5 x=0 F=0.5"), "x") == 0);
}

TEST(a_block_on_a_slope_holds_or_slides_under_its_contact_force)
{
    assert_true(csv_last(run("slope", "tilt=0.29"), "x") == 0);
    const double acceleration = G * (sin(0.3) - 0.2 * cos(0.3));
    assert_near(csv_last(run("slope", "tilt=0.3 --time 3"), "x"), 4.5 * acceleration, 1e-13);
}

TEST(friction_fades_as_a_block_is_lifted)
{
    const char *csv = run("slope", "tilt=0 x=-999 x_dot=30 'lift=2*t'");
    assert_near(csv_last(csv, "x_dot"), 30 - 0.2 * G * G / 4, 1e-12);
}

TEST(a_block_pressed_to_a_wall_comes_away_when_the_pull_beats_static_friction)
{
    const char *csv = run("slope", "tilt=0 x=100 'push=5*sin(t)' --until 'x_dot < -1e-12'");
    assert_near(csv_last(csv, "t"), NUMBER_PI + asin(0.3 * G / 5), 1e-10);
}

TEST(two_frictions_give_way_one_after_the_other)
{
    assert_true(csv_last(run("blocks", "F=2.9"), "x") == 0);
    const char *together = run("blocks", "F=14.9"), *apart = run("blocks", "F=30");
    assert_near(csv_last(together, "x_dot"), 10 * (14.9 - 3) / 3, 1e-13);
    assert_true(csv_last(together, "s") == 0);
    assert_near(csv_last(apart, "x_dot"), 10 * (30.0 - 3 - 4) / 2, 1e-13);
    assert_near(csv_last(apart, "x_dot") + csv_last(apart, "s_dot"), 10 * 4, 1e-13);
}

TEST(frictions_on_one_coordinate_add)
{
    test_write_file("two.model", "coord x = 0\ninput F = t\nkinetic x'^2/2\nforce x = F\n"
                                 "friction x, static = 1, sliding = 0.5, load = 2\n"
                                 "friction x, static = 1, sliding = 1, load = -1\n");
    const char *csv = shell_ok("pendula run two.model --time 5 --every 5");
    assert_near(csv_last(csv, "x_dot"), (25 - 9) / 2.0 - 2 * 2, 1e-12);
}

TEST(a_smooth_ladder_leaves_the_wall_at_two_thirds_of_its_height)
{
    const char *csv = run("ladder", "--until 'wall_force <= 0'");
    assert_near(cos(csv_last(csv, "a")), 2 * cos(0.5) / 3, 1e-11);
}

TEST(a_rough_ladder_stands_while_the_coefficient_exceeds_half_the_tangent_of_its_lean)
{
    const char *standing = run("ladder", "mu=0.274");
    assert_near(csv_last(standing, "a"), 0.5, 1e-15);
    assert_near(csv_last(standing, "wall_force"), G * tan(0.5) / 2, 1e-13);
    assert_near(csv_last(run("ladder", "mu=0.273"), "a"), NUMBER_PI / 2, 1e-13);
    assert_true(csv_last(run("ladder", "mu=0.307 lean=0.103 a_dot=1.731"), "x_dot") == 0);
}

TEST(painleves_paradox_stops_the_run)
{
    assert_stops(command("chalk", "mu=2"), "Painleve");          /* no solution */
    assert_stops(command("chalk", "mu=2 a_dot=-5"), "Painleve"); /* two */
    assert_stops("pendula run cartpole mu_s=5 mu_k=5 m2=3 x_dot=10", "Painleve");
    assert_stops("pendula run cartpole mu_s=5 mu_k=5 m2=3 x_dot=30 theta=0 theta_dot=1",
                 "Painleve");
}

TEST(a_large_coefficient_is_no_paradox_when_the_tip_trails_or_sticks)
{
    const double slide = 1 + 3 * cos(1) * (cos(1) + 2 * sin(1));
    assert_near(csv_column(run("chalk", "mu=2 x_dot=3"), "N")[0], G / slide, 1e-13);
    assert_true(csv_last(shell_ok("pendula run cartpole mu_s=5 mu_k=5 --every 10"), "x") == 0);
}

/* Its turning reverses while both ends rest, so each reversal is followed by a projection. */
TEST(a_rod_with_a_stiff_hinge_rides_over_waves_alike_with_every_method)
{
    const double turn = csv_last(run("waves", "--time 3 --method taylor"), "a");
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = run_by(i, "waves", "--time 3");
        assert_near(csv_last(csv, "a"), turn, 100 * METHODS[i].within);
        assert_near(drift(csv), 0, 100 * METHODS[i].within);
    }
}
