#include "draw/figures.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "expr/calculus.h"

enum {
    POSE_VALUES = 3 * SLOT_AMOUNT + (SLOT_COUNT - SLOT_AMOUNT),
    MAX_POINTS = 128, /* of the lets that are drawn unasked */
    MAX_TRAILS = 3,   /* more would be a tangle */
    PROBES = 4        /* states at which a distance must be the same to count as fixed */
};

static const Value ORIGIN = {2, .component = {EXPR_ZERO, EXPR_ZERO}};

static unsigned symbol_kinds(const Figures *figures, const Value *value)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < value->size; i++)
        kinds |= expr_symbol_kinds(figures->model->graph, value->component[i]);
    return kinds;
}

static void add_figure(Figures *figures, Figure figure)
{
    if (!ARRAY_RESERVE(figures->all, figures->capacity, figures->count + 1)) {
        figures->failed = true;
        return;
    }
    unsigned load = symbol_kinds(figures, &figure.slots[SLOT_VECTOR]) |
                    symbol_kinds(figures, &figure.slots[SLOT_AMOUNT]);
    figure.shows_input = load & 1u << SYMBOL_INPUT;
    figure.moves = symbol_kinds(figures, &figure.slots[SLOT_AT]) & 1u << SYMBOL_COORDINATE;
    figures->is_3d |= figure.slots[SLOT_AT].size == 3 || figure.slots[SLOT_TO].size == 3;
    figures->all[figures->count++] = figure;
}

static void add_simple(Figures *figures, ShapeKind kind, Value at, Value to)
{
    add_figure(figures,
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
                         .line = drawing->label.position.line};
        for (size_t o = 0; o < SHAPE_MAX_OPTIONS && drawing->shape->options[o].name; o++)
            figure.slots[drawing->shape->options[o].slot] = drawing->options[o];
        last_bob = figure.kind == DRAW_BOB ? figure.slots[SLOT_AT] : last_bob;
        add_figure(figures, figure);
    }
    if (last_bob.size && !figures_find(figures, DRAW_TRAIL))
        add_simple(figures, DRAW_TRAIL, last_bob, (Value){0});
}

static bool compile(Figures *figures, Error *error)
{
    Graph *graph = graph_fork(figures->model->graph);
    Expr *exprs = calloc(figures->count * POSE_VALUES + 1, sizeof *exprs), *next = exprs;
    readout_destroy(figures->readout);
    figures->readout = NULL;
    if (graph && exprs && !figures->failed) {
        for (size_t f = 0; f < figures->count; f++) {
            for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
                const Value *value = &figures->all[f].slots[slot];
                for (size_t i = 0; i < (slot < SLOT_AMOUNT ? 3 : 1); i++)
                    *next++ = i < value->size ? value->component[i] : EXPR_ZERO;
            }
        }
        figures->readout =
            readout_create(figures->model, graph, exprs, (size_t)(next - exprs), 0, error);
    } else {
        (void)error_no_memory(error);
    }
    free(exprs);
    graph_destroy(graph);
    return figures->readout != NULL;
}

static void update_poses(Figures *figures)
{
    const double *v = readout_run(figures->readout);
    for (size_t f = 0; f < figures->count; f++, v += POSE_VALUES)
        figures->all[f].pose = (Pose){{v[0], v[1], v[2]},
                                      {v[3], v[4], v[5]},
                                      {v[6], v[7], v[8]},
                                      v[9],
                                      v[10],
                                      v[11],
                                      v[12],
                                      v[13]};
}

static void set_parameters(Figures *figures, const double *parameters)
{
    for (size_t i = 0; i < figures->model->description.parameter_count; i++)
        readout_parameters(figures->readout)[i] = parameters[i];
}

void figures_place(Figures *figures, const double *parameters, const double *row)
{
    set_parameters(figures, parameters);
    memcpy(readout_row(figures->readout), row, columns_of(figures->model).count * sizeof *row);
    update_poses(figures);
}

/* Where each figure is, in a few unrelated states near the start, which may differ in their angles
 * alone. */
