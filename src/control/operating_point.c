#include "control/operating_point.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "base/text.h"
#include "control/equilibria.h"
#include "control/freedom.h"
#include "control/trim.h"

enum { SHOWN_DIGITS = 7 };

typedef struct {
    Trim trim;
    const Choices *choices;
    const Description *description;
    double *goal;    /* on the constraints */
    double *resting; /* the efforts that take the disturbances away */
} Search;

static void describe_residual(const Search *search, Text *text)
{
    const Plant *plant = search->trim.plant;
    const char *lead = ": its residual is ";
    text_append(text, "the goal is not an equilibrium");
    for (size_t i = search->description->coordinate_count; i < plant->state_size; i++) {
        if (trim_row_vanishes(&search->trim, i))
            continue;
        text_format(text, "%s%s' = %s", lead, search->description->variables[i].label.name,
                    number_rounded(plant->rates[i], SHOWN_DIGITS).text);
        lead = ", ";
    }
}

static bool has_effect(const Plant *plant, size_t entry)
{
    for (size_t i = 0; i < plant->jacobian.rows; i++)
        if (MATRIX_AT(plant->jacobian, i, entry) != 0)
            return true;
    return false;
}

/* Makes unknowns of some entries of the state, apart from those that are `fixed`. */
static void open_entries(Trim *trim, size_t first, size_t end, const bool *fixed)
{
    for (size_t i = first; i < end; i++)
        if (!fixed[i])
            trim->unknowns[trim->unknown_count++] = i;
}

/* Solves some of the constraints for the unnamed entries from `first`, which leaves exact zeros,
 * and then takes away what the rounding of the named ones leaves. */
static bool meet_constraints(Search *search, RowRange rows, size_t first)
{
    Trim *trim = &search->trim;
    const size_t end = first + search->description->coordinate_count;
    trim->unknown_count = 0;
    if (!trim_solve(trim, rows)) {
        open_entries(trim, first, end, search->choices->is_named);
        if (!trim_solve(trim, rows))
            return false;
    }
    trim->unknown_count = 0;
    for (size_t i = first; i < end; i++)
        if (trim->point[i] != 0)
            trim->unknowns[trim->unknown_count++] = i;
    return trim_solve(trim, rows);
}

static bool assemble(Search *search, Error *error)
{
    Trim *trim = &search->trim;
    const Choices *choices = search->choices;
    const size_t size = trim->plant->state_size, count = search->description->coordinate_count;
    const size_t end = trim->plant->jacobian.rows;
    const RowRange gaps = {size, (size + end) / 2}, rates = {gaps.end, end};
    memcpy(search->goal, choices->goal, size * sizeof(double));
    memcpy(trim->point, choices->goal, size * sizeof(double));
    if (end == size)
        return true;
    if (!trim_solve(trim, gaps)) {
        if (!freedom_assemble(trim->plant->setup, choices->is_named, search->goal, error))
            return error_prefix(error, "at the goal ");
        for (size_t i = 0; i < count; i++)
            trim->point[i] = choices->is_named[i] ? choices->goal[i] : search->goal[i];
    }
    if (!meet_constraints(search, gaps, 0) || !meet_constraints(search, rates, count))
        return trim->arena->failed
                   ? error_no_memory(error)
                   : error_set(error, ERROR_INPUT,
                               "the goal misses the constraints, and the entries that it leaves "
                               "unnamed cannot make up for it%s",
                               search->description->has_goal
                                   ? "; those in the model's 'goal' count as named"
                                   : "");
    memcpy(search->goal, trim->point, size * sizeof(double));
    return plant_tune(trim->plant, search->goal, error);
}

typedef enum { OPEN_NOTHING, OPEN_STATES, OPEN_ACTUATORS, OPEN_COORDINATES } Opening;

