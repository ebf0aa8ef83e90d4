#include "mechanics/derive.h"

#include "expr/calculus.h"

typedef struct {
    Description *description;
    Graph *graph;
    size_t size; /* the number of coordinates */
    Expr time;
    const Expr *coordinates, *velocities;
    /* The flow: time, the coordinates and the first-order states, and how fast each changes. */
    Expr *flowing, *flow_rates;
    size_t flow_count;
} Derivation;

static Expr *new_exprs(Derivation *derivation, size_t count)
{
    return ARENA_NEW(&derivation->description->arena, Expr, count);
}

static bool prepare(Derivation *derivation, Description *description)
{
    size_t size = description->coordinate_count;
    *derivation =
        (Derivation){.description = description, .graph = description->graph, .size = size};
    derivation->flow_count = 1 + description->variable_count - size;
    Expr *state = new_exprs(derivation, description->variable_count);
    derivation->flowing = new_exprs(derivation, derivation->flow_count);
    derivation->flow_rates = new_exprs(derivation, derivation->flow_count);
    if (description->arena.failed)
        return false;
    for (size_t i = 0; i < description->variable_count; i++)
        state[i] = description->variables[i].symbol;
    derivation->coordinates = state;
    derivation->velocities = state + size;
    derivation->time = expr_symbol(derivation->graph, SYMBOL_TIME, 0);
    for (size_t i = 0; i + 1 < derivation->flow_count; i++) {
        derivation->flowing[i] = i < size ? state[i] : state[i + size];
        derivation->flow_rates[i] =
            i < size ? state[i + size] : description->variables[i + size].rate;
    }
    derivation->flowing[derivation->flow_count - 1] = derivation->time;
    derivation->flow_rates[derivation->flow_count - 1] = EXPR_ONE;
    return true;
}

/* The total time derivative, without the terms in accelerations. */
static void along_flow(Derivation *derivation, const Expr *exprs, size_t count, Expr *rates)
{
    expr_differentiate_along(derivation->graph, exprs, count, derivation->flowing,
                             derivation->flow_rates, derivation->flow_count, rates);
}

/* The rate at fixed coordinates and velocities, from time and the first-order states. */
static Expr explicit_rate(Derivation *derivation, Expr expr)
{
    size_t size = derivation->size;
    expr_differentiate_along(derivation->graph, &expr, 1, derivation->flowing + size,
                             derivation->flow_rates + size, derivation->flow_count - size, &expr);
    return expr;
}

static Expr dot_velocities(Derivation *derivation, const Expr *vector)
{
    Graph *graph = derivation->graph;
    Expr sum = EXPR_ZERO;
    for (size_t i = 0; i < derivation->size; i++)
        sum = expr_add(graph, sum, expr_mul(graph, derivation->velocities[i], vector[i]));
    return sum;
}

static bool derive_motion(Derivation *derivation, Model *model)
{
    const Description *description = derivation->description;
    Graph *graph = derivation->graph;
    size_t size = derivation->size;
    Expr *mass = new_exprs(derivation, size * size), *force = new_exprs(derivation, size);
    Expr *momentum = new_exprs(derivation, size), *applied = new_exprs(derivation, size);
    if (description->arena.failed)
        return false;
    Expr lagrangian = description->lagrangian;
    Expr dissipation = description->dissipation ? description->dissipation : EXPR_ZERO;
    for (size_t i = 0; i < size; i++)
        momentum[i] = expr_differentiate(graph, lagrangian, derivation->velocities[i]);
    along_flow(derivation, momentum, size, force);
    for (size_t i = 0; i < size; i++) {
        expr_differentiate_all(graph, momentum, i + 1, derivation->velocities[i], &mass[i * size]);
        for (size_t j = 0; j < i; j++)
            mass[j * size + i] = mass[i * size + j];
        applied[i] = expr_sub(graph, description->forces[i] ? description->forces[i] : EXPR_ZERO,
                              expr_differentiate(graph, dissipation, derivation->velocities[i]));
        Expr slope = expr_differentiate(graph, lagrangian, derivation->coordinates[i]);
        force[i] = expr_add(graph, expr_sub(graph, slope, force[i]), applied[i]);
    }
    model->mass = mass;
    model->force = force;
    model->momentum = momentum;
    if (description->has_energies) {
        model->kinetic = description->kinetic ? description->kinetic : EXPR_ZERO;
        model->potential = description->potential ? description->potential : EXPR_ZERO;
    }
    model->energy = expr_sub(graph, dot_velocities(derivation, momentum), lagrangian);
    model->power =
        expr_sub(graph, dot_velocities(derivation, applied), explicit_rate(derivation, lagrangian));
    return true;
}

static bool derive_contacts(Derivation *derivation, Model *model)
{
    Description *description = derivation->description;
    size_t size = derivation->size, count = description->contact_count;
    ContactTerms *contacts = ARENA_NEW(&description->arena, ContactTerms, count);
    Expr *gradients = new_exprs(derivation, count * size);
    if (description->arena.failed)
        return false;
    for (size_t k = 0; k < count; k++) {
        ContactTerms *terms = &contacts[k];
        Expr *gradient = &gradients[k * size];
        terms->gap = description->contacts[k].gap;
        for (size_t i = 0; i < size; i++)
            gradient[i] =
                expr_differentiate(derivation->graph, terms->gap, derivation->coordinates[i]);
        terms->gradient = gradient;
        terms->wall_rate = explicit_rate(derivation, terms->gap);
        along_flow(derivation, &terms->gap, 1, &terms->rate);
        along_flow(derivation, &terms->rate, 1, &terms->bias);
    }
    model->contacts = contacts;
    return true;
}

static bool check_inertia(const Model *model, Error *error)
{
    const Description *description = &model->description;
    size_t size = description->coordinate_count;
    for (size_t i = 0; i < size; i++) {
        const Label *label = &description->variables[i].label;
        if (model->mass[i * size + i] != EXPR_ZERO)
            continue;
        description_error(description, label->position, error,
                          "%s has no inertia: the %s needs a term such as m*%s'^2/2", label->name,
                          description->has_energies ? "kinetic energy" : "Lagrangian", label->name);
        return false;
    }
    return true;
}

bool model_derive(Model *model, Error *error)
{
    Derivation derivation;
    if (!prepare(&derivation, &model->description) || !derive_motion(&derivation, model) ||
        !derive_contacts(&derivation, model))
        return error_no_memory(error);
    return graph_check(model->graph, error) && check_inertia(model, error);
}
