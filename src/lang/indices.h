/* Indexed names, ranges and sums. Private to lang. Each function takes the rule that parses the
 * expressions inside. */
#ifndef PENDULA_LANG_INDICES_H
#define PENDULA_LANG_INDICES_H

#include "lang/parser.h"

/* A name as it is meant. x[1 + 2] is the name x3, and is written x[3]. */
typedef struct {
    char text[MODEL_MAX_NAME_BYTES + 1];
    char written[2 * MODEL_MAX_NAME_BYTES + 3];
    bool is_indexed;
} IndexedName;

typedef enum {
    BRACKET_IS_INDEX,
    BRACKET_MAY_BE_UNIT /* and is, unless it reads as an index */
} BracketUse;

/* Reads a name, which must come next, and any index that follows without a space. */
bool index_parse_new_name(Parser *parser, Rule *rule, BracketUse use, IndexedName *name);
/* The same for a name in use. After one that is declared, a bracket is a unit, unless that name is
 * also the stem of a family, or the bracket starts with a loop's index. */
bool index_parse_name(Parser *parser, Rule *rule, IndexedName *name);

typedef struct {
    char name[MODEL_MAX_NAME_BYTES + 1];
    long first, last; /* it is empty if `last` is less */
} IndexRange;

/* range = NAME "=" expression ".." expression */
bool index_parse_range(Parser *parser, Rule *rule, IndexRange *range);
/* The range's name with one value, inside the parser's locals. */
Local index_local(const Parser *parser, const IndexRange *range, long value);

/* sum = "sum" "(" range "," expression ")" */
bool index_parse_sum(Parser *parser, Rule *rule, Value *value);

#endif
