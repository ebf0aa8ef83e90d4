/* Moving a point onto the equalities: from afar, and from the end of a step. */
#include <string.h>

#include "base/linear.h"
#include "contact/equality_workspace.h"

enum { MAX_NEWTON_STEPS = 8, MAX_SCATTERS = 12, MAX_SCATTERED_STEPS = 2000, MAX_SLIDES = 100 };

/* Near a singular position, mending a row would magnify rounding by more than it takes away. */
static const double WEAKEST_PIVOT = 1e-10;
/* In units of rounding: a miss that Newton's method should not have left, and one that shows that
 * a row which was set aside was needed. */
static const double LEFT_OVER = 1e4, GROSS_MISS = 1e8;
/* A slide that must be cut to this share of its length is given up. */
static const double LEAST_SLIDE = 1.0 / 64;

#define TOO_LIGHT "masses that differ too widely; give the lightest link no mass at all"

/* Leaves in `saved` the part of the way back to the origin that keeps to the rows, and returns its
 * length, or 0 if that is only rounding. */
static double find_slide(EqualitySolver *solver, double *point, const bool *locked)
{
    const EqualityLayout *layout = solver->layout;
    const double *positions = level_values(solver, point, LEVEL_POSITIONS);
    double *slide = solver->saved;
    memcpy(slide, level_values(solver, solver->origin, LEVEL_POSITIONS),
           layout->coordinates * sizeof *slide);
    linear_add_scaled(slide, -1, positions, layout->coordinates);
    equality_evaluate(solver, point);
    rows_factor(solver, &(RowChoice){LEVEL_POSITIONS, locked, .with_redundant = true,
                                     .damping = EQUALITY_ROUNDING});
    const double scale = inertial_norm(solver, positions) + inertial_norm(solver, slide);
    for (size_t k = 0; k < layout->rows; k++) {
        const SparseRow *row = equality_gradient(layout, k);
        solver->miss[k] = 0;
        for (size_t a = 0; a < row->count; a++)
            solver->miss[k] += solver->terms[layout->gradients[k][a]] * slide[row->columns[a]];
    }
    rows_solve_misses(solver);
    linear_add_scaled(slide, 1, solver->unknowns, layout->coordinates);
    const double length = inertial_norm(solver, slide);
    return length > LEFT_OVER * DBL_EPSILON * scale ? length : 0;
}

/* The search lands near the nearest position, and this slides along the rows to it. */
static void slide_to_nearest(EqualitySolver *solver, double *point, const bool *locked)
{
    double *trial = solver->neighbour, share = 1;
    for (int i = 0; i < MAX_SLIDES && share > LEAST_SLIDE; i++) {
        const double length = find_slide(solver, point, locked);
        if (length == 0)
            return;
        copy_point(solver, trial, point);
        linear_add_scaled(level_values(solver, trial, LEVEL_POSITIONS), share, solver->saved,
                          solver->layout->coordinates);
        if (rows_search(solver, trial, LEVEL_POSITIONS, locked) &&
            find_slide(solver, trial, locked) < (1 - share / 8) * length)
            copy_point(solver, point, trial);
        else
            share /= 2;
    }
}

/* The search stops where the misses are level, as they are when all links lie in line. So it is
 * tried again from starts that are scattered further and further. */
static bool search_positions(EqualitySolver *solver, double *point, const bool *locked)
{
    solver->search_steps = 0;
    for (size_t i = 0; i <= MAX_SCATTERS && solver->search_steps < MAX_SCATTERED_STEPS; i++) {
        copy_point(solver, point, solver->origin);
        if (i > 0)
            point_scatter(solver, point, locked, (double)(i * i) / (4 * MAX_SCATTERS), i);
        tune_mobilities(solver, point);
        if (rows_search(solver, point, LEVEL_POSITIONS, locked)) {
            slide_to_nearest(solver, point, locked);
            return true;
        }
    }
    return false;
}

static const bool *unless_empty(const bool *mask, size_t count)
{
    return mask && memchr(mask, true, count) ? mask : NULL;
}

static RowChoice firm_rows(Level level, const bool *locked)
{
    return (RowChoice){level, locked, .damping = EQUALITY_ROUNDING, .weakest = WEAKEST_PIVOT};
}

void equality_cancel(EqualitySolver *solver, bool velocities, const double *misses, double *change)
{
    const RowChoice choice = firm_rows(velocities ? LEVEL_VELOCITIES : LEVEL_POSITIONS, NULL);
    rows_factor(solver, &choice);
    memcpy(solver->miss, misses, solver->layout->rows * sizeof *misses);
    rows_solve_misses(solver);
    linear_add_scaled(change, 1, solver->unknowns, solver->layout->coordinates);
}

typedef struct {
    double held, redundant; /* the largest excess of the rows that hold, and of the others */
    bool singular;          /* a row that holds was too weak to be mended */
} Remainder;

static Remainder judge(const EqualitySolver *solver, Level level, double norm)
{
    Remainder left = {0};
    for (size_t k = 0; k < solver->layout->rows; k++) {
        const bool holds = row_tuning(solver, TUNING_HOLDS, k) != 0;
        double *largest = holds ? &left.held : &left.redundant;
        *largest = fmax(*largest, row_excess(solver, k, norm));
        left.singular |= holds && row_is_on_level(solver, level, k) && !row_is_solved(solver, k);
    }
    return left;
}

