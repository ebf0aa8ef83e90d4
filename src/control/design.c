#include "control/design.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "control/believed.h"
#include "control/filter_design.h"
#include "control/goal_paths.h"
#include "control/operating_point.h"
#include "control/outside.h"
#include "control/reference.h"

/* A trial of balancing lasts for this many time constants of the fastest fall. A catch that is
 * going to fail has done so long before. */
#define TRIAL_TIME_CONSTANTS 20.0
/* Its step, in time constants of the fastest pole. */
#define TRIAL_STEP 0.3
/* The time between trials, and the stretch in which swings must gain height, in time constants of
 * the fall. A small swing takes 2 pi of them. */
#define TRIAL_INTERVAL 0.04
#define PATIENCE 8.0
/* A plan that ends within this share of its own extent from 0 means 0. */
#define PLAN_PRECISION 1e-9

typedef struct {
    Arena arena;
    const ControlRequest *request;
    const Setup *setup; /* as it is believed to be */
    const Description *description;
    double rate;
    Plant plant;
    Reference reference;
    Choices choices;
    GoalPaths goal;
    OperatingPoint point;
    Regulator regulator; /* on the motions that the constraints allow */
    Matrix gain;         /* on the whole state */
} Design;

static bool check_request(const Design *design, Error *error)
{
    const ControlRequest *request = design->request;
    if (request->mode != CONTROL_FOLLOW && !design->description->has_goal && !request->goal)
        return error_set(error, ERROR_INPUT,
                         "%s has no goal to balance at; give --goal, or add a 'goal' line",
                         design->description->source.name);
    if (request->mode == CONTROL_FOLLOW && !request->plan.path)
        return error_set(error, ERROR_INPUT, "there is no plan to follow; give --follow PLAN");
    return true;
}

static bool check_pumps(const Design *design, Error *error)
{
    for (size_t k = 0; k < design->choices.input_count; k++)
        if (design->description->inputs[design->choices.inputs[k]].pump != EXPR_NONE)
            return true;
    return error_set(error, ERROR_INPUT,
                     "%s has no pump law%s to swing up with; add a 'pump' line, or use "
                     "'pendula plan' and --follow",
                     design->description->source.name,
                     design->request->inputs ? " for these inputs" : "");
}

/* An output may pass its limit by `slack` of its own size. */
static bool check_planned_limit(Design *design, size_t index, double slack, Error *error)
{
    const double low = design->choices.low[index], high = design->choices.high[index];
    const char *name = choices_name(design->setup, index);
    const size_t rows = design->reference.states.rows;
    if (!isfinite(low) && !isfinite(high))
        return true;
    if (!rows)
        return error_set(error, ERROR_INPUT,
                         "--limit: a controller can limit only inputs; to bound %s, use "
                         "'pendula plan'",
                         name);
    double *values = ARENA_NEW(&design->arena, double, rows);
    if (!values)
        return error_no_memory(error);
    if (!dataset_copy_column(&design->request->plan, "plan for this model", name, values, 1, error))
        return false;
    const double margin = slack * linear_largest(values, rows);
    for (size_t row = 0; row < rows; row++)
        if (values[row] < low - margin || values[row] > high + margin)
            return error_set(error, ERROR_INPUT, "--limit: the plan takes %s to %s", name,
                             number_text(values[row]).text);
    return true;
}

/* Feedback cannot promise to keep a state or an output within bounds. A plan can, so its limits may
 * be given again when it is followed. */
static bool check_state_limits(Design *design, Error *error)
{
    const size_t size = design->plant.state_size, outputs = size + design->plant.input_count;
    bool good = true;
    for (size_t i = 0; good && i < size; i++)
        good = check_planned_limit(design, i, 0, error);
    for (size_t i = 0; good && i < design->description->output_count; i++)
        good = check_planned_limit(design, outputs + i, PLAN_AGREEMENT, error);
    return good;
}

