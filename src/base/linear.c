#include "base/linear.h"

#include <math.h>

/* Of the terms that were taken from it, so that the unknowns' units do not matter. */
static const double SMALLEST_PIVOT = 1e-13;

double linear_dot(const double *a, const double *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

double linear_dot_size(const double *a, const double *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += fabs(a[i] * b[i]);
    return sum;
}

double linear_largest(const double *vector, size_t size)
{
    double largest = 0;
    for (size_t i = 0; i < size; i++)
        if (!(fabs(vector[i]) <= largest)) {
            if (isnan(vector[i]))
                return NAN;
            largest = fabs(vector[i]);
        }
    return largest;
}

void linear_add_scaled(double *sum, double factor, const double *vector, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum[i] += factor * vector[i];
}

static void swap(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

bool lu_factor(double *matrix, size_t size, size_t *swaps)
{
    for (size_t k = 0; k < size; k++) {
        double *pivot_row = matrix + k * size;
        size_t best = k;
        for (size_t i = k + 1; i < size; i++)
            if (fabs(matrix[i * size + k]) > fabs(matrix[best * size + k]))
                best = i;
        swaps[k] = best;
        for (size_t j = 0; best != k && j < size; j++)
            swap(&pivot_row[j], &matrix[best * size + j]);
        if (!(fabs(pivot_row[k]) > 0))
            return false;
        for (double *row = pivot_row + size; row < matrix + size * size; row += size)
            if (row[k] != 0) {
                row[k] /= pivot_row[k];
                linear_add_scaled(row + k + 1, -row[k], pivot_row + k + 1, size - k - 1);
            }
    }
    return true;
}

/* It goes column by column, so that the many zeros of a contact's gradient cost nothing. */
void lu_solve(const double *factors, size_t size, const size_t *swaps, double *vector)
{
    for (size_t k = 0; k < size; k++)
        swap(&vector[k], &vector[swaps[k]]);
    for (size_t k = 0; k < size; k++)
        if (vector[k] != 0)
            for (size_t i = k + 1; i < size; i++)
                vector[i] -= factors[i * size + k] * vector[k];
    for (size_t k = size; k-- > 0;)
        if (vector[k] != 0) {
            vector[k] /= factors[k * size + k];
            for (size_t i = 0; i < k; i++)
                vector[i] -= factors[i * size + k] * vector[k];
        }
}

size_t cholesky_factor(const double *matrix, size_t size, double shift, double *factors)
{
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++) {
            double sum = matrix[i * size + j] + (i == j ? shift : 0);
            for (size_t k = 0; k < j; k++)
                sum -= factors[i * size + k] * factors[j * size + k] * factors[k * size + k];
            factors[i * size + j] = i == j ? sum : sum / factors[j * size + j];
        }
        if (!(factors[i * size + i] > 0))
            return i;
    }
    return size;
}

void cholesky_substitute_back(const double *factors, size_t size, size_t count, double *vector)
{
    for (size_t i = count; i-- > 0;)
        for (size_t k = i + 1; k < count; k++)
            vector[i] -= factors[k * size + i] * vector[k];
}

void cholesky_solve(const double *factors, size_t size, double *vector)
{
    for (size_t i = 0; i < size; i++)
        for (size_t k = 0; k < i; k++)
            vector[i] -= factors[i * size + k] * vector[k];
    for (size_t i = 0; i < size; i++)
        vector[i] /= factors[i * size + i];
    cholesky_substitute_back(factors, size, size, vector);
}

/* Scales by powers of two, which round nothing. */
static void scale_rows(double *matrix, size_t size, double *vectors, size_t count)
{
    for (size_t i = 0; i < size; i++) {
        int exponent;
        frexp(linear_largest(matrix + i * size, size), &exponent);
        const double scale = ldexp(1, -exponent);
        for (size_t j = 0; j < size; j++)
            matrix[i * size + j] *= scale;
        for (size_t v = 0; v < count; v++)
            vectors[v * size + i] *= scale;
    }
}

bool linear_solve(double *matrix, size_t size, size_t *swaps, double *vectors, size_t count)
{
    scale_rows(matrix, size, vectors, count);
    if (!lu_factor(matrix, size, swaps))
        return false;
    for (size_t k = 0; k < size; k++) {
        double taken = 0;
        for (size_t j = 0; j < k; j++)
            taken += fabs(matrix[k * size + j] * matrix[j * size + k]);
        if (!(fabs(matrix[k * size + k]) > SMALLEST_PIVOT * taken))
            return false;
    }
    for (size_t v = 0; v < count; v++)
        lu_solve(matrix, size, swaps, vectors + v * size);
    return true;
}
