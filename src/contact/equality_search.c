/* Finding a state that meets the rows, by the method of Levenberg and Marquardt. Newton's alone
 * leaps by many turns from a rough start, and has no step where rows are redundant. */
#include <string.h>

#include "base/linear.h"
#include "contact/equality_workspace.h"

enum { MAX_SEARCH_STEPS = 200, MAX_STAGE_STEPS = 30, MAX_STAGES = 1500 };
static const double FIRST_STAGE = 0.125, LEAST_STAGE = 1e-5;
static const double FIRST_DAMPING = 0.1, MAX_DAMPING = 1e10;
/* The shares of the foreseen gain for which a step is taken, and the next is made bolder. */
static const double POOR_GAIN = 0.25, GOOD_GAIN = 0.75;
/* Near a singular position, the search may come no nearer than this many times the rounding. */
static const double NEAR_ENOUGH = 1000;

/* The sum of the squares of the misses, each as a distance. */
static double merit(const EqualitySolver *solver)
{
    double sum = 0;
    for (size_t k = 0; k < solver->layout->rows; k++)
        sum += solver->miss[k] * solver->miss[k] / row_tuning(solver, TUNING_MOBILITY, k);
    return sum;
}

/* What the merit would come to if the rows were linear. */
static double foreseen_merit(const EqualitySolver *solver, double damping)
{
    const double *pulls = solver->unknowns + solver->layout->coordinates;
    double sum = 0;
    for (size_t k = 0; k < solver->layout->rows; k++)
        sum += pow(damping * pulls[k], 2) * row_tuning(solver, TUNING_MOBILITY, k);
    return sum;
}

typedef enum { SEARCH_MET, SEARCH_STUCK, SEARCH_SLOW } SearchEnd;

static SearchEnd descend(EqualitySolver *solver, double *point, RowChoice choice, int max_steps)
{
    const size_t n = solver->layout->coordinates;
    const Level level = choice.level;
    double *values = level_values(solver, point, level), norm = 0;
    for (int i = 0;; i++) {
        equality_evaluate(solver, point);
        if (!rows_measure(solver, point, level))
            return SEARCH_MET;
        rows_factor(solver, &choice);
        norm = fmax(norm, inertial_norm(solver, values));
        if (i == max_steps || choice.damping > MAX_DAMPING)
            break;
        solver->search_steps++;
        rows_solve_misses(solver);
        const double before = merit(solver), foreseen = foreseen_merit(solver, choice.damping);
        copy_point(solver, solver->trial, point);
        linear_add_scaled(level_values(solver, solver->trial, level), 1, solver->unknowns, n);
        rows_measure(solver, solver->trial, level);
        const double gain = before > foreseen ? (before - merit(solver)) / (before - foreseen) : 0;
        if (gain > POOR_GAIN)
            copy_point(solver, point, solver->trial);
        else
            choice.damping *= 8;
        if (gain > GOOD_GAIN)
            choice.damping = fmax(choice.damping / 10, EQUALITY_ROUNDING);
    }
    bool met = true;
    for (size_t k = 0; k < solver->layout->rows; k++) {
        met &= row_excess(solver, k, norm) <= NEAR_ENOUGH;
        solver->blame[k] = isnan(solver->miss[k])
                               ? INFINITY
                               : solver->miss[k] / sqrt(row_tuning(solver, TUNING_MOBILITY, k));
    }
    return met ? SEARCH_MET : choice.damping > MAX_DAMPING ? SEARCH_STUCK : SEARCH_SLOW;
}

/* A long chain that is far from its place only creeps there, since large misses hide the rows'
 * curvature. So they are taken away in stages, each small enough for Newton's method. */
static void approach_in_stages(EqualitySolver *solver, double *point, RowChoice choice)
{
    rows_measure(solver, point, choice.level);
    memcpy(solver->first_miss, solver->miss, solver->layout->rows * sizeof(double));
    choice.damping = EQUALITY_SOFTNESS;
    double left = 1, stride = FIRST_STAGE;
    for (int i = 0; i < MAX_STAGES && left > 0 && stride > LEAST_STAGE; i++) {
        copy_point(solver, solver->stage, point);
        solver->allowed_share = fmax(left - stride, 0);
        if (descend(solver, solver->stage, choice, MAX_STAGE_STEPS) == SEARCH_MET) {
            copy_point(solver, point, solver->stage);
            left = solver->allowed_share;
            stride *= 2;
        } else {
            stride /= 4;
        }
    }
    solver->allowed_share = 0;
}

bool rows_search(EqualitySolver *solver, double *point, Level level, const bool *locked)
{
    const RowChoice choice = {level, locked, .with_redundant = true, .damping = FIRST_DAMPING};
    const SearchEnd end = descend(solver, point, choice, MAX_SEARCH_STEPS);
    if (end != SEARCH_SLOW)
        return end == SEARCH_MET;
    approach_in_stages(solver, point, choice);
    return descend(solver, point, choice, MAX_SEARCH_STEPS) == SEARCH_MET;
}

/* The largest coordinate of a row that is no angle. */
static double row_range(const EqualitySolver *solver, const double *coordinates, size_t k)
{
    const SparseRow *row = equality_gradient(solver->layout, k);
    double range = 0;
    for (size_t a = 0; a < row->count; a++)
        if (!solver->description->variables[row->columns[a]].is_angle)
            range = fmax(range, fabs(coordinates[row->columns[a]]));
    return range;
}

void point_scatter(const EqualitySolver *solver, double *point, const bool *locked, double share,
                   size_t seed)
{
    const size_t n = solver->layout->coordinates;
    double *coordinates = level_values(solver, point, LEVEL_POSITIONS), *ranges = solver->unknowns;
    for (size_t i = 0; i < n; i++)
        ranges[i] = INFINITY;
    for (size_t k = 0; k < solver->layout->rows; k++) {
        const SparseRow *row = equality_gradient(solver->layout, k);
        const double range = row_range(solver, coordinates, k);
        for (size_t a = 0; range > 0 && a < row->count; a++)
            ranges[row->columns[a]] = fmin(ranges[row->columns[a]], range);
    }
    for (size_t i = 0; i < n; i++) {
        const bool has_range = isfinite(ranges[i]) && !solver->description->variables[i].is_angle;
        const double size = equality_generic(2 * (seed * n + i));
        const double sign = equality_generic(2 * (seed * n + i) + 1) > 0.65 ? 1 : -1;
        if (!locked || !locked[i])
            coordinates[i] += share * sign * size * (has_range ? ranges[i] : 1);
    }
}
