#include "event/taylor_model.h"

#include <math.h>

#include "base/number.h"
#include "event/step.h"

enum { TERMS = BOUND_DEGREE + 1 };

static const double NEGLIGIBLE = 0x1p-58;

/* A function's Taylor coefficients at the centre, and the most that the next can be in range. */
typedef struct {
    double coefficient[TERMS];
    double next;
} Series;

Bound bound_constant(double value)
{
    return (Bound){.coefficient = {value}};
}

static Bound between(double low, double high)
{
    if (!isfinite(high - low))
        return (Bound){.remainder = INFINITY};
    return (Bound){.coefficient = {(low + high) / 2}, .remainder = fabs(high - low) / 2};
}

Bound bound_polynomial(const double *coefficients, size_t degree, size_t stride, double centre,
                       double radius)
{
    while (degree && coefficients[degree * stride] == 0)
        degree--;
    double shifted[MAX_STEP_DEGREE + 1];
    for (size_t k = 0; k <= degree; k++)
        shifted[k] = coefficients[k * stride];

    /* Each synthetic division yields one coefficient, and the last quotient is what is left. */
    Bound bound = {.degree = degree < BOUND_DEGREE ? degree : BOUND_DEGREE};
    double scale = 1;
    for (size_t k = 0; k <= bound.degree; k++) {
        for (size_t j = degree; j > k; j--)
            shifted[j - 1] += centre * shifted[j];
        bound.coefficient[k] = shifted[k] * scale;
        scale *= radius;
    }
    for (size_t j = degree; j > bound.degree; j--)
        bound.remainder = bound.remainder * (fabs(centre) + radius) + fabs(shifted[j]) * scale;
    return bound;
}

double bound_radius(const Bound *bound)
{
    double radius = bound->remainder;
    for (size_t k = 1; k <= bound->degree; k++)
        radius += fabs(bound->coefficient[k]);
    return isnan(radius + bound->coefficient[0]) ? INFINITY : radius;
}

static double lowest(const Bound *bound)
{
    return bound->coefficient[0] - bound_radius(bound);
}

static double highest(const Bound *bound)
{
    return bound->coefficient[0] + bound_radius(bound);
}

static Bound affine(const Bound *a, double factor, double offset)
{
    Bound result = {.degree = a->degree, .remainder = fabs(factor) * a->remainder};
    for (size_t k = 0; k < TERMS; k++)
        result.coefficient[k] = factor * a->coefficient[k];
    result.coefficient[0] += offset;
    return result;
}

static Bound combine(double x, const Bound *a, double y, const Bound *b)
{
    Bound result = {.degree = a->degree > b->degree ? a->degree : b->degree,
                    .remainder = fabs(x) * a->remainder + fabs(y) * b->remainder};
#pragma GCC unroll 8
    for (size_t k = 0; k < TERMS; k++)
        result.coefficient[k] = x * a->coefficient[k] + y * b->coefficient[k];
    return result;
}

static Bound multiply(const Bound *a, const Bound *b)
{
    double product[2 * TERMS] = {0}, size_a = 0, size_b = 0;
    if (a->degree > b->degree) {
        const Bound *longer = a;
        a = b;
        b = longer;
    }
    /* Unrolled, the sums stay in registers. */
#pragma GCC unroll 8
    for (size_t i = 0; i < TERMS; i++) {
        if (i > a->degree)
            break;
        size_a += fabs(a->coefficient[i]);
#pragma GCC unroll 8
        for (size_t j = 0; j < TERMS; j++)
            product[i + j] += a->coefficient[i] * b->coefficient[j];
    }
    const size_t degree = a->degree + b->degree;
    Bound result = {.degree = degree < BOUND_DEGREE ? degree : BOUND_DEGREE};
#pragma GCC unroll 8
    for (size_t k = 0; k < TERMS; k++) {
        size_b += fabs(b->coefficient[k]);
        result.coefficient[k] = product[k];
        result.remainder += fabs(product[TERMS + k]);
    }
    result.remainder += size_a * b->remainder + a->remainder * (size_b + b->remainder);
    return result;
}

/* The series is in (a - its centre) / scale. */
static Bound compose(const Series *series, const Bound *a, double scale)
{
    Bound offset = affine(a, 1 / scale, 0);
    offset.coefficient[0] = 0;
    const double radius = bound_radius(&offset);
    double reach[TERMS + 1] = {1};
    for (size_t k = 1; k <= TERMS; k++)
        reach[k] = reach[k - 1] * radius;

    /* Over a short stretch the higher terms are far below rounding, and only cost time. */
    double left_out = fabs(series->next) * reach[TERMS];
    size_t degree = BOUND_DEGREE;
    while (degree > 0 && fabs(series->coefficient[degree]) * reach[degree] <
                             NEGLIGIBLE * fabs(series->coefficient[0])) {
        left_out += fabs(series->coefficient[degree]) * reach[degree];
        degree--;
    }
    Bound result = bound_constant(series->coefficient[degree]);
    for (size_t k = degree; k-- > 0;) {
        result = multiply(&offset, &result);
        result.coefficient[0] += series->coefficient[k];
    }
    result.remainder += left_out;
    return result;
}

