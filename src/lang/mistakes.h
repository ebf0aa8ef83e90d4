/* Errors that look for the likely cause of a mistake, and say how to put it right. */
#ifndef PENDULA_LANG_MISTAKES_H
#define PENDULA_LANG_MISTAKES_H

#include "base/suggest.h"
#include "lang/indices.h"

void mistake_unknown_name(const Parser *parser, const Token *name, const IndexedName *meant);
void mistake_unknown_function(const Parser *parser, const Token *name);
void mistake_unknown_statement(const Parser *parser, const Token *first, Suggestion nearest);

#endif
