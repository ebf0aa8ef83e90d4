/* Contacts that close together are struck together. One that only touches is struck in a later
 * round, once the blow has reached it, which is how a blow runs through Newton's cradle. A contact
 * that bears a load, or has no restitution, takes part at once. No round can gain energy. */
#include "contact/impact.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/tableau.h"

/* Rounds go on for ever in an inelastic collapse or a jam, whose limit is a plastic impact. */
enum { MAX_ROUNDS = 1000 };

/* Where momentum is not linear in the velocities, an impulse is applied in shares, over each of
 * which the mass changes so little that the Runge-Kutta method is exact to about 1e-12. */
static const double LARGEST_SHARE = 1.0 / 256, LARGEST_MASS_CHANGE = 0.003;
enum { MAX_SHARES = 100000 };

/* A contact that closes more slowly than a fall through its own rounding at this acceleration has
 * merely drifted shut, and that is not reported as an impact. */
static const double DRIFT_ACCELERATION = 1;

double impact_gap_tolerance(const Switch *change, size_t contact)
{
    return change->rounding[contact] * (CLOSED_FACTOR + change->tolerance_factor);
}

bool impact_is_closed(const ContactSolver *solver, const Switch *change, size_t contact)
{
    return solver->terms[solver->layout.gap + contact] <= impact_gap_tolerance(change, contact);
}

bool impact_is_drift(const Switch *change, size_t contact, double rate)
{
    return rate * rate <=
           DRIFT_ACCELERATION * change->rounding[contact] * (1 + change->tolerance_factor);
}

double impact_rate(const ContactSolver *solver, size_t contact, double speed)
{
    const double rate = solver->terms[solver->layout.rate + contact];
    const double scale =
        linear_largest(workspace_gradient(solver, contact), solver->layout.coordinates) * speed +
        fabs(solver->terms[solver->layout.wall_rate + contact]);
    return fabs(rate) <= 64 * DBL_EPSILON * scale ? 0 : rate;
}

/* The change of velocity from `push`, which may be NULL, and from the rows' impulses, if the mass
 * stayed as it is. */
static bool find_jump(ContactSolver *solver, const double *push, double *jump, Error *error)
{
    const size_t n = solver->layout.coordinates;
    if (!workspace_couple(solver, push, error))
        return false;
    if (!complementarity_solve(&solver->problem))
        return workspace_fail_infeasible(solver, error);
    memcpy(jump, solver->mobility + solver->problem.size * n, n * sizeof *jump);
    workspace_add_motion(solver, jump);
    return true;
}

/* Adds a share of the rows' impulses, and of the work that they do at these velocities. */
static void account(ContactSolver *solver, double share, const double *velocities, double *work)
{
    const size_t n = solver->layout.coordinates;
    for (size_t row = 0; row < solver->problem.size; row++) {
        const double impulse = share * solver->problem.x[row];
        solver->impulses[row] += impulse;
        *work += impulse * linear_dot(solver->jacobian + row * n, velocities, n);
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

static bool strike(ContactSolver *solver, double *point, const double *push, double *work,
                   Error *error)
{
    memset(solver->impulses, 0, solver->problem.size * sizeof *solver->impulses);
    if (solver->mass_varies)
        return follow_path(solver, point, push, work, error);
    double *velocities = point_velocities(solver, point), *jump = solver->vectors;
    if (!find_jump(solver, push, jump, error))
        return false;
    account(solver, 0.5, velocities, work);
    linear_add_scaled(velocities, 1, jump, solver->layout.coordinates);
    account(solver, 0.5, velocities, work);
    return true;
}

/* Makes a row of each contact that takes part in this round. False if none is closing. */
static bool gather_round(ContactSolver *solver, const Switch *change, double speed, bool plastic)
{
    bool closing = false;
    solver->problem.size = 0;
    for (size_t i = 0; i < solver->layout.contacts; i++) {
        if (!impact_is_closed(solver, change, i))
            continue;
        const double rate = impact_rate(solver, i, speed);
        const double restitution = plastic ? 0 : solver->terms[solver->layout.restitution + i];
        closing |= rate < 0;
        if (rate < 0 || plastic || (rate == 0 && (mode_holds(change->mode[i]) || restitution == 0)))
            workspace_add_row(solver, i, (1 + restitution) * rate, fabs(rate));
    }
    return closing;
}

bool impact_resolve(ContactSolver *solver, Switch *change, double *speed, Error *error)
{
    const double *velocities = point_velocities(solver, change->point);
    workspace_lock(solver, NULL);
    for (int round = 0; round <= MAX_ROUNDS; round++) {
        if (!gather_round(solver, change, *speed, round == MAX_ROUNDS))
            break;
        if (!strike(solver, change->point, NULL, &change->work, error))
            return false;
        for (size_t row = 0; row < solver->problem.size; row++) {
            const size_t contact = solver->in_hand[row]->index;
            if (!impact_is_drift(change, contact, solver->problem.scale[row]))
                change->impulses[contact] += solver->impulses[row];
        }
        *speed = fmax(*speed, linear_largest(velocities, solver->layout.coordinates));
        workspace_evaluate(solver, change->point);
    }
    return true;
}

bool impact_stop_touching(ContactSolver *solver, Switch *change, double speed, Error *error)
{
    Complementarity *problem = &solver->problem;
    problem->size = 0;
    for (size_t i = 0; i < solver->layout.contacts; i++)
        if (solver->touching[i]) {
            const double rate = impact_rate(solver, i, speed);
            workspace_add_row(solver, i, rate, fabs(rate));
            problem->low[problem->size - 1] = -INFINITY;
        }
    if (linear_largest(problem->offset, problem->size) == 0)
        return true;
    problem->solvable = true;
    workspace_lock(solver, change->mode);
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
