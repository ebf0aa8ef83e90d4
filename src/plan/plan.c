#include "plan/plan.h"

#include <math.h>

#include "base/number.h"
#include "plan/scales.h"
#include "plan/search.h"

/* It splits no more beyond the first, nor beyond the second once each half swing agrees. */
enum { MAX_SEGMENTS = 2000, AMPLE_SEGMENTS = 500, MAX_PASSES = 20 };

/* A pass aims so many times below the mismatch that is allowed, but trusts the errors of the mesh
 * that it has for no more than the second factor. */
#define MARGIN 4
#define MAX_GAIN 100
/* A motion that strays by this much within half a swing is made by its mesh. */
#define SPURIOUS_MISMATCH 0.2

/* Of SolveReport.work, after which no more is refined: some seconds' worth. */
enum { MAX_SOLVER_WORK = 40000, HURRIED_SOLVER_WORK = 10000 };
/* So many iterations of the relaxation take as long as one of Ipopt's. */
enum { IPOPT_SLOWNESS = 60 };

/* Of the meshes of a second search, where the first was misled. */
#define SECOND_FINENESS 4

/* A cost that a finer mesh changes by less than this share is good enough to choose by. */
#define SETTLED_COST 1e-3

typedef enum { PRECISION_NONE, PRECISION_ROUGH, PRECISION_FULL } Precision;

typedef struct {
    Trajectory trajectory;
    Mismatch mismatch;
    double doubt;  /* by how much a finer mesh may yet lower the cost */
    int passes;    /* of refinement */
    bool is_exact; /* it is solved to full precision */
    bool is_final; /* no more would help */
} Candidate;

static bool agrees(const Candidate *candidate)
{
    return candidate->is_exact &&
           fmin(candidate->mismatch.whole, candidate->mismatch.stretch) <= PLAN_AGREEMENT &&
           candidate->mismatch.limits <= PLAN_AGREEMENT;
}

/* If that fails, the trajectory stays as it was. */
static bool relax(Plan *plan, Trajectory *trajectory, Precision *precision, Error *error)
{
    Transfer *transfer = &plan->transfer;
    Arena arena = {0};
    Transcription program;
    Trajectory trial = {0};
    Merit merit = {0};
    if (transcription_build(&arena, transfer, trajectory, &program, error) &&
        trajectory_copy(&arena, transfer, trajectory, &trial, error))
        merit = merit_create(&arena, &program, &transfer->evaluator);
    bool good = !arena.failed || error_no_memory(error);
    const double price = relaxation_holding_price(transfer, trajectory->cost);
    const Relaxed result = good ? relaxation_solve(&merit, trial.points, price, INFINITY)
                                : (Relaxed){.kind = RELAXED_UNFINISHED};
    *precision = PRECISION_NONE;
    if (result.kind == RELAXED_SOLVED) {
        *precision = relaxation_sharpen(&merit, trial.points) ? PRECISION_FULL : PRECISION_ROUGH;
        trajectory_update(&trial, transfer);
        if (*precision == PRECISION_ROUGH)
            trial.cost = result.cost;
        good = trajectory_copy(&plan->arena, transfer, &trial, trajectory, error);
    }
    plan->solves.work += merit.iterations * trajectory->segments / IPOPT_SLOWNESS;
    arena_free(&arena);
    return good;
}

/* A minimum that is flat in some direction defeats the polish, but has a rough answer. */
static bool polish(Plan *plan, Trajectory *trajectory, double share, bool *is_solved, Error *error)
{
    SolveReport *report = &plan->solves;
    const bool good =
        collocation_solve(&plan->transfer, trajectory, SOLVE_POLISH, share, report, error) &&
        (report->result != SOLVE_FAILED || plan->transfer.request->is_hurried ||
         collocation_solve(&plan->transfer, trajectory, SOLVE_ROUGHLY, share, report, error));
    *is_solved = report->result == SOLVE_SOLVED;
    return good;
}

