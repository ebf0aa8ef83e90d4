/* The terms that contacts and friction are solved from, as one flat list. The same layout serves
 * for expressions, which make a mode's equations, and for numbers, which choose the mode. */
#ifndef PENDULA_CONTACT_TERMS_H
#define PENDULA_CONTACT_TERMS_H

#include "contact/row.h"
#include "mechanics/model.h"

/* Where each part starts. Matrices are stored row by row. A friction's load is
 * load + load_by_acceleration . q'' + load_by_force . (the contacts' forces). */
typedef struct {
    size_t coordinates, rows, contacts, slips, frictions, guards; /* how many there are */
    size_t slip_width;
    size_t multipliers; /* the first rows, which are held by one */
    size_t mass, force;
    size_t gap, rate, wall_rate, bias, gradient; /* by a row's number; see ContactTerms */
    size_t restitution;                          /* this and the rest by a row's index */
    size_t static_slip, kinetic_slip;            /* the coefficients of a slip row */
    size_t static_coefficient, kinetic_coefficient;
    size_t load, load_by_acceleration, load_by_force;
    size_t count;
} TermLayout;

TermLayout terms_layout(const Model *model);

/* The number of a contact's first slip row. */
static inline size_t layout_slip_row(const TermLayout *layout, size_t contact)
{
    return layout->contacts + contact * layout->slip_width;
}

/* `graph` is a fork of the model's. */
void terms_gather(Graph *graph, const Model *model, Expr *terms);

#endif
