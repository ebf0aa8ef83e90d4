#include "fit/unknowns.h"

#include <math.h>
#include <string.h>

#include "expr/calculus.h"

enum { RESULT_VALUE, RESULT_ABOVE, RESULT_MIN, RESULT_MAX, RESULTS_EACH };

static bool is_unknown(const Unknowns *unknowns, size_t parameter)
{
    for (size_t j = 0; j < unknowns->count; j++)
        if (unknowns->indices[j] == parameter)
            return true;
    return false;
}

bool unknowns_define(const Unknowns *unknowns, Graph *graph, Expr *meanings, Error *error)
{
    const Description *description = &unknowns->setup->model->description;
    const size_t count = description->parameter_count;
    for (size_t i = 0; i < count; i++) {
        const char *text = unknowns->setup->texts[i];
        meanings[i] = description->parameters[i].value;
        if (is_unknown(unknowns, i))
            meanings[i] = expr_symbol(graph, SYMBOL_PARAMETER, i);
        else if (text && !description_parse_expression(description, graph, text, USE_CONSTANT,
                                                       &meanings[i], error))
            return false;
    }
    /* Settings are not circular, so a parameter that has been replaced never comes back. */
    for (size_t i = 0; i < count; i++) {
        const Expr symbol = expr_symbol(graph, SYMBOL_PARAMETER, i), meaning = meanings[i];
        expr_substitute(graph, meanings, count, &symbol, &meaning, 1, meanings);
    }
    return graph_check(graph, error);
}

static Expr bound_or(Graph *graph, Expr bound, double otherwise)
{
    return bound == EXPR_NONE ? expr_constant(graph, otherwise) : bound;
}

static bool build_kernel(Unknowns *unknowns, Graph *graph, Error *error)
{
    const Description *description = &unknowns->setup->model->description;
    const size_t count = description->parameter_count;
    Expr *symbols = ARENA_NEW(&unknowns->arena, Expr, count);
    Expr *meanings = ARENA_NEW(&unknowns->arena, Expr, count);
    Expr *results = ARENA_NEW(&unknowns->arena, Expr, (RESULTS_EACH * count));
    if (unknowns->arena.failed || !graph)
        return error_no_memory(error);
    if (!unknowns_define(unknowns, graph, meanings, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Parameter *parameter = &description->parameters[i];
        Expr *own = results + RESULTS_EACH * i;
        symbols[i] = expr_symbol(graph, SYMBOL_PARAMETER, i);
        unknowns->varies[i] = !expr_is_constant(graph, meanings[i], NULL);
        own[RESULT_VALUE] = unknowns->varies[i] ? meanings[i] : symbols[i];
        own[RESULT_ABOVE] = bound_or(graph, parameter->above, -INFINITY);
        own[RESULT_MIN] = bound_or(graph, parameter->min, -INFINITY);
        own[RESULT_MAX] = bound_or(graph, parameter->max, INFINITY);
    }
    if (graph_check(graph, error))
        unknowns->kernel = kernel_build(
            &(KernelSpec){graph, symbols, count, results, RESULTS_EACH * count}, error);
    return unknowns->kernel != NULL;
}

bool unknowns_create(Unknowns *unknowns, const Setup *setup, const size_t *indices, size_t count,
                     Error *error)
{
    const Description *description = &setup->model->description;
    *unknowns = (Unknowns){.setup = setup, .count = count, .indices = indices};
    unknowns->guesses = ARENA_NEW(&unknowns->arena, double, count);
    unknowns->varies = ARENA_NEW(&unknowns->arena, bool, description->parameter_count);
    unknowns->results =
        ARENA_NEW(&unknowns->arena, double, (RESULTS_EACH * description->parameter_count));
    if (unknowns->arena.failed)
        return error_no_memory(error);
    for (size_t j = 0; j < count; j++) {
        if (description->parameters[indices[j]].is_count)
            return error_set(error, ERROR_INPUT,
                             "%s is a count, which cannot be fitted; try each value in turn",
                             unknowns_label(unknowns, j)->name);
        unknowns->guesses[j] = setup->parameters[indices[j]];
    }
    Graph *graph = graph_fork(setup->model->graph);
    const bool built = build_kernel(unknowns, graph, error);
    graph_destroy(graph);
    return built;
}

void unknowns_free(Unknowns *unknowns)
{
    kernel_destroy(unknowns->kernel);
    arena_free(&unknowns->arena);
}

const Label *unknowns_label(const Unknowns *unknowns, size_t unknown)
{
    return setup_label(unknowns->setup, unknowns->indices[unknown]);
}

/* By the kernel's last run. */
static Allowed allowed_for(const Unknowns *unknowns, size_t parameter)
{
    const double *own = unknowns->results + RESULTS_EACH * parameter;
    return (Allowed){fmax(own[RESULT_ABOVE], own[RESULT_MIN]), own[RESULT_MAX],
                     own[RESULT_ABOVE] >= own[RESULT_MIN] && isfinite(own[RESULT_ABOVE])};
}

Allowed unknowns_allowed(const Unknowns *unknowns, size_t unknown, const double *parameters)
{
    kernel_run(unknowns->kernel, parameters, unknowns->results);
    return allowed_for(unknowns, unknowns->indices[unknown]);
}

bool unknowns_expand(const Unknowns *unknowns, const double *values, double *parameters)
{
    const size_t count = unknowns->setup->model->description.parameter_count;
    memcpy(parameters, unknowns->setup->parameters, count * sizeof *parameters);
    for (size_t j = 0; j < unknowns->count; j++)
        parameters[unknowns->indices[j]] = values[j];
    kernel_run(unknowns->kernel, parameters, unknowns->results);
    for (size_t i = 0; i < count; i++)
        parameters[i] = unknowns->results[RESULTS_EACH * i + RESULT_VALUE];
    kernel_run(unknowns->kernel, parameters, unknowns->results);
    for (size_t i = 0; i < count; i++) {
        const Allowed allowed = allowed_for(unknowns, i);
        const double value = parameters[i];
        if (!isfinite(value) || value < allowed.low || value > allowed.high ||
            (allowed.open && value == allowed.low))
            return false;
    }
    return true;
}
