/* A set-up specialised to one straight-line graph: the state's rates and the
 * columns. Every tool takes its equations from here, so none can miss what another honours.
 *
 * Its expressions are functions of a point, which PointLayout lays out. */
#ifndef PENDULA_SIM_SYSTEM_H
#define PENDULA_SIM_SYSTEM_H

#include "contact/equality_equations.h"
#include "contact/equality_solver.h"
#include "contact/natural_units.h"
#include "kernel/kernel.h"
#include "sim/columns.h"
#include "sim/setup.h"

typedef enum {
    INPUTS_AS_SET,       /* the set-up's expressions */
    INPUTS_HELD,         /* those, plus a SYMBOL_HELD each */
    INPUTS_NUMBERS_HELD, /* as set, but a SYMBOL_HELD for each that setup_holds_input finds */
    INPUTS_FREE          /* a SYMBOL_INPUT each */
} InputUse;

/* Give either `mode` or `omit_contacts_and_friction`. Whatever is not free is folded in. */
typedef struct {
    const Mode *mode;
    const NaturalUnits *units;       /* for the guards; may be NULL */
    bool omit_contacts_and_friction; /* the base mode: only what holds in every mode */
    const bool *free_parameters;     /* for each parameter, or NULL for none */
    InputUse inputs;
    const size_t *actuators; /* rising; unless NULL, the other inputs stay as they are set */
    size_t actuator_count;
    bool split_angles; /* see angles_split */
    /* The constraints' equations are tuned for one state and its surroundings: see TuningPart. That
     * is `near`, once assembled, or the start if it is NULL; unless the point holds the tuning. */
    const double *near;
    bool holds_tuning;
    /* The point has room for the readings of sensors and estimates. With INPUTS_HELD the columns
     * come from there, and otherwise they are exact. */
    bool holds_readings;
    bool follows_signal; /* or else the inputs of the set-up's signal are as the model has them */
    size_t extra_count;  /* of SYMBOL_AUXILIARY, for the caller's own use */
} SystemOptions;

/* Where each part of a point starts, after the time. Split angles are remainders in the state, and
 * add each coordinate's whole turns. There is an entry for each input, or else for each actuator,
 * which means what InputUse says, and one for each free parameter. */
typedef struct {
    size_t state, work, turns, tuning, inputs, parameters, extras;
    size_t readings;
    size_t signal; /* its piece; see sim/signal.h */
    size_t count;
} PointLayout;

/* The quantities that the equations take to be continuous: the energy, each momentum, the gap, rate
 * and slips of each contact, which are zero unless it rests, and those of each constraint. */
typedef struct {
    size_t energy, momenta, gaps, rates, slips, constraint_gaps, constraint_rates;
    size_t count;
} ContinuousLayout;

ContinuousLayout continuous_layout(const Model *model);

typedef struct {
    const Model *model; /* retained */
    Graph *graph;       /* a fork of the model's, for callers to extend */
    Arena *arena;       /* for what is to live as long as the system */
    size_t size;        /* of the state */
    PointLayout at;
    const Expr *arguments; /* the symbols of a point */
    const Expr *variables; /* of those, the state, the inputs and the free parameters */
    size_t variable_count;
    const size_t *free_parameters; /* which of the model's each of those is */
    Expr time;
    const Expr *state;  /* symbols */
    const Expr *rates;  /* and after them the power */
    Expr power;         /* the rate of `work` */
    const Expr *pivots; /* for each coordinate; the mass matrix is regular while all are positive */
    size_t pivot_count;
    const Expr *columns;      /* and after them each friction's load */
    const Expr *sensed;       /* the exact value of each reading */
    const Expr *terms;        /* see TermLayout */
    EqualityTerms equalities; /* of the constraints; all NULL if there are none */
    const Expr *constraints;  /* zero on allowed states: each row's gap, and then each row's rate */
    size_t constraint_count;
    const Expr *guards;     /* of the mode */
    const Expr *continuous; /* see ContinuousLayout */
} System;

System *system_build(const Setup *setup, const SystemOptions *options, Error *error);
void system_destroy(System *system);

/* Fills a whole point for a run that starts from `state`: the set-up gives the free parameters and
 * the signal's piece, and all else is 0. */
void system_start_point(const System *system, const Setup *setup, double time, const double *state,
                        double *point);
/* Puts in the free ones among all the model's `parameters`. */
void system_put_parameters(const System *system, const double *parameters, double *point);
/* The state at a point, with the turns of any split angles added. */
void system_whole_state(const System *system, const double *point, double *state);

KernelSpec system_spec(const System *system, const Expr *results, size_t count);
Kernel *system_kernel(const System *system, const Expr *results, size_t count, Error *error);

/* For a model with constraints. Its points need room for the tuning at their end, unless the system
 * holds it. The system must outlive it. */
EqualitySolver *system_equality_solver(const System *system, Error *error);

/* Whether a continuous quantity is written in pieces, so that the rates alone may miss a jump. */
bool system_has_discontinuities(const System *system);

/* Puts an expression of the model, which may use inputs, accelerations and measures, in the
 * system's terms. */
Expr system_lower(System *system, Expr expr);
/* Parses any expression of the columns, and lowers it. */
bool system_parse(System *system, const char *text, Expr *expr, Error *error);

#endif
