/* A shot's derivatives, against closed forms and against central differences of its values. */
#include <math.h>
#include <string.h>

#include "fit/shot.h"
#include "support/setups.h"

enum { ROWS = 41, MAX_WIDTH = 10 };

typedef struct {
    Setup *setup;
    double times[ROWS], readings[ROWS], drive[ROWS];
    MeasuredSeries series[2];
    Measurements file;
    size_t indices[MAX_WIDTH], size, width;
    Unknowns unknowns;
    Record record;
    Shooter *shooter;
    double values[ROWS], derivatives[ROWS][MAX_WIDTH], tangent[MAX_WIDTH * MAX_WIDTH];
} Bench;

/* The first entry of the state is measured for two seconds, any input too, and the first `count`
 * parameters are unknown. */
static void bench_open(Bench *bench, const char *model, const char *settings, size_t count)
{
    Error error;
    memset(bench, 0, sizeof *bench);
    bench->setup = test_setup(model, settings);

    const Description *description = &bench->setup->model->description;
    for (size_t row = 0; row < ROWS; row++) {
        bench->times[row] = 0.05 * (double)row;
        bench->readings[row] = sin(6 * bench->times[row]);
        bench->drive[row] = 3 * cos(1.7 * (double)row);
    }
    bench->series[0] = (MeasuredSeries){1, MEASURED_RESPONSE, .values = bench->readings};
    bench->series[1] = (MeasuredSeries){columns_of(bench->setup->model).inputs, MEASURED_HELD_INPUT,
                                        .values = bench->drive};
    bench->file = (Measurements){.times = bench->times,
                                 .row_count = ROWS,
                                 .series = bench->series,
                                 .series_count = 1 + description->input_count};
    for (size_t j = 0; j < count; j++)
        bench->indices[j] = j;
    bench->size = description->variable_count;
    bench->width = bench->size + count;
    assert_ok(unknowns_create(&bench->unknowns, bench->setup, bench->indices, count, &error),
              &error);
    assert_ok(record_create(&bench->record, bench->setup->model, &bench->file, &error), &error);
    bench->shooter = shooter_create(&(GradientOptions){&bench->unknowns, NULL}, &bench->record,
                                    &bench->file, 1e-12, &error);
    assert_ok(bench->shooter, &error);
}

static void bench_close(Bench *bench)
{
    shooter_destroy(bench->shooter);
    record_free(&bench->record);
    unknowns_free(&bench->unknowns);
    setup_destroy(bench->setup);
}

static void take_row(void *context, size_t row, const double *values, const double *derivatives)
{
    Bench *bench = context;
    bench->values[row] = *values;
    memcpy(bench->derivatives[row], derivatives, bench->width * sizeof(double));
}

/* Shoots from the settings, with one variable moved in a way that the constraints allow. */
static ShotStatus shoot(Bench *bench, size_t varied, double change)
{
    double state[MAX_WIDTH], values[MAX_WIDTH];
    for (size_t i = 0; i < bench->size; i++)
        state[i] = bench->setup->start[i] + change * bench->tangent[i * bench->width + varied];
    for (size_t j = 0; j < bench->unknowns.count; j++)
        values[j] = bench->unknowns.guesses[j] + (bench->size + j == varied ? change : 0);
    assert_true(unknowns_expand(&bench->unknowns, values, shooter_parameters(bench->shooter)));
    const Shot shot = {.end = ROWS,
                       .state = state,
                       .tangent = change == 0 ? bench->tangent : NULL,
                       .differentiates = change == 0,
                       .on_row = take_row,
                       .context = bench};
    Error error;
    return shooter_shoot(bench->shooter, &shot, &error);
}

