/* The nonsmooth Gauss-Seidel method (Moreau and Jean): each row, or round pair, is solved exactly
 * in turn while the others stay as they are. Redundant rows come to share their load. */
#include <float.h>

#include "base/linear.h"
#include "contact/coulomb_methods.h"

enum { MAX_NEWTON_STEPS = 60, MIN_SWEEPS = 300 };

/* The products that one attempt may take, which is some hundredths of a second. */
static const double MOST_WORK = 2e7;
/* Redundant rows at the edge of slipping converge too slowly to get nearer than this. */
static const double NEAR_ENOUGH = 1e-8;

static double rate_of(const CoulombProblem *problem, size_t row)
{
    return problem->offset[row] +
           linear_dot(problem->matrix + row * problem->size, problem->x, problem->size);
}

/* Each of these returns the size of the change that the row called for. */
static double move(const CoulombProblem *problem, size_t row, double target, double share)
{
    const double change = target - problem->x[row];
    problem->x[row] = share == 1 ? target : problem->x[row] + share * change;
    return fabs(change) * problem->roots[row];
}

static double relax_between(const CoulombProblem *problem, size_t row, double low, double high,
                            double share)
{
    const double root = problem->roots[row];
    const double wanted = problem->x[row] - rate_of(problem, row) / (root * root);
    problem->rows[row].status = wanted <= low ? AT_LOW : wanted >= high ? AT_HIGH : BASIC;
    return move(problem, row, fmin(fmax(wanted, low), high), share);
}

/* Minimises x' A x / 2 + q' x within a disc, for A = (a[0], a[1]; a[1], a[2]), by Newton's method
 * on the secular equation (More and Sorensen). True if the minimum lies inside. */
static bool minimise_in_disc(const double a[3], const double q[2], double radius, double x[2])
{
    double shift = 0;
    x[0] = x[1] = 0;
    for (int i = 0; i < MAX_NEWTON_STEPS && radius > 0; i++) {
        const double first = a[0] + shift, last = a[2] + shift;
        const double determinant = first * last - a[1] * a[1];
        x[0] = (a[1] * q[1] - last * q[0]) / determinant;
        x[1] = (a[1] * q[0] - first * q[1]) / determinant;
        const double length = hypot(x[0], x[1]);
        if (length <= radius * (1 + 4 * DBL_EPSILON))
            return i == 0;
        const double u = x[0] / length, v = x[1] / length;
        const double curvature = (last * u * u - 2 * a[1] * u * v + first * v * v) / determinant;
        shift += (length / radius - 1) / curvature;
    }
    return false;
}

static double relax_pair(const CoulombProblem *problem, size_t i, double radius, double share)
{
    const size_t m = problem->size, j = problem->rows[i].partner;
    /* The pair's own rows may be dependent. A stiffer block only shortens the move. */
    const double stiffer =
        1e-9 * (problem->roots[i] * problem->roots[i] + problem->roots[j] * problem->roots[j]);
    const double a[3] = {problem->matrix[i * m + i] + stiffer, problem->matrix[i * m + j],
                         problem->matrix[j * m + j] + stiffer};
    const double q[2] = {rate_of(problem, i) - a[0] * problem->x[i] - a[1] * problem->x[j],
                         rate_of(problem, j) - a[1] * problem->x[i] - a[2] * problem->x[j]};
    double x[2];
    problem->rows[i].status = problem->rows[j].status =
        minimise_in_disc(a, q, radius, x) ? BASIC : AT_HIGH;
    const double first = move(problem, i, x[0], share);
    return first + move(problem, j, x[1], share);
}

static double relax_row(const CoulombProblem *problem, size_t i, double share)
{
    const CoulombRow *row = &problem->rows[i];
    if (row->law == LAW_NORMAL)
        return relax_between(problem, i, row->least, INFINITY, share);
    if (row->law == LAW_DRY) {
        const double limit = problem->dry_limit(problem->context, i);
        return row->coefficient == 0 ? relax_between(problem, i, -limit, limit, share)
                                     : move(problem, i, row->coefficient * limit, share);
    }
    const double limit = row->coefficient * problem->x[row->normal];
    if (row->law == LAW_SLIDING)
        return move(problem, i, limit, 1);
    if (row->law == LAW_PLANAR)
        return relax_between(problem, i, -limit, limit, share);
    return row->partner > i ? relax_pair(problem, i, limit, share) : 0;
}

static bool attempt(const CoulombProblem *problem, double share)
{
    const size_t m = problem->size;
    const size_t sweeps = MIN_SWEEPS + (size_t)(MOST_WORK / (double)(m * m + 200));
    for (size_t i = 0; i < m; i++)
        problem->x[i] = problem->rows[i].least;
    const double given = coulomb_size(problem);
    double change = INFINITY;
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        const double previous = change;
        change = 0;
        for (size_t i = 0; i < m; i++)
            change += relax_row(problem, i, share);
        if (!isfinite(change))
            return false;
        if (change <= 4 * DBL_EPSILON * given ||
            (change >= previous && change <= COULOMB_ROUNDING * given))
            return true;
    }
    return change <= NEAR_ENOUGH * given;
}

bool coulomb_relax(CoulombProblem *problem)
{
    /* Strong friction makes a normal and its slip overshoot each other, unless both go by parts. */
    return attempt(problem, 1) || attempt(problem, 0.25);
}
