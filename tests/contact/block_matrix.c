#include "contact/block_matrix.h"

#include "support/test.h"

enum { SIZE = 70, PAIRS = 120 };

/* Fills a block at random, and adds its product with the solution to the right-hand side. */
static void add_block(PairBlock *block, uint64_t *seed, double diagonal, Pair solution, Pair *side)
{
    for (size_t i = 0; i < 2; i++)
        for (size_t j = 0; j < 2; j++) {
            const double entry = random_between(seed, -1, 1) + (i == j ? diagonal : 0);
            block->rows[i].at[j] += entry;
            side->at[i] += entry * solution.at[j];
        }
}

TEST(a_block_matrix_gives_back_the_solution_that_made_its_right_hand_side)
{
    uint64_t seed = 15;
    IndexPair pairs[PAIRS];
    for (size_t k = 0; k < PAIRS; k++)
        pairs[k] = (IndexPair){random_bits(&seed) % SIZE, random_bits(&seed) % SIZE};
    Arena arena = {0};
    BlockMatrix matrix;
    assert_true(block_matrix_analyse(&matrix, &arena, SIZE, pairs, PAIRS));
    for (int trial = 0; trial < 3; trial++) {
        Pair solution[SIZE], vector[SIZE] = {0};
        block_matrix_clear(&matrix);
        for (size_t i = 0; i < SIZE; i++) {
            solution[i] = (Pair){{random_between(&seed, -1, 1), random_between(&seed, -1, 1)}};
            add_block(block_matrix_at(&matrix, i, i), &seed, 10, solution[i], &vector[i]);
        }
        for (size_t k = 0; k < PAIRS; k++) {
            const size_t i = pairs[k].row, j = pairs[k].column;
            add_block(block_matrix_at(&matrix, i, j), &seed, 0, solution[j], &vector[i]);
            add_block(block_matrix_at(&matrix, j, i), &seed, 0, solution[i], &vector[j]);
        }
        assert_true(block_matrix_factor(&matrix));
        block_matrix_solve(&matrix, vector);
        for (size_t i = 0; i < SIZE; i++)
            for (size_t k = 0; k < 2; k++)
                assert_near(vector[i].at[k], solution[i].at[k], 1e-14);
    }
    block_matrix_clear(&matrix);
    assert_false(block_matrix_factor(&matrix));
    arena_free(&arena);
}
