#include "contact/linear.h"

#include <math.h>

/* Of a row whose largest entry was 1. */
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
        if (fabs(vector[i]) > largest)
            largest = fabs(vector[i]);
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

static bool eliminate_column(double *matrix, size_t size, double *vectors, size_t count, size_t k)
{
    size_t best = k;
    for (size_t i = k + 1; i < size; i++)
        if (fabs(matrix[i * size + k]) > fabs(matrix[best * size + k]))
            best = i;
    if (!(fabs(matrix[best * size + k]) > SMALLEST_PIVOT))
        return false;
    for (size_t j = k; j < size; j++)
        swap(&matrix[k * size + j], &matrix[best * size + j]);
    for (size_t v = 0; v < count; v++)
        swap(&vectors[v * size + k], &vectors[v * size + best]);
    for (size_t i = k + 1; i < size; i++) {
        const double factor = -matrix[i * size + k] / matrix[k * size + k];
        if (factor == 0)
            continue;
        linear_add_scaled(matrix + i * size + k, factor, matrix + k * size + k, size - k);
        for (size_t v = 0; v < count; v++)
            vectors[v * size + i] += factor * vectors[v * size + k];
    }
    return true;
}

bool linear_solve(double *matrix, size_t size, double *vectors, size_t count)
{
    scale_rows(matrix, size, vectors, count);
    for (size_t k = 0; k < size; k++)
        if (!eliminate_column(matrix, size, vectors, count, k))
            return false;
    for (double *x = vectors; x < vectors + count * size; x += size)
        for (size_t i = size; i-- > 0;) {
            const double *row = matrix + i * size;
            x[i] = (x[i] - linear_dot(row + i + 1, x + i + 1, size - i - 1)) / row[i];
        }
    return true;
}
