#include "ode/explicit.h"

#include <string.h>

#include "expr/calculus.h"

/* The parts of a StepPoint, as expressions. */
typedef struct {
    Expr *target, *time, *state, *held, *carry, *results, *change, *probe;
} Block;

typedef struct {
    Graph *graph;
    const Problem *problem;
    Block start, end;
} Builder;

static Block block_at(Expr *items, StepPointLayout at)
{
    return (Block){.target = items,
                   .time = items + at.time,
                   .state = items + at.state,
                   .held = items + at.held,
                   .carry = items + at.carry,
                   .results = items + at.results,
                   .change = items + at.change,
                   .probe = items + at.probe};
}

/* The rates and the pivots at the end's time and state, which also serve for each stage. */
static void evaluate(const Builder *builder)
{
    const Problem *problem = builder->problem;
    Expr *results = builder->end.results;
    for (size_t i = 0; i < problem->size + problem->pivot_count; i++)
        results[i] = i < problem->size ? problem->rates[i] : problem->pivots[i - problem->size];
    expr_substitute(builder->graph, results, problem->size + problem->pivot_count,
                    builder->start.time, builder->end.time, 1 + problem->size, results);
}

/* Leaves the weighted sum of the slopes in the end's `change`. */
static void sum_slopes(const Builder *builder, const Tableau *tableau, Expr h)
{
    Graph *graph = builder->graph;
    const Block *start = &builder->start, *end = &builder->end;
    const size_t size = builder->problem->size;
    for (size_t i = 0; i < size; i++)
        end->change[i] = end->results[i] = start->results[i];
    for (size_t stage = 1; stage < tableau->stage_count; stage++) {
        const Expr offset = expr_mul(graph, expr_constant(graph, tableau->nodes[stage]), h);
        const Expr weight = expr_constant(graph, tableau->weights[stage]);
        *end->time = expr_add(graph, *start->time, offset);
        for (size_t i = 0; i < size; i++)
            end->state[i] =
                expr_add(graph, start->state[i], expr_mul(graph, offset, end->results[i]));
        evaluate(builder);
        for (size_t i = 0; i < size; i++)
            end->change[i] =
                expr_add(graph, end->change[i], expr_mul(graph, weight, end->results[i]));
    }
}

/* As step_attempt does for the other methods, with Kahan's compensated sum. */
static void build_step(const Builder *builder, const Tableau *tableau)
{
    Graph *graph = builder->graph;
    const Block *start = &builder->start, *end = &builder->end;
    const size_t size = builder->problem->size;
    const Expr h = expr_sub(graph, *start->target, *start->time);
    sum_slopes(builder, tableau, h);
    double total_weight = 0;
    for (size_t stage = 0; stage < tableau->stage_count; stage++)
        total_weight += tableau->weights[stage];
    const Expr share = expr_div(graph, h, expr_constant(graph, total_weight));
    for (size_t i = 0; i < size; i++) {
        end->change[i] = expr_mul(graph, share, end->change[i]);
        const Expr change = expr_add(graph, end->change[i], start->carry[i]);
        end->state[i] = expr_add(graph, start->state[i], change);
        end->carry[i] = expr_sub(graph, change, expr_sub(graph, end->state[i], start->state[i]));
    }
    *end->time = *start->target;
    evaluate(builder);
    *end->probe = EXPR_ZERO;
    for (size_t i = 0; i < size; i++)
        *end->probe = expr_add(graph, *end->probe, expr_add(graph, end->state[i], end->results[i]));
}

Kernel *explicit_build_step(Stepper *stepper, Graph *graph, const Problem *problem, Error *error)
{
    const StepPointLayout at = stepper_point_layout(stepper);
    Expr *before = stepper_new_symbols(stepper, graph, at.length, error);
    Expr *after = ARENA_NEW(&stepper->arena, Expr, at.length);
    const Expr *arguments = problem_arguments(problem, &stepper->arena);
    if (!before || (stepper->arena.failed && !error_no_memory(error)))
        return NULL;
    const Builder builder = {graph, problem, block_at(before, at), block_at(after, at)};
    memcpy(builder.start.time, arguments, problem_argument_count(problem) * sizeof *arguments);
    memcpy(builder.end.time, arguments, problem_argument_count(problem) * sizeof *arguments);
    build_step(&builder, stepper->method->scheme->tableau);
    const size_t argument_count = at.results + problem->size;
    Kernel *kernel = kernel_build(
        &(KernelSpec){graph, before, argument_count, after + at.time, at.length - at.time}, error);
    if (kernel)
        kernel_use_compiler(kernel, stepper->compiler);
    return kernel;
}
