#include "contact/complementarity.h"

#include <math.h>

#include "base/linear.h"
#include "support/test.h"

enum { MAX_ROWS = 9, RANK = 4 };

/* Rows of small whole numbers in few dimensions are often redundant, and often tie. */
static void make_problem(Complementarity *problem, uint64_t *seed, double rows[][RANK])
{
    const size_t size = problem->size = 1 + random_bits(seed) % MAX_ROWS;
    double motion[RANK];
    for (size_t k = 0; k < RANK; k++)
        motion[k] = floor(random_between(seed, -2, 3));
    for (size_t i = 0; i < size; i++) {
        for (size_t k = 0; k < RANK; k++)
            rows[i][k] = floor(random_between(seed, -1, 2));
        const bool two_sided = random_bits(seed) % 4 == 0;
        problem->high[i] = two_sided ? floor(random_between(seed, 0, 3)) : INFINITY;
        problem->low[i] = two_sided ? -problem->high[i] : 0;
        problem->offset[i] = linear_dot(rows[i], motion, RANK);
        problem->scale[i] = 1;
    }
    problem->jacobian = problem->mobility = rows[0];
}

TEST(redundant_and_degenerate_problems_are_solved_on_an_independent_basis)
{
    Arena arena = {0};
    Complementarity problem;
    complementarity_allocate(&problem, &arena, MAX_ROWS, RANK);
    uint64_t seed = 1;
    for (int trial = 0; trial < 5000; trial++) {
        double rows[MAX_ROWS][RANK];
        make_problem(&problem, &seed, rows);
        assert_true(complementarity_solve(&problem));
        size_t basic = 0;
        for (size_t i = 0; i < problem.size; i++) {
            const double x = problem.x[i];
            double w = problem.offset[i];
            for (size_t j = 0; j < problem.size; j++)
                w += linear_dot(rows[i], rows[j], RANK) * problem.x[j];
            assert_true(x >= problem.low[i] - 1e-10 && x <= problem.high[i] + 1e-10);
            assert_true(w <= 1e-10 || x == problem.low[i]);
            assert_true(w >= -1e-10 || x == problem.high[i]);
            basic += problem.status[i] == BASIC;
        }
        assert_true(basic <= RANK);
    }
    arena_free(&arena);
}

TEST(opposite_walls_that_both_close_have_no_solution)
{
    Arena arena = {0};
    Complementarity problem;
    complementarity_allocate(&problem, &arena, 2, 1);
    problem.jacobian = problem.mobility = (const double[]){1, -1};
    problem.size = 2;
    for (size_t i = 0; i < 2; i++) {
        problem.offset[i] = -1;
        problem.high[i] = INFINITY;
    }
    assert_false(complementarity_solve(&problem));
    arena_free(&arena);
}
