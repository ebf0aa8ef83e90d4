/* One step of any method, as plain data: its dense output, which is a polynomial in the fraction s
 * of the step. That fraction resolves far more finely than the time does. */
#ifndef PENDULA_EVENT_STEP_H
#define PENDULA_EVENT_STEP_H

#include <float.h>
#include <math.h>
#include <stddef.h>

enum { MAX_STEP_DEGREE = 32 };

/* Near t = 0 doubles are ever finer. This ends a search there, far below any unit of time. */
#define MIN_STEP_LENGTH 1e-100

typedef struct {
    const double *coefficients; /* that of s^k in entry i is at k * size + i */
    size_t degree, size;
    const double *held; /* values that are constant over the step */
    double start, end;
    const double *end_state; /* which the polynomial gives only to within rounding */
} EventStep;

/* An event is located to rounding, so a time this soon after another is the same instant. */
static inline double same_instant(double time)
{
    return time + 4 * DBL_EPSILON * fabs(time);
}

double event_step_time(const EventStep *step, double s);
void event_step_state(const EventStep *step, double s, double *state);
/* Of one entry of the state, by the time. */
double event_step_rate(const EventStep *step, size_t index, double s);
/* The state at a time, exact at both ends. */
void event_step_interpolate(const EventStep *step, double time, double *state);

#endif
