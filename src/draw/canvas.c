#include "draw/canvas.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "draw/smooth.h"

struct CanvasCell {
    uint16_t text; /* 0 for none; every character that is allowed fits */
    uint8_t dots;  /* in the order of braille's bits */
    uint8_t ink;
    char stroke; /* what ASCII shows */
};

enum { BRAILLE_BLANK = 0x2800, MAX_SIDE = 1 << 14 };

static const uint8_t dot_bits[CELL_HEIGHT][CELL_WIDTH] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
static const char *const glyph_names[GLYPHS_COUNT] = {"braille", "blocks", "ascii"};

const char *glyphs_name(Glyphs glyphs)
{
    return glyph_names[glyphs];
}

bool glyphs_find(const char *name, Glyphs *glyphs, Error *error)
{
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < GLYPHS_COUNT; i++) {
        if (strcmp(name, glyph_names[i]) == 0) {
            *glyphs = (Glyphs)i;
            return true;
        }
        suggestion_consider(&suggestion, glyph_names[i]);
    }
    return error_set(error, ERROR_INPUT, "glyphs must be braille, blocks or ascii, not '%s'%s",
                     name, suggestion_hint(&suggestion).text);
}

bool canvas_reset(Canvas *canvas, int columns, int rows, Glyphs glyphs)
{
    canvas->glyphs = glyphs;
    canvas->columns = canvas->rows = 0;
    if (columns <= 0 || rows <= 0)
        return true;
    if (columns > MAX_SIDE || rows > MAX_SIDE)
        return false;
    size_t count = (size_t)columns * (size_t)rows;
    if (!ARRAY_RESERVE(canvas->cells, canvas->capacity, count))
        return false;
    memset(canvas->cells, 0, count * sizeof *canvas->cells);
    canvas->columns = columns;
    canvas->rows = rows;
    return true;
}

void canvas_free(Canvas *canvas)
{
    free(canvas->cells);
    *canvas = (Canvas){0};
}

Canvas canvas_on_sheet(Sheet *sheet)
{
    const Point size = sheet_size(sheet);
    return (Canvas){(int)ceil(size.x / CELL_WIDTH), (int)ceil(size.y / CELL_HEIGHT), GLYPHS_BRAILLE,
                    .sheet = sheet};
}

Point canvas_snap(const Canvas *canvas, Point point)
{
    return canvas->sheet ? point : point_rounded(point);
}

Rectangle canvas_area(const Canvas *canvas)
{
    if (canvas->sheet)
        return (Rectangle){{0, 0}, sheet_size(canvas->sheet)};
    const double reach = 0.499; /* of a dot, beyond its centre */
    return (Rectangle){
        {-reach, -reach},
        {canvas->columns * CELL_WIDTH - 1 + reach, canvas->rows * CELL_HEIGHT - 1 + reach}};
}

static CanvasCell *cell_at(const Canvas *canvas, int column, int row)
{
    if (canvas->sheet || column < 0 || row < 0 || column >= canvas->columns || row >= canvas->rows)
        return NULL;
    return &canvas->cells[row * canvas->columns + column];
}

/* For positions on the canvas, which are above -0.5. */
static int nearest(double position)
{
    return (int)floor(position + 0.5);
}

static CanvasCell *cell_under(const Canvas *canvas, Point at)
{
    if (!rectangle_holds(canvas_area(canvas), at))
        return NULL;
    return cell_at(canvas, nearest(at.x) / CELL_WIDTH, nearest(at.y) / CELL_HEIGHT);
}

static uint8_t bit_under(Point at)
{
    return dot_bits[nearest(at.y) % CELL_HEIGHT][nearest(at.x) % CELL_WIDTH];
}

static uint32_t quadrants(unsigned dots)
{
    static const uint16_t codes[16] = {' ',    0x2598, 0x259D, 0x2580, 0x2596, 0x258C,
                                       0x259E, 0x259B, 0x2597, 0x259A, 0x2590, 0x259C,
                                       0x2584, 0x2599, 0x259F, 0x2588};
    return codes[(dots & 3 ? 1 : 0) | (dots & 24 ? 2 : 0) | (dots & 68 ? 4 : 0) |
                 (dots & 160 ? 8 : 0)];
}

Glyph canvas_glyph(const Canvas *canvas, int column, int row)
{
    const CanvasCell *cell = cell_at(canvas, column, row);
    if (!cell || cell->text == ' ' || (!cell->text && !cell->dots))
        return (Glyph){' ', INK_TEXT};
    uint32_t code = cell->text                        ? cell->text
                    : canvas->glyphs == GLYPHS_ASCII  ? (uint32_t)cell->stroke
                    : canvas->glyphs == GLYPHS_BLOCKS ? quadrants(cell->dots)
                                                      : (uint32_t)BRAILLE_BLANK + cell->dots;
    return (Glyph){code, (Ink)cell->ink};
}

