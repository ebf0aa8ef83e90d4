#include "contact/pile.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "base/sparse.h"

/* The share of the largest force, or coordinate, that a solve's rounding may reach. */
static const double GUARD_MARGIN = 0x1p-42;
/* A row that keeps this share of its own stiffness costs the forces few digits. */
static const double INDEPENDENT = 1e-5;
enum { MAX_NEWTON_STEPS = 8 };

/* A row that holds. Its force acts along `push`, which has the friction that follows it. */
typedef struct {
    size_t row, contact;
    const size_t *columns;
    size_t count;
    double *gradient, *push; /* on those columns; the push is divided by the masses */
} HeldRow;

/* One product in an entry of the matrix. */
typedef struct {
    const double *gradient, *push;
    double *entry;
} Product;

struct Pile {
    Arena arena, analysis; /* the latter is the mode's */
    PileTerms *terms;
    const TermLayout *layout;
    const ConstraintRow *rows;
    const NaturalUnits *units, *coordinate_units;
    Mode *mode;
    bool analysed;
    double *motion, *forces, power;
    uint64_t solved; /* the stamp of the terms that those and the factors are of, or 0 */
    double *move;

    size_t *loaded, loaded_count; /* the contacts that are not free */
    HeldRow *held;
    size_t held_count, product_count;
    Product *products;
    SparsePattern pattern;
    double *upper, *lower; /* the diagonal is in `upper` */
    size_t *updates;       /* the entry that each step of the elimination changes */
    double *unknowns;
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
    pile->held = ARENA_NEW(&pile->arena, HeldRow, layout->rows);
    pile->unknowns = ARENA_NEW(&pile->arena, double, layout->rows);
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

static bool list_rows(Pile *pile)
{
    const TermLayout *layout = pile->layout;
    pile->loaded_count = pile->held_count = 0;
    for (size_t i = 0; i < layout->multipliers; i++) {
        if (pile->mode[i].state == ROW_FREE)
            continue;
        const size_t contact = i < layout->contacts ? i : i - layout->contacts;
        const TermGroup *group = pile_terms_of(pile->terms, contact);
        if (!group)
            return false;
        if (i == contact)
            pile->loaded[pile->loaded_count++] = i;
        if (!mode_holds(pile->mode[i]))
            continue;
        const size_t count = group->column_count;
        pile->held[pile->held_count++] = (HeldRow){i,
                                                   contact,
                                                   group->columns,
                                                   count,
                                                   ARENA_NEW(&pile->analysis, double, count),
                                                   ARENA_NEW(&pile->analysis, double, count)};
    }
    return !pile->analysis.failed;
}

/* An entry of a row that holds, in the list of those in its column. */
typedef struct ColumnEntry {
    size_t held, place;
    const struct ColumnEntry *next;
} ColumnEntry;

/* Lists a product for each pair of entries in a column, and returns where each belongs. */
static IndexPair *list_products(Pile *pile)
{
    Arena *arena = &pile->analysis;
    const size_t n = pile->layout->coordinates;
    const ColumnEntry **columns = ARENA_NEW(arena, const ColumnEntry *, n);
    size_t *lengths = ARENA_NEW(arena, size_t, n), count = 0;
    for (size_t i = pile->held_count; i-- > 0;) {
        ColumnEntry *entries = ARENA_NEW(arena, ColumnEntry, pile->held[i].count);
        for (size_t k = 0; !arena->failed && k < pile->held[i].count; k++) {
            const size_t column = pile->held[i].columns[k];
            entries[k] = (ColumnEntry){i, k, columns[column]};
            columns[column] = &entries[k];
            count += 2 * lengths[column]++ + 1;
        }
    }
    IndexPair *pairs = ARENA_NEW(arena, IndexPair, count);
    pile->products = ARENA_NEW(arena, Product, count);
    if (arena->failed)
        return NULL;
    pile->product_count = 0;
    for (size_t column = 0; column < n; column++)
        for (const ColumnEntry *a = columns[column]; a; a = a->next)
            for (const ColumnEntry *b = columns[column]; b; b = b->next) {
                pairs[pile->product_count] = (IndexPair){a->held, b->held};
                pile->products[pile->product_count++] =
                    (Product){pile->held[a->held].gradient + a->place,
                              pile->held[b->held].push + b->place, NULL};
            }
    return pairs;
}

static bool list_updates(Pile *pile)
{
    const SparsePattern *pattern = &pile->pattern;
    size_t count = 0;
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t entries = pattern->first[turn + 1] - pattern->first[turn];
        count += entries * entries / 2;
    }
    size_t *update = pile->updates = ARENA_NEW(&pile->analysis, size_t, count);
    for (size_t turn = 0; update && turn < pattern->size; turn++)
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            for (size_t b = a + 1; b < pattern->first[turn + 1]; b++)
                *update++ = sparse_place(pattern, pattern->other[a], pattern->other[b]);
    return update != NULL;
}

static bool analyse(Pile *pile)
{
    Arena *arena = &pile->analysis;
    const size_t size = pile->held_count;
    const IndexPair *pairs = list_products(pile);
    if (!pairs)
        return false;
    const size_t count = pile->product_count;
    const SparsePattern *pattern = &pile->pattern;
    if (!sparse_analyse(&pile->pattern, arena, size, size, pairs, count) ||
        !(pile->upper = ARENA_NEW(arena, double, 2 * pattern->count)))
        return false;
    pile->lower = pile->upper + pattern->count;
    for (size_t i = 0; i < count; i++) {
        const bool below = pattern->turn[pairs[i].row] > pattern->turn[pairs[i].column];
        pile->products[i].entry = (below ? pile->lower : pile->upper) +
                                  sparse_place(pattern, pairs[i].row, pairs[i].column);
    }
    return list_updates(pile);
}

