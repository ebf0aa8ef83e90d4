#include "sim/setup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/text.h"
#include "expr/calculus.h"
#include "sim/draft.h"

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

bool setup_set(Setup *setup, size_t setting, const char *text, Error *error)
{
    Draft draft;
    bool done = draft_begin(&draft, setup, error) && draft_set(&draft, setting, text, error) &&
                draft_commit(&draft, error);
    draft_end(&draft);
    return done;
}

bool setup_set_input(Setup *setup, size_t input, double value, Error *error)
{
    if (!isfinite(value))
        return error_set(error, ERROR_INPUT, "%s must be finite",
                         setup->model->description.inputs[input].label.name);
    return setup_replace_text(setup, setup_input_setting(setup, input), number_text(value).text,
                              error);
}

bool setup_replace_text(Setup *setup, size_t setting, const char *text, Error *error)
{
    char *copy = strdup(text);
    if (!copy)
        return error_no_memory(error);
    free(setup->texts[setting]);
    setup->texts[setting] = copy;
    return true;
}

bool setup_holds_input(const Setup *setup, size_t input, double *value)
{
    const char *text = setup->texts[setup_input_setting(setup, input)];
    return setup->holds_inputs && text && number_parse(text, value);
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
    done = done && draft_assign(&draft, preset->settings, preset->setting_count, error);
    for (size_t i = 0; done && i < setup->setting_count; i++)
        if (setup_is_count(setup, i))
            draft.texts[i] = NULL;
    done = done && draft_commit(&draft, error);
    draft_end(&draft);
    return done || error_prefix(error, "preset %s: ", preset->label.name);
}

static Setup *setup_allocate(const Model *model, Error *error)
{
    const Description *description = &model->description;
    size_t count =
        description->parameter_count + description->variable_count + description->input_count;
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
    copy->signal = signal_retain(setup->signal);
    copy->holds_inputs = setup->holds_inputs;
    copy->free_parameters = setup->free_parameters;
    memcpy(copy->parameters, setup->parameters, setup_input_setting(setup, 0) * sizeof(double));
    for (size_t i = 0; i < setup->setting_count; i++) {
        if (setup->texts[i] && !(copy->texts[i] = strdup(setup->texts[i]))) {
            setup_destroy(copy);
            (void)error_no_memory(error);
            return NULL;
        }
    }
    return copy;
}

double setup_start_time(const Setup *setup)
{
    return setup->signal ? setup->signal->times[0] : 0;
}

void setup_destroy(Setup *setup)
{
    if (!setup)
        return;
    for (size_t i = 0; i < setup->setting_count; i++)
        free(setup->texts[i]);
    free(setup->texts);
    free(setup->parameters);
    signal_release(setup->signal);
    model_release(setup->model);
    free(setup);
}

void setup_mark_given_starts(const Setup *setup, bool *given)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->variable_count; i++)
        given[i] = setup->texts[description->parameter_count + i] != NULL;
}
