#include "sim/draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/list.h"
#include "base/number.h"
#include "base/text.h"
#include "expr/calculus.h"

/* A parameter or a start value on its way to a number. */
struct Pending {
    Expr expr;
    bool is_known;
};

bool draft_begin(Draft *draft, Setup *setup, Error *error)
{
    *draft = (Draft){.setup = setup,
                     .description = &setup->model->description,
                     .value_count = setup_input_setting(setup, 0)};
    draft->texts = ARENA_NEW(&draft->arena, const char *, setup->setting_count);
    draft->pending = ARENA_NEW(&draft->arena, Pending, draft->value_count);
    draft->values = ARENA_NEW(&draft->arena, double, draft->value_count);
    if (!draft->texts || !draft->pending || !draft->values)
        return error_no_memory(error);
    for (size_t i = 0; i < setup->setting_count; i++)
        draft->texts[i] = setup->texts[i];
    return true;
}

void draft_end(Draft *draft)
{
    if (draft->fork)
        graph_destroy(draft->fork);
    arena_free(&draft->arena);
}

static double draft_evaluate(const Draft *draft, Expr expr)
{
    const Graph *graph = draft->fork ? draft->fork : draft->setup->model->graph;
    double value;
    return expr_is_constant(graph, expr, &value) ? value
                                                 : expr_evaluate(graph, expr, draft->values);
}

static void describe_bound(const Draft *draft, const char *relation, Expr bound, bool in_degrees,
                           Text *allowed)
{
    if (bound == EXPR_NONE)
        return;
    const double value = draft_evaluate(draft, bound);
    text_format(allowed, "%s %s %s", allowed->length ? " and" : "", relation,
                number_text(value).text);
    if (in_degrees && value != 0)
        text_format(allowed, " (%sdeg)", number_rounded(value / NUMBER_PI * 180, 6).text);
}

/* Says what a setting may be, and that `found` is not that. */
static bool refuse_value(const Draft *draft, size_t setting, const char *found, Error *error)
{
    Text allowed = {0};
    if (setting < draft->description->parameter_count) {
        const Parameter *parameter = &draft->description->parameters[setting];
        describe_bound(draft, "above", parameter->above, parameter->in_degrees, &allowed);
        describe_bound(draft, "at least", parameter->min, parameter->in_degrees, &allowed);
        describe_bound(draft, "at most", parameter->max, parameter->in_degrees, &allowed);
    }
    const Label *label = setup_label(draft->setup, setting);
    const char *text = draft->texts[setting];
    const char *bounds = text_string(&allowed);
    const char *comma = allowed.length ? "," : "";
    if (text)
        error_format(error, ERROR_INPUT, "%s=%s: %s must be a finite number%s%s", label->name, text,
                     label->name, comma, bounds);
    else
        error_format(error, ERROR_INPUT, "%s must be a finite number%s%s", label->name, comma,
                     bounds);
    double literal;
    if (found && !(text && number_parse(text, &literal)))
        error_format(error, ERROR_INPUT, "%s, but comes to %s", error->message, found);
    text_free(&allowed);
    return false;
}

static bool spells_non_number(const char *text)
{
    text += strspn(text, "+-");
    return !strcasecmp(text, "nan") || !strcasecmp(text, "inf") || !strcasecmp(text, "infinity");
}

static bool parse_text(Draft *draft, size_t setting, ExpressionUse use, Expr *expr, Error *error)
{
    const char *text = draft->texts[setting];
    const char *name = setup_label(draft->setup, setting)->name;
    if (strpbrk(text, "\n\r"))
        return error_set(error, ERROR_INPUT, "the value of %s must be on one line", name);
    if (!draft->fork && !(draft->fork = graph_fork(draft->setup->model->graph)))
        return error_no_memory(error);
    if (description_parse_expression(draft->description, draft->fork, text, use, expr, error))
        return true;
    if (!spells_non_number(text))
        return error_prefix(error, "%s=%s: ", name, text);
    /* These are no names, but whoever types one needs the allowed values, not a spelling hint. */
    *expr = expr_constant(draft->fork, NAN);
    return true;
}

