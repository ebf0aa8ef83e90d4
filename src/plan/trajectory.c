#include "plan/trajectory.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/hermite.h"
#include "base/linear.h"
#include "base/number.h"
#include "control/reference.h"

/* Runge-Kutta steps in a segment. Four make its error a fiftieth of the collocation's. */
#define MIN_STEPS 4
#define MAX_STEPS_IN_ALL 1e6
/* A motion that strays further than this needs feedback, however fine its mesh. */
#define MAX_MENDABLE 0.03

enum { MAX_GRADED_SEGMENTS = 20 };

static bool allocate(Arena *arena, const Transfer *transfer, size_t max_segments,
                     Trajectory *trajectory, Error *error)
{
    size_t count = 2 * max_segments + 1;
    *trajectory =
        (Trajectory){.times = ARENA_NEW(arena, double, count),
                     .points = ARENA_NEW(arena, double, (count * transfer->dynamics.width)),
                     .rates = ARENA_NEW(arena, double, (count * transfer->dynamics.state_size))};
    return !arena->failed || error_no_memory(error);
}

static void add_segment(Trajectory *trajectory, double end)
{
    double *times = trajectory->times + 2 * trajectory->segments++;
    times[1] = (times[0] + end) / 2;
    times[2] = end;
}

bool trajectory_create(Arena *arena, const Transfer *transfer, size_t segments,
                       Trajectory *trajectory, Error *error)
{
    /* The method does not damp a transient that it steps over, so it must resolve the first. */
    const double decays = transfer->duration / (double)segments * transfer->scales.fastest_decay;
    const size_t graded = (size_t)fmin(ceil(log2(fmax(decays, 1))), MAX_GRADED_SEGMENTS);
    segments += -(segments + graded) % PARTS;
    if (!allocate(arena, transfer, segments + graded, trajectory, error))
        return false;
    for (int k = (int)graded; k > 0; k--)
        add_segment(trajectory, ldexp(transfer->duration / (double)segments, -k));
    for (size_t k = 1; k <= segments; k++)
        add_segment(trajectory, transfer->duration * ((double)k / (double)segments));
    return true;
}

/* The method is of the fourth order. */
static double error_in_pieces(double error, size_t pieces)
{
    const double square = (double)(pieces * pieces);
    return error / (square * square);
}

/* Adds one piece after another, each where it takes the most from the sum of the errors. Returns
 * how many there are in all. */
static size_t count_pieces(const double *errors, size_t segments, double gain, size_t *pieces)
{
    double sum = 0;
    for (size_t k = 0; errors && k < segments; k++)
        sum += errors[k];
    const bool halves_all = !errors || !isnormal(sum);
    for (size_t k = 0; k < segments; k++)
        pieces[k] = halves_all ? 2 : 1;
    if (halves_all)
        return 2 * segments;
    size_t count = segments;
    for (const double aim = sum / gain; sum > aim || count % PARTS; count++) {
        size_t best = 0;
        double most = 0;
        for (size_t k = 0; k < segments; k++) {
            const double fall =
                error_in_pieces(errors[k], pieces[k]) - error_in_pieces(errors[k], pieces[k] + 1);
            if (fall > most) {
                best = k;
                most = fall;
            }
        }
        pieces[best]++;
        sum -= most;
    }
    return count;
}

bool trajectory_split(Arena *arena, const Transfer *transfer, const Trajectory *coarse,
                      const double *errors, double gain, Trajectory *fine, Error *error)
{
    size_t *pieces = ARENA_NEW(arena, size_t, coarse->segments);
    if (!pieces)
        return error_no_memory(error);
    const size_t count = count_pieces(errors, coarse->segments, gain, pieces);
    if (!allocate(arena, transfer, count, fine, error))
        return false;
    for (size_t k = 0; k < coarse->segments; k++)
        for (size_t left = pieces[k]; left-- > 0;)
            add_segment(fine, coarse->times[2 * k + 2] -
                                  trajectory_length(coarse, k) * (double)left / (double)pieces[k]);
    trajectory_sample(coarse, transfer, fine);
    fine->cost = coarse->cost;
    return true;
}

void trajectory_sample(const Trajectory *original, const Transfer *transfer, Trajectory *other)
{
    for (size_t p = 0; p < trajectory_point_count(other); p++)
        trajectory_at(original, transfer, other->times[p],
                      other->points + p * transfer->dynamics.width);
}

