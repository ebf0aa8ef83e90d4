/* What can change the momentum of a cyclic coordinate, which the Lagrangian does not contain. */
#ifndef PENDULA_MECHANICS_CYCLIC_H
#define PENDULA_MECHANICS_CYCLIC_H

#include "mechanics/model.h"

typedef enum {
    AGENT_FORCE,
    AGENT_INPUT,
    AGENT_DAMPING,
    AGENT_FRICTION,
    AGENT_CONSTRAINT,
    AGENT_CONTACT,
    AGENT_COUNT
} Agent;

/* With its article, as in "an input". */
const char *agent_text(Agent agent);

/* Each has bit `1U << agent` for those that act on a coordinate. */
typedef struct {
    unsigned acting;
    unsigned idle; /* they are 0 with these parameters, or are inputs, which may be */
} Agents;

/* `graph` is a fork of the model's. Without `parameters`, whatever may act does. Failures show in
 * graph_check and in the arena. */
Agents coordinate_agents(Graph *graph, Arena *arena, const Model *model, const double *parameters,
                         size_t coordinate);

#endif
