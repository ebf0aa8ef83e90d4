/* Contacts that close together are struck together. One that only touches is struck in a later
 * round, once the blow has reached it, which is how a blow runs through Newton's cradle. A contact
 * that bears a load, or has no restitution, takes part at once. No round can gain energy. */
#include "contact/impact.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/tableau.h"
#include "contact/rough.h"

/* Rounds go on for ever in an inelastic collapse or a jam, whose limit is a plastic impact. */
enum { MAX_ROUNDS = 1000 };

/* Where momentum is not linear in the velocities, an impulse is applied in shares, over each of
 * which the mass changes so little that the Runge-Kutta method is exact to about 1e-12. */
static const double LARGEST_SHARE = 1.0 / 256, LARGEST_MASS_CHANGE = 0.003;
enum { MAX_SHARES = 100000 };

static const double RATE_ROUNDING = 64 * DBL_EPSILON;
/* A jam is found by letting the forces act until they change the velocities by this share. */
static const double JAM_NUDGE = 1e-7;

/* A contact that closes more slowly than a fall through its own rounding, at its natural
 * acceleration, has merely drifted shut, and that is not reported as an impact. */
bool impact_is_drift(const ContactSolver *solver, const Switch *change, size_t contact, double rate)
{
    const double acceleration = solver->units[contact].speed / solver->units[contact].time;
    return rate * rate <= acceleration * change->rounding[contact] * (1 + change->tolerance_factor);
}

static double rate_beyond(const ContactSolver *solver, size_t row, double speed, double share)
{
    const double rate = solver->terms[solver->layout.rate + row];
    const double scale =
        workspace_slope(solver, row) * speed + fabs(solver->terms[solver->layout.wall_rate + row]);
    return fabs(rate) <= share * scale ? 0 : rate;
}

double impact_rate(const ContactSolver *solver, size_t contact, double speed)
{
    return rate_beyond(solver, contact, speed,
                       solver->is_rough ? 16 * COULOMB_ROUNDING : RATE_ROUNDING);
}

/* The change of velocity from `push`, which may be NULL, and from the rows' impulses, if the mass
 * stayed as it is. */
static bool find_jump(ContactSolver *solver, const double *push, double *jump, Error *error)
{
    const size_t n = solver->layout.coordinates;
    if (!workspace_couple(solver, push, error))
        return false;
    if (!workspace_solve(solver, NULL))
        return workspace_fail_infeasible(solver, error);
    memcpy(jump, solver->mobility + solver->problem.size * n, n * sizeof *jump);
    workspace_add_motion(solver, jump);
    return true;
}

/* Adds a share of the rows' impulses, and of the work that they do at these velocities. */
static void account(ContactSolver *solver, double share, const double *velocities, double *work)
{
    for (size_t row = 0; row < solver->problem.size; row++) {
        const double impulse = share * solver->problem.x[row];
        solver->impulses[row] += impulse;
        *work += impulse * (workspace_rate(solver, row, velocities) + solver->drive_work[row]);
    }
}

/* One step of the classical Runge-Kutta method on dv = M(v)^-1 dp. */
static bool apply_share(ContactSolver *solver, double *point, const double *push, double share,
                        double *work, Error *error)
{
    const Tableau *rk4 = &TABLEAU_RK4;
    const size_t n = solver->layout.coordinates;
    double *velocities = point_velocities(solver, point);
    double *jump = solver->vectors, *start = jump + n, *sum = start + n;
    memcpy(start, velocities, n * sizeof *start);
    memset(sum, 0, n * sizeof *sum);
    for (size_t stage = 0; stage < rk4->stage_count; stage++) {
        const double weight = rk4->weights[stage] / rk4->total_weight * share;
        const double ahead = stage + 1 < rk4->stage_count ? rk4->nodes[stage + 1] : 0;
        workspace_evaluate(solver, point);
        if (!find_jump(solver, push, jump, error))
            return false;
        account(solver, weight, velocities, work);
        linear_add_scaled(sum, weight, jump, n);
        memcpy(velocities, start, n * sizeof *start);
        linear_add_scaled(velocities, ahead * share, jump, n);
    }
    linear_add_scaled(velocities, 1, sum, n);
    return true;
}

