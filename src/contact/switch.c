/* One switch, from the mode that ends to the mode that begins. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "contact/impact.h"
#include "contact/mode_choice.h"
#include "contact/rough.h"

/* Elastic bounces never die away. Below this many natural lengths they would come 100,000 to
 * the natural time. */
static const double LOWEST_ELASTIC_BOUNCE = 1e-10;
/* A flight is timed by the clock, and this share of its reading leaves only a few digits. */
static const double SHORTEST_FLIGHT = 1024 * DBL_EPSILON;
/* The longest flight that a first-order method may cut short, in steps. */
static const double MAX_COARSE_STEPS = 20;

/* A plastic contact opens only when a blow elsewhere jolts it, and among several such blows go
 * round in an inelastic collapse. Each switch lifts every closed contact by up to its rounding,
 * through the leverage of the pile, and that would feed the collapse for ever. So a jolt is spent
 * when it is lower than this many times what one contact could give back. */
static const double COLLAPSE_FACTOR = 4096;
/* A rough mode is chosen this many roundings past the zero of its guard, or the square of that and
 * so on, since at the zero itself the old mode and the next are equally right. */
static const double LOOK_AHEAD = 4096;
enum { MAX_LOOKS = 3, MAX_JAMS = 200 /* one sets off the next, in a geometric series */ };

static bool check_coefficients(const ContactSolver *solver, const ConstraintRow *row, Error *error)
{
    const TermLayout *layout = &solver->layout;
    const double *terms = solver->terms + row->index;
    if (row->kind == ROW_CONTACT &&
        !(terms[layout->restitution] >= 0 && terms[layout->restitution] <= 1))
        return error_set(error, ERROR_INPUT,
                         "the restitution of the contact \"%s\" must be from 0 to 1", row->name);
    if (row->kind == ROW_SLIP &&
        !(terms[layout->kinetic_slip] >= 0 && isfinite(terms[layout->static_slip])))
        return error_set(error, ERROR_INPUT,
                         "the friction of the contact \"%s\" must be finite and at least 0",
                         row->name);
    if (row->kind == ROW_FRICTION &&
        !(terms[layout->kinetic_coefficient] >= 0 && isfinite(terms[layout->static_coefficient])))
        return error_set(error, ERROR_INPUT,
                         "the coefficients of the friction on %s must be finite and at least 0",
                         row->name);
    return true;
}

void contact_measure_units(ContactSolver *solver, const double *point, NaturalUnits *units)
{
    workspace_evaluate_all(solver, point);
    natural_units_measure(&solver->layout, solver->terms, point + 1, units);
}

void contact_use_units(ContactSolver *solver, const NaturalUnits *units)
{
    solver->units = units;
    solver->coordinate_units = units + solver->layout.rows;
    if (solver->pile)
        pile_use_units(solver->pile, units);
}

