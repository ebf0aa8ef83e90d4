#include "sim/drive.h"

#include <math.h>

#include "sim/sim.h"
#include "support/setups.h"

static const char block[] =
    "param m = 1\nparam mu = 0\ncoord x = 0\ninput F = 7\n"
    "kinetic m*x'^2/2\nforce x = F\nfriction x, static = mu, sliding = mu, load = 1\n";

enum { TIME, X, X_DOT, FORCE, MOST_COLUMNS = 16 };

static Sim *drive(const char *settings, bool is_held, double from)
{
    Error error;
    Measurements data;
    Setup *setup = test_setup(block, settings);
    test_write_file("force.csv", "t,F\n0,0\n1,2\n1.5,2\n2,2\n4,-2\n");
    const MeasurementOptions options = {
        .held = (const char *const[]){"F"}, .held_count = is_held, .from = from, .end = INFINITY};
    assert_ok(measurements_read(&data, setup->model, "force.csv", &options, &error), &error);
    assert_ok(setup_drive(setup, &data, &error), &error);
    measurements_free(&data);
    Sim *sim = sim_create(setup, NULL, &error);
    setup_destroy(setup);
    assert_ok(sim, &error);
    return sim;
}

static double value_at(Sim *sim, double time, size_t column)
{
    Error error;
    double row[MOST_COLUMNS];
    assert_ok(sim_advance(sim, time, SIZE_MAX, &error) == SIM_REACHED, &error);
    assert_ok(sim_read_row(sim, row, &error), &error);
    return row[column];
}

TEST(a_linear_signal_is_integrated_exactly_and_kept_beyond_its_end)
{
    Sim *sim = drive("F=3", false, 0);
    assert_near(value_at(sim, 1, X), 1.0 / 3, 1e-15);
    assert_near(value_at(sim, 3.5, FORCE), -1, 0);
    assert_near(value_at(sim, 4, X_DOT), 3, 1e-15);
    assert_near(value_at(sim, 5, X_DOT), 1, 1e-15);
    sim_destroy(sim);
}

TEST(a_held_signal_changes_at_its_knots_and_breaks_friction_there)
{
    Sim *sim = drive("mu=1", true, 0);
    assert_near(value_at(sim, nextafter(1, 0), FORCE), 0, 0);
    assert_near(value_at(sim, 1, FORCE), 2, 0);
    assert_near(value_at(sim, 4, X), 4.5, 1e-14);
    sim_destroy(sim);
}

TEST(a_signal_outlasts_edits_checkpoints_and_restarts)
{
    Error error;
    Sim *sim = drive("", false, 1);
    assert_near(sim_time(sim), 1, 0);
    assert_near(value_at(sim, 2.5, X_DOT), 2.75, 1e-15);
    assert_ok(sim_apply(sim, &(Command){COMMAND_SET, .name = "m", .text = "2"}, &error), &error);
    assert_near(value_at(sim, 3, X_DOT), 2.875, 1e-15);
    Checkpoint checkpoint;
    assert_ok(sim_checkpoint(sim, &checkpoint, &error), &error);
    Sim *again = sim_restore(&checkpoint, NULL, &error);
    checkpoint_free(&checkpoint);
    assert_ok(again, &error);
    assert_near(value_at(again, 5, X_DOT), 1.375, 1e-15);
    assert_near(value_at(again, 5, X), value_at(sim, 5, X), 0);
    sim_destroy(again);

    assert_ok(sim_apply(sim, &(Command){COMMAND_SET, .name = "F", .text = "9"}, &error), &error);
    assert_near(value_at(sim, 5, FORCE), 9, 0);
    assert_ok(sim_apply(sim, &(Command){COMMAND_SET, .name = "F"}, &error), &error);
    assert_ok(sim_apply(sim, &(Command){.kind = COMMAND_RESTART}, &error), &error);
    assert_near(value_at(sim, 2, X_DOT), 1, 1e-15);
    sim_destroy(sim);
}
