#include "sim/equilibrium.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "sim/columns.h"
#include "sim/descent.h"

/* Only whole turns that the potential ignores may go: a torsion spring counts them. So this starts
 * again without them, rather than taking them off the answer. */
static bool settle(Descent *descent, const Model *model, double *row, double *coordinates)
{
    const Description *description = &model->description;
    if (!descent_run(descent, row, coordinates))
        return false;
    double *start = row + columns_of(model).state;
    for (size_t i = 0; i < description->coordinate_count; i++)
        start[i] = description->variables[i].is_angle ? remainder(coordinates[i], 2 * NUMBER_PI)
                                                      : coordinates[i];
    return descent_run(descent, row, coordinates);
}

bool equilibrium_find(const Setup *setup, const double *row, double *coordinates, Error *error)
{
    const Model *model = setup->model;
    size_t row_bytes = columns_of(model).count * sizeof *row;
    double *start = malloc(row_bytes);
    Graph *graph = graph_fork(model->graph);
    Descent *descent = NULL;
    /* At rest, -L is the potential, with the centrifugal part of a driven frame. */
    if (start && graph)
        descent = descent_create(setup, graph, expr_neg(graph, model->description.lagrangian), 0,
                                 BYSTANDERS_YIELD, error);
    else
        (void)error_no_memory(error);
    bool found = descent && settle(descent, model, memcpy(start, row, row_bytes), coordinates);
    if (descent && !found)
        (void)error_set(error, ERROR_FAILED,
                        "no resting place: the potential has no minimum downhill from here");
    descent_destroy(descent);
    graph_destroy(graph);
    free(start);
    return found;
}