static void print_colour(FILE *file, short *current, short wanted)
{
    if (wanted == *current)
        return;
    *current = wanted;
    if (wanted == INK_DEFAULT_COLOUR)
        fputs("\033[39m", file);
    else
        fprintf(file, "\033[38;5;%dm", wanted);
}

void canvas_print(const Canvas *canvas, FILE *file, bool colour)
{
    for (int row = 0; row < canvas->rows; row++) {
        int end = canvas->columns;
        while (end > 0 && canvas_glyph(canvas, end - 1, row).code == ' ')
            end--;
        short current = INK_DEFAULT_COLOUR;
        for (int column = 0; column < end; column++) {
            Glyph glyph = canvas_glyph(canvas, column, row);
            if (colour && glyph.code != ' ')
                print_colour(file, &current, ink_style(glyph.ink).colour_256);
            char bytes[UTF8_MAX_BYTES];
            fwrite(bytes, 1, utf8_encode(glyph.code, bytes), file);
        }
        print_colour(file, &current, INK_DEFAULT_COLOUR);
        fputc('\n', file);
    }
}

void canvas_dot(Canvas *canvas, Point at, char symbol, Ink ink)
{
    if (canvas->sheet)
        smooth_dot(canvas->sheet, at, ink);
    CanvasCell *cell = cell_under(canvas, at);
    if (!cell || cell->text)
        return;
    /* A cell has one colour, and dots of the background would blur the shape in front. */
    bool over_ghost = cell->ink >= INK_SERIES && ink < INK_SERIES;
    if (over_ghost || (ink != cell->ink && (cell->ink == INK_FAINT || cell->ink == INK_TRAIL)))
        cell->dots = 0;
    cell->dots |= bit_under(at);
    cell->ink = (uint8_t)ink;
    cell->stroke = symbol;
    if (!symbol) {
        bool upper = cell->dots & 9, lower = cell->dots & ~9;
        cell->stroke = ".':"[upper + (upper && lower)];
    }
}

void canvas_erase_dot(Canvas *canvas, Point at)
{
    CanvasCell *cell = cell_under(canvas, at);
    if (cell)
        cell->dots &= (uint8_t)~bit_under(at);
}

/* One character for each row of a steep line, and for each column of a shallow one. Without
 * `overhang`, only where it passes the middle of one, so that joined pieces do not double up. */
static void ascii_line(Canvas *canvas, Point from, Point to, bool overhang, Ink ink)
{
    Point step = point_minus(to, from);
    bool steep = fabs(step.y) > 0.75 * fabs(step.x);
    double start = steep ? from.y : from.x, end = steep ? to.y : to.x;
    int size = steep ? CELL_HEIGHT : CELL_WIDTH;
    int last = nearest(fmax(start, end)) / size;
    for (int cell = nearest(fmin(start, end)) / size; cell <= last; cell++) {
        double middle = cell * size + (size - 1) / 2.0;
        double share = (middle - start) / (end - start);
        if (!overhang && !(share >= 0 && share <= 1))
            continue;
        Point at = point_along(from, step, clamp_between(share, 0, 1));
        const char *strokes = "'-._"; /* by height in the cell */
        if (steep)
            strokes = fabs(step.x) < 0.25 * fabs(step.y) ? "||||"
                      : step.x * step.y > 0              ? "\\\\\\\\"
                                                         : "////";
        else if (fabs(step.y) < 0.15 * fabs(step.x))
            strokes = "---_";
        canvas_dot(canvas, at, strokes[nearest(at.y) % CELL_HEIGHT], ink);
    }
}

/* One dot for each whole step along the longer axis, so that the line is one dot thick. */
static void dots_along(Canvas *canvas, Point from, Point to, int spacing, Ink ink)
{
    Point step = point_minus(to, from);
    bool steep = fabs(step.y) > fabs(step.x);
    double start = steep ? from.y : from.x, end = steep ? to.y : to.x;
    int last = nearest(fmax(start, end));
    for (int dot = nearest(fmin(start, end)); dot <= last; dot++) {
        if (dot % spacing == 0)
            canvas_dot(canvas,
                       point_along(from, step, clamp_between((dot - start) / (end - start), 0, 1)),
                       0, ink);
    }
}

void canvas_line(Canvas *canvas, Point from, Point to, Ink ink)
{
    if (!rectangle_clip(canvas_area(canvas), &from, &to))
        return;
    if (canvas->sheet)
        smooth_line(canvas->sheet, from, to, 1, ink);
    else if (canvas->glyphs == GLYPHS_ASCII)
        ascii_line(canvas, from, to, true, ink);
    else
        dots_along(canvas, from, to, 1, ink);
}

