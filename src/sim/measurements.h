/* What one file says of a model's columns over time, in the model's units. */
#ifndef PENDULA_SIM_MEASUREMENTS_H
#define PENDULA_SIM_MEASUREMENTS_H

#include "base/text.h"
#include "sim/columns.h"

typedef enum {
    MEASURED_RESPONSE,     /* what the model should reproduce */
    MEASURED_LINEAR_INPUT, /* drives it, along straight lines between the rows */
    MEASURED_HELD_INPUT    /* drives it, keeping each row's value until the next */
} MeasuredRole;

typedef struct {
    size_t column; /* of the model; never t */
    MeasuredRole role;
    /* One for each row. A response has NaN for an empty cell, and at least one number. An input's
     * empty cells are filled in as its role says. Angles are as the file has them. */
    double *values;
    bool wraps; /* it is an angle, and may be given within one turn */
} MeasuredSeries;

typedef struct {
    Text name;     /* of the file, for messages */
    Text notes;    /* lines for people: what was matched, converted and left out */
    double *times; /* strictly rising; 0 is the file's first row, which `from` may have cut off */
    size_t row_count;       /* at least 1 */
    MeasuredSeries *series; /* by rising column */
    size_t series_count;
} Measurements;

typedef struct {
    const char *const *formulas; /* NAME=EXPR: see sim/formula.h */
    size_t formula_count;
    const char *const *held; /* names of inputs */
    size_t held_count;
    double from, end; /* the rows to keep, both included; `end` may be INFINITY */
} MeasurementOptions;

/* `path` may be "-". Free the measurements even if this fails. */
bool measurements_read(Measurements *measurements, const Model *model, const char *path,
                       const MeasurementOptions *options, Error *error);
void measurements_free(Measurements *measurements);

/* NULL if that column of the model was not measured. */
const MeasuredSeries *measurements_find(const Measurements *measurements, size_t column);

size_t measurements_response_count(const Measurements *measurements);

/* The first row that is not before `time`; `row_count` if there is none. */
size_t measurements_row_from(const Measurements *measurements, double time);
/* A response on the straight line between its nearest numbers, which goes the short way round if it
 * wraps; NaN before the first and after the last. */
double measurements_value_at(const Measurements *measurements, const MeasuredSeries *series,
                             double time);
/* `value` less `measured`; the short way round if the column is an angle. */
double measured_difference(const Model *model, size_t column, double value, double measured);

#endif
