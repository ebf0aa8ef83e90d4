/* The normal equations of a robust least-squares problem, summed a residual at a time, so that no
 * Jacobian is ever stored.
 *
 * They are one array: the cost, the gradient g, and the lower triangle of a matrix H, row by row.
 * A step d changes the cost by about 2 g.d + d'H d. */
#ifndef PENDULA_FIT_NORMAL_H
#define PENDULA_FIT_NORMAL_H

#include "base/arena.h"

static inline size_t normal_length(size_t width)
{
    return 1 + width + width * (width + 1) / 2;
}

/* Where an entry of H is. */
static inline size_t normal_entry(size_t width, size_t row, size_t column)
{
    const size_t far = row > column ? row : column, near = row + column - far;
    return 1 + width + far * (far + 1) / 2 + near;
}

/* Adds a residual, whose standard deviation is `sigma`, under Cauchy's loss. One that is not
 * finite, or whose derivatives are not, costs more than any that is likely to be, and pulls
 * nowhere. */
void normal_add(double *normal, size_t width, double residual, const double *derivatives,
                double sigma);
/* The same with its plain square. */
void normal_add_square(double *normal, size_t width, double residual, const double *derivatives,
                       double sigma);

/* Eliminates the first `size` variables, the local ones, from equations of `width`. */
typedef struct {
    size_t size, width;
    double *matrix, *factors, *vector;
} Elimination;

/* The arena shows a failure. */
Elimination elimination_create(Arena *arena, size_t size, size_t width);

/* Factors the local part, with its diagonal raised by the share `damping`. Variables that the
 * equations do not determine are held still. */
void elimination_factor(Elimination *elimination, const double *normal, double damping);

/* These use the factors. The first adds the Schur complement to equations in the other variables.
 */
void elimination_reduce(Elimination *elimination, const double *normal, double *reduced);
/* Fills in the local part of a step, given the rest. It follows the other variables in full, and
 * goes `share` of the way to its own least cost. Returns what all of that way would gain. */
double elimination_step(Elimination *elimination, const double *normal, double share, double *step);

/* The change of the cost that the equations predict. */
double normal_change(const double *normal, size_t width, const double *step);

#endif
