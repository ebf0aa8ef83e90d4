#include "statics/linkage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "sim/constraints.h"
#include "sim/readout.h"

enum { MAX_STEPS = 400, MAX_PUSHES = 20 };

static const double MAX_TURN = 0.2; /* in one step, so that the linkage stays on its branch */
/* The projection may undo this share of a step; more, and the step has outrun the curvature. */
static const double MAX_CORRECTION = 0.8;
/* Of the greatest response. A mechanism with one freedom has only one that is not zero. */
static const double MIN_DAMPING = 1e-9;
static const double LEAST_GAIN = 1e-13; /* of the first cost; less is rounding */

/* The functions are the misses and then the gaps. The readout gives each, followed by the entries
 * of its gradient. */
struct Linkage {
    Arena arena;
    const Model *model;
    Constraints *constraints;
    Readout *readout;
    size_t size, function_count;
    SparseRow *gradients; /* for their columns only */
    size_t *places;       /* of each function among the readout's values */
    bool *turns;          /* the angles, and the parts of quaternions */
    double time;
    double *state, *trial, *step, *responses, *push;
    double misses[LINKAGE_MISSES], mobility[LINKAGE_MISSES * LINKAGE_MISSES];
};

static Readout *build_readout(Linkage *linkage, Graph *graph, const Expr *misses,
                              size_t extra_count, Error *error)
{
    const Model *model = linkage->model;
    expr_jacobian(graph, misses, LINKAGE_MISSES, SYMBOL_COORDINATE, JACOBIAN_WHOLE, &linkage->arena,
                  linkage->gradients);
    size_t count = 0;
    for (size_t f = 0; f < linkage->function_count; f++) {
        if (f >= LINKAGE_MISSES)
            linkage->gradients[f] = model->contacts[f - LINKAGE_MISSES].nonzeros;
        linkage->places[f] = count;
        count += 1 + linkage->gradients[f].count;
    }
    Expr *exprs = ARENA_NEW(&linkage->arena, Expr, count);
    if (linkage->arena.failed) {
        (void)error_no_memory(error);
        return NULL;
    }
    for (size_t f = 0; f < linkage->function_count; f++) {
        Expr *function = exprs + linkage->places[f];
        function[0] = f < LINKAGE_MISSES ? misses[f] : model->contacts[f - LINKAGE_MISSES].gap;
        for (size_t k = 0; k < linkage->gradients[f].count; k++)
            function[1 + k] = linkage->gradients[f].values[k];
    }
    return readout_create(model, graph, exprs, count, extra_count, error);
}

static bool allocate(Linkage *linkage, Error *error)
{
    const Description *description = &linkage->model->description;
    Arena *arena = &linkage->arena;
    const size_t size = linkage->size = description->coordinate_count;
    linkage->function_count = LINKAGE_MISSES + description->contact_count;
    linkage->gradients = ARENA_NEW(arena, SparseRow, linkage->function_count);
    linkage->places = ARENA_NEW(arena, size_t, linkage->function_count);
    linkage->turns = ARENA_NEW(arena, bool, size);
    linkage->state = ARENA_NEW(arena, double, description->variable_count);
    linkage->trial = ARENA_NEW(arena, double, description->variable_count);
    linkage->step = ARENA_NEW(arena, double, size);
    linkage->push = ARENA_NEW(arena, double, size);
    linkage->responses = ARENA_NEW(arena, double, (LINKAGE_MISSES * size));
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++)
        linkage->turns[i] =
            description->variables[i].is_angle || description_orientation_of(description, i);
    return true;
}

Linkage *linkage_create(const Setup *setup, Graph *graph, const Expr misses[LINKAGE_MISSES],
                        size_t extra_count, Error *error)
{
    Linkage *linkage = calloc(1, sizeof *linkage);
    if (!linkage) {
        (void)error_no_memory(error);
        return NULL;
    }
    linkage->model = model_retain(setup->model);
    if (allocate(linkage, error))
        linkage->constraints = constraints_create(setup, error);
    if (linkage->constraints)
        linkage->readout = build_readout(linkage, graph, misses, extra_count, error);
    if (!linkage->readout) {
        linkage_destroy(linkage);
        return NULL;
    }
    readout_set_parameters(linkage->readout, setup->parameters);
    return linkage;
}

void linkage_destroy(Linkage *linkage)
{
    if (!linkage)
        return;
    readout_destroy(linkage->readout);
    constraints_destroy(linkage->constraints);
    model_release(linkage->model);
    arena_free(&linkage->arena);
    free(linkage);
}

double *linkage_extras(Linkage *linkage)
{
    return readout_extras(linkage->readout);
}

static const double *evaluate(Linkage *linkage, const double *state)
{
    memcpy(readout_row(linkage->readout) + columns_of(linkage->model).state, state,
           linkage->size * sizeof *state);
    return readout_run(linkage->readout);
}

static double cost_at(Linkage *linkage, const double *state)
{
    const double *values = evaluate(linkage, state);
    double cost = 0;
    for (size_t f = 0; f < LINKAGE_MISSES; f++)
        cost += values[linkage->places[f]] * values[linkage->places[f]];
    return cost;
}

static double slope_along(const Linkage *linkage, const double *values, size_t function,
                          const double *motion)
{
    const SparseRow gradient = linkage->gradients[function];
    double slope = 0;
    for (size_t k = 0; k < gradient.count; k++)
        slope += values[linkage->places[function] + 1 + k] * motion[gradient.columns[k]];
    return slope;
}

