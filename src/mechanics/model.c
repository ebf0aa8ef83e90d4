#include "mechanics/model.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "expr/calculus.h"
#include "expr/simplify.h"
#include "lang/limits.h"
#include "mechanics/sides.h"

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

/* The rates at fixed coordinates and velocities, from time and the first-order states. */
static void explicit_rates(Derivation *derivation, const Expr *exprs, size_t count, Expr *rates)
{
    size_t size = derivation->size;
    expr_differentiate_along(derivation->graph, exprs, count, derivation->flowing + size,
                             derivation->flow_rates + size, derivation->flow_count - size, rates);
}

static Expr *new_zeros(Derivation *derivation, size_t count)
{
    Expr *exprs = new_exprs(derivation, count);
    for (size_t i = 0; exprs && i < count; i++)
        exprs[i] = EXPR_ZERO;
    return exprs;
}

/* NULL without memory. */
static SparseRow *jacobian(Derivation *derivation, const Expr *exprs, size_t count, SymbolKind kind,
                           JacobianPart part)
{
    Arena *arena = &derivation->description->arena;
    SparseRow *rows = ARENA_NEW(arena, SparseRow, count);
    if (rows)
        expr_jacobian(derivation->graph, exprs, count, kind, part, arena, rows);
    return rows;
}

/* NULL without memory. */
static Expr *spread(Derivation *derivation, SparseRow row)
{
    Expr *dense = new_zeros(derivation, derivation->size);
    for (size_t i = 0; dense && i < row.count; i++)
        dense[row.columns[i]] = row.values[i];
    return dense;
}

/* By the coordinates or the velocities. NULL without memory. */
static Expr *gradient_of(Derivation *derivation, Expr expr, SymbolKind kind)
{
    const SparseRow *row = jacobian(derivation, &expr, 1, kind, JACOBIAN_WHOLE);
    return row ? spread(derivation, *row) : NULL;
}

static void simplify(Derivation *derivation, Expr *exprs, size_t count)
{
    expr_simplify(derivation->graph, derivation->written, exprs, count);
}

/* What one term of the Lagrangian gives. The terms are simplified apart, so that a potential best
 * left as written does not hold back the rest. */
static bool derive_term(Derivation *derivation, Expr term, Expr *momentum, Sides *sides)
{
    Graph *graph = derivation->graph;
    const size_t size = derivation->size;
    const Expr *own_momentum = gradient_of(derivation, term, SYMBOL_VELOCITY);
    const Expr *slopes = gradient_of(derivation, term, SYMBOL_COORDINATE);
    if (!own_momentum || !slopes)
        return false;
    const SparseRow *upper =
        jacobian(derivation, own_momentum, size, SYMBOL_VELOCITY, JACOBIAN_UPPER_TRIANGLE);
    if (!upper || !sides_from_triangle(&derivation->description->arena, upper, size, sides))
        return false;
    along_flow(derivation, own_momentum, size, sides->exprs);
    for (size_t i = 0; i < size; i++) {
        momentum[i] = expr_add(graph, momentum[i], own_momentum[i]);
        sides->exprs[i] = expr_sub(graph, slopes[i], sides->exprs[i]);
    }
    simplify(derivation, sides->exprs, size + sides->entry_count);
    return true;
}

