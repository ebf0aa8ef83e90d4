/* The coordinates that bring a point of any model nearest to a pointer. */
#ifndef PENDULA_STATICS_DRAG_H
#define PENDULA_STATICS_DRAG_H

#include "statics/descent.h"

/* The line of sight under the pointer. For a flat model it runs along z. */
typedef struct {
    double through[3];
    double direction[3]; /* of length 1 */
} Sightline;

/* `point` is in the model's graph, and uses parameters and columns alone. */
Descent *drag_create(const Setup *setup, const Value *point, Error *error);

/* Starts from `row`, changes only the coordinates that move the point, and crosses no contact. */
void drag_solve(Descent *drag, const double *row, const Sightline *pointer, double *coordinates);

#endif
