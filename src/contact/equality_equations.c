/* The rows are made slightly soft, so that no pivot is ever zero, and the softness is taken back by
 * the proximal iteration of the augmented Lagrangian method (Bayo, Garcia de Jalon and Serna,
 * Computer Methods in Applied Mechanics and Engineering 71, 1988). */
#include "contact/equality_equations.h"

#include <string.h>

#include "mechanics/sparse_solve.h"

static void add_product(Graph *graph, Expr *sum, Expr a, Expr b)
{
    *sum = expr_add(graph, *sum, expr_mul(graph, a, b));
}

static void augment(const EqualityEquations *equations, size_t k)
{
    const EqualityLayout *layout = equations->given.layout;
    const SparseRow *row = equality_gradient(layout, k);
    const size_t *entries = layout->gradients[k];
    Expr *values = equations->factors;
    for (size_t a = 0; a < row->count; a++) {
        const Expr weighted = expr_mul(equations->graph, equations->weights[k], values[entries[a]]);
        for (size_t b = 0; b <= a; b++)
            add_product(equations->graph,
                        &values[sparse_place(&layout->pattern, row->columns[a], row->columns[b])],
                        weighted, values[entries[b]]);
    }
}

static void add_row(const EqualityEquations *equations, size_t k)
{
    Graph *graph = equations->graph;
    const EqualityLayout *layout = equations->given.layout;
    const Expr *tuning = equations->given.tuning + k;
    const Expr holds = tuning[TUNING_HOLDS * layout->rows];
    const Expr mobility = tuning[TUNING_MOBILITY * layout->rows];
    Expr *softness = &equations->softness[k];
    *softness = expr_mul(graph, expr_constant(graph, EQUALITY_ROUNDING), mobility);
    add_product(graph, softness, expr_constant(graph, EQUALITY_SOFTNESS),
                tuning[TUNING_STRENGTH * layout->rows]);
    /* A row that is set aside needs a pivot too, to divide its 0 by. */
    add_product(graph, softness, expr_sub(graph, EXPR_ONE, holds), mobility);
    equations->factors[layout->coordinates + k] = expr_neg(graph, *softness);
    equations->inverses[layout->coordinates + k] = holds;
    equations->weights[k] = layout->augmented ? expr_div(graph, holds, mobility) : EXPR_ZERO;
    if (layout->augmented)
        augment(equations, k);
}

bool equality_factor(EqualityEquations *equations, Graph *graph, const EqualityTerms *given,
                     const bool *stuck, Arena *arena)
{
    const EqualityLayout *layout = given->layout;
    const SparsePattern *pattern = &layout->pattern;
    *equations = (EqualityEquations){
        .graph = graph,
        .given = *given,
        .factors = arena_duplicate(arena, given->terms, pattern->count, sizeof(Expr)),
        .inverses = ARENA_NEW(arena, Expr, pattern->size),
        .softness = ARENA_NEW(arena, Expr, layout->rows),
        .weights = ARENA_NEW(arena, Expr, layout->rows),
        .unknowns = ARENA_NEW(arena, Expr, pattern->size)};
    if (arena->failed)
        return false;
    for (size_t k = 0; k < layout->rows; k++)
        add_row(equations, k);
    for (size_t i = 0; i < layout->coordinates; i++)
        equations->inverses[i] = stuck[i] ? EXPR_ZERO : EXPR_ONE;
    sparse_ldl_factor(graph, pattern, equations->factors, equations->inverses);
    for (size_t i = 0; i < layout->coordinates; i++)
        if (stuck[i])
            equations->factors[i] = EXPR_ONE;
    return true;
}

void equality_respond(const EqualityEquations *equations, bool whole, Expr *vector,
                      Expr *multipliers)
{
    Graph *graph = equations->graph;
    const EqualityLayout *layout = equations->given.layout;
    const size_t n = layout->coordinates;
    const Expr *bias = equations->given.terms + layout->bias;
    Expr *unknowns = equations->unknowns, *pulls = unknowns + n;
    for (int sweep = 0; sweep <= EQUALITY_SWEEPS; sweep++) {
        memcpy(unknowns, vector, n * sizeof *vector);
        for (size_t k = 0; k < layout->rows; k++) {
            Expr offset = whole ? bias[k] : EXPR_ZERO;
            if (sweep > 0)
                add_product(graph, &offset, equations->softness[k], pulls[k]);
            pulls[k] = expr_neg(graph, offset);
        }
        sparse_ldl_solve(graph, &layout->pattern, equations->factors, equations->inverses,
                         unknowns);
    }
    memcpy(vector, unknowns, n * sizeof *vector);
    for (size_t k = 0; multipliers && k < layout->rows; k++) {
        multipliers[k] = expr_neg(graph, pulls[k]);
        if (whole)
            add_product(graph, &multipliers[k], equations->weights[k], bias[k]);
    }
}

void equality_refine(const EqualityEquations *equations, Expr *accelerations)
{
    Graph *graph = equations->graph;
    const EqualityLayout *layout = equations->given.layout;
    const size_t n = layout->coordinates;
    const Expr *terms = equations->given.terms;
    Expr *unknowns = equations->unknowns;
    for (size_t i = 0; i < n; i++)
        unknowns[i] = EXPR_ZERO;
    for (size_t k = 0; k < layout->rows; k++) {
        const SparseRow *row = equality_gradient(layout, k);
        Expr miss = terms[layout->bias + k];
        for (size_t a = 0; a < row->count; a++)
            add_product(graph, &miss, terms[layout->gradients[k][a]],
                        accelerations[row->columns[a]]);
        unknowns[n + k] = expr_neg(graph, miss);
    }
    sparse_ldl_solve(graph, &layout->pattern, equations->factors, equations->inverses, unknowns);
    for (size_t i = 0; i < n; i++)
        accelerations[i] = expr_add(graph, accelerations[i], unknowns[i]);
}

Expr equality_add_forces(const EqualityEquations *equations, const Expr *multipliers, Expr *forces)
{
    const EqualityLayout *layout = equations->given.layout;
    const Expr *terms = equations->given.terms;
    for (size_t k = 0; k < layout->rows; k++) {
        const SparseRow *row = equality_gradient(layout, k);
        for (size_t a = 0; a < row->count; a++)
            add_product(equations->graph, &forces[row->columns[a]], multipliers[k],
                        terms[layout->gradients[k][a]]);
    }
    return expr_neg(equations->graph, expr_add_dot(equations->graph, EXPR_ZERO, multipliers,
                                                   terms + layout->wall_rate, layout->rows));
}
