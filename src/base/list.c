#include "base/list.h"

#include <string.h>

char *list_trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && strchr(" \t", text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool list_split(Arena *arena, const char *text, List *list, Error *error)
{
    *list = (List){0};
    if (!text)
        return true;
    char *item = arena_copy_string(arena, text);
    list->items = ARENA_NEW(arena, char *, strlen(text) + 1);
    if (arena->failed)
        return error_no_memory(error);
    int depth = 0;
    for (char *at = item; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at == ',' && depth <= 0) {
            *at = '\0';
            list->items[list->count++] = list_trim(item);
            item = at + 1;
        }
    }
    list->items[list->count++] = list_trim(item);
    return true;
}
