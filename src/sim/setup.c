#include "sim/setup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/text.h"
#include "expr/calculus.h"

/* A parameter or a start value on its way to a number. */
typedef struct {
    Expr expr;
    bool is_known;
} Pending;

/* New texts for a set-up, and the values that they come to. They replace the old only if sound. */
typedef struct {
    Setup *setup;
    const Description *description;
    Arena arena;
    Graph *fork; /* made only for a text that is more than a number */
    const char **texts;
    Pending *pending;
    double *values; /* the parameters, then the start */
} Draft;

static size_t value_count(const Description *description)
{
    return description->parameter_count + description->variable_count;
}

SettingKind setup_kind(const Setup *setup, size_t setting, size_t *index)
{
    const Description *description = &setup->model->description;
    if (setting < description->parameter_count) {
        *index = setting;
        return SETTING_PARAMETER;
    }
    if (setting < value_count(description)) {
        *index = setting - description->parameter_count;
        return SETTING_START;
    }
    *index = setting - value_count(description);
    return SETTING_INPUT;
}

size_t setup_input_setting(const Setup *setup, size_t input)
{
    return value_count(&setup->model->description) + input;
}

const Label *setup_label(const Setup *setup, size_t setting)
{
    const Description *description = &setup->model->description;
    size_t index;
    SettingKind kind = setup_kind(setup, setting, &index);
    if (kind == SETTING_PARAMETER)
        return &description->parameters[index].label;
    if (kind == SETTING_START)
        return &description->variables[index].label;
    return &description->inputs[index].label;
}

bool setup_find(const Setup *setup, const char *name, size_t *setting, Error *error)
{
    PlainName plain = description_plain_name(name, strlen(name));
    for (size_t i = 0; i < setup->setting_count; i++) {
        if (strcmp(setup_label(setup, i)->name, plain.text) == 0) {
            *setting = i;
            return true;
        }
    }
    Suggestion suggestion = {.typed = plain.text};
    for (size_t i = 0; i < setup->setting_count; i++)
        suggestion_consider(&suggestion, setup_label(setup, i)->name);
    return error_set(error, ERROR_INPUT, "%s has no parameter, state or input '%s'%s",
                     setup->model->description.source.name, name,
                     suggestion_hint(&suggestion).text);
}

bool setup_evaluate(const Setup *setup, const char *text, double *value, Error *error)
{
    if (number_parse(text, value))
        return true;
    Graph *graph = graph_fork(setup->model->graph);
    if (!graph)
        return error_no_memory(error);
    Expr expr;
    bool parsed = description_parse_expression(&setup->model->description, graph, text,
                                               USE_CONSTANT, &expr, error);
    *value = parsed ? expr_evaluate(graph, expr, setup->parameters) : 0;
    graph_destroy(graph);
    return parsed &&
           (isfinite(*value) || error_set(error, ERROR_INPUT, "'%s' is not a finite number", text));
}

static bool draft_begin(Draft *draft, Setup *setup, Error *error)
{
    *draft = (Draft){.setup = setup, .description = &setup->model->description};
    draft->texts = ARENA_NEW(&draft->arena, const char *, setup->setting_count);
    draft->pending = ARENA_NEW(&draft->arena, Pending, value_count(draft->description));
    draft->values = ARENA_NEW(&draft->arena, double, value_count(draft->description));
    if (!draft->texts || !draft->pending || !draft->values)
        return error_no_memory(error);
    for (size_t i = 0; i < setup->setting_count; i++)
        draft->texts[i] = setup->texts[i];
    return true;
}

static void draft_end(Draft *draft)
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

static void describe_bound(const Draft *draft, const char *relation, Expr bound, Text *allowed)
{
    if (bound != EXPR_NONE)
        text_format(allowed, "%s %s %s", allowed->length ? " and" : "", relation,
                    number_text(draft_evaluate(draft, bound)).text);
}

