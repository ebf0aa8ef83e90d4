/* Running a simulation, and reading it. */
#include <string.h>

#include "api/handle.h"
#include "base/number.h"

pendula_status pendula_set_budget(pendula_sim *sim, size_t steps)
{
    if (sim)
        sim->budget = steps;
    return handle_status(sim, sim != NULL);
}

static size_t budget_of(const pendula_sim *sim)
{
    return sim->budget ? sim->budget : SIZE_MAX;
}

static bool check_time(pendula_sim *sim, double time, double earliest)
{
    return (isfinite(time) && time >= earliest) ||
           error_set(&sim->error, ERROR_INPUT, "the time must be finite and at least %s",
                     number_text(earliest).text);
}

static pendula_status advance(pendula_sim *sim, double time, size_t budget)
{
    const SimStatus status = sim->recording
                                 ? session_advance(sim->recording, time, budget, &sim->error)
                                 : sim_advance(sim->running, time, budget, &sim->error);
    return status == SIM_BUSY ? PENDULA_BUSY : handle_status(sim, status == SIM_REACHED);
}

pendula_status pendula_advance_to(pendula_sim *sim, double time)
{
    if (!handle_has_model(sim) || !check_time(sim, time, sim_time(sim->running)))
        return handle_status(sim, false);
    return advance(sim, time, budget_of(sim));
}

double pendula_time(const pendula_sim *sim)
{
    return sim && sim->running ? sim_time(sim->running) : 0;
}

/* Unlike a recording's own rows, these have no gaps. */
static bool read_row(pendula_sim *sim, double *row)
{
    return sim_peek_row(sim->running, sim_time(sim->running), row, &sim->error);
}

pendula_status pendula_read_row(pendula_sim *sim, double *row, size_t capacity)
{
    if (!handle_is_given(sim, row, "the row"))
        return PENDULA_BAD_INPUT;
    if (capacity < pendula_column_count(sim))
        return handle_status(sim,
                             error_set(&sim->error, ERROR_INPUT, "a row has %zu columns, not %zu",
                                       pendula_column_count(sim), capacity));
    return handle_status(sim, handle_has_model(sim) && read_row(sim, row));
}

pendula_status pendula_get_column(pendula_sim *sim, size_t column, double *value)
{
    const bool is_read = handle_is_given(sim, value, "the place for the value") &&
                         handle_check_column(sim, column) && read_row(sim, sim->row);
    if (is_read)
        *value = sim->row[column];
    return handle_status(sim, is_read);
}

pendula_status pendula_get(pendula_sim *sim, const char *name, double *value)
{
    if (!handle_is_given(sim, name, "the name") ||
        !handle_is_given(sim, value, "the place for the value") || !handle_has_model(sim))
        return PENDULA_BAD_INPUT;
    const Setup *setup = sim_setup(sim->running);
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->parameter_count; i++)
        if (!strcmp(description->parameters[i].label.name, name)) {
            *value = setup->parameters[i];
            return PENDULA_OK;
        }
    size_t column = 0;
    const pendula_status status = pendula_find_column(sim, name, &column);
    return status ? status : pendula_get_column(sim, column, value);
}

/* A row counts as a step of the budget. */
pendula_status pendula_read_rows(pendula_sim *sim, const double *times, size_t count, double *rows,
                                 size_t *done)
{
    if (!handle_is_given(sim, done, "the place for the count"))
        return PENDULA_BAD_INPUT;
    *done = 0;
    if (!handle_is_given(sim, times, "the list of times") ||
        !handle_is_given(sim, rows, "the place for the rows") || !handle_has_model(sim))
        return PENDULA_BAD_INPUT;
    const size_t width = pendula_column_count(sim), budget = budget_of(sim);
    for (size_t i = 0; i < count && i < budget; i++)
        if (!check_time(sim, times[i], i ? times[i - 1] : sim_time(sim->running)))
            return PENDULA_BAD_INPUT;
    const uint64_t first_step = sim_counts(sim->running).steps;
    for (; *done < count; ++*done) {
        const uint64_t spent = sim_counts(sim->running).steps - first_step + *done;
        const pendula_status status =
            spent < budget ? advance(sim, times[*done], budget - (size_t)spent) : PENDULA_BUSY;
        if (status)
            return status;
        if (!read_row(sim, rows + *done * width))
            return handle_status(sim, false);
    }
    return PENDULA_OK;
}

static bool set_inputs(pendula_sim *sim, const pendula_ports *ports, const double *inputs)
{
    const Model *model = sim_setup(sim->running)->model;
    for (size_t i = 0; i < ports->input_count; i++)
        if (!isfinite(inputs[i]))
            return error_set(&sim->error, ERROR_INPUT, "%s must be finite",
                             column_label(model, ports->inputs[i]).name);
    const size_t first = columns_of(model).inputs;
    for (size_t i = 0; i < ports->input_count; i++)
        if (!handle_set_input(sim, ports->inputs[i] - first, inputs[i]))
            return false;
    return true;
}

pendula_status pendula_step_to(pendula_sim *sim, const pendula_ports *ports, const double *inputs,
                               double time, double *outputs)
{
    if (!handle_check_ports(sim, ports) ||
        (ports->input_count && !handle_is_given(sim, inputs, "the list of values")) ||
        (ports->output_count && !handle_is_given(sim, outputs, "the place for the outputs")) ||
        !check_time(sim, time, sim_time(sim->running)) || !set_inputs(sim, ports, inputs))
        return handle_status(sim, false);
    const pendula_status status = advance(sim, time, budget_of(sim));
    if (status || !ports->output_count)
        return status;
    if (!read_row(sim, sim->row))
        return handle_status(sim, false);
    for (size_t i = 0; i < ports->output_count; i++)
        outputs[i] = sim->row[ports->outputs[i]];
    return PENDULA_OK;
}

const char *pendula_take_warning(pendula_sim *sim)
{
    if (!sim || !sim->running)
        return NULL;
    if (!sim->moved.kind)
        return sim_take_warning(sim->running);
    sim->moved.kind = ERROR_NONE;
    return sim->moved.message;
}
