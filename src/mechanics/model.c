#include "mechanics/model.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "expr/calculus.h"
#include "expr/simplify.h"
#include "lang/limits.h"

enum { MAX_FLOWING = MODEL_MAX_COORDINATES + MODEL_MAX_STATES + 1 };

typedef struct {
    Description *description;
    Graph *graph;
    size_t size; /* the number of coordinates */
    size_t written;
    const Expr *coordinates, *velocities; /* the heads of the two below */
    /* The flow: the coordinates, the first-order states and time, and how fast each changes. */
    Expr flowing[MAX_FLOWING], flow_rates[MAX_FLOWING];
    size_t flow_count;
} Derivation;

static Expr *new_exprs(Derivation *derivation, size_t count)
{
    return ARENA_NEW(&derivation->description->arena, Expr, count);
}

static void prepare(Derivation *derivation, Model *model)
{
    Description *description = &model->description;
    const Variable *variables = description->variables;
    size_t size = description->coordinate_count, last = description->variable_count - size;
    *derivation = (Derivation){description,
                               description->graph,
                               size,
                               model->written,
                               .coordinates = derivation->flowing,
                               .velocities = derivation->flow_rates,
                               .flow_count = last + 1};
    for (size_t i = 0; i < last; i++) {
        derivation->flowing[i] = variables[i < size ? i : size + i].symbol;
        derivation->flow_rates[i] =
            i < size ? variables[size + i].symbol : variables[size + i].rate;
    }
    derivation->flowing[last] = expr_symbol(derivation->graph, SYMBOL_TIME, 0);
    derivation->flow_rates[last] = EXPR_ONE;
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

static void simplify(Derivation *derivation, Expr *exprs, size_t count)
{
    expr_simplify(derivation->graph, derivation->written, exprs, count);
}

/* Adds what one term of the Lagrangian gives to `sides`: f, then the lower triangle of M. The terms
 * are simplified apart, so that a potential best left as written does not hold back the rest. */
static bool add_lagrangian_term(Derivation *derivation, Expr term, Expr *momentum, Expr *sides)
{
    Graph *graph = derivation->graph;
    size_t size = derivation->size, count = size + size * (size + 1) / 2;
    Expr *own_momentum = new_exprs(derivation, size), *own = new_exprs(derivation, count);
    if (!own_momentum || !own)
        return false;
    for (size_t i = 0; i < size; i++) {
        own_momentum[i] = expr_differentiate(graph, term, derivation->velocities[i]);
        momentum[i] = expr_add(graph, momentum[i], own_momentum[i]);
    }
    along_flow(derivation, own_momentum, size, own);
    Expr *row = own + size;
    for (size_t i = 0; i < size; row += ++i) {
        own[i] =
            expr_sub(graph, expr_differentiate(graph, term, derivation->coordinates[i]), own[i]);
        expr_differentiate_all(graph, own_momentum, i + 1, derivation->velocities[i], row);
    }
    simplify(derivation, own, count);
    for (size_t i = 0; i < count; i++)
        sides[i] = expr_add(graph, sides[i], own[i]);
    return true;
}

/* Adds Q - dD/dq' to the forces, and returns the rate of work. */
static Expr add_applied_forces(Derivation *derivation, Expr *applied, Expr *force)
{
    const Description *description = derivation->description;
    Graph *graph = derivation->graph;
    for (size_t i = 0; i < derivation->size; i++) {
        Expr damping =
            expr_differentiate(graph, description->dissipation, derivation->velocities[i]);
        applied[i] = expr_sub(graph, description->forces[i], damping);
    }
    simplify(derivation, applied, derivation->size);
    for (size_t i = 0; i < derivation->size; i++)
        force[i] = expr_add(graph, force[i], applied[i]);
    Expr driving = explicit_rate(derivation, description->lagrangian);
    simplify(derivation, &driving, 1);
    Expr power = expr_add_dot(graph, EXPR_ZERO, derivation->velocities, applied, derivation->size);
    return expr_sub(graph, power, driving);
}

static Expr hamiltonian(Derivation *derivation, const Expr *momentum)
{
    const Description *description = derivation->description;
    Graph *graph = derivation->graph;
    if (description->has_energies &&
        expr_is_homogeneous(graph, description->kinetic, SYMBOL_VELOCITY, 2) &&
        expr_is_homogeneous(graph, description->potential, SYMBOL_VELOCITY, 0))
        return expr_add(graph, description->kinetic, description->potential);
    Expr sum = expr_add_dot(graph, EXPR_ZERO, derivation->velocities, momentum, derivation->size);
    simplify(derivation, &sum, 1);
    return expr_sub(graph, sum, description->lagrangian);
}

static Expr *new_zeros(Derivation *derivation, size_t count)
{
    Expr *exprs = new_exprs(derivation, count);
    for (size_t i = 0; exprs && i < count; i++)
        exprs[i] = EXPR_ZERO;
    return exprs;
}

static bool derive_motion(Derivation *derivation, Model *model)
{
    const Description *description = derivation->description;
    size_t size = derivation->size, count = size + size * (size + 1) / 2;
    Expr *sides = new_zeros(derivation, count), *momentum = new_zeros(derivation, size);
    Expr *mass = new_exprs(derivation, size * size), *applied = new_exprs(derivation, size);
    if (description->arena.failed)
        return false;
    bool split = description->has_energies;
    Expr first = split ? description->kinetic : description->lagrangian;
    Expr second = split ? expr_neg(derivation->graph, description->potential) : EXPR_ZERO;
    if (!add_lagrangian_term(derivation, first, momentum, sides) ||
        !add_lagrangian_term(derivation, second, momentum, sides))
        return false;
    model->power = add_applied_forces(derivation, applied, sides);
    expr_share_sines(derivation->graph, sides, count);
    const Expr *entry = sides + size;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++)
            mass[i * size + j] = mass[j * size + i] = *entry++;
    model->mass = mass;
    model->force = sides;
    model->momentum = momentum;
    model->energy = hamiltonian(derivation, momentum);
    return true;
}

