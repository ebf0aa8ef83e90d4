/* What the two halves of the printer share: print.c writes nodes, and print_sum.c polynomials. */
#ifndef PENDULA_EXPR_PRINTER_H
#define PENDULA_EXPR_PRINTER_H

#include "expr/polynomial.h"
#include "expr/print.h"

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

struct Printer {
    PrintStyle style;
    Graph *graph;
    Expander expander;
    ExprMap unguarded, sizes, part_numbers;
    Expr *parts;
    size_t part_count, part_capacity, defined_count;
};

/* `power` is positive. */
void print_power(Printer *printer, Expr base, int32_t power, Text *text);
Binding print_polynomial(Printer *printer, Polynomial polynomial, Text *text);

/* Appends `piece`, and frees it. */
void print_piece(Text *text, Text *piece);
/* The sign of a sum's next term. */
void print_sign(Text *sum, bool negative);

#endif