/* A free end of the constraints may have been met on another of their branches. */
static bool ends_as_asked(const Transfer *transfer, const Trajectory *trajectory)
{
    const double *end = trajectory->points + 2 * trajectory->segments * transfer->dynamics.width;
    for (size_t i = 0; i < transfer->dynamics.model_size; i++)
        if (transfer->end_kinds[i] == END_IMPLIED &&
            fabs(end[i] - transfer->end[i]) > PLAN_AGREEMENT * transfer->scales.entries[i])
            return false;
    return true;
}

/* How many times too large the mismatch is. */
static double excess_of(const Mismatch *mismatch)
{
    return fmax(mismatch->needs_feedback ? mismatch->stretch : mismatch->whole, mismatch->limits) /
           PLAN_AGREEMENT;
}

/* Ipopt takes over where the relaxation is not precise enough. That is slow, so it is spared while
 * a rough cost will do, for a motion that is mostly the mesh's error, and once an earlier search
 * has spent the effort. */
static bool solve(Plan *plan, const Candidate *coarse, Trajectory *finer, double share,
                  Precision *precision, Error *error)
{
    if (!relax(plan, finer, precision, error))
        return false;
    const bool may_be_last =
        coarse->passes > 0 && coarse->mismatch.stretch < MAX_GAIN * PLAN_AGREEMENT;
    if (*precision >= (may_be_last ? PRECISION_FULL : PRECISION_ROUGH))
        return true;
    bool is_solved = false;
    const bool good = coarse->mismatch.stretch > SPURIOUS_MISMATCH ||
                      plan->solves.work > MAX_SOLVER_WORK ||
                      polish(plan, finer, share, &is_solved, error);
    *precision = is_solved ? PRECISION_FULL : PRECISION_NONE;
    return good;
}

/* Solves again on a finer mesh. If that does not help, the candidate stays as it was. */
static bool refine(Plan *plan, Candidate *candidate, Error *error)
{
    Transfer *transfer = &plan->transfer;
    const Trajectory *coarse = &candidate->trajectory;
    const double share = 1 - (1 - SEARCH_SHARE) / (1 + candidate->passes);
    if (!plan_report(transfer->request, share, error) ||
        (candidate->passes == 0 &&
         !trajectory_compare(&plan->arena, coarse, transfer, &candidate->mismatch, error)))
        return false;
    const double gain = fmin(MARGIN * fmax(excess_of(&candidate->mismatch), 1), MAX_GAIN);
    Candidate finer = {.passes = candidate->passes + 1};
    Precision precision;
    if (!trajectory_split(&plan->arena, transfer, coarse, candidate->mismatch.local, gain,
                          &finer.trajectory, error) ||
        !solve(plan, candidate, &finer.trajectory, share, &precision, error))
        return false;
    candidate->is_final = true;
    if (precision == PRECISION_NONE)
        return true;
    if (!trajectory_compare(&plan->arena, &finer.trajectory, transfer, &finer.mismatch, error))
        return false;
    finer.doubt = fabs(finer.trajectory.cost - coarse->cost) / 2;
    finer.is_exact = precision == PRECISION_FULL && ends_as_asked(transfer, &finer.trajectory);
    finer.is_final = (finer.is_exact && excess_of(&finer.mismatch) <= 1) ||
                     finer.passes == MAX_PASSES ||
                     finer.trajectory.segments > (agrees(&finer) ? AMPLE_SEGMENTS : MAX_SEGMENTS);
    if (agrees(&finer) || !agrees(candidate))
        *candidate = finer;
    return true;
}

/* The least that it may cost. One that is exact keeps its place against its own copies. */
static double hope_of(const Candidate *candidate)
{
    const double cost = candidate->trajectory.cost;
    if (candidate->is_final && !agrees(candidate))
        return INFINITY;
    return cost - (candidate->is_final ? 0 : candidate->doubt) -
           (candidate->is_exact ? SETTLED_COST * fabs(cost) : 0);
}

/* NULL if all have failed. */
static Candidate *most_promising(Candidate *candidates, size_t count)
{
    Candidate *best = NULL;
    for (Candidate *next = candidates; next < candidates + count; next++)
        if (hope_of(next) < (best ? hope_of(best) : INFINITY))
            best = next;
    return best;
}

