/* The solvers cut a mesh into four parts of equally many segments, and work on all of them at once:
 * a Quad holds a number for each part. Neighbouring parts both hold the point between them. */
#ifndef PENDULA_PLAN_QUAD_H
#define PENDULA_PLAN_QUAD_H

#include <stdint.h>

#include "base/arena.h"

enum { PARTS = 4 };

/* No function takes or returns one by value, since how it is passed depends on the processor. */
typedef double Quad __attribute__((vector_size(PARTS * sizeof(double)), aligned(sizeof(double))));
typedef int64_t QuadMask __attribute__((vector_size(PARTS * sizeof(double))));

/* 0 in the parts where a comparison fails. */
#define QUAD_WHERE(comparison, quad) ((Quad)((QuadMask)(comparison) & (QuadMask)(quad)))

/* Builds a static function for wide vectors too. It fuses no operations, so its results are the
 * same either way. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
/* For the helpers of such a function. */
#define INLINED static inline __attribute__((always_inline))

/* Zeros, of which none straddles two cache lines. NULL without memory. */
static inline Quad *quads_create(Arena *arena, size_t count)
{
    char *room = arena_allocate(arena, count + 1, sizeof(Quad));
    return room ? (Quad *)(room + -(uintptr_t)room % sizeof(Quad)) : NULL;
}

static inline double quad_sum(const Quad *quad)
{
    return ((*quad)[0] + (*quad)[1]) + ((*quad)[2] + (*quad)[3]);
}

#endif
