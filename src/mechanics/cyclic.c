#include "mechanics/cyclic.h"

#include "base/number.h"
#include "expr/calculus.h"
#include "expr/simplify.h"

const char *agent_text(Agent agent)
{
    static const char *const texts[] = {
        [AGENT_FORCE] = "a force",           [AGENT_INPUT] = "an input",
        [AGENT_DAMPING] = "damping",         [AGENT_FRICTION] = "dry friction",
        [AGENT_CONSTRAINT] = "a constraint", [AGENT_CONTACT] = "a contact"};
    return texts[agent];
}

typedef struct {
    Graph *graph;
    const Model *model;
    const double *parameters; /* or NULL */
    Agents agents;
} Inquiry;

static void consider(Inquiry *inquiry, Agent agent, Expr effect)
{
    if (expr_vanishes(inquiry->graph, effect))
        return;
    if (inquiry->parameters)
        expr_put_values(inquiry->graph, &effect, 1, SYMBOL_PARAMETER, inquiry->parameters, &effect);
    if (expr_vanishes(inquiry->graph, effect))
        inquiry->agents.idle |= 1U << agent;
    else
        inquiry->agents.acting |= 1U << agent;
}

static void consider_forces(Inquiry *inquiry, char *const *texts, Expr force)
{
    const Description *description = &inquiry->model->description;
    Graph *graph = inquiry->graph;
    for (size_t j = 0; j < description->input_count; j++) {
        const Expr input = expr_symbol(graph, SYMBOL_INPUT, j);
        if (expr_vanishes(graph, expr_differentiate(graph, force, input)))
            continue;
        inquiry->agents.idle |= 1U << AGENT_INPUT;
        double number;
        Expr value = description->inputs[j].value;
        if (texts && texts[j])
            value = number_parse(texts[j], &number) ? expr_constant(graph, number) : input;
        consider(inquiry, AGENT_INPUT, value);
        expr_substitute(graph, &force, 1, &input, &(Expr){EXPR_ZERO}, 1, &force);
    }
    consider(inquiry, AGENT_FORCE, force);
}

static void consider_friction(Inquiry *inquiry, Expr first, Expr second, Expr direction)
{
    consider(inquiry, AGENT_FRICTION, expr_mul(inquiry->graph, first, direction));
    consider(inquiry, AGENT_FRICTION, expr_mul(inquiry->graph, second, direction));
}

Agents coordinate_agents(Graph *graph, const Model *model, AgentSettings settings,
                         size_t coordinate)
{
    const Description *description = &model->description;
    Inquiry inquiry = {.graph = graph, .model = model, .parameters = settings.parameters};
    consider_forces(&inquiry, settings.inputs, description->forces[coordinate]);
    consider(&inquiry, AGENT_DAMPING,
             expr_differentiate(graph, description->dissipation,
                                expr_symbol(graph, SYMBOL_VELOCITY, coordinate)));
    for (size_t k = 0; k < description->friction_count; k++) {
        const Friction *friction = &description->frictions[k];
        if (friction->coordinate == coordinate)
            consider_friction(&inquiry, friction->static_coefficient, friction->sliding_coefficient,
                              EXPR_ONE);
    }
    for (size_t k = 0; k < description->constraint_count; k++)
        consider(&inquiry, AGENT_CONSTRAINT,
                 sparse_entry(model->constraints[k].gradient, coordinate));
    for (size_t k = 0; k < description->contact_count; k++) {
        const Contact *contact = &description->contacts[k];
        consider(&inquiry, AGENT_CONTACT, model->contacts[k].gradient[coordinate]);
        for (size_t i = 0; i < contact->slip.size; i++)
            consider_friction(&inquiry, contact->static_coefficient, contact->sliding_coefficient,
                              sparse_entry(model->slips[2 * k + i].gradient, coordinate));
    }
    inquiry.agents.idle &= ~inquiry.agents.acting;
    return inquiry.agents;
}
