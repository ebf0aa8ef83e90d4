/* The two-stage Gauss-Legendre method, which is implicit, A-stable and symplectic. Its stages are
 * found by Newton's method with exact Jacobians, which are renewed only when convergence is slow.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "expr/calculus.h"
#include "ode/error_scale.h"
#include "ode/trial.h"

enum { STAGES = 2, MAX_ITERATIONS = 40 };

#define ROOT_3 1.7320508075688772
static const double nodes[STAGES] = {0.5 - ROOT_3 / 6, 0.5 + ROOT_3 / 6};
static const double coupling[STAGES][STAGES] = {{0.25, 0.25 - ROOT_3 / 6},
                                                {0.25 + ROOT_3 / 6, 0.25}};

#define SLOW_CONVERGENCE 0.1
/* Corrections this small that no longer shrink are noise. */
#define NOISE 1e-10
/* So are those of equations that hold to this many times their rounding error. */
#define ROUNDINGS 4.0

typedef struct {
    Kernel *derivative; /* of the rates, along a direction that follows its other arguments */
    double *arguments, *column;
    double *matrix;
    size_t *swaps;
    double *offsets, *correction; /* of each stage from the start */
    double *sizes, *row_scales;   /* of each unknown, and of each equation */
    bool can_jump, stiff, is_scaled;
} Gauss;

/* One derivative along a direction keeps the graph small, where a whole Jacobian would not. */
static bool build_derivative(Stepper *stepper, Graph *graph, const Problem *problem, Error *error)
{
    Gauss *gauss = stepper->workspace;
    const size_t size = problem->size;
    const Expr *direction = stepper_new_symbols(stepper, graph, size, error);
    if (!direction)
        return false;
    Expr *derivatives = ARENA_NEW(&stepper->arena, Expr, size);
    if (stepper->arena.failed)
        return error_no_memory(error);
    expr_differentiate_along(graph, problem->rates, size, problem->state, direction, size,
                             derivatives);
    gauss->derivative =
        stepper_build_kernel(stepper, problem, direction, size, derivatives, size, error);
    return gauss->derivative != NULL;
}

static bool prepare(Stepper *stepper, Graph *graph, const Problem *problem, Error *error)
{
    Arena *arena = &stepper->arena;
    const size_t size = problem->size, unknowns = STAGES * size;
    Gauss *gauss = stepper->workspace = ARENA_NEW(arena, Gauss, 1);
    if (!gauss)
        return error_no_memory(error);
    gauss->arguments = ARENA_NEW(arena, double, problem_argument_count(problem) + size);
    gauss->column = ARENA_NEW(arena, double, size);
    gauss->matrix = ARENA_NEW(arena, double, unknowns *unknowns);
    gauss->swaps = ARENA_NEW(arena, size_t, unknowns);
    gauss->offsets = ARENA_NEW(arena, double, unknowns);
    gauss->correction = ARENA_NEW(arena, double, unknowns);
    gauss->sizes = ARENA_NEW(arena, double, unknowns);
    gauss->row_scales = ARENA_NEW(arena, double, unknowns);
    const KernelSpec rates = problem_spec(problem, arena);
    if (arena->failed)
        return error_no_memory(error);
    Branches *branches;
    if (!branches_build(&branches, &rates, BRANCHES_OTHERS, error))
        return false;
    gauss->can_jump = branches_can_jump(branches);
    branches_destroy(branches);
    return build_derivative(stepper, graph, problem, error);
}

static void release(Stepper *stepper)
{
    const Gauss *gauss = stepper->workspace;
    kernel_destroy(gauss->derivative);
}

static void place_stage(const Stepper *stepper, size_t stage, double *state)
{
    const Gauss *gauss = stepper->workspace;
    for (size_t i = 0; i < stepper->size; i++)
        state[i] = stepper->start.state[i] + gauss->offsets[stage * stepper->size + i];
}

