/* The points of a sweep, numbered with the last axis changing fastest. */
#ifndef PENDULA_SWEEP_GRID_H
#define PENDULA_SWEEP_GRID_H

#include "sim/setup.h"

enum { GRID_MAX_AXES = 8 };

typedef struct {
    size_t setting; /* a parameter or a start value */
    double from, to;
    uint64_t count;
} GridAxis;

/* A zeroed Grid has no axes, and one point. */
typedef struct {
    GridAxis axes[GRID_MAX_AXES];
    size_t axis_count;
} Grid;

/* Reads NAME=FROM:TO:COUNT. The three may use parameters, as `setup` has them. */
bool grid_add_axis(Grid *grid, const Setup *setup, const char *text, Error *error);

uint64_t grid_size(const Grid *grid);
uint64_t grid_index(const Grid *grid, uint64_t point, size_t axis);
double grid_value(const Grid *grid, uint64_t point, size_t axis);

/* The point at which bit i of `corner` chooses the far end of axis i. */
uint64_t grid_corner(const Grid *grid, unsigned corner);

/* Moves the set-up to a point. It fails if the point is out of bounds. */
bool grid_apply(const Grid *grid, uint64_t point, Setup *setup, Error *error);

#endif