bool trajectory_copy(Arena *arena, const Transfer *transfer, const Trajectory *original,
                     Trajectory *copy, Error *error)
{
    const size_t count = trajectory_point_count(original);
    if (!allocate(arena, transfer, original->segments, copy, error))
        return false;
    copy->segments = original->segments;
    copy->cost = original->cost;
    memcpy(copy->times, original->times, count * sizeof(double));
    memcpy(copy->points, original->points, count * transfer->dynamics.width * sizeof(double));
    memcpy(copy->rates, original->rates, count * transfer->dynamics.state_size * sizeof(double));
    return true;
}

size_t trajectory_point_count(const Trajectory *trajectory)
{
    return 2 * trajectory->segments + 1;
}

double trajectory_length(const Trajectory *trajectory, size_t segment)
{
    return trajectory->times[2 * segment + 2] - trajectory->times[2 * segment];
}

size_t trajectory_segment(const Trajectory *trajectory, double time)
{
    return array_find_interval(trajectory->times, trajectory_point_count(trajectory), time) / 2;
}

double trajectory_weight(const Trajectory *trajectory, size_t point)
{
    size_t segment = point / 2;
    if (point % 2)
        return 4 * trajectory_length(trajectory, segment) / 6;
    double before = segment ? trajectory_length(trajectory, segment - 1) : 0;
    double after = segment < trajectory->segments ? trajectory_length(trajectory, segment) : 0;
    return (before + after) / 6;
}

void trajectory_update(Trajectory *trajectory, Transfer *transfer)
{
    size_t size = transfer->dynamics.state_size, width = transfer->dynamics.width;
    trajectory->cost = 0;
    for (size_t p = 0; p < trajectory_point_count(trajectory); p++) {
        const double *point = trajectory->points + p * width;
        dynamics_rates(&transfer->dynamics, trajectory->times[p], point,
                       trajectory->rates + p * size);
        double flows[FLOW_COUNT];
        dynamics_flows(&transfer->dynamics, trajectory->times[p], point, flows);
        trajectory->cost += trajectory_weight(trajectory, p) * flows[FLOW_COST];
    }
}

/* `at` runs from 0 to 1, and both ends are exact. */
static double quadratic_through(double start, double middle, double end, double at)
{
    return (1 - at) * (1 - 2 * at) * start + 4 * at * (1 - at) * middle + at * (2 * at - 1) * end;
}

void trajectory_at(const Trajectory *trajectory, const Transfer *transfer, double time,
                   double *point)
{
    size_t size = transfer->dynamics.state_size, width = transfer->dynamics.width;
    size_t segment = trajectory_segment(trajectory, time);
    double length = trajectory_length(trajectory, segment);
    double at = (time - trajectory->times[2 * segment]) / length;
    const double *start = trajectory->points + 2 * segment * width;
    const double *middle = start + width, *end = middle + width;
    const double *start_rates = trajectory->rates + 2 * segment * size;
    const double *end_rates = start_rates + 2 * size;
    for (size_t i = 0; i < width; i++) {
        /* The rates of a state that settles within the segment magnify its errors. */
        double value = i < size && length * transfer->scales.decay_rates[i] <= 1
                           ? hermite_cubic(start[i], end[i], length * start_rates[i],
                                           length * end_rates[i], at)
                           : quadratic_through(start[i], middle[i], end[i], at);
        point[i] = fmin(fmax(value, transfer->low[i]), transfer->high[i]);
    }
}

typedef struct {
    const Trajectory *trajectory;
    Transfer *transfer;
    double *sizes; /* of each entry of the state */
    double *state;
    double *points; /* three, across a step */
} Replay;

static void runge_kutta_step(Replay *replay, double time, double step)
{
    Dynamics *dynamics = &replay->transfer->dynamics;
    const double *points[3];
    for (size_t k = 0; k < 3; k++) {
        double *point = replay->points + k * dynamics->width;
        trajectory_at(replay->trajectory, replay->transfer, time + (double)k * step / 2, point);
        points[k] = point;
    }
    dynamics_step(dynamics, time, step, points, replay->state);
}

/* Integrates across a segment, and returns the mismatch at its end. */
static double cross_segment(Replay *replay, size_t segment)
{
    const Trajectory *trajectory = replay->trajectory;
    const Transfer *transfer = replay->transfer;
    double length = trajectory_length(trajectory, segment);
    double step_rate = fmin(transfer->scales.fastest_decay, MAX_STEPS_IN_ALL / transfer->duration);
    int steps = MIN_STEPS + (int)(length * step_rate / 2);
    for (int k = 0; k < steps; k++)
        runge_kutta_step(replay, trajectory->times[2 * segment] + length * k / steps,
                         length / steps);
    const double *end = trajectory->points + (2 * segment + 2) * transfer->dynamics.width;
    double largest = 0;
    for (size_t i = 0; i < transfer->dynamics.state_size; i++) {
        double share = fabs(replay->state[i] - end[i]) / replay->sizes[i];
        largest = isnan(share) ? INFINITY : fmax(largest, share);
    }
    return largest;
}

