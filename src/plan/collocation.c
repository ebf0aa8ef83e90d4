#include "plan/collocation.h"

#include "config.h"

#ifdef HAVE_IPOPT

#include <IpStdCInterface.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "plan/transcription.h"

/* One of Ipopt's constraints. */
typedef struct {
    size_t condition, part;
} ConditionPart;

typedef struct {
    Transcription program;
    Evaluation evaluation;
    ConditionPart *rows;
    size_t row_count, entry_count; /* the second of the Jacobian */
    Quad *variables, *values, *gradient, *terms;
    double share;
    SolveReport *report;
    Error *error;
} Collocation;

static Bool all_finite(double *values, int count)
{
    return isfinite(linear_largest(values, (size_t)count)) ? TRUE : FALSE;
}

static const Quad *load(Collocation *collocation, const double *points)
{
    transcription_load(&collocation->program, points, collocation->variables);
    return collocation->variables;
}

static Bool give_cost(int count, double *points, Bool is_new, double *cost, UserDataPtr data)
{
    (void)count, (void)is_new;
    Collocation *collocation = data;
    *cost = evaluate_conditions(&collocation->evaluation, load(collocation, points), 0, NULL);
    return all_finite(cost, 1);
}

static Bool give_gradient(int count, double *points, Bool is_new, double *gradient,
                          UserDataPtr data)
{
    (void)is_new;
    Collocation *collocation = data;
    evaluate_slopes(&collocation->evaluation, load(collocation, points), 0, collocation->gradient,
                    NULL);
    transcription_store(&collocation->program, collocation->gradient, gradient);
    return all_finite(gradient, count);
}

static Bool give_conditions(int count, double *points, Bool is_new, int row_count, double *values,
                            UserDataPtr data)
{
    (void)count, (void)is_new;
    Collocation *collocation = data;
    evaluate_conditions(&collocation->evaluation, load(collocation, points),
                        collocation->program.exact_count, collocation->values);
    for (int k = 0; k < row_count; k++)
        values[k] = collocation->values[collocation->rows[k].condition][collocation->rows[k].part];
    return all_finite(values, row_count);
}

static Bool give_jacobian(int count, double *points, Bool is_new, int row_count, int entry_count,
                          int *rows, int *columns, double *values, UserDataPtr data)
{
    (void)count, (void)is_new;
    Collocation *collocation = data;
    const Transcription *program = &collocation->program;
    if (values)
        evaluate_slopes(&collocation->evaluation, load(collocation, points), program->exact_count,
                        collocation->gradient, collocation->terms);
    for (int k = 0, at = 0; k < row_count; k++) {
        const Condition *condition = &program->conditions[collocation->rows[k].condition];
        const size_t part = collocation->rows[k].part;
        const size_t first = transcription_place(
            program, condition->first_point * program->transfer->dynamics.width, part);
        for (size_t e = 0; e < condition->form->term_count; e++, at++)
            if (values) {
                values[at] = collocation->terms[condition->first_term + e][part];
            } else {
                rows[at] = k;
                columns[at] = (int)(first + condition->form->terms[e].variable);
            }
    }
    return values ? all_finite(values, entry_count) : TRUE;
}

