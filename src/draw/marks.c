#include "draw/marks.h"

#include "base/number.h"
#include "base/utf8.h"
#include "draw/smooth.h"

/* The dots of the canvas that lie in an area. */
typedef struct {
    int left, top, right, bottom;
} DotRange;

static DotRange dots_in(const Canvas *canvas, Rectangle area)
{
    double width = canvas->columns * CELL_WIDTH, height = canvas->rows * CELL_HEIGHT;
    return (DotRange){(int)ceil(clamp_between(area.low.x, 0, width)),
                      (int)ceil(clamp_between(area.low.y, 0, height)),
                      (int)floor(clamp_between(area.high.x, -1, width - 1)),
                      (int)floor(clamp_between(area.high.y, -1, height - 1))};
}

static bool is_ascii(const Canvas *canvas)
{
    return canvas->glyphs == GLYPHS_ASCII;
}

static Point unit_towards(Point from, Point to)
{
    return point_along((Point){0}, point_minus(to, from), 1 / point_distance(from, to));
}

/* A quarter turn to the right, as the canvas is seen. */
static Point right_of(Point direction)
{
    return (Point){-direction.y, direction.x};
}

/* Where a dot shows: a block is two dots tall, and a character a whole cell. */
static Point shown_at(const Canvas *canvas, int x, int y)
{
    if (is_ascii(canvas))
        return (Point){x - x % CELL_WIDTH + 0.5, y - y % CELL_HEIGHT + 1.5};
    return (Point){x, canvas->glyphs == GLYPHS_BLOCKS ? y - y % 2 + 0.5 : y};
}

static void ascii_disc(Canvas *canvas, Point centre, double radius, const char *symbols, Ink ink)
{
    canvas_symbol(canvas, centre, symbols[radius >= 1.7], ink);
    if (radius >= 2.3) {
        canvas_symbol(canvas, (Point){centre.x - CELL_WIDTH, centre.y}, '(', ink);
        canvas_symbol(canvas, (Point){centre.x + CELL_WIDTH, centre.y}, ')', ink);
    }
}

/* Inks the dots from `inner` to `radius`, and clears those within. */
static void fill_ring(Canvas *canvas, Point centre, double inner, double radius, char symbol,
                      Ink ink)
{
    if (is_ascii(canvas))
        centre = (Point){centre.x - fmod(centre.x, CELL_WIDTH) + 0.5,
                         centre.y - fmod(centre.y, CELL_HEIGHT) + 1.5};
    DotRange dots =
        dots_in(canvas, rectangle_grown((Rectangle){centre, centre}, radius + CELL_HEIGHT));
    for (int y = dots.top; y <= dots.bottom; y++) {
        for (int x = dots.left; x <= dots.right; x++) {
            double distance = point_distance(shown_at(canvas, x, y), centre);
            if (distance < inner)
                canvas_erase_dot(canvas, (Point){x, y});
            else if (distance <= radius)
                canvas_dot(canvas, (Point){x, y}, symbol, ink);
        }
    }
}

/* Below this, ASCII shows a round thing as a letter. */
static const double LETTER_RADIUS = 5;

/* A small shape keeps its form as it moves only if its centre and radius are whole dots. */
static double whole_radius(double radius)
{
    if (radius < 1.7)
        return radius < 0.8 ? 0.6 : radius < 1.2 ? 1.1 : 1.5; /* a dot, a cross, a square */
    return floor(fmax(radius, 2)) + 0.4;
}

void mark_disc(Canvas *canvas, Point centre, double radius, Ink ink)
{
    if (canvas->sheet)
        smooth_disc(canvas->sheet, centre, radius, ink);
    else if (is_ascii(canvas) && radius < LETTER_RADIUS)
        ascii_disc(canvas, centre, radius, "o@", ink);
    else
        fill_ring(canvas, point_rounded(centre), 0, whole_radius(radius), '@', ink);
}

void mark_circle(Canvas *canvas, Point centre, double radius, Ink ink)
{
    if (canvas->sheet) {
        smooth_circle(canvas->sheet, centre, radius, ink);
        return;
    }
    if (is_ascii(canvas) && radius < LETTER_RADIUS) {
        ascii_disc(canvas, centre, radius, "oO", ink);
        return;
    }
    double outer = whole_radius(radius);
    double thickness = is_ascii(canvas) ? 2.5 : canvas->glyphs == GLYPHS_BLOCKS ? 1.4 : 0.9;
    fill_ring(canvas, point_rounded(centre), outer - thickness, outer, 'o', ink);
}

static double share_along(Point point, Point from, Point to)
{
    Point step = point_minus(to, from), offset = point_minus(point, from);
    return clamp_between(
        (offset.x * step.x + offset.y * step.y) / (step.x * step.x + step.y * step.y), 0, 1);
}

double segment_distance(Point point, Point from, Point to)
{
    return point_distance(point,
                          point_along(from, point_minus(to, from), share_along(point, from, to)));
}

