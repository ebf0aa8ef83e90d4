/* A set-up's equations as a planner needs them: with sparse, exact first and second derivatives.
 *
 * A point is the state followed by the actuators' values. The other inputs stay as they are set.
 * Contacts and Coulomb friction are left out.
 *
 * Where the duration is free, the state ends with a stretch, which does not change: the seconds
 * that pass for each unit of the planner's own time. So every matrix stays banded. */
#ifndef PENDULA_PLAN_SPARSE_DYNAMICS_H
#define PENDULA_PLAN_SPARSE_DYNAMICS_H

#include "native/lanes.h"
#include "plan/quad.h"
#include "sim/equations.h"
#include "sim/jacobian.h"

typedef struct {
    const size_t *actuators, *outputs; /* the outputs are those with limits */
    size_t actuator_count, output_count;
    const char *cost; /* NULL for the sum of the squared actuators */
    const double *start;
    double departure;
    bool stretches;
} DynamicsSpec;

/* The functions of a point are the state's rates, and then these. */
typedef struct {
    size_t cost, outputs, constraints;
    size_t count;
} FunctionLayout;

typedef enum {
    ORDER_VALUES,
    ORDER_SLOPES,
    ORDER_CURVATURES,
    ORDER_COST_CURVATURES, /* as if the cost alone had a weight, which is far less work */
    ORDER_COUNT
} DerivativeOrder;

typedef struct {
    size_t model_size, state_size, width; /* of a state without and with a stretch, and a point */
    double departure;
    FunctionLayout at;
    /* Both row by row. The second is the lower triangle for a weighted sum of the functions. */
    Jacobian slopes, curvatures;
    size_t *first_slope; /* of each function, and after the last */
    LaneKernel *kernels[ORDER_COUNT];

    Equations equations;             /* its extras are the stretch, and each function's weight */
    Kernel *rates, *flows, *columns; /* these serve one thread */
} Dynamics;

/* Free them even if this fails. */
bool dynamics_build(Dynamics *dynamics, const Setup *setup, const DynamicsSpec *spec, Error *error);
void dynamics_free(Dynamics *dynamics);

/* One thread's means of evaluating many points at once. */
typedef struct {
    const Dynamics *dynamics;
    LaneRow *registers[ORDER_COUNT], *rows;
    LaneRow **pointers; /* to the arguments, and then the results */
} Evaluator;

/* Free it even if this fails. */
bool evaluator_create(Evaluator *evaluator, const Dynamics *dynamics, Error *error);
void evaluator_free(Evaluator *evaluator);
/* Gives the functions, or the entries of a pattern, point after point. Only the curvatures need
 * `weights`, which has one for each function at each point. */
void evaluator_run(Evaluator *evaluator, DerivativeOrder order, size_t count, const double *times,
                   const double *points, const double *weights, double *results);
void evaluator_run_quads(Evaluator *evaluator, DerivativeOrder order, size_t count,
                         const Quad *times, const Quad *points, const Quad *weights, Quad *results);

double dynamics_stretch(const Dynamics *dynamics, const double *point);
void dynamics_rates(Dynamics *dynamics, double time, const double *point, double *rates);

/* Advances a state by the classical Runge-Kutta step. The actuators are those of three points: at
 * the step's start, its middle and its end. */
void dynamics_step(Dynamics *dynamics, double time, double step, const double *const points[3],
                   double *state);

/* How fast the work and the cost grow. */
enum { FLOW_WORK, FLOW_COST, FLOW_COUNT };
void dynamics_flows(Dynamics *dynamics, double time, const double *point, double *flows);
void dynamics_row(Dynamics *dynamics, double time, const double *point, double work, double *row);

#endif
