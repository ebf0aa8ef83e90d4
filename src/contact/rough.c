#include "contact/rough.h"

#include <string.h>

#include "base/linear.h"
#include "contact/coulomb.h"

/* A slip that starts from rest in a round cone has no direction, and its equations are infinitely
 * stiff. So it is seeded with what friction would take from it in this share of the time over which
 * the load changes. The error is about the square of that, and the steps one over its root. */
static const double SEED_TIME = 1e-6;

/* Sliding has jammed when it leaves this share of the determinant that gives the forces. */
static const double JAMMED = 1e-3;

/* Bisections of the restitution, where a rebound would gain energy. */
enum { RESTITUTION_BISECTIONS = 40 };

static const ConstraintRow *first_slip(const ContactSolver *solver, size_t contact)
{
    return &solver->rows[layout_slip_row(&solver->layout, contact)];
}

static size_t width_of(const ContactSolver *solver, size_t contact)
{
    return solver->grips[contact].is_rough ? solver->description->contacts[contact].slip.size : 0;
}

/* It lies beyond lean_guard's margin, so that a row which leans counts as at rest. */
static double slip_tolerance(const ContactSolver *solver, size_t row, double speed)
{
    const double *gradient = workspace_gradient(solver, row);
    double size = fabs(solver->terms[solver->layout.wall_rate + row]);
    const Support support = solver->supports[row];
    for (const size_t *i = support.columns; i < support.columns + support.count; i++)
        size += fabs(gradient[*i]) * speed * solver->coordinate_units[*i].length;
    return fmax(4 * (LEAN_SHARE * size + LEAN_FLOOR * solver->units[row].speed),
                solver->stopped_slip);
}

/* A slip that is breaking away keeps its seed until it outgrows it. */
static bool keeps_seed(const ContactSolver *solver, const Switch *change, size_t contact)
{
    const ConstraintRow *row = first_slip(solver, contact);
    const Mode *mode = change->mode + row->number;
    const double *slip = solver->terms + solver->layout.rate + row->number;
    return mode->state == ROW_BREAKS_AWAY && change->guard != row_guard(row, GUARD_SLIP) &&
           slip[0] * mode[0].share + slip[1] * mode[1].share > 0 &&
           hypot(slip[0], slip[1]) < hypot(mode[0].share, mode[1].share);
}

void rough_read_slips(ContactSolver *solver, const Switch *change, double speed)
{
    speed = fmax(speed, change->speed);
    for (size_t contact = 0; contact < solver->layout.contacts; contact++) {
        Grip *grip = &solver->grips[contact];
        if (!grip->is_rough || !workspace_is_closed(solver, change, contact))
            continue;
        const size_t row = first_slip(solver, contact)->number, width = width_of(solver, contact);
        const bool seeded = keeps_seed(solver, change, contact);
        double slip[2] = {0};
        grip->tolerance = 0;
        for (size_t k = 0; k < width; k++) {
            grip->seed[k] = seeded ? change->mode[row + k].share : 0;
            slip[k] = solver->terms[solver->layout.rate + row + k] + grip->seed[k];
            grip->tolerance = fmax(grip->tolerance, slip_tolerance(solver, row + k, speed));
        }
        if (solver->lasting_slip > 0 &&
            guard_at(solver->description, change->guard).row.number == row)
            grip->tolerance = fmin(grip->tolerance, solver->lasting_slip / 2);
        const double length = width == 1 ? fabs(slip[0]) : hypot(slip[0], slip[1]);
        grip->at_rest = !seeded && length <= (double)width * grip->tolerance;
        for (size_t k = 0; k < width; k++)
            grip->direction[k] = grip->at_rest ? 0 : slip[k] / length;
    }
}

