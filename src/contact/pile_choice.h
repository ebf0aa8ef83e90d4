/* A short cut to the next mode of a pile whose touching contacts are smooth. */
#ifndef PENDULA_CONTACT_PILE_CHOICE_H
#define PENDULA_CONTACT_PILE_CHOICE_H

#include "contact/workspace.h"

/* Chooses among the contacts in hand, which are free in `mode`, and gives the accelerations. False
 * if the answer is not plain, as among redundant contacts; they are then left free. */
bool pile_choose(ContactSolver *solver, Mode *mode, double *accelerations);

#endif
