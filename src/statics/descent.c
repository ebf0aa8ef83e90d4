#include "statics/descent.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "expr/calculus.h"
#include "sim/readout.h"

enum { CREEPING_STEPS = 30, MAX_STEPS = 300, MAX_ROUNDS = 12, MAX_PROJECTIONS = 100 };

static const double MAX_TURN = 0.4;      /* in one step, so that it stays in the nearest valley */
static const double MAX_DISTANCE = 1e12; /* a descent that gets here has no bottom */
static const double TOLERANCE = 1e-13;   /* a step or a gap that is only rounding */

/* The readout gives 1 + size values, a function and its gradient, for the cost and then each gap.
 */
struct Descent {
    Arena arena;
    const Model *model;
    Readout *readout;
    size_t size, contact_count, gap_count; /* the contacts' gaps, and then the constraints' */
    double *gap_weights; /* bring the constraints' slopes to 1, as a contact's usually is */
    double length_unit;  /* all work is in these, so that its tolerances suit atoms and planets */
    bool *is_fixed;
    bool is_forced;               /* so the gradient is not that of the cost alone */
    double *multipliers, penalty; /* of the gaps */
    double *gradient, *hessian, *factors, *step, *trial, *trial_gradient;
};

/* 1, unless the model's own start values are far from it. A power of two scales exactly. */
static double choose_length_unit(const Setup *setup)
{
    const Description *description = &setup->model->description;
    double longest = 0;
    for (size_t i = 0; i < description->coordinate_count; i++) {
        const Variable *coordinate = &description->variables[i];
        if (!coordinate->is_angle)
            longest = fmax(longest, fabs(expr_evaluate(setup->model->graph, coordinate->start,
                                                       setup->parameters)));
    }
    return isnormal(longest) && (longest < 1e-7 || longest > 1e6) ? exp2(logb(longest)) : 1;
}

static double unit_of(const Descent *descent, size_t coordinate)
{
    return descent->model->description.variables[coordinate].is_angle ? 1 : descent->length_unit;
}

/* Puts a function and its gradient in the descent's units, with `unit` that of the function. */
static void rescale(const Descent *descent, Graph *graph, Expr *function, double unit)
{
    function[0] = expr_mul(graph, expr_constant(graph, 1 / unit), function[0]);
    for (size_t i = 0; i < descent->size; i++) {
        double times = descent->is_fixed[i] ? 0 : unit_of(descent, i) / unit;
        function[1 + i] = expr_mul(graph, expr_constant(graph, times), function[1 + i]);
    }
}

/* A constraint on the velocities has no gap, and holds at any rest. */
static void gather_gap(const Descent *descent, size_t index, Expr *gap)
{
    const Model *model = descent->model;
    SparseRow gradient;
    if (index < descent->contact_count) {
        gap[0] = model->contacts[index].gap;
        gradient = model->contacts[index].nonzeros;
    } else {
        const RowTerms *row = &model->constraints[index - descent->contact_count];
        gap[0] = row->gap;
        gradient = row->gap == EXPR_ZERO ? (SparseRow){0} : row->gradient;
    }
    for (size_t i = 0; i < descent->size; i++)
        gap[1 + i] = sparse_entry(gradient, i);
}

static Readout *build_readout(Descent *descent, Graph *graph, DescentSpec spec, Error *error)
{
    const Model *model = descent->model;
    size_t stride = 1 + descent->size, count = (1 + descent->gap_count) * stride;
    Expr *exprs = ARENA_NEW(&descent->arena, Expr, count);
    if (descent->arena.failed) {
        (void)error_no_memory(error);
        return NULL;
    }
    exprs[0] = spec.cost;
    for (size_t i = 0; i < descent->size; i++) {
        Expr force = spec.forces ? spec.forces[i] : EXPR_ZERO;
        Expr slope = expr_differentiate(graph, spec.cost, model->description.variables[i].symbol);
        exprs[1 + i] = expr_sub(graph, slope, force);
        descent->is_forced |= force != EXPR_ZERO;
    }
    rescale(descent, graph, exprs, 1);
    for (size_t c = 0; c < descent->gap_count; c++) {
        Expr *gap = exprs + (1 + c) * stride;
        gather_gap(descent, c, gap);
        rescale(descent, graph, gap, descent->length_unit);
    }
    return readout_create(model, graph, exprs, count, spec.extra_count, error);
}

