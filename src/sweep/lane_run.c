#include "sweep/lane_run.h"

#include <math.h>

#include "ode/accuracy.h"
#include "sim/assembling.h"
#include "sweep/queue.h"

/* Of the time. A run leaves the lanes well before ode/stall.c would call its steps stuck. */
static const double STUCK_STEP = 1e-9;

bool lane_bench_build(LaneBench *bench, const SweepSpec *spec, const Flow *flow,
                      EqualitySolver *equalities, Arena *arena, Error *error)
{
    const System *system = flow->system;
    const size_t readings = system->at.signal - system->at.readings;
    *bench = (LaneBench){.spec = spec,
                         .flow = flow,
                         .equalities = equalities,
                         .given = ARENA_NEW(arena, bool, system->size)};
    if (arena->failed)
        return error_no_memory(error);
    if (spec->design && readings &&
        !(bench->sensed = system_kernel(system, system->sensed, readings, error)))
        return false;
    bench->energy = monitor_build_energy(spec->setup->model, system, error);
    return bench->energy != NULL;
}

void lane_bench_free(LaneBench *bench)
{
    kernel_destroy(bench->sensed);
    event_functions_destroy(bench->energy);
}

static bool set_held_inputs(LaneRun *run, const LaneBench *bench, double *point)
{
    const Signal *signal = bench->spec->setup->signal;
    Error ignored;
    if (control_tick_time(&run->control) <= point[0] &&
        !control_act(&run->control, bench->flow->system, bench->sensed, point, &ignored))
        return false;
    if (run->next_knot <= point[0]) {
        signal_read_piece(signal, point[0], point + bench->flow->system->at.signal);
        run->next_knot = signal_next_knot(signal, point[0]);
    }
    run->next_change = fmin(control_tick_time(&run->control), run->next_knot);
    return true;
}

static bool has_drifted(LaneRun *run, const LaneBench *bench, double *point)
{
    return monitor_has_drifted(&run->monitor, bench->spec->setup->model, bench->flow->system,
                               bench->flow->tolerance, point);
}

static bool start_controller(LaneRun *run, const SweepSpec *spec, const Setup *setup, Error *error)
{
    const Controller *controller =
        spec->design(spec->request, setup, grid_noise_seed(&spec->grid, run->result->point), error);
    if (!controller)
        return false;
    const bool started =
        control_start(&run->control, controller, setup, setup_start_time(setup), error);
    controller_release(controller);
    return started;
}

static bool assemble(const LaneBench *bench, const Setup *setup, double *point, SweepResult *result,
                     Error *error)
{
    setup_mark_given_starts(setup, bench->given);
    if (!equality_assemble(bench->equalities, point, bench->given, error))
        return false;
    equality_evaluate(bench->equalities, point);
    AssemblyNote note;
    return assembly_describe_move(&setup->model->description, equality_inertia(bench->equalities),
                                  setup->start, point + bench->flow->system->at.state, &note) &&
           result_note_move(result, note.text[0] ? note.text : NULL, error);
}

bool lane_run_start(LaneRun *run, const LaneBench *bench, SweepResult *result, const Setup *setup,
                    double *point, Error *error)
{
    const double time = setup_start_time(setup);
    *run = (LaneRun){.result = result,
                     .next_knot = signal_next_knot(setup->signal, time),
                     .monitor = {.energy = bench->energy},
                     .window_start = time};
    system_start_point(bench->flow->system, setup, time, setup->start, point);
    if (bench->equalities && !assemble(bench, setup, point, result, error))
        return false;
    if (bench->spec->design && !start_controller(run, bench->spec, setup, error))
        return false;
    return set_held_inputs(run, bench, point) && !has_drifted(run, bench, point);
}

void lane_run_stop(LaneRun *run)
{
    control_stop(&run->control);
}

bool lane_run_count_step(LaneRun *run, const LaneBench *bench, double time, double work)
{
    Monitor *monitor = &run->monitor;
    if (fabs(work) > monitor->largest_work)
        monitor->largest_work = fabs(work);
    monitor->steps++;
    run->window_steps += time < run->next_change;
    return monitor->steps >= MONITOR_STEPS_PER_READING || time >= run->next_change ||
           bench->equalities;
}

static bool makes_progress(LaneRun *run, const SweepSpec *spec, double time)
{
    if (run->window_steps < WINDOW_STEPS)
        return true;
    const double mean_step = (time - run->window_start) / (double)run->window_steps;
    run->window_start = time;
    run->window_steps = 0;
    return mean_step > SHORT_STEP * fmin(spec->duration, METHOD_USUAL_DURATION) &&
           mean_step > STUCK_STEP * fabs(time);
}

bool lane_run_attend(LaneRun *run, const LaneBench *bench, double *point)
{
    Error ignored;
    if (bench->equalities && !equality_project(bench->equalities, point, NULL, &ignored))
        return false;
    if (!set_held_inputs(run, bench, point) || !makes_progress(run, bench->spec, point[0]))
        return false;
    return run->monitor.steps < MONITOR_STEPS_PER_READING || !has_drifted(run, bench, point);
}

bool lane_run_ends_well(LaneRun *run, const LaneBench *bench, double *point)
{
    return !has_drifted(run, bench, point) &&
           !(run->control.run && controller_take_warning(run->control.run));
}
