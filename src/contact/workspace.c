#include "contact/workspace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "contact/mode_choice.h"
#include "expr/calculus.h"

static bool allocate(ContactSolver *solver)
{
    const TermLayout *layout = &solver->layout;
    const size_t n = layout->coordinates, rows = layout->contacts + layout->frictions;
    Arena *arena = &solver->arena;
    solver->has_friction = ARENA_NEW(arena, bool, layout->frictions);
    solver->wall_moves = ARENA_NEW(arena, bool, layout->contacts);
    solver->terms = ARENA_NEW(arena, double, layout->count);
    solver->locked = ARENA_NEW(arena, bool, n);
    solver->rows = ARENA_NEW(arena, size_t, rows);
    complementarity_allocate(&solver->problem, arena, rows);
    solver->jacobian = ARENA_NEW(arena, double, (rows * n));
    solver->mobility = ARENA_NEW(arena, double, (rows + 1) * n);
    solver->mass = ARENA_NEW(arena, double, (n * n));
    solver->swaps = ARENA_NEW(arena, size_t, n);
    solver->touching = ARENA_NEW(arena, bool, layout->contacts);
    solver->vectors = ARENA_NEW(arena, double, (WORKSPACE_VECTORS * n));
    solver->impulses = ARENA_NEW(arena, double, rows);
    solver->old_mode = ARENA_NEW(arena, Mode, mode_size(layout));
    solver->choice = choice_allocate(arena, layout);
    return !arena->failed;
}

static bool prepare(ContactSolver *solver, const Model *model, const KernelSpec *terms,
                    Error *error)
{
    solver->description = &model->description;
    solver->layout = terms_layout(model);
    const TermLayout *layout = &solver->layout;
    if (!allocate(solver))
        return error_no_memory(error);
    for (size_t i = 0; i < layout->contacts; i++)
        solver->wall_moves[i] = terms->results[layout->wall_rate + i] != EXPR_ZERO;
    for (size_t j = 0; j < layout->frictions; j++)
        solver->has_friction[j] = terms->results[layout->static_coefficient + j] != EXPR_ZERO ||
                                  terms->results[layout->kinetic_coefficient + j] != EXPR_ZERO;
    for (size_t i = 0; i < layout->coordinates * layout->coordinates; i++)
        if (expr_symbol_kinds(terms->graph, terms->results[layout->mass + i]) &
            1u << SYMBOL_VELOCITY)
            solver->mass_varies = true;
    solver->kernel = kernel_build(terms, error);
    return solver->kernel != NULL;
}

ContactSolver *contact_solver_create(const Model *model, const KernelSpec *terms, Error *error)
{
    ContactSolver *solver = calloc(1, sizeof *solver);
    if (solver ? prepare(solver, model, terms, error) : error_no_memory(error))
        return solver;
    contact_solver_destroy(solver);
    return NULL;
}

void contact_solver_destroy(ContactSolver *solver)
{
    if (!solver)
        return;
    kernel_destroy(solver->kernel);
    arena_free(&solver->arena);
    free(solver);
}

void workspace_evaluate(ContactSolver *solver, const double *point)
{
    kernel_run(solver->kernel, point, solver->terms);
}

void workspace_lock(ContactSolver *solver, const Mode *mode)
{
    memset(solver->locked, 0, solver->layout.coordinates * sizeof *solver->locked);
    for (size_t j = 0; mode && j < solver->layout.frictions; j++)
        if (mode_sticks(&solver->layout, mode, j))
            solver->locked[solver->description->frictions[j].coordinate] = true;
}

void workspace_add_row(ContactSolver *solver, size_t constraint, double offset, double scale)
{
    Complementarity *problem = &solver->problem;
    const size_t row = problem->size++;
    solver->rows[row] = constraint;
    /* Only a wall that moves can leave no room. */
    problem->solvable = (row == 0 || problem->solvable) && constraint < solver->layout.contacts &&
                        !solver->wall_moves[constraint];
    problem->offset[row] = offset;
    problem->scale[row] = scale;
    problem->low[row] = 0;
    problem->high[row] = INFINITY;
}

static bool fill_jacobian(ContactSolver *solver, Error *error)
{
    const size_t n = solver->layout.coordinates, contacts = solver->layout.contacts;
    for (size_t row = 0; row < solver->problem.size; row++) {
        const size_t constraint = solver->rows[row];
        double *entries = solver->jacobian + row * n;
        for (size_t i = 0; i < n; i++) {
            if (solver->locked[i])
                entries[i] = 0;
            else if (constraint < contacts)
                entries[i] = workspace_gradient(solver, constraint)[i];
            else
                entries[i] = i == solver->description->frictions[constraint - contacts].coordinate;
        }
        if (constraint < contacts &&
            !isfinite(linear_dot(entries, entries, n) + solver->problem.offset[row]))
            return error_set(error, ERROR_FAILED, "the contact \"%s\" has no direction here",
                             solver->description->contacts[constraint].label.name);
    }
    return true;
}

bool workspace_couple(ContactSolver *solver, const double *load, Error *error)
{
    const size_t n = solver->layout.coordinates, count = solver->problem.size;
    if (!fill_jacobian(solver, error))
        return false;
    memcpy(solver->mobility, solver->jacobian, count * n * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        solver->mobility[count * n + i] = load ? load[i] : 0;
        for (size_t j = 0; j < n; j++)
            solver->mass[i * n + j] = solver->locked[i] || solver->locked[j]
                                          ? i == j
                                          : solver->terms[solver->layout.mass + i * n + j];
    }
    if (!linear_solve(solver->mass, n, solver->swaps, solver->mobility, count + 1))
        return error_set(error, ERROR_FAILED, "the mass matrix is singular");
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            solver->problem.matrix[i * count + j] = solver->problem.matrix[j * count + i] =
                linear_dot(solver->jacobian + i * n, solver->mobility + j * n, n);
    return true;
}

void workspace_add_motion(const ContactSolver *solver, double *motion)
{
    const size_t n = solver->layout.coordinates;
    for (size_t row = 0; row < solver->problem.size; row++)
        linear_add_scaled(motion, solver->problem.x[row], solver->mobility + row * n, n);
}

bool workspace_fail_infeasible(const ContactSolver *solver, Error *error)
{
    size_t worst = 0;
    for (size_t row = 1; row < solver->problem.size && solver->rows[row] < solver->layout.contacts;
         row++)
        if (complementarity_residual(&solver->problem, row) <
            complementarity_residual(&solver->problem, worst))
            worst = row;
    if (solver->rows[worst] >= solver->layout.contacts)
        return error_set(error, ERROR_FAILED, "the friction has no solution");
    return error_set(error, ERROR_FAILED, "no motion can keep the contact \"%s\": there is no room",
                     solver->description->contacts[solver->rows[worst]].label.name);
}