bool contact_check(ContactSolver *solver, const double *point, const double *rounding, Error *error)
{
    workspace_evaluate(solver, point);
    for (size_t i = 0; i < solver->layout.contacts; i++) {
        const double gap = solver->terms[solver->layout.gap + i];
        const char *name = solver->rows[i].name;
        const Contact *contact = &solver->description->contacts[i];
        if (!expr_is_fixed(solver->description->graph, contact->restitution) ||
            !expr_is_fixed(solver->description->graph, contact->sliding_coefficient))
            workspace_use(solver, i);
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
    const double tolerance = gap_tolerance(change, contact);
    const double lowest = LOWEST_ELASTIC_BOUNCE * solver->units[contact].length;
    if (height <= fmax(tolerance, fmin(tolerance / (1 - restitution), lowest)) ||
        flight <= SHORTEST_FLIGHT * fabs(change->point[0]))
        return true;
    if (solver->touching_count > 1 &&
        (change->impulses[contact] == 0 || solver->grips[contact].is_rough) &&
        height <= COLLAPSE_FACTOR * CLOSED_FACTOR * change->rounding[contact])
        return true;
    /* Euler's method settles into flights of about 2 e / (1 - e) steps. */
    return restitution < 1 &&
           flight <= change->coarse_step * fmin(4 / (1 - restitution), MAX_COARSE_STEPS);
}

/* Takes as touching each closed contact whose bounce is spent. False if there is none. */
static bool catch_spent_bounces(ContactSolver *solver, const Switch *change,
                                const double *accelerations)
{
    bool caught = false;
    for (size_t i = 0; i < solver->layout.contacts; i++)
        if (!solver->touching[i] && workspace_is_closed(solver, change, i) &&
            bounce_is_spent(solver, change, i, accelerations))
            caught = solver->touching[i] = solver->spent[i] = true;
    return caught;
}

static bool choose_once(ContactSolver *solver, Switch *change, const Guard *overruled, Error *error)
{
    memcpy(change->mode, solver->old_mode, mode_size(&solver->layout));
    return choice_make(solver, change, overruled, solver->vectors, error);
}

static bool choose(ContactSolver *solver, Switch *change, const Guard *overruled, Error *error)
{
    for (size_t i = 0; i <= solver->layout.contacts; i++) {
        if (!choose_once(solver, change, overruled, error))
            return false;
        if (!catch_spent_bounces(solver, change, solver->vectors))
            break;
    }
    return true;
}

/* Moving the point mends a guard on a gap or a speed, but not one on a force. */
static bool needs_new_mode(const Guard *guard, const Mode *old)
{
    if (guard->kind == GUARD_CONTACT || guard->kind == GUARD_SLIP)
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

static bool mode_is_unchanged(const ContactSolver *solver, const Switch *change)
{
    return memcmp(solver->old_mode, change->mode, mode_size(&solver->layout)) == 0;
}

static bool settle_smooth(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    const Guard guard = guard_at(solver->description, change->guard);
    if (!choose(solver, change, &(Guard){.kind = GUARD_NONE}, error))
        return false;
    if (needs_new_mode(&guard, solver->old_mode) && mode_is_unchanged(solver, change) &&
        !choose(solver, change, &guard, error))
        return false;
    workspace_lock(solver, change->mode);
    return impact_stop_touching(solver, change, speed, error);
}

/* Chooses where the motion is about to be, until that gives a new mode. */
static bool choose_ahead(ContactSolver *solver, Switch *change, Error *error)
{
    const Guard guard = guard_at(solver->description, change->guard), none = {.kind = GUARD_NONE};
    if (!change->trend || !needs_new_mode(&guard, solver->old_mode))
        return choose_once(solver, change, &none, error);
    const size_t first_velocity = 1 + solver->layout.coordinates;
    double lead = change->guard_rounding / fabs(change->guard_slope);
    bool chosen = true, again = true;
    for (int look = 0; look < MAX_LOOKS && again; look++) {
        lead = fmin(lead * LOOK_AHEAD, change->horizon);
        double *ahead =
            memcpy(solver->spare_point, change->point, solver->point_size * sizeof *ahead);
        linear_add_scaled(ahead, lead, change->trend, solver->point_size);
        for (size_t j = 0; j < solver->friction_count; j++) {
            const size_t velocity = first_velocity + solver->frictions[j].row->coordinate;
            ahead[velocity] = change->point[velocity];
        }
        workspace_evaluate(solver, ahead);
        chosen = choose_once(solver, change, &none, error);
        again = chosen && lead < change->horizon && mode_is_unchanged(solver, change);
    }
    workspace_evaluate(solver, change->point);
    return chosen;
}

/* Stopping spent bounces jolts their neighbours as slightly, and may turn one that was opening into
 * one that closes. Left open, it would be struck at once and jolt the others again, for ever. */
static bool catch_jolted(ContactSolver *solver, const Switch *change)
{
    bool caught = false;
    for (size_t i = 0; i < solver->layout.contacts; i++) {
        if (solver->touching[i] || !workspace_is_closed(solver, change, i))
            continue;
        const double rate = solver->terms[solver->layout.rate + i];
        if (rate <= 0 && impact_is_drift(solver, change, i, rate / sqrt(COLLAPSE_FACTOR)))
            caught = solver->touching[i] = true;
    }
    return caught;
}

/* Friction depends on the direction of each slip, so the velocities are settled before the mode. */
static bool settle_rough(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    const TermLayout *layout = &solver->layout;
    for (size_t i = 0; i <= layout->contacts; i++) {
        memcpy(change->mode, solver->old_mode, mode_size(layout));
        rough_read_slips(solver, change, speed);
        workspace_lock(solver, NULL);
        for (size_t j = 0; j < solver->friction_count; j++) {
            const ConstraintRow *row = solver->frictions[j].row;
            solver->locked[row->coordinate] = solver->terms[layout->rate + row->number] == 0;
        }
        if (!impact_stop_touching(solver, change, speed, error))
            return false;
        workspace_evaluate(solver, change->point);
        if (i > 0 && catch_jolted(solver, change))
            continue;
        rough_read_slips(solver, change, speed);
        if (!choose_ahead(solver, change, error))
            return false;
        if (!catch_spent_bounces(solver, change, solver->vectors))
            break;
    }
    return true;
}

/* Returns whether any is rough. */
static bool find_touching(ContactSolver *solver, const Switch *change, double speed)
{
    bool rough = false;
    solver->touching_count = 0;
    for (size_t i = 0; i < solver->layout.contacts; i++) {
        const bool closed = workspace_is_closed(solver, change, i);
        const double rate = closed ? impact_rate(solver, i, speed) : 0;
        solver->touching[i] = closed && rate <= 0 && impact_is_drift(solver, change, i, rate);
        solver->touching_count += solver->touching[i];
        rough |= closed && solver->grips[i].is_rough;
    }
    return rough;
}

/* Most of a pile's modes are too brief for the method to leave any error. */
static bool project(ContactSolver *solver, const Switch *change, Error *error)
{
    if (!mode_has_resting(&solver->layout, change->mode))
        return true;
    if (solver->pile && pile_set_mode(solver->pile, change->mode) &&
        pile_is_on_rows(solver->pile, change->point))
        return true;
    return contact_project(solver, change->point, change->mode, error);
}

/* The terms are those of the point. */
static bool settle(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    const bool rough = find_touching(solver, change, speed);
    if (!(rough ? settle_rough : settle_smooth)(solver, change, speed, error) ||
        !project(solver, change, error))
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
            fabs(velocities[row->coordinate]) <=
                64 * DBL_EPSILON * speed * solver->coordinate_units[row->coordinate].length)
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
    memset(solver->spent, 0, layout->contacts * sizeof *solver->spent);
    memcpy(solver->old_mode, change->mode, mode_size(layout));
    solver->stopped_slip = solver->lasting_slip = 0;
    solver->jam_was_idle = false;
    workspace_forget(solver);
    *speed = workspace_size(solver, point_velocities(solver, change->point));
    return contact_separate(solver, change->point, change->rounding, error);
}

bool contact_begin(ContactSolver *solver, Switch *change, Error *error)
{
    double speed;
    return prepare(solver, change, &speed, error) && settle(solver, change, speed, error);
}

/* A planar slip that has reached zero has stopped, whatever the method's error leaves of it. A
 * round one may only have turned, but a fixed step cannot follow its last moments. */
static double stopped_slip(ContactSolver *solver, const Switch *change, const Guard *guard)
{
    const ConstraintRow *row = &guard->row;
    if (guard->kind != GUARD_SLIP)
        return 0;
    if (change->mode[row->number].state == ROW_BREAKS_AWAY)
        return 2 * SEED_OVERSHOOT *
               hypot(change->mode[row->number].share, change->mode[row->partner].share);
    if (row->partner == row->number || change->mode[row->number].state == ROW_LEANS)
        return 2 * fabs(solver->terms[solver->layout.rate + row->number]);
    return fabs(change->guard_slope) * change->fixed_step;
}

/* A planar slip that ends a mode as soon as it begins has not come down to zero: the last switch
 * left it, since the other rows all but dictate it. To take it for none would choose the same mode
 * for ever, so it slides as it is. */
static double lasting_slip(const ContactSolver *solver, const Switch *change, const Guard *guard)
{
    const ConstraintRow *row = &guard->row;
    if (!change->at_once || (guard->kind != GUARD_SLIP && guard->kind != GUARD_CONE) ||
        row->partner != row->number || mode_holds(change->mode[row->number]))
        return 0;
    const NaturalUnits *units = &solver->units[row->number];
    const double slip = fabs(solver->terms[solver->layout.rate + row->number]);
    const double fleeting = mode_slides(change->mode[row->number])
                                ? SHORTEST_FLIGHT * fabs(change->point[0]) / units->time
                                : 0;
    return slip > fmax(LEAN_FLOOR / 2, fleeting) * units->speed ? slip : 0;
}

static size_t count_touching(const ContactSolver *solver)
{
    size_t count = 0;
    for (size_t i = 0; i < solver->layout.contacts; i++)
        count += solver->touching[i];
    return count;
}

/* One contact that jams is Painleve's paradox. Several are a wedge, which stops their sliding at
 * once. */
static bool strike_and_settle(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    for (int jams = 0;; jams++) {
        if (!impact_resolve(solver, change, &speed, error))
            return false;
        stop_frictions(solver, change, speed);
        if (settle(solver, change, speed, error))
            return true;
        Error ignored;
        memcpy(change->mode, solver->old_mode, mode_size(&solver->layout));
        if (jams == MAX_JAMS || count_touching(solver) < 2 ||
            !impact_jam(solver, change, speed, &ignored))
            return false;
    }
}

/* Stopping a rebound takes an impulse without friction. Not to have rebounded is exact. */
static bool rough_rebound_was_spent(const ContactSolver *solver, const Switch *change)
{
    for (size_t i = 0; i < solver->layout.contacts; i++)
        if (solver->spent[i] && solver->grips[i].is_rough && change->impulses[i] > 0 &&
            solver->restitutions[i] > 0)
            return true;
    return false;
}

bool contact_switch(ContactSolver *solver, Switch *change, Error *error)
{
    const TermLayout *layout = &solver->layout;
    const Guard guard = guard_at(solver->description, change->guard);
    if (guard.kind == GUARD_SOLVABLE || guard.kind == GUARD_UNIQUE)
        return choice_fail_paradox(&guard.row, error);
    if (guard.kind == GUARD_JAM)
        return rough_fail_paradox(&guard.row, error);
    /* A contact that a jump has let go of takes its slip along. */
    for (size_t i = layout->contacts; i < layout->multipliers; i++)
        if (change->mode[solver->rows[i].contact].state == ROW_FREE)
            change->mode[i] = (Mode){0};
    double speed;
    if (!project(solver, change, error))
        return false;
    if (!prepare(solver, change, &speed, error))
        return false;
    if (guard.row.kind == ROW_SLIP && guard.kind != GUARD_NONE)
        workspace_use(solver, guard.row.contact);
    solver->lasting_slip = lasting_slip(solver, change, &guard);
    solver->stopped_slip = solver->lasting_slip > 0 ? 0 : stopped_slip(solver, change, &guard);
    const size_t bytes = solver->point_size * sizeof *change->point;
    double *arrival = memcpy(solver->spare_point + solver->point_size, change->point, bytes);
    if (!strike_and_settle(solver, change, speed, error))
        return false;
    if (!rough_rebound_was_spent(solver, change))
        return true;
    memcpy(change->point, arrival, bytes);
    memcpy(change->mode, solver->old_mode, mode_size(layout));
    memset(change->impulses, 0, layout->contacts * sizeof *change->impulses);
    change->work = 0;
    workspace_evaluate(solver, change->point);
    return strike_and_settle(solver, change, speed, error);
}

bool contact_blame_jam(ContactSolver *solver, const double *point, const Mode *mode, Error *error)
{
    const TermLayout *layout = &solver->layout;
    workspace_evaluate(solver, point);
    solver->problem.size = 0;
    for (size_t i = 0; i < layout->contacts; i++)
        if (mode_holds(mode[i])) {
            workspace_use(solver, i);
            workspace_add_row(solver, i, 0, 0);
        }
    workspace_lock(solver, mode);
    Error ignored;
    return rough_add_slips(solver, layout->rate) && workspace_couple(solver, NULL, &ignored) &&
           rough_blame_jam(solver, mode, error);
}

double contact_slip_time(ContactSolver *solver, const double *point, const Mode *mode,
                         const double *forces)
{
    const TermLayout *layout = &solver->layout;
    const Complementarity *problem = &solver->problem;
    const size_t n = layout->coordinates;
    workspace_evaluate(solver, point);
    solver->problem.size = 0;
    for (size_t i = layout->contacts; i < layout->multipliers; i++)
        if (mode_slides(mode[i]) && solver->rows[i].partner != i)
            workspace_add_row(solver, i, solver->terms[layout->rate + i] + mode[i].share, 0);
    workspace_lock(solver, mode);
    Error ignored;
    if (!workspace_couple(solver, NULL, &ignored))
        return INFINITY;
    double fastest = 0;
    for (size_t k = 0; k + 1 < problem->size; k += 2) {
        const double *force = forces + solver->in_hand[k]->number;
        const double mobility =
            linear_dot(solver->jacobian + k * n, solver->mobility + k * n, 2 * n);
        fastest += hypot(force[0], force[1]) * mobility /
                   hypot(problem->offset[k], problem->offset[k + 1]);
    }
    return 1 / fastest;
}
