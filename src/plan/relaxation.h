/* A quick solver for a transcription: the augmented Lagrangian method.
 *
 * At first the equations and the limits are soft, as if a helping hand could push every coordinate
 * at a price. The price then rises until no help is taken. That leads from almost any guess to a
 * local minimum, and an iteration is one banded factorisation, far cheaper than one of Ipopt's.
 *
 * At a price of 1, help costs about as much as the actuators do. The functions move the points, and
 * their results depend on nothing but their arguments. */
#ifndef PENDULA_PLAN_RELAXATION_H
#define PENDULA_PLAN_RELAXATION_H

#include "plan/merit.h"

typedef enum {
    RELAXED_SOLVED,
    RELAXED_TOO_DEAR, /* even with help it cost more than it was allowed */
    RELAXED_STUCK,    /* no price made it do without help */
    RELAXED_UNFINISHED
} RelaxedKind;

typedef struct {
    RelaxedKind kind;
    double cost;
    double violation; /* see merit_violation */
    size_t obstacle;  /* the limit that presses hardest, in the transfer's order, or SIZE_MAX */
} Relaxed;

/* A few iterations at one price. The cost includes the help, and it is solved at a minimum of that.
 */
Relaxed relaxation_sketch(Merit *merit, double *points, double price, size_t iterations);
/* From this price up, until the cost is good enough to rank minima by. */
Relaxed relaxation_solve(Merit *merit, double *points, double price, double max_cost);
/* Goes on from what that has solved, to full precision. If it fails, the points stay. */
bool relaxation_sharpen(Merit *merit, double *points);

/* A price at which a solution of this cost, from another mesh, keeps its shape. */
double relaxation_holding_price(const Transfer *transfer, double cost);

#endif
