#include "mechanics/solve.h"

/* Each pivot is divided into once, and the graph shares that reciprocal among its uses. */
static Expr over_pivot(Graph *graph, Expr value, Expr pivot)
{
    return expr_mul(graph, value, expr_div(graph, EXPR_ONE, pivot));
}

/* In a Taylor series a square costs half a product, and a constant factor next to nothing. */
static Expr squared_over_pivot(Graph *graph, Expr value, Expr pivot)
{
    if (expr_is_constant(graph, pivot, NULL))
        return over_pivot(graph, expr_mul(graph, value, value), pivot);
    return expr_mul(graph, over_pivot(graph, value, pivot), value);
}

void ldl_factor(Graph *graph, Expr *matrix, size_t size)
{
    /* Above the diagonal, the matrix comes to hold D L'. */
    for (size_t k = 0; k < size; k++) {
        const Expr *pivot_row = &matrix[k * size];
        for (size_t i = k + 1; i < size; i++) {
            Expr *row = &matrix[i * size];
            row[k] = over_pivot(graph, pivot_row[i], pivot_row[k]);
            row[i] = expr_sub(graph, row[i], squared_over_pivot(graph, pivot_row[i], pivot_row[k]));
            for (size_t j = i + 1; j < size && row[k] != EXPR_ZERO; j++)
                row[j] = expr_sub(graph, row[j], expr_mul(graph, row[k], pivot_row[j]));
        }
    }
}

void ldl_solve(Graph *graph, const Expr *factors, size_t size, Expr *vector)
{
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++)
            vector[i] =
                expr_sub(graph, vector[i], expr_mul(graph, factors[i * size + j], vector[j]));
    for (size_t i = size; i-- > 0;) {
        Expr pivot = factors[i * size + i];
        /* No row lies below the last pivot to share its reciprocal. */
        bool unshared = i == size - 1 && !expr_is_constant(graph, pivot, NULL);
        vector[i] =
            unshared ? expr_div(graph, vector[i], pivot) : over_pivot(graph, vector[i], pivot);
        for (size_t j = i + 1; j < size; j++)
            vector[i] =
                expr_sub(graph, vector[i], expr_mul(graph, factors[j * size + i], vector[j]));
    }
}
