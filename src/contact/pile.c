#include "contact/pile.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "contact/block_matrix.h"

/* The share of the largest force, or coordinate, that a solve's rounding may reach. */
static const double GUARD_MARGIN = 0x1p-42;
enum { MAX_NEWTON_STEPS = 8 };

/* One column of a contact's two rows, which are zero unless they hold. A row's force acts along its
 * push, which is divided by the mass, and has the friction that follows the force. */
typedef struct {
    size_t column;
    Pair gradient, push;
} Entry;

/* One product in a block of the matrix. */
typedef struct {
    const Pair *gradient, *push;
    PairBlock *block;
} Product;

struct Pile {
    Arena arena, analysis; /* the latter is of the contacts that are loaded */
    PileTerms *terms;
    const TermLayout *layout;
    const ConstraintRow *rows;
    const NaturalUnits *units, *coordinate_units;
    Mode *mode;
    uint64_t mode_stamp;
    bool analysed;
    double *motion, *forces, power;
    uint64_t solved; /* the stamp of the terms that those and the factors are of, or 0 */
    double *move;

    size_t *loaded, loaded_count; /* the contacts that are not free */
    Entry *entries;
    size_t *first_entry; /* of each of them, and then their end */
    Pair *holds;         /* 1 for each of their rows that does, and otherwise 0 */
    Product *products;
    size_t product_count;
    BlockMatrix matrix; /* J M^-1 J' */
    Pair *unknowns;
};

Pile *pile_create(PileTerms *terms, const ConstraintRow *rows)
{
    Pile *pile = calloc(1, sizeof *pile);
    if (!pile)
        return NULL;
    const TermLayout *layout = pile->layout = &terms->layout;
    pile->terms = terms;
    pile->rows = rows;
    pile->mode = ARENA_NEW(&pile->arena, Mode, layout->rows);
    pile->motion = ARENA_NEW(&pile->arena, double, layout->coordinates);
    pile->move = ARENA_NEW(&pile->arena, double, layout->coordinates);
    pile->forces = ARENA_NEW(&pile->arena, double, layout->rows);
    pile->loaded = ARENA_NEW(&pile->arena, size_t, layout->contacts);
    pile->first_entry = ARENA_NEW(&pile->arena, size_t, layout->contacts + 1);
    pile->holds = ARENA_NEW(&pile->arena, Pair, layout->contacts);
    pile->unknowns = ARENA_NEW(&pile->arena, Pair, layout->contacts);
    if (!pile->arena.failed)
        return pile;
    pile_destroy(pile);
    return NULL;
}

void pile_destroy(Pile *pile)
{
    if (!pile)
        return;
    arena_free(&pile->arena);
    arena_free(&pile->analysis);
    free(pile);
}

/* Returns whether the same contacts are loaded as before. */
static bool list_loaded(Pile *pile)
{
    const TermLayout *layout = pile->layout;
    bool same = true;
    size_t count = 0;
    for (size_t i = 0; i < layout->contacts; i++) {
        if (pile->mode[i].state == ROW_FREE)
            continue;
        const bool sticks = layout->slips && mode_holds(pile->mode[layout_slip_row(layout, i)]);
        same &= pile->loaded[count] == i;
        pile->holds[count] = (Pair){{mode_holds(pile->mode[i]), sticks}};
        pile->loaded[count++] = i;
    }
    same &= pile->loaded_count == count;
    pile->loaded_count = count;
    return same;
}

static bool list_entries(Pile *pile)
{
    for (size_t i = 0; i < pile->loaded_count; i++) {
        const TermGroup *group = pile_terms_of(pile->terms, pile->loaded[i]);
        if (!group)
            return false;
        pile->first_entry[i + 1] = pile->first_entry[i] + group->column_count;
    }
    pile->entries = ARENA_NEW(&pile->analysis, Entry, pile->first_entry[pile->loaded_count]);
    for (size_t i = 0; pile->entries && i < pile->loaded_count; i++) {
        const TermGroup *group = &pile->terms->contacts[pile->loaded[i]];
        for (size_t k = 0; k < group->column_count; k++)
            pile->entries[pile->first_entry[i] + k].column = group->columns[k];
    }
    return pile->entries != NULL;
}

