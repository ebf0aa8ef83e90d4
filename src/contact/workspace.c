#include "contact/workspace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "contact/coulomb.h"
#include "expr/calculus.h"

static bool allocate(ContactSolver *solver)
{
    const TermLayout *layout = &solver->layout;
    const size_t n = layout->coordinates, rows = layout->rows;
    Arena *arena = &solver->arena;
    solver->rows = ARENA_NEW(arena, ConstraintRow, rows);
    solver->frictions = ARENA_NEW(arena, DryFriction, layout->frictions);
    solver->leaves_room = ARENA_NEW(arena, bool, rows);
    solver->jam = ARENA_NEW(arena, CoulombRow, rows);
    solver->terms = ARENA_NEW(arena, double, layout->count);
    solver->locked = ARENA_NEW(arena, bool, n);
    solver->in_hand = ARENA_NEW(arena, const ConstraintRow *, rows);
    complementarity_allocate(&solver->problem, arena, rows, n);
    solver->jacobian = ARENA_NEW(arena, double, (rows + 1) * n);
    solver->mobility = ARENA_NEW(arena, double, (rows + 1) * n);
    solver->drive_work = ARENA_NEW(arena, double, rows + 1);
    solver->mass = ARENA_NEW(arena, double, solver->equalities ? 0 : n *n);
    solver->swaps = ARENA_NEW(arena, size_t, n);
    solver->touching = ARENA_NEW(arena, bool, layout->contacts);
    solver->vectors = ARENA_NEW(arena, double, (WORKSPACE_VECTORS * n));
    solver->impulses = ARENA_NEW(arena, double, rows);
    solver->restitutions = ARENA_NEW(arena, double, layout->contacts);
    solver->spent = ARENA_NEW(arena, bool, layout->contacts);
    solver->spare_point = ARENA_NEW(arena, double, 2 * solver->point_size);
    solver->in_use = ARENA_NEW(arena, bool, layout->contacts);
    solver->evaluated_point = ARENA_NEW(arena, double, solver->point_size);
    solver->grips = ARENA_NEW(arena, Grip, layout->contacts);
    solver->delassus = ARENA_NEW(arena, double, (rows * rows));
    solver->couplings = ARENA_NEW(arena, IndexPair, (rows * rows / 2 + 1));
    solver->supports = ARENA_NEW(arena, Support, rows);
    solver->last_in_column = ARENA_NEW(arena, const MobilityLink *, n);
    solver->links = ARENA_NEW(arena, MobilityLink, (rows * n));
    solver->written = ARENA_NEW(arena, Support, rows + 1);
    solver->last_met = ARENA_NEW(arena, size_t, rows);
    solver->problem.jacobian = solver->jacobian;
    solver->problem.mobility = solver->mobility;
    solver->coulomb = (CoulombProblem){.matrix = solver->delassus,
                                       .couplings = solver->couplings,
                                       .offset = solver->problem.offset,
                                       .scale = solver->problem.scale,
                                       .rows = ARENA_NEW(arena, CoulombRow, rows),
                                       .x = solver->problem.x};
    solver->at_rest = ARENA_NEW(arena, bool, rows);
    solver->mode_matrix = ARENA_NEW(arena, double, (rows * rows));
    solver->mode_swaps = ARENA_NEW(arena, size_t, rows);
    solver->old_mode = ARENA_NEW(arena, Mode, rows);
    solver->trial_mode = ARENA_NEW(arena, Mode, rows);
    for (size_t j = 0; solver->frictions && j < layout->frictions; j++)
        solver->frictions[j].load_slopes = ARENA_NEW(arena, double, rows);
    return !arena->failed;
}

static bool find_supports(ContactSolver *solver, const Expr *gradients)
{
    const size_t n = solver->layout.coordinates;
    size_t *columns = ARENA_NEW(&solver->arena, size_t, n);
    if (!columns)
        return false;
    for (size_t row = 0; row < solver->layout.rows; row++) {
        size_t count = 0;
        for (size_t i = 0; i < n; i++)
            if (gradients[row * n + i] != EXPR_ZERO)
                columns[count++] = i;
        solver->supports[row] =
            (Support){arena_duplicate(&solver->arena, columns, count, sizeof *columns), count};
    }
    for (size_t i = 0; i < n; i++)
        columns[i] = i;
    solver->whole = (Support){columns, n};
    return !solver->arena.failed;
}