static void probe(Figures *figures, const Setup *setup, bool only_angles, Vector places[][PROBES])
{
    const Description *description = &figures->model->description;
    double *row = readout_row(figures->readout), *state = row + columns_of(figures->model).state;
    set_parameters(figures, setup->parameters);
    for (size_t p = 0; p < PROBES; p++) {
        row[0] = only_angles ? 0 : 0.37 * (double)p;
        for (size_t i = 0; i < description->variable_count; i++) {
            size_t variant = only_angles && !description->variables[i].is_angle ? 1 : p;
            double size =
                variant % 2 ? 1 : fabs(setup->start[i]); /* the model's scale is unknown */
            state[i] = setup->start[i] + 0.1 * size * sin((double)((variant + 1) * (3 * i + 1)));
        }
        update_poses(figures);
        for (size_t f = 0; f < figures->count; f++)
            places[f][p] = figures->all[f].pose.at;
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

/* Joins a bob by a rod to the latest earlier point at a fixed distance, or else by a string to the
 * latest that the angles swing it about. Returns that point, or the bob if there is none. */
static size_t join(Figures *figures, size_t bob, Vector moved[][PROBES], Vector turned[][PROBES])
{
    for (int attempt = 0; attempt < 2; attempt++) {
        bool is_rod = attempt == 0;
        for (size_t other = bob; other-- > 0;) {
            if (is_rod ? keeps_distance(moved[bob], moved[other])
                       : swings_about(turned[bob], turned[other])) {
                add_simple(figures, is_rod ? DRAW_ROD : DRAW_STRING,
                           figures->all[other].slots[SLOT_AT], figures->all[bob].slots[SLOT_AT]);
                return other;
            }
        }
    }
    return bob;
}

/* Adds links and trails, and drops the fixed points that nothing hangs from. */
static void join_points(Figures *figures, const Setup *setup)
{
    Vector moved[MAX_POINTS][PROBES], turned[MAX_POINTS][PROBES];
    bool used[MAX_POINTS] = {0};
    size_t count = figures->count, kept = 0;
    probe(figures, setup, false, moved);
    probe(figures, setup, true, turned);
    for (size_t f = count, trails = 0; f-- > 1;) {
        if (!figures->all[f].moves)
            continue;
        if (!used[f] && trails++ < MAX_TRAILS)
            add_simple(figures, DRAW_TRAIL, figures->all[f].slots[SLOT_AT], (Value){0});
        used[f] = true;
        used[join(figures, f, moved, turned)] = true;
    }
    for (size_t f = 0; f < figures->count; f++) {
        if (f >= count || used[f])
            figures->all[kept++] = figures->all[f];
    }
    figures->count = kept;
}

static bool add_points(Figures *figures, const Setup *setup, Error *error)
{
    const unsigned positional =
        1u << SYMBOL_TIME | 1u << SYMBOL_PARAMETER | 1u << SYMBOL_COORDINATE | 1u << SYMBOL_STATE;
    const Description *description = &figures->model->description;
    add_simple(figures, DRAW_PIVOT, ORIGIN, (Value){0});
    for (size_t i = 0; i < description->let_count && figures->count < MAX_POINTS; i++) {
        Value value = description->lets[i].value;
        unsigned kinds = symbol_kinds(figures, &value);
        if (value.size > 1 && !(kinds & ~positional))
            add_simple(figures, kinds & 1u << SYMBOL_COORDINATE ? DRAW_BOB : DRAW_PIVOT, value,
                       (Value){0});
    }
    if (!compile(figures, error))
        return false;
    join_points(figures, setup);
    return true;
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

bool figures_build(Figures *figures, const Setup *setup, Error *error)
{
    *figures = (Figures){.model = setup->model};
    add_declared(figures);
    if (figures->count == 0 && !add_points(figures, setup, error))
        return false;
    if (figures->count == 0)
        add_portrait(figures);
    return compile(figures, error);
}

void figures_free(Figures *figures)
{
    readout_destroy(figures->readout);
    free(figures->all);
    *figures = (Figures){0};
}

const Figure *figures_find(const Figures *figures, ShapeKind kind)
{
    for (size_t f = 0; f < figures->count; f++) {
        if (figures->all[f].kind == kind)
            return &figures->all[f];
    }
    return NULL;
}

/* How well the coordinates that move a figure match those in a gap. */
static int likeness(const Figures *figures, const Figure *figure, Expr gap)
{
    const Description *description = &figures->model->description;
    const Value *at = &figure->slots[SLOT_AT];
    int score = 0;
    for (size_t c = 0; c < description->coordinate_count; c++) {
        Expr symbol = description->variables[c].symbol;
        bool moves = false;
        for (size_t i = 0; i < at->size; i++)
            moves |= expr_depends_on(figures->model->graph, at->component[i], symbol);
        if (moves)
            score += expr_depends_on(figures->model->graph, gap, symbol) ? 2 : -1;
    }
    return score;
}

const Figure *figures_struck_by(const Figures *figures, size_t contact)
{
    const Contact *struck = &figures->model->description.contacts[contact];
    const Figure *best = NULL;
    int best_score = 0;
    for (size_t f = 0; f < figures->count; f++) {
        const Figure *figure = &figures->all[f];
        if (figure->kind == DRAW_IMPACT && figure->line > struck->label.position.line)
            return figure;
    }
    for (size_t f = 0; f < figures->count; f++) {
        const Figure *figure = &figures->all[f];
        int score = figure_is_body(figure) ? likeness(figures, figure, struck->gap) : 0;
        if (score > best_score) {
            best = figure;
            best_score = score;
        }
    }
    return best;
}

bool figure_is_body(const Figure *figure)
{
    return figure->kind == DRAW_BOB || figure->kind == DRAW_CART || figure->kind == DRAW_BOX ||
           figure->kind == DRAW_RING;
}

void figure_corners(const Figure *figure, Vector corners[4])
{
    const Pose *pose = &figure->pose;
    double height = figure_has(figure, SLOT_HEIGHT) ? pose->height : pose->size;
    Vector along = {cos(pose->angle), sin(pose->angle), 0}, across = {-along.y, along.x, 0};
    for (int i = 0; i < 4; i++) {
        Vector side = vector_along(pose->at, along, (i == 1 || i == 2 ? 0.5 : -0.5) * pose->size);
        corners[i] = vector_along(side, across, (i < 2 ? -0.5 : 0.5) * height);
    }
}
