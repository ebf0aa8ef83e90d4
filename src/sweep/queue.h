/* Hands points to workers, and their results in order to one reader. Workers run at most a fixed
 * window ahead of the reader. */
#ifndef PENDULA_SWEEP_QUEUE_H
#define PENDULA_SWEEP_QUEUE_H

#include "sweep/sweep.h"

typedef struct SweepQueue SweepQueue;

/* For the points from `first` up to `end`. NULL without memory. */
SweepQueue *queue_create(uint64_t first, uint64_t end, size_t window);
void queue_destroy(SweepQueue *queue);

/* The empty result of the next point. NULL if none is left or, without `wait`, none is due yet. */
SweepResult *queue_take(SweepQueue *queue, bool wait);
/* `failure` is NULL for success. */
void queue_finish(SweepQueue *queue, SweepResult *result, const Error *failure);

SweepStatus queue_read(SweepQueue *queue, const SweepResult **result);
uint64_t queue_finished_count(SweepQueue *queue);

/* After this no point is handed out, and workers should drop those that they have. */
void queue_cancel(SweepQueue *queue);
bool queue_is_cancelled(const SweepQueue *queue);

/* Adds the spec's columns of `row`, and its statistics if `tally` is not NULL. */
bool result_add_row(SweepResult *result, const SweepSpec *spec, const double *row,
                    const Tally *tally, Error *error);
/* Keeps a copy of what assembly moved, which may be NULL. */
bool result_note_move(SweepResult *result, const char *moved, Error *error);

#endif
