#include "plan/guess.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/random.h"
#include "control/reference.h"

/* The largest swings, in typical sizes. */
#define SWING_OF_ANGLE 2.0
#define SWING_OF_OTHERS 0.3
/* As a share of those that the fastest oscillation would make. */
#define MOST_SWINGS 0.7
#define PUMPING_CHANCE 0.7
#define NEW_WHIRL_CHANCE 0.6
#define FURTHER_WHIRL_CHANCE 0.25

double guess_draw(uint64_t *seed)
{
    *seed = random_branch(*seed, 0);
    return random_uniform(*seed);
}

static double draw_signed(uint64_t *seed)
{
    return 2 * guess_draw(seed) - 1;
}

static void derive_velocities(const Transfer *transfer, Trajectory *guess)
{
    const size_t count = transfer->description->coordinate_count, width = transfer->dynamics.width;
    for (size_t p = 1; p + 1 < trajectory_point_count(guess); p++) {
        double *point = guess->points + p * width;
        const double seconds = (guess->times[p + 1] - guess->times[p - 1]) *
                               dynamics_stretch(&transfer->dynamics, point);
        for (size_t i = 0; i < count; i++)
            point[count + i] = ((point + width)[i] - (point - width)[i]) / seconds;
    }
}

void guess_directly(const Transfer *transfer, Trajectory *guess)
{
    const Dynamics *dynamics = &transfer->dynamics;
    for (size_t p = 0; p < trajectory_point_count(guess); p++) {
        const double at = guess->times[p] / transfer->duration, share = at * at * (3 - 2 * at);
        for (size_t i = 0; i < dynamics->width; i++)
            guess->points[p * dynamics->width + i] =
                i < dynamics->state_size
                    ? transfer->start[i] + share * (transfer->end[i] - transfer->start[i])
                    : 0;
    }
    derive_velocities(transfer, guess);
}

static void set_stretch(const Transfer *transfer, double stretch, Trajectory *guess)
{
    const size_t at = transfer->dynamics.model_size;
    for (size_t p = 0; at < transfer->dynamics.state_size && p < trajectory_point_count(guess); p++)
        guess->points[p * transfer->dynamics.width + at] =
            fmin(fmax(stretch, transfer->low[at]), transfer->high[at]);
}

/* Adds a smooth hump to a coordinate, between two shares of the duration. */
static void add_hump(const Transfer *transfer, size_t coordinate, double from, double to,
                     double height, Trajectory *guess)
{
    from = fmax(from, 0);
    to = fmin(to, 1);
    for (size_t p = 0; p < trajectory_point_count(guess); p++) {
        const double at = (guess->times[p] / transfer->duration - from) / (to - from);
        if (at > 0 && at < 1)
            guess->points[p * transfer->dynamics.width + coordinate] +=
                height * transfer->scales.entries[coordinate] * 16 * pow(at * (1 - at), 2);
    }
}

/* The share of the duration that a swing to one side and back takes. */
static double swing_share(const Transfer *transfer)
{
    return NUMBER_PI / (transfer->scales.swing_rate * transfer->duration);
}

static double draw_height(const Transfer *transfer, size_t coordinate, uint64_t *seed)
{
    const bool is_angle = transfer->description->variables[coordinate].is_angle;
    return draw_signed(seed) * (is_angle ? SWING_OF_ANGLE : SWING_OF_OTHERS);
}

/* An angle that goes over the top and back leads to minima that no swinging does. */
static void add_whirls(const Transfer *transfer, uint64_t *seed, Trajectory *guess)
{
    const size_t count = transfer->description->coordinate_count;
    const double from = 0.6 * pow(guess_draw(seed), 2),
                 to = 1 - 0.6 * (1 - from) * pow(guess_draw(seed), 2);
    const double height = copysign(2 * NUMBER_PI, draw_signed(seed));
    const size_t chosen = (size_t)(guess_draw(seed) * (double)transfer_angle_count(transfer));
    for (size_t i = 0, angle = 0; i < count; i++)
        if (transfer->description->variables[i].is_angle &&
            (angle++ == chosen || guess_draw(seed) < FURTHER_WHIRL_CHANCE))
            add_hump(transfer, i, from, to, height, guess);
}

/* The angles come to their ends in step, by swings that grow, as in pumping up an oscillator. */
static void pump(const Transfer *transfer, uint64_t *seed, Trajectory *guess)
{
    const double swings = MOST_SWINGS * pow(guess_draw(seed), 2) / swing_share(transfer);
    const double growth = 0.7 + guess_draw(seed);
    for (size_t p = 0; p < trajectory_point_count(guess); p++) {
        const double at = guess->times[p] / transfer->duration;
        const double share = pow(at, growth) * cos(NUMBER_PI * swings * (1 - at));
        for (size_t i = 0; i < transfer->description->coordinate_count; i++)
            if (transfer->description->variables[i].is_angle)
                guess->points[p * transfer->dynamics.width + i] =
                    transfer->start[i] + share * (transfer->end[i] - transfer->start[i]);
    }
}