static bool prepare(ContactSolver *solver, const Model *model, const double *parameters,
                    const KernelSpec *terms, Error *error)
{
    solver->description = &model->description;
    solver->layout = terms_layout(model);
    const TermLayout *layout = &solver->layout;
    solver->point_size = terms->argument_count;
    if (!allocate(solver) || !find_supports(solver, terms->results + layout->gradient))
        return error_no_memory(error);
    for (size_t i = 0; i < layout->rows; i++) {
        const ConstraintRow row = solver->rows[i] = row_at(solver->description, i);
        if (row.kind == ROW_SLIP) {
            solver->leaves_room[i] = true;
            if (terms->results[layout->static_slip + row.index] != EXPR_ZERO)
                solver->is_rough = solver->grips[row.contact].is_rough = true;
        } else if (row.kind == ROW_CONTACT)
            solver->leaves_room[i] =
                !solver->equalities && terms->results[layout->wall_rate + i] == EXPR_ZERO;
        else if (friction_is_on(model->graph, &model->description.frictions[row.index], parameters))
            solver->frictions[solver->friction_count++].row = &solver->rows[i];
    }
    for (size_t i = 0; i < layout->coordinates * layout->coordinates; i++)
        if (expr_symbol_kinds(terms->graph, terms->results[layout->mass + i]) &
            1u << SYMBOL_VELOCITY)
            solver->mass_varies = true;
    if (!(solver->kernel = kernel_build(terms, error)))
        return false;
    if (solver->equalities || !pile_terms_suit(layout, terms))
        return true;
    return pile_terms_start(&solver->pile_terms, layout, terms, solver->terms, error) &&
           ((solver->pile = pile_create(&solver->pile_terms, solver->rows)) ||
            error_no_memory(error));
}

ContactSolver *contact_solver_create(const Model *model, const double *parameters,
                                     const KernelSpec *terms, EqualitySolver *equalities,
                                     Error *error)
{
    ContactSolver *solver = calloc(1, sizeof *solver);
    if (solver)
        solver->equalities = equalities;
    if (solver ? prepare(solver, model, parameters, terms, error) : error_no_memory(error))
        return solver;
    contact_solver_destroy(solver);
    return NULL;
}

void contact_solver_destroy(ContactSolver *solver)
{
    if (!solver)
        return;
    kernel_destroy(solver->kernel);
    pile_destroy(solver->pile);
    pile_terms_free(&solver->pile_terms);
    coulomb_free(&solver->coulomb);
    arena_free(&solver->arena);
    free(solver);
}

Pile *contact_pile(const ContactSolver *solver)
{
    return solver->pile;
}

/* Without memory the terms stay as they were, and workspace_couple reports it. */
void workspace_use(ContactSolver *solver, size_t contact)
{
    if (solver->pile && !solver->in_use[contact]) {
        if (solver->evaluated_stamp != solver->pile_terms.stamp)
            pile_terms_move(&solver->pile_terms, solver->evaluated_point);
        solver->evaluated_stamp = solver->pile_terms.stamp;
        (void)pile_terms_evaluate_contact(&solver->pile_terms, contact);
    }
    solver->in_use[contact] = true;
}

void workspace_forget(const ContactSolver *solver)
{
    memset(solver->in_use, 0, solver->layout.contacts * sizeof *solver->in_use);
}

static void evaluate_pile(ContactSolver *solver, const double *point)
{
    PileTerms *terms = &solver->pile_terms;
    memcpy(solver->evaluated_point, point, solver->point_size * sizeof *point);
    pile_terms_move(terms, point);
    solver->evaluated_stamp = terms->stamp;
    pile_terms_evaluate_forces(terms);
    pile_terms_evaluate_gaps(terms);
    for (size_t i = 0; i < solver->layout.contacts; i++)
        if (solver->in_use[i])
            (void)pile_terms_evaluate_contact(terms, i);
}

void workspace_evaluate_all(ContactSolver *solver, const double *point)
{
    kernel_run(solver->kernel, point, solver->terms);
    pile_terms_forget(&solver->pile_terms);
    if (solver->equalities)
        equality_evaluate(solver->equalities, point);
}

void workspace_evaluate(ContactSolver *solver, const double *point)
{
    if (solver->pile)
        evaluate_pile(solver, point);
    else
        workspace_evaluate_all(solver, point);
}

void workspace_lock(ContactSolver *solver, const Mode *mode)
{
    memset(solver->locked, 0, solver->layout.coordinates * sizeof *solver->locked);
    for (size_t i = solver->layout.multipliers; mode && i < solver->layout.rows; i++)
        solver->locked[solver->rows[i].coordinate] |= mode_holds(mode[i]);
}

void workspace_add_row(ContactSolver *solver, size_t row, double offset, double scale)
{
    Complementarity *problem = &solver->problem;
    const size_t k = problem->size++;
    solver->in_hand[k] = &solver->rows[row];
    problem->solvable = (k == 0 || problem->solvable) && solver->leaves_room[row];
    problem->offset[k] = offset;
    problem->scale[k] = scale;
    problem->low[k] = 0;
    problem->high[k] = INFINITY;
}

