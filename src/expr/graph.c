#include "expr/graph.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "expr/store.h"

typedef struct {
    Node node;
    uint64_t hash; /* of the structure; 32 bits would start to repeat along a deep chain */
    uint16_t kinds;
    uint8_t sign;
} Entry;

struct Graph {
    const Graph *base;
    size_t first; /* the number of entries[0]; smaller ones are the base's */
    Entry *entries;
    size_t count, capacity;
    Expr *slots; /* open addressing, at most half full */
    size_t slot_count;
    enum { SOUND, NO_MEMORY, TOO_LARGE } health;
    atomic_bool has_failed_walk; /* the nodes are sound, so a fork does not inherit it */
};

static const Entry *entry_of(const Graph *graph, Expr expr)
{
    while (expr < graph->first)
        graph = graph->base;
    return &graph->entries[expr - graph->first];
}

static uint64_t payload_of(const Node *node)
{
    uint64_t bits = 0;
    if (node->op == OP_CONSTANT)
        memcpy(&bits, &node->value, sizeof bits);
    else if (node->op == OP_SYMBOL)
        bits = (uint64_t)node->symbol.kind << 32 | node->symbol.index;
    return bits;
}

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static uint64_t hash_of(const Graph *graph, const Node *node)
{
    uint64_t hash = mix(mix(payload_of(node)) + op_traits[node->op].rank + 1);
    for (size_t i = 0; i < op_arity(node->op); i++)
        hash = mix(hash + entry_of(graph, node->operand[i])->hash);
    return hash;
}

static KnownSign sign_of(const Graph *graph, const Node *node)
{
    KnownSign a = op_arity(node->op) > 0 ? expr_known_sign(graph, node->operand[0]) : SIGN_UNKNOWN;
    KnownSign b = op_arity(node->op) > 1 ? expr_known_sign(graph, node->operand[1]) : SIGN_UNKNOWN;
    KnownSign weaker = a < b ? a : b, stronger = a < b ? b : a;
    if (node->op == OP_CONSTANT && node->value >= 0)
        return node->value > 0 ? SIGN_POSITIVE : SIGN_NOT_NEGATIVE;
    if (node->op == OP_ADD && weaker != SIGN_UNKNOWN)
        return stronger;
    if (node->op == OP_MUL)
        return node->operand[0] == node->operand[1] && a == SIGN_UNKNOWN ? SIGN_NOT_NEGATIVE
                                                                         : weaker;
    if (node->op == OP_ABS || node->op == OP_SQRT)
        return a == SIGN_POSITIVE ? SIGN_POSITIVE : SIGN_NOT_NEGATIVE;
    return SIGN_UNKNOWN;
}

static Entry describe(const Graph *graph, const Node *node, uint64_t hash)
{
    unsigned kinds = node->op == OP_SYMBOL ? 1U << node->symbol.kind : 0;
    for (size_t i = 0; i < op_arity(node->op); i++)
        kinds |= expr_symbol_kinds(graph, node->operand[i]);
    return (Entry){*node, hash, (uint16_t)kinds, (uint8_t)sign_of(graph, node)};
}

static Expr find(const Graph *graph, const Node *node, uint64_t hash)
{
    for (; graph; graph = graph->base) {
        size_t mask = graph->slot_count - 1;
        for (size_t i = hash & mask; graph->slots[i]; i = (i + 1) & mask) {
            const Entry *entry = &graph->entries[graph->slots[i] - graph->first];
            if (entry->hash == hash && entry->node.op == node->op &&
                memcmp(entry->node.operand, node->operand, sizeof node->operand) == 0 &&
                payload_of(&entry->node) == payload_of(node))
                return graph->slots[i];
        }
    }
    return EXPR_NONE;
}

static void file_entry(Graph *graph, size_t index)
{
    size_t mask = graph->slot_count - 1, i = graph->entries[index].hash & mask;
    while (graph->slots[i])
        i = (i + 1) & mask;
    graph->slots[i] = (Expr)(graph->first + index);
}

static bool make_room(Graph *graph)
{
    if (!ARRAY_RESERVE(graph->entries, graph->capacity, graph->count + 1))
        return false;
    if (2 * (graph->count + 1) <= graph->slot_count)
        return true;
    size_t slot_count = graph->slot_count ? 2 * graph->slot_count : 64;
    Expr *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(graph->slots);
    graph->slots = slots;
    graph->slot_count = slot_count;
    for (size_t i = 0; i < graph->count; i++)
        file_entry(graph, i);
    return true;
}

