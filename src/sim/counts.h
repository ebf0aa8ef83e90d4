/* Set-ups whose settings may change a `count`. A set-up keeps its model for life, so these make a
 * new one, whose model is derived again if its counts differ. */
#ifndef PENDULA_SIM_COUNTS_H
#define PENDULA_SIM_COUNTS_H

#include "sim/setup.h"

/* The defaults, then the preset unless it is NULL, then the NAME=EXPR assignments. */
Setup *setup_configure(const Model *model, const char *preset, const char *const *assignments,
                       size_t count, Error *error);

typedef enum { RECOUNT_KEEPS_START, RECOUNT_FORGETS_START } RecountStart;

/* `old` with another text for one count, or NULL for its default. It keeps the method, the signal,
 * and the settings whose names still exist. */
Setup *setup_recount(const Setup *old, size_t setting, const char *text, RecountStart start,
                     Error *error);

#endif
