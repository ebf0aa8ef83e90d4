#include "base/sparse.h"

#include "support/test.h"

enum { SIZE = 70, PAIRS = 120 };

TEST(a_sparse_solve_undoes_a_product)
{
    uint64_t seed = 3;
    IndexPair pairs[PAIRS];
    for (size_t i = 0; i < PAIRS; i++)
        pairs[i] = (IndexPair){random_bits(&seed) % SIZE, random_bits(&seed) % SIZE};
    Arena arena = {0};
    SparsePattern pattern;
    assert_true(sparse_analyse(&pattern, &arena, SIZE, SIZE, pairs, PAIRS));
    double *values = ARENA_NEW(&arena, double, pattern.count);
    assert_non_null(values);
    double solution[SIZE], product[SIZE], inverses[SIZE], least[SIZE] = {0};
    for (size_t i = 0; i < SIZE; i++) {
        values[i] = i % 2 ? 10 : -10;
        solution[i] = random_between(&seed, -1, 1);
        product[i] = values[i] * solution[i];
    }
    for (const IndexPair *pair = pairs; pair < pairs + PAIRS; pair++) {
        const double value = random_between(&seed, -1, 1);
        values[sparse_place(&pattern, pair->row, pair->column)] += value;
        product[pair->row] += value * solution[pair->column];
        if (pair->row != pair->column)
            product[pair->column] += value * solution[pair->row];
    }
    sparse_factor(&pattern, values, least, inverses);
    sparse_solve(&pattern, values, inverses, product);
    for (size_t i = 0; i < SIZE; i++)
        assert_near(product[i], solution[i], 1e-14);
    arena_free(&arena);
}

/* In the order given, eliminating the hub first would fill in everything. */
TEST(a_star_is_eliminated_without_fill)
{
    IndexPair pairs[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        pairs[i] = (IndexPair){0, i};
    Arena arena = {0};
    SparsePattern pattern;
    assert_true(sparse_analyse(&pattern, &arena, SIZE, SIZE, pairs, SIZE));
    assert_int_equal(pattern.count, 2 * SIZE - 1);
    /* As multipliers, the tips must wait for the hub. */
    assert_true(sparse_analyse(&pattern, &arena, SIZE, 1, pairs, SIZE));
    assert_int_equal(pattern.order[0], 0);
    arena_free(&arena);
}