static void check_against_differences(const char *model, const char *settings, size_t count)
{
    const double change = 1e-6;
    Bench bench;
    bench_open(&bench, model, settings, count);
    assert_int_equal(shoot(&bench, 0, 0), SHOT_DONE);
    double exact[ROWS][MAX_WIDTH], ahead[ROWS];
    memcpy(exact, bench.derivatives, sizeof exact);
    for (size_t varied = 0; varied < bench.width; varied++) {
        assert_int_equal(shoot(&bench, varied, change), SHOT_DONE);
        memcpy(ahead, bench.values, sizeof ahead);
        assert_int_equal(shoot(&bench, varied, -change), SHOT_DONE);
        double largest = 0;
        for (size_t row = 0; row < ROWS; row++) {
            assert_near(exact[row][varied], (ahead[row] - bench.values[row]) / (2 * change), 1e-3);
            largest = fmax(largest, fabs(exact[row][varied]));
        }
        assert_true(varied < bench.size || largest > 0.01);
    }
    bench_close(&bench);
}

TEST(an_oscillators_derivatives_are_those_of_its_cosine)
{
    Bench bench;
    bench_open(&bench, "param w = 5\ncoord x = 2\nkinetic x'^2/2\npotential w^2*x^2/2\n", "", 1);
    assert_int_equal(shoot(&bench, 0, 0), SHOT_DONE);
    for (size_t row = 0; row < ROWS; row++) {
        const double t = bench.times[row];
        assert_near(bench.values[row], 2 * cos(5 * t), 1e-9);
        assert_near(bench.derivatives[row][0], cos(5 * t), 2e-4);
        assert_near(bench.derivatives[row][1], sin(5 * t) / 5, 2e-4);
        assert_near(bench.derivatives[row][2], -2 * t * sin(5 * t), 1e-3);
    }
    bench_close(&bench);
}

TEST(a_parameter_that_follows_an_unknown_is_differentiated_with_it)
{
    check_against_differences("param l = 0.7\nparam I = l^2\nparam k = 1\nangle a = 1\n"
                              "kinetic I*a'^2/2\npotential -k*cos(a)\n",
                              "k=9*l*I", 1);
}

TEST(derivatives_cross_impacts_on_a_moving_wall)
{
    check_against_differences("param e = 0.8\nparam g = 9.81\nparam a = 0.05\ncoord y = 1\n"
                              "kinetic y'^2/2\npotential g*y\n"
                              "contact y >= a*sin(3*t), restitution = e\n",
                              "", 3);
}

TEST(derivatives_cross_an_impact_while_another_contact_rests)
{
    check_against_differences("param e = 0.6\nparam s = 0.5\ncoord x = 1\ncoord y = 0.5\n"
                              "kinetic (x'^2 + y'^2)/2\npotential 9*y\ncontact y >= s*x\n"
                              "contact x >= 0, restitution = e\n",
                              "", 1);
}

TEST(derivatives_follow_dry_friction_as_it_reverses_sticks_and_breaks_away)
{
    check_against_differences("param f = 2\nparam s = 3\nparam k = 30\ncoord x = 0.2\n"
                              "start x' = 0.3\nkinetic x'^2/2\npotential k*(x - t^4/20)^2/2\n"
                              "friction x, sliding = f, static = s, load = 1\n",
                              "", 3);
}

TEST(derivatives_keep_to_a_constraint_that_has_an_unknown_in_it)
{
    check_against_differences(
        "param l = 1\nparam g = 9.81\ncoord x = 0.6\ncoord y = -0.8\n"
        "kinetic (x'^2 + y'^2)/2\npotential g*y\nconstraint x^2 + y^2 = l^2\n",
        "", 2);
}

TEST(derivatives_pass_the_knots_of_a_measured_input)
{
    check_against_differences("param m = 0.5\nparam f = 1\ncoord x = 0\nstart x' = 0.2\n"
                              "input F = 0\nkinetic m*x'^2/2\nforce x = F + 0.5\n"
                              "friction x, sliding = f, load = 1\n",
                              "", 2);
}

TEST(a_force_that_jumps_with_the_state_is_known_to_have_no_exact_derivatives)
{
    Bench bench;
    bench_open(&bench, "param k = 2\ncoord x = 1\nkinetic x'^2/2\nforce x = -k*sign(x)\n", "", 1);
    assert_int_equal(shoot(&bench, 0, 0), SHOT_INEXACT);
    bench_close(&bench);
}