/* For f'' = sign f, given f and f' at the centre and the largest that either is in range. */
static Bound oscillation(const Bound *a, double sign, double value, double slope, double largest)
{
    Series series = {{value, slope}, largest};
    for (size_t k = 2; k < TERMS; k++)
        series.coefficient[k] = sign * series.coefficient[k - 2] / (double)(k * (k - 1));
    for (size_t k = 2; k <= TERMS; k++)
        series.next /= (double)k;
    return compose(&series, a, 1);
}

static Bound sinusoid(Op op, const Bound *a)
{
    if (!(bound_radius(a) < NUMBER_PI))
        return between(-1, 1);
    const double sine = sin(a->coefficient[0]), cosine = cos(a->coefficient[0]);
    return op == OP_SIN ? oscillation(a, -1, sine, cosine, 1)
                        : oscillation(a, -1, cosine, -sine, 1);
}

static Bound exponential(const Bound *a)
{
    if (!(bound_radius(a) < 2))
        return between(exp(lowest(a)), exp(highest(a)));
    const double value = exp(a->coefficient[0]);
    return oscillation(a, 1, value, value, exp(highest(a)));
}

static Bound hyperbolic(const Bound *a, double sign)
{
    const Bound negated = affine(a, -1, 0);
    const Bound rising = exponential(a), falling = exponential(&negated);
    return combine(0.5, &rising, sign / 2, &falling);
}

static Bound power(const Bound *a, double exponent)
{
    const double centre = a->coefficient[0], share = bound_radius(a) / fabs(centre);
    if (!(share < 0.5)) {
        const double low = exponent == floor(exponent) ? lowest(a) : fmax(lowest(a), 0);
        const double first = pow(low, exponent), last = pow(highest(a), exponent);
        const double at_zero = share < 1 ? first : pow(0, exponent);
        return between(fmin(fmin(first, last), at_zero), fmax(fmax(first, last), at_zero));
    }
    Series series = {.coefficient = {pow(centre, exponent)}};
    for (size_t k = 1; k < TERMS; k++)
        series.coefficient[k] = series.coefficient[k - 1] * (exponent + 1 - (double)k) / (double)k;
    series.next = series.coefficient[BOUND_DEGREE] * (exponent - BOUND_DEGREE) / TERMS *
                  pow(exponent < TERMS ? 1 - share : 1 + share, exponent - TERMS);
    return compose(&series, a, centre);
}

static Bound divide(const Bound *a, const Bound *b)
{
    const Bound reciprocal = power(b, -1);
    return multiply(a, &reciprocal);
}

static Bound logarithm(const Bound *a)
{
    const double centre = a->coefficient[0], share = bound_radius(a) / fabs(centre);
    if (!(share < 0.5))
        return between(log(lowest(a)), log(highest(a)));
    Series series = {{log(centre)}, pow(1 - share, -TERMS) / TERMS};
    for (size_t k = 1; k < TERMS; k++)
        series.coefficient[k] = (k % 2 ? 1 : -1) / (double)k;
    return compose(&series, a, centre);
}

static Bound general_power(const Bound *a, const Bound *b)
{
    if (bound_radius(b) == 0)
        return power(a, b->coefficient[0]);
    const Bound log_a = logarithm(a), exponent = multiply(&log_a, b);
    return exponential(&exponent);
}

static Bound hyperbolic_tangent(const Bound *a)
{
    if (!(bound_radius(a) < 0.5))
        return between(tanh(lowest(a)), tanh(highest(a)));
    const double sign = a->coefficient[0] < 0 ? -1 : 1;
    const Bound exponent = affine(a, -2 * sign, 0), decay = exponential(&exponent);
    const Bound top = affine(&decay, -sign, sign), bottom = affine(&decay, 1, 1);
    return divide(&top, &bottom);
}

/* The angle at the centre, plus the arctangent of the turn away from it. */
static Bound angle(const Bound *y, const Bound *x)
{
    const double x0 = x->coefficient[0], y0 = y->coefficient[0];
    const Bound across = combine(x0, y, -y0, x), along = combine(x0, x, y0, y);
    Bound turn = divide(&across, &along);
    turn.remainder += fabs(turn.coefficient[0]);
    Series series = {{atan2(y0, x0)}, 1.0 / TERMS};
    for (size_t k = 1; k < TERMS; k += 2)
        series.coefficient[k] = (k % 4 == 1 ? 1 : -1) / (double)k;
    const Bound result = compose(&series, &turn, 1);
    const bool clear_of_cut = lowest(&result) >= -NUMBER_PI && highest(&result) <= NUMBER_PI;
    return lowest(&along) > 0 && clear_of_cut ? result : between(-NUMBER_PI, NUMBER_PI);
}

static Bound inverse_sinusoid(Op op, const Bound *a)
{
    const Bound square = multiply(a, a), rest = affine(&square, -1, 1), other = power(&rest, 0.5);
    return op == OP_ASIN ? angle(a, &other) : angle(&other, a);
}

