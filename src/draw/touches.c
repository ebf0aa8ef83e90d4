#include "draw/touches.h"

#include <stdlib.h>

/* A quantity counts as zero below this share of the terms that make it up. */
static const double NEGLIGIBLE = 1e-8;

/* What the readout gives for each contact. All but the first are sizes over their scales. */
enum { ROUGHNESS, GAP, GAP_RATE, SLIP, TOUCH_VALUES };

/* What a row would come to if each of its symbols were greater by the mechanism's size, and none of
 * its terms cancelled. */
static Expr scale_of(Graph *graph, const Model *model, SparseRow gradient, SymbolKind kind)
{
    Expr scale = EXPR_ZERO;
    for (size_t k = 0; k < gradient.count; k++) {
        const size_t i = gradient.columns[k];
        const Expr unit = model->description.variables[i].is_angle
                              ? EXPR_ONE
                              : expr_symbol(graph, SYMBOL_AUXILIARY, 0);
        const Expr size =
            expr_add(graph, unit, expr_unary(graph, OP_ABS, expr_symbol(graph, kind, i)));
        const Expr slope = expr_unary(graph, OP_ABS, gradient.values[k]);
        scale = expr_add_dot(graph, scale, &slope, &size, 1);
    }
    return scale;
}

static Expr share_of(Graph *graph, Expr value, Expr scale)
{
    return expr_div(graph, expr_unary(graph, OP_ABS, value), scale);
}

static void express(Graph *graph, const Model *model, size_t index, Expr *values)
{
    const Contact *contact = &model->description.contacts[index];
    const ContactTerms *terms = &model->contacts[index];
    values[ROUGHNESS] = expr_add(graph, contact->static_coefficient, contact->sliding_coefficient);
    values[GAP] =
        share_of(graph, terms->gap, scale_of(graph, model, terms->nonzeros, SYMBOL_COORDINATE));
    values[GAP_RATE] =
        share_of(graph, terms->rate, scale_of(graph, model, terms->nonzeros, SYMBOL_VELOCITY));
    values[SLIP] = EXPR_ZERO;
    for (size_t i = 0; i < contact->slip.size; i++) {
        const RowTerms *slip = &model->slips[2 * index + i];
        const Expr scale = scale_of(graph, model, slip->gradient, SYMBOL_VELOCITY);
        if (scale != EXPR_ZERO)
            values[SLIP] = expr_add(graph, values[SLIP], share_of(graph, slip->rate, scale));
    }
}

bool touches_build(Touches *touches, const Model *model, Error *error)
{
    const size_t count = model->description.contact_count;
    bool is_rough = false;
    for (size_t c = 0; c < count; c++)
        is_rough |= model->description.contacts[c].slip.size > 0;
    *touches = (Touches){.model = model, .all = calloc(count + 1, sizeof *touches->all)};
    if (!touches->all)
        return error_no_memory(error);
    if (!is_rough)
        return true;
    Graph *graph = graph_fork(model->graph);
    Expr *exprs = calloc(count * TOUCH_VALUES, sizeof *exprs);
    if (graph && exprs) {
        for (size_t c = 0; c < count; c++)
            express(graph, model, c, exprs + c * TOUCH_VALUES);
        touches->readout = readout_create(model, graph, exprs, count * TOUCH_VALUES, 1, error);
    } else {
        (void)error_no_memory(error);
    }
    free(exprs);
    graph_destroy(graph);
    return touches->readout != NULL;
}

void touches_free(Touches *touches)
{
    readout_destroy(touches->readout);
    free(touches->all);
    *touches = (Touches){0};
}

void touches_update(Touches *touches, const double *parameters, const double *row, double length)
{
    if (!touches->readout)
        return;
    const Description *description = &touches->model->description;
    readout_set_parameters(touches->readout, parameters);
    readout_set_row(touches->readout, row);
    readout_extras(touches->readout)[0] = length;
    const double *values = readout_run(touches->readout);
    for (size_t c = 0; c < description->contact_count; c++, values += TOUCH_VALUES) {
        if (values[ROUGHNESS] > 0 && values[GAP] < NEGLIGIBLE && values[GAP_RATE] < NEGLIGIBLE)
            touches->all[c] = values[SLIP] < NEGLIGIBLE ? TOUCH_STUCK : TOUCH_SLIDING;
        else
            touches->all[c] = TOUCH_NONE;
    }
}

TouchStyle touch_style(Touch touch)
{
    static const TouchStyle styles[TOUCH_KINDS] = {[TOUCH_NONE] = {"", ' ', INK_TEXT},
                                                   [TOUCH_STUCK] = {"stuck", 'x', INK_FLASH},
                                                   [TOUCH_SLIDING] = {"sliding", '~', INK_SPRING}};
    return styles[touch];
}
