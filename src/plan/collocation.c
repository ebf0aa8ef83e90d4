#include "plan/collocation.h"

#include "config.h"

#ifdef HAVE_IPOPT

#include <IpStdCInterface.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "plan/transcription.h"

typedef struct {
    Transcription program;
    Evaluation evaluation;
    double *values, *gradient; /* room for what Ipopt did not ask for */
    double share;
    SolveReport *report;
    Error *error;
} Collocation;

static Bool all_finite(double *values, int count)
{
    return isfinite(linear_largest(values, (size_t)count)) ? TRUE : FALSE;
}

static Bool give_cost(int count, double *variables, Bool is_new, double *cost, UserDataPtr data)
{
    (void)count, (void)is_new;
    Collocation *collocation = data;
    *cost = evaluate_conditions(&collocation->evaluation, variables, 0, NULL);
    return all_finite(cost, 1);
}

static Bool give_gradient(int count, double *variables, Bool is_new, double *gradient,
                          UserDataPtr data)
{
    (void)is_new;
    Collocation *collocation = data;
    evaluate_slopes(&collocation->evaluation, variables, 0, gradient, NULL);
    return all_finite(gradient, count);
}

static Bool give_conditions(int count, double *variables, Bool is_new, int condition_count,
                            double *values, UserDataPtr data)
{
    (void)count, (void)is_new;
    Collocation *collocation = data;
    evaluate_conditions(&collocation->evaluation, variables, (size_t)condition_count, values);
    return all_finite(values, condition_count);
}

static Bool give_jacobian(int count, double *variables, Bool is_new, int condition_count,
                          int entry_count, int *rows, int *columns, double *values,
                          UserDataPtr data)
{
    (void)count, (void)is_new;
    Collocation *collocation = data;
    const Transcription *program = &collocation->program;
    if (values) {
        evaluate_slopes(&collocation->evaluation, variables, program->exact_count,
                        collocation->gradient, values);
        return all_finite(values, entry_count);
    }
    for (int k = 0; k < condition_count; k++)
        for (size_t e = program->first_term[k]; e < program->first_term[k + 1]; e++) {
            rows[e] = k;
            columns[e] = (int)program->terms[e].variable;
        }
    return TRUE;
}

static Bool give_hessian(int count, double *variables, Bool is_new, double cost_factor,
                         int condition_count, double *multipliers, Bool are_new, int entry_count,
                         int *rows, int *columns, double *values, UserDataPtr data)
{
    (void)count, (void)is_new, (void)are_new;
    Collocation *collocation = data;
    const Dynamics *dynamics = &collocation->program.transfer->dynamics;
    if (values) {
        evaluate_curvatures(&collocation->evaluation, variables, cost_factor,
                            (size_t)condition_count, multipliers);
        memcpy(values, collocation->evaluation.curvatures, (size_t)entry_count * sizeof *values);
        return all_finite(values, entry_count);
    }
    for (size_t e = 0; e < (size_t)entry_count; e++) {
        const size_t first = e / dynamics->curvatures.count * dynamics->width;
        const JacobianEntry at = dynamics->curvatures.entries[e % dynamics->curvatures.count];
        rows[e] = (int)(first + at.row);
        columns[e] = (int)(first + at.column);
    }
    return TRUE;
}

static Bool should_go_on(int is_restoring, int iteration, double cost, double defect, double slope,
                         double barrier, double step, double shift, double dual_share, double share,
                         int trials, UserDataPtr data)
{
    (void)is_restoring, (void)iteration, (void)cost, (void)defect, (void)slope, (void)barrier;
    (void)step, (void)shift, (void)dual_share, (void)share, (void)trials;
    Collocation *collocation = data;
    collocation->report->work += collocation->program.mesh->segments;
    return plan_report(collocation->program.transfer->request, collocation->share,
                       collocation->error);
}

static void set_options(IpoptProblem problem, SolveEffort effort, bool is_hurried)
{
    AddIpoptStrOption(problem, "option_file_name", "");
    AddIpoptStrOption(problem, "sb", "yes");
    AddIpoptIntOption(problem, "print_level", 0);
    AddIpoptNumOption(problem, "bound_relax_factor", 0);
    AddIpoptStrOption(problem, "nlp_scaling_method", "user-scaling");
    /* For banded systems as small as these, these save time and lose nothing. */
    AddIpoptIntOption(problem, "min_refinement_steps", 0);
    AddIpoptIntOption(problem, "mumps_pivot_order", 0);
    AddIpoptIntOption(problem, "mumps_permuting_scaling", 0);
    AddIpoptIntOption(problem, "mumps_scaling", 0);
    AddIpoptIntOption(problem, "max_iter", is_hurried ? 40 : 150);
    if (effort == SOLVE_ROUGHLY) {
        AddIpoptNumOption(problem, "tol", 1e-5);
        return;
    }
    /* A small barrier, and a start hard by the bounds, keep it at the minimum that it has. */
    AddIpoptNumOption(problem, "mu_init", 1e-6);
    AddIpoptStrOption(problem, "bound_mult_init_method", "mu-based");
    AddIpoptNumOption(problem, "bound_push", 1e-4);
    AddIpoptNumOption(problem, "bound_frac", 1e-4);
    AddIpoptNumOption(problem, "constr_mult_init_max", 1e10);
    AddIpoptNumOption(problem, "tol", 1e-8);
    AddIpoptNumOption(problem, "acceptable_tol", 1e-6);
    AddIpoptIntOption(problem, "acceptable_iter", 5);
}

