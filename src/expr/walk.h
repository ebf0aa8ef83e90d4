/* Visiting each node under some roots once, operands first, without recursion. */
#ifndef PENDULA_EXPR_WALK_H
#define PENDULA_EXPR_WALK_H

#include "expr/graph.h"

/* From nodes to numbers other than 0. A zeroed ExprMap is empty and ready. */
typedef struct {
    struct ExprMapSlot *slots;
    size_t count, slot_count;
    bool failed; /* stays set once memory has run out */
} ExprMap;

uint32_t expr_map_get(const ExprMap *map, Expr key); /* 0 if absent */
void expr_map_set(ExprMap *map, Expr key, uint32_t value);
void expr_map_free(ExprMap *map);
/* Frees it. If it had failed, so that its answers were guesses, that shows in graph_check. */
void expr_map_close(ExprMap *map, const Graph *graph);

typedef struct {
    /* Returns the node's result, given those of its operands. Returning 0 ends the walk. */
    uint32_t (*visit)(void *context, Expr expr, const uint32_t *operands);
    /* If not NULL, it is asked first. A result other than 0 spares the node and its operands. */
    uint32_t (*shortcut)(void *context, Expr expr);
    void *context;
} Visitor;

/* Adds to `results`, and does not enter a node that is already there. It skips EXPR_NONE. False if
 * the visitor ended the walk, or memory ran out, which shows in graph_check. `results` may be NULL.
 */
bool expr_walk(const Graph *graph, const Expr *roots, size_t count, const Visitor *visitor,
               ExprMap *results);

/* A walk whose results are expressions, put in `rewritten`, which may be `roots`. Failures show in
 * graph_check. */
void expr_rewrite(Graph *graph, const Expr *roots, size_t count, const Visitor *visitor,
                  ExprMap *results, Expr *rewritten);

/* The same operation on other operands. */
Expr expr_with_operands(Graph *graph, Expr expr, const Expr *operands);

#endif