static bool follow_path(ContactSolver *solver, double *point, const double *push, double *work,
                        Error *error)
{
    const size_t entries = solver->layout.coordinates * solver->layout.coordinates;
    const double *mass = solver->terms + solver->layout.mass;
    /* The first share is tiny, and each tells how large the next may be. */
    double left = 1, share = DBL_EPSILON;
    for (int i = 0; i < MAX_SHARES && left > 0; i++) {
        const double before = linear_dot_size(mass, mass, entries);
        share = fmin(share, left);
        if (!apply_share(solver, point, push, share, work, error))
            return false;
        left -= share;
        workspace_evaluate(solver, point);
        const double change = fabs(linear_dot_size(mass, mass, entries) / before - 1) / 2;
        share = fmin(share * fmin(LARGEST_MASS_CHANGE / change, 2), LARGEST_SHARE);
    }
    return left == 0 ||
           error_set(error, ERROR_FAILED, "no velocity has the momentum of that impulse");
}

static void apply_jump(ContactSolver *solver, double *point, const double *jump, double *work)
{
    double *velocities = point_velocities(solver, point);
    memset(solver->impulses, 0, solver->problem.size * sizeof *solver->impulses);
    account(solver, 0.5, velocities, work);
    linear_add_scaled(velocities, 1, jump, solver->layout.coordinates);
    account(solver, 0.5, velocities, work);
}

static bool strike(ContactSolver *solver, double *point, const double *push, double *work,
                   Error *error)
{
    memset(solver->impulses, 0, solver->problem.size * sizeof *solver->impulses);
    if (solver->mass_varies)
        return follow_path(solver, point, push, work, error);
    if (!find_jump(solver, push, solver->vectors, error))
        return false;
    apply_jump(solver, point, solver->vectors, work);
    return true;
}

static bool strike_rough(ContactSolver *solver, Switch *change, Error *error)
{
    if (solver->mass_varies)
        return error_set(error, ERROR_FAILED,
                         "an impact on the rough contact \"%s\" needs a kinetic energy that is "
                         "quadratic in the velocities",
                         solver->in_hand[solver->problem.size - 1]->name);
    if (!workspace_couple(solver, NULL, error) ||
        !rough_strike(solver, solver->restitutions, error))
        return false;
    apply_jump(solver, change->point, solver->problem.motion, &change->work);
    return true;
}

/* Makes a row of each contact that takes part in this round. False if none is closing. */
static bool gather_round(ContactSolver *solver, const Switch *change, double speed, bool plastic)
{
    bool closing = false;
    solver->problem.size = 0;
    for (size_t i = 0; i < solver->layout.contacts; i++) {
        if (!workspace_is_closed(solver, change, i))
            continue;
        const double rate = impact_rate(solver, i, speed);
        const double restitution = solver->restitutions[i] =
            plastic || solver->spent[i] ? 0 : solver->terms[solver->layout.restitution + i];
        closing |= rate < 0;
        if (rate < 0 || plastic || (rate == 0 && (mode_bears(change->mode[i]) || restitution == 0)))
            workspace_add_row(solver, i, rate, fabs(rate));
    }
    return closing;
}

static bool strike_round(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    rough_read_slips(solver, change, speed);
    if (rough_add_slips(solver, solver->layout.rate))
        return strike_rough(solver, change, error);
    for (size_t k = 0; k < solver->problem.size; k++)
        solver->problem.offset[k] *= 1 + solver->restitutions[solver->in_hand[k]->index];
    return strike(solver, change->point, NULL, &change->work, error);
}

/* A blow on a wedge is solved with a slight compliance, and the rates that this leaves may be too
 * near to having no solution. Settling takes them out, as it does any drift. */
