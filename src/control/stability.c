#include "control/stability.h"

#include <string.h>

#include "base/linear.h"
#include "base/random.h"
#include "control/modes.h"
#include "expr/calculus.h"
#include "statics/rest_family.h"

/* Sums of products that cancel to this share of their terms leave 0. */
#define CANCELLED 1e-12
/* Gradients that cancel to this share of their entries say the same thing. */
#define REDUNDANT 1e-9
/* Rounding moves a double eigenvalue by this share of itself, and a zero that is known to be there
 * by this share of the largest. */
#define SPLIT_PAIR 1e-7
#define SPLIT_ZERO 1e-5

/* The slopes are those at a rest that is itself rounded. */
#define SLOPE_MARGIN 64.0

enum { POWER_TRIALS = 24, PROBE_STEPS = 10 };

const char *stability_name(Stability stability)
{
    static const char *const names[] = {
        [STABILITY_UNDECIDED] = "undecided",    [STABILITY_UNSTABLE] = "unstable",
        [STABILITY_LINEAR] = "linearly stable", [STABILITY_NEUTRAL] = "neutral",
        [STABILITY_STABLE] = "stable",          [STABILITY_ASYMPTOTIC] = "asymptotically stable"};
    return names[stability];
}

/* The power that the applied forces have beyond that of their values at rest. */
static Expr excess_power(RestEquations *equations)
{
    Graph *graph = equations->system->graph;
    const Expr *velocities = equations->arguments + equations->size;
    const Expr power = rest_lower(equations, equations->setup->model->power);
    Expr excess = power;
    for (size_t i = 0; i < equations->coordinates; i++) {
        Expr force = expr_differentiate(graph, power, velocities[i]);
        expr_put_values(graph, &force, 1, SYMBOL_VELOCITY, NULL, &force);
        excess = expr_sub(graph, excess, expr_mul(graph, force, velocities[i]));
    }
    return excess;
}

/* The motion's results are the slopes of the equations by each velocity, the mass matrix and the
 * energy. */
bool stability_test_build(StabilityTest *test, RestEquations *equations, Error *error)
{
    const Model *model = equations->setup->model;
    const size_t n = equations->coordinates, size = equations->size, count = n * (size + n) + 1;
    Graph *graph = equations->system->graph;
    *test = (StabilityTest){.equations = equations, .uses_time = equations->uses_time};
    Expr *results = ARENA_NEW(&equations->arena, Expr, count);
    if (!results)
        return error_no_memory(error);
    const Expr excess = excess_power(equations);
    for (size_t j = 0; j < n; j++)
        expr_differentiate_all(graph, equations->functions, size, equations->arguments[size + j],
                               results + j * size);
    for (size_t i = 0; i < n * n; i++) {
        const Expr mass = equations->system->terms[terms_layout(model).mass + i];
        results[n * size + i] = mass;
        test->uses_time |= expr_uses(graph, mass, SYMBOL_TIME);
    }
    results[count - 1] = n ? rest_lower(equations, model->energy) : EXPR_ZERO;
    return rest_program_build(equations, results, count, &test->motion, error) &&
           rest_program_build(equations, &excess, 1, &test->power, error);
}

/* The linear equations about a rest. */
typedef struct {
    Arena *arena;
    StabilityTest *test;
    RestEquations *equations;
    const FoundRest *found;
    Matrix slopes, errors; /* of the equations, by the unknowns */
    Matrix by_velocity, mass;
    Subspace positions, velocities; /* that the constraints and the closed contacts allow */
    bool is_regular;                /* so that those describe the motion */
} Neighbourhood;

static double motion_value(const StabilityTest *test, size_t index)
{
    const Rounded result = rest_program_result(&test->motion, index);
    return fabs(result.value) <= result.error ? 0 : result.value;
}

static Matrix motion_matrix(Neighbourhood *near, size_t first, size_t rows, size_t columns)
{
    Matrix matrix = matrix_zero(near->arena, rows, columns);
    for (size_t i = 0; i < matrix.rows * matrix.columns; i++)
        matrix.entries[i] = motion_value(near->test, first + i);
    return matrix;
}

