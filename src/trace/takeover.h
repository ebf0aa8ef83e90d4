/* Getting a live simulation back from a row in the middle of a trace. */
#ifndef PENDULA_TRACE_TAKEOVER_H
#define PENDULA_TRACE_TAKEOVER_H

#include "trace/reconstruct.h"

/* Simulates the segment again from `start`, the place before its opening, up to the row that ends
 * at `end`. NULL if that is slow or does not give the row's very numbers. It moves the reader. */
Sim *takeover_exactly(TraceReader *reader, ModelCache *models, const TracePlace *start,
                      const TracePlace *end);

/* Starts afresh from the row's time, state and work. `controller` may be NULL. */
Sim *takeover_from_row(const Setup *setup, const Controller *controller, const double *row,
                       Error *error);

#endif
