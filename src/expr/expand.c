/* From the graph to series, and from those to polynomials. */
#include <stdlib.h>

#include "base/array.h"
#include "expr/polynomial.h"
#include "expr/store.h"

/* The place of every node whose series is too large. */
#define TOO_LARGE UINT32_MAX

enum { MAX_ANGLE_NODES = 32 };

void expander_free(Expander *expander)
{
    /* Going on unsimplified would make the rounding depend on the memory at hand. */
    if (expander->algebra.out_of_memory || expander->places.failed)
        graph_note_no_memory(expander->algebra.graph);
    algebra_free(&expander->algebra);
    expr_map_free(&expander->places);
    free(expander->series);
}

static uint32_t remember(Expander *expander, Poisson series)
{
    if (expander->algebra.overflowed) {
        expander->algebra.overflowed = false;
        return TOO_LARGE;
    }
    if (!ARRAY_RESERVE(expander->series, expander->capacity, expander->count + 1)) {
        expander->algebra.out_of_memory = true;
        return TOO_LARGE;
    }
    expander->series[expander->count++] = series;
    return (uint32_t)expander->count;
}

static ListId gather_angle(Algebra *algebra, Expr expr, size_t *nodes)
{
    Node node = graph_node(algebra->graph, expr);
    if (++*nodes > MAX_ANGLE_NODES || (node.op != OP_ADD && node.op != OP_SUB))
        return list_single(algebra, expr, 1);
    ListId first = gather_angle(algebra, node.operand[0], nodes);
    ListId second = gather_angle(algebra, node.operand[1], nodes);
    return list_combine(algebra, first, second, node.op == OP_ADD ? 1 : -1);
}

static Poisson of_sine_or_cosine(Algebra *algebra, Node node)
{
    size_t nodes = 0, start = algebra->pending_count;
    Expr written = node.operand[0];
    ListId angle = gather_angle(algebra, written, &nodes);
    poisson_push(algebra, coefficient_of(1), 0, angle, node.op == OP_SIN);
    Poisson series = poisson_collect(algebra, start);
    if (series.count && angle && !expr_map_get(&algebra->angle_nodes, series.terms->angle))
        expr_map_set(&algebra->angle_nodes, series.terms->angle,
                     series.terms->angle == angle ? written : expr_neg(algebra->graph, written));
    return series;
}

static uint32_t expand_leaf(void *context, Expr expr)
{
    Expander *expander = context;
    Algebra *algebra = &expander->algebra;
    if (algebra_is_spent(algebra))
        return TOO_LARGE;
    Node node = graph_node(algebra->graph, expr);
    if (op_traits[node.op].form == FORM_ARITHMETIC)
        return 0;
    return remember(expander, node.op == OP_SIN || node.op == OP_COS
                                  ? of_sine_or_cosine(algebra, node)
                                  : poisson_of_atom(algebra, expr));
}

static bool has_unbounded_term(const Algebra *algebra, Poisson series)
{
    for (size_t i = 0; i < series.count; i++) {
        FactorList monomial = list_factors(algebra, series.terms[i].monomial);
        for (size_t j = 0; j < monomial.count && !series.terms[i].angle; j++)
            if (!expr_is_fixed(algebra->graph, monomial.items[j].atom))
                return true;
    }
    return false;
}

/* Sums of velocities, and of sines and cosines, are where terms cancel exactly, so those open. */
static Poisson as_factor(Expander *expander, Expr expr, Poisson series)
{
    const unsigned moving = 1U << SYMBOL_VELOCITY | 1U << SYMBOL_ACCELERATION;
    if (expr >= expander->written || expr_symbol_kinds(expander->algebra.graph, expr) & moving)
        return series;
    size_t without_angle = 0;
    for (size_t i = 0; i < series.count; i++)
        without_angle += series.terms[i].angle == 0;
    bool stays_whole = without_angle > 1 && (without_angle == series.count ||
                                             has_unbounded_term(&expander->algebra, series));
    return stays_whole ? poisson_of_atom(&expander->algebra, expr) : series;
}

static Poisson quotient(Algebra *algebra, Poisson dividend, Expr divisor_node, Poisson divisor)
{
    if (divisor.count != 1 || divisor.terms->angle)
        divisor = poisson_of_atom(algebra, divisor_node);
    algebra->overflowed |= divisor.count != 1;
    size_t start = algebra->pending_count;
    for (size_t i = 0; i < dividend.count && !algebra->overflowed; i++) {
        Term term = dividend.terms[i];
        poisson_push(algebra, coefficient_divide(term.coefficient, divisor.terms->coefficient),
                     list_combine(algebra, term.monomial, divisor.terms->monomial, -1), term.angle,
                     term.is_sine);
    }
    return poisson_collect(algebra, start);
}

static uint32_t expand_arithmetic(void *context, Expr expr, const uint32_t *places)
{
    Expander *expander = context;
    Algebra *algebra = &expander->algebra;
    if (places[0] == TOO_LARGE || places[1] == TOO_LARGE)
        return TOO_LARGE;
    Node node = graph_node(algebra->graph, expr);
    Poisson a = expander->series[places[0] - 1];
    if (node.op == OP_NEG)
        return remember(expander, poisson_add(algebra, (Poisson){0}, a, -1));
    Poisson b = expander->series[places[1] - 1];
    if (node.op == OP_ADD || node.op == OP_SUB)
        return remember(expander, poisson_add(algebra, a, b, node.op == OP_ADD ? 1 : -1));
    a = as_factor(expander, node.operand[0], a);
    if (node.op == OP_DIV)
        return remember(expander, quotient(algebra, a, node.operand[1], b));
    b = as_factor(expander, node.operand[1], b);
    return remember(expander, poisson_multiply(algebra, a, b));
}

static Polynomial unpack(Algebra *algebra, Poisson series)
{
    Product *terms = algebra_allocate(algebra, series.count, sizeof *terms);
    for (size_t i = 0; terms && i < series.count; i++) {
        FactorList list = list_factors(algebra, series.terms[i].monomial);
        Factor *factors = algebra_allocate(algebra, list.count, sizeof *factors);
        for (size_t j = 0; factors && j < list.count; j++)
            factors[j] = list.items[j];
        terms[i] = (Product){series.terms[i].coefficient.high, factors, list.count};
    }
    return (Polynomial){terms, series.count};
}

bool polynomial_expand(Expander *expander, Expr expr, Polynomial *polynomial)
{
    Algebra *algebra = &expander->algebra;
    Visitor visitor = {expand_arithmetic, expand_leaf, expander};
    if (!expr_walk(algebra->graph, &expr, 1, &visitor, &expander->places))
        algebra->out_of_memory = true;
    uint32_t place = expr_map_get(&expander->places, expr);
    if (place == 0 || place == TOO_LARGE || algebra_is_spent(algebra))
        return false;
    *polynomial = unpack(algebra, poisson_close(algebra, expander->series[place - 1]));
    bool fits = !algebra->overflowed;
    algebra->overflowed = false;
    return fits;
}

Factor *product_find(const Product *product, Expr atom)
{
    for (size_t i = 0; i < product->count; i++)
        if (product->factors[i].atom == atom && product->factors[i].power != 0)
            return &product->factors[i];
    return NULL;
}
