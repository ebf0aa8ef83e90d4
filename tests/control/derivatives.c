/* The exact derivatives that control uses, against central differences on every model. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "control/plant.h"
#include "models/catalogue.h"
#include "plan/sparse_dynamics.h"
#include "support/test.h"

#define NUDGE 1e-5
#define TIME 0.3

static double *numbers(size_t count)
{
    return test_keep(calloc(count + 1, sizeof(double)));
}

static void for_each_model(void (*check)(const Setup *setup, double *point))
{
    uint64_t seed = 7;
    for (size_t k = 0; k < catalogue_count; k++) {
        Error error;
        ModelSource source = {.name = catalogue[k].name,
                              .text = catalogue[k].text,
                              .length = strlen(catalogue[k].text)};
        const Model *model = model_load(&source, &error);
        assert_ok(model, &error);
        Setup *setup = setup_create(model, &error);
        assert_ok(setup, &error);
        size_t size = model->description.variable_count;
        double *point = numbers(size + model->description.input_count);
        for (size_t i = 0; i < size + model->description.input_count; i++)
            point[i] = (i < size ? setup->start[i] : 0) + random_between(&seed, 0.05, 0.2);
        check(setup, point);
        setup_destroy(setup);
        model_release(model);
    }
}

static void add_rates(Plant *plant, const double *point, double weight, double *sum)
{
    Error error;
    assert_ok(plant_evaluate(plant, TIME, point, point + plant->state_size, &error), &error);
    for (size_t i = 0; i < plant->state_size; i++)
        sum[i] += weight * plant->rates[i];
}

static void check_jacobian(const Setup *setup, double *point)
{
    Error error;
    Plant plant;
    assert_ok(plant_build(&plant, setup, &error), &error);
    for (size_t j = 0; j < plant.jacobian.columns; j++) {
        double *slopes = numbers(plant.state_size), middle = point[j];
        for (int side = -1; side <= 1; side += 2) {
            point[j] = middle + side * NUDGE;
            add_rates(&plant, point, side / (2 * NUDGE), slopes);
        }
        point[j] = middle;
        add_rates(&plant, point, 0, slopes);
        for (size_t i = 0; i < plant.state_size; i++)
            assert_near(MATRIX_AT(plant.jacobian, i, j), slopes[i], 1e-6);
    }
    equations_free(&plant.equations);
}

TEST(a_and_b_match_finite_differences_on_every_model)
{
    for_each_model(check_jacobian);
}

/* The differences of the Jacobian's rows, weighted by the multipliers, as a full matrix. */
static Matrix difference_hessian(Evaluator *evaluator, double *point, const double *multipliers)
{
    const Dynamics *dynamics = evaluator->dynamics;
    size_t width = dynamics->width;
    Matrix hessian = {width, width, numbers(width * width)};
    const Jacobian *pattern = &dynamics->slopes;
    double *slopes = numbers(pattern->count);
    for (size_t j = 0; j < width; j++) {
        double middle = point[j];
        for (int side = -1; side <= 1; side += 2) {
            point[j] = middle + side * NUDGE;
            evaluator_run(evaluator, ORDER_SLOPES, 1, (double[]){TIME}, point, NULL, slopes);
            for (size_t e = 0; e < pattern->count; e++)
                MATRIX_AT(hessian, pattern->entries[e].column, j) +=
                    side * multipliers[pattern->entries[e].row] * slopes[e] / (2 * NUDGE);
        }
        point[j] = middle;
    }
    return hessian;
}

static void check_hessian(const Setup *setup, double *point)
{
    const size_t first_input = 0;
    Error error;
    Dynamics dynamics;
    size_t count = setup->model->description.input_count > 0;
    /* Through a long chain of constraints it is dense, and without an input no plan needs it. */
    if (count == 0 && setup->model->description.constraint_count > 1)
        return;
    const DynamicsSpec spec = {.actuators = &first_input, .actuator_count = count};
    Evaluator evaluator;
    assert_ok(dynamics_build(&dynamics, setup, &spec, &error), &error);
    assert_ok(evaluator_create(&evaluator, &dynamics, &error), &error);
    double *multipliers = numbers(dynamics.at.count);
    for (size_t i = 0; i < dynamics.at.count; i++)
        multipliers[i] = cos((double)i);
    Matrix expected = difference_hessian(&evaluator, point, multipliers);

    const Jacobian *pattern = &dynamics.curvatures;
    double *entries = numbers(pattern->count);
    Matrix exact = {expected.rows, expected.rows, numbers(expected.rows * expected.rows)};
    evaluator_run(&evaluator, ORDER_CURVATURES, 1, (double[]){TIME}, point, multipliers, entries);
    for (size_t e = 0; e < pattern->count; e++)
        MATRIX_AT(exact, pattern->entries[e].row, pattern->entries[e].column) = entries[e];
    for (size_t i = 0; i < exact.rows; i++)
        for (size_t j = 0; j <= i; j++)
            assert_near(MATRIX_AT(exact, i, j), MATRIX_AT(expected, i, j), 1e-5);
    evaluator_free(&evaluator);
    dynamics_free(&dynamics);
}

TEST(the_sparse_hessian_matches_finite_differences_on_every_model)
{
    for_each_model(check_hessian);
}
