/* The inside of a Sim, shared by the files that implement sim.h. Each calls only those before it:
 * sim.c, watch.c, contact_state.c, switching.c, ticks.c, advance.c, apply.c, restore.c. */
#ifndef PENDULA_SIM_RUNNING_H
#define PENDULA_SIM_RUNNING_H

#include <float.h>
#include <math.h>

#include "sim/assembling.h"
#include "sim/control_loop.h"
#include "sim/monitor.h"
#include "sim/sim.h"

typedef struct {
    char *text; /* NULL when off */
    EventSearch search;
} Watch;

/* Counts switches, to notice when time has all but stopped. */
typedef struct {
    double count, since;
} SwitchTally;

struct Sim {
    SimOptions options;
    Setup *setup;
    Engine *engine;
    Phase *phase;
    Control control;
    double next_knot; /* of the set-up's signal, after the piece that is held */
    AssemblyNote note;

    double time;        /* the reading point */
    bool stepping;      /* it lies in the stepper's readable step, and not at its point */
    EventSearch guards; /* it ends at a jump too, with the index NO_GUARD */
    EventSearch discontinuities;
    double first_reach; /* of the guards' search, when the step began */
    bool is_stiff;      /* the step ends at sim_stiff_limit */
    double last_switch;
    SwitchTally tally;
    Watch watches[WATCH_COUNT];

    Monitor monitor;
    Error gap; /* the warning of the first output that this run left empty */
    bool gap_is_pending;
    bool reads_few_outputs; /* see sim_require_outputs */
    const size_t *required;
    size_t required_count;

    SimCounts counts;
    uint64_t evaluations_before; /* by the stepper in use, when it was taken up */
};

static inline bool sim_ends_at_jump(const Sim *sim)
{
    return sim->guards.found && sim->guards.index == NO_GUARD;
}

Sim *sim_allocate(const SimOptions *options, Error *error);

/* The point at a time in the step, or where the stepper stands, projected onto the contacts and
 * the constraints. */
bool sim_read_point(Sim *sim, double time, double *point, Error *error);

/* The same as the method left it. */
void sim_read_raw_point(const Sim *sim, double time, double *point);

/* Shows the monitor the reading point. False without memory. */
bool sim_show_monitor(Sim *sim, Error *error);

/* Restarts the method at a point, in the same mode. */
void sim_carry_on(Sim *sim, const double *point);
/* Keeps the tolerance that a force or a slip has needed from letting rough bodies overlap. */
void sim_limit_gap_tolerance(Sim *sim);

/* Each ends the mode at a point: for a guard that fell, or for a jump at a
 * discontinuity. A failure leaves the simulation just before it. */
bool sim_switch_mode(Sim *sim, double *point, size_t guard, Error *error);
bool sim_take_jump(Sim *sim, double *point, const Jump *jump, Error *error);

/* Counts a step that a slip's stiffness has cut short, and fails when they will never finish. */
bool sim_count_stiff_step(Sim *sim, Error *error);

/* Blames a corner in the gap of a contact that rests, if there is one. */
bool sim_blame_corner(const Sim *sim, Error *error);

/* Takes up a phase at a point. The method starts afresh. */
void sim_enter(Sim *sim, Phase *phase, const double *point);

/* Reports how one mode differs from the one before. */
void sim_announce_modes(const Sim *sim, const Mode *before, const Mode *after);
void sim_announce_slips(const Sim *sim, const Mode *before, const Mode *after);

/* The latest time for the next step to end, if the slip of a round cone makes it stiff. */
double sim_stiff_limit(Sim *sim);

/* Blames Painleve's paradox for a step that failed, if sliding has made a force unbounded. */
bool sim_blame_jam(Sim *sim, Error *error);

/* When the held inputs next change: at a controller's tick, or a signal's knot. */
double sim_tick_time(const Sim *sim);
/* Changes them, if that is due where the stepper stands. */
bool sim_tick(Sim *sim, Error *error);

/* Puts the time before the message, and returns false. */
bool sim_fail(const Sim *sim, Error *error);

/* The functions of a watch that is on, in the phase in use. An event is a fall below zero. */
EventFunctions *watch_functions(Sim *sim, WatchKind kind, Error *error);
void watch_clear(Sim *sim);

#endif
