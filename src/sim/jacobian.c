#include "sim/jacobian.h"

#include "expr/calculus.h"

bool system_jacobian(System *system, const Expr *functions, size_t count, Jacobian *jacobian,
                     Error *error)
{
    Arena *arena = system->arena;
    const size_t most = count * system->variable_count;
    Expr *column = ARENA_NEW(arena, Expr, count);
    *jacobian = (Jacobian){ARENA_NEW(arena, JacobianEntry, most), ARENA_NEW(arena, Expr, most), 0};
    if (arena->failed)
        return error_no_memory(error);
    for (size_t j = 0; j < system->variable_count; j++) {
        expr_differentiate_all(system->graph, functions, count, system->variables[j], column);
        for (size_t i = 0; i < count; i++)
            if (column[i] != EXPR_ZERO || i == j) {
                jacobian->values[jacobian->count] = column[i];
                jacobian->entries[jacobian->count++] = (JacobianEntry){i, j};
            }
    }
    return graph_check(system->graph, error);
}
