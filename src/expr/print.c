#include "expr/print.h"

#include <stdlib.h>

#include "base/array.h"
#include "expr/calculus.h"
#include "expr/latex.h"
#include "expr/print_sum.h"
#include "expr/simplify.h"

/* Sizes count the nodes of the unfolded tree. A larger operand is named, which also bounds the
 * depth of the recursion. */
enum { LARGEST_CALL = 30, LARGEST_OPERAND = 60, HUGE_SIZE = 1000000 };
enum { MAX_PRINTED_TERMS = 500, FACTORS_PER_NODE = 4, MAX_SUMMANDS = 32 };

struct Printer {
    PrintStyle style;
    Graph *graph;
    Expander expander;
    ExprMap unguarded, sizes, part_numbers;
    Expr *parts;
    size_t part_count, part_capacity, defined_count;
};

Printer *printer_create(Graph *graph, const PrintStyle *style)
{
    Printer *printer = calloc(1, sizeof *printer);
    if (printer)
        *printer = (Printer){.style = *style,
                             .graph = graph,
                             .expander = {.algebra.graph = graph, .written = style->written}};
    return printer;
}

void printer_destroy(Printer *printer)
{
    if (!printer)
        return;
    expr_map_close(&printer->part_numbers, printer->graph);
    expander_free(&printer->expander);
    expr_map_free(&printer->unguarded);
    expr_map_free(&printer->sizes);
    free(printer->parts);
    free(printer);
}

static uint32_t add_sizes(void *context, Expr expr, const uint32_t *operands)
{
    (void)context;
    (void)expr;
    uint32_t size = 1 + operands[0] + operands[1] + operands[2];
    return size < HUGE_SIZE ? size : HUGE_SIZE;
}

static size_t size_of(Printer *printer, Expr expr)
{
    Visitor visitor = {.visit = add_sizes};
    return expr_walk(printer->graph, &expr, 1, &visitor, &printer->sizes)
               ? expr_map_get(&printer->sizes, expr)
               : HUGE_SIZE;
}

void print_name(Text *text, const char *name, unsigned primes, bool latex)
{
    if (latex)
        latex_name(text, name, primes);
    else
        text_format(text, "%s%.*s", name, (int)primes, "''");
}

static void write_part_name(Printer *printer, Expr expr, Text *text)
{
    size_t number = expr_map_get(&printer->part_numbers, expr);
    if (!number) {
        number = printer->part_count + 1;
        if (!ARRAY_RESERVE(printer->parts, printer->part_capacity, number)) {
            text->failed = true;
            return;
        }
        printer->parts[printer->part_count++] = expr;
        expr_map_set(&printer->part_numbers, expr, (uint32_t)number);
    }
    Text name = {0};
    text_format(&name, "%s%zu", printer->style.part_prefix, number);
    print_name(text, text_string(&name), 0, printer->style.latex);
    text->failed |= name.failed;
    text_free(&name);
}

static bool is_arithmetic(const Graph *graph, Expr expr)
{
    return op_traits[graph_node(graph, expr).op].form == FORM_ARITHMETIC;
}

static bool needs_name(Printer *printer, Expr expr)
{
    bool arithmetic = is_arithmetic(printer->graph, expr);
    return size_of(printer, expr) > (arithmetic ? LARGEST_OPERAND : LARGEST_CALL);
}

/* In brackets, if it binds more loosely than `needed`. */
static void write_operand(Printer *printer, Expr expr, Binding needed, Text *text);

/* Each of `marks` comes before an operand, and the last one ends it all. NULL is for a call's. */
static void write_arguments(Printer *printer, Node node, const char *const *marks, Text *text)
{
    for (size_t i = 0; i < op_arity(node.op); i++) {
        text_append(text, marks ? marks[i] : i ? ", " : "(");
        write_operand(printer, node.operand[i], BIND_OR, text);
    }
    text_append(text, marks ? marks[op_arity(node.op)] : ")");
}

