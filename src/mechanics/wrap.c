#include "mechanics/wrap.h"

#include <limits.h>
#include <string.h>

enum { FIRST_INDENT = 2, LATER_INDENT = 6, NARROWEST = 20 };
enum { SHORT_BRACKET = 20, SHORT_BRACKET_PENALTY = 20 };

/* Lower is better, and INT_MAX forbids a break before `at`. */
static int penalty_at(const char *at, int depth, bool is_early)
{
    int penalty = at[0] == ' ' && strchr("+-=", at[1]) ? 0
                  : at[0] == ' ' && at[-1] == ','      ? 4
                  : at[0] == '*' || at[0] == '/'       ? 8
                                                       : INT_MAX;
    return penalty == INT_MAX ? penalty : penalty + 2 * depth + (is_early ? 5 : 0);
}

/* The end of the bracket that opens at `at`, if it is short enough to keep whole; or else `at`. */
static const char *short_bracket_end(const char *at)
{
    int open = 0;
    for (size_t i = 0; *at == '(' && at[i] && i < SHORT_BRACKET; i++)
        if ((open += (at[i] == '(') - (at[i] == ')')) == 0)
            return at + i;
    return at;
}

/* `depth` counts the open brackets, at the start and then at the break. */
static const char *line_end(const char *start, size_t room, int *depth)
{
    const char *best = NULL, *at = start, *whole_until = start;
    int least = INT_MAX, open = *depth;
    for (size_t columns = 0; *at && (columns <= room || !best); at++) {
        int penalty = columns > 2 ? penalty_at(at, open, columns < room / 3) : INT_MAX;
        if (at >= whole_until)
            whole_until = short_bracket_end(at);
        else if (penalty != INT_MAX)
            penalty += SHORT_BRACKET_PENALTY;
        if (penalty != INT_MAX && penalty <= least) {
            best = at;
            least = penalty;
            *depth = open;
        }
        open += (*at == '(') - (*at == ')');
        columns += ((unsigned char)*at & 0xC0) != 0x80;
        if (!at[1] && columns <= room)
            return at + 1;
    }
    return best ? best : at;
}

void wrap_equation(Text *text, const char *equation, size_t width)
{
    width = width == 0 ? INT_MAX : width < NARROWEST ? NARROWEST : width;
    int depth = 0;
    for (int indent = FIRST_INDENT; *equation; indent = LATER_INDENT) {
        const char *end = line_end(equation, width - (size_t)indent, &depth);
        text_format(text, "%*s%.*s\n", indent, "", (int)(end - equation), equation);
        equation = end + (*end == ' ');
    }
}
