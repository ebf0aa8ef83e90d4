/* The Levenberg-Marquardt method, for a cost that is a sum over blocks. The blocks share the
 * unknowns, and each has a state of its own, which is eliminated; so time and memory grow only in
 * proportion to their number. */
#ifndef PENDULA_FIT_SOLVER_H
#define PENDULA_FIT_SOLVER_H

#include "fit/normal.h"
#include "fit/unknowns.h"

/* The state that a block is evaluated at, and what comes of it. */
typedef struct {
    double *state;  /* the evaluation may move it, onto constraints */
    double *normal; /* zeroed, for it to add to: in the state, and then the unknowns */
    /* NULL unless the problem is constrained. It then receives the derivatives of the moved state
     * by the same variables. */
    double *tangent;
} Block;

typedef struct {
    const Unknowns *unknowns;
    size_t block_count;
    size_t size; /* of a block's state: that of the model, or 0 */
    bool constrained;
    const bool *frozen; /* marks unknowns that stay as they are; may be NULL */
    /* If positive, the cost of each e-fold that an unknown moves. None then reaches its bound. */
    double reluctance;
    /* `parameters` are all the model's. It is called before any block is evaluated with them. */
    void (*choose)(void *context, const double *parameters);
    bool (*evaluate)(void *context, size_t index, const Block *block, Error *error);
    void *context;
    /* NULL, or receives the share of each unknown's squared effect that no change of the states can
     * mimic. */
    double *distinctness;
} BlockProblem;

typedef struct {
    int steps;
    double gain, relative_gain; /* a step that promises less than either of these is not taken */
} Stopping;

/* Improves the unknowns' `values`, which must be allowed, and the `states` of all blocks. It leaves
 * those values chosen. */
bool solver_run(const BlockProblem *problem, Stopping stopping, double *values, double *states,
                Error *error);

/* Improves one block's state alone, for the parameters last chosen, and gives its cost. */
bool solver_settle(const BlockProblem *problem, Stopping stopping, size_t index, double *state,
                   double *cost, Error *error);

#endif
