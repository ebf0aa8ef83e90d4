/* Errors that look for the likely cause of a mistake, and say how to put it right. */
#ifndef PENDULA_LANG_MISTAKES_H
#define PENDULA_LANG_MISTAKES_H

#include "lang/parser.h"

/* The next token is not `wanted`. */
void mistake_unexpected(const Parser *parser, const char *wanted);

void mistake_unknown_name(const Parser *parser, const Token *name);
void mistake_unknown_function(const Parser *parser, const Token *name);
void mistake_unknown_statement(const Parser *parser, const Token *first);

/* Text to end a message with when the statement has something like 9,81 in it; else "". */
const char *mistake_comma_advice(const Parser *parser);

extern const char mistake_closed_loop[];
extern const char mistake_rolling[];

#endif