/* A line of two characters in turn: one pair for a shallow line, and another for a steep one. */
static void ascii_pattern(Canvas *canvas, Point from, Point to, const char *shallow_pair,
                          const char *steep_pair, Ink ink)
{
    if (!rectangle_clip(canvas_area(canvas), &from, &to))
        return;
    Point step = point_minus(to, from);
    bool steep = fabs(step.y) / CELL_HEIGHT > fabs(step.x) / CELL_WIDTH * 0.6;
    int count = (int)ceil(steep ? fabs(step.y) / CELL_HEIGHT : fabs(step.x) / CELL_WIDTH);
    for (int i = 0; i <= count; i++) {
        Point at = point_rounded(point_along(from, step, count ? (double)i / count : 0));
        int parity = (int)(steep ? at.y / CELL_HEIGHT : at.x / CELL_WIDTH) % 2;
        canvas_dot(canvas, at, (steep ? steep_pair : shallow_pair)[parity], ink);
    }
}

void mark_bar(Canvas *canvas, Point from, Point to, double from_half, double to_half, Ink ink)
{
    if (canvas->sheet) {
        smooth_bar(canvas->sheet, from, to, from_half + to_half, ink);
        return;
    }
    if (is_ascii(canvas)) {
        ascii_pattern(canvas, from, to, "==", "##", ink);
        return;
    }
    canvas_line(canvas, from, to, ink);
    Rectangle ends = RECTANGLE_EMPTY;
    rectangle_include(&ends, from);
    rectangle_include(&ends, to);
    DotRange dots = dots_in(canvas, rectangle_grown(ends, fmax(from_half, to_half) + 1));
    for (int y = dots.top; y <= dots.bottom; y++) {
        for (int x = dots.left; x <= dots.right; x++) {
            Point at = shown_at(canvas, x, y);
            double share = share_along(at, from, to);
            if (point_distance(at, point_along(from, point_minus(to, from), share)) <=
                from_half + share * (to_half - from_half))
                canvas_dot(canvas, (Point){x, y}, 0, ink);
        }
    }
}

void mark_coil(Canvas *canvas, Point from, Point to, int turns, double radius, Ink ink)
{
    if (is_ascii(canvas)) {
        Point clear = point_along(from, unit_towards(from, to), CELL_WIDTH); /* of its wall */
        ascii_pattern(canvas, clear, to, "/\\", "<>", ink);
        return;
    }
    double length = point_distance(from, to), lead = fmin(0.8 * radius, length / 8);
    Point along = unit_towards(from, to), across = right_of(along);
    /* With room, the wire is a helix seen a little from one end; without, a sparser zigzag. */
    bool looped = canvas->sheet || (radius >= 5.5 && canvas->glyphs == GLYPHS_BRAILLE);
    int pieces = canvas->sheet ? 32 : looped ? 16 : 4;
    turns = looped ? turns : (2 * turns + 1) / 3;
    double lean = looped ? clamp_between(0.33 * length / turns, 0.3 * radius, 0.9 * radius) : 0;
    lean = fmin(lean, length / 4);
    double half_turns = 2 * turns + looped, travel = length - 2 * lead - 2 * lean;
    Polyline line = polyline_start(canvas, ink);
    polyline_to(&line, from);
    for (int i = 0; 2 * i <= pieces * half_turns; i++) {
        double angle = 2 * NUMBER_PI * i / pieces;
        double forward = lead + travel * angle / (NUMBER_PI * half_turns) + lean * (1 - cos(angle));
        if (looped || i % 2 || i == 0 || i == pieces * turns)
            polyline_to(&line, point_along(point_along(from, along, forward), across,
                                           -radius * sin(angle)));
    }
    polyline_to(&line, to);
    polyline_end(&line);
}

void mark_panel(Canvas *canvas, Rectangle area, Ink ink)
{
    if (canvas->sheet) {
        smooth_panel(canvas->sheet, area, ink);
        return;
    }
    Point size = point_rounded(point_minus(area.high, area.low));
    if (is_ascii(canvas)) {
        /* It takes only the rows that it mostly fills. */
        area.low.y += fmin(size.y, CELL_HEIGHT) / 2;
        size.y = fmax(0, size.y - CELL_HEIGHT);
    }
    Point low = point_rounded(area.low), high = point_along(low, size, 1);
    DotRange dots = dots_in(canvas, (Rectangle){low, high});
    for (int y = dots.top; y <= dots.bottom; y++) {
        for (int x = dots.left; x <= dots.right; x++) {
            bool edge = x == low.x || x == high.x || y == low.y || y == high.y;
            int side = x == high.x ? 2 : x - x % CELL_WIDTH > low.x;
            if (edge || canvas->glyphs != GLYPHS_BRAILLE)
                canvas_dot(canvas, (Point){x, y}, "[=]"[side], ink);
            else
                canvas_erase_dot(canvas, (Point){x, y});
        }
    }
}