bool rough_add_slips(ContactSolver *solver, size_t term)
{
    const size_t count = solver->problem.size;
    for (size_t k = 0; k < count && solver->in_hand[k]->kind == ROW_CONTACT; k++) {
        const size_t contact = solver->in_hand[k]->index;
        solver->grips[contact].unknown = k;
        solver->grips[contact].broken = false;
        for (size_t i = 0; i < width_of(solver, contact); i++) {
            const size_t row = first_slip(solver, contact)->number + i;
            workspace_add_row(solver, row, solver->terms[term + row],
                              fabs(solver->terms[term + row]));
        }
    }
    return solver->problem.size > count;
}

static Grip *grip_of(const ContactSolver *solver, size_t k)
{
    return &solver->grips[solver->in_hand[k]->contact];
}

static size_t component_of(const ConstraintRow *row)
{
    return row->partner < row->number;
}

static size_t partner_of(const ContactSolver *solver, size_t k)
{
    return k + solver->in_hand[k]->partner - solver->in_hand[k]->number;
}

static double coefficient_of(const ContactSolver *solver, size_t k)
{
    const Grip *grip = grip_of(solver, k);
    const TermLayout *layout = &solver->layout;
    const size_t part = grip->at_rest && !grip->broken ? layout->static_slip : layout->kinetic_slip;
    return solver->terms[part + solver->in_hand[k]->index];
}

/* A slip's guess is that it sticks if it is at rest, and otherwise goes on. */
static CoulombRow law_of(const ContactSolver *solver, size_t k)
{
    const ConstraintRow *row = solver->in_hand[k];
    if (row->kind != ROW_SLIP)
        return (CoulombRow){.law = row->kind == ROW_CONTACT ? LAW_NORMAL : LAW_DRY,
                            .normal = k,
                            .status = BASIC,
                            .rank = 1};
    const Grip *grip = grip_of(solver, k);
    return (CoulombRow){.law = row->partner == row->number ? LAW_PLANAR : LAW_ROUND,
                        .normal = grip->unknown,
                        .partner = partner_of(solver, k),
                        .coefficient = coefficient_of(solver, k),
                        .status = grip->at_rest            ? BASIC
                                  : grip->direction[0] > 0 ? AT_LOW
                                                           : AT_HIGH,
                        .rank = 2};
}

void rough_set_laws(ContactSolver *solver, const Mode *old)
{
    workspace_form_delassus(solver);
    for (size_t k = 0; k < solver->problem.size; k++) {
        const ConstraintRow *row = solver->in_hand[k];
        const Mode was = old[row->number];
        CoulombRow *law = &solver->coulomb.rows[k];
        *law = law_of(solver, k);
        if (mode_holds(was))
            law->rank = 0;
        if (row->kind != ROW_SLIP)
            continue;
        if (!grip_of(solver, k)->at_rest) {
            law->law = LAW_SLIDING;
            law->coefficient *= -grip_of(solver, k)->direction[component_of(row)];
        } else if (was.state == ROW_LEANS && fabs(was.share) == 1) {
            law->status = was.share > 0 ? AT_HIGH : AT_LOW;
        }
    }
    /* A jam that stopped nothing has found forces that the search from the old mode missed. */
    for (size_t k = 0; solver->jam_was_idle && k < solver->problem.size; k++)
        if (solver->in_hand[k]->kind != ROW_FRICTION) {
            solver->coulomb.rows[k].status = solver->jam[solver->in_hand[k]->number].status;
            solver->coulomb.rows[k].rank = solver->jam[solver->in_hand[k]->number].rank;
        }
}

static bool slips(const ContactSolver *solver, size_t k, double size)
{
    const CoulombProblem *coulomb = &solver->coulomb;
    return coulomb->rows[k].status != BASIC &&
           (coulomb_residual(coulomb, k, size) != 0 ||
            coulomb_residual(coulomb, partner_of(solver, k), size) != 0);
}

