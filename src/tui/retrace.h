/* Crossings in a recording, which has only rows: the way from each to the next is simulated again,
 * with the section watched. A zeroed Retrace is ready. */
#ifndef PENDULA_TUI_RETRACE_H
#define PENDULA_TUI_RETRACE_H

#include "sim/sim.h"

typedef struct {
    Sim *sim;
    double *previous, *found; /* rows; the first is the one last given */
    bool has_previous;
    bool agrees; /* the simulation stands at that row, so it can go on */
} Retrace;

typedef struct {
    void (*on_crossing)(void *context, const double *row);
    void *context;
} RetraceListener;

/* Tells of the crossings since the last row. False if the simulation did not arrive at this one, as
 * after a push: what it has told is then void. Free it when the model changes. */
bool retrace_to(Retrace *retrace, const Setup *setup, const char *section, const double *row,
                RetraceListener listener);
void retrace_free(Retrace *retrace);

#endif
