/* Least squares on the logarithms of the entries (Curtis and Reid, 1972). Unlike Osborne's
 * iteration it also settles the entries that lie on no cycle, as those of a free cart do. */
#include "control/balance.h"

#include <math.h>

#include "base/linear.h"

/* Picks one of the solutions that are equally good. */
#define RIDGE 1e-9

double *balance_units(Arena *arena, Matrix a)
{
    /* The unknowns are the exponent of each unit, and then that of the common factor. */
    const size_t count = a.rows + 1;
    Matrix normal = matrix_zero(arena, count, count), factors = matrix_zero(arena, count, count);
    double *units = ARENA_NEW(arena, double, count);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.rows; j++) {
            if (!isnormal(MATRIX_AT(a, i, j)))
                continue;
            const size_t unknowns[] = {i, j, a.rows};
            const double signs[] = {1, -1, 1}, exponent = log2(fabs(MATRIX_AT(a, i, j)));
            for (size_t k = 0; k < 3; k++) {
                units[unknowns[k]] += signs[k] * exponent;
                for (size_t l = 0; l < 3; l++)
                    MATRIX_AT(normal, unknowns[k], unknowns[l]) += signs[k] * signs[l];
            }
        }
    const bool solvable = cholesky_factor(normal.entries, count, RIDGE, factors.entries) == count;
    if (solvable)
        cholesky_solve(factors.entries, count, units);
    for (size_t i = 0; i < a.rows; i++)
        units[i] = solvable ? exp2(round(units[i])) : 1;
    return units;
}

Matrix balance_apply(Arena *arena, Matrix a, const double *rows, const double *columns)
{
    Matrix result = matrix_zero(arena, a.rows, a.columns);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++)
            MATRIX_AT(result, i, j) =
                MATRIX_AT(a, i, j) * ((columns ? columns[j] : 1) / (rows ? rows[i] : 1));
    return result;
}
