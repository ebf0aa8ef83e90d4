/* A place in a statement's tokens, and the errors that point at one. Private to lang. */
#ifndef PENDULA_LANG_PARSER_H
#define PENDULA_LANG_PARSER_H

#include "lang/lexer.h"
#include "lang/scope.h"

enum { USAGE_COUNT = SYMBOL_AUXILIARY + 1 };

typedef struct {
    const Description *description; /* may be NULL */
    Graph *graph;
    Error *error;
    bool in_file; /* or else on a command line, where an error is one line */
    Lexer lexer;
    const Token *token; /* the next to be read */

    bool drawing; /* names stand for their `drawn` values */
    size_t depth;
    size_t node_limit;
    size_t differentiated; /* operations so far */

    const Token *first_use[USAGE_COUNT]; /* of each SymbolKind, in the current expression */
    Position energy_part_use;            /* the last of `kinetic` or `potential` as a value */
} Parser;

/* `text` comes from encoding_decode, and must outlive the parser. Free its lexer when done. */
Parser parser_open(const Description *description, Graph *graph, const char *text, Error *error);

bool parser_read_statement(Parser *parser);
const Scope *parser_scope(const Parser *parser);

const Token *parser_advance(Parser *parser);
bool parser_accept(Parser *parser, TokenKind kind);
/* `wanted` completes "expected ...". */
bool parser_expect(Parser *parser, TokenKind kind, const char *wanted);

void parser_report(const Parser *parser, const Token *at, const char *format, ...) PRINTF_LIKE(3);
#define parser_fail(...) (parser_report(__VA_ARGS__), error_result())

/* Text to end a message with when the statement has something like 9,81 in it; else "". */
const char *parser_comma_advice(const Parser *parser);

/* The tokens from `first` up to the next to be read, as one line. NULL without memory. */
const char *parser_copy_text(const Parser *parser, const Token *first, Arena *arena);

bool parser_check_size(const Parser *parser, const Token *at);

/* Accounts for taking `count` derivatives of `value`, so that no text takes long to refuse. */
bool parser_allow_derivatives(Parser *parser, const Token *at, Value value, size_t count);

#endif
