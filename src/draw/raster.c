/* A sheet in pixels. Each mark first works out how much of every pixel it covers, and is then laid
 * on in one coat, so that the joins of a path are no darker than the rest. */
#include <stdlib.h>

#include "draw/font.h"
#include "draw/medium.h"

/* The columns of one row that a mark has touched, from `left` up to `right`. */
typedef struct {
    int left, right;
} Span;

struct Raster {
    Bitmap bitmap;
    float *cover; /* a row has one to spare; all are zero between marks */
    Span *spans;
    int top, bottom; /* the rows touched */
    LineStyle stroke;
    double dashed; /* the length of the path since it was last broken */
};

static const double MIN_DASH_PERIOD = 0.5; /* pixels; a finer pattern is a solid line */

static float *cover_row(const Raster *raster, int y)
{
    return raster->cover + (size_t)y * (size_t)(raster->bitmap.width + 1);
}

static int pixel_within(double position, int last)
{
    return (int)clamp_between(position, 0, last);
}

static void touch(Raster *raster, int y, int left, int right)
{
    Span *span = &raster->spans[y];
    if (left >= right)
        return;
    span->left = span->right == 0 || left < span->left ? left : span->left;
    span->right = right > span->right ? right : span->right;
    raster->top = y < raster->top ? y : raster->top;
    raster->bottom = y >= raster->bottom ? y + 1 : raster->bottom;
}

static void lay_on(Paper *paper, Colour colour)
{
    Raster *raster = paper->raster;
    for (int y = raster->top; y < raster->bottom; y++) {
        float *cover = cover_row(raster, y);
        Colour *pixels = bitmap_row(&raster->bitmap, y);
        for (int x = raster->spans[y].left; x < raster->spans[y].right; x++) {
            if (cover[x] == 0)
                continue;
            if (x < raster->bitmap.width)
                pixels[x] =
                    colour_mix(pixels[x], colour, clamp_between(cover[x], 0, 1) * paper->opacity);
            cover[x] = 0;
        }
        raster->spans[y] = (Span){0};
    }
    raster->top = raster->bitmap.height;
    raster->bottom = 0;
}

/* All within `radius` of a segment. A pixel's share is that of a box filter across the line. */
static void cover_capsule(Raster *raster, Point from, Point to, double radius)
{
    const Point step = point_minus(to, from);
    const double reach = radius + 0.5, squared = step.x * step.x + step.y * step.y;
    const double inverse = squared > 0 ? 1 / squared : 0, most = fmin(1, 2 * radius);
    const int width = raster->bitmap.width, height = raster->bitmap.height;
    const int bottom = pixel_within(fmax(from.y, to.y) + reach + 0.5, height);
    for (int y = pixel_within(fmin(from.y, to.y) - reach + 0.5, height); y < bottom; y++) {
        const double down = y + 0.5 - from.y;
        double first = from.x, last = to.x;
        if (step.y != 0) {
            first = from.x + step.x * clamp_between((down - reach) / step.y, 0, 1);
            last = from.x + step.x * clamp_between((down + reach) / step.y, 0, 1);
        }
        const int left = pixel_within((first < last ? first : last) - reach + 0.5, width);
        const int right = pixel_within((first < last ? last : first) + reach + 0.5, width);
        float *cover = cover_row(raster, y);
        for (int x = left; x < right; x++) {
            const Point offset = {x + 0.5 - from.x, down};
            const double along =
                clamp_between((offset.x * step.x + offset.y * step.y) * inverse, 0, 1);
            const double distance = point_distance(offset, point_along((Point){0}, step, along));
            const float share = (float)clamp_between(reach - distance, 0, most);
            cover[x] = share > cover[x] ? share : cover[x];
        }
        touch(raster, y, left, right);
    }
}

static void cover_dashes(Raster *raster, Point from, Point to, double period)
{
    const LineStyle *stroke = &raster->stroke;
    const double length = point_distance(from, to);
    const Point along = point_along((Point){0}, point_minus(to, from), length > 0 ? 1 / length : 0);
    double at = -fmod(raster->dashed, period);
    for (int i = 0; at <= length; i = i + 2 < stroke_dash_count(stroke) ? i + 2 : 0) {
        const double end = at + stroke->dashes[i];
        if (end >= 0)
            cover_capsule(raster, point_along(from, along, fmax(at, 0)),
                          point_along(from, along, fmin(end, length)), stroke->width / 2);
        at = end + stroke->dashes[i + 1];
    }
    raster->dashed += length;
}

/* The part of an edge in one row, which falls by `fall`, shades all to its right. Each cell gets
 * the change in shade from the cell before. */
