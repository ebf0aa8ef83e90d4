/* The table of shapes that a `draw` statement may name, with their options. */
#ifndef PENDULA_LANG_SHAPES_H
#define PENDULA_LANG_SHAPES_H

#include <stdbool.h>
#include <stddef.h>

enum { SHAPE_MAX_OPTIONS = 10 };

/* The index of each shape in the table. */
typedef enum {
    DRAW_ROD,
    DRAW_STRING,
    DRAW_SPRING,
    DRAW_BOB,
    DRAW_PIVOT,
    DRAW_CART,
    DRAW_BOX,
    DRAW_RING,
    DRAW_SPHERE,
    DRAW_CONE,
    DRAW_TRACK,
    DRAW_WALL,
    DRAW_CURVE,
    DRAW_FLOOR,
    DRAW_GRID,
    DRAW_ARROW,
    DRAW_TORQUE,
    DRAW_TRAIL,
    DRAW_IMPACT,
    DRAW_VIEW,
    DRAW_KIND_COUNT
} ShapeKind;

/* What an option means, whatever its shape calls it. The vectors come first. */
typedef enum {
    SLOT_AT,
    SLOT_TO,
    SLOT_VECTOR, /* a force, an axis, the sides of a box, the point to follow, or a range */
    SLOT_AMOUNT, /* a mass, a torque, a duration, or a number of coils or spokes */
    SLOT_SIZE,   /* a radius, a width, a length or a spacing */
    SLOT_HEIGHT,
    SLOT_ANGLE,
    SLOT_STYLE,
    SLOT_COLOUR,
    SLOT_ROTATION,
    SLOT_COUNT
} ShapeSlot;

/* Places among a box's options. */
enum { BOX_OPTION_WIDTH = 1, BOX_OPTION_HEIGHT, BOX_OPTION_SIZE };

/* And among a curve's. In its point, SYMBOL_AUXILIARY 0 stands for what runs through the range. */
enum { CURVE_OPTION_AT, CURVE_OPTION_RANGE };

typedef enum { ROD_THIN, ROD_THICK } RodStyle;
typedef enum { BOX_BODY, BOX_HOLLOW } BoxStyle;
typedef enum { WIRE_SOLID, WIRE_DOTTED, WIRE_WALL } WireStyle;

typedef enum {
    SHAPE_SCALAR,
    SHAPE_VECTOR,
    SHAPE_ROTATION,
    SHAPE_WORD,
    SHAPE_DURATION, /* a scalar, or `all`, which is kept as infinity */
    SHAPE_RANGE     /* NAME = FIRST..LAST under any name, kept as a 2-vector */
} ShapeValueKind;

typedef struct {
    const char *name; /* NULL after the last option */
    ShapeValueKind kind;
    bool required;
    const char *const *words; /* the choices of a SHAPE_WORD, ending in NULL */
    ShapeSlot slot;
} ShapeOption;

typedef struct {
    const char *name;
    ShapeOption options[SHAPE_MAX_OPTIONS];
} Shape;

extern const Shape shapes[];

#endif
