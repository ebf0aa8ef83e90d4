/* The shapes of a model's picture, and their places for a row. They are its `draw` lines, or else
 * are made up from its vector lets, or else are one trail through its phase plane. */
#ifndef PENDULA_DRAW_FIGURES_H
#define PENDULA_DRAW_FIGURES_H

#include "draw/space.h"
#include "sim/readout.h"
#include "sim/setup.h"

/* The options' values, by ShapeSlot. One that is not given is zero. */
typedef struct {
    Vector at, to, vector;
    double amount, size, height, angle, style;
} Pose;

typedef struct {
    ShapeKind kind;
    const char *label;
    unsigned line;
    Value slots[SLOT_COUNT];
    bool moves;       /* `at` depends on the coordinates */
    bool shows_input; /* a force or torque that uses an input */
    Pose pose;
} Figure;

typedef struct {
    const Model *model; /* borrowed */
    Figure *all;
    size_t count, capacity;
    bool failed; /* memory ran out while adding */
    bool is_3d, is_portrait;
    size_t portrait_columns[2];
    Readout *readout;
} Figures;

/* Free them even if this fails. */
bool figures_build(Figures *figures, const Setup *setup, Error *error);
void figures_free(Figures *figures);

/* Sets every pose. */
void figures_place(Figures *figures, const double *parameters, const double *row);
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
/* A box's corners, or those of a cart's body, in order round it. */
void figure_corners(const Figure *figure, Vector corners[4]);

#endif
