/* A hash-consed graph of scalar expressions. Equal expressions are one node, and a node's operands
 * have smaller numbers than it has, so a loop over the numbers needs no recursion.
 *
 * Builders fold constants and identities, and never fail: once memory or the node limit has run
 * out they return a valid placeholder, and graph_check reports it. */
#ifndef PENDULA_EXPR_GRAPH_H
#define PENDULA_EXPR_GRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "expr/operations.h"

typedef struct Graph Graph;
typedef uint32_t Expr;

/* Every graph starts with these nodes. A zeroed Expr stands for "not given". */
enum { EXPR_NONE, EXPR_ZERO, EXPR_ONE };

/* The most nodes in a graph, with those of its base. They take about 100 MB. */
enum { GRAPH_MAX_NODES = 2000000 };

typedef enum {
    SYMBOL_TIME,
    SYMBOL_PARAMETER,
    SYMBOL_COORDINATE,
    SYMBOL_VELOCITY,
    SYMBOL_ACCELERATION,
    SYMBOL_STATE, /* a first-order state */
    SYMBOL_INPUT,
    SYMBOL_MEASURE,          /* indexed by Measure */
    SYMBOL_OUTPUT,           /* an output's column, in drawings, or that of a sensor */
    SYMBOL_CONTACT_FORCE,    /* a contact's resting force */
    SYMBOL_MULTIPLIER,       /* a constraint's force */
    SYMBOL_TANGENTIAL_FORCE, /* of a rough contact, indexed by 2 contact + component */
    SYMBOL_TURNS,            /* an angle's whole turns, indexed by coordinate */
    SYMBOL_HELD,             /* what a controller adds to an input */
    SYMBOL_TUNING,           /* of the constraints' equations */
    SYMBOL_AUXILIARY         /* for the builder of a graph to number as it likes */
} SymbolKind;

typedef enum { MEASURE_KINETIC, MEASURE_POTENTIAL, MEASURE_ENERGY, MEASURE_WORK } Measure;

typedef struct {
    SymbolKind kind;
    uint32_t index;
} Symbol;

typedef struct {
    Op op;
    Expr operand[3];
    union {
        double value;
        Symbol symbol;
    };
} Node;

Graph *graph_create(void);
/* A graph that holds all of `base` under the same numbers, and can grow on its own. `base` must
 * outlive it and grow no further; any number of threads may fork one base. */
Graph *graph_fork(const Graph *base);
void graph_destroy(Graph *graph);
bool graph_check(const Graph *graph, Error *error);
size_t graph_size(const Graph *graph);
Node graph_node(const Graph *graph, Expr expr);

/* Numbers depend on the order of building, so whatever affects rounding is ordered by this instead:
 * constants, then symbols by kind and index, then the rest by structure. */
int expr_compare(const Graph *graph, Expr a, Expr b);

Expr expr_constant(Graph *graph, double value);
Expr expr_symbol(Graph *graph, SymbolKind kind, size_t index);
Expr expr_apply(Graph *graph, Op op, const Expr *operands);
Expr expr_unary(Graph *graph, Op op, Expr a);
Expr expr_binary(Graph *graph, Op op, Expr a, Expr b);
Expr expr_if(Graph *graph, Expr condition, Expr then, Expr otherwise);
Expr expr_add(Graph *graph, Expr a, Expr b);
Expr expr_sub(Graph *graph, Expr a, Expr b);
Expr expr_mul(Graph *graph, Expr a, Expr b);
Expr expr_div(Graph *graph, Expr a, Expr b);
Expr expr_neg(Graph *graph, Expr a);
Expr expr_scale(Graph *graph, double factor, Expr a);
/* a + b*c */
Expr expr_add_product(Graph *graph, Expr a, Expr b, Expr c);
Expr expr_is_finite(Graph *graph, Expr a); /* a condition */
/* As products, by repeated squaring. `base` is not a constant. */
Expr expr_whole_power(Graph *graph, Expr base, uint32_t exponent);
/* sum + a . b, added in order. */
Expr expr_add_dot(Graph *graph, Expr sum, const Expr *a, const Expr *b, size_t count);

/* `value` may be NULL. */
bool expr_is_constant(const Graph *graph, Expr expr, double *value);
/* Bit `1u << kind` is set for each SymbolKind that the expression uses. */
unsigned expr_symbol_kinds(const Graph *graph, Expr expr);
bool expr_uses(const Graph *graph, Expr expr, SymbolKind kind);
/* True if it uses no symbols but parameters. */
bool expr_is_fixed(const Graph *graph, Expr expr);

/* What an expression's form alone shows, as for a sum of squares. */
typedef enum { SIGN_UNKNOWN, SIGN_NOT_NEGATIVE, SIGN_POSITIVE } KnownSign;
KnownSign expr_known_sign(const Graph *graph, Expr expr);

#endif
