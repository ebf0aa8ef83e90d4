/* Memory that is freed all at once. A zeroed Arena is empty and ready. */
#ifndef PENDULA_BASE_ARENA_H
#define PENDULA_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *newest;
    bool failed; /* stays set, so that a run of allocations needs one check */
} Arena;

/* Zeroed and aligned for any type. NULL only without memory, also for a count of 0. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
void *arena_duplicate(Arena *arena, const void *items, size_t count, size_t size);
char *arena_copy_span(Arena *arena, const char *text, size_t length);
char *arena_copy_string(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

#endif
