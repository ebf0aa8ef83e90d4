/* The separated form, as in Kelly, "An Introduction to Trajectory Optimization" (SIAM Review,
 * 2017): the middles of the segments are variables too, which keeps the Hessian block diagonal. */
#include "plan/collocation.h"

#include "config.h"

#ifdef HAVE_IPOPT

#include <IpStdCInterface.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"

enum { DEFECTS = 2, NODES = 3 };

/* Ipopt turns to restoring feasibility when it is stuck. A search that needs more iterations of
 * that has seldom anywhere to go, and would take a hundred to find that out. */
enum { MAX_RESTORING_ITERATIONS = 12 };

/* A segment's two defects weigh the states, and the rates times its length, at its three points.
 * The first puts the middle on the Hermite cubic, and the second is Simpson's rule. */
static const double state_weights[DEFECTS][NODES] = {{-0.5, 1, -0.5}, {-1, 0, 1}};
static const double rate_weights[DEFECTS][NODES] = {{-1.0 / 8, 0, 1.0 / 8},
                                                    {-1.0 / 6, -4.0 / 6, -1.0 / 6}};

typedef struct {
    Transfer *transfer;
    Dynamics *dynamics;
    Trajectory *trajectory; /* at the last point that Ipopt asked about */
    size_t size, width, point_count;
    double *slopes; /* the Jacobian's entries at every point */
    double *multipliers;
    SolveEffort effort;
    size_t iterations, restoring_iterations;
} Program;

static size_t defect_index(const Program *program, size_t segment, size_t defect)
{
    return (segment * DEFECTS + defect) * program->size;
}

static Bool all_finite(Number *values, Index count)
{
    return isfinite(linear_largest(values, (size_t)count)) ? TRUE : FALSE;
}

static Program *move_to(UserDataPtr data, const Number *variables, Bool is_new)
{
    Program *program = data;
    if (is_new && variables) {
        memcpy(program->trajectory->points, variables,
               program->point_count * program->width * sizeof(double));
        trajectory_update(program->trajectory, program->transfer);
    }
    return program;
}

static double weight_of_rate(const Program *program, size_t segment, size_t defect, size_t node)
{
    return rate_weights[defect][node] * trajectory_length(program->trajectory, segment);
}

static Bool evaluate_cost(Index count, Number *variables, Bool is_new, Number *cost,
                          UserDataPtr data)
{
    (void)count;
    *cost = move_to(data, variables, is_new)->trajectory->cost;
    return all_finite(cost, 1);
}

static double cost_curvature(const Program *program, size_t point, size_t entry)
{
    return entry < program->size ? 0 : 2 * trajectory_weight(program->trajectory, point);
}

static Bool evaluate_gradient(Index count, Number *variables, Bool is_new, Number *gradient,
                              UserDataPtr data)
{
    const Program *program = move_to(data, variables, is_new);
    for (size_t i = 0; i < (size_t)count; i++)
        gradient[i] =
            cost_curvature(program, i / program->width, i % program->width) * variables[i];
    return TRUE;
}

static Bool evaluate_defects(Index count, Number *variables, Bool is_new, Index defect_count,
                             Number *defects, UserDataPtr data)
{
    (void)count;
    const Program *program = move_to(data, variables, is_new);
    const double *rates = program->trajectory->rates;
    for (size_t k = 0; k < (size_t)defect_count; k++) {
        size_t i = k % program->size, defect = k / program->size % DEFECTS;
        size_t segment = k / program->size / DEFECTS, first = 2 * segment;
        defects[k] = 0;
        for (size_t node = 0; node < NODES; node++)
            defects[k] +=
                state_weights[defect][node] * variables[(first + node) * program->width + i] +
                weight_of_rate(program, segment, defect, node) *
                    rates[(first + node) * program->size + i];
    }
    return all_finite(defects, defect_count);
}

