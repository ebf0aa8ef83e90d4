#include "fit/normal.h"

#include <math.h>

#include "base/linear.h"

/* In standard deviations. With normal noise the loss then keeps 99% of the precision of squares. */
static const double CAUCHY_SCALE = 4;
static const double LOST_RESIDUAL = 1e8;
/* Well above the rounding of a sum of squares, so that a matrix without full rank still factors. */
static const double RIDGE = 1e-12;
/* A variable with this for its diagonal entry does not move. */
static const double HUGE_PIVOT = 1e300;

/* Cauchy's loss of a residual in standard deviations: its square, until it is several of them. */
static double cauchy_loss(double residual)
{
    const double size = fmin(fabs(residual), LOST_RESIDUAL) / CAUCHY_SCALE;
    return CAUCHY_SCALE * CAUCHY_SCALE * log(1 + size * size);
}

static void add_weighted(double *normal, size_t width, double residual, const double *derivatives,
                         double weight)
{
    double *entry = normal + 1 + width;
    for (size_t i = 0; i < width; i++) {
        const double weighted = weight * derivatives[i];
        normal[1 + i] += weighted * residual;
        for (size_t j = 0; j <= i; j++)
            entry[j] += weighted * derivatives[j];
        entry += i + 1;
    }
}

static bool is_sound(double residual, const double *derivatives, size_t width)
{
    return isfinite(residual) && isfinite(linear_dot(derivatives, derivatives, width));
}

void normal_add(double *normal, size_t width, double residual, const double *derivatives,
                double sigma)
{
    const bool sound = is_sound(residual, derivatives, width);
    const double size = residual / CAUCHY_SCALE;
    *normal += cauchy_loss(sound ? residual / sigma : INFINITY);
    if (sound)
        add_weighted(normal, width, residual, derivatives, 1 / (sigma * sigma + size * size));
}

void normal_add_square(double *normal, size_t width, double residual, const double *derivatives,
                       double sigma)
{
    const bool sound = is_sound(residual, derivatives, width);
    const double size = sound ? residual / sigma : LOST_RESIDUAL;
    *normal += size * size;
    if (sound)
        add_weighted(normal, width, residual, derivatives, 1 / (sigma * sigma));
}

Elimination elimination_create(Arena *arena, size_t size, size_t width)
{
    return (Elimination){size, width, ARENA_NEW(arena, double, (size * size)),
                         ARENA_NEW(arena, double, (size * size)), ARENA_NEW(arena, double, size)};
}

void elimination_factor(Elimination *elimination, const double *normal, double damping)
{
    const size_t size = elimination->size, width = elimination->width;
    double *matrix = elimination->matrix;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            matrix[i * size + j] = normal[normal_entry(width, i, j)];
        matrix[i * size + i] *= 1 + RIDGE + damping;
    }
    for (size_t tries = 0; tries <= size; tries++) {
        const size_t failed = cholesky_factor(matrix, size, 0, elimination->factors);
        if (failed == size)
            return;
        for (size_t j = 0; j < size; j++)
            matrix[failed * size + j] = matrix[j * size + failed] = 0;
        matrix[failed * size + failed] = HUGE_PIVOT;
    }
}

void elimination_reduce(Elimination *elimination, const double *normal, double *reduced)
{
    const size_t size = elimination->size, width = elimination->width, rest = width - size;
    double *solution = elimination->vector;
    *reduced += *normal;
    for (size_t j = 0; j < rest; j++) {
        const double *coupling = normal + normal_entry(width, size + j, 0);
        for (size_t i = 0; i < size; i++)
            solution[i] = coupling[i];
        cholesky_solve(elimination->factors, size, solution);
        reduced[1 + j] += normal[1 + size + j] - linear_dot(solution, normal + 1, size);
        for (size_t k = 0; k <= j; k++)
            reduced[normal_entry(rest, j, k)] +=
                coupling[size + k] -
                linear_dot(solution, normal + normal_entry(width, size + k, 0), size);
    }
}

double elimination_step(Elimination *elimination, const double *normal, double share, double *step)
{
    const size_t size = elimination->size, width = elimination->width;
    double *descent = elimination->vector;
    for (size_t i = 0; i < size; i++) {
        descent[i] = -normal[1 + i];
        step[i] = 0;
    }
    for (size_t j = size; j < width; j++)
        linear_add_scaled(step, -step[j], normal + normal_entry(width, j, 0), size);
    cholesky_solve(elimination->factors, size, descent);
    cholesky_solve(elimination->factors, size, step);
    linear_add_scaled(step, share, descent, size);
    return -linear_dot(descent, normal + 1, size);
}

double normal_change(const double *normal, size_t width, const double *step)
{
    double change = 0;
    for (size_t i = 0; i < width; i++) {
        const double *row = normal + normal_entry(width, i, 0);
        change += step[i] * (2 * (normal[1 + i] + linear_dot(row, step, i)) + row[i] * step[i]);
    }
    return change;
}
