/* Moving a point onto its resting contacts, or out of the others. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "contact/workspace.h"

enum {
    MAX_NEWTON_STEPS = 30,
    MOVE_PARTS = 64 /* a move is made in parts, so that it does not leap over an obstacle */
};

/* Where the contacts pinch, Newton's method may get no nearer than this many times the rounding. */
static const double PINCH_FACTOR = 1000;

static bool any_gap_below(const ContactSolver *solver, const double *rounding, double factor)
{
    for (size_t i = 0; i < solver->layout.contacts; i++)
        if (!(solver->terms[solver->layout.gap + i] >= -factor * rounding[i]))
            return true;
    return false;
}

static bool any_gap_negative(const ContactSolver *solver, const double *rounding)
{
    return any_gap_below(solver, rounding, 0.5);
}

/* Moves no locked coordinate. On success the terms are those of the point. */
static bool separate(ContactSolver *solver, double *point, const double *rounding, Error *error)
{
    const size_t n = solver->layout.coordinates;
    for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
        workspace_evaluate(solver, point);
        if (!any_gap_negative(solver, rounding))
            return true;
        solver->problem.size = 0;
        double deepest = 0;
        for (size_t contact = 0; contact < solver->layout.contacts; contact++)
            deepest =
                fmax(deepest, rounding[contact] - solver->terms[solver->layout.gap + contact]);
        for (size_t contact = 0; contact < solver->layout.contacts; contact++) {
            const double gap = solver->terms[solver->layout.gap + contact];
            /* Should the move close a pile's distant contact after all, the next step mends it. */
            if (solver->pile && gap > CLOSED_FACTOR * deepest)
                continue;
            workspace_use(solver, contact);
            const double *gradient = workspace_gradient(solver, contact);
            /* A little room keeps a body that fits exactly between two walls solvable. */
            if (!(gap > rounding[contact]) || isfinite(linear_dot(gradient, gradient, n)))
                workspace_add_row(solver, contact, gap + rounding[contact] / 8, fabs(gap));
        }
        if (!workspace_couple(solver, NULL, error))
            return false;
        if (!workspace_solve(solver, NULL))
            break;
        workspace_add_motion(solver, point_coordinates(point));
    }
    workspace_evaluate(solver, point);
    return !any_gap_below(solver, rounding, PINCH_FACTOR) ||
           workspace_fail_infeasible(solver, error);
}

bool contact_separate(ContactSolver *solver, double *point, const double *rounding, Error *error)
{
    workspace_lock(solver, NULL);
    return separate(solver, point, rounding, error);
}

/* Finds the pushes and pulls that cancel one of the terms, `gap` or `rate`, at the resting
 * contacts. `size` receives the largest that there was to cancel. */
static bool cancel(ContactSolver *solver, const Mode *mode, size_t term, double *size, Error *error)
{
    Complementarity *problem = &solver->problem;
    problem->size = 0;
    for (size_t i = 0; i < solver->layout.multipliers; i++)
        if (mode_holds(mode[i])) {
            workspace_add_row(solver, i, solver->terms[term + i], 0);
            problem->low[problem->size - 1] = -INFINITY;
        }
    *size = linear_largest(problem->offset, problem->size);
    if (*size == 0) {
        problem->size = 0;
        return true;
    }
    if (!workspace_couple(solver, NULL, error))
        return false;
    problem->solvable = false;
    return complementarity_solve(problem) ||
           error_set(
               error, ERROR_FAILED,
               "the contact \"%s\" cannot hold the motion: the step is too long, the contacts "
               "pinch, or its gap has a corner (give each side a contact of its own)",
               solver->in_hand[0]->name);
}

/* An entry that the correction cancels to within its own rounding becomes exactly zero. */
static void correct(const ContactSolver *solver, double *values)
{
    const size_t n = solver->layout.coordinates;
    double *motion = solver->vectors;
    memset(motion, 0, n * sizeof *motion);
    workspace_add_motion(solver, motion);
    const double rounding = 16 * DBL_EPSILON * workspace_size(solver, motion);
    for (size_t i = 0; i < n; i++)
        values[i] = fabs(values[i] + motion[i]) <= rounding * solver->coordinate_units[i].length
                        ? 0
                        : values[i] + motion[i];
}

bool contact_project(ContactSolver *solver, double *point, const Mode *mode, Error *error)
{
    if (solver->pile) {
        if (!pile_set_mode(solver->pile, mode))
            return error_no_memory(error);
        return pile_project(solver->pile, point) ||
               error_set(error, ERROR_FAILED, "the contacts of the pile pinch, and cannot hold it");
    }
    double size, previous = INFINITY;
    workspace_lock(solver, mode);
    for (int i = 0;; i++) {
        workspace_evaluate(solver, point);
        if (!cancel(solver, mode, solver->layout.gap, &size, error))
            return false;
        if (size == 0 || size > previous * 0.75 || i == MAX_NEWTON_STEPS)
            break;
        correct(solver, point_coordinates(point));
        previous = size;
    }

    if (!cancel(solver, mode, solver->layout.rate, &size, error))
        return false;
    correct(solver, point_velocities(solver, point));
    return true;
}

void contact_move(ContactSolver *solver, double *point, const double *target,
                  const double *rounding)
{
    const size_t n = solver->layout.coordinates;
    double *coordinates = point_coordinates(point);
    double *part = solver->vectors, *last = solver->vectors + n;
    for (size_t i = 0; i < n; i++) {
        part[i] = (target[i] - coordinates[i]) / MOVE_PARTS;
        solver->locked[i] = target[i] == coordinates[i];
    }
    bool blocked = false;
    for (int left = MOVE_PARTS - 1; left >= 0; left--) {
        memcpy(last, coordinates, n * sizeof *last);
        for (size_t i = 0; i < n; i++)
            coordinates[i] = blocked ? last[i] + part[i] : target[i] - left * part[i];
        workspace_evaluate(solver, point);
        if (!any_gap_negative(solver, rounding))
            continue;
        blocked = true;
        Error ignored;
        if (!separate(solver, point, rounding, &ignored) || any_gap_negative(solver, rounding)) {
            memcpy(coordinates, last, n * sizeof *last);
            return;
        }
    }
}
