#include "lang/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "expr/calculus.h"

Parser parser_open(const Description *description, Graph *graph, const char *text, Error *error)
{
    return (Parser){.description = description,
                    .graph = graph,
                    .error = error,
                    .lexer = {.cursor = text, .position = {1, 1}},
                    .node_limit = graph_size(graph) + MODEL_MAX_NODES};
}

bool parser_read_statement(Parser *parser)
{
    Error fault;
    if (lexer_read_statement(&parser->lexer, &fault)) {
        parser->token = parser->lexer.tokens;
        return true;
    }
    parser_report(parser, &(Token){.position = parser->lexer.position}, "%s", fault.message);
    parser->error->kind = fault.kind;
    return false;
}

const Scope *parser_scope(const Parser *parser)
{
    return parser->description ? parser->description->scope : NULL;
}

const Token *parser_advance(Parser *parser)
{
    return parser->token->kind == TOKEN_END ? parser->token : parser->token++;
}

bool parser_accept(Parser *parser, TokenKind kind)
{
    if (parser->token->kind != kind)
        return false;
    parser_advance(parser);
    return true;
}

static bool is_decimal_comma(const Parser *parser, const Token *token)
{
    return token > parser->lexer.tokens && token->kind == TOKEN_COMMA && !token->after_space &&
           token[-1].kind == TOKEN_NUMBER && !strchr(token[-1].text, '.') &&
           token[1].kind == TOKEN_NUMBER && !token[1].after_space;
}

const char *parser_comma_advice(const Parser *parser)
{
    for (const Token *token = parser->lexer.tokens; token->kind != TOKEN_END; token++)
        if (is_decimal_comma(parser, token))
            return " (a decimal comma? Numbers take a decimal point, as in 0.5)";
    return "";
}

bool parser_expect(Parser *parser, TokenKind kind, const char *wanted)
{
    if (parser_accept(parser, kind))
        return true;
    const Token *token = parser->token;
    const Token *comma =
        token->kind == TOKEN_NUMBER && token > parser->lexer.tokens ? token - 1 : token;
    if (is_decimal_comma(parser, comma))
        parser_report(parser, comma, "numbers take a decimal point, not a comma: write %s.%s",
                      comma[-1].text, comma[1].text);
    else if (token->kind == TOKEN_END)
        parser_report(parser, token, "expected %s at the end%s", wanted,
                      parser->in_file ? " of the line" : "");
    else if (token->kind == TOKEN_UNIT)
        parser_report(parser, token,
                      "expected %s; square brackets hold a unit, and round ones group or make a "
                      "vector",
                      wanted);
    else if (token->kind == TOKEN_PRIME && token->after_space)
        parser_report(parser, token, "expected %s; text goes in \"double quotes\"", wanted);
    else
        parser_report(parser, token, "expected %s, not '%s'", wanted, token->text);
    return false;
}

void parser_report(const Parser *parser, const Token *at, const char *format, ...)
{
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (parser->in_file)
        description_error(parser->description, at->position, parser->error, "%s", message);
    else
        error_format(parser->error, ERROR_INPUT, "%s", message);
}

const char *parser_copy_text(const Parser *parser, const Token *first, Arena *arena)
{
    Text text = {0};
    for (const Token *token = first; token < parser->token; token++) {
        if (token > first && token->after_space)
            text_append(&text, " ");
        text_append(&text, token->text);
    }
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '\t')
            text.data[i] = ' ';
    const char *copy = text.failed ? NULL : arena_copy_string(arena, text_string(&text));
    text_free(&text);
    return copy;
}

bool parser_check_size(const Parser *parser, const Token *at)
{
    if (graph_size(parser->graph) > parser->node_limit)
        return parser_fail(parser, at, "the expressions are over the limit of %d operations",
                           MODEL_MAX_NODES);
    return graph_check(parser->graph, parser->error);
}

bool parser_allow_derivatives(Parser *parser, const Token *at, Value value, size_t count)
{
    parser->differentiated +=
        count * (1 + expr_count_operations(parser->graph, value.component, value.size));
    if (parser->differentiated > MODEL_MAX_DIFFERENTIATED)
        return parser_fail(parser, at,
                           "too many derivatives: they are over the limit of %d operations in all",
                           MODEL_MAX_DIFFERENTIATED);
    return parser_check_size(parser, at);
}
