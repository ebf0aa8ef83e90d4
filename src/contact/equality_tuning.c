/* Finding each row's scale, and which rows are redundant. */
#include <string.h>

#include "base/linear.h"
#include "contact/equality_workspace.h"

/* Eigenvalues of G M^-1 G', with each row scaled by its mobility. Below this, rows are
 * dependent. */
static const double DEPENDENT = 1e-12;
/* A failure is put down to a lock where a pivot has this share of its strength. */
static const double SUSPECT = 1e-6;
/* Inertia and gradients can vanish at special states, so they are also sampled this far away. */
static const double SAMPLE_SHARE = 0.3;
/* A neighbour is where some row's gradient has changed by a tenth. */
static const double NEIGHBOUR_CHANGE = 0.1 * 0.1;
/* Among redundant rows, the choice is made again once a pivot has this share of its strength. One
 * that is set aside stays so unless another is clearly the better, so that forces seldom jump. */
static const double FADED = 0.02, LOYALTY = 3;
/* A row's scale is found again once it is out by this share. */
static const double OUTGROWN = 1e-3;
/* A link that is nearly massless makes rows nearly dependent at every position, and their softness
 * has to stay clear of that eigenvalue. Below the second, too few digits are left. */
static const double CLEARANCE = 1000, HOPELESS = 1e-9;
/* The pivots at a start may be near a singular position, so they count as at least this share. */
static const double USUAL_PIVOT = 0.5;
enum { CEILING_SAMPLES = 2, INVERSE_ITERATIONS = 3, SEARCHED_BITS = 120 };

static double *tuning_of(const EqualitySolver *solver, double *point, TuningPart part)
{
    return tuning_part(solver, point + solver->tuning_start, part);
}

/* G M^-1 G' of one row of some terms, by the masses that are known so far. */
static double mobility_in(const EqualitySolver *solver, const double *terms, size_t k)
{
    const SparseRow *row = equality_gradient(solver->layout, k);
    double sum = 0;
    for (size_t a = 0; a < row->count; a++)
        if (solver->masses[row->columns[a]] > 0)
            sum += pow(terms[solver->layout->gradients[k][a]], 2) / solver->masses[row->columns[a]];
    return sum;
}

/* A coordinate with no mass borrows the scale of one from a row that ties it to a mass. */
static void lend_masses(const EqualitySolver *solver, const double *typical)
{
    const EqualityLayout *layout = solver->layout;
    for (bool lent = layout->augmented; lent;) {
        lent = false;
        for (size_t k = 0; k < layout->rows; k++) {
            const SparseRow *row = equality_gradient(layout, k);
            const double mobility = mobility_in(solver, typical, k);
            for (size_t a = 0; mobility > 0 && a < row->count; a++) {
                double *mass = &solver->masses[row->columns[a]];
                if (*mass == 0) {
                    *mass = pow(typical[layout->gradients[k][a]], 2) / mobility;
                    lent |= *mass > 0;
                }
            }
        }
    }
    /* What is tied to no mass at all can have any scale. */
    for (size_t i = 0; i < layout->coordinates; i++)
        if (!(solver->masses[i] > 0))
            solver->masses[i] = 1;
}

/* A row's own gradient fades as its links come into line. Unlike a length, an angle has a scale of
 * its own, so turning the angles alone gives a sample that can be trusted to raise a mobility. */
static void sample_turned(EqualitySolver *solver, double *point)
{
    copy_point(solver, solver->trial, point);
    point_scatter(solver, solver->trial, NULL, 1, 0);
    double *turned = level_values(solver, solver->trial, LEVEL_POSITIONS);
    for (size_t i = 0; i < solver->layout->coordinates; i++)
        if (!solver->description->variables[i].is_angle)
            turned[i] = level_values(solver, point, LEVEL_POSITIONS)[i];
    kernel_run(solver->kernel, solver->trial, solver->other_terms);
    double *mobility = tuning_of(solver, point, TUNING_MOBILITY);
    for (size_t k = 0; k < solver->layout->rows; k++) {
        const double sampled = mobility_in(solver, solver->other_terms, k);
        if (isfinite(sampled))
            mobility[k] = fmax(mobility[k], sampled);
    }
}

