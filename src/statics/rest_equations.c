#include "statics/rest_equations.h"

#include <string.h>

#include "base/linear.h"
#include "expr/calculus.h"

/* The bounds on rounding are of first order, and a rest is itself rounded. */
#define ERROR_MARGIN 4.0
/* A slope is known less well than that, since the rest is not exact. Whoever is told of a direction
 * without slope goes on to try it, so this margin can be wide. */
#define NULL_MARGIN 1e4
/* Terms that cancel to this share of themselves leave 0, and so does an unknown that sinks to the
 * second share of its unit. */
#define CANCELLED 1e-12
#define VANISHED 1e-60
/* The longest step: of an angle in radians, and of anything else in its own size. */
#define MAX_TURN 0.7
#define MAX_STRIDE 100.0
#define CAUTIOUS_SHARE 0.95
/* Forces are measured in so large a unit that the shortest step is the shortest in position. */
#define MULTIPLIER_UNIT 1e3

/* The elimination is dense. */
enum { MAX_UNKNOWNS = 600, CAUTIOUS_STEPS = 55, MAX_NEWTON_STEPS = 75, MAX_RETREATS = 8 };

size_t rest_entry(const RestEquations *equations, size_t unknown)
{
    const size_t position = unknown - equations->multipliers;
    return position < equations->coordinates ? position : position + equations->coordinates;
}

bool rest_is_angle(const RestEquations *equations, size_t unknown)
{
    const Variable *variables = equations->setup->model->description.variables;
    return unknown >= equations->multipliers && variables[rest_entry(equations, unknown)].is_angle;
}

double *rest_copy(Arena *arena, const RestEquations *equations, const double *rest)
{
    return arena_duplicate(arena, rest, equations->size, sizeof *rest);
}

Expr rest_lower(RestEquations *equations, Expr expr)
{
    System *system = equations->system;
    const Model *model = equations->setup->model;
    for (size_t j = 0; j < model->description.input_count; j++) {
        if (!expr_uses(system->graph, system->columns[columns_of(model).inputs + j], SYMBOL_TIME))
            continue;
        const Expr input = expr_symbol(system->graph, SYMBOL_INPUT, j);
        expr_substitute(system->graph, &expr, 1, &input, &(Expr){EXPR_ZERO}, 1, &expr);
        equations->omits_inputs = true;
    }
    return system_lower(system, expr);
}

bool rest_program_build(RestEquations *equations, const Expr *results, size_t count,
                        RestProgram *program, Error *error)
{
    const KernelSpec spec = {equations->system->graph, equations->arguments,
                             equations->size + equations->coordinates + 1, results, count};
    if (!graph_check(spec.graph, error) ||
        !program_build(&program->program, &spec, &equations->arena, error))
        return false;
    program->slots = ARENA_NEW(&equations->arena, Rounded, program_slot_count(&program->program));
    return program->slots || error_no_memory(error);
}

void rest_program_run(RestEquations *equations, RestProgram *program, const double *rest,
                      const double *velocities)
{
    Rounded *slot = program->slots;
    for (size_t j = 0; j < equations->size; j++)
        *slot++ = rounding_of(rest[j], 0);
    for (size_t i = 0; i < equations->coordinates; i++)
        *slot++ = rounding_of(velocities ? velocities[i] : 0, 0);
    *slot = (Rounded){equations->time, 0};
    rounding_run(&program->program, program->slots);
    equations->work +=
        10 * (double)(program_slot_count(&program->program) + program->program.result_count);
}

Rounded rest_program_result(const RestProgram *program, size_t index)
{
    const Rounded result = program->slots[program->program.results[index]];
    return (Rounded){result.value, ERROR_MARGIN * result.error};
}

/* A constraint on the velocities has no gap, and holds if its wall stands still. */
static void write_functions(RestEquations *equations)
{
    const Model *model = equations->setup->model;
    const Description *description = &model->description;
    Graph *graph = equations->system->graph;
    Expr *functions = equations->functions, *forces = functions + equations->multipliers;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        const size_t entry = rest_entry(equations, j);
        equations->arguments[j] = description->variables[entry].symbol;
        functions[j] = entry < equations->coordinates ? model->force[entry]
                                                      : description->variables[entry].rate;
    }
    for (size_t k = 0; k < equations->multipliers; k++) {
        const Expr multiplier = equations->arguments[k] = expr_symbol(graph, SYMBOL_AUXILIARY, k);
        SparseRow gradient;
        if (k < equations->constraints) {
            const RowTerms *row = &model->constraints[k];
            functions[k] = description->constraints[k].on_velocities ? row->wall_rate : row->gap;
            gradient = row->gradient;
        } else {
            functions[k] = model->contacts[k - equations->constraints].gap;
            gradient = model->contacts[k - equations->constraints].nonzeros;
        }
        for (size_t i = 0; i < gradient.count; i++)
            forces[gradient.columns[i]] = expr_add_product(graph, forces[gradient.columns[i]],
                                                           multiplier, gradient.values[i]);
    }
    for (size_t j = 0; j < equations->size; j++)
        functions[j] = rest_lower(equations, functions[j]);
    for (size_t i = 0; i < equations->coordinates; i++)
        equations->arguments[equations->size + i] = expr_symbol(graph, SYMBOL_VELOCITY, i);
    equations->arguments[equations->size + equations->coordinates] = equations->system->time;
}

