#include "tui/layout.h"
#include "support/test.h"

static const LayoutRequest usual = {.rows = {7, 7, 0, 4}, .chart = CHART_IF_ROOMY};

static Layout plan(int width, int height, const LayoutRequest *request)
{
    return layout_plan((Rect){0, 0, width, height}, request);
}

static bool overlap(Rect a, Rect b)
{
    return !rect_is_empty(a) && !rect_is_empty(b) && a.x < b.x + b.width && b.x < a.x + a.width &&
           a.y < b.y + b.height && b.y < a.y + a.height;
}

static void check_layout(int width, int height, const LayoutRequest *request)
{
    Layout layout = plan(width, height, request);
    Rect parts[6 + PANEL_COUNT] = {layout.status,
                                   layout.key_bar,
                                   layout.timeline,
                                   layout.picture,
                                   rect_inset(layout.chart, 1, 1),
                                   rect_inset(layout.side_chart, 1, 1)};
    for (Panel panel = 0; panel < PANEL_COUNT; panel++)
        parts[6 + panel] = rect_inset(layout.panels[panel], 1, 1);
    for (int i = 0; i < 6 + PANEL_COUNT; i++) {
        Rect part = parts[i];
        if (!rect_is_empty(part) && (part.x < 0 || part.y < 0 || part.x + part.width > width ||
                                     part.y + part.height > height))
            fail_with("part %d leaves %d x %d", i, width, height);
        for (int k = 0; k < i; k++) {
            if (overlap(part, parts[k]))
                fail_with("parts %d and %d overlap at %d x %d", k, i, width, height);
        }
    }
    if (layout.scene.width < layout.body.width && !rect_is_empty(layout.scene))
        assert_false(rect_is_empty(parts[6 + request->focus]));
}

TEST(parts_stay_inside_and_apart_at_every_size)
{
    const LayoutRequest crowded = {
        {40, 60, 0, 4, 32}, {3, 5}, PANEL_STATE, CHART_TALL, true, 70, 1, 30, 0};
    for (int width = 1; width <= 500; width++) {
        for (int height = 1; height <= 200; height++) {
            check_layout(width, height, &usual);
            check_layout(width, height, &crowded);
        }
    }
}

TEST(the_chart_goes_first_and_then_the_panels)
{
    assert_false(rect_is_empty(plan(80, 24, &usual).chart));
    assert_true(rect_is_empty(plan(46, 19, &usual).chart));
    assert_false(rect_is_empty(plan(46, 19, &usual).panels[PANEL_ENERGY]));
    assert_true(rect_is_empty(plan(30, 12, &usual).panels[PANEL_PARAMETERS]));
    assert_false(rect_is_empty(plan(30, 12, &usual).picture));
}

TEST(panels_widen_only_into_room_that_the_scene_leaves_blank)
{
    LayoutRequest request = usual;
    request.panel_width = 42;
    request.columns_per_row = 2;
    assert_int_equal(plan(100, 30, &request).panels[PANEL_STATE].width, 44);
    request.columns_per_row = 8;
    assert_int_equal(plan(100, 30, &request).picture.width, plan(100, 30, &usual).picture.width);
}

TEST(a_chart_that_nobody_asked_for_yields_to_a_scene_that_can_use_its_room)
{
    LayoutRequest request = usual;
    request.least_rows = 18;
    request.columns_per_row = 2;
    assert_true(rect_is_empty(plan(80, 24, &request).chart));
    assert_false(rect_is_empty(plan(100, 30, &request).chart));
    request.chart = CHART_IF_POSSIBLE;
    assert_false(rect_is_empty(plan(80, 24, &request).chart));
    request.chart = CHART_IF_ROOMY;
    request.columns_per_row = 8;
    assert_false(rect_is_empty(plan(80, 24, &request).chart));
}

TEST(rows_that_would_be_blank_go_to_a_displaced_chart_or_to_descriptions)
{
    LayoutRequest request = {.rows = {4, 2, 0, 4}, .chart = CHART_IF_ROOMY};
    request.optional_rows[PANEL_STATE] = 2;
    assert_int_equal(plan(80, 24, &request).panels[PANEL_STATE].height, 2 + 2 + 2);
    request.least_rows = 18;
    request.columns_per_row = 2;
    const Layout layout = plan(80, 24, &request);
    assert_int_equal(layout.picture.height, 20);
    assert_int_equal(layout.chart.x, layout.panels[PANEL_STATE].x);
    assert_true(layout.chart.height >= 7);
}