Descent *descent_create(const Setup *setup, Graph *graph, DescentSpec spec, Error *error)
{
    Descent *descent = calloc(1, sizeof *descent);
    if (!descent) {
        (void)error_no_memory(error);
        return NULL;
    }
    const Description *description = &setup->model->description;
    Arena *arena = &descent->arena;
    size_t size = descent->size = description->coordinate_count;
    descent->model = model_retain(setup->model);
    descent->contact_count = description->contact_count;
    descent->gap_count = description->contact_count + description->constraint_count;
    descent->gap_weights = ARENA_NEW(arena, double, descent->gap_count);
    descent->length_unit = choose_length_unit(setup);
    descent->multipliers = ARENA_NEW(arena, double, descent->gap_count);
    descent->gradient = ARENA_NEW(arena, double, size);
    descent->hessian = ARENA_NEW(arena, double, size *size);
    descent->factors = ARENA_NEW(arena, double, size *size);
    descent->step = ARENA_NEW(arena, double, size);
    descent->trial = ARENA_NEW(arena, double, size);
    descent->trial_gradient = ARENA_NEW(arena, double, size);
    descent->is_fixed = ARENA_NEW(arena, bool, size);
    for (size_t i = 0; i < size && spec.fixes_ignored && !arena->failed; i++)
        descent->is_fixed[i] = !expr_depends_on(graph, spec.cost, description->variables[i].symbol);
    descent->readout = build_readout(descent, graph, spec, error);
    if (!descent->readout) {
        descent_destroy(descent);
        return NULL;
    }
    readout_set_parameters(descent->readout, setup->parameters);
    return descent;
}

void descent_destroy(Descent *descent)
{
    if (!descent)
        return;
    readout_destroy(descent->readout);
    model_release(descent->model);
    arena_free(&descent->arena);
    free(descent);
}

double *descent_extras(Descent *descent)
{
    return readout_extras(descent->readout);
}

static const double *evaluate(Descent *descent, const double *coordinates)
{
    double *state = readout_row(descent->readout) + columns_of(descent->model).state;
    for (size_t i = 0; i < descent->size; i++)
        state[i] = coordinates[i] * unit_of(descent, i);
    return readout_run(descent->readout);
}

static const double *gap_in(const Descent *descent, const double *values, size_t contact)
{
    return values + (1 + contact) * (1 + descent->size);
}

/* The augmented Lagrangian and its gradient. */
static double merit(Descent *descent, const double *coordinates, double *gradient)
{
    const double *values = evaluate(descent, coordinates);
    double total = values[0];
    memcpy(gradient, values + 1, descent->size * sizeof(double));
    for (size_t c = 0; c < descent->gap_count; c++) {
        const double *gap = gap_in(descent, values, c);
        const double weight = descent->gap_weights[c];
        double push = descent->multipliers[c] - descent->penalty * weight * gap[0];
        if (push <= 0 && c < descent->contact_count)
            continue;
        total += push * push / (2 * descent->penalty);
        linear_add_scaled(gradient, -push * weight, gap + 1, descent->size);
    }
    return isfinite(linear_largest(gradient, descent->size)) ? total : NAN;
}

/* By differences of the exact gradient: its errors slow the descent, but do not move the minimum.
 */
static void measure_hessian(Descent *descent, const double *coordinates)
{
    size_t size = descent->size;
    memcpy(descent->trial, coordinates, size * sizeof(double));
    for (size_t i = 0; i < size; i++) {
        double increment = 1e-8 + 1e-11 * fabs(coordinates[i]);
        descent->trial[i] += increment;
        bool known = !descent->is_fixed[i] &&
                     isfinite(merit(descent, descent->trial, descent->trial_gradient));
        descent->trial[i] = coordinates[i];
        for (size_t j = 0; j < size; j++)
            descent->hessian[i * size + j] =
                known ? (descent->trial_gradient[j] - descent->gradient[j]) / increment : 0;
    }
}

