#include "study/potential.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "expr/calculus.h"
#include "expr/simplify.h"
#include "kernel/kernel.h"

/* Simplifying costs time, and a larger model is hardly ever cyclic in all but one. */
enum { MAX_COORDINATES = 6, MAX_CYCLIC = MAX_COORDINATES - 1 };

/* The kernel takes the start of a row: the time, the state and the inputs. It gives the energy, the
 * cyclic coordinates' momenta and their mass matrix, and the gaps. */
struct Potential {
    Arena arena;
    Kernel *kernel;
    size_t coordinate_count, coordinate, cyclic[MAX_CYCLIC], cyclic_count;
    size_t argument_count, gap_count;
    bool is_effective;
    double *arguments, *results;
    double momenta[MAX_CYCLIC];
};

static bool is_cyclic(Graph *graph, const Model *model, size_t coordinate)
{
    const Description *description = &model->description;
    const Expr symbol = description->variables[coordinate].symbol;
    for (size_t i = 0; i < description->contact_count; i++) {
        if (expr_depends_on(graph, description->contacts[i].gap, symbol))
            return false;
    }
    return expr_vanishes(graph, expr_differentiate(graph, description->lagrangian, symbol));
}

static bool sort_coordinates(Potential *potential, Graph *graph, const Model *model, Error *error)
{
    const size_t count = potential->coordinate_count = model->description.coordinate_count;
    if (count == 0 || model->description.constraint_count > 0)
        return error_set(error, ERROR_INPUT, "it needs one coordinate, and no constraints");
    size_t others = count > MAX_COORDINATES ? count : 0;
    for (size_t i = 0; count > 1 && i < count && others < 2; i++) {
        if (!is_cyclic(graph, model, i)) {
            potential->coordinate = i;
            others++;
        }
    }
    if (count > 1 && others != 1)
        return error_set(error, ERROR_INPUT, "it needs one coordinate, apart from cyclic ones");
    for (size_t i = 0; i < count; i++) {
        if (i != potential->coordinate)
            potential->cyclic[potential->cyclic_count++] = i;
    }
    return true;
}

/* A momentum that changes at rest, as under a shaken pivot, is a force that no potential shows. */
static bool check_momenta(const Potential *potential, Graph *graph, const Setup *setup,
                          Error *error)
{
    const Model *model = setup->model;
    const size_t count = potential->coordinate_count;
    Expr at_rest[MAX_COORDINATES];
    expr_put_values(graph, model->momentum, count, SYMBOL_VELOCITY, NULL, at_rest);
    expr_simplify(graph, model->written, at_rest, count);
    expr_put_values(graph, at_rest, count, SYMBOL_PARAMETER, setup->parameters, at_rest);
    for (size_t i = 0; i < count; i++) {
        if (expr_uses(graph, at_rest[i], SYMBOL_TIME))
            return error_set(error, ERROR_INPUT,
                             "the drive acts through the kinetic energy, so there is none");
        if (count > 1 && expr_uses(graph, model->mass[i * count + i], SYMBOL_VELOCITY))
            return error_set(error, ERROR_INPUT, "the momenta are not linear in the velocities");
    }
    return true;
}

static bool build_kernel(Potential *potential, Graph *graph, const Setup *setup, Error *error)
{
    const Model *model = setup->model;
    const Description *description = &model->description;
    const size_t cyclic = potential->cyclic_count, state = description->variable_count;
    potential->gap_count = description->contact_count;
    potential->argument_count = 1 + state + description->input_count;
    const size_t count = 1 + cyclic + cyclic * cyclic + potential->gap_count;
    Arena *arena = &potential->arena;
    Expr *arguments = ARENA_NEW(arena, Expr, potential->argument_count);
    Expr *results = ARENA_NEW(arena, Expr, count), *next = results;
    potential->arguments = ARENA_NEW(arena, double, potential->argument_count);
    potential->results = ARENA_NEW(arena, double, count);
    if (arena->failed)
        return error_no_memory(error);
    arguments[0] = description->time;
    for (size_t i = 0; i + 1 < potential->argument_count; i++)
        arguments[1 + i] = i < state ? description->variables[i].symbol
                                     : expr_symbol(graph, SYMBOL_INPUT, i - state);
    *next++ = model->energy;
    for (size_t i = 0; i < cyclic; i++)
        *next++ = model->momentum[potential->cyclic[i]];
    for (size_t i = 0; i < cyclic * cyclic; i++)
        *next++ = model->mass[potential->cyclic[i / cyclic] * potential->coordinate_count +
                              potential->cyclic[i % cyclic]];
    for (size_t i = 0; i < potential->gap_count; i++)
        *next++ = description->contacts[i].gap;
    expr_put_values(graph, results, count, SYMBOL_PARAMETER, setup->parameters, results);
    potential->is_effective = cyclic > 0 || (description->has_energies &&
                                             model->energy != expr_add(graph, description->kinetic,
                                                                       description->potential));
    if (!graph_check(graph, error))
        return false;
    potential->kernel = kernel_build(
        &(KernelSpec){graph, arguments, potential->argument_count, results, count}, error);
    return potential->kernel != NULL;
}

Potential *potential_create(const Setup *setup, Error *error)
{
    Potential *potential = calloc(1, sizeof *potential);
    Graph *graph = graph_fork(setup->model->graph);
    if (!potential || !graph)
        (void)error_no_memory(error);
    const bool is_built = potential && graph &&
                          sort_coordinates(potential, graph, setup->model, error) &&
                          check_momenta(potential, graph, setup, error) &&
                          build_kernel(potential, graph, setup, error);
    graph_destroy(graph);
    if (is_built)
        return potential;
    potential_destroy(potential);
    return NULL;
}

void potential_destroy(Potential *potential)
{
    if (!potential)
        return;
    kernel_destroy(potential->kernel);
    arena_free(&potential->arena);
    free(potential);
}

size_t potential_coordinate(const Potential *potential)
{
    return potential->coordinate;
}

bool potential_is_effective(const Potential *potential)
{
    return potential->is_effective;
}

double potential_hold(Potential *potential, const double *row)
{
    memcpy(potential->arguments, row, potential->argument_count * sizeof *row);
    kernel_run(potential->kernel, potential->arguments, potential->results);
    memcpy(potential->momenta, potential->results + 1, potential->cyclic_count * sizeof *row);
    return potential->results[0];
}

double potential_at(Potential *potential, double position)
{
    const size_t cyclic = potential->cyclic_count;
    double *velocities = potential->arguments + 1 + potential->coordinate_count;
    const double *momenta = potential->results + 1, *mass = momenta + cyclic;
    const double *gaps = mass + cyclic * cyclic;
    potential->arguments[1 + potential->coordinate] = position;
    memset(velocities, 0, potential->coordinate_count * sizeof *velocities);
    kernel_run(potential->kernel, potential->arguments, potential->results);
    for (size_t i = 0; i < potential->gap_count; i++) {
        if (gaps[i] < 0)
            return NAN;
    }
    if (cyclic == 0)
        return potential->results[0];
    double factors[MAX_CYCLIC * MAX_CYCLIC], rates[MAX_CYCLIC];
    for (size_t i = 0; i < cyclic; i++)
        rates[i] = potential->momenta[i] - momenta[i];
    if (cholesky_factor(mass, cyclic, 0, factors) < cyclic)
        return NAN;
    cholesky_solve(factors, cyclic, rates);
    for (size_t i = 0; i < cyclic; i++)
        velocities[potential->cyclic[i]] = rates[i];
    kernel_run(potential->kernel, potential->arguments, potential->results);
    return potential->results[0];
}
