#include "control/choices.h"

#include <math.h>
#include <string.h>

#include "base/list.h"
#include "base/suggest.h"
#include "base/text.h"
#include "expr/calculus.h"

const char *choices_name(const Setup *setup, size_t index)
{
    const Description *description = &setup->model->description;
    const size_t width = description->variable_count + description->input_count;
    return index < width ? setup_label(setup, description->parameter_count + index)->name
                         : description->outputs[index - width].label.name;
}

static size_t count_names(const Description *description)
{
    return description->variable_count + description->input_count + description->output_count;
}

/* Looks among `count` of those names, from `first`. */
static bool find_name(const Setup *setup, const char *name, size_t first, size_t count,
                      const char *kind, size_t *index, Error *error)
{
    const Description *description = &setup->model->description;
    PlainName plain = description_plain_name(name, strlen(name));
    if (plain.failed)
        return error_no_memory(error);
    Suggestion suggestion = {.typed = plain.text};
    for (*index = 0; *index < count; ++*index) {
        const char *known = choices_name(setup, first + *index);
        if (strcmp(known, plain.text) == 0)
            return true;
        suggestion_consider(&suggestion, known);
    }
    return error_set(error, ERROR_INPUT, "%s has no %s '%s'%s", description->source.name, kind,
                     name, suggestion_hint(&suggestion).text);
}

bool choices_read_entry(const char *option, char *item, const Setup *setup, size_t *entry,
                        const char **value, Error *error)
{
    char *equals = strchr(item, '=');
    if (!equals)
        return error_set(error, ERROR_INPUT, "%s takes NAME=VALUE,..., not '%s'", option, item);
    *equals = '\0';
    *value = equals + 1;
    return find_name(setup, item, 0, setup->model->description.variable_count, "state", entry,
                     error) ||
           error_prefix(error, "%s: ", option);
}

bool choices_read_state(Arena *arena, const char *option, const char *text, const Setup *setup,
                        double *state, bool *is_given, Error *error)
{
    List list;
    if (!list_split(arena, text, &list, error))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        size_t index;
        const char *value;
        if (!choices_read_entry(option, list.items[i], setup, &index, &value, error))
            return false;
        if (!setup_evaluate(setup, value, &state[index], error))
            return error_prefix(error, "%s: ", option);
        is_given[index] = true;
    }
    return true;
}

static bool read_goal(Arena *arena, const char *text, const Setup *setup, Choices *choices,
                      Error *error)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->variable_count; i++) {
        Expr goal = description->variables[i].goal;
        const bool has_value = goal != EXPR_NONE && goal != EXPR_ZERO;
        /* An orientation with no goal still has the 1 of no turn, which may give way. */
        choices->is_given[i] = has_value && description->variables[i].has_goal;
        if (has_value)
            choices->goal[i] = expr_evaluate(setup->model->graph, goal, setup->parameters);
    }
    if (!choices_read_state(arena, "--goal", text, setup, choices->goal, choices->is_given, error))
        return false;
    for (size_t i = 0; i < description->variable_count; i++)
        choices->is_named[i] = choices->is_given[i] || description->variables[i].has_goal;
    for (size_t i = 0; i < description->variable_count; i++)
        if (!isfinite(choices->goal[i]))
            return error_set(error, ERROR_INPUT, "the goal for %s is not a finite number",
                             description->variables[i].label.name);
    return true;
}

static bool read_inputs(Arena *arena, const char *text, const Setup *setup, const bool *usual,
                        Choices *choices, Error *error)
{
    const Description *description = &setup->model->description;
    bool *named = ARENA_NEW(arena, bool, description->input_count);
    List list;
    if (!named)
        return error_no_memory(error);
    if (!list_split(arena, text, &list, error))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        size_t index;
        if (!find_name(setup, list.items[i], description->variable_count, description->input_count,
                       "input", &index, error))
            return error_prefix(error, "--inputs: ");
        if (named[index])
            return error_set(error, ERROR_INPUT, "--inputs names %s twice", list.items[i]);
        named[index] = true;
    }
    for (size_t j = 0; j < description->input_count; j++)
        if (text ? named[j] : !usual || usual[j])
            choices->inputs[choices->input_count++] = j;
    return true;
}

static bool read_model_limits(const Setup *setup, Choices *choices, Error *error)
{
    const Description *description = &setup->model->description;
    for (size_t j = 0; j < description->input_count; j++) {
        const Input *input = &description->inputs[j];
        if (input->limit == EXPR_NONE)
            continue;
        double limit = expr_evaluate(setup->model->graph, input->limit, setup->parameters);
        if (!(limit >= 0))
            return error_set(error, ERROR_INPUT, "the limit of %s must be at least 0",
                             input->label.name);
        choices->low[description->variable_count + j] = -limit;
        choices->high[description->variable_count + j] = limit;
    }
    return true;
}

static bool read_bound(const Setup *setup, char *text, double none, double *bound, Error *error)
{
    text = list_trim(text);
    *bound = none;
    return !*text || strcmp(text, none < 0 ? "-inf" : "inf") == 0 ||
           setup_evaluate(setup, text, bound, error);
}