static void write_power(void *context, Expr base, int32_t power, Text *text)
{
    Printer *printer = context;
    Node node = graph_node(printer->graph, base);
    if (power == 1) {
        write_operand(printer, base, BIND_POWER, text);
    } else if (node.op == OP_SQRT && power % 2 == 0) {
        write_power(context, node.operand[0], power / 2, text);
    } else if (printer->style.latex && (node.op == OP_SIN || node.op == OP_COS) &&
               !needs_name(printer, base)) {
        text_format(text, "\\%s^{%d}", op_name(node.op), power);
        write_arguments(printer, node, NULL, text);
    } else {
        write_operand(printer, base, BIND_ATOM, text);
        text_format(text, printer->style.latex ? "^{%d}" : "^%d", power);
    }
}

static Binding write_polynomial(Printer *printer, Polynomial polynomial, Text *text)
{
    SumWriter writer = {&printer->expander.algebra, printer->style.latex, write_power, printer};
    return print_polynomial(&writer, polynomial, text);
}

static Binding write_call(Printer *printer, Node node, Text *text)
{
    const char *const *latex = printer->style.latex ? op_traits[node.op].latex : NULL;
    if (latex && latex[1]) {
        write_arguments(printer, node, latex, text);
        return node.op == OP_DIV || node.op == OP_SQRT ? BIND_POWER : BIND_ATOM;
    }
    if (latex && !latex[0])
        text_format(text, "\\operatorname{%s}", op_name(node.op));
    else
        text_append(text, latex ? latex[0] : op_name(node.op));
    write_arguments(printer, node, NULL, text);
    return BIND_ATOM;
}

static Binding write_infix(Printer *printer, Node node, Binding binding, Text *text)
{
    const bool latex = printer->style.latex, spaced = binding < BIND_PRODUCT;
    write_operand(printer, node.operand[0], binding, text);
    text_format(text, "%s%s%s", spaced ? " " : "",
                latex ? op_traits[node.op].latex[0] : op_name(node.op), spaced || latex ? " " : "");
    write_operand(printer, node.operand[1], node.op == OP_DIV ? BIND_POWER : binding, text);
    return binding;
}

/* Sums within sums are written in place, up to a number that `room` counts down. */
static void write_summands(Printer *printer, Expr expr, bool negative, size_t *room, Text *text)
{
    Node node = graph_node(printer->graph, expr);
    if (*room && (node.op == OP_ADD || node.op == OP_SUB || node.op == OP_NEG)) {
        --*room;
        write_summands(printer, node.operand[0], negative != (node.op == OP_NEG), room, text);
        if (node.op != OP_NEG)
            write_summands(printer, node.operand[1], negative != (node.op == OP_SUB), room, text);
        return;
    }
    print_sign(text, negative);
    write_operand(printer, expr, BIND_PRODUCT, text);
}

static Binding write_node(Printer *printer, Expr expr, Text *text)
{
    Node node = graph_node(printer->graph, expr);
    bool latex = printer->style.latex;
    if (node.op == OP_CONSTANT)
        return write_polynomial(printer, (Polynomial){&(Product){.coefficient = node.value}, 1},
                                text);
    if (node.op == OP_SYMBOL) {
        SymbolName symbol = printer->style.name_of(printer->style.context, node.symbol);
        print_name(text, symbol.name, symbol.primes, latex);
        return BIND_ATOM;
    }
    if (node.op == OP_ADD || node.op == OP_SUB || node.op == OP_NEG) {
        write_summands(printer, expr, false, &(size_t){MAX_SUMMANDS}, text);
        return BIND_SUM;
    }
    if (node.op == OP_MUL && node.operand[0] == node.operand[1]) {
        write_power(printer, node.operand[0], 2, text);
        return BIND_POWER;
    }
    if (node.op == OP_POW) {
        write_operand(printer, node.operand[0], BIND_ATOM, text);
        text_append(text, latex ? "^{" : "^");
        write_operand(printer, node.operand[1], latex ? BIND_OR : BIND_ATOM, text);
        text_append(text, latex ? "}" : "");
        return BIND_POWER;
    }
    if (node.op == OP_MUL || (node.op == OP_DIV && !latex))
        return write_infix(printer, node, BIND_PRODUCT, text);
    if (op_traits[node.op].form == FORM_COMPARISON)
        return write_infix(printer, node, BIND_COMPARISON, text);
    if (op_traits[node.op].form == FORM_CONNECTIVE)
        return write_infix(printer, node, node.op == OP_AND ? BIND_AND : BIND_OR, text);
    return write_call(printer, node, text);
}