/* An entry in the list of those in its column. */
typedef struct ColumnLink {
    size_t contact; /* among the loaded ones */
    const Entry *entry;
    const struct ColumnLink *next;
} ColumnLink;

/* Lists a product for each pair of entries in a column, and returns where each belongs. */
static IndexPair *list_products(Pile *pile)
{
    Arena *arena = &pile->analysis;
    const size_t n = pile->layout->coordinates;
    const ColumnLink **columns = ARENA_NEW(arena, const ColumnLink *, n);
    ColumnLink *links = ARENA_NEW(arena, ColumnLink, pile->first_entry[pile->loaded_count]);
    size_t *lengths = ARENA_NEW(arena, size_t, n), count = 0;
    for (size_t i = 0; !arena->failed && i < pile->loaded_count; i++)
        for (size_t k = pile->first_entry[i]; k < pile->first_entry[i + 1]; k++) {
            const size_t column = pile->entries[k].column;
            links[k] = (ColumnLink){i, &pile->entries[k], columns[column]};
            columns[column] = &links[k];
            count += 2 * lengths[column]++ + 1;
        }
    IndexPair *pairs = ARENA_NEW(arena, IndexPair, count);
    pile->products = ARENA_NEW(arena, Product, count);
    if (arena->failed)
        return NULL;
    pile->product_count = 0;
    for (size_t column = 0; column < n; column++)
        for (const ColumnLink *a = columns[column]; a; a = a->next)
            for (const ColumnLink *b = columns[column]; b; b = b->next) {
                pairs[pile->product_count] = (IndexPair){a->contact, b->contact};
                pile->products[pile->product_count++] =
                    (Product){&a->entry->gradient, &b->entry->push, NULL};
            }
    return pairs;
}

static bool analyse(Pile *pile)
{
    arena_free(&pile->analysis);
    const IndexPair *pairs = list_entries(pile) ? list_products(pile) : NULL;
    if (!pairs || !block_matrix_analyse(&pile->matrix, &pile->analysis, pile->loaded_count, pairs,
                                        pile->product_count))
        return false;
    for (size_t i = 0; i < pile->product_count; i++)
        pile->products[i].block = block_matrix_at(&pile->matrix, pairs[i].row, pairs[i].column);
    return true;
}

bool pile_set_mode(Pile *pile, const Mode *mode)
{
    if (pile->analysed && memcmp(pile->mode, mode, mode_size(pile->layout)) == 0)
        return true;
    memcpy(pile->mode, mode, mode_size(pile->layout));
    memset(pile->forces, 0, pile->layout->rows * sizeof *pile->forces);
    pile->solved = 0;
    pile->mode_stamp++;
    if (!list_loaded(pile) || !pile->analysed)
        pile->analysed = analyse(pile);
    return pile->analysed;
}

uint64_t pile_mode_stamp(const Pile *pile)
{
    return pile->mode_stamp;
}

static const double *gradient_of(const Pile *pile, size_t row)
{
    return pile->terms->values + pile->layout->gradient + row * pile->layout->coordinates;
}

/* As slip_force_ratio. */
static double friction_ratio(const Pile *pile, size_t contact)
{
    const TermLayout *layout = pile->layout;
    if (!layout->slips)
        return 0;
    const Mode mode = pile->mode[layout_slip_row(layout, contact)];
    const double *values = pile->terms->values + contact;
    return mode.state == ROW_LEANS ? mode.share * values[layout->static_slip]
                                   : -mode_direction(mode) * values[layout->kinetic_slip];
}

/* An entry of the accelerations that a row's unit force gives, with `ratio` of that on its slip. */
static double push_of(const Pile *pile, size_t row, double ratio, size_t column)
{
    const double friction =
        ratio != 0 ? ratio * gradient_of(pile, layout_slip_row(pile->layout, row))[column] : 0;
    return (gradient_of(pile, row)[column] + friction) * pile->terms->inverse_masses[column];
}

static void evaluate(const Pile *pile, const double *point)
{
    pile_terms_move(pile->terms, point);
    for (size_t i = 0; i < pile->loaded_count; i++)
        (void)pile_terms_evaluate_contact(pile->terms, pile->loaded[i]);
}

