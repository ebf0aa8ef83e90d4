#include "table/labels.h"

#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "base/text.h"

enum { MAX_LISTING_BYTES = 400 };

/* A slash starts a unit only between blanks, or else dx/dt would be dx. */
static bool starts_unit(const char *text)
{
    const char *mark = text + strspn(text, " ");
    return *mark == '(' || *mark == '[' || (mark > text && !strncmp(mark, "/ ", 2));
}

static bool ends_part(const char *text)
{
    return !*text || starts_unit(text) || !strncmp(text, LABEL_JOINT, strlen(LABEL_JOINT));
}

LabelMatch label_match(const char *label, const char *typed)
{
    if (!strcmp(label, typed))
        return MATCH_WHOLE;
    const size_t length = strlen(typed);
    LabelMatch best = MATCH_NONE;
    for (const char *part = length > 0 ? label : NULL; part;) {
        if (!strncasecmp(part, typed, length) && ends_part(part + length)) {
            if (!strncmp(part, typed, length))
                return MATCH_PART;
            best = MATCH_ANY_CASE;
        }
        part = strstr(part, LABEL_JOINT);
        if (part)
            part += strlen(LABEL_JOINT);
    }
    return best;
}

LabelUnit label_unit(const char *label)
{
    LabelUnit unit = {{0}};
    for (const char *at = label; *at; at++) {
        if (!starts_unit(at))
            continue;
        at += strspn(at, " ");
        const char *end = at + 1 + strcspn(at + 1, *at == '(' ? ")" : *at == '[' ? "]" : "");
        size_t length = 0;
        for (const char *c = at + 1; c < end && length + 1 < sizeof unit.text; c++)
            if (*c != ' ')
                unit.text[length++] = *c;
        unit.text[length] = '\0';
        at = end - 1;
    }
    return unit;
}

size_t labels_look_up(const char *const *labels, size_t count, const char *typed, size_t *column)
{
    LabelMatch best = MATCH_NONE;
    size_t ties = 0;
    for (size_t i = 0; i < count; i++) {
        const LabelMatch match = label_match(labels[i], typed);
        if (match > best) {
            best = match;
            ties = 0;
            *column = i;
        }
        ties += match == best && match != MATCH_NONE;
    }
    return ties;
}

bool labels_find(const char *file, const char *const *labels, size_t count, const char *typed,
                 size_t *column, Error *error)
{
    const size_t ties = labels_look_up(labels, count, typed, column);
    if (ties > 1)
        return error_set(error, ERROR_INPUT, "%s has %zu columns named '%s'", file, ties, typed);
    if (ties == 1)
        return true;
    Suggestion suggestion = {.typed = typed};
    Text listing = {0};
    for (size_t i = 0; i < count; i++) {
        suggestion_consider(&suggestion, labels[i]);
        if (listing.length < MAX_LISTING_BYTES)
            text_format(&listing, "%s%.40s", i ? ", " : "; it has ", labels[i]);
    }
    error_format(error, ERROR_INPUT, "%s has no column '%s'%s", file, typed,
                 suggestion.best ? suggestion_hint(&suggestion).text : text_string(&listing));
    text_free(&listing);
    return false;
}
