/* Functions whose zeros are events, evaluated along a step: at one point together with their
 * rounding error, or over a stretch as bounds.
 *
 * Their arguments are the time, then the step's state, then values that are held. */
#ifndef PENDULA_EVENT_EVENT_FUNCTIONS_H
#define PENDULA_EVENT_EVENT_FUNCTIONS_H

#include "event/step.h"
#include "event/taylor_model.h"
#include "kernel/kernel.h"

typedef struct EventFunctions EventFunctions;

typedef struct {
    double value;
    double rounding; /* a value within this of zero cannot be told from zero */
} EventValue;

/* Symbols that the graph has not had before, for values to be held. */
bool event_new_symbols(Graph *graph, size_t count, Expr *symbols, Error *error);

/* The functions need the graph no longer. */
EventFunctions *event_functions_create(const KernelSpec *spec, Error *error);
void event_functions_destroy(EventFunctions *functions);
/* A function's rounding has a floor, which contacts need: a fixed share of its unit, at first 1. */
void event_functions_set_unit(EventFunctions *functions, size_t index, double unit);
/* These have instead what the state inherits from the motion before the step. */
EventFunctions *event_functions_create_unitless(const KernelSpec *spec, Error *error);
size_t event_functions_count(const EventFunctions *functions);

/* For many functions of which few are near zero. From now on only those that are listed, in rising
 * order, are worked out; the others count as infinite. At first all are selected. */
void event_functions_select(EventFunctions *functions, const size_t *indices, size_t count);
const size_t *event_functions_selected(const EventFunctions *functions, size_t *count);

/* Needed for event_screen, before any selection. */
bool event_functions_add_screen(EventFunctions *functions, Error *error);
/* Lists those of all the functions that plain intervals do not show to stay well above zero
 * throughout a step, and returns how many they are. That is far quicker than bounding them. */
size_t event_screen(EventFunctions *functions, const EventStep *step, size_t *doubtful);

/* Each gives one entry for each function, which lasts until the next call that returns the same
 * type. */
const EventValue *event_values(EventFunctions *functions, const double *arguments);
const EventValue *event_values_in_step(EventFunctions *functions, const EventStep *step, double s);
const Bound *event_bounds(EventFunctions *functions, const EventStep *step, double from, double to);

/* One function alone, which is quicker where there are many. It leaves the entries above alone. */
EventValue event_value_in_step(EventFunctions *functions, size_t index, const EventStep *step,
                               double s);

#endif
