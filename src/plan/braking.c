#include "plan/braking.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "sim/columns.h"

/* An actuator pushes with so many of its typical sizes when it is moved as fast as it has been. */
#define GAIN 3

static bool only_inputs_are_limited(const Transfer *transfer)
{
    const Dynamics *dynamics = &transfer->dynamics;
    bool is_free = dynamics->at.outputs == dynamics->at.count;
    for (size_t i = 0; i < dynamics->state_size; i++)
        is_free &= isinf(transfer->low[i]) && isinf(transfer->high[i]);
    return is_free;
}

/* Sets a point's actuators as dampers would. `fastest` has an entry for each of the point's. */
static void oppose_motion(Transfer *transfer, double time, double *point, double *fastest)
{
    Dynamics *dynamics = &transfer->dynamics;
    for (size_t i = dynamics->state_size; i < dynamics->width; i++) {
        const double size = transfer->scales.entries[i];
        double idle[FLOW_COUNT], pushing[FLOW_COUNT];
        point[i] = 0;
        dynamics_flows(dynamics, time, point, idle);
        point[i] = size;
        dynamics_flows(dynamics, time, point, pushing);
        const double power = pushing[FLOW_WORK] - idle[FLOW_WORK];
        fastest[i] = fmax(fastest[i], fabs(power));
        const double effort = power != 0 ? -GAIN * size * power / fastest[i] : 0;
        point[i] = fmin(fmax(effort, transfer->low[i]), transfer->high[i]);
    }
}

bool braking_simulate(Arena *arena, Transfer *transfer, const Model *model, double step,
                      double *rows, size_t *count, Error *error)
{
    Dynamics *dynamics = &transfer->dynamics;
    const size_t width = dynamics->width, size = dynamics->state_size, most = *count;
    const Columns columns = columns_of(model);
    double *now = ARENA_NEW(arena, double, (4 * width));
    if (!now)
        return error_no_memory(error);
    double *middle = now + width, *next = middle + width, *fastest = next + width;
    memcpy(now, transfer->end, size * sizeof *now);
    dynamics_row(dynamics, 0, now, 0, rows);
    const double wanted = column_value(rows, columns.energy);
    memcpy(now, transfer->start, size * sizeof *now);
    oppose_motion(transfer, 0, now, fastest);
    for (*count = 0; only_inputs_are_limited(transfer) && *count < most;) {
        const double time = (double)*count * step;
        double *row = rows + (*count)++ * columns.count;
        dynamics_row(dynamics, time, now, 0, row);
        if (!(column_value(row, columns.energy) > wanted))
            break;
        memcpy(next, now, width * sizeof *now);
        oppose_motion(transfer, time, next, fastest);
        for (size_t i = size; i < width; i++)
            middle[i] = (now[i] + next[i]) / 2;
        dynamics_step(dynamics, time, step, (const double *[]){now, middle, next}, next);
        memcpy(now, next, width * sizeof *now);
    }
    if (*count == 1 || !isfinite(linear_largest(now, width)))
        *count = 0;
    return true;
}
