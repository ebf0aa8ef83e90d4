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

/* Either may be NULL. Without parameters, whatever may act does. */
typedef struct {
    const double *parameters;
    char *const *inputs; /* the text that each is set to, or NULL for its default */
} AgentSettings;

/* Each has bit `1U << agent` for those that act on a coordinate. */
typedef struct {
    unsigned acting;
    unsigned idle; /* they are 0 with these settings */
} Agents;

/* `graph` is a fork of the model's. Failures show in graph_check. */
Agents coordinate_agents(Graph *graph, const Model *model, AgentSettings settings,
                         size_t coordinate);

#endif
