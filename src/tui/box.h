/* Outlined boxes on the screen, with their titles and scroll marks. */
#ifndef PENDULA_TUI_BOX_H
#define PENDULA_TUI_BOX_H

#include "draw/canvas.h"
#include "term/pen.h"

/* Draws the outline of `rect`, joining the outlines that it meets. */
void box_outline(Surface *surface, Rect rect);
/* Clears `box` and outlines it over what is there. Where it lies along an edge of `outer`, it joins
 * that outline. */
void box_open(Surface *surface, Rect box, Rect outer);
/* Marks the right edge of a box that has more lines than fit. Returns `scroll`, brought in range.
 */
int box_scroll(Surface *surface, Rect box, int scroll, int line_count);
/* The scroll nearest to `scroll` at which `line` is among the `height` shown. */
int scroll_to_show(int scroll, int line, int height);

/* Sets a title into the top of an outline, and returns a pen that stands after it. */
Pen box_title(Surface *surface, Rect rect, const char *title);
/* Words on an edge, between blanks and cut to fit. */
void box_label(Pen *pen, Style style, const char *text);

/* Puts a picture inside, over what is there. */
void box_copy_canvas(Surface *surface, Rect rect, const Canvas *canvas);

#endif
