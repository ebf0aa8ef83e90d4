/* From a Poisson series back to products of sines and cosines. Besides reading better, sin(a)^2
 * keeps its accuracy near 0, where (1 - cos(2 a))/2 does not, and needs no second sine. */
#include <stdlib.h>

#include "expr/poisson.h"

static const Term unit_term = {.coefficient.high = 1};
static const Poisson unit = {&unit_term, 1};

static Expr angle_node(Algebra *algebra, ListId angle)
{
    Expr sum = expr_map_get(&algebra->angle_nodes, angle);
    if (sum)
        return sum;
    Graph *graph = algebra->graph;
    FactorList parts = list_factors(algebra, angle);
    sum = EXPR_ZERO;
    for (size_t i = 0; i < parts.count; i++) {
        Expr multiple = expr_constant(graph, parts.items[i].power);
        sum = expr_add(graph, sum, expr_mul(graph, multiple, parts.items[i].atom));
    }
    return sum;
}

static int32_t common_multiple(FactorList angle)
{
    int32_t divisor = 0;
    for (size_t i = 0; i < angle.count; i++)
        for (int32_t rest = abs(angle.items[i].power); rest;) {
            int32_t next = divisor % rest;
            divisor = rest;
            rest = next;
        }
    return divisor;
}

/* The sine or cosine of k a, in powers of sin(a) and at most one cos(a). */
static Poisson close_angle(Algebra *algebra, ListId angle, bool is_sine)
{
    FactorList parts = list_factors(algebra, angle);
    int32_t multiple = common_multiple(parts);
    if (multiple == 0)
        return unit;
    ListId base = multiple == 1 ? angle : 0;
    for (size_t i = 0; multiple > 1 && i < parts.count; i++) {
        ListId part = list_single(algebra, parts.items[i].atom, parts.items[i].power / multiple);
        base = list_combine(algebra, base, part, 1);
    }
    Expr node = angle_node(algebra, base);
    Poisson sine = poisson_of_atom(algebra, expr_unary(algebra->graph, OP_SIN, node));
    Poisson cosine = poisson_of_atom(algebra, expr_unary(algebra->graph, OP_COS, node));
    if (multiple == 1)
        return is_sine ? sine : cosine;

    /* Chebyshev's recurrence in steps of 2 a: f(k + 2) = 2 cos(2 a) f(k) - f(k - 2). */
    Poisson cos_double = poisson_add(algebra, unit, poisson_multiply(algebra, sine, sine), -2);
    Poisson twice = poisson_add(algebra, cos_double, cos_double, 1);
    Poisson none = {0}, now, before;
    if (multiple % 2) {
        now = is_sine ? sine : cosine;
        before = poisson_add(algebra, none, now, is_sine ? -1 : 1);
    } else {
        now = is_sine ? none : unit;
        before = is_sine ? poisson_add(algebra, none, poisson_multiply(algebra, sine, cosine), -2)
                         : cos_double;
    }
    for (int32_t k = multiple % 2; k < multiple; k += 2) {
        Poisson next = poisson_add(algebra, poisson_multiply(algebra, twice, now), before, -1);
        before = now;
        now = next;
    }
    return now;
}

/* A term seen from one atom. Terms with equal keys are rewritten together or not at all. */
typedef struct {
    struct {
        ListId monomial, rest;
        int32_t multiple;
    } key;
    int32_t detail;
    Term term;
} Member;

typedef struct {
    bool (*classify)(Algebra *algebra, Expr atom, Member *member);
    bool (*rewrite)(Algebra *algebra, Expr atom, const Member *group, size_t count);
} Rule;

static int compare_keys(const Member *a, const Member *b)
{
    if (a->key.monomial != b->key.monomial)
        return a->key.monomial < b->key.monomial ? -1 : 1;
    if (a->key.rest != b->key.rest)
        return a->key.rest < b->key.rest ? -1 : 1;
    return a->key.multiple - b->key.multiple;
}

static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    int order = compare_keys(a, b);
    return order ? order : 2 * (a->detail - b->detail) + (a->term.is_sine - b->term.is_sine);
}

static Poisson apply_rule(Algebra *algebra, Poisson series, Expr atom, const Rule *rule)
{
    Member *members = algebra_allocate(algebra, series.count, sizeof *members);
    if (!members)
        return (Poisson){0};
    size_t start = algebra->pending_count, count = 0;
    for (size_t i = 0; i < series.count; i++) {
        members[count] = (Member){.term = series.terms[i]};
        if (rule->classify(algebra, atom, &members[count]))
            count++;
        else
            poisson_push_product(algebra, series.terms[i], unit);
    }
    qsort(members, count, sizeof *members, compare_members);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_keys(&members[first], &members[end]) == 0)
            end++;
        if (end - first > 1 && rule->rewrite(algebra, atom, &members[first], end - first))
            continue;
        for (size_t i = first; i < end; i++)
            poisson_push_product(algebra, members[i].term, unit);
    }
    return poisson_collect(algebra, start);
}

