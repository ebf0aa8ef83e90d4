/* Loading a model, setting it up, and asking what it has. */
#include "config.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "base/number.h"
#include "expr/calculus.h"
#include "mechanics/equation_text.h"
#include "models/catalogue.h"
#include "sim/counts.h"
#include "sim/draft.h"

static Setup *copy_setup(pendula_sim *sim)
{
    return handle_has_model(sim) ? setup_copy(sim_setup(sim->running), &sim->error) : NULL;
}

static bool load_source(pendula_sim *sim, const ModelSource *source)
{
    const Model *model = model_load(source, &sim->error);
    if (!model)
        return false;
    Setup *setup = setup_create(model, &sim->error);
    model_release(model);
    return handle_start(sim, setup, true);
}

const char *pendula_version(void)
{
    return PACKAGE_VERSION;
}

pendula_sim *pendula_create(void)
{
    return calloc(1, sizeof(pendula_sim));
}

void pendula_destroy(pendula_sim *sim)
{
    if (!sim)
        return;
    if (sim->recording)
        session_destroy(sim->recording);
    else
        sim_destroy(sim->running);
    sim_destroy(sim->spare);
    text_free(&sim->equations);
    free(sim->row);
    free(sim);
}

const char *pendula_error(const pendula_sim *sim)
{
    return sim ? sim->error.message
               : "the handle is NULL; pendula_create gives that when out of memory";
}

pendula_status pendula_load(pendula_sim *sim, const char *model)
{
    if (!handle_is_given(sim, model, "the model"))
        return PENDULA_BAD_INPUT;
    ModelText found;
    const bool loaded = model_text_find(&found, model, &sim->error) &&
                        load_source(sim, &(ModelSource){.name = text_string(&found.name),
                                                        .path = found.is_file ? model : NULL,
                                                        .text = text_string(&found.text),
                                                        .length = found.text.length});
    model_text_free(&found);
    return handle_status(sim, loaded);
}

pendula_status pendula_load_text(pendula_sim *sim, const char *name, const char *text)
{
    if (!handle_is_given(sim, name, "the name") || !handle_is_given(sim, text, "the text"))
        return PENDULA_BAD_INPUT;
    const ModelSource source = {.name = name, .text = text, .length = strlen(text)};
    return handle_status(sim, load_source(sim, &source));
}

pendula_status pendula_use_preset(pendula_sim *sim, const char *preset)
{
    if (!handle_is_given(sim, preset, "the preset"))
        return PENDULA_BAD_INPUT;
    const Setup *old = handle_has_model(sim) ? sim_setup(sim->running) : NULL;
    Setup *setup = old ? setup_configure(old->model, preset, NULL, 0, &sim->error) : NULL;
    if (setup)
        setup->integration = old->integration;
    return handle_status(sim, handle_start(sim, setup, true));
}