static void fill_entries(const Pile *pile, size_t i, bool with_friction)
{
    const size_t contact = pile->loaded[i];
    const Pair holds = pile->holds[i];
    const double ratio = with_friction ? friction_ratio(pile, contact) * holds.at[0] : 0;
    const double *normal = gradient_of(pile, contact);
    const double *slip = holds.at[1] != 0 || ratio != 0
                             ? gradient_of(pile, layout_slip_row(pile->layout, contact))
                             : normal;
    for (size_t k = pile->first_entry[i]; k < pile->first_entry[i + 1]; k++) {
        Entry *entry = &pile->entries[k];
        const double along = slip[entry->column],
                     inverse_mass = pile->terms->inverse_masses[entry->column];
        const Pair gradient = {{normal[entry->column] * holds.at[0], along * holds.at[1]}};
        entry->gradient = gradient;
        entry->push = (Pair){
            {(gradient.at[0] + ratio * along) * inverse_mass, gradient.at[1] * inverse_mass}};
    }
}

/* A singular matrix leaves factors that are not finite. */
static void factor(const Pile *pile, bool with_friction)
{
    block_matrix_clear(&pile->matrix);
    for (size_t i = 0; i < pile->loaded_count; i++) {
        fill_entries(pile, i, with_friction);
        for (size_t k = 0; k < 2; k++)
            pile->matrix.upper[i].rows[k].at[k] = 1 - pile->holds[i].at[k];
    }
    for (const Product *p = pile->products; p < pile->products + pile->product_count; p++) {
        const Pair gradient = *p->gradient, push = *p->push;
        p->block->rows[0] = pair_add_scaled(p->block->rows[0], gradient.at[0], push);
        p->block->rows[1] = pair_add_scaled(p->block->rows[1], gradient.at[1], push);
    }
    (void)block_matrix_factor(&pile->matrix);
}

/* Adds to `motion` what makes gradient . motion plus one of the terms zero at each row that holds.
 * The forces that it takes are left in `unknowns`. */
static void respond(const Pile *pile, size_t term, double *motion)
{
    const double *offsets = pile->terms->values + term;
    const Entry *entries = pile->entries;
    const size_t *first = pile->first_entry;
    for (size_t i = 0; i < pile->loaded_count; i++) {
        const size_t contact = pile->loaded[i], slip = layout_slip_row(pile->layout, contact);
        const Pair holds = pile->holds[i];
        Pair value = {
            {holds.at[0] != 0 ? -offsets[contact] : 0, holds.at[1] != 0 ? -offsets[slip] : 0}};
        for (size_t k = first[i]; k < first[i + 1]; k++)
            value = pair_add_scaled(value, -motion[entries[k].column], entries[k].gradient);
        pile->unknowns[i] = value;
    }
    block_matrix_solve(&pile->matrix, pile->unknowns);
    for (size_t i = 0; i < pile->loaded_count; i++) {
        const Pair forces = pile->unknowns[i];
        for (size_t k = first[i]; k < first[i + 1]; k++)
            motion[entries[k].column] += pair_dot(forces, entries[k].push);
    }
}

static void apply_known_forces(const Pile *pile)
{
    const PileTerms *terms = pile->terms;
    for (size_t i = 0; i < pile->layout->coordinates; i++)
        pile->motion[i] = terms->values[pile->layout->force + i] * terms->inverse_masses[i];
    for (size_t i = 0; i < pile->loaded_count; i++) {
        const size_t contact = pile->loaded[i];
        const TermGroup *group = &terms->contacts[contact];
        const double force = pile->forces[contact] = pile->mode[contact].share;
        if (pile->layout->slips)
            pile->forces[layout_slip_row(pile->layout, contact)] = 0;
        for (size_t k = 0; force != 0 && k < group->column_count; k++)
            pile->motion[group->columns[k]] +=
                force * push_of(pile, contact, friction_ratio(pile, contact), group->columns[k]);
    }
}

/* Returns the power. With no contacts and no coupling, each coordinate answers its own frictions.
 */
