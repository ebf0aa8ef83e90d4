#include "expr/print_sum.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"

void print_piece(Text *text, Text *piece)
{
    text_append(text, text_string(piece));
    text->failed |= piece->failed;
    text_free(piece);
}

void print_sign(Text *sum, bool negative)
{
    text_append(sum, sum->length ? (negative ? " - " : " + ") : (negative ? "-" : ""));
}

/* A product's factors stand in this order, and terms are grouped from the last to the first. */
typedef enum { LAYER_FIXED, LAYER_POSITION, LAYER_MOTION } Layer;

static Layer layer_of(const Graph *graph, Expr atom)
{
    unsigned kinds = expr_symbol_kinds(graph, atom);
    return kinds & (1U << SYMBOL_VELOCITY | 1U << SYMBOL_ACCELERATION) ? LAYER_MOTION
           : kinds & ~(1U << SYMBOL_PARAMETER)                         ? LAYER_POSITION
                                                                       : LAYER_FIXED;
}

/* Like expr_compare, but sin(a) comes before sin(b) when a does before b. */
static int compare_atoms(const Graph *graph, Expr a, Expr b)
{
    if (layer_of(graph, a) != layer_of(graph, b))
        return layer_of(graph, a) < layer_of(graph, b) ? -1 : 1;
    for (;;) {
        Node left = graph_node(graph, a), right = graph_node(graph, b);
        if (a == b || left.op != right.op || op_arity(left.op) == 0)
            return expr_compare(graph, a, b);
        size_t i = 0;
        while (i < 2 && left.operand[i] == right.operand[i])
            i++;
        a = left.operand[i];
        b = right.operand[i];
    }
}

static void sort_factors(const Graph *graph, Product *product)
{
    Factor *factors = product->factors;
    for (size_t i = 1; i < product->count; i++)
        for (size_t j = i; j && compare_atoms(graph, factors[j - 1].atom, factors[j].atom) > 0;
             j--) {
            Factor later = factors[j - 1];
            factors[j - 1] = factors[j];
            factors[j] = later;
        }
}

/* The next factor of the layer from `*at` on, or NULL. */
static const Factor *next_factor(const Graph *graph, const Product *term, Layer layer, size_t *at)
{
    while (*at < term->count) {
        const Factor *factor = &term->factors[(*at)++];
        if (factor->power && layer_of(graph, factor->atom) == layer)
            return factor;
    }
    return NULL;
}

/* Higher ranks come first: an acceleration, then the degree in velocities. Elsewhere a term with no
 * factor of the layer leads, as in l + x. */
static int rank_of(const Graph *graph, const Product *term, Layer layer)
{
    int rank = 0;
    size_t at = 0;
    for (const Factor *factor; (factor = next_factor(graph, term, layer, &at));) {
        if (layer != LAYER_MOTION)
            return -1;
        bool accelerates = expr_uses(graph, factor->atom, SYMBOL_ACCELERATION);
        if (accelerates)
            return INT32_MAX;
        rank += abs(factor->power);
    }
    return rank;
}

static int compare_in_layer(const Graph *graph, const Product *a, const Product *b, Layer layer)
{
    int a_rank = rank_of(graph, a, layer), b_rank = rank_of(graph, b, layer);
    if (a_rank != b_rank)
        return a_rank > b_rank ? -1 : 1;
    for (size_t i = 0, j = 0;;) {
        const Factor *left = next_factor(graph, a, layer, &i);
        const Factor *right = next_factor(graph, b, layer, &j);
        if (!left || !right)
            return !right - !left;
        if (left->atom != right->atom)
            return compare_atoms(graph, left->atom, right->atom);
        if (left->power != right->power)
            return right->power - left->power;
    }
}

/* By insertion, which is stable and needs no global for the graph. */
static void sort_terms(const Graph *graph, Polynomial sum, Layer layer)
{
    for (size_t i = 1; i < sum.count; i++) {
        Product term = sum.terms[i];
        size_t j = i;
        for (; j && compare_in_layer(graph, &sum.terms[j - 1], &term, layer) > 0; j--)
            sum.terms[j] = sum.terms[j - 1];
        sum.terms[j] = term;
    }
}

