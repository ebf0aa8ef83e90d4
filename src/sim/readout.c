#include "sim/readout.h"

#include <stdlib.h>
#include <string.h>

#include "expr/calculus.h"
#include "sim/base_mode.h"

struct Readout {
    Kernel *kernel;
    size_t parameters, extras, results; /* where each part starts in `values`, after the row */
    double values[];
};

static void list_symbols(Graph *graph, SymbolKind kind, size_t count, Expr *symbols)
{
    for (size_t i = 0; i < count; i++)
        symbols[i] = expr_symbol(graph, kind, i);
}

static void list_column_symbols(const Model *model, Graph *graph, Expr *symbols)
{
    const Description *description = &model->description;
    Columns columns = columns_of(model);
    symbols[0] = expr_symbol(graph, SYMBOL_TIME, 0);
    for (size_t i = 0; i < description->variable_count; i++)
        symbols[columns.state + i] = description->variables[i].symbol;
    list_symbols(graph, SYMBOL_INPUT, description->input_count, symbols + columns.inputs);
    list_symbols(graph, SYMBOL_OUTPUT, description->output_count, symbols + columns.outputs);
    const size_t measures[] = {[MEASURE_KINETIC] = columns.kinetic,
                               [MEASURE_POTENTIAL] = columns.potential,
                               [MEASURE_ENERGY] = columns.energy,
                               [MEASURE_WORK] = columns.work};
    for (size_t i = 0; i <= MEASURE_WORK; i++) {
        if (measures[i] != COLUMN_ABSENT)
            symbols[measures[i]] = expr_symbol(graph, SYMBOL_MEASURE, i);
    }
}

static void solve_accelerations(const Model *model, Graph *graph, Arena *arena, Expr *exprs,
                                size_t count)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < count; i++)
        kinds |= expr_symbol_kinds(graph, exprs[i]);
    if (!(kinds & 1u << SYMBOL_ACCELERATION))
        return;
    size_t size = model->description.coordinate_count;
    const Expr *solved = base_accelerations(graph, model, arena);
    Expr *symbols = ARENA_NEW(arena, Expr, size);
    if (arena->failed)
        return;
    list_symbols(graph, SYMBOL_ACCELERATION, size, symbols);
    expr_substitute(graph, exprs, count, symbols, solved, size, exprs);
}

Readout *readout_create(const Model *model, Graph *graph, const Expr *exprs, size_t count,
                        size_t extra_count, Error *error)
{
    size_t parameters = columns_of(model).count;
    size_t extras = parameters + model->description.parameter_count, results = extras + extra_count;
    Arena scratch = {0};
    Expr *arguments = ARENA_NEW(&scratch, Expr, results);
    Expr *lowered = arena_duplicate(&scratch, exprs, count, sizeof(Expr));
    Readout *readout = calloc(1, sizeof *readout + (results + count) * sizeof(double));
    if (!scratch.failed)
        solve_accelerations(model, graph, &scratch, lowered, count);
    if (!readout || scratch.failed) {
        (void)error_no_memory(error);
    } else {
        list_column_symbols(model, graph, arguments);
        list_symbols(graph, SYMBOL_PARAMETER, extras - parameters, arguments + parameters);
        list_symbols(graph, SYMBOL_AUXILIARY, extra_count, arguments + extras);
        *readout = (Readout){NULL, parameters, extras, results};
        if (graph_check(graph, error))
            readout->kernel =
                kernel_build(&(KernelSpec){graph, arguments, results, lowered, count}, error);
    }
    arena_free(&scratch);
    if (readout && readout->kernel)
        return readout;
    free(readout);
    return NULL;
}

void readout_destroy(Readout *readout)
{
    if (readout)
        kernel_destroy(readout->kernel);
    free(readout);
}

double *readout_row(Readout *readout)
{
    return readout->values;
}

void readout_set_row(Readout *readout, const double *row)
{
    memcpy(readout->values, row, readout->parameters * sizeof *row);
}

void readout_set_parameters(Readout *readout, const double *parameters)
{
    for (size_t i = readout->parameters; i < readout->extras; i++)
        readout->values[i] = *parameters++;
}

double *readout_extras(Readout *readout)
{
    return readout->values + readout->extras;
}

const double *readout_run(Readout *readout)
{
    kernel_run(readout->kernel, readout->values, readout->values + readout->results);
    return readout->values + readout->results;
}
