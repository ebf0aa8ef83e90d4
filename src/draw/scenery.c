#include "draw/scenery.h"

#include "draw/particles.h"
#include "draw/reactions.h"

enum { MAX_ALIKE = 4 }; /* bodies of a kind that can be told apart in one colour */

static void add_declared(Figures *figures)
{
    const Description *description = &figures->model->description;
    Value last_bob = {0};
    for (size_t i = 0; i < description->drawing_count; i++) {
        const Drawing *drawing = &description->drawings[i];
        Figure figure = {.kind = (ShapeKind)(drawing->shape - shapes),
                         .label = drawing->label.description,
                         .contacts_before = drawing->contacts_before};
        for (size_t o = 0; o < SHAPE_MAX_OPTIONS && drawing->shape->options[o].name; o++)
            figure.slots[drawing->shape->options[o].slot] = drawing->options[o];
        last_bob = figure.kind == DRAW_BOB ? figure.slots[SLOT_AT] : last_bob;
        figures_add(figures, figure);
    }
    if (last_bob.size && !figures_find(figures, DRAW_TRAIL))
        figures_add_plain(figures, DRAW_TRAIL, last_bob, (Value){0});
}

/* The first coordinate against its velocity; without one, the first state against the last, or
 * against the time if it is alone. */
static void add_portrait(Figures *figures)
{
    const Description *description = &figures->model->description;
    const size_t state = columns_of(figures->model).state;
    const size_t second = description->coordinate_count ? description->coordinate_count
                                                        : description->variable_count - 1;
    const Value at = {2,
                      .component = {second ? description->variables[0].symbol : description->time,
                                    description->variables[second].symbol}};
    figures->portrait_columns[0] = second ? state : 0;
    figures->portrait_columns[1] = state + second;
    figures->is_3d = false;
    figures->is_portrait = true;
    figures_add_plain(figures, DRAW_TRAIL, at, (Value){0});
}

/* A box for each orientation, side by side. */
static void add_attitudes(Figures *figures)
{
    const Description *description = &figures->model->description;
    Graph *graph = figures->graph;
    const Value sides = {3,
                         .component = {expr_constant(graph, 3), expr_constant(graph, 2), EXPR_ONE}};
    for (size_t i = 0; i < description->orientation_count; i++) {
        const Value at = {
            3, .component = {EXPR_ZERO, expr_constant(graph, 4.0 * (double)i), EXPR_ZERO}};
        figures_add(figures,
                    (Figure){.kind = DRAW_BOX,
                             .label = "",
                             .slots = {[SLOT_AT] = at,
                                       [SLOT_VECTOR] = sides,
                                       [SLOT_SIZE] = {1, .component = {sides.component[0]}},
                                       [SLOT_HEIGHT] = {1, .component = {sides.component[1]}},
                                       [SLOT_ROTATION] = description->orientations[i].rotation}});
    }
}

static bool is_plain(const Figure *figure, ShapeKind kind)
{
    return figure->kind == kind && figure_is_body(figure) && figure->moves &&
           !figure_has(figure, SLOT_COLOUR);
}

/* Many bodies of a kind take the colours in turn, so that neighbours differ. */
static void colour_crowd(Figures *figures, ShapeKind kind)
{
    size_t count = 0, next = 1;
    for (size_t f = 0; f < figures->count; f++)
        count += is_plain(&figures->all[f], kind);
    for (size_t f = 0; count > MAX_ALIKE && f < figures->count; f++) {
        if (is_plain(&figures->all[f], kind))
            figures->all[f].slots[SLOT_COLOUR] =
                (Value){1, .component = {expr_constant(figures->graph, (double)next++)}};
    }
}

bool scenery_build(Figures *figures, const Setup *setup, Error *error)
{
    *figures = (Figures){.model = setup->model, .graph = graph_fork(setup->model->graph)};
    if (!figures->graph)
        return error_no_memory(error);
    add_declared(figures);
    if (figures->count == 0 && !particles_add(figures, setup, error))
        return false;
    if (figures->count == 0)
        add_attitudes(figures);
    if (figures->count == 0)
        add_portrait(figures);
    else
        reactions_add(figures);
    for (ShapeKind kind = 0; kind < DRAW_KIND_COUNT; kind++)
        colour_crowd(figures, kind);
    return figures_compile(figures, error);
}
