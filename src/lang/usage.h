/* What an expression uses, and what each place in a model allows it to use. */
#ifndef PENDULA_LANG_USAGE_H
#define PENDULA_LANG_USAGE_H

#include "lang/parser.h"

#define USES(kind) (1u << (kind))

enum {
    USES_CONSTANTS = USES(SYMBOL_PARAMETER),
    USES_POSITIONS = USES_CONSTANTS | USES(SYMBOL_TIME) | USES(SYMBOL_COORDINATE),
    USES_STATE = USES_POSITIONS | USES(SYMBOL_VELOCITY) | USES(SYMBOL_STATE),
    USES_DRIVEN_STATE = USES_STATE | USES(SYMBOL_INPUT),
    USES_SOLUTION = USES(SYMBOL_ACCELERATION) | USES(SYMBOL_CONTACT_FORCE) |
                    USES(SYMBOL_MULTIPLIER) | USES(SYMBOL_TANGENTIAL_FORCE),
    USES_ROW = USES_DRIVEN_STATE | USES(SYMBOL_MEASURE) | USES(SYMBOL_OUTPUT),
    USES_ANYTHING = USES_ROW | USES_SOLUTION
};

typedef struct {
    const char *what; /* as in "an energy" */
    unsigned allowed;
    const char *advice[USAGE_COUNT]; /* on each thing that is not allowed; may be NULL */
} Context;

unsigned usage_of(const Parser *parser, Value value);

/* Remembers `at` as the place to blame for whatever `value` is the first to use. */
void usage_note(Parser *parser, const Token *at, Value value);

bool usage_check(const Parser *parser, const Context *context, Value value);
/* The value must be linear in what `usage` names, or else `message` is the error. */
bool usage_require_affine(const Parser *parser, const Token *at, Value value, unsigned usage,
                          const char *message);

#endif
