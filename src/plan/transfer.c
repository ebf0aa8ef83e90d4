#include "plan/transfer.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "control/choices.h"

static bool check_plannable(const Setup *setup, const char *to, Error *error)
{
    const Description *description = &setup->model->description;
    const char *name = description->source.name;
    if (description->contact_count)
        return error_set(error, ERROR_INPUT,
                         "cannot plan for %s: it has contacts, and a plan needs smooth equations",
                         name);
    if (description->constraint_count)
        return error_set(error, ERROR_INPUT,
                         "cannot plan for %s: a plan does not keep to constraints, such as \"%s\"; "
                         "write the model in independent coordinates",
                         name, description->constraints[0].label.name);
    if (model_active_friction(setup->model, setup->parameters))
        return error_set(error, ERROR_INPUT,
                         "cannot plan for %s with Coulomb friction, as a plan needs smooth "
                         "equations; plan with the coefficients at 0, and --follow with them",
                         name);
    return to || description->has_goal ||
           error_set(error, ERROR_INPUT, "%s has no goal; give --to NAME=VALUE,...", name);
}

static bool check_actuators_unset(const Setup *setup, const Choices *choices, Error *error)
{
    for (size_t k = 0; k < choices->input_count; k++) {
        size_t setting = setup_input_setting(setup, choices->inputs[k]);
        double value;
        const char *text = setup->texts[setting];
        if (text && !(number_parse(text, &value) && value == 0))
            return error_set(error, ERROR_INPUT,
                             "%s cannot be both set and planned; --inputs names those to plan",
                             setup_label(setup, setting)->name);
    }
    return true;
}

static bool read_end(Arena *arena, const char *to, const Setup *setup, const Choices *choices,
                     Transfer *transfer, Error *error)
{
    size_t coordinates = transfer->description->coordinate_count;
    for (size_t i = 0; i < transfer->description->variable_count; i++) {
        bool is_velocity = i >= coordinates && i < 2 * coordinates;
        bool is_in_goal = !to && (i < 2 * coordinates || choices->is_given[i]);
        transfer->end_is_fixed[i] = is_velocity || is_in_goal;
        transfer->end[i] = is_in_goal ? choices->goal[i] : is_velocity ? 0 : setup->start[i];
    }
    return choices_read_state(arena, "--to", to, setup, transfer->end, transfer->end_is_fixed,
                              error);
}

static bool read_limits(const Choices *choices, Transfer *transfer, Error *error)
{
    size_t size = transfer->description->variable_count;
    for (size_t i = 0; i < size + choices->input_count; i++) {
        size_t index = i < size ? i : size + choices->inputs[i - size];
        transfer->low[i] = choices->low[index];
        transfer->high[i] = choices->high[index];
    }
    for (size_t i = 0; i < size; i++) {
        bool starts_outside =
            transfer->start[i] < transfer->low[i] || transfer->start[i] > transfer->high[i];
        bool ends_outside =
            transfer->end[i] < transfer->low[i] || transfer->end[i] > transfer->high[i];
        if (starts_outside || ends_outside)
            return error_set(
                error, ERROR_FAILED, "the request is infeasible: %s %s at %s, outside its --limit",
                transfer->description->variables[i].label.name, starts_outside ? "starts" : "ends",
                number_rounded((starts_outside ? transfer->start : transfer->end)[i], 7).text);
    }
    return true;
}

/* Raises the scales by the Jacobian at one state. */
static void measure_at(Transfer *transfer, const double *point, double *slopes)
{
    const Dynamics *dynamics = &transfer->dynamics;
    size_t coordinates = transfer->description->coordinate_count;
    dynamics_jacobian(&transfer->dynamics, 0, point, slopes);
    for (size_t e = 0; e < dynamics->jacobian_pattern.count; e++) {
        JacobianEntry entry = dynamics->jacobian_pattern.entries[e];
        double slope = isfinite(slopes[e]) ? fabs(slopes[e]) : 0;
        if (entry.row == entry.column) {
            transfer->decay_rates[entry.row] = fmax(transfer->decay_rates[entry.row], slope);
            transfer->fastest_decay = fmax(transfer->fastest_decay, slope);
        }
        if (entry.row < coordinates || entry.row >= 2 * coordinates)
            continue;
        if (entry.column + coordinates == entry.row) {
            transfer->swing_rate = fmax(transfer->swing_rate, sqrt(slope));
            transfer->can_swing[entry.column] |= slope > 1e-9;
        }
        if (entry.column >= dynamics->state_size)
            transfer->strength = fmax(transfer->strength, slope);
    }
}

static bool measure_scales(Arena *arena, Transfer *transfer, Error *error)
{
    const Dynamics *dynamics = &transfer->dynamics;
    double *point = ARENA_NEW(arena, double, dynamics->width);
    double *slopes = ARENA_NEW(arena, double, dynamics->jacobian_pattern.count);
    if (arena->failed)
        return error_no_memory(error);
    transfer->swing_rate = 1 / transfer->duration;
    memcpy(point, transfer->start, dynamics->state_size * sizeof(double));
    measure_at(transfer, point, slopes);
    memcpy(point, transfer->end, dynamics->state_size * sizeof(double));
    measure_at(transfer, point, slopes);
    double strength = transfer->strength;
    double effort = strength > 0 ? transfer->swing_rate * transfer->swing_rate / strength : 1;
    transfer->usual_cost = effort * effort / transfer->swing_rate / 30;
    return true;
}

bool transfer_read(Arena *arena, const ControlRequest *request, const char *to, double duration,
                   const Setup *setup, Transfer *transfer, Error *error)
{
    const Description *description = &setup->model->description;
    size_t size = description->variable_count;
    *transfer = (Transfer){.description = description,
                           .duration = duration,
                           .start = setup->start,
                           .end = ARENA_NEW(arena, double, size),
                           .end_is_fixed = ARENA_NEW(arena, bool, size),
                           .low = ARENA_NEW(arena, double, size + description->input_count),
                           .high = ARENA_NEW(arena, double, size + description->input_count),
                           .decay_rates = ARENA_NEW(arena, double, size),
                           .can_swing = ARENA_NEW(arena, bool, description->coordinate_count)};
    if (arena->failed)
        return error_no_memory(error);
    Choices choices;
    return check_plannable(setup, to, error) &&
           choices_read(arena, request, setup, NULL, false, &choices, error) &&
           choices_require_inputs(&choices, setup, error) &&
           check_actuators_unset(setup, &choices, error) &&
           read_end(arena, to, setup, &choices, transfer, error) &&
           read_limits(&choices, transfer, error) &&
           dynamics_build(&transfer->dynamics, setup, choices.inputs, choices.input_count, error) &&
           measure_scales(arena, transfer, error);
}

bool transfer_swings(const Transfer *transfer, size_t coordinate)
{
    return transfer->can_swing[coordinate] &&
           transfer->end[coordinate] != transfer->start[coordinate];
}
