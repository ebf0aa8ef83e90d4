#include "draw/particles.h"

#include <string.h>

#include "expr/calculus.h"
#include "sim/constraints.h"

enum {
    MAX_POINTS = 1024, /* of the lets that are considered */
    MAX_TRAILS = 3,    /* more would be a tangle */
    PROBES = 4         /* states at which two quantities must agree to count as equal */
};

static const double AGREEMENT = 1e-9; /* relative */
static const Value ORIGIN = {2, .component = {EXPR_ZERO, EXPR_ZERO}};

/* A vector that may be a point, with its values in a few unrelated states near the start. */
typedef struct {
    Value at;
    Vector moved[PROBES];
    Vector turned[PROBES]; /* these states differ in their angles alone */
    bool moves;            /* with the coordinates */
    bool is_field;         /* it is the vector potential */
    bool is_particle, is_shown;
    bool bears; /* a rod leads from it to a later point */
} Candidate;

/* The candidates are the origin, the lets, and last the point that the coordinates stand for. */
typedef struct {
    Figures *figures;
    Arena arena;
    Candidate *all;
    size_t count;
    Candidate magnetic; /* the first momenta at rest, which are a charge's vector potential */
    Candidate polar;    /* (r^2 M_rr, M_phi,phi, M_r,phi), if the last candidate is polar */
} Search;

static bool is_alike(Vector a, Vector b)
{
    return vector_length(vector_minus(a, b)) <= AGREEMENT * vector_length(a);
}

static Expr coordinate_named(const Description *description, const char *name)
{
    for (size_t i = 0; i < description->coordinate_count; i++) {
        if (!description->variables[i].is_angle &&
            !strcmp(description->variables[i].label.name, name))
            return description->variables[i].symbol;
    }
    return EXPR_NONE;
}

/* The point (x, y) or (x, y, z); or else a length and an angle that the Lagrangian does not
 * contain, as polar coordinates. Any other angle has a direction to start from, which is unknown.
 */
static Value implied_point(Search *search)
{
    const Model *model = search->figures->model;
    const Description *description = &model->description;
    Graph *graph = search->figures->graph;
    const Expr x = coordinate_named(description, "x"), y = coordinate_named(description, "y");
    const Expr z = coordinate_named(description, "z");
    if (x && y)
        return (Value){z ? 3 : 2, .component = {x, y, z}};
    if (description->coordinate_count != 2 ||
        description->variables[0].is_angle == description->variables[1].is_angle)
        return (Value){0};
    const size_t turn = description->variables[1].is_angle, along = 1 - turn;
    const Expr r = description->variables[along].symbol, phi = description->variables[turn].symbol;
    if (expr_depends_on(graph, model->force[along], phi))
        return (Value){0};
    const Expr square = expr_mul(graph, r, r), inertia = model->mass[3 * turn];
    search->polar.at = (Value){
        3, .component = {expr_mul(graph, square, model->mass[3 * along]), inertia, model->mass[1]}};
    Value point = {.size = 2};
    for (size_t i = 0; i < 2; i++)
        point.component[i] = expr_mul(graph, r, expr_unary(graph, i ? OP_SIN : OP_COS, phi));
    return point;
}

static Value momenta_at_rest(Search *search)
{
    const Model *model = search->figures->model;
    const size_t count = model->description.coordinate_count;
    Value momenta = {.size = count < 3 ? count : 3};
    expr_put_values(search->figures->graph, model->momentum, momenta.size, SYMBOL_VELOCITY, NULL,
                    momenta.component);
    return momenta;
}

static void add_candidate(Search *search, Value at)
{
    const unsigned positional =
        1u << SYMBOL_TIME | 1u << SYMBOL_PARAMETER | 1u << SYMBOL_COORDINATE | 1u << SYMBOL_STATE;
    const unsigned kinds = figures_symbol_kinds(search->figures, &at);
    if (!(kinds & ~positional))
        search->all[search->count++] =
            (Candidate){.at = at, .moves = kinds & 1u << SYMBOL_COORDINATE};
}

static void list_candidates(Search *search)
{
    const Description *description = &search->figures->model->description;
    add_candidate(search, ORIGIN);
    for (size_t i = 0; i < description->let_count && search->count < MAX_POINTS; i++) {
        if (description->lets[i].value.size > 1)
            add_candidate(search, description->lets[i].value);
    }
    add_candidate(search, implied_point(search));
    search->magnetic.at = momenta_at_rest(search);
}

static Candidate *probed(Search *search, size_t index)
{
    return index < search->count    ? &search->all[index]
           : index == search->count ? &search->magnetic
                                    : &search->polar;
}

/* `constraints` is NULL if there are none. With them the states stay close, to be easily assembled.
 */