bool rough_break_loose(ContactSolver *solver, bool solved)
{
    const double size = solved ? coulomb_size(&solver->coulomb) : 0;
    bool changed = false;
    for (size_t k = 0; k < solver->problem.size; k++) {
        if (solver->in_hand[k]->kind != ROW_SLIP || !grip_of(solver, k)->at_rest)
            continue;
        CoulombRow *law = &solver->coulomb.rows[k];
        if (!solved || (solver->problem.x[law->normal] > 0 && slips(solver, k, size)))
            grip_of(solver, k)->broken = true;
        changed |= law->coefficient != coefficient_of(solver, k);
        law->coefficient = coefficient_of(solver, k);
    }
    return changed;
}

bool rough_fail_paradox(const ConstraintRow *row, Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "the friction at the contact \"%s\" has no solution or several (Painleve's "
                     "paradox); a smaller coefficient avoids it",
                     row->name);
}

bool rough_fail(const ContactSolver *solver, Error *error)
{
    if (solver->coulomb.scratch.failed)
        return error_no_memory(error);
    /* The roughest of those that slide, or else the roughest. */
    size_t worst = solver->problem.size - 1;
    for (size_t k = worst; k-- > 0 && solver->in_hand[k]->kind == ROW_SLIP;) {
        const bool rests = grip_of(solver, k)->at_rest;
        if (rests == grip_of(solver, worst)->at_rest
                ? coefficient_of(solver, k) >= coefficient_of(solver, worst)
                : !rests)
            worst = k;
    }
    return rough_fail_paradox(solver->in_hand[worst], error);
}

/* The determinant of the equations of the rows that hold, with or without the sliding friction. */
static double log_determinant(const ContactSolver *solver, const Mode *mode, bool sliding)
{
    const size_t m = solver->problem.size;
    const double *slips = solver->problem.offset;
    double *matrix = solver->mode_matrix;
    for (size_t i = 0; i < m; i++) {
        const bool holds = mode_holds(mode[solver->in_hand[i]->number]);
        for (size_t j = 0; j < m; j++)
            matrix[i * m + j] = holds ? solver->delassus[i * m + j] : i == j;
        if (sliding && mode_slides(mode[solver->in_hand[i]->number])) {
            const size_t other = partner_of(solver, i);
            const double length = hypot(slips[i], other == i ? 0 : slips[other]);
            matrix[i * m + grip_of(solver, i)->unknown] =
                solver->terms[solver->layout.kinetic_slip + solver->in_hand[i]->index] *
                (length > 0 ? slips[i] / length : 0);
        }
    }
    double sum = lu_factor(matrix, m, solver->mode_swaps) ? 0 : -INFINITY;
    for (size_t i = 0; i < m; i++)
        sum += log(fabs(matrix[i * m + i]));
    return sum;
}

bool rough_blame_jam(ContactSolver *solver, const Mode *mode, Error *error)
{
    workspace_form_delassus(solver);
    const double smooth = log_determinant(solver, mode, false);
    if (!(log_determinant(solver, mode, true) < smooth + log(JAMMED)))
        return false;
    for (size_t k = 0; k < solver->problem.size; k++)
        if (mode_slides(mode[solver->in_hand[k]->number]))
            return !rough_fail_paradox(solver->in_hand[k], error);
    return false;
}

static bool solve_breaking(ContactSolver *solver)
{
    bool solved = coulomb_solve(&solver->coulomb);
    for (size_t i = 0; i < solver->problem.size && rough_break_loose(solver, solved); i++)
        solved = coulomb_solve(&solver->coulomb);
    return solved;
}

/* The kinetic energy that the impulses add, as the walls see it, over the size of its terms. */
static double energy_gain(const ContactSolver *solver, const double *rates, const double *impulses)
{
    const size_t m = solver->problem.size;
    double gain = 0, size = 0;
    for (size_t k = 0; k < m; k++) {
        const double change = linear_dot(solver->delassus + k * m, impulses, m);
        gain += impulses[k] * (rates[k] + change / 2);
        size += fabs(impulses[k]) * (fabs(rates[k]) + fabs(change));
    }
    return size > 0 ? gain / size : 0;
}

/* Each contact gives back at least `share` of its restitution times the impulse that compressed it.
 * On success x is the impulse of both phases. */
