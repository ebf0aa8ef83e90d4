/* Estimates a model's parameters from measurements of its motion.
 *
 * Each file is cut into pieces, and each piece is simulated from a start state of its own. Short
 * pieces forgive a poor guess and chaos; long ones give precision. So the pieces start short, and
 * are doubled for as long as the model can follow them. pendula-fit(7) has the whole method. */
#ifndef PENDULA_FIT_FIT_H
#define PENDULA_FIT_FIT_H

#include "base/arena.h"
#include "kernel/kernel.h"
#include "sim/measurements.h"
#include "sim/setup.h"

typedef struct {
    const Setup *setup; /* its settings are the first guess */
    const Measurements *files;
    size_t file_count;
    const size_t *parameters; /* which to estimate, each once */
    size_t parameter_count;
    const KernelCompiler *compiler; /* may be NULL */
    /* May be NULL. It is called very often, with the share of the work done and the best values so
     * far. Returning false cancels the fit, which then fails. */
    bool (*on_progress)(void *context, double share, const double *values);
    void *context;
} FitRequest;

typedef struct {
    double value;
    double error; /* one standard error; NaN if the data do not determine the value */
    bool at_bound;
} Estimate;

typedef struct {
    size_t column;        /* of the model */
    const double *fitted; /* for each row, on the measurement's own turn if it is an angle */
    const bool *wild;     /* for each row: it was set aside */
    size_t count, wild_count;
    double residual; /* the root mean square, without the wild rows */
    double spread;   /* the standard deviation of the measurements; of an angle, at most 1 */
} FittedColumn;

typedef struct {
    const double *start; /* the state at the first row */
    FittedColumn *columns;
    size_t column_count;
} FittedFile;

typedef struct {
    Arena arena;
    Estimate *estimates;  /* in the request's order */
    double *correlations; /* between them, row by row */
    FittedFile *files;
    size_t piece_count;
    double piece_length; /* the longest, in seconds */
    double widening;     /* the most by which an error exceeds what independent noise would give */
    bool by_differences; /* exact derivatives failed somewhere; see SHOT_INEXACT */
    bool is_poor;
    Text warnings; /* lines for people */
} Fit;

/* It prints nothing and changes nothing of the request, so it may run on a thread of its own. Free
 * the fit even if this fails. */
bool fit_run(Fit *fit, const FitRequest *request, Error *error);
void fit_free(Fit *fit);

#endif
