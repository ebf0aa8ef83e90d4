/* What a method implements, and the parts of a stepper that it works with. Private to ode/.
 *
 * Calls go one way: stepper.c and step.c, then adaptive.c, the methods, and trial.c and scheme.c.
 */
#ifndef PENDULA_ODE_SCHEME_H
#define PENDULA_ODE_SCHEME_H

#include "event/branches.h"
#include "kernel/rounding.h"
#include "ode/failure.h"
#include "ode/method.h"
#include "ode/problem.h"

/* What the choice of steps remembers. */
enum {
    MEMORY_NEXT_STEP, /* 0 before the first adaptive step */
    MEMORY_GRID_ORIGIN,
    MEMORY_GRID_STEPS,
    MEMORY_WINDOW_START, /* progress is judged over a window of steps */
    MEMORY_WINDOW_STEPS,
    MEMORY_WINDOW_FLIPS,
    MEMORY_COUNT,
    /* Adaptive methods have no grid. 1 if the rates' rounding limited the last step's accuracy. */
    MEMORY_IS_NOISY = MEMORY_GRID_STEPS
};

/* What adaptive steps have met since the stepper last forgot. It explains failures, and chooses no
 * step, so checkpoints do without it. */
typedef struct {
    double *largest_pivots, *largest_state;
    double longest_step;
    double last_change; /* the time of a change of branch, or of the first step */
    PolePassage pole;
} StepHistory;

/* All but `memory` lie together, in this order, so that kernels can work on them in place. */
typedef struct {
    double *target; /* when an explicit step from here is to end */
    double *time, *state, *held;
    double *carry;   /* what rounding has kept out of the state */
    double *results; /* the rates, the pivots, and what the method asked for */
    double *change;  /* of the state, over the step that led here */
    double *probe;   /* finite if an explicit step left the state and the rates so */
    double *memory;
} StepPoint;

struct Stepper {
    const Method *method;
    const Scheme *scheme; /* of the current step: the method's, its fallback or a short start */
    bool starts_short;
    size_t size, held_count, pivot_count;
    double step, tolerance;
    const KernelCompiler *compiler;
    Kernel *rates;
    Kernel *explicit_step;

    /* A step goes from `start` to `end`. Between steps, the stepper stands at `end`. */
    StepPoint start, end;
    bool readable;  /* they are the ends of a finished step */
    bool evaluated; /* end.results hold for the next step */
    bool expanded;  /* `coefficients` are those of this step */
    double latest;  /* the rates are not evaluated later than this, which is before any jump */
    double *stage;  /* arguments for the rates within a step */
    double *slopes; /* results of the rates: `stage_count` rows of `result_count` */
    size_t result_count;
    double *coefficients;
    size_t order; /* of a series */

    Branches *timed_jumps, *branches; /* NULL if there are none */
    StepHistory history;
    double duration;        /* see stepper_expect */
    double *sample;         /* the slopes and the rates at a point within a step */
    double *scales, *noise; /* with `rounded`, room for error_scale.c to work in */
    Rounded *rounded;
    StepperCounts counts;
    void *workspace; /* the method's own */
    Arena arena;
};

struct Scheme {
    size_t stage_count;
    size_t degree; /* of the step polynomial; 0 for the stepper's `order` */
    /* Optional. It may call stepper_build_rates itself. */
    bool (*prepare)(Stepper *stepper, Graph *graph, const Problem *problem, Error *error);
    void (*release)(Stepper *stepper);
    /* Fills in the end's `change` for a step of h from `start`. Only an implicit method fails. A
     * method with a tableau has `explicit_step` instead. */
    bool (*advance)(Stepper *stepper, double h);
    /* Fills in the step polynomial's coefficients from order 1 on. */
    void (*expand)(Stepper *stepper, double h);

    /* Adaptive methods only. The step to try first, or NaN to leave this step to `fallback`. */
    double (*propose)(Stepper *stepper);
    const Method *fallback;
    /* Whether the step to `end` is accurate enough, and the step to try next in either case. */
    bool (*judge)(Stepper *stepper, double h, double *next);
};

/* A kernel whose arguments are the time, the state, the held values and then `more`. */
Kernel *stepper_build_kernel(const Stepper *stepper, const Problem *problem, const Expr *more,
                             size_t more_count, const Expr *results, size_t result_count,
                             Error *error);
/* Builds `rates`, with further results after the pivots. */
bool stepper_build_rates(Stepper *stepper, const Problem *problem, const Expr *extras,
                         size_t extra_count, Error *error);

/* Symbols that the graph has not had before. */
Expr *stepper_new_symbols(Stepper *stepper, Graph *graph, size_t count, Error *error);

/* Where each part of a StepPoint begins, counted from `target`, and the length of them all. */
typedef struct {
    size_t time, state, held, carry, results, change, probe, length;
} StepPointLayout;

StepPointLayout stepper_point_layout(const Stepper *stepper);

/* Where a method puts the state of a stage. */
static inline double *stage_state(const Stepper *stepper)
{
    return stepper->stage + 1;
}

/* The rates at that state, `offset` after the start. They go to a row of `slopes`. */
static inline const double *stage_evaluate(Stepper *stepper, double offset, size_t row)
{
    const double time = *stepper->start.time + offset;
    double *slope = stepper->slopes + row * stepper->result_count;
    stepper->stage[0] = time < stepper->latest ? time : stepper->latest;
    stepper->counts.evaluations++;
    kernel_run(stepper->rates, stepper->stage, slope);
    return slope;
}

#endif
