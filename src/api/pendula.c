#include "api/pendula.h"

#include "config.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "models/catalogue.h"
#include "sim/counts.h"
#include "sim/sim.h"

struct pendula_sim {
    Sim *running; /* NULL until a model is loaded */
    double *row;
    Error error;
};

static pendula_status status_of(const pendula_sim *sim, bool succeeded)
{
    return succeeded ? PENDULA_OK : sim ? (pendula_status)sim->error.kind : PENDULA_BAD_INPUT;
}

/* Without a handle there is nowhere to leave a message. */
static bool is_given(pendula_sim *sim, const void *argument, const char *name)
{
    return sim && (argument || error_set(&sim->error, ERROR_INPUT, "%s is NULL", name));
}

static bool has_model(pendula_sim *sim)
{
    return sim && (sim->running || error_set(&sim->error, ERROR_INPUT, "no model is loaded"));
}

/* Starts afresh from `setup` if it is `ready`, and destroys it either way. */
static bool start_from(pendula_sim *sim, Setup *setup, bool ready)
{
    if (!setup)
        return false;
    Sim *started = ready ? sim_create(setup, NULL, &sim->error) : NULL;
    double *row = calloc(columns_of(setup->model).count, sizeof *row);
    setup_destroy(setup);
    if (!started || !row) {
        sim_destroy(started);
        free(row);
        return started && error_no_memory(&sim->error);
    }
    sim_destroy(sim->running);
    free(sim->row);
    sim->running = started;
    sim->row = row;
    return true;
}

static Setup *copy_setup(pendula_sim *sim)
{
    return has_model(sim) ? setup_copy(sim_setup(sim->running), &sim->error) : NULL;
}

static bool load_source(pendula_sim *sim, const ModelSource *source)
{
    const Model *model = model_load(source, &sim->error);
    if (!model)
        return false;
    Setup *setup = setup_create(model, &sim->error);
    model_release(model);
    return start_from(sim, setup, true);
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
    sim_destroy(sim->running);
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
    if (!is_given(sim, model, "the model"))
        return PENDULA_BAD_INPUT;
    ModelText found;
    const bool loaded = model_text_find(&found, model, &sim->error) &&
                        load_source(sim, &(ModelSource){.name = text_string(&found.name),
                                                        .path = found.is_file ? model : NULL,
                                                        .text = text_string(&found.text),
                                                        .length = found.text.length});
    model_text_free(&found);
    return status_of(sim, loaded);
}

pendula_status pendula_load_text(pendula_sim *sim, const char *name, const char *text)
{
    if (!is_given(sim, name, "the name") || !is_given(sim, text, "the text"))
        return PENDULA_BAD_INPUT;
    const ModelSource source = {.name = name, .text = text, .length = strlen(text)};
    return status_of(sim, load_source(sim, &source));
}

pendula_status pendula_use_preset(pendula_sim *sim, const char *preset)
{
    if (!is_given(sim, preset, "the preset"))
        return PENDULA_BAD_INPUT;
    const Setup *old = has_model(sim) ? sim_setup(sim->running) : NULL;
    Setup *setup = old ? setup_configure(old->model, preset, NULL, 0, &sim->error) : NULL;
    if (setup)
        setup->integration = old->integration;
    return status_of(sim, start_from(sim, setup, true));
}

pendula_status pendula_restart(pendula_sim *sim)
{
    return status_of(sim, start_from(sim, copy_setup(sim), true));
}

pendula_status pendula_set(pendula_sim *sim, const char *name, double value)
{
    if (!is_given(sim, name, "the name"))
        return PENDULA_BAD_INPUT;
    if (!isfinite(value))
        return status_of(sim, error_set(&sim->error, ERROR_INPUT, "%s must be finite", name));
    return pendula_set_expression(sim, name, number_text(value).text);
}

pendula_status pendula_set_expression(pendula_sim *sim, const char *name, const char *expression)
{
    if (!is_given(sim, name, "the name"))
        return PENDULA_BAD_INPUT;
    if (sim->running && sim_time(sim->running) > 0) {
        Command command = {.kind = COMMAND_SET, .name = name, .text = expression};
        return status_of(sim, sim_apply(sim->running, &command, &sim->error));
    }
    /* Before the run this is a setting, as on the command line, and no edit that adds to `work`. */
    const Setup *old = has_model(sim) ? sim_setup(sim->running) : NULL;
    size_t setting = 0;
    if (!old || !setup_find(old, name, &setting, &sim->error))
        return status_of(sim, false);
    if (setup_is_count(old, setting))
        return status_of(sim, start_from(sim,
                                         setup_recount(old, setting, expression,
                                                       RECOUNT_KEEPS_START, &sim->error),
                                         true));
    Setup *setup = copy_setup(sim);
    const bool ready = setup && setup_set(setup, setting, expression, &sim->error);
    return status_of(sim, start_from(sim, setup, ready));
}

static bool set_method(pendula_sim *sim, const char *method, double step, double tolerance)
{
    if (!(step >= 0 && tolerance >= 0 && isfinite(step + tolerance)))
        return error_set(&sim->error, ERROR_INPUT,
                         "the step and the tolerance must be finite and at least 0");
    Command command = {.kind = COMMAND_METHOD, .integration = {NULL, step, tolerance}};
    return has_model(sim) && method_find(method, &command.integration.method, &sim->error) &&
           sim_apply(sim->running, &command, &sim->error);
}

pendula_status pendula_set_method(pendula_sim *sim, const char *method, double step,
                                  double tolerance)
{
    return status_of(sim, is_given(sim, method, "the method") &&
                              set_method(sim, method, step, tolerance));
}

static bool advance_to(pendula_sim *sim, double time)
{
    if (!(isfinite(time) && time >= sim_time(sim->running)))
        return error_set(&sim->error, ERROR_INPUT, "the time must be finite and at least %s",
                         number_text(sim_time(sim->running)).text);
    return sim_advance(sim->running, time, SIZE_MAX, &sim->error) == SIM_REACHED;
}

pendula_status pendula_advance_to(pendula_sim *sim, double time)
{
    return status_of(sim, has_model(sim) && advance_to(sim, time));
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

static bool get(pendula_sim *sim, const char *name, double *value)
{
    const Setup *setup = sim_setup(sim->running);
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->parameter_count; i++)
        if (!strcmp(description->parameters[i].label.name, name)) {
            *value = setup->parameters[i];
            return true;
        }
    size_t column = 0;
    if (!column_find(setup->model, name, &column, &sim->error) ||
        !sim_read_row(sim->running, sim->row, &sim->error))
        return false;
    *value = sim->row[column];
    return true;
}

pendula_status pendula_get(pendula_sim *sim, const char *name, double *value)
{
    return status_of(sim, is_given(sim, name, "the name") &&
                              is_given(sim, value, "the place for the value") && has_model(sim) &&
                              get(sim, name, value));
}

pendula_status pendula_read_row(pendula_sim *sim, double *row, size_t capacity)
{
    if (!is_given(sim, row, "the row"))
        return PENDULA_BAD_INPUT;
    if (capacity < pendula_column_count(sim))
        return status_of(sim, error_set(&sim->error, ERROR_INPUT, "a row has %zu columns, not %zu",
                                        pendula_column_count(sim), capacity));
    return status_of(sim, has_model(sim) && sim_read_row(sim->running, row, &sim->error));
}
