/* Integrates a Problem one step at a time, with any method.
 *
 * A stepper stands at a point, from which the next step starts. After a step, that step can be
 * read, until the next call that moves or changes the point.
 *
 * Adaptive methods look after the jumps and kinks in the rates (`if`, `sign`, `floor` and so on):
 * they pass over no pulse, and they fail rather than creep when the rates chatter or blow up. */
#ifndef PENDULA_ODE_STEPPER_H
#define PENDULA_ODE_STEPPER_H

#include "event/step.h"
#include "ode/auto_method.h"
#include "ode/failure.h"

typedef struct {
    const Method *method;           /* NULL chooses by method_choose */
    double step;                    /* of a fixed-step method; 0 for the default */
    double tolerance;               /* of an adaptive method; 0 for its default */
    const KernelCompiler *compiler; /* may be NULL; changes no result */
} StepperOptions;

/* The stepper needs the problem and its graph no longer. Restart or restore it before a step. */
Stepper *stepper_create(const Problem *problem, const StepperOptions *options, Error *error);
void stepper_destroy(Stepper *stepper);
const Method *stepper_method(const Stepper *stepper);
StepperCounts stepper_counts(const Stepper *stepper);

/* Says how long the run is to last. Steps are too short only in comparison with that. It decides
 * when the stepper gives up, and changes no step. 0 stands for METHOD_USUAL_DURATION. */
void stepper_expect(Stepper *stepper, double duration);
/* What an adaptive method has seen since it last forgot, and the longest step that it took. */
const PolePassage *stepper_pole(const Stepper *stepper);
double stepper_longest_step(const Stepper *stepper);
double stepper_tolerance(const Stepper *stepper);

/* Moves to a new point; fixed steps then end at time + n dt. The size of the last adaptive step is
 * remembered. `state` and `held` may be the stepper's own; a NULL `held` keeps the values. */
void stepper_restart(Stepper *stepper, double time, const double *state, const double *held);
/* Forgets that size, and how earlier steps were getting on. Call it before a restart. */
void stepper_forget(Stepper *stepper);
/* Changes the held values where it stands. Fixed steps keep their grid. */
void stepper_hold(Stepper *stepper, const double *held);
/* Takes 2 pi `turns` from one entry of the state, and carries the rounding error forward. */
void stepper_turn(Stepper *stepper, size_t index, double turns);
/* The same for any angle, and what rounding has kept out of it. */
void angle_remove_turns(double *value, double *carry, double turns);
/* An angle gives up its whole turns beyond this. It lies clear of pi, so once is enough. */
#define MAX_ANGLE_REMAINDER 3.5

/* Takes one step, which ends at `limit` exactly if it would pass it. `limit` lies ahead, and may be
 * INFINITY. On failure the stepper stays where it was, with no step to read. */
bool stepper_step(Stepper *stepper, double limit, StepFailure *failure);

/* The point. The arrays last until the next step. */
double stepper_time(const Stepper *stepper);
const double *stepper_state(const Stepper *stepper);
const double *stepper_held(const Stepper *stepper);

/* Where the readable step began; with none, the point itself. */
double stepper_start_time(const Stepper *stepper);
/* The state at a time within the step, exact at both ends. Reading changes no later step. */
void stepper_interpolate(Stepper *stepper, double time, double *state);
/* The readable step; with none, the point as a step of no length. */
EventStep stepper_dense_output(Stepper *stepper);

/* All that a step depends on, as finite numbers: the time, the state, the held values, and then
 * the method's memory. The size depends only on the problem's `size` and `held_count`. Saving gives
 * the start of the readable step, or else the point; a step after restoring repeats bit for bit. */
size_t stepper_memory_size(const Stepper *stepper);
void stepper_save(const Stepper *stepper, double *memory);
void stepper_restore(Stepper *stepper, const double *memory);

#endif
