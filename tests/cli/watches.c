/* --until and --section, on motions whose crossings are known exactly. */
#include <math.h>

#include "base/number.h"
#include "support/shell.h"

/* x = cos t, and a = 2 t. */
static const char *run(const char *arguments)
{
    test_write_file("m.model", "coord x = 1\nangle a = 0\nstart a' = 2\n"
                               "kinetic (x'^2 + a'^2)/2\npotential x^2/2\n");
    return shell_ok("pendula run m.model %s", arguments);
}

static double stop_time(const char *condition)
{
    return csv_last(run(test_format("--every 10 --until \"%s\"", condition)), "t");
}

static void assert_crossings(const char *arguments, size_t count, double first, double period)
{
    const char *csv = run(arguments);
    assert_int_equal(csv_row_count(csv), count);
    for (size_t i = 0; i < count; i++)
        assert_near(csv_column(csv, "t")[i], first + (double)i * period, 1e-13);
}

TEST(until_stops_at_the_instant_and_makes_it_the_last_row)
{
    const char *csv = run("--until 'x < 0' --every 1");
    assert_int_equal(csv_row_count(csv), 3);
    assert_near(csv_last(csv, "t"), NUMBER_PI / 2, 1e-15);
}

TEST(until_that_holds_at_the_start_stops_there)
{
    assert_int_equal(csv_row_count(run("--until 'x >= 1'")), 1);
}

TEST(until_on_a_step_boundary_is_exact)
{
    assert_true(csv_last(run("--until 't >= 1' --method rk4 --dt 0.25"), "t") == 1);
}

TEST(until_takes_compound_conditions_and_accelerations)
{
    assert_near(stop_time("x > 0 and x' > 0"), 1.5 * NUMBER_PI, 1e-14);
    assert_near(stop_time("x < -2 or a > 7"), 3.5, 1e-14);
    assert_near(stop_time("x'' > 0.5"), 2 * NUMBER_PI / 3, 1e-14);
}

TEST(until_finds_a_condition_that_holds_for_a_moment)
{
    assert_near(stop_time("abs(t - 5.3) < 1e-9"), 5.3 - 1e-9, 1e-15);
    assert_near(stop_time("x < -1 + 1e-10"), acos(-1 + 1e-10), 1e-10);
    assert_near(stop_time("x < -1 - 1e-10"), 10, 0);
}

TEST(until_passes_over_where_it_is_undefined)
{
    assert_near(stop_time("sqrt(x) > 0.5 and t > 2"), 2 * NUMBER_PI - acos(0.25), 1e-14);
}

TEST(until_at_an_impact_stops_on_the_side_where_it_holds)
{
    const char *ball = test_source_path("tests/fixtures/contact/drop.model");
    const double speed = sqrt(2 * 9.81);
    assert_near(csv_last(shell_ok("pendula run '%s' --until 'y <= 0'", ball), "y_dot"), -speed,
                1e-14);
    assert_near(csv_last(shell_ok("pendula run '%s' --until 'y_dot > 0'", ball), "y_dot"),
                speed / 2, 1e-14);
}

TEST(a_section_has_a_row_at_each_rise_and_no_others)
{
    assert_crossings("--section x --time 30", 5, 1.5 * NUMBER_PI, 2 * NUMBER_PI);
}

TEST(a_section_on_step_boundaries_counts_each_once)
{
    assert_crossings("--section 'sin(2*pi*t)' --method rk4 --dt 0.25 --time 5.5", 5, 1, 1);
}

TEST(a_crossing_at_the_very_end_of_the_run_counts)
{
    assert_crossings("--section 'sin(2*pi*t)' --time 3", 3, 1, 1);
    assert_crossings("--section 'sin(2*pi*t)' --time 3 --method rk4", 3, 1, 1);
    assert_crossings("--section 'sin(t)' --time '4*pi'", 2, 2 * NUMBER_PI, 2 * NUMBER_PI);
    assert_crossings("--section 'cos(2*pi*t) - 1' --time 3 --method rk4 --dt 0.25", 0, 0, 0);
}

TEST(a_section_finds_many_rises_in_one_step)
{
    assert_crossings("--section 'sin(100*t)' --method euler --dt 10", 159, NUMBER_PI / 50,
                     NUMBER_PI / 50);
}

TEST(a_jump_or_a_pole_is_no_rise_through_zero)
{
    assert_crossings("--section 'wrap(a)'", 3, NUMBER_PI, NUMBER_PI);
    assert_crossings("--section 'mod(t, 2) - 0.5'", 5, 0.5, 2);
    assert_int_equal(csv_row_count(run("--section 'wrap(-a)'")), 0);
    assert_int_equal(csv_row_count(run("--section '0.5 - mod(t, 2)'")), 0);
    assert_int_equal(csv_row_count(run("--section 'tan(-t)'")), 0);
}

TEST(until_ends_a_section)
{
    assert_near(csv_column(run("--section x --time 30 --until 't > 12'"), "t")[1], 3.5 * NUMBER_PI,
                1e-14);
    assert_true(csv_last(run("--section x --time 30 --until 't > 12'"), "t") < 12.001);
}

TEST(a_watch_of_the_wrong_kind_is_refused)
{
    assert_refused("pendula run pendulum --until 1", "condition");
    assert_refused("pendula run pendulum --until theta", "condition");
    assert_refused("pendula run pendulum --section 'theta > 1'", "not a condition");
    assert_refused("pendula run pendulum --until 'thet > 1'", "theta");
}