static bool read_value(Draft *draft, size_t setting, Error *error)
{
    const Description *description = draft->description;
    Pending *pending = &draft->pending[setting];
    if (draft->texts[setting]) {
        pending->is_known = number_parse(draft->texts[setting], &draft->values[setting]);
        return pending->is_known || parse_text(draft, setting, USE_CONSTANT, &pending->expr, error);
    }
    Expr expr = setting < description->parameter_count
                    ? description->parameters[setting].value
                    : description->variables[setting - description->parameter_count].start;
    pending->expr = expr == EXPR_NONE ? EXPR_ZERO : expr;
    return true;
}

/* The first parameter without a value that `parameter` uses, or the count if there is none.
 * Defaults use only earlier parameters, so without a parsed setting their own order will do. */
static size_t first_awaited(const Draft *draft, size_t parameter)
{
    size_t count = draft->description->parameter_count;
    Expr expr = draft->pending[parameter].expr;
    if (!draft->fork || expr_is_constant(draft->fork, expr, NULL))
        return count;
    for (size_t i = 0; i < count; i++)
        if (!draft->pending[i].is_known &&
            expr_depends_on(draft->fork, expr, expr_symbol(draft->fork, SYMBOL_PARAMETER, i)))
            return i;
    return count;
}

static bool refuse_circle(const Draft *draft, size_t waiting, Error *error)
{
    const Description *description = draft->description;
    /* Whatever waits leads into a circle within this many steps. */
    for (size_t i = 0; i < description->parameter_count; i++)
        waiting = first_awaited(draft, waiting);
    Text circle = {0};
    size_t member = waiting;
    do {
        const char *lead = circle.length ? ", which uses" : " uses";
        member = first_awaited(draft, member);
        text_format(&circle, "%s %s", lead, description->parameters[member].label.name);
    } while (member != waiting);
    error_format(error, ERROR_INPUT, "the settings are circular: %s%s",
                 description->parameters[waiting].label.name, text_string(&circle));
    text_free(&circle);
    return false;
}

static bool evaluate_parameters(Draft *draft, Error *error)
{
    size_t count = draft->description->parameter_count;
    for (;;) {
        size_t waiting = count;
        bool progressed = false;
        for (size_t i = 0; i < count; i++) {
            if (draft->pending[i].is_known)
                continue;
            if (first_awaited(draft, i) < count) {
                waiting = i;
                continue;
            }
            draft->values[i] = draft_evaluate(draft, draft->pending[i].expr);
            draft->pending[i].is_known = progressed = true;
        }
        if (waiting == count)
            return true;
        if (!progressed)
            return refuse_circle(draft, waiting, error);
    }
}

static bool is_allowed(const Draft *draft, size_t setting)
{
    double value = draft->values[setting];
    if (!isfinite(value))
        return false;
    if (setting >= draft->description->parameter_count)
        return true;
    const Parameter *parameter = &draft->description->parameters[setting];
    return (parameter->above == EXPR_NONE || value > draft_evaluate(draft, parameter->above)) &&
           (parameter->min == EXPR_NONE || value >= draft_evaluate(draft, parameter->min)) &&
           (parameter->max == EXPR_NONE || value <= draft_evaluate(draft, parameter->max));
}

static bool refuse_recount(const Parameter *count, Error *error)
{
    return error_set(
        error, ERROR_INPUT,
        "%s is a count, which changes the equations, so it can be set only for a new run",
        count->label.name);
}

static bool check_value(const Draft *draft, size_t setting, Error *error)
{
    double value = draft->values[setting];
    const Parameter *parameters = draft->description->parameters;
    if (setting < draft->description->parameter_count && parameters[setting].is_count &&
        value != draft_evaluate(draft, parameters[setting].value))
        return refuse_recount(&parameters[setting], error);
    return is_allowed(draft, setting) ||
           refuse_value(draft, setting, isfinite(value) ? number_text(value).text : NULL, error);
}

