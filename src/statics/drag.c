#include "statics/drag.h"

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

/* The descent's extras are the sightline's point, then its direction. */
Descent *drag_create(const Setup *setup, const Value *point, Error *error)
{
    Graph *graph = graph_fork(setup->model->graph);
    if (!graph) {
        (void)error_no_memory(error);
        return NULL;
    }
    DescentSpec spec = {distance_cost(graph, point), .extra_count = 6, .fixes_ignored = true};
    Descent *drag = descent_create(setup, graph, spec, error);
    graph_destroy(graph);
    return drag;
}

void drag_solve(Descent *drag, const double *row, const Sightline *pointer, double *coordinates)
{
    double *extras = descent_extras(drag);
    for (size_t i = 0; i < 3; i++) {
        extras[i] = pointer->through[i];
        extras[3 + i] = pointer->direction[i];
    }
    descent_run(drag, row, coordinates);
}