/* A point that two parts share has its entries twice, and Ipopt adds them. */
static Bool give_hessian(int count, double *points, Bool is_new, double cost_factor, int row_count,
                         double *multipliers, Bool are_new, int entry_count, int *rows,
                         int *columns, double *values, UserDataPtr data)
{
    (void)count, (void)is_new, (void)are_new;
    Collocation *collocation = data;
    const Transcription *program = &collocation->program;
    const Dynamics *dynamics = &program->transfer->dynamics;
    if (values) {
        if (!all_finite(multipliers, row_count))
            return FALSE;
        memset(collocation->values, 0, program->exact_count * sizeof(Quad));
        for (int k = 0; k < row_count; k++)
            collocation->values[collocation->rows[k].condition][collocation->rows[k].part] =
                multipliers[k];
        evaluate_curvatures(&collocation->evaluation, load(collocation, points), cost_factor,
                            program->exact_count, collocation->values);
        memcpy(values, collocation->evaluation.curvatures, (size_t)entry_count * sizeof *values);
        return all_finite(values, entry_count);
    }
    for (size_t k = 0; k < (size_t)entry_count; k++) {
        const size_t e = k / PARTS, point = e / dynamics->curvatures.count;
        const size_t first = transcription_place(program, point * dynamics->width, k % PARTS);
        const JacobianEntry at = dynamics->curvatures.entries[e % dynamics->curvatures.count];
        rows[k] = (int)(first + at.row);
        columns[k] = (int)(first + at.column);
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

static void set_options(IpoptProblem problem, SolveEffort effort, const Transcription *program)
{
    /* It has fewer iterations on a large mesh, where each takes longer. */
    const double most_work = 3e4, most = program->transfer->request->is_hurried ? 40 : 150;
    const double iterations = fmin(most, most_work / (double)program->mesh->segments);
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
    AddIpoptIntOption(problem, "max_iter", (int)ceil(iterations));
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
static bool set_scaling(Arena *arena, IpoptProblem problem, Collocation *collocation)
{
    const Transcription *program = &collocation->program;
    const Transfer *transfer = program->transfer;
    const Scales *scales = &transfer->scales;
    const size_t count = trajectory_point_count(program->mesh) * transfer->dynamics.width;
    double *of_points = ARENA_NEW(arena, double, count);
    double *of_rows = ARENA_NEW(arena, double, collocation->row_count);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < count; i++)
        of_points[i] = 1 / scales->entries[i % transfer->dynamics.width];
    for (size_t k = 0; k < collocation->row_count; k++) {
        const ConditionForm *form = program->conditions[collocation->rows[k].condition].form;
        of_rows[k] = (form->kind == CONDITION_DEFECT ? scales->swing_rate : 1) / form->size;
    }
    const double least_share = 1e-3; /* of the usual cost, for a plan that costs nothing */
    const double usual = scales->functions[transfer->dynamics.at.cost] / scales->swing_rate;
    const double cost = evaluate_conditions(&collocation->evaluation,
                                            load(collocation, program->mesh->points), 0, NULL);
    SetIpoptProblemScaling(problem, 10 / fmax(fabs(cost), least_share * usual), of_points, of_rows);
    return true;
}

/* NULL without memory. */
static IpoptProblem create_problem(Arena *arena, Collocation *collocation)
{
    Transcription *program = &collocation->program;
    const Dynamics *dynamics = &program->transfer->dynamics;
    const size_t most = PARTS * program->exact_count;
    double *low = ARENA_NEW(arena, double, most), *high = ARENA_NEW(arena, double, most);
    collocation->rows = ARENA_NEW(arena, ConditionPart, most);
    collocation->variables = quads_create(arena, program->variable_count);
    collocation->gradient = quads_create(arena, program->variable_count);
    collocation->values = quads_create(arena, program->exact_count);
    collocation->terms = quads_create(arena, program->term_count);
    if (arena->failed)
        return NULL;
    for (size_t part = 0; part < PARTS; part++)
        for (size_t k = 0; k < program->exact_count; k++) {
            const Condition *condition = &program->conditions[k];
            if (condition->span[part] == 0)
                continue;
            low[collocation->row_count] = condition->form->low;
            high[collocation->row_count] = condition->form->high;
            collocation->rows[collocation->row_count++] = (ConditionPart){k, part};
            collocation->entry_count += condition->form->term_count;
        }
    return CreateIpoptProblem(
        (int)(trajectory_point_count(program->mesh) * dynamics->width), program->low, program->high,
        (int)collocation->row_count, low, high, (int)collocation->entry_count,
        (int)(PARTS * program->point_count * dynamics->curvatures.count), 0, give_cost,
        give_conditions, give_gradient, give_jacobian, give_hessian);
}

static bool run_ipopt(Arena *arena, Collocation *collocation, Trajectory *trajectory,
                      SolveEffort effort, SolveResult *result, Error *error)
{
    IpoptProblem problem = create_problem(arena, collocation);
    if (!problem)
        return error_no_memory(error);
    if (!set_scaling(arena, problem, collocation)) {
        FreeIpoptProblem(problem);
        return error_no_memory(error);
    }
    set_options(problem, effort, &collocation->program);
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