static bool differentiate(RestEquations *equations, Error *error)
{
    Graph *graph = equations->system->graph;
    const size_t size = equations->size;
    Expr *results = ARENA_NEW(&equations->arena, Expr, (size * (size + 1)));
    Expr *still = ARENA_NEW(&equations->arena, Expr, size);
    Expr *column = ARENA_NEW(&equations->arena, Expr, size);
    if (equations->arena.failed)
        return error_no_memory(error);
    expr_put_values(graph, equations->functions, size, SYMBOL_VELOCITY, NULL, still);
    equations->is_linear = equations->multipliers == equations->constraints;
    for (size_t j = 0; j < size; j++) {
        expr_differentiate_all(graph, still, size, equations->arguments[j], column);
        equations->is_absent[j] = !(j < equations->multipliers);
        for (size_t i = 0; i < size; i++) {
            results[i * (size + 1) + j] = column[i];
            equations->is_absent[j] &= !expr_depends_on(graph, still[i], equations->arguments[j]);
            equations->is_linear &= expr_is_constant(graph, column[i], NULL);
        }
        results[j * (size + 1) + size] = still[j];
        equations->uses_time |= expr_uses(graph, equations->functions[j], SYMBOL_TIME);
    }
    if (!rest_program_build(equations, results, size * (size + 1), &equations->program, error))
        return false;
    const Program *program = &equations->program.program;
    equations->is_smooth = true;
    for (size_t i = 0; i < program->operation_count; i++)
        equations->is_smooth &= op_traits[program->operations[i].op].piecewise == PIECEWISE_SMOOTH;
    equations->is_linear &= equations->is_smooth;
    return true;
}

bool rest_equations_build(RestEquations *equations, const Setup *setup, bool with_contacts,
                          Error *error)
{
    const Description *description = &setup->model->description;
    const size_t multipliers =
        description->constraint_count + (with_contacts ? description->contact_count : 0);
    const size_t size = multipliers + description->variable_count - description->coordinate_count;
    *equations = (RestEquations){.setup = setup,
                                 .constraints = description->constraint_count,
                                 .multipliers = multipliers,
                                 .coordinates = description->coordinate_count,
                                 .size = size};
    if (size > MAX_UNKNOWNS)
        return error_set(error, ERROR_FAILED,
                         "equilibria are sought for at most %d coordinates, states, constraints "
                         "and contacts together, not %zu",
                         MAX_UNKNOWNS, size);
    equations->system =
        system_build(setup, &(SystemOptions){.omit_contacts_and_friction = true}, error);
    if (!equations->system)
        return false;
    Arena *arena = &equations->arena;
    equations->arguments = ARENA_NEW(arena, Expr, size + equations->coordinates + 1);
    equations->functions = ARENA_NEW(arena, Expr, size);
    equations->is_absent = ARENA_NEW(arena, bool, size);
    equations->is_periodic = ARENA_NEW(arena, bool, size);
    equations->scales = ARENA_NEW(arena, double, size);
    equations->units = ARENA_NEW(arena, double, size);
    equations->values = matrix_zero(arena, size, size + 1);
    equations->errors = matrix_zero(arena, size, size + 1);
    if (arena->failed)
        return error_no_memory(error);
    write_functions(equations);
    return differentiate(equations, error);
}

void rest_equations_free(RestEquations *equations)
{
    system_destroy(equations->system);
    arena_free(&equations->arena);
}

/* An entry of the last values, or 0 if it is only rounding. */
static double rest_value(const RestEquations *equations, size_t row, size_t column)
{
    const double value = MATRIX_AT(equations->values, row, column);
    return fabs(value) <= MATRIX_AT(equations->errors, row, column) ? 0 : value;
}

