/* The equations of a pile's modes, solved as numbers. They are those of mode_equations.h, but a
 * pile passes through thousands of modes and stays in each for a step or two, so that building a
 * graph for each would cost a hundred times the stepping. Here a new mode costs at most an order of
 * elimination. */
#ifndef PENDULA_CONTACT_PILE_H
#define PENDULA_CONTACT_PILE_H

#include "contact/mode.h"
#include "contact/natural_units.h"
#include "contact/pile_terms.h"

typedef struct Pile Pile;

/* It lasts until the pile is next used. Where the equations are singular it is not finite. */
typedef struct {
    const double *accelerations, *forces; /* the latter of the rows that have a multiplier */
    double power;
} PileMotion;

/* The terms and the rows must outlive it, and it overwrites the terms' values. NULL without memory.
 */
Pile *pile_create(PileTerms *terms, const ConstraintRow *rows);
void pile_use_units(Pile *pile, const NaturalUnits *units);
void pile_destroy(Pile *pile);

/* Readies the functions below for a mode. False without memory. */
bool pile_set_mode(Pile *pile, const Mode *mode);
/* It changes whenever the mode does, and is quicker to compare. */
uint64_t pile_mode_stamp(const Pile *pile);

PileMotion pile_solve(Pile *pile, const double *point);

/* The contacts that are not free, in rising order. */
const size_t *pile_loaded(const Pile *pile, size_t *count);

/* `guards` has an entry for each contact, and then two for each slip row, which stand for its
 * GUARD_CONE and GUARD_SLIP. This sets those of the loaded contacts, each with a margin for the
 * solve's rounding, and for the free contacts that are `near`, what is to be added to the gap. It
 * returns the forces' margin. */
double pile_guards(Pile *pile, const double *point, const size_t *near, size_t near_count,
                   double *guards);

/* Whether the rows that hold are off by no more than rounding, which no projection could mend. */
bool pile_is_on_rows(Pile *pile, const double *point);

/* As contact_project. False if the rows that hold are singular. */
bool pile_project(Pile *pile, double *point);

/* The rate that a row which leans may have, even in a pile at rest. */
double pile_lean_floor(const Pile *pile, size_t row);

#endif
