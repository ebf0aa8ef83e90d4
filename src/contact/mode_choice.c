/* With the loads held fixed the problem is convex, and its solution suggests a mode. Solving that
 * mode exactly gives new loads, and so on until a mode agrees with itself. Should that wander, the
 * modes are tried one by one. */
#include "contact/mode_choice.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "contact/coulomb.h"
#include "contact/rough.h"

enum { MAX_SUGGESTIONS = 12, MAX_TRIALS = 50000 };

static const double ROUNDING = 1e-11;

bool choice_fail_paradox(const ConstraintRow *friction, Error *error)
{
    return error_set(
        error, ERROR_FAILED,
        "the friction on %s has no solution or several (Painleve's paradox); a smaller "
        "coefficient avoids it",
        friction->name);
}

/* Here and below, `k` is an unknown: the force of a row in hand. */
static bool is_friction(const ContactSolver *solver, size_t k)
{
    return solver->in_hand[k]->kind == ROW_FRICTION;
}

static Mode mode_of(const ContactSolver *solver, const Mode *mode, size_t k)
{
    return mode[solver->in_hand[k]->number];
}

static void set_state(const ContactSolver *solver, Mode *mode, size_t k, RowState state)
{
    mode[solver->in_hand[k]->number].state = state;
    for (size_t j = 0; j < solver->friction_count; j++)
        if (solver->frictions[j].unknown == k)
            mode[solver->frictions[j].row->number].state = state;
}

static double coefficient(const ContactSolver *solver, const DryFriction *friction)
{
    const TermLayout *layout = &solver->layout;
    const bool is_static = solver->at_rest[friction->unknown] && !friction->broken;
    return solver->terms[(is_static ? layout->static_coefficient : layout->kinetic_coefficient) +
                         friction->row->index];
}

/* The most force that the frictions of an unknown can give at their present loads. */
static double friction_limit(const ContactSolver *solver, size_t k)
{
    double sum = 0;
    for (size_t j = 0; j < solver->friction_count; j++)
        if (solver->frictions[j].unknown == k)
            sum += coefficient(solver, &solver->frictions[j]) * fabs(solver->frictions[j].load);
    return sum;
}

static void update_loads(const ContactSolver *solver)
{
    const Complementarity *problem = &solver->problem;
    for (size_t j = 0; j < solver->friction_count; j++) {
        DryFriction *friction = &solver->frictions[j];
        const double *slopes = friction->load_slopes;
        friction->load = friction->unforced_load + linear_dot(slopes, problem->x, problem->size);
        const double scale =
            friction->load_scale + linear_dot_size(slopes, problem->x, problem->size);
        if (fabs(friction->load) <= ROUNDING * scale)
            friction->load = 0;
    }
}

/* Finds the forces and the loads in one mode. */
static bool solve_mode(ContactSolver *solver, const Mode *mode)
{
    Complementarity *problem = &solver->problem;
    const size_t size = problem->size;
    for (size_t k = 0; k < size; k++) {
        const bool holds = mode_holds(mode_of(solver, mode, k));
        problem->status[k] = holds ? BASIC : AT_LOW;
        problem->x[k] = holds ? -problem->offset[k] : 0;
        for (size_t i = 0; i < size; i++)
            solver->mode_matrix[k * size + i] = holds ? solver->delassus[k * size + i] : i == k;
    }
    for (size_t j = 0; j < solver->friction_count; j++) {
        const DryFriction *friction = &solver->frictions[j];
        const Mode own = mode[friction->row->number];
        const double ratio = mode_direction(own) * own.load_sign * coefficient(solver, friction);
        linear_add_scaled(solver->mode_matrix + friction->unknown * size, ratio,
                          friction->load_slopes, size);
        problem->x[friction->unknown] -= ratio * friction->unforced_load;
    }
    if (!linear_solve(solver->mode_matrix, size, solver->mode_swaps, problem->x, 1))
        return false;
    workspace_move(solver);
    update_loads(solver);
    return true;
}

