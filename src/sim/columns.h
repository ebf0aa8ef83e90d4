/* The columns of a row: t, the state, the inputs, the measures and the outputs. */
#ifndef PENDULA_SIM_COLUMNS_H
#define PENDULA_SIM_COLUMNS_H

#include "mechanics/model.h"

/* Where each part starts. `kinetic` and `potential` are COLUMN_ABSENT in a `lagrangian` model, and
 * all four measures are in one without coordinates. */
typedef struct {
    size_t state, inputs, kinetic, potential, energy, work, outputs;
    size_t count;
} Columns;

#define COLUMN_ABSENT SIZE_MAX

Columns columns_of(const Model *model);
/* 0 for COLUMN_ABSENT. */
static inline double column_value(const double *row, size_t column)
{
    return column == COLUMN_ABSENT ? 0 : row[column];
}
/* The energy less the work, which an exact run keeps. */
static inline double column_balance(const Columns *columns, const double *row)
{
    return column_value(row, columns->energy) - column_value(row, columns->work);
}

Label column_label(const Model *model, size_t column);
/* Of the state, or an output that is in radians or comes from wrap() or atan2(). */
bool column_is_angle(const Model *model, size_t column);
/* The error suggests the nearest name. */
bool column_find(const Model *model, const char *name, size_t *column, Error *error);

#endif
