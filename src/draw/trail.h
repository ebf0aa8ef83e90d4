/* The latest places of one point. */
#ifndef PENDULA_DRAW_TRAIL_H
#define PENDULA_DRAW_TRAIL_H

#include "draw/camera.h"

typedef struct {
    Vector *places; /* a ring of `capacity`, which the owner supplies */
    size_t capacity, count, next;
} Trail;

void trail_add(Trail *trail, Vector place);
/* 0 is the oldest. */
Vector trail_place(const Trail *trail, size_t index);
/* A smooth curve that thins to specks with age. */
void trail_paint(const Trail *trail, const Camera *camera, Canvas *canvas);

#endif
