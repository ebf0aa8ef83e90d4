/* One tick: the sensors are read, the observer estimates, the law acts, and its efforts are limited
 * and delayed. */
#include "sim/controller.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "base/random.h"
#include "sim/controller_run.h"

const LawTraits control_laws[LAW_COUNT] = {
    [LAW_BALANCE] = {"balance", "balance", NULL, law_balance},
    [LAW_SWINGUP] = {"swingup", "swing up", law_prepare_swingup, law_swingup},
    [LAW_FOLLOW] = {"follow", "follow", NULL, law_follow},
    [LAW_SENSE] = {"sense", "sense", NULL, law_sense},
    [LAW_OUTSIDE] = {"outside", "your controller", law_prepare_outside, law_outside},
};

static ControllerMemory lay_out_memory(const Controller *controller)
{
    ControllerMemory at;
    at.departure = MEMORY_DELAYED + controller->delay * controller->shape.input_count;
    at.progress = at.departure + controller_drifts(controller);
    at.travelled = at.progress + (controller->patience > 0 ? PROGRESS_SIZE : 0);
    at.observer = at.travelled + (controller->paths ? controller->shape.state_size : 0);
    at.count = at.observer + observer_memory_size(controller);
    return at;
}

size_t controller_memory_size(const Controller *controller)
{
    return lay_out_memory(controller).count;
}

void controller_inherit(const Controller *controller, double *memory, const Controller *old,
                        const double *old_memory)
{
    const size_t size = observer_memory_size(controller);
    if (size == observer_memory_size(old) && controller->rate == old->rate)
        memcpy(memory + lay_out_memory(controller).observer,
               old_memory + lay_out_memory(old).observer, size * sizeof *memory);
}

const char *controller_phase(const Controller *controller, const double *memory)
{
    return control_laws[memory[MEMORY_BALANCING] != 0 ? LAW_BALANCE : controller->shape.law].label;
}

static bool fits(const Controller *controller, const Description *description)
{
    const size_t sensors = controller->filter.sensor_count;
    return controller->shape.state_size == description->variable_count &&
           controller->shape.input_count == description->input_count &&
           (!controller->design || controller->design_count == description->parameter_count) &&
           (!sensors || sensors == description->sensor_count);
}

static bool prepare(ControllerRun *run, const Setup *setup, Error *error)
{
    const Controller *controller = run->controller;
    const ControllerShape *shape = &controller->shape;
    const Description *description = &setup->model->description;
    if (!fits(controller, description))
        return error_set(error, ERROR_INPUT, "the controller was made for another model than %s",
                         description->source.name);
    run->at = lay_out_memory(controller);
    run->errors = ARENA_NEW(&run->arena, double, shape->state_size);
    run->node = ARENA_NEW(&run->arena, double, controller_node_size(shape));
    run->goal = ARENA_NEW(&run->arena, double, shape->state_size + shape->input_count);
    run->noises = ARENA_NEW(&run->arena, double, description->sensor_count);
    run->steps = ARENA_NEW(&run->arena, double, description->sensor_count);
    if (run->arena.failed)
        return error_no_memory(error);
    run->steady = run->goal + shape->state_size;
    memcpy(run->goal, controller->goal, shape->state_size * sizeof(double));
    memcpy(run->steady, controller->steady, shape->input_count * sizeof(double));
    for (size_t k = 0; k < description->sensor_count; k++)
        if (!controller_sensor_errors(setup, k, &run->noises[k], &run->steps[k], error))
            return false;

    if (!(run->believed = setup_copy(setup, error)))
        return false;
    if (controller->design)
        memcpy(run->believed->parameters, controller->design,
               controller->design_count * sizeof(double));
    if (controller->filter.sensor_count &&
        !(run->observer = observer_create(controller, run->believed, error)))
        return false;
    if (controller->paths && !(run->moving = moving_goal_create(controller, run->believed, error)))
        return false;
    const LawTraits *law = &control_laws[shape->law];
    return !law->prepare || law->prepare(run, error);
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
    observer_destroy(run->observer);
    moving_goal_destroy(run->moving);
    equations_free(&run->equations);
    setup_destroy(run->believed);
    model_release(run->model);
    controller_release(run->controller);
    arena_free(&run->arena);
    free(run);
}

const char *controller_take_warning(ControllerRun *run)
{
    const bool has_warning = run->has_warning;
    run->has_warning = false;
    return has_warning ? run->warning.message : NULL;
}

static bool read_sensors(const ControllerRun *run, const ControlTick *tick, Error *error)
{
    const Description *description = &run->model->description;
    for (size_t k = 0; k < description->sensor_count; k++) {
        const double number = fmin(fmax(round(tick->time * run->controller->rate), 0), 0x1p63);
        const uint64_t key =
            random_branch(random_branch(run->controller->seed, k), (uint64_t)number);
        double *reading = &tick->readings[k];
        if (run->noises[k] > 0)
            *reading += run->noises[k] * random_normal(key);
        if (run->steps[k] > 0)
            *reading = run->steps[k] * round(*reading / run->steps[k]);
        if (!isfinite(*reading))
            return error_set(error, ERROR_FAILED, "the sensor %s has no finite reading",
                             description->outputs[description->sensors[k].output].label.name);
    }
    return true;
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

/* A simulation knows the truth, so it can tell when the filter has settled on another solution. */
static void watch_estimate(ControllerRun *run, double time, const double *state,
                           const double *estimate)
{
    const Description *description = &run->model->description;
    for (size_t i = 0; !run->has_lost_track && i < description->coordinate_count; i++) {
        if (!description->variables[i].is_angle || cos(estimate[i] - state[i]) > 0)
            continue;
        if (!run->was_tracking)
            return;
        run->has_lost_track = run->has_warning = true;
        error_format(&run->warning, ERROR_FAILED,
                     "the observer has lost track of %s by a quarter of a turn; add a sensor, or "
                     "try another --process-noise",
                     description->variables[i].label.name);
        error_format_time(&run->warning, time);
    }
    run->was_tracking = true;
}

static bool estimate_state(ControllerRun *run, ControlTick *tick, Error *error)
{
    const Description *description = &run->model->description;
    const double *truth = tick->state;
    tick->state = observer_estimate(run->observer, tick->time, tick->readings,
                                    tick->memory + run->at.observer);
    if (!isfinite(linear_largest(tick->state, description->variable_count)))
        return error_set(error, ERROR_FAILED,
                         "the observer's estimate is not finite; try a higher --rate or another "
                         "--process-noise");
    watch_estimate(run, tick->time, truth, tick->state);
    if (description->source.has_estimate)
        memcpy(tick->readings + description->sensor_count, tick->state,
               description->variable_count * sizeof(double));
    return true;
}

bool controller_tick(ControllerRun *run, ControlTick tick, Error *error)
{
    const Controller *controller = run->controller;
    if (!read_sensors(run, &tick, error) || (run->observer && !estimate_state(run, &tick, error)) ||
        !control_laws[controller->shape.law].act(run, &tick, error))
        return false;
    for (size_t j = 0; j < controller->shape.input_count; j++)
        tick.held[j] = controller_clamp(tick.held[j], controller->low[j], controller->high[j]);
    if (run->observer)
        observer_note_efforts(run->observer, tick.held, tick.memory + run->at.observer);
    apply_delay(controller, tick.memory + MEMORY_DELAYED, tick.held);
    return true;
}