void canvas_dotted_line(Canvas *canvas, Point from, Point to, int spacing, Ink ink)
{
    if (spacing <= 0 || !rectangle_clip(canvas_area(canvas), &from, &to))
        return;
    if (canvas->sheet)
        smooth_line(canvas->sheet, from, to, spacing, ink);
    else
        dots_along(canvas, from, to, spacing, ink);
}

Polyline polyline_start(Canvas *canvas, Ink ink)
{
    return (Polyline){canvas, ink, canvas_area(canvas), POINT_NONE, POINT_NONE, 0};
}

static void catch_up(Polyline *line)
{
    Point from = line->drawn_to, to = line->latest;
    line->drawn_to = to;
    line->last_rise = to.y - from.y;
    if (!rectangle_clip(line->clip, &from, &to) ||
        !rectangle_clip(canvas_area(line->canvas), &from, &to))
        return;
    if (line->canvas->glyphs == GLYPHS_ASCII)
        ascii_line(line->canvas, from, to, false, line->ink);
    else
        canvas_line(line->canvas, point_rounded(from), point_rounded(to), line->ink);
}

/* Makes sure that the latest point itself shows, as an end or a peak must. */
static void reach_latest(Polyline *line)
{
    catch_up(line);
    const CanvasCell *cell = cell_under(line->canvas, line->latest);
    if (cell && rectangle_holds(line->clip, line->latest) &&
        !(cell->dots && cell->ink == line->ink))
        canvas_dot(line->canvas, line->latest, 0, line->ink);
}

void polyline_end(Polyline *line)
{
    if (!line->canvas->sheet)
        reach_latest(line);
    line->drawn_to = line->latest = POINT_NONE;
}

static bool in_one_square(Point a, Point b, double side)
{
    return floor(a.x / side) == floor(b.x / side) && floor(a.y / side) == floor(b.y / side);
}

/* Points in one small square make one piece, which keeps a curve thin; a peak always ends a piece.
 * The squares are fixed, so the rest of a path holds still while its start is eaten away. */
void polyline_to(Polyline *line, Point point)
{
    if (!point_is_finite(point)) {
        polyline_end(line);
        return;
    }
    if (line->canvas->sheet) {
        canvas_line(line->canvas, line->latest, point, line->ink);
        line->latest = point;
        return;
    }
    double side = line->canvas->glyphs == GLYPHS_ASCII ? 4 : 2;
    double rise = line->latest.y - line->drawn_to.y;
    rise = point_distance(line->latest, line->drawn_to) == 0 ? line->last_rise : rise;
    bool at_peak = fabs(rise) > side / 8 && rise * (point.y - line->latest.y) < 0;
    if (at_peak)
        reach_latest(line);
    else if (point_distance(line->latest, point) > 2 * side)
        catch_up(line);
    bool moved_on = !in_one_square(line->latest, point, side);
    line->latest = point;
    if (!point_is_finite(line->drawn_to))
        line->drawn_to = point;
    else if (moved_on)
        catch_up(line);
}

/* Latin, Greek, Cyrillic, punctuation, indices, arrows, mathematics and box drawing. */
static bool is_one_column(uint32_t code)
{
    static const uint16_t ranges[][2] = {{0xA0, 0xAC},     {0xAE, 0x2FF},    {0x370, 0x482},
                                         {0x2010, 0x2027}, {0x2030, 0x205E}, {0x2070, 0x209C},
                                         {0x2100, 0x22FF}, {0x2500, 0x25FC}};
    for (size_t i = 0; i < ARRAY_LENGTH(ranges); i++) {
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    }
    return false;
}

static void put_character(const Canvas *canvas, CanvasCell *cell, uint32_t code, Ink ink)
{
    bool shows =
        (code >= ' ' && code <= '~') || (canvas->glyphs != GLYPHS_ASCII && is_one_column(code));
    if (cell)
        *cell = (CanvasCell){.text = shows ? (uint16_t)code : '?', .ink = (uint8_t)ink};
}

int canvas_text(Canvas *canvas, int column, int row, const char *text, Ink ink)
{
    for (size_t left = strlen(text); left > 0; column++) {
        uint32_t code;
        size_t size = utf8_decode(text, left, &code);
        put_character(canvas, cell_at(canvas, column, row), code, ink);
        text += size;
        left -= size;
    }
    return column;
}

void canvas_symbol(Canvas *canvas, Point at, char symbol, Ink ink)
{
    if (canvas->sheet)
        smooth_symbol(canvas->sheet, at, symbol, ink);
    put_character(canvas, cell_under(canvas, at), (unsigned char)symbol, ink);
}
