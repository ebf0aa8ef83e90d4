#include "control/regulator.h"

#include <math.h>

#include "support/test.h"

static void need_lapacke(void)
{
    Error error;
    if (!factor_available(&error))
        skip();
}

static Matrix random_matrix(Arena *arena, size_t rows, size_t columns, uint64_t *seed)
{
    Matrix matrix = matrix_zero(arena, rows, columns);
    for (size_t i = 0; i < matrix.rows * matrix.columns; i++)
        matrix.entries[i] = random_between(seed, -2, 2);
    return matrix;
}

TEST(sampling_an_oscillator_gives_a_rotation)
{
    Arena arena = {0};
    double a[] = {0, 1, -1, 0}, b[] = {0, 1};
    LinearSystem sampled = linear_increments(&arena, (LinearSystem){{2, 2, a}, {2, 1, b}}, 30);
    assert_near(MATRIX_AT(sampled.a, 0, 0), cos(30) - 1, 1e-13);
    assert_near(MATRIX_AT(sampled.a, 0, 1), sin(30), 1e-13);
    assert_near(MATRIX_AT(sampled.b, 0, 0), 1 - cos(30), 1e-13);
    arena_free(&arena);
}

TEST(the_gain_of_a_double_integrator_has_its_closed_form)
{
    need_lapacke();
    double a[] = {0, 1, 0, 0}, b[] = {0, 1};
    for (int power = -10; power <= 10; power += 5) {
        Arena arena = {0};
        Error error;
        Regulator regulator;
        const double q[] = {1, 3}, r = pow(10, power);
        assert_ok(regulator_design(&arena, (LinearSystem){{2, 2, a}, {2, 1, b}},
                                   (Weights){.state = q, .input = &r}, 0, &regulator, &error),
                  &error);
        assert_near(regulator.gain.entries[0] * sqrt(r), 1, 1e-6);
        assert_near(regulator.gain.entries[1] / sqrt(3 / r + 2 / sqrt(r)), 1, 1e-6);
        arena_free(&arena);
    }
}

/* The closed loop's Lyapunov equation, which holds only if P is the true cost of K. */
static double riccati_residual(Arena *arena, LinearSystem system, Weights weights, double period,
                               const Regulator *regulator)
{
    if (period > 0) {
        system = linear_increments(arena, system, period);
        system.a = matrix_sum(arena, system.a, 1, matrix_identity(arena, system.a.rows));
    }
    Matrix gain = regulator->gain, cost = regulator->cost;
    Matrix closed = matrix_sum(arena, system.a, -1, matrix_product(arena, system.b, gain));
    Matrix effort = matrix_product(arena, matrix_diagonal(arena, weights.input, gain.rows), gain);
    Matrix running = matrix_sum(arena, matrix_diagonal(arena, weights.state, cost.rows), 1,
                                matrix_product(arena, matrix_transposed(arena, gain), effort));
    Matrix half = matrix_product(arena, matrix_transposed(arena, closed), cost);
    Matrix change = period > 0 ? matrix_sum(arena, matrix_product(arena, half, closed), -1, cost)
                               : matrix_sum(arena, half, 1, matrix_transposed(arena, half));
    return matrix_largest(matrix_sum(arena, change, period > 0 ? period : 1, running)) /
           matrix_largest(cost);
}

TEST(random_regulators_satisfy_their_riccati_equations)
{
    need_lapacke();
    const double q[] = {1, 0.1, 5, 2, 30, 1}, r[] = {0.5, 2}, periods[] = {0, 0.001, 0.2};
    uint64_t seed = 11;
    for (size_t trial = 0; trial < 90; trial++) {
        Arena arena = {0};
        Error error;
        Regulator regulator;
        size_t size = 1 + random_bits(&seed) % 6;
        LinearSystem system = {.a = random_matrix(&arena, size, size, &seed)};
        system.b = random_matrix(&arena, size, 1 + trial % 2, &seed);
        double period = periods[trial % 3];
        assert_ok(regulator_design(&arena, system, (Weights){.state = q, .input = r}, period,
                                   &regulator, &error),
                  &error);
        assert_near(
            riccati_residual(&arena, system, (Weights){.state = q, .input = r}, period, &regulator),
            0, 1e-7);
        arena_free(&arena);
    }
}

TEST(a_fixed_pole_is_allowed_only_if_it_is_stable)
{
    need_lapacke();
    Arena arena = {0};
    Error error;
    Regulator regulator;
    /* The input moves the sum of the two states, and their difference has the pole -3. */
    double a[] = {-1, 2, 2, -1}, b[] = {1, 1};
    const double ones[] = {1, 1};
    LinearSystem system = {{2, 2, a}, {2, 1, b}};
    assert_ok(regulator_design(&arena, system, (Weights){.state = ones, .input = ones}, 0,
                               &regulator, &error),
              &error);
    assert_near(regulator.poles.values[1].real, -3, 1e-12);
    b[1] = -1;
    assert_false(regulator_design(&arena, system, (Weights){.state = ones, .input = ones}, 0,
                                  &regulator, &error));
    assert_contains(error.message, "unstabilisable: no input can move its pole at 1");
    arena_free(&arena);
}
