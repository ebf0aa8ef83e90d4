#include "sweep/axis.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/list.h"
#include "base/number.h"
#include "base/random.h"

/* The branch of a seed that draws come from, far from those of the sensors. */
static const uint64_t DRAWS_BRANCH = UINT64_C(1) << 63;

typedef struct {
    const char *name, *operands;
    AxisKind kind;
} Distribution;

static const Distribution distributions[] = {{"normal", "MEAN,SIGMA", AXIS_NORMAL},
                                             {"uniform", "LOW,HIGH", AXIS_UNIFORM}};

static bool parse_count(const Setup *setup, const char *text, GridAxis *axis, Error *error)
{
    double points;
    if (!setup_evaluate(setup, text, &points, error))
        return false;
    if (points < 1 || points != floor(points))
        return error_set(error, ERROR_INPUT,
                         "the last number counts the points, so it must be a whole number from 1");
    if (points > GRID_MAX_POINTS)
        return error_set(error, ERROR_INPUT, "a grid may have at most %s points",
                         number_text(GRID_MAX_POINTS).text);
    axis->count = (uint64_t)points;
    return true;
}

static bool parse_list(Arena *arena, const Setup *setup, const char *text, GridAxis *axis,
                       Error *error)
{
    List list;
    if (!list_split(arena, text, &list, error))
        return false;
    *axis = (GridAxis){
        axis->setting, AXIS_LIST,           INFINITY,
        -INFINITY,     .count = list.count, .values = ARENA_NEW(arena, double, list.count)};
    if (!axis->values)
        return error_no_memory(error);
    for (size_t i = 0; i < list.count; i++) {
        if (!*list.items[i])
            return error_set(error, ERROR_INPUT, "value %zu of the list is missing", i + 1);
        if (!setup_evaluate(setup, list.items[i], &axis->values[i], error))
            return false;
        axis->from = fmin(axis->from, axis->values[i]);
        axis->to = fmax(axis->to, axis->values[i]);
    }
    return true;
}

/* `call` is what follows the distribution's name. */
static bool parse_draws(Arena *arena, const Setup *setup, const Distribution *distribution,
                        char *call, GridAxis *axis, Error *error)
{
    List operands = {0};
    call = list_trim(call);
    char *last = call + strlen(call) - 1;
    if (*last == ')') {
        *last = '\0';
        if (!list_split(arena, call + 1, &operands, error))
            return false;
    }
    if (operands.count != 2)
        return error_set(error, ERROR_INPUT, "write NAME=%s(%s):COUNT", distribution->name,
                         distribution->operands);
    double first, second;
    if (!setup_evaluate(setup, operands.items[0], &first, error) ||
        !setup_evaluate(setup, operands.items[1], &second, error))
        return false;
    const bool is_normal = distribution->kind == AXIS_NORMAL;
    axis->kind = distribution->kind;
    axis->from = axis->to = is_normal ? first : first / 2 + second / 2;
    axis->spread = is_normal ? second : second - first;
    if (axis->spread < 0)
        return error_set(error, ERROR_INPUT, "%s",
                         is_normal ? "the standard deviation cannot be negative"
                                   : "write the lower end first");
    return isfinite(axis->spread) || error_set(error, ERROR_INPUT, "the ends are too far apart");
}

static const Distribution *find_distribution(const char *text)
{
    for (size_t i = 0; i < ARRAY_LENGTH(distributions); i++) {
        const size_t length = strlen(distributions[i].name);
        if (!strncmp(text, distributions[i].name, length) &&
            text[length + strspn(text + length, " \t")] == '(')
            return &distributions[i];
    }
    return NULL;
}

/* Ends the text at its first colon, and returns the rest, or NULL. */
static char *cut_at_colon(char *text)
{
    char *colon = text ? strchr(text, ':') : NULL;
    if (colon)
        *colon++ = '\0';
    return colon;
}

bool axis_parse(Arena *arena, const Setup *setup, char *text, GridAxis *axis, Error *error)
{
    char *second = cut_at_colon(text), *third = cut_at_colon(second);
    text = list_trim(text);
    if (third && !strchr(third, ':')) {
        axis->kind = AXIS_RANGE;
        return setup_evaluate(setup, text, &axis->from, error) &&
               setup_evaluate(setup, second, &axis->to, error) &&
               parse_count(setup, third, axis, error);
    }
    const Distribution *distribution = find_distribution(text);
    if (distribution && !third)
        return parse_draws(arena, setup, distribution, text + strlen(distribution->name), axis,
                           error) &&
               (!second || parse_count(setup, second, axis, error));
    if (!second)
        return parse_list(arena, setup, text, axis, error);
    return error_set(error, ERROR_INPUT,
                     "write NAME=FROM:TO:COUNT, as in theta=0:pi:50; a list, as in m=1,2,5; or "
                     "draws, as in m=normal(1,0.1):500 or m=uniform(1,2):500");
}

bool axis_is_drawn(const GridAxis *axis)
{
    return axis->kind == AXIS_NORMAL || axis->kind == AXIS_UNIFORM;
}

/* 0.3, not 0.30000000000000004: the short decimal that is within rounding, if there is one. */
static double tidy(double value, double size)
{
    double scale = 1;
    while (scale * size < 1e9 && scale < 1e22)
        scale *= 10;
    double decimal = nearbyint(value * scale) / scale;
    return fabs(decimal - value) <= 2 * DBL_EPSILON * size ? decimal + 0.0 : value;
}

static double range_value(const GridAxis *range, uint64_t index)
{
    const uint64_t last = range->count - 1;
    if (index == 0 || range->from == range->to)
        return range->from;
    if (index == last)
        return range->to;
    /* In this form a range about zero has exactly opposite values. */
    double value = range->from * ((double)(last - index) / (double)last) +
                   range->to * ((double)index / (double)last);
    return tidy(value, fmax(fabs(range->from), fabs(range->to)));
}

double axis_value(const GridAxis *axis, uint64_t seed, uint64_t index)
{
    if (axis->kind == AXIS_RANGE)
        return range_value(axis, index);
    if (axis->kind == AXIS_LIST)
        return axis->values[index];
    const uint64_t key = random_branch(random_branch(seed, DRAWS_BRANCH + axis->setting), index);
    return axis->from + axis->spread * (axis->kind == AXIS_NORMAL ? random_normal(key)
                                                                  : random_uniform(key) - 0.5);
}