/* A coarse mesh can flatter a solution or wrong it, so each is refined for as long as it may win.
 * The plan takes the best that agrees with its own inputs, unless it has a cheaper one. */
static bool choose(Plan *plan, const Minimum *minima, size_t count, Error *error)
{
    Candidate candidates[MAX_MINIMA];
    for (size_t k = 0; k < count; k++)
        candidates[k] = (Candidate){.trajectory = minima[k].trajectory, .doubt = minima[k].doubt};
    Candidate *best;
    const size_t last_work =
        plan->solves.work +
        (plan->transfer.request->is_hurried ? HURRIED_SOLVER_WORK : MAX_SOLVER_WORK);
    while ((best = most_promising(candidates, count)) && !best->is_final) {
        best->is_final = plan->solves.work > last_work;
        if (!best->is_final && !refine(plan, best, error))
            return false;
    }
    if (best && (!plan->trajectory.segments || best->trajectory.cost < plan->trajectory.cost)) {
        plan->trajectory = best->trajectory;
        plan->mismatch = best->mismatch;
    }
    return true;
}

/* Within tight limits, the coarse mesh alone may be what stood in the way. */
static bool retry_nearest_miss(Plan *plan, const Findings *findings, SolveResult *result,
                               Error *error)
{
    SolveReport report = {0};
    Trajectory finer;
    if (!trajectory_split(&plan->arena, &plan->transfer, &findings->nearest_miss, NULL, 0, &finer,
                          error) ||
        !collocation_solve(&plan->transfer, &finer, SOLVE_ROUGHLY, SEARCH_SHARE, &report, error))
        return false;
    *result = report.result;
    return *result != SOLVE_SOLVED || choose(plan, &(Minimum){finer, 0}, 1, error);
}

/* No local method can prove that there is no plan, so this says what the evidence is. */
static bool explain_failure(const Plan *plan, const Findings *findings, SolveResult verdict,
                            Error *error)
{
    const Transfer *transfer = &plan->transfer;
    if (findings->solved || verdict == SOLVE_SOLVED)
        return error_set(error, ERROR_FAILED,
                         "found no plan: no motion on the coarse mesh could be made exact on a "
                         "finer one; the request may need ever more violent inputs, or its "
                         "equations or --cost may not be smooth; try more --time");
    if (!findings->nearest_miss.segments)
        return error_set(error, ERROR_FAILED,
                         "found no plan: the equations or --cost were not finite along any of %zu "
                         "first guesses",
                         findings->tried);
    if (verdict != SOLVE_INFEASIBLE || !findings->stuck)
        return error_set(error, ERROR_FAILED,
                         "found no plan from %zu first guesses, but no sign that there is none; "
                         "try another --time, or --guess with the plan for an easier request",
                         findings->tried);
    const size_t obstacle = findings->miss.obstacle;
    const bool is_limit = obstacle != SIZE_MAX;
    return error_set(
        error, ERROR_FAILED,
        "found no plan: the request looks infeasible. None of %zu first guesses met "
        "it, %zu stopped where no small change comes nearer, and Ipopt confirms that "
        "for the nearest, which is off by a relative %s. %s%s",
        findings->tried, findings->stuck, number_rounded(findings->miss.violation, 2).text,
        is_limit ? "What presses hardest is the limit on "
                 : "No limit is in the way, so the inputs may be unable to reach that end",
        is_limit ? transfer->names[obstacle] : "");
}

static bool search_and_choose(Plan *plan, const Dataset *guess, double fineness, Findings *findings,
                              Error *error)
{
    if (!search_minima(&plan->arena, &plan->transfer, guess, fineness, findings, error))
        return false;
    plan->guesses_tried += findings->tried;
    plan->guesses_solved += findings->solved;
    return choose(plan, findings->minima, findings->minimum_count, error);
}

/* If the coarse mesh allowed a motion at under half the cost of any true one, the best of those may
 * be too quick for it. */
