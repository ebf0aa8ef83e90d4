#include "contact/equality_terms.h"

#include <math.h>

#include "expr/calculus.h"

/* A pivot of M this far below its diagonal entry leaves too few digits to rely on. */
static const double SINGULAR_PIVOT = 1e-6;

double equality_generic(size_t index)
{
    const double golden_ratio = 0.6180339887498949, place = (double)index + 1;
    return 0.3 + 0.7 * fmod(place * place * golden_ratio, 1);
}

/* Counts the pairs, and lists them unless `pairs` is NULL. */
static size_t list_pairs(const EqualityLayout *layout, IndexPair *pairs)
{
    const size_t n = layout->coordinates;
    size_t count = 0;
    for (size_t i = 0; i < n + layout->rows; i++) {
        const SparseRow *row =
            i < n ? &layout->model->mass_rows[i] : equality_gradient(layout, i - n);
        for (size_t a = 0; a < row->count; a++) {
            const size_t coupled = i >= n && layout->augmented ? a : 0;
            for (size_t b = 0; pairs && b <= coupled; b++)
                pairs[count + b] = (IndexPair){b < coupled ? row->columns[b] : i, row->columns[a]};
            count += coupled + 1;
        }
    }
    return count;
}

static bool analyse(EqualityLayout *layout, Arena *arena, Arena *scratch)
{
    const size_t n = layout->coordinates, count = list_pairs(layout, NULL);
    IndexPair *pairs = ARENA_NEW(scratch, IndexPair, count);
    return pairs && sparse_analyse(&layout->pattern, arena, n + layout->rows, n, pairs,
                                   list_pairs(layout, pairs));
}

static void gather_mass(const EqualityLayout *layout, Expr *values)
{
    for (size_t i = 0; i < layout->pattern.count; i++)
        values[i] = EXPR_ZERO;
    for (size_t i = 0; i < layout->coordinates; i++) {
        const SparseRow *row = &layout->model->mass_rows[i];
        for (size_t a = 0; a < row->count && row->columns[a] <= i; a++)
            values[sparse_place(&layout->pattern, i, row->columns[a])] = row->values[a];
    }
}

/* The mass matrix at a state of no special kind. What is undefined there is NaN. */
static bool evaluate_generic_mass(const EqualityLayout *layout, const double *parameters,
                                  Arena *scratch, double *values)
{
    const Description *description = &layout->model->description;
    const size_t size = description->variable_count, count = layout->pattern.count;
    const size_t symbols = size + 1 + description->parameter_count;
    Expr *from = ARENA_NEW(scratch, Expr, symbols), *to = ARENA_NEW(scratch, Expr, symbols);
    Expr *mass = ARENA_NEW(scratch, Expr, count);
    Graph *graph = scratch->failed ? NULL : graph_fork(layout->model->graph);
    if (!graph)
        return false;
    for (size_t i = 0; i < symbols; i++) {
        from[i] = i < size    ? description->variables[i].symbol
                  : i == size ? expr_symbol(graph, SYMBOL_TIME, 0)
                              : expr_symbol(graph, SYMBOL_PARAMETER, i - size - 1);
        to[i] = expr_constant(graph, i <= size ? equality_generic(i) : parameters[i - size - 1]);
    }
    gather_mass(layout, mass);
    expr_substitute(graph, mass, count, from, to, symbols, mass);
    for (size_t i = 0; i < count; i++)
        if (!expr_is_constant(graph, mass[i], &values[i]))
            values[i] = NAN;
    Error ignored;
    const bool sound = graph_check(graph, &ignored);
    graph_destroy(graph);
    return sound;
}

static bool test_mass(EqualityLayout *layout, const double *parameters, Arena *scratch)
{
    const SparsePattern *pattern = &layout->pattern;
    double *values = ARENA_NEW(scratch, double, pattern->count);
    double *least = ARENA_NEW(scratch, double, pattern->size);
    double *inverses = ARENA_NEW(scratch, double, pattern->size);
    if (scratch->failed || !evaluate_generic_mass(layout, parameters, scratch, values))
        return false;
    for (size_t i = 0; i < pattern->size; i++)
        least[i] = SINGULAR_PIVOT * fabs(values[i]);
    sparse_factor(pattern, values, least, inverses);
    for (size_t i = 0; i < layout->coordinates; i++)
        layout->augmented |= !(inverses[i] > 0);
    return true;
}

static bool place_terms(EqualityLayout *layout, Arena *arena)
{
    layout->bias = layout->pattern.count;
    layout->wall_rate = layout->bias + layout->rows;
    layout->gap = layout->wall_rate + layout->rows;
    layout->rate = layout->gap + layout->rows;
    layout->count = layout->rate + layout->rows;
    layout->gradients = ARENA_NEW(arena, size_t *, layout->rows);
    for (size_t k = 0; !arena->failed && k < layout->rows; k++) {
        const SparseRow *row = equality_gradient(layout, k);
        size_t *entries = layout->gradients[k] = ARENA_NEW(arena, size_t, row->count);
        for (size_t a = 0; entries && a < row->count; a++)
            entries[a] = sparse_place(&layout->pattern, layout->coordinates + k, row->columns[a]);
        layout->has_velocity_rows |= equality_on_velocities(layout, k);
    }
    return !arena->failed;
}

bool equality_layout(EqualityLayout *layout, const Model *model, const double *parameters,
                     Arena *arena)
{
    *layout = (EqualityLayout){.model = model,
                               .coordinates = model->description.coordinate_count,
                               .rows = model->description.constraint_count};
    Arena scratch = {0};
    const bool done = analyse(layout, arena, &scratch) && test_mass(layout, parameters, &scratch) &&
                      (!layout->augmented || analyse(layout, arena, &scratch)) &&
                      place_terms(layout, arena);
    arena_free(&scratch);
    return done;
}

void equality_gather(const EqualityLayout *layout, Expr *terms)
{
    gather_mass(layout, terms);
    for (size_t k = 0; k < layout->rows; k++) {
        const RowTerms *row = &layout->model->constraints[k];
        for (size_t a = 0; a < row->gradient.count; a++)
            terms[layout->gradients[k][a]] = row->gradient.values[a];
        terms[layout->bias + k] = row->bias;
        terms[layout->wall_rate + k] = row->wall_rate;
        terms[layout->gap + k] = row->gap;
        terms[layout->rate + k] = row->rate;
    }
}
