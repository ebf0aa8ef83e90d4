#include "control/operating_point.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

/* A rate counts as 0 if changing the goal's numbers by this share could make it so. That lets
 * 3.1416 stand for pi, but not 3.14. */
#define GOAL_PRECISION 1e-5
#define NEGLIGIBLE_RATE 1e-9

enum { NEWTON_STEPS = 30, SHOWN_DIGITS = 7 };

typedef struct {
    Arena *arena;
    Plant *plant;
    const Choices *choices;
    const Description *description;
    double *point;   /* the state, then the efforts */
    double *resting; /* the efforts that take the disturbances away */
} Search;

static bool evaluate(Search *search, Error *error)
{
    Plant *plant = search->plant;
    return plant_evaluate(plant, 0, search->point, search->point + plant->state_size, error) ||
           error_prefix(error, "at the goal ");
}

static bool rate_vanishes(const Search *search, size_t row)
{
    const Plant *plant = search->plant;
    double scale = 0;
    for (size_t j = 0; j < plant->jacobian.columns; j++) {
        double value =
            j < plant->state_size ? search->point[j] : plant->inputs[j - plant->state_size];
        scale += fabs(MATRIX_AT(plant->jacobian, row, j) * value);
    }
    return fabs(plant->rates[row]) <= GOAL_PRECISION * scale + NEGLIGIBLE_RATE;
}

static bool is_at_rest(const Search *search)
{
    for (size_t i = 0; i < search->plant->state_size; i++)
        if (!rate_vanishes(search, i))
            return false;
    return true;
}

static void describe_residual(const Search *search, Text *text)
{
    const char *lead = "the goal is not an equilibrium: its residual is ";
    for (size_t i = 0; i < search->plant->state_size; i++) {
        if (rate_vanishes(search, i))
            continue;
        text_format(text, "%s%s' = %s", lead, search->description->variables[i].label.name,
                    number_rounded(search->plant->rates[i], SHOWN_DIGITS).text);
        lead = ", ";
    }
}

/* Gauss-Newton on some entries of the point. False if that finds no rest. */
static bool descend(Search *search, const size_t *unknowns, size_t count)
{
    Plant *plant = search->plant;
    Matrix slopes = matrix_zero(search->arena, plant->state_size, count);
    Matrix rates = {plant->state_size, 1, plant->rates}, change;
    Error ignored;
    bool settled = count == 0;
    for (int step = 0; evaluate(search, &ignored); step++) {
        if (settled || step == NEWTON_STEPS)
            return is_at_rest(search);
        for (size_t i = 0; i < slopes.rows; i++)
            for (size_t k = 0; k < count; k++)
                MATRIX_AT(slopes, i, k) = MATRIX_AT(plant->jacobian, i, unknowns[k]);
        if (!factor_least_squares(search->arena, slopes, rates, &change, &ignored))
            return false;
        settled = true;
        for (size_t k = 0; k < count; k++) {
            search->point[unknowns[k]] -= change.entries[k];
            settled &= fabs(change.entries[k]) <= 1e-13 * fabs(search->point[unknowns[k]]);
        }
    }
    return false;
}

static bool has_effect(const Plant *plant, size_t entry)
{
    for (size_t i = 0; i < plant->state_size; i++)
        if (MATRIX_AT(plant->jacobian, i, entry) != 0)
            return true;
    return false;
}

/* Seeks rest by the first-order states that the goal leaves open and, if allowed, the actuators. */
static bool trim(Search *search, bool with_actuators)
{
    Plant *plant = search->plant;
    size_t size = plant->state_size, width = plant->jacobian.columns, count = 0;
    size_t *unknowns = ARENA_NEW(search->arena, size_t, width);
    double *first = arena_duplicate(search->arena, search->point, width, sizeof(double));
    if (!unknowns || !first)
        return false;
    for (size_t i = 2 * search->description->coordinate_count; i < size; i++)
        if (!search->choices->is_given[i])
            unknowns[count++] = i;
    for (size_t j = 0; with_actuators && j < search->choices->input_count; j++)
        unknowns[count++] = size + search->choices->inputs[j];
    if (descend(search, unknowns, count))
        return true;

    /* A force in the square of a current has no slope at 0, so try again from elsewhere. */
    for (size_t k = 0; k < count; k++)
        search->point[unknowns[k]] = first[unknowns[k]] + 1;
    if (!descend(search, unknowns, count))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!has_effect(plant, unknowns[k]))
            search->point[unknowns[k]] = first[unknowns[k]];
    return descend(search, unknowns, 0);
}