static bool row_agrees(const ContactSolver *solver, Mode mode, size_t k)
{
    const Complementarity *problem = &solver->problem;
    const double force = problem->x[k], acceleration = complementarity_residual(problem, k);
    const double tolerance =
        ROUNDING * (linear_largest(problem->x, problem->size) +
                    problem->scale[k] / solver->delassus[k * problem->size + k]);
    if (!is_friction(solver, k))
        return mode_holds(mode) ? force >= -tolerance : acceleration >= 0;
    if (mode_holds(mode))
        return fabs(force) <= friction_limit(solver, k) + tolerance;
    return !solver->at_rest[k] || mode_direction(mode) * acceleration >= 0;
}

static bool sign_agrees(const DryFriction *friction, const Mode *mode)
{
    const Mode own = mode[friction->row->number];
    return mode_holds(own) || friction->fixed_sign || own.load_sign * friction->load >= 0;
}

static bool mode_agrees(ContactSolver *solver, const Mode *mode)
{
    if (!solve_mode(solver, mode))
        return false;
    for (size_t k = 0; k < solver->problem.size; k++)
        if (!row_agrees(solver, mode_of(solver, mode, k), k))
            return false;
    for (size_t j = 0; j < solver->friction_count; j++)
        if (!sign_agrees(&solver->frictions[j], mode))
            return false;
    return true;
}

/* Solves the convex problem. Without `loads_known`, what may stick does, and the rest slides
 * freely. */
static bool suggest(ContactSolver *solver, Mode *mode, bool loads_known)
{
    Complementarity *problem = &solver->problem;
    for (size_t k = 0; k < problem->size; k++) {
        if (!is_friction(solver, k))
            continue;
        const double limit = loads_known ? friction_limit(solver, k) : 0;
        if (solver->at_rest[k]) {
            problem->high[k] = loads_known ? limit : INFINITY;
            problem->low[k] = -problem->high[k];
        } else {
            problem->low[k] = problem->high[k] = -mode_direction(mode_of(solver, mode, k)) * limit;
        }
    }
    if (!workspace_solve(solver, solver->old_mode))
        return false;
    for (size_t k = 0; k < problem->size; k++) {
        const RowState states[] = {[AT_LOW] =
                                       is_friction(solver, k) ? ROW_SLIDES_FORWARDS : ROW_FREE,
                                   [AT_HIGH] = ROW_SLIDES_BACKWARDS,
                                   [BASIC] = ROW_HOLDS};
        if (solver->at_rest[k])
            set_state(solver, mode, k, states[problem->status[k]]);
    }
    update_loads(solver);
    for (size_t j = 0; j < solver->friction_count; j++)
        if (!sign_agrees(&solver->frictions[j], mode))
            mode[solver->frictions[j].row->number].load_sign *= -1;
    return true;
}

/* Counts through the modes like an odometer, from first states and signs of 1. False on wrapping.
 */
static bool next_mode(const ContactSolver *solver, Mode *mode)
{
    for (size_t j = 0; j < solver->friction_count; j++) {
        Mode *own = &mode[solver->frictions[j].row->number];
        if (mode_holds(*own) || solver->frictions[j].fixed_sign)
            continue;
        own->load_sign *= -1;
        if (own->load_sign < 0)
            return true;
    }
    for (size_t k = 0; k < solver->problem.size; k++) {
        if (!solver->at_rest[k])
            continue;
        const RowTraits *traits = solver->in_hand[k]->traits;
        const RowState state = mode_of(solver, mode, k).state;
        set_state(solver, mode, k, state == traits->last_state ? traits->first_state : state + 1);
        if (state != traits->last_state)
            return true;
    }
    return false;
}

