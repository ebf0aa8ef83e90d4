/* The points of a sweep, numbered with the last axis changing fastest. Drawn axes change together,
 * as one axis in the place of the first. */
#ifndef PENDULA_SWEEP_GRID_H
#define PENDULA_SWEEP_GRID_H

#include "sweep/axis.h"

enum { GRID_MAX_AXES = 8 };

/* A zeroed Grid has no axes, and one point. A copy by assignment is not freed. */
typedef struct {
    GridAxis axes[GRID_MAX_AXES];
    size_t axis_count;
    uint64_t seed;
    Arena arena;
} Grid;

/* Each text is NAME=VALUES, as for axis_parse, and NULL ends them. Free the grid even if this
 * fails. */
bool grid_read(Grid *grid, const Setup *setup, const char *const *texts, Error *error);
void grid_free(Grid *grid);

uint64_t grid_size(const Grid *grid);
uint64_t grid_index(const Grid *grid, uint64_t point, size_t axis);
double grid_value(const Grid *grid, uint64_t point, size_t axis);

/* For the point's sensors. No two points share one, whatever the grid's seed, and users can work
 * it out to run a point again. */
uint64_t grid_noise_seed(const Grid *grid, uint64_t point);

/* Moves the set-up to a point. It fails if the point is out of bounds. */
bool grid_apply(const Grid *grid, uint64_t point, Setup *setup, Error *error);

/* The same for a corner, whose bit i chooses the far end of axis i. Draws stay at their mean. */
bool grid_apply_corner(const Grid *grid, unsigned corner, Setup *setup, Error *error);

#endif
