/* The coordinates that bring a point of any model nearest to a pointer. */
#ifndef PENDULA_STATICS_DRAG_H
#define PENDULA_STATICS_DRAG_H

#include "sim/setup.h"

typedef struct Drag Drag;

/* The line of sight under the pointer. For a flat model it runs along z. */
typedef struct {
    double through[3];
    double direction[3]; /* of length 1 */
} Sightline;

/* The point that is held: `at`, plus `arm` in the axes of `rotation` if that is not NULL. They are
 * in the model's graph, and use parameters and columns alone. */
typedef struct {
    const Value *at, *rotation;
    double arm[3];
} Handle;

Drag *drag_create(const Setup *setup, const Handle *handle, Error *error);
void drag_destroy(Drag *drag);

/* Starts from `row`, and crosses no contact. It changes only the coordinates that move the point,
 * unless the model has constraints: then the rest follows, as if the point were pulled slowly. */
void drag_solve(Drag *drag, const double *row, const Sightline *pointer, double *coordinates);

#endif
