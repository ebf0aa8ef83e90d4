#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct ArenaBlock {
    ArenaBlock *older;
    size_t used, size;
    alignas(max_align_t) unsigned char bytes[];
};

/* Blocks double between these sizes, so that a small arena is cheap and a large one wastes little.
 */
enum { FIRST_BLOCK = 2048, MAX_BLOCK_BYTES = 1 << 20 };

static bool add_block(Arena *arena, size_t needed)
{
    size_t size = arena->newest ? 2 * arena->newest->size : FIRST_BLOCK;
    if (size > MAX_BLOCK_BYTES)
        size = MAX_BLOCK_BYTES;
    if (size < needed)
        size = needed;
    ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block)
        return false;
    block->older = arena->newest;
    block->size = size;
    arena->newest = block;
    return true;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    const size_t alignment = alignof(max_align_t);
    if (size && count > SIZE_MAX / 4 / size) {
        arena->failed = true;
        return NULL;
    }
    const size_t needed = (count * size + alignment - 1) / alignment * alignment;
    const bool fits = arena->newest && arena->newest->size - arena->newest->used >= needed;
    if (!fits && !add_block(arena, needed)) {
        arena->failed = true;
        return NULL;
    }
    void *memory = arena->newest->bytes + arena->newest->used;
    arena->newest->used += needed;
    return memory;
}

void *arena_duplicate(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count, size);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

char *arena_copy_span(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *arena_copy_string(Arena *arena, const char *text)
{
    return arena_copy_span(arena, text, strlen(text));
}

char *arena_format(Arena *arena, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    char *copy = text.failed ? NULL : arena_copy_string(arena, text_string(&text));
    arena->failed |= text.failed;
    text_free(&text);
    return copy;
}

void arena_free(Arena *arena)
{
    /* The arena may live in one of its own blocks. */
    ArenaBlock *block = arena->newest;
    *arena = (Arena){0};
    while (block) {
        ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}
