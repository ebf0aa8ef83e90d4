/* The statistics of one simulation, gathered as it runs. Whoever runs it asks for a leg, advances
 * that far at most, and lets the summary follow, until the end. */
#ifndef PENDULA_SWEEP_SUMMARY_H
#define PENDULA_SWEEP_SUMMARY_H

#include "base/text.h"
#include "sim/sim.h"
#include "study/meter.h"
#include "sweep/statistic.h"

typedef struct {
    const Statistic *statistics; /* borrowed; there may be none */
    size_t count;
    double from, end;
    double spacing;                 /* as for tally_add */
    const KernelCompiler *compiler; /* this and the meter are for an exponent, which takes */
    Meter meter;                    /* a run of its own */
} SummarySpec;

typedef struct Summary Summary;

Summary *summary_create(const SummarySpec *spec, Sim *sim, Error *error);
void summary_destroy(Summary *summary);

/* Arguments for sim_advance. */
typedef struct {
    double time;
    size_t step_budget;
} Leg;

Leg summary_next_leg(const Summary *summary, size_t most_steps);
bool summary_follow(Summary *summary, Error *error);

/* Gives each statistic, or NaN. `remarks` gets a line for each that is empty or doubtful. */
bool summary_finish(Summary *summary, const double *last_row, double *values, Text *remarks,
                    Error *error);

#endif
