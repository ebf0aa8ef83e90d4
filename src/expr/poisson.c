#include "expr/poisson.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

/* A longer series is slower to evaluate than the expression it came from. The work budget, in
 * terms made, covers a chain of some fifty links and takes under a second. */
enum {
    MAX_TERMS = 2000,
    MAX_PENDING = 50000,
    MAX_WORK = 3000000,
    MAX_FACTORS = 48,
    MAX_POWER = 32
};

void algebra_free(Algebra *algebra)
{
    arena_free(&algebra->arena);
    free(algebra->lists);
    free(algebra->slots);
    free(algebra->pending);
    expr_map_free(&algebra->angle_nodes);
}

static void *checked(Algebra *algebra, void *memory)
{
    if (!memory)
        algebra->out_of_memory = algebra->overflowed = true;
    return memory;
}

void *algebra_allocate(Algebra *algebra, size_t count, size_t size)
{
    return checked(algebra, arena_allocate(&algebra->arena, count, size));
}

bool algebra_is_spent(const Algebra *algebra)
{
    return algebra->out_of_memory || algebra->work > MAX_WORK;
}

FactorList list_factors(const Algebra *algebra, ListId list)
{
    return list ? algebra->lists[list - 1] : (FactorList){0};
}

static ListId *slot_for(const Algebra *algebra, FactorList list)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < list.count; i++) {
        hash += (uint64_t)list.items[i].atom << 8 ^ (uint8_t)list.items[i].power;
        hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15U;
    }
    size_t mask = algebra->slot_count - 1, i = (size_t)(hash >> 32) & mask;
    for (; algebra->slots[i]; i = (i + 1) & mask) {
        FactorList held = algebra->lists[algebra->slots[i] - 1];
        if (held.count == list.count &&
            memcmp(held.items, list.items, list.count * sizeof(Factor)) == 0)
            break;
    }
    return &algebra->slots[i];
}

static bool make_room(Algebra *algebra)
{
    FactorList *lists = array_reserve(algebra->lists, &algebra->list_capacity,
                                      algebra->list_count + 1, sizeof *lists);
    if (!checked(algebra, lists))
        return false;
    algebra->lists = lists;
    if (2 * (algebra->list_count + 1) <= algebra->slot_count)
        return true;
    size_t slot_count = algebra->slot_count ? 2 * algebra->slot_count : 256;
    ListId *slots = checked(algebra, calloc(slot_count, sizeof *slots));
    if (!slots)
        return false;
    free(algebra->slots);
    algebra->slots = slots;
    algebra->slot_count = slot_count;
    for (size_t i = 0; i < algebra->list_count; i++)
        *slot_for(algebra, lists[i]) = (ListId)(i + 1);
    return true;
}

static ListId intern(Algebra *algebra, const Factor *items, size_t count)
{
    if (count == 0 || !make_room(algebra))
        return 0;
    ListId *slot = slot_for(algebra, (FactorList){items, count});
    if (*slot)
        return *slot;
    items = checked(algebra, arena_duplicate(&algebra->arena, items, count, sizeof *items));
    if (!items)
        return 0;
    algebra->work += count;
    algebra->lists[algebra->list_count++] = (FactorList){items, count};
    return *slot = (ListId)algebra->list_count;
}

ListId list_single(Algebra *algebra, Expr atom, int32_t power)
{
    return intern(algebra, &(Factor){atom, power}, power != 0);
}

int32_t list_power(const Algebra *algebra, ListId list, Expr atom)
{
    FactorList factors = list_factors(algebra, list);
    for (size_t i = 0; i < factors.count; i++)
        if (factors.items[i].atom == atom)
            return factors.items[i].power;
    return 0;
}

ListId list_combine(Algebra *algebra, ListId a, ListId b, int32_t scale)
{
    if (b == 0 || (a == 0 && scale == 1))
        return a + b;
    FactorList left = list_factors(algebra, a), right = list_factors(algebra, b);
    Factor merged[MAX_FACTORS];
    size_t count = 0;
    for (size_t i = 0, j = 0; i < left.count || j < right.count;) {
        int order = i == left.count ? 1
                    : j == right.count
                        ? -1
                        : expr_compare(algebra->graph, left.items[i].atom, right.items[j].atom);
        Factor factor = {order <= 0 ? left.items[i].atom : right.items[j].atom, 0};
        if (order <= 0)
            factor.power += left.items[i++].power;
        if (order >= 0)
            factor.power += scale * right.items[j++].power;
        if (count == MAX_FACTORS || abs(factor.power) > MAX_POWER) {
            algebra->overflowed = true;
            return 0;
        }
        if (factor.power)
            merged[count++] = factor;
    }
    return intern(algebra, merged, count);
}