Expr graph_intern(Graph *graph, Node node)
{
    uint64_t hash = hash_of(graph, &node);
    Expr found = find(graph, &node, hash);
    if (found)
        return found;
    if (graph->health == SOUND && graph_size(graph) >= GRAPH_MAX_NODES)
        graph->health = TOO_LARGE;
    if (graph->health == SOUND && !make_room(graph))
        graph->health = NO_MEMORY;
    if (graph->health != SOUND)
        return EXPR_ONE;
    graph->entries[graph->count] = describe(graph, &node, hash);
    file_entry(graph, graph->count++);
    return (Expr)(graph_size(graph) - 1);
}

Graph *graph_fork(const Graph *base)
{
    Graph *graph = calloc(1, sizeof *graph);
    if (!graph || !make_room(graph)) {
        graph_destroy(graph);
        return NULL;
    }
    if (base) {
        graph->base = base;
        graph->first = graph_size(base);
        graph->health = base->health;
    }
    return graph;
}

Graph *graph_create(void)
{
    Graph *graph = graph_fork(NULL);
    if (!graph)
        return NULL;
    /* EXPR_NONE marks an empty slot, so no search ever finds it. */
    graph->entries[graph->count++] = (Entry){.node = {.op = OP_CONSTANT, .value = NAN}};
    graph_intern(graph, (Node){.op = OP_CONSTANT, .value = 0});
    graph_intern(graph, (Node){.op = OP_CONSTANT, .value = 1});
    if (graph_has_failed(graph)) {
        graph_destroy(graph);
        return NULL;
    }
    return graph;
}

void graph_destroy(Graph *graph)
{
    if (!graph)
        return;
    free(graph->entries);
    free(graph->slots);
    free(graph);
}

void graph_note_no_memory(Graph *graph)
{
    if (graph->health == SOUND)
        graph->health = NO_MEMORY;
}

void graph_note_failed_walk(const Graph *graph)
{
    ((Graph *)graph)->has_failed_walk = true;
}

bool graph_has_failed(const Graph *graph)
{
    return graph->health != SOUND;
}

bool graph_check(const Graph *graph, Error *error)
{
    if (graph->health == TOO_LARGE)
        return error_set(error, ERROR_INPUT,
                         "the equations are too large: the limit is %d operations",
                         GRAPH_MAX_NODES);
    if (graph->health == NO_MEMORY || graph->has_failed_walk)
        return error_no_memory(error);
    return true;
}

size_t graph_size(const Graph *graph)
{
    return graph->first + graph->count;
}

Node graph_node(const Graph *graph, Expr expr)
{
    return entry_of(graph, expr)->node;
}

static int compare_keys(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

int expr_compare(const Graph *graph, Expr a, Expr b)
{
    while (a != b) {
        const Entry *left = entry_of(graph, a), *right = entry_of(graph, b);
        int order = compare_keys(op_traits[left->node.op].rank, op_traits[right->node.op].rank);
        if (!order)
            order = compare_keys(payload_of(&left->node), payload_of(&right->node));
        if (!order)
            order = compare_keys(left->hash, right->hash);
        if (order)
            return order;
        /* The hashes collide, so the first operands that differ decide. */
        size_t i = 0;
        while (i < 2 && left->node.operand[i] == right->node.operand[i])
            i++;
        a = left->node.operand[i];
        b = right->node.operand[i];
    }
    return 0;
}

bool expr_is_constant(const Graph *graph, Expr expr, double *value)
{
    const Node *node = &entry_of(graph, expr)->node;
    if (expr == EXPR_NONE || node->op != OP_CONSTANT)
        return false;
    if (value)
        *value = node->value;
    return true;
}

unsigned expr_symbol_kinds(const Graph *graph, Expr expr)
{
    return entry_of(graph, expr)->kinds;
}

bool expr_uses(const Graph *graph, Expr expr, SymbolKind kind)
{
    return expr_symbol_kinds(graph, expr) & 1U << kind;
}

bool expr_is_fixed(const Graph *graph, Expr expr)
{
    return !(expr_symbol_kinds(graph, expr) & ~(1U << SYMBOL_PARAMETER));
}

KnownSign expr_known_sign(const Graph *graph, Expr expr)
{
    return (KnownSign)entry_of(graph, expr)->sign;
}
