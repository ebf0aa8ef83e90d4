#include "draw/scenery.h"

#include <string.h>

#include "draw/reactions.h"
#include "sim/constraints.h"

enum {
    MAX_POINTS = 1024, /* of the lets that are drawn unasked */
    MAX_TRAILS = 3,    /* more would be a tangle */
    MAX_ALIKE = 4,     /* bodies of a kind that can be told apart in one colour */
    PROBES = 4         /* states at which a distance must be the same to count as fixed */
};

static const Value ORIGIN = {2, .component = {EXPR_ZERO, EXPR_ZERO}};

/* Where a point is in a few unrelated states near the start: `turned` differ in their angles alone.
 */
typedef struct {
    Vector moved[PROBES], turned[PROBES];
    bool is_used;
} Probes;

static void add_simple(Figures *figures, ShapeKind kind, Value at, Value to)
{
    figures_add(figures,
                (Figure){.kind = kind, .label = "", .slots = {[SLOT_AT] = at, [SLOT_TO] = to}});
}

static void add_declared(Figures *figures)
{
    const Description *description = &figures->model->description;
    Value last_bob = {0};
    for (size_t i = 0; i < description->drawing_count; i++) {
        const Drawing *drawing = &description->drawings[i];
        Figure figure = {.kind = (ShapeKind)(drawing->shape - shapes),
                         .label = drawing->label.description,
                         .contacts_before = drawing->contacts_before};
        for (size_t o = 0; o < SHAPE_MAX_OPTIONS && drawing->shape->options[o].name; o++)
            figure.slots[drawing->shape->options[o].slot] = drawing->options[o];
        last_bob = figure.kind == DRAW_BOB ? figure.slots[SLOT_AT] : last_bob;
        figures_add(figures, figure);
    }
    if (last_bob.size && !figures_find(figures, DRAW_TRAIL))
        add_simple(figures, DRAW_TRAIL, last_bob, (Value){0});
}

/* `constraints` is NULL if there are none. With them the states stay close, to be easily assembled.
 */
static void probe(Figures *figures, const Setup *setup, Constraints *constraints, bool only_angles,
                  double *row, Probes *probes)
{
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
        for (size_t f = 0; f < figures->count; f++)
            (only_angles ? probes[f].turned : probes[f].moved)[p] = figures->all[f].pose.at;
    }
}

static bool keeps_distance(const Vector a[PROBES], const Vector b[PROBES])
{
    double length = vector_length(vector_minus(a[0], b[0]));
    bool fixed = length > 0;
    for (size_t p = 1; p < PROBES; p++)
        fixed &= fabs(vector_length(vector_minus(a[p], b[p])) - length) <= 1e-9 * length;
    return fixed;
}

static bool swings_about(const Vector point[PROBES], const Vector centre[PROBES])
{
    Vector first = vector_minus(point[0], centre[0]), second = vector_minus(point[1], centre[1]);
    return keeps_distance(point, centre) &&
           vector_length(vector_minus(first, second)) > 1e-6 * vector_length(first);
}

static void link_points(Figures *figures, ShapeKind kind, size_t from, size_t to, Probes *probes)
{
    add_simple(figures, kind, figures->all[from].slots[SLOT_AT], figures->all[to].slots[SLOT_AT]);
    probes[from].is_used = true;
}

/* Joins a bob by a rod to the latest earlier point at a fixed distance, or else by a string to the
 * latest that the angles swing it about. Returns that point, or the bob if there is none. */
static size_t join(Figures *figures, size_t bob, Probes *probes)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        bool is_rod = attempt == 0;
        for (size_t other = bob; other-- > 0;) {
            if (is_rod ? keeps_distance(probes[bob].moved, probes[other].moved)
                       : swings_about(probes[bob].turned, probes[other].turned)) {
                link_points(figures, is_rod ? DRAW_ROD : DRAW_STRING, other, bob, probes);
                return other;
            }
        }
    }
    return bob;
}

/* Adds links and trails, and drops the fixed points that nothing hangs from. Constraints close
 * loops, so with them a bob is also joined to each fixed point that it swings about. */
static void join_points(Figures *figures, Probes *probes)
{
    const bool has_loops = figures->model->description.constraint_count > 0;
    size_t count = figures->count, kept = 0;
    for (size_t f = count, trails = 0; f-- > 1;) {
        if (!figures->all[f].moves)
            continue;
        if (!probes[f].is_used && trails++ < MAX_TRAILS)
            add_simple(figures, DRAW_TRAIL, figures->all[f].slots[SLOT_AT], (Value){0});
        probes[f].is_used = true;
        const size_t joined = join(figures, f, probes);
        for (size_t other = 0; has_loops && other < count; other++) {
            if (other != joined && !figures->all[other].moves &&
                swings_about(probes[f].moved, probes[other].moved))
                link_points(figures, DRAW_ROD, other, f, probes);
        }
    }
    for (size_t f = 0; f < figures->count; f++) {
        if (f >= count || probes[f].is_used)
            figures->all[kept++] = figures->all[f];
    }
    figures->count = kept;
}