static Support gradient_support(const ContactSolver *solver, size_t k)
{
    return solver->supports[solver->in_hand[k]->number];
}

/* A pile's masses are not coupled. */
static Support mobility_support(const ContactSolver *solver, size_t k)
{
    return solver->pile ? gradient_support(solver, k) : solver->whole;
}

double workspace_slope(const ContactSolver *solver, size_t row)
{
    const Support support = solver->supports[row];
    const double *gradient = workspace_gradient(solver, row);
    double slope = 0;
    for (const size_t *i = support.columns; i < support.columns + support.count; i++) {
        const double own = fabs(gradient[*i]) * solver->coordinate_units[*i].length;
        slope = own > slope ? own : slope;
    }
    return slope;
}

double workspace_rate(const ContactSolver *solver, size_t k, const double *motion)
{
    const Support support = gradient_support(solver, k);
    const double *gradient = solver->jacobian + k * solver->layout.coordinates;
    double rate = 0;
    for (const size_t *i = support.columns; i < support.columns + support.count; i++)
        rate += gradient[*i] * motion[*i];
    return rate;
}

/* Clears what the last problem has left in a row of the Jacobian and of the mobilities. */
static void reuse_row(ContactSolver *solver, size_t k, Support support)
{
    const Support old = solver->written[k];
    const size_t first = k * solver->layout.coordinates;
    for (size_t j = 0; j < old.count; j++)
        solver->jacobian[first + old.columns[j]] = solver->mobility[first + old.columns[j]] = 0;
    solver->written[k] = support;
}

/* Copies the gradients to the Jacobian, and to the mobilities as the loads that are to give them.
 */
static bool fill_jacobian(ContactSolver *solver, Error *error)
{
    const size_t n = solver->layout.coordinates;
    for (size_t k = 0; k < solver->problem.size; k++) {
        const ConstraintRow *row = solver->in_hand[k];
        const Support support = gradient_support(solver, k);
        const double *gradient = workspace_gradient(solver, row->number);
        double *entries = solver->jacobian + k * n;
        reuse_row(solver, k, mobility_support(solver, k));
        for (const size_t *i = support.columns; i < support.columns + support.count; i++)
            solver->mobility[k * n + *i] = entries[*i] = solver->locked[*i] ? 0 : gradient[*i];
        if (!isfinite(workspace_rate(solver, k, entries) + solver->problem.offset[k]))
            return error_set(error, ERROR_FAILED, "the %s \"%s\" has no direction here",
                             row->traits->noun, row->name);
    }
    return true;
}

/* Turns the rows and the load in `mobility` into motions. Only the model's own forces come with the
 * accelerations that the constraints call for. */
