/* What the live chart remembers of a run. */
#include "tui/plot_choice.h"

#include "base/number.h"
#include "support/setups.h"

/* x = cos 2t and y = sin 3t. */
static const char two_springs[] = "param k = 4\ncoord x = 1\ncoord y = 0\nstart y' = 3\n"
                                  "kinetic (x'^2 + y'^2)/2\npotential (k*x^2 + 9*y^2)/2\n";

static Setup *start(Plotter *plotter, const char *model, const char *settings)
{
    Error error;
    Setup *setup = test_setup(model, settings);
    assert_ok(plotter_reset(plotter, setup, &error), &error);
    plotter_choose_defaults(plotter, setup);
    plotter_track(plotter, setup, 0);
    return setup;
}

static size_t point_count(Plotter *plotter)
{
    size_t columns[2];
    return plotter_section_points(plotter, columns, plotter->points);
}

static void cross(Plotter *plotter, const Setup *setup, double time, double x)
{
    const double row[16] = {time, x};
    plotter_add_crossing(plotter, row);
    plotter_track(plotter, setup, time);
}

TEST(an_edit_starts_the_section_again_and_a_rewind_undoes_that)
{
    Plotter plotter = {0};
    Setup *setup = start(&plotter, two_springs, ""), *edited = setup_copy(setup, &(Error){0});
    assert_true(setup_set(edited, 0, "5", &(Error){0}));
    for (int time = 1; time <= 5; time++)
        cross(&plotter, setup, time, time);
    plotter_track(&plotter, edited, 5);
    assert_int_equal(point_count(&plotter), 0);
    cross(&plotter, edited, 6, 6);
    assert_int_equal(point_count(&plotter), 1);
    plotter_track(&plotter, edited, 5.5);
    assert_int_equal(point_count(&plotter), 0);
    plotter_track(&plotter, setup, 4.5);
    assert_int_equal(point_count(&plotter), 4);
    plotter_track(&plotter, setup, 0);
    assert_int_equal(point_count(&plotter), 0);
    plotter_free(&plotter);
    setup_destroy(edited);
    setup_destroy(setup);
}

TEST(a_long_section_keeps_its_early_islands_and_its_latest_point)
{
    Plotter plotter = {0};
    Setup *setup = start(&plotter, two_springs, "");
    uint64_t seed = 1;
    cross(&plotter, setup, 1, -1);
    for (int time = 2; time < 5 * MAX_CROSSINGS; time++)
        cross(&plotter, setup, time, random_between(&seed, 0, 1));
    cross(&plotter, setup, 5 * MAX_CROSSINGS, 2);
    const size_t count = point_count(&plotter);
    assert_in_range(count, 200, MAX_CROSSINGS);
    assert_near(plotter.points[0].x, -1, 0);
    assert_near(plotter.points[count - 1].x, 2, 0);
    plotter_free(&plotter);
    setup_destroy(setup);
}

static void play(Plotter *plotter, const Setup *setup, double t, double jump)
{
    const double row[16] = {t, cos(2 * t) + jump, sin(3 * t), -2 * sin(2 * t), 3 * cos(3 * t)};
    plotter_observe(plotter, setup, row, ROW_RECORDED);
}

/* The rows are more than a period apart, so nothing could be read from them alone. */
TEST(a_recording_gives_exact_crossings_and_none_across_a_jump)
{
    Plotter plotter = {.kind = PLOT_SECTION};
    Setup *setup = start(&plotter, two_springs, "");
    assert_string_equal(plotter.section.expression.data, "y");
    for (int i = 0; i <= 4; i++)
        play(&plotter, setup, 2.5 * i, 0);
    assert_int_equal(point_count(&plotter), 4);
    for (int i = 0; i < 4; i++) {
        assert_near(plotter.points[i].x, cos(4 * NUMBER_PI / 3 * (i + 1)), 1e-10);
        assert_near(plotter.points[i].y, -2 * sin(4 * NUMBER_PI / 3 * (i + 1)), 1e-10);
    }
    play(&plotter, setup, 12.5, 1);
    assert_int_equal(point_count(&plotter), 4);
    plotter_free(&plotter);
    setup_destroy(setup);
}

TEST(a_level_that_is_never_reached_moves_to_the_middle_of_the_swing)
{
    Plotter plotter = {0};
    Setup *setup = start(&plotter, two_springs, "");
    for (int i = 0; i < 2000 && plotter.section.level == 0; i++) {
        const double row[16] = {0.01 * i, 0, 7 + sin(0.03 * i)};
        plotter_observe(&plotter, setup, row, ROW_LIVE);
    }
    assert_string_equal(plotter.section.expression.data, "y - 7");
    plotter_free(&plotter);
    setup_destroy(setup);
}
