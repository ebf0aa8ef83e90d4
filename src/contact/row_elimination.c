#include "contact/row_elimination.h"

#include <string.h>

bool row_elimination_start(RowElimination *rows, Graph *graph, size_t capacity, size_t coordinates,
                           int passes, Arena *arena)
{
    *rows = (RowElimination){
        .graph = graph,
        .coordinates = coordinates,
        .capacity = capacity,
        .passes = passes,
        .rows = ARENA_NEW(arena, size_t, capacity),
        .gradients = ARENA_NEW(arena, Expr, (capacity * coordinates)),
        .mobilities = ARENA_NEW(arena, Expr, (capacity * coordinates)),
        .pivots = ARENA_NEW(arena, Expr, capacity),
        .gradient_shares = ARENA_NEW(arena, Expr, (capacity * capacity)),
        .mobility_shares = ARENA_NEW(arena, Expr, (capacity * capacity)),
        .offsets = ARENA_NEW(arena, Expr, capacity),
    };
    return !arena->failed;
}

static void subtract(Graph *graph, Expr *vector, Expr share, const Expr *other, size_t size)
{
    for (size_t i = 0; share != EXPR_ZERO && i < size; i++)
        if (other[i] != EXPR_ZERO)
            vector[i] = expr_sub(graph, vector[i], expr_mul(graph, share, other[i]));
}

/* (sum + a . b) over a row's pivot, whose reciprocal the graph shares. */
static Expr share_of(const RowElimination *rows, size_t k, Expr sum, const Expr *a, const Expr *b)
{
    Graph *graph = rows->graph;
    return expr_mul(graph, expr_add_dot(graph, sum, a, b, rows->coordinates),
                    expr_div(graph, EXPR_ONE, rows->pivots[k]));
}

void row_elimination_add(RowElimination *rows, size_t row, const Expr *gradient,
                         const Expr *mobility)
{
    Graph *graph = rows->graph;
    const size_t n = rows->coordinates, k = rows->count++;
    Expr *left = memcpy(rows->gradients + k * n, gradient, n * sizeof *left);
    Expr *motion = memcpy(rows->mobilities + k * n, mobility, n * sizeof *motion);
    Expr *taken = rows->gradient_shares + k * rows->capacity;
    Expr *moved = rows->mobility_shares + k * rows->capacity;
    for (int pass = 0; pass < rows->passes; pass++)
        for (size_t j = 0; j < k; j++) {
            const Expr *its_gradient = rows->gradients + j * n;
            const Expr *its_mobility = rows->mobilities + j * n;
            const Expr take = share_of(rows, j, EXPR_ZERO, left, its_mobility);
            const Expr move = share_of(rows, j, EXPR_ZERO, its_gradient, motion);
            subtract(graph, left, take, its_gradient, n);
            subtract(graph, motion, move, its_mobility, n);
            taken[j] = pass ? expr_add(graph, taken[j], take) : take;
            moved[j] = pass ? expr_add(graph, moved[j], move) : move;
        }
    rows->rows[k] = row;
    rows->pivots[k] = expr_add_dot(graph, EXPR_ZERO, left, motion, n);
}

void row_elimination_solve(const RowElimination *rows, const Expr *offsets, Expr *motion,
                           Expr *forces)
{
    Graph *graph = rows->graph;
    const size_t n = rows->coordinates;
    for (size_t k = 0; k < rows->count; k++) {
        const Expr taken = expr_add_dot(
            graph, EXPR_ZERO, rows->gradient_shares + k * rows->capacity, rows->offsets, k);
        rows->offsets[k] = offsets ? expr_sub(graph, offsets[rows->rows[k]], taken) : EXPR_ZERO;
        const Expr pull = share_of(rows, k, rows->offsets[k], rows->gradients + k * n, motion);
        subtract(graph, motion, pull, rows->mobilities + k * n, n);
        if (forces)
            forces[rows->rows[k]] = expr_neg(graph, pull);
    }
    for (size_t k = rows->count; forces && k-- > 0;)
        for (size_t j = 0; j < k; j++)
            subtract(graph, forces + rows->rows[j], rows->mobility_shares[k * rows->capacity + j],
                     forces + rows->rows[k], 1);
}

Expr row_elimination_lone_pivot(const RowElimination *rows, size_t row)
{
    size_t k = 0;
    while (k < rows->count && rows->rows[k] != row)
        k++;
    if (k == rows->count)
        return EXPR_NONE;
    for (size_t j = 0; j < rows->count; j++) {
        const size_t entry = j < k ? k * rows->capacity + j : j * rows->capacity + k;
        if (j != k && (rows->gradient_shares[entry] != EXPR_ZERO ||
                       rows->mobility_shares[entry] != EXPR_ZERO))
            return EXPR_NONE;
    }
    return rows->pivots[k];
}
