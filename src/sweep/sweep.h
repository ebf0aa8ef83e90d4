/* One run for each point of a grid, on many threads, with the results handed back in grid order.
 *
 * A point's result depends on the point and on what is asked of it, and on nothing else: not the
 * lane, the thread, the block of points or the compiler. Memory does not grow with the grid. */
#ifndef PENDULA_SWEEP_SWEEP_H
#define PENDULA_SWEEP_SWEEP_H

#include "kernel/kernel.h"
#include "outside/program.h"
#include "sweep/grid.h"
#include "sweep/statistic.h"

/* All that it points to must outlive the sweep. */
typedef struct {
    const Setup *setup;
    Grid grid;
    uint64_t first, end; /* the block of points to run */

    double duration;
    double from;                 /* statistics and rows leave out all before it */
    double spacing;              /* of the samples for statistics, or of a trajectory's rows */
    const char *until, *section; /* may be NULL */
    bool trajectories;           /* every row, and not the last alone */

    /* The cells of a row: these columns, then the statistics. Only a lone row has statistics. */
    const size_t *columns;
    size_t column_count;
    Statistic statistics[MAX_STATISTICS];
    size_t statistic_count;

    /* Makes each point's controller, with the seed of its noise, on any thread. NULL for none. */
    const Controller *(*design)(const void *request, const Setup *setup, uint64_t seed,
                                Error *error);
    const void *request;
    UserProgramOptions program; /* with a command, each point runs it afresh as that controller */

    const KernelCompiler *compiler; /* NULL for bytecode */
    bool compile_at_once;           /* or else only if it will pay */
    size_t threads;
} SweepSpec;

/* For each point, or else its last row alone. */
static inline bool sweep_has_many_rows(const SweepSpec *spec)
{
    return spec->section || spec->trajectories;
}

typedef struct {
    uint64_t point;
    double *cells;    /* row by row; NaN where there is no value */
    size_t row_count; /* a failure adds none */
    size_t capacity;
    bool failed;
    Error *failure; /* why, if there was memory to keep it */
    char *warning;  /* see sim_take_warning; NULL for none */
    char *moved;    /* see sim_assembly_note; likewise */
    char *remarks;  /* see summary_finish; likewise */
} SweepResult;

typedef struct Sweep Sweep;

typedef enum { SWEEP_RESULT, SWEEP_WAITING, SWEEP_DONE } SweepStatus;

/* Refuses a sweep that is wrong as a whole, and otherwise starts it. */
Sweep *sweep_start(const SweepSpec *spec, Error *error);

/* Gives the next result, which lasts until the next call, or returns within a tenth of a second. */
SweepStatus sweep_next(Sweep *sweep, const SweepResult **result);

/* How many points have been run, in whatever order. */
uint64_t sweep_progress(Sweep *sweep);

/* Once it is done: true, with the reason, if lanes that were to be compiled stayed bytecode. */
bool sweep_stayed_bytecode(Sweep *sweep, Error *reason);

/* Stops any runs in progress. */
void sweep_destroy(Sweep *sweep);

#endif
