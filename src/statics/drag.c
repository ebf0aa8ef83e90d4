#include "statics/drag.h"

#include <stdlib.h>

#include "statics/descent.h"
#include "statics/linkage.h"

/* The sightline's point, and then its direction. */
enum { EXTRAS = 6 };

/* It has one or the other. */
struct Drag {
    Descent *descent;
    Linkage *linkage;
};

static Expr held_component(Graph *graph, const Handle *handle, size_t axis)
{
    Expr sum = axis < handle->at->size ? handle->at->component[axis] : EXPR_ZERO;
    for (size_t i = 0; handle->rotation && i < 3; i++) {
        const Expr arm = expr_constant(graph, handle->arm[i]);
        sum = expr_add_dot(graph, sum, &handle->rotation->component[3 * axis + i], &arm, 1);
    }
    return sum;
}

/* A cross product, whose length is the distance from the sightline. */
static void express_misses(Graph *graph, const Handle *handle, Expr misses[3])
{
    Expr offset[3], direction[3];
    for (size_t i = 0; i < 3; i++) {
        offset[i] = expr_sub(graph, held_component(graph, handle, i),
                             expr_symbol(graph, SYMBOL_AUXILIARY, i));
        direction[i] = expr_symbol(graph, SYMBOL_AUXILIARY, 3 + i);
    }
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        misses[i] = expr_sub(graph, expr_mul(graph, offset[i], direction[j]),
                             expr_mul(graph, offset[j], direction[i]));
    }
}

static bool prepare(Drag *drag, const Setup *setup, Graph *graph, const Handle *handle,
                    Error *error)
{
    Expr misses[3];
    express_misses(graph, handle, misses);
    if (setup->model->description.constraint_count > 0) {
        drag->linkage = linkage_create(setup, graph, misses, EXTRAS, error);
        return drag->linkage != NULL;
    }
    const Expr square = expr_add_dot(graph, EXPR_ZERO, misses, misses, 3);
    const DescentSpec spec = {expr_mul(graph, expr_constant(graph, 0.5), square),
                              .extra_count = EXTRAS, .fixes_ignored = true};
    drag->descent = descent_create(setup, graph, spec, error);
    return drag->descent != NULL;
}

Drag *drag_create(const Setup *setup, const Handle *handle, Error *error)
{
    Drag *drag = calloc(1, sizeof *drag);
    Graph *graph = graph_fork(setup->model->graph);
    const bool ready =
        drag && graph ? prepare(drag, setup, graph, handle, error) : error_no_memory(error);
    graph_destroy(graph);
    if (ready)
        return drag;
    drag_destroy(drag);
    return NULL;
}

void drag_destroy(Drag *drag)
{
    if (!drag)
        return;
    descent_destroy(drag->descent);
    linkage_destroy(drag->linkage);
    free(drag);
}

void drag_solve(Drag *drag, const double *row, const Sightline *pointer, double *coordinates)
{
    double *extras = drag->linkage ? linkage_extras(drag->linkage) : descent_extras(drag->descent);
    for (size_t i = 0; i < 3; i++) {
        extras[i] = pointer->through[i];
        extras[3 + i] = pointer->direction[i];
    }
    if (drag->linkage)
        linkage_pull(drag->linkage, row, coordinates);
    else
        descent_run(drag->descent, row, coordinates);
}
