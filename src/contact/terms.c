#include "contact/terms.h"

#include <string.h>

#include "expr/calculus.h"

static size_t claim(TermLayout *layout, size_t count)
{
    layout->count += count;
    return layout->count - count;
}

TermLayout terms_layout(const Model *model)
{
    const size_t coordinates = model->description.coordinate_count;
    const size_t contacts = model->description.contact_count;
    const size_t frictions = model->description.friction_count;
    TermLayout layout = {.coordinates = coordinates, .contacts = contacts, .frictions = frictions};
    layout.mass = claim(&layout, coordinates * coordinates);
    layout.force = claim(&layout, coordinates);
    layout.gap = claim(&layout, contacts);
    layout.rate = claim(&layout, contacts);
    layout.wall_rate = claim(&layout, contacts);
    layout.bias = claim(&layout, contacts);
    layout.restitution = claim(&layout, contacts);
    layout.gradient = claim(&layout, contacts * coordinates);
    layout.static_coefficient = claim(&layout, frictions);
    layout.kinetic_coefficient = claim(&layout, frictions);
    layout.load = claim(&layout, frictions);
    layout.load_by_acceleration = claim(&layout, frictions * coordinates);
    layout.load_by_force = claim(&layout, frictions * contacts);
    return layout;
}

static void gather_contact(const Model *model, const TermLayout *layout, size_t index, Expr *terms)
{
    const ContactTerms *contact = &model->contacts[index];
    terms[layout->gap + index] = contact->gap;
    terms[layout->rate + index] = contact->rate;
    terms[layout->wall_rate + index] = contact->wall_rate;
    terms[layout->bias + index] = contact->bias;
    terms[layout->restitution + index] = model->description.contacts[index].restitution;
    memcpy(terms + layout->gradient + index * layout->coordinates, contact->gradient,
           layout->coordinates * sizeof *terms);
}

/* Moves the load's dependence on each symbol of one kind into `slopes`. */
static void split_load(Graph *graph, Expr *load, SymbolKind kind, size_t count, Expr *slopes)
{
    const Expr zero = EXPR_ZERO;
    for (size_t i = 0; i < count; i++) {
        const Expr symbol = expr_symbol(graph, kind, i);
        slopes[i] = expr_differentiate(graph, *load, symbol);
        expr_substitute(graph, load, 1, &symbol, &zero, 1, load);
    }
}

static void gather_friction(Graph *graph, const Model *model, const TermLayout *layout,
                            size_t index, Expr *terms)
{
    const Friction *friction = &model->description.frictions[index];
    terms[layout->kinetic_coefficient + index] = friction->sliding_coefficient;
    terms[layout->static_coefficient + index] =
        expr_binary(graph, OP_MAX, friction->static_coefficient, friction->sliding_coefficient);
    Expr *load = &terms[layout->load + index];
    *load = friction->load;
    split_load(graph, load, SYMBOL_ACCELERATION, layout->coordinates,
               terms + layout->load_by_acceleration + index * layout->coordinates);
    split_load(graph, load, SYMBOL_CONTACT_FORCE, layout->contacts,
               terms + layout->load_by_force + index * layout->contacts);
}

void terms_gather(Graph *graph, const Model *model, Expr *terms)
{
    const TermLayout layout = terms_layout(model);
    for (size_t i = 0; i < layout.coordinates * layout.coordinates; i++)
        terms[layout.mass + i] = model->mass[i];
    for (size_t i = 0; i < layout.coordinates; i++)
        terms[layout.force + i] = model->force[i];
    for (size_t i = 0; i < layout.contacts; i++)
        gather_contact(model, &layout, i, terms);
    for (size_t i = 0; i < layout.frictions; i++)
        gather_friction(graph, model, &layout, i, terms);
}