static bool try_every_mode(ContactSolver *solver, Mode *mode)
{
    for (size_t k = 0; k < solver->problem.size; k++)
        if (solver->at_rest[k])
            set_state(solver, mode, k, solver->in_hand[k]->traits->first_state);
    for (size_t j = 0; j < solver->friction_count; j++)
        if (!solver->frictions[j].fixed_sign)
            mode[solver->frictions[j].row->number].load_sign = 1;
    for (int trial = 0; trial < MAX_TRIALS; trial++) {
        if (mode_agrees(solver, mode))
            return true;
        if (!next_mode(solver, mode))
            break;
    }
    return false;
}

static bool find_mode(ContactSolver *solver, Mode *mode)
{
    for (int i = 0; i < MAX_SUGGESTIONS; i++)
        if (suggest(solver, mode, i > 0) && mode_agrees(solver, mode))
            return true;
    return try_every_mode(solver, mode);
}

/* A friction that static friction cannot hold has only kinetic friction left, which may then set
 * others going. */
static bool break_loose(const ContactSolver *solver, const Mode *mode, bool found)
{
    bool broke = false;
    for (size_t j = 0; j < solver->friction_count; j++) {
        DryFriction *friction = &solver->frictions[j];
        if (solver->at_rest[friction->unknown] && !friction->broken &&
            (!found || !mode_holds(mode[friction->row->number])))
            broke = friction->broken = true;
    }
    return broke;
}

static bool find_mode_breaking(ContactSolver *solver, Mode *mode)
{
    bool found = find_mode(solver, mode);
    for (size_t i = 0; i < solver->friction_count && break_loose(solver, mode, found); i++)
        found = find_mode(solver, mode);
    return found;
}

static double dry_limit(void *context, size_t k)
{
    const ContactSolver *solver = context;
    update_loads(solver);
    return friction_limit(solver, k);
}

/* Reads the frictions' states from the solution of Coulomb's problem. */
static void read_frictions(const ContactSolver *solver, Mode *mode)
{
    const CoulombProblem *coulomb = &solver->coulomb;
    update_loads(solver);
    for (size_t j = 0; j < solver->friction_count; j++) {
        const DryFriction *friction = &solver->frictions[j];
        const size_t k = friction->unknown;
        Mode *own = &mode[friction->row->number];
        if (solver->at_rest[k])
            own->state =
                mode_friction_state(coulomb->rows[k].status == BASIC
                                        ? 0
                                        : coulomb_residual(coulomb, k, coulomb_size(coulomb)));
        own->load_sign = !mode_holds(*own) && friction->load < 0 ? -1 : 1;
    }
}

static bool solve_rough_rows(ContactSolver *solver, const Switch *change, Mode *mode, Error *error)
{
    rough_set_laws(solver, solver->old_mode);
    solver->coulomb.dry_limit = dry_limit;
    solver->coulomb.context = solver;
    for (size_t j = 0; j < solver->friction_count; j++)
        solver->coulomb.rows[solver->frictions[j].unknown].coefficient =
            -mode_direction(mode[solver->frictions[j].row->number]);
    bool found = false, broke = true;
    for (size_t i = 0; broke && i <= solver->layout.rows; i++) {
        found = (solver->jam_was_idle ? coulomb_solve_unjammed : coulomb_solve)(&solver->coulomb);
        if (found)
            read_frictions(solver, mode);
        broke = break_loose(solver, mode, found);
        broke |= rough_break_loose(solver, found);
    }
    if (!found)
        return rough_fail(solver, error);
    rough_read_mode(solver, change, mode);
    return !solver->coulomb.scratch.failed || error_no_memory(error);
}

/* Kinetic friction can pull a contact shut that would otherwise open, and then both are right. */
static bool has_second_solution(ContactSolver *solver, const Mode *mode)
{
    for (size_t k = 0; k < solver->problem.size; k++) {
        if (mode_of(solver, mode, k).state != ROW_FREE || !solve_mode(solver, mode))
            continue;
        const double opening = complementarity_residual(&solver->problem, k);
        if (opening <= sqrt(ROUNDING) * solver->problem.scale[k])
            continue;
        memcpy(solver->trial_mode, mode, mode_size(&solver->layout));
        set_state(solver, solver->trial_mode, k, ROW_HOLDS);
        if (mode_agrees(solver, solver->trial_mode) && solver->problem.x[k] > 0)
            return true;
    }
    return false;
}

