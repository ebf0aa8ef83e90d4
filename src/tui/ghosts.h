/* Copies of the simulation that run beside it: nudged twins, or the same state under other methods.
 * They are for watching only, and are neither recorded nor rewound. A zeroed Ghosts has none. */
#ifndef PENDULA_TUI_GHOSTS_H
#define PENDULA_TUI_GHOSTS_H

#include "sim/sim.h"
#include "tui/launch_options.h"
#include "tui/samples.h"

typedef enum { GHOSTS_NONE, GHOSTS_TWINS, GHOSTS_METHODS, GHOST_KINDS } GhostKind;

typedef struct {
    Sim *sim; /* NULL once it has failed */
    double *row;
    char name[16];
    char mark;
    double measure; /* a twin's distance from the original, or a method's drift */
} GhostRun;

typedef struct {
    GhostKind kind;
    bool are_stale; /* the original has changed, so they must start again */
    GhostRun members[LAUNCH_MAX_GHOSTS];
    size_t count;
    double time;
    double step;     /* of the methods */
    double baseline; /* energy - work when they set out */
    Samples log;     /* the time, then the size of each measure */
} Ghosts;

/* A separate simulation that would go on exactly as `original` does. */
Sim *ghosts_copy_sim(const Sim *original, Error *error);

/* Starts them from the original's present state, `row`. Twin n is nudged n times. */
bool ghosts_spawn(Ghosts *ghosts, const Sim *original, const double *row, const Launch *launch,
                  Error *error);
/* Keeps the kind. */
void ghosts_dismiss(Ghosts *ghosts);

/* True once all have reached `time`. */
bool ghosts_advance(Ghosts *ghosts, double time, size_t step_budget);
/* Reads their rows and measures, if they are level with the original's `row`. */
void ghosts_measure(Ghosts *ghosts, const Model *model, const double *row);

/* Whether a ghost's measure is its distance from the original, or else its drift of energy. */
static inline bool ghosts_measure_separation(const Ghosts *ghosts, const Model *model)
{
    return ghosts->kind == GHOSTS_TWINS || model->description.coordinate_count == 0;
}

#endif