static bool read_limit(char *item, const Setup *setup, Choices *choices, Error *error)
{
    const Description *description = &setup->model->description;
    char *equals = strchr(item, '=');
    char *colon = equals ? strchr(equals, ':') : NULL;
    if (!colon)
        return error_set(error, ERROR_INPUT, "--limit takes NAME=LOW:HIGH, not '%s'", item);
    *equals = *colon = '\0';
    const char *name = list_trim(item);
    size_t index;
    if (!find_name(setup, name, 0, count_names(description), "state, input or output", &index,
                   error) ||
        !read_bound(setup, equals + 1, -INFINITY, &choices->low[index], error) ||
        !read_bound(setup, colon + 1, INFINITY, &choices->high[index], error))
        return error_prefix(error, "--limit: ");
    return choices->low[index] <= choices->high[index] ||
           error_set(error, ERROR_INPUT, "--limit: the low end for %s is above the high end", name);
}

static bool read_limits(Arena *arena, const char *text, const Setup *setup, Choices *choices,
                        Error *error)
{
    List list;
    bool good = list_split(arena, text, &list, error);
    for (size_t i = 0; good && i < list.count; i++)
        good = read_limit(list.items[i], setup, choices, error);
    return good;
}

/* The weights of the state, or of the actuators. */
static bool read_weights(Arena *arena, const char *text, const Setup *setup, Choices *choices,
                         bool of_state, Error *error)
{
    const Description *description = &setup->model->description;
    const char *option = of_state ? "--q" : "--r";
    size_t count = of_state ? description->variable_count : choices->input_count;
    double *weights = ARENA_NEW(arena, double, count);
    *(of_state ? &choices->weights.state : &choices->weights.input) = weights;
    List list;
    if (!weights)
        return error_no_memory(error);
    if (!list_split(arena, text, &list, error))
        return false;
    if (of_state)
        choices->weight_count = list.count;
    /* One number does for all the actuators, and constraints may leave less of the state. */
    const bool may_be_fewer = of_state ? description->constraint_count > 0 : list.count == 1;
    if (text && list.count != count && !(may_be_fewer && (list.count < count || !of_state))) {
        Text names = {0};
        for (size_t i = 0; i < count; i++)
            text_format(&names, "%s%s", i ? "," : "",
                        of_state ? description->variables[i].label.name
                                 : description->inputs[choices->inputs[i]].label.name);
        error_format(error, ERROR_INPUT, "%s takes %zu number%s, for %s, not %zu", option, count,
                     count == 1 ? "" : "s", text_string(&names), list.count);
        text_free(&names);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const char *item = list.count ? list.items[i % list.count] : "1";
        if (!setup_evaluate(setup, item, &weights[i], error))
            return error_prefix(error, "%s: ", option);
        if (of_state ? weights[i] < 0 : weights[i] <= 0)
            return error_set(error, ERROR_INPUT, "each weight in %s must be %s 0, not %s", option,
                             of_state ? "at least" : "above", item);
    }
    return true;
}

bool choices_read(Arena *arena, const ControlRequest *request, const Setup *setup,
                  const bool *usual_inputs, bool model_limits, Choices *choices, Error *error)
{
    const Description *description = &setup->model->description;
    size_t width = count_names(description);
    *choices = (Choices){.inputs = ARENA_NEW(arena, size_t, description->input_count),
                         .low = ARENA_NEW(arena, double, width),
                         .high = ARENA_NEW(arena, double, width),
                         .goal = ARENA_NEW(arena, double, description->variable_count),
                         .is_named = ARENA_NEW(arena, bool, description->variable_count),
                         .is_given = ARENA_NEW(arena, bool, description->variable_count)};
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < width; i++) {
        choices->low[i] = -INFINITY;
        choices->high[i] = INFINITY;
    }
    return read_inputs(arena, request->inputs, setup, usual_inputs, choices, error) &&
           read_goal(arena, request->goal, setup, choices, error) &&
           (!model_limits || read_model_limits(setup, choices, error)) &&
           read_limits(arena, request->limits, setup, choices, error) &&
           read_weights(arena, request->state_weights, setup, choices, true, error) &&
           read_weights(arena, request->input_weights, setup, choices, false, error);
}

bool choices_weights(const Choices *choices, const Description *description, Subspace allowed,
                     Weights *weights, Error *error)
{
    *weights = choices->weights;
    if (!choices->weight_count || choices->weight_count == allowed.basis.columns)
        return true;
    if (choices->weight_count == allowed.basis.rows) {
        weights->outputs = allowed.basis;
        return true;
    }
    Text names = {0};
    for (size_t i = 0; i < allowed.basis.columns; i++)
        text_format(&names, "%s%s", i ? "," : "",
                    description->variables[allowed.kept[i]].label.name);
    error_format(
        error, ERROR_INPUT, "--q takes %zu numbers, for %s, or %zu for the whole state, not %zu",
        allowed.basis.columns, text_string(&names), allowed.basis.rows, choices->weight_count);
    text_free(&names);
    return false;
}

bool choices_require_inputs(const Choices *choices, const Setup *setup, Error *error)
{
    return choices->input_count ||
           error_set(error, ERROR_INPUT, "%s has no input to control it with",
                     setup->model->description.source.name);
}

void choices_allow_for_defaults(Choices *choices, const Setup *setup)
{
    const Description *description = &setup->model->description;
    for (size_t j = 0; j < description->input_count; j++) {
        Expr usual = description->inputs[j].value;
        if (setup->texts[setup_input_setting(setup, j)] ||
            !expr_is_fixed(setup->model->graph, usual))
            continue;
        double value = expr_evaluate(setup->model->graph, usual, setup->parameters);
        choices->low[description->variable_count + j] -= value;
        choices->high[description->variable_count + j] -= value;
    }
}
