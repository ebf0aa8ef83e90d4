/* When a run was changed, so that a chart can keep to what came after the latest change, and go
 * back to the one before when that is rewound. A zeroed Changes has none. */
#ifndef PENDULA_TUI_CHANGES_H
#define PENDULA_TUI_CHANGES_H

#include <stddef.h>

enum { MAX_CHANGES = 256 };

typedef struct {
    double times[MAX_CHANGES];
    size_t count;
    double forgotten; /* the latest for which there was no more room, or 0 */
} Changes;

void changes_add(Changes *changes, double time);
/* Undoes those after `time`. */
void changes_rewind(Changes *changes, double time);
/* Nothing has changed since then. */
double changes_latest(const Changes *changes);

#endif
