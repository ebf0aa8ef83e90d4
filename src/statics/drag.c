#include "statics/drag.h"

#include <stdlib.h>

#include "statics/descent.h"

/* The descent's extras are the sightline's point, then its direction. */
struct Drag {
    Descent *descent;
};

/* Half the squared distance from the sightline, which is the length of a cross product. */
static Expr distance_cost(Graph *graph, const Value *point)
{
    Expr offset[3], direction[3], cost = EXPR_ZERO;
    for (size_t i = 0; i < 3; i++) {
        offset[i] = expr_sub(graph, i < point->size ? point->component[i] : EXPR_ZERO,
                             expr_symbol(graph, SYMBOL_AUXILIARY, i));
        direction[i] = expr_symbol(graph, SYMBOL_AUXILIARY, 3 + i);
    }
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        Expr across = expr_sub(graph, expr_mul(graph, offset[i], direction[j]),
                               expr_mul(graph, offset[j], direction[i]));
        cost = expr_add(graph, cost, expr_mul(graph, across, across));
    }
    return expr_mul(graph, expr_constant(graph, 0.5), cost);
}

Drag *drag_create(const Setup *setup, const Value *point, Error *error)
{
    Drag *drag = calloc(1, sizeof *drag);
    Graph *graph = graph_fork(setup->model->graph);
    if (drag && graph)
        drag->descent = descent_create(setup, graph,
                                       (DescentSpec){.cost = distance_cost(graph, point),
                                                     .extra_count = 6,
                                                     .fixes_ignored = true},
                                       error);
    else
        (void)error_no_memory(error);
    graph_destroy(graph);
    if (drag && drag->descent)
        return drag;
    free(drag);
    return NULL;
}

void drag_destroy(Drag *drag)
{
    if (drag)
        descent_destroy(drag->descent);
    free(drag);
}

void drag_solve(Drag *drag, const double *row, const Sightline *pointer, double *coordinates)
{
    double *extras = descent_extras(drag->descent);
    for (size_t i = 0; i < 3; i++) {
        extras[i] = pointer->through[i];
        extras[3 + i] = pointer->direction[i];
    }
    descent_run(drag->descent, row, coordinates);
}
