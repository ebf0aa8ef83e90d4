/* The next frame, as a grid of cells. Whatever is drawn outside its area is left out. */
#ifndef PENDULA_TERM_SURFACE_H
#define PENDULA_TERM_SURFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A place in the Palette that the terminal was opened with. Blank cells have 0. */
typedef int Style;

typedef struct {
    int x, y, width, height;
} Rect;

/* The second half of a wide character has the code 0. */
typedef struct {
    uint32_t code;
    Style style;
    unsigned char arms; /* the directions in which an outline leaves it */
} Cell;

/* A zeroed Surface is 0 x 0 and ready. */
typedef struct {
    int width, height;
    bool is_ascii;
    Cell *cells;
    size_t capacity;
} Surface;

bool rect_contains(Rect rect, int x, int y);
bool rect_is_empty(Rect rect);
Rect rect_inset(Rect rect, int columns, int rows);

/* Makes it blank. Without memory it becomes 0 x 0. */
bool surface_reset(Surface *surface, int width, int height, bool is_ascii);
void surface_free(Surface *surface);
/* NULL outside it. */
Cell *surface_cell(Surface *surface, int x, int y);

/* In ASCII, lines, arrows and Greek letters turn into look-alikes, and other characters
 * into '?'. Control characters always do. The second is for a character two cells wide. */
void surface_put(Surface *surface, int x, int y, uint32_t code, Style style);
void surface_put_wide(Surface *surface, int x, int y, uint32_t code, Style style);
void surface_fill(Surface *surface, Rect rect, uint32_t code, Style style);

#endif
