/* The grammar of expressions, by recursive descent, straight to nodes of the graph. */
#ifndef PENDULA_LANG_EXPRESSION_H
#define PENDULA_LANG_EXPRESSION_H

#include "lang/usage.h"

bool expression_parse(Parser *parser, const Context *context, Value *value);
bool expression_parse_scalar(Parser *parser, const Context *context, Expr *expr);

/* These stop before a comparison or an '='. */
bool expression_parse_side(Parser *parser, const Context *context, Value *value);
bool expression_parse_scalar_side(Parser *parser, const Context *context, Expr *expr);

const Context *expression_context(ExpressionUse use);

#endif