/* A multiple root is known to few digits. A slope that changes by its whole size within that
 * uncertainty may as well be 0. */
static void measure_slopes(Neighbourhood *near)
{
    RestEquations *equations = near->equations;
    const size_t size = equations->size;
    const double *rest = near->found->rest;
    double *noise = ARENA_NEW(near->arena, double, size);
    double *moved = ARENA_NEW(near->arena, double, size);
    rest_evaluate(equations, rest);
    near->slopes = matrix_block(near->arena, equations->values, 0, 0, size, size);
    near->errors = matrix_block(near->arena, equations->errors, 0, 0, size, size);
    if (near->arena->failed)
        return;
    for (size_t i = 0; i < size; i++)
        noise[i] = 2 * MATRIX_AT(equations->errors, i, size) * (1 + random_uniform(i));
    const double *doubt = rest_correction(near->arena, equations, noise);
    for (size_t j = 0; doubt && j < size; j++)
        moved[j] = rest[j] + (j < equations->multipliers && rest[j] == 0 ? 0 : doubt[j]);
    const bool is_known = doubt && equations->is_smooth && rest_evaluate(equations, moved);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            double *slope = &MATRIX_AT(near->slopes, i, j), *error = &MATRIX_AT(near->errors, i, j);
            *error *= SLOPE_MARGIN;
            if (is_known && i >= equations->multipliers)
                *error += 2 * fabs(MATRIX_AT(equations->values, i, j) - *slope);
            *slope = fabs(*slope) <= *error ? 0 : *slope;
        }
}

/* A cyclic coordinate that has lost its inertia, as an azimuth does at the pole, is held. */
static Subspace allowed_by(Neighbourhood *near, bool velocities_too)
{
    const RestEquations *equations = near->equations;
    const Constraint *constraints = equations->setup->model->description.constraints;
    const size_t first = equations->multipliers, n = equations->coordinates;
    Matrix rows = matrix_zero(near->arena, first + n, n);
    for (size_t k = 0; rows.rows && k < first; k++) {
        const bool acts = k < equations->constraints
                              ? velocities_too || !constraints[k].on_velocities
                              : near->found->rest[k] > 0;
        for (size_t j = 0; acts && j < n; j++)
            MATRIX_AT(rows, k, j) = MATRIX_AT(near->slopes, first + j, k);
    }
    for (size_t j = 0; rows.rows && j < n; j++)
        MATRIX_AT(rows, first + j, j) =
            equations->is_absent[first + j] && MATRIX_AT(near->mass, j, j) == 0;
    Echelon echelon = echelon_of(near->arena, rows, REDUNDANT);
    echelon_pivot_all(&echelon, n);
    return echelon_null_space(near->arena, &echelon);
}

static void survey(Neighbourhood *near)
{
    RestEquations *equations = near->equations;
    const Constraint *constraints = equations->setup->model->description.constraints;
    const size_t n = equations->coordinates, size = equations->size;
    near->by_velocity = matrix_transposed(near->arena, motion_matrix(near, 0, n, size));
    near->mass = motion_matrix(near, n * size, n, n);
    measure_slopes(near);
    near->positions = allowed_by(near, false);
    near->velocities = allowed_by(near, true);
    near->is_regular = !near->arena->failed && isfinite(matrix_largest(near->by_velocity));
    for (size_t k = 0; near->is_regular && k < equations->constraints; k++)
        if (constraints[k].on_velocities)
            near->is_regular = linear_largest(&MATRIX_AT(near->slopes, k, 0), size) == 0;
}

static Matrix product(Neighbourhood *near, Matrix a, Matrix b)
{
    return matrix_product_within(near->arena, a, b, CANCELLED);
}

/* left' a right, of the rows of the forces and the `n` columns from `column`. */
static Matrix reduce(Neighbourhood *near, Matrix left, Matrix a, size_t column, Matrix right)
{
    const size_t n = near->equations->coordinates;
    const Matrix part = matrix_block(near->arena, a, near->equations->multipliers, column, n, n);
    return product(near, matrix_transposed(near->arena, left), product(near, part, right));
}

