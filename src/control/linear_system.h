/* Linear systems, x' = A x + B u or its steps, and what their inputs can reach. */
#ifndef PENDULA_CONTROL_LINEAR_SYSTEM_H
#define PENDULA_CONTROL_LINEAR_SYSTEM_H

#include "base/echelon.h"
#include "control/spectrum.h"

typedef struct {
    Matrix a, b;
} LinearSystem;

typedef struct {
    char text[80];
} ComplexText;

/* The exact steps of a continuous system whose inputs are held for each period, as
 * x[k+1] - x[k] = A x[k] + B u[k], which keeps the digits of a slow mode. */
LinearSystem linear_increments(Arena *arena, LinearSystem continuous, double period);

/* The motions that the inputs can cause, kept in the earliest entries of the state that serve. */
Subspace linear_reachable(Arena *arena, LinearSystem system);
/* The system within a subspace that it never leaves. */
LinearSystem linear_restricted(Arena *arena, LinearSystem system, Subspace subspace);

/* The poles that no input can move; none if the system is controllable. */
bool linear_fixed_poles(Arena *arena, LinearSystem system, Spectrum *poles, Error *error);

/* A under u = -gain x, and its poles. */
Matrix linear_closed_loop(Arena *arena, LinearSystem system, Matrix gain);
bool linear_closed_poles(Arena *arena, LinearSystem system, Matrix gain, Spectrum *poles,
                         Error *error);

/* Rounded for people, as in -1.5+2i. */
ComplexText complex_text(Complex value, int significant_digits);

#endif
