/* The table of shapes that a `draw` statement may name, with their options. */
#ifndef PENDULA_LANG_SHAPES_H
#define PENDULA_LANG_SHAPES_H

#include <stdbool.h>
#include <stddef.h>

enum { SHAPE_MAX_OPTIONS = 10 };

typedef enum { SHAPE_SCALAR, SHAPE_VECTOR, SHAPE_WORD } ShapeValueKind;

typedef struct {
    const char *name; /* NULL after the last option */
    ShapeValueKind kind;
    bool required;
    const char *const *words; /* the choices of a SHAPE_WORD, ending in NULL */
} ShapeOption;

typedef struct {
    const char *name;
    ShapeOption options[SHAPE_MAX_OPTIONS];
} Shape;

extern const Shape shapes[];
extern const size_t shape_count;

#endif