/* The variables and the conditions come to about 1, and the cost, which all share, to 10. */
static void set_scaling(IpoptProblem problem, Collocation *collocation, double cost)
{
    const Transcription *program = &collocation->program;
    const Transfer *transfer = program->transfer;
    const Scales *scales = &transfer->scales;
    const double least_share = 1e-3; /* of the usual cost, for a plan that costs nothing */
    const double usual = scales->functions[transfer->dynamics.at.cost] / scales->swing_rate;
    for (size_t i = 0; i < program->variable_count; i++)
        collocation->gradient[i] = 1 / scales->entries[i % transfer->dynamics.width];
    for (size_t k = 0; k < program->exact_count; k++) {
        const Condition *condition = &program->conditions[k];
        collocation->values[k] =
            (condition->kind == CONDITION_DEFECT ? condition->span : 1) / condition->size;
    }
    SetIpoptProblemScaling(problem, 10 / fmax(fabs(cost), least_share * usual),
                           collocation->gradient, collocation->values);
}

static bool run_ipopt(Arena *arena, Collocation *collocation, Trajectory *trajectory,
                      SolveEffort effort, SolveResult *result, Error *error)
{
    Transcription *program = &collocation->program;
    const size_t count = program->exact_count;
    double *low = ARENA_NEW(arena, double, count), *high = ARENA_NEW(arena, double, count);
    collocation->values = ARENA_NEW(arena, double, count);
    collocation->gradient = ARENA_NEW(arena, double, program->variable_count);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t k = 0; k < count; k++) {
        low[k] = program->conditions[k].low;
        high[k] = program->conditions[k].high;
    }
    IpoptProblem problem = CreateIpoptProblem(
        (int)program->variable_count, program->low, program->high, (int)count, low, high,
        (int)program->first_term[count],
        (int)(program->point_count * program->transfer->dynamics.curvatures.count), 0, give_cost,
        give_conditions, give_gradient, give_jacobian, give_hessian);
    if (!problem)
        return error_no_memory(error);
    set_options(problem, effort, program->transfer->request->is_hurried);
    set_scaling(problem, collocation,
                evaluate_conditions(&collocation->evaluation, trajectory->points, 0, NULL));
    SetIntermediateCallback(problem, should_go_on);
    const enum ApplicationReturnStatus status =
        IpoptSolve(problem, trajectory->points, NULL, NULL, NULL, NULL, NULL, collocation);
    FreeIpoptProblem(problem);
    if (status == Solve_Succeeded || status == Solved_To_Acceptable_Level)
        *result = SOLVE_SOLVED;
    else
        *result = status == Infeasible_Problem_Detected ? SOLVE_INFEASIBLE : SOLVE_FAILED;
    return status != User_Requested_Stop &&
           (status != Insufficient_Memory || error_no_memory(error));
}

bool collocation_is_available(Error *error)
{
    (void)error;
    return true;
}

bool collocation_solve(Transfer *transfer, Trajectory *trajectory, SolveEffort effort, double share,
                       SolveReport *report, Error *error)
{
    Arena arena = {0};
    Collocation collocation = {.share = share, .report = report, .error = error};
    bool done = transcription_build(&arena, transfer, trajectory, &collocation.program, error);
    if (done) {
        collocation.evaluation =
            evaluation_create(&arena, &collocation.program, &transfer->evaluator);
        done = run_ipopt(&arena, &collocation, trajectory, effort, &report->result, error);
        trajectory_update(trajectory, transfer);
    }
    arena_free(&arena);
    return done;
}

#else

bool collocation_is_available(Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "this needs Ipopt: install coinor-libipopt-dev, and build pendula again");
}

bool collocation_solve(Transfer *transfer, Trajectory *trajectory, SolveEffort effort, double share,
                       SolveReport *report, Error *error)
{
    (void)transfer, (void)trajectory, (void)effort, (void)share;
    report->result = SOLVE_FAILED;
    return collocation_is_available(error);
}

#endif
