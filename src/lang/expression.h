/* The grammar of expressions, by recursive descent, straight to nodes of the graph. */
#ifndef PENDULA_LANG_EXPRESSION_H
#define PENDULA_LANG_EXPRESSION_H

#include "lang/indices.h"
#include "lang/usage.h"

bool expression_parse(Parser *parser, const Context *context, Value *value);
bool expression_parse_scalar(Parser *parser, const Context *context, Expr *expr);
bool expression_parse_rotation(Parser *parser, const Context *context, Value *value);

/* These stop before a comparison or an '='. */
bool expression_parse_side(Parser *parser, const Context *context, Value *value);
bool expression_parse_scalar_side(Parser *parser, const Context *context, Expr *expr);

/* See indices.h. */
bool expression_parse_name(Parser *parser, IndexedName *name);
bool expression_parse_new_name(Parser *parser, BracketUse use, IndexedName *name);
bool expression_parse_range(Parser *parser, IndexRange *range);

const Context *expression_context(ExpressionUse use);

#endif
