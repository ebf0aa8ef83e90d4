/* Hermite's cubic on 0..1, which has a given value and slope at each end. */
#ifndef PENDULA_BASE_HERMITE_H
#define PENDULA_BASE_HERMITE_H

#include <stddef.h>

/* Writes the coefficient of each power k from 1 to 3 at k * stride. That of power 0 is the start,
 * and `change` is the end less the start. */
static inline void hermite_coefficients(double change, double start_slope, double end_slope,
                                        double *coefficients, size_t stride)
{
    coefficients[stride] = start_slope;
    coefficients[2 * stride] = 3 * change - 2 * start_slope - end_slope;
    coefficients[3 * stride] = start_slope + end_slope - 2 * change;
}

/* Its value, in a form that is exact at both ends. */
static inline double hermite_cubic(double start, double end, double start_slope, double end_slope,
                                   double at)
{
    const double change = end - start, left = 1 - at;
    return left * start + at * end +
           at * left * (left * (start_slope - change) - at * (end_slope - change));
}

#endif
