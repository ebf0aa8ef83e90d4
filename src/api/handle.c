#include "api/handle.h"

#include <string.h>

#include "base/array.h"
#include "base/number.h"

static void note_move(pendula_sim *sim)
{
    const char *moved = sim_assembly_note(sim->running);
    if (moved)
        error_format(&sim->moved, ERROR_FAILED, "the %s was moved to meet the constraints: %s",
                     sim_time(sim->running) > 0 ? "state" : "start", moved);
}

bool handle_apply(pendula_sim *sim, Command *command)
{
    const bool applied = sim->recording ? session_apply(sim->recording, command, &sim->error)
                                        : sim_apply(sim->running, command, &sim->error);
    if (applied && (command->kind == COMMAND_LOAD || command->kind == COMMAND_RESTART))
        sim->moved.kind = ERROR_NONE;
    if (applied && command->kind != COMMAND_METHOD && command->kind != COMMAND_HOLD)
        note_move(sim);
    return applied;
}

static bool start(pendula_sim *sim, const Setup *setup)
{
    if (!ARRAY_RESERVE(sim->row, sim->row_capacity, columns_of(setup->model).count))
        return error_no_memory(&sim->error);
    if (sim->running)
        return handle_apply(sim, &(Command){.kind = COMMAND_LOAD, .setup = setup});
    sim->running = sim_create(setup, NULL, &sim->error);
    if (sim->running)
        note_move(sim);
    return sim->running != NULL;
}

bool handle_start(pendula_sim *sim, Setup *setup, bool ready)
{
    const bool started = setup && ready && start(sim, setup);
    setup_destroy(setup);
    return started;
}

static bool hold_inputs(pendula_sim *sim)
{
    return sim_setup(sim->running)->holds_inputs ||
           handle_apply(sim, &(Command){.kind = COMMAND_HOLD});
}

bool handle_set_input(pendula_sim *sim, size_t input, double value)
{
    const Setup *setup = sim_setup(sim->running);
    const char *name = setup->model->description.inputs[input].label.name;
    const char *old = setup->texts[setup_input_setting(setup, input)];
    if (!isfinite(value))
        return error_set(&sim->error, ERROR_INPUT, "%s must be finite", name);
    const NumberText number = number_text(value);
    if (old && !strcmp(old, number.text))
        return true;
    return hold_inputs(sim) &&
           handle_apply(sim, &(Command){.kind = COMMAND_SET, .name = name, .text = number.text});
}

bool handle_check_column(pendula_sim *sim, size_t column)
{
    if (!handle_has_model(sim))
        return false;
    const size_t count = columns_of(sim_setup(sim->running)->model).count;
    return column < count ||
           error_set(&sim->error, ERROR_INPUT, "there is no column %zu among %zu", column, count);
}

bool handle_check_ports(pendula_sim *sim, const pendula_ports *ports)
{
    if (!handle_is_given(sim, ports, "the description of the ports") || !handle_has_model(sim) ||
        (ports->input_count && !handle_is_given(sim, ports->inputs, "the list of inputs")) ||
        (ports->output_count && !handle_is_given(sim, ports->outputs, "the list of outputs")))
        return false;
    const Model *model = sim_setup(sim->running)->model;
    const Columns at = columns_of(model);
    for (size_t i = 0; i < ports->output_count; i++)
        if (ports->outputs[i] >= at.count)
            return handle_check_column(sim, ports->outputs[i]);
    for (size_t i = 0; i < ports->input_count; i++) {
        const size_t column = ports->inputs[i];
        if (column < at.inputs || column - at.inputs >= model->description.input_count)
            return handle_check_column(sim, column) &&
                   error_set(&sim->error, ERROR_INPUT, "%s is not an input",
                             column_label(model, column).name);
        for (size_t j = 0; j < i; j++)
            if (ports->inputs[j] == column)
                return error_set(&sim->error, ERROR_INPUT, "the input %s is listed twice",
                                 column_label(model, column).name);
    }
    return true;
}
