#include "control/trajectory.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "control/hermite.h"

/* Runge-Kutta steps in a segment. Four make its error a fiftieth of the collocation's. */
enum { LEAST_STEPS = 4, MOST_STEPS = 2000 };

bool trajectory_create(Arena *arena, const Transfer *transfer, size_t segments,
                       Trajectory *trajectory, Error *error)
{
    *trajectory = (Trajectory){.segments = segments};
    size_t count = trajectory_point_count(trajectory);
    trajectory->points = ARENA_NEW(arena, double, (count * transfer->dynamics.width));
    trajectory->rates = ARENA_NEW(arena, double, (count * transfer->dynamics.state_size));
    return !arena->failed || error_no_memory(error);
}

size_t trajectory_point_count(const Trajectory *trajectory)
{
    return 2 * trajectory->segments + 1;
}

double trajectory_time(const Trajectory *trajectory, const Transfer *transfer, size_t point)
{
    return transfer->duration * ((double)point / (double)(2 * trajectory->segments));
}

double trajectory_weight(const Trajectory *trajectory, const Transfer *transfer, size_t point)
{
    double sixth = transfer->duration / (double)trajectory->segments / 6;
    return sixth * (point % 2 ? 4 : point == 0 || point == 2 * trajectory->segments ? 1 : 2);
}

void trajectory_update(Trajectory *trajectory, Transfer *transfer)
{
    size_t size = transfer->dynamics.state_size, width = transfer->dynamics.width;
    trajectory->cost = 0;
    for (size_t p = 0; p < trajectory_point_count(trajectory); p++) {
        const double *point = trajectory->points + p * width;
        dynamics_rates(&transfer->dynamics, trajectory_time(trajectory, transfer, p), point,
                       trajectory->rates + p * size);
        for (size_t j = size; j < width; j++)
            trajectory->cost += trajectory_weight(trajectory, transfer, p) * point[j] * point[j];
    }
}

void trajectory_at(const Trajectory *trajectory, const Transfer *transfer, double time,
                   double *point)
{
    size_t size = transfer->dynamics.state_size, width = transfer->dynamics.width;
    double segments = (double)trajectory->segments, step = transfer->duration / segments;
    double position = time / transfer->duration * segments;
    size_t segment = (size_t)fmin(position, segments - 1);
    double at = position - (double)segment;
    const double *start = trajectory->points + 2 * segment * width;
    const double *middle = start + width, *end = middle + width;
    const double *start_rates = trajectory->rates + 2 * segment * size;
    const double *end_rates = start_rates + 2 * size;
    for (size_t i = 0; i < size; i++)
        point[i] = hermite_cubic(start[i], end[i], step * start_rates[i], step * end_rates[i], at);
    for (size_t j = size; j < width; j++)
        point[j] = (1 - at) * (1 - 2 * at) * start[j] + 4 * at * (1 - at) * middle[j] +
                   at * (2 * at - 1) * end[j];
    for (size_t i = 0; i < width; i++)
        point[i] = fmin(fmax(point[i], transfer->low[i]), transfer->high[i]);
}

typedef struct {
    const Trajectory *trajectory;
    Transfer *transfer;
    double *sizes; /* of each entry of the state */
    double *state, *point, *slope, *next;
} Replay;

static void runge_kutta_step(Replay *replay, double time, double step)
{
    static const double offsets[] = {0, 0.5, 0.5, 1}, weights[] = {1, 2, 2, 1};
    size_t size = replay->transfer->dynamics.state_size;
    memcpy(replay->next, replay->state, size * sizeof(double));
    memset(replay->slope, 0, size * sizeof(double));
    for (size_t stage = 0; stage < 4; stage++) {
        double ahead = offsets[stage] * step;
        trajectory_at(replay->trajectory, replay->transfer, time + ahead, replay->point);
        for (size_t i = 0; i < size; i++)
            replay->point[i] = replay->state[i] + ahead * replay->slope[i];
        dynamics_rates(&replay->transfer->dynamics, time + ahead, replay->point, replay->slope);
        for (size_t i = 0; i < size; i++)
            replay->next[i] += step * weights[stage] / 6 * replay->slope[i];
    }
    memcpy(replay->state, replay->next, size * sizeof(double));
}

static double largest_mismatch(Replay *replay, double restart_interval)
{
    const Trajectory *trajectory = replay->trajectory;
    const Transfer *transfer = replay->transfer;
    size_t size = transfer->dynamics.state_size, width = transfer->dynamics.width;
    double length = transfer->duration / (double)trajectory->segments;
    int steps = (int)fmin(fmax(LEAST_STEPS, length * transfer->decay_rate), MOST_STEPS);
    double largest = 0, restart = 0;
    for (size_t segment = 0; segment < trajectory->segments; segment++) {
        double time = trajectory_time(trajectory, transfer, 2 * segment);
        const double *start = trajectory->points + 2 * segment * width, *end = start + 2 * width;
        if (time >= restart) {
            memcpy(replay->state, start, size * sizeof(double));
            restart = time + restart_interval;
        }
        for (int k = 0; k < steps; k++)
            runge_kutta_step(replay, time + length * k / steps, length / steps);
        for (size_t i = 0; i < size; i++) {
            if (!isfinite(replay->state[i]))
                return INFINITY;
            largest = fmax(largest, fabs(replay->state[i] - end[i]) / replay->sizes[i]);
        }
    }
    return largest;
}

bool trajectory_compare(Arena *arena, const Trajectory *trajectory, Transfer *transfer,
                        Mismatch *mismatch, Error *error)
{
    const double least_size = 1e-4; /* so that a state that stays at 0 may be off by rounding */
    size_t size = transfer->dynamics.state_size, width = transfer->dynamics.width;
    Replay replay = {trajectory,
                     transfer,
                     ARENA_NEW(arena, double, size),
                     ARENA_NEW(arena, double, size),
                     ARENA_NEW(arena, double, width),
                     ARENA_NEW(arena, double, size),
                     ARENA_NEW(arena, double, size)};
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++) {
        replay.sizes[i] = least_size;
        for (size_t p = 0; p < trajectory_point_count(trajectory); p++)
            replay.sizes[i] = fmax(replay.sizes[i], fabs(trajectory->points[p * width + i]));
    }
    mismatch->whole = largest_mismatch(&replay, INFINITY);
    mismatch->stretch = largest_mismatch(&replay, NUMBER_PI / transfer->swing_rate);
    return true;
}
