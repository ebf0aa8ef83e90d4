/* With the loads held fixed the problem is convex, and its solution suggests a mode. Solving that
 * mode exactly gives new loads, and so on until a mode agrees with itself. Should that wander, the
 * modes are tried one by one. */
#include "contact/mode_choice.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"

enum { MAX_SUGGESTIONS = 12, MAX_TRIALS = 50000 };

static const double ROUNDING = 1e-11;

/* The frictions on one coordinate share a row. */
typedef struct {
    size_t row;
    bool free;       /* at rest, so that it may stick or start either way */
    bool broken;     /* static friction has given way */
    bool fixed_sign; /* of the load */
    double load, unforced_load, load_scale;
    double *load_slopes; /* by each row's force */
} Grip;

struct Choice {
    Grip *grips;
    Mode *trial;
    double *matrix;
};

Choice *choice_allocate(Arena *arena, const TermLayout *layout)
{
    const size_t rows = layout->contacts + layout->frictions;
    Choice *choice = ARENA_NEW(arena, Choice, 1);
    Grip *grips = ARENA_NEW(arena, Grip, layout->frictions);
    if (!choice || !grips)
        return NULL;
    *choice = (Choice){grips, ARENA_NEW(arena, Mode, mode_size(layout)),
                       ARENA_NEW(arena, double, (rows * rows))};
    for (size_t j = 0; j < layout->frictions; j++)
        grips[j].load_slopes = ARENA_NEW(arena, double, rows);
    return choice;
}

bool choice_fail_paradox(const ContactSolver *solver, size_t friction, Error *error)
{
    const Description *description = solver->description;
    return error_set(
        error, ERROR_FAILED,
        "the friction on %s has no solution or several (Painleve's paradox); a smaller "
        "coefficient avoids it",
        description->variables[description->frictions[friction].coordinate].label.name);
}

static size_t coordinate_of(const ContactSolver *solver, size_t friction)
{
    return solver->description->frictions[friction].coordinate;
}

static bool acts_on_row(const ContactSolver *solver, size_t friction, size_t row)
{
    return solver->has_friction[friction] && solver->choice->grips[friction].row == row;
}

/* The row's own entry in a mode: whether its contact rests, or its first friction's direction. */
static Mode *row_entry(const ContactSolver *solver, Mode *mode, size_t row)
{
    return &mode[solver->rows[row]];
}

static bool is_contact_row(const ContactSolver *solver, size_t row)
{
    return solver->rows[row] < solver->layout.contacts;
}

static const Grip *row_grip(const ContactSolver *solver, size_t row)
{
    return &solver->choice->grips[solver->rows[row] - solver->layout.contacts];
}

static void set_row(const ContactSolver *solver, Mode *mode, size_t row, int value)
{
    *row_entry(solver, mode, row) = (Mode)value;
    for (size_t j = 0; j < solver->layout.frictions; j++)
        if (acts_on_row(solver, j, row))
            mode[mode_direction(&solver->layout, j)] = (Mode)value;
}

static double coefficient(const ContactSolver *solver, size_t friction)
{
    const Grip *grip = &solver->choice->grips[friction];
    const bool holds = grip->free && !grip->broken;
    return solver
        ->terms[(holds ? solver->layout.static_coefficient : solver->layout.kinetic_coefficient) +
                friction];
}

/* The most force that the frictions of a row can give at their present loads. */
static double capacity(const ContactSolver *solver, size_t row)
{
    double sum = 0;
    for (size_t j = 0; j < solver->layout.frictions; j++)
        if (acts_on_row(solver, j, row))
            sum += coefficient(solver, j) * fabs(solver->choice->grips[j].load);
    return sum;
}

static void update_loads(const ContactSolver *solver)
{
    const Complementarity *problem = &solver->problem;
    for (size_t j = 0; j < solver->layout.frictions; j++) {
        Grip *grip = &solver->choice->grips[j];
        grip->load = grip->unforced_load + linear_dot(grip->load_slopes, problem->x, problem->size);
        const double scale =
            grip->load_scale + linear_dot_size(grip->load_slopes, problem->x, problem->size);
        if (fabs(grip->load) <= ROUNDING * scale)
            grip->load = 0;
    }
}