static bool expand(ContactSolver *solver, const double *restitutions, const double *compression,
                   double share)
{
    const size_t m = solver->problem.size;
    for (size_t k = 0; k < m && solver->in_hand[k]->kind == ROW_CONTACT; k++) {
        CoulombRow *law = &solver->coulomb.rows[k];
        law->least = share * restitutions[solver->in_hand[k]->index] * fmax(compression[k], 0);
        if (law->least > 0)
            law->status = AT_LOW;
    }
    if (!solve_breaking(solver))
        return false;
    linear_add_scaled(solver->problem.x, 1, compression, m);
    return true;
}

/* Poisson's law can gain energy where contacts of unequal restitution are struck together (Glocker,
 * Multibody System Dynamics 29, 2013). All of them then give back less, so that none is gained. */
static void rebound(ContactSolver *solver, const double *restitutions, const double *rates,
                    const double *compression)
{
    double low = 0, high = 1;
    for (int i = 0; i <= RESTITUTION_BISECTIONS && low < high; i++) {
        const double share = i ? (low + high) / 2 : 1;
        if (expand(solver, restitutions, compression, share) &&
            energy_gain(solver, rates, solver->problem.x) <= COULOMB_ROUNDING / 100)
            low = share;
        else
            high = share;
    }
    if (low < 1 && (low == 0 || !expand(solver, restitutions, compression, low)))
        memcpy(solver->problem.x, compression, solver->problem.size * sizeof *compression);
}

bool rough_strike(ContactSolver *solver, const double *restitutions, Error *error)
{
    Complementarity *problem = &solver->problem;
    const size_t m = problem->size;
    workspace_form_delassus(solver);
    for (size_t k = 0; k < m; k++)
        solver->coulomb.rows[k] = law_of(solver, k);
    if (!solve_breaking(solver))
        return problem->solvable ? rough_fail(solver, error)
                                 : workspace_fail_infeasible(solver, error);

    double *rates = memcpy(problem->low, problem->offset, m * sizeof *rates);
    double *compression = memcpy(problem->high, problem->x, m * sizeof *compression);
    const double size = coulomb_size(&solver->coulomb);
    bool rebounds = false;
    for (size_t k = 0; k < m; k++) {
        const ConstraintRow *row = solver->in_hand[k];
        rebounds |= row->kind == ROW_CONTACT && restitutions[row->index] * compression[k] > 0;
        problem->offset[k] = coulomb_residual(&solver->coulomb, k, size);
    }
    if (rebounds)
        rebound(solver, restitutions, rates, compression);
    workspace_move(solver);
    return !solver->coulomb.scratch.failed || error_no_memory(error);
}

void rough_note_jam(ContactSolver *solver)
{
    const CoulombProblem *coulomb = &solver->coulomb;
    for (size_t i = 0; i < solver->layout.multipliers; i++)
        solver->jam[i] = (CoulombRow){.status = AT_LOW};
    solver->jam_was_idle = true;
    for (size_t k = 0; k < coulomb->size; k++) {
        const ConstraintRow *row = solver->in_hand[k];
        solver->jam[row->number] = coulomb->rows[k];
        if (coulomb->x[k] == 0)
            solver->jam[row->number].rank = COULOMB_RANKS - 1;
        if (row->kind == ROW_SLIP && !grip_of(solver, k)->at_rest &&
            coulomb->rows[k].status == BASIC)
            solver->jam_was_idle = false;
    }
}

/* The size of the seed for a round cone that starts to slip; see SEED_TIME. */
static double seed_size(const ContactSolver *solver, const Switch *change, size_t k)
{
    const CoulombProblem *coulomb = &solver->coulomb;
    const size_t other = partner_of(solver, k);
    const double force = hypot(coulomb->x[k], coulomb->x[other]);
    const double root = fmax(coulomb->roots[k], coulomb->roots[other]);
    const bool gradual =
        guard_at(solver->description, change->guard).kind == GUARD_CONE && change->guard_slope < 0;
    const double time = gradual ? fmin(SEED_TIME * force / -change->guard_slope, change->step) : 0;
    return fmax(fmax(time, change->fixed_step) * force * root * root,
                2 * grip_of(solver, k)->tolerance);
}

