/* Fixed and growing arrays. */
#ifndef PENDULA_BASE_ARRAY_H
#define PENDULA_BASE_ARRAY_H

#include <stddef.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Returns `items`, moved if need be, with room for `needed` of them. Without memory it returns
 * NULL, and `items` and `capacity` stay valid. */
void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

/* The same in place: false without memory. Its arguments are evaluated more than once. */
#define ARRAY_RESERVE(items, capacity, needed)                                                     \
    ((items) =                                                                                     \
         array_moved_or_kept(array_reserve(items, &(capacity), needed, sizeof *(items)), items),   \
     (items) && (capacity) >= (needed))

static inline void *array_moved_or_kept(void *moved, void *kept)
{
    return moved ? moved : kept;
}

/* Among at least two rising times, the last one not after `time`, but never the very last. */
size_t array_find_interval(const double *times, size_t count, double time);

#endif
