/* The terms of a pile, as numbers. Few of its many contacts are closed at any time, so each has a
 * kernel of its own, which is built when it is first needed. */
#ifndef PENDULA_CONTACT_PILE_TERMS_H
#define PENDULA_CONTACT_PILE_TERMS_H

#include <stdint.h>

#include "contact/terms.h"
#include "kernel/bytecode.h"

/* A number that is copied between one of the code's slots and a place in a longer list. */
typedef struct {
    Slot slot;
    uint32_t place;
} SlotCopy;

/* The code for some of the terms. */
typedef struct {
    Bytecode code;
    SlotCopy *reads, *writes; /* from the point, and to the values */
    size_t read_count, write_count;
    size_t *columns, column_count; /* of a contact: the coordinates that its rows move */
    uint64_t stamp;                /* of the point where it was last evaluated */
} TermGroup;

typedef struct {
    Arena arena;
    TermLayout layout;
    KernelSpec spec;
    double *values; /* the caller's, by the layout */
    double *inverse_masses;
    size_t *places, place_count; /* of the group that is being built */
    TermGroup forces;            /* with all the terms of the frictions */
    TermGroup gaps, *contacts;
    double *point;
    uint64_t stamp, position_stamp; /* they change with the point, and with its positions */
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

/* Sets the point for the three that follow, which work nothing out twice while it stays the same.
 */
void pile_terms_move(PileTerms *terms, const double *point);
void pile_terms_evaluate_forces(PileTerms *terms);
void pile_terms_evaluate_gaps(PileTerms *terms);
/* False without memory. */
bool pile_terms_evaluate_contact(PileTerms *terms, size_t contact);
/* For when something else has written to the values. */
void pile_terms_forget(PileTerms *terms);

#endif
