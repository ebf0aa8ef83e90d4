/* The states in which a set-up can stay at rest: all of them, or the one nearest to some state.
 * See statics/rest_equations.h for what counts as a rest. */
#ifndef PENDULA_CONTROL_EQUILIBRIA_H
#define PENDULA_CONTROL_EQUILIBRIA_H

#include "base/text.h"
#include "control/stability.h"

/* For RestRequest: a search that a user has asked for, and one that must not keep anyone waiting.
 */
#define EQUILIBRIA_FULL_EFFORT 2e9
#define EQUILIBRIA_QUICK_EFFORT 1.5e8

typedef struct {
    double *state;
    size_t family;   /* the dimension of the continuous family that it stands for, or 0 */
    double distance; /* from the request's origin, with each entry in its own scale */
    RestVerdict verdict;
} Equilibrium;

typedef struct {
    Equilibrium *items; /* by rising energy, and then by their states */
    size_t count;
    RestList found;
    bool uses_time; /* so no stability is decided */
    RestEquations equations;
} Equilibria;

/* Free them even if this fails. */
bool equilibria_find(Equilibria *equilibria, const Setup *setup, const RestRequest *request,
                     Error *error);
void equilibria_free(Equilibria *equilibria);

/* Replaces `state` by the equilibrium that is nearest in the entries that are marked, and then in
 * the others. Contacts are left out, as they are of a linear system. It fails if it finds none. */
bool equilibria_nearest(const Setup *setup, const bool *is_named, double effort, double *state,
                        bool *was_cut_short, Error *error);

/* Ends the refusal of a goal with the equilibrium nearest to it, as the value of `option`, if one
 * is found and is not the goal itself. */
void equilibria_suggest(const Setup *setup, const double *goal, const bool *is_named,
                        const char *option, Error *refusal);

#endif
