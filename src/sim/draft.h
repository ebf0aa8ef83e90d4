/* New texts for a set-up, and the values that they come to. They replace the old only if sound. */
#ifndef PENDULA_SIM_DRAFT_H
#define PENDULA_SIM_DRAFT_H

#include "sim/setup.h"

typedef struct Pending Pending;

typedef struct {
    Setup *setup;
    const Description *description;
    Arena arena;
    Graph *fork; /* made only for a text that is more than a number */
    const char **texts;
    size_t value_count;
    Pending *pending;
    double *values; /* the parameters, then the start */
} Draft;

/* It starts with the set-up's own texts. End it even if this fails. */
bool draft_begin(Draft *draft, Setup *setup, Error *error);
void draft_end(Draft *draft);

/* A NULL text restores the default. */
bool draft_set(Draft *draft, size_t setting, const char *text, Error *error);
/* Each is NAME=EXPR. */
bool draft_assign(Draft *draft, const char *const *assignments, size_t count, Error *error);

/* Evaluates every text and checks every bound, and only then changes the set-up. */
bool draft_commit(Draft *draft, Error *error);

#endif
