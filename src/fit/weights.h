/* Weighs each column by its own residuals, and finds the wild rows. */
#ifndef PENDULA_FIT_WEIGHTS_H
#define PENDULA_FIT_WEIGHTS_H

#include "fit/pieces.h"

/* Means over the columns, by their numbers of rows. The first two are geometric. */
typedef struct {
    double residual; /* as a share of the column's scale */
    double excess;   /* the residual over the noise from row to row */
    double strays;   /* the share of rows that are far off, though they are no spikes */
} Misfit;

/* Simulates the pieces with the parameters last chosen, and sets the agreements' sigmas. */
bool weights_update(Cut *cut, Fitting *fitting, Misfit *misfit, Error *error);

typedef struct {
    size_t count; /* of its measurements that are not wild */
    double from, to;
} StrayStretch;

/* The longest stretch in which a column's measurements are mostly far off. */
StrayStretch weights_find_stretch(const Track *track, size_t response);

/* Marks the rows that are far off where their neighbours are not, after an update on all rows. */
void weights_mark_wild(Fitting *fitting);

#endif