/* Forces have no height, so their work along the trial step stands in, by the trapezoid rule. */
static bool trial_is_downhill(const Descent *descent, const double *coordinates)
{
    double climb = 0;
    for (size_t i = 0; i < descent->size; i++)
        climb += (descent->gradient[i] + descent->trial_gradient[i]) *
                 (descent->trial[i] - coordinates[i]);
    return climb < 0;
}

/* Takes `share` of the step if that is downhill. Rounding hides the gain of a very short step, so
 * there the gradient decides. */
static bool try_step(Descent *descent, double share, double *coordinates, double *height)
{
    size_t size = descent->size;
    for (size_t i = 0; i < size; i++) {
        if (descent->model->description.variables[i].is_angle)
            share = fmin(share, MAX_TURN / fabs(descent->step[i]));
    }
    for (size_t i = 0; i < size; i++)
        descent->trial[i] = coordinates[i] + share * descent->step[i];
    double new_height = merit(descent, descent->trial, descent->trial_gradient);
    bool flatter =
        share * linear_largest(descent->step, size) < 1e-6 &&
        linear_largest(descent->trial_gradient, size) < linear_largest(descent->gradient, size);
    bool lower =
        descent->is_forced ? trial_is_downhill(descent, coordinates) : new_height < *height;
    if (!isfinite(new_height) || !(lower || flatter))
        return false;
    memcpy(coordinates, descent->trial, size * sizeof(double));
    memcpy(descent->gradient, descent->trial_gradient, size * sizeof(double));
    *height = new_height;
    return true;
}

/* On a summit or a saddle, the first negative pivot gives a direction that curves down. */
static bool leave_saddle(Descent *descent, double curvature, double *coordinates, double *height)
{
    size_t size = descent->size;
    size_t pivot = cholesky_factor(descent->hessian, size, 1e-7 * curvature, descent->factors);
    if (pivot == size)
        return false;
    memset(descent->step, 0, size * sizeof(double));
    descent->step[pivot] = 1;
    cholesky_substitute_back(descent->factors, size, pivot + 1, descent->step);
    double length = linear_largest(descent->step, descent->size);
    return try_step(descent, 1e-2 / length, coordinates, height) ||
           try_step(descent, 1e-4 / length, coordinates, height);
}

static bool minimise(Descent *descent, double *coordinates)
{
    size_t size = descent->size;
    double height = merit(descent, coordinates, descent->gradient);
    double damping = 1; /* as a share of the greatest curvature */
    bool moved = true;
    for (int steps = 0; steps < MAX_STEPS && isfinite(height); steps++) {
        if (moved)
            measure_hessian(descent, coordinates);
        double slope = linear_largest(descent->gradient, size),
               distance = linear_largest(coordinates, size);
        double curvature = fmax(linear_largest(descent->hessian, size * size), 1e-3 * slope);
        if (curvature == 0 || distance > MAX_DISTANCE)
            return curvature == 0;
        /* Along a ridge the damping must outweigh the downward curvature, so steps stay short. */
        moved = (steps + 1) % CREEPING_STEPS == 0 &&
                leave_saddle(descent, curvature, coordinates, &height);
        if (moved)
            continue;
        if (cholesky_factor(descent->hessian, size, damping * curvature, descent->factors) ==
            size) {
            for (size_t i = 0; i < size; i++)
                descent->step[i] = -descent->gradient[i];
            cholesky_solve(descent->factors, size, descent->step);
            bool converged = linear_largest(descent->step, size) < TOLERANCE * (1 + distance);
            moved = try_step(descent, 1, coordinates, &height);
            if (converged && !leave_saddle(descent, curvature, coordinates, &height))
                return true;
            moved |= converged;
        }
        damping = moved ? fmax(damping / 4, 1e-12) : 8 * damping;
    }
    return false;
}