/* The rates of the allowed positions, the allowed velocities and the first-order states. False if
 * the mass is singular. */
static bool write_motion(Neighbourhood *near, Matrix *a)
{
    Arena *arena = near->arena;
    const size_t first = near->equations->multipliers, n = near->equations->coordinates;
    const size_t rows = near->equations->size - first, states = rows - n;
    const Matrix along = near->velocities.basis, across = matrix_transposed(arena, along);
    const size_t p = near->positions.basis.columns, v = along.columns, width = p + v + states;
    const Matrix parts[] = {
        product(near, matrix_block(arena, near->slopes, first, first, rows, n),
                near->positions.basis),
        product(near, matrix_block(arena, near->by_velocity, first, 0, rows, n), along),
        matrix_block(arena, near->slopes, first, first + n, rows, states)};
    Matrix all = matrix_zero(arena, rows, width);
    for (size_t k = 0, at = 0; k < 3; at += parts[k++].columns)
        for (size_t i = 0; i < all.rows; i++)
            for (size_t j = 0; j < parts[k].columns; j++)
                MATRIX_AT(all, i, at + j) = MATRIX_AT(parts[k], i, j);
    const Matrix mass = product(near, across, product(near, near->mass, along));
    const Matrix forces = product(near, across, matrix_block(arena, all, 0, 0, n, width));
    Echelon solved = echelon_of(arena,
                                matrix_from_blocks(arena, mass, forces, matrix_zero(arena, 0, v),
                                                   matrix_zero(arena, 0, width)),
                                SPECTRUM_PRECISION);
    *a = matrix_zero(arena, width, width);
    if (arena->failed)
        return false;
    for (size_t k = 0; k < v; k++) {
        if (!(MATRIX_AT(solved.rows, k, k) > 0))
            return false;
        echelon_pivot(&solved, k, k);
    }
    for (size_t i = 0; i < p; i++)
        for (size_t j = 0; j < v; j++)
            MATRIX_AT(*a, i, p + j) = MATRIX_AT(along, near->positions.kept[i], j);
    for (size_t i = 0; i < v + states; i++)
        for (size_t j = 0; j < width; j++)
            MATRIX_AT(*a, p + i, j) =
                i < v ? MATRIX_AT(solved.rows, i, v + j) : MATRIX_AT(all, n + i - v, j);
    return true;
}

/* How the potential curves, over the allowed positions. */
typedef struct {
    bool is_symmetric; /* or else the forces have no potential */
    bool falls;
    size_t flat_count;
    size_t flat; /* an unknown that moves along the last flat direction, if not an absent one */
} Curvature;

/* Sylvester's law: the pivots of a symmetric elimination have the signs of the eigenvalues. */
static Curvature measure_curvature(Neighbourhood *near)
{
    Arena *arena = near->arena;
    const size_t first = near->equations->multipliers;
    const Matrix basis = near->positions.basis, sizes = matrix_magnitudes(arena, basis);
    Echelon echelon = echelon_of(arena, reduce(near, basis, near->slopes, first, basis), CANCELLED);
    echelon.errors =
        matrix_sum(arena, echelon.errors, 1, reduce(near, sizes, near->errors, first, sizes));
    Curvature curvature = {.is_symmetric = true, .flat = NO_UNKNOWN};
    const size_t count = arena->failed ? 0 : basis.columns;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++) {
            double *entry = &MATRIX_AT(echelon.rows, i, j);
            const double error = MATRIX_AT(echelon.errors, i, j);
            curvature.is_symmetric &= j < i || fabs(*entry - MATRIX_AT(echelon.rows, j, i)) <=
                                                   error + MATRIX_AT(echelon.errors, j, i);
            *entry = fabs(*entry) <= error ? 0 : *entry;
        }
    /* A row changes places only with one that has been passed over. */
    for (size_t k = 0; k < count; k++) {
        const double pivot = MATRIX_AT(echelon.rows, k, k);
        const size_t unknown = first + near->positions.kept[k];
        curvature.falls |= pivot > 0;
        if (pivot != 0) {
            echelon_pivot(&echelon, k, k);
            continue;
        }
        curvature.falls |= linear_largest(&MATRIX_AT(echelon.rows, k, 0), count) > 0;
        curvature.flat_count++;
        curvature.flat = near->equations->is_absent[unknown] ? curvature.flat : unknown;
    }
    return curvature;
}

