#include "ode/event.h"

#include <float.h>
#include <math.h>

enum {
    TERMS = BOUND_DEGREE + 1,
    COARSE_DEPTH = 5, /* halvings, to find how much of a doubtful stretch is safe */
    FINE_DEPTH = 40,  /* and to isolate a crossing */
    MOST_ROOT_STEPS = 300
};

static const double GROWTH = 3, SHRINKAGE = 0.25;
static const double FINEST_STRETCH = 0x1p-60;
/* A located zero that is this many slacks from zero was a jump. */
static const double JUMP_SLACKS = 1000;

/* A polynomial in the Bernstein basis lies between its least and its greatest coefficient. */
typedef struct {
    double coefficient[TERMS];
    double from, to;
    int depth;
} Bezier;

/* One stretch of one search. */
typedef struct {
    EventSearch *search;
    EventFunctions *functions;
    const EventStep *step;
    double sign, from, to;
} Stretch;

static Bezier bezier_of(const Bound *bound, const Stretch *stretch)
{
    /* Horner's rule, where multiplying by u = 2 x - 1 raises the degree by one. */
    Bezier curve = {.from = stretch->from, .to = stretch->to};
    double *b = curve.coefficient;
    b[0] = stretch->sign * bound->coefficient[BOUND_DEGREE];
    for (size_t degree = 1; degree < TERMS; degree++) {
        const double constant = stretch->sign * bound->coefficient[BOUND_DEGREE - degree];
        const double share = 1 / (double)degree;
        for (size_t i = degree; i > 0; i--)
            b[i] = ((double)i * b[i - 1] - (double)(degree - i) * b[i]) * share + constant;
        b[0] = constant - b[0];
    }
    return curve;
}

/* De Casteljau's algorithm. The curve becomes its first half, and the second is returned. */
static Bezier bezier_split(Bezier *curve)
{
    curve->depth++;
    Bezier second = *curve;
    for (size_t k = 1; k < TERMS; k++) {
        for (size_t i = 0; i + k < TERMS; i++)
            second.coefficient[i] = (second.coefficient[i] + second.coefficient[i + 1]) / 2;
        curve->coefficient[k] = second.coefficient[0];
    }
    curve->to = second.from = (curve->from + curve->to) / 2;
    return second;
}

static bool stays_above(const Bezier *curve, double level)
{
    for (size_t i = 0; i < TERMS; i++)
        if (!(curve->coefficient[i] >= level))
            return false;
    return true;
}

static bool only_falls(const Bezier *curve)
{
    for (size_t i = 1; i < TERMS; i++)
        if (curve->coefficient[i] > curve->coefficient[i - 1])
            return false;
    return true;
}

/* Narrows the curve to its first part that may be below `level`; false if there is none. With
 * `isolate`, that part starts below the level or crosses it exactly once. */
static bool first_dip(Bezier *curve, double level, bool isolate)
{
    Bezier waiting[FINE_DEPTH];
    size_t count = 0;
    for (;;) {
        if (stays_above(curve, level)) {
            if (!count)
                return false;
            *curve = waiting[--count];
        } else if (!(curve->coefficient[0] >= level)) {
            curve->to = curve->from;
            return true;
        } else if (isolate ? curve->depth == FINE_DEPTH || only_falls(curve)
                           : curve->depth == COARSE_DEPTH) {
            return true;
        } else {
            waiting[count++] = bezier_split(curve);
        }
    }
}

static EventValue value_at(const Stretch *stretch, size_t index, double s)
{
    EventValue at = event_values_in_step(stretch->functions, stretch->step, s)[index];
    at.value *= stretch->sign;
    return at;
}

static double margin(const Stretch *stretch, EventValue at)
{
    return at.slack * (1 + stretch->search->leniency);
}

/* The Illinois method, with bisection whenever it is slow. `above` and `below` are the distances
 * from the level at `low` and `high`. It returns the far side of the crossing. */
static double refine(const Stretch *stretch, size_t index, double level, double low, double above,
                     double high, double below)
{
    double checked_width = high - low;
    int last_side = 0;
    for (int i = 1; i <= MOST_ROOT_STEPS && below != 0; i++) {
        const double middle = (low + high) / 2;
        double s = low + (high - low) * (above / (above - below));
        if (i % 4 == 0) {
            s = high - low > checked_width / 2 ? middle : s;
            checked_width = high - low;
        }
        s = s > low && s < high ? s : middle;
        if (!(s > low && s < high))
            break;
        const EventValue at = value_at(stretch, index, s);
        if (at.value > level) {
            below /= last_side > 0 ? 2 : 1;
            low = s, above = at.value - level, last_side = 1;
        } else {
            above /= last_side < 0 ? 2 : 1;
            high = s, below = at.value - level, last_side = -1;
            if (!stretch->search->eager && below > -at.slack / 16)
                break;
        }
    }
    return high;
}