/* The sizes of the terms about the point, with the masses to go with them. */
static const double *sample_typical(EqualitySolver *solver, const double *point)
{
    const EqualityLayout *layout = solver->layout;
    double *typical = solver->other_terms;
    copy_point(solver, solver->trial, point);
    point_scatter(solver, solver->trial, NULL, SAMPLE_SHARE, 0);
    kernel_run(solver->kernel, solver->trial, typical);
    equality_evaluate(solver, point);
    for (size_t i = 0; i < layout->pattern.count; i++)
        typical[i] = fmax(isfinite(typical[i]) ? fabs(typical[i]) : 0, fabs(solver->terms[i]));
    for (size_t i = 0; i < layout->coordinates; i++)
        solver->masses[i] = layout->augmented ? typical[i] : fabs(solver->terms[i]);
    lend_masses(solver, typical);
    return typical;
}

void tune_mobilities(EqualitySolver *solver, double *point)
{
    const double *typical = sample_typical(solver, point);
    for (size_t k = 0; k < solver->layout->rows; k++) {
        const double here = mobility_in(solver, solver->terms, k);
        const double around = mobility_in(solver, typical, k);
        const double mobility = here > DEPENDENT * around ? here : around;
        tuning_of(solver, point, TUNING_HOLDS)[k] = 1;
        tuning_of(solver, point, TUNING_MOBILITY)[k] = isnormal(mobility) ? mobility : 1;
        tuning_of(solver, point, TUNING_STRENGTH)[k] = 0;
        tuning_of(solver, point, TUNING_CEILING)[k] = DBL_MAX;
    }
    sample_turned(solver, point);
    equality_evaluate(solver, point);
}

/* Leaves in `blame` the combination of the rows that comes nearest to nothing, by inverse
 * iteration, and returns its eigenvalue. */
static double find_dependence(EqualitySolver *solver, Level level)
{
    const size_t n = solver->layout->coordinates, rows = solver->layout->rows;
    const double *mobility = tuning_part(solver, solver->tuning, TUNING_MOBILITY);
    rows_factor(solver, &(RowChoice){level, .damping = EQUALITY_ROUNDING});
    for (size_t k = 0; k < rows; k++)
        solver->blame[k] = equality_generic(k);
    double growth = 1;
    for (int i = 0; i < INVERSE_ITERATIONS && growth > 0; i++) {
        for (size_t k = 0; k < rows; k++)
            solver->miss[k] = solver->blame[k] / growth * sqrt(mobility[k]);
        rows_solve_misses(solver);
        for (size_t k = 0; k < rows; k++)
            solver->blame[k] = solver->unknowns[n + k] * sqrt(mobility[k]);
        growth = linear_largest(solver->blame, rows);
    }
    return 1 / growth;
}

static bool is_own_level(const EqualitySolver *solver, Level level, size_t row)
{
    return equality_on_velocities(solver->layout, row) == (level == LEVEL_VELOCITIES);
}

/* Sets aside the row with the largest part in the dependence (Chan, Linear Algebra and its
 * Applications 88, 1987), and of equals the last. False if there is none. */
static bool set_one_aside(EqualitySolver *solver, double *point, Level level)
{
    size_t worst = SIZE_MAX;
    double largest = DBL_MIN;
    for (size_t k = 0; k < solver->layout->rows; k++) {
        const double part = fabs(solver->blame[k]) * (solver->old_holds[k] != 0 ? 1 : LOYALTY);
        if (is_own_level(solver, level, k) && part >= 0.99 * largest) {
            largest = fmax(largest, part);
            worst = k;
        }
    }
    if (worst == SIZE_MAX)
        return false;
    tuning_of(solver, point, TUNING_HOLDS)[worst] = 0;
    tuning_part(solver, solver->tuning, TUNING_HOLDS)[worst] = 0;
    return true;
}

size_t count_redundant(const EqualitySolver *solver, const double *point, Level level)
{
    const double *holds = point + solver->tuning_start + TUNING_HOLDS * solver->layout->rows;
    size_t count = 0;
    for (size_t k = 0; k < solver->layout->rows; k++)
        count += row_is_on_level(solver, level, k) && holds[k] == 0;
    return count;
}

