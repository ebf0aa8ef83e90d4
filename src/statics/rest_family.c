#include "statics/rest_family.h"

#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/random.h"

/* In the units of the unknowns: a step that shows a family, the longest along one, and a distance
 * at which a walk has arrived. */
#define PROBE 0.03
#define MAX_WALKING_STEP 0.3
#define ARRIVED 1e-9
/* Between two rests the equations may be a little further from 0 than at either. */
#define SLACK 3.0

/* Of the constraints' forces over their load: a string pulled to within 1e-5 rad of straight. */
#define MAX_LEVERAGE 1e5

enum { MAX_WALKING_STEPS = 250, MAX_HALVINGS = 4, PERIOD_TRIALS = 3, ROUND_DIGITS = 4 };

static bool repeats(Arena *arena, RestEquations *equations, double *rest, size_t angle)
{
    const size_t size = equations->size;
    rest_evaluate(equations, rest);
    const Matrix before = matrix_block(arena, equations->values, 0, size, size, 1);
    rest[angle] += 2 * NUMBER_PI;
    rest_evaluate(equations, rest);
    for (size_t i = 0; i < before.rows; i++)
        if (fabs(MATRIX_AT(equations->values, i, size) - before.entries[i]) >
            SLACK * MATRIX_AT(equations->errors, i, size))
            return false;
    return true;
}

void rest_find_periods(Arena *arena, RestEquations *equations, const double *rest)
{
    double *trial = rest_copy(arena, equations, rest);
    for (size_t angle = 0; trial && angle < equations->size; angle++) {
        bool is_periodic = rest_is_angle(equations, angle);
        for (size_t k = 0; is_periodic && k < PERIOD_TRIALS; k++) {
            for (size_t j = 0; j < equations->size; j++)
                trial[j] = rest[j] + equations->scales[j] * random_uniform(random_branch(k, j));
            is_periodic = repeats(arena, equations, trial, angle);
        }
        equations->is_periodic[angle] = is_periodic;
    }
}

double rest_difference(const RestEquations *equations, const double *a, const double *b,
                       size_t unknown)
{
    const double difference = b[unknown] - a[unknown];
    return equations->is_periodic[unknown] && fabs(difference) > NUMBER_PI
               ? remainder(difference, 2 * NUMBER_PI)
               : difference;
}

double rest_distance(const RestEquations *equations, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        const double part = rest_difference(equations, a, b, j) / equations->scales[j];
        sum += part * part;
    }
    return sqrt(sum);
}

/* No simple fractions, since a third rest often lies just half way. Each point has forces of its
 * own, as those of redundant constraints may differ. */
bool rest_coincides(Arena *arena, RestEquations *equations, const double *a, const double *b)
{
    static const double shares[] = {0.381966, 0.859141};
    double *between = rest_copy(arena, equations, a);
    for (size_t k = 0; between && k < 2; k++) {
        for (size_t j = 0; j < equations->size; j++)
            between[j] = a[j] + shares[k] * rest_difference(equations, a, b, j);
        if (!rest_holds(equations, between, SLACK))
            return false;
    }
    return true;
}

static double plainest(const RestEquations *equations, const double *rest, size_t unknown)
{
    const double quarter = NUMBER_PI / 2;
    return rest_is_angle(equations, unknown) ? quarter * round(rest[unknown] / quarter) + 0.0 : 0;
}

/* Takes `plain` if it will do, and leaves the two alike. */
static bool adopt(Arena *arena, RestEquations *equations, double *rest, double *plain)
{
    bool will_do = rest_holds(equations, plain, 1) && rest_coincides(arena, equations, rest, plain);
    const double distance = rest_distance(equations, rest, plain);
    if (!will_do && equations->constraints && distance > 0 && distance < REST_SINGULAR_DISTANCE) {
        const double *aim = rest_copy(arena, equations, plain);
        will_do = aim && rest_solve(equations, plain) &&
                  rest_distance(equations, aim, plain) < distance / 16;
    }
    memcpy(will_do ? rest : plain, will_do ? plain : rest, equations->size * sizeof *rest);
    return will_do;
}

void rest_tidy(Arena *arena, RestEquations *equations, double *rest)
{
    static const double shares[] = {1e-14, 1e-11, PROBE * PROBE};
    rest_evaluate(equations, rest);
    double *plain = rest_copy(arena, equations, rest);
    const double *units = rest_copy(arena, equations, equations->units);
    /* Errors may balance each other, so they first go together. */
    for (size_t k = 0; plain && units && k < ARRAY_LENGTH(shares); k++) {
        for (size_t j = 0; j < equations->size; j++)
            if (!equations->is_absent[j] &&
                fabs(rest[j] - plainest(equations, rest, j)) < shares[k] * units[j])
                plain[j] = plainest(equations, rest, j);
        adopt(arena, equations, rest, plain);
    }
    for (size_t j = 0; plain && units && j < equations->size; j++) {
        double choices[] = {plainest(equations, rest, j), 0};
        number_parse(number_rounded(rest[j], ROUND_DIGITS).text, &choices[1]);
        for (size_t k = 0; k < 2 && choices[k] != rest[j] && !equations->is_absent[j]; k++) {
            if (fabs(choices[k] - rest[j]) > PROBE * PROBE * units[j])
                continue;
            plain[j] = choices[k];
            if (adopt(arena, equations, rest, plain))
                break;
        }
    }
}

/* Scales one length, or all of them for NO_UNKNOWN. */
static bool holds_scaled(RestEquations *equations, const double *rest, size_t unknown,
                         double factor, double *trial)
{
    for (size_t j = 0; j < equations->size; j++) {
        const bool is_length = j >= equations->multipliers && !equations->is_periodic[j];
        trial[j] =
            is_length && (unknown == j || unknown == NO_UNKNOWN) ? factor * rest[j] : rest[j];
    }
    return rest_holds(equations, trial, SLACK);
}