/* Finds the rows' forces and the loads in one mode. */
static bool solve_mode(ContactSolver *solver, Mode *mode)
{
    Complementarity *problem = &solver->problem;
    const size_t size = problem->size;
    for (size_t row = 0; row < size; row++) {
        double *equation = solver->choice->matrix + row * size;
        const Mode entry = *row_entry(solver, mode, row);
        const bool holds = is_contact_row(solver, row) ? entry != 0 : entry == 0;
        problem->status[row] = holds ? BASIC : AT_LOW;
        problem->x[row] = holds ? -problem->offset[row] : 0;
        for (size_t i = 0; i < size; i++)
            equation[i] = holds ? problem->matrix[row * size + i] : i == row;
        for (size_t j = 0; j < solver->layout.frictions; j++) {
            if (!acts_on_row(solver, j, row))
                continue;
            const Grip *grip = &solver->choice->grips[j];
            const double ratio =
                entry * mode[mode_load_sign(&solver->layout, j)] * coefficient(solver, j);
            linear_add_scaled(equation, ratio, grip->load_slopes, size);
            problem->x[row] -= ratio * grip->unforced_load;
        }
    }
    if (!linear_solve(solver->choice->matrix, size, problem->swaps, problem->x, 1))
        return false;
    update_loads(solver);
    return true;
}

static bool row_agrees(const ContactSolver *solver, Mode *mode, size_t row)
{
    const Complementarity *problem = &solver->problem;
    const Mode entry = *row_entry(solver, mode, row);
    const double force = problem->x[row], acceleration = complementarity_residual(problem, row);
    const double rounding =
        ROUNDING * (linear_largest(problem->x, problem->size) +
                    problem->scale[row] / problem->matrix[row * problem->size + row]);
    if (is_contact_row(solver, row))
        return entry ? force >= -rounding : acceleration >= 0;
    if (!entry)
        return fabs(force) <= capacity(solver, row) + rounding;
    return !row_grip(solver, row)->free || entry * acceleration >= 0;
}

static bool sign_agrees(const ContactSolver *solver, const Mode *mode, size_t friction)
{
    const Grip *grip = &solver->choice->grips[friction];
    return !mode_slides(&solver->layout, mode, friction) || grip->fixed_sign ||
           mode[mode_load_sign(&solver->layout, friction)] * grip->load >= 0;
}

static bool mode_agrees(ContactSolver *solver, Mode *mode)
{
    if (!solve_mode(solver, mode))
        return false;
    for (size_t row = 0; row < solver->problem.size; row++)
        if (!row_agrees(solver, mode, row))
            return false;
    for (size_t j = 0; j < solver->layout.frictions; j++)
        if (!sign_agrees(solver, mode, j))
            return false;
    return true;
}

/* Solves the convex problem. Without `loads_known`, what may stick does, and nothing drags. */
static bool suggest(ContactSolver *solver, Mode *mode, bool loads_known)
{
    Complementarity *problem = &solver->problem;
    for (size_t row = 0; row < problem->size; row++) {
        if (is_contact_row(solver, row))
            continue;
        const double most = loads_known ? capacity(solver, row) : 0;
        if (row_grip(solver, row)->free) {
            problem->high[row] = loads_known ? most : INFINITY;
            problem->low[row] = -problem->high[row];
        } else {
            problem->low[row] = problem->high[row] = -*row_entry(solver, mode, row) * most;
        }
    }
    if (!complementarity_solve(problem))
        return false;
    for (size_t row = 0; row < problem->size; row++) {
        const BasisStatus status = problem->status[row];
        if (is_contact_row(solver, row))
            set_row(solver, mode, row, status == BASIC);
        else if (row_grip(solver, row)->free)
            set_row(solver, mode, row, status == BASIC ? 0 : status == AT_LOW ? 1 : -1);
    }
    update_loads(solver);
    for (size_t j = 0; j < solver->layout.frictions; j++)
        if (!sign_agrees(solver, mode, j))
            mode[mode_load_sign(&solver->layout, j)] *= -1;
    return true;
}

