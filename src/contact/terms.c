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
    const Description *description = &model->description;
    const size_t coordinates = description->coordinate_count;
    const size_t rows = rows_before(description, ROW_KINDS);
    const size_t contacts = description->contact_count, frictions = description->friction_count;
    TermLayout layout = {.coordinates = coordinates,
                         .rows = rows,
                         .contacts = contacts,
                         .slips = contacts * slip_width(description),
                         .slip_width = slip_width(description),
                         .frictions = frictions,
                         .guards = guards_before(description, ROW_KINDS),
                         .multipliers = rows_before(description, ROW_FRICTION)};
    layout.mass = claim(&layout, coordinates * coordinates);
    layout.force = claim(&layout, coordinates);
    layout.gap = claim(&layout, rows);
    layout.rate = claim(&layout, rows);
    layout.wall_rate = claim(&layout, rows);
    layout.bias = claim(&layout, rows);
    layout.gradient = claim(&layout, rows * coordinates);
    layout.restitution = claim(&layout, contacts);
    layout.static_slip = claim(&layout, layout.slips);
    layout.kinetic_slip = claim(&layout, layout.slips);
    layout.static_coefficient = claim(&layout, frictions);
    layout.kinetic_coefficient = claim(&layout, frictions);
    layout.load = claim(&layout, frictions);
    layout.load_by_acceleration = claim(&layout, frictions * coordinates);
    layout.load_by_force = claim(&layout, frictions * contacts);
    return layout;
}

static void gather_contact(const Model *model, const TermLayout *layout, const ConstraintRow *row,
                           Expr *terms)
{
    const ContactTerms *contact = &model->contacts[row->index];
    terms[layout->gap + row->number] = contact->gap;
    terms[layout->rate + row->number] = contact->rate;
    terms[layout->wall_rate + row->number] = contact->wall_rate;
    terms[layout->bias + row->number] = contact->bias;
    terms[layout->restitution + row->index] = model->description.contacts[row->index].restitution;
    memcpy(terms + layout->gradient + row->number * layout->coordinates, contact->gradient,
           layout->coordinates * sizeof *terms);
}

static void gather_slip(Graph *graph, const Model *model, const TermLayout *layout,
                        const ConstraintRow *row, Expr *terms)
{
    const Contact *contact = &model->description.contacts[row->contact];
    const size_t component = row->number - layout_slip_row(layout, row->contact);
    if (component >= contact->slip.size)
        return;
    const RowTerms *slip = &model->slips[2 * row->contact + component];
    terms[layout->rate + row->number] = slip->rate;
    terms[layout->wall_rate + row->number] = slip->wall_rate;
    terms[layout->bias + row->number] = slip->bias;
    for (size_t k = 0; k < slip->gradient.count; k++)
        terms[layout->gradient + row->number * layout->coordinates + slip->gradient.columns[k]] =
            slip->gradient.values[k];
    const Expr kinetic = contact->sliding_coefficient, given = contact->static_coefficient;
    terms[layout->kinetic_slip + row->index] = kinetic;
    terms[layout->static_slip + row->index] =
        given == kinetic ? kinetic : expr_binary(graph, OP_MAX, given, kinetic);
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
                            const ConstraintRow *row, Expr *terms)
{
    const size_t index = row->index;
    const Friction *friction = &model->description.frictions[index];
    terms[layout->rate + row->number] = expr_symbol(graph, SYMBOL_VELOCITY, row->coordinate);
    terms[layout->gradient + row->number * layout->coordinates + row->coordinate] = EXPR_ONE;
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
    memcpy(terms + layout.mass, model->mass,
           layout.coordinates * layout.coordinates * sizeof *terms);
    memcpy(terms + layout.force, model->force, layout.coordinates * sizeof *terms);
    for (size_t i = layout.gap; i < layout.count; i++)
        terms[i] = EXPR_ZERO;
    for (size_t i = 0; i < layout.rows; i++) {
        const ConstraintRow row = row_at(&model->description, i);
        if (row.kind == ROW_CONTACT)
            gather_contact(model, &layout, &row, terms);
        else if (row.kind == ROW_SLIP)
            gather_slip(graph, model, &layout, &row, terms);
        else
            gather_friction(graph, model, &layout, &row, terms);
    }
}
