#include "sim/jacobian.h"

#include "expr/calculus.h"

static bool differentiate(System *system, const Expr *functions, size_t count, bool symmetric,
                          Jacobian *jacobian, Error *error)
{
    Arena *arena = system->arena;
    const size_t most = count * system->variable_count;
    Expr *column = ARENA_NEW(arena, Expr, count);
    *jacobian = (Jacobian){ARENA_NEW(arena, JacobianEntry, most), ARENA_NEW(arena, Expr, most), 0};
    if (arena->failed)
        return error_no_memory(error);
    for (size_t j = 0; j < system->variable_count; j++) {
        expr_differentiate_all(system->graph, functions, count, system->variables[j], column);
        for (size_t i = symmetric ? j : 0; i < count; i++)
            if (column[i] != EXPR_ZERO || i == j) {
                jacobian->values[jacobian->count] = column[i];
                jacobian->entries[jacobian->count++] = (JacobianEntry){i, j};
            }
    }
    return graph_check(system->graph, error);
}

bool system_jacobian(System *system, const Expr *functions, size_t count, Jacobian *jacobian,
                     Error *error)
{
    return differentiate(system, functions, count, false, jacobian, error);
}

bool system_hessian(System *system, Expr function, Jacobian *hessian, Error *error)
{
    Expr *gradient = ARENA_NEW(system->arena, Expr, system->variable_count);
    if (!gradient)
        return error_no_memory(error);
    for (size_t j = 0; j < system->variable_count; j++)
        gradient[j] = expr_differentiate(system->graph, function, system->variables[j]);
    return differentiate(system, gradient, system->variable_count, true, hessian, error);
}
