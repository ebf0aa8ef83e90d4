/* Measurements laid over the live simulation: what they show now, how far the simulation has been
 * from them, and which parameters are marked for fitting. A zeroed Overlay has none. */
#ifndef PENDULA_TUI_OVERLAY_H
#define PENDULA_TUI_OVERLAY_H

#include "fit/fit.h"
#include "fit/measured_motion.h"

typedef struct {
    const MeasuredSeries *series;
    double *misses; /* for each row that has been passed; NaN for an empty cell */
    double squares;
    size_t count;
} Residual;

typedef struct {
    Arena arena;
    const Model *model; /* borrowed; NULL while the data do not belong to the model on screen */
    Measurements data;  /* borrows the file's numbers */
    MeasuredMotion *motion;
    double *ghost_row;
    Residual *residuals;
    size_t residual_count;
    size_t next; /* the row that the simulation has yet to pass */

    bool *is_marked;     /* these two for each parameter */
    Estimate *estimates; /* of the latest fit; they lapse at the next edit */
    bool has_estimates;
} Overlay;

/* The file's columns, which were matched to `original`, under the numbers that they have in another
 * version of that model. False if it is another model, or lacks one; the arena shows a failure. */
bool measurements_rebind(Measurements *bound, const Measurements *file, const Model *original,
                         const Model *model, Arena *arena);

/* Takes up the model on screen, and keeps the marks whose names it has. */
bool overlay_adopt(Overlay *overlay, const Measurements *file, const Model *original,
                   const Model *model, Error *error);
void overlay_free(Overlay *overlay);

/* The time of the next row; INFINITY if there is none. */
double overlay_due(const Overlay *overlay);
/* Takes the simulated row at that time. */
void overlay_compare(Overlay *overlay, const double *row);
/* Forgets the rows from this time on. */
void overlay_rewind(Overlay *overlay, double time);

/* The measured counterpart of a simulated row, or NULL. It lasts until the next call. */
const double *overlay_ghost(Overlay *overlay, const Setup *setup, const double *row);

#endif
