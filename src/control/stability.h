/* Whether small motions about a rest stay small, and their frequencies.
 *
 * Where the forces have a potential and feed no energy in, its shape decides (Lagrange and
 * Dirichlet). Otherwise the eigenvalues do, which needs LAPACKE. Closed contacts stay closed. */
#ifndef PENDULA_CONTROL_STABILITY_H
#define PENDULA_CONTROL_STABILITY_H

#include "statics/rest_search.h"

typedef enum {
    STABILITY_UNDECIDED,
    STABILITY_UNSTABLE,
    STABILITY_LINEAR,  /* no mode grows, but nothing shows that the whole equations agree */
    STABILITY_NEUTRAL, /* stable, but for drifting along its family */
    STABILITY_STABLE,
    STABILITY_ASYMPTOTIC
} Stability;

const char *stability_name(Stability stability);

typedef struct {
    Stability stability;
    double energy;       /* at t = 0; NaN for a model without coordinates */
    double *frequencies; /* the natural ones, in rad/s, the slowest first */
    size_t frequency_count;
    size_t rank; /* of the constraints, which is lower at a singular position */
} RestVerdict;

typedef struct {
    RestEquations *equations;
    RestProgram motion, power;
    bool uses_time;
} StabilityTest;

/* It lives in the equations' arena, and so does each verdict. */
bool stability_test_build(StabilityTest *test, RestEquations *equations, Error *error);
bool stability_judge(StabilityTest *test, const FoundRest *found, RestVerdict *verdict,
                     Error *error);

#endif
