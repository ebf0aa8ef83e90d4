#include "contact/slip_equations.h"

/* Far below the square of any slip that can be told from zero. It keeps 0/0 out of a direction. */
static const double NO_SLIP_SQUARED = 1e-200;

static Expr slip_of(const SlipEquations *e, size_t row)
{
    return e->terms[e->layout->rate + row];
}

static Expr times(const SlipEquations *e, double factor, Expr expr)
{
    return expr_mul(e->graph, expr_constant(e->graph, factor), expr);
}

static Expr length_of(const SlipEquations *e, Expr a, Expr b)
{
    Graph *graph = e->graph;
    return expr_unary(graph, OP_SQRT,
                      expr_add(graph, expr_mul(graph, a, a), expr_mul(graph, b, b)));
}

/* The direction of a round cone's slip, by way of its slope from the leading row. Unlike s/|s|,
 * this goes on smoothly where the slip passes through zero, so that a step can find the stop. */
static Expr direction_by_slope(const SlipEquations *e, const ConstraintRow *row)
{
    Graph *graph = e->graph;
    const bool leads = mode_direction(e->mode[row->number]) != 0;
    const size_t leader = leads ? row->number : row->partner;
    const Expr along = slip_of(e, leader), across = slip_of(e, leads ? row->partner : row->number);
    const Expr slope = expr_div(
        graph, expr_mul(graph, across, along),
        expr_add(graph, expr_mul(graph, along, along), expr_constant(graph, NO_SLIP_SQUARED)));
    return times(e, mode_direction(e->mode[leader]),
                 expr_div(graph, leads ? EXPR_ONE : slope, length_of(e, EXPR_ONE, slope)));
}

static Expr seeded_slip(const SlipEquations *e, size_t row)
{
    return expr_add(e->graph, slip_of(e, row), expr_constant(e->graph, e->mode[row].share));
}

static Expr direction_of(const SlipEquations *e, const ConstraintRow *row)
{
    const Mode mode = e->mode[row->number];
    if (row->partner == row->number)
        return expr_constant(e->graph, mode_direction(mode));
    if (mode.state != ROW_BREAKS_AWAY)
        return direction_by_slope(e, row);
    const Expr own = seeded_slip(e, row->number);
    return expr_div(e->graph, own, length_of(e, own, seeded_slip(e, row->partner)));
}

Expr slip_force_ratio(const SlipEquations *e, const ConstraintRow *row)
{
    const Mode mode = e->mode[row->number];
    if (mode.state == ROW_LEANS)
        return times(e, mode.share, e->terms[e->layout->static_slip + row->index]);
    if (!mode_slides(mode))
        return EXPR_ZERO;
    return expr_neg(e->graph, expr_mul(e->graph, e->terms[e->layout->kinetic_slip + row->index],
                                       direction_of(e, row)));
}

static Expr least_slip(const SlipEquations *e, size_t row)
{
    return expr_constant(e->graph, LEAN_FLOOR * (e->units ? e->units[row].speed : 1));
}

Expr lean_guard(const SlipEquations *e, size_t row)
{
    Graph *graph = e->graph;
    const size_t n = e->layout->coordinates;
    Expr size = expr_unary(graph, OP_ABS, e->terms[e->layout->wall_rate + row]);
    for (size_t i = 0; i < n; i++) {
        const Expr entry = e->terms[e->layout->gradient + row * n + i];
        if (entry == EXPR_ZERO)
            continue;
        const Expr part = expr_mul(graph, entry, expr_symbol(graph, SYMBOL_VELOCITY, i));
        size = expr_add(graph, size, expr_unary(graph, OP_ABS, part));
    }
    const Expr margin = expr_add(graph, times(e, LEAN_SHARE, size), least_slip(e, row));
    return expr_sub(graph, margin, expr_unary(graph, OP_ABS, slip_of(e, row)));
}

/* A round cone's two rows watch one side each of the wedge about the leading row; while it breaks
 * away, one watches for a stop, and the other for the slip to outgrow its seed. The wedge's tip
 * is cut off, since the direction turns ever faster there, and steps may never reach it. */
static Expr sliding_guard(const SlipEquations *e, const ConstraintRow *row)
{
    Graph *graph = e->graph;
    const Mode mode = e->mode[row->number], its = e->mode[row->partner];
    const Expr own = slip_of(e, row->number), other = slip_of(e, row->partner);
    if (row->partner == row->number)
        return times(e, mode_direction(mode), own);
    if (mode.state == ROW_SLIDES_ACROSS)
        return expr_add(graph, times(e, 2 * mode_direction(its), other), own);
    if (mode.state != ROW_BREAKS_AWAY)
        return expr_sub(graph, times(e, 2 * mode_direction(mode), own),
                        expr_add(graph, other, least_slip(e, row->number)));
    const double seed = hypot(mode.share, its.share);
    if (row->number > row->partner)
        return expr_sub(graph, expr_constant(graph, 2 * seed), length_of(e, own, other));
    const Expr along =
        expr_add(graph, times(e, mode.share / seed, own), times(e, its.share / seed, other));
    return expr_add(graph, along, expr_constant(graph, SEED_OVERSHOOT * seed));
}

void slip_guards(const SlipEquations *e, const ConstraintRow *row, const Expr *forces, Expr *guards)
{
    Graph *graph = e->graph;
    const Mode mode = e->mode[row->number];
    if (mode.state == ROW_LEANS)
        guards[row_guard(row, GUARD_SLIP)] = lean_guard(e, row->number);
    if (mode_slides(mode))
        guards[row_guard(row, GUARD_SLIP)] = sliding_guard(e, row);
    if (!mode_holds(mode) || (row->partner < row->number && mode_holds(e->mode[row->partner])))
        return;
    const Expr limit =
        expr_mul(graph, e->terms[e->layout->static_slip + row->index], forces[row->contact]);
    const Expr size = row->partner == row->number
                          ? expr_unary(graph, OP_ABS, forces[row->number])
                          : length_of(e, forces[row->number], forces[row->partner]);
    guards[row_guard(row, GUARD_CONE)] = expr_sub(graph, limit, size);
}
