/* A transfer on one mesh as a sparse nonlinear program, by Hermite-Simpson collocation.
 *
 * It is the separated form, as in Kelly, "An Introduction to Trajectory Optimization" (SIAM Review,
 * 2017): the middles of the segments are variables too, which keeps the Hessian block diagonal. The
 * variables are a trajectory's points, in four parts (quad.h), and every count is that of one part.
 * A point that two parts share belongs to the later one, and weighs nothing in the earlier. */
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

/* An entry of a condition's gradient is constant + weight * length * (one of the slopes). The
 * variable and the slope are counted from the condition's first point. */
typedef struct {
    uint32_t variable, slope;
    double constant, weight;
} JacobianTerm;

/* A weighted sum of one function and one entry, over neighbouring points, that must be in range. */
typedef struct {
    ConditionKind kind;
    size_t point_count;
    size_t function, entry;
    double function_weights[MAX_CONDITION_POINTS], entry_weights[MAX_CONDITION_POINTS];
    double low, high;
    double size;               /* a typical one, at a length of 1 */
    const JacobianTerm *terms; /* their variables rise */
    size_t term_count;
} ConditionForm;

/* A form at one place in each part. */
typedef struct {
    const ConditionForm *form;
    size_t first_point, first_term;
    Quad length; /* a factor of the function: a defect's segment, or else 1 */
    Quad span;   /* the time that it stands for, in radians of the fastest swing; 0 where void */
} Condition;

/* It never changes, so threads may share it. */
typedef struct {
    const Transfer *transfer;
    const Trajectory *mesh;
    size_t point_count, variable_count;
    Quad *times, *durations; /* of each point, the second by Simpson's rule */
    double *low, *high;      /* of each of the trajectory's own numbers; equal if it is fixed */
    Condition *conditions;
    size_t condition_count, defect_count, exact_count, term_count;
} Transcription;

bool transcription_build(Arena *arena, const Transfer *transfer, const Trajectory *mesh,
                         Transcription *program, Error *error);

/* Where a part's variable lies among a trajectory's points. */
static inline size_t transcription_place(const Transcription *program, size_t variable, size_t part)
{
    return part * (program->variable_count - program->transfer->dynamics.width) + variable;
}

void transcription_load(const Transcription *program, const double *points, Quad *variables);
void transcription_store(const Transcription *program, const Quad *variables, double *points);

/* One thread's numbers for a transcription. */
typedef struct {
    const Transcription *program;
    Evaluator *evaluator;
    Quad *functions, *slopes, *weights;
    Quad *curvatures; /* the dynamics' pattern at each point */
} Evaluation;

/* Check the arena after it. */
Evaluation evaluation_create(Arena *arena, const Transcription *program, Evaluator *evaluator);

/* Each gives the first `count` conditions. This one returns the cost. */
double evaluate_conditions(Evaluation *evaluation, const Quad *variables, size_t count,
                           Quad *values);
/* The gradient is the cost's. */
void evaluate_slopes(Evaluation *evaluation, const Quad *variables, size_t count, Quad *gradient,
                     Quad *terms);
/* Of cost_weight * cost + multipliers . conditions. */
void evaluate_curvatures(Evaluation *evaluation, const Quad *variables, double cost_weight,
                         size_t count, const Quad *multipliers);

#endif