static void add_edge_in_row(Raster *raster, int y, double first, double last, double fall)
{
    const int width = raster->bitmap.width;
    const double low = fmin(first, last), high = fmax(first, last);
    const int left = pixel_within(low, width), right = pixel_within(ceil(high), width);
    float *cover = cover_row(raster, y);
    double before = 0;
    for (int x = left; x < right; x++) {
        const double from = clamp_between(x, low, high), to = clamp_between(x + 1, low, high);
        const double in_cell = x + 1 - (from + to) / 2;
        const double shade =
            high > low ? (from - low + (to - from) * in_cell) / (high - low) : in_cell;
        cover[x] += (float)(fall * (shade - before));
        before = shade;
    }
    cover[right] += (float)(fall * (1 - before));
    touch(raster, y, left, right + 1);
}

static void add_edge(Raster *raster, Point from, Point to)
{
    const int height = raster->bitmap.height;
    const double top = fmin(from.y, to.y), bottom = fmax(from.y, to.y);
    for (int y = pixel_within(top, height); y < height && y < bottom && top < bottom; y++) {
        const double upper = fmax(y, top), lower = fmin(y + 1, bottom);
        add_edge_in_row(raster, y, from.x + (to.x - from.x) * ((upper - from.y) / (to.y - from.y)),
                        from.x + (to.x - from.x) * ((lower - from.y) / (to.y - from.y)),
                        copysign(lower - upper, to.y - from.y));
    }
}

/* The exact area in each pixel, as a running sum of the edges' signed shares. */
static void polygon(Paper *paper, const Point *corners, size_t count, double scale, Colour colour)
{
    Raster *raster = paper->raster;
    for (size_t i = 0; i < count; i++)
        add_edge(raster, point_along((Point){0}, corners[i], scale),
                 point_along((Point){0}, corners[(i + 1) % count], scale));
    for (int y = raster->top; y < raster->bottom; y++) {
        float *cover = cover_row(raster, y), sum = 0;
        for (int x = raster->spans[y].left; x < raster->spans[y].right; x++) {
            sum += cover[x];
            cover[x] = fabsf(sum);
        }
    }
    lay_on(paper, colour);
}

static void disc(Paper *paper, Point centre, double radius, Colour colour)
{
    cover_capsule(paper->raster, centre, centre, radius);
    lay_on(paper, colour);
}

static void start_path(Paper *paper, const LineStyle *stroke)
{
    paper->raster->stroke = *stroke;
}

static void line(Paper *paper, Point from, Point to, bool joins)
{
    Raster *raster = paper->raster;
    double period = 0;
    for (int i = 0; i < stroke_dash_count(&raster->stroke); i++)
        period += raster->stroke.dashes[i];
    if (!joins)
        raster->dashed = 0;
    if (period > MIN_DASH_PERIOD)
        cover_dashes(raster, from, to, period);
    else
        cover_capsule(raster, from, to, raster->stroke.width / 2);
}

static void end_path(Paper *paper)
{
    lay_on(paper, paper->raster->stroke.colour);
}

typedef struct {
    Raster *raster;
    Point origin, forward, up; /* of the text, with an em in each direction */
    double radius;
} Typesetter;

static void cover_letter_line(void *context, Point from, Point to, double weight)
{
    const Typesetter *type = context;
    cover_capsule(type->raster,
                  point_along(point_along(type->origin, type->forward, from.x), type->up, from.y),
                  point_along(point_along(type->origin, type->forward, to.x), type->up, to.y),
                  weight * type->radius);
}

static void label(Paper *paper, Point at, const char *text, Lettering lettering)
{
    const double em = lettering.size;
    Typesetter type = {paper->raster, at, {em, 0}, {0, -em}, em * FONT_WEIGHT / 2};
    if (lettering.upwards) {
        type.forward = (Point){0, -em};
        type.up = (Point){-em, 0};
    }
    if (lettering.bold)
        type.radius *= 1.45;
    type.origin = point_along(at, type.forward, -font_width(text) * (int)lettering.anchor / 2);
    font_trace(text, cover_letter_line, &type);
    lay_on(paper, lettering.colour);
}

static bool start(Paper *paper, int width, int height, Colour ground, Error *error)
{
    Raster *raster = paper->raster = calloc(1, sizeof *raster);
    if (!raster)
        return error_no_memory(error);
    raster->top = height;
    raster->cover = calloc((size_t)(width + 1) * (size_t)height, sizeof *raster->cover);
    raster->spans = calloc((size_t)height, sizeof *raster->spans);
    if (!raster->cover || !raster->spans)
        return error_no_memory(error);
    return bitmap_create(&raster->bitmap, width, height, ground, error);
}

static bool write_png(Paper *paper, Error *error)
{
    return bitmap_write_png(&paper->raster->bitmap, paper->file, error);
}

const Medium raster_medium = {start, start_path, line, end_path, polygon, disc, label, write_png};

Bitmap *raster_bitmap(Raster *raster)
{
    return &raster->bitmap;
}

void raster_destroy(Raster *raster)
{
    if (!raster)
        return;
    bitmap_free(&raster->bitmap);
    free(raster->cover);
    free(raster->spans);
    free(raster);
}
