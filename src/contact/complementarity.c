/* Dantzig's principal pivoting: drive one entry at a time to where it belongs, keeping the basic
 * residuals at zero. An entry that depends on the basis pushes another out before it enters. */
#include "contact/complementarity.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"

static const double ROUNDING = 1e-12;
/* A reaction this much smaller than the force that causes it is rounding. */
static const double NEGLIGIBLE = 1e-11;
/* Dependent rows that disagree by no more than this are taken to agree. */
static const double DISAGREEMENT = 1e-8;

void complementarity_allocate(Complementarity *problem, Arena *arena, size_t capacity,
                              size_t coordinates)
{
    *problem = (Complementarity){
        .coordinates = coordinates,
        .offset = ARENA_NEW(arena, double, capacity),
        .low = ARENA_NEW(arena, double, capacity),
        .high = ARENA_NEW(arena, double, capacity),
        .scale = ARENA_NEW(arena, double, capacity),
        .x = ARENA_NEW(arena, double, capacity),
        .status = ARENA_NEW(arena, BasisStatus, capacity),
        .motion = ARENA_NEW(arena, double, coordinates),
        .motion_size = ARENA_NEW(arena, double, coordinates),
        .spans = ARENA_NEW(arena, Span, capacity),
        .stiffness = ARENA_NEW(arena, double, capacity),
        .reactions = ARENA_NEW(arena, double, capacity),
    };
    row_basis_allocate(&problem->basis, arena, capacity, coordinates);
}

static const double *gradient_of(const Complementarity *problem, size_t row)
{
    return problem->jacobian + row * problem->coordinates;
}

static const double *mobility_of(const Complementarity *problem, size_t row)
{
    return problem->mobility + row * problem->coordinates;
}

static double residual_in(const Complementarity *problem, size_t row, Span span, double share)
{
    const double *gradient = gradient_of(problem, row);
    double change = 0, size = 0;
    for (size_t i = span.first; i < span.end; i++)
        if (gradient[i] != 0) {
            change += gradient[i] * problem->motion[i];
            size += fabs(gradient[i]) * problem->motion_size[i];
        }
    const double w = problem->offset[row] + change, scale = problem->scale[row] + size;
    return fabs(w) <= share * scale ? 0 : w;
}

double complementarity_residual(const Complementarity *problem, size_t row)
{
    return residual_in(problem, row, (Span){0, problem->coordinates}, ROUNDING);
}

static double residual_beyond(const Complementarity *problem, size_t row, double share)
{
    return residual_in(problem, row, problem->spans[row], share);
}

static void add_motion(Complementarity *problem, double force, const double *mobility)
{
    for (size_t i = 0; force != 0 && i < problem->coordinates; i++) {
        problem->motion[i] += force * mobility[i];
        problem->motion_size[i] += fabs(force * mobility[i]);
    }
}

static void start_motion(Complementarity *problem)
{
    memset(problem->motion, 0, problem->coordinates * sizeof *problem->motion);
    memset(problem->motion_size, 0, problem->coordinates * sizeof *problem->motion_size);
    for (size_t row = 0; row < problem->size; row++)
        add_motion(problem, problem->x[row], mobility_of(problem, row));
}

static double try_row(Complementarity *problem, size_t row)
{
    return row_basis_try(&problem->basis, gradient_of(problem, row), mobility_of(problem, row));
}

/* The rows that came after the one that leaves are orthogonalised again. */
static void leave_basis(Complementarity *problem, size_t row)
{
    RowBasis *basis = &problem->basis;
    const size_t count = basis->count;
    basis->count = 0;
    while (basis->rows[basis->count] != row)
        basis->count++;
    for (size_t k = basis->count + 1; k < count; k++)
        if (try_row(problem, basis->rows[k]) > 0)
            row_basis_accept(basis, basis->rows[k]);
        else
            problem->status[basis->rows[k]] = AT_LOW;
}

typedef struct {
    double length;
    size_t row;
    BasisStatus status;
} Stop;

