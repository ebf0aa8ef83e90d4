#include "plan/transfer.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "control/choices.h"
#include "expr/calculus.h"

#define TYPED_PRECISION 1e-3

static bool check_plannable(const Setup *setup, const PlanRequest *request, Error *error)
{
    const Description *description = &setup->model->description;
    const char *name = description->source.name;
    if (description->contact_count)
        return error_set(error, ERROR_INPUT,
                         "cannot plan for %s: it has contacts, and a plan needs smooth equations",
                         name);
    if (model_active_friction(setup->model, setup->parameters))
        return error_set(error, ERROR_INPUT,
                         "cannot plan for %s with Coulomb friction, as a plan needs smooth "
                         "equations; plan with the coefficients at 0, and --follow with them",
                         name);
    return request->to || request->control->goal || description->has_goal ||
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

static bool read_start(const Setup *setup, Transfer *transfer, Error *error)
{
    const double *given = transfer->request->start;
    memcpy(transfer->start, given ? given : setup->start,
           transfer->description->variable_count * sizeof(double));
    if (!transfer->description->constraint_count)
        return true;
    transfer->constraints = constraints_create(setup, error);
    return transfer->constraints &&
           (given ||
            constraints_assemble_start(transfer->constraints, setup, transfer->start, error));
}

static bool is_constrained(const Transfer *transfer, size_t entry)
{
    const System *system = transfer->dynamics.equations.system;
    for (size_t k = 0; k < system->constraint_count / 2; k++)
        if (expr_depends_on(system->graph, system->constraints[k], system->state[entry]))
            return true;
    return false;
}

/* Only independent entries can be fixed. If a coordinate that is asked for cannot be among them, as
 * the height of a bob at the top cannot, those that it depends on are fixed in its place. */
static bool imply_end(Arena *arena, Transfer *transfer, const bool *is_asked, Error *error)
{
    const size_t size = transfer->description->variable_count;
    double *basis = ARENA_NEW(arena, double, (size * size));
    size_t *independent = ARENA_NEW(arena, size_t, size);
    if (arena->failed)
        return error_no_memory(error);
    if (!constraints_basis(transfer->constraints, is_asked, basis, independent, error))
        return error_prefix(error, "at the end, ");
    const size_t dimension = constraints_dimension(transfer->constraints);
    for (size_t i = 0; i < size; i++)
        transfer->end_kinds[i] = is_asked[i] ? END_IMPLIED : END_FREE;
    for (size_t k = 0; k < dimension; k++)
        if (is_asked[independent[k]])
            transfer->end_kinds[independent[k]] = END_FIXED;
    bool lacks_coordinate = false;
    for (size_t i = 0; i < transfer->description->coordinate_count; i++)
        lacks_coordinate |= transfer->end_kinds[i] == END_IMPLIED;
    for (size_t k = 0; lacks_coordinate && k < dimension; k++)
        if (is_constrained(transfer, independent[k]))
            transfer->end_kinds[independent[k]] = END_FIXED;
    return true;
}

/* What was named must stay as it is, to the digits that people type. */
static bool assemble_end(Arena *arena, Transfer *transfer, const bool *is_named, Error *error)
{
    const Description *description = transfer->description;
    const size_t size = description->variable_count;
    const double *asked = arena_duplicate(arena, transfer->end, size, sizeof(double));
    if (!asked)
        return error_no_memory(error);
    const double time = transfer->dynamics.departure + transfer->request->longest;
    if (!constraints_assemble(transfer->constraints, time, transfer->end, is_named, error))
        return error_prefix(error, "at the end, ");
    for (size_t i = 0; i < size; i++) {
        const size_t count = description->coordinate_count, first = i < count ? 0 : count;
        const double extent = fmax(linear_largest(asked + first, count),
                                   linear_largest(transfer->start + first, count));
        if (is_named[i] && fabs(transfer->end[i] - asked[i]) > TYPED_PRECISION * extent)
            return error_set(error, ERROR_INPUT,
                             "the constraints do not allow that end; the nearest has %s = %s",
                             description->variables[i].label.name,
                             number_rounded(transfer->end[i], 7).text);
    }
    return true;
}

/* Coordinates that a goal leaves out are 0, unless constraints say where they are. */
static bool read_end(Arena *arena, const Setup *setup, const Choices *choices, Transfer *transfer,
                     Error *error)
{
    const char *to = transfer->request->to;
    const size_t size = transfer->description->variable_count;
    const size_t coordinates = transfer->description->coordinate_count;
    bool *is_named = ARENA_NEW(arena, bool, size), *is_asked = ARENA_NEW(arena, bool, size);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++) {
        const bool is_velocity = i >= coordinates && i < 2 * coordinates;
        is_named[i] = !to && (i < 2 * coordinates ? choices->is_named[i] : choices->is_given[i]);
        is_asked[i] = is_velocity || (!to && i < coordinates);
        const bool is_zero = is_velocity || (is_asked[i] && !transfer->constraints);
        transfer->end[i] = is_named[i] ? choices->goal[i] : is_zero ? 0 : setup->start[i];
    }
    if (!choices_read_state(arena, "--to", to, setup, transfer->end, is_named, error))
        return false;
    for (size_t i = 0; i < size; i++) {
        is_asked[i] |= is_named[i];
        transfer->end_kinds[i] = is_asked[i] ? END_FIXED : END_FREE;
    }
    return !transfer->constraints || (assemble_end(arena, transfer, is_named, error) &&
                                      imply_end(arena, transfer, is_asked, error));
}

