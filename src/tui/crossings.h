/* The rows at which a run has crossed a section, in the order of time and in bounded memory. A
 * zeroed Crossings is empty, and ignores what is added. */
#ifndef PENDULA_TUI_CROSSINGS_H
#define PENDULA_TUI_CROSSINGS_H

#include "draw/plane.h"

#include <stddef.h>

enum { MAX_CROSSINGS = 16384 };

typedef struct {
    double *rows;
    size_t width, count, capacity;
    size_t edits; /* grows whenever the rows change */
} Crossings;

bool crossings_reset(Crossings *crossings, size_t width);
void crossings_free(Crossings *crossings);

static inline const double *crossings_row(const Crossings *crossings, size_t index)
{
    return crossings->rows + index * crossings->width;
}

/* The index of the first after `time`. */
size_t crossings_after(const Crossings *crossings, double time);
/* Forgets those. */
void crossings_rewind(Crossings *crossings, double time);

/* Ignored while they are full. */
void crossings_add(Crossings *crossings, const double *row);
/* Makes room, so that a chart of `points` looks the same: there is one for each row from `first`
 * on, and the rows before that go. */
void crossings_thin(Crossings *crossings, size_t first, const Point *points);

#endif