static void add_row(ContactSolver *solver, size_t row, bool at_rest)
{
    const double bias = solver->terms[solver->layout.bias + row];
    solver->at_rest[solver->problem.size] = at_rest;
    workspace_add_row(solver, row, bias, fabs(bias));
}

static void add_friction(ContactSolver *solver, DryFriction *friction, Mode *mode)
{
    const ConstraintRow *row = friction->row;
    const double velocity = solver->terms[solver->layout.rate + row->number];
    mode[row->number] =
        (Mode){mode_friction_state(velocity), mode[row->number].load_sign < 0 ? -1 : 1, 0};
    friction->broken = friction->fixed_sign = false;
    friction->unknown = solver->problem.size;
    for (const DryFriction *other = solver->frictions; other < friction; other++)
        if (other->row->coordinate == row->coordinate)
            friction->unknown = other->unknown;
    if (friction->unknown == solver->problem.size)
        add_row(solver, row->number, velocity == 0);
}

static void overrule(const ContactSolver *solver, const Guard *guard, DryFriction *friction,
                     Mode *mode)
{
    if (guard->kind == GUARD_LOAD) {
        mode[guard->row.number].load_sign *= -1;
        friction->fixed_sign = true;
        return;
    }
    set_state(solver, mode, friction->unknown,
              guard->kind == GUARD_FORWARDS ? ROW_SLIDES_FORWARDS : ROW_SLIDES_BACKWARDS);
    solver->at_rest[friction->unknown] = false;
}

/* Takes in hand the rows that may give a force, and frees the rest. */
static void gather_rows(ContactSolver *solver, const Guard *overruled, Mode *mode)
{
    const size_t forbidden = overruled->kind == GUARD_NONE ? SIZE_MAX : overruled->row.number;
    solver->problem.size = 0;
    for (size_t i = 0; i < solver->layout.rows; i++) {
        mode[i].state = ROW_FREE;
        mode[i].share = 0;
        if (solver->rows[i].kind == ROW_CONTACT && solver->touching[i] && i != forbidden)
            add_row(solver, i, true);
    }
    for (size_t j = 0; j < solver->friction_count; j++)
        add_friction(solver, &solver->frictions[j], mode);
    for (size_t j = 0; j < solver->friction_count; j++)
        if (solver->frictions[j].row->number == forbidden)
            overrule(solver, overruled, &solver->frictions[j], mode);
    for (size_t i = 0; i < solver->layout.rows; i++)
        if (mode[i].state == ROW_FREE)
            mode[i].load_sign = 0;
}

/* Writes the rows' accelerations and the loads as linear functions of the rows' forces. */
static void linearise(ContactSolver *solver, const double *unforced)
{
    const TermLayout *layout = &solver->layout;
    const size_t n = layout->coordinates;
    Complementarity *problem = &solver->problem;
    const double size = workspace_size(solver, unforced);
    for (size_t k = 0; k < problem->size; k++) {
        problem->offset[k] += workspace_rate(solver, k, unforced);
        problem->scale[k] += workspace_slope(solver, solver->in_hand[k]->number) * size;
    }
    for (size_t j = 0; j < solver->friction_count; j++) {
        DryFriction *friction = &solver->frictions[j];
        const size_t index = friction->row->index;
        const double *slopes = solver->terms + layout->load_by_acceleration + index * n;
        const double *by_force = solver->terms + layout->load_by_force + index * layout->contacts;
        const double constant = solver->terms[layout->load + index];
        friction->unforced_load = constant + linear_dot(slopes, unforced, n);
        friction->load_scale = fabs(constant) + linear_dot_size(slopes, unforced, n);
        const size_t used = linear_largest(slopes, n) == 0 ? 0 : n;
        for (size_t k = 0; k < problem->size; k++) {
            const ConstraintRow *row = solver->in_hand[k];
            friction->load_slopes[k] = linear_dot(slopes, solver->mobility + k * n, used) +
                                       (row->kind == ROW_CONTACT ? by_force[row->index] : 0);
        }
    }
}

