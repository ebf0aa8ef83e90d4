/* The algebraic Riccati equations of the linear-quadratic regulator. */
#ifndef PENDULA_CONTROL_RICCATI_H
#define PENDULA_CONTROL_RICCATI_H

#include "control/linear_system.h"

typedef struct {
    LinearSystem system; /* continuous, or with a period as linear_increments gives it */
    double period;
    Matrix q;
    const double *r; /* a diagonal */
} Riccati;

/* The stabilising solution P, and its gain. */
bool riccati_solve(Arena *arena, Riccati problem, Matrix *cost, Matrix *gain, Error *error);

/* For a sampled problem: the gain and the cost a period before `cost` applies. */
bool riccati_step_back(Arena *arena, Riccati problem, Matrix *cost, Matrix *gain, Error *error);

#endif
