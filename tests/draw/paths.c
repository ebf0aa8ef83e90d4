/* Curves and trails. */
#include "base/array.h"
#include "base/number.h"
#include "draw/scene.h"
#include "draw/scene_private.h"
#include "view.h"

static View open_curve(const char *options)
{
    return view_open(test_format("param a = 1\ncoord x = 0\nkinetic x'^2\nlet p = (x, a*x^2)\n"
                                 "draw view, from = (-2, -2), to = (2, 2)\ndraw curve, %s\n",
                                 options),
                     "");
}

static bool has_dot(const View *view, int x, int y, Ink ink)
{
    static const unsigned bits[CELL_HEIGHT][CELL_WIDTH] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    const Glyph glyph = canvas_glyph(&view->canvas, x / CELL_WIDTH, y / CELL_HEIGHT);
    return x >= 0 && y >= 0 && glyph.ink == ink &&
           (glyph.code & bits[y % CELL_HEIGHT][x % CELL_WIDTH]);
}

static bool is_marked(const View *view, double x, double y, Ink ink)
{
    const Point at = point_rounded(camera_project(&view->scene->camera, (Vector){x, y, 0}));
    bool found = false;
    for (int i = 0; i < 9; i++)
        found |= has_dot(view, (int)at.x + i % 3 - 1, (int)at.y + i / 3 - 1, ink);
    return found;
}

/* The greatest distance, in dots, of a dot from the circle about `centre`. */
static double distance_from_circle(const View *view, Vector centre, double radius, Ink ink)
{
    const Camera *camera = &view->scene->camera;
    double worst = 0;
    for (int y = 0; y < 96; y++) {
        for (int x = 0; x < 160; x++) {
            const double reach = point_distance((Point){x, y}, camera_project(camera, centre));
            if (has_dot(view, x, y, ink))
                worst = fmax(worst, fabs(reach - radius * camera->scale));
        }
    }
    return worst;
}

TEST(a_curve_follows_parameters_and_the_state)
{
    View view = open_curve("at = (x + s, a*s^2), s = -a..1");
    assert_true(is_marked(&view, -1, 1, INK_FRAME) && is_marked(&view, 0.5, 0.25, INK_FRAME));
    edit(&view, "a=0.5");
    assert_true(is_marked(&view, 1, 0.5, INK_FRAME) && !is_marked(&view, -1, 0.5, INK_FRAME));
    view.row[1] = -1;
    redraw(&view);
    assert_true(is_marked(&view, 0, 0.5, INK_FRAME) && !is_marked(&view, 1, 0.5, INK_FRAME));
    view_close(&view);
}

TEST(a_curve_may_sweep_a_coordinate_or_the_time_in_either_order)
{
    const char *const same[] = {"at = p, x = -1..1", "x = x - 1..x + 1, at = p",
                                "at = (t, t^2), t = -1..1", "at = (p, p^2), p = -1.0..1.0"};
    View plain = open_curve("at = (s, s^2), s = -1..1");
    for (size_t i = 0; i < ARRAY_LENGTH(same); i++) {
        View view = open_curve(same[i]);
        assert_string_equal(picture_text(&view.canvas), picture_text(&plain.canvas));
        view_close(&view);
    }
    view_close(&plain);
}

TEST(a_curve_is_round_at_any_zoom_and_with_many_turns)
{
    for (int turns = 1; turns <= 64; turns *= 64) {
        View view = open_curve(test_format("at = (sin(s), 1 - cos(s)), s = 1..1 + %d*2*pi", turns));
        for (int zoom = 0; zoom < 5; zoom++) {
            assert_true(is_marked(&view, 0, 0, INK_FRAME));
            assert_true(distance_from_circle(&view, (Vector){0, 1, 0}, 1, INK_FRAME) < 1.3);
            scene_zoom(view.scene, 6);
            redraw(&view);
        }
        view_close(&view);
    }
}