static void note_strengths(const EqualitySolver *solver, double *point)
{
    double *strength = tuning_of(solver, point, TUNING_STRENGTH);
    for (size_t k = 0; k < solver->layout->rows; k++)
        if (row_is_solved(solver, k) && row_pivot(solver, k) > strength[k])
            strength[k] = fmin(row_pivot(solver, k), tuning_of(solver, point, TUNING_CEILING)[k]);
}

/* Returns the least eigenvalue that it met. */
static double tune_here(EqualitySolver *solver, double *point)
{
    tune_mobilities(solver, point);
    memcpy(solver->old_holds, solver->tuning, solver->layout->rows * sizeof(double));
    double least = INFINITY;
    for (Level level = LEVEL_POSITIONS; level < LEVEL_COUNT; level++) {
        double eigenvalue;
        do {
            eigenvalue = find_dependence(solver, level);
            least = fmin(least, eigenvalue);
        } while (eigenvalue < DEPENDENT && set_one_aside(solver, point, level));
    }
    note_strengths(solver, point);
    return least;
}

/* The way that the point is moving, or else any that the rows allow. Returns the rate of time. */
static double choose_direction(EqualitySolver *solver, double *point, double *direction)
{
    const size_t n = solver->layout->coordinates;
    memcpy(direction, level_values(solver, point, LEVEL_VELOCITIES), n * sizeof *direction);
    const bool driven =
        linear_largest(solver->terms + solver->layout->wall_rate, solver->layout->rows) > 0;
    if (driven || linear_largest(direction, n) > 0)
        return 1;
    for (size_t i = 0; i < n; i++)
        direction[i] = equality_generic(i) * sqrt(solver->masses[i]);
    equality_prepare(solver, NULL);
    equality_move(solver, false, direction);
    return 0;
}

static bool gradient_has_changed(const EqualitySolver *solver, const double *there)
{
    double *change = solver->other_terms;
    kernel_run(solver->kernel, there, change);
    linear_add_scaled(change, -1, solver->terms, solver->layout->pattern.count);
    for (size_t k = 0; k < solver->layout->rows; k++)
        if (mobility_in(solver, change, k) >
            NEIGHBOUR_CHANGE * row_tuning(solver, TUNING_MOBILITY, k))
            return true;
    return false;
}

static bool find_neighbour(EqualitySolver *solver, double *point, double *neighbour)
{
    double *direction = solver->saved;
    equality_evaluate(solver, point);
    const double time_rate = choose_direction(solver, point, direction);
    for (int bits = -SEARCHED_BITS / 2; bits < SEARCHED_BITS / 2; bits++) {
        copy_point(solver, neighbour, point);
        neighbour[0] += ldexp(time_rate, bits);
        linear_add_scaled(level_values(solver, neighbour, LEVEL_POSITIONS), ldexp(1, bits),
                          direction, solver->layout->coordinates);
        if (gradient_has_changed(solver, neighbour))
            return rows_search(solver, neighbour, LEVEL_POSITIONS, NULL);
    }
    return false;
}

/* Rows that are dependent at a singular position alone are needed as soon as it is left, so the
 * tuning is checked against a neighbour's. */
static void consult_neighbour(EqualitySolver *solver, double *point)
{
    const size_t rows = solver->layout->rows;
    double *neighbour = solver->neighbour;
    if (!find_neighbour(solver, point, neighbour))
        return;
    tune_here(solver, neighbour);
    if (count_redundant(solver, neighbour, LEVEL_VELOCITIES) <
        count_redundant(solver, point, LEVEL_VELOCITIES))
        memcpy(point + solver->tuning_start, neighbour + solver->tuning_start,
               TUNING_PARTS * rows * sizeof *point);
}

/* Scattered positions are not singular ones, so what dependence shows there is the masses' doing.
 */
