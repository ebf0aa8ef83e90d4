#include "study/impact_map.h"

#include "mechanics/solve.h"
#include "sim/base_mode.h"

const Expr *impact_map(System *system, const Model *model, const bool *struck, Arena *arena)
{
    Graph *graph = system->graph;
    const TermLayout layout = terms_layout(model);
    const size_t n = layout.coordinates;
    const Expr *terms = system->terms;
    size_t count = 0;
    for (size_t i = 0; i < layout.contacts; i++)
        count += struck[i];
    const Expr **responses = ARENA_NEW(arena, const Expr *, count);
    Expr *mobility = ARENA_NEW(arena, Expr, (count * count));
    Expr *impulses = ARENA_NEW(arena, Expr, count);
    Expr *after = arena_duplicate(arena, system->state, system->size, sizeof *after);
    if (arena->failed)
        return NULL;
    for (size_t i = 0, k = 0; i < layout.contacts; i++) {
        if (!struck[i])
            continue;
        const Expr *gradient = terms + layout.gradient + i * n;
        responses[k] = system_impulse_response(system, gradient);
        if (!responses[k])
            return NULL;
        for (size_t j = 0; j <= k; j++)
            mobility[k * count + j] = mobility[j * count + k] =
                expr_add_dot(graph, EXPR_ZERO, gradient, responses[j], n);
        const Expr rebound = expr_add(graph, EXPR_ONE, terms[layout.restitution + i]);
        impulses[k++] = expr_mul(graph, rebound, terms[layout.rate + i]);
    }
    ldl_factor(graph, mobility, count);
    ldl_solve(graph, mobility, count, impulses);
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < n; i++)
            after[n + i] =
                expr_sub(graph, after[n + i], expr_mul(graph, impulses[k], responses[k][i]));
    return after;
}
