/* The conditions for a set-up to stay at rest, and Newton's method on them.
 *
 * A rest is a vector of unknowns: the force of each constraint and of each contact, then the
 * coordinates, then the first-order states. The equations stand in the same order: the gaps, the
 * net forces and the rates. A contact is closed while its force is positive. No mass enters, so a
 * rest may lie where the coordinates are singular.
 *
 * An equation holds when it is within its own rounding error, which no choice of units changes.
 * Coulomb friction is left out, and inputs that use t count as 0. */
#ifndef PENDULA_STATICS_REST_EQUATIONS_H
#define PENDULA_STATICS_REST_EQUATIONS_H

#include "base/echelon.h"
#include "kernel/rounding.h"
#include "sim/system.h"

#define NO_UNKNOWN SIZE_MAX
/* For rest_solve: the force of a contact that is closed, where there is no better guess. */
#define REST_CLOSED DBL_MIN

/* Expressions of a rest and its velocities, with bounds on their rounding. */
typedef struct {
    Program program;
    Rounded *slots;
} RestProgram;

typedef struct {
    Arena arena;
    const Setup *setup; /* borrowed */
    System *system;
    size_t constraints, multipliers, coordinates, size;
    Expr *arguments; /* the unknowns, the velocities and the time */
    Expr *functions; /* the equations, at any velocities */
    bool uses_time, omits_inputs;
    bool is_smooth, is_linear;
    bool *is_absent;   /* for each unknown, whether no equation has it */
    bool *is_periodic; /* whether it is an angle whose whole turns change nothing */
    double *scales;    /* a usual size of each coordinate and state, for the caller to set */
    /* Newton's method returns to the constraints after each step. That is slower, but those of an
     * overconstrained linkage are redundant only there. */
    bool keeps_to_constraints;
    double time;
    double work; /* a count of the operations so far */

    /* At the last rest: a row for each equation, with its slopes and then its value. */
    Matrix values, errors;
    double *units; /* of the unknowns */
    RestProgram program;
} RestEquations;

/* Free them even if this fails. */
bool rest_equations_build(RestEquations *equations, const Setup *setup, bool with_contacts,
                          Error *error);
void rest_equations_free(RestEquations *equations);

/* The entry of the state that a coordinate or a state among the unknowns is. */
size_t rest_entry(const RestEquations *equations, size_t unknown);
bool rest_is_angle(const RestEquations *equations, size_t unknown);
double *rest_copy(Arena *arena, const RestEquations *equations, const double *rest);

/* Puts an expression of the model in the terms of the equations. */
Expr rest_lower(RestEquations *equations, Expr expr);
bool rest_program_build(RestEquations *equations, const Expr *results, size_t count,
                        RestProgram *program, Error *error);
/* `velocities` may be NULL for none. */
void rest_program_run(RestEquations *equations, RestProgram *program, const double *rest,
                      const double *velocities);
Rounded rest_program_result(const RestProgram *program, size_t index);

/* False if anything is not finite. */
bool rest_evaluate(RestEquations *equations, const double *rest);
/* Evaluates them, and tells whether all are within `slack` times their errors. */
bool rest_holds(RestEquations *equations, const double *rest, double slack);

/* The changes of the last rest, in its `units`, that change no equation to first order. Those that
 * keep a multiplier change no position. Check the arena after it. */
Subspace rest_null_space(Arena *arena, RestEquations *equations);
/* The part of a change, in those units, that lies in a subspace. */
Matrix rest_project(Arena *arena, Subspace space, Matrix change);
/* The shortest change that takes away these values of the last equations. NULL without memory. */
const double *rest_correction(Arena *arena, RestEquations *equations, const double *values);

/* Moves to a rest, with unknown `pinned` held and equation `dropped` ignored. Either may be
 * NO_UNKNOWN. If it succeeds, the equations stay evaluated there. */
bool rest_solve_part(RestEquations *equations, double *rest, size_t pinned, size_t dropped);
bool rest_solve(RestEquations *equations, double *rest);

#endif
