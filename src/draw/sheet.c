/* Turns units into pixels, cuts off what is outside, and joins lines into paths. */
#include "draw/sheet.h"

#include <stdlib.h>

#include "draw/font.h"
#include "draw/medium.h"

/* In pixels. A fill that reaches further has lost the digits that place its edge. */
static const double FARTHEST = 1e9;

struct Sheet {
    SheetSpec spec;
    const Medium *medium;
    Paper paper;
    bool in_path;
    LineStyle stroke; /* of the path, in units */
    Point reached;    /* by the path */
};

Sheet *sheet_create(SheetSpec spec, FILE *file, Error *error)
{
    if (spec.format == SHEET_PNG && !bitmap_check_png(error))
        return NULL;
    Sheet *sheet = malloc(sizeof *sheet);
    if (!sheet) {
        (void)error_no_memory(error);
        return NULL;
    }
    spec.unit = spec.unit > 0 ? spec.unit : 1;
    *sheet = (Sheet){.spec = spec,
                     .medium = spec.format == SHEET_SVG ? &svg_medium : &raster_medium,
                     .paper = {.file = file, .opacity = 1}};
    if (sheet->medium->start(&sheet->paper, spec.width, spec.height, ground_colour(spec.ground),
                             error))
        return sheet;
    sheet_discard(sheet);
    return NULL;
}

void sheet_discard(Sheet *sheet)
{
    if (sheet)
        raster_destroy(sheet->paper.raster);
    free(sheet);
}

static void end_path(Sheet *sheet)
{
    if (sheet->in_path)
        sheet->medium->end_path(&sheet->paper);
    sheet->in_path = false;
}

bool sheet_finish(Sheet *sheet, Error *error)
{
    end_path(sheet);
    const bool written = !sheet->paper.file || sheet->medium->write(&sheet->paper, error);
    sheet_discard(sheet);
    return written;
}

Point sheet_size(const Sheet *sheet)
{
    return (Point){sheet->spec.width / sheet->spec.unit, sheet->spec.height / sheet->spec.unit};
}

Ground sheet_ground(const Sheet *sheet)
{
    return sheet->spec.ground;
}

Colour sheet_colour(const Sheet *sheet, Ink ink)
{
    return ink_colour(ink, sheet->spec.ground);
}

static Point in_pixels(const Sheet *sheet, Point point)
{
    return point_along((Point){0}, point, sheet->spec.unit);
}

/* Where the centre of a mark can be if it is to show. */
static Rectangle within(const Sheet *sheet, double reach)
{
    return rectangle_grown((Rectangle){{0, 0}, sheet_size(sheet)}, reach);
}

static bool same_stroke(const LineStyle *a, const LineStyle *b)
{
    for (int i = 0; i < MAX_DASHES; i++) {
        if (a->dashes[i] != b->dashes[i])
            return false;
    }
    return a->width == b->width && colour_equal(a->colour, b->colour);
}

static void start_path(Sheet *sheet, const LineStyle *stroke)
{
    LineStyle scaled = *stroke;
    scaled.width *= sheet->spec.unit;
    for (int i = 0; i < MAX_DASHES; i++)
        scaled.dashes[i] *= sheet->spec.unit;
    end_path(sheet);
    sheet->medium->start_path(&sheet->paper, &scaled);
    sheet->in_path = true;
    sheet->stroke = *stroke;
    sheet->reached = POINT_NONE;
}

void sheet_line(Sheet *sheet, Point from, Point to, const LineStyle *stroke)
{
    if (!(stroke->width > 0 && stroke->width * sheet->spec.unit < FARTHEST) ||
        !rectangle_clip(within(sheet, stroke->width), &from, &to))
        return;
    if (!sheet->in_path || !same_stroke(stroke, &sheet->stroke))
        start_path(sheet, stroke);
    const bool joins = from.x == sheet->reached.x && from.y == sheet->reached.y;
    sheet->medium->line(&sheet->paper, in_pixels(sheet, from), in_pixels(sheet, to), joins);
    sheet->reached = to;
}

void sheet_outline(Sheet *sheet, const Point *corners, size_t count, const LineStyle *stroke)
{
    for (size_t i = 0; i < count; i++)
        sheet_line(sheet, corners[i], corners[(i + 1) % count], stroke);
}

void sheet_polygon(Sheet *sheet, const Point *corners, size_t count, Colour colour)
{
    for (size_t i = 0; i < count; i++) {
        if (!rectangle_holds(within(sheet, FARTHEST / sheet->spec.unit), corners[i]))
            return;
    }
    end_path(sheet);
    if (count > 2)
        sheet->medium->polygon(&sheet->paper, corners, count, sheet->spec.unit, colour);
}

void sheet_rectangle(Sheet *sheet, Rectangle area, Colour colour)
{
    const Point corners[] = {
        area.low, {area.high.x, area.low.y}, area.high, {area.low.x, area.high.y}};
    sheet_polygon(sheet, corners, 4, colour);
}

void sheet_disc(Sheet *sheet, Point centre, double radius, Colour colour)
{
    if (!(radius > 0 && radius * sheet->spec.unit < FARTHEST) ||
        !rectangle_holds(within(sheet, radius), centre))
        return;
    end_path(sheet);
    sheet->medium->disc(&sheet->paper, in_pixels(sheet, centre), radius * sheet->spec.unit, colour);
}

void sheet_text(Sheet *sheet, Point at, const char *text, Lettering lettering)
{
    if (!text || !*text ||
        !rectangle_holds(within(sheet, (font_width(text) + 1) * lettering.size), at))
        return;
    end_path(sheet);
    lettering.size *= sheet->spec.unit;
    sheet->medium->text(&sheet->paper, in_pixels(sheet, at), text, lettering);
}

void sheet_scale_unit(Sheet *sheet, double times)
{
    end_path(sheet);
    sheet->spec.unit *= times;
}

void sheet_set_opacity(Sheet *sheet, double opacity)
{
    end_path(sheet);
    sheet->paper.opacity = clamp_between(opacity, 0, 1);
}

Bitmap *sheet_bitmap(Sheet *sheet)
{
    end_path(sheet);
    return raster_bitmap(sheet->paper.raster);
}

void sheet_clear(Sheet *sheet)
{
    bitmap_fill(sheet_bitmap(sheet), 0, 0, sheet->spec.width, sheet->spec.height,
                ground_colour(sheet->spec.ground));
}
