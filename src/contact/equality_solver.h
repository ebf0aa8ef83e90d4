/* The equalities as numbers: moving a point onto them, and the motions that they allow.
 *
 * A "point" is the arguments of the terms: the time, the coordinates, their velocities, and then
 * anything else, with the tuning somewhere among that. Moves are least in the metric of the mass.
 * Masks have an entry for each coordinate, and may be NULL. A function that fails may leave the
 * point half changed. */
#ifndef PENDULA_CONTACT_EQUALITY_SOLVER_H
#define PENDULA_CONTACT_EQUALITY_SOLVER_H

#include "contact/equality_terms.h"
#include "kernel/kernel.h"

typedef struct EqualitySolver EqualitySolver;

/* The results of `terms` follow the layout, which must outlive the solver. `tuning` is where that
 * starts in a point, which may be just beyond the arguments. */
EqualitySolver *equality_solver_create(const EqualityLayout *layout, const KernelSpec *terms,
                                       size_t tuning, Error *error);
void equality_solver_destroy(EqualitySolver *solver);

/* Moves any point onto the rows, and tunes them for it. `kept` marks coordinates and then
 * velocities, which stay as they are if that can be done. The error names the rows in conflict. */
bool equality_assemble(EqualitySolver *solver, double *point, const bool *kept, Error *error);

/* Mends a method's error in a point that is tuned, and keeps the tuning up to date. */
bool equality_project(EqualitySolver *solver, double *point, const bool *locked, Error *error);

/* The same for the velocities alone, however large their miss: an impact with no restitution. */
bool equality_strike(EqualitySolver *solver, double *point, Error *error);

/* Blames the rows that have all but lost their hold at the point, if there are any. */
bool equality_blame_lock(EqualitySolver *solver, const double *point, Error *error);

/* Evaluates the terms at a point that is tuned, for the functions below. */
void equality_evaluate(EqualitySolver *solver, const double *point);

/* Readies equality_move. False if the rows leave a motion that has no inertia. */
bool equality_prepare(EqualitySolver *solver, const bool *locked);

/* As equality_respond: forces to accelerations, or impulses to changes of velocity. It returns the
 * power that moving rows would give, or the work. */
double equality_move(EqualitySolver *solver, bool whole, double *vector);

/* Adds to a change of the coordinates, or of the velocities, the least that takes away what it adds
 * to each row's gap, or rate. */
void equality_cancel(EqualitySolver *solver, bool velocities, const double *misses, double *change);

/* A positive measure of each coordinate's inertia, with what the rows lend to it. */
const double *equality_inertia(EqualitySolver *solver);

#endif
