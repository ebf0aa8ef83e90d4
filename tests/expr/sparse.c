#include "expr/sparse.h"

#include "expr/calculus.h"
#include "support/random_graph.h"
#include "support/test.h"

TEST(a_sparse_jacobian_has_the_nodes_of_one_derivative_at_a_time)
{
    uint64_t seed = 14;
    for (int round = 0; round < 20; round++) {
        RandomGraph random;
        random_graph_build(&random, &seed);
        const JacobianPart part = round % 2 ? JACOBIAN_UPPER_TRIANGLE : JACOBIAN_WHOLE;
        /* The last results are the deepest, and share the most. */
        const size_t count = round % 2 ? RANDOM_ARGUMENTS : RANDOM_RESULTS;
        const Expr *exprs = random.results + RANDOM_RESULTS - count;
        SparseRow rows[RANDOM_RESULTS];
        Arena arena = {0};
        expr_jacobian(random.graph, exprs, count, SYMBOL_PARAMETER, part, &arena, rows);
        for (size_t i = 0; i < count; i++) {
            size_t nonzeros = 0;
            for (size_t j = part == JACOBIAN_WHOLE ? 0 : i; j < RANDOM_ARGUMENTS; j++) {
                const Expr expected =
                    expr_differentiate(random.graph, exprs[i], random.arguments[j]);
                assert_int_equal(sparse_entry(rows[i], j), expected);
                nonzeros += expected != EXPR_ZERO;
            }
            assert_int_equal(rows[i].count, nonzeros);
        }
        arena_free(&arena);
        graph_destroy(random.graph);
    }
}