/* Seeks rest by the first-order states that the goal leaves open, and perhaps by more. */
static bool seek_rest(Search *search, Opening opening)
{
    Trim *trim = &search->trim;
    const Choices *choices = search->choices;
    const size_t size = trim->plant->state_size, count = search->description->coordinate_count;
    double *first =
        arena_duplicate(trim->arena, trim->point, trim->plant->jacobian.columns, sizeof(double));
    if (!first)
        return false;
    /* The coordinates may move steadily, so their own rates need not vanish. */
    const RowRange rows = {count, trim->plant->jacobian.rows};
    trim->unknown_count = 0;
    if (opening >= OPEN_STATES)
        open_entries(trim, 2 * count, size, choices->is_given);
    for (size_t j = 0; opening >= OPEN_ACTUATORS && j < choices->input_count; j++)
        trim->unknowns[trim->unknown_count++] = size + choices->inputs[j];
    const size_t driving = trim->unknown_count;
    if (opening == OPEN_COORDINATES)
        open_entries(trim, 0, count, choices->is_named);
    if (trim_solve(trim, rows))
        return true;

    /* A force in the square of a current has no slope at 0, so try again from elsewhere. */
    for (size_t k = 0; k < trim->unknown_count; k++)
        trim->point[trim->unknowns[k]] = first[trim->unknowns[k]] + (k < driving);
    if (!driving || !trim_solve(trim, rows))
        return false;
    for (size_t k = 0; k < driving; k++)
        if (!has_effect(trim->plant, trim->unknowns[k]))
            trim->point[trim->unknowns[k]] = first[trim->unknowns[k]];
    trim->unknown_count = 0;
    return trim_solve(trim, rows);
}

/* Returns to the goal, with the inputs at 0 if they vary with time, and perhaps all that the user
 * has set. */
static bool restart(Search *search, bool set_inputs_off, Error *error)
{
    Plant *plant = search->trim.plant;
    double *efforts = search->trim.point + plant->state_size;
    memcpy(search->trim.point, search->goal, plant->state_size * sizeof(double));
    memset(efforts, 0, plant->input_count * sizeof(double));
    if (!trim_evaluate(&search->trim, error))
        return false;
    for (size_t j = 0; j < plant->input_count; j++) {
        bool is_set = plant->setup->texts[setup_input_setting(plant->setup, j)] != NULL;
        bool is_off = (set_inputs_off && is_set) || plant->input_uses_time[j];
        search->resting[j] = efforts[j] = is_off ? -plant->inputs[j] : 0;
    }
    return trim_evaluate(&search->trim, error);
}

static double steady_effort(const Search *search, size_t input)
{
    return search->trim.point[search->trim.plant->state_size + input] - search->resting[input];
}

static bool is_within_limits(const Search *search)
{
    const Choices *choices = search->choices;
    for (size_t k = 0; k < choices->input_count; k++) {
        size_t input = choices->inputs[k], index = search->trim.plant->state_size + input;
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
                    number_rounded(search->trim.plant->inputs[input], SHOWN_DIGITS).text);
    }
    if (holding == INPUTS_MAY_HOLD)
        text_append(text, ", beyond the limit, which --limit can raise");
}

static bool settle(Search *search, Holding holding, Text *refusal, Error *error)
{
    if (!restart(search, false, error))
        return false;
    describe_residual(search, refusal);
    if (seek_rest(search, OPEN_NOTHING) || seek_rest(search, OPEN_STATES))
        return true;
    /* A constant that the user sets, and that upsets an equilibrium, is a load to be fought, not
     * one to be known. */
    const bool may_hold = holding == INPUTS_MAY_HOLD;
    if (may_hold && restart(search, true, error) && seek_rest(search, OPEN_NOTHING))
        return true;
    if ((restart(search, false, error) && seek_rest(search, OPEN_ACTUATORS)) ||
        (may_hold && search->description->has_goal && restart(search, false, error) &&
         seek_rest(search, OPEN_COORDINATES))) {
        if (may_hold && is_within_limits(search))
            return true;
        describe_holding(search, holding, refusal);
    }
    if (search->description->contact_count)
        text_append(refusal, "; the contacts were left out, so they hold nothing up");
    if (search->trim.arena->failed || refusal->failed)
        return error_no_memory(error);
    return error_set(error, ERROR_INPUT, "%s", text_string(refusal));
}

static bool check_motion(const Search *search, Error *error)
{
    bool is_steady;
    if (!plant_is_steady(search->trim.plant, &is_steady, error))
        return false;
    if (is_steady)
        return true;
    Text rates = {0};
    for (size_t i = 0; i < search->description->coordinate_count; i++)
        if (search->trim.plant->rates[i] != 0)
            text_format(&rates, "%s%s' = %s", rates.length ? ", " : "",
                        search->description->variables[i].label.name,
                        number_rounded(search->trim.plant->rates[i], SHOWN_DIGITS).text);
    error_format(error, ERROR_INPUT,
                 "the goal is not an equilibrium: its residual is %s; nor is it a steady motion, "
                 "since a coordinate that moves enters the equations",
                 text_string(&rates));
    text_free(&rates);
    return false;
}

