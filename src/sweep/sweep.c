#include "sweep/sweep.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/threads.h"
#include "sweep/lane_runner.h"
#include "sweep/single.h"
#include "sweep/taylor_runner.h"

/* How far each lane or thread may run ahead of the reader, in points. One long run must not hold
 * up the short ones behind it; but results of many rows are large, and their runs are alike. */
enum { LEAD = 128, MANY_ROWS_LEAD = 2, LARGEST_WINDOW = 1 << 16 };

/* Rough costs in seconds: of compiling at all, of compiling an instruction, and what that then
 * saves each time that one lane runs it. */
static const double COMPILER_START = 0.05, COMPILE_INSTRUCTION = 3e-4, SAVING = 2e-10;
/* The length of a step of Taylor's method is not known beforehand. This is a pendulum's. */
static const double USUAL_TAYLOR_STEP = 0.05;

typedef struct {
    Sweep *sweep;
    Setup *setup;
    Lanes *lanes; /* both NULL to run points one at a time */
    TaylorLanes *taylor_lanes;
    pthread_t thread;
    bool is_running;
} Worker;

struct Sweep {
    SweepSpec spec;
    Setup *setup; /* at some sound point of the grid */
    Flow flow;
    StepKernels kernels;
    TaylorKernels taylor_kernels;
    NativeLibrary *library;
    Error compile_error;
    SweepQueue *queue;
    Worker *workers;
    size_t worker_count;
};

/* An end of an axis that is out of bounds whatever the other axes do is a mistake in the request.
 */
static bool check_ends(const Grid *grid, Setup *setup, Error *error)
{
    const unsigned corners = 1u << grid->axis_count;
    for (unsigned end = 0; end < 2 * grid->axis_count; end++) {
        bool sound = false;
        for (unsigned corner = 0; !sound && corner < corners; corner++)
            sound =
                (corner >> end / 2 & 1) == end % 2 && grid_apply_corner(grid, corner, setup, error);
        if (!sound)
            return false;
    }
    return true;
}

/* So is a run that can start neither at any corner nor at the points spread between them. */
static bool find_sound_point(const SweepSpec *spec, Setup *setup, Error *error)
{
    enum { SPREAD = 16 };
    const Grid *grid = &spec->grid;
    const unsigned corners = 1u << grid->axis_count;
    for (unsigned i = 0; i < SPREAD + corners; i++) {
        const bool is_in_bounds =
            i < SPREAD ? grid_apply(grid, grid_size(grid) * (2 * i + 1) / SPREAD / 2, setup, error)
                       : grid_apply_corner(grid, i - SPREAD, setup, error);
        if (is_in_bounds && single_can_start(spec, setup, error))
            return true;
    }
    return false;
}

/* `work` is the instructions that one lane executes for each second of its run. */
static void compile_if_it_pays(Sweep *sweep, LaneKernel *const *kernels, size_t count, double work)
{
    const SweepSpec *spec = &sweep->spec;
    double cost = COMPILER_START;
    for (size_t i = 0; i < count; i++)
        cost += (double)lane_kernel_length(kernels[i]) * COMPILE_INSTRUCTION;
    const double lanes = (double)(spec->end - spec->first) + LANE_COUNT / 2.0;
    const double saving = lanes * spec->duration * work * SAVING / (double)sweep->worker_count;
    if (spec->compile_at_once || saving > cost)
        sweep->library = lane_kernels_compile(kernels, count, &sweep->compile_error);
}

static void compile(Sweep *sweep)
{
    const Flow *flow = &sweep->flow;
    if (flow->tableau) {
        LaneKernel *kernels[] = {sweep->kernels.stage, sweep->kernels.survey};
        const size_t work = flow->tableau->stage_count * lane_kernel_work(kernels[0]) +
                            lane_kernel_work(kernels[1]);
        compile_if_it_pays(sweep, kernels, 2, (double)work / flow->step);
    } else if (flow->order) {
        const TaylorKernels *taylor = &sweep->taylor_kernels;
        LaneKernel *kernels[] = {taylor->start, taylor->series, taylor->advance};
        compile_if_it_pays(sweep, kernels, 3,
                           (double)lane_kernel_work(taylor->series) / USUAL_TAYLOR_STEP);
    }
}

/* The first worker compiles, while the others make a start in bytecode. */
static void *work(void *argument)
{
    Worker *worker = argument;
    Sweep *sweep = worker->sweep;
    if (worker == sweep->workers && sweep->spec.compiler)
        compile(sweep);
    if (worker->lanes)
        lanes_work(worker->lanes, worker->setup, sweep->queue);
    else if (worker->taylor_lanes)
        taylor_lanes_work(worker->taylor_lanes, worker->setup, sweep->queue);
    else
        single_work(&sweep->spec, worker->setup, sweep->queue);
    return NULL;
}