static bool solve_mass(ContactSolver *solver, bool loaded_by_forces)
{
    const size_t n = solver->layout.coordinates, count = solver->problem.size;
    if (solver->equalities) {
        if (!equality_prepare(solver->equalities, solver->locked))
            return false;
        for (size_t k = 0; k <= count; k++)
            solver->drive_work[k] = equality_move(
                solver->equalities, k == count && loaded_by_forces, solver->mobility + k * n);
        return true;
    }
    if (solver->pile) {
        for (size_t k = 0; k <= count; k++) {
            const Support support = k < count ? gradient_support(solver, k) : solver->whole;
            for (const size_t *i = support.columns; i < support.columns + support.count; i++)
                solver->mobility[k * n + *i] *= solver->pile_terms.inverse_masses[*i];
        }
        return true;
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            solver->mass[i * n + j] = solver->locked[i] || solver->locked[j]
                                          ? i == j
                                          : solver->terms[solver->layout.mass + i * n + j];
    return linear_solve(solver->mass, n, solver->swaps, solver->mobility, count + 1);
}

bool workspace_couple(ContactSolver *solver, const double *load, Error *error)
{
    const size_t n = solver->layout.coordinates, count = solver->problem.size;
    if (solver->pile_terms.arena.failed)
        return error_no_memory(error);
    if (!fill_jacobian(solver, error))
        return false;
    reuse_row(solver, count, solver->whole);
    for (size_t i = 0; i < n; i++)
        solver->mobility[count * n + i] = load ? load[i] : 0;
    if (!solve_mass(solver, load == solver->terms + solver->layout.force))
        return error_set(error, ERROR_FAILED, "the mass matrix is singular");
    return true;
}

/* Works out a row up to the diagonal, from the mobilities that are linked so far, and mirrors it.
 */
static void form_row(ContactSolver *solver, size_t i)
{
    const size_t count = solver->problem.size;
    const Support support = gradient_support(solver, i);
    const double *gradient = solver->jacobian + i * solver->layout.coordinates;
    double *entries = solver->delassus + i * count;
    size_t *last_met = solver->last_met;
    IndexPair *const first = solver->couplings + solver->coulomb.coupling_count, *end = first;
    last_met[i] = i;
    for (size_t k = 0; k < support.count; k++) {
        const double entry = gradient[support.columns[k]];
        for (const MobilityLink *link = solver->last_in_column[support.columns[k]]; link;
             link = link->earlier) {
            entries[link->row] += entry * link->value;
            *end = (IndexPair){i, link->row};
            end += last_met[link->row] != i;
            last_met[link->row] = i;
        }
    }
    for (const IndexPair *at = first; at < end; at++)
        solver->delassus[at->column * count + i] = entries[at->column];
    solver->coulomb.coupling_count += (size_t)(end - first);
}

static void clear_delassus(ContactSolver *solver)
{
    const size_t size = solver->coulomb.size;
    for (size_t i = 0; i < size; i++)
        solver->delassus[i * size + i] = 0;
    for (size_t k = 0; k < solver->coulomb.coupling_count; k++) {
        const IndexPair at = solver->couplings[k];
        solver->delassus[at.row * size + at.column] = solver->delassus[at.column * size + at.row] =
            0;
    }
    solver->coulomb.coupling_count = 0;
}

void workspace_form_delassus(ContactSolver *solver)
{
    const size_t n = solver->layout.coordinates, count = solver->problem.size;
    clear_delassus(solver);
    solver->coulomb.size = count;
    for (size_t column = 0; column < n; column++)
        solver->last_in_column[column] = NULL;
    MobilityLink *link = solver->links;
    for (size_t i = 0; i < count; i++) {
        const Support support = mobility_support(solver, i);
        for (size_t k = 0; k < support.count; k++, link++) {
            const size_t column = support.columns[k];
            *link =
                (MobilityLink){i, solver->mobility[i * n + column], solver->last_in_column[column]};
            solver->last_in_column[column] = link;
        }
        form_row(solver, i);
    }
}

void workspace_move(ContactSolver *solver)
{
    Complementarity *problem = &solver->problem;
    const size_t n = solver->layout.coordinates;
    memset(problem->motion, 0, n * sizeof *problem->motion);
    memset(problem->motion_size, 0, n * sizeof *problem->motion_size);
    for (size_t k = 0; k < problem->size; k++) {
        const Support support = mobility_support(solver, k);
        for (size_t j = 0; problem->x[k] != 0 && j < support.count; j++) {
            const size_t i = support.columns[j];
            problem->motion[i] += problem->x[k] * solver->mobility[k * n + i];
            problem->motion_size[i] += fabs(problem->x[k] * solver->mobility[k * n + i]);
        }
    }
}

/* Few of a pile's contacts change at a time, so it pivots from the guess that all of them hold. */
static bool solve_from_guess(ContactSolver *solver, const Mode *guess)
{
    Complementarity *problem = &solver->problem;
    workspace_form_delassus(solver);
    for (size_t k = 0; k < problem->size; k++) {
        const ConstraintRow *row = solver->in_hand[k];
        if (row->kind == ROW_CONTACT)
            solver->grips[row->contact].unknown = k;
        const bool held = guess && mode_holds(guess[row->number]);
        solver->coulomb.rows[k] = (CoulombRow){.law = LAW_NORMAL,
                                               .normal = solver->grips[row->contact].unknown,
                                               .pulls = problem->low[k] < 0,
                                               .status = BASIC,
                                               .rank = held                       ? 0
                                                       : row->kind == ROW_CONTACT ? 1
                                                                                  : 2};
    }
    if (!coulomb_solve_near_guess(&solver->coulomb))
        return false;
    for (size_t k = 0; k < problem->size; k++)
        problem->status[k] = solver->coulomb.rows[k].status;
    workspace_move(solver);
    return true;
}

bool workspace_solve(ContactSolver *solver, const Mode *guess)
{
    if (solver->pile && solver->layout.contacts && solve_from_guess(solver, guess))
        return true;
    return complementarity_solve(&solver->problem);
}

void workspace_add_motion(const ContactSolver *solver, double *motion)
{
    if (solver->problem.size)
        linear_add_scaled(motion, 1, solver->problem.motion, solver->layout.coordinates);
}

bool workspace_fail_infeasible(const ContactSolver *solver, Error *error)
{
    size_t worst = 0;
    for (size_t k = 1; k < solver->problem.size && solver->in_hand[k]->kind == ROW_CONTACT; k++)
        if (complementarity_residual(&solver->problem, k) <
            complementarity_residual(&solver->problem, worst))
            worst = k;
    const ConstraintRow *row = solver->in_hand[worst];
    if (row->kind == ROW_FRICTION)
        return error_set(error, ERROR_FAILED, "the friction has no solution");
    return error_set(error, ERROR_FAILED, "no motion can keep the %s \"%s\": there is no room",
                     row->traits->noun, row->name);
}
