/* A set-up specialised to one straight-line graph: the state's rates, and the columns.
 *
 * Its expressions use time, the state, MEASURE_WORK and the symbols that the options leave free. */
#ifndef PENDULA_SIM_SYSTEM_H
#define PENDULA_SIM_SYSTEM_H

#include "contact/mode.h"
#include "sim/columns.h"
#include "sim/setup.h"

typedef enum {
    INPUTS_AS_SET, /* the set-up's expressions */
    INPUTS_HELD,   /* those, plus a SYMBOL_HELD each */
    INPUTS_FREE    /* a SYMBOL_INPUT each */
} InputUse;

/* Zeroed options give plain equations of motion, with every value folded in. */
typedef struct {
    const bool *free_parameters; /* for each parameter, or NULL for none */
    InputUse inputs;
    bool split_angles; /* see angles_split */
    const Mode *mode;  /* the contact and friction mode; NULL leaves both out */
} SystemOptions;

/* The quantities that the equations take to be continuous: the energy, each momentum, and the gap
 * and the rate of each contact, which are zero unless it rests. */
typedef struct {
    size_t energy, momenta, gaps, rates;
    size_t count;
} ContinuousLayout;

ContinuousLayout continuous_layout(const Model *model);

typedef struct {
    Graph *graph; /* a fork of the model's, for callers to extend */
    size_t size;  /* of the state */
    Expr time;
    const Expr *state;  /* symbols */
    const Expr *rates;  /* and after them the power */
    Expr power;         /* the rate of `work` */
    const Expr *pivots; /* for each coordinate; the mass matrix is regular while all are positive */
    size_t pivot_count;
    const Expr *columns;    /* and after them each friction's load */
    const Expr *terms;      /* see TermLayout */
    const Expr *guards;     /* of the mode */
    const Expr *continuous; /* see ContinuousLayout */
} System;

System *system_build(const Setup *setup, const SystemOptions *options, Error *error);
void system_destroy(System *system);

/* Whether a continuous quantity is written in pieces, so that the rates alone may miss a jump. */
bool system_has_discontinuities(const System *system);

/* Puts an expression of the model, which may use inputs, accelerations and measures, in the
 * system's terms. */
Expr system_lower(System *system, Expr expr);
/* Parses any expression of the columns, and lowers it. */
bool system_parse(System *system, const char *text, Expr *expr, Error *error);

#endif
