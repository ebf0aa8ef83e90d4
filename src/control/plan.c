#include "control/plan.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "control/collocation.h"

enum {
    GUESSES = 16,
    MOST_GUESSES = 32, /* tried only while none has led anywhere */
    MOST_REFINED = 6,
    LEAST_SEGMENTS = 24,
    MOST_COARSE_SEGMENTS = 400,
    MOST_SEGMENTS = 2000, /* beyond which it splits no more */
    MOST_PASSES = 14
};

/* A coarse segment spans this many radians of the fastest swing. */
#define COARSE_PHASE 0.5
/* Costs closer than this share belong to one minimum. */
#define SAME_COST 1e-4

typedef struct {
    Trajectory trajectory;
    Mismatch mismatch;
} Candidate;

static double half_swings(const Transfer *transfer)
{
    return transfer->duration * transfer->swing_rate / NUMBER_PI;
}

/* Evenly spread from 0 to 1, and different for each guess and coordinate: a Weyl sequence. */
static double scatter(size_t guess, size_t coordinate)
{
    return fmod((double)guess * sqrt(2 + 3 * (double)coordinate), 1);
}

/* The local minima differ mostly in how often the mechanism swings on its way. So the first guess
 * is a straight line, and in the rest the coordinates that can swing do, ever more often and with a
 * growing amplitude. Returns the coordinate's share of its way at a share of the time. */
static double guessed_progress(const Transfer *transfer, size_t guess, size_t coordinate, double at)
{
    if (!transfer->can_swing[coordinate])
        return at;
    double turn = (double)(guess % GUESSES) + (guess < GUESSES ? 0 : 0.5);
    double swings = fmax(3, 1.1 * half_swings(transfer)) * turn / GUESSES;
    double growth = guess ? 0.7 + 0.8 * scatter(guess, coordinate) : 1;
    return pow(at, growth) * cos(NUMBER_PI * swings * (1 - at));
}

static void make_guess(const Transfer *transfer, size_t guess, Trajectory *trajectory)
{
    size_t coordinates = transfer->description->coordinate_count;
    size_t last = trajectory_point_count(trajectory) - 1;
    for (size_t p = 0; p <= last; p++) {
        double *point = trajectory->points + p * transfer->dynamics.width;
        double at = trajectory->times[p] / transfer->duration;
        double before = fmax(at - 1 / (double)last, 0), after = fmin(at + 1 / (double)last, 1);
        for (size_t i = 0; i < transfer->dynamics.state_size; i++)
            point[i] = transfer->start[i] + at * (transfer->end[i] - transfer->start[i]);
        for (size_t i = 0; i < coordinates; i++) {
            double way = transfer->end[i] - transfer->start[i];
            point[i] = transfer->start[i] + way * guessed_progress(transfer, guess, i, at);
            point[coordinates + i] = way *
                                     (guessed_progress(transfer, guess, i, after) -
                                      guessed_progress(transfer, guess, i, before)) /
                                     ((after - before) * transfer->duration);
        }
    }
}

/* If nothing that can swing has a way to go, all the guesses are the same. */
static bool guesses_differ(const Transfer *transfer)
{
    for (size_t i = 0; i < transfer->description->coordinate_count; i++)
        if (transfer->can_swing[i] && transfer->end[i] != transfer->start[i])
            return true;
    return false;
}

