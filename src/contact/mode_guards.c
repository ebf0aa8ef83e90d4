#include "contact/mode_guards.h"

#include "mechanics/solve.h"

/* A load grows as 1 / pivot. Stopping this far short of zero names the paradox before the steps
 * collapse. */
static const double SMALLEST_LOAD_PIVOT = 1e-4;

static const Expr *gradient(const SlipEquations *equations, size_t row)
{
    return equations->terms + equations->layout->gradient + row * equations->layout->coordinates;
}

static Expr short_of_zero(Graph *graph, Expr pivot)
{
    return pivot == EXPR_NONE ? EXPR_ONE
                              : expr_sub(graph, pivot, expr_constant(graph, SMALLEST_LOAD_PIVOT));
}

/* An open gap is judged where the projection onto the resting contacts will put it. Otherwise a
 * redundant contact, like the fourth leg of a table, would fire on the method's error. */
static Expr guard_contact(const SlipEquations *equations, const ModeSolution *solution, size_t i)
{
    const TermLayout *layout = equations->layout;
    if (equations->mode[i].state == ROW_LEANS)
        return lean_guard(equations, i);
    if (mode_holds(equations->mode[i]))
        return solution->forces[i];
    return expr_add_dot(equations->graph, equations->terms[layout->gap + i], gradient(equations, i),
                        solution->correction, layout->coordinates);
}

static void guard_slip(const SlipEquations *equations, const ModeSolution *solution,
                       const ConstraintRow *row, Expr *guards)
{
    slip_guards(equations, row, solution->forces, guards);
    if (row->partner >= row->number && mode_slides(equations->mode[row->number]))
        guards[row_guard(row, GUARD_JAM)] =
            short_of_zero(equations->graph, solution->mobility_shares[row->contact]);
}

static void guard_stuck(const SlipEquations *equations, const ModeSolution *solution,
                        const ConstraintRow *row, Expr *guards)
{
    Graph *graph = equations->graph;
    const TermLayout *layout = equations->layout;
    const Expr *terms = equations->terms;
    const size_t n = layout->coordinates, coordinate = row->coordinate;
    const Expr *inertia = terms + layout->mass + coordinate * n;
    Expr push = expr_sub(graph, terms[layout->force + coordinate],
                         expr_add_dot(graph, EXPR_ZERO, inertia, solution->accelerations, n));
    if (solution->constraint_loads)
        push = expr_add(graph, push, solution->constraint_loads[coordinate]);
    for (size_t i = 0; i < layout->multipliers; i++)
        push =
            expr_add_dot(graph, push, solution->forces + i, gradient(equations, i) + coordinate, 1);

    Expr limit = EXPR_ZERO;
    for (size_t j = 0; j < layout->frictions; j++)
        if (solution->rows[layout->multipliers + j].coordinate == coordinate) {
            const Expr load = expr_unary(graph, OP_ABS, solution->loads[j]);
            limit = expr_add_dot(graph, limit, &load, terms + layout->static_coefficient + j, 1);
        }
    guards[row_guard(row, GUARD_FORWARDS)] = expr_sub(graph, limit, push);
    guards[row_guard(row, GUARD_BACKWARDS)] = expr_add(graph, limit, push);
}

static void guard_sliding(const SlipEquations *equations, const ModeSolution *solution,
                          const ConstraintRow *row, Expr *guards)
{
    Graph *graph = equations->graph;
    const Mode mode = equations->mode[row->number];
    guards[row_guard(row, GUARD_SPEED)] =
        signed_by(graph, mode_direction(mode), solution->velocities[row->coordinate]);
    guards[row_guard(row, GUARD_LOAD)] =
        signed_by(graph, mode.load_sign, solution->loads[row->index]);
    guards[row_guard(row, GUARD_SOLVABLE)] = short_of_zero(graph, solution->load_determinant);
    if (solution->flipped_determinants[row->index] != EXPR_NONE)
        guards[row_guard(row, GUARD_UNIQUE)] = solution->flipped_determinants[row->index];
}

void mode_guards(const SlipEquations *equations, const ModeSolution *solution, Expr *guards)
{
    for (size_t i = 0; i < equations->layout->guards; i++)
        guards[i] = EXPR_ONE;
    for (size_t i = 0; i < equations->layout->rows; i++) {
        const ConstraintRow *row = &solution->rows[i];
        if (row->kind == ROW_CONTACT)
            guards[row_guard(row, GUARD_CONTACT)] = guard_contact(equations, solution, i);
        else if (row->kind == ROW_SLIP)
            guard_slip(equations, solution, row, guards);
        else if (mode_holds(equations->mode[i]))
            guard_stuck(equations, solution, row, guards);
        else if (mode_direction(equations->mode[i]))
            guard_sliding(equations, solution, row, guards);
    }
}