/* Local minima differ mostly in how often, and how far, the mechanism swings on its way. */
void guess_add_swings(const Transfer *transfer, uint64_t *seed, Trajectory *guess)
{
    const double width = fmin(swing_share(transfer) * exp2(2 * guess_draw(seed) - 0.5), 0.5);
    const double vigour = guess_draw(seed), together = guess_draw(seed);
    const double offset = guess_draw(seed);
    const bool pumps = guess_draw(seed) < PUMPING_CHANCE;
    /* Strong swings at random would only spoil those that are in step. */
    const double strength = 2 * (pumps ? vigour * vigour : sqrt(vigour));
    if (pumps)
        pump(transfer, seed, guess);
    for (int k = 0; (k + offset) * width < 1; k++) {
        const double middle = (k + offset) * width;
        const uint64_t common = random_branch(*seed, 1);
        for (size_t i = 0; i < transfer->description->coordinate_count; i++) {
            uint64_t shared = common;
            const double height = together * draw_height(transfer, i, &shared) +
                                  (1 - together) * draw_height(transfer, i, seed);
            add_hump(transfer, i, middle - width, middle + width, strength * height, guess);
        }
    }
    if (guess_draw(seed) < NEW_WHIRL_CHANCE && pumps)
        add_whirls(transfer, seed, guess);
    set_stretch(transfer, exp(draw_signed(seed)), guess);
    derive_velocities(transfer, guess);
}

void guess_vary(const Transfer *transfer, uint64_t *seed, const Trajectory *parent,
                Trajectory *guess)
{
    const size_t count = transfer->description->coordinate_count;
    const double warp = exp(0.5 * draw_signed(seed));
    for (size_t p = 0; p < trajectory_point_count(guess); p++) {
        const double at = guess->times[p] / transfer->duration;
        trajectory_at(parent, transfer, transfer->duration * at / (at + warp * (1 - at)),
                      guess->points + p * transfer->dynamics.width);
    }
    const double middle = guess_draw(seed);
    const double width = swing_share(transfer) * exp2(2 * guess_draw(seed) - 0.5);
    for (size_t i = 0; i < count; i++)
        add_hump(transfer, i, middle - width, middle + width, draw_height(transfer, i, seed),
                 guess);
    if (guess_draw(seed) < FURTHER_WHIRL_CHANCE)
        add_whirls(transfer, seed, guess);
    derive_velocities(transfer, guess);
}

/* A share of the duration, drawn by how fast the coordinates then move. */
static double draw_busy_time(const Transfer *transfer, uint64_t *seed, const Trajectory *motion)
{
    const size_t count = transfer->description->coordinate_count;
    double sum = 0, time = 0;
    for (size_t p = 0; p < trajectory_point_count(motion); p++) {
        const double *point = motion->points + p * transfer->dynamics.width;
        double speed = 0;
        for (size_t i = count; i < 2 * count; i++)
            speed = hypot(speed, point[i] / transfer->scales.entries[i]);
        const double weight = pow(speed, 4) * trajectory_weight(motion, p);
        sum += weight;
        if (guess_draw(seed) * sum <= weight)
            time = motion->times[p];
    }
    return time / transfer->duration;
}

void guess_whirl(const Transfer *transfer, uint64_t *seed, const Trajectory *parent, size_t way,
                 Trajectory *guess)
{
    trajectory_sample(parent, transfer, guess);
    const double middle = draw_busy_time(transfer, seed, guess);
    const double width = swing_share(transfer) * (1.5 + 2.5 * guess_draw(seed));
    const size_t chosen = way / 2 % transfer_angle_count(transfer);
    for (size_t i = 0, angle = 0; i < transfer->description->coordinate_count; i++)
        if (transfer->description->variables[i].is_angle && angle++ == chosen)
            add_hump(transfer, i, middle - width, middle + width,
                     way % 2 ? -2 * NUMBER_PI : 2 * NUMBER_PI, guess);
    derive_velocities(transfer, guess);
}

static const char PLAN_FILE[] = "plan for this model";

/* Spreads what the guess misses an end by over the whole time. */
static void meet_ends(const Transfer *transfer, size_t entry, Trajectory *guess)
{
    const size_t width = transfer->dynamics.width, last = trajectory_point_count(guess) - 1;
    double *values = guess->points + entry;
    const double early = transfer->start[entry] - values[0];
    const double late =
        transfer->end_kinds[entry] == END_FREE ? 0 : transfer->end[entry] - values[last * width];
    for (size_t p = 0; p <= last; p++)
        values[p * width] += early + (late - early) * guess->times[p] / transfer->duration;
}

bool guess_read(Arena *arena, const Transfer *transfer, const Dataset *rows, Trajectory *guess,
                Error *error)
{
    const Dynamics *dynamics = &transfer->dynamics;
    const size_t count = rows->row_count, coordinates = transfer->description->coordinate_count;
    double *times = ARENA_NEW(arena, double, count), *column = ARENA_NEW(arena, double, count);
    if (arena->failed)
        return error_no_memory(error);
    if (!reference_read_times(rows, times, error))
        return false;
    set_stretch(transfer, times[count - 1] / transfer->duration, guess);
    const double pace = times[count - 1] / transfer->duration;
    for (size_t i = 0; i < dynamics->width; i++) {
        if (i >= dynamics->model_size && i < dynamics->state_size)
            continue;
        if (!dataset_copy_column(rows, PLAN_FILE, transfer->names[i], column, 1, error))
            return false;
        const bool is_velocity = i >= coordinates && i < 2 * coordinates;
        const double factor = is_velocity ? pace / dynamics_stretch(dynamics, guess->points) : 1;
        for (size_t p = 0; p < trajectory_point_count(guess); p++) {
            const double time = guess->times[p] * pace;
            const size_t row = array_find_interval(times, count, time);
            const double share = (time - times[row]) / (times[row + 1] - times[row]);
            guess->points[p * dynamics->width + i] =
                factor * (column[row] + share * (column[row + 1] - column[row]));
        }
    }
    for (size_t i = 0; i < dynamics->model_size; i++)
        meet_ends(transfer, i, guess);
    return true;
}
