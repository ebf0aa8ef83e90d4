#include "base/suggest.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* A wrong case costs less than any other slip, so that `Theta` finds `theta` before `beta`. */
enum { CASE_COST = 1, EDIT_COST = 4, MAX_NAME_BYTES = 63 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Optimal string alignment: insertions, deletions, changes, and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][MAX_NAME_BYTES + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j * EDIT_COST;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i * EDIT_COST;
        for (size_t j = 1; j <= b_length; j++) {
            const char x = a[i - 1], y = b[j - 1];
            const size_t change = x == y ? 0 : lower(x) == lower(y) ? CASE_COST : EDIT_COST;
            row[j] = least(above[j - 1] + change, least(above[j], row[j - 1]) + EDIT_COST);
            if (i > 1 && j > 1 && x == b[j - 2] && a[i - 2] == y)
                row[j] = least(row[j], two_above[j - 2] + EDIT_COST);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *known)
{
    const char *typed = suggestion->typed;
    const size_t typed_length = strlen(typed), known_length = strlen(known);
    if (!typed_length || !known_length || typed_length > MAX_NAME_BYTES ||
        known_length > MAX_NAME_BYTES)
        return;
    size_t distance = edit_distance(typed, typed_length, known, known_length);
    const size_t longer = typed_length > known_length ? typed_length : known_length;
    const size_t allowed = (longer + 2) / 3 * EDIT_COST;
    if (typed_length >= 3 && (strstr(known, typed) || (known_length >= 4 && strstr(typed, known))))
        distance = least(distance, allowed);
    const bool shares_nothing = distance >= longer * EDIT_COST;
    if (distance > allowed || shares_nothing)
        return;
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

SuggestionHint suggestion_hint(const Suggestion *suggestion)
{
    SuggestionHint hint = {""};
    if (suggestion->best)
        snprintf(hint.text, sizeof hint.text, "; did you mean '%s'?", suggestion->best);
    return hint;
}