/* Fills in the columns of Newton's matrix that belong to one entry of one stage. */
static void fill_column(const Stepper *stepper, size_t stage, size_t entry, double h)
{
    Gauss *gauss = stepper->workspace;
    const size_t size = stepper->size, unknowns = STAGES * size, column = stage * size + entry;
    double *direction = gauss->arguments + 1 + size + stepper->held_count;
    direction[entry] = 1;
    kernel_run(gauss->derivative, gauss->arguments, gauss->column);
    direction[entry] = 0;
    for (size_t i = 0; i < size; i++) {
        /* At a cusp, Newton's method does without the derivative. */
        const double slope = isfinite(gauss->column[i]) ? h * gauss->column[i] : 0;
        for (size_t other = 0; other < STAGES; other++) {
            const size_t row = other * size + i;
            gauss->matrix[row * unknowns + column] =
                (row == column) - coupling[other][stage] * slope;
        }
    }
}

/* Divides each equation by the size of its terms (Skeel), so that units do not choose the pivots. A
 * second pass reaches the entries that start from rest. */
static void scale_rows(const Stepper *stepper, double h)
{
    const Gauss *gauss = stepper->workspace;
    const size_t size = stepper->size, unknowns = STAGES * size;
    for (size_t i = 0; i < size; i++)
        gauss->sizes[i] = gauss->sizes[size + i] =
            fabs(stepper->start.state[i]) + h * fabs(stepper->start.results[i]);
    for (size_t pass = 0; pass < 2; pass++)
        for (size_t row = 0; row < unknowns; row++) {
            double sum = 0;
            for (size_t j = 0; j < unknowns; j++)
                sum += fabs(gauss->matrix[row * unknowns + j]) * gauss->sizes[j];
            gauss->row_scales[row] = gauss->is_scaled && isnormal(sum) ? 1 / sum : 1;
            if (gauss->sizes[row] == 0)
                gauss->sizes[row] = sum;
        }
    for (size_t row = 0; row < unknowns; row++)
        for (size_t j = 0; j < unknowns; j++)
            gauss->matrix[row * unknowns + j] *= gauss->row_scales[row];
}

static bool factor_matrix(const Stepper *stepper, double h)
{
    Gauss *gauss = stepper->workspace;
    const size_t size = stepper->size;
    memcpy(gauss->arguments + 1 + size, stepper->start.held, stepper->held_count * sizeof(double));
    for (size_t stage = 0; stage < STAGES; stage++) {
        gauss->arguments[0] = *stepper->start.time + nodes[stage] * h;
        place_stage(stepper, stage, gauss->arguments + 1);
        for (size_t entry = 0; entry < size; entry++)
            fill_column(stepper, stage, entry, h);
    }
    scale_rows(stepper, h);
    if (!lu_factor(gauss->matrix, STAGES * size, gauss->swaps))
        return false;
    /* The determinant is close to 1 unless some motion is faster than the step. */
    double log_determinant = 0;
    for (size_t i = 0; i < STAGES * size; i++)
        log_determinant += log(fabs(gauss->matrix[i * STAGES * size + i] / gauss->row_scales[i]));
    gauss->stiff = log_determinant > log(2);
    return true;
}

/* Leaves in `correction` what the stages' equations lack. */
static void find_residuals(Stepper *stepper, double h)
{
    const Gauss *gauss = stepper->workspace;
    const size_t size = stepper->size;
    const double *slopes[STAGES];
    for (size_t stage = 0; stage < STAGES; stage++) {
        place_stage(stepper, stage, stage_state(stepper));
        slopes[stage] = stage_evaluate(stepper, nodes[stage] * h, stage);
    }
    for (size_t stage = 0; stage < STAGES; stage++)
        for (size_t i = 0; i < size; i++)
            gauss->correction[stage * size + i] =
                h * (coupling[stage][0] * slopes[0][i] + coupling[stage][1] * slopes[1][i]) -
                gauss->offsets[stage * size + i];
}