void poisson_push(Algebra *algebra, Coefficient coefficient, ListId monomial, ListId angle,
                  bool is_sine)
{
    if (coefficient.high == 0 || (is_sine && angle == 0))
        return;
    algebra->work++;
    if (!isnormal(coefficient.high) || algebra->pending_count == MAX_PENDING ||
        algebra_is_spent(algebra))
        algebra->overflowed = true;
    if (algebra->overflowed)
        return;
    if (angle && algebra->lists[angle - 1].items[0].power < 0) {
        angle = list_combine(algebra, 0, angle, -1);
        coefficient = coefficient_scale(coefficient, is_sine ? -1 : 1);
    }
    Term *pending = array_reserve(algebra->pending, &algebra->pending_capacity,
                                  algebra->pending_count + 1, sizeof *pending);
    if (!checked(algebra, pending))
        return;
    algebra->pending = pending;
    pending[algebra->pending_count++] = (Term){coefficient, monomial, angle & INT32_MAX, is_sine};
}

static void push_term_product(Algebra *algebra, Term a, Term b)
{
    Coefficient product = coefficient_multiply(a.coefficient, b.coefficient);
    ListId monomial = list_combine(algebra, a.monomial, b.monomial, 1);
    bool is_sine = a.is_sine != b.is_sine;
    algebra->overflowed |= product.high == 0;
    if (!a.angle || !b.angle) {
        poisson_push(algebra, product, monomial, a.angle ? a.angle : b.angle, is_sine);
        return;
    }
    Coefficient half = coefficient_scale(product, 0.5), opposite = coefficient_scale(half, -1);
    ListId sum = list_combine(algebra, a.angle, b.angle, 1);
    ListId difference = list_combine(algebra, a.angle, b.angle, -1);
    poisson_push(algebra, a.is_sine && b.is_sine ? opposite : half, monomial, sum, is_sine);
    poisson_push(algebra, !a.is_sine && b.is_sine ? opposite : half, monomial, difference, is_sine);
}

void poisson_push_product(Algebra *algebra, Term term, Poisson series)
{
    for (size_t i = 0; i < series.count && !algebra->overflowed; i++)
        push_term_product(algebra, term, series.terms[i]);
}

static uint64_t key_of(const Term *term)
{
    return (uint64_t)term->monomial << 32 | (uint64_t)term->angle << 1 | term->is_sine;
}

/* Like terms are ordered too, so that their sum does not depend on the sorting method. */
static int compare_terms(const void *left, const void *right)
{
    const Term *a = left, *b = right;
    if (key_of(a) != key_of(b))
        return key_of(a) < key_of(b) ? -1 : 1;
    return coefficient_compare(a->coefficient, b->coefficient);
}

Poisson poisson_collect(Algebra *algebra, size_t start)
{
    size_t count = algebra->pending_count - start, kept = 0;
    algebra->pending_count = start;
    if (count == 0 || algebra->overflowed)
        return (Poisson){0};
    Term *terms = algebra->pending + start;
    qsort(terms, count, sizeof *terms, compare_terms);
    for (size_t i = 0; i < count;) {
        Term sum = terms[i];
        double size = fabs(sum.coefficient.high);
        for (i++; i < count && key_of(&terms[i]) == key_of(&sum); i++) {
            sum.coefficient = coefficient_add(sum.coefficient, terms[i].coefficient);
            size += fabs(terms[i].coefficient.high);
        }
        algebra->overflowed |= !isfinite(size);
        /* What is left of 0.1*3 - 0.3 is rounding, not a term. */
        if (fabs(sum.coefficient.high) > 2 * DBL_EPSILON * size)
            terms[kept++] = sum;
    }
    algebra->overflowed |= kept > MAX_TERMS;
    terms = checked(algebra, arena_duplicate(&algebra->arena, terms, kept, sizeof *terms));
    return (Poisson){terms, algebra->overflowed ? 0 : kept};
}

Poisson poisson_of_atom(Algebra *algebra, Expr atom)
{
    size_t start = algebra->pending_count;
    Node node = graph_node(algebra->graph, atom);
    if (node.op == OP_CONSTANT)
        poisson_push(algebra, coefficient_of(node.value), 0, 0, false);
    else if (node.op == OP_NEG)
        poisson_push(algebra, coefficient_of(-1), list_single(algebra, node.operand[0], 1), 0,
                     false);
    else
        poisson_push(algebra, coefficient_of(1), list_single(algebra, atom, 1), 0, false);
    return poisson_collect(algebra, start);
}

Poisson poisson_add(Algebra *algebra, Poisson a, Poisson b, double scale)
{
    size_t start = algebra->pending_count;
    poisson_push_product(algebra, (Term){.coefficient.high = 1}, a);
    poisson_push_product(algebra, (Term){.coefficient.high = scale}, b);
    return poisson_collect(algebra, start);
}

Poisson poisson_multiply(Algebra *algebra, Poisson a, Poisson b)
{
    size_t start = algebra->pending_count;
    for (size_t i = 0; i < a.count; i++)
        poisson_push_product(algebra, a.terms[i], b);
    return poisson_collect(algebra, start);
}
