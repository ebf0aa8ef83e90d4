/* Writing text on a surface, cut to fit. */
#ifndef PENDULA_TERM_PEN_H
#define PENDULA_TERM_PEN_H

#include "base/error.h"
#include "term/surface.h"

/* Writes along one line, up to the column `end`. */
typedef struct {
    Surface *surface;
    int x, y, end;
} Pen;

/* A pen at the start of a line of `rect`. Past the last line it writes nothing. */
Pen pen_at(Surface *surface, Rect rect, int line);
int pen_room(const Pen *pen);
void pen_write(Pen *pen, Style style, const char *text);
void pen_write_span(Pen *pen, Style style, const char *text, size_t length);
void pen_format(Pen *pen, Style style, const char *format, ...) PRINTF_LIKE(3);
/* Fills exactly `width` columns. Text that is too long ends in an ellipsis. */
void pen_left(Pen *pen, Style style, const char *text, int width);
void pen_right(Pen *pen, Style style, const char *text, int width);
/* A bar of `width` columns, of which `fraction` is filled. */
void pen_bar(Pen *pen, Style style, double fraction, int width);

int columns_needed(const char *text);

#endif
