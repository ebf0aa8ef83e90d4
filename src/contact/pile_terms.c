#include "contact/pile_terms.h"

#include <math.h>
#include <string.h>

#include "contact/mode_equations.h"
#include "expr/calculus.h"
#include "kernel/program.h"

/* With fewer contacts or frictions, modes are few enough for each to repay the building of its
 * graph. */
enum { MIN_PILE_ROWS = 32 };

/* The sparse solve forms J M^-1 J', which loses the digits of this ratio. */
static const double MAX_MASS_RATIO = 1e4;

static bool masses_suit(const TermLayout *layout, const KernelSpec *terms)
{
    const size_t n = layout->coordinates;
    double least = INFINITY, most = 0, mass;
    for (size_t i = 0; i < n * n; i++) {
        if (!expr_is_constant(terms->graph, terms->results[layout->mass + i], &mass))
            return false;
        if (i % (n + 1) == 0) {
            least = fmin(least, mass);
            most = fmax(most, mass);
        } else if (mass != 0) {
            return false;
        }
    }
    return least > 0 && most <= MAX_MASS_RATIO * least;
}

/* Derivatives guard a norm at zero with an `if`, so only what the user wrote is looked at. */
static bool is_smooth(const KernelSpec *terms, size_t first, size_t count)
{
    Arena scratch = {0};
    bool *reached = ARENA_NEW(&scratch, bool, graph_size(terms->graph)), smooth = reached != NULL;
    if (reached)
        expr_mark_reachable(terms->graph, terms->results + first, count, reached);
    for (Expr expr = 0; smooth && expr < graph_size(terms->graph); expr++)
        smooth = !reached[expr] ||
                 op_traits[graph_node(terms->graph, expr).op].piecewise == PIECEWISE_SMOOTH;
    arena_free(&scratch);
    return smooth;
}

bool pile_terms_suit(const TermLayout *layout, const KernelSpec *terms)
{
    if (layout->contacts + layout->frictions < MIN_PILE_ROWS ||
        (layout->contacts && layout->frictions) || layout->slip_width > 1 ||
        !loads_are_given(layout, terms->results))
        return false;
    const unsigned allowed = 1u << SYMBOL_COORDINATE | 1u << SYMBOL_VELOCITY | 1u << SYMBOL_TURNS;
    for (size_t i = 0; i < layout->count; i++)
        if (terms->results[i] != EXPR_ZERO &&
            expr_symbol_kinds(terms->graph, terms->results[i]) & ~allowed)
            return false;
    return masses_suit(layout, terms) &&
           is_smooth(terms, layout->force, layout->coordinates + layout->contacts) &&
           is_smooth(terms, layout->static_slip, 2 * layout->slips) &&
           is_smooth(terms, layout->kinetic_coefficient, 2 * layout->frictions);
}

static void add_term(PileTerms *terms, size_t place)
{
    if (!expr_is_constant(terms->spec.graph, terms->spec.results[place], NULL))
        terms->places[terms->place_count++] = place;
}

static bool list_copies(PileTerms *terms, TermGroup *group, const Program *program, Arena *scratch)
{
    const uint32_t *uses = program_count_uses(program, scratch);
    SlotCopy *reads = ARENA_NEW(scratch, SlotCopy, program->argument_count);
    if (scratch->failed)
        return false;
    for (Slot i = 0; i < program->argument_count; i++)
        if (uses[i])
            reads[group->read_count++] = (SlotCopy){i, i};
    group->reads = arena_duplicate(&terms->arena, reads, group->read_count, sizeof *reads);
    SlotCopy *writes = ARENA_NEW(&terms->arena, SlotCopy, terms->place_count);
    if (terms->arena.failed)
        return false;
    for (size_t i = 0; i < terms->place_count; i++)
        writes[i] = (SlotCopy){program->results[i], (uint32_t)terms->places[i]};
    group->writes = writes;
    group->write_count = terms->place_count;
    return true;
}

/* Makes a group of the terms that have been added since the last. */
static bool build(PileTerms *terms, TermGroup *group, Error *error)
{
    Arena scratch = {0};
    Expr *results = ARENA_NEW(&scratch, Expr, terms->place_count);
    if (!results)
        return error_no_memory(error);
    for (size_t i = 0; i < terms->place_count; i++)
        results[i] = terms->spec.results[terms->places[i]];
    KernelSpec spec = terms->spec;
    spec.results = results;
    spec.result_count = terms->place_count;
    Program program;
    bool built = program_build(&program, &spec, &scratch, error);
    if (built && !(bytecode_build(&group->code, &program, &terms->arena) &&
                   list_copies(terms, group, &program, &scratch)))
        built = error_no_memory(error);
    arena_free(&scratch);
    terms->place_count = 0;
    return built;
}

static bool build_range(PileTerms *terms, TermGroup *group, size_t first, size_t count,
                        Error *error)
{
    for (size_t i = 0; i < count; i++)
        add_term(terms, first + i);
    return build(terms, group, error);
}

/* Four numbers and a gradient for each of two rows, and three coefficients. */
static size_t most_per_contact(const TermLayout *layout)
{
    return 2 * (4 + layout->coordinates) + 3;
}

