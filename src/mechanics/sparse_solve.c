#include "mechanics/sparse_solve.h"

static void subtract_product(Graph *graph, Expr *sum, Expr a, Expr b)
{
    *sum = expr_sub(graph, *sum, expr_mul(graph, a, b));
}

void sparse_ldl_factor(Graph *graph, const SparsePattern *pattern, Expr *values, Expr *inverses)
{
    const size_t *other = pattern->other;
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t unknown = pattern->order[turn], end = pattern->first[turn + 1];
        if (inverses[unknown] != EXPR_ZERO)
            inverses[unknown] = expr_div(graph, inverses[unknown], values[unknown]);
        for (size_t a = pattern->first[turn]; a < end; a++) {
            const Expr factor = expr_mul(graph, values[a], inverses[unknown]);
            subtract_product(graph, &values[other[a]], factor, values[a]);
            for (size_t b = a + 1; b < end && factor != EXPR_ZERO; b++)
                subtract_product(graph, &values[sparse_place(pattern, other[a], other[b])], factor,
                                 values[b]);
            values[a] = factor;
        }
    }
}

void sparse_ldl_solve(Graph *graph, const SparsePattern *pattern, const Expr *factors,
                      const Expr *inverses, Expr *vector)
{
    for (size_t turn = 0; turn < pattern->size; turn++)
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            subtract_product(graph, &vector[pattern->other[a]], factors[a],
                             vector[pattern->order[turn]]);
    for (size_t turn = pattern->size; turn-- > 0;) {
        const size_t unknown = pattern->order[turn];
        vector[unknown] = expr_mul(graph, vector[unknown], inverses[unknown]);
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            subtract_product(graph, &vector[unknown], factors[a], vector[pattern->other[a]]);
    }
}