/* Smooth equations that vanish on the outer part of a line vanish on all of it. */
static bool fades_along(RestEquations *equations, const double *rest, size_t unknown, double *trial)
{
    if (!holds_scaled(equations, rest, unknown, 1.618034, trial) ||
        !holds_scaled(equations, rest, unknown, 2.718282, trial))
        return false;
    for (int power = 1; power < 70; power++)
        if (!holds_scaled(equations, rest, unknown, pow(0.2718282, power), trial) &&
            isfinite(matrix_largest(equations->values)))
            return true;
    return false;
}

bool rest_is_asymptotic(Arena *arena, RestEquations *equations, const double *rest)
{
    double *trial = rest_copy(arena, equations, rest);
    if (!trial || !equations->is_smooth || equations->multipliers > equations->constraints)
        return false;
    bool has_length = false;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        if (rest[j] == 0 || equations->is_periodic[j] || equations->is_absent[j])
            continue;
        if (fades_along(equations, rest, j, trial))
            return true;
        has_length = true;
    }
    return has_length && fades_along(equations, rest, NO_UNKNOWN, trial);
}

/* The most work that the forces do, or come to do, over a unit of any coordinate. */
static double measure_load(RestEquations *equations, const double *rest)
{
    const size_t first = equations->multipliers, size = equations->size;
    double load = 0;
    rest_evaluate(equations, rest);
    for (size_t i = first; i < first + equations->coordinates; i++)
        for (size_t j = first; j <= size; j++)
            load = fmax(load, equations->units[i] * fabs(MATRIX_AT(equations->values, i, j)) *
                                  (j < size ? equations->units[j] : 1));
    return load;
}

bool rest_is_jammed(Arena *arena, RestEquations *equations, const double *rest)
{
    double *loose = rest_copy(arena, equations, rest);
    if (!loose || !equations->multipliers)
        return false;
    memset(loose, 0, equations->multipliers * sizeof *loose);
    const double load = measure_load(equations, loose);
    return load > 0 && measure_load(equations, rest) > MAX_LEVERAGE * load;
}

size_t rest_family_dimension(Arena *arena, RestEquations *equations, const double *rest)
{
    rest_evaluate(equations, rest);
    const Subspace idle = rest_null_space(arena, equations);
    const double *units = rest_copy(arena, equations, equations->units);
    double *trial = rest_copy(arena, equations, rest);
    size_t dimension = 0;
    for (size_t k = 0; !arena->failed && k < idle.basis.columns; k++) {
        const size_t pinned = idle.kept[k];
        if (pinned < equations->multipliers || equations->is_absent[pinned])
            continue;
        bool goes_on = false;
        for (int side = -1; side <= 1 && !goes_on; side += 2) {
            for (size_t j = 0; j < equations->size; j++)
                trial[j] = rest[j] + side * PROBE * units[j] * MATRIX_AT(idle.basis, j, k);
            goes_on = rest_solve_part(equations, trial, pinned, NO_UNKNOWN);
        }
        dimension += goes_on;
    }
    return dimension;
}

/* The way towards the target along the family's tangent, no longer than a walking step. */
static Matrix find_heading(Arena *arena, RestEquations *equations, const double *rest,
                           const double *target)
{
    rest_evaluate(equations, rest);
    Matrix way = matrix_zero(arena, equations->size, 1);
    Subspace tangent = rest_null_space(arena, equations);
    if (arena->failed)
        return way;
    for (size_t j = equations->multipliers; j < way.rows; j++) {
        way.entries[j] = rest_difference(equations, rest, target, j) / equations->scales[j];
        for (size_t k = 0; k < tangent.basis.columns; k++)
            MATRIX_AT(tangent.basis, j, k) *= equations->units[j] / equations->scales[j];
    }
    way = rest_project(arena, tangent, way);
    for (size_t j = equations->multipliers; j < way.rows; j++)
        way.entries[j] *= equations->scales[j] / equations->units[j];
    const double share = fmin(1, MAX_WALKING_STEP / matrix_largest(way));
    for (size_t j = 0; j < way.rows; j++)
        way.entries[j] *= share * equations->units[j];
    return way;
}

/* A correction longer than its step may have leapt to another family. */
static bool walk(Arena *arena, RestEquations *equations, double *rest, const double *target)
{
    const Matrix way = find_heading(arena, equations, rest, target);
    double *aim = rest_copy(arena, equations, rest), *next = rest_copy(arena, equations, rest);
    const double distance = rest_distance(equations, rest, target);
    for (int halvings = 0; !arena->failed && halvings < MAX_HALVINGS; halvings++) {
        for (size_t j = 0; j < equations->size; j++)
            next[j] = aim[j] = rest[j] + ldexp(way.entries[j], -halvings);
        const double length = rest_distance(equations, rest, aim);
        if (length <= ARRIVED * distance)
            return false;
        if (rest_solve(equations, next) && rest_distance(equations, aim, next) < length &&
            rest_distance(equations, next, target) < distance) {
            memcpy(rest, next, equations->size * sizeof *rest);
            return true;
        }
    }
    return false;
}

bool rest_approach(Arena *arena, RestEquations *equations, double *rest, const double *target)
{
    for (int steps = 0; steps < MAX_WALKING_STEPS; steps++) {
        if (rest_distance(equations, rest, target) < ARRIVED)
            return true;
        Arena scratch = {0};
        const bool moved = walk(&scratch, equations, rest, target);
        arena->failed |= scratch.failed;
        arena_free(&scratch);
        if (!moved)
            break;
    }
    return false;
}
