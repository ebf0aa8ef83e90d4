/* Lists that users write with commas, whose items may be formulas. */
#ifndef PENDULA_BASE_LIST_H
#define PENDULA_BASE_LIST_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    char **items; /* without the blanks around them */
    size_t count;
} List;

/* Splits at the commas outside brackets. A NULL text has no items. */
bool list_split(Arena *arena, const char *text, List *list, Error *error);

/* Cuts the blanks from both ends. */
char *list_trim(char *text);

#endif
