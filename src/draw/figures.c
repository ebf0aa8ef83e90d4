#include "draw/figures.h"

#include <stdlib.h>

#include "base/array.h"
#include "expr/calculus.h"

static size_t slot_width(size_t slot)
{
    return slot == SLOT_ROTATION ? ROTATION_SIZE : slot < SLOT_AMOUNT ? 3 : 1;
}

enum { POSE_VALUES = 3 * SLOT_AMOUNT + (SLOT_ROTATION - SLOT_AMOUNT) + ROTATION_SIZE };

unsigned figures_symbol_kinds(const Figures *figures, const Value *value)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < value->size; i++)
        kinds |= expr_symbol_kinds(figures->graph, value->component[i]);
    return kinds;
}

void figures_add(Figures *figures, Figure figure)
{
    if (!ARRAY_RESERVE(figures->all, figures->capacity, figures->count + 1)) {
        figures->failed = true;
        return;
    }
    unsigned load = figures_symbol_kinds(figures, &figure.slots[SLOT_VECTOR]) |
                    figures_symbol_kinds(figures, &figure.slots[SLOT_AMOUNT]);
    figure.shows_input = load & 1u << SYMBOL_INPUT;
    figure.moves = figures_symbol_kinds(figures, &figure.slots[SLOT_AT]) & 1u << SYMBOL_COORDINATE;
    figure.turns =
        figures_symbol_kinds(figures, &figure.slots[SLOT_ROTATION]) & 1u << SYMBOL_COORDINATE;
    figures->needs_multipliers |= load & 1u << SYMBOL_AUXILIARY;
    figures->is_3d |= figure.slots[SLOT_AT].size == 3 || figure.slots[SLOT_TO].size == 3;
    figures->all[figures->count++] = figure;
}

void figures_add_plain(Figures *figures, ShapeKind kind, Value at, Value to)
{
    figures_add(figures,
                (Figure){.kind = kind, .label = "", .slots = {[SLOT_AT] = at, [SLOT_TO] = to}});
}

static bool compile_paths(Figures *figures, Error *error)
{
    for (Figure *figure = figures->all; figure < figures->all + figures->count; figure++) {
        if (figure->path || (figure->kind != DRAW_CURVE && figure->kind != DRAW_TRAIL))
            continue;
        const Value *at = &figure->slots[SLOT_AT];
        const Expr point[3] = {at->component[0], at->component[1],
                               at->size == 3 ? at->component[2] : EXPR_ZERO};
        figure->path = readout_create(figures->model, figures->graph, point, 3, 1, error);
        if (!figure->path)
            return false;
    }
    return true;
}

bool figures_compile(Figures *figures, Error *error)
{
    Expr *exprs = calloc(figures->count * POSE_VALUES + 1, sizeof *exprs), *next = exprs;
    readout_destroy(figures->readout);
    figures->readout = NULL;
    if (!exprs || figures->failed) {
        free(exprs);
        return error_no_memory(error);
    }
    for (size_t f = 0; f < figures->count; f++) {
        for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
            const Value *value = &figures->all[f].slots[slot];
            const bool is_path = figures->all[f].kind == DRAW_CURVE && slot == SLOT_AT;
            for (size_t i = 0; i < slot_width(slot); i++) {
                Expr absent = slot == SLOT_ROTATION && i % 4 == 0 ? EXPR_ONE : EXPR_ZERO;
                *next++ = i < value->size && !is_path ? value->component[i] : absent;
            }
        }
    }
    figures->readout = readout_create(figures->model, figures->graph, exprs, (size_t)(next - exprs),
                                      figures->model->description.constraint_count, error);
    free(exprs);
    return figures->readout && compile_paths(figures, error);
}

static Vector vector_at(const double *values)
{
    return (Vector){values[0], values[1], values[2]};
}

static void load(Readout *readout, const double *parameters, const double *row)
{
    readout_set_parameters(readout, parameters);
    readout_set_row(readout, row);
}

Vector figure_path_at(const Figure *figure, double share)
{
    const Vector range = figure->pose.vector;
    *readout_extras(figure->path) = (1 - share) * range.x + share * range.y;
    return vector_at(readout_run(figure->path));
}

Vector figure_trail_at(const Figure *trail, const double *parameters, const double *row)
{
    load(trail->path, parameters, row);
    return vector_at(readout_run(trail->path));
}

void figures_place(Figures *figures, const double *parameters, const double *row)
{
    load(figures->readout, parameters, row);
    const double *v = readout_run(figures->readout);
    for (size_t f = 0; f < figures->count; f++, v += POSE_VALUES) {
        Figure *figure = &figures->all[f];
        Pose *pose = &figure->pose;
        *pose = (Pose){.at = vector_at(v),
                       .to = vector_at(v + 3),
                       .vector = vector_at(v + 6),
                       .amount = v[9],
                       .size = v[10],
                       .height = v[11],
                       .angle = v[12],
                       .style = v[13],
                       .colour = v[14],
                       .attitude = {vector_at(v + 15), vector_at(v + 18), vector_at(v + 21)}};
        if (figure_has(figure, SLOT_ROTATION) && figure_has(figure, SLOT_TO)) {
            Vector own = vector_minus(pose->to, pose->at);
            pose->to = vector_along(pose->at, attitude_apply(&pose->attitude, own), 1);
        }
        if (figure->kind == DRAW_CURVE) {
            load(figure->path, parameters, row);
            pose->at = figure_path_at(figure, 0.5);
        }
    }
}

void figures_free(Figures *figures)
{
    for (size_t f = 0; f < figures->count; f++)
        readout_destroy(figures->all[f].path);
    readout_destroy(figures->readout);
    graph_destroy(figures->graph);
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
        if (figure->kind == DRAW_IMPACT && figure->contacts_before > contact)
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
           figure->kind == DRAW_RING || figure->kind == DRAW_SPHERE || figure->kind == DRAW_CONE;
}
