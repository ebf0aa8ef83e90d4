/* Explicit Runge-Kutta methods with a fixed step. Their steps are so cheap that passing values from
 * stage to stage would count, so a whole step is one kernel, from one StepPoint to the next. */
#include "ode/explicit.h"

#include <string.h>

#include "expr/calculus.h"
#include "ode/trial.h"

void explicit_express_change(Graph *graph, const ExplicitStep *step, Expr *slopes, Expr *stage,
                             Expr *change)
{
    const Tableau *tableau = step->tableau;
    const size_t size = step->size;
    memcpy(change, slopes, size * sizeof *change);
    for (size_t k = 1; k < tableau->stage_count; k++) {
        const Expr offset = expr_mul(graph, expr_constant(graph, tableau->nodes[k]), step->length);
        const Expr weight = expr_constant(graph, tableau->weights[k]);
        stage[0] = expr_add(graph, step->point[0], offset);
        for (size_t i = 0; i < size; i++)
            stage[1 + i] = expr_add(graph, step->point[1 + i], expr_mul(graph, offset, slopes[i]));
        expr_substitute(graph, step->rates, size, step->point, stage, 1 + size, slopes);
        for (size_t i = 0; i < size; i++)
            change[i] = expr_add(graph, change[i], expr_mul(graph, weight, slopes[i]));
    }
    const Expr share = expr_div(graph, step->length, expr_constant(graph, tableau->total_weight));
    for (size_t i = 0; i < size; i++)
        change[i] = expr_mul(graph, share, change[i]);
}

/* The two StepPoints, as expressions. */
typedef struct {
    Graph *graph;
    const Problem *problem;
    StepPointLayout at;
    Expr *start, *end;
} Builder;

/* The rates and the pivots at the end's time and state. */
static void evaluate(const Builder *builder)
{
    const Problem *problem = builder->problem;
    const size_t time = builder->at.time;
    Expr *results = builder->end + builder->at.results;
    for (size_t i = 0; i < problem->size + problem->pivot_count; i++)
        results[i] = i < problem->size ? problem->rates[i] : problem->pivots[i - problem->size];
    expr_substitute(builder->graph, results, problem->size + problem->pivot_count,
                    builder->start + time, builder->end + time, 1 + problem->size, results);
}

/* As trial_step does for the other methods, with Kahan's compensated sum. */
static void build_step(const Builder *builder, const Tableau *tableau)
{
    Graph *graph = builder->graph;
    const StepPointLayout at = builder->at;
    const size_t size = builder->problem->size;
    const Expr *start = builder->start, *before = start + at.state, target = start[0];
    Expr *end = builder->end, *after = end + at.state;
    const ExplicitStep step = {tableau, start + at.time, builder->problem->rates, size,
                               expr_sub(graph, target, start[at.time])};
    memcpy(end + at.results, start + at.results, size * sizeof *end);
    explicit_express_change(graph, &step, end + at.results, end + at.time, end + at.change);
    for (size_t i = 0; i < size; i++) {
        const Expr change = expr_add(graph, end[at.change + i], start[at.carry + i]);
        after[i] = expr_add(graph, before[i], change);
        end[at.carry + i] = expr_sub(graph, change, expr_sub(graph, after[i], before[i]));
    }
    end[at.time] = target;
    evaluate(builder);
    end[at.probe] = EXPR_ZERO;
    for (size_t i = 0; i < size; i++)
        end[at.probe] =
            expr_add(graph, end[at.probe], expr_add(graph, after[i], end[at.results + i]));
}

/* The kernel's arguments begin at the start's `target`, and its results at the end's `time`. */
static bool prepare(Stepper *stepper, Graph *graph, const Problem *problem, Error *error)
{
    if (!stepper_build_rates(stepper, problem, NULL, 0, error))
        return false;
    const StepPointLayout at = stepper_point_layout(stepper);
    Expr *start = stepper_new_symbols(stepper, graph, at.length, error);
    if (!start)
        return false;
    Expr *end = ARENA_NEW(&stepper->arena, Expr, at.length);
    const KernelSpec rates = problem_spec(problem, &stepper->arena);
    if (stepper->arena.failed)
        return error_no_memory(error);
    memcpy(start + at.time, rates.arguments, rates.argument_count * sizeof *start);
    memcpy(end + at.time, rates.arguments, rates.argument_count * sizeof *end);
    build_step(&(Builder){graph, problem, at, start, end}, stepper->method->tableau);
    const KernelSpec spec = {graph, start, at.results + problem->size, end + at.time,
                             at.length - at.time};
    stepper->explicit_step = kernel_build(&spec, error);
    if (stepper->explicit_step)
        kernel_use_compiler(stepper->explicit_step, stepper->compiler);
    return stepper->explicit_step != NULL;
}

static void expand_line(Stepper *stepper, double h)
{
    for (size_t i = 0; i < stepper->size; i++)
        stepper->coefficients[stepper->size + i] = h * stepper->start.results[i];
}

static const Scheme linear = {.degree = 1, .prepare = prepare, .expand = expand_line};
static const Scheme cubic = {.degree = 3, .prepare = prepare, .expand = trial_expand_hermite};

const Method method_euler = {"euler", "Euler's method", 1, .tableau = &TABLEAU_EULER,
                             .scheme = &linear};
const Method method_heun = {"heun", "Heun's method (modified Euler)", 2, .tableau = &TABLEAU_HEUN,
                            .scheme = &cubic};
const Method method_rk4 = {"rk4", "classical Runge-Kutta", 4, .tableau = &TABLEAU_RK4,
                           .scheme = &cubic};