/* The friction to blame for a paradox: the one with the largest coefficient. */
static const ConstraintRow *roughest(const ContactSolver *solver)
{
    const double *kinetic = solver->terms + solver->layout.kinetic_coefficient;
    const ConstraintRow *worst = solver->frictions[0].row;
    for (size_t j = 1; j < solver->friction_count; j++)
        if (kinetic[solver->frictions[j].row->index] > kinetic[worst->index])
            worst = solver->frictions[j].row;
    return worst;
}

static bool solve_rows(ContactSolver *solver, Mode *mode, Error *error)
{
    if (solver->friction_count == 0)
        return suggest(solver, mode, false) || workspace_fail_infeasible(solver, error);
    workspace_form_delassus(solver);
    if (!find_mode_breaking(solver, mode))
        return suggest(solver, mode, true) ? choice_fail_paradox(roughest(solver), error)
                                           : workspace_fail_infeasible(solver, error);
    bool slides = false;
    for (size_t j = 0; j < solver->friction_count; j++) {
        Mode *own = &mode[solver->frictions[j].row->number];
        if (mode_holds(*own))
            own->load_sign = 1;
        else
            slides = true;
    }
    if (slides && has_second_solution(solver, mode))
        return choice_fail_paradox(roughest(solver), error);
    return solve_mode(solver, mode) || choice_fail_paradox(roughest(solver), error);
}

/* In a pile no friction affects another, so each sticks if it can hold the force on its coordinate.
 * There are no contacts then, and only their bounces need the accelerations. */
static bool choose_frictions_singly(ContactSolver *solver, Mode *mode, Error *error)
{
    const TermLayout *layout = &solver->layout;
    for (size_t j = 0; j < solver->friction_count; j++)
        solver->frictions[j].load = solver->terms[layout->load + solver->frictions[j].row->index];
    for (size_t k = 0; k < solver->problem.size; k++) {
        const double push = solver->terms[layout->force + solver->in_hand[k]->coordinate];
        if (!isfinite(push))
            return error_set(error, ERROR_FAILED, "a force is infinite or undefined");
        if (!solver->at_rest[k])
            continue;
        const bool holds = fabs(push) <= (1 + ROUNDING) * friction_limit(solver, k);
        set_state(solver, mode, k, holds ? ROW_HOLDS : mode_friction_state(push));
    }
    for (size_t j = 0; j < solver->friction_count; j++) {
        Mode *own = &mode[solver->frictions[j].row->number];
        if (mode_holds(*own))
            own->load_sign = 1;
        else if (!sign_agrees(&solver->frictions[j], mode))
            own->load_sign *= -1;
    }
    return true;
}

bool choice_make(ContactSolver *solver, const Switch *change, const Guard *overruled,
                 double *accelerations, Error *error)
{
    Mode *mode = change->mode;
    const TermLayout *layout = &solver->layout;
    const size_t n = layout->coordinates;
    gather_rows(solver, overruled, mode);
    const bool is_rough = rough_add_slips(solver, layout->bias);
    workspace_lock(solver, NULL);
    if (solver->pile && layout->frictions)
        return choose_frictions_singly(solver, mode, error);
    if (!workspace_couple(solver, solver->terms + layout->force, error))
        return false;
    memcpy(accelerations, solver->mobility + solver->problem.size * n, n * sizeof *accelerations);
    if (solver->problem.size == 0)
        return true;
    if (!isfinite(linear_dot_size(accelerations, accelerations, n)))
        return error_set(error, ERROR_FAILED, "a force is infinite or undefined");
    linearise(solver, accelerations);
    if (!(is_rough ? solve_rough_rows(solver, change, mode, error)
                   : solve_rows(solver, mode, error)))
        return false;
    workspace_add_motion(solver, accelerations);
    return true;
}