static bool holds_to_rounding(Stepper *stepper, double h)
{
    const Gauss *gauss = stepper->workspace;
    find_residuals(stepper, h);
    const double *noise = rate_noise_at(stepper, stepper->stage[0], stage_state(stepper));
    for (size_t j = 0; j < STAGES * stepper->size; j++)
        if (!(fabs(gauss->correction[j]) <=
              ROUNDINGS * (h * noise[j < stepper->size ? j : j - stepper->size] +
                           DBL_EPSILON * fabs(gauss->offsets[j]))))
            return false;
    return true;
}

/* One iteration. Returns the size of its correction, relative to each entry's own. */
static double correct_stages(Stepper *stepper, double h)
{
    const Gauss *gauss = stepper->workspace;
    const size_t size = stepper->size;
    find_residuals(stepper, h);
    for (size_t j = 0; j < STAGES * size; j++)
        gauss->correction[j] *= gauss->row_scales[j];
    lu_solve(gauss->matrix, STAGES * size, gauss->swaps, gauss->correction);
    for (size_t j = 0; j < STAGES * size; j++)
        gauss->offsets[j] += gauss->correction[j];
    double total = 0;
    for (size_t i = 0; i < size; i++)
        total += (fabs(gauss->correction[i]) + fabs(gauss->correction[size + i])) /
                 (fabs(stepper->start.state[i]) + fabs(gauss->offsets[i]) +
                  fabs(gauss->offsets[size + i]) + DBL_MIN / DBL_EPSILON);
    return total;
}

static bool solve_stages(Stepper *stepper, double h, bool is_scaled)
{
    Gauss *gauss = stepper->workspace;
    gauss->is_scaled = is_scaled;
    memset(gauss->offsets, 0, STAGES * stepper->size * sizeof(double));
    if (!factor_matrix(stepper, h))
        return false;
    double previous = correct_stages(stepper, h), early = previous;
    for (int iteration = 1; iteration < MAX_ITERATIONS && isfinite(previous); iteration++) {
        const double size = correct_stages(stepper, h);
        if (size <= DBL_EPSILON || (size < NOISE && size >= previous))
            return true;
        if (size > SLOW_CONVERGENCE * previous && size >= NOISE) {
            if (holds_to_rounding(stepper, h))
                return true;
            if (!factor_matrix(stepper, h))
                return false;
        }
        early = iteration == 1 ? early + size : early;
        previous = size;
    }
    /* A stage that falls on a jump has no solution, and either side is as good as the step. */
    return previous < NOISE || (gauss->can_jump && previous <= 4 * early);
}

static bool advance(Stepper *stepper, double h)
{
    /* An entry that is mere rounding, as in what is held still, can mislead the scaling. */
    if (!solve_stages(stepper, h, true) && !solve_stages(stepper, h, false))
        return false;
    /* Stiffness would magnify the stages' errors in their slopes, so these are not used. */
    const Gauss *gauss = stepper->workspace;
    for (size_t i = 0; i < stepper->size; i++)
        stepper->end.change[i] = ROOT_3 * (gauss->offsets[stepper->size + i] - gauss->offsets[i]);
    return true;
}

/* For the same reason a stiff step gives the parabola through its stages, not Hermite's cubic. */
static void expand(Stepper *stepper, double h)
{
    const Gauss *gauss = stepper->workspace;
    const size_t size = stepper->size;
    if (!gauss->stiff) {
        trial_expand_hermite(stepper, h);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        const double bend =
            3 * (stepper->end.change[i] - gauss->offsets[i] - gauss->offsets[size + i]);
        stepper->coefficients[size + i] = stepper->end.change[i] - bend;
        stepper->coefficients[2 * size + i] = bend;
        stepper->coefficients[3 * size + i] = 0;
    }
}

static const Scheme scheme = {.stage_count = STAGES,
                              .degree = 3,
                              .prepare = prepare,
                              .release = release,
                              .advance = advance,
                              .expand = expand};

const Method method_gauss4 = {.name = "gauss4",
                              .summary = "implicit Gauss-Legendre, for stiff models",
                              .order = 4,
                              .scheme = &scheme};