/* Returns how far the contacts are from complementarity, and the constraints from holding. */
static double update_multipliers(Descent *descent, const double *coordinates)
{
    const double *values = evaluate(descent, coordinates);
    double worst = 0;
    for (size_t c = 0; c < descent->gap_count; c++) {
        const double gap = descent->gap_weights[c] * gap_in(descent, values, c)[0];
        double *multiplier = &descent->multipliers[c];
        if (c >= descent->contact_count) {
            worst = fmax(worst, fabs(gap));
            *multiplier -= descent->penalty * gap;
            continue;
        }
        worst = fmax(worst, fabs(fmin(gap, *multiplier / descent->penalty)));
        *multiplier = fmax(0, *multiplier - descent->penalty * gap);
    }
    return worst;
}

/* Steps out of each contact that is crossed, along its gradient, until none is. */
static bool clear_contacts(Descent *descent, double *coordinates)
{
    for (int pass = 0; pass < MAX_PROJECTIONS; pass++) {
        const double *values = evaluate(descent, coordinates), *deepest = NULL;
        for (size_t c = 0; c < descent->contact_count; c++) {
            const double *gap = gap_in(descent, values, c);
            if (!(gap[0] >= 0) && (!deepest || gap[0] < deepest[0]))
                deepest = gap;
        }
        if (!deepest)
            return isfinite(linear_largest(coordinates, descent->size));
        double square = linear_dot(deepest + 1, deepest + 1, descent->size);
        double overshoot = 1 + pass * pass / 10.0; /* to get past rounding */
        for (size_t i = 0; i < descent->size; i++)
            coordinates[i] -= overshoot * deepest[0] * deepest[1 + i] / square;
    }
    return false;
}

/* The components of one statement share a weight, since a redundant one may have no slope. */
static void weigh_gaps(Descent *descent, const double *coordinates)
{
    const Constraint *rows = descent->model->description.constraints;
    const size_t first = descent->contact_count, count = descent->gap_count - first;
    const double *values = evaluate(descent, coordinates);
    for (size_t c = 0; c < first; c++)
        descent->gap_weights[c] = 1;
    for (size_t k = 0; k < count; k++) {
        double slope = 0;
        for (size_t j = 0; j < count; j++)
            if (rows[j].label.name == rows[k].label.name)
                slope = fmax(slope,
                             linear_largest(gap_in(descent, values, first + j) + 1, descent->size));
        descent->gap_weights[first + k] = isnormal(slope) ? 1 / slope : 1;
    }
}

/* Well above the cost's own slope and curvature, whatever the unit of energy. */
static void choose_penalty(Descent *descent, const double *coordinates)
{
    descent->penalty = DBL_MIN;
    merit(descent, coordinates, descent->gradient);
    measure_hessian(descent, coordinates);
    const double scale = linear_largest(descent->gradient, descent->size) +
                         linear_largest(descent->hessian, descent->size * descent->size);
    descent->penalty = isnormal(scale) ? 10 * scale : 1;
}

bool descent_run(Descent *descent, const double *row, double *coordinates)
{
    Columns columns = columns_of(descent->model);
    size_t size = descent->size, bytes = size * sizeof(double);
    readout_set_row(descent->readout, row);
    memset(readout_row(descent->readout) + columns.state + size, 0, bytes);
    memset(descent->multipliers, 0, descent->gap_count * sizeof(double));
    for (size_t i = 0; i < size; i++)
        coordinates[i] = row[columns.state + i] / unit_of(descent, i);

    weigh_gaps(descent, coordinates);
    choose_penalty(descent, coordinates);
    bool found = minimise(descent, coordinates);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (update_multipliers(descent, coordinates) <
            TOLERANCE * (1 + linear_largest(coordinates, size)))
            break;
        descent->penalty *= 3;
        found = minimise(descent, coordinates);
    }
    for (size_t i = 0; i < size; i++)
        coordinates[i] = fabs(coordinates[i]) < 100 * TOLERANCE ? 0 : coordinates[i];
    bool allowed = clear_contacts(descent, coordinates);
    for (size_t i = 0; i < size; i++)
        coordinates[i] = allowed ? coordinates[i] * unit_of(descent, i) : row[columns.state + i];
    return found && allowed;
}
