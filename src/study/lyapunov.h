/* The Lyapunov spectrum, by Benettin's method: the mean rates at which tangent vectors grow while
 * they are kept orthonormal. */
#ifndef PENDULA_STUDY_LYAPUNOV_H
#define PENDULA_STUDY_LYAPUNOV_H

#include "kernel/kernel.h"
#include "sim/setup.h"
#include "study/meter.h"

/* The running estimates are kept at this many evenly spaced times. */
enum { LYAPUNOV_MARKS = 200 };

typedef struct {
    double from, end; /* the time before `from` lets the run and the vectors settle */
    size_t count;     /* of exponents, from the largest */
    const KernelCompiler *compiler;
    Meter meter;
} LyapunovRequest;

typedef struct {
    double value, uncertainty;
    double estimates[LYAPUNOV_MARKS];
} Exponent;

typedef struct {
    Exponent *exponents; /* in falling order */
    size_t count;
    double times[LYAPUNOV_MARKS];
    const Method *method;
    bool may_miss_jumps; /* see variational_may_miss_jumps */
    double divergence;   /* its mean, to which all the exponents must sum */
    bool is_unresolved;  /* the steps are too long for some exponent */
    Error warning;       /* of a pole; ERROR_NONE for none */
} LyapunovSpectrum;

/* Free the spectrum even if this fails. */
bool lyapunov_compute(LyapunovSpectrum *spectrum, const Setup *setup,
                      const LyapunovRequest *request, Error *error);
void spectrum_free(LyapunovSpectrum *spectrum);

double spectrum_sum(const LyapunovSpectrum *spectrum);
/* Kaplan and Yorke's dimension; NaN unless the exponents found sum to less than 0. */
double spectrum_dimension(const LyapunovSpectrum *spectrum);

#endif