static bool was_misled(const Plan *plan, const Findings *findings)
{
    const double least = findings->least_coarse_cost;
    return findings->solved && !plan->transfer.request->is_hurried &&
           (!plan->trajectory.segments || plan->trajectory.cost - least > fabs(least));
}

static bool search(Plan *plan, const Dataset *guess, Findings *findings, Error *error)
{
    return search_and_choose(plan, guess, 1, findings, error) &&
           (!was_misled(plan, findings) ||
            search_and_choose(plan, guess, SECOND_FINENESS, findings, error));
}

static bool find_trajectory(Plan *plan, const Dataset *guess, Error *error)
{
    Findings findings;
    if (guess && !search(plan, guess, &findings, error))
        return error_prefix(error, "--guess: ");
    if (plan->trajectory.segments)
        return true;
    plan->left_guess = guess != NULL;
    if (!search(plan, NULL, &findings, error))
        return false;
    if (plan->trajectory.segments)
        return true;
    SolveResult verdict = SOLVE_FAILED;
    if (!findings.solved && !plan->transfer.request->is_hurried && findings.nearest_miss.segments &&
        !retry_nearest_miss(plan, &findings, &verdict, error))
        return false;
    return plan->trajectory.segments || explain_failure(plan, &findings, verdict, error);
}

bool plan_find(Plan *plan, const PlanRequest *request, const Setup *setup, Error *error)
{
    *plan = (Plan){0};
    Transfer *transfer = &plan->transfer;
    if (!transfer_read(&plan->arena, request, setup, transfer, error) ||
        !collocation_is_available(error) || !scales_measure(&plan->arena, transfer, error) ||
        !find_trajectory(plan, request->guess, error))
        return false;
    const double stretch = dynamics_stretch(&transfer->dynamics, plan->trajectory.points);
    plan->duration = fmin(fmax(stretch * transfer->duration, request->shortest), request->longest);
    plan->point = ARENA_NEW(&plan->arena, double, transfer->dynamics.width);
    return plan->point || error_no_memory(error);
}

void plan_free(Plan *plan)
{
    transfer_free(&plan->transfer);
    arena_free(&plan->arena);
}

/* Three-point Gauss-Legendre, which is exact for the square of a quadratic. */
static void accumulate(Plan *plan, double from, double to)
{
    static const double nodes[] = {0.1127016653792583, 0.5, 0.8872983346207417};
    static const double weights[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    for (size_t k = 0; k < 3; k++) {
        const double time = from + nodes[k] * (to - from);
        double flows[FLOW_COUNT];
        trajectory_at(&plan->trajectory, &plan->transfer, time, plan->point);
        dynamics_flows(&plan->transfer.dynamics, time, plan->point, flows);
        plan->work += weights[k] * (to - from) * flows[FLOW_WORK];
        plan->cost += weights[k] * (to - from) * flows[FLOW_COST];
    }
}

static double own_time(const Plan *plan, double seconds)
{
    const double whole = plan->transfer.duration;
    return seconds < plan->duration ? fmin(seconds * (whole / plan->duration), whole) : whole;
}

bool plan_read_row(Plan *plan, double time, double *row, Error *error)
{
    Transfer *transfer = &plan->transfer;
    const Trajectory *trajectory = &plan->trajectory;
    const double until = own_time(plan, time), clock = transfer->dynamics.departure + time;
    double from = own_time(plan, plan->time);
    while (from < until) {
        const double to =
            fmin(until, trajectory->times[2 * trajectory_segment(trajectory, from) + 2]);
        accumulate(plan, from, to);
        from = to;
    }
    plan->time = time;
    trajectory_at(trajectory, transfer, until, plan->point);
    for (size_t i = 0; time >= plan->duration && i < transfer->dynamics.model_size; i++)
        if (transfer->end_kinds[i] == END_IMPLIED)
            plan->point[i] = transfer->end[i];
    if (transfer->constraints &&
        !constraints_assemble(transfer->constraints, clock, plan->point, NULL, error))
        return false;
    dynamics_row(&transfer->dynamics, until, plan->point, plan->work, row);
    row[0] = clock;
    return true;
}
