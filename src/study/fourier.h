/* The amplitude spectrum of a sampled signal: a sine of amplitude A at f Hz makes a peak of height
 * A at f, whatever its phase and offset.
 *
 * The record loses its mean, is tapered by Hann's window, and is padded so that a peak between two
 * lines is read to 0.3%. A record of T seconds tells apart frequencies that differ by 2/T, from
 * each other and from 0. */
#ifndef PENDULA_STUDY_FOURIER_H
#define PENDULA_STUDY_FOURIER_H

#include <stddef.h>

#include "base/error.h"

typedef struct {
    double *amplitudes; /* line k is at k * spacing, up to half the rate of the samples */
    size_t count;
    double spacing;    /* Hz; it and the count depend on the times alone */
    double resolution; /* 1/T, in Hz */
} AmplitudeSpectrum;

/* The times must not fall. They may be uneven, and a repeated one marks a jump: the signal is
 * interpolated at its usual interval. A value that is not finite is missing. Gaps are left out, and
 * are an error if they make up much of the record. A failure leaves the spectrum zeroed. */
bool amplitude_spectrum_compute(AmplitudeSpectrum *spectrum, const double *times,
                                const double *values, size_t count, Error *error);
void amplitude_spectrum_free(AmplitudeSpectrum *spectrum);

/* The tallest line from `first`, which exists, up to `end` or the last. */
size_t amplitude_spectrum_tallest(const AmplitudeSpectrum *spectrum, size_t first, size_t end);
/* How many lines, from the first, hold every amplitude above `share` of the largest. */
size_t amplitude_spectrum_extent(const AmplitudeSpectrum *spectrum, double share);

#endif
