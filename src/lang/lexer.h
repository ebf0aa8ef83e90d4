/* Decoded text to tokens, a statement at a time. */
#ifndef PENDULA_LANG_LEXER_H
#define PENDULA_LANG_LEXER_H

#include "lang/description.h"

typedef enum {
    TOKEN_END, /* of the statement */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_SUPERSCRIPT,
    TOKEN_UNIT,
    TOKEN_STRING,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_COMMA,
    TOKEN_DOT,
    TOKEN_RANGE,
    TOKEN_PRIME,
    TOKEN_EQUALS,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_TIMES,
    TOKEN_DIVIDE,
    TOKEN_POWER,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_AND,
    TOKEN_OR
} TokenKind;

typedef struct {
    TokenKind kind;
    bool after_space;
    Position position;
    const char *text;    /* as written; empty for TOKEN_END */
    const char *content; /* a name in its plain form, or the inside of a unit or string */
    double number;
    const char *source; /* where it starts in the text */
} Token;

/* Start from `(Lexer){.cursor = text, .position = {1, 1}}`, with text from encoding_decode. */
typedef struct {
    const char *cursor;
    Position position; /* of the cursor; after a failure, of the fault */
    Arena arena;       /* holds the tokens' strings */
    Token *tokens;     /* the last statement read, ending in TOKEN_END */
    size_t count, capacity;
} Lexer;

/* Skips blank lines. At the end of the text, the statement is TOKEN_END alone. */
bool lexer_read_statement(Lexer *lexer, Error *error);
void lexer_free(Lexer *lexer);

#endif
