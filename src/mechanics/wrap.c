#include "mechanics/wrap.h"

#include <limits.h>
#include <string.h>

enum { FIRST_INDENT = 2, LATER_INDENT = 6, NARROWEST = 20 };

/* Lower is better, and INT_MAX forbids a break before `at`. */
static int penalty_at(const char *at, int depth, bool is_early)
{
    int penalty = at[0] == ' ' && strchr("+-=", at[1]) ? 0
                  : at[0] == ' ' && at[-1] == ','      ? 4
                  : at[0] == '*' || at[0] == '/'       ? 8
                                                       : INT_MAX;
    return penalty == INT_MAX ? penalty : penalty + 2 * depth + (is_early ? 5 : 0);
}

/* `depth` counts the open brackets, at the start and then at the break. */
static const char *line_end(const char *start, size_t room, int *depth)
{
    const char *best = NULL, *at = start;
    int least = INT_MAX, open = *depth;
    for (size_t columns = 0; *at && (columns <= room || !best); at++) {
        int penalty = columns > 2 ? penalty_at(at, open, columns < room / 3) : INT_MAX;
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
