#include "support/shell.h"

#include <math.h>

#include "api/pendula.h"

#define assert_done(call) ((call) == PENDULA_OK ? (void)0 : fail_with("%s", pendula_error(sim)))

static const char spring[] = "count N = 1\ncoord x = 1\ninput F = 0\ninput G = t\n"
                             "kinetic x'^2/2\npotential x^2/2\nforce x = N*F\n"
                             "output s = sin(x)\noutput c = cos(x)\n";
enum { X = 1, X_DOT, F, G };

static pendula_sim *load_spring(void)
{
    pendula_sim *sim = pendula_create();
    assert_done(pendula_load_text(sim, "spring", spring));
    return sim;
}

TEST(a_held_input_outlasts_other_changes)
{
    pendula_sim *sim = load_spring();
    const pendula_ports ports = {(const size_t[]){F}, 1, (const size_t[]){X, F, G}, 3};
    double seen[3];
    assert_done(pendula_step_to(sim, &ports, &(double){3}, 1, seen));
    assert_near(seen[0], 3 - 2 * cos(1), 1e-12);
    assert_done(pendula_set_column(sim, F, 2));
    assert_done(pendula_set_column(sim, X_DOT, 0));
    assert_done(pendula_set_method(sim, "dop853", 0, 0));
    assert_done(pendula_restart_from(sim, (const double[]){0, 0}, 2));
    assert_done(pendula_set(sim, "N", 2));
    assert_done(pendula_step_to(sim, &(pendula_ports){NULL, 0, ports.outputs, 3}, NULL, 2, seen));
    assert_near(seen[0], 4 - 4 * cos(2), 1e-11);
    assert_near(seen[1], 2, 0);
    assert_near(seen[2], 2, 0);
    pendula_destroy(sim);
}

TEST(a_budget_divides_the_work_and_changes_nothing)
{
    pendula_sim *sim = load_spring();
    const double times[] = {1, 1, 50, 100};
    const size_t width = pendula_column_count(sim);
    double rows[4 * 16];
    size_t done = 0, more, calls = 0;
    assert_done(pendula_set_budget(sim, 3));
    for (; pendula_read_rows(sim, times + done, 4 - done, rows + done * width, &more); calls++) {
        assert_true(calls < 1000);
        done += more;
    }
    assert_true(calls > 5);
    for (size_t i = 0; i < 4; i++)
        assert_near(rows[i * width + X], cos(times[i]), 1e-11);
    pendula_destroy(sim);
}

TEST(a_batch_has_the_sines_of_libm)
{
    enum { COUNT = 1001 };
    pendula_sim *sim = load_spring();
    size_t columns[2];
    pendula_batch *batch;
    static double points[COUNT][3], outputs[COUNT][2];
    assert_done(pendula_find_column(sim, "s", &columns[0]));
    assert_done(pendula_find_column(sim, "c", &columns[1]));
    assert_done(pendula_set_method(sim, "rk4", 0.1, 0));
    assert_done(pendula_batch_create(sim, &(pendula_ports){NULL, 0, columns, 2}, COUNT, &batch));
    for (int i = 0; i < COUNT; i++)
        points[i][X] = pow(-1.03, i - 200);
    assert_int_equal(pendula_batch_step(batch, points[0], NULL, 0, outputs[0]), PENDULA_OK);
    for (int i = 0; i < COUNT; i++) {
        assert_near(outputs[i][0], sin(points[i][X]), 3e-16);
        assert_near(outputs[i][1], cos(points[i][X]), 3e-16);
    }
    assert_int_equal(pendula_batch_step(batch, NULL, NULL, 0, outputs[0]), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_batch_step_episodes(batch, NULL), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_batch_step_episodes(batch, &(pendula_episodes){0}), PENDULA_BAD_INPUT);
    pendula_batch_destroy(batch);
    pendula_destroy(sim);
}

TEST(a_snapshot_outlives_its_handle)
{
    pendula_sim *sim = load_spring();
    pendula_snapshot *snapshot;
    assert_done(pendula_advance_to(sim, 1));
    assert_done(pendula_set(sim, "F", 2));
    assert_done(pendula_save(sim, &snapshot));
    pendula_destroy(sim);
    sim = pendula_create();
    for (int i = 0; i < 4; i++) {
        double x = NAN;
        assert_done(pendula_restore(sim, snapshot));
        assert_done(pendula_advance_to(sim, 3));
        assert_done(pendula_get_column(sim, X, &x));
        assert_near(x, cos(3) + 2 * (1 - cos(2)), 1e-12);
        assert_done(pendula_set(sim, "F", i));
    }
    pendula_snapshot_destroy(snapshot);
    pendula_destroy(sim);
}

TEST(null_and_wrong_columns_are_bad_input_in_a_loop)
{
    pendula_sim *sim = load_spring();
    double v[16] = {0};
    size_t n;
    const char *text;
    pendula_snapshot *snapshot;
    pendula_batch *batch;
    const pendula_ports ports = {(const size_t[]){F}, 1, (const size_t[]){X}, 1};
    const pendula_status statuses[] = {
        pendula_configure(NULL, NULL, NULL, NULL),
        pendula_restart_from(NULL, v, 2),
        pendula_restart_from(sim, NULL, 2),
        pendula_restart_from(sim, v, 3),
        pendula_find_column(NULL, "x", &n),
        pendula_find_column(sim, NULL, &n),
        pendula_find_column(sim, "x", NULL),
        pendula_get_column(NULL, X, v),
        pendula_get_column(sim, X, NULL),
        pendula_get_column(sim, 99, v),
        pendula_set_column(NULL, X, 1),
        pendula_set_column(sim, 0, 1),
        pendula_set_column(sim, F, NAN),
        pendula_get_limit(NULL, F, v),
        pendula_get_limit(sim, F, NULL),
        pendula_get_limit(sim, X, v),
        pendula_step_to(NULL, &ports, v, 1, v),
        pendula_step_to(sim, NULL, v, 1, v),
        pendula_step_to(sim, &ports, NULL, 1, v),
        pendula_step_to(sim, &ports, v, 1, NULL),
        pendula_step_to(sim, &(pendula_ports){NULL, 1, NULL, 0}, v, 1, v),
        pendula_read_rows(NULL, v, 1, v, &n),
        pendula_read_rows(sim, NULL, 1, v, &n),
        pendula_read_rows(sim, v, 1, NULL, &n),
        pendula_read_rows(sim, v, 1, v, NULL),
        pendula_set_budget(NULL, 1),
        pendula_equations(NULL, 0, &text),
        pendula_equations(sim, 0, NULL),
        pendula_save(NULL, &snapshot),
        pendula_save(sim, NULL),
        pendula_restore(NULL, NULL),
        pendula_restore(sim, NULL),
        pendula_record(NULL, "a", 1, 0),
        pendula_record(sim, NULL, 1, 0),
        pendula_stop_recording(NULL),
        pendula_batch_create(NULL, &ports, 1, &batch),
        pendula_batch_create(sim, NULL, 1, &batch),
        pendula_batch_create(sim, &ports, 0, &batch),
        pendula_batch_create(sim, &ports, 1, NULL),
        pendula_batch_step(NULL, v, v, 1, v),
        pendula_batch_step_episodes(NULL, NULL)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        assert_int_equal(statuses[i], PENDULA_BAD_INPUT);
    assert_null(pendula_take_warning(NULL));
    assert_null(pendula_batch_take_warning(NULL));
    assert_near(pendula_time(sim), 0, 0);
    pendula_destroy(sim);
}
