/* Impulses at the closed contacts, by Newton's law of restitution, or by Poisson's where a rough
 * one takes part. */
#ifndef PENDULA_CONTACT_IMPACT_H
#define PENDULA_CONTACT_IMPACT_H

#include "contact/workspace.h"

/* Strikes the closed contacts until none is closing. It needs the terms at the point, and leaves
 * them so. `speed` is the size of the velocities, which it keeps up to date. */
bool impact_resolve(ContactSolver *solver, Switch *change, double *speed, Error *error);

/* Where sliding wedges the touching contacts so that no force can hold them, gives the impulse
 * that ever larger forces tend to. */
bool impact_jam(ContactSolver *solver, Switch *change, double speed, Error *error);

/* Takes from the touching contacts, and from their slips that are at rest, what little rate they
 * have. It moves no coordinate that is locked. */
bool impact_stop_touching(ContactSolver *solver, Switch *change, double speed, Error *error);

/* Whether a contact that closes at this rate has merely drifted shut. */
bool impact_is_drift(const ContactSolver *solver, const Switch *change, size_t contact,
                     double rate);

/* A gap's rate, or 0 if rounding at that `speed` could explain it. */
double impact_rate(const ContactSolver *solver, size_t contact, double speed);

#endif
