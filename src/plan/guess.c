#include "plan/guess.h"

#include <math.h>

#include "base/number.h"
#include "plan/pumping.h"
#include "plan/weyl.h"

/* The kinds of guess, in their order. */
enum { PUMPING = 6, LOOPING = 16, SWINGING = MAX_GUESSES - PUMPING - LOOPING };

/* The share of its way that a coordinate has come at a share of the time. */
static double progress(double swings, double growth, double at)
{
    return pow(at, growth) * cos(NUMBER_PI * swings * (1 - at));
}

/* The first is a straight line, and in the rest the coordinates that can swing do, ever more often
 * and with a growing amplitude. */
static void swing(const Transfer *transfer, size_t index, Trajectory *trajectory)
{
    size_t coordinates = transfer->description->coordinate_count;
    size_t last = trajectory_point_count(trajectory) - 1;
    double max_swings = fmax(3, 1.1 * transfer->duration * transfer->swing_rate / NUMBER_PI);
    for (size_t p = 0; p <= last; p++) {
        double *point = trajectory->points + p * transfer->dynamics.width;
        double at = trajectory->times[p] / transfer->duration;
        double before = fmax(at - 1 / (double)last, 0), after = fmin(at + 1 / (double)last, 1);
        for (size_t i = 0; i < transfer->dynamics.state_size; i++)
            point[i] = transfer->start[i] + at * (transfer->end[i] - transfer->start[i]);
        for (size_t i = 0; i < coordinates; i++) {
            bool is_straight = index == 0 || !transfer->can_swing[i];
            double swings = is_straight ? 0 : max_swings * (double)index / SWINGING;
            double growth = is_straight ? 1 : 0.7 + 0.8 * weyl_sequence(index, i);
            double way = transfer->end[i] - transfer->start[i];
            point[i] = transfer->start[i] + way * progress(swings, growth, at);
            point[coordinates + i] =
                way * (progress(swings, growth, after) - progress(swings, growth, before)) /
                ((after - before) * transfer->duration);
        }
    }
}

/* Sends an angle once round and back. The larger `lateness` is than 1, the later that is. */
static void add_loop(const Transfer *transfer, size_t coordinate, double turns, double lateness,
                     Trajectory *trajectory)
{
    for (size_t p = 0; p < trajectory_point_count(trajectory); p++) {
        double *angle = trajectory->points + p * transfer->dynamics.width + coordinate;
        double at = trajectory->times[p] / transfer->duration;
        double phase = 2 * NUMBER_PI * pow(at, lateness);
        double phase_rate = 2 * NUMBER_PI * lateness * pow(at, lateness - 1) / transfer->duration;
        angle[0] += turns * NUMBER_PI * (1 - cos(phase));
        angle[transfer->description->coordinate_count] +=
            turns * NUMBER_PI * sin(phase) * phase_rate;
    }
}

static bool can_loop(const Transfer *transfer, size_t coordinate)
{
    return transfer->description->variables[coordinate].is_angle &&
           transfer_swings(transfer, coordinate);
}

/* Where several links swing, the cheapest motion often whirls one over and back, and no guess that
 * keeps them in step leads there. These take each angle and each direction in turn. */
static bool loop(const Transfer *transfer, size_t index, Trajectory *trajectory)
{
    size_t angles = 0;
    for (size_t i = 0; i < transfer->description->coordinate_count; i++)
        angles += can_loop(transfer, i);
    if (angles < 2)
        return false;
    size_t direction = index % 2, chosen = index / 2 % angles, round = index / 2 / angles;
    swing(transfer, round / 2 ? 3 : 1, trajectory);
    for (size_t i = 0, angle = 0; i < transfer->description->coordinate_count; i++)
        if (can_loop(transfer, i) && angle++ == chosen)
            add_loop(transfer, i, direction ? -1 : 1, round % 2 ? 1.7 : 1, trajectory);
    return true;
}

size_t guess_count(const Transfer *transfer)
{
    for (size_t i = 0; i < transfer->description->coordinate_count; i++)
        if (transfer_swings(transfer, i))
            return MAX_GUESSES;
    return 1;
}

bool guess_make(Transfer *transfer, size_t index, Trajectory *trajectory, bool *is_made,
                Error *error)
{
    const size_t stride = 7; /* keeps the swinging guesses spread out if a search stops early */
    *is_made = true;
    if (guess_count(transfer) == 1)
        swing(transfer, 0, trajectory);
    else if (index < PUMPING)
        return pumping_guess(transfer, index, trajectory, is_made, error);
    else if (index < PUMPING + LOOPING)
        *is_made = loop(transfer, index - PUMPING, trajectory);
    else
        swing(transfer, (index - PUMPING - LOOPING) * stride % SWINGING, trajectory);
    return true;
}
