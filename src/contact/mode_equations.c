#include "contact/mode_equations.h"

#include <string.h>

#include "contact/mode_guards.h"
#include "contact/row_elimination.h"
#include "mechanics/solve.h"

/* G M^-1 G' keeps twelve digits of a body that is this much heavier than another. */
static const double MAX_MASS_RATIO = 1e4;

/* A response is the accelerations, followed by the multipliers. */
typedef struct {
    Graph *graph;
    const ConstraintRow *rows, *frictions; /* all of them, and those of that kind */
    TermLayout layout;
    const Expr *terms;
    const Mode *mode;
    bool *stuck;                   /* for each coordinate */
    Expr *mass;                    /* factored */
    EqualityEquations *equalities; /* stand in for the mass, unless NULL */
    Expr *applied;                 /* what they put on each coordinate */
    Expr *mobility;       /* for each resting row, the accelerations that its unit force gives */
    Expr *delassus;       /* G M^-1 G', factored */
    RowElimination *held; /* stands in for that, unless NULL */
    SlipEquations slips;
    bool loads_feed_back;           /* or may do */
    size_t *resting, resting_count; /* the rows that a multiplier holds */
    Expr *resting_forces;
    Expr *ratios;      /* by row: a slip's force for a normal force of 1 */
    Expr *response;    /* the motion itself */
    Expr *responses;   /* to each friction's unit force */
    Expr *feedback;    /* how the sliding forces come back through their loads */
    Expr *elimination; /* a copy to work on */
    Expr *sliding;     /* each friction's force */
    Expr *correction;  /* a response: the move that closes the resting gaps */
    Expr *mobility_shares, *flipped_determinants; /* see ModeSolution */
} Builder;

static void add_scaled(Graph *graph, Expr *sum, Expr factor, const Expr *vector, size_t count)
{
    for (size_t i = 0; factor != EXPR_ZERO && i < count; i++)
        if (vector[i] != EXPR_ZERO)
            sum[i] = expr_add(graph, sum[i], expr_mul(graph, factor, vector[i]));
}

static Expr identity(size_t row, size_t column)
{
    return row == column ? EXPR_ONE : EXPR_ZERO;
}

static size_t response_size(const Builder *b)
{
    return b->layout.coordinates + b->layout.multipliers;
}

static const Expr *gradient(const Builder *b, size_t row)
{
    return b->terms + b->layout.gradient + row * b->layout.coordinates;
}

/* See equality_respond for `whole`. */
static void solve_mass(const Builder *b, bool whole, Expr *vector)
{
    if (b->equalities) {
        equality_respond(b->equalities, whole, vector, NULL);
        return;
    }
    for (size_t i = 0; i < b->layout.coordinates; i++)
        if (b->stuck[i])
            vector[i] = EXPR_ZERO;
    ldl_solve(b->graph, b->mass, b->layout.coordinates, vector);
}

/* What is eliminated gets a row of the identity, which then folds away. */
static void factor_mass(Builder *b)
{
    const size_t n = b->layout.coordinates;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            b->mass[i * n + j] =
                b->stuck[i] || b->stuck[j] ? identity(i, j) : b->terms[b->layout.mass + i * n + j];
    ldl_factor(b->graph, b->mass, n);
}

static bool factor_delassus(Builder *b, Arena *arena)
{
    const size_t n = b->layout.coordinates, count = b->resting_count;
    b->delassus = ARENA_NEW(arena, Expr, (count * count));
    if (!b->delassus)
        return false;
    for (size_t i = 0; i < count; i++) {
        memcpy(b->mobility + i * n, gradient(b, b->resting[i]), n * sizeof(Expr));
        solve_mass(b, false, b->mobility + i * n);
        for (size_t j = 0; j <= i; j++)
            b->delassus[i * count + j] = b->delassus[j * count + i] = expr_add_dot(
                b->graph, EXPR_ZERO, gradient(b, b->resting[j]), b->mobility + i * n, n);
    }
    ldl_factor(b->graph, b->delassus, count);
    return true;
}

/* Judged by the masses that are constants, among the coordinates that held rows move. */
static bool masses_are_disparate(const Builder *b)
{
    const size_t n = b->layout.coordinates;
    double least = INFINITY, most = 0, mass;
    for (size_t k = 0; k < b->resting_count; k++) {
        for (size_t i = 0; i < n; i++)
            if (gradient(b, b->resting[k])[i] != EXPR_ZERO &&
                expr_is_constant(b->graph, b->terms[b->layout.mass + i * n + i], &mass)) {
                least = fmin(least, mass);
                most = fmax(most, mass);
            }
    }
    return b->resting_count > 1 && most > MAX_MASS_RATIO * least;
}