static double apply_dry_friction(const Pile *pile)
{
    const TermLayout *layout = pile->layout;
    const double *values = pile->terms->values;
    double power = 0;
    for (size_t i = layout->multipliers; i < layout->rows; i++) {
        const ConstraintRow *row = &pile->rows[i];
        const Mode mode = pile->mode[i];
        if (mode_holds(mode)) {
            pile->motion[row->coordinate] = 0;
        } else if (mode_slides(mode)) {
            const double force = -mode_direction(mode) * mode.load_sign *
                                 values[layout->kinetic_coefficient + row->index] *
                                 values[layout->load + row->index];
            pile->motion[row->coordinate] += force * pile->terms->inverse_masses[row->coordinate];
            power += force * values[layout->rate + i];
        }
    }
    return power;
}

PileMotion pile_solve(Pile *pile, const double *point)
{
    const TermLayout *layout = pile->layout;
    evaluate(pile, point);
    if (pile->solved == pile->terms->stamp)
        return (PileMotion){pile->motion, pile->forces, pile->power};
    pile->solved = pile->terms->stamp;
    pile_terms_evaluate_forces(pile->terms);
    factor(pile, true);
    apply_known_forces(pile);
    /* The second pass refines the first, so that what is stuck does not creep. */
    for (int pass = 0; pass < 2; pass++) {
        respond(pile, layout->bias, pile->motion);
        for (size_t i = 0; i < pile->loaded_count; i++) {
            pile->forces[pile->loaded[i]] += pile->unknowns[i].at[0];
            if (layout->slips)
                pile->forces[layout_slip_row(layout, pile->loaded[i])] += pile->unknowns[i].at[1];
        }
    }
    double power = apply_dry_friction(pile);
    for (size_t i = 0; layout->slips && i < pile->loaded_count; i++) {
        const size_t contact = pile->loaded[i], slip = layout_slip_row(layout, contact);
        if (!mode_holds(pile->mode[slip]))
            pile->forces[slip] = friction_ratio(pile, contact) * pile->forces[contact];
        const double *values = pile->terms->values + slip;
        const double sliding = mode_slides(pile->mode[slip]) ? values[layout->rate] : 0;
        power += pile->forces[slip] * (sliding - values[layout->wall_rate]);
    }
    pile->power = power;
    return (PileMotion){pile->motion, pile->forces, power};
}

void pile_use_units(Pile *pile, const NaturalUnits *units)
{
    pile->units = units;
    pile->coordinate_units = units + pile->layout->rows;
}

double pile_lean_floor(const Pile *pile, size_t row)
{
    return LEAN_FLOOR * pile->units[row].speed;
}

/* As lean_guard's. */
static double lean_margin(const Pile *pile, size_t row, const double *point)
{
    const size_t n = pile->layout->coordinates;
    return pile_lean_floor(pile, row) +
           LEAN_SHARE * linear_dot_size(gradient_of(pile, row), point + 1 + n, n);
}

static void guard_slip(const Pile *pile, size_t contact, const double *point, double force_margin,
                       double speed, double *guards)
{
    const TermLayout *layout = pile->layout;
    const size_t row = layout_slip_row(layout, contact);
    const Mode mode = pile->mode[row];
    const double slip = pile->terms->values[layout->rate + row];
    guards[0] = guards[1] = 1;
    if (mode_slides(mode)) {
        guards[1] =
            mode_direction(mode) * slip + 16 * DBL_EPSILON * pile->units[row].length * speed;
    } else if (mode_bears(mode)) {
        const double coefficient = pile->terms->values[layout->static_slip + contact];
        const double limit =
            mode_holds(mode) ? coefficient * (pile->forces[contact] + force_margin) + force_margin
                             : lean_margin(pile, row, point);
        const double value = mode_holds(mode) ? pile->forces[row] : slip;
        guards[0] = limit - value;
        guards[1] = limit + value;
    }
}

/* A free contact that touches is judged where the projection will put it, as in mode_guards.c. */
static void correct_gaps(const Pile *pile, const size_t *near, size_t count, double *guards)
{
    const size_t n = pile->layout->coordinates;
    memset(pile->move, 0, n * sizeof *pile->move);
    respond(pile, pile->layout->gap, pile->move);
    for (const size_t *contact = near; contact < near + count; contact++) {
        const TermGroup *group = &pile->terms->contacts[*contact];
        double correction = 0;
        if (pile_terms_evaluate_contact(pile->terms, *contact))
            for (const size_t *k = group->columns; k < group->columns + group->column_count; k++)
                correction += gradient_of(pile, *contact)[*k] * pile->move[*k];
        /* A contact that is only thought near may have no direction. */
        guards[*contact] = isfinite(correction) ? correction : 0;
    }
}