/* The plan's end takes the place of the model's goal. */
static bool aim_at_end_of_plan(Design *design, Error *error)
{
    Choices *choices = &design->choices;
    Matrix states = design->reference.states;
    for (size_t i = 0; i < states.columns; i++) {
        double largest = 0;
        for (size_t row = 0; row < states.rows; row++)
            largest = fmax(largest, fabs(MATRIX_AT(states, row, i)));
        const double end = MATRIX_AT(states, states.rows - 1, i);
        choices->goal[i] = fabs(end) > PLAN_PRECISION * largest ? end : 0;
        choices->is_given[i] = false;
        choices->is_named[i] = true;
    }
    return choices_read_state(&design->arena, "--goal", design->request->goal, design->setup,
                              choices->goal, choices->is_given, error);
}

static bool read_choices(Design *design, Error *error)
{
    const ControlRequest *request = design->request;
    bool follows = request->mode == CONTROL_FOLLOW;
    return (!follows || reference_read(&design->arena, &request->plan, request->departure,
                                       &design->plant, &design->reference, error)) &&
           choices_read(&design->arena, request, design->setup, design->reference.is_used, !follows,
                        &design->choices, error) &&
           choices_require_inputs(&design->choices, design->setup, error) &&
           check_state_limits(design, error) && (!follows || aim_at_end_of_plan(design, error)) &&
           (request->mode != CONTROL_SWINGUP || check_pumps(design, error));
}

/* Spreadsheets and pandas put names or numbers for the rows first. Names are let through only for
 * a single row, since they might give several rows another order than the one that is assumed. */
static bool starts_with_labels(const Dataset *rows)
{
    return isnan(rows->values[0]) ? rows->row_count == 1 : !*rows->names[0];
}

/* A user's own gain, from a file like the one that `lqr --csv` prints. The file has a row for each
 * actuator, or for each of the model's inputs. */
static bool read_gain(Design *design, Error *error)
{
    const Dataset *rows = &design->request->gain;
    const Description *description = design->description;
    const Choices *choices = &design->choices;
    size_t size = description->variable_count;
    bool has_every_input = rows->row_count == description->input_count;
    if (!has_every_input && rows->row_count != choices->input_count)
        return error_set(error, ERROR_INPUT,
                         "%s needs a row for each input in use: %zu, not %zu; --inputs picks them",
                         rows->path, choices->input_count, rows->row_count);
    Matrix all = matrix_zero(&design->arena, rows->row_count, size);
    Matrix gain = design->gain = matrix_zero(&design->arena, choices->input_count, size);
    if (design->arena.failed)
        return error_no_memory(error);
    const Subspace allowed = design->point.allowed;
    size_t found = 0;
    for (size_t i = 0, next = 0; i < size; i++) {
        /* An entry that the constraints are solved for may be left out. */
        const char *name = description->variables[i].label.name;
        const bool is_needed = next < allowed.basis.columns && allowed.kept[next] == i;
        next += is_needed;
        if (!is_needed && dataset_find(rows, name) == SIZE_MAX)
            continue;
        if (!dataset_copy_column(rows, "gain for this model", name, all.entries + i, size, error))
            return false;
        found++;
    }
    if (rows->column_count != found + starts_with_labels(rows))
        return error_set(error, ERROR_INPUT, "%s has %zu columns, but the state of %s has %zu",
                         rows->path, rows->column_count, description->source.name, size);
    for (size_t k = 0; k < gain.rows; k++)
        memcpy(&MATRIX_AT(gain, k, 0), &MATRIX_AT(all, has_every_input ? choices->inputs[k] : k, 0),
               size * sizeof(double));
    return true;
}

static bool design_balance(Design *design, Error *error)
{
    const ControlRequest *request = design->request;
    bool follows = request->mode == CONTROL_FOLLOW;
    choices_allow_for_defaults(&design->choices, design->setup);
    if (!operating_point_find(&design->arena, &design->plant, &design->choices, INPUTS_MAY_HOLD,
                              &design->point, error))
        return follows && !request->goal
                   ? error_prefix(error, "cannot balance at the end of the plan without --goal: ")
                   : false;
    /* Tracking needs the regulator's cost even where the user's gain does the balancing. */
    if ((follows || !request->gain.path) &&
        !operating_point_regulate(&design->arena, &design->point, &design->choices,
                                  design->description, 1 / design->rate, &design->regulator, error))
        return false;
    if (request->gain.path)
        return read_gain(design, error);
    design->gain = subspace_widen(&design->arena, design->point.allowed, design->regulator.gain);
    return !design->arena.failed || error_no_memory(error);
}