static int compare_costs(const void *left, const void *right)
{
    const Trajectory *a = left, *b = right;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

/* Solves the guesses from `guesses_tried` up to `last`, and gives the solutions cheapest first. */
static bool search(Plan *plan, size_t last, Trajectory *found, size_t *count, Error *error)
{
    Transfer *transfer = &plan->transfer;
    double needed = ceil(NUMBER_PI * half_swings(transfer) / COARSE_PHASE);
    size_t segments = (size_t)fmin(fmax(needed, LEAST_SEGMENTS), MOST_COARSE_SEGMENTS);
    *count = 0;
    for (; plan->guesses_tried < last; plan->guesses_tried++) {
        bool solved;
        if (!trajectory_create(&plan->arena, transfer, segments, &found[*count], error))
            return false;
        make_guess(transfer, plan->guesses_tried, &found[*count]);
        if (!collocation_solve(transfer, &found[*count], SOLVE_SEARCH, &solved, error))
            return false;
        *count += solved;
    }
    plan->guesses_solved += *count;
    qsort(found, *count, sizeof *found, compare_costs);
    return true;
}

/* Solves again on a finer mesh. If that fails, the candidate stays as it was. */
static bool split_segments(Plan *plan, Candidate *candidate, bool *solved, Error *error)
{
    Transfer *transfer = &plan->transfer;
    Trajectory finer;
    if (!trajectory_split(&plan->arena, transfer, &candidate->trajectory, candidate->mismatch.local,
                          &finer, error))
        return false;
    if (!collocation_solve(transfer, &finer, SOLVE_POLISH, solved, error))
        return false;
    if (!*solved)
        return true;
    candidate->trajectory = finer;
    return trajectory_compare(&plan->arena, &finer, transfer, &candidate->mismatch, error);
}

/* Stops early once the candidate is clearly dearer than `cost_to_beat`. */
static bool refine(Plan *plan, Candidate *candidate, double cost_to_beat, Error *error)
{
    /* Once short stretches agree this well, only instability keeps the whole from agreeing. */
    const double exact = 1e-9;
    const Mismatch *mismatch = &candidate->mismatch;
    candidate->mismatch = (Mismatch){INFINITY, INFINITY, NULL};
    bool solved = true;
    for (int pass = 0; solved && pass < MOST_PASSES; pass++) {
        if (!split_segments(plan, candidate, &solved, error))
            return false;
        if (mismatch->whole <= PLAN_AGREEMENT || mismatch->stretch <= exact ||
            candidate->trajectory.segments > MOST_SEGMENTS ||
            candidate->trajectory.cost > cost_to_beat)
            break;
    }
    return true;
}

/* A coarse mesh can flatter a solution, so the next ones are refined too while they might win. */
static bool choose(Plan *plan, const Trajectory *found, size_t count, Error *error)
{
    double best = INFINITY;
    for (size_t k = 0, refined = 0; k < count && refined < MOST_REFINED; k++) {
        if (found[k].cost >= best * (1 - SAME_COST))
            break;
        if (k && found[k].cost <= found[k - 1].cost * (1 + SAME_COST))
            continue;
        Candidate candidate = {.trajectory = found[k]};
        refined++;
        if (!refine(plan, &candidate, best, error))
            return false;
        if (fmin(candidate.mismatch.whole, candidate.mismatch.stretch) <= PLAN_AGREEMENT &&
            candidate.trajectory.cost < best) {
            plan->trajectory = candidate.trajectory;
            plan->mismatch = candidate.mismatch;
            best = candidate.trajectory.cost;
        }
    }
    return true;
}

bool plan_find(Plan *plan, const ControlRequest *request, const char *to, double duration,
               const Setup *setup, Error *error)
{
    *plan = (Plan){0};
    if (!transfer_read(&plan->arena, request, to, duration, setup, &plan->transfer, error))
        return false;
    plan->point = ARENA_NEW(&plan->arena, double, plan->transfer.dynamics.width);
    if (!plan->point)
        return error_no_memory(error);
    size_t most = guesses_differ(&plan->transfer) ? MOST_GUESSES : 1;
    while (!plan->trajectory.segments && plan->guesses_tried < most) {
        Trajectory found[GUESSES];
        size_t count, last = plan->guesses_tried + GUESSES;
        if (!search(plan, last < most ? last : most, found, &count, error) ||
            !choose(plan, found, count, error))
            return false;
    }
    if (!plan->trajectory.segments && plan->guesses_solved)
        return error_set(error, ERROR_FAILED,
                         "found no plan: what the coarse mesh allowed proved infeasible on a finer "
                         "one; allow more --time%s",
                         request->limits ? " or a wider --limit" : "");
    return plan->trajectory.segments ||
           error_set(error, ERROR_FAILED,
                     "found no plan: the request looks infeasible, as no first guess (of %zu) led "
                     "to a motion that reaches the end%s; allow more --time%s",
                     plan->guesses_tried, request->limits ? " within the limits" : "",
                     request->limits ? " or a wider --limit" : "");
}

void plan_free(Plan *plan)
{
    dynamics_free(&plan->transfer.dynamics);
    arena_free(&plan->arena);
}

/* Three-point Gauss-Legendre, which is exact for the square of a quadratic. */
static void accumulate(Plan *plan, double until)
{
    static const double nodes[] = {0.1127016653792583, 0.5, 0.8872983346207417};
    static const double weights[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    Dynamics *dynamics = &plan->transfer.dynamics;
    double length = until - plan->time;
    for (size_t k = 0; k < 3; k++) {
        double time = plan->time + nodes[k] * length;
        trajectory_at(&plan->trajectory, &plan->transfer, time, plan->point);
        plan->work += weights[k] * length * dynamics_power(dynamics, time, plan->point);
        for (size_t j = dynamics->state_size; j < dynamics->width; j++)
            plan->cost += weights[k] * length * plan->point[j] * plan->point[j];
    }
    plan->time = until;
}

void plan_read_row(Plan *plan, double time, double *row)
{
    const Trajectory *trajectory = &plan->trajectory;
    while (plan->time < time)
        accumulate(
            plan,
            fmin(time, trajectory->times[2 * trajectory_segment(trajectory, plan->time) + 2]));
    trajectory_at(&plan->trajectory, &plan->transfer, time, plan->point);
    dynamics_row(&plan->transfer.dynamics, time, plan->point, plan->work, row);
}
