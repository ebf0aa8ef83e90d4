/* Kutta's 3/8 rule, with the estimate of order 3 that reuses the end's rates (Hairer, Norsett and
 * Wanner, II.4), and Hermite's cubic as its dense output. */
#include "ode/short_start.h"

#include <math.h>

#include "ode/error_scale.h"
#include "ode/trial.h"

/* The step is read between its ends, where the cubic errs as much as the estimate, and thousands of
 * such readings follow each other. So it is allowed only this share of the tolerance. */
#define TOLERANCE_SHARE 0.1
/* The share of its size by which the fastest entry changes in the first try. */
#define FIRST_CHANGE 0.0015
#define SAFETY 0.8
#define MAX_SHRINKAGE 0.1
/* At the same error, order 8 goes some hundreds of times as far. */
#define GROWTH 30.0

static double propose(Stepper *stepper)
{
    return FIRST_CHANGE / scale_fastest_rate(stepper);
}

/* Taking the first slope out of the others keeps a steady rate exact. */
static bool advance(Stepper *stepper, double h)
{
    const size_t size = stepper->size;
    const double *start = stepper->start.state, *k1 = stepper->start.results;
    double *state = stage_state(stepper);
    for (size_t i = 0; i < size; i++)
        state[i] = start[i] + h / 3 * k1[i];
    const double *k2 = stage_evaluate(stepper, h / 3, 1);
    for (size_t i = 0; i < size; i++)
        state[i] = start[i] + h * (k2[i] - k1[i] / 3);
    const double *k3 = stage_evaluate(stepper, 2 * h / 3, 2);
    for (size_t i = 0; i < size; i++)
        state[i] = start[i] + h * (k1[i] + (k3[i] - k2[i]));
    const double *k4 = stage_evaluate(stepper, h, 3);
    for (size_t i = 0; i < size; i++)
        stepper->end.change[i] =
            h * (k1[i] + (3 * ((k2[i] - k1[i]) + (k3[i] - k1[i])) + (k4[i] - k1[i])) / 8);
    return true;
}

static bool judge(Stepper *stepper, double h, double *next)
{
    const size_t stride = stepper->result_count;
    const double *k1 = stepper->start.results, *k2 = stepper->slopes + stride, *k3 = k2 + stride,
                 *k4 = k3 + stride, *k5 = stepper->end.results;
    const double common = scale_common(stepper);
    double worst = 0;
    for (size_t i = 0; i < stepper->size; i++) {
        const double error = h / 24 * ((k1[i] - k5[i]) + 3 * (k3[i] - k2[i]) + 3 * (k4[i] - k5[i]));
        const double size = fabs(stepper->start.state[i]) + fabs(stepper->end.change[i]);
        const double share = fabs(error) / (common + size);
        worst = share > worst || isnan(share) ? share : worst;
    }
    const double excess = worst / fmax(TOLERANCE_SHARE * stepper->tolerance, DBL_EPSILON);
    const bool is_accurate = excess <= 1;
    *next = h * (is_accurate ? GROWTH : fmax(SAFETY / sqrt(sqrt(excess)), MAX_SHRINKAGE));
    return is_accurate;
}

const Scheme scheme_short_start = {.stage_count = 4,
                                   .degree = 3,
                                   .advance = advance,
                                   .expand = trial_expand_hermite,
                                   .propose = propose,
                                   .judge = judge};
