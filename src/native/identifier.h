/* Distinct C identifiers, as near as can be to the names that people chose. */
#ifndef PENDULA_NATIVE_IDENTIFIER_H
#define PENDULA_NATIVE_IDENTIFIER_H

#include "base/arena.h"

typedef struct {
    Arena *arena;
    const char **taken; /* a hash table */
    size_t capacity;
} Identifiers;

/* Makes room for `count` claims. False if the arena has run out, now or earlier. */
bool identifiers_start(Identifiers *identifiers, size_t count, Arena *arena);

/* It is no keyword, and nothing from <math.h> that would clash. Without memory the arena fails. */
const char *identifier_claim(Identifiers *identifiers, const char *name);

#endif