/* A number as `above`, perhaps times pi, over a small whole number. */
typedef struct {
    double above;
    int below;
    bool has_pi;
} Fraction;

static Fraction as_fraction(double value)
{
    static const int denominators[] = {1, 2, 3, 4, 6, 7, 8, 9, 12, 16, 18, 24};
    for (int has_pi = 0; has_pi <= 1; has_pi++)
        for (size_t i = 0; i < ARRAY_LENGTH(denominators); i++) {
            double above = value * denominators[i] / (has_pi ? NUMBER_PI : 1);
            if (above < 50 && fabs(above - round(above)) <= 1e-15 * above)
                return (Fraction){round(above), denominators[i], has_pi};
        }
    return (Fraction){value, 1, false};
}

/* One side of a fraction, and how many things it multiplies. */
typedef struct {
    Text text;
    size_t count;
} Side;

static Text *next_on(const SumWriter *writer, Side *side)
{
    if (side->count++)
        text_append(&side->text, writer->latex ? "\\," : "*");
    return &side->text;
}

static void add_number(const SumWriter *writer, Side *side, double value)
{
    /* Fifteen digits hide the rounding of folded constants. */
    NumberText number = number_rounded(value, 15);
    char *exponent = strchr(number.text, 'e');
    if (!writer->latex || !exponent) {
        text_append(next_on(writer, side), number.text);
        return;
    }
    *exponent = '\0';
    text_format(next_on(writer, side), "%s\\times 10^{%ld}", number.text,
                strtol(exponent + 1, NULL, 10));
    side->count++;
}

static void write_fraction(const SumWriter *writer, Side *above, Side *below, Text *text)
{
    bool latex = writer->latex;
    text_append(text, below->count && latex ? "\\frac{" : "");
    text_append(text, above->count ? "" : "1");
    print_piece(text, &above->text);
    if (below->count == 0)
        return;
    text_append(text, latex ? "}{" : below->count > 1 ? "/(" : "/");
    print_piece(text, &below->text);
    text_append(text, latex ? "}" : below->count > 1 ? ")" : "");
}

/* Writes it without its sign. `bracket`, if not NULL, is a sum that multiplies it. */
static Binding write_product(const SumWriter *writer, const Product *product, Text *bracket,
                             Text *text)
{
    Fraction number = as_fraction(fabs(product->coefficient));
    bool divides = false;
    for (size_t i = 0; i < product->count; i++)
        divides |= product->factors[i].power < 0;
    Side above = {0}, below = {0};
    bool leads = writer->latex && number.below > 1 && !divides && (product->count || bracket);
    if (leads)
        text_format(next_on(writer, &above), "\\tfrac{%d}{%d}", (int)number.above, number.below);
    if (!leads && number.above != 1)
        add_number(writer, &above, number.above);
    if (!leads && number.below != 1)
        add_number(writer, &below, number.below);
    if (number.has_pi)
        text_append(next_on(writer, &above), writer->latex ? "\\pi " : "pi");
    if (bracket) {
        text_append(next_on(writer, &above), "(");
        print_piece(&above.text, bracket);
        text_append(&above.text, ")");
    }
    for (size_t i = 0; i < product->count; i++) {
        Factor factor = product->factors[i];
        if (factor.power)
            writer->write_power(writer->context, factor.atom, abs(factor.power),
                                next_on(writer, factor.power > 0 ? &above : &below));
    }
    Binding binding = below.count || above.count > 1 ? BIND_PRODUCT
                      : product->count               ? BIND_POWER
                                                     : BIND_ATOM;
    write_fraction(writer, &above, &below, text);
    return binding;
}

