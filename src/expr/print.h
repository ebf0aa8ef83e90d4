/* Expressions as text for people, with terms collected: in the model language, or as LaTeX. Large
 * parts get names, so the text grows with the graph and never with its unfolded tree. */
#ifndef PENDULA_EXPR_PRINT_H
#define PENDULA_EXPR_PRINT_H

#include "base/text.h"
#include "expr/graph.h"

typedef struct {
    const char *name;
    unsigned primes;
} SymbolName;

typedef struct {
    SymbolName (*name_of)(const void *context, Symbol symbol);
    const void *context;
    const char *part_prefix; /* parts are this and a number */
    size_t written;          /* as for expr_simplify */
    bool latex;
} PrintStyle;

void print_name(Text *text, const char *name, unsigned primes, bool latex);

typedef struct Printer Printer;

/* NULL without memory. Later failures show in the text, or in graph_check once it is destroyed. */
Printer *printer_create(Graph *graph, const PrintStyle *style);
void printer_destroy(Printer *printer);

void printer_write(Printer *printer, Expr expr, Text *text);

/* True while some part has been named but not defined. A definition may name further parts. */
bool printer_owes_definition(const Printer *printer);
/* From now on a part gets a new name, as it must once the symbols have changed theirs. */
void printer_forget_parts(Printer *printer);
/* Appends "NAME = VALUE". */
void printer_write_definition(Printer *printer, Text *text);

#endif
