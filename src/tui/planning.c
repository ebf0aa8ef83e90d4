#include "tui/planning.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "plan/collocation.h"
#include "plan/homing.h"
#include "sim/controller_data.h"
#include "tui/live.h"
#include "tui/motion.h"
#include "tui/steering.h"

/* Beyond this error, in radians, feedback about the plan means little. */
#define STRAY_ANGLE 1.0
/* Each ghost leads by this much more of the plan's duration. */
#define GHOST_LEAD 0.12

/* All that the planner's thread touches. */
typedef struct {
    Arena arena;
    Setup *setup;
    ControlRequest control;
    PlanRequest request;
    const Controller *controller;
} PlanTask;

static bool report_progress(void *job, double share)
{
    return job_report(job, share);
}

static bool run_planner(BackgroundJob *job, void *context, Error *error)
{
    PlanTask *task = context;
    task->request.context = job;
    task->controller = homing_design(&task->request, task->setup, error);
    return task->controller != NULL;
}

static void follow_plan(App *app, void *context)
{
    const PlanTask *task = context;
    Planning *planning = &app->planning;
    planning->state = PLANNING_DUE;
    if (planning->is_stale || app->feed->status(app).position != task->control.departure)
        return;
    const bool is_engaged =
        live_apply(app, &(Command){.kind = COMMAND_CONTROL, .controller = task->controller});
    planning->state = is_engaged ? PLANNING_FOLLOWS : PLANNING_OFF;
    planning->is_stale = false;
    motion_sync_clock(app);
    if (is_engaged)
        app_note(app, "a plan of %.1f s; its ghosts run ahead", task->controller->duration);
}

static void destroy_task(void *context)
{
    PlanTask *task = context;
    controller_release(task->controller);
    setup_destroy(task->setup);
    arena_free(&task->arena);
    free(task);
}

static const JobKind plan_job = {"planning", run_planner, follow_plan, destroy_task};

/* The request's other lists are the command line's, which last as long as the program. */
static bool describe_task(App *app, PlanTask *task, Error *error)
{
    const double *row = app->feed->row(app, error);
    if (!row || !(task->setup = setup_copy(app_setup(app), error)))
        return false;
    task->control = steering_request(app, CONTROL_FOLLOW);
    task->control.departure = app->feed->status(app).position;
    if (task->control.design)
        task->control.design = arena_copy_string(&task->arena, task->control.design);
    task->request =
        (PlanRequest){.control = &task->control,
                      .start = arena_duplicate(&task->arena, row + app->columns.state,
                                               app->model->description.variable_count, sizeof *row),
                      .report = report_progress};
    return !task->arena.failed || error_no_memory(error);
}

static bool start_job(App *app, Error *error)
{
    if (!planning_is_possible(app, error))
        return false;
    PlanTask *task = calloc(1, sizeof *task);
    if (!task)
        return error_no_memory(error);
    if (describe_task(app, task, error))
        return job_start(&app->job, &plan_job, task, error);
    destroy_task(task);
    return false;
}

bool planning_is_possible(const App *app, Error *error)
{
    const Description *description = &app->model->description;
    if (!description->has_goal && !steering_request(app, CONTROL_FOLLOW).goal)
        return error_set(error, ERROR_INPUT, "%s has no goal to plan for; give --goal",
                         description->source.name);
    return collocation_is_available(error);
}

void planning_start(App *app)
{
    app->planning.state = PLANNING_DUE;
    app->planning.was_rewound = false;
}

static void leave_for(App *app, PlanningState state)
{
    if (app->job.kind == &plan_job)
        job_cancel(&app->job);
    app->planning.state = state;
}

static void stop(App *app)
{
    const bool held_time = planning_holds_time(&app->planning);
    leave_for(app, PLANNING_OFF);
    if (held_time)
        motion_sync_clock(app);
}

void planning_turn_off(App *app)
{
    stop(app);
    if (steering_disengage(app))
        app_note(app, "controller off");
}

/* A rewind to before the mode began brings back the controller of that time. */
static void take_up_changes(App *app)
{
    Planning *planning = &app->planning;
    if (planning->was_rewound && steering_mode(app) != CONTROL_FOLLOW)
        stop(app);
    if (planning->is_stale && planning->state != PLANNING_OFF)
        leave_for(app, PLANNING_DUE);
    planning->is_stale = planning->was_rewound = false;
}

/* The plan that is being followed, or NULL. */
static const Controller *present_plan(const App *app)
{
    return app->planning.state == PLANNING_FOLLOWS && steering_mode(app) == CONTROL_FOLLOW
               ? app->feed->status(app).controller
               : NULL;
}

static const double *planned_state(const Controller *plan, double time)
{
    const double node = round(fmax(time - plan->departure, 0) / plan->node_spacing);
    if (node >= (double)plan->shape.node_count)
        return plan->goal;
    return plan->nodes + (size_t)node * controller_node_size(&plan->shape);
}

static bool has_strayed(const App *app, const Controller *plan)
{
    const Description *description = &app->model->description;
    const double *planned = planned_state(plan, app->row[0]);
    for (size_t i = 0; i < description->coordinate_count; i++)
        if (description->variables[i].is_angle && plan->drift[i] == 0 &&
            fabs(remainder(app->row[app->columns.state + i] - planned[i], 2 * NUMBER_PI)) >
                STRAY_ANGLE)
            return true;
    return false;
}

void planning_tend(App *app)
{
    Planning *planning = &app->planning;
    take_up_changes(app);
    /* Such a job has failed or been cancelled, and has said so. */
    if (planning->state == PLANNING_THINKS && !app->job.kind)
        planning_turn_off(app);
    if (present_plan(app) && has_strayed(app, present_plan(app)))
        planning->state = PLANNING_DUE;
    if (planning->state != PLANNING_DUE || app->job.kind || app->is_dragging)
        return;
    Error error;
    planning->state = PLANNING_THINKS;
    app->needs_frame = true;
    if (!start_job(app, &error)) {
        planning_turn_off(app);
        app_complain(app, &error);
    }
}

size_t planning_ghosts(App *app, Ghost ghosts[PLANNING_GHOSTS])
{
    Planning *planning = &app->planning;
    const Controller *plan = present_plan(app);
    const size_t width = app->columns.count;
    if (plan && planning->capacity < PLANNING_GHOSTS * width) {
        free(planning->ghost_rows);
        planning->ghost_rows = calloc(PLANNING_GHOSTS * width, sizeof(double));
        planning->capacity = planning->ghost_rows ? PLANNING_GHOSTS * width : 0;
    }
    if (!plan || !planning->ghost_rows || app->row[0] >= plan->departure + plan->duration)
        return 0;
    for (size_t k = 0; k < PLANNING_GHOSTS; k++) {
        double *row = planning->ghost_rows + k * width;
        const double time = app->row[0] + GHOST_LEAD * (double)(k + 1) * plan->duration;
        memcpy(row, app->row, width * sizeof *row);
        memcpy(row + app->columns.state, planned_state(plan, time),
               plan->shape.state_size * sizeof *row);
        ghosts[k] = (Ghost){row, ink_series(3), k + 1 == PLANNING_GHOSTS ? 'P' : 0};
    }
    return PLANNING_GHOSTS;
}