static bool is_rough(const Builder *b)
{
    for (size_t i = b->layout.contacts; i < b->layout.multipliers; i++)
        if (b->mode[i].state != ROW_FREE)
            return true;
    return false;
}

/* Adds a force on a row, with the friction that follows it. Returns whether any does. */
static bool add_row_force(const Builder *b, size_t row, Expr force, Expr *forces)
{
    const size_t n = b->layout.coordinates, first = layout_slip_row(&b->layout, row);
    bool oblique = false;
    add_scaled(b->graph, forces, force, gradient(b, row), n);
    for (size_t i = first; row < b->layout.contacts && i < first + b->layout.slip_width; i++)
        if (b->ratios[i] != EXPR_ZERO) {
            add_scaled(b->graph, forces, expr_mul(b->graph, force, b->ratios[i]), gradient(b, i),
                       n);
            oblique = true;
        }
    return oblique;
}

/* The rows whose forces are oblique come last, since only their pivots can vanish. */
static bool eliminate_rows(Builder *b, Arena *arena)
{
    const size_t n = b->layout.coordinates;
    const size_t count = b->resting_count;
    b->held = ARENA_NEW(arena, RowElimination, 1);
    if (!b->held ||
        !row_elimination_start(b->held, b->graph, count, n, masses_are_disparate(b) ? 2 : 1, arena))
        return false;
    for (int oblique = 0; oblique <= 1; oblique++)
        for (size_t j = 0; j < count; j++) {
            const size_t i = b->resting[j];
            for (size_t k = 0; k < n; k++)
                b->applied[k] = EXPR_ZERO;
            if (add_row_force(b, i, EXPR_ONE, b->applied) != oblique)
                continue;
            solve_mass(b, false, b->applied);
            row_elimination_add(b->held, i, gradient(b, i), b->applied);
        }
    return true;
}

/* Turns the forces at the head of `response` into the response for which G q'' + offsets is zero
 * at each row that holds. `offsets` may be NULL. */
static void respond(const Builder *b, const Expr *offsets, Expr *response)
{
    const size_t n = b->layout.coordinates;
    Expr *forces = response + n;
    solve_mass(b, response == b->response, response);
    for (size_t i = 0; i < b->layout.multipliers; i++)
        forces[i] = EXPR_ZERO;
    if (b->held) {
        row_elimination_solve(b->held, offsets, response, forces);
        return;
    }
    Expr *solved = b->resting_forces;
    for (size_t k = 0; k < b->resting_count; k++) {
        const size_t row = b->resting[k];
        const Expr offset = offsets ? offsets[row] : EXPR_ZERO;
        solved[k] =
            expr_neg(b->graph, expr_add_dot(b->graph, offset, gradient(b, row), response, n));
    }
    ldl_solve(b->graph, b->delassus, b->resting_count, solved);
    for (size_t k = 0; k < b->resting_count; k++) {
        forces[b->resting[k]] = solved[k];
        add_scaled(b->graph, response, solved[k], b->mobility + k * n, n);
    }
}

static Expr add_load(const Builder *b, Expr sum, size_t friction, const Expr *response)
{
    const TermLayout *layout = &b->layout;
    const size_t n = layout->coordinates;
    sum = expr_add_dot(b->graph, sum, b->terms + layout->load_by_acceleration + friction * n,
                       response, n);
    return expr_add_dot(b->graph, sum,
                        b->terms + layout->load_by_force + friction * layout->contacts,
                        response + n, layout->contacts);
}

/* The sliding force for a load of 1. */
static Expr force_per_load(const Builder *b, const ConstraintRow *row)
{
    const Mode mode = b->mode[row->number];
    const int sign = -mode_direction(mode) * mode.load_sign;
    return sign ? signed_by(b->graph, sign, b->terms[b->layout.kinetic_coefficient + row->index])
                : EXPR_ZERO;
}

/* Unpivoted Gaussian elimination of I - feedback, with the sign of the load `flipped` reversed, if
 * there is one of that number. It returns the determinant, and solves for `vector` unless NULL. */
