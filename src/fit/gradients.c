#include "fit/gradients.h"

#include <string.h>

#include "expr/calculus.h"
#include "kernel/program.h"

typedef struct {
    Expr *symbols, *meanings, *rates; /* for each of the model's parameters */
    Expr *column, *results;
} Scratch;

static void keep_column(Gradients *gradients, const Scratch *scratch, size_t column)
{
    for (size_t i = 0; i < gradients->count; i++)
        if (scratch->column[i] != EXPR_ZERO) {
            scratch->results[gradients->count + gradients->entry_count] = scratch->column[i];
            gradients->entries[gradients->entry_count++] = (JacobianEntry){i, column};
        }
}

/* A parameter that follows an unknown changes with it. */
static bool add_unknowns(Gradients *gradients, Graph *graph, const Unknowns *unknowns,
                         const Scratch *scratch, Error *error)
{
    const size_t count = unknowns->setup->model->description.parameter_count;
    if (!unknowns_define(unknowns, graph, scratch->meanings, error))
        return false;
    for (size_t i = 0; i < count; i++)
        scratch->symbols[i] = expr_symbol(graph, SYMBOL_PARAMETER, i);
    for (size_t j = 0; j < unknowns->count; j++) {
        expr_differentiate_all(graph, scratch->meanings, count,
                               scratch->symbols[unknowns->indices[j]], scratch->rates);
        expr_differentiate_along(graph, scratch->results, gradients->count, scratch->symbols,
                                 scratch->rates, count, scratch->column);
        keep_column(gradients, scratch, gradients->size + j);
    }
    return true;
}

bool gradients_build(Gradients *gradients, System *system, const Expr *functions, size_t count,
                     unsigned by, const GradientOptions *options, Error *error)
{
    const Unknowns *unknowns = options->unknowns;
    const size_t parameters = unknowns->setup->model->description.parameter_count;
    const size_t size = system->size, width = size + unknowns->count, most = count * (width + 2);
    *gradients = (Gradients){.count = count, .size = size, .width = width};
    Arena *arena = &gradients->arena;
    gradients->entries = ARENA_NEW(arena, JacobianEntry, most);
    gradients->values = ARENA_NEW(arena, double, most);
    const Scratch scratch = {ARENA_NEW(arena, Expr, parameters), ARENA_NEW(arena, Expr, parameters),
                             ARENA_NEW(arena, Expr, parameters), ARENA_NEW(arena, Expr, count),
                             ARENA_NEW(arena, Expr, most)};
    if (arena->failed)
        return error_no_memory(error);
    gradients->slopes = gradients->values + count;
    memcpy(scratch.results, functions, count * sizeof *functions);
    for (size_t i = 0; (by & BY_STATE) && i < size; i++) {
        expr_differentiate_all(system->graph, functions, count, system->state[i], scratch.column);
        keep_column(gradients, &scratch, i);
    }
    if ((by & BY_UNKNOWNS) && !add_unknowns(gradients, system->graph, unknowns, &scratch, error))
        return false;
    if (by & BY_TIME) {
        expr_differentiate_all(system->graph, functions, count, system->time, scratch.column);
        keep_column(gradients, &scratch, width);
    }
    gradients->kernel =
        system_kernel(system, scratch.results, count + gradients->entry_count, error);
    if (gradients->kernel)
        kernel_use_compiler(gradients->kernel, options->compiler);
    return gradients->kernel != NULL;
}

void gradients_free(Gradients *gradients)
{
    kernel_destroy(gradients->kernel);
    arena_free(&gradients->arena);
    *gradients = (Gradients){0};
}

bool gradients_is_constant(const Gradients *gradients, size_t entry)
{
    const Program *program = kernel_program(gradients->kernel);
    const Slot slot = program->results[gradients->count + entry];
    return slot >= program->argument_count && slot < program_slot(program, 0);
}

void gradients_chain(const Gradients *gradients, const double *tangent, const double *delay,
                     double *result)
{
    const size_t width = gradients->width;
    memset(result, 0, gradients->count * width * sizeof *result);
    for (size_t k = 0; k < gradients->entry_count; k++) {
        const size_t column = gradients->entries[k].column;
        const double slope = gradients->slopes[k];
        const double *inner = column == width                       ? delay
                              : tangent && column < gradients->size ? tangent + column * width
                                                                    : NULL;
        double *row = result + gradients->entries[k].row * width;
        if (inner)
            for (size_t j = 0; j < width; j++)
                row[j] += slope * inner[j];
        else if (column < width)
            row[column] += slope;
    }
}

double gradients_rate(const Gradients *gradients, size_t function, const double *rates)
{
    double rate = 0;
    for (size_t k = 0; k < gradients->entry_count; k++) {
        const JacobianEntry entry = gradients->entries[k];
        if (entry.row == function && entry.column < gradients->size)
            rate += gradients->slopes[k] * rates[entry.column];
        else if (entry.row == function && entry.column == gradients->width)
            rate += gradients->slopes[k];
    }
    return rate;
}
