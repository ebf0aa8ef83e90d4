#include "ode/problem.h"

size_t problem_argument_count(const Problem *problem)
{
    return 1 + problem->size + problem->held_count;
}

KernelSpec problem_spec(const Problem *problem, Arena *arena)
{
    const size_t size = problem->size, count = problem_argument_count(problem);
    Expr *arguments = ARENA_NEW(arena, Expr, count);
    for (size_t i = 0; arguments && i < count; i++)
        arguments[i] = i == 0      ? problem->time
                       : i <= size ? problem->state[i - 1]
                                   : problem->held[i - 1 - size];
    return (KernelSpec){problem->graph, arguments, count, problem->rates, size};
}
