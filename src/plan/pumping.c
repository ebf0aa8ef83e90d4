#include "plan/pumping.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "plan/weyl.h"

/* The simulations for one guess take about as long as ten iterations of the solver. The first are
 * scattered widely, and the rest ever more closely about the best. */
enum { WIDE_TRIALS = 300, TRIALS = 450 };

/* What is drawn for each actuator in a simulation. */
enum { DRAW_DAMPING, DRAW_KICK, DRAW_KICK_RATE, DRAW_KICK_PHASE, DRAW_COUNT };

/* One backward simulation, on the mesh of a guess. */
typedef struct {
    Transfer *transfer;
    Trajectory trajectory;
    double *draws, *best_draws; /* from 0 to 1, DRAW_COUNT for each actuator */
} Trial;

static double between_by_ratio(double low, double high, double share)
{
    return low * pow(high / low, share);
}

static size_t draw_count(const Trial *trial)
{
    return (trial->transfer->dynamics.width - trial->transfer->dynamics.state_size) * DRAW_COUNT;
}

static void draw(Trial *trial, size_t guess, size_t number)
{
    double left = (double)(TRIALS - number) / (TRIALS - WIDE_TRIALS);
    for (size_t k = 0; k < draw_count(trial); k++) {
        double anywhere = weyl_sequence(guess * TRIALS + number, k);
        double nearby = trial->best_draws[k] + between_by_ratio(0.01, 0.3, left) * (anywhere - 0.5);
        trial->draws[k] = number < WIDE_TRIALS ? anywhere : nearby;
    }
}

/* A kick that fades back from the end tips the mechanism off it. The damping grows towards the
 * start, as in the cheapest way to pump up a linear oscillator, whose amplitude rises evenly. The
 * ranges are wide, since nothing says beforehand what suits a model. */
static void choose_efforts(Trial *trial, double time, double step, double *point)
{
    Transfer *transfer = trial->transfer;
    Dynamics *dynamics = &transfer->dynamics;
    double left = transfer->duration - time, rate = transfer->swing_rate;
    for (size_t j = dynamics->state_size; j < dynamics->width; j++) {
        const double *draws = trial->draws + (j - dynamics->state_size) * DRAW_COUNT;
        point[j] = 0;
        double idle_power = dynamics_power(dynamics, time, point);
        point[j] = 1;
        double speed = dynamics_power(dynamics, time, point) - idle_power;
        double damping =
            fmin(between_by_ratio(1, 30, draws[DRAW_DAMPING]) / (time + 1 / rate), 0.5 / step);
        double phase = 2 * NUMBER_PI * draws[DRAW_KICK_PHASE] + draws[DRAW_KICK_RATE] * rate * left;
        double kick = between_by_ratio(0.003, 1, draws[DRAW_KICK]) * rate * rate *
                      exp(-rate * left / 2) * cos(phase);
        point[j] = fmin(fmax((damping * speed + kick) / transfer->strength, transfer->low[j]),
                        transfer->high[j]);
    }
}

static void simulate_backward(Trial *trial)
{
    Dynamics *dynamics = &trial->transfer->dynamics;
    Trajectory *trajectory = &trial->trajectory;
    size_t last = trajectory_point_count(trajectory) - 1, width = dynamics->width;
    memcpy(trajectory->points + last * width, trial->transfer->end,
           dynamics->state_size * sizeof(double));
    trajectory->cost = 0;
    for (size_t p = last; p > 0; p--) {
        double *point = trajectory->points + p * width, time = trajectory->times[p];
        double step = time - trajectory->times[p - 1];
        choose_efforts(trial, time, step, point);
        for (size_t j = dynamics->state_size; j < width; j++)
            trajectory->cost += step * point[j] * point[j];
        memcpy(point - width, point, width * sizeof(double));
        dynamics_step(dynamics, time, -step, (const double *[]){point, point, point},
                      point - width);
    }
}

/* How far from the start a trial ends, as a share of the way. NaN if it has blown up. */
static double miss(const Trial *trial)
{
    const Transfer *transfer = trial->transfer;
    const double *point = trial->trajectory.points, *start = transfer->start;
    size_t coordinates = transfer->description->coordinate_count;
    double sum = 0;
    for (size_t i = 0, v = coordinates; i < coordinates; i++, v++)
        if (transfer_swings(transfer, i))
            sum = hypot(sum,
                        hypot(point[i] - start[i], (point[v] - start[v]) / transfer->swing_rate) /
                            (transfer->end[i] - start[i]));
    return sum;
}

/* Copies a trial, with what it misses the start by spread over the whole time. */
static void adopt(const Trial *trial, Trajectory *guess)
{
    const Transfer *transfer = trial->transfer;
    const double *points = trial->trajectory.points;
    size_t width = transfer->dynamics.width, count = trajectory_point_count(guess);
    memcpy(guess->points, points, count * width * sizeof(double));
    for (size_t p = 0; p < count; p++)
        for (size_t i = 0; i < transfer->dynamics.state_size; i++)
            guess->points[p * width + i] +=
                (transfer->start[i] - points[i]) * (1 - guess->times[p] / transfer->duration);
}

bool pumping_guess(Transfer *transfer, size_t index, Trajectory *trajectory, bool *found,
                   Error *error)
{
    const double widest_miss = 0.5;
    const double miss_price = 5; /* missing by a tenth is as bad as e^0.5 times the cost */
    Arena arena = {0};
    size_t width = transfer->dynamics.width, count = trajectory_point_count(trajectory);
    Trial trial = {.transfer = transfer, .trajectory = *trajectory};
    trial.trajectory.points = ARENA_NEW(&arena, double, (count * width));
    trial.draws = ARENA_NEW(&arena, double, draw_count(&trial));
    trial.best_draws = ARENA_NEW(&arena, double, draw_count(&trial));
    double best = INFINITY;
    for (size_t k = 0; !arena.failed && k < (best < INFINITY ? TRIALS : WIDE_TRIALS); k++) {
        draw(&trial, index, k);
        simulate_backward(&trial);
        double missed = miss(&trial), score = log(trial.trajectory.cost) + miss_price * missed;
        if (missed < widest_miss && score < best) {
            best = score;
            memcpy(trial.best_draws, trial.draws, draw_count(&trial) * sizeof(double));
            adopt(&trial, trajectory);
        }
    }
    *found = best < INFINITY;
    bool done = !arena.failed || error_no_memory(error);
    arena_free(&arena);
    return done;
}