/* Tried on small motions, whose speeds span many units of time. */
static bool feeds_energy(Neighbourhood *near)
{
    RestEquations *equations = near->equations;
    const size_t first = equations->multipliers, n = equations->coordinates;
    double *moved = rest_copy(near->arena, equations, near->found->rest);
    double *speeds = ARENA_NEW(near->arena, double, n);
    for (size_t k = 0; !near->arena->failed && k < POWER_TRIALS; k++) {
        for (size_t i = 0; i < n; i++) {
            const uint64_t key = random_branch(k, i);
            const double size = 1e-3 * equations->scales[first + i];
            moved[first + i] = near->found->rest[first + i] + size * random_normal(key);
            speeds[i] = size * pow(10, -(double)(k % 8)) * random_normal(random_branch(key, 0));
        }
        rest_program_run(equations, &near->test->power, moved, speeds);
        const Rounded power = rest_program_result(&near->test->power, 0);
        if (power.value > power.error)
            return true;
    }
    return false;
}

/* Where there is no stiffness, the force that is left once all else has settled decides: the
 * reduction of Lyapunov and Schmidt. */
static Stability probe(Neighbourhood *near, size_t unknown)
{
    RestEquations *equations = near->equations;
    int restoring = 0;
    for (int side = -1; side <= 1; side += 2)
        for (int k = PROBE_STEPS; k > 0; k--) {
            double *moved = rest_copy(near->arena, equations, near->found->rest);
            if (!moved)
                return STABILITY_UNDECIDED;
            moved[unknown] +=
                side * pow(4, -k) * fmax(equations->scales[unknown], fabs(moved[unknown]));
            const double force = rest_solve_part(equations, moved, unknown, unknown)
                                     ? MATRIX_AT(equations->values, unknown, equations->size)
                                     : 0;
            if (fabs(force) <= 1e3 * MATRIX_AT(equations->errors, unknown, equations->size))
                continue;
            if (side * force > 0)
                return STABILITY_UNSTABLE;
            restoring++;
            break;
        }
    return restoring == 2 ? STABILITY_STABLE : STABILITY_UNDECIDED;
}

static bool is_gyroscopic(Neighbourhood *near)
{
    const Matrix along = near->velocities.basis;
    const Matrix drag = reduce(near, along, near->by_velocity, 0, along);
    for (size_t i = 0; i < drag.rows; i++)
        for (size_t j = 0; j < i; j++)
            if (fabs(MATRIX_AT(drag, i, j) - MATRIX_AT(drag, j, i)) >
                CANCELLED * fabs(MATRIX_AT(drag, i, j)))
                return true;
    return false;
}

/* How many directions of the family are among the allowed positions. */
static size_t count_drifts(const Neighbourhood *near)
{
    size_t count = near->found->family;
    for (size_t j = 0; j < near->equations->coordinates; j++)
        count -= near->equations->is_absent[near->equations->multipliers + j] &&
                 MATRIX_AT(near->mass, j, j) == 0;
    return count;
}

static Stability judge_by_energy(Neighbourhood *near, Curvature curvature)
{
    const RestEquations *equations = near->equations;
    const size_t drifts = count_drifts(near);
    if (equations->size == 1 && !equations->coordinates && !drifts)
        return probe(near, 0);
    if (equations->size > equations->multipliers + equations->coordinates ||
        near->positions.basis.columns != near->velocities.basis.columns ||
        !curvature.is_symmetric || feeds_energy(near))
        return STABILITY_UNDECIDED;
    if (curvature.falls)
        return is_gyroscopic(near) ? STABILITY_UNDECIDED : STABILITY_UNSTABLE;
    Stability stability = STABILITY_STABLE;
    if (curvature.flat_count > drifts + 1 ||
        (curvature.flat_count > drifts && curvature.flat == NO_UNKNOWN))
        return STABILITY_UNDECIDED;
    if (curvature.flat_count > drifts)
        stability = probe(near, curvature.flat);
    if (stability == STABILITY_UNSTABLE && is_gyroscopic(near))
        return STABILITY_UNDECIDED;
    return stability == STABILITY_STABLE && drifts ? STABILITY_NEUTRAL : stability;
}

