/* What happens at an instant to a model with contacts or friction: impulses, the choice of the next
 * mode, and projection onto the contacts.
 *
 * A "point" is the arguments of the terms: the time, the coordinates, their velocities, and then
 * anything else. A function that fails may leave the point and the mode half changed. */
#ifndef PENDULA_CONTACT_SOLVER_H
#define PENDULA_CONTACT_SOLVER_H

#include "contact/equality_solver.h"
#include "contact/natural_units.h"
#include "contact/pile.h"
#include "kernel/kernel.h"

typedef struct ContactSolver ContactSolver;

typedef struct {
    double *point;
    Mode *mode;              /* the one that ends, and then the one that begins */
    const double *rounding;  /* each gap's rounding error */
    double tolerance_factor; /* the method's error in a gap, over its rounding, if known */
    size_t guard;            /* the one that ended the mode, or NO_GUARD */
    bool at_once;            /* that mode has lasted no time */
    /* For a first-order method, its step: it gains so much energy that short bounces never die. */
    double coarse_step;
    double fixed_step; /* 0 for an adaptive method */

    /* The motion that led here, as far as it is known; all may be zero. */
    double speed;        /* the largest velocity at the start of the step */
    const double *trend; /* the rate of each entry of the point */
    double step;         /* its length */
    double horizon;      /* a time over which that surely holds */
    double guard_slope, guard_rounding;

    double work;      /* done by the impulses */
    double *impulses; /* on each contact that was struck, and 0 on the others */
} Switch;

/* The results of `terms` follow TermLayout. The model must outlive the solver, and so must
 * `equalities`, which is NULL without constraints. Every move and impulse then keeps to them. */
ContactSolver *contact_solver_create(const Model *model, const double *parameters,
                                     const KernelSpec *terms, EqualitySolver *equalities,
                                     Error *error);
void contact_solver_destroy(ContactSolver *solver);

/* NULL unless the model is a pile; see pile_terms_suit. The terms' graph must then outlive the
 * solver. */
Pile *contact_pile(const ContactSolver *solver);

void contact_measure_units(ContactSolver *solver, const double *point, NaturalUnits *units);
/* Needed before any of the rest. They must outlive the solver. */
void contact_use_units(ContactSolver *solver, const NaturalUnits *units);

/* Refuses a point that is beyond a contact by more than rounding, or where a restitution or a
 * coefficient of friction is out of range. */
bool contact_check(ContactSolver *solver, const double *point, const double *rounding,
                   Error *error);

/* Resolves every impact, and chooses the mode that follows. */
bool contact_switch(ContactSolver *solver, Switch *change, Error *error);

/* Blames Painleve's paradox, if friction has all but cancelled the mobility of the rows that hold.
 */
bool contact_blame_jam(ContactSolver *solver, const double *point, const Mode *mode, Error *error);

/* The shortest time in which friction could take away the slip of a round cone that slides, given
 * the forces by row. Its direction relaxes on that scale. */
double contact_slip_time(ContactSolver *solver, const double *point, const Mode *mode,
                         const double *forces);

/* Chooses the mode alone. A contact that is closing stays open, so that its impact comes next. */
bool contact_begin(ContactSolver *solver, Switch *change, Error *error);

/* Puts the resting gaps and their rates back to zero, by the least move in the mass's metric. It
 * only mends the method's error, so it counts as no work, and shows as drift. */
bool contact_project(ContactSolver *solver, double *point, const Mode *mode, Error *error);

/* Moves a point that is a little beyond some contacts back to them. */
bool contact_separate(ContactSolver *solver, double *point, const double *rounding, Error *error);

/* Adds an impulse to each coordinate's momentum. */
bool contact_push(ContactSolver *solver, double *point, const double *impulses, Error *error);

/* Moves the coordinates towards `target`, sliding along any contact that is in the way. */
void contact_move(ContactSolver *solver, double *point, const double *target,
                  const double *rounding);

#endif
