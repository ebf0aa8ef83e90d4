#include "draw/reactions.h"

#include <string.h>

#include "expr/calculus.h"

enum { MAX_ARROWS = 10 }; /* more would hide the mechanism */

/* Its column, or else the readout's extra of its index if the constraints alone can give that. */
static Expr multiplier(const Figures *figures, size_t row)
{
    const Description *description = &figures->model->description;
    const Expr symbol = expr_symbol(figures->graph, SYMBOL_MULTIPLIER, row);
    for (size_t i = 0; description->constraints[row].column && i < description->output_count; i++) {
        if (description->outputs[i].value == symbol)
            return expr_symbol(figures->graph, SYMBOL_OUTPUT, i);
    }
    const size_t others =
        description->contact_count + description->friction_count + description->input_count;
    return others ? EXPR_ZERO : expr_symbol(figures->graph, SYMBOL_AUXILIARY, row);
}

static bool is_drawn(const Figures *figures, Expr force)
{
    for (size_t f = 0; force != EXPR_ZERO && f < figures->count; f++) {
        const Figure *figure = &figures->all[f];
        const Value *load = &figure->slots[figure->kind == DRAW_ARROW ? SLOT_VECTOR : SLOT_AMOUNT];
        for (size_t i = 0; i < load->size; i++) {
            if (expr_depends_on(figures->graph, load->component[i], force))
                return true;
        }
    }
    return false;
}

static void add_arrow(Figures *figures, Value at, Value force)
{
    bool is_zero = true;
    for (size_t i = 0; i < force.size; i++)
        is_zero &= force.component[i] == EXPR_ZERO;
    if (!is_zero)
        figures_add(figures, (Figure){.kind = DRAW_ARROW,
                                      .label = "",
                                      .slots = {[SLOT_AT] = at, [SLOT_VECTOR] = force}});
}

static bool joins_points(const Constraint *constraint)
{
    return constraint->size > 1 && !constraint->on_velocities;
}

static void add_at_joints(Figures *figures)
{
    const Description *description = &figures->model->description;
    for (size_t row = 0; row < description->constraint_count;) {
        const Constraint *first = &description->constraints[row];
        if (!joins_points(first)) {
            row++;
            continue;
        }
        Value at = {.size = first->size}, force = at;
        for (size_t i = 0; i < first->size; i++, row++) {
            at.component[i] = first[i].left;
            force.component[i] = multiplier(figures, row);
        }
        if (at.size == 2 || figures->is_3d)
            add_arrow(figures, at, force);
    }
}

static void sum_on_coordinates(const Figures *figures, Expr *forces)
{
    const Model *model = figures->model;
    for (size_t i = 0; i < model->description.coordinate_count; i++)
        forces[i] = EXPR_ZERO;
    for (size_t row = 0; row < model->description.constraint_count; row++) {
        const SparseRow gradient = model->constraints[row].gradient;
        if (joins_points(&model->description.constraints[row]))
            continue;
        const Expr size = multiplier(figures, row);
        for (size_t k = 0; k < gradient.count; k++) {
            Expr *sum = &forces[gradient.columns[k]];
            *sum = expr_add_dot(figures->graph, *sum, &size, &gradient.values[k], 1);
        }
    }
}

/* Each coordinate's force is shown once, on the first point that it moves. */
static void add_at_point(Figures *figures, Value at, Expr *forces, Arena *arena)
{
    SparseRow slopes[3];
    Value force = {.size = at.size};
    expr_jacobian(figures->graph, at.component, at.size, SYMBOL_COORDINATE, JACOBIAN_WHOLE, arena,
                  slopes);
    for (size_t i = 0; i < at.size; i++) {
        force.component[i] = EXPR_ZERO;
        for (size_t k = 0; k < slopes[i].count && force.component[i] == EXPR_ZERO; k++) {
            double slope;
            if (!expr_is_constant(figures->graph, slopes[i].values[k], &slope) || fabs(slope) != 1)
                continue;
            Expr *own = &forces[slopes[i].columns[k]];
            force.component[i] = expr_mul(figures->graph, slopes[i].values[k], *own);
            *own = EXPR_ZERO;
        }
    }
    add_arrow(figures, at, force);
}

static void add_at_figures(Figures *figures)
{
    const size_t count = figures->count;
    Arena arena = {0};
    Expr *forces = ARENA_NEW(&arena, Expr, figures->model->description.coordinate_count);
    if (!arena.failed)
        sum_on_coordinates(figures, forces);
    for (size_t f = 0; f < count && !arena.failed; f++) {
        if (figure_is_body(&figures->all[f]))
            add_at_point(figures, figures->all[f].slots[SLOT_AT], forces, &arena);
    }
    for (size_t f = 0; f < count && !arena.failed; f++) {
        for (ShapeSlot end = SLOT_AT; figures->all[f].kind == DRAW_ROD && end <= SLOT_TO; end++)
            add_at_point(figures, figures->all[f].slots[end], forces, &arena);
    }
    figures->failed |= arena.failed;
    arena_free(&arena);
}

/* Evenly, counting back from the last, which is the loose end of a chain. */
static void thin_out(Figures *figures, size_t first)
{
    const size_t count = figures->count - first, stride = (count + MAX_ARROWS - 1) / MAX_ARROWS;
    figures->count = first;
    for (size_t i = 0; i < count; i++) {
        if ((count - 1 - i) % stride == 0)
            figures->all[figures->count++] = figures->all[first + i];
    }
}

void reactions_add(Figures *figures)
{
    const Description *description = &figures->model->description;
    if (description->constraint_count == description->orientation_count)
        return;
    for (size_t row = 0; row < description->constraint_count; row++) {
        if (description->constraints[row].column && is_drawn(figures, multiplier(figures, row)))
            return;
    }
    const size_t first = figures->count;
    add_at_joints(figures);
    add_at_figures(figures);
    thin_out(figures, first);
}