static void probe(Search *search, const Setup *setup, Constraints *constraints, bool only_angles,
                  double *row)
{
    Figures *figures = search->figures;
    const Description *description = &figures->model->description;
    const double spread = constraints ? 1e-3 : 0.1;
    double *state = row + columns_of(figures->model).state;
    for (size_t p = 0; p < PROBES; p++) {
        row[0] = only_angles ? 0 : 3.7 * spread * (double)p;
        for (size_t i = 0; i < description->variable_count; i++) {
            size_t variant = only_angles && !description->variables[i].is_angle ? 1 : p;
            double size =
                variant % 2 ? 1 : fabs(setup->start[i]); /* the model's scale is unknown */
            state[i] = setup->start[i] + spread * size * sin((double)((variant + 1) * (3 * i + 1)));
        }
        Error ignored; /* then no distance seems fixed */
        if (constraints && !only_angles)
            constraints_assemble(constraints, row[0], state, NULL, &ignored);
        figures_place(figures, setup->parameters, row);
        for (size_t f = 0; f < figures->count; f++) {
            Candidate *candidate = probed(search, f);
            (only_angles ? candidate->turned : candidate->moved)[p] = figures->all[f].pose.at;
        }
    }
}

/* The figures lend their readout, and are left empty again. */
static bool probe_all(Search *search, const Setup *setup, Error *error)
{
    Figures *figures = search->figures;
    double *row = ARENA_NEW(&search->arena, double, columns_of(figures->model).count);
    if (!row)
        return error_no_memory(error);
    for (size_t i = 0; i < search->count + 2; i++)
        figures_add_plain(figures, DRAW_PIVOT, probed(search, i)->at, (Value){0});
    if (!figures_compile(figures, error))
        return false;
    Constraints *constraints = NULL;
    if (figures->model->description.constraint_count > 0) {
        constraints = constraints_create(setup, error);
        if (!constraints)
            return false;
    }
    probe(search, setup, constraints, false, row);
    probe(search, setup, NULL, true, row);
    constraints_destroy(constraints);
    figures->count = 0;
    figures->is_3d = false;
    return true;
}

static bool keeps_distance(const Vector a[PROBES], const Vector b[PROBES])
{
    double length = vector_length(vector_minus(a[0], b[0]));
    bool fixed = length > 0;
    for (size_t p = 1; p < PROBES; p++)
        fixed &= fabs(vector_length(vector_minus(a[p], b[p])) - length) <= AGREEMENT * length;
    return fixed;
}

static bool swings_about(const Vector point[PROBES], const Vector centre[PROBES])
{
    Vector first = vector_minus(point[0], centre[0]), second = vector_minus(point[1], centre[1]);
    return keeps_distance(point, centre) &&
           vector_length(vector_minus(first, second)) > 1e-6 * vector_length(first);
}

static bool is_multiple(const Candidate *candidate, const Candidate *of)
{
    const Vector *a = candidate->moved, *b = of->moved;
    const double factor = vector_dot(a[1], b[1]) / vector_dot(b[1], b[1]);
    bool is = isfinite(factor);
    for (size_t p = 0; p < PROBES; p++)
        is &= is_alike(a[p], vector_times(b[p], factor));
    return is;
}

static bool has_polar_inertia(const Search *search)
{
    bool has = search->polar.at.size > 0;
    for (size_t p = 0; p < PROBES; p++) {
        const Vector terms = search->polar.moved[p];
        has &= is_alike(terms, (Vector){terms.x, terms.x, 0});
    }
    return has;
}

/* As in a turning frame, where (x' - y)^2 hides the square of x'. */
static bool has_cartesian_inertia(const Model *model)
{
    const Description *description = &model->description;
    return description->coordinate_count == 2 && coordinate_named(description, "x") &&
           coordinate_named(description, "y") && model->mass[0] == model->mass[3] &&
           model->mass[1] == EXPR_ZERO;
}

