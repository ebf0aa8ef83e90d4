#include "tui/retrace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"

/* For one pair of rows, so that keys are not kept waiting. */
enum { MAX_STEPS = 20000, MAX_STOPS = 1000 };

/* Of the interval: a crossing that rounding puts just after a row belongs to that row. */
static const double overshoot = 1e-7;
/* Of each entry's size. A fixed step that starts from a row may stray by more than the first. */
static const double agreement = 1e-6, invisible = 1e-3;

static bool set_out(Retrace *retrace, const Setup *setup, const char *section)
{
    Error ignored;
    const double time = retrace->previous[0];
    const double *state = retrace->previous + columns_of(setup->model).state;
    if (!retrace->sim)
        retrace->sim =
            sim_create_at(setup, time, state, 0, &(SimOptions){.allows_gaps = true}, &ignored);
    else if (!retrace->agrees && !sim_restart_at(retrace->sim, setup, time, state, &ignored))
        return false;
    return retrace->sim && sim_watch(retrace->sim, NULL, section, &ignored);
}

static bool has_arrived(const Retrace *retrace, const Model *model, const double *row, double share)
{
    const double rounding = 1e-9;
    const size_t first = columns_of(model).state, count = model->description.variable_count;
    const double noise = rounding * linear_largest(row + first, count);
    for (size_t i = first; i < first + count; i++) {
        const double size = fabs(row[i]) + fabs(retrace->previous[i]);
        if (!(fabs(retrace->found[i] - row[i]) <= share * size + noise))
            return false;
    }
    return true;
}

static bool follow(Retrace *retrace, const Model *model, const double *row,
                   RetraceListener listener)
{
    Error ignored;
    retrace->agrees = false;
    const double start = retrace->previous[0], margin = overshoot * (row[0] - start);
    for (size_t stops = 0; stops < MAX_STOPS; stops++) {
        const SimStatus status = sim_advance(retrace->sim, row[0] + margin, MAX_STEPS, &ignored);
        if (!sim_read_row(retrace->sim, retrace->found, &ignored))
            return false;
        if (status != SIM_SECTION) {
            retrace->agrees = status == SIM_REACHED && has_arrived(retrace, model, row, agreement);
            return status == SIM_REACHED && has_arrived(retrace, model, row, invisible);
        }
        retrace->found[0] = fmin(retrace->found[0], row[0]);
        if (retrace->found[0] > start + margin)
            listener.on_crossing(listener.context, retrace->found);
    }
    return false;
}

bool retrace_to(Retrace *retrace, const Setup *setup, const char *section, const double *row,
                RetraceListener listener)
{
    const size_t width = columns_of(setup->model).count;
    if (!retrace->previous && !(retrace->previous = calloc(2 * width, sizeof *row)))
        return false;
    retrace->found = retrace->previous + width;
    bool is_sound = true;
    retrace->agrees = retrace->agrees && retrace->has_previous && row[0] >= retrace->previous[0];
    if (retrace->has_previous && row[0] > retrace->previous[0])
        is_sound = set_out(retrace, setup, section) && follow(retrace, setup->model, row, listener);
    memcpy(retrace->previous, row, width * sizeof *row);
    retrace->has_previous = true;
    return is_sound;
}

void retrace_free(Retrace *retrace)
{
    sim_destroy(retrace->sim);
    free(retrace->previous);
    *retrace = (Retrace){0};
}
