/* The cubic through two values with given slopes, over an interval of length 1. */
#ifndef PENDULA_CONTROL_HERMITE_H
#define PENDULA_CONTROL_HERMITE_H

/* It is exact at both ends. */
static inline double hermite_cubic(double start, double end, double start_slope, double end_slope,
                                   double at)
{
    double rise = end - start, left = 1 - at;
    return left * start + at * end +
           at * left * (left * (start_slope - rise) - at * (end_slope - rise));
}

#endif
