/* A transcription's augmented Lagrangian, and its minimisation at one price.
 *
 * The merit is the cost, plus half the price times the weighted squares of the residuals. A
 * residual is how far a condition, plus its shift, is out of range. */
#ifndef PENDULA_PLAN_MERIT_H
#define PENDULA_PLAN_MERIT_H

#include "plan/band.h"
#include "plan/transcription.h"

/* The variables, with the merit's parts there. */
typedef struct {
    Quad *variables, *values, *residuals;
    Quad *errors; /* what the defects have gained beyond the steps' linear forecasts */
    double cost, penalty;
    double debt; /* the part of the penalty that is due to those errors, and is not yet charged */
} Iterate;

/* It serves one thread. */
typedef struct {
    const Transcription *program;
    double cost_weight;
    Quad *weights; /* of each condition's square */

    /* The caller may change these between minimisations. */
    size_t count; /* of the conditions in force */
    double price;
    Quad *shifts; /* each multiplier over its weight and the price */

    Iterate now;
    size_t iterations; /* that is, factorisations */
    double remainder;  /* about the share of the merit that the last step had left to gain */

    /* The rest is private. */
    Evaluation evaluation;
    Band hessian;
    Quad *metric, *holds; /* of each variable in a step; the second is infinite if it is fixed */
    Quad *gradient, *terms, *diagonal, *step, *correction;
    /* In the quadratic model a condition adds stiffness * (extension + change)^2 / 2. */
    Quad *stiffnesses, *extensions, *changes;
    size_t *active, active_count; /* the conditions that have a stiffness in some part */
    Quad *multipliers;
    Iterate trial;
    double damping, max_debt;
    bool uses_curvature;
} Merit;

/* Makes a cost that is usual for the transfer about 1. */
double merit_cost_weight(const Transfer *transfer);

/* Check the arena after it. */
Merit merit_create(Arena *arena, const Transcription *program, Evaluator *evaluator);

/* Forgets all that went before. It moves the points within their bounds. */
void merit_set_out(Merit *merit, double *points, double price);
/* False if that many iterations were too few. */
bool merit_minimise(Merit *merit, size_t iterations);

/* What changes of the merit are measured against. */
double merit_size(const Merit *merit);
/* The root mean square, as a share of the conditions' sizes. */
double merit_violation(const Merit *merit);

#endif