/* Adds Q - dD/dq' to the forces, and gives the rate of work. */
static bool add_applied_forces(Derivation *derivation, Expr *force, Expr *power)
{
    const Description *description = derivation->description;
    Graph *graph = derivation->graph;
    Expr *applied = gradient_of(derivation, description->dissipation, SYMBOL_VELOCITY);
    if (!applied)
        return false;
    for (size_t i = 0; i < derivation->size; i++)
        applied[i] = expr_sub(graph, description->forces[i], applied[i]);
    simplify(derivation, applied, derivation->size);
    for (size_t i = 0; i < derivation->size; i++)
        force[i] = expr_add(graph, force[i], applied[i]);
    Expr driving;
    explicit_rates(derivation, &description->lagrangian, 1, &driving);
    simplify(derivation, &driving, 1);
    *power = expr_sub(
        graph, expr_add_dot(graph, EXPR_ZERO, derivation->velocities, applied, derivation->size),
        driving);
    return true;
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

static bool derive_motion(Derivation *derivation, Model *model)
{
    const Description *description = derivation->description;
    const size_t size = derivation->size;
    Expr *momentum = new_zeros(derivation, size), *mass = new_zeros(derivation, size * size);
    bool split = description->has_energies;
    Expr first = split ? description->kinetic : description->lagrangian;
    Expr second = split ? expr_neg(derivation->graph, description->potential) : EXPR_ZERO;
    Sides of_first, of_second, sides;
    if (!momentum || !mass || !derive_term(derivation, first, momentum, &of_first) ||
        !derive_term(derivation, second, momentum, &of_second) ||
        !sides_add(derivation->graph, &derivation->description->arena, &of_first, &of_second,
                   &sides) ||
        !add_applied_forces(derivation, sides.exprs, &model->power))
        return false;
    expr_share_sines(derivation->graph, sides.exprs, size + sides.entry_count);
    for (size_t k = 0; k < sides.entry_count; k++) {
        const MassEntry at = sides.entries[k];
        mass[at.row * size + at.column] = mass[at.column * size + at.row] = sides.exprs[size + k];
    }
    model->mass = mass;
    model->mass_rows = sides_mass_rows(&derivation->description->arena, &sides);
    model->force = sides.exprs;
    model->momentum = momentum;
    model->energy = hamiltonian(derivation, momentum);
    return model->mass_rows != NULL;
}

/* The terms of conditions on the positions, or linear in the velocities. They are not simplified:
 * as written they are compact, and their differences are exact. NULL without memory. */
static RowTerms *derive_rows(Derivation *derivation, const Expr *conditions, size_t count)
{
    Graph *graph = derivation->graph;
    RowTerms *rows = ARENA_NEW(&derivation->description->arena, RowTerms, count);
    Expr *gaps = new_zeros(derivation, count), *slips = new_zeros(derivation, count);
    Expr *rates = new_exprs(derivation, count), *wall_rates = new_exprs(derivation, count);
    Expr *biases = new_exprs(derivation, count);
    if (derivation->description->arena.failed)
        return NULL;
    for (size_t k = 0; k < count; k++)
        (expr_uses(graph, conditions[k], SYMBOL_VELOCITY) ? slips : gaps)[k] = conditions[k];
    const SparseRow *of_gaps = jacobian(derivation, gaps, count, SYMBOL_COORDINATE, JACOBIAN_WHOLE);
    const SparseRow *of_slips = jacobian(derivation, slips, count, SYMBOL_VELOCITY, JACOBIAN_WHOLE);
    if (!of_gaps || !of_slips)
        return NULL;
    explicit_rates(derivation, gaps, count, wall_rates);
    along_flow(derivation, gaps, count, rates);
    for (size_t k = 0; k < count; k++)
        rates[k] = expr_add(graph, rates[k], slips[k]);
    along_flow(derivation, rates, count, biases);
    expr_put_values(graph, slips, count, SYMBOL_VELOCITY, NULL, slips);
    for (size_t k = 0; k < count; k++)
        rows[k] = (RowTerms){gaps[k], rates[k], expr_add(graph, wall_rates[k], slips[k]), biases[k],
                             gaps[k] == conditions[k] ? of_gaps[k] : of_slips[k]};
    return rows;
}

/* Where it holds, sqrt(a) - b has the gradient of (a - b |b|)/(2 |b|), and so the same force. That
 * needs no root, which makes the constraint of a rod far cheaper. */
static Expr without_root(Graph *graph, Expr residual)
{
    const Node difference = graph_node(graph, residual);
    if (difference.op != OP_SUB)
        return residual;
    const bool root_is_second = expr_is_fixed(graph, difference.operand[0]);
    const Node root = graph_node(graph, difference.operand[root_is_second]);
    const Expr length = difference.operand[!root_is_second];
    if (root.op != OP_SQRT || !expr_is_fixed(graph, length))
        return residual;
    const Expr size = expr_unary(graph, OP_ABS, length);
    const Expr scale = expr_div(graph, expr_constant(graph, root_is_second ? -0.5 : 0.5), size);
    return expr_mul(graph, scale, expr_sub(graph, root.operand[0], expr_mul(graph, length, size)));
}

static bool derive_restrictions(Derivation *derivation, Model *model)
{
    Description *description = derivation->description;
    const size_t contact_count = description->contact_count;
    const size_t count = 3 * contact_count + description->constraint_count;
    ContactTerms *contacts = ARENA_NEW(&description->arena, ContactTerms, contact_count);
    Expr *conditions = new_zeros(derivation, count);
    if (!contacts || !conditions)
        return false;
    for (size_t k = 0; k < contact_count; k++) {
        const Contact *contact = &description->contacts[k];
        conditions[k] = contact->gap;
        for (size_t i = 0; i < contact->slip.size; i++)
            conditions[contact_count + 2 * k + i] = contact->slip.component[i];
    }
    for (size_t k = 0; k < description->constraint_count; k++)
        conditions[3 * contact_count + k] =
            without_root(derivation->graph, description->constraints[k].residual);
    const RowTerms *rows = derive_rows(derivation, conditions, count);
    if (!rows)
        return false;
    for (size_t k = 0; k < contact_count; k++)
        contacts[k] = (ContactTerms){rows[k].gap,
                                     rows[k].rate,
                                     rows[k].wall_rate,
                                     rows[k].bias,
                                     spread(derivation, rows[k].gradient),
                                     rows[k].gradient};
    model->contacts = contacts;
    model->slips = rows + contact_count;
    model->constraints = rows + 3 * contact_count;
    return !description->arena.failed;
}

static bool is_constrained(const Model *model, size_t coordinate)
{
    for (size_t k = 0; k < model->description.constraint_count; k++)
        if (!model->description.constraints[k].is_unit_length &&
            sparse_entry(model->constraints[k].gradient, coordinate) != EXPR_ZERO)
            return true;
    return false;
}

static bool lacks_inertia(const Model *model, size_t coordinate)
{
    return sparse_entry(model->mass_rows[coordinate], coordinate) == EXPR_ZERO &&
           !is_constrained(model, coordinate);
}

static bool check_inertia(const Model *model, Error *error)
{
    const Description *description = &model->description;
    for (size_t i = 0; i < description->orientation_count; i++) {
        const Label *label = &description->orientations[i].label;
        if (lacks_inertia(model, description->orientations[i].coordinate))
            return description_fail(description, label->position, error,
                                    "'%s' has no inertia: it needs a kinetic energy such as "
                                    "I*dot(spin(%s), spin(%s))/2",
                                    label->name, label->name, label->name);
    }
    for (size_t i = 0; i < description->coordinate_count; i++) {
        const Label *label = &description->variables[i].label;
        if (lacks_inertia(model, i))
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
    if (!derive_motion(&derivation, model) || !derive_restrictions(&derivation, model))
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

const Contact *model_rough_contact(const Model *model, const double *parameters)
{
    for (size_t i = 0; i < model->description.contact_count; i++) {
        const Contact *contact = &model->description.contacts[i];
        const Friction friction = {.static_coefficient = contact->static_coefficient,
                                   .sliding_coefficient = contact->sliding_coefficient};
        if (friction_is_on(model->graph, &friction, parameters))
            return contact;
    }
    return NULL;
}

const Friction *model_active_friction(const Model *model, const double *parameters)
{
    for (size_t i = 0; i < model->description.friction_count; i++)
        if (friction_is_on(model->graph, &model->description.frictions[i], parameters))
            return &model->description.frictions[i];
    return NULL;
}