static bool hire_workers(Sweep *sweep, Error *error)
{
    const SweepSpec *spec = &sweep->spec;
    const Flow *flow = &sweep->flow;
    const uint64_t points = spec->end - spec->first;
    const uint64_t useful = points / (flow->tableau ? LANE_COUNT : 1) + 1;
    const size_t count = useful < spec->threads ? (size_t)useful : spec->threads;
    const size_t width = flow->tableau || flow->order ? LANE_COUNT : 1;
    /* Taylor's lanes cost nothing while idle, so a few points are shared out among the threads. */
    const size_t share =
        points / count < LANE_COUNT ? (size_t)((points + count - 1) / count) : LANE_COUNT;
    const size_t window = count * width * (sweep_has_many_rows(spec) ? MANY_ROWS_LEAD : LEAD);
    sweep->queue =
        queue_create(spec->first, spec->end, window < LARGEST_WINDOW ? window : LARGEST_WINDOW);
    sweep->workers = calloc(count, sizeof *sweep->workers);
    if (!sweep->queue || !sweep->workers)
        return error_no_memory(error);
    while (sweep->worker_count < count) {
        Worker *worker = &sweep->workers[sweep->worker_count++];
        worker->sweep = sweep;
        if (!(worker->setup = setup_copy(sweep->setup, error)) ||
            (flow->tableau &&
             !(worker->lanes = lanes_create(spec, flow, &sweep->kernels, error))) ||
            (flow->order && !(worker->taylor_lanes = taylor_lanes_create(
                                  spec, flow, &sweep->taylor_kernels, share, error))))
            return false;
    }
    return true;
}

/* Where the system allows fewer threads than were asked for, those do all the work. */
static bool start_workers(Sweep *sweep, Error *error)
{
    for (size_t i = 0; i < sweep->worker_count; i++) {
        Worker *worker = &sweep->workers[i];
        worker->is_running = thread_start(&worker->thread, work, worker);
        if (!worker->is_running)
            return i > 0 || error_set(error, ERROR_FAILED, "cannot start a thread");
    }
    return true;
}

Sweep *sweep_start(const SweepSpec *spec, Error *error)
{
    Sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep) {
        (void)error_no_memory(error);
        return NULL;
    }
    sweep->spec = *spec;
    if ((sweep->setup = setup_copy(spec->setup, error)) &&
        check_ends(&spec->grid, sweep->setup, error) &&
        find_sound_point(spec, sweep->setup, error) &&
        flow_build(&sweep->flow, spec, sweep->setup, error) &&
        (!sweep->flow.tableau || step_kernels_build(&sweep->kernels, spec, &sweep->flow, error)) &&
        (!sweep->flow.order ||
         taylor_kernels_build(&sweep->taylor_kernels, spec, &sweep->flow, error)) &&
        hire_workers(sweep, error) && start_workers(sweep, error))
        return sweep;
    sweep_destroy(sweep);
    return NULL;
}

SweepStatus sweep_next(Sweep *sweep, const SweepResult **result)
{
    return queue_read(sweep->queue, result);
}

uint64_t sweep_progress(Sweep *sweep)
{
    return queue_finished_count(sweep->queue);
}

static void stop_workers(Sweep *sweep)
{
    if (sweep->queue)
        queue_cancel(sweep->queue);
    for (size_t i = 0; i < sweep->worker_count; i++) {
        if (sweep->workers[i].is_running)
            pthread_join(sweep->workers[i].thread, NULL);
        sweep->workers[i].is_running = false;
    }
}

bool sweep_stayed_bytecode(Sweep *sweep, Error *reason)
{
    stop_workers(sweep);
    *reason = sweep->compile_error;
    return reason->kind != ERROR_NONE;
}

void sweep_destroy(Sweep *sweep)
{
    if (!sweep)
        return;
    stop_workers(sweep);
    for (size_t i = 0; i < sweep->worker_count; i++) {
        lanes_destroy(sweep->workers[i].lanes);
        taylor_lanes_destroy(sweep->workers[i].taylor_lanes);
        setup_destroy(sweep->workers[i].setup);
    }
    free(sweep->workers);
    queue_destroy(sweep->queue);
    step_kernels_free(&sweep->kernels);
    taylor_kernels_free(&sweep->taylor_kernels);
    native_library_close(sweep->library);
    flow_free(&sweep->flow);
    setup_destroy(sweep->setup);
    free(sweep);
}