/* Takes the crossing between `low` and `high`, if the function bears it out and it is the first. */
static void locate(const Stretch *stretch, size_t index, double low, double high, double slack)
{
    EventSearch *search = stretch->search;
    const double last = value_at(stretch, index, high).value;
    if (!(last < -slack / 2))
        return;
    const double first = value_at(stretch, index, low).value;
    const double level = first > 0 || search->eager ? 0 : fmax(-slack, last);
    const double s =
        first > level ? refine(stretch, index, level, low, first - level, high, last - level) : low;
    if (search->found && search->position <= s)
        return;
    const EventValue at = value_at(stretch, index, s);
    search->found = true;
    search->position = s;
    search->index = index;
    search->jumped = !(at.value > -JUMP_SLACKS * margin(stretch, at));
}

/* What the bound leaves out, with its own rounding. */
static double uncertainty(const Bound *bound)
{
    return bound->remainder + DBL_EPSILON * (fabs(bound->coefficient[0]) + bound_radius(bound));
}

static bool clearly_positive(const Stretch *stretch, const Bound *bound)
{
    return stretch->sign * bound->coefficient[0] > bound_radius(bound) * (1 + 4 * DBL_EPSILON);
}

/* How far the stretch is known to be safe, if some bound is too loose to settle the rest of it. */
static bool in_doubt(const Stretch *stretch, const Bound *bounds, double *safe, bool *near_zero)
{
    const EventValue *start = NULL;
    bool doubt = false;
    *safe = stretch->to;
    *near_zero = false;
    for (size_t i = 0; i < event_functions_count(stretch->functions); i++) {
        if (clearly_positive(stretch, &bounds[i]))
            continue;
        if (!start)
            start = event_values_in_step(stretch->functions, stretch->step, stretch->from);
        const double loose = uncertainty(&bounds[i]), slack = margin(stretch, start[i]);
        Bezier curve = bezier_of(&bounds[i], stretch);
        if (stretch->sign * start[i].value < -2 * slack) {
            locate(stretch, i, stretch->from, stretch->from, slack);
            return false;
        }
        if (first_dip(&curve, loose - slack, false)) {
            *safe = fmin(*safe, curve.from);
            *near_zero = true;
            doubt |= !(loose <= slack);
        }
    }
    return doubt;
}

/* Settles the stretch by the bounds' polynomials, or by its end where they are too loose. */
static void settle(const Stretch *stretch, const Bound *bounds)
{
    for (size_t i = 0; i < event_functions_count(stretch->functions); i++) {
        if (clearly_positive(stretch, &bounds[i]))
            continue;
        Bezier curve = bezier_of(&bounds[i], stretch);
        const double loose = uncertainty(&bounds[i]);
        if (stays_above(&curve, loose))
            continue;
        const double slack = margin(stretch, value_at(stretch, i, stretch->from));
        if (!(loose <= slack) || first_dip(&curve, -slack, true))
            locate(stretch, i, curve.from, curve.to, slack);
        /* Rounding can make the bound start below the level before the function does. */
        if (curve.to == curve.from && !stretch->search->found)
            locate(stretch, i, curve.from, stretch->to, slack);
    }
}

void event_search_start(EventSearch *search, double position)
{
    search->position = position;
    search->finest = FINEST_STRETCH;
    search->found = false;
}

void event_search_stretch(EventSearch *search, EventFunctions *functions, const EventStep *step)
{
    const double length = step->end - step->start, from = search->position;
    const double finest = fmax(search->finest, 4 * DBL_EPSILON * from);
    const double wanted = fmax(search->reach > 0 ? search->reach / length : 1, finest);
    const Stretch stretch = {
        search, functions, step, search->rising ? -1 : 1, from, fmin(from + wanted, 1)};
    const Bound *bounds = event_bounds(functions, step, from, stretch.to);
    const double width = fmin(wanted, 1 - from);
    double safe;
    bool near_zero;
    const bool doubt = in_doubt(&stretch, bounds, &safe, &near_zero);
    if (search->found)
        return;
    if (doubt && width > finest * (1 + 4 * DBL_EPSILON)) {
        search->position = safe;
        search->reach = width * SHRINKAGE * length;
        return;
    }

    /* No bound can settle a jump or a pole, and a run of them must not hold up the search. */
    search->finest = doubt ? 2 * finest : FINEST_STRETCH;
    if (near_zero)
        settle(&stretch, bounds);
    if (search->found)
        return;
    search->position = stretch.to;
    search->reach = fmax(search->reach, width * GROWTH * length);
}