/* Writes the angle as `multiple` times the atom plus `detail`, 1 or -1, times the rest. */
static bool classify_angle(Algebra *algebra, Expr atom, Member *member)
{
    int32_t multiple = list_power(algebra, member->term.angle, atom);
    if (multiple == 0)
        return false;
    ListId rest =
        list_combine(algebra, member->term.angle, list_single(algebra, atom, multiple), -1);
    if (rest == 0)
        return false;
    int32_t sign = list_factors(algebra, rest).items[0].power < 0 ? -1 : 1;
    member->key.monomial = member->term.monomial;
    member->key.rest = list_combine(algebra, 0, rest, sign);
    member->key.multiple = abs(multiple);
    member->detail = multiple < 0 ? -sign : sign;
    return true;
}

/* Sum to product, as in cos(a - b) + cos(a + b) = 2 cos(a) cos(b), unless that adds terms. */
static bool split_angle(Algebra *algebra, Expr atom, const Member *group, size_t count)
{
    /* The products are gathered as a series, in which the monomial says whether a's is a sine. */
    size_t start = algebra->pending_count;
    ListId rest = group->key.rest;
    for (size_t i = 0; i < count; i++) {
        Term term = group[i].term;
        bool reversed = term.is_sine && list_power(algebra, term.angle, atom) < 0;
        Coefficient value = coefficient_scale(term.coefficient, reversed ? -1 : 1);
        Coefficient with_sign = coefficient_scale(value, group[i].detail);
        poisson_push(algebra, term.is_sine ? value : coefficient_scale(with_sign, -1), 1, rest,
                     !term.is_sine);
        poisson_push(algebra, term.is_sine ? with_sign : value, 0, rest, term.is_sine);
    }
    Poisson products = poisson_collect(algebra, start);
    if (products.count > count)
        return false;
    ListId angle = list_single(algebra, atom, group->key.multiple);
    for (size_t i = 0; i < products.count; i++) {
        Term term = products.terms[i];
        Poisson closed = close_angle(algebra, angle, term.monomial == 1);
        term.monomial = group->key.monomial;
        poisson_push_product(algebra, term, closed);
    }
    return true;
}

static bool classify_power(Algebra *algebra, Expr sine, Member *member)
{
    member->detail = list_power(algebra, member->term.monomial, sine);
    ListId power = list_single(algebra, sine, member->detail);
    member->key.monomial = list_combine(algebra, member->term.monomial, power, -1);
    member->key.multiple = abs(member->detail) % 2;
    return true;
}

/* Puts 1 - cos^2 for sin^2, where that saves terms. */
static bool prefer_cosine(Algebra *algebra, Expr sine, const Member *group, size_t count)
{
    Expr angle = graph_node(algebra->graph, sine).operand[0];
    Poisson cosine = poisson_of_atom(algebra, expr_unary(algebra->graph, OP_COS, angle));
    Poisson square = poisson_add(algebra, unit, poisson_multiply(algebra, cosine, cosine), -1);
    Poisson power = unit;
    size_t start = algebra->pending_count;
    int32_t reached = group->detail;
    for (size_t i = 0; i < count; i++) {
        for (; reached < group[i].detail; reached += 2)
            power = poisson_multiply(algebra, power, square);
        Term term = {.coefficient = group[i].term.coefficient, .monomial = group->term.monomial};
        poisson_push_product(algebra, term, power);
    }
    Poisson rewritten = poisson_collect(algebra, start);
    if (rewritten.count < count)
        poisson_push_product(algebra, unit_term, rewritten);
    return rewritten.count < count;
}

/* The next atom, in the order of expr_compare, of the compound angles or else the squared sines. */
static Expr next_atom(const Algebra *algebra, Poisson series, bool of_angles, Expr previous)
{
    const Graph *graph = algebra->graph;
    Expr next = EXPR_NONE;
    for (size_t i = 0; i < series.count; i++) {
        Term term = series.terms[i];
        FactorList list = list_factors(algebra, of_angles ? term.angle : term.monomial);
        for (size_t j = 0; j < list.count; j++) {
            Expr atom = list.items[j].atom;
            bool wanted = of_angles
                              ? list.count > 1
                              : list.items[j].power > 1 && graph_node(graph, atom).op == OP_SIN;
            if (wanted && (!previous || expr_compare(graph, atom, previous) > 0) &&
                (!next || expr_compare(graph, atom, next) < 0))
                next = atom;
        }
    }
    return next;
}

Poisson poisson_close(Algebra *algebra, Poisson series)
{
    static const Rule splitting = {classify_angle, split_angle};
    static const Rule cosines = {classify_power, prefer_cosine};
    for (Expr atom = next_atom(algebra, series, true, EXPR_NONE); atom;
         atom = next_atom(algebra, series, true, atom))
        series = apply_rule(algebra, series, atom, &splitting);
    size_t start = algebra->pending_count;
    for (size_t i = 0; i < series.count; i++) {
        Term term = series.terms[i];
        Poisson closed = close_angle(algebra, term.angle, term.is_sine);
        poisson_push_product(algebra, (Term){term.coefficient, term.monomial, 0, false}, closed);
    }
    series = poisson_collect(algebra, start);
    for (Expr atom = next_atom(algebra, series, false, EXPR_NONE); atom;
         atom = next_atom(algebra, series, false, atom))
        series = apply_rule(algebra, series, atom, &cosines);
    return series;
}