/* Writes the positions or the values of the defects' Jacobian, or neither, and counts them. */
static size_t walk_jacobian(const Program *program, Index *rows, Index *columns, Number *values)
{
    const Jacobian *pattern = &program->dynamics->jacobian_pattern;
    size_t count = 0;
    for (size_t block = 0; block < program->trajectory->segments * DEFECTS * NODES; block++) {
        size_t node = block % NODES, defect = block / NODES % DEFECTS;
        size_t segment = block / NODES / DEFECTS, point = 2 * segment + node;
        double rate_weight = weight_of_rate(program, segment, defect, node);
        for (size_t e = 0; e < pattern->count; e++) {
            JacobianEntry entry = pattern->entries[e];
            bool is_diagonal = entry.row == entry.column;
            if (rate_weight == 0 && !is_diagonal)
                continue;
            if (values) {
                values[count] = rate_weight * program->slopes[point * pattern->count + e] +
                                (is_diagonal ? state_weights[defect][node] : 0);
            } else if (rows) {
                rows[count] = (Index)(defect_index(program, segment, defect) + entry.row);
                columns[count] = (Index)(point * program->width + entry.column);
            }
            count++;
        }
    }
    return count;
}

static Bool evaluate_jacobian(Index count, Number *variables, Bool is_new, Index defect_count,
                              Index entry_count, Index *rows, Index *columns, Number *values,
                              UserDataPtr data)
{
    (void)count, (void)defect_count;
    const Program *program = move_to(data, variables, is_new);
    for (size_t p = 0; values && p < program->point_count; p++)
        dynamics_jacobian(program->dynamics, program->trajectory->times[p],
                          variables + p * program->width,
                          program->slopes + p * program->dynamics->jacobian_pattern.count);
    walk_jacobian(program, rows, columns, values);
    return values ? all_finite(values, entry_count) : TRUE;
}

/* The multiplier of each rate at a point, from the one or two segments that it lies in. */
static void gather_multipliers(const Program *program, size_t point, const Number *of_defects)
{
    memset(program->multipliers, 0, program->size * sizeof(double));
    for (size_t node = point % 2; node < NODES && node <= point; node += 2) {
        size_t segment = (point - node) / 2;
        for (size_t defect = 0; segment < program->trajectory->segments && defect < DEFECTS;
             defect++)
            linear_add_scaled(program->multipliers, weight_of_rate(program, segment, defect, node),
                              of_defects + defect_index(program, segment, defect), program->size);
    }
}

static Bool evaluate_hessian(Index count, Number *variables, Bool is_new, Number cost_factor,
                             Index defect_count, Number *multipliers, Bool are_new,
                             Index entry_count, Index *rows, Index *columns, Number *values,
                             UserDataPtr data)
{
    (void)count, (void)defect_count, (void)are_new;
    const Program *program = move_to(data, variables, is_new);
    const Jacobian *pattern = &program->dynamics->hessian_pattern;
    for (size_t p = 0; p < program->point_count; p++) {
        size_t first = p * pattern->count;
        if (values) {
            gather_multipliers(program, p, multipliers);
            dynamics_hessian(program->dynamics, program->trajectory->times[p],
                             variables + p * program->width, program->multipliers, values + first);
        }
        for (size_t e = 0; e < pattern->count; e++) {
            JacobianEntry entry = pattern->entries[e];
            if (!values) {
                rows[first + e] = (Index)(p * program->width + entry.row);
                columns[first + e] = (Index)(p * program->width + entry.column);
            } else if (entry.row == entry.column) {
                values[first + e] += cost_factor * cost_curvature(program, p, entry.row);
            }
        }
    }
    return values ? all_finite(values, entry_count) : TRUE;
}

static Bool should_go_on(Index is_restoring, Index iteration, Number cost, Number defect,
                         Number slope, Number barrier, Number step, Number shift, Number dual_share,
                         Number share, Index trials, UserDataPtr data)
{
    (void)cost, (void)defect, (void)slope, (void)barrier, (void)step, (void)shift;
    (void)dual_share, (void)share, (void)trials;
    Program *program = data;
    program->iterations = (size_t)iteration;
    program->restoring_iterations += is_restoring != 0;
    return program->effort != SOLVE_SEARCH ||
           program->restoring_iterations <= MAX_RESTORING_ITERATIONS;
}

static void fill_bounds(const Program *program, double *low, double *high)
{
    const Transfer *transfer = program->transfer;
    for (size_t p = 0; p < program->point_count; p++) {
        memcpy(low + p * program->width, transfer->low, program->width * sizeof(double));
        memcpy(high + p * program->width, transfer->high, program->width * sizeof(double));
    }
    size_t last = (program->point_count - 1) * program->width;
    for (size_t i = 0; i < program->size; i++) {
        low[i] = high[i] = transfer->start[i];
        if (transfer->end_is_fixed[i])
            low[last + i] = high[last + i] = transfer->end[i];
    }
}

