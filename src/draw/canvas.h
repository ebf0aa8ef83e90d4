/* A picture in character cells, each of 2 x 4 square dots, that resolves to one of three glyph
 * sets. A Point is in dots from the top left, and dot (i, j) has its centre at (i, j). Any position
 * is allowed: what is outside, or not finite, is left out.
 *
 * A canvas on a sheet has no cells. It passes its dots, lines and symbols on as smooth ones, so
 * that a scene is described once for the screen and for files. */
#ifndef PENDULA_DRAW_CANVAS_H
#define PENDULA_DRAW_CANVAS_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "draw/sheet.h"

typedef enum { GLYPHS_BRAILLE, GLYPHS_BLOCKS, GLYPHS_ASCII, GLYPHS_COUNT } Glyphs;

enum { CELL_WIDTH = 2, CELL_HEIGHT = 4 };

typedef struct CanvasCell CanvasCell;

/* A zeroed Canvas is 0 x 0 and ready. */
typedef struct {
    int columns, rows;
    Glyphs glyphs;
    CanvasCell *cells;
    size_t capacity;
    Sheet *sheet; /* or NULL */
} Canvas;

/* One column wide. An empty cell is a space. */
typedef struct {
    uint32_t code;
    Ink ink;
} Glyph;

/* "braille", "blocks" or "ascii". */
const char *glyphs_name(Glyphs glyphs);
bool glyphs_find(const char *name, Glyphs *glyphs, Error *error);

/* Starts an empty picture; call it for each frame. Without memory the canvas becomes 0 x 0. */
bool canvas_reset(Canvas *canvas, int columns, int rows, Glyphs glyphs);
void canvas_free(Canvas *canvas);
/* The sheet's unit is a dot. It needs no freeing. */
Canvas canvas_on_sheet(Sheet *sheet);

/* The positions that land on it. */
Rectangle canvas_area(const Canvas *canvas);
/* The nearest dot; on a sheet, the point itself. */
Point canvas_snap(const Canvas *canvas, Point point);

Glyph canvas_glyph(const Canvas *canvas, int column, int row);
/* As lines of UTF-8, with 256-colour escapes if `colour`. Write errors are left on the file. */
void canvas_print(const Canvas *canvas, FILE *file, bool colour);

/* A cell takes the ink of its latest mark. In ASCII, a dot shows as `symbol`, or with 0 as a speck
 * at its height, and a line as characters that follow its slope. */
void canvas_dot(Canvas *canvas, Point at, char symbol, Ink ink);
void canvas_erase_dot(Canvas *canvas, Point at);
void canvas_line(Canvas *canvas, Point from, Point to, Ink ink);
/* A dot every `spacing` dots. */
void canvas_dotted_line(Canvas *canvas, Point from, Point to, int spacing, Ink ink);

/* Joins points into a path. Start from `polyline_start`; a point that is not finite breaks it. */
typedef struct {
    Canvas *canvas;
    Ink ink;
    Rectangle clip;
    Point drawn_to, latest;
    double last_rise;
} Polyline;

Polyline polyline_start(Canvas *canvas, Ink ink);
void polyline_to(Polyline *line, Point point);
void polyline_end(Polyline *line); /* draws what is left */

/* Text hides the dots of its cells. Characters that the glyph set lacks, controls, and those that
 * are not one column wide show as '?'. Returns the column after the text. */
int canvas_text(Canvas *canvas, int column, int row, const char *text, Ink ink);
/* One character, in the cell that holds a position. */
void canvas_symbol(Canvas *canvas, Point at, char symbol, Ink ink);

#endif