/* Divides the terms by all that they share, and puts that in `common`, a copy of the first. */
static void take_common(Polynomial sum, Product *common)
{
    for (size_t j = 0; j < common->count; j++) {
        Factor *shared = &common->factors[j];
        for (size_t i = 1; i < sum.count && shared->power; i++) {
            const Factor *own = product_find(&sum.terms[i], shared->atom);
            if (!own || own->power * shared->power < 0)
                shared->power = 0;
            else if (abs(own->power) < abs(shared->power))
                shared->power = own->power;
        }
        for (size_t i = 0; i < sum.count && shared->power; i++)
            product_find(&sum.terms[i], shared->atom)->power -= shared->power;
    }
    double least = INFINITY;
    bool whole = true, negative = true;
    for (size_t i = 0; i < sum.count; i++)
        least = fmin(least, fabs(sum.terms[i].coefficient));
    for (size_t i = 0; i < sum.count; i++) {
        whole &= fmod(sum.terms[i].coefficient, least) == 0;
        negative &= sum.terms[i].coefficient < 0;
    }
    common->coefficient = (whole ? least : 1) * (negative ? -1 : 1);
    for (size_t i = 0; i < sum.count; i++)
        sum.terms[i].coefficient /= common->coefficient;
}

static void write_sum(const SumWriter *writer, Polynomial sum, Layer layer, Text *text);

/* The terms agree in their factors of this layer. */
static void write_group(const SumWriter *writer, Polynomial group, Layer layer, Text *text)
{
    if (group.count == 1 || layer == LAYER_FIXED) {
        print_sign(text, group.terms->coefficient < 0);
        write_product(writer, group.terms, NULL, text);
        return;
    }
    if (!next_factor(writer->algebra->graph, group.terms, layer, &(size_t){0})) {
        write_sum(writer, group, layer - 1, text);
        return;
    }
    Product common = *group.terms;
    common.factors = algebra_allocate(writer->algebra, common.count, sizeof(Factor));
    if (!common.factors)
        return;
    memcpy(common.factors, group.terms->factors, common.count * sizeof(Factor));
    take_common(group, &common);
    Text bracket = {0};
    write_sum(writer, group, layer - 1, &bracket);
    print_sign(text, common.coefficient < 0);
    write_product(writer, &common, &bracket, text);
}

static size_t group_end(const Graph *graph, Polynomial sum, size_t first, Layer layer)
{
    size_t end = first + 1;
    while (end < sum.count && !compare_in_layer(graph, &sum.terms[first], &sum.terms[end], layer))
        end++;
    return end;
}

static void write_groups(const SumWriter *writer, Polynomial sum, Layer layer, Text *text)
{
    for (size_t first = 0, end; first < sum.count; first = end) {
        end = group_end(writer->algebra->graph, sum, first, layer);
        write_group(writer, (Polynomial){sum.terms + first, end - first}, layer, text);
    }
}

static bool has_positive_term(Polynomial sum)
{
    for (size_t i = 0; i < sum.count; i++)
        if (sum.terms[i].coefficient > 0)
            return true;
    return false;
}

/* A sum starts at its first positive group, so that it reads b - a, and x - l. */
static void write_sum(const SumWriter *writer, Polynomial sum, Layer layer, Text *text)
{
    sort_terms(writer->algebra->graph, sum, layer);
    size_t start = 0;
    while (text->length == 0 && start < sum.count) {
        size_t end = group_end(writer->algebra->graph, sum, start, layer);
        if (has_positive_term((Polynomial){sum.terms + start, end - start}))
            break;
        start = end;
    }
    write_groups(writer, (Polynomial){sum.terms + start, sum.count - start}, layer, text);
    write_groups(writer, (Polynomial){sum.terms, start}, layer, text);
}

Binding print_polynomial(const SumWriter *writer, Polynomial polynomial, Text *text)
{
    for (size_t i = 0; i < polynomial.count; i++)
        sort_factors(writer->algebra->graph, &polynomial.terms[i]);
    if (polynomial.count == 0)
        return write_product(writer, &(Product){0}, NULL, text);
    if (polynomial.count == 1 && !(polynomial.terms->coefficient < 0))
        return write_product(writer, polynomial.terms, NULL, text);
    write_sum(writer, polynomial, LAYER_MOTION, text);
    return BIND_SUM;
}
