/* A polynomial as text, in a textbook's order: accelerations, velocities, then the rest, with like
 * terms gathered behind one coefficient. */
#ifndef PENDULA_EXPR_PRINT_SUM_H
#define PENDULA_EXPR_PRINT_SUM_H

#include "base/text.h"
#include "expr/polynomial.h"

/* How tightly a piece of text holds together. A leading minus makes it a sum. */
typedef enum {
    BIND_OR,
    BIND_AND,
    BIND_COMPARISON,
    BIND_SUM,
    BIND_PRODUCT,
    BIND_POWER,
    BIND_ATOM
} Binding;

typedef struct {
    Algebra *algebra;
    bool latex;
    /* Writes an atom to a positive power. */
    void (*write_power)(void *context, Expr base, int32_t power, Text *text);
    void *context;
} SumWriter;

Binding print_polynomial(const SumWriter *writer, Polynomial polynomial, Text *text);

/* Appends `piece`, and frees it. */
void print_piece(Text *text, Text *piece);
/* The sign of a sum's next term. */
void print_sign(Text *sum, bool negative);

#endif
