#include "sim/constraints.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "sim/equations.h"
#include "sim/jacobian.h"

/* An entry is solved for, rather than an earlier one, if its slope has this share of the largest.
 * One that is preferred needs all the others to be worse by the second share. */
static const double FAIR_SLOPE = 0.1, PREFERENCE = 1e-3;
/* A row that elimination has shrunk to this share depends on the others. */
static const double VANISHED_SLOPE = 1e-7;

struct Constraints {
    Equations equations;
    const Description *description;
    EqualitySolver *solver; /* NULL without constraints */
    Jacobian jacobian;      /* of every gap and then every rate */
    Kernel *slopes, *forces;
    double *values, *misses;
    bool *given;
};

static bool prepare(Constraints *constraints, const Setup *setup, Error *error)
{
    const SystemOptions options = {.omit_contacts_and_friction = true, .holds_tuning = true};
    Equations *equations = &constraints->equations;
    if (!equations_build(equations, setup, &options, error))
        return false;
    constraints->given = ARENA_NEW(&equations->arena, bool, equations->system->size);
    if (!constraints->given)
        return error_no_memory(error);
    if (constraints->description->constraint_count == 0)
        return true;
    constraints->solver = system_equality_solver(equations->system, error);
    return constraints->solver != NULL;
}

Constraints *constraints_create(const Setup *setup, Error *error)
{
    Constraints *constraints = calloc(1, sizeof *constraints);
    if (!constraints) {
        (void)error_no_memory(error);
        return NULL;
    }
    constraints->description = &setup->model->description;
    if (prepare(constraints, setup, error))
        return constraints;
    constraints_destroy(constraints);
    return NULL;
}

void constraints_destroy(Constraints *constraints)
{
    if (!constraints)
        return;
    equality_solver_destroy(constraints->solver);
    equations_free(&constraints->equations);
    free(constraints);
}

static double *take_state(Constraints *constraints, double time, const double *state)
{
    const System *system = constraints->equations.system;
    double *point = constraints->equations.point;
    point[0] = time;
    memcpy(point + system->at.state, state, system->size * sizeof *state);
    return point;
}

static void give_state(const Constraints *constraints, double *state)
{
    const System *system = constraints->equations.system;
    memcpy(state, constraints->equations.point + system->at.state, system->size * sizeof *state);
}

bool constraints_assemble(Constraints *constraints, double time, double *state, const bool *kept,
                          Error *error)
{
    double *point = take_state(constraints, time, state);
    if (constraints->solver && !equality_assemble(constraints->solver, point, kept, error))
        return false;
    give_state(constraints, state);
    return true;
}

bool constraints_project(Constraints *constraints, double time, double *state, Error *error)
{
    double *point = take_state(constraints, time, state);
    if (constraints->solver && !equality_project(constraints->solver, point, NULL, error))
        return false;
    give_state(constraints, state);
    return true;
}

bool constraints_assemble_start(Constraints *constraints, const Setup *setup, double *state,
                                Error *error)
{
    memcpy(state, setup->start, constraints->description->variable_count * sizeof *state);
    setup_mark_given_starts(setup, constraints->given);
    return constraints_assemble(constraints, setup_start_time(setup), state, constraints->given,
                                error) ||
           error_prefix(error, "at the start, ");
}

bool constraints_respond(Constraints *constraints, double *vector, Error *error)
{
    equality_evaluate(constraints->solver, constraints->equations.point);
    if (!equality_prepare(constraints->solver, NULL))
        return error_set(error, ERROR_FAILED, "the mass matrix is singular");
    equality_move(constraints->solver, false, vector);
    return true;
}

const double *constraints_tuning(const Constraints *constraints)
{
    return constraints->equations.point + constraints->equations.system->at.tuning;
}

const double *constraints_inertia(Constraints *constraints)
{
    equality_evaluate(constraints->solver, constraints->equations.point);
    return equality_inertia(constraints->solver);
}