static void fill_balance(const Design *design, Controller *controller)
{
    const Choices *choices = &design->choices;
    size_t size = design->plant.state_size;
    controller->rate = design->rate;
    controller->delay = design->request->delay;
    controller->departure = design->request->departure;
    memcpy(controller->goal, design->point.state, size * sizeof(double));
    memcpy(controller->drift, design->plant.rates,
           design->description->coordinate_count * sizeof(double));
    for (size_t k = 0; k < choices->input_count; k++) {
        size_t input = choices->inputs[k];
        controller->steady[input] = design->point.steady[input];
        controller->low[input] = choices->low[size + input];
        controller->high[input] = choices->high[size + input];
        memcpy(controller->gain + input * size, &MATRIX_AT(design->gain, k, 0),
               size * sizeof(double));
    }
}

/* The effort that turns an angle as hard as a fall of one radian does. */
static void fill_kicks(const Design *design, double pace, Controller *controller)
{
    const size_t count = design->description->coordinate_count, size = design->plant.state_size;
    for (size_t j = 0; j < design->plant.input_count; j++) {
        double effect = 0;
        for (size_t i = 0; i < count; i++)
            effect = fmax(effect, controller->can_fall[i] *
                                      fabs(MATRIX_AT(design->plant.jacobian, count + i, size + j)));
        /* An input that acts through a state, like a motor's voltage, has the gain to go by. */
        double gain = 0;
        for (size_t i = 0; i < count; i++)
            gain = fmax(gain, controller->can_fall[i] * fabs(controller->gain[j * size + i]));
        controller->kick[j] = effect > 0 ? pace * pace / effect : gain;
    }
}

static bool fill_swingup(Design *design, Controller *controller, Error *error)
{
    LinearSystem system = design->point.system;
    const Subspace allowed = design->point.allowed;
    const size_t count = design->description->coordinate_count;
    /* An angle on which nothing depends, like that of a turning arm, is as good anywhere. */
    bool can_fall = false;
    for (size_t j = 0; j < system.a.rows; j++)
        for (size_t i = 0; i < system.a.rows && allowed.kept[i] < 2 * count; i++)
            if (design->description->variables[allowed.kept[j]].is_angle &&
                MATRIX_AT(system.a, i, j) != 0) {
                controller->can_fall[allowed.kept[j]] = 1;
                can_fall = true;
            }
    if (!can_fall && design->description->constraint_count)
        return error_set(error, ERROR_INPUT,
                         "swinging up needs an angle that can fall among the coordinates that the "
                         "constraints leave free; declare one first, or use --control balance");

    Spectrum open, closed;
    if (!spectrum_find(&design->arena, system.a, &open, error) ||
        !linear_closed_poles(&design->arena, system,
                             matrix_product(&design->arena, design->gain, allowed.basis), &closed,
                             error))
        return false;
    double ticks =
        design->rate * TRIAL_STEP / fmax(spectrum_radius(&open), spectrum_radius(&closed));
    ticks = ticks >= 1 ? floor(fmin(ticks, design->rate + 1)) : 1 / ceil(1 / ticks);
    controller->trial_step = ticks / design->rate;
    double falling = open.values[0].real;
    if (falling > 0)
        controller->trial_steps = (size_t)fmin(
            TRIAL_TIME_CONSTANTS / (falling * controller->trial_step), CONTROLLER_MAX_TRIAL_STEPS);
    double pace = falling > 0 ? falling : spectrum_radius(&closed);
    pace = pace > 0 ? pace : design->rate;
    controller->trial_interval = TRIAL_INTERVAL / pace;
    controller->patience = PATIENCE / pace;
    fill_kicks(design, pace, controller);
    return true;
}