/* A multiplier's unit makes its work comparable with that of the other forces. */
static void choose_units(RestEquations *equations, const double *rest)
{
    const size_t first = equations->multipliers, size = equations->size;
    const size_t end = first + equations->coordinates;
    double *units = equations->units, energy = 0;
    for (size_t j = first; j < size; j++)
        units[j] = rest_is_angle(equations, j) ? 1 : fmax(equations->scales[j], fabs(rest[j]));
    for (size_t i = first; first && i < end; i++)
        for (size_t j = 0; j <= size; j++) {
            const double extent = j < first ? fabs(rest[j]) : j < size ? units[j] : 1;
            energy = fmax(energy, units[i] * fabs(MATRIX_AT(equations->values, i, j)) * extent);
        }
    for (size_t k = 0; k < first; k++) {
        double slope = 0;
        for (size_t i = first; i < end; i++)
            slope = fmax(slope, units[i] * fabs(rest_value(equations, i, k)));
        const double unit = MULTIPLIER_UNIT * (energy > sqrt(DBL_MIN) ? energy : 1) / slope;
        units[k] = isnormal(unit) ? unit : 1;
    }
}

bool rest_evaluate(RestEquations *equations, const double *rest)
{
    const size_t size = equations->size, count = size * (size + 1);
    rest_program_run(equations, &equations->program, rest, NULL);
    for (size_t i = 0; i < count; i++) {
        const Rounded result = rest_program_result(&equations->program, i);
        equations->values.entries[i] = result.value;
        equations->errors.entries[i] = isfinite(result.error) ? result.error : 0;
    }
    /* The equation of an open contact is that its force is 0. */
    for (size_t k = equations->constraints; k < equations->multipliers; k++) {
        if (rest[k] > 0 || rest_value(equations, k, size) < 0)
            continue;
        for (size_t j = 0; j <= size; j++) {
            MATRIX_AT(equations->values, k, j) = j == size ? rest[k] : j == k;
            MATRIX_AT(equations->errors, k, j) = 0;
        }
    }
    choose_units(equations, rest);
    return isfinite(matrix_largest(equations->values));
}

static bool all_hold(const RestEquations *equations, size_t dropped, double slack)
{
    const size_t size = equations->size;
    for (size_t i = 0; i < size; i++)
        if (i != dropped && fabs(MATRIX_AT(equations->values, i, size)) >
                                slack * MATRIX_AT(equations->errors, i, size))
            return false;
    return true;
}

bool rest_holds(RestEquations *equations, const double *rest, double slack)
{
    return rest_evaluate(equations, rest) && all_hold(equations, NO_UNKNOWN, slack);
}

static bool must_return(const RestEquations *equations)
{
    for (size_t k = 0; equations->keeps_to_constraints && k < equations->constraints; k++)
        if (rest_value(equations, k, equations->size) != 0)
            return true;
    return false;
}

/* The slopes in the units of the unknowns, beside `values`, which may be NULL for zeros. */
static Echelon eliminate(Arena *arena, RestEquations *equations, const double *values,
                         size_t pinned, size_t dropped)
{
    const size_t size = equations->size;
    Echelon echelon = echelon_of(arena, equations->values, 0);
    if (arena->failed)
        return echelon;
    const size_t rows = values && must_return(equations) ? equations->constraints : size;
    const double margin = values && !equations->keeps_to_constraints ? 1 : NULL_MARGIN;
    for (size_t i = 0; i < size; i++) {
        double *row = &MATRIX_AT(echelon.rows, i, 0), *errors = &MATRIX_AT(echelon.errors, i, 0);
        for (size_t j = 0; j < size; j++) {
            const double unit = i >= rows || i == dropped || j == pinned ? 0 : equations->units[j];
            row[j] *= unit;
            errors[j] =
                margin * (unit * MATRIX_AT(equations->errors, i, j) + DBL_EPSILON * fabs(row[j]));
            row[j] = fabs(row[j]) <= errors[j] ? 0 : row[j];
        }
        row[size] = values ? values[i] : 0;
        const double largest = linear_largest(row, size);
        for (size_t j = 0; largest > 0 && j <= size; j++) {
            row[j] /= largest;
            errors[j] /= largest;
        }
    }
    echelon_pivot_all(&echelon, equations->multipliers);
    echelon_pivot_all(&echelon, size);
    equations->work += 3 * pow((double)size + 4, 3) + 3000;
    return echelon;
}

/* Without the last vector and entry, which belong to the column of values. */
static Subspace null_space(Arena *arena, const Echelon *echelon)
{
    Subspace space = echelon_null_space(arena, echelon);
    if (!arena->failed)
        space.basis =
            matrix_block(arena, space.basis, 0, 0, space.basis.rows - 1, space.basis.columns - 1);
    return space;
}

Subspace rest_null_space(Arena *arena, RestEquations *equations)
{
    const Echelon echelon = eliminate(arena, equations, NULL, NO_UNKNOWN, NO_UNKNOWN);
    return null_space(arena, &echelon);
}

Matrix rest_project(Arena *arena, Subspace space, Matrix change)
{
    const Matrix across = matrix_transposed(arena, space.basis);
    const Matrix normal = matrix_product(arena, across, space.basis);
    Matrix shares = matrix_product(arena, across, change);
    Matrix factors = matrix_zero(arena, normal.rows, normal.rows);
    if (arena->failed ||
        cholesky_factor(normal.entries, normal.rows, 0, factors.entries) < normal.rows)
        return matrix_zero(arena, change.rows, 1);
    cholesky_solve(factors.entries, normal.rows, shares.entries);
    return matrix_product(arena, space.basis, shares);
}

