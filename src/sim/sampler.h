/* Where rows lie in time, and reading them from a simulation one by one. */
#ifndef PENDULA_SIM_SAMPLER_H
#define PENDULA_SIM_SAMPLER_H

#include <math.h>

#include "base/number_decimal.h"
#include "sim/sim.h"

/* Rows lie at decimal multiples of `every` that are not before `from`, and the last at `end` or
 * where `until` comes true. With a `section` they lie at its crossings alone. */
typedef struct {
    double every, from;
    double end;                  /* INFINITY for none */
    const char *until, *section; /* may be NULL */
} Schedule;

#define SCHEDULE_EVERY(interval) ((Schedule){.every = (interval), .end = INFINITY})

/* `options` as they must be for a simulation that gives these rows, so that it gives up on short
 * steps just when any other such simulation would. */
SimOptions schedule_sim_options(const Schedule *schedule, SimOptions options);

typedef struct {
    Schedule schedule; /* its strings are borrowed */
    Decimal every;
    uint64_t next;   /* the multiple that is due */
    double last_row; /* its time, or -INFINITY */
    bool stopped;    /* `until` has come true */
    bool crossed;    /* the last call ended on a section that is watched beside the schedule */
} Sampler;

typedef enum { SAMPLE_ROW, SAMPLE_REACHED, SAMPLE_BUSY, SAMPLE_UNTIL, SAMPLE_FAILED } SampleStatus;

/* Starts at the simulation's reading point, and sets what it watches. */
bool sampler_start(Sampler *sampler, const Schedule *schedule, Sim *sim, Error *error);

/* Advances to the next row and reads it, or to `time` if that comes first. It never passes the
 * schedule's end. */
SampleStatus sampler_next(Sampler *sampler, Sim *sim, double time, size_t step_budget, double *row,
                          Error *error);

#endif