/* Says what a setting may be, and that `found` is not that. */
static bool refuse_value(const Draft *draft, size_t setting, const char *found, Error *error)
{
    Text allowed = {0};
    if (setting < draft->description->parameter_count) {
        const Parameter *parameter = &draft->description->parameters[setting];
        describe_bound(draft, "above", parameter->above, &allowed);
        describe_bound(draft, "at least", parameter->min, &allowed);
        describe_bound(draft, "at most", parameter->max, &allowed);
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
    if (found && !(text && number_parse(text, &literal))) {
        Error first = *error;
        error_format(error, ERROR_INPUT, "%s, but comes to %s", first.message, found);
    }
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

static bool check_value(const Draft *draft, size_t setting, Error *error)
{
    double value = draft->values[setting];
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
    size_t count = value_count(draft->description);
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

static bool draft_commit(Draft *draft, Error *error)
{
    Setup *setup = draft->setup;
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
    memcpy(setup->parameters, draft->values, value_count(draft->description) * sizeof(double));
    return true;
}

static const char *copy_trimmed(Draft *draft, const char *text, size_t length)
{
    size_t blanks = strspn(text, " \t");
    blanks = blanks < length ? blanks : length;
    while (length > blanks && strchr(" \t", text[length - 1]))
        length--;
    return arena_copy_span(&draft->arena, text + blanks, length - blanks);
}

static bool draft_set(Draft *draft, size_t setting, const char *text, Error *error)
{
    draft->texts[setting] = text ? copy_trimmed(draft, text, strlen(text)) : NULL;
    if (text && !draft->texts[setting])
        return error_no_memory(error);
    if (text && !*draft->texts[setting])
        return error_set(error, ERROR_INPUT, "%s needs a value after the '='",
                         setup_label(draft->setup, setting)->name);
    return true;
}

static bool draft_assign(Draft *draft, const char *const *assignments, size_t count, Error *error)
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

bool setup_set(Setup *setup, size_t setting, const char *text, Error *error)
{
    Draft draft;
    bool done = draft_begin(&draft, setup, error) && draft_set(&draft, setting, text, error) &&
                draft_commit(&draft, error);
    draft_end(&draft);
    return done;
}

bool setup_assign(Setup *setup, const char *const *assignments, size_t count, Error *error)
{
    Draft draft;
    bool done = draft_begin(&draft, setup, error) &&
                draft_assign(&draft, assignments, count, error) && draft_commit(&draft, error);
    draft_end(&draft);
    return done;
}

static const Preset *find_preset(const Description *description, const char *name, Error *error)
{
    Suggestion suggestion = {.typed = name};
    Text known = {0};
    for (size_t i = 0; i < description->preset_count; i++) {
        const Preset *preset = &description->presets[i];
        if (strcmp(preset->label.name, name) == 0) {
            text_free(&known);
            return preset;
        }
        suggestion_consider(&suggestion, preset->label.name);
        text_format(&known, "%s%s", i ? ", " : "; it has ", preset->label.name);
    }
    const char *others = known.length ? text_string(&known) : ", nor any other";
    error_format(error, ERROR_INPUT, "%s has no preset '%s'%s", description->source.name, name,
                 suggestion.best ? suggestion_hint(&suggestion).text : others);
    text_free(&known);
    return NULL;
}

bool setup_use_preset(Setup *setup, const char *name, Error *error)
{
    const Preset *preset = find_preset(&setup->model->description, name, error);
    if (!preset)
        return false;
    Draft draft;
    bool done = draft_begin(&draft, setup, error);
    for (size_t i = 0; done && i < setup->setting_count; i++)
        draft.texts[i] = NULL;
    done = done && draft_assign(&draft, preset->settings, preset->setting_count, error) &&
           draft_commit(&draft, error);
    draft_end(&draft);
    return done || error_prefix(error, "preset %s: ", preset->label.name);
}

static Setup *setup_allocate(const Model *model, Error *error)
{
    const Description *description = &model->description;
    size_t count = value_count(description) + description->input_count;
    Setup *setup = malloc(sizeof *setup);
    char **texts = calloc(count + 1, sizeof *texts);
    double *values = calloc(count + 1, sizeof *values);
    if (!setup || !texts || !values) {
        free(setup);
        free(texts);
        free(values);
        (void)error_no_memory(error);
        return NULL;
    }
    *setup = (Setup){.model = model_retain(model),
                     .setting_count = count,
                     .texts = texts,
                     .parameters = values,
                     .start = values + description->parameter_count};
    return setup;
}

Setup *setup_create(const Model *model, Error *error)
{
    Setup *setup = setup_allocate(model, error);
    if (setup && !setup_assign(setup, NULL, 0, error)) {
        const ModelSource *source = &model->description.source;
        error_format_prefix(error, "%s: ", source->path ? source->path : source->name);
        setup_destroy(setup);
        return NULL;
    }
    return setup;
}

Setup *setup_copy(const Setup *setup, Error *error)
{
    Setup *copy = setup_allocate(setup->model, error);
    if (!copy)
        return NULL;
    copy->integration = setup->integration;
    memcpy(copy->parameters, setup->parameters,
           value_count(&setup->model->description) * sizeof(double));
    for (size_t i = 0; i < setup->setting_count; i++) {
        if (setup->texts[i] && !(copy->texts[i] = strdup(setup->texts[i]))) {
            setup_destroy(copy);
            (void)error_no_memory(error);
            return NULL;
        }
    }
    return copy;
}

void setup_destroy(Setup *setup)
{
    if (!setup)
        return;
    for (size_t i = 0; i < setup->setting_count; i++)
        free(setup->texts[i]);
    free(setup->texts);
    free(setup->parameters);
    model_release(setup->model);
    free(setup);
}