static double *find_step(Arena *arena, RestEquations *equations, const double *values,
                         size_t pinned, size_t dropped)
{
    const size_t size = equations->size;
    const Echelon echelon = eliminate(arena, equations, values, pinned, dropped);
    Matrix step = matrix_zero(arena, size, 1);
    if (arena->failed)
        return NULL;
    for (size_t k = 0; k < echelon.rank; k++)
        step.entries[echelon.pivots[k]] = -MATRIX_AT(echelon.rows, k, size);
    if (echelon.rank < size)
        step = matrix_sum(arena, step, -1, rest_project(arena, null_space(arena, &echelon), step));
    for (size_t j = 0; j < step.rows; j++)
        step.entries[j] *= equations->units[j];
    return step.entries;
}

const double *rest_correction(Arena *arena, RestEquations *equations, const double *values)
{
    return find_step(arena, equations, values, NO_UNKNOWN, NO_UNKNOWN);
}

/* How much each of the last steps was shorter than the one before. */
typedef struct {
    double length, ratio;
    int steps;
} Convergence;

/* At a multiple root the steps shrink by a steady ratio, so their whole sum is taken at once. From
 * afar several roots look like one, and so for a long while the leaps fall a little short. */
static double choose_share(const RestEquations *equations, const double *step, Convergence *last)
{
    double length = 0, most = INFINITY;
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        length = fmax(length, fabs(step[j]) / equations->scales[j]);
        const double longest =
            equations->is_periodic[j] ? MAX_TURN : MAX_STRIDE * equations->units[j];
        most = fmin(most, longest / fabs(step[j]));
    }
    const double ratio = length / last->length;
    const bool is_steady = ratio > 0.45 && ratio < 0.97 && fabs(ratio - last->ratio) < 1e-3;
    *last = (Convergence){length, is_steady ? 0 : ratio, last->steps + 1};
    const double leap = (last->steps < CAUTIOUS_STEPS ? CAUTIOUS_SHARE : 1) / (1 - ratio);
    return fmin(is_steady ? leap : 1, equations->is_linear ? 1 : most);
}

/* Retreats from where the equations are undefined. False if it could not move. */
static bool take_step(Arena *arena, RestEquations *equations, double *rest, const double *step,
                      double share)
{
    const double *from = rest_copy(arena, equations, rest);
    for (int retreats = 0; from && retreats < MAX_RETREATS; retreats++, share /= 4) {
        bool moved = false;
        for (size_t j = 0; j < equations->size; j++) {
            const double next = from[j] + share * step[j];
            const bool pulls =
                j >= equations->constraints && j < equations->multipliers && next < 0;
            const double least = fmax(CANCELLED * fabs(from[j]), VANISHED * equations->units[j]);
            rest[j] = pulls || (step[j] != 0 && fabs(next) <= least) ? 0 : next;
            moved |= rest[j] != from[j];
        }
        if (!moved || rest_evaluate(equations, rest))
            return moved;
    }
    return false;
}

static bool improve(Arena *arena, RestEquations *equations, double *rest, size_t pinned,
                    size_t dropped, Convergence *convergence)
{
    double *values = ARENA_NEW(arena, double, equations->size);
    for (size_t i = 0; values && i < equations->size; i++)
        values[i] = rest_value(equations, i, equations->size);
    const double *step = find_step(arena, equations, values, pinned, dropped);
    return step &&
           take_step(arena, equations, rest, step, choose_share(equations, step, convergence));
}

bool rest_solve_part(RestEquations *equations, double *rest, size_t pinned, size_t dropped)
{
    const int most = MAX_NEWTON_STEPS * (equations->keeps_to_constraints ? 4 : 1);
    Convergence convergence = {0};
    bool is_going = rest_evaluate(equations, rest);
    for (int steps = 0; is_going && steps < most; steps++) {
        if (all_hold(equations, dropped, 1))
            return true;
        Arena arena = {0};
        is_going = improve(&arena, equations, rest, pinned, dropped, &convergence);
        equations->arena.failed |= arena.failed;
        arena_free(&arena);
    }
    return false;
}

bool rest_solve(RestEquations *equations, double *rest)
{
    if (equations->multipliers > equations->constraints)
        rest_evaluate(equations, rest);
    for (size_t k = equations->constraints; k < equations->multipliers; k++)
        if (rest[k] == REST_CLOSED)
            rest[k] = equations->units[k] / MULTIPLIER_UNIT;
    return rest_solve_part(equations, rest, NO_UNKNOWN, NO_UNKNOWN);
}
