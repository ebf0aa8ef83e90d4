/* Notices when an adaptive run can no longer be trusted: its drift, the change of energy - work, is
 * far beyond what its tolerance and length explain, or it passes close to a pole of its
 * coordinates. It only reads the steps. */
#ifndef PENDULA_SIM_MONITOR_H
#define PENDULA_SIM_MONITOR_H

#include "event/event_functions.h"
#include "ode/stepper.h"
#include "sim/system.h"

/* Often enough that the energy's terms change by a few decades at most, and at 1% of the cost. */
enum { MONITOR_STEPS_PER_READING = 16 };

/* A zeroed one is ready. It warns once between restarts. */
typedef struct {
    EventFunctions *energy; /* of a point; and then the part of it that the velocities hold */
    bool has_balance, has_warned, is_pending;
    double balance; /* energy - work, at first */
    double allowed; /* the drift that the steps so far explain */
    double size;    /* of the energy's terms, at the last reading */
    double first_size;
    double largest;   /* of the energy and its kinetic part together */
    double liveliest; /* the most that the kinetic part and the work have come to */
    size_t readings;
    double largest_work; /* since then */
    size_t steps;        /* since then */
    Error warning;
} Monitor;

/* Measures afresh. Without `keeps_equations`, it also frees what it holds. */
void monitor_restart(Monitor *monitor, bool keeps_equations);

/* Call it before each step. Returns whether a reading is due. */
bool monitor_count_step(Monitor *monitor, const Stepper *stepper, double work);

/* Reads a point of the run, which is left as it was. False without memory. */
bool monitor_read(Monitor *monitor, const Model *model, const System *system,
                  const Stepper *stepper, double *point, Error *error);

/* Its two parts, for a run that has no stepper and lends the monitor its `energy`. A drift that is
 * too large leaves the warning ready. */
EventFunctions *monitor_build_energy(const Model *model, const System *system, Error *error);
bool monitor_has_drifted(Monitor *monitor, const Model *model, const System *system,
                         double tolerance, double *point);

/* Words for the pole that the stepper has just passed. */
void pole_describe(const Model *model, const System *system, const Stepper *stepper,
                   Error *warning);

/* Words for an output that has no value at one instant. */
void column_describe_gap(const Model *model, size_t column, double time, Error *warning);

#endif
