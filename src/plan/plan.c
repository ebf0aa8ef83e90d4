#include "plan/plan.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "plan/collocation.h"
#include "plan/guess.h"

enum {
    /* The search stops after this much SolveResult.work, which is about two seconds' worth, or
     * after some times that if it has found nothing. */
    ENOUGH_WORK = 40000,
    MAX_WORK = 3 * ENOUGH_WORK,
    MAX_REFINED = 6,
    MIN_SEGMENTS = 24,
    MAX_COARSE_SEGMENTS = 400,
    MAX_SEGMENTS = 2000, /* beyond which it splits no more */
    MAX_PASSES = 14
};

/* A coarse segment spans this many radians of the fastest swing. */
#define COARSE_PHASE 0.5
/* Costs closer than this share belong to one minimum. */
#define SAME_COST 1e-4
/* A cost that a finer mesh changes by less than this share is good enough to choose by. */
#define SETTLED_COST 2e-3

typedef struct {
    Trajectory trajectory;
    Mismatch mismatch;
    int passes;    /* of refinement */
    bool is_final; /* no more would help */
} Candidate;

typedef struct {
    Candidate found[MAX_GUESSES];
    size_t found_count, work;
    Trajectory nearest_miss; /* it has no segments until there is one */
    double least_defect;
} Search;

static int compare_costs(const void *left, const void *right)
{
    const Trajectory *a = &((const Candidate *)left)->trajectory,
                     *b = &((const Candidate *)right)->trajectory;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

static bool try_guess(Plan *plan, Search *search, Trajectory guess, SolveEffort effort,
                      Error *error)
{
    SolveResult result;
    if (!collocation_solve(&plan->transfer, &guess, effort, &result, error))
        return false;
    plan->guesses_tried++;
    search->work += result.work;
    if (result.solved) {
        plan->guesses_solved++;
        search->found[search->found_count++] =
            (Candidate){.trajectory = guess, .mismatch = {INFINITY, INFINITY, NULL}};
    } else if (result.defect < search->least_defect) {
        search->least_defect = result.defect;
        search->nearest_miss = guess;
    }
    return true;
}

static bool search_guesses(Plan *plan, Search *search, Error *error)
{
    Transfer *transfer = &plan->transfer;
    double needed = ceil(transfer->duration * transfer->swing_rate / COARSE_PHASE);
    size_t segments = (size_t)fmin(fmax(needed, MIN_SEGMENTS), MAX_COARSE_SEGMENTS);
    size_t count = guess_count(transfer);
    SolveEffort effort = count > 1 ? SOLVE_SEARCH : SOLVE_INSIST;
    for (size_t index = 0;
         index < count && search->work < (search->found_count ? ENOUGH_WORK : MAX_WORK); index++) {
        Trajectory guess;
        bool is_made;
        if (!trajectory_create(&plan->arena, transfer, segments, &guess, error) ||
            !guess_make(transfer, index, &guess, &is_made, error) ||
            (is_made && !try_guess(plan, search, guess, effort, error)))
            return false;
    }
    return true;
}

/* Within tight limits, the coarse mesh alone may be what stood in the way. */
static bool retry_nearest_miss(Plan *plan, Search *search, Error *error)
{
    Trajectory finer;
    search->found_count = 0;
    return !search->nearest_miss.segments ||
           (trajectory_split(&plan->arena, &plan->transfer, &search->nearest_miss, NULL, &finer,
                             error) &&
            try_guess(plan, search, finer, SOLVE_INSIST, error));
}

/* Solves again on a finer mesh. If that fails, the candidate stays as it was. */
static bool refine(Plan *plan, Candidate *candidate, Error *error)
{
    /* Once short stretches agree this well, only instability keeps the whole from agreeing. */
    const double exact = 1e-9;
    Transfer *transfer = &plan->transfer;
    Mismatch *mismatch = &candidate->mismatch;
    Trajectory finer;
    SolveResult result;
    /* A minimum that is flat in some direction defeats the refinement, but has a rough answer. */
    if (!trajectory_split(&plan->arena, transfer, &candidate->trajectory, mismatch->local, &finer,
                          error) ||
        !collocation_solve(transfer, &finer, SOLVE_POLISH, &result, error) ||
        (!result.solved && !collocation_solve(transfer, &finer, SOLVE_SEARCH, &result, error)))
        return false;
    if (result.solved) {
        candidate->trajectory = finer;
        if (!trajectory_compare(&plan->arena, &finer, transfer, mismatch, error))
            return false;
    }
    candidate->is_final = !result.solved || ++candidate->passes == MAX_PASSES ||
                          mismatch->whole <= PLAN_AGREEMENT || mismatch->stretch <= exact ||
                          finer.segments > MAX_SEGMENTS;
    return true;
}

static bool agrees(const Candidate *candidate)
{
    return fmin(candidate->mismatch.whole, candidate->mismatch.stretch) <= PLAN_AGREEMENT;
}

/* Refines until the cost has settled, or is clearly above `cost_to_beat`. */
static bool settle_cost(Plan *plan, Candidate *candidate, double cost_to_beat, Error *error)
{
    const double *cost = &candidate->trajectory.cost;
    double before;
    do {
        before = *cost;
        if (!refine(plan, candidate, error))
            return false;
    } while (!candidate->is_final && *cost < cost_to_beat &&
             fabs(*cost - before) > SETTLED_COST * before);
    return true;
}

/* A coarse mesh can flatter a solution, so the next ones are settled too while they might win.
 * Leaves one candidate for each minimum, cheapest first. */
static bool rank(Plan *plan, Search *search, Error *error)
{
    qsort(search->found, search->found_count, sizeof *search->found, compare_costs);
    double best = INFINITY, previous = -INFINITY;
    size_t kept = 0;
    for (size_t k = 0; k < search->found_count && kept < MAX_REFINED; k++) {
        Candidate candidate = search->found[k];
        if (candidate.trajectory.cost <= previous * (1 + SAME_COST))
            continue;
        previous = candidate.trajectory.cost;
        if (previous < best * (1 - SAME_COST)) {
            if (!settle_cost(plan, &candidate, best, error))
                return false;
            if (!candidate.is_final || agrees(&candidate))
                best = fmin(best, candidate.trajectory.cost);
        }
        search->found[kept++] = candidate;
    }
    search->found_count = kept;
    qsort(search->found, search->found_count, sizeof *search->found, compare_costs);
    return true;
}

/* Takes the cheapest that can be made to agree with its own inputs, if there is one. */
static bool choose(Plan *plan, Search *search, Error *error)
{
    if (!rank(plan, search, error))
        return false;
    for (size_t k = 0; k < search->found_count; k++) {
        Candidate *candidate = &search->found[k];
        while (!candidate->is_final)
            if (!refine(plan, candidate, error))
                return false;
        if (agrees(candidate)) {
            plan->trajectory = candidate->trajectory;
            plan->mismatch = candidate->mismatch;
            break;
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
    Search search = {.least_defect = INFINITY};
    if (!search_guesses(plan, &search, error) || !choose(plan, &search, error))
        return false;
    if (!plan->trajectory.segments &&
        (!retry_nearest_miss(plan, &search, error) || !choose(plan, &search, error)))
        return false;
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
    equations_free(&plan->transfer.dynamics.equations);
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
