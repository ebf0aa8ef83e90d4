/* The numbers by which adaptive steps are chosen and judged, in a stepper and in SIMD lanes alike.
 * error_scale.h says how. */
#ifndef PENDULA_ODE_ACCURACY_H
#define PENDULA_ODE_ACCURACY_H

#include <math.h>
#include <stddef.h>

/* An entry is tiny if it is smaller than this all through a step. This only spares entries near 1
 * the cost of the analysis: the common scale serves them as well as their own. */
#define SCALE_TINY 1e-3

/* A motion that dies away, or grows out of nothing, is not followed below this, which is ten
 * decades under a femtometre in a petasecond. */
#define SCALE_NEGLIGIBLE 1e-40
/* An ill-conditioned mass matrix often leaves this share of noise, which needs no analysis. */
#define USUAL_NOISE 1e-9

/* The slope of a polynomial's first neglected term is about its order times the term; the rest is
 * for noise. */
#define DEFECT_ALLOWANCE 256.0

/* Taylor's method takes this share of the step that its last terms allow. */
#define TAYLOR_SAFETY 0.9

/* A pivot that has fallen to this share of its largest value may be near a pole. */
#define SUSPECT_PIVOT 1e-6
/* Progress is judged over a window of so many steps. They are short if they average under this
 * share of the run's duration: a microsecond in a run of ten seconds. */
enum { WINDOW_STEPS = 10000 };
#define SHORT_STEP 1e-7

/* Nothing else limits the steps of a body at rest or in free flight. */
static inline double step_limit(double time)
{
    return fabs(time) > 1 ? fabs(time) : 1;
}

size_t taylor_order(double tolerance);

#endif