/* The planner's own time runs to a duration in the midst of those allowed. */
static void read_duration(Transfer *transfer)
{
    const double widest_ratio = 10, least_share = 1e-3;
    const double shortest = transfer->request->shortest, longest = transfer->request->longest;
    const size_t stretch = transfer->description->variable_count;
    transfer->duration = longest;
    if (shortest == longest)
        return;
    transfer->duration = longest * sqrt(fmax(shortest / longest, 1 / widest_ratio));
    transfer->start[stretch] = transfer->end[stretch] = 1;
    transfer->low[stretch] = (shortest > 0 ? shortest : least_share * longest) / transfer->duration;
    transfer->high[stretch] = longest / transfer->duration;
    transfer->names[stretch] = "the duration";
}

static void take_limit(const Setup *setup, const Choices *choices, size_t index, Transfer *transfer,
                       size_t entry)
{
    transfer->low[entry] = choices->low[index];
    transfer->high[entry] = choices->high[index];
    transfer->names[entry] = choices_name(setup, index);
}

static void leave_margin(Transfer *transfer, size_t entry)
{
    const double share = transfer->request->share_of_limits;
    const double margin = (1 - share) * (transfer->high[entry] - transfer->low[entry]) / 2;
    if (share > 0 && isfinite(margin)) {
        transfer->low[entry] += margin;
        transfer->high[entry] -= margin;
    }
}

static bool build_dynamics(Arena *arena, const Setup *setup, const Choices *choices,
                           Transfer *transfer, Error *error)
{
    const Description *description = transfer->description;
    const PlanRequest *request = transfer->request;
    const size_t size = description->variable_count;
    size_t *outputs = ARENA_NEW(arena, size_t, description->output_count);
    if (!outputs)
        return error_no_memory(error);
    DynamicsSpec spec = {.actuators = choices->inputs,
                         .actuator_count = choices->input_count,
                         .outputs = outputs,
                         .cost = request->cost,
                         .start = transfer->start,
                         .departure = request->control->departure,
                         .stretches = request->shortest < request->longest};
    for (size_t i = 0; i < size; i++)
        take_limit(setup, choices, i, transfer, i);
    size_t entry = size + spec.stretches;
    for (size_t k = 0; k < choices->input_count; k++) {
        take_limit(setup, choices, size + choices->inputs[k], transfer, entry);
        leave_margin(transfer, entry++);
    }
    for (size_t k = 0; k < description->output_count; k++) {
        const size_t index = size + description->input_count + k;
        if (isfinite(choices->low[index]) || isfinite(choices->high[index])) {
            outputs[spec.output_count++] = k;
            take_limit(setup, choices, index, transfer, entry++);
        }
    }
    return dynamics_build(&transfer->dynamics, setup, &spec, error) &&
           evaluator_create(&transfer->evaluator, &transfer->dynamics, error);
}

