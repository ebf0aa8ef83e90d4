/* Loading models from text, and evaluating their expressions with no simulation in between. */
#ifndef PENDULA_TESTS_MECHANICS_PROBE_H
#define PENDULA_TESTS_MECHANICS_PROBE_H

#include "mechanics/model.h"
#include "support/test.h"

enum { PROBE_MAX_COORDINATES = 30 };

/* Inputs and time are 0. */
typedef struct {
    const double *parameters; /* NULL for the defaults */
    const double *state;      /* NULL leaves the state as symbols */
} ProbePoint;

const Model *probe_load(const char *text);
const char *probe_built_in(const char *name);
/* A pendulum of equal links, whose angles are measured from hanging or from the link above. */
const char *probe_chain(size_t links, bool relative);

void probe_substitute(const Model *model, Graph *graph, ProbePoint point, const Expr *exprs,
                      size_t count, Expr *results);
double probe_value(const Model *model, ProbePoint point, Expr expr);
void probe_solve(const Model *model, Graph *graph, ProbePoint point, Expr *accelerations);
void probe_accelerations(const Model *model, ProbePoint point, double *accelerations);

#endif
