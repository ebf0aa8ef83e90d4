/* The runnable code of one set-up: a phase for each mode, built on demand and cached.
 *
 * All of it takes the same point, with split angles, and with what a controller adds to each input.
 */
#ifndef PENDULA_SIM_ENGINE_H
#define PENDULA_SIM_ENGINE_H

#include "contact/solver.h"
#include "event/discontinuity.h"
#include "event/search.h"
#include "ode/stepper.h"
#include "sim/pile_runner.h"

typedef enum { WATCH_UNTIL, WATCH_SECTION, WATCH_COUNT } WatchKind;

typedef struct {
    Mode *mode;
    size_t key; /* equal modes have equal keys, which are far quicker to compare */
    /* Unless this is NULL, the stepper and the guards are its own, and the system is that of free
     * motion; see engine_exact_system. */
    PileRunner *pile;
    System *system, *exact_system;
    Stepper *stepper;
    size_t integrated; /* the state, and the work unless its rate is zero; the rest is held */
    bool has_resting;
    Kernel *columns;                  /* then the frictions' loads, and the other rows' forces */
    Kernel *sensed;                   /* of the readings; built at its first tick */
    EventFunctions *guards;           /* NULL if the mode cannot end */
    Discontinuities *discontinuities; /* of the system's continuous quantities; NULL for none */
    EventFunctions *watches[WATCH_COUNT];
} Phase;

/* Bounds the memory of a model with many contacts. */
enum { ENGINE_MAX_PHASES = 64 };

typedef struct {
    Arena arena;
    Setup *setup; /* its start values only give the natural units */
    bool controlled;
    const KernelCompiler *compiler;
    TermLayout terms;
    PointLayout at;
    size_t *angles; /* the coordinates that are */
    size_t angle_count;

    Phase *phases[ENGINE_MAX_PHASES]; /* the first is free motion, and is never dropped */
    size_t phase_count, next_to_drop;
    ContactSolver *solver; /* see engine_solver */
    EventFunctions *gaps;
    size_t *near_gaps;
    NaturalUnits *units, *trial_units;
    bool units_follow_start;    /* see choose_units */
    PileRunner *pile;           /* NULL until a phase needs it */
    EqualitySolver *equalities; /* NULL without constraints */

    /* Room to work in, which holds nothing between calls. */
    double *point, *spare_point, *whole_state, *columns, *rounding, *impulses;
    bool *kept; /* for each entry of the state; see engine_assemble */
    bool *stuck;
    Mode *mode;
} Engine;

Engine *engine_create(const Setup *setup, bool controlled, const KernelCompiler *compiler,
                      Error *error);
void engine_destroy(Engine *engine);
/* Whether it would run that set-up too. */
bool engine_fits(Engine *engine, const Setup *setup, bool controlled);

/* To make room it may drop any phase but `in_use`, which may be NULL. */
Phase *engine_phase(Engine *engine, const Mode *mode, const Phase *in_use, Error *error);
ContactSolver *engine_solver(Engine *engine, Error *error);

/* The symbols whose meaning depends on the mode. */
#define MODE_SYMBOLS                                                                               \
    (1u << SYMBOL_ACCELERATION | 1u << SYMBOL_CONTACT_FORCE | 1u << SYMBOL_TANGENTIAL_FORCE)

/* The system of the phase's own mode, which a pile builds only for a watch that reads its forces.
 */
System *engine_exact_system(const Engine *engine, Phase *phase, Error *error);

/* Readies the phase's stepper and guards, which a pile shares among its modes. */
void phase_take_up(const Phase *phase);
/* For a phase that is taken up and has guards: their values, and the step that they are searched
 * in. */
const EventValue *phase_guard_values(const Phase *phase, const double *point);
EventStep phase_guard_step(const Phase *phase);
/* The first guard that is clearly below zero at a point, or NO_GUARD. There need be no guards. */
size_t phase_fallen_guard(const Phase *phase, const double *point);

/* That of free motion. All the phases' systems lay out a point as it does. */
static inline System *engine_system(const Engine *engine)
{
    return engine->phases[0]->system;
}

/* A time that is typical of the contacts' motion. */
static inline double engine_natural_time(const Engine *engine)
{
    return engine->terms.rows ? engine->units[0].time : 1;
}

/* Makes functions of a point from expressions of the phase's system. */
EventFunctions *phase_functions(const Phase *phase, const Expr *exprs, size_t count, Error *error);

/* These need the solver. The first prepares a switch at a point. */
Switch engine_switch(Engine *engine, double *point, Mode *mode, size_t guard);
/* Of each contact's gap, until the next call of any of these. */
const double *engine_gap_rounding(Engine *engine, const double *point);
/* Moves a point out of the contacts, as far as it can. */
void engine_separate(Engine *engine, double *point);

/* Mends a method's error in the constraints, moving nothing that is stuck in the phase. */
bool engine_project(Engine *engine, const Phase *phase, double *point, Error *error);

/* The state at a point, with whole angles, in the engine's `whole_state`. */
const double *engine_whole_state(Engine *engine, const double *point);

/* The columns and loads at a point, in the engine's `columns`. They may not be finite. */
const double *engine_columns(Engine *engine, Phase *phase, const double *point, Error *error);

/* Finds a coordinate that has no inertia of its own at the point. */
bool engine_is_singular(const Engine *engine, const Phase *phase, const double *point,
                        size_t *coordinate);

#endif
