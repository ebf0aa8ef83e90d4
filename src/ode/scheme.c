#include "ode/scheme.h"

#include "event/event_functions.h"

static Expr *join(Arena *arena, const Expr *first, size_t first_count, const Expr *second,
                  size_t second_count)
{
    Expr *joined = ARENA_NEW(arena, Expr, first_count + second_count);
    for (size_t i = 0; !arena->failed && i < first_count + second_count; i++)
        joined[i] = i < first_count ? first[i] : second[i - first_count];
    return joined;
}

Kernel *stepper_build_kernel(const Stepper *stepper, const Problem *problem, const Expr *more,
                             size_t more_count, const Expr *results, size_t result_count,
                             Error *error)
{
    Arena scratch = {0};
    const size_t count = problem_argument_count(problem);
    const Expr *arguments =
        join(&scratch, problem_spec(problem, &scratch).arguments, count, more, more_count);
    const KernelSpec spec = {problem->graph, arguments, count + more_count, results, result_count};
    Kernel *kernel = NULL;
    if (scratch.failed)
        (void)error_no_memory(error);
    else
        kernel = kernel_build(&spec, error);
    if (kernel)
        kernel_use_compiler(kernel, stepper->compiler);
    arena_free(&scratch);
    return kernel;
}

bool stepper_build_rates(Stepper *stepper, const Problem *problem, const Expr *extras,
                         size_t extra_count, Error *error)
{
    Arena *arena = &stepper->arena;
    const size_t count = problem->size + problem->pivot_count;
    const Expr *results =
        join(arena, problem->rates, problem->size, problem->pivots, problem->pivot_count);
    results = join(arena, results, count, extras, extra_count);
    if (arena->failed)
        return error_no_memory(error);
    stepper->result_count = count + extra_count;
    stepper->rates =
        stepper_build_kernel(stepper, problem, NULL, 0, results, stepper->result_count, error);
    if (stepper->rates)
        kernel_amend(stepper->rates, problem->amendment);
    return stepper->rates != NULL;
}

Expr *stepper_new_symbols(Stepper *stepper, Graph *graph, size_t count, Error *error)
{
    Expr *symbols = ARENA_NEW(&stepper->arena, Expr, count);
    if (!symbols) {
        (void)error_no_memory(error);
        return NULL;
    }
    return event_new_symbols(graph, count, symbols, error) ? symbols : NULL;
}

StepPointLayout stepper_point_layout(const Stepper *stepper)
{
    StepPointLayout at = {.time = 1, .state = 2};
    at.held = at.state + stepper->size;
    at.carry = at.held + stepper->held_count;
    at.results = at.carry + stepper->size;
    at.change = at.results + stepper->result_count;
    at.probe = at.change + stepper->size;
    at.length = at.probe + 1;
    return at;
}