void mark_face(Canvas *canvas, const Point *corners, size_t count, Ink ink)
{
    if (canvas->sheet) {
        smooth_face(canvas->sheet, corners, count, ink);
        return;
    }
    Rectangle bounds = RECTANGLE_EMPTY;
    for (size_t i = 0; i < count; i++) {
        if (!point_is_finite(corners[i]))
            return;
        rectangle_include(&bounds, corners[i]);
    }
    DotRange dots = dots_in(canvas, bounds);
    for (int y = dots.top; y <= dots.bottom; y++) {
        Rectangle span = RECTANGLE_EMPTY;
        for (size_t i = 0; i < count; i++) {
            Point from = corners[i], to = corners[(i + 1) % count];
            if ((from.y <= y) != (to.y <= y))
                rectangle_include(&span, point_along(from, point_minus(to, from),
                                                     (y - from.y) / (to.y - from.y)));
        }
        DotRange inside = dots_in(canvas, span);
        for (int x = inside.left; x <= inside.right; x++)
            canvas_erase_dot(canvas, (Point){x, y});
    }
}

double mark_hatch_depth(const Canvas *canvas)
{
    return clamp_between(floor(canvas->rows / 7.0), 2, 4);
}

double mark_wall_spacing(const Canvas *canvas)
{
    return is_ascii(canvas) ? CELL_HEIGHT : 2 * mark_hatch_depth(canvas);
}

void mark_hatch(Canvas *canvas, Point root, Point direction, double depth, Ink ink)
{
    const Point along = unit_towards((Point){0}, direction), behind = right_of(along);
    root = canvas_snap(canvas, root);
    if (is_ascii(canvas))
        canvas_dot(canvas, (Point){root.x + behind.x * CELL_WIDTH, root.y + behind.y * CELL_HEIGHT},
                   '/', INK_FAINT);
    else
        canvas_line(canvas, root, point_along(root, point_minus(behind, along), depth), ink);
}

void mark_hatched(Canvas *canvas, Point from, Point to, double spacing, double depth, Ink ink)
{
    Point start = from, along = unit_towards(from, to);
    if (!rectangle_clip(rectangle_grown(canvas_area(canvas), depth), &from, &to) || !(spacing >= 2))
        return;
    double length = point_distance(from, to), skipped = point_distance(start, from);
    double first = fmod(spacing - fmod(skipped, spacing), spacing);
    for (int i = 0; first + i * spacing <= length + 0.5; i++)
        mark_hatch(canvas, point_along(from, along, first + i * spacing), along, depth, ink);
    canvas_line(canvas, from, to, ink);
}

void mark_arrowhead(Canvas *canvas, Point tip, Point direction, Ink ink)
{
    Point along = unit_towards((Point){0}, direction);
    if (canvas->sheet) {
        smooth_arrowhead(canvas->sheet, tip, along, ink);
        return;
    }
    if (is_ascii(canvas)) {
        bool steep = fabs(along.y) > fabs(along.x);
        canvas_symbol(canvas, tip, "<>^v"[steep ? 2 + (along.y > 0) : along.x > 0], ink);
        return;
    }
    double size = clamp_between(canvas->rows / 8.0, 2, 4);
    tip = point_rounded(tip);
    for (int side = -1; side <= 1; side += 2)
        canvas_line(canvas, tip,
                    point_along(point_along(tip, along, -size), right_of(along), 0.9 * side * size),
                    ink);
}

void mark_burst(Canvas *canvas, Point centre, double radius, Ink ink)
{
    enum { RAYS = 8 };
    for (int i = 0; i < RAYS; i++) {
        Point ray = {cos(2 * NUMBER_PI * i / RAYS), sin(2 * NUMBER_PI * i / RAYS)};
        if (is_ascii(canvas))
            canvas_dot(canvas, point_along(centre, ray, radius), "-\\|/"[i % 4], ink);
        else
            canvas_line(canvas, point_along(centre, ray, 0.6 * radius),
                        point_along(centre, ray, radius), ink);
    }
}

void mark_label(Canvas *canvas, Point at, Point direction, const char *text, Ink ink)
{
    if (!*text || !rectangle_holds(rectangle_grown(canvas_area(canvas), 2 * CELL_HEIGHT), at))
        return;
    const bool on_left = direction.x < -0.3 * fabs(direction.y);
    if (canvas->sheet) {
        smooth_label(canvas->sheet, at, on_left, text, ink);
        return;
    }
    double width = (double)utf8_count(text), column = floor((at.x + 0.5) / CELL_WIDTH);
    column += on_left ? -1 - width : 2;
    canvas_text(canvas, (int)clamp_between(column, 0, fmax(0, canvas->columns - width)),
                (int)clamp_between((at.y + 0.5) / CELL_HEIGHT, 0, canvas->rows - 1), text, ink);
}
