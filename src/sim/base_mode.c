#include "sim/base_mode.h"

#include <string.h>

#include "contact/mode_equations.h"

static const Expr *solve_base_mode(Graph *graph, const Model *model, const Expr *terms,
                                   const EqualityTerms *equalities, Arena *arena)
{
    const Mode *mode = ARENA_NEW(arena, Mode, terms_layout(model).rows);
    ModeEquations equations;
    if (!mode || !equations_of_mode(graph, model, terms, equalities, mode, NULL, arena, &equations))
        return NULL;
    return equations.accelerations;
}

/* An impulse changes the velocities as that force alone would accelerate them. */
const Expr *system_impulse_response(System *system, const Expr *impulse)
{
    const TermLayout layout = terms_layout(system->model);
    Expr *terms = arena_duplicate(system->arena, system->terms, layout.count, sizeof *terms);
    if (!terms)
        return NULL;
    memcpy(terms + layout.force, impulse, layout.coordinates * sizeof *terms);
    for (size_t i = 0; i < layout.multipliers; i++)
        terms[layout.bias + i] = EXPR_ZERO;
    EqualityTerms equalities = system->equalities;
    if (!equalities.layout)
        return solve_base_mode(system->graph, system->model, terms, NULL, system->arena);
    Expr *unbiased =
        arena_duplicate(system->arena, equalities.terms, equalities.layout->count, sizeof(Expr));
    if (!unbiased)
        return NULL;
    for (size_t k = 0; k < equalities.layout->rows; k++)
        unbiased[equalities.layout->bias + k] = EXPR_ZERO;
    equalities.terms = unbiased;
    return solve_base_mode(system->graph, system->model, terms, &equalities, system->arena);
}

const Expr *base_accelerations(Graph *graph, const Model *model, Arena *arena)
{
    Expr *terms = ARENA_NEW(arena, Expr, terms_layout(model).count);
    if (!terms)
        return NULL;
    terms_gather(graph, model, terms);
    return solve_base_mode(graph, model, terms, NULL, arena);
}