static bool add_links(Figures *figures, const Setup *setup, Error *error)
{
    Constraints *constraints = NULL;
    if (figures->model->description.constraint_count > 0 && figures_find(figures, DRAW_BOB)) {
        constraints = constraints_create(setup, NULL, error);
        if (!constraints)
            return false;
    }
    Arena arena = {0};
    Probes *probes = ARENA_NEW(&arena, Probes, figures->count);
    double *row = ARENA_NEW(&arena, double, columns_of(figures->model).count);
    figures->failed |= arena.failed;
    if (!arena.failed) {
        probe(figures, setup, constraints, false, row, probes);
        probe(figures, setup, constraints, true, row, probes);
        join_points(figures, probes);
    }
    arena_free(&arena);
    constraints_destroy(constraints);
    return true;
}

static bool add_points(Figures *figures, const Setup *setup, Error *error)
{
    const unsigned positional =
        1u << SYMBOL_TIME | 1u << SYMBOL_PARAMETER | 1u << SYMBOL_COORDINATE | 1u << SYMBOL_STATE;
    const Description *description = &figures->model->description;
    add_simple(figures, DRAW_PIVOT, ORIGIN, (Value){0});
    for (size_t i = 0; i < description->let_count && figures->count < MAX_POINTS; i++) {
        Value value = description->lets[i].value;
        unsigned kinds = figures_symbol_kinds(figures, &value);
        if (value.size > 1 && !(kinds & ~positional))
            add_simple(figures, kinds & 1u << SYMBOL_COORDINATE ? DRAW_BOB : DRAW_PIVOT, value,
                       (Value){0});
    }
    return figures_compile(figures, error) && add_links(figures, setup, error);
}

/* The first coordinate against its velocity; without one, the first state against the last, or
 * against the time if it is alone. */
static void add_portrait(Figures *figures)
{
    const Description *description = &figures->model->description;
    const size_t state = columns_of(figures->model).state;
    const size_t second = description->coordinate_count ? description->coordinate_count
                                                        : description->variable_count - 1;
    const Value at = {2,
                      .component = {second ? description->variables[0].symbol : description->time,
                                    description->variables[second].symbol}};
    figures->portrait_columns[0] = second ? state : 0;
    figures->portrait_columns[1] = state + second;
    figures->is_3d = false;
    figures->is_portrait = true;
    add_simple(figures, DRAW_TRAIL, at, (Value){0});
}

/* A box for each orientation, side by side. */
static void add_attitudes(Figures *figures)
{
    const Description *description = &figures->model->description;
    Graph *graph = figures->graph;
    const Value sides = {3,
                         .component = {expr_constant(graph, 3), expr_constant(graph, 2), EXPR_ONE}};
    for (size_t i = 0; i < description->orientation_count; i++) {
        const Value at = {
            3, .component = {EXPR_ZERO, expr_constant(graph, 4.0 * (double)i), EXPR_ZERO}};
        figures_add(figures,
                    (Figure){.kind = DRAW_BOX,
                             .label = "",
                             .slots = {[SLOT_AT] = at,
                                       [SLOT_VECTOR] = sides,
                                       [SLOT_SIZE] = {1, .component = {sides.component[0]}},
                                       [SLOT_HEIGHT] = {1, .component = {sides.component[1]}},
                                       [SLOT_ROTATION] = description->orientations[i].rotation}});
    }
}

static bool is_plain(const Figure *figure, ShapeKind kind)
{
    return figure->kind == kind && figure_is_body(figure) && figure->moves &&
           !figure_has(figure, SLOT_COLOUR);
}

/* Many bodies of a kind take the colours in turn, so that neighbours differ. */
static void colour_crowd(Figures *figures, ShapeKind kind)
{
    size_t count = 0, next = 1;
    for (size_t f = 0; f < figures->count; f++)
        count += is_plain(&figures->all[f], kind);
    for (size_t f = 0; count > MAX_ALIKE && f < figures->count; f++) {
        if (is_plain(&figures->all[f], kind))
            figures->all[f].slots[SLOT_COLOUR] =
                (Value){1, .component = {expr_constant(figures->graph, (double)next++)}};
    }
}

bool scenery_build(Figures *figures, const Setup *setup, Error *error)
{
    *figures = (Figures){.model = setup->model, .graph = graph_fork(setup->model->graph)};
    if (!figures->graph)
        return error_no_memory(error);
    add_declared(figures);
    if (figures->count == 0 && !add_points(figures, setup, error))
        return false;
    if (figures->count == 0)
        add_attitudes(figures);
    if (figures->count == 0)
        add_portrait(figures);
    else
        reactions_add(figures);
    for (ShapeKind kind = 0; kind < DRAW_KIND_COUNT; kind++)
        colour_crowd(figures, kind);
    return figures_compile(figures, error);
}
