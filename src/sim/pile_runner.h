/* The runnable code that all the modes of a pile share: one stepper, whose rates are those of free
 * motion as contact/pile.h amends them, and one set of guards.
 *
 * The gaps and the frictions' guards are searched rigorously, as in any mode. The forces and slips
 * are interpolated over each step, by polynomials of the degree of its dense output. Most modes
 * last only microseconds, so each begins with a short step of low order. */
#ifndef PENDULA_SIM_PILE_RUNNER_H
#define PENDULA_SIM_PILE_RUNNER_H

#include "contact/pile.h"
#include "event/event_functions.h"
#include "ode/stepper.h"
#include "sim/readout.h"
#include "sim/system.h"

typedef struct {
    Arena arena;
    Pile *pile;
    const System *system;
    TermLayout layout;
    const Mode *mode;    /* the one that the stepper is in */
    uint64_t mode_stamp; /* of the pile when it was last put in that mode, or 0 */
    Stepper *stepper;
    EventFunctions *guards;        /* of which only those that may fall are selected */
    EventFunctions *screen;        /* the gaps, or else the frictions' guards */
    size_t *selection, near_count; /* it starts with those that the screen has left in doubt */
    Readout *outputs; /* its extras are the accelerations and the forces; NULL until it is needed */

    size_t sampled;      /* the guards' arguments after the work; see pile_guards */
    size_t *cone_guards; /* the number of each contact's GUARD_CONE */
    double *point, *coefficients, *held;
    EventStep step; /* the one that was last interpolated */
} PileRunner;

/* `problem` is of the system of free motion, with the work integrated. The system and the pile must
 * outlive the runner. */
PileRunner *pile_runner_create(Pile *pile, const Model *model, const System *system,
                               const Problem *problem, const StepperOptions *options, Error *error);
void pile_runner_destroy(PileRunner *runner);

/* Sets the mode for the stepper and the guards. It must last while they are used. */
void pile_runner_enter(PileRunner *runner, const Mode *mode);

const EventValue *pile_runner_guard_values(PileRunner *runner, const double *point);

/* The stepper's readable step, as the guards take it. */
EventStep pile_runner_guard_step(PileRunner *runner);

/* Turns the columns of free motion at a point, and the forces after them, into those of a mode. */
bool pile_runner_amend_columns(PileRunner *runner, const Setup *setup, const Mode *mode,
                               const double *point, double *columns, Error *error);

#endif
