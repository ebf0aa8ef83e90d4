#include "sim/controller.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "sim/controller_data.h"
#include "sim/equations.h"

/* The memory ends with the efforts that the delay holds back, oldest first, and then, if the goal
 * moves, the time at which it set out. */
enum { MEMORY_BALANCING, MEMORY_TICKS_TO_TRIAL, MEMORY_WAS_AT_REST, MEMORY_DELAYED };

/* Beyond this error, in radians, an angle has fallen, and a linear law means little. */
#define FALLEN_ANGLE 1.0
/* A trial has this share of the effort, which leaves some for friction and delay. */
#define TRIAL_EFFORT 0.85
#define TRIAL_INTERVAL 0.01

struct ControllerRun {
    Arena arena;
    const Controller *controller;
    const Model *model;
    double *errors, *node;
    double departure;    /* when a goal that moves set out */
    Equations equations; /* only to swing up */
    Kernel *pumps, *rates;
    double *trial, *trial_efforts;
};

size_t controller_memory_size(const Controller *controller)
{
    return MEMORY_DELAYED + controller->delay * controller->shape.input_count +
           controller_drifts(controller);
}

const char *controller_phase(const Controller *controller, const double *memory)
{
    if (controller->shape.law == LAW_BALANCE || memory[MEMORY_BALANCING] != 0)
        return "balance";
    return controller->shape.law == LAW_SWINGUP ? "swing up" : "follow";
}

static bool build_swingup_kernels(ControllerRun *run, const Setup *setup, Error *error)
{
    const Description *description = &run->model->description;
    const SystemOptions options = {.omit_contacts_and_friction = true, .inputs = INPUTS_HELD};
    Expr *pumps = ARENA_NEW(&run->arena, Expr, description->input_count);
    if (!pumps)
        return error_no_memory(error);
    if (!equations_build(&run->equations, setup, &options, error))
        return false;
    System *system = run->equations.system;
    for (size_t i = 0; i < description->input_count; i++) {
        Expr pump = description->inputs[i].pump;
        pumps[i] = pump == EXPR_NONE ? EXPR_ZERO : system_lower(system, pump);
    }
    run->pumps = equations_kernel(&run->equations, pumps, description->input_count, error);
    if (run->pumps)
        run->rates = equations_kernel(&run->equations, system->rates, system->size, error);
    return run->rates != NULL;
}

static bool prepare(ControllerRun *run, const Setup *setup, Error *error)
{
    const ControllerShape *shape = &run->controller->shape;
    const Description *description = &setup->model->description;
    if (shape->state_size != description->variable_count ||
        shape->input_count != description->input_count)
        return error_set(error, ERROR_INPUT, "the controller was made for another model than %s",
                         description->source.name);
    run->errors = ARENA_NEW(&run->arena, double, shape->state_size);
    run->node = ARENA_NEW(&run->arena, double, controller_node_size(shape));
    run->trial = ARENA_NEW(&run->arena, double, shape->state_size);
    run->trial_efforts = ARENA_NEW(&run->arena, double, shape->input_count);
    if (run->arena.failed)
        return error_no_memory(error);
    return shape->law != LAW_SWINGUP || build_swingup_kernels(run, setup, error);
}

ControllerRun *controller_run_create(const Controller *controller, const Setup *setup, Error *error)
{
    ControllerRun *run = calloc(1, sizeof *run);
    if (!run) {
        (void)error_no_memory(error);
        return NULL;
    }
    run->controller = controller_retain(controller);
    run->model = model_retain(setup->model);
    if (prepare(run, setup, error))
        return run;
    controller_run_destroy(run);
    return NULL;
}

void controller_run_destroy(ControllerRun *run)
{
    if (!run)
        return;
    equations_free(&run->equations);
    model_release(run->model);
    controller_release(run->controller);
    arena_free(&run->arena);
    free(run);
}

/* A NaN passes, so that the simulation stops on it. */
static double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static void measure_errors(ControllerRun *run, const double *state, const double *target)
{
    const Description *description = &run->model->description;
    for (size_t i = 0; i < description->variable_count; i++) {
        double error = state[i] - target[i];
        bool wraps = description->variables[i].is_angle && fabs(error) > NUMBER_PI;
        run->errors[i] = wraps ? remainder(error, 2 * NUMBER_PI) : error;
    }
}

static void measure_from_goal(ControllerRun *run, double time, const double *state)
{
    const Controller *controller = run->controller;
    for (size_t i = 0; i < controller->shape.state_size; i++)
        run->node[i] = controller->goal[i] + controller->drift[i] * (time - run->departure);
    measure_errors(run, state, run->node);
}

/* A goal that moves sets out at t = 0. Balancing that begins later joins it where the first of the
 * moving coordinates then is, and does not race to make up the way. */
static void place_goal(ControllerRun *run, double time, const double *state, double *memory)
{
    const Controller *controller = run->controller;
    double *departure = &memory[controller_memory_size(controller) - 1];
    size_t first = 0;
    while (controller->drift[first] == 0)
        first++;
    if (memory[MEMORY_BALANCING] == 0 && time > 0)
        *departure = time - (state[first] - controller->goal[first]) / controller->drift[first];
    run->departure = *departure;
}

static void feed_back(const ControllerRun *run, const double *feedforward, const double *gain,
                      double *efforts)
{
    const ControllerShape *shape = &run->controller->shape;
    for (size_t j = 0; j < shape->input_count; j++) {
        efforts[j] = feedforward[j];
        for (size_t i = 0; i < shape->state_size; i++)
            efforts[j] -= gain[j * shape->state_size + i] * run->errors[i];
    }
}