/* How the mechanism moves when it is struck along a function's gradient. */
static bool respond(Linkage *linkage, const double *values, size_t function, double *motion)
{
    const SparseRow gradient = linkage->gradients[function];
    Error ignored;
    memset(motion, 0, linkage->size * sizeof *motion);
    for (size_t k = 0; k < gradient.count; k++)
        motion[gradient.columns[k]] = values[linkage->places[function] + 1 + k];
    return constraints_respond(linkage->constraints, motion, &ignored);
}

static bool linearise(Linkage *linkage)
{
    const double *values = evaluate(linkage, linkage->state);
    for (size_t f = 0; f < LINKAGE_MISSES; f++) {
        double *response = linkage->responses + f * linkage->size;
        if (!respond(linkage, values, f, response))
            return false;
        linkage->misses[f] = values[linkage->places[f]];
        for (size_t g = 0; g < LINKAGE_MISSES; g++)
            linkage->mobility[f * LINKAGE_MISSES + g] = slope_along(linkage, values, g, response);
    }
    return true;
}

static bool choose_step(Linkage *linkage, double damping)
{
    enum { ENTRIES = LINKAGE_MISSES * LINKAGE_MISSES };
    double factors[ENTRIES], impulses[LINKAGE_MISSES], turn = MAX_TURN;
    const double shift = damping * linear_largest(linkage->mobility, ENTRIES);
    if (cholesky_factor(linkage->mobility, LINKAGE_MISSES, shift, factors) < LINKAGE_MISSES)
        return false;
    memcpy(impulses, linkage->misses, sizeof impulses);
    cholesky_solve(factors, LINKAGE_MISSES, impulses);
    memset(linkage->step, 0, linkage->size * sizeof *linkage->step);
    for (size_t f = 0; f < LINKAGE_MISSES; f++)
        linear_add_scaled(linkage->step, -impulses[f], linkage->responses + f * linkage->size,
                          linkage->size);
    for (size_t i = 0; i < linkage->size; i++)
        turn = linkage->turns[i] ? fmax(turn, fabs(linkage->step[i])) : turn;
    for (size_t i = 0; i < linkage->size; i++)
        linkage->step[i] *= MAX_TURN / turn;
    return true;
}

static bool project(Linkage *linkage, double *state)
{
    Error ignored;
    memset(state + linkage->size, 0, linkage->size * sizeof *state);
    return constraints_project(linkage->constraints, linkage->time, state, &ignored);
}

/* Pushes the trial out of each contact that is crossed, until none is. */
static bool clear_contacts(Linkage *linkage)
{
    for (int pass = 0; pass < MAX_PUSHES; pass++) {
        const double *values = evaluate(linkage, linkage->trial);
        size_t crossed = LINKAGE_MISSES;
        while (crossed < linkage->function_count && values[linkage->places[crossed]] >= 0)
            crossed++;
        if (crossed == linkage->function_count)
            return true;
        if (!respond(linkage, values, crossed, linkage->push))
            return false;
        const double overshoot = 1 + pass * pass / 10.0; /* to get past rounding */
        const double size = -overshoot * values[linkage->places[crossed]] /
                            slope_along(linkage, values, crossed, linkage->push);
        linear_add_scaled(linkage->trial, size, linkage->push, linkage->size);
        if (!isfinite(size) || !project(linkage, linkage->trial))
            return false;
    }
    return false;
}

static bool make_trial(Linkage *linkage)
{
    const size_t size = linkage->size;
    memcpy(linkage->trial, linkage->state,
           linkage->model->description.variable_count * sizeof *linkage->trial);
    linear_add_scaled(linkage->trial, 1, linkage->step, size);
    if (!project(linkage, linkage->trial))
        return false;
    const double allowed = MAX_CORRECTION * linear_largest(linkage->step, size);
    for (size_t i = 0; i < size; i++) {
        if (!(fabs(linkage->trial[i] - linkage->state[i] - linkage->step[i]) <= allowed))
            return false;
    }
    return clear_contacts(linkage);
}

static void descend(Linkage *linkage)
{
    double cost = cost_at(linkage, linkage->state), damping = 1;
    const double least_gain = LEAST_GAIN * cost;
    bool moved = true;
    for (int steps = 0; steps < MAX_STEPS && damping < 1 / LEAST_GAIN; steps++) {
        if (moved && !linearise(linkage))
            return;
        moved = choose_step(linkage, damping) && make_trial(linkage);
        const double gain = moved ? cost - cost_at(linkage, linkage->trial) : 0;
        moved = gain > 0;
        damping = moved ? fmax(damping / 2, MIN_DAMPING) : 4 * damping;
        if (!moved)
            continue;
        memcpy(linkage->state, linkage->trial, linkage->size * sizeof *linkage->state);
        cost -= gain;
        if (gain < least_gain)
            return;
    }
}

void linkage_pull(Linkage *linkage, const double *row, double *coordinates)
{
    const Columns columns = columns_of(linkage->model);
    Error ignored;
    readout_set_row(linkage->readout, row);
    memcpy(linkage->state, row + columns.state,
           linkage->model->description.variable_count * sizeof *row);
    memset(linkage->state + linkage->size, 0, linkage->size * sizeof *row);
    linkage->time = row[0];
    if (constraints_assemble(linkage->constraints, row[0], linkage->state, NULL, &ignored))
        descend(linkage);
    memcpy(coordinates, linkage->state, linkage->size * sizeof *coordinates);
}