/* Gaps are not simplified: as written they are compact, and their differences are exact. */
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
        if (model->mass[i * size + i] == EXPR_ZERO)
            return description_fail(
                description, label->position, error,
                "'%s' has no inertia: the %s needs a term such as m*%s'^2/2", label->name,
                description->has_energies ? "kinetic energy" : "Lagrangian", label->name);
    }
    return true;
}

static bool derive(Model *model, Error *error)
{
    Derivation derivation;
    model->written = graph_size(model->graph);
    prepare(&derivation, model);
    if (!derive_motion(&derivation, model) || !derive_contacts(&derivation, model))
        return error_no_memory(error);
    return graph_check(model->graph, error) && check_inertia(model, error);
}

typedef struct {
    Model model;
    atomic_size_t references;
} SharedModel;

const Model *model_load(const ModelSource *source, Error *error)
{
    SharedModel *shared = calloc(1, sizeof *shared);
    if (!shared) {
        (void)error_no_memory(error);
        return NULL;
    }
    Model *model = &shared->model;
    if (!description_parse(&model->description, source, error)) {
        free(shared);
        return NULL;
    }
    atomic_init(&shared->references, 1);
    model->graph = model->description.graph;
    if (!derive(model, error)) {
        model_release(model);
        return NULL;
    }
    return model;
}

const Model *model_retain(const Model *model)
{
    if (model)
        atomic_fetch_add(&((SharedModel *)model)->references, 1);
    return model;
}

void model_release(const Model *model)
{
    SharedModel *shared = (SharedModel *)model;
    if (shared && atomic_fetch_sub(&shared->references, 1) == 1) {
        description_free(&shared->model.description);
        free(shared);
    }
}

bool friction_is_on(const Graph *graph, const Friction *friction, const double *parameters)
{
    return expr_evaluate(graph, friction->static_coefficient, parameters) != 0 ||
           expr_evaluate(graph, friction->sliding_coefficient, parameters) != 0;
}

const Friction *model_active_friction(const Model *model, const double *parameters)
{
    for (size_t i = 0; i < model->description.friction_count; i++)
        if (friction_is_on(model->graph, &model->description.frictions[i], parameters))
            return &model->description.frictions[i];
    return NULL;
}
