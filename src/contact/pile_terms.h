/* The terms of a pile, as numbers. Few of its many contacts are closed at any time, so each has a
 * kernel of its own, which is built when it is first needed. */
#ifndef PENDULA_CONTACT_PILE_TERMS_H
#define PENDULA_CONTACT_PILE_TERMS_H

#include "contact/terms.h"
#include "kernel/kernel.h"

/* A kernel for some of the terms, and where each of its results belongs. */
typedef struct {
    Kernel *kernel;
    size_t *places, count;
    size_t *reads, read_count;     /* the entries of a point that it needs */
    size_t *columns, column_count; /* of a contact: the coordinates that its rows move */
} TermGroup;

typedef struct {
    Arena arena;
    TermLayout layout;
    KernelSpec spec;
    double *values; /* the caller's, by the layout */
    double *inverse_masses, *results;
    TermGroup forces; /* with all the terms of the frictions */
    TermGroup gaps, *contacts;
} PileTerms;

/* Whether a model is a pile: many planar or smooth contacts, or else many frictions whose loads are
 * given, and nothing else that holds it, among constant and comparable masses, with terms that are
 * smooth functions of the state alone. */
bool pile_terms_suit(const TermLayout *layout, const KernelSpec *terms);

/* The terms' graph must outlive it. It sets the `values` that are constants. */
bool pile_terms_start(PileTerms *terms, const TermLayout *layout, const KernelSpec *spec,
                      double *values, Error *error);
void pile_terms_free(PileTerms *terms);

/* The group of a contact's rows; NULL without memory. */
const TermGroup *pile_terms_of(PileTerms *terms, size_t contact);

void pile_terms_evaluate(const PileTerms *terms, const TermGroup *group, const double *point);

#endif