static Kernel *compile_forces(Constraints *constraints, Error *error)
{
    Equations *equations = &constraints->equations;
    System *system = equations->system;
    const size_t count = constraints->description->constraint_count;
    Expr *forces = ARENA_NEW(&equations->arena, Expr, count);
    if (!forces) {
        (void)error_no_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        forces[i] = system_lower(system, expr_symbol(system->graph, SYMBOL_MULTIPLIER, i));
    return equations_kernel(equations, forces, count, error);
}

bool constraints_forces(Constraints *constraints, double *forces, Error *error)
{
    if (!constraints->forces)
        constraints->forces = compile_forces(constraints, error);
    if (constraints->forces)
        kernel_run(constraints->forces, constraints->equations.point, forces);
    return constraints->forces != NULL;
}

/* How many of the conditions before this one are independent. */
static size_t conditions_before(const Constraints *constraints, size_t condition)
{
    const Description *description = constraints->description;
    const size_t rows = description->constraint_count;
    const double *holds = constraints_tuning(constraints) + TUNING_HOLDS * rows;
    size_t count = 0;
    for (size_t i = 0; i < condition; i++)
        count += i < rows ? holds[i] != 0 && !description->constraints[i].on_velocities
                          : holds[i - rows] != 0;
    return count;
}

size_t constraints_dimension(const Constraints *constraints)
{
    return constraints->description->variable_count -
           conditions_before(constraints, 2 * constraints->description->constraint_count);
}

static bool differentiate(Constraints *constraints, Error *error)
{
    Equations *equations = &constraints->equations;
    const EqualityTerms *given = &equations->system->equalities;
    Jacobian *jacobian = &constraints->jacobian;
    if (!system_jacobian(equations->system, given->terms + given->layout->gap,
                         2 * given->layout->rows, jacobian, error))
        return false;
    constraints->values = ARENA_NEW(&equations->arena, double, jacobian->count);
    constraints->misses = ARENA_NEW(&equations->arena, double, given->layout->rows);
    constraints->slopes = equations_kernel(equations, jacobian->values, jacobian->count, error);
    return constraints->slopes != NULL;
}

static bool evaluate_slopes(Constraints *constraints, Error *error)
{
    if (!constraints->slopes && !differentiate(constraints, error))
        return false;
    kernel_run(constraints->slopes, constraints->equations.point, constraints->values);
    return true;
}

bool constraints_jacobian(Constraints *constraints, double *jacobian, Error *error)
{
    if (!constraints->solver)
        return true;
    if (!evaluate_slopes(constraints, error))
        return false;
    const size_t size = constraints->description->variable_count;
    memset(jacobian, 0, (size - constraints_dimension(constraints)) * size * sizeof *jacobian);
    for (size_t i = 0; i < constraints->jacobian.count; i++) {
        const JacobianEntry at = constraints->jacobian.entries[i];
        const size_t row = conditions_before(constraints, at.row);
        if (at.column < size && conditions_before(constraints, at.row + 1) > row)
            jacobian[row * size + at.column] = constraints->values[i];
    }
    return true;
}

/* Gauss-Jordan elimination of the Jacobian. Gaps are solved for coordinates, and rates for
 * velocities, with the slopes weighed by the inertia. */
typedef struct {
    double *matrix;
    size_t size, rows, gaps, coordinates;
    const double *inertia;
    const bool *preferred;
    size_t *solved; /* for each entry of the state: its row plus one, or 0 if it is independent */
    double *first_slopes;
} Reduction;

static double slope_of(const Reduction *reduction, size_t row, size_t coordinate, bool weighed)
{
    const size_t entry = coordinate + (row < reduction->gaps ? 0 : reduction->coordinates);
    const bool spared = weighed && reduction->preferred && reduction->preferred[entry];
    return fabs(reduction->matrix[row * reduction->size + entry]) /
           sqrt(reduction->inertia[coordinate]) * (spared ? PREFERENCE : 1);
}

static double largest_slope(const Reduction *reduction, size_t row, bool weighed)
{
    double largest = 0;
    for (size_t i = 0; i < reduction->coordinates; i++)
        largest = fmax(largest, slope_of(reduction, row, i, weighed));
    return largest;
}

static bool eliminate(const Reduction *reduction, size_t row)
{
    if (!(largest_slope(reduction, row, false) > VANISHED_SLOPE * reduction->first_slopes[row]))
        return false;
    const double fair = FAIR_SLOPE * largest_slope(reduction, row, true);
    size_t entry = reduction->coordinates - 1;
    while (entry > 0 && !(slope_of(reduction, row, entry, true) >= fair))
        entry--;
    entry += row < reduction->gaps ? 0 : reduction->coordinates;
    reduction->solved[entry] = row + 1;
    double *own = reduction->matrix + row * reduction->size;
    const double pivot = own[entry];
    for (size_t i = 0; i < reduction->size; i++)
        own[i] /= pivot;
    for (size_t k = 0; k < reduction->rows; k++) {
        double *other = reduction->matrix + k * reduction->size;
        if (k != row && other[entry] != 0)
            linear_add_scaled(other, -other[entry], own, reduction->size);
    }
    return true;
}

static bool reduce(Constraints *constraints, Reduction *reduction, Error *error)
{
    if (!constraints->solver)
        return true;
    if (!constraints_jacobian(constraints, reduction->matrix, error))
        return false;
    reduction->inertia = constraints_inertia(constraints);
    for (size_t row = 0; row < reduction->rows; row++)
        reduction->first_slopes[row] = largest_slope(reduction, row, false);
    for (size_t row = 0; row < reduction->rows; row++)
        if (!eliminate(reduction, row))
            return error_set(error, ERROR_FAILED,
                             "the constraints are at a singular position, where the motions that "
                             "they allow are not a plane");
    return true;
}

bool constraints_basis(Constraints *constraints, const bool *preferred, double *basis,
                       size_t *independent, Error *error)
{
    const Description *description = constraints->description;
    const size_t size = description->variable_count;
    const size_t rows = size - constraints_dimension(constraints);
    Arena scratch = {0};
    Reduction reduction = {.matrix = ARENA_NEW(&scratch, double, (rows * size)),
                           .size = size,
                           .rows = rows,
                           .gaps = conditions_before(constraints, description->constraint_count),
                           .coordinates = description->coordinate_count,
                           .preferred = preferred,
                           .solved = ARENA_NEW(&scratch, size_t, size),
                           .first_slopes = ARENA_NEW(&scratch, double, rows)};
    const bool done =
        scratch.failed ? error_no_memory(error) : reduce(constraints, &reduction, error);
    for (size_t entry = 0; done && entry < size; entry++) {
        if (reduction.solved[entry])
            continue;
        *independent++ = entry;
        for (size_t i = 0; i < size; i++)
            *basis++ = reduction.solved[i]
                           ? 0 - reduction.matrix[(reduction.solved[i] - 1) * size + entry]
                           : i == entry;
    }
    arena_free(&scratch);
    return done;
}

/* Takes away what some of the conditions' slopes find in a change of the state, from the half of
 * it that those conditions govern. */
static void confine_level(Constraints *constraints, double *vector, bool velocities)
{
    const Description *description = constraints->description;
    const size_t rows = description->constraint_count, first = velocities ? rows : 0;
    memset(constraints->misses, 0, rows * sizeof(double));
    for (size_t i = 0; i < constraints->jacobian.count; i++) {
        const JacobianEntry at = constraints->jacobian.entries[i];
        if (at.row >= first && at.row < first + rows && at.column < description->variable_count)
            constraints->misses[at.row - first] += constraints->values[i] * vector[at.column];
    }
    equality_cancel(constraints->solver, velocities, constraints->misses,
                    vector + (velocities ? description->coordinate_count : 0));
}

bool constraints_confine(Constraints *constraints, double *vectors, size_t count, Error *error)
{
    if (!constraints->solver)
        return true;
    if (!evaluate_slopes(constraints, error))
        return false;
    equality_evaluate(constraints->solver, constraints->equations.point);
    for (size_t k = 0; k < count; k++) {
        double *vector = vectors + k * constraints->description->variable_count;
        confine_level(constraints, vector, false);
        confine_level(constraints, vector, true);
    }
    return true;
}