static Stability judge_by_modes(Spectrum *spectrum, bool has_zeros, size_t drifts)
{
    const double largest = spectrum_radius(spectrum);
    size_t zeros = 0, decaying = 0, growing = 0;
    for (Complex *value = spectrum->values; value < spectrum->values + spectrum->count; value++) {
        if (has_zeros && complex_magnitude(*value) < SPLIT_ZERO * largest)
            *value = (Complex){0, 0};
        const double size = complex_magnitude(*value);
        zeros += size == 0;
        growing += value->real > SPLIT_PAIR * size;
        decaying += value->real < -CANCELLED * size;
    }
    if (growing)
        return STABILITY_UNSTABLE;
    if (decaying == spectrum->count && decaying)
        return STABILITY_ASYMPTOTIC;
    if (drifts && zeros == drifts && decaying + zeros == spectrum->count)
        return STABILITY_NEUTRAL;
    return zeros > 2 * drifts ? STABILITY_UNDECIDED : STABILITY_LINEAR;
}

static size_t rank_of_constraints(Neighbourhood *near)
{
    const RestEquations *equations = near->equations;
    const Matrix gradients = matrix_block(near->arena, near->slopes, equations->multipliers, 0,
                                          equations->coordinates, equations->constraints);
    Echelon echelon = echelon_of(near->arena, gradients, REST_SINGULAR_DISTANCE);
    echelon_pivot_all(&echelon, gradients.columns);
    return echelon.rank;
}

static bool judge(Neighbourhood *near, RestVerdict *verdict, Error *error)
{
    survey(near);
    verdict->rank = rank_of_constraints(near);
    if (!near->is_regular)
        return true;
    const Curvature curvature = measure_curvature(near);
    verdict->stability = judge_by_energy(near, curvature);
    Matrix a;
    Spectrum spectrum;
    Error ignored;
    if (!factor_available(&ignored) || !write_motion(near, &a) || !a.rows)
        return true;
    if (!spectrum_find(near->arena, a, &spectrum, error))
        return false;
    const bool has_zeros = verdict->stability != STABILITY_UNDECIDED && curvature.flat_count;
    const Stability linear = judge_by_modes(&spectrum, has_zeros, count_drifts(near));
    if (verdict->stability == STABILITY_UNDECIDED || linear == STABILITY_ASYMPTOTIC)
        verdict->stability = linear;
    const NaturalMode *modes =
        natural_modes(near->arena, &spectrum, (Matrix){0}, &verdict->frequency_count);
    verdict->frequencies = ARENA_NEW(&near->equations->arena, double, verdict->frequency_count);
    if (!modes || !verdict->frequencies)
        return error_no_memory(error);
    for (size_t k = 0; k < verdict->frequency_count; k++)
        verdict->frequencies[k] = modes[k].frequency;
    return true;
}

bool stability_judge(StabilityTest *test, const FoundRest *found, RestVerdict *verdict,
                     Error *error)
{
    RestEquations *equations = test->equations;
    equations->time = 0;
    rest_program_run(equations, &test->motion, found->rest, NULL);
    const double energy = motion_value(test, test->motion.program.result_count - 1);
    *verdict = (RestVerdict){.energy = equations->coordinates ? energy : NAN};
    if (test->uses_time)
        return true;
    Arena arena = {0};
    Neighbourhood near = {.arena = &arena, .test = test, .equations = equations, .found = found};
    const bool judged = judge(&near, verdict, error);
    const bool failed = arena.failed || equations->arena.failed;
    arena_free(&arena);
    return judged && (!failed || error_no_memory(error));
}
