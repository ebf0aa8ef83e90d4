#include "study/drive_period.h"

#include <math.h>

#include "base/number.h"
#include "expr/calculus.h"

/* The most periods of the slowest drive that a common period may take. */
enum { MAX_MULTIPLE = 12 };

/* All that decides the motion. */
static Expr *gather_equations(const Model *model, Arena *arena, size_t *count)
{
    const Description *description = &model->description;
    const size_t size = description->coordinate_count;
    Expr *roots = ARENA_NEW(arena, Expr,
                            description->variable_count + description->contact_count +
                                description->constraint_count);
    if (!roots)
        return NULL;
    *count = 0;
    for (size_t i = 0; i < size; i++) {
        roots[(*count)++] = model->force[i];
        roots[(*count)++] = model->mass[i * size + i];
    }
    for (size_t i = 2 * size; i < description->variable_count; i++)
        roots[(*count)++] = description->variables[i].rate;
    for (size_t i = 0; i < description->contact_count; i++)
        roots[(*count)++] = description->contacts[i].gap;
    for (size_t i = 0; i < description->constraint_count; i++)
        roots[(*count)++] = description->constraints[i].residual;
    return roots;
}

/* With the parameters as numbers, a drive of no amplitude folds away. False if time does not enter.
 */
static bool put_settings_in(const Setup *setup, Graph *graph, Expr *roots, size_t count,
                            Arena *arena)
{
    const Description *description = &setup->model->description;
    const size_t inputs = description->input_count;
    Expr *from = ARENA_NEW(arena, Expr, inputs), *to = ARENA_NEW(arena, Expr, inputs);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < inputs; i++) {
        const char *text = setup->texts[setup_input_setting(setup, i)];
        Error ignored;
        from[i] = expr_symbol(graph, SYMBOL_INPUT, i);
        to[i] = description->inputs[i].value ? description->inputs[i].value : EXPR_ZERO;
        if (text &&
            !description_parse_expression(description, graph, text, USE_INPUT, &to[i], &ignored))
            return false;
    }
    expr_substitute(graph, roots, count, from, to, inputs, roots);
    bool uses_time = false;
    for (size_t i = 0; i < count; i++)
        uses_time |= expr_uses(graph, roots[i], SYMBOL_TIME);
    if (!uses_time)
        return false;
    expr_put_values(graph, roots, count, SYMBOL_PARAMETER, setup->parameters, roots);
    return true;
}

/* 0 unless the operation repeats as time goes on. */
static double period_of(Graph *graph, Expr expr, Expr time)
{
    const Node node = graph_node(graph, expr);
    double turn = 2 * NUMBER_PI, rate;
    const bool repeats = node.op == OP_SIN || node.op == OP_COS || node.op == OP_WRAP ||
                         (node.op == OP_MOD && expr_is_constant(graph, node.operand[1], &turn));
    if (!repeats || !expr_uses(graph, expr, SYMBOL_TIME) ||
        !expr_is_constant(graph, expr_differentiate(graph, node.operand[0], time), &rate))
        return 0;
    return isfinite(turn / rate) ? fabs(turn / rate) : 0;
}

static double common_period(const double *periods, size_t count)
{
    const double rounding = 1e-9;
    double longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = fmax(longest, periods[i]);
    for (int multiple = 1; multiple <= MAX_MULTIPLE; multiple++) {
        size_t fitting = 0;
        for (size_t i = 0; i < count; i++) {
            const double cycles = multiple * longest / periods[i];
            fitting += fabs(cycles - round(cycles)) <= rounding * cycles;
        }
        if (fitting == count)
            return multiple * longest;
    }
    return longest;
}

static double find_period(const Setup *setup, Graph *graph, Arena *arena)
{
    size_t root_count = 0, count = 0;
    Expr *roots = gather_equations(setup->model, arena, &root_count);
    if (!roots || !put_settings_in(setup, graph, roots, root_count, arena))
        return 0;
    const size_t size = graph_size(graph);
    bool *reached = ARENA_NEW(arena, bool, size);
    double *periods = ARENA_NEW(arena, double, size);
    if (arena->failed)
        return 0;
    expr_mark_reachable(graph, roots, root_count, reached);
    for (Expr expr = 0; expr < size; expr++) {
        periods[count] = reached[expr] ? period_of(graph, expr, setup->model->description.time) : 0;
        count += periods[count] > 0;
    }
    return common_period(periods, count);
}

double drive_period(const Setup *setup)
{
    Arena arena = {0};
    Graph *graph = graph_fork(setup->model->graph);
    const double period = graph ? find_period(setup, graph, &arena) : 0;
    graph_destroy(graph);
    arena_free(&arena);
    return period;
}
