#include "lang/statements.h"

#include <string.h>

#include "base/array.h"
#include "lang/mistakes.h"

static StatementParser statement_for, statement_end;

const Statement statements[] = {
    {"title", statement_title},
    {"topic", statement_topic},
    {"try", statement_try},
    {"param", statement_param},
    {"count", statement_count},
    {"coord", statement_coord},
    {"angle", statement_angle},
    {"orientation", statement_orientation},
    {"start", statement_start},
    {"state", statement_state},
    {"rate", statement_rate},
    {"input", statement_input},
    {"let", statement_let},
    {"kinetic", statement_kinetic},
    {"potential", statement_potential},
    {"dissipation", statement_dissipation},
    {"lagrangian", statement_lagrangian},
    {"force", statement_force},
    {"output", statement_output},
    {"sensor", statement_sensor},
    {"constraint", statement_constraint},
    {"contact", statement_contact},
    {"friction", statement_friction},
    {"preset", statement_preset},
    {"goal", statement_goal},
    {"pump", statement_pump},
    {"draw", statement_draw},
    {"for", statement_for},
    {"end", statement_end},
};

const size_t keyword_count = ARRAY_LENGTH(statements);

static bool starts_with(const Token *token, const char *keyword)
{
    return token->kind == TOKEN_NAME && !strcmp(token->content, keyword);
}

/* statement = KEYWORD arguments tail */
static bool parse_statement(Builder *builder)
{
    Parser *parser = &builder->parser;
    const Token *keyword = builder->keyword = parser_advance(parser);
    /* A loop reads on, which ends the life of the tokens. */
    const Token place = {.position = keyword->position};
    for (size_t i = 0; i < keyword_count; i++)
        if (starts_with(keyword, statements[i].keyword))
            return statements[i].parse(builder) && parser_check_size(parser, &place);
    Suggestion nearest = {.typed = keyword->content};
    for (size_t i = 0; i < keyword_count; i++)
        suggestion_consider(&nearest, statements[i].keyword);
    mistake_unknown_statement(parser, keyword, nearest);
    return false;
}

/* Up to the end of the text, or the `end` of the loop that the parser is in. */
bool statements_parse(Builder *builder)
{
    const Description *description = builder->description;
    Parser *parser = &builder->parser;
    while (parser_read_statement(parser)) {
        if (parser->token->kind == TOKEN_END ||
            (parser->locals && starts_with(parser->token, "end")))
            return true;
        if (!parse_statement(builder))
            return false;
        if (!description->has_energies && parser->energy_part_use.line)
            return description_fail(
                description, parser->energy_part_use, parser->error,
                "a 'lagrangian' model has no kinetic or potential; use 'energy'");
    }
    return false;
}

/* Reads on past the `end` of the loop that starts at `at`. */
static bool skip_body(Parser *parser, const Token *at)
{
    for (size_t open = 1; open > 0;) {
        if (!parser_read_statement(parser))
            return false;
        if (parser->token->kind == TOKEN_END)
            return parser_fail(parser, at,
                               "this 'for' has no 'end'; close it with a line that says end");
        open += starts_with(parser->token, "for");
        open -= starts_with(parser->token, "end");
    }
    parser_advance(parser);
    return parser_expect(parser, TOKEN_END, "the end of the line");
}

static void move_to(Lexer *lexer, const Lexer *place)
{
    lexer->cursor = place->cursor;
    lexer->position = place->position;
}

/* for = "for" range END {statement} "end"
 * The body is parsed again for each index. */
static bool statement_for(Builder *builder)
{
    Parser *parser = &builder->parser;
    const Token at = {.position = builder->keyword->position}, *name = parser->token;
    IndexRange range;
    if (!expression_parse_range(parser, &range) || !builder_check_free(builder, name, range.name))
        return false;
    if (parser_find_local(parser, range.name))
        return parser_fail(parser, name, "'%s' is already the index of a loop around this one",
                           range.name);
    if (parser->depth >= MODEL_MAX_NESTING)
        return parser_fail(parser, &at, "this is nested over the limit of %d deep",
                           MODEL_MAX_NESTING);
    const Lexer body = parser->lexer;
    if (!parser_expect(parser, TOKEN_END, "the end of the line") || !skip_body(parser, &at))
        return false;
    const Lexer after = parser->lexer;
    const double length = (double)(after.cursor - body.cursor);
    const double passes = range.last < range.first ? 0 : (double)(range.last - range.first + 1);
    bool ok = parser_allow_expansion(parser, &at, passes * length);
    parser->depth++;
    for (long index = range.first; ok && index <= range.last; index++) {
        const Local local = index_local(parser, &range, index);
        parser->locals = &local;
        move_to(&parser->lexer, &body);
        ok = statements_parse(builder);
        parser->locals = local.outer;
    }
    parser->depth--;
    move_to(&parser->lexer, &after);
    return ok;
}

static bool statement_end(Builder *builder)
{
    return parser_fail(&builder->parser, builder->keyword, "this 'end' has no 'for' to close");
}
