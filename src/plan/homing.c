#include "plan/homing.h"

#include <math.h>

#include "base/number.h"
#include "control/believed.h"
#include "control/design.h"
#include "plan/braking.h"
#include "plan/plan.h"
#include "plan/scales.h"
#include "sim/columns.h"

/* The first duration tried, in radians of the fastest swing; each further one is twice as long. */
#define FIRST_PHASE 12.0
/* For a model that has no swing, or one slower than anybody would watch. */
#define USUAL_DURATION 2.0
#define MAX_DURATION 100.0
/* The rest of each limit is left to the feedback. */
#define SHARE_OF_LIMITS 0.85

enum { ATTEMPTS = 3, INTERVALS = 300, MAX_BRAKING_ROWS = 8 * INTERVALS };

typedef struct {
    Arena arena;
    const Setup *setup; /* as the controller believes it to be */
    PlanRequest request;
    ControlRequest control, after_braking;
    Choices choices;
    Text limits;
    double *rows; /* those of the braking, and then the plan's */
    size_t braking_rows;
    Plan plan;
} Homing;

/* The rows of the braking, which lead to the start, are turned with it. */
static bool wrap_start(Homing *homing, Error *error)
{
    const Description *description = &homing->setup->model->description;
    const Columns columns = columns_of(homing->setup->model);
    double *start = arena_duplicate(&homing->arena, homing->request.start,
                                    description->variable_count, sizeof *start);
    if (!start)
        return error_no_memory(error);
    for (size_t i = 0; i < description->coordinate_count; i++) {
        if (!description->variables[i].is_angle || description->constraint_count)
            continue;
        const double goal = homing->choices.goal[i];
        const double wrapped = goal + remainder(start[i] - goal, 2 * NUMBER_PI);
        for (size_t row = 0; row < homing->braking_rows; row++)
            homing->rows[row * columns.count + columns.state + i] += wrapped - start[i];
        start[i] = wrapped;
    }
    homing->request.start = start;
    return true;
}

static bool choose_duration(Homing *homing, Error *error)
{
    PlanRequest *request = &homing->request;
    Transfer transfer;
    request->shortest = request->longest = MAX_DURATION;
    const bool good = transfer_read(&homing->arena, request, homing->setup, &transfer, error) &&
                      scales_measure(&homing->arena, &transfer, error);
    const double duration = good ? FIRST_PHASE / transfer.scales.swing_rate : 0;
    request->shortest = request->longest = duration < MAX_DURATION ? duration : USUAL_DURATION;
    transfer_free(&transfer);
    return good;
}

/* The plan then sets out from the last row, which it replaces. */
static bool brake(Homing *homing, Error *error)
{
    PlanRequest *request = &homing->request;
    const Columns columns = columns_of(homing->setup->model);
    size_t count = MAX_BRAKING_ROWS;
    Transfer *transfer = &homing->plan.transfer;
    if (!braking_simulate(&homing->arena, transfer, homing->setup->model,
                          request->longest / INTERVALS, homing->rows, &count, error))
        return false;
    if (count == 0)
        return true;
    homing->braking_rows = count - 1;
    const double *last = homing->rows + homing->braking_rows * columns.count;
    homing->after_braking = *request->control;
    homing->after_braking.departure = last[0];
    request->control = &homing->after_braking;
    request->start = last + columns.state;
    return wrap_start(homing, error);
}

static bool find_plan(Homing *homing, Error *error)
{
    PlanRequest *request = &homing->request;
    const size_t width = columns_of(homing->setup->model).count;
    homing->rows = ARENA_NEW(&homing->arena, double, (width * (MAX_BRAKING_ROWS + INTERVALS)));
    if (!homing->rows)
        return error_no_memory(error);
    for (int attempt = 1; !plan_find(&homing->plan, request, homing->setup, error); attempt++) {
        if (attempt == ATTEMPTS || !homing->plan.guesses_tried || !plan_report(request, 0, error) ||
            (attempt == 1 && !brake(homing, error)))
            return false;
        plan_free(&homing->plan);
        request->shortest = request->longest *= 2;
    }
    return true;
}

static bool tabulate(Homing *homing, Dataset *rows, Error *error)
{
    const Model *model = homing->setup->model;
    const size_t count = columns_of(model).count;
    *rows = (Dataset){.path = "the plan",
                      .names = ARENA_NEW(&homing->arena, const char *, count),
                      .column_count = count,
                      .row_count = homing->braking_rows + INTERVALS + 1,
                      .values = homing->rows};
    if (homing->arena.failed)
        return error_no_memory(error);
    rows->labels = rows->names;
    for (size_t i = 0; i < count; i++)
        rows->names[i] = column_label(model, i).name;
    for (size_t row = 0; row <= INTERVALS; row++)
        if (!plan_read_row(&homing->plan, homing->plan.duration * ((double)row / INTERVALS),
                           rows->values + (homing->braking_rows + row) * count, error))
            return false;
    return true;
}

/* A plan is followed within --limit alone, so the model's limits are put in those terms. */
static bool spell_limits(Homing *homing, Error *error)
{
    const Choices *choices = &homing->choices;
    Text *text = &homing->limits;
    for (size_t k = 0; k < choices->input_count; k++) {
        const size_t index = homing->setup->model->description.variable_count + choices->inputs[k];
        const double low = choices->low[index], high = choices->high[index];
        text_format(text, "%s%s=%s:%s", k ? "," : "", choices_name(homing->setup, index),
                    isfinite(low) ? number_text(low).text : "",
                    isfinite(high) ? number_text(high).text : "");
    }
    homing->control.limits = text_string(text);
    return !text->failed || error_no_memory(error);
}

const Controller *homing_design(const PlanRequest *request, const Setup *setup, Error *error)
{
    Homing homing = {.request = *request, .control = *request->control};
    homing.request.share_of_limits = SHARE_OF_LIMITS;
    homing.request.is_hurried = true;
    homing.control.mode = CONTROL_FOLLOW;
    Believed believed;
    const Controller *controller = NULL;
    const bool is_known = believed_read(&believed, homing.control.design, setup, error);
    homing.setup = believed.setup;
    if (is_known &&
        choices_read(&homing.arena, request->control, homing.setup, NULL, true, &homing.choices,
                     error) &&
        wrap_start(&homing, error) && choose_duration(&homing, error) &&
        find_plan(&homing, error) && tabulate(&homing, &homing.control.plan, error) &&
        spell_limits(&homing, error))
        controller = control_design(&homing.control, setup, error);
    plan_free(&homing.plan);
    text_free(&homing.limits);
    believed_free(&believed);
    arena_free(&homing.arena);
    return controller;
}
