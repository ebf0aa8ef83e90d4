/* Dormand and Prince's method of order 8, with the error estimates of orders 5 and 3 and the dense
 * output of order 7 that Hairer, Norsett and Wanner gave it. */
#include <math.h>

#include "ode/dop853_tableau.h"
#include "ode/error_scale.h"

enum { DEGREE = 7 };

/* Below this the error estimate is mostly rounding. */
#define FINEST_TOLERANCE 1e-15
/* In squares. A fifth-order estimate that is this close to the third-order one may be noise, and
 * one that is this small a share of what is allowed does not shorten the next step. */
#define NOISY_RATIO 1e-5
#define HARMLESS_ERROR 0.1
/* About what the weights of the estimates, and stages on noisier spots, make of the rates' noise.
 */
#define NOISE_GAIN 8.0
#define CLEAR_OF_NOISE 1e3
#define SAFETY 0.9
#define MAX_SHRINKAGE 0.2
/* Moving the stages a little takes them off a noisy spot, where a short step would creep into it.
 */
#define NOISY_SHRINKAGE 0.9
#define MAX_GROWTH 6.0

static const double *slope_of(const Stepper *stepper, size_t stage)
{
    if (stage == 0 || stage == END_STAGE)
        return stage == 0 ? stepper->start.results : stepper->end.results;
    return stepper->slopes + stage * stepper->result_count;
}

/* h times the weighted sum of the first `count` slopes. The weights add up to `total`; taking the
 * first slope out of the others keeps that so in spite of rounding, and a steady rate exact. */
static void combine(const Stepper *stepper, const double *weights, size_t count, double total,
                    double h, double *sums)
{
    const double *slopes[STAGE_COUNT];
    double factors[STAGE_COUNT];
    size_t used = 0;
    for (size_t stage = 1; stage < count; stage++) {
        slopes[used] = slope_of(stepper, stage);
        factors[used] = weights[stage];
        used += weights[stage] != 0;
    }
    for (size_t i = 0; i < stepper->size; i++) {
        const double first = stepper->start.results[i];
        double sum = 0;
        for (size_t j = 0; j < used; j++)
            sum += factors[j] * (slopes[j][i] - first);
        sums[i] = h * (sum + total * first);
    }
}

static void evaluate_stages(Stepper *stepper, size_t from, size_t to, double h)
{
    double *state = stage_state(stepper);
    for (size_t stage = from; stage < to; stage++) {
        combine(stepper, coupling[stage], stage, nodes[stage], h, state);
        for (size_t i = 0; i < stepper->size; i++)
            state[i] += stepper->start.state[i];
        stage_evaluate(stepper, nodes[stage] * h, stage);
    }
}

static bool advance(Stepper *stepper, double h)
{
    evaluate_stages(stepper, 1, END_STAGE, h);
    combine(stepper, coupling[END_STAGE], END_STAGE, 1, h, stepper->end.change);
    return true;
}

/* The first step is a timid guess from how fast the state changes; steps grow quickly. */
static double propose(Stepper *stepper)
{
    if (stepper->start.memory[MEMORY_NEXT_STEP] > 0)
        return stepper->start.memory[MEMORY_NEXT_STEP];
    return 0.01 / scale_fastest_rate(stepper);
}

/* The sum of the squared errors, each as a share of what is allowed. */
static double squared_error(Stepper *stepper, const double *weights, double h, double tolerance,
                            const double *scales, const double *noise)
{
    const double common = scale_common(stepper);
    double *errors = stage_state(stepper), sum = 0;
    combine(stepper, weights, END_STAGE, 0, h, errors);
    for (size_t i = 0; i < stepper->size; i++) {
        const double size = fmax(fabs(stepper->start.state[i]), fabs(stepper->end.state[i]));
        const double allowed = tolerance * ((scales ? scales[i] : common) + size);
        const bool is_noisy = noise && h * noise[i] > allowed;
        /* An entry that is little but noise gets no gain, which would let it build up. */
        const double gain = is_noisy && size > CLEAR_OF_NOISE * h * noise[i] ? NOISE_GAIN : 1;
        const double share = errors[i] / (is_noisy ? gain * h * noise[i] : allowed);
        if (is_noisy)
            stepper->end.memory[MEMORY_IS_NOISY] = 1;
        sum += share * share;
    }
    return sum;
}

