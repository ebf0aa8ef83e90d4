/* Dantzig's principal pivoting: drive one entry at a time to where it belongs, keeping the basic
 * residuals at zero. An entry that depends on the basis pushes another out before it enters. */
#include "contact/complementarity.h"

#include <math.h>

#include "base/linear.h"

static const double ROUNDING = 1e-12;
/* A row with less than this share of its own stiffness left depends on the basis. */
static const double DEPENDENT = 1e-11;
/* Dependent rows that disagree by no more than this are taken to agree. */
static const double DISAGREEMENT = 1e-8;

void complementarity_allocate(Complementarity *problem, Arena *arena, size_t capacity)
{
    *problem = (Complementarity){
        .matrix = ARENA_NEW(arena, double, (capacity * capacity)),
        .offset = ARENA_NEW(arena, double, capacity),
        .low = ARENA_NEW(arena, double, capacity),
        .high = ARENA_NEW(arena, double, capacity),
        .scale = ARENA_NEW(arena, double, capacity),
        .x = ARENA_NEW(arena, double, capacity),
        .status = ARENA_NEW(arena, BasisStatus, capacity),
        .basis = ARENA_NEW(arena, size_t, capacity),
        .swaps = ARENA_NEW(arena, size_t, capacity),
        .block = ARENA_NEW(arena, double, (capacity * capacity)),
        .direction = ARENA_NEW(arena, double, capacity),
    };
}

static double residual_beyond(const Complementarity *problem, size_t row, double share)
{
    const double *entries = problem->matrix + row * problem->size;
    const double w = problem->offset[row] + linear_dot(entries, problem->x, problem->size);
    const double scale = problem->scale[row] + linear_dot_size(entries, problem->x, problem->size);
    return fabs(w) <= share * scale ? 0 : w;
}

double complementarity_residual(const Complementarity *problem, size_t row)
{
    return residual_beyond(problem, row, ROUNDING);
}

/* Lists the basis, and finds how it must fall for each unit that `row` rises. */
static bool find_direction(Complementarity *problem, size_t row, size_t *count, double *stiffness)
{
    const size_t size = problem->size;
    size_t n = 0;
    for (size_t i = 0; i < size; i++)
        if (problem->status[i] == BASIC)
            problem->basis[n++] = i;
    for (size_t i = 0; i < n; i++) {
        const double *entries = problem->matrix + problem->basis[i] * size;
        problem->direction[i] = entries[row];
        for (size_t j = 0; j < n; j++)
            problem->block[i * n + j] = entries[problem->basis[j]];
    }
    if (!linear_solve(problem->block, n, problem->swaps, problem->direction, 1))
        return false;
    const double own = problem->matrix[row * size + row];
    double left = own;
    for (size_t i = 0; i < n; i++)
        left -= problem->matrix[row * size + problem->basis[i]] * problem->direction[i];
    *stiffness = left > DEPENDENT * own ? left : 0;
    *count = n;
    return true;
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

static bool drive(Complementarity *problem, size_t row)
{
    const size_t diagonal = problem->size + 1;
    const double sign = complementarity_residual(problem, row) > 0 ? -1 : 1;
    for (;;) {
        size_t count;
        double stiffness;
        if (!find_direction(problem, row, &count, &stiffness))
            return false;
        const double shortfall = fmax(-sign * residual_beyond(problem, row, 0), 0);
        Stop stop = {stiffness > 0 ? shortfall / stiffness : INFINITY, row, BASIC};
        stop_at_bound(problem, row, sign, &stop);
        for (size_t i = 0; i < count; i++) {
            const size_t other = problem->basis[i];
            const double rate = -sign * problem->direction[i];
            if (rate * rate * problem->matrix[other * diagonal] >
                DEPENDENT * DEPENDENT * problem->matrix[row * diagonal])
                stop_at_bound(problem, other, rate, &stop);
        }
        if (!isfinite(stop.length)) {
            if (!problem->solvable && residual_beyond(problem, row, DISAGREEMENT) != 0)
                return false;
            problem->offset[row] += sign * shortfall;
            return true;
        }

        problem->x[row] += sign * stop.length;
        for (size_t i = 0; i < count; i++)
            problem->x[problem->basis[i]] -= sign * stop.length * problem->direction[i];
        problem->status[stop.row] = stop.status;
        if (stop.status != BASIC)
            problem->x[stop.row] = (stop.status == AT_LOW ? problem->low : problem->high)[stop.row];
        if (stop.row == row)
            return true;
    }
}

/* The row whose violation holds the most energy, or `size` if there is none. */
static size_t worst_row(const Complementarity *problem)
{
    size_t worst = problem->size;
    double most = 0;
    for (size_t i = 0; i < problem->size; i++) {
        if (problem->status[i] == BASIC)
            continue;
        const double w = complementarity_residual(problem, i);
        const double violation = problem->status[i] == AT_LOW ? -w : w;
        const double weighted = violation / sqrt(problem->matrix[i * problem->size + i]);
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
    }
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
