/* A transfer on one mesh as a sparse nonlinear program, by Hermite-Simpson collocation.
 *
 * It is the separated form, as in Kelly, "An Introduction to Trajectory Optimization" (SIAM Review,
 * 2017): the middles of the segments are variables too, which keeps the Hessian block diagonal. The
 * variables are a trajectory's points. */
#ifndef PENDULA_PLAN_TRANSCRIPTION_H
#define PENDULA_PLAN_TRANSCRIPTION_H

#include "plan/trajectory.h"

enum { MAX_CONDITION_POINTS = 3 };

/* Conditions come in this order. An exact method takes the first two kinds, and the bounds. */
typedef enum {
    CONDITION_DEFECT,
    CONDITION_OUTPUT,
    CONDITION_BOUND,
    CONDITION_GUIDE /* what follows from the rest, but keeps a rough guess on the constraints */
} ConditionKind;

/* A weighted sum of one function and one entry, over neighbouring points, that must be in range. */
typedef struct {
    ConditionKind kind;
    size_t first_point, point_count;
    size_t function, entry;
    double function_weights[MAX_CONDITION_POINTS], entry_weights[MAX_CONDITION_POINTS];
    double low, high;
    double size; /* a typical one */
    double span; /* the time that it stands for, in radians of the fastest swing */
} Condition;

/* An entry of the conditions' Jacobian is constant + weight * (one of the slopes). */
typedef struct {
    size_t variable, slope;
    double constant, weight;
} JacobianTerm;

/* It never changes, so threads may share it. */
typedef struct {
    const Transfer *transfer;
    const Trajectory *mesh;
    size_t point_count, variable_count;
    double *low, *high; /* of each variable; equal if it is fixed */
    Condition *conditions;
    size_t condition_count, exact_count;
    JacobianTerm *terms;
    size_t *first_term; /* of each condition, and after the last; their variables rise */
} Transcription;

bool transcription_build(Arena *arena, const Transfer *transfer, const Trajectory *mesh,
                         Transcription *program, Error *error);

/* One thread's numbers for a transcription. */
typedef struct {
    const Transcription *program;
    Evaluator *evaluator;
    double *functions, *slopes, *weights;
    double *curvatures; /* the dynamics' pattern at each point */
} Evaluation;

/* Check the arena after it. */
Evaluation evaluation_create(Arena *arena, const Transcription *program, Evaluator *evaluator);

/* Each gives the first `count` conditions. This one returns the cost. */
double evaluate_conditions(Evaluation *evaluation, const double *variables, size_t count,
                           double *values);
/* The gradient is the cost's. */
void evaluate_slopes(Evaluation *evaluation, const double *variables, size_t count,
                     double *gradient, double *terms);
/* Of cost_weight * cost + multipliers . conditions. */
void evaluate_curvatures(Evaluation *evaluation, const double *variables, double cost_weight,
                         size_t count, const double *multipliers);

#endif