static double blend(const Stepper *stepper, double fifth, double third)
{
    return fifth == 0 ? 0 : fifth / sqrt((fifth + 0.01 * third) * (double)stepper->size);
}

/* The bound on the noise may be far too high, and must not excuse a step that is too long. The
 * third-order estimate, which goes as the root of the step's error, still sees that. */
static double error_beyond_noise(Stepper *stepper, double h, double tolerance, const double *scales)
{
    const double *noise = rate_noise_in_step(stepper);
    const double error =
        blend(stepper, squared_error(stepper, fifth_order_error, h, tolerance, scales, noise),
              squared_error(stepper, third_order_error, h, tolerance, scales, noise));
    if (stepper->end.memory[MEMORY_IS_NOISY] == 0)
        return error;
    const double smooth =
        squared_error(stepper, third_order_error, h, sqrt(tolerance), scales, noise);
    return isnan(error) ? error : fmax(error, smooth);
}

static bool judge(Stepper *stepper, double h, double *next)
{
    const double tolerance = fmax(stepper->tolerance, FINEST_TOLERANCE);
    const double *scales = scales_with_tiny(stepper, h);
    const double fifth = squared_error(stepper, fifth_order_error, h, tolerance, scales, NULL);
    const double third = squared_error(stepper, third_order_error, h, tolerance, scales, NULL);
    double error = blend(stepper, fifth, third);
    stepper->end.memory[MEMORY_IS_NOISY] = 0;
    if (stepper->start.memory[MEMORY_IS_NOISY] != 0 ||
        (error > HARMLESS_ERROR && fifth > NOISY_RATIO * third))
        error = error_beyond_noise(stepper, h, tolerance, scales);
    const double factor = SAFETY / sqrt(sqrt(sqrt(error)));
    const double least =
        stepper->end.memory[MEMORY_IS_NOISY] != 0 ? NOISY_SHRINKAGE : MAX_SHRINKAGE;
    *next = h * fmin(fmax(factor, least), MAX_GROWTH);
    return error <= 1;
}

/* The dense output is s (F1 + (1 - s) (F2 + s (F3 + (1 - s) (F4 + ...)))). This multiplies it out,
 * from the inside, in place. */
static void multiply_out(double *terms, size_t stride)
{
    for (size_t level = DEGREE - 1; level > 0; level--) {
        if (level % 2 == 0)
            continue;
        /* Adding the inner polynomial times 1 - s. */
        terms[level * stride] += terms[(level + 1) * stride];
        for (size_t k = level + 1; k <= DEGREE; k++)
            terms[k * stride] = (k < DEGREE ? terms[(k + 1) * stride] : 0) - terms[k * stride];
    }
}

static void expand(Stepper *stepper, double h)
{
    const size_t size = stepper->size;
    double *terms = stepper->coefficients;
    evaluate_stages(stepper, END_STAGE + 1, STAGE_COUNT, h);
    for (size_t row = 0; row < DENSE_ROWS; row++)
        combine(stepper, dense_weights[row], STAGE_COUNT, 0, h, terms + (4 + row) * size);
    for (size_t i = 0; i < size; i++) {
        const double first = h * stepper->start.results[i], last = h * stepper->end.results[i];
        const double change = stepper->end.change[i];
        terms[size + i] = change;
        terms[2 * size + i] = first - change;
        terms[3 * size + i] = 2 * change - first - last;
        multiply_out(terms + i, size);
    }
}

static const Scheme scheme = {.stage_count = STAGE_COUNT,
                              .degree = DEGREE,
                              .advance = advance,
                              .expand = expand,
                              .propose = propose,
                              .judge = judge};

const Method method_dop853 = {.name = "dop853",
                              .summary = "adaptive Dormand-Prince",
                              .order = 8,
                              .adaptive = true,
                              .tolerance = 1e-13,
                              .scheme = &scheme};
