/* Newton's method for the entries of a point that make a plant's rates or constraints vanish. */
#ifndef PENDULA_CONTROL_TRIM_H
#define PENDULA_CONTROL_TRIM_H

#include "control/plant.h"

typedef struct {
    Arena *arena;
    Plant *plant;
    double *point;    /* the state, then the efforts */
    size_t *unknowns; /* places in the point */
    size_t unknown_count;
} Trim;

/* Of the plant's rates and constraints. */
typedef struct {
    size_t first, end;
} RowRange;

/* Check the arena after it. */
Trim trim_create(Arena *arena, Plant *plant);

/* Evaluates the plant at the point and t = 0, and clears its noise. */
bool trim_evaluate(Trim *trim, Error *error);
/* Whether a rate or a constraint then counts as 0. */
bool trim_row_vanishes(const Trim *trim, size_t row);

/* False unless the rows come to vanish. It leaves the plant evaluated at the point. */
bool trim_solve(Trim *trim, RowRange rows);

#endif