/* Newton's method on the rows that hold. */
static Remainder correct(EqualitySolver *solver, double *point, Level level, const bool *locked)
{
    const RowChoice choice = firm_rows(level, locked);
    double *values = level_values(solver, point, level), previous = INFINITY, norm = 0;
    for (int i = 0; rows_measure(solver, point, level); i++) {
        if (i == 0 || level == LEVEL_POSITIONS) {
            equality_evaluate(solver, point);
            rows_factor(solver, &choice);
        }
        rows_solve_misses(solver);
        norm = fmax(norm, inertial_norm(solver, values));
        const double size = inertial_norm(solver, solver->unknowns);
        if (i == MAX_NEWTON_STEPS || !(size < previous / 2) || previous <= DBL_EPSILON * norm)
            return judge(solver, level, norm);
        linear_add_scaled(values, 1, solver->unknowns, solver->layout->coordinates);
        previous = size;
    }
    return (Remainder){0};
}

static bool search_velocities(EqualitySolver *solver, double *point, const bool *locked)
{
    double *velocities = level_values(solver, point, LEVEL_VELOCITIES);
    take_tuning(solver, point);
    memcpy(velocities, level_values(solver, solver->origin, LEVEL_VELOCITIES),
           solver->layout->coordinates * sizeof *point);
    /* A search would chase rounding along a row that is weak, at a singular position. */
    const Remainder left = correct(solver, point, LEVEL_VELOCITIES, locked);
    if (left.redundant <= LEFT_OVER &&
        (left.held <= LEFT_OVER || (left.singular && !locked && isfinite(left.held))))
        return true;
    return rows_search(solver, point, LEVEL_VELOCITIES, locked);
}

bool equality_assemble(EqualitySolver *solver, double *point, const bool *kept, Error *error)
{
    const size_t n = solver->layout->coordinates;
    const bool *positions = unless_empty(kept, n), *velocities = kept ? kept + n : NULL;
    copy_point(solver, solver->origin, point);
    if (!(positions && search_positions(solver, point, positions)) &&
        !search_positions(solver, point, NULL))
        return rows_fail(solver, ERROR_INPUT, "cannot be met: no position was found that meets it",
                         "contradict each other: no position was found that meets them", error);
    if (!tune_afresh(solver, point))
        return rows_fail(solver, ERROR_INPUT, "ties " TOO_LIGHT, "tie " TOO_LIGHT, error);
    if (!(unless_empty(velocities, n) && search_velocities(solver, point, velocities)) &&
        !search_velocities(solver, point, NULL))
        return rows_fail(solver, ERROR_INPUT, "cannot be met by any velocity here",
                         "contradict each other: no velocity meets them here", error);
    return true;
}

static bool fail_onward(const EqualitySolver *solver, Error *error)
{
    return rows_fail(solver, ERROR_FAILED,
                     "can no longer be met: the mechanism has locked, or the step is too long",
                     "can no longer be met together: they contradict each other, the mechanism "
                     "has locked, or the step is too long",
                     error);
}

/* A row that was set aside has been missed, so the mechanism has lost a freedom. */
static bool take_up_rows(EqualitySolver *solver, double *point, Level level, double excess,
                         Error *error)
{
    const size_t redundant = count_redundant(solver, point, level);
    tune_afresh(solver, point);
    if (excess < GROSS_MISS || count_redundant(solver, point, level) < redundant)
        return true;
    equality_evaluate(solver, solver->origin);
    rows_measure(solver, solver->origin, level);
    for (size_t k = 0; k < solver->layout->rows; k++)
        solver->blame[k] = row_excess(solver, k, 0) > LEFT_OVER;
    return rows_fail(solver, ERROR_FAILED,
                     "would need an infinite force here, as a taut chain does, or ties " TOO_LIGHT,
                     "would need an infinite force here, as a taut chain does, or tie " TOO_LIGHT,
                     error);
}

static bool project(EqualitySolver *solver, double *point, Level level, const bool *locked,
                    Error *error)
{
    copy_point(solver, solver->origin, point);
    const Remainder left = correct(solver, point, level, locked);
    if (fmax(left.held, left.redundant) <= LEFT_OVER ||
        (level == LEVEL_VELOCITIES && left.singular && isfinite(left.held)))
        return true;
    copy_point(solver, point, solver->origin);
    if (!rows_search(solver, point, level, locked))
        return fail_onward(solver, error);
    return left.singular || left.held > LEFT_OVER ||
           take_up_rows(solver, point, level, left.redundant, error);
}

bool equality_strike(EqualitySolver *solver, double *point, Error *error)
{
    take_tuning(solver, point);
    return project(solver, point, LEVEL_VELOCITIES, NULL, error);
}

bool equality_project(EqualitySolver *solver, double *point, const bool *locked, Error *error)
{
    locked = unless_empty(locked, solver->layout->coordinates);
    take_tuning(solver, point);
    if (!project(solver, point, LEVEL_POSITIONS, locked, error) ||
        !project(solver, point, LEVEL_VELOCITIES, locked, error))
        return false;
    const RowChoice choice = firm_rows(LEVEL_VELOCITIES, locked);
    equality_evaluate(solver, point);
    rows_factor(solver, &choice);
    tune_onward(solver, point, locked);
    return true;
}
