/* The values that a sweep gives to one setting: a range, a list, or random draws. */
#ifndef PENDULA_SWEEP_AXIS_H
#define PENDULA_SWEEP_AXIS_H

#include "sim/setup.h"

/* Centuries of work, and still exact as a double. */
#define GRID_MAX_POINTS 1e15

typedef enum { AXIS_RANGE, AXIS_LIST, AXIS_NORMAL, AXIS_UNIFORM } AxisKind;

typedef struct {
    size_t setting; /* a parameter or a start value */
    AxisKind kind;
    /* The ends of a range, or the extremes of a list. Both are the mean of a distribution. */
    double from, to;
    double spread;  /* the standard deviation, or the width of a uniform distribution */
    double *values; /* of a list */
    uint64_t count; /* 0 for draws that leave it to another axis */
} GridAxis;

/* Reads FROM:TO:COUNT, or A,B,..., or normal(MEAN,SIGMA) or uniform(LOW,HIGH) with an optional
 * :COUNT. The numbers may use parameters, as `setup` has them. It cuts up `text`. */
bool axis_parse(Arena *arena, const Setup *setup, char *text, GridAxis *axis, Error *error);

bool axis_is_drawn(const GridAxis *axis);

/* A draw depends on the seed, the setting and the index alone. */
double axis_value(const GridAxis *axis, uint64_t seed, uint64_t index);

#endif