bool operating_point_find(Arena *arena, Plant *plant, const Choices *choices, Holding holding,
                          OperatingPoint *point, Error *error)
{
    Search search = {.choices = choices,
                     .description = &plant->setup->model->description,
                     .goal = ARENA_NEW(arena, double, plant->state_size),
                     .resting = ARENA_NEW(arena, double, plant->input_count)};
    search.trim = trim_create(arena, plant);
    *point = (OperatingPoint){.state = search.trim.point,
                              .inputs = ARENA_NEW(arena, double, plant->input_count),
                              .steady = ARENA_NEW(arena, double, plant->input_count)};
    if (arena->failed)
        return error_no_memory(error);
    Text refusal = {0};
    bool settled = factor_available(error) && assemble(&search, error) &&
                   settle(&search, holding, &refusal, error);
    text_free(&refusal);
    point->moves =
        settled && linear_largest(plant->rates, search.description->coordinate_count) > 0;
    if (!settled || (point->moves && !check_motion(&search, error))) {
        if (error->kind == ERROR_INPUT)
            equilibria_suggest(plant->setup, choices->goal, choices->is_named, "--goal", error);
        return false;
    }
    for (size_t j = 0; j < plant->input_count; j++) {
        point->inputs[j] = plant->inputs[j];
        point->steady[j] = steady_effort(&search, j);
    }
    if (!freedom_find(arena, plant, point->state, &point->allowed, error))
        return false;
    point->system = linear_restricted(
        arena, plant_linear(plant, arena, choices->inputs, choices->input_count), point->allowed);
    if (arena->failed)
        return error_no_memory(error);
    return point->system.a.rows ||
           error_set(error, ERROR_INPUT, "the constraints leave no motion free at the goal");
}

/* Constraints on the velocities alone leave more coordinates than velocities. */
static bool rolls(const OperatingPoint *point, size_t coordinate_count)
{
    size_t kept[3] = {0};
    for (size_t k = 0; k < point->system.a.rows; k++)
        kept[(point->allowed.kept[k] >= coordinate_count) +
             (point->allowed.kept[k] >= 2 * coordinate_count)]++;
    return kept[0] > kept[1];
}

/* A coordinate that is to stand at a named place must not be left to drift. */
static bool check_named(const OperatingPoint *point, const Choices *choices,
                        const Description *description, Subspace reached, Error *error)
{
    const size_t count = description->coordinate_count;
    for (size_t k = 0, next = 0; k < point->system.a.rows; k++) {
        const size_t i = point->allowed.kept[k];
        if (next < reached.basis.columns && reached.kept[next] == k)
            next++;
        else if (i < count && choices->is_named[i] && point->state[count + i] == 0)
            return error_set(error, ERROR_FAILED,
                             "the system is unstabilisable: no input can move %s apart from the "
                             "rest; leave it out of the goal to let it drift",
                             description->variables[i].label.name);
    }
    return true;
}

bool operating_point_regulate(Arena *arena, const OperatingPoint *point, const Choices *choices,
                              const Description *description, double period, Regulator *regulator,
                              Error *error)
{
    Weights weights;
    Spectrum fixed = {0};
    if (!choices_weights(choices, description, point->allowed, &weights, error) ||
        ((point->moves || rolls(point, description->coordinate_count)) &&
         !linear_fixed_poles(arena, point->system, &fixed, error)))
        return false;
    bool drifts = fixed.count && fixed.count < point->system.a.rows && fixed.values[0].real == 0;
    for (size_t i = 0; i < fixed.count; i++)
        drifts &= fixed.values[i].real < 0 || fixed.values[i].imaginary == 0;
    if (!drifts)
        return regulator_design(arena, point->system, weights, period, regulator, error);
    const Subspace reached = linear_reachable(arena, point->system);
    if (arena->failed)
        return error_no_memory(error);
    return check_named(point, choices, description, reached, error) &&
           regulator_design_within(arena, point->system, reached, weights, period, regulator,
                                   error);
}
