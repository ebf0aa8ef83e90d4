#include "ode/lu.h"

#include <math.h>

static void swap(double *a, double *b)
{
    const double first = *a;
    *a = *b;
    *b = first;
}

bool lu_factor(double *matrix, size_t size, size_t *swaps)
{
    for (size_t k = 0; k < size; k++) {
        size_t best = k;
        for (size_t row = k + 1; row < size; row++)
            if (fabs(matrix[row * size + k]) > fabs(matrix[best * size + k]))
                best = row;
        swaps[k] = best;
        for (size_t column = 0; best != k && column < size; column++)
            swap(&matrix[k * size + column], &matrix[best * size + column]);
        if (!(fabs(matrix[k * size + k]) > 0))
            return false;
        for (size_t row = k + 1; row < size; row++) {
            const double factor = matrix[row * size + k] /= matrix[k * size + k];
            for (size_t column = k + 1; factor != 0 && column < size; column++)
                matrix[row * size + column] -= factor * matrix[k * size + column];
        }
    }
    return true;
}

void lu_solve(const double *factors, size_t size, const size_t *swaps, double *vector)
{
    for (size_t row = 0; row < size; row++) {
        swap(&vector[row], &vector[swaps[row]]);
        for (size_t column = 0; column < row; column++)
            vector[row] -= factors[row * size + column] * vector[column];
    }
    for (size_t row = size; row-- > 0;) {
        for (size_t column = row + 1; column < size; column++)
            vector[row] -= factors[row * size + column] * vector[column];
        vector[row] /= factors[row * size + row];
    }
}