static bool only_drifts(const ContactSolver *solver, const Switch *change, size_t contacts)
{
    for (size_t k = 0; k < contacts; k++)
        if (!impact_is_drift(solver, change, solver->in_hand[k]->index, solver->problem.scale[k]))
            return false;
    return solver->is_rough && solver->problem.solvable && !solver->mass_varies &&
           !solver->coulomb.scratch.failed;
}

bool impact_resolve(ContactSolver *solver, Switch *change, double *speed, Error *error)
{
    const double *velocities = point_velocities(solver, change->point);
    workspace_lock(solver, NULL);
    for (int round = 0; round <= MAX_ROUNDS; round++) {
        if (!gather_round(solver, change, *speed, round == MAX_ROUNDS))
            break;
        const size_t contacts = solver->problem.size;
        if (!strike_round(solver, change, *speed, error))
            return only_drifts(solver, change, contacts);
        for (size_t row = 0; row < contacts; row++) {
            const size_t contact = solver->in_hand[row]->index;
            if (!impact_is_drift(solver, change, contact, solver->problem.scale[row]))
                change->impulses[contact] += solver->impulses[row];
        }
        *speed = fmax(*speed, workspace_size(solver, velocities));
        workspace_evaluate(solver, change->point);
    }
    return true;
}

bool impact_jam(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    const size_t n = solver->layout.coordinates;
    Complementarity *problem = &solver->problem;
    workspace_evaluate(solver, change->point);
    problem->size = 0;
    for (size_t i = 0; i < solver->layout.contacts; i++) {
        solver->restitutions[i] = 0;
        if (solver->touching[i])
            workspace_add_row(solver, i, 0, 0);
    }
    const size_t contacts = problem->size;
    workspace_lock(solver, NULL);
    if (!rough_add_slips(solver, solver->layout.rate) ||
        !workspace_couple(solver, solver->terms + solver->layout.force, error))
        return false;
    double *accelerations = solver->impulses;
    for (size_t k = 0; k < problem->size; k++)
        accelerations[k] = solver->terms[solver->layout.bias + solver->in_hand[k]->number] +
                           workspace_rate(solver, k, solver->mobility + problem->size * n);
    const double nudge = JAM_NUDGE * speed * solver->units[solver->in_hand[0]->number].length;
    linear_add_scaled(problem->offset, nudge / linear_largest(accelerations, problem->size),
                      accelerations, problem->size);
    if (!strike_rough(solver, change, error))
        return false;
    rough_note_jam(solver);
    /* The nudge leaves slips of its own size, which are no motion. */
    solver->stopped_slip = fmax(solver->stopped_slip, CLOSED_FACTOR * nudge);
    solver->lasting_slip = 0;
    for (size_t k = 0; k < contacts; k++)
        change->impulses[solver->in_hand[k]->index] += solver->impulses[k];
    workspace_evaluate(solver, change->point);
    return true;
}

bool impact_stop_touching(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    Complementarity *problem = &solver->problem;
    problem->size = 0;
    for (size_t i = 0; i < solver->layout.multipliers; i++) {
        const ConstraintRow *row = &solver->rows[i];
        const Grip *grip = &solver->grips[row->contact];
        if (solver->touching[row->contact] &&
            (row->kind == ROW_CONTACT || (grip->is_rough && grip->at_rest))) {
            const double rate = rate_beyond(solver, i, speed, RATE_ROUNDING);
            workspace_add_row(solver, i, rate, fabs(rate));
            problem->low[problem->size - 1] = -INFINITY;
        }
    }
    if (linear_largest(problem->offset, problem->size) == 0)
        return true;
    problem->solvable = true;
    return strike(solver, change->point, NULL, &change->work, error);
}

bool contact_push(ContactSolver *solver, double *point, const double *impulses, Error *error)
{
    double ignored = 0;
    workspace_evaluate(solver, point);
    workspace_lock(solver, NULL);
    solver->problem.size = 0;
    return strike(solver, point, impulses, &ignored, error);
}