const size_t *pile_loaded(const Pile *pile, size_t *count)
{
    *count = pile->loaded_count;
    return pile->loaded;
}

static double largest_force(const Pile *pile)
{
    double largest = 0;
    for (const size_t *contact = pile->loaded; contact < pile->loaded + pile->loaded_count;
         contact++)
        for (size_t k = 0; k <= pile->layout->slip_width; k++) {
            const double force = fabs(pile->forces[*contact + k * pile->layout->contacts]);
            largest = force > largest ? force : largest;
        }
    return largest;
}

double pile_guards(Pile *pile, const double *point, const size_t *near, size_t near_count,
                   double *guards)
{
    const TermLayout *layout = pile->layout;
    pile_solve(pile, point);
    if (near_count)
        correct_gaps(pile, near, near_count, guards);
    double *slip_guards = guards + layout->contacts;
    const double margin = GUARD_MARGIN * largest_force(pile);
    const size_t n = layout->coordinates;
    const double speed = natural_size(pile->coordinate_units, point + 1 + n, n);
    for (size_t i = 0; i < pile->loaded_count; i++) {
        const size_t contact = pile->loaded[i];
        guards[contact] = mode_holds(pile->mode[contact])
                              ? pile->forces[contact] + margin
                              : lean_margin(pile, contact, point) -
                                    fabs(pile->terms->values[layout->rate + contact]);
        if (layout->slips)
            guard_slip(pile, contact, point, margin, speed, slip_guards + 2 * contact);
    }
    return margin;
}

bool pile_is_on_rows(Pile *pile, const double *point)
{
    const TermLayout *layout = pile->layout;
    const size_t n = layout->coordinates;
    const double *values = pile->terms->values;
    const double still = 8 * DBL_EPSILON * natural_size(pile->coordinate_units, point + 1 + n, n);
    evaluate(pile, point);
    for (size_t i = 0; i < pile->loaded_count; i++) {
        const size_t contact = pile->loaded[i];
        double size = 0;
        for (const Entry *entry = pile->entries + pile->first_entry[i];
             entry < pile->entries + pile->first_entry[i + 1]; entry++)
            size += fabs(gradient_of(pile, contact)[entry->column] * point[1 + entry->column]);
        if (pile->holds[i].at[0] != 0 &&
            !(fabs(values[layout->gap + contact]) <= DBL_EPSILON * size))
            return false;
        for (size_t k = 0; k < 2; k++) {
            const size_t row = k ? layout_slip_row(layout, contact) : contact;
            if (pile->holds[i].at[k] != 0 &&
                !(fabs(values[layout->rate + row]) <= still * pile->units[row].length))
                return false;
        }
    }
    return true;
}

/* Returns the size of the move. */
static double cancel(const Pile *pile, size_t term, double *values)
{
    const size_t n = pile->layout->coordinates;
    memset(pile->move, 0, n * sizeof *pile->move);
    respond(pile, term, pile->move);
    const double size = natural_size(pile->coordinate_units, pile->move, n);
    for (size_t i = 0; i < n; i++) {
        const double moved = values[i] + pile->move[i];
        values[i] =
            fabs(moved) <= 16 * DBL_EPSILON * size * pile->coordinate_units[i].length ? 0 : moved;
    }
    return size;
}

bool pile_project(Pile *pile, double *point)
{
    const size_t n = pile->layout->coordinates;
    pile->solved = 0;
    /* Newton's method squares the error, so a slight move is the last. */
    double size = INFINITY;
    for (int i = 0; i < MAX_NEWTON_STEPS &&
                    size > GUARD_MARGIN * natural_size(pile->coordinate_units, point + 1, n);
         i++) {
        evaluate(pile, point);
        factor(pile, false);
        size = cancel(pile, pile->layout->gap, point + 1);
    }
    /* A move that is mere rounding changes the rates by no more than theirs. */
    if (size > 16 * DBL_EPSILON * natural_size(pile->coordinate_units, point + 1, n))
        evaluate(pile, point);
    cancel(pile, pile->layout->rate, point + 1 + n);
    return isfinite(linear_dot(point + 1, point + 1, 2 * n));
}