/* Counts through the modes like an odometer, from all rows 0 and all signs 1. False on wrapping. */
static bool next_mode(const ContactSolver *solver, Mode *mode)
{
    for (size_t j = 0; j < solver->layout.frictions; j++) {
        Mode *sign = &mode[mode_load_sign(&solver->layout, j)];
        if (mode_slides(&solver->layout, mode, j) && !solver->choice->grips[j].fixed_sign &&
            (*sign *= -1) < 0)
            return true;
    }
    for (size_t row = 0; row < solver->problem.size; row++) {
        const bool contact = is_contact_row(solver, row);
        if (!contact && !row_grip(solver, row)->free)
            continue;
        const Mode entry = *row_entry(solver, mode, row);
        const int next = entry == 0 ? 1 : entry == 1 && !contact ? -1 : 0;
        set_row(solver, mode, row, next);
        if (next)
            return true;
    }
    return false;
}

static bool try_every_mode(ContactSolver *solver, Mode *mode)
{
    for (size_t row = 0; row < solver->problem.size; row++)
        if (is_contact_row(solver, row) || row_grip(solver, row)->free)
            set_row(solver, mode, row, 0);
    for (size_t j = 0; j < solver->layout.frictions; j++)
        if (solver->has_friction[j] && !solver->choice->grips[j].fixed_sign)
            mode[mode_load_sign(&solver->layout, j)] = 1;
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

/* A friction that static friction cannot hold has only sliding friction left, which may then set
 * others going. */
static bool find_mode_breaking(ContactSolver *solver, Mode *mode)
{
    for (;;) {
        const bool found = find_mode(solver, mode);
        bool broke = false;
        for (size_t j = 0; j < solver->layout.frictions; j++) {
            Grip *grip = &solver->choice->grips[j];
            if (grip->free && !grip->broken && (!found || mode_slides(&solver->layout, mode, j)))
                broke = grip->broken = true;
        }
        if (!broke)
            return found;
    }
}

/* Sliding friction can pull a contact shut that would otherwise open, and then both are right. */
static bool has_rival(ContactSolver *solver, Mode *mode)
{
    Mode *rival = solver->choice->trial;
    for (size_t row = 0; row < solver->problem.size && is_contact_row(solver, row); row++) {
        if (*row_entry(solver, mode, row) || !solve_mode(solver, mode))
            continue;
        const double opening = complementarity_residual(&solver->problem, row);
        if (opening <= sqrt(ROUNDING) * solver->problem.scale[row])
            continue;
        memcpy(rival, mode, mode_size(&solver->layout));
        set_row(solver, rival, row, 1);
        if (mode_agrees(solver, rival) && solver->problem.x[row] > 0)
            return true;
    }
    return false;
}

static void add_friction_row(ContactSolver *solver, size_t friction, const double *velocities,
                             Mode *mode)
{
    const TermLayout *layout = &solver->layout;
    const double velocity = velocities[coordinate_of(solver, friction)];
    Grip *grip = &solver->choice->grips[friction];
    grip->free = solver->has_friction[friction] && velocity == 0;
    grip->broken = grip->fixed_sign = false;
    Mode *sign = &mode[mode_load_sign(layout, friction)];
    *sign = (Mode)(!solver->has_friction[friction] ? 0 : *sign < 0 ? -1 : 1);
    mode[mode_direction(layout, friction)] = (Mode)(*sign ? (velocity > 0) - (velocity < 0) : 0);
    if (!*sign)
        return;
    grip->row = solver->problem.size;
    for (size_t j = 0; j < friction; j++)
        if (solver->has_friction[j] && coordinate_of(solver, j) == coordinate_of(solver, friction))
            grip->row = solver->choice->grips[j].row;
    if (grip->row == solver->problem.size)
        workspace_add_row(solver, layout->contacts + friction, 0, 0);
}

static void overrule(const ContactSolver *solver, size_t guard, Mode *mode)
{
    const TermLayout *layout = &solver->layout;
    const size_t friction = (guard - layout->contacts) / FRICTION_GUARDS;
    Grip *grips = solver->choice->grips;
    if (guard == mode_guard(layout, friction, GUARD_LOAD)) {
        mode[mode_load_sign(layout, friction)] *= -1;
        grips[friction].fixed_sign = true;
        return;
    }
    const size_t row = grips[friction].row;
    set_row(solver, mode, row, guard == mode_guard(layout, friction, GUARD_GRIP) ? 1 : -1);
    for (size_t j = 0; j < layout->frictions; j++)
        if (acts_on_row(solver, j, row))
            grips[j].free = false;
}

/* Writes the rows' accelerations and the loads as linear functions of the rows' forces. */
static void linearise(ContactSolver *solver, const double *unforced)
{
    const TermLayout *layout = &solver->layout;
    const size_t n = layout->coordinates;
    Complementarity *problem = &solver->problem;
    for (size_t row = 0; row < problem->size; row++) {
        problem->offset[row] += linear_dot(solver->jacobian + row * n, unforced, n);
        problem->scale[row] +=
            linear_largest(solver->jacobian + row * n, n) * linear_largest(unforced, n);
    }
    for (size_t j = 0; j < layout->frictions; j++) {
        Grip *grip = &solver->choice->grips[j];
        const double *slopes = solver->terms + layout->load_by_acceleration + j * n;
        const double *by_force = solver->terms + layout->load_by_force + j * layout->contacts;
        const double constant = solver->terms[layout->load + j];
        grip->unforced_load = constant + linear_dot(slopes, unforced, n);
        grip->load_scale = fabs(constant) + linear_dot_size(slopes, unforced, n);
        for (size_t row = 0; row < problem->size; row++)
            grip->load_slopes[row] =
                linear_dot(slopes, solver->mobility + row * n, n) +
                (is_contact_row(solver, row) ? by_force[solver->rows[row]] : 0);
    }
}

/* The friction to blame for a paradox: the one with the largest coefficient. */
static size_t roughest(const ContactSolver *solver)
{
    const double *drag = solver->terms + solver->layout.kinetic_coefficient;
    size_t worst = 0;
    for (size_t j = 1; j < solver->layout.frictions; j++)
        if (drag[j] > drag[worst])
            worst = j;
    return worst;
}

static bool solve_rows(ContactSolver *solver, Mode *mode, Error *error)
{
    const TermLayout *layout = &solver->layout;
    if (is_contact_row(solver, solver->problem.size - 1))
        return suggest(solver, mode, false) || workspace_fail_infeasible(solver, error);
    if (!find_mode_breaking(solver, mode))
        return suggest(solver, mode, true) ? choice_fail_paradox(solver, roughest(solver), error)
                                           : workspace_fail_infeasible(solver, error);
    bool slides = false;
    for (size_t j = 0; j < layout->frictions; j++) {
        slides |= mode_slides(layout, mode, j);
        if (mode_sticks(layout, mode, j))
            mode[mode_load_sign(layout, j)] = 1;
    }
    return (!(slides && has_rival(solver, mode)) && solve_mode(solver, mode)) ||
           choice_fail_paradox(solver, roughest(solver), error);
}

bool choice_make(ContactSolver *solver, const double *velocities, size_t overruled, Mode *mode,
                 double *accelerations, Error *error)
{
    const TermLayout *layout = &solver->layout;
    const size_t n = layout->coordinates;
    solver->problem.size = 0;
    for (size_t i = 0; i < layout->contacts; i++) {
        const double bias = solver->terms[layout->bias + i];
        mode[i] = 0;
        if (solver->touching[i] && i != overruled)
            workspace_add_row(solver, i, bias, fabs(bias));
    }
    for (size_t j = 0; j < layout->frictions; j++)
        add_friction_row(solver, j, velocities, mode);
    if (overruled != NO_GUARD && overruled >= layout->contacts)
        overrule(solver, overruled, mode);

    workspace_lock(solver, NULL);
    if (!workspace_couple(solver, solver->terms + layout->force, error))
        return false;
    memcpy(accelerations, solver->mobility + solver->problem.size * n, n * sizeof *accelerations);
    if (solver->problem.size == 0)
        return true;
    if (!isfinite(linear_dot_size(accelerations, accelerations, n)))
        return error_set(error, ERROR_FAILED, "a force is infinite or undefined");
    linearise(solver, accelerations);
    if (!solve_rows(solver, mode, error))
        return false;
    workspace_add_motion(solver, accelerations);
    return true;
}