static Bound absolute(const Bound *a)
{
    if (lowest(a) >= 0)
        return *a;
    if (highest(a) <= 0)
        return affine(a, -1, 0);
    return between(0, fabs(a->coefficient[0]) + bound_radius(a));
}

static Bound extreme(Op op, const Bound *a, const Bound *b)
{
    const Bound excess = op == OP_MAX ? combine(1, a, -1, b) : combine(1, b, -1, a);
    if (lowest(&excess) >= 0)
        return *a;
    if (highest(&excess) <= 0)
        return *b;
    return between(op_evaluate(op, lowest(a), lowest(b), 0),
                   op_evaluate(op, highest(a), highest(b), 0));
}

/* For an operation that never falls as `a` rises. */
static Bound staircase(Op op, const Bound *a)
{
    return between(op_evaluate(op, lowest(a), 0, 0), op_evaluate(op, highest(a), 0, 0));
}

static Bound modulo(const Bound *a, const Bound *b)
{
    const Bound ratio = divide(a, b), whole = staircase(OP_FLOOR, &ratio);
    if (whole.remainder == 0)
        return combine(1, a, -whole.coefficient[0], b);
    return between(fmin(lowest(b), 0), fmax(highest(b), 0));
}

static Bound wrapped(const Bound *a)
{
    Bound result = *a;
    result.coefficient[0] = op_evaluate(OP_WRAP, a->coefficient[0], 0, 0);
    if (lowest(&result) > -NUMBER_PI && highest(&result) <= NUMBER_PI)
        return result;
    return between(-NUMBER_PI, NUMBER_PI);
}

static Bound comparison(Op op, const Bound *a, const Bound *b)
{
    const Bound difference = combine(1, a, -1, b);
    return between(op_evaluate(op, highest(&difference), 0, 0),
                   op_evaluate(op, lowest(&difference), 0, 0));
}

static Bound selection(const Bound *condition, const Bound *then, const Bound *otherwise)
{
    if (lowest(condition) > 0 || highest(condition) < 0)
        return *then;
    if (bound_radius(condition) == 0)
        return *otherwise;
    Bound either = combine(0.5, then, 0.5, otherwise);
    const Bound half_gap = combine(0.5, then, -0.5, otherwise);
    either.remainder += fabs(half_gap.coefficient[0]) + bound_radius(&half_gap);
    return either;
}

static bool is_constant(const Bound *bound)
{
    return bound->degree == 0 && bound->remainder == 0;
}

static Bound bound_function(Op op, const Bound *a, const Bound *b)
{
    switch (op) {
    case OP_DIV:
        return divide(a, b);
    case OP_POW:
        return general_power(a, b);
    case OP_SIN:
    case OP_COS:
        return sinusoid(op, a);
    case OP_TAN: {
        const Bound sine = sinusoid(OP_SIN, a), cosine = sinusoid(OP_COS, a);
        return divide(&sine, &cosine);
    }
    case OP_ASIN:
    case OP_ACOS:
        return inverse_sinusoid(op, a);
    case OP_ATAN:
        return angle(a, &(Bound){.coefficient = {1}});
    case OP_ATAN2:
        return angle(a, b);
    case OP_SINH:
    case OP_COSH:
        return hyperbolic(a, op == OP_SINH ? -1 : 1);
    case OP_TANH:
        return hyperbolic_tangent(a);
    case OP_EXP:
        return exponential(a);
    case OP_LOG:
        return logarithm(a);
    case OP_SQRT:
        return power(a, 0.5);
    case OP_ABS:
        return absolute(a);
    case OP_SIGN:
    case OP_FLOOR:
        return staircase(op, a);
    case OP_MIN:
    case OP_AND:
        return extreme(OP_MIN, a, b);
    case OP_MAX:
    case OP_OR:
        return extreme(OP_MAX, a, b);
    case OP_MOD:
        return modulo(a, b);
    case OP_WRAP:
        return wrapped(a);
    case OP_LESS:
    case OP_LESS_EQUAL:
        return comparison(op, a, b);
    case OP_ADD:
    case OP_SUB:
    case OP_NEG:
    case OP_MUL:
    case OP_IF:
    case OP_CONSTANT:
    case OP_SYMBOL:
        break;
    }
    return between(-INFINITY, INFINITY);
}

Bound bound_apply(Op op, const Bound *a, const Bound *b, const Bound *c)
{
    if (op == OP_MUL)
        return multiply(a, b);
    if (op == OP_ADD || op == OP_SUB)
        return combine(1, a, op == OP_ADD ? 1 : -1, b);
    if (op == OP_NEG)
        return affine(a, -1, 0);
    if (op == OP_IF)
        return selection(a, b, c);
    /* Over constants a series would only cost time. */
    if (is_constant(a) && (op_arity(op) == 1 || is_constant(b)))
        return bound_constant(op_evaluate(op, a->coefficient[0], b->coefficient[0], 0));
    return bound_function(op, a, b);
}
