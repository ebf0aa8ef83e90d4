/* The nearest known name to a misspelt one. Start from `(Suggestion){.typed = name}`. */
#ifndef PENDULA_BASE_SUGGEST_H
#define PENDULA_BASE_SUGGEST_H

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *best; /* NULL while nothing is near enough */
    size_t distance;
} Suggestion;

typedef struct {
    char text[96];
} SuggestionHint;

/* `known` must outlive the suggestion. */
void suggestion_consider(Suggestion *suggestion, const char *known);

/* "; did you mean 'best'?", or nothing. */
SuggestionHint suggestion_hint(const Suggestion *suggestion);

#endif