static Expr eliminate(const Builder *b, size_t flipped, Expr *vector)
{
    Graph *graph = b->graph;
    const size_t n = b->layout.frictions;
    Expr *a = b->elimination, determinant = EXPR_ONE;
    for (size_t i = 0; i < n * n; i++)
        a[i] = expr_sub(graph, identity(i / n, i % n),
                        signed_by(graph, i / n == flipped ? -1 : 1, b->feedback[i]));
    for (size_t k = 0; k < n; k++) {
        determinant = expr_mul(graph, determinant, a[k * n + k]);
        for (size_t i = 0; i < n; i++) {
            if (i == k || a[i * n + k] == EXPR_ZERO)
                continue;
            const Expr factor = expr_neg(graph, expr_div(graph, a[i * n + k], a[k * n + k]));
            add_scaled(graph, a + i * n + k + 1, factor, a + k * n + k + 1, n - k - 1);
            if (vector)
                add_scaled(graph, vector + i, factor, vector + k, 1);
        }
    }
    for (size_t i = 0; vector && i < n; i++)
        vector[i] = expr_div(graph, vector[i], a[i * n + i]);
    return determinant;
}

/* The motion without dry friction. */
static void respond_to_forces(const Builder *b)
{
    const size_t n = b->layout.coordinates;
    memcpy(b->response, b->terms + b->layout.force, n * sizeof(Expr));
    for (size_t i = 0; i < b->layout.contacts; i++)
        if (b->mode[i].state == ROW_LEANS)
            add_row_force(b, i, expr_constant(b->graph, b->mode[i].share), b->response);
    respond(b, b->terms + b->layout.bias, b->response);
    for (size_t i = 0; i < b->layout.contacts; i++)
        if (b->mode[i].state == ROW_LEANS)
            b->response[n + i] = expr_constant(b->graph, b->mode[i].share);
}

/* Gives the slips that do not hold their forces, and returns the power that they lose by sliding.
 */
static Expr add_slip_forces(const Builder *b, Expr *forces)
{
    Expr power = EXPR_ZERO;
    for (size_t i = b->layout.contacts; i < b->layout.multipliers; i++) {
        if (!mode_holds(b->mode[i]))
            forces[i] = expr_mul(b->graph, b->ratios[i], forces[b->rows[i].contact]);
        if (mode_slides(b->mode[i]))
            add_scaled(b->graph, &power, forces[i], b->terms + b->layout.rate + i, 1);
    }
    return power;
}

bool loads_are_given(const TermLayout *layout, const Expr *terms)
{
    for (size_t i = layout->load_by_acceleration; i < layout->count; i++)
        if (terms[i] != EXPR_ZERO)
            return false;
    return true;
}

/* Where no load depends on the motion, one response serves for all the sliding forces. */
static void add_given_friction(const Builder *b)
{
    Expr *response = b->responses;
    for (size_t i = 0; i < response_size(b); i++)
        response[i] = EXPR_ZERO;
    for (size_t j = 0; j < b->layout.frictions; j++) {
        b->sliding[j] =
            expr_mul(b->graph, force_per_load(b, &b->frictions[j]), b->terms[b->layout.load + j]);
        add_scaled(b->graph, response + b->frictions[j].coordinate, EXPR_ONE, b->sliding + j, 1);
    }
    respond(b, NULL, response);
    add_scaled(b->graph, b->response, EXPR_ONE, response, response_size(b));
}