static void set_options(IpoptProblem problem, const Program *program)
{
    AddIpoptStrOption(problem, "option_file_name", "");
    AddIpoptStrOption(problem, "sb", "yes");
    AddIpoptIntOption(problem, "print_level", 0);
    AddIpoptNumOption(problem, "bound_relax_factor", 0);
    /* For banded systems as small as these, both save time and lose nothing. */
    AddIpoptIntOption(problem, "min_refinement_steps", 0);
    AddIpoptIntOption(problem, "mumps_pivot_order", 0);
    if (program->effort != SOLVE_POLISH) {
        AddIpoptNumOption(problem, "tol", 1e-4);
        AddIpoptIntOption(problem, "max_iter", 150);
    } else {
        /* A small barrier, and a start hard by the bounds, keep it at the minimum that it has. */
        AddIpoptNumOption(problem, "mu_init", 1e-6);
        AddIpoptNumOption(problem, "bound_push", 1e-5);
        AddIpoptNumOption(problem, "bound_frac", 1e-5);
        AddIpoptNumOption(problem, "tol", 1e-9);
        AddIpoptNumOption(problem, "constr_viol_tol", 1e-10);
        AddIpoptNumOption(problem, "acceptable_constr_viol_tol", 1e-8);
        AddIpoptIntOption(problem, "max_iter", 200);
    }
    AddIpoptNumOption(problem, "obj_scaling_factor", 1 / program->transfer->usual_cost);
}

static bool run_ipopt(Arena *arena, Program *program, SolveResult *result, Error *error)
{
    size_t count = program->point_count * program->width;
    size_t defect_count = defect_index(program, program->trajectory->segments, 0);
    double *variables = arena_duplicate(arena, program->trajectory->points, count, sizeof(double));
    double *low = ARENA_NEW(arena, double, count), *high = ARENA_NEW(arena, double, count);
    double *zeros = ARENA_NEW(arena, double, defect_count);
    double *defects = ARENA_NEW(arena, double, defect_count);
    if (arena->failed)
        return error_no_memory(error);
    fill_bounds(program, low, high);
    IpoptProblem problem = CreateIpoptProblem(
        (Index)count, low, high, (Index)defect_count, zeros, zeros,
        (Index)walk_jacobian(program, NULL, NULL, NULL),
        (Index)(program->point_count * program->dynamics->hessian_pattern.count), 0, evaluate_cost,
        evaluate_defects, evaluate_gradient, evaluate_jacobian, evaluate_hessian);
    if (!problem)
        return error_no_memory(error);
    set_options(problem, program);
    SetIntermediateCallback(problem, should_go_on);
    enum ApplicationReturnStatus status =
        IpoptSolve(problem, variables, NULL, NULL, NULL, NULL, NULL, program);
    FreeIpoptProblem(problem);
    bool is_finite =
        evaluate_defects((Index)count, variables, TRUE, (Index)defect_count, defects, program);
    *result =
        (SolveResult){.solved = status == Solve_Succeeded || status == Solved_To_Acceptable_Level,
                      .defect = is_finite ? 0 : INFINITY,
                      .work = program->iterations * program->trajectory->segments};
    for (size_t k = 0; is_finite && k < defect_count; k++)
        result->defect += fabs(defects[k]);
    return status != Insufficient_Memory || error_no_memory(error);
}

bool collocation_solve(Transfer *transfer, Trajectory *trajectory, SolveEffort effort,
                       SolveResult *result, Error *error)
{
    Arena arena = {0};
    Dynamics *dynamics = &transfer->dynamics;
    size_t point_count = trajectory_point_count(trajectory);
    Program program = {
        .transfer = transfer,
        .dynamics = dynamics,
        .trajectory = trajectory,
        .size = dynamics->state_size,
        .width = dynamics->width,
        .point_count = point_count,
        .effort = effort,
        .slopes = ARENA_NEW(&arena, double, (point_count * dynamics->jacobian_pattern.count)),
        .multipliers = ARENA_NEW(&arena, double, dynamics->state_size)};
    bool done = run_ipopt(&arena, &program, result, error);
    arena_free(&arena);
    return done;
}

#else

bool collocation_solve(Transfer *transfer, Trajectory *trajectory, SolveEffort effort,
                       SolveResult *result, Error *error)
{
    (void)transfer, (void)trajectory, (void)effort;
    *result = (SolveResult){0};
    return error_set(error, ERROR_FAILED,
                     "this needs Ipopt: install coinor-libipopt-dev, and build pendula again");
}

#endif