static size_t list_length(const char *const *list)
{
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

static const Model *with_outputs(const Model *model, const char *const *outputs, Error *error)
{
    ModelSource source = model->description.source;
    if (source.output_count == 0 && list_length(outputs) == 0)
        return model_retain(model);
    source.outputs = outputs;
    source.output_count = list_length(outputs);
    return model_load(&source, error);
}

pendula_status pendula_configure(pendula_sim *sim, const char *preset, const char *const *settings,
                                 const char *const *outputs)
{
    if (!handle_has_model(sim))
        return PENDULA_BAD_INPUT;
    const Setup *old = sim_setup(sim->running);
    const Model *model = with_outputs(old->model, outputs, &sim->error);
    Setup *setup =
        model ? setup_configure(model, preset, settings, list_length(settings), &sim->error) : NULL;
    model_release(model);
    if (setup)
        setup->integration = old->integration;
    return handle_status(sim, handle_start(sim, setup, true));
}

pendula_status pendula_restart(pendula_sim *sim)
{
    return handle_status(sim, handle_start(sim, copy_setup(sim), true));
}

static bool set_start(Setup *setup, const double *state, size_t count, Error *error)
{
    const Description *description = &setup->model->description;
    if (count != description->variable_count)
        return error_set(error, ERROR_INPUT, "the state has %zu entries, not %zu",
                         description->variable_count, count);
    Draft draft;
    bool done = draft_begin(&draft, setup, error);
    for (size_t i = 0; done && i < count; i++)
        done = isfinite(state[i]) ? draft_set(&draft, description->parameter_count + i,
                                              number_text(state[i]).text, error)
                                  : error_set(error, ERROR_INPUT, "%s must be finite",
                                              description->variables[i].label.name);
    done = done && draft_commit(&draft, error);
    draft_end(&draft);
    return done;
}

pendula_status pendula_restart_from(pendula_sim *sim, const double *state, size_t count)
{
    Setup *setup = handle_is_given(sim, state, "the state") ? copy_setup(sim) : NULL;
    const bool ready = setup && set_start(setup, state, count, &sim->error);
    return handle_status(sim, handle_start(sim, setup, ready));
}

/* An input's first setting before the run is folded into the code, as by `pendula run`. */
static bool finds_changing_input(const pendula_sim *sim, const char *name, size_t *input)
{
    const Setup *setup = sim_setup(sim->running);
    const Description *description = &setup->model->description;
    for (*input = 0; *input < description->input_count; ++*input)
        if (!strcmp(description->inputs[*input].label.name, name))
            return sim_time(sim->running) > 0 || setup->texts[setup_input_setting(setup, *input)];
    return false;
}

pendula_status pendula_set(pendula_sim *sim, const char *name, double value)
{
    if (!handle_is_given(sim, name, "the name"))
        return PENDULA_BAD_INPUT;
    if (!isfinite(value))
        return handle_status(sim, error_set(&sim->error, ERROR_INPUT, "%s must be finite", name));
    size_t input;
    if (sim->running && finds_changing_input(sim, name, &input))
        return handle_status(sim, handle_set_input(sim, input, value));
    return pendula_set_expression(sim, name, number_text(value).text);
}

pendula_status pendula_set_expression(pendula_sim *sim, const char *name, const char *expression)
{
    if (!handle_is_given(sim, name, "the name"))
        return PENDULA_BAD_INPUT;
    size_t input;
    double number;
    if (sim->running && expression && number_parse(expression, &number) &&
        finds_changing_input(sim, name, &input))
        return handle_status(sim, handle_set_input(sim, input, number));
    if (sim->running && sim_time(sim->running) > 0) {
        Command command = {.kind = COMMAND_SET, .name = name, .text = expression};
        return handle_status(sim, handle_apply(sim, &command));
    }
    /* Before the run this is a setting, as on the command line, and no edit that adds to `work`. */
    const Setup *old = handle_has_model(sim) ? sim_setup(sim->running) : NULL;
    size_t setting = 0;
    if (!old || !setup_find(old, name, &setting, &sim->error))
        return handle_status(sim, false);
    if (setup_is_count(old, setting))
        return handle_status(sim, handle_start(sim,
                                               setup_recount(old, setting, expression,
                                                             RECOUNT_KEEPS_START, &sim->error),
                                               true));
    Setup *setup = copy_setup(sim);
    const bool ready = setup && setup_set(setup, setting, expression, &sim->error);
    const ErrorKind untold = sim->moved.kind;
    const bool is_input = setting >= setup_input_setting(old, 0);
    const bool started = handle_start(sim, setup, ready);
    /* An input moves the start no further. */
    if (is_input)
        sim->moved.kind = untold;
    return handle_status(sim, started);
}

static bool set_method(pendula_sim *sim, const char *method, double step, double tolerance)
{
    if (!(step >= 0 && tolerance >= 0 && isfinite(step + tolerance)))
        return error_set(&sim->error, ERROR_INPUT,
                         "the step and the tolerance must be finite and at least 0");
    Command command = {.kind = COMMAND_METHOD, .integration = {NULL, step, tolerance}};
    return handle_has_model(sim) && method_find(method, &command.integration.method, &sim->error) &&
           handle_apply(sim, &command);
}

pendula_status pendula_set_method(pendula_sim *sim, const char *method, double step,
                                  double tolerance)
{
    return handle_status(sim, handle_is_given(sim, method, "the method") &&
                                  set_method(sim, method, step, tolerance));
}

size_t pendula_column_count(const pendula_sim *sim)
{
    return sim && sim->running ? columns_of(sim_setup(sim->running)->model).count : 0;
}

const char *pendula_column_name(const pendula_sim *sim, size_t column)
{
    return column < pendula_column_count(sim)
               ? column_label(sim_setup(sim->running)->model, column).name
               : NULL;
}

size_t pendula_state_count(const pendula_sim *sim)
{
    return sim && sim->running ? sim_setup(sim->running)->model->description.variable_count : 0;
}

size_t pendula_input_count(const pendula_sim *sim)
{
    return sim && sim->running ? sim_setup(sim->running)->model->description.input_count : 0;
}

pendula_status pendula_find_column(pendula_sim *sim, const char *name, size_t *column)
{
    return handle_status(
        sim, handle_is_given(sim, name, "the name") &&
                 handle_is_given(sim, column, "the place for the column") &&
                 handle_has_model(sim) &&
                 column_find(sim_setup(sim->running)->model, name, column, &sim->error));
}

pendula_status pendula_set_column(pendula_sim *sim, size_t column, double value)
{
    if (!handle_check_column(sim, column))
        return PENDULA_BAD_INPUT;
    const size_t first_input = 1 + pendula_state_count(sim);
    const char *name = column_label(sim_setup(sim->running)->model, column).name;
    if (column == 0 || column >= first_input + pendula_input_count(sim))
        return handle_status(sim, error_set(&sim->error, ERROR_INPUT,
                                            "%s is neither in the state nor an input", name));
    return column < first_input
               ? pendula_set(sim, name, value)
               : handle_status(sim, handle_set_input(sim, column - first_input, value));
}

pendula_status pendula_get_limit(pendula_sim *sim, size_t column, double *limit)
{
    if (!handle_is_given(sim, limit, "the place for the limit") ||
        !handle_check_ports(sim, &(pendula_ports){.inputs = &column, .input_count = 1}))
        return PENDULA_BAD_INPUT;
    const Setup *setup = sim_setup(sim->running);
    const Model *model = setup->model;
    const Expr bound = model->description.inputs[column - columns_of(model).inputs].limit;
    *limit = bound == EXPR_NONE ? INFINITY : expr_evaluate(model->graph, bound, setup->parameters);
    return PENDULA_OK;
}

pendula_status pendula_equations(pendula_sim *sim, int latex, const char **text)
{
    enum { WIDTH = 80 };
    if (!handle_is_given(sim, (const void *)text, "the place for the text") ||
        !handle_has_model(sim))
        return PENDULA_BAD_INPUT;
    text_free(&sim->equations);
    const EquationStyle style = {.latex = latex != 0, .width = WIDTH};
    const bool is_written =
        equations_write(sim_setup(sim->running)->model, &style, &sim->equations, &sim->error) &&
        (!sim->equations.failed || error_no_memory(&sim->error));
    *text = is_written ? text_string(&sim->equations) : "";
    return handle_status(sim, is_written);
}
