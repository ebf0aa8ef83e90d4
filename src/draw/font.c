#include "draw/font.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "draw/letters.h"

enum { CURVE_PIECES = 12 };

static const double ROUNDNESS = 0.57;  /* of a quarter ellipse's handles; 0.552 is a circle's */
static const double DOT_WEIGHT = 1.35; /* a dot as wide as the pen would look smaller */
static const double BASELINE = FONT_WEIGHT * LETTER_EM / 2; /* the pen's edge stands on it */

/* Where an outline's grid lies in the text, which is on the same grid. */
typedef struct {
    FontPen *pen; /* NULL to measure */
    void *context;
    Point origin;
    double scale;
    Rectangle covered; /* in the text */
} Tracer;

static Point in_ems(Point point)
{
    return (Point){point.x / LETTER_EM, (point.y + BASELINE) / LETTER_EM};
}

static void trace_line(Tracer *tracer, Point from, Point to, double weight)
{
    from = point_along(tracer->origin, from, tracer->scale);
    to = point_along(tracer->origin, to, tracer->scale);
    rectangle_include(&tracer->covered, from);
    rectangle_include(&tracer->covered, to);
    /* Small letters are less thin than they are small, so that they match the rest. */
    if (tracer->pen)
        tracer->pen(tracer->context, in_ems(from), in_ems(to), weight * sqrt(tracer->scale));
}

static Point between(Point from, Point to, double share)
{
    return point_along(from, point_minus(to, from), share);
}

/* By de Casteljau's construction. */
static void trace_curve(Tracer *tracer, Point from, Point first, Point second, Point to)
{
    Point reached = from;
    for (int i = 1; i <= CURVE_PIECES; i++) {
        const double t = (double)i / CURVE_PIECES;
        const Point middle = between(first, second, t);
        const Point next = between(between(between(from, first, t), middle, t),
                                   between(middle, between(second, to, t), t), t);
        trace_line(tracer, reached, next, 1);
        reached = next;
    }
}

static Point read_place(const char **steps)
{
    char *end;
    const long x = strtol(*steps, &end, 10), y = strtol(end, &end, 10);
    *steps = end;
    return (Point){(double)x, (double)y};
}

static void trace_outline(Tracer *tracer, const char *outline)
{
    Point at = {0};
    for (const char *steps = outline + 2; *steps;) {
        const int step = *steps >= 'a' ? *steps++ : 0;
        Point to = read_place(&steps);
        if (step == 'c') {
            const Point first = to, second = read_place(&steps);
            to = read_place(&steps);
            trace_curve(tracer, at, first, second, to);
        } else if (step == 'h' || step == 'v') {
            const Point corner = step == 'h' ? (Point){to.x, at.y} : (Point){at.x, to.y};
            trace_curve(tracer, at, between(at, corner, ROUNDNESS), between(to, corner, ROUNDNESS),
                        to);
        } else if (step == 'o') {
            trace_line(tracer, to, to, DOT_WEIGHT);
        } else if (step != 'm') {
            trace_line(tracer, at, to, 1);
        }
        at = to;
    }
}

static void trace_accent(Tracer *tracer, const char *accent)
{
    const char *steps = accent + 3;
    const bool is_above = read_place(&steps).y > 0;
    const Rectangle letter = tracer->covered;
    tracer->origin = (Point){(letter.low.x + letter.high.x) / 2, is_above ? letter.high.y : 0};
    tracer->scale = 1;
    trace_outline(tracer, accent);
}

/* Each of these returns where the next character starts. */
static double trace_letter(Tracer *tracer, double start, Letter letter)
{
    const double spacing = (1 + letter.scale) / 2;
    tracer->origin = (Point){start + (letter.outline[0] - '0') * spacing, letter.rise};
    tracer->scale = letter.scale;
    tracer->covered = (Rectangle){tracer->origin, tracer->origin};
    trace_outline(tracer, letter.outline);
    return tracer->covered.high.x + (letter.outline[1] - '0') * spacing;
}

static double trace_code(Tracer *tracer, double start, uint32_t code)
{
    const int columns = code > 0xFFFF ? 3 : 2, pitch = 18, bottom = -9, top = 44;
    const double width = columns * pitch + 8;
    const Point box[] = {{0, bottom}, {width, bottom}, {width, top}, {0, top}};
    for (int i = 0; i < 2 * columns; i++) {
        const char digit = "0123456789ABCDEF"[code >> 4 * (2 * columns - 1 - i) & 0xF];
        tracer->origin = (Point){start + 12 + i % columns * pitch, i < columns ? 21 : -3};
        tracer->scale = 0.47;
        trace_outline(tracer, letter_find((uint32_t)digit).outline);
    }
    tracer->origin = (Point){start + 5, 0};
    tracer->scale = 1;
    tracer->covered = RECTANGLE_EMPTY;
    for (int i = 0; i < 4; i++)
        trace_line(tracer, box[i], box[(i + 1) % 4], 0.5);
    return start + width + 10;
}

static double trace_text(const char *text, FontPen *pen, void *context)
{
    Tracer tracer = {.pen = pen, .context = context};
    double reached = 0;
    for (size_t left = strlen(text); left > 0;) {
        uint32_t code;
        const size_t size = utf8_decode(text, left, &code);
        const Letter letter = letter_find(code);
        if (!letter.outline)
            reached = trace_code(&tracer, reached, code);
        else if (!letter.combines)
            reached = trace_letter(&tracer, reached, letter);
        if (letter.accent)
            trace_accent(&tracer, letter.accent);
        text += size;
        left -= size;
    }
    return reached / LETTER_EM;
}

void font_trace(const char *text, FontPen *pen, void *context)
{
    trace_text(text, pen, context);
}

double font_width(const char *text)
{
    return trace_text(text, NULL, NULL);
}