static bool has_fallen(ControllerRun *run, double time, const double *state)
{
    const Controller *controller = run->controller;
    measure_from_goal(run, time, state);
    for (size_t i = 0; i < controller->shape.state_size; i++)
        if (!isfinite(run->errors[i]) ||
            controller->can_fall[i] * fabs(run->errors[i]) > FALLEN_ANGLE)
            return true;
    return false;
}

/* Simulates balancing from here. No threshold on the errors could suit every model, gain and limit,
 * but this asks the question itself. */
static bool balancing_would_hold(ControllerRun *run, double time, const double *state)
{
    const Controller *controller = run->controller;
    double *efforts = run->trial_efforts;
    double steps_per_tick = 1 / (controller->rate * controller->trial_step);
    size_t hold = (size_t)clamp(round(steps_per_tick), 1, CONTROLLER_MAX_TRIAL_STEPS);
    memcpy(run->trial, state, controller->shape.state_size * sizeof(double));
    for (size_t step = 0;
         !has_fallen(run, time + (double)step * controller->trial_step, run->trial); step++) {
        if (step == controller->trial_steps)
            return true;
        if (step % hold == 0) {
            feed_back(run, controller->steady, controller->gain, efforts);
            for (size_t j = 0; j < controller->shape.input_count; j++) {
                double steady = controller->steady[j];
                efforts[j] =
                    clamp(efforts[j], steady + TRIAL_EFFORT * (controller->low[j] - steady),
                          steady + TRIAL_EFFORT * (controller->high[j] - steady));
            }
        }
        equations_step(&run->equations, run->rates, time + (double)step * controller->trial_step,
                       controller->trial_step, (const double *[]){efforts, efforts, efforts},
                       run->trial);
    }
    return false;
}

static bool swingup_is_balancing(ControllerRun *run, double time, const double *state,
                                 double *memory)
{
    if (has_fallen(run, time, state))
        return false;
    if (memory[MEMORY_BALANCING] != 0)
        return true;
    if (memory[MEMORY_TICKS_TO_TRIAL] >= 1) {
        memory[MEMORY_TICKS_TO_TRIAL]--;
        return false;
    }
    memory[MEMORY_TICKS_TO_TRIAL] = ceil(TRIAL_INTERVAL * run->controller->rate) - 1;
    return balancing_would_hold(run, time, state);
}

/* The usual energy pump is 0 at exact rest, and a weak one cannot break static friction. */
static void kick_if_stalled(const ControllerRun *run, const double *state, double *memory,
                            double *efforts)
{
    const Description *description = &run->model->description;
    bool was_at_rest = memory[MEMORY_WAS_AT_REST] != 0, is_at_rest = true;
    for (size_t i = 0; i < description->coordinate_count; i++)
        is_at_rest &= state[description->coordinate_count + i] == 0;
    memory[MEMORY_WAS_AT_REST] = is_at_rest;
    for (size_t j = 0; is_at_rest && j < description->input_count; j++) {
        double high = run->controller->high[j], low = run->controller->low[j];
        double limit = high > 0 && (efforts[j] >= 0 || low >= 0) ? high : low;
        if (description->inputs[j].pump != EXPR_NONE && (was_at_rest || efforts[j] == 0) &&
            !isnan(efforts[j]))
            efforts[j] = isfinite(limit) ? limit : efforts[j] + copysign(1, limit);
    }
}

static void follow(ControllerRun *run, double time, const double *state, double *efforts)
{
    const Controller *controller = run->controller;
    const ControllerShape *shape = &controller->shape;
    double position = fmin(fmax(time / controller->node_spacing, 0), (double)shape->node_count - 1);
    size_t index = (size_t)fmin(position, (double)shape->node_count - 2);
    size_t size = controller_node_size(shape);
    const double *before = controller->nodes + index * size, *after = before + size;
    for (size_t i = 0; i < size; i++)
        run->node[i] = before[i] + (position - (double)index) * (after[i] - before[i]);
    const double *feedforward = run->node + shape->state_size;
    measure_errors(run, state, run->node);
    feed_back(run, feedforward, feedforward + shape->input_count, efforts);
}

static void apply_delay(const Controller *controller, double *waiting, double *efforts)
{
    size_t count = controller->shape.input_count;
    for (size_t tick = controller->delay; tick-- > 0;) {
        for (size_t j = 0; j < count; j++) {
            double older = waiting[tick * count + j];
            waiting[tick * count + j] = efforts[j];
            efforts[j] = older;
        }
    }
}

void controller_tick(ControllerRun *run, double time, const double *state, double *memory,
                     double *held)
{
    const Controller *controller = run->controller;
    ControlLaw law = controller->shape.law;
    if (controller_drifts(controller))
        place_goal(run, time, state, memory);
    bool balancing = law == LAW_BALANCE ||
                     (law == LAW_FOLLOW && time - controller->departure >= controller->duration) ||
                     (law == LAW_SWINGUP && swingup_is_balancing(run, time, state, memory));
    memory[MEMORY_BALANCING] = balancing;
    if (balancing) {
        measure_from_goal(run, time, state);
        feed_back(run, controller->steady, controller->gain, held);
    } else if (law == LAW_SWINGUP) {
        equations_run(&run->equations, run->pumps, time, state, NULL, held);
        kick_if_stalled(run, state, memory, held);
    } else {
        follow(run, time - controller->departure, state, held);
    }
    for (size_t j = 0; j < controller->shape.input_count; j++)
        held[j] = clamp(held[j], controller->low[j], controller->high[j]);
    apply_delay(controller, memory + MEMORY_DELAYED, held);
}
