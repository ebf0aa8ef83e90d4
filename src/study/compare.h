/* How far each method and step can be trusted, measured against a run at machine precision. */
#ifndef PENDULA_STUDY_COMPARE_H
#define PENDULA_STUDY_COMPARE_H

#include "kernel/kernel.h"
#include "sim/setup.h"
#include "study/meter.h"

/* Runs are compared at this many evenly spaced times after the start. */
enum { COMPARE_SAMPLES = 100 };

/* The reference ends where it is less sure than this. A state beyond 10,000 is allowed more. */
#define COMPARE_TRUST 1e-6

typedef struct {
    const Setup *setup;
    const KernelCompiler *compiler;
    const Meter *meter; /* each run reports to it, from 0 to 1 */
    const Method *method;
    double duration;    /* shorter than was asked, if rounding errors grew too large */
    double uncertainty; /* how far a second run, with other steps, strays from it */
    double size;        /* the largest magnitude in the state */
    double *states;
    Error warning; /* see sim_take_warning; ERROR_NONE for none */
} ReferenceRun;

/* The setup and the meter must outlast the reference. Free it even if this fails. */
bool reference_compute(ReferenceRun *reference, const Setup *setup, double duration,
                       const KernelCompiler *compiler, const Meter *meter, Error *error);
void reference_free(ReferenceRun *reference);

/* The measures are NaN for a run that failed. */
typedef struct {
    Integration integration;
    bool failed;
    double step;  /* the mean step of an adaptive method */
    double error; /* the largest in any entry of the state, at any sample */
    double drift; /* the largest change of energy - work */
    double steps, evaluations, seconds;
} Trial;

/* A run that diverges is a result, not an error. */
bool trial_run(Trial *trial, const ReferenceRun *reference, Integration integration, Error *error);

/* The slope of the error against the step, on log scales. NaN where it would mean nothing: the
 * steps are too alike, the method varies its order, or an error is lost in rounding or as large as
 * the motion. */
double trial_order(const ReferenceRun *reference, const Trial *coarse, const Trial *fine);

#endif
