/* Which kinds of value each operator and function takes, and what to say of the others. */
#ifndef PENDULA_LANG_OPERANDS_H
#define PENDULA_LANG_OPERANDS_H

#include "lang/functions.h"
#include "lang/parser.h"

/* `what` is the subject of the message. */
bool operand_require_scalar(const Parser *parser, const Token *at, Value value, const char *what);
/* `wanted` is a letter of the function's signature. */
bool operand_check_argument(const Parser *parser, const Token *at, const Function *function,
                            char wanted, Value argument);
/* Applies the operator at `at`, if it fits its operands. */
bool operands_combine(Parser *parser, const Token *at, Op op, Value left, Value right,
                      Value *value);

#endif
