/* Swinging up: the model's pump laws run until a trial of balancing holds. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "sim/controller_run.h"

/* Beyond this error, in radians, an angle has fallen, and a linear law means little. */
#define FALLEN_ANGLE 1.0
/* A trial has this share of the effort, which leaves some for friction and delay. */
#define TRIAL_EFFORT 0.85
/* Swings that gain less than this, in radians, would take hundreds more to reach the top. */
#define MIN_PROGRESS 0.01
/* Rises that halve add up to little: this many more of the last would still fall short. */
#define RISES_TO_COME 5.0
/* One poor stretch may be the fall from a high start, or a catch that was missed. */
enum { MAX_SETBACKS = 2 };

bool law_prepare_swingup(ControllerRun *run, Error *error)
{
    const Description *description = &run->model->description;
    const SystemOptions options = {.omit_contacts_and_friction = true, .inputs = INPUTS_HELD};
    Expr *pumps = ARENA_NEW(&run->arena, Expr, description->input_count);
    run->trial = ARENA_NEW(&run->arena, double, description->variable_count);
    run->trial_efforts = ARENA_NEW(&run->arena, double, description->input_count);
    if (run->arena.failed)
        return error_no_memory(error);
    if (!equations_build(&run->equations, run->believed, &options, error))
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

/* The largest error of an angle that can fall; infinite if any error is not finite. */
static double measure_fall(ControllerRun *run, double time, const double *state)
{
    const Controller *controller = run->controller;
    double fall = 0;
    feedback_measure(run, time, state);
    for (size_t i = 0; i < controller->shape.state_size; i++) {
        if (!isfinite(run->errors[i]))
            return INFINITY;
        fall = fmax(fall, controller->can_fall[i] * fabs(run->errors[i]));
    }
    return fall;
}

/* Simulates balancing from here. No threshold on the errors could suit every model, gain and limit,
 * but this asks the question itself. */
static bool balancing_would_hold(ControllerRun *run, double time, const double *state)
{
    const Controller *controller = run->controller;
    double *efforts = run->trial_efforts;
    double steps_per_tick = 1 / (controller->rate * controller->trial_step);
    size_t hold = (size_t)controller_clamp(round(steps_per_tick), 1, CONTROLLER_MAX_TRIAL_STEPS);
    memcpy(run->trial, state, controller->shape.state_size * sizeof(double));
    for (size_t step = 0;; step++) {
        const double now = time + (double)step * controller->trial_step;
        if (measure_fall(run, now, run->trial) > FALLEN_ANGLE)
            return false;
        if (step == controller->trial_steps)
            return true;
        if (step % hold == 0) {
            feedback_balance(run, efforts);
            for (size_t j = 0; j < controller->shape.input_count; j++) {
                double steady = run->steady[j];
                efforts[j] = controller_clamp(
                    efforts[j], steady + TRIAL_EFFORT * (controller->low[j] - steady),
                    steady + TRIAL_EFFORT * (controller->high[j] - steady));
            }
        }
        equations_step(&run->equations, run->rates, now, controller->trial_step,
                       (const double *[]){efforts, efforts, efforts}, run->trial);
    }
}

static bool may_balance(ControllerRun *run, const ControlTick *tick)
{
    double *memory = tick->memory;
    if (memory[MEMORY_BALANCING] != 0)
        return true;
    if (memory[MEMORY_TICKS_TO_TRIAL] >= 1) {
        memory[MEMORY_TICKS_TO_TRIAL]--;
        return false;
    }
    memory[MEMORY_TICKS_TO_TRIAL] =
        ceil(run->controller->trial_interval * run->controller->rate) - 1;
    return balancing_would_hold(run, tick->time, tick->state);
}

/* The usual energy pump is 0 at exact rest, and a weak one cannot break static friction. */
static void kick_if_stalled(const ControllerRun *run, const ControlTick *tick)
{
    const Description *description = &run->model->description;
    double *efforts = tick->held;
    bool was_at_rest = tick->memory[MEMORY_WAS_AT_REST] != 0, is_at_rest = true;
    for (size_t i = 0; i < description->coordinate_count; i++)
        is_at_rest &= tick->state[description->coordinate_count + i] == 0;
    tick->memory[MEMORY_WAS_AT_REST] = is_at_rest;
    for (size_t j = 0; is_at_rest && j < description->input_count; j++) {
        double high = run->controller->high[j], low = run->controller->low[j];
        double limit = high > 0 && (efforts[j] >= 0 || low >= 0) ? high : low;
        if (description->inputs[j].pump != EXPR_NONE && (was_at_rest || efforts[j] == 0) &&
            !isnan(efforts[j]))
            efforts[j] =
                isfinite(limit) ? limit : efforts[j] + copysign(run->controller->kick[j], limit);
    }
}

static void warn_of_stall(ControllerRun *run, double time, double fall)
{
    run->has_warning = true;
    if (fall > FALLEN_ANGLE)
        error_format(&run->warning, ERROR_FAILED,
                     "the swing-up is getting nowhere: its swings stay %s degrees short of the "
                     "goal; raise --limit, or strengthen the pump law",
                     number_fixed(fall * 180 / NUMBER_PI, 0).text);
    else
        error_format(&run->warning, ERROR_FAILED,
                     "the swing-up is getting nowhere: it comes within %s degrees of the goal, but "
                     "balancing would not hold; try another --limit, --q or --r",
                     number_fixed(fall * 180 / NUMBER_PI, 0).text);
    error_format_time(&run->warning, time);
}

/* Compares the highest swing of each stretch of time with that of the one before. */
static void watch_progress(ControllerRun *run, const ControlTick *tick, double fall)
{
    double *progress = tick->memory + run->at.progress;
    if (tick->memory[MEMORY_BALANCING] != 0) {
        memset(progress, 0, PROGRESS_SIZE * sizeof *progress);
        return;
    }
    const double height = progress[PROGRESS_HEIGHT] =
        fmax(progress[PROGRESS_HEIGHT], NUMBER_PI - fall);
    if (++progress[PROGRESS_TICKS] < run->controller->patience * run->controller->rate)
        return;
    const double rise = height - progress[PROGRESS_LAST_HEIGHT];
    if (progress[PROGRESS_SETBACKS] < MAX_SETBACKS) {
        const bool fades = rise < progress[PROGRESS_LAST_RISE] / 2 &&
                           height + RISES_TO_COME * rise < NUMBER_PI - FALLEN_ANGLE;
        progress[PROGRESS_SETBACKS] =
            rise < MIN_PROGRESS || fades ? progress[PROGRESS_SETBACKS] + 1 : 0;
        if (progress[PROGRESS_SETBACKS] >= MAX_SETBACKS)
            warn_of_stall(run, tick->time, NUMBER_PI - height);
    }
    progress[PROGRESS_LAST_HEIGHT] = height;
    progress[PROGRESS_LAST_RISE] = rise;
    progress[PROGRESS_HEIGHT] = progress[PROGRESS_TICKS] = 0;
}

bool law_swingup(ControllerRun *run, const ControlTick *tick, Error *error)
{
    if (!feedback_place_goal(run, tick, error))
        return false;
    const double fall = measure_fall(run, tick->time, tick->state);
    const bool balances = fall <= FALLEN_ANGLE && may_balance(run, tick);
    tick->memory[MEMORY_BALANCING] = balances;
    if (balances) {
        feedback_measure(run, tick->time, tick->state);
        feedback_balance(run, tick->held);
    } else {
        equations_run(&run->equations, run->pumps, tick->time, tick->state, NULL, tick->held);
        kick_if_stalled(run, tick);
    }
    if (run->controller->patience > 0)
        watch_progress(run, tick, fall);
    return true;
}
