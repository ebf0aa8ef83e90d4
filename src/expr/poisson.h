/* Poisson series: sums of coefficient x monomial x one sine or cosine of a whole combination of
 * angles. Products of sines and cosines turn into sums, so equal series have equal terms.
 *
 * No operation fails. Past a limit they set `overflowed`, and their results mean nothing. */
#ifndef PENDULA_EXPR_POISSON_H
#define PENDULA_EXPR_POISSON_H

#include "base/arena.h"
#include "expr/coefficient.h"
#include "expr/walk.h"

/* An atom is any node that the series does not look into. In an angle, `power` is its multiple. */
typedef struct {
    Expr atom;
    int32_t power;
} Factor;

/* Factors in the order of expr_compare, by a number that equal lists share. 0 is the empty list. */
typedef uint32_t ListId;

typedef struct {
    const Factor *items;
    size_t count;
} FactorList;

typedef struct {
    Coefficient coefficient;
    ListId monomial;
    unsigned angle : 31; /* a ListId, whose first multiple is positive */
    unsigned is_sine : 1;
} Term;

typedef struct {
    const Term *terms;
    size_t count;
} Poisson;

/* Holds the lists and series. Set `graph`, and zero the rest. */
typedef struct {
    Graph *graph;
    Arena arena;
    FactorList *lists;
    size_t list_count, list_capacity;
    ListId *slots;
    size_t slot_count;
    Term *pending; /* a stack of the series being gathered */
    size_t pending_count, pending_capacity;
    size_t work;
    bool overflowed;     /* may be cleared, to go on with something smaller */
    bool out_of_memory;  /* also sets `overflowed` */
    ExprMap angle_nodes; /* from a ListId to that angle as it was written */
} Algebra;

void algebra_free(Algebra *algebra);
/* From the algebra's arena; NULL sets `out_of_memory`. */
void *algebra_allocate(Algebra *algebra, size_t count, size_t size);
/* True once the work budget or memory has run out, so that nothing further can succeed. */
bool algebra_is_spent(const Algebra *algebra);

FactorList list_factors(const Algebra *algebra, ListId list);
ListId list_single(Algebra *algebra, Expr atom, int32_t power);
int32_t list_power(const Algebra *algebra, ListId list, Expr atom);
/* The powers of `a`, plus `scale` times those of `b`. */
ListId list_combine(Algebra *algebra, ListId a, ListId b, int32_t scale);

/* Push terms in any order, then collect those from `start`, an earlier `pending_count`. */
void poisson_push(Algebra *algebra, Coefficient coefficient, ListId monomial, ListId angle,
                  bool is_sine);
void poisson_push_product(Algebra *algebra, Term term, Poisson series);
Poisson poisson_collect(Algebra *algebra, size_t start);

/* A constant, or else one atom with any leading minus taken off. */
Poisson poisson_of_atom(Algebra *algebra, Expr atom);
/* a + scale b */
Poisson poisson_add(Algebra *algebra, Poisson a, Poisson b, double scale);
Poisson poisson_multiply(Algebra *algebra, Poisson a, Poisson b);

/* The same value with no angles left: its sines and cosines are atoms, in the products and powers
 * that people write, such as sin(a)^2 and cos(a)*cos(b - c). */
Poisson poisson_close(Algebra *algebra, Poisson series);

#endif