static Controller *assemble(Design *design, Error *error)
{
    ControlMode mode = design->request->mode;
    ControllerShape shape = {.law = mode == CONTROL_SWINGUP ? LAW_SWINGUP : LAW_BALANCE,
                             .state_size = design->plant.state_size,
                             .input_count = design->plant.input_count};
    if (mode == CONTROL_FOLLOW) {
        shape.law = LAW_FOLLOW;
        shape.node_count = reference_node_count(&design->reference, design->rate);
        if (shape.node_count > CONTROLLER_MAX_NODES) {
            error_format(error, ERROR_INPUT, "%s is too long a plan to follow",
                         design->request->plan.path);
            return NULL;
        }
    }
    Controller *controller = controller_create(shape, error);
    if (!controller)
        return NULL;
    fill_balance(design, controller);
    if (goal_paths_store(&design->arena, &design->goal, &design->plant, &design->choices,
                         controller, error) &&
        (mode != CONTROL_SWINGUP || fill_swingup(design, controller, error)) &&
        (mode != CONTROL_FOLLOW ||
         reference_track(&design->reference, &design->choices, design->point.allowed,
                         design->regulator.cost, controller, error)))
        return controller;
    controller_release(controller);
    return NULL;
}

static Controller *design_feedback(const ControlRequest *asked, const Setup *setup, Error *error)
{
    ControlRequest request = *asked;
    Design design = {.request = &request,
                     .setup = setup,
                     .description = &setup->model->description,
                     .rate = request.rate};
    Controller *controller = NULL;
    const bool has_goal = goal_paths_read(&design.arena, asked->goal, setup, &design.goal, error);
    request.goal = design.goal.at_start;
    if (has_goal && check_request(&design, error) && plant_build(&design.plant, setup, error) &&
        read_choices(&design, error) && design_balance(&design, error))
        controller = assemble(&design, error);
    plant_free(&design.plant);
    arena_free(&design.arena);
    return controller;
}

static Controller *design_sensing(const ControlRequest *request, const Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    Controller *controller = controller_create(
        (ControllerShape){LAW_SENSE, description->variable_count, description->input_count, 0},
        error);
    if (controller) {
        controller->rate = request->rate;
        memcpy(controller->goal, setup->start, description->variable_count * sizeof(double));
    }
    return controller;
}

/* An observer is not told the state. It expects the goal if it is to balance, a plan's start, or
 * else the start coordinates at rest; apart from the start values that --design gives. */
static bool add_observer(const ControlRequest *request, Believed *believed, Controller *controller,
                         Error *error)
{
    const Setup *setup = believed->setup;
    const Description *description = &setup->model->description;
    double *guess = ARENA_NEW(&believed->arena, double, description->variable_count);
    if (!guess)
        return error_no_memory(error);
    for (size_t i = 0; i < description->variable_count; i++) {
        if (believed->gives_start[i])
            guess[i] = setup->start[i];
        else if (request->mode == CONTROL_BALANCE)
            guess[i] = controller->goal[i];
        else if (request->mode == CONTROL_FOLLOW)
            guess[i] = controller->nodes[i];
        else
            guess[i] = i < description->coordinate_count ? setup->start[i] : 0;
    }
    return filter_design(request, setup, guess, controller, error);
}

static bool add_beliefs(const ControlRequest *request, Believed *believed, Controller *controller,
                        Error *error)
{
    const Description *description = &believed->setup->model->description;
    controller->seed = description->sensor_count ? request->seed : 0;
    if (request->design) {
        if (!controller_add_design(controller, description->parameter_count))
            return error_no_memory(error);
        memcpy(controller->design, believed->setup->parameters,
               description->parameter_count * sizeof(double));
    }
    return !description->source.has_estimate || add_observer(request, believed, controller, error);
}

bool control_is_needed(const ControlRequest *request, const Setup *setup)
{
    return request->mode != CONTROL_OFF || setup->model->description.sensor_count > 0;
}

const Controller *control_design(const ControlRequest *asked, const Setup *setup, Error *error)
{
    if (asked->mode == CONTROL_OUTSIDE)
        return control_describe_outside(asked, setup, error);
    ControlRequest request = *asked;
    request.rate = asked->rate > 0 ? asked->rate : CONTROL_DEFAULT_RATE;
    Believed believed;
    Controller *controller = NULL;
    if (believed_read(&believed, request.design, setup, error))
        controller = (request.mode == CONTROL_OFF ? design_sensing : design_feedback)(
            &request, believed.setup, error);
    if (controller && !add_beliefs(&request, &believed, controller, error)) {
        controller_release(controller);
        controller = NULL;
    }
    believed_free(&believed);
    return controller;
}