/* A particle is a vector whose velocity is squared, component by component, in the Lagrangian. */
static void find_particles(Search *search)
{
    const Description *description = &search->figures->model->description;
    Graph *graph = search->figures->graph;
    Expr *squares = ARENA_NEW(&search->arena, Expr, 3 * search->count);
    Expr *rates = ARENA_NEW(&search->arena, Expr, description->variable_count);
    if (search->arena.failed)
        return;
    for (size_t i = 2 * description->coordinate_count; i < description->variable_count; i++)
        rates[i - 2 * description->coordinate_count] = description->variables[i].rate;
    for (size_t i = 0; i < 3 * search->count; i++) {
        const Value *at = &search->all[i / 3].at;
        squares[i] = i % 3 < at->size ? at->component[i % 3] : EXPR_ZERO;
    }
    expr_differentiate_in_time(graph, squares, 3 * search->count, rates, squares);
    for (size_t i = 0; i < 3 * search->count; i++)
        squares[i] = expr_mul(graph, squares[i], squares[i]);
    bool *in_lagrangian = ARENA_NEW(&search->arena, bool, graph_size(graph));
    if (!in_lagrangian)
        return;
    expr_mark_reachable(graph, &description->lagrangian, 1, in_lagrangian);
    for (size_t c = 0; c < search->count; c++) {
        Candidate *candidate = &search->all[c];
        candidate->is_field = is_multiple(candidate, &search->magnetic);
        candidate->is_particle = candidate->moves && !candidate->is_field;
        for (size_t i = 3 * c; i < 3 * c + 3; i++)
            candidate->is_particle &= expr_is_fixed(graph, squares[i]) || in_lagrangian[squares[i]];
    }
}

/* The coordinates' own point stands in if no let is a particle. If that is none either, the energy
 * is written out by hand, and the lets can only be there for the places that they name. */
static void choose_particles(Search *search)
{
    Candidate *implied = &search->all[search->count - 1];
    const bool can_stand_in = implied->is_particle || has_polar_inertia(search) ||
                              has_cartesian_inertia(search->figures->model);
    bool has_any = false;
    for (Candidate *let = search->all; let < implied; let++)
        has_any |= let->is_particle;
    implied->moves = implied->is_particle = !has_any && can_stand_in;
    for (Candidate *let = search->all; let < implied && !has_any && !can_stand_in; let++)
        let->is_particle = let->moves && !let->is_field;
    if (!implied->is_particle)
        search->count--;
}

static void link_points(Search *search, Candidate *from, const Candidate *to)
{
    figures_add_plain(search->figures, DRAW_ROD, from->at, to->at);
    from->is_shown = from->bears = true;
}

/* The latest earlier point at a fixed distance, or NULL. A vector that only gives a direction keeps
 * its distance from a multiple of itself, so one that does not swing counts only if it is a mass.
 */
static Candidate *support_of(Search *search, Candidate *point)
{
    for (Candidate *other = point; other-- > search->all;) {
        if (!other->is_field && keeps_distance(point->moved, other->moved) &&
            (other->is_particle || !other->moves || !is_multiple(other, point)))
            return other;
    }
    return NULL;
}

/* A fixed point that it circles at a changing distance is shown, like a sun, without a link.
 * Constraints close loops, so with them it is also joined to each that it swings about. */
static void join(Search *search, Candidate *point)
{
    const bool has_loops = search->figures->model->description.constraint_count > 0;
    Candidate *support = support_of(search, point);
    if (support)
        link_points(search, support, point);
    for (Candidate *fixed = search->all; fixed < search->all + search->count; fixed++) {
        if (fixed->moves || fixed == support)
            continue;
        if (has_loops && swings_about(point->moved, fixed->moved))
            link_points(search, fixed, point);
        else if (!support && swings_about(point->turned, fixed->turned))
            fixed->is_shown = true;
    }
}

static bool is_carried(const Search *search, const Candidate *point)
{
    for (const Candidate *other = search->all; other < search->all + search->count; other++) {
        if (other->is_particle && keeps_distance(point->moved, other->moved) &&
            !is_multiple(other, point))
            return true;
    }
    return false;
}

static void add_figures(Search *search)
{
    Candidate *const first = search->all, *const end = first + search->count;
    for (Candidate *point = first; point < end; point++)
        point->is_shown =
            point->is_particle || (point->moves && !point->is_field && is_carried(search, point));
    size_t trails = 0;
    for (Candidate *point = end; point-- > first;) {
        if (!point->is_shown || !point->moves)
            continue;
        if (!point->bears && trails++ < MAX_TRAILS)
            figures_add_plain(search->figures, DRAW_TRAIL, point->at, (Value){0});
        join(search, point);
    }
    for (const Candidate *point = first; point < end; point++) {
        if (point->is_shown)
            figures_add_plain(search->figures, point->moves ? DRAW_BOB : DRAW_PIVOT, point->at,
                              (Value){0});
    }
}

bool particles_add(Figures *figures, const Setup *setup, Error *error)
{
    Search search = {.figures = figures};
    search.all = ARENA_NEW(&search.arena, Candidate, MAX_POINTS + 1);
    bool ok = true;
    if (search.all && figures->model->description.coordinate_count > 0) {
        list_candidates(&search);
        ok = probe_all(&search, setup, error);
    }
    if (ok && search.count > 0) {
        find_particles(&search);
        choose_particles(&search);
        add_figures(&search);
    }
    figures->failed |= search.arena.failed;
    arena_free(&search.arena);
    return ok;
}
