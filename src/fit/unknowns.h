/* The parameters to estimate, their bounds, and the other parameters that follow them. */
#ifndef PENDULA_FIT_UNKNOWNS_H
#define PENDULA_FIT_UNKNOWNS_H

#include "kernel/kernel.h"
#include "sim/setup.h"

typedef struct {
    Arena arena;
    const Setup *setup;
    size_t count;
    const size_t *indices; /* among the model's parameters */
    double *guesses;
    bool *varies;   /* for each of the model's parameters: it is an unknown, or follows one */
    Kernel *kernel; /* from all the parameters to each one's own value and bounds */
    double *results;
} Unknowns;

typedef struct {
    double low, high; /* may be infinite */
    bool open;        /* `low` itself is not allowed */
} Allowed;

/* The set-up and the indices must outlast the unknowns. Free them even if this fails. */
bool unknowns_create(Unknowns *unknowns, const Setup *setup, const size_t *indices, size_t count,
                     Error *error);
void unknowns_free(Unknowns *unknowns);

const Label *unknowns_label(const Unknowns *unknowns, size_t unknown);

/* Writes each of the model's parameters as an expression in the unknowns, in a fork of its graph.
 */
bool unknowns_define(const Unknowns *unknowns, Graph *graph, Expr *meanings, Error *error);

/* Works out all the model's parameters. False if one breaks its bounds. */
bool unknowns_expand(const Unknowns *unknowns, const double *values, double *parameters);

/* Bounds may depend on the other parameters. */
Allowed unknowns_allowed(const Unknowns *unknowns, size_t unknown, const double *parameters);

#endif