TEST(a_curve_leaves_out_gaps_jumps_and_poles)
{
    View view = open_curve("at = (s, sqrt(s^2 - 1)), s = -1.9..2");
    assert_true(is_marked(&view, 1, 0, INK_FRAME) && is_marked(&view, -1, 0, INK_FRAME));
    assert_false(is_marked(&view, 0, 0, INK_FRAME));
    view_close(&view);
    view = open_curve("at = (s, floor(s)), s = -1.9..2");
    assert_true(is_marked(&view, 0.99, 0, INK_FRAME) && !is_marked(&view, 1, 0.5, INK_FRAME));
    view_close(&view);
    view = open_curve("at = (s, 0.1/s), s = -1.9..2");
    assert_true(is_marked(&view, 0.05, 2, INK_FRAME) && !is_marked(&view, 0, 0, INK_FRAME));
    view_close(&view);
}

TEST(a_curve_is_framed_whole_but_not_its_pole)
{
    View view = view_open("coord x = 0\nkinetic x'^2\ndraw curve, at = (s, s^4), s = -2..2", "");
    assert_true(is_marked(&view, 2, 16, INK_FRAME) && is_marked(&view, 0, 0, INK_FRAME));
    view_close(&view);
    view = view_open("coord x = 0\nkinetic x'^2\ndraw curve, at = (s, 1/s), s = -2..2.0001", "");
    assert_true(width_of(&view, INK_FRAME) > 10);
    view_close(&view);
}

static View open_orbit(const char *options)
{
    View view = view_open(test_format("param T = 1\nangle a = 0\nkinetic a'^2\ndraw view, from = "
                                      "(-2, -2), to = (2, 2)\ndraw trail, at = "
                                      "if(t < 1, 2, 1)*(cos(a), sin(a))%s\n",
                                      options),
                          "");
    view.frame.trail = true;
    return view;
}

/* At a radian a second, with a frame for every 100 rows. */
static void go_round(View *view, double from, double to, double interval)
{
    for (int i = 0; from + i * interval <= to; i++) {
        view->row[0] = view->row[1] = from + i * interval;
        (i % 100 ? scene_extend_trails : scene_observe)(view->scene, view->row);
    }
    redraw(view);
}

static bool passes(const View *view, double angle)
{
    bool found = false;
    for (int i = -2; i <= 2; i++)
        found |= is_marked(view, cos(angle + 0.05 * i), sin(angle + 0.05 * i), INK_TRAIL);
    return found;
}

TEST(a_trail_has_the_duration_of_the_model_or_of_the_user)
{
    View view = open_orbit(", duration = 2*T");
    go_round(&view, 1, 6, 0.01);
    assert_true(passes(&view, 4.2) && !passes(&view, 3.7));
    edit(&view, "T=2");
    assert_true(passes(&view, 2.2) && !passes(&view, 1.7));
    scene_set_trail_duration(view.scene, INFINITY);
    redraw(&view);
    assert_true(passes(&view, 1));
    go_round(&view, 3, 3, 1);
    assert_true(passes(&view, 2.8) && passes(&view, 1) && !passes(&view, 3.4));
    view_close(&view);
}

TEST(a_whole_trail_stays_round_and_keeps_its_start_in_a_long_run)
{
    View view = open_orbit(", duration = all");
    go_round(&view, 1, 8, 0.5);
    assert_true(distance_from_circle(&view, (Vector){0}, 1, INK_TRAIL) < 1.3);
    go_round(&view, 0, 3000, 0.05);
    for (int i = 0; i < 100; i++)
        assert_true(is_marked(&view, cos(i), sin(i), INK_TRAIL));
    assert_true(is_marked(&view, 2, 0, INK_TRAIL));
    assert_false(is_marked(&view, 0, 0, INK_TRAIL));
    view_close(&view);
}

TEST(a_model_may_have_its_own_all)
{
    View view = view_open("param all = 1\nangle a = 0\nkinetic a'^2\n"
                          "draw trail, at = (cos(a), sin(a)), duration = all\n",
                          "");
    view.frame.trail = true;
    go_round(&view, 0, 3, 0.01);
    assert_true(passes(&view, 2.2) && !passes(&view, 1.7));
    view_close(&view);
}

TEST(a_helix_is_framed_by_its_own_turns)
{
    View view = view_open("angle a = 0\nlet p = (cos(a), sin(a), -a/12)\nkinetic dot(p', p')\n"
                          "draw curve, at = p, a = 0..6*pi\ndraw bob, at = p\n",
                          "");
    assert_true(width_of(&view, INK_FRAME) > 40);
    view_close(&view);
}