bool pile_set_mode(Pile *pile, const Mode *mode)
{
    if (pile->analysed && memcmp(pile->mode, mode, mode_size(pile->layout)) == 0)
        return true;
    memcpy(pile->mode, mode, mode_size(pile->layout));
    memset(pile->forces, 0, pile->layout->rows * sizeof *pile->forces);
    pile->solved = 0;
    arena_free(&pile->analysis);
    pile->analysis = (Arena){0};
    pile->analysed = list_rows(pile) && analyse(pile);
    return pile->analysed;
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

/* Gaussian elimination without pivoting. It leaves the pivots' reciprocals on the diagonal. */
static void factor(const Pile *pile, bool with_friction)
{
    for (const HeldRow *held = pile->held; held < pile->held + pile->held_count; held++) {
        const double ratio =
            with_friction && held->row == held->contact ? friction_ratio(pile, held->contact) : 0;
        const double *gradient = gradient_of(pile, held->row);
        const double *inverse_masses = pile->terms->inverse_masses;
        for (size_t k = 0; k < held->count; k++) {
            const size_t column = held->columns[k];
            held->gradient[k] = gradient[column];
            held->push[k] = ratio != 0 ? push_of(pile, held->row, ratio, column)
                                       : gradient[column] * inverse_masses[column];
        }
    }
    const SparsePattern *pattern = &pile->pattern;
    double *upper = memset(pile->upper, 0, 2 * pattern->count * sizeof *upper),
           *lower = pile->lower;
    for (const Product *p = pile->products; p < pile->products + pile->product_count; p++)
        *p->entry += *p->gradient * *p->push;
    const size_t *update = pile->updates;
    for (size_t turn = 0; turn < pattern->size; turn++) {
        const size_t first = pattern->first[turn], end = pattern->first[turn + 1];
        const double inverse = upper[pattern->order[turn]] = 1 / upper[pattern->order[turn]];
        for (size_t a = first; a < end; a++)
            lower[a] *= inverse;
        for (size_t a = first; a < end; a++) {
            const double below = lower[a], above = upper[a];
            upper[pattern->other[a]] -= below * above;
            for (size_t b = a + 1; b < end; b++, update++) {
                upper[*update] -= below * upper[b];
                lower[*update] -= lower[b] * above;
            }
        }
    }
}

/* Adds to `motion` what makes gradient . motion plus one of the terms zero at each row that holds.
 * The forces that it takes are left in `unknowns`. */
static void respond(const Pile *pile, size_t term, double *motion)
{
    const SparsePattern *pattern = &pile->pattern;
    double *x = pile->unknowns;
    for (size_t i = 0; i < pile->held_count; i++) {
        const HeldRow *held = &pile->held[i];
        double value = -pile->terms->values[term + held->row];
        for (size_t k = 0; k < held->count; k++)
            value -= held->gradient[k] * motion[held->columns[k]];
        x[i] = value;
    }
    for (size_t turn = 0; turn < pattern->size; turn++)
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            x[pattern->other[a]] -= pile->lower[a] * x[pattern->order[turn]];
    for (size_t turn = pattern->size; turn-- > 0;) {
        const size_t unknown = pattern->order[turn];
        double value = x[unknown];
        for (size_t a = pattern->first[turn]; a < pattern->first[turn + 1]; a++)
            value -= pile->upper[a] * x[pattern->other[a]];
        x[unknown] = value * pile->upper[unknown];
    }
    for (size_t i = 0; i < pile->held_count; i++)
        for (size_t k = 0; k < pile->held[i].count; k++)
            motion[pile->held[i].columns[k]] += x[i] * pile->held[i].push[k];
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
        for (size_t i = 0; i < pile->held_count; i++) {
            double *force = &pile->forces[pile->held[i].row];
            *force = (pass ? *force : 0) + pile->unknowns[i];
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

bool pile_rows_are_independent(const Pile *pile)
{
    for (size_t i = 0; i < pile->held_count; i++) {
        const HeldRow *held = &pile->held[i];
        if (!(1 / pile->upper[i] >
              INDEPENDENT * linear_dot(held->gradient, held->push, held->count)))
            return false;
    }
    return true;
}

void pile_use_units(Pile *pile, const NaturalUnits *units)
{
    pile->units = units;
    pile->coordinate_units = units + pile->layout->rows;
}

/* As lean_guard's. */
static double lean_margin(const Pile *pile, size_t row, const double *point)
{
    const size_t n = pile->layout->coordinates;
    return LEAN_FLOOR * pile->units[row].speed +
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

/* A free contact that touches is judged where the projection will put it, as in guard_contact. */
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

double pile_guards(Pile *pile, const double *point, const size_t *near, size_t near_count,
                   double *guards)
{
    const TermLayout *layout = pile->layout;
    pile_solve(pile, point);
    if (near_count)
        correct_gaps(pile, near, near_count, guards);
    double *slip_guards = guards + layout->contacts;
    const double margin = GUARD_MARGIN * linear_largest(pile->forces, layout->rows);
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
    return isfinite(size + cancel(pile, pile->layout->rate, point + 1 + n));
}
