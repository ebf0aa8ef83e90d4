#include "expr/walk.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "expr/store.h"

typedef struct ExprMapSlot {
    Expr key;
    uint32_t value;
} Slot;

static Slot *slot_for(const ExprMap *map, Expr key)
{
    size_t mask = map->slot_count - 1;
    size_t i = (size_t)((uint64_t)key * 0x9e3779b97f4a7c15U >> 32) & mask;
    while (map->slots[i].value && map->slots[i].key != key)
        i = (i + 1) & mask;
    return &map->slots[i];
}

uint32_t expr_map_get(const ExprMap *map, Expr key)
{
    return map->slots ? slot_for(map, key)->value : 0;
}

static bool grow(ExprMap *map)
{
    ExprMap larger = *map;
    larger.slot_count = map->slots ? 4 * map->slot_count : 32;
    larger.slots = calloc(larger.slot_count, sizeof(Slot));
    if (!larger.slots)
        return false;
    for (size_t i = 0; map->slots && i < map->slot_count; i++)
        if (map->slots[i].value)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
    return true;
}

void expr_map_set(ExprMap *map, Expr key, uint32_t value)
{
    if ((!map->slots || 2 * (map->count + 1) > map->slot_count) && !grow(map)) {
        map->failed = true;
        return;
    }
    Slot *slot = slot_for(map, key);
    map->count += !slot->value;
    *slot = (Slot){key, value};
}

void expr_map_free(ExprMap *map)
{
    free(map->slots);
    *map = (ExprMap){0};
}

void expr_map_close(ExprMap *map, const Graph *graph)
{
    if (map->failed)
        graph_note_failed_walk(graph);
    expr_map_free(map);
}

typedef struct {
    Expr expr;
    uint32_t done; /* how many operands have their results */
    uint32_t operands[3];
} Frame;

typedef struct {
    const Graph *graph;
    const Visitor *visitor;
    ExprMap *results;
    Frame *frames;
    size_t depth, capacity;
} Walk;

static uint32_t known_result(Walk *walk, Expr expr)
{
    uint32_t result = expr_map_get(walk->results, expr);
    if (!result && walk->visitor->shortcut) {
        result = walk->visitor->shortcut(walk->visitor->context, expr);
        if (result)
            expr_map_set(walk->results, expr, result);
    }
    return result;
}

static bool push(Walk *walk, Expr expr)
{
    if (!ARRAY_RESERVE(walk->frames, walk->capacity, walk->depth + 1)) {
        walk->results->failed = true;
        return false;
    }
    walk->frames[walk->depth++] = (Frame){.expr = expr};
    return true;
}

static bool step(Walk *walk)
{
    Frame *frame = &walk->frames[walk->depth - 1];
    Node node = graph_node(walk->graph, frame->expr);
    for (size_t arity = op_arity(node.op); frame->done < arity; frame->done++) {
        frame->operands[frame->done] = known_result(walk, node.operand[frame->done]);
        if (!frame->operands[frame->done])
            return push(walk, node.operand[frame->done]);
    }
    uint32_t result = walk->visitor->visit(walk->visitor->context, frame->expr, frame->operands);
    if (result)
        expr_map_set(walk->results, frame->expr, result);
    walk->depth--;
    return result && !walk->results->failed;
}

bool expr_walk(const Graph *graph, const Expr *roots, size_t count, const Visitor *visitor,
               ExprMap *results)
{
    ExprMap own = {0};
    Walk walk = {.graph = graph, .visitor = visitor, .results = results ? results : &own};
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        if (roots[i] != EXPR_NONE && !known_result(&walk, roots[i]))
            going = push(&walk, roots[i]);
        while (going && walk.depth)
            going = step(&walk);
    }
    going &= !walk.results->failed;
    free(walk.frames);
    if (walk.results->failed)
        graph_note_failed_walk(graph);
    free(own.slots);
    return going;
}

void expr_rewrite(Graph *graph, const Expr *roots, size_t count, const Visitor *visitor,
                  ExprMap *results, Expr *rewritten)
{
    bool done = !graph_has_failed(graph) && expr_walk(graph, roots, count, visitor, results);
    if (!done)
        graph_note_no_memory(graph);
    for (size_t i = 0; i < count; i++)
        rewritten[i] = roots[i] == EXPR_NONE ? EXPR_NONE
                       : done                ? expr_map_get(results, roots[i])
                                             : EXPR_ONE;
}

Expr expr_with_operands(Graph *graph, Expr expr, const Expr *operands)
{
    Node node = graph_node(graph, expr);
    if (memcmp(node.operand, operands, op_arity(node.op) * sizeof *operands) == 0)
        return expr;
    return expr_apply(graph, node.op, operands);
}
