/* Vectors in a model's space. A flat model lies in z = 0 with y up; any other has z up. */
#ifndef PENDULA_DRAW_SPACE_H
#define PENDULA_DRAW_SPACE_H

#include <math.h>

typedef struct {
    double x, y, z;
} Vector;

static inline Vector vector_along(Vector start, Vector direction, double times)
{
    return (Vector){start.x + times * direction.x, start.y + times * direction.y,
                    start.z + times * direction.z};
}

static inline Vector vector_minus(Vector a, Vector b)
{
    return vector_along(a, b, -1);
}

static inline Vector vector_times(Vector a, double times)
{
    return (Vector){times * a.x, times * a.y, times * a.z};
}

static inline double vector_dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector vector_cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vector_length(Vector a)
{
    return sqrt(vector_dot(a, a));
}

static inline Vector vector_unit(Vector a)
{
    return vector_times(a, 1 / vector_length(a));
}

/* A rotation, as the rows of its matrix. */
typedef struct {
    Vector x, y, z;
} Attitude;

/* From the body's axes to the world's. */
static inline Vector attitude_apply(const Attitude *attitude, Vector own)
{
    return (Vector){vector_dot(attitude->x, own), vector_dot(attitude->y, own),
                    vector_dot(attitude->z, own)};
}

static inline Vector attitude_undo(const Attitude *attitude, Vector world)
{
    return vector_along(vector_along(vector_times(attitude->x, world.x), attitude->y, world.y),
                        attitude->z, world.z);
}

#endif
