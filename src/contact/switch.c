/* One switch, from the mode that ends to the mode that begins. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "contact/impact.h"
#include "contact/mode_choice.h"

/* Elastic bounces never die away. Below this height they would come 100,000 to the second. */
static const double LOWEST_ELASTIC_BOUNCE = 1e-10;
/* The longest flight that a first-order method may cut short, in steps. */
static const double MAX_COARSE_STEPS = 20;

static bool check_coefficients(const ContactSolver *solver, const ConstraintRow *row, Error *error)
{
    const TermLayout *layout = &solver->layout;
    const double *terms = solver->terms + row->index;
    if (row->kind == ROW_CONTACT &&
        !(terms[layout->restitution] >= 0 && terms[layout->restitution] <= 1))
        return error_set(error, ERROR_INPUT,
                         "the restitution of the contact \"%s\" must be from 0 to 1", row->name);
    if (row->kind == ROW_FRICTION &&
        !(terms[layout->kinetic_coefficient] >= 0 && isfinite(terms[layout->static_coefficient])))
        return error_set(error, ERROR_INPUT,
                         "the coefficients of the friction on %s must be finite and at least 0",
                         row->name);
    return true;
}

bool contact_check(ContactSolver *solver, const double *point, const double *rounding, Error *error)
{
    workspace_evaluate(solver, point);
    for (size_t i = 0; i < solver->layout.contacts; i++) {
        const double gap = solver->terms[solver->layout.gap + i];
        const char *name = solver->rows[i].name;
        if (!isfinite(gap))
            return error_set(error, ERROR_INPUT, "the contact \"%s\" is undefined", name);
        if (gap < -CLOSED_FACTOR * rounding[i])
            return error_set(error, ERROR_INPUT, "the contact \"%s\" is violated by %s", name,
                             number_rounded(-gap, 3).text);
    }
    for (size_t i = 0; i < solver->layout.rows; i++)
        if (!check_coefficients(solver, &solver->rows[i], error))
            return false;
    return true;
}

/* Whether a contact that is opening would close again too soon for the flight to be followed. This
 * is what ends chatter in finite time. */
static bool bounce_is_spent(const ContactSolver *solver, const Switch *change, size_t contact,
                            const double *accelerations)
{
    const TermLayout *layout = &solver->layout;
    const double rate = solver->terms[layout->rate + contact];
    const double restitution = solver->terms[layout->restitution + contact];
    const double fall =
        -solver->terms[layout->bias + contact] -
        linear_dot(workspace_gradient(solver, contact), accelerations, layout->coordinates);
    if (!(rate > 0 && fall > 0))
        return false;
    const double flight = 2 * rate / fall, height = rate * flight / 4;
    /* Each bounce must lose more height than rounding can give back. */
    const double tolerance = impact_gap_tolerance(change, contact);
    if (height <= fmax(tolerance, fmin(tolerance / (1 - restitution), LOWEST_ELASTIC_BOUNCE)))
        return true;
    /* Euler's method settles into flights of about 2 e / (1 - e) steps. */
    return restitution < 1 &&
           flight <= change->coarse_step * fmin(4 / (1 - restitution), MAX_COARSE_STEPS);
}

static bool choose(ContactSolver *solver, Switch *change, const Guard *overruled, const Mode *old,
                   Error *error)
{
    const TermLayout *layout = &solver->layout;
    double *accelerations = solver->vectors;
    for (bool again = true; again;) {
        memcpy(change->mode, old, mode_size(layout));
        if (!choice_make(solver, overruled, change->mode, accelerations, error))
            return false;
        again = false;
        for (size_t i = 0; i < layout->contacts; i++)
            if (!solver->touching[i] && impact_is_closed(solver, change, i) &&
                bounce_is_spent(solver, change, i, accelerations))
                again = solver->touching[i] = true;
    }
    return true;
}

/* Moving the point mends a guard on a gap or a speed, but not one on a force. */
static bool needs_new_mode(const Guard *guard, const Mode *old)
{
    if (guard->kind == GUARD_CONTACT)
        return mode_holds(old[guard->row.number]);
    return guard->kind != GUARD_NONE && guard->kind != GUARD_SPEED;
}

/* Projection can give a coordinate that is starting from rest a speed the wrong way, which would
 * end the new mode at once, and for ever. */
static void forbid_backsliding(const ContactSolver *solver, Switch *change)
{
    double *velocities = point_velocities(solver, change->point);
    for (size_t j = 0; j < solver->friction_count; j++) {
        const ConstraintRow *row = solver->frictions[j].row;
        if (velocities[row->coordinate] * mode_direction(change->mode[row->number]) < 0)
            velocities[row->coordinate] = 0;
    }
}

/* The terms are those of the point. */
static bool settle(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    const TermLayout *layout = &solver->layout;
    Mode *old = solver->old_mode;
    memcpy(old, change->mode, mode_size(layout));
    for (size_t i = 0; i < layout->contacts; i++) {
        const double rate = impact_rate(solver, i, speed);
        solver->touching[i] =
            impact_is_closed(solver, change, i) && rate <= 0 && impact_is_drift(change, i, rate);
    }
    if (!choose(solver, change, &(Guard){.kind = GUARD_NONE}, old, error))
        return false;
    const Guard guard = guard_at(solver->description, change->guard);
    if (needs_new_mode(&guard, old) && memcmp(old, change->mode, mode_size(layout)) == 0 &&
        !choose(solver, change, &guard, old, error))
        return false;
    if (!impact_stop_touching(solver, change, speed, error) ||
        (mode_has_resting(layout, change->mode) &&
         !contact_project(solver, change->point, change->mode, error)))
        return false;
    forbid_backsliding(solver, change);
    return true;
}

/* Brings to rest each friction's coordinate whose speed is only rounding. */
static void stop_frictions(ContactSolver *solver, Switch *change, double speed)
{
    double *velocities = point_velocities(solver, change->point);
    for (size_t j = 0; j < solver->friction_count; j++) {
        const ConstraintRow *row = solver->frictions[j].row;
        if (change->guard == row_guard(row, GUARD_SPEED) ||
            fabs(velocities[row->coordinate]) <= 64 * DBL_EPSILON * speed)
            velocities[row->coordinate] = 0;
    }
    if (solver->friction_count)
        workspace_evaluate(solver, change->point);
}

static bool prepare(ContactSolver *solver, Switch *change, double *speed, Error *error)
{
    const TermLayout *layout = &solver->layout;
    change->work = 0;
    memset(change->impulses, 0, layout->contacts * sizeof *change->impulses);
    *speed = linear_largest(point_velocities(solver, change->point), layout->coordinates);
    return contact_separate(solver, change->point, change->rounding, error);
}

bool contact_begin(ContactSolver *solver, Switch *change, Error *error)
{
    double speed;
    return prepare(solver, change, &speed, error) && settle(solver, change, speed, error);
}

bool contact_switch(ContactSolver *solver, Switch *change, Error *error)
{
    const Guard guard = guard_at(solver->description, change->guard);
    if (guard.kind == GUARD_SOLVABLE || guard.kind == GUARD_UNIQUE)
        return choice_fail_paradox(&guard.row, error);
    double speed;
    if (mode_has_resting(&solver->layout, change->mode) &&
        !contact_project(solver, change->point, change->mode, error))
        return false;
    if (!prepare(solver, change, &speed, error) || !impact_resolve(solver, change, &speed, error))
        return false;
    stop_frictions(solver, change, speed);
    return settle(solver, change, speed, error);
}