typedef struct {
    const Graph *graph;
    size_t sought; /* nodes still to be found */
} Countdown;

static uint32_t stop_at_atoms(void *context, Expr expr)
{
    return !is_arithmetic(((Countdown *)context)->graph, expr);
}

static uint32_t count_down(void *context, Expr expr, const uint32_t *operands)
{
    (void)expr;
    (void)operands;
    return ((Countdown *)context)->sought-- != 0;
}

/* The same sum with u for each sqrt(u)^2, or EXPR_NONE if it has none. */
static Expr without_squared_roots(Graph *graph, Polynomial polynomial)
{
    bool has_any = false;
    for (size_t i = 0; i < polynomial.count; i++)
        for (size_t k = 0; k < polynomial.terms[i].count; k++) {
            const Factor factor = polynomial.terms[i].factors[k];
            has_any |= graph_node(graph, factor.atom).op == OP_SQRT && factor.power > 1;
        }
    Expr sum = has_any ? EXPR_ZERO : EXPR_NONE;
    for (size_t i = 0; has_any && i < polynomial.count; i++) {
        Expr term = expr_constant(graph, polynomial.terms[i].coefficient);
        for (size_t k = 0; k < polynomial.terms[i].count; k++) {
            const Factor factor = polynomial.terms[i].factors[k];
            const Node node = graph_node(graph, factor.atom);
            int32_t left = factor.power;
            for (; node.op == OP_SQRT && left > 1; left -= 2)
                term = expr_mul(graph, term, node.operand[0]);
            for (int32_t n = 0; n < abs(left); n++)
                term = expr_binary(graph, left > 0 ? OP_MUL : OP_DIV, term, factor.atom);
        }
        sum = expr_add(graph, sum, term);
    }
    return sum;
}

/* True if the collected form is not much longer than the graph it comes from. */
static bool collect(Printer *printer, Expr expr, Polynomial *polynomial)
{
    if (!is_arithmetic(printer->graph, expr) ||
        !polynomial_expand(&printer->expander, expr, polynomial))
        return false;
    const Expr plainer = without_squared_roots(printer->graph, *polynomial);
    if (plainer != EXPR_NONE && !polynomial_expand(&printer->expander, plainer, polynomial))
        return false;
    size_t factors = 0;
    for (size_t i = 0; i < polynomial->count; i++)
        factors += polynomial->terms[i].count;
    if (polynomial->count > MAX_PRINTED_TERMS)
        return false;
    Countdown left = {printer->graph, factors / FACTORS_PER_NODE};
    Visitor visitor = {count_down, stop_at_atoms, &left};
    return !expr_walk(printer->graph, &expr, 1, &visitor, NULL);
}

/* `text` is empty. */
static Binding write_in_place(Printer *printer, Expr expr, Text *text)
{
    Polynomial polynomial;
    return collect(printer, expr, &polynomial) ? write_polynomial(printer, polynomial, text)
                                               : write_node(printer, expr, text);
}

static void write_operand(Printer *printer, Expr expr, Binding needed, Text *text)
{
    if (needs_name(printer, expr)) {
        write_part_name(printer, expr, text);
        return;
    }
    Text piece = {0};
    bool loose = write_in_place(printer, expr, &piece) < needed;
    text_append(text, loose ? "(" : "");
    print_piece(text, &piece);
    text_append(text, loose ? ")" : "");
}

void printer_write(Printer *printer, Expr expr, Text *text)
{
    expr = expr_without_guards(printer->graph, expr, &printer->unguarded);
    Text piece = {0};
    write_in_place(printer, expr, &piece);
    print_piece(text, &piece);
}

bool printer_owes_definition(const Printer *printer)
{
    return printer->defined_count < printer->part_count;
}

void printer_forget_parts(Printer *printer)
{
    expr_map_close(&printer->part_numbers, printer->graph);
}

void printer_write_definition(Printer *printer, Text *text)
{
    Expr part = printer->parts[printer->defined_count++];
    write_part_name(printer, part, text);
    text_append(text, " = ");
    printer_write(printer, part, text);
}