/* `each` receives the mismatch at the end of every segment. */
static double largest_mismatch(Replay *replay, double restart_interval, double *each)
{
    const Trajectory *trajectory = replay->trajectory;
    const Dynamics *dynamics = &replay->transfer->dynamics;
    double largest = 0, restart = 0;
    for (size_t segment = 0; segment < trajectory->segments; segment++) {
        if (trajectory->times[2 * segment] >= restart) {
            memcpy(replay->state, trajectory->points + 2 * segment * dynamics->width,
                   dynamics->state_size * sizeof(double));
            restart = trajectory->times[2 * segment] + restart_interval;
        }
        each[segment] = cross_segment(replay, segment);
        largest = fmax(largest, each[segment]);
    }
    return largest;
}

/* The solvers see the outputs only at the points. A segment in which one passes its limit by too
 * much counts as bad as the worst. */
static bool check_outputs(Arena *arena, const Trajectory *trajectory, Transfer *transfer,
                          Mismatch *mismatch)
{
    enum { PROBES = 8 };
    const Dynamics *dynamics = &transfer->dynamics;
    const FunctionLayout at = dynamics->at;
    const size_t count = at.outputs < at.constraints ? PROBES * trajectory->segments : 0;
    double *times = ARENA_NEW(arena, double, count);
    double *points = ARENA_NEW(arena, double, (count * dynamics->width));
    double *values = ARENA_NEW(arena, double, (count * at.count));
    if (arena->failed)
        return false;
    for (size_t k = 0; k < count; k++) {
        const size_t segment = k / PROBES;
        times[k] = trajectory->times[2 * segment] +
                   ((double)(k % PROBES) + 0.5) / PROBES * trajectory_length(trajectory, segment);
        trajectory_at(trajectory, transfer, times[k], points + k * dynamics->width);
    }
    evaluator_run(&transfer->evaluator, ORDER_VALUES, count, times, points, NULL, values);
    const double worst = linear_largest(mismatch->local, trajectory->segments);
    mismatch->limits = 0;
    for (size_t i = at.outputs; i < at.constraints; i++) {
        const size_t limit = dynamics->width + i - at.outputs;
        double size = 0;
        for (size_t k = 0; k < count; k++)
            size = fmax(size, fabs(values[k * at.count + i]));
        for (size_t k = 0; k < count; k++) {
            const double value = values[k * at.count + i];
            /* Doubled, for a peak that lies between the probes. */
            const double excess =
                2 * fmax(transfer->low[limit] - value, value - transfer->high[limit]) / size;
            mismatch->limits = fmax(mismatch->limits, excess);
            if (excess > PLAN_AGREEMENT)
                mismatch->local[k / PROBES] = worst;
        }
    }
    return true;
}

bool trajectory_compare(Arena *arena, const Trajectory *trajectory, Transfer *transfer,
                        Mismatch *mismatch, Error *error)
{
    const double min_share = 1e-4; /* so that a state that stays at 0 may be off by rounding */
    size_t size = transfer->dynamics.state_size, width = transfer->dynamics.width;
    Replay replay = {trajectory, transfer, ARENA_NEW(arena, double, size),
                     ARENA_NEW(arena, double, size), ARENA_NEW(arena, double, (3 * width))};
    double *so_far = ARENA_NEW(arena, double, trajectory->segments);
    mismatch->local = ARENA_NEW(arena, double, trajectory->segments);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++) {
        replay.sizes[i] = min_share * transfer->scales.entries[i];
        for (size_t p = 0; p < trajectory_point_count(trajectory); p++)
            replay.sizes[i] = fmax(replay.sizes[i], fabs(trajectory->points[p * width + i]));
    }
    mismatch->whole = largest_mismatch(&replay, INFINITY, so_far);
    mismatch->stretch =
        largest_mismatch(&replay, NUMBER_PI / transfer->scales.swing_rate, mismatch->local);
    largest_mismatch(&replay, 0, mismatch->local);
    mismatch->needs_feedback = mismatch->stretch < mismatch->whole &&
                               (transfer->request->is_hurried || mismatch->whole > MAX_MENDABLE);
    /* An error matters more if the mismatch grows much after it. The root allows for the part of
     * that growth which is due to later errors. */
    double largest = DBL_EPSILON;
    for (size_t k = 0; !mismatch->needs_feedback && k < trajectory->segments; k++) {
        largest = fmax(largest, so_far[k]);
        mismatch->local[k] *= sqrt(mismatch->whole / largest);
    }
    return check_outputs(arena, trajectory, transfer, mismatch) || error_no_memory(error);
}
