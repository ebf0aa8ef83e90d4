#include "fit/unknowns.h"

#include <math.h>
#include <string.h>

#include "expr/calculus.h"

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

bool unknowns_create(Unknowns *unknowns, const Setup *setup, const size_t *indices, size_t count,
                     Error *error)
{
    const size_t parameter_count = setup->model->description.parameter_count;
    *unknowns = (Unknowns){.setup = setup,
                           .count = count,
                           .indices = indices,
                           .graph = graph_fork(setup->model->graph)};
    unknowns->guesses = ARENA_NEW(&unknowns->arena, double, count);
    unknowns->varies = ARENA_NEW(&unknowns->arena, bool, parameter_count);
    unknowns->meanings = ARENA_NEW(&unknowns->arena, Expr, parameter_count);
    if (unknowns->arena.failed || !unknowns->graph)
        return error_no_memory(error);
    for (size_t j = 0; j < count; j++)
        if (setup->model->description.parameters[indices[j]].is_count)
            return error_set(error, ERROR_INPUT,
                             "%s is a count, which cannot be fitted; try each value in turn",
                             unknowns_label(unknowns, j)->name);
    if (!unknowns_define(unknowns, unknowns->graph, unknowns->meanings, error))
        return false;
    for (size_t j = 0; j < count; j++)
        unknowns->guesses[j] = setup->parameters[indices[j]];
    for (size_t i = 0; i < parameter_count; i++)
        unknowns->varies[i] = !expr_is_constant(unknowns->graph, unknowns->meanings[i], NULL);
    return true;
}

void unknowns_free(Unknowns *unknowns)
{
    graph_destroy(unknowns->graph);
    arena_free(&unknowns->arena);
}

const Label *unknowns_label(const Unknowns *unknowns, size_t unknown)
{
    return setup_label(unknowns->setup, unknowns->indices[unknown]);
}

static double bound(const Graph *graph, Expr expr, const double *parameters, double otherwise)
{
    return expr == EXPR_NONE ? otherwise : expr_evaluate(graph, expr, parameters);
}

static Allowed allowed_for(const Model *model, size_t index, const double *parameters)
{
    const Parameter *parameter = &model->description.parameters[index];
    const double above = bound(model->graph, parameter->above, parameters, -INFINITY);
    const double least = bound(model->graph, parameter->min, parameters, -INFINITY);
    return (Allowed){fmax(above, least), bound(model->graph, parameter->max, parameters, INFINITY),
                     above >= least && isfinite(above)};
}

Allowed unknowns_allowed(const Unknowns *unknowns, size_t unknown, const double *parameters)
{
    return allowed_for(unknowns->setup->model, unknowns->indices[unknown], parameters);
}

bool unknowns_expand(const Unknowns *unknowns, const double *values, double *parameters)
{
    const Model *model = unknowns->setup->model;
    const size_t count = model->description.parameter_count;
    memcpy(parameters, unknowns->setup->parameters, count * sizeof *parameters);
    for (size_t j = 0; j < unknowns->count; j++)
        parameters[unknowns->indices[j]] = values[j];
    for (size_t i = 0; i < count; i++)
        if (unknowns->varies[i])
            parameters[i] = expr_evaluate(unknowns->graph, unknowns->meanings[i], parameters);
    for (size_t i = 0; i < count; i++) {
        const Allowed allowed = allowed_for(model, i, parameters);
        const double value = parameters[i];
        if (!isfinite(value) || value < allowed.low || value > allowed.high ||
            (allowed.open && value == allowed.low))
            return false;
    }
    return true;
}
