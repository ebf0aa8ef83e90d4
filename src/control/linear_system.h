/* Linear systems, x' = A x + B u or x[k+1] = A x[k] + B u[k], and what their inputs can reach. */
#ifndef PENDULA_CONTROL_LINEAR_SYSTEM_H
#define PENDULA_CONTROL_LINEAR_SYSTEM_H

#include "control/factor.h"

typedef struct {
    Matrix a, b;
} LinearSystem;

typedef struct {
    char text[80];
} ComplexText;

/* The exact steps of a continuous system whose inputs are held for each period. */
LinearSystem linear_sampled(Arena *arena, LinearSystem continuous, double period);

/* The poles that no input can move; none if the system is controllable. */
bool linear_fixed_poles(Arena *arena, LinearSystem system, Spectrum *poles, Error *error);

/* The poles under u = -gain x. */
bool linear_closed_poles(Arena *arena, LinearSystem system, Matrix gain, Spectrum *poles,
                         Error *error);

/* Rounded for people, as in -1.5+2i. */
ComplexText complex_text(Complex value, int significant_digits);

#endif