/* The loads depend on the motion and the motion on the sliding forces, so solve for those first. */
static void add_sliding_friction(Builder *b)
{
    const size_t count = b->layout.frictions, size = response_size(b);
    for (size_t j = 0; j < count; j++) {
        Expr *unit = b->responses + j * size;
        for (size_t i = 0; i < size; i++)
            unit[i] = EXPR_ZERO;
        if (mode_direction(b->mode[b->frictions[j].number])) {
            unit[b->frictions[j].coordinate] = EXPR_ONE;
            respond(b, NULL, unit);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const Expr ratio = force_per_load(b, &b->frictions[i]);
        b->sliding[i] =
            expr_mul(b->graph, ratio, add_load(b, b->terms[b->layout.load + i], i, b->response));
        for (size_t j = 0; j < count; j++)
            b->feedback[i * count + j] =
                expr_mul(b->graph, ratio, add_load(b, EXPR_ZERO, i, b->responses + j * size));
    }
    eliminate(b, count, b->sliding);
    for (size_t j = 0; j < count; j++)
        add_scaled(b->graph, b->response, b->sliding[j], b->responses + j * size, size);
}

/* Among coupled contacts one pivot says nothing of the whole, and a jam shows at the next switch.
 */
static Expr mobility_share(const Builder *b, size_t contact)
{
    const bool slides =
        b->layout.slips && mode_slides(b->mode[layout_slip_row(&b->layout, contact)]);
    const Expr pivot = slides ? row_elimination_lone_pivot(b->held, contact) : EXPR_NONE;
    if (pivot == EXPR_NONE)
        return EXPR_NONE;
    const size_t n = b->layout.coordinates;
    Expr *mobility = memcpy(b->mobility, gradient(b, contact), n * sizeof *mobility);
    solve_mass(b, false, mobility);
    return expr_div(b->graph, pivot,
                    expr_add_dot(b->graph, EXPR_ZERO, gradient(b, contact), mobility, n));
}

static bool load_uses_contacts(const Builder *b, size_t friction)
{
    const Expr *slopes = b->terms + b->layout.load_by_force + friction * b->layout.contacts;
    for (size_t i = 0; i < b->layout.contacts; i++)
        if (slopes[i] != EXPR_ZERO)
            return true;
    return false;
}

static ModeSolution describe_solution(const Builder *b, const ModeEquations *equations)
{
    const TermLayout *layout = &b->layout;
    for (size_t i = 0; i < layout->coordinates; i++)
        b->correction[i] = EXPR_ZERO;
    respond(b, b->terms + layout->gap, b->correction);
    for (size_t i = 0; i < layout->contacts; i++)
        b->mobility_shares[i] = mobility_share(b, i);
    for (size_t j = 0; j < layout->frictions; j++) {
        /* A contact cannot pull, so its force has no solution of the other sign. */
        const bool may_flip = b->loads_feed_back &&
                              mode_direction(b->mode[b->frictions[j].number]) &&
                              !load_uses_contacts(b, j);
        b->flipped_determinants[j] = may_flip ? eliminate(b, j, NULL) : EXPR_NONE;
    }
    return (ModeSolution){
        .rows = b->rows,
        .accelerations = equations->accelerations,
        .velocities = equations->velocities,
        .forces = equations->forces,
        .loads = equations->loads,
        .constraint_loads = b->equalities ? b->applied : NULL,
        .correction = b->correction,
        .mobility_shares = b->mobility_shares,
        .load_determinant = b->loads_feed_back ? eliminate(b, layout->frictions, NULL) : EXPR_NONE,
        .flipped_determinants = b->flipped_determinants,
    };
}

/* The constraints answer all the other forces, which are now known. */
static void add_constraint_forces(const Builder *b, ModeEquations *equations)
{
    const TermLayout *layout = &b->layout;
    const size_t n = layout->coordinates;
    memcpy(b->applied, b->terms + layout->force, n * sizeof(Expr));
    for (size_t i = 0; i < layout->multipliers; i++)
        add_scaled(b->graph, b->applied, equations->forces[i], gradient(b, i), n);
    for (size_t j = 0; j < layout->frictions; j++)
        add_scaled(b->graph, b->applied + b->frictions[j].coordinate, EXPR_ONE, b->sliding + j, 1);
    equality_respond(b->equalities, true, b->applied, equations->constraint_forces);
    for (size_t i = 0; i < n; i++)
        b->applied[i] = EXPR_ZERO;
    const Expr power = equality_add_forces(b->equalities, equations->constraint_forces, b->applied);
    equations->power = expr_add(b->graph, equations->power, power);
}

static void finish(const Builder *b, ModeEquations *equations)
{
    Graph *graph = b->graph;
    const TermLayout *layout = &b->layout;
    const size_t n = layout->coordinates;
    for (size_t i = 0; i < n; i++) {
        equations->pivots[i] = b->equalities ? b->equalities->factors[i] : b->mass[i * n + i];
        equations->velocities[i] = b->stuck[i] ? EXPR_ZERO : expr_symbol(graph, SYMBOL_VELOCITY, i);
    }
    const Expr sliding_power = add_slip_forces(b, equations->forces);
    equations->power =
        expr_neg(graph, expr_add_dot(graph, EXPR_ZERO, equations->forces,
                                     b->terms + layout->wall_rate, layout->multipliers));
    equations->power = expr_add(graph, equations->power, sliding_power);
    for (size_t j = 0; j < layout->frictions; j++) {
        equations->loads[j] = add_load(b, b->terms[layout->load + j], j, b->response);
        add_scaled(graph, &equations->power, b->sliding[j],
                   equations->velocities + b->frictions[j].coordinate, 1);
    }
    if (b->equalities)
        add_constraint_forces(b, equations);
}

bool equations_of_mode(Graph *graph, const Model *model, const Expr *terms,
                       const EqualityTerms *equalities, const Mode *mode, const NaturalUnits *units,
                       Arena *arena, ModeEquations *equations)
{
    const TermLayout layout = terms_layout(model);
    const size_t n = layout.coordinates, multipliers = layout.multipliers,
                 frictions = layout.frictions;
    ConstraintRow *rows = ARENA_NEW(arena, ConstraintRow, layout.rows);
    Builder b = {
        .graph = graph,
        .rows = rows,
        .layout = layout,
        .terms = terms,
        .mode = mode,
        .stuck = ARENA_NEW(arena, bool, n),
        .mass = ARENA_NEW(arena, Expr, equalities ? 0 : n * n),
        .equalities = equalities ? ARENA_NEW(arena, EqualityEquations, 1) : NULL,
        .applied = ARENA_NEW(arena, Expr, n),
        .mobility = ARENA_NEW(arena, Expr, (multipliers * n)),
        .slips = {graph, &layout, terms, mode, units},
        .resting = ARENA_NEW(arena, size_t, multipliers),
        .resting_forces = ARENA_NEW(arena, Expr, multipliers),
        .ratios = ARENA_NEW(arena, Expr, multipliers),
        .response = ARENA_NEW(arena, Expr, n + multipliers),
        .responses = ARENA_NEW(arena, Expr, (n + multipliers) * frictions),
        .feedback = ARENA_NEW(arena, Expr, (frictions * frictions)),
        .elimination = ARENA_NEW(arena, Expr, (frictions * frictions)),
        .sliding = ARENA_NEW(arena, Expr, frictions),
        .mobility_shares = ARENA_NEW(arena, Expr, layout.contacts),
        .flipped_determinants = ARENA_NEW(arena, Expr, frictions),
        .correction = ARENA_NEW(arena, Expr, n + multipliers),
    };
    *equations = (ModeEquations){
        .velocities = ARENA_NEW(arena, Expr, n),
        .pivots = ARENA_NEW(arena, Expr, n),
        .constraint_forces = ARENA_NEW(arena, Expr, model->description.constraint_count),
        .loads = ARENA_NEW(arena, Expr, frictions),
        .guards = ARENA_NEW(arena, Expr, layout.guards),
    };
    if (arena->failed)
        return false;
    equations->accelerations = b.response;
    equations->forces = b.response + n;

    for (size_t i = 0; i < layout.rows; i++) {
        rows[i] = row_at(&model->description, i);
        if (i < multipliers && mode_holds(mode[i]))
            b.resting[b.resting_count++] = i;
        if (rows[i].kind == ROW_SLIP)
            b.ratios[i] = slip_force_ratio(&b.slips, &rows[i]);
        if (rows[i].kind == ROW_FRICTION)
            b.stuck[rows[i].coordinate] |= mode_holds(b.mode[i]);
    }
    b.frictions = rows + rows_before(&model->description, ROW_FRICTION);
    if (!equalities)
        factor_mass(&b);
    else if (!equality_factor(b.equalities, graph, equalities, b.stuck, arena))
        return false;
    if (!(is_rough(&b) || masses_are_disparate(&b) ? eliminate_rows : factor_delassus)(&b, arena))
        return false;
    respond_to_forces(&b);
    b.loads_feed_back = layout.frictions < 2 || !loads_are_given(&layout, terms);
    if (b.loads_feed_back)
        add_sliding_friction(&b);
    else
        add_given_friction(&b);
    finish(&b, equations);
    const ModeSolution solution = describe_solution(&b, equations);
    mode_guards(&b.slips, &solution, equations->guards);
    /* A second solve leaves only the square of the rounding, so that what is stuck does not creep.
     */
    if (b.held && b.equalities)
        equality_refine(b.equalities, equations->accelerations);
    if (b.held)
        row_elimination_solve(b.held, terms + layout.bias, equations->accelerations, NULL);
    return true;
}
