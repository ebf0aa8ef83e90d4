/* The graph's storage, for the files of expr/ alone. */
#ifndef PENDULA_EXPR_STORE_H
#define PENDULA_EXPR_STORE_H

#include "expr/graph.h"

/* Finds or adds exactly this node, with no folding. Unused operands are EXPR_NONE. */
Expr graph_intern(Graph *graph, Node node);

void graph_note_no_memory(Graph *graph);
/* A walk lacked memory, so whatever it answered was a guess. Any thread may call this. */
void graph_note_failed_walk(const Graph *graph);
bool graph_has_failed(const Graph *graph);

#endif
