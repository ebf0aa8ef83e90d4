#include "lang/indices.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "lang/functions.h"

/* Far beyond any family, and within a long everywhere. */
static const double MAX_INDEX = 1e9;

/* What reading a bracket costs beyond its text, in the bytes that would take as long. */
enum { BRACKET_COST = 4 };

static bool parse_whole_number(Parser *parser, Rule *rule, long *number)
{
    const Token *start = parser->token;
    Value value;
    double constant;
    if (!rule(parser, &value))
        return false;
    if (value.size != 1 || !expr_is_constant(parser->graph, value.component[0], &constant))
        return parser_fail(parser, start,
                           "an index may use numbers, other indices and counts; declare a size "
                           "with 'count', not 'param'");
    if (constant != floor(constant) || fabs(constant) > MAX_INDEX)
        return parser_fail(parser, start, "an index must be a whole number%s, but this is %s",
                           fabs(constant) > MAX_INDEX ? " up to 1e9" : "",
                           number_text(constant).text);
    *number = (long)constant;
    return true;
}

/* indices = expression {"," expression} END */
static bool parse_indices(Parser *parser, Rule *rule, IndexedName *name)
{
    size_t length = strlen(name->text), written = length;
    bool is_first = true;
    do {
        const Token *start = parser->token;
        long index;
        if (!parse_whole_number(parser, rule, &index))
            return false;
        if (index < 0)
            return parser_fail(parser, start, "the index %ld is out of range: none is below 0",
                               index);
        length += (size_t)snprintf(name->text + length, sizeof name->text - length, "%s%ld",
                                   is_first ? "" : "_", index);
        if (length > MODEL_MAX_NAME_BYTES)
            return parser_fail(parser, start,
                               "with its index, this name is over the limit of %d bytes",
                               MODEL_MAX_NAME_BYTES);
        written += (size_t)snprintf(name->written + written, sizeof name->written - written,
                                    "%s%ld", is_first ? "[" : ", ", index);
        is_first = false;
    } while (parser_accept(parser, TOKEN_COMMA));
    snprintf(name->written + written, sizeof name->written - written, "]");
    name->is_indexed = true;
    return parser_expect(parser, TOKEN_END, "',' or ']'");
}

static void read_stem(Parser *parser, IndexedName *name)
{
    const char *stem = parser_advance(parser)->content;
    memcpy(name->text, stem, strlen(stem) + 1);
    memcpy(name->written, stem, strlen(stem) + 1);
    name->is_indexed = false;
}

static bool has_bracket(const Token *name)
{
    return name[1].kind == TOKEN_UNIT && !name[1].after_space;
}

/* The lexer takes a bracket for a unit, so its text is parsed apart. */
bool index_parse_new_name(Parser *parser, Rule *rule, BracketUse use, IndexedName *name)
{
    const Token *stem = parser->token, *bracket = stem + 1;
    read_stem(parser, name);
    if (!has_bracket(stem))
        return true;
    if (!parser_allow_expansion(parser, bracket, BRACKET_COST))
        return false;
    const unsigned indent = 1 + (unsigned)strspn(bracket->text + 1, " ");
    Parser inner =
        parser_enter(parser, bracket->content,
                     (Position){bracket->position.line, bracket->position.column + indent});
    inner.is_trying |= use == BRACKET_MAY_BE_UNIT;
    IndexedName indexed = *name;
    const bool is_index = parser_read_statement(&inner) && parse_indices(&inner, rule, &indexed);
    parser_leave(parser, &inner);
    if (!is_index)
        return use == BRACKET_MAY_BE_UNIT && parser->error->kind == ERROR_INPUT;
    *name = indexed;
    parser_advance(parser);
    return true;
}

/* True for a bracket such as [i - 1], which nobody means as a unit. */
static bool starts_with_index(const Parser *parser, const Token *bracket)
{
    char first[MODEL_MAX_NAME_BYTES + 1];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(bracket->content, " ,+-*/"),
             bracket->content);
    const Local *local = parser_find_local(parser, first);
    return local && local->is_index;
}