static void stop_at_bound(const Complementarity *problem, size_t row, double rate, Stop *stop)
{
    const double bound = rate > 0 ? problem->high[row] : problem->low[row];
    const double length = fmax((bound - problem->x[row]) / rate, 0);
    if (length < stop->length)
        *stop = (Stop){length, row, rate > 0 ? AT_HIGH : AT_LOW};
}

/* How far a row's force can be driven before it, or one of the basis, changes its status. */
static Stop find_stop(const Complementarity *problem, size_t row, double sign, double length)
{
    Stop stop = {length, row, BASIC};
    stop_at_bound(problem, row, sign, &stop);
    for (size_t i = 0; i < problem->basis.count; i++) {
        const size_t other = problem->basis.rows[i];
        const double rate = -sign * problem->reactions[i];
        if (rate * rate * problem->stiffness[other] >
            NEGLIGIBLE * NEGLIGIBLE * problem->stiffness[row])
            stop_at_bound(problem, other, rate, &stop);
    }
    return stop;
}

static bool drive(Complementarity *problem, size_t row)
{
    RowBasis *basis = &problem->basis;
    const double sign = residual_beyond(problem, row, ROUNDING) > 0 ? -1 : 1;
    /* Each turn but the last takes a row out of the basis. */
    for (size_t turns = basis->count + 1; turns > 0; turns--) {
        const double stiffness = try_row(problem, row);
        row_basis_reactions(basis, problem->reactions);
        const double shortfall = fmax(-sign * residual_beyond(problem, row, 0), 0);
        const Stop stop =
            find_stop(problem, row, sign, stiffness > 0 ? shortfall / stiffness : INFINITY);
        if (!isfinite(stop.length)) {
            if (!problem->solvable && residual_beyond(problem, row, DISAGREEMENT) != 0)
                return false;
            problem->offset[row] += sign * shortfall;
            return true;
        }

        problem->x[row] += sign * stop.length;
        for (size_t i = 0; i < basis->count; i++)
            problem->x[basis->rows[i]] -= sign * stop.length * problem->reactions[i];
        add_motion(problem, stiffness > 0 ? sign * stop.length : 0, row_basis_motion(basis));
        problem->status[stop.row] = stop.status;
        if (stop.status == BASIC)
            row_basis_accept(basis, row);
        else
            problem->x[stop.row] = (stop.status == AT_LOW ? problem->low : problem->high)[stop.row];
        if (stop.row == row)
            return true;
        leave_basis(problem, stop.row);
    }
    return false;
}

/* The row whose violation holds the most energy, or `size` if there is none. */
static size_t worst_row(const Complementarity *problem)
{
    size_t worst = problem->size;
    double most = 0;
    for (size_t i = 0; i < problem->size; i++) {
        if (problem->status[i] == BASIC)
            continue;
        const double w = residual_beyond(problem, i, ROUNDING);
        const double violation = problem->status[i] == AT_LOW ? -w : w;
        const double weighted = violation / sqrt(problem->stiffness[i]);
        if (weighted > most) {
            most = weighted;
            worst = i;
        }
    }
    return worst;
}

bool complementarity_solve(Complementarity *problem)
{
    for (size_t i = 0; i < problem->size; i++) {
        problem->x[i] = fmin(fmax(0, problem->low[i]), problem->high[i]);
        problem->status[i] = AT_LOW;
        const Span span = problem->spans[i] =
            row_span(gradient_of(problem, i), problem->coordinates);
        problem->stiffness[i] =
            linear_dot(gradient_of(problem, i) + span.first, mobility_of(problem, i) + span.first,
                       span.end - span.first);
    }
    problem->basis.count = 0;
    start_motion(problem);
    /* Entries that act both ways go first, so that they are basic unless a bound stops them. */
    for (size_t i = 0; i < problem->size; i++) {
        const bool one_sided = problem->low[i] == 0 && isinf(problem->high[i]);
        if (!one_sided && !drive(problem, i))
            return false;
    }
    /* Each drive lowers the objective, so only rounding could use up this many. */
    for (size_t drives = 0; drives < 50 * (problem->size + 1); drives++) {
        const size_t row = worst_row(problem);
        if (row == problem->size)
            return true;
        if (!drive(problem, row))
            return false;
    }
    return false;
}
