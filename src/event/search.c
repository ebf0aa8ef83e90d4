#include "event/search.h"

#include <float.h>
#include <math.h>

enum {
    TERMS = BOUND_DEGREE + 1,
    COARSE_DEPTH = 5, /* halvings, to find how much of a doubtful stretch is safe */
    FINE_DEPTH = 40,  /* and to isolate a crossing */
    MAX_ROOT_STEPS = 300
};

static const double GROWTH = 3, SHRINKAGE = 0.25;
static const double FINEST_STRETCH = 0x1p-120;
/* A located zero that is this many tolerances from zero was a jump. The rounding is read a little
 * aside, since at a pole it is as large as the value. */
static const double JUMP_TOLERANCES = 1000, ASIDE = 0x1p-20;
/* The square of this is lost in rounding, so over it a function that only touches zero is flat. */
static const double JUST_BEFORE = 0x1p-27;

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
    const Bound *bounds;
    const EventValue *start; /* the values at `from`, once they are needed */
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
    EventValue at = event_value_in_step(stretch->functions, index, stretch->step, s);
    at.value *= stretch->sign;
    return at;
}

static double tolerance_of(const Stretch *stretch, size_t index, EventValue at)
{
    const EventSearch *search = stretch->search;
    double factor = search->tolerance_factor;
    if (factor > 0 && search->most_factor)
        factor = fmin(factor, search->most_factor(search->context, index));
    return at.rounding * (1 + factor);
}

/* The Illinois method, with bisection whenever it is slow. `above` and `below` are the distances
 * from the level at `low` and `high`. It returns the far side of the crossing. */
static double refine(const Stretch *stretch, size_t index, double level, double low, double above,
                     double high, double below)
{
    double checked_width = high - low;
    int last_side = 0;
    for (int i = 1; i <= MAX_ROOT_STEPS && below != 0; i++) {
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
            if (!stretch->search->eager && below > -at.rounding / 16)
                break;
        }
    }
    return high;
}

/* Takes the crossing between `low` and `high`, if the function bears it out and it is the first. */
static void locate(const Stretch *stretch, size_t index, double low, double high, double tolerance)
{
    EventSearch *search = stretch->search;
    if (search->found && search->position <= low)
        return;
    const double last = value_at(stretch, index, high).value;
    if (!(last < -tolerance / 2))
        return;
    const double first = value_at(stretch, index, low).value;
    const double level = first > 0 || search->eager ? 0 : fmax(-tolerance, last);
    const double s =
        first > level ? refine(stretch, index, level, low, first - level, high, last - level) : low;
    if (search->found && search->position <= s)
        return;
    const double value = value_at(stretch, index, s).value;
    const EventValue aside = value_at(stretch, index, s < 0.5 ? s + ASIDE : s - ASIDE);
    search->found = true;
    search->position = s;
    search->index = index;
    search->jumped = !(value > -JUMP_TOLERANCES * tolerance_of(stretch, index, aside));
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

typedef enum {
    STRETCH_CLEAR,
    STRETCH_NEAR,    /* some function may dip, and its bound is tight enough to tell */
    STRETCH_DOUBTFUL /* some bound is too loose */
} Verdict;

/* `safe` receives how far the stretch is known to be clear. */
static Verdict judge(Stretch *stretch, double *safe)
{
    Verdict verdict = STRETCH_CLEAR;
    *safe = stretch->to;
    size_t count;
    const size_t *selected = event_functions_selected(stretch->functions, &count);
    for (size_t k = 0; k < count; k++) {
        const size_t i = selected[k];
        const Bound *bound = &stretch->bounds[i];
        if (clearly_positive(stretch, bound))
            continue;
        if (!stretch->start)
            stretch->start = event_values_in_step(stretch->functions, stretch->step, stretch->from);
        const double loose = uncertainty(bound),
                     tolerance = tolerance_of(stretch, i, stretch->start[i]);
        if (stretch->sign * stretch->start[i].value < -2 * tolerance)
            locate(stretch, i, stretch->from, stretch->from, tolerance);
        Bezier curve = bezier_of(bound, stretch);
        if (first_dip(&curve, loose - tolerance, false)) {
            *safe = fmin(*safe, curve.from);
            verdict =
                loose <= tolerance && verdict != STRETCH_DOUBTFUL ? STRETCH_NEAR : STRETCH_DOUBTFUL;
        }
    }
    return verdict;
}

/* Settles the stretch by the bounds' polynomials, or by its end where they are too loose. */
static void settle(const Stretch *stretch)
{
    size_t count;
    const size_t *selected = event_functions_selected(stretch->functions, &count);
    for (size_t k = 0; k < count; k++) {
        const size_t i = selected[k];
        const Bound *bound = &stretch->bounds[i];
        if (clearly_positive(stretch, bound))
            continue;
        Bezier curve = bezier_of(bound, stretch);
        const double loose = uncertainty(bound),
                     tolerance = tolerance_of(stretch, i, stretch->start[i]);
        if (loose <= tolerance ? !first_dip(&curve, -tolerance, true) : stays_above(&curve, loose))
            continue;
        locate(stretch, i, curve.from, curve.to, tolerance);
        /* Rounding can make the bound start below the level before the function does. */
        if (curve.to == curve.from)
            locate(stretch, i, curve.from, stretch->to, tolerance);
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
    const double width = fmin(wanted, 1 - from), to = fmin(from + wanted, 1);
    Stretch stretch = {search,
                       functions,
                       step,
                       search->rising ? -1 : 1,
                       from,
                       to,
                       event_bounds(functions, step, from, to),
                       NULL};
    double safe;
    const Verdict verdict = judge(&stretch, &safe);
    if (search->found)
        return;
    if (verdict == STRETCH_DOUBTFUL && width > finest * (1 + 4 * DBL_EPSILON)) {
        search->position = safe;
        search->reach = width * SHRINKAGE * length;
        return;
    }

    /* No bound can settle a jump or a pole, and a run of them must not hold up the search. */
    search->finest = verdict == STRETCH_DOUBTFUL ? 2 * finest : FINEST_STRETCH;
    if (verdict != STRETCH_CLEAR)
        settle(&stretch);
    if (search->found)
        return;
    search->position = stretch.to;
    search->reach = fmax(search->reach, width * GROWTH * length);
}

void event_search_take_end(EventSearch *search, EventFunctions *functions, const EventStep *step)
{
    const Stretch stretch = {search, functions, step, .sign = search->rising ? -1 : 1};
    for (size_t i = 0;
         !search->found && search->position >= 1 && i < event_functions_count(functions); i++) {
        const EventValue end = value_at(&stretch, i, 1);
        if (fabs(end.value) <= end.rounding &&
            value_at(&stretch, i, 1 - JUST_BEFORE).value > 2 * end.rounding) {
            search->found = true;
            search->index = i;
            search->jumped = false;
        }
    }
}
