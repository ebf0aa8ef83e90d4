/* The next frame, as a grid of cells. Whatever is drawn outside its area is left out. */
#ifndef PENDULA_TERM_SURFACE_H
#define PENDULA_TERM_SURFACE_H

#include "draw/canvas.h"
#include "term/style.h"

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
    Glyphs glyphs;
    Cell *cells;
    size_t capacity;
} Surface;

bool rect_contains(Rect rect, int x, int y);
bool rect_is_empty(Rect rect);
Rect rect_inset(Rect rect, int columns, int rows);

/* Makes it blank. Without memory it becomes 0 x 0. */
bool surface_reset(Surface *surface, int width, int height, Glyphs glyphs);
void surface_free(Surface *surface);

/* With ASCII glyphs, lines, arrows and Greek letters turn into look-alikes, and other characters
 * into '?'. Control characters always do. The second is for a character two cells wide. */
void surface_put(Surface *surface, int x, int y, uint32_t code, Style style);
void surface_put_wide(Surface *surface, int x, int y, uint32_t code, Style style);
void surface_fill(Surface *surface, Rect rect, uint32_t code, Style style);
void surface_copy_canvas(Surface *surface, Rect rect, const Canvas *canvas);

/* Draws the outline of `rect`, joining the outlines that it meets. */
void surface_frame(Surface *surface, Rect rect);
/* Clears `box` and outlines it over what is there. Where it lies along an edge of `outer`, it joins
 * that outline. */
void surface_open_box(Surface *surface, Rect box, Rect outer);
/* Marks the right edge of a box that has more lines than fit. Returns `scroll`, brought in range.
 */
int surface_scroll(Surface *surface, Rect box, int scroll, int line_count);
/* The scroll nearest to `scroll` at which `line` is among the `height` shown. */
int scroll_to_show(int scroll, int line, int height);

#endif
