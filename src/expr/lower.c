/* From a polynomial to the graph, by a greedy form of Horner's rule. */
#include <stdlib.h>

#include "expr/polynomial.h"
#include "expr/store.h"

/* The terms that share their varying factors, with the rest added up in `coefficient`. */
typedef struct {
    Expr coefficient;
    Product varying;
} Row;

static Expr raise_to(Graph *graph, Expr atom, int32_t power)
{
    return expr_binary(graph, OP_POW, atom, expr_constant(graph, power));
}

/* Symbols come first, so products of velocities are shared between equations. */
static Expr lower_product(Graph *graph, const Product *product)
{
    Expr above = EXPR_ONE, below = EXPR_ONE;
    for (size_t i = 0; i < product->count; i++) {
        Factor factor = product->factors[i];
        Expr *side = factor.power > 0 ? &above : &below;
        *side = expr_mul(graph, *side, raise_to(graph, factor.atom, abs(factor.power)));
    }
    return expr_div(graph, above, below);
}

/* Moves the factors in parameters alone out of the product, and returns them with its number. */
static Expr take_coefficient(Graph *graph, Product *product)
{
    Expr coefficient = expr_constant(graph, product->coefficient);
    for (size_t i = 0; i < product->count; i++) {
        Factor *factor = &product->factors[i];
        if (!expr_is_fixed(graph, factor->atom))
            continue;
        coefficient = expr_binary(graph, factor->power > 0 ? OP_MUL : OP_DIV, coefficient,
                                  raise_to(graph, factor->atom, abs(factor->power)));
        factor->power = 0;
    }
    return coefficient;
}

static size_t gather_rows(Algebra *algebra, Polynomial polynomial, Row *rows)
{
    Graph *graph = algebra->graph;
    ExprMap places = {0};
    size_t count = 0;
    for (size_t i = 0; i < polynomial.count; i++) {
        Product *term = &polynomial.terms[i];
        Expr coefficient = take_coefficient(graph, term);
        ListId varying = 0;
        for (size_t j = 0; j < term->count; j++) {
            ListId factor = list_single(algebra, term->factors[j].atom, term->factors[j].power);
            varying = list_combine(algebra, varying, factor, 1);
        }
        uint32_t place = expr_map_get(&places, varying);
        if (place) {
            rows[place - 1].coefficient = expr_add(graph, rows[place - 1].coefficient, coefficient);
        } else {
            rows[count++] = (Row){coefficient, *term};
            expr_map_set(&places, varying, (uint32_t)count);
        }
    }
    algebra->out_of_memory |= places.failed;
    expr_map_free(&places);
    return count;
}

/* The atom that most rows multiply by, or most divide by: its power is 1 or -1, or 0 for none. */
static Factor commonest_factor(Graph *graph, const Row *rows, size_t count)
{
    ExprMap tallies = {0};
    Factor best = {0};
    uint32_t most = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < rows[i].varying.count; j++) {
            Factor factor = rows[i].varying.factors[j];
            if (factor.power == 0)
                continue;
            Expr key = 2 * factor.atom + (factor.power < 0);
            uint32_t tally = expr_map_get(&tallies, key) + 1;
            expr_map_set(&tallies, key, tally);
            /* At a tie, the later in order: a sine rather than one velocity of a shared square. */
            if (tally > most ||
                (tally == most && best.power && expr_compare(graph, factor.atom, best.atom) > 0)) {
                best = (Factor){factor.atom, factor.power < 0 ? -1 : 1};
                most = tally;
            }
        }
    if (tallies.failed)
        graph_note_no_memory(graph);
    expr_map_free(&tallies);
    return best;
}

static void swap_rows(Row *a, Row *b)
{
    Row first = *a;
    *a = *b;
    *b = first;
}

/* Moves the rows that hold the factor to the front, and takes the largest power that they share out
 * of them and into the factor. Returns how many they are. */
static size_t take_factor(Row *rows, size_t count, Factor *common)
{
    size_t holders = 0;
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const Factor *factor = product_find(&rows[i].varying, common->atom);
        if (!factor || factor->power * common->power < 0)
            continue;
        least = abs(factor->power) < least ? abs(factor->power) : least;
        swap_rows(&rows[holders++], &rows[i]);
    }
    common->power *= least;
    for (size_t i = 0; i < holders; i++)
        product_find(&rows[i].varying, common->atom)->power -= common->power;
    return holders;
}

/* Rows with no factor in common may still share a coefficient, as in b*(v2 - v1). */
static Expr lower_unrelated(Graph *graph, Row *rows, size_t count)
{
    Expr sum = EXPR_ZERO;
    for (size_t done = 0; done < count;) {
        Expr coefficient = rows[done].coefficient, opposite = expr_neg(graph, coefficient);
        Expr shared = EXPR_ZERO;
        for (size_t i = done; i < count; i++) {
            if (rows[i].coefficient != coefficient && rows[i].coefficient != opposite)
                continue;
            shared = expr_binary(graph, rows[i].coefficient == coefficient ? OP_ADD : OP_SUB,
                                 shared, lower_product(graph, &rows[i].varying));
            swap_rows(&rows[done++], &rows[i]);
        }
        sum = expr_add(graph, sum, expr_mul(graph, coefficient, shared));
    }
    return sum;
}

/* It recurses no deeper than a term's degree. */
static Expr lower_rows(Graph *graph, Row *rows, size_t count)
{
    Expr sum = EXPR_ZERO;
    for (Factor common; (common = commonest_factor(graph, rows, count)).power != 0;) {
        size_t holders = take_factor(rows, count, &common);
        Expr inner = lower_rows(graph, rows, holders);
        Expr power = raise_to(graph, common.atom, abs(common.power));
        sum = expr_add(graph, sum,
                       expr_binary(graph, common.power > 0 ? OP_MUL : OP_DIV, inner, power));
        rows += holders;
        count -= holders;
    }
    return expr_add(graph, sum, lower_unrelated(graph, rows, count));
}

Expr polynomial_lower(Expander *expander, Polynomial polynomial)
{
    Algebra *algebra = &expander->algebra;
    Row *rows = algebra_allocate(algebra, polynomial.count, sizeof *rows);
    return rows ? lower_rows(algebra->graph, rows, gather_rows(algebra, polynomial, rows))
                : EXPR_ONE;
}
