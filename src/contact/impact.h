/* Impulses at the closed contacts, by Newton's law of restitution. */
#ifndef PENDULA_CONTACT_IMPACT_H
#define PENDULA_CONTACT_IMPACT_H

#include "contact/workspace.h"

/* Strikes the closed contacts until none is closing. It needs the terms at the point, and leaves
 * them so. `speed` is the size of the velocities, which it keeps up to date. */
bool impact_resolve(ContactSolver *solver, Switch *change, double *speed, Error *error);

/* Takes from the touching contacts what little rate they have, moving nothing that is stuck. */
bool impact_stop_touching(ContactSolver *solver, Switch *change, double speed, Error *error);

/* The largest gap that counts as closed. */
double impact_gap_tolerance(const Switch *change, size_t contact);
bool impact_is_closed(const ContactSolver *solver, const Switch *change, size_t contact);

/* Whether a contact that closes at this rate has merely drifted shut. */
bool impact_is_drift(const Switch *change, size_t contact, double rate);

/* A gap's rate, or 0 if rounding at that `speed` could explain it. */
double impact_rate(const ContactSolver *solver, size_t contact, double speed);

#endif
