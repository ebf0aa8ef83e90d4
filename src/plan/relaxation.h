/* A quick, rough solver for a transcription: the augmented Lagrangian method.
 *
 * At first the equations and the limits are soft, as if a helping hand could push every coordinate
 * at a price. The price then rises until no help is taken. That leads from almost any guess to a
 * local minimum, and an iteration is one banded factorisation, far cheaper than one of Ipopt's. */
#ifndef PENDULA_PLAN_RELAXATION_H
#define PENDULA_PLAN_RELAXATION_H

#include "plan/transcription.h"

typedef enum {
    RELAXED_SOLVED,
    RELAXED_TOO_DEAR, /* even with help it cost more than it was allowed */
    RELAXED_STUCK,    /* no price made it do without help */
    RELAXED_UNFINISHED
} RelaxedKind;

typedef struct {
    RelaxedKind kind;
    double cost;
    double violation; /* the root mean square, as a share of the conditions' sizes */
    size_t obstacle;  /* the limit that presses hardest, in the transfer's order, or SIZE_MAX */
    size_t iterations;
} Relaxed;

/* It serves one thread. */
typedef struct Relaxation Relaxation;

/* NULL without memory. */
Relaxation *relaxation_create(Arena *arena, const Transcription *program, Evaluator *evaluator);

/* Moves the points. At a `price` of 1, help costs about as much as the actuators do. The result
 * depends on nothing but the arguments. */
Relaxed relaxation_solve(Relaxation *solver, double *points, double price, double max_cost);

#endif