bool transfer_settles(const Transfer *transfer, size_t function, bool at_end)
{
    const Dynamics *dynamics = &transfer->dynamics;
    for (size_t e = dynamics->first_slope[function]; e < dynamics->first_slope[function + 1]; e++) {
        const size_t entry = dynamics->slopes.entries[e].column;
        if (entry >= dynamics->model_size || (at_end && transfer->end_kinds[entry] == END_FREE))
            return false;
    }
    return true;
}

static bool check_limit(const Transfer *transfer, size_t entry, double value, double slack,
                        bool at_end, Error *error)
{
    return !(value < transfer->low[entry] - slack || value > transfer->high[entry] + slack) ||
           error_set(
               error, ERROR_FAILED, "the request is infeasible: %s %s at %s, outside its --limit",
               transfer->names[entry], at_end ? "ends" : "starts", number_rounded(value, 7).text);
}

static bool check_limits_at(Arena *arena, Transfer *transfer, bool at_end, Error *error)
{
    const Dynamics *dynamics = &transfer->dynamics;
    double *point = ARENA_NEW(arena, double, dynamics->width);
    double *values = ARENA_NEW(arena, double, dynamics->at.count);
    if (arena->failed)
        return error_no_memory(error);
    memcpy(point, at_end ? transfer->end : transfer->start, dynamics->state_size * sizeof *point);
    const double time = at_end ? transfer->duration : 0;
    evaluator_run(&transfer->evaluator, ORDER_VALUES, 1, &time, point, NULL, values);
    bool good = true;
    for (size_t i = 0; good && i < dynamics->model_size; i++)
        if (!at_end || transfer->end_kinds[i] != END_FREE)
            good = check_limit(transfer, i, point[i], 0, at_end, error);
    const double rounding = 16 * DBL_EPSILON * linear_largest(point, dynamics->model_size);
    for (size_t k = dynamics->at.outputs; good && k < dynamics->at.constraints; k++)
        if (transfer_settles(transfer, k, at_end))
            good = check_limit(transfer, dynamics->width + k - dynamics->at.outputs, values[k],
                               rounding, at_end, error);
    return good;
}

bool transfer_read(Arena *arena, const PlanRequest *request, const Setup *setup, Transfer *transfer,
                   Error *error)
{
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count + 1;
    const size_t limits = size + description->input_count + description->output_count;
    *transfer = (Transfer){.request = request,
                           .description = description,
                           .start = ARENA_NEW(arena, double, size),
                           .end = ARENA_NEW(arena, double, size),
                           .end_kinds = ARENA_NEW(arena, EndKind, size),
                           .low = ARENA_NEW(arena, double, limits),
                           .high = ARENA_NEW(arena, double, limits),
                           .names = ARENA_NEW(arena, const char *, limits)};
    if (arena->failed)
        return error_no_memory(error);
    Choices choices;
    read_duration(transfer);
    return check_plannable(setup, request, error) &&
           choices_read(arena, request->control, setup, NULL, request->share_of_limits > 0,
                        &choices, error) &&
           choices_require_inputs(&choices, setup, error) &&
           check_actuators_unset(setup, &choices, error) && read_start(setup, transfer, error) &&
           build_dynamics(arena, setup, &choices, transfer, error) &&
           read_end(arena, setup, &choices, transfer, error) &&
           check_limits_at(arena, transfer, false, error) &&
           check_limits_at(arena, transfer, true, error);
}

size_t transfer_angle_count(const Transfer *transfer)
{
    size_t count = 0;
    for (size_t i = 0; i < transfer->description->coordinate_count; i++)
        count += transfer->description->variables[i].is_angle;
    return count;
}

void transfer_free(Transfer *transfer)
{
    evaluator_free(&transfer->evaluator);
    dynamics_free(&transfer->dynamics);
    constraints_destroy(transfer->constraints);
}
