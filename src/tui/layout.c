#include "tui/layout.h"

#include <math.h>

typedef struct {
    int width, height;
} Size;

/* The least size of the body at which each part appears. */
static const Size for_outlines = {20, 6}, for_panels = {44, 9};
static const Size for_chart = {60, 19}, for_wanted_chart = {44, 13};
static const Size for_side_chart = {32, 12}, for_displaced_chart = {32, 7};

enum { FIRST_GHOSTS = 3 };

static bool fits(Rect rect, Size size)
{
    return rect.width >= size.width && rect.height >= size.height;
}

static Rect take_last_line(Rect *rect)
{
    rect->height--;
    return (Rect){rect->x, rect->y + rect->height, rect->width, 1};
}

/* Beyond their least width, the panels take what they need of what the scene would leave blank. */
static int panel_width(Rect body, int scene_rows, const LayoutRequest *request)
{
    const double greatest_share = 0.5;
    const int width = body.width;
    const int least = width >= 120  ? 44
                      : width >= 96 ? 36
                      : width >= 72 ? 32
                      : width >= 56 ? 26
                                    : 23;
    const double blank =
        width - 1 - fmax(ceil(request->columns_per_row * scene_rows), request->least_columns);
    return (int)fmax(least, fmin(request->panel_width + 2, fmin(blank, greatest_share * width)));
}

/* With its outline; 0 if there is none. */
static int chart_height(Rect body, ChartRequest chart)
{
    if (chart == CHART_UNWANTED ||
        !fits(body, chart == CHART_IF_ROOMY ? for_chart : for_wanted_chart))
        return 0;
    return chart == CHART_TALL ? 2 + body.height / 2
                               : (chart == CHART_IF_ROOMY ? 2 : 3) + body.height / 4;
}

static int rows_above(Rect body, int chart)
{
    return body.height - 2 - (chart > 0 ? chart - 1 : 0);
}

/* Whether the scene is too small to read above the chart, and would grow well without it.
 * With enough rows, only some detail is small. */
static bool crowds_scene(Rect body, int chart, const LayoutRequest *request)
{
    const double worthwhile_growth = 1.25, enough_rows = 18;
    const int rows = rows_above(body, chart);
    const int columns = body.width - 1 - panel_width(body, body.height, request);
    return rows < fmin(request->least_rows, enough_rows) &&
           worthwhile_growth * rows * request->columns_per_row <= columns;
}

/* Each panel in turn gets one more row until they run out, so short ones are shown whole. Opening a
 * panel also costs the line above it. */
static void share_rows(int lines, const LayoutRequest *request, int *rows)
{
    if (request->rows[request->focus] > 0) {
        rows[request->focus] = 1;
        lines -= 2;
    }
    /* Ghosts were asked for, and the three methods are compared with each other. */
    int ghosts =
        request->rows[PANEL_GHOSTS] < FIRST_GHOSTS ? request->rows[PANEL_GHOSTS] : FIRST_GHOSTS;
    if (ghosts > 0 && lines > ghosts) {
        rows[PANEL_GHOSTS] = ghosts;
        lines -= ghosts + 1;
    }
    for (int before = -1; before != lines;) {
        before = lines;
        for (Panel panel = 0; panel < PANEL_COUNT; panel++) {
            int cost = rows[panel] == 0 ? 2 : 1;
            if (rows[panel] < request->rows[panel] && lines >= cost) {
                rows[panel]++;
                lines -= cost;
            }
        }
    }
}

/* What the panels leave goes to a chart if that is enough for one, and otherwise to their optional
 * rows. */
static void stack_panels(Rect column, const LayoutRequest *request, Size for_chart_below,
                         Rect *chart_below, Layout *layout)
{
    int rows[PANEL_COUNT] = {0};
    share_rows(column.height - 1, request, rows);
    Rect below = column;
    for (Panel panel = 0; panel < PANEL_COUNT; panel++)
        below.height -= rows[panel] > 0 ? rows[panel] + 1 : 0;
    const bool has_chart = request->chart != CHART_UNWANTED && fits(below, for_chart_below);
    int spare = below.height - (has_chart ? for_chart_below.height : 1);
    for (Panel panel = PANEL_COUNT; panel-- > 0;) {
        const int optional = request->optional_rows[panel];
        if (rows[panel] > 0 && optional <= spare) {
            rows[panel] += optional;
            spare -= optional;
        }
    }
    Rect rest = column, *last = chart_below;
    for (Panel panel = 0; panel < PANEL_COUNT; panel++) {
        if (rows[panel] == 0)
            continue;
        last = &layout->panels[panel];
        *last = (Rect){column.x, rest.y, column.width, rows[panel] + 2};
        rest.y += rows[panel] + 1;
        rest.height -= rows[panel] + 1;
    }
    if (has_chart)
        *chart_below = rest;
    else
        last->height += rest.height - 1;
}

static void divide_body(Layout *layout, const LayoutRequest *request)
{
    Rect body = layout->body, *scene = &layout->scene;
    *scene = body;
    int height = chart_height(body, request->chart);
    const bool is_displaced =
        height > 0 && request->chart == CHART_IF_ROOMY && crowds_scene(body, height, request);
    if (is_displaced)
        height = 0;
    if (fits(body, for_panels)) {
        /* The panels hold still, whatever chart is asked for. */
        const int usual = chart_height(body, CHART_IF_ROOMY);
        const int width = panel_width(
            body, rows_above(body, crowds_scene(body, usual, request) ? 0 : usual), request);
        scene->width -= width - 1;
        stack_panels((Rect){body.x + body.width - width, body.y, width, body.height}, request,
                     is_displaced ? for_displaced_chart : for_side_chart,
                     is_displaced ? &layout->chart : &layout->side_chart, layout);
    }
    if (height > 0) {
        scene->height -= height - 1;
        layout->chart = (Rect){body.x, body.y + scene->height - 1, scene->width, height};
    }
    layout->picture = rect_inset(*scene, 1, 1);
}

Layout layout_plan(Rect area, const LayoutRequest *request)
{
    Layout layout = {.status = {area.x, area.y, area.width, 1},
                     .body = {area.x, area.y + 1, area.width, area.height - 1}};
    if (layout.body.height >= 1)
        layout.key_bar = take_last_line(&layout.body);
    if (request->has_timeline && layout.body.height >= 3)
        layout.timeline = take_last_line(&layout.body);
    if (fits(layout.body, for_outlines))
        divide_body(&layout, request);
    else if (!rect_is_empty(layout.body))
        layout.picture = layout.body;
    return layout;
}
