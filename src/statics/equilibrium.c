#include "statics/equilibrium.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "sim/readout.h"
#include "sim/system.h"
#include "statics/descent.h"

/* The descent is dense, and along a chain it takes thousands of steps. */
enum { MAX_TIED_COORDINATES = 128 };

/* Only whole turns that the potential ignores may go: a torsion spring counts them. So this starts
 * again without them, rather than taking them off the answer. */
static bool settle(Descent *descent, const Model *model, double *row, double *coordinates)
{
    const Description *description = &model->description;
    if (!descent_run(descent, row, coordinates))
        return false;
    double *start = row + columns_of(model).state;
    for (size_t i = 0; i < description->coordinate_count; i++)
        start[i] = description->variables[i].is_angle ? remainder(coordinates[i], 2 * NUMBER_PI)
                                                      : coordinates[i];
    return descent_run(descent, row, coordinates);
}

static Expr unless_timed(const Graph *graph, Expr expr)
{
    return expr_uses(graph, expr, SYMBOL_TIME) ? EXPR_ZERO : expr;
}

/* The `force` lines, with the inputs as set. NULL without memory. */
static const Expr *steady_forces(Arena *arena, const Description *description, System *system)
{
    Expr *symbols = ARENA_NEW(arena, Expr, description->input_count);
    Expr *inputs = ARENA_NEW(arena, Expr, description->input_count);
    Expr *forces = ARENA_NEW(arena, Expr, description->coordinate_count);
    if (arena->failed)
        return NULL;
    for (size_t j = 0; j < description->input_count; j++) {
        symbols[j] = expr_symbol(system->graph, SYMBOL_INPUT, j);
        inputs[j] = unless_timed(system->graph, system_lower(system, symbols[j]));
    }
    expr_substitute(system->graph, description->forces, description->coordinate_count, symbols,
                    inputs, description->input_count, forces);
    for (size_t i = 0; i < description->coordinate_count; i++)
        forces[i] = unless_timed(system->graph, system_lower(system, forces[i]));
    return forces;
}

static bool is_regular(Readout *pivots, size_t count)
{
    const double *values = readout_run(pivots);
    for (size_t i = 0; i < count; i++)
        if (!(values[i] > 0))
            return false;
    return true;
}

/* A spherical pendulum rests where its azimuth has no inertia, and no run can start there. So this
 * nudges the first coordinate that mends that. */
static bool leave_singularity(const Model *model, System *system, const double *row,
                              double *coordinates, Error *error)
{
    size_t count = model->description.coordinate_count;
    Readout *pivots =
        readout_create(model, system->graph, system->pivots, system->pivot_count, 0, error);
    if (!pivots)
        return false;
    Columns columns = columns_of(model);
    readout_set_row(pivots, row);
    double *state = readout_row(pivots) + columns.state;
    memcpy(state, coordinates, count * sizeof *state);
    memset(state + count, 0, count * sizeof *state);
    for (size_t i = 0; i < count && !is_regular(pivots, system->pivot_count); i++) {
        state[i] += EQUILIBRIUM_NUDGE;
        if (is_regular(pivots, system->pivot_count))
            coordinates[i] = state[i];
        state[i] = coordinates[i];
    }
    readout_destroy(pivots);
    return true;
}

static bool find_in(Arena *arena, System *system, const Setup *setup, const double *row,
                    double *coordinates, Error *error)
{
    const Model *model = setup->model;
    double *start = arena_duplicate(arena, row, columns_of(model).count, sizeof *row);
    /* At rest, -L is the potential, with the centrifugal part of a driven frame. */
    DescentSpec spec = {.cost = expr_neg(system->graph, model->description.lagrangian),
                        .forces = steady_forces(arena, &model->description, system)};
    if (arena->failed)
        return error_no_memory(error);
    Descent *descent = descent_create(setup, system->graph, spec, error);
    if (!descent)
        return false;
    bool found = settle(descent, model, start, coordinates);
    descent_destroy(descent);
    if (!found)
        return error_set(error, ERROR_FAILED,
                         "no resting place: the potential, with any steady forces, has no minimum "
                         "downhill from here");
    return leave_singularity(model, system, row, coordinates, error);
}

bool equilibrium_downhill(const Setup *setup, const double *row, double *coordinates, Error *error)
{
    const Description *description = &setup->model->description;
    if (description->constraint_count && description->coordinate_count > MAX_TIED_COORDINATES)
        return error_set(error, ERROR_FAILED,
                         "with constraints, a rest is sought for at most %d coordinates",
                         MAX_TIED_COORDINATES);
    Arena arena = {0};
    /* The descent keeps within the contacts by itself. */
    System *system =
        system_build(setup, &(SystemOptions){.omit_contacts_and_friction = true}, error);
    bool found = system && find_in(&arena, system, setup, row, coordinates, error);
    system_destroy(system);
    arena_free(&arena);
    return found;
}

bool equilibrium_leave_singularity(const Setup *setup, const double *row, double *coordinates,
                                   Error *error)
{
    System *system =
        system_build(setup, &(SystemOptions){.omit_contacts_and_friction = true}, error);
    const bool done = system && leave_singularity(setup->model, system, row, coordinates, error);
    system_destroy(system);
    return done;
}