bool pile_terms_start(PileTerms *terms, const TermLayout *layout, const KernelSpec *spec,
                      double *values, Error *error)
{
    const size_t n = layout->coordinates;
    *terms = (PileTerms){.layout = *layout, .spec = *spec, .values = values};
    terms->inverse_masses = ARENA_NEW(&terms->arena, double, n);
    const size_t forces = layout->frictions ? layout->count - layout->force : n;
    terms->places =
        ARENA_NEW(&terms->arena, size_t, most_per_contact(layout) + layout->contacts + forces);
    terms->contacts = ARENA_NEW(&terms->arena, TermGroup, layout->contacts);
    terms->point = ARENA_NEW(&terms->arena, double, spec->argument_count);
    pile_terms_forget(terms);
    if (terms->arena.failed)
        return error_no_memory(error);
    for (size_t i = 0; i < layout->count; i++)
        expr_is_constant(spec->graph, spec->results[i], &values[i]);
    for (size_t i = 0; i < n; i++)
        terms->inverse_masses[i] = 1 / values[layout->mass + i * n + i];
    return build_range(terms, &terms->forces, layout->force, forces, error) &&
           build_range(terms, &terms->gaps, layout->gap, layout->contacts, error);
}

void pile_terms_free(PileTerms *terms)
{
    arena_free(&terms->arena);
}

static void list_contact(PileTerms *terms, TermGroup *group, size_t contact)
{
    const TermLayout *layout = &terms->layout;
    const size_t n = layout->coordinates, rows[] = {contact, layout_slip_row(layout, contact)};
    const size_t parts[] = {layout->gap, layout->rate, layout->wall_rate, layout->bias};
    const bool rough =
        layout->slips && terms->spec.results[layout->static_slip + contact] != EXPR_ZERO;
    add_term(terms, layout->restitution + contact);
    if (rough) {
        add_term(terms, layout->static_slip + contact);
        add_term(terms, layout->kinetic_slip + contact);
    }
    for (size_t k = 0; k < (rough ? 8U : 4U); k++)
        add_term(terms, parts[k % 4] + rows[k / 4]);
    for (size_t i = 0; i < n; i++) {
        bool moves = false;
        for (size_t k = 0; k < (rough ? 2U : 1U); k++) {
            moves |= terms->spec.results[layout->gradient + rows[k] * n + i] != EXPR_ZERO;
            add_term(terms, layout->gradient + rows[k] * n + i);
        }
        if (moves)
            group->columns[group->column_count++] = i;
    }
}

const TermGroup *pile_terms_of(PileTerms *terms, size_t contact)
{
    TermGroup *group = &terms->contacts[contact];
    if (group->writes)
        return group;
    *group = (TermGroup){.columns = ARENA_NEW(&terms->arena, size_t, terms->layout.coordinates)};
    if (terms->arena.failed)
        return NULL;
    list_contact(terms, group, contact);
    Error ignored;
    terms->arena.failed = !build(terms, group, &ignored);
    return group->writes ? group : NULL;
}

void pile_terms_forget(PileTerms *terms)
{
    terms->position_stamp = ++terms->stamp;
}

static bool copy_if_changed(double *kept, const double *point, size_t from, size_t to)
{
    const size_t bytes = (to - from) * sizeof *point;
    if (memcmp(kept + from, point + from, bytes) == 0)
        return false;
    memcpy(kept + from, point + from, bytes);
    return true;
}

/* No term reads the time, and after the velocities come the work and the angles' turns. */
void pile_terms_move(PileTerms *terms, const double *point)
{
    const size_t velocities = 1 + terms->layout.coordinates,
                 rest = velocities + terms->layout.coordinates;
    if (copy_if_changed(terms->point, point, velocities, rest))
        terms->stamp++;
    if (copy_if_changed(terms->point, point, 1, velocities))
        pile_terms_forget(terms);
    if (copy_if_changed(terms->point, point, rest, terms->spec.argument_count))
        pile_terms_forget(terms);
}

static void evaluate(const PileTerms *terms, TermGroup *group, uint64_t stamp)
{
    if (group->stamp == stamp)
        return;
    group->stamp = stamp;
    double *slots = group->code.registers, *values = terms->values;
    const double *point = terms->point;
    for (const SlotCopy *read = group->reads; read < group->reads + group->read_count; read++)
        slots[read->slot] = point[read->place];
    bytecode_execute(&group->code);
    for (const SlotCopy *write = group->writes; write < group->writes + group->write_count; write++)
        values[write->place] = slots[write->slot];
}

void pile_terms_evaluate_forces(PileTerms *terms)
{
    evaluate(terms, &terms->forces, terms->stamp);
}

void pile_terms_evaluate_gaps(PileTerms *terms)
{
    evaluate(terms, &terms->gaps, terms->position_stamp);
}

bool pile_terms_evaluate_contact(PileTerms *terms, size_t contact)
{
    if (!terms->contacts[contact].writes && !pile_terms_of(terms, contact))
        return false;
    evaluate(terms, &terms->contacts[contact], terms->stamp);
    return true;
}
