/* Where a simulation stands in its system's own terms, for a tool that follows it with equations of
 * its own. Advancing with a budget of 1 gives it a stretch at a time, in which nothing jumps. */
#ifndef PENDULA_SIM_PLACE_H
#define PENDULA_SIM_PLACE_H

#include "sim/sim.h"
#include "sim/system.h"

/* The pointers last until the simulation next moves. */
typedef struct {
    System *system; /* of the mode in use, with split angles */
    const Mode *mode;
    double last_switch; /* its time; before any, far in the past */
    size_t guard;       /* that falls through zero where the stretch ends, or NO_GUARD */
} SimPlace;

SimPlace sim_place(const Sim *sim);

/* The system's point at a time in the last stretch, as the method left it. */
void sim_peek_point(const Sim *sim, double time, double *point);

#endif
