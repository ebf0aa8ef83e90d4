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

Parser parser_enter(const Parser *parser, const char *text, Position position)
{
    Parser inner = *parser;
    inner.lexer = (Lexer){.cursor = text, .position = position};
    inner.depth++;
    return inner;
}

void parser_leave(Parser *parser, Parser *inner)
{
    parser->differentiated = inner->differentiated;
    parser->expanded = inner->expanded;
    parser->energy_part_use = inner->energy_part_use;
    parser->measure_use = inner->measure_use;
    parser->has_used_momentum = inner->has_used_momentum;
    lexer_free(&inner->lexer);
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

const Local *parser_find_local(const Parser *parser, const char *name)
{
    const Local *local = parser->locals;
    while (local && strcmp(local->text, name) != 0)
        local = local->outer;
    return local;
}

void parser_list_indices(const Parser *parser, const Local *locals, const char *lead, Text *text)
{
    enum { MAX_LISTED = 8 };
    const Local *indices[MAX_LISTED];
    size_t count = 0;
    for (; locals && count < MAX_LISTED; locals = locals->outer)
        if (locals->is_index)
            indices[count++] = locals;
    for (; count-- > 0; lead = ", ")
        text_format(text, "%s%s = %.0f", lead, indices[count]->text,
                    expr_evaluate(parser->graph, indices[count]->value.component[0], NULL));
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
    if (parser->is_trying) {
        error_format(parser->error, ERROR_INPUT, "not shown");
        return;
    }
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Text place = {0};
    parser_list_indices(parser, parser->locals, " (where ", &place);
    const Call *call = parser->call;
    if (call) {
        text_format(&place, "%sin %s", place.length ? ", " : " (", call->name->text);
        if (parser->in_file)
            text_format(&place, ", called on line %u", call->line);
        parser_list_indices(parser, call->locals, " with ", &place);
    }
    text_append(&place, place.length ? ")" : "");
    if (parser->in_file)
        description_error(parser->description, at->position, parser->error, "%s%s", message,
                          text_string(&place));
    else
        error_format(parser->error, ERROR_INPUT, "%s%s", message, text_string(&place));
    text_free(&place);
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

bool parser_allow_expansion(Parser *parser, const Token *at, double bytes)
{
    const bool fits = (double)parser->expanded + bytes <= MODEL_MAX_EXPANDED;
    parser->expanded = fits ? parser->expanded + (size_t)bytes : MODEL_MAX_EXPANDED + 1;
    if (!fits)
        return parser_fail(parser, at,
                           "written out, the loops, sums and calls are over the limit of %d bytes",
                           MODEL_MAX_EXPANDED);
    return parser_check_size(parser, at);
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
