/* A convergence study: each method at ever finer steps or tolerances, against one reference. */
#ifndef PENDULA_STUDY_CONVERGENCE_H
#define PENDULA_STUDY_CONVERGENCE_H

#include "study/compare.h"

enum { CONVERGENCE_MAX_LEVELS = 20 };

/* One method's trials, from the coarsest. */
typedef struct {
    const Method *method;
    Trial trials[CONVERGENCE_MAX_LEVELS];
    size_t count;
} MethodTrials;

/* The caller fills in all but the reference and the trials, and frees the reference. */
typedef struct {
    Setup *setup;
    double duration, largest_step, loosest_tolerance;
    size_t levels;
    Meter meter;
    MethodTrials *methods;
    size_t method_count;
    ReferenceRun reference;
} Convergence;

bool convergence_run(Convergence *study, const KernelCompiler *compiler, Error *error);

#endif