bool index_parse_name(Parser *parser, Rule *rule, IndexedName *name)
{
    const Token *token = parser->token;
    const char *stem = token->content;
    const Scope *scope = parser_scope(parser);
    const bool may_be_unit =
        has_bracket(token) && !starts_with_index(parser, token + 1) &&
        (scope_find(scope, stem) || parser_find_local(parser, stem) || name_is_built_in(stem));
    if (may_be_unit && !scope_find_family(scope, stem)) {
        read_stem(parser, name);
        return true;
    }
    return index_parse_new_name(parser, rule, may_be_unit ? BRACKET_MAY_BE_UNIT : BRACKET_IS_INDEX,
                                name);
}

bool index_parse_range(Parser *parser, Rule *rule, IndexRange *range)
{
    const Token *name = parser->token;
    if (name->kind != TOKEN_NAME || name[1].kind != TOKEN_EQUALS)
        return parser_fail(parser, name, "expected an index and its range, as in i = 1..N");
    if (name_is_built_in(name->content))
        return parser_fail(parser, name, "'%s' is reserved; choose another name", name->content);
    snprintf(range->name, sizeof range->name, "%s", name->content);
    parser->token += 2;
    return parse_whole_number(parser, rule, &range->first) &&
           parser_expect(parser, TOKEN_RANGE, "'..' and the last index") &&
           parse_whole_number(parser, rule, &range->last);
}

Local index_local(const Parser *parser, const IndexRange *range, long value)
{
    return (Local){range->name, value_scalar(expr_constant(parser->graph, (double)value)), true,
                   parser->locals};
}

/* The ')' that closes the bracket around a token, which the lexer has made sure of. */
static const Token *find_close(const Token *token)
{
    for (size_t depth = 0; depth > 0 || token->kind != TOKEN_CLOSE; token++) {
        depth += token->kind == TOKEN_OPEN;
        depth -= token->kind == TOKEN_CLOSE;
    }
    return token;
}

static bool parse_term(Parser *parser, Rule *rule, const IndexRange *range, long index,
                       const Token *start, Value *term)
{
    const Local local = index_local(parser, range, index);
    parser->locals = &local;
    parser->token = start;
    const bool parsed = rule(parser, term) && parser_expect(parser, TOKEN_CLOSE, "')'") &&
                        parser_check_size(parser, start);
    parser->locals = local.outer;
    return parsed;
}

/* An empty sum is a zero of the size that its term has at either end of the range, if it has one.
 */
static Value empty_sum(Parser *parser, Rule *rule, const IndexRange *range, const Token *start)
{
    const bool was_trying = parser->is_trying;
    Value term;
    parser->is_trying = true;
    const bool has_size = parse_term(parser, rule, range, range->first, start, &term) ||
                          parse_term(parser, rule, range, range->last, start, &term);
    parser->is_trying = was_trying;
    const size_t size = has_size && term.size != ROTATION_SIZE ? term.size : 1;
    return (Value){size, .component = {EXPR_ZERO, EXPR_ZERO, EXPR_ZERO}};
}

bool index_parse_sum(Parser *parser, Rule *rule, Value *value)
{
    const Token *name = parser->token;
    IndexRange range;
    parser->token += 2;
    if (!index_parse_range(parser, rule, &range) ||
        !parser_expect(parser, TOKEN_COMMA, "',' and the term"))
        return false;
    const Token *start = parser->token, *close = find_close(start);
    double length = 1;
    for (const Token *token = start; token < close; token++)
        length += (double)strlen(token->text);
    if (!parser_allow_expansion(parser, name,
                                length * fmax(2, (double)(range.last - range.first + 1))))
        return false;
    if (range.last < range.first)
        *value = empty_sum(parser, rule, &range, start);
    for (long index = range.first; index <= range.last; index++) {
        Value term;
        if (!parse_term(parser, rule, &range, index, start, &term))
            return false;
        if (term.size == ROTATION_SIZE || (index > range.first && term.size != value->size))
            return parser_fail(parser, start, "a sum needs scalars, or vectors of one size");
        *value = index == range.first ? term : value_combine(parser->graph, OP_ADD, *value, term);
    }
    parser->token = close + 1;
    return true;
}
