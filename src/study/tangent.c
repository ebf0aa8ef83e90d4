#include "study/tangent.h"

#include <string.h>

#include "event/discontinuity.h"
#include "expr/calculus.h"
#include "expr/simplify.h"
#include "expr/walk.h"
#include "study/impact_map.h"

bool tangent_problem(System *system, size_t count, Arena *arena, Problem *problem, Error *error)
{
    size_t size = system->size;
    Expr *symbols = ARENA_NEW(arena, Expr, (1 + count) * size);
    Expr *rates = ARENA_NEW(arena, Expr, (1 + count) * size);
    if (!symbols || !rates)
        return error_no_memory(error);
    memcpy(symbols, system->state, size * sizeof *symbols);
    for (size_t i = 0; i < count * size; i++)
        symbols[size + i] = expr_symbol(system->graph, SYMBOL_AUXILIARY, i);
    memcpy(rates, system->rates, size * sizeof *rates);
    for (size_t k = 1; k <= count; k++)
        expr_differentiate_along(system->graph, system->rates, size, system->state,
                                 symbols + k * size, size, rates + k * size);
    *problem = (Problem){.graph = system->graph,
                         .time = system->time,
                         .state = symbols,
                         .rates = rates,
                         .size = (1 + count) * size,
                         .held = system->arguments + system->at.tuning,
                         .held_count = system->at.inputs - system->at.tuning,
                         .pivots = system->pivots,
                         .pivot_count = system->pivot_count};
    return graph_check(system->graph, error) ||
           error_prefix(error, "with %zu tangent vectors, one for each exponent, ", count);
}

Kernel *tangent_momentum_kernel(Equations *equations, const Model *model, Error *error)
{
    System *system = equations->system;
    TermLayout layout = terms_layout(model);
    size_t size = system->size, n = layout.coordinates;
    const Expr *vector = system->arguments + system->at.extras;
    Expr *results = ARENA_NEW(&equations->arena, Expr, size + n);
    if (results) {
        memcpy(results, vector, size * sizeof *results);
        for (size_t i = 0; i < n; i++) {
            results[n + i] = system_lower(system, model->momentum[i]);
            results[size + i] = system->terms[layout.mass + i * n + i];
        }
        /* Terms that cancel, as sines and cosines do in polar coordinates, would leave rounding
         * that grows with the motion, and hide the slower exponents. */
        expr_simplify(system->graph, 0, results + n, n);
        expr_differentiate_along(system->graph, results + n, n, system->state, vector, size,
                                 results + n);
    }
    return equations_kernel(equations, results, size + n, error);
}

/* The neighbouring run strikes later by `delay`. Follow it to its impact, map it, and follow it
 * back to this run's time. */
static void map_vector(System *system, const TermLayout *layout, size_t contact, Expr *room,
                       Expr *results)
{
    Graph *graph = system->graph;
    size_t size = system->size;
    const Expr *vector = system->arguments + system->at.extras;
    Expr closer, *shift = room, *rates_after = room + 1 + size, *mapped = results + size;
    expr_differentiate_along(graph, system->terms + layout->gap + contact, 1, system->state, vector,
                             size, &closer);
    Expr delay = expr_neg(graph, expr_div(graph, closer, system->terms[layout->rate + contact]));
    shift[0] = delay;
    for (size_t i = 0; i < size; i++)
        shift[1 + i] = expr_add(graph, vector[i], expr_mul(graph, system->rates[i], delay));
    expr_differentiate_along(graph, results, size, system->arguments, shift, 1 + size, mapped);
    expr_substitute(graph, system->rates, size, system->state, results, size, rates_after);
    for (size_t i = 0; i < size; i++)
        mapped[i] = expr_sub(graph, mapped[i], expr_mul(graph, rates_after[i], delay));
}

Kernel *tangent_impact_kernel(Equations *equations, const Model *model, size_t contact,
                              Error *error)
{
    System *system = equations->system;
    TermLayout layout = terms_layout(model);
    Expr *results = ARENA_NEW(&equations->arena, Expr, 2 * system->size);
    Expr *room = ARENA_NEW(&equations->arena, Expr, 1 + 2 * system->size);
    bool *struck = ARENA_NEW(&equations->arena, bool, layout.contacts);
    if (struck)
        struck[contact] = true;
    const Expr *after = struck ? impact_map(system, model, struck, &equations->arena) : NULL;
    if (!results || !room || !after) {
        (void)error_no_memory(error);
        return NULL;
    }
    memcpy(results, after, system->size * sizeof *results);
    map_vector(system, &layout, contact, room, results);
    return equations_kernel(equations, results, 2 * system->size, error);
}

/* The trace of the Jacobian is that in coordinates and velocities. Momenta add the rate of the
 * logarithm of the mass matrix's determinant, which is the product of its pivots. */
Kernel *tangent_divergence_kernel(Equations *equations, Error *error)
{
    const System *system = equations->system;
    Graph *graph = system->graph;
    Expr logarithm = EXPR_ZERO, sum;
    for (size_t i = 0; i < system->pivot_count; i++)
        logarithm = expr_add(graph, logarithm, expr_unary(graph, OP_LOG, system->pivots[i]));
    expr_differentiate_along(graph, &logarithm, 1, system->state, system->rates, system->size,
                             &sum);
    sum = expr_add(graph, sum, expr_differentiate(graph, logarithm, system->time));
    for (size_t i = 0; i < system->size; i++)
        sum = expr_add(graph, sum, expr_differentiate(graph, system->rates[i], system->state[i]));
    return equations_kernel(equations, &sum, 1, error);
}

static uint32_t stop_at_jump(void *context, Expr expr, const uint32_t *operands)
{
    (void)operands;
    const Graph *graph = context;
    const unsigned varied = 1U << SYMBOL_COORDINATE | 1U << SYMBOL_VELOCITY | 1U << SYMBOL_STATE |
                            1U << SYMBOL_PARAMETER;
    return !expr_is_discontinuity(graph, expr) ||
           !(expr_symbol_kinds(graph, graph_node(graph, expr).operand[0]) & varied);
}

bool tangent_may_miss_jumps(const System *system)
{
    Visitor visitor = {stop_at_jump, NULL, system->graph};
    return !expr_walk(system->graph, system->rates, system->size, &visitor, NULL);
}
