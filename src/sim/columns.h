/* The columns of a row: t, the state, the inputs, the measures and the outputs. */
#ifndef PENDULA_SIM_COLUMNS_H
#define PENDULA_SIM_COLUMNS_H

#include "mechanics/model.h"

/* Where each part starts. `kinetic` and `potential` are COLUMN_ABSENT in a `lagrangian` model. */
typedef struct {
    size_t state, inputs, kinetic, potential, energy, work, outputs;
    size_t count;
} Columns;

#define COLUMN_ABSENT SIZE_MAX

Columns columns_of(const Model *model);
Label column_label(const Model *model, size_t column);
/* The error suggests the nearest name. */
bool column_find(const Model *model, const char *name, size_t *column, Error *error);

#endif
