/* Rough contacts at a switch: their slip rows join the rows in hand, and Coulomb's problem is
 * solved for impulses or for forces. The contacts' normal rows must come first in hand. */
#ifndef PENDULA_CONTACT_ROUGH_H
#define PENDULA_CONTACT_ROUGH_H

#include "contact/workspace.h"

/* Notes the direction of each closed rough contact's slip, or that it has none. */
void rough_read_slips(ContactSolver *solver, const Switch *change, double speed);

/* Takes in hand the slip rows of the rough contacts in hand, with one of the terms as their
 * offsets. False if there are none. */
bool rough_add_slips(ContactSolver *solver, size_t term);

/* The impulses of Poisson's law, in `problem.x`, for coupled rows whose offsets are their rates.
 * `restitutions` go by contact. */
bool rough_strike(ContactSolver *solver, const double *restitutions, Error *error);

/* The steps of choosing a mode, for coupled rows whose offsets are accelerations. The first sets
 * out the laws, with the mode that ends as a guess; the caller sets those of dry frictions. */
void rough_set_laws(ContactSolver *solver, const Mode *old);
/* Leaves each contact that slips, or each one if none were `solved`, with kinetic friction alone.
 * Returns whether that changed the problem. */
bool rough_break_loose(ContactSolver *solver, bool solved);
void rough_read_mode(ContactSolver *solver, const Switch *change, Mode *mode);

/* Keeps the solution of a jam, after rough_strike, as a guess for the forces. */
void rough_note_jam(ContactSolver *solver);

/* Says that a contact has no solution, and returns false. The second picks one from those in hand.
 */
bool rough_fail_paradox(const ConstraintRow *row, Error *error);
bool rough_fail(const ContactSolver *solver, Error *error);

/* As contact_blame_jam, for coupled rows whose offsets are their rates. */
bool rough_blame_jam(ContactSolver *solver, const Mode *mode, Error *error);

#endif
