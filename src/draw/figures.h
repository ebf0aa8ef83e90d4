/* The shapes of a model's picture, and their places for a row. */
#ifndef PENDULA_DRAW_FIGURES_H
#define PENDULA_DRAW_FIGURES_H

#include "draw/space.h"
#include "sim/readout.h"
#include "sim/setup.h"

/* The options' values, by ShapeSlot. One that is not given is zero, or no turn. `to` is where it
 * lies after the turn. */
typedef struct {
    Vector at, to, vector;
    double amount, size, height, angle, style, colour;
    Attitude attitude;
} Pose;

typedef struct {
    ShapeKind kind;
    const char *label;
    size_t contacts_before;
    Value slots[SLOT_COUNT];
    bool moves;       /* `at` depends on the coordinates */
    bool turns;       /* its rotation does */
    bool shows_input; /* a force or torque that uses an input */
    Readout *path;    /* of a curve or a trail: its point alone, which is needed far more often */
    Pose pose;
} Figure;

typedef struct {
    const Model *model; /* borrowed */
    Graph *graph;       /* a fork of its graph, which the slots are in */
    Figure *all;
    size_t count, capacity;
    bool failed; /* memory ran out while adding */
    bool is_3d, is_portrait;
    bool needs_multipliers; /* an arrow uses the readout's extras, one for each constraint */
    size_t portrait_columns[2];
    Readout *readout;
} Figures;

/* These build them; see draw/scenery.h. Compile after the last one is added. */
void figures_add(Figures *figures, Figure figure);
void figures_add_plain(Figures *figures, ShapeKind kind, Value at, Value to); /* `to` may be none */
bool figures_compile(Figures *figures, Error *error);
void figures_free(Figures *figures);
/* As from expr_symbol_kinds, for all its components. */
unsigned figures_symbol_kinds(const Figures *figures, const Value *value);

/* Sets every pose. */
void figures_place(Figures *figures, const double *parameters, const double *row);
/* The point of a placed curve, at a share of its range. Its pose has the middle one. */
Vector figure_path_at(const Figure *figure, double share);
/* The point of a trail, without a change to its pose. */
Vector figure_trail_at(const Figure *trail, const double *parameters, const double *row);
/* The first of a kind, or NULL. */
const Figure *figures_find(const Figures *figures, ShapeKind kind);
/* The figure at whose `at` a contact strikes, or NULL. */
const Figure *figures_struck_by(const Figures *figures, size_t contact);

static inline bool figure_has(const Figure *figure, ShapeSlot slot)
{
    return figure->slots[slot].size > 0;
}

/* Whether it has a bulk that can be grabbed. */
bool figure_is_body(const Figure *figure);

#endif
