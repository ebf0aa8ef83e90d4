/* The search for all rests: Newton's method from many starts, until new ones have long ceased to
 * turn up. The starts are the same every time. */
#ifndef PENDULA_STATICS_REST_SEARCH_H
#define PENDULA_STATICS_REST_SEARCH_H

#include "statics/rest_equations.h"

typedef struct {
    /* States, or NULL for the start and for no bounds. A family is given by a member near `origin`.
     */
    const double *origin, *low, *high;
    double effort; /* the most operations to spend; about 1e9 take a second */
} RestRequest;

typedef struct {
    double *rest;
    size_t family; /* the dimension of its family; 0 if it is isolated */
} FoundRest;

typedef struct {
    FoundRest *items;
    size_t count;
    size_t starts;
    bool was_cut_short; /* there may well be more, and only the nearest are kept */
    bool some_move;     /* some points balance at one time only, and are left out */
    bool some_jam;      /* see rest_is_jammed; a rest at such a position may be missed */
    double *origin;     /* as a rest */
} RestList;

/* The list lives in the equations' arena. */
bool rest_search(RestEquations *equations, const RestRequest *request, RestList *list,
                 Error *error);

#endif
