#include "ode/problem.h"

size_t problem_argument_count(const Problem *problem)
{
    return 1 + problem->size + problem->held_count;
}

const Expr *problem_arguments(const Problem *problem, Arena *arena)
{
    Expr *arguments = ARENA_NEW(arena, Expr, problem_argument_count(problem));
    if (!arguments)
        return NULL;
    arguments[0] = problem->time;
    for (size_t i = 0; i < problem->size; i++)
        arguments[1 + i] = problem->state[i];
    for (size_t i = 0; i < problem->held_count; i++)
        arguments[1 + problem->size + i] = problem->held[i];
    return arguments;
}
