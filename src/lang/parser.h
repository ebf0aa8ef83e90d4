/* A place in a statement's tokens, and the errors that point at one. Private to lang. */
#ifndef PENDULA_LANG_PARSER_H
#define PENDULA_LANG_PARSER_H

#include "base/text.h"
#include "lang/lexer.h"
#include "lang/scope.h"

enum { USAGE_COUNT = SYMBOL_AUXILIARY + 1 };

/* A call of a `let` with arguments, while its body is parsed. */
typedef struct Call {
    const Name *name;
    unsigned line;
    const Local *locals; /* of the caller */
    const struct Call *outer;
} Call;

typedef struct {
    const Description *description; /* may be NULL */
    Graph *graph;
    Error *error;
    bool in_file; /* or else on a command line, where an error is one line */
    Lexer lexer;
    const Token *token; /* the next to be read */

    bool drawing;   /* names stand for their `drawn` values */
    bool is_trying; /* an error will not be shown, so none is composed */
    const Local *locals;
    const Call *call;
    size_t depth;
    size_t node_limit;
    size_t differentiated; /* operations so far */
    size_t expanded;       /* bytes read again so far */

    const Token *first_use[USAGE_COUNT]; /* of each SymbolKind, in the current expression */
    Position energy_part_use;            /* the last of `kinetic` or `potential` as a value */
    Position measure_use;                /* and of any measure */
    bool has_used_momentum;              /* so the Lagrangian may gain no more velocities */
} Parser;

/* `text` comes from encoding_decode, and must outlive the parser. Free its lexer when done. */
Parser parser_open(const Description *description, Graph *graph, const char *text, Error *error);

/* A rule of the grammar of expressions. */
typedef bool Rule(Parser *parser, Value *value);

/* A parser of other text, from `position`, that otherwise sees what `parser` does. Leaving it
 * frees its lexer, and charges `parser` with its work. */
Parser parser_enter(const Parser *parser, const char *text, Position position);
void parser_leave(Parser *parser, Parser *inner);

bool parser_read_statement(Parser *parser);
const Scope *parser_scope(const Parser *parser);

const Local *parser_find_local(const Parser *parser, const char *name);
/* Appends "i = 1, j = 2" for the indices among the locals, after `lead` if there are any. */
void parser_list_indices(const Parser *parser, const Local *locals, const char *lead, Text *text);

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

/* Accounts for reading text again, so that no loop takes long to refuse. */
bool parser_allow_expansion(Parser *parser, const Token *at, double bytes);

/* Accounts for taking `count` derivatives of `value`, so that no text takes long to refuse. */
bool parser_allow_derivatives(Parser *parser, const Token *at, Value value, size_t count);

#endif