/* Returns to the goal, with the inputs at 0 if they vary with time, and perhaps all that the user
 * has set. */
static bool restart(Search *search, bool set_inputs_off, Error *error)
{
    Plant *plant = search->plant;
    double *efforts = search->point + plant->state_size;
    memcpy(search->point, search->choices->goal, plant->state_size * sizeof(double));
    memset(efforts, 0, plant->input_count * sizeof(double));
    if (!evaluate(search, error))
        return false;
    for (size_t j = 0; j < plant->input_count; j++) {
        bool is_set = plant->setup->texts[setup_input_setting(plant->setup, j)] != NULL;
        bool is_off = (set_inputs_off && is_set) || plant->input_uses_time[j];
        search->resting[j] = efforts[j] = is_off ? -plant->inputs[j] : 0;
    }
    return evaluate(search, error);
}

static double steady_effort(const Search *search, size_t input)
{
    return search->point[search->plant->state_size + input] - search->resting[input];
}

static bool is_within_limits(const Search *search)
{
    const Choices *choices = search->choices;
    for (size_t k = 0; k < choices->input_count; k++) {
        size_t input = choices->inputs[k], index = search->plant->state_size + input;
        double steady = steady_effort(search, input);
        if (steady < choices->low[index] || steady > choices->high[index])
            return false;
    }
    return true;
}

static void describe_holding(const Search *search, Holding holding, Text *text)
{
    text_append(text, holding == INPUTS_STAY_AS_SET ? "; it is one with" : "; holding it takes");
    for (size_t k = 0; k < search->choices->input_count; k++) {
        size_t input = search->choices->inputs[k];
        text_format(text, " %s=%s", search->description->inputs[input].label.name,
                    number_rounded(search->plant->inputs[input], SHOWN_DIGITS).text);
    }
    if (holding == INPUTS_MAY_HOLD)
        text_append(text, ", beyond the limit, which --limit can raise");
}

static bool settle(Search *search, Holding holding, Text *refusal, Error *error)
{
    if (!restart(search, false, error))
        return false;
    describe_residual(search, refusal);
    if (is_at_rest(search) || trim(search, false))
        return true;
    /* A constant that the user sets, and that upsets an equilibrium, is a load to be fought, not
     * one to be known. */
    if (holding == INPUTS_MAY_HOLD && restart(search, true, error) && is_at_rest(search))
        return true;
    if (restart(search, false, error) && trim(search, true)) {
        if (holding == INPUTS_MAY_HOLD && is_within_limits(search))
            return true;
        describe_holding(search, holding, refusal);
    }
    if (search->arena->failed || refusal->failed)
        return error_no_memory(error);
    return error_set(error, ERROR_INPUT, "%s", text_string(refusal));
}

bool operating_point_find(Arena *arena, Plant *plant, const Choices *choices, Holding holding,
                          OperatingPoint *point, Error *error)
{
    Search search = {arena,
                     plant,
                     choices,
                     &plant->setup->model->description,
                     ARENA_NEW(arena, double, plant->jacobian.columns),
                     ARENA_NEW(arena, double, plant->input_count)};
    *point = (OperatingPoint){.state = search.point,
                              .inputs = ARENA_NEW(arena, double, plant->input_count),
                              .steady = ARENA_NEW(arena, double, plant->input_count)};
    if (arena->failed)
        return error_no_memory(error);
    Text refusal = {0};
    bool settled = factor_available(error) && settle(&search, holding, &refusal, error);
    text_free(&refusal);
    if (!settled)
        return false;
    for (size_t j = 0; j < plant->input_count; j++) {
        point->inputs[j] = plant->inputs[j];
        point->steady[j] = steady_effort(&search, j);
    }
    point->system = plant_linear(plant, arena, choices->inputs, choices->input_count);
    return !arena->failed || error_no_memory(error);
}