static Mode sliding_mode(const ContactSolver *solver, const Switch *change, size_t k)
{
    const CoulombProblem *coulomb = &solver->coulomb;
    const Grip *grip = grip_of(solver, k);
    const size_t own = component_of(solver->in_hand[k]), other = partner_of(solver, k);
    if (other == k)
        return (Mode){.state = mode_friction_state(grip->at_rest ? coulomb_residual(coulomb, k, 0)
                                                                 : grip->direction[0])};
    if (grip->at_rest) {
        /* The force gives the direction better than a slight acceleration does. */
        const bool loaded = coulomb->x[k] != 0 || coulomb->x[other] != 0;
        const double along = loaded ? -coulomb->x[k] : coulomb_residual(coulomb, k, 0);
        const double across = loaded ? -coulomb->x[other] : coulomb_residual(coulomb, other, 0);
        return (Mode){.state = ROW_BREAKS_AWAY,
                      .share = seed_size(solver, change, k) * along / hypot(along, across)};
    }
    if (grip->seed[0] != 0 || grip->seed[1] != 0)
        return (Mode){.state = ROW_BREAKS_AWAY, .share = grip->seed[own]};
    const size_t leader = fabs(grip->direction[1]) > fabs(grip->direction[0]);
    return (Mode){.state = own == leader ? mode_friction_state(grip->direction[own])
                                         : ROW_SLIDES_ACROSS};
}

static Mode leaning_mode(const ContactSolver *solver, size_t k)
{
    const CoulombRow *law = &solver->coulomb.rows[k];
    const double force = solver->problem.x[k];
    if (law->law == LAW_NORMAL)
        return (Mode){.state = ROW_LEANS, .share = force};
    if (law->law == LAW_PLANAR && law->status != BASIC && !grip_of(solver, k)->broken)
        return (Mode){.state = ROW_LEANS, .share = law->status == AT_HIGH ? 1 : -1};
    const double limit = solver->terms[solver->layout.static_slip + solver->in_hand[k]->index] *
                         solver->problem.x[law->normal];
    return (Mode){.state = ROW_LEANS, .share = limit > 0 ? force / limit + 0.0 : 0};
}

void rough_read_mode(ContactSolver *solver, const Switch *change, Mode *mode)
{
    CoulombProblem *coulomb = &solver->coulomb;
    const double size = coulomb_size(coulomb);
    bool *holds = solver->at_rest;
    for (size_t k = 0; k < coulomb->size; k++) {
        const ConstraintRow *row = solver->in_hand[k];
        CoulombRow *law = &coulomb->rows[k];
        if (row->kind == ROW_FRICTION) {
            holds[k] = mode_holds(mode[row->number]);
            law->rank = 0;
        } else if (row->kind == ROW_CONTACT) {
            holds[k] = law->status == BASIC;
            law->rank = 1;
        } else {
            const bool loaded = coulomb->rows[law->normal].status == BASIC;
            holds[k] = loaded && grip_of(solver, k)->at_rest && !slips(solver, k, size);
            law->rank = law->status == BASIC && coulomb->x[k] != 0 ? 2 : 3;
            if (loaded && !holds[k])
                mode[row->number] = sliding_mode(solver, change, k);
        }
        if (holds[k] && row->kind != ROW_FRICTION)
            mode[row->number] = leaning_mode(solver, k);
    }
    coulomb_keep_independent(coulomb, holds);
    for (size_t k = 0; k < coulomb->size; k++)
        if (holds[k] && solver->in_hand[k]->kind != ROW_FRICTION)
            mode[solver->in_hand[k]->number] = (Mode){.state = ROW_HOLDS};
    workspace_move(solver);
}