static bool limit_strengths(EqualitySolver *solver, double *point)
{
    const size_t rows = solver->layout->rows;
    double *sample = solver->neighbour, *ceiling = tuning_of(solver, point, TUNING_CEILING);
    double *strength = tuning_of(solver, point, TUNING_STRENGTH), best = 0;
    for (size_t seed = 1; seed <= CEILING_SAMPLES; seed++) {
        copy_point(solver, sample, point);
        point_scatter(solver, sample, NULL, SAMPLE_SHARE, seed);
        tune_mobilities(solver, sample);
        memcpy(tuning_part(solver, solver->tuning, TUNING_HOLDS),
               tuning_of(solver, point, TUNING_HOLDS), rows * sizeof *point);
        const double eigenvalue = find_dependence(solver, LEVEL_VELOCITIES);
        if (!(eigenvalue > best))
            continue;
        best = eigenvalue;
        for (size_t k = 0; k < rows; k++)
            ceiling[k] = fmin(CLEARANCE * best * row_tuning(solver, TUNING_MOBILITY, k), DBL_MAX);
    }
    const double *mobility = tuning_of(solver, point, TUNING_MOBILITY);
    for (size_t k = 0; k < rows; k++)
        strength[k] = fmin(fmax(strength[k], USUAL_PIVOT * mobility[k]), ceiling[k]);
    return best == 0 || best > HOPELESS;
}

bool tune_afresh(EqualitySolver *solver, double *point)
{
    if (tune_here(solver, point) < DEPENDENT)
        consult_neighbour(solver, point);
    return limit_strengths(solver, point);
}

static bool any_row_has_faded(const EqualitySolver *solver, double share)
{
    for (size_t k = 0; k < solver->layout->rows; k++)
        if (row_tuning(solver, TUNING_HOLDS, k) != 0 &&
            row_pivot(solver, k) < share * row_tuning(solver, TUNING_STRENGTH, k))
            return true;
    return false;
}

/* A pivot also fades as the inertia grows, as a rod's does under a bead that flies outward. Unlike
 * a singular position, that shows all about the point, and the row's scale must follow it. */
static void follow_inertia(EqualitySolver *solver, double *point)
{
    const double *typical = sample_typical(solver, point);
    for (size_t k = 0; k < solver->layout->rows; k++) {
        const double share =
            mobility_in(solver, typical, k) / row_tuning(solver, TUNING_MOBILITY, k);
        if (!isnormal(share) || share > OUTGROWN)
            continue;
        tuning_of(solver, point, TUNING_MOBILITY)[k] *= share;
        tuning_of(solver, point, TUNING_STRENGTH)[k] *= share;
    }
    take_tuning(solver, point);
}

void tune_onward(EqualitySolver *solver, double *point, const bool *locked)
{
    note_strengths(solver, point);
    if (!locked && any_row_has_faded(solver, OUTGROWN))
        follow_inertia(solver, point);
    const size_t counts[LEVEL_COUNT] = {count_redundant(solver, point, LEVEL_POSITIONS),
                                        count_redundant(solver, point, LEVEL_VELOCITIES)};
    if (locked || counts[LEVEL_VELOCITIES] == 0 || !any_row_has_faded(solver, FADED))
        return;
    double *holds = tuning_of(solver, point, TUNING_HOLDS);
    for (size_t k = 0; k < solver->layout->rows; k++) {
        solver->old_holds[k] = holds[k];
        holds[k] = 1;
    }
    equality_evaluate(solver, point);
    for (Level level = LEVEL_POSITIONS; level < LEVEL_COUNT; level++)
        for (size_t i = count_redundant(solver, point, level); i < counts[level]; i++) {
            find_dependence(solver, level);
            set_one_aside(solver, point, level);
        }
    rows_factor(solver, &(RowChoice){LEVEL_VELOCITIES, .damping = EQUALITY_ROUNDING});
    note_strengths(solver, point);
}

bool equality_blame_lock(EqualitySolver *solver, const double *point, Error *error)
{
    equality_evaluate(solver, point);
    find_dependence(solver, LEVEL_VELOCITIES);
    for (size_t k = 0; k < solver->layout->rows; k++)
        if (row_is_solved(solver, k) &&
            row_pivot(solver, k) < SUSPECT * row_tuning(solver, TUNING_STRENGTH, k))
            return !rows_fail(solver, ERROR_FAILED, "locks: the motion cannot go on from here",
                              "lock: the motion cannot go on from here", error);
    return false;
}