/* An input that varies can be judged only as it runs. */
static bool check_input(Draft *draft, size_t setting, Error *error)
{
    const char *text = draft->texts[setting];
    double value;
    if (!text || text == draft->setup->texts[setting] || number_parse(text, &value))
        return true;
    Expr expr;
    if (!parse_text(draft, setting, USE_INPUT, &expr, error))
        return false;
    bool varies = expr_symbol_kinds(draft->fork, expr) & ~(1U << SYMBOL_PARAMETER);
    return varies || isfinite(draft_evaluate(draft, expr)) ||
           refuse_value(draft, setting, NULL, error);
}

static bool draft_resolve(Draft *draft, Error *error)
{
    size_t count = draft->value_count;
    for (size_t i = 0; i < count; i++)
        if (!read_value(draft, i, error))
            return false;
    if (!evaluate_parameters(draft, error))
        return false;
    for (size_t i = draft->description->parameter_count; i < count; i++)
        if (!draft->pending[i].is_known)
            draft->values[i] = draft_evaluate(draft, draft->pending[i].expr);
    for (size_t i = 0; i < count; i++)
        if (!check_value(draft, i, error))
            return false;
    for (size_t i = count; i < draft->setup->setting_count; i++)
        if (!check_input(draft, i, error))
            return false;
    return !draft->fork || graph_check(draft->fork, error);
}

bool draft_commit(Draft *draft, Error *error)
{
    Setup *setup = draft->setup;
    /* Whatever is restored to its default, a count keeps the text that the model was derived with.
     */
    for (size_t i = 0; i < draft->description->parameter_count; i++)
        if (!draft->texts[i])
            draft->texts[i] = draft->description->parameters[i].count_text;
    if (!draft_resolve(draft, error))
        return false;
    char **copies = ARENA_NEW(&draft->arena, char *, setup->setting_count);
    if (!copies)
        return error_no_memory(error);
    bool copied = true;
    for (size_t i = 0; copied && i < setup->setting_count; i++)
        if (draft->texts[i] && draft->texts[i] != setup->texts[i])
            copied = (copies[i] = strdup(draft->texts[i])) != NULL;
    for (size_t i = 0; i < setup->setting_count; i++) {
        if (!copied) {
            free(copies[i]);
        } else if (draft->texts[i] != setup->texts[i]) {
            free(setup->texts[i]);
            setup->texts[i] = copies[i];
        }
    }
    if (!copied)
        return error_no_memory(error);
    memcpy(setup->parameters, draft->values, draft->value_count * sizeof(double));
    return true;
}

static const char *copy_trimmed(Draft *draft, const char *text, size_t length)
{
    char *copy = arena_copy_span(&draft->arena, text, length);
    return copy ? list_trim(copy) : NULL;
}

bool draft_set(Draft *draft, size_t setting, const char *text, Error *error)
{
    const Description *description = draft->description;
    if (!text && setting < description->parameter_count &&
        description->parameters[setting].count_text)
        return refuse_recount(&description->parameters[setting], error);
    draft->texts[setting] = text ? copy_trimmed(draft, text, strlen(text)) : NULL;
    if (text && !draft->texts[setting])
        return error_no_memory(error);
    if (text && !*draft->texts[setting])
        return error_set(error, ERROR_INPUT, "%s needs a value after the '='",
                         setup_label(draft->setup, setting)->name);
    return true;
}

bool draft_assign(Draft *draft, const char *const *assignments, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        const char *equals = strchr(assignments[i], '=');
        if (!equals)
            return error_set(error, ERROR_INPUT, "'%s' is not a setting; write NAME=VALUE",
                             assignments[i]);
        const char *name = copy_trimmed(draft, assignments[i], (size_t)(equals - assignments[i]));
        if (!name)
            return error_no_memory(error);
        size_t setting;
        if (!setup_find(draft->setup, name, &setting, error) ||
            !draft_set(draft, setting, equals + 1, error))
            return false;
    }
    return true;
}
