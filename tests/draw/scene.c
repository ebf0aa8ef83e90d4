#include "draw/scene.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "models/catalogue.h"
#include "sim/sim.h"
#include "support/setups.h"
#include "view.h"

enum { MOST_COORDINATES = 64 };

static void advance(View *view, Sim *sim, double time)
{
    Error error;
    assert_ok(sim_advance(sim, time, SIZE_MAX, &error) == SIM_REACHED, &error);
    assert_ok(sim_read_row(sim, view->row, &error), &error);
    scene_observe(view->scene, view->row);
    redraw(view);
}

static void grab_at(View *view, Point at)
{
    assert_true(
        scene_grab(view->scene, view->row, (int)at.x / CELL_WIDTH, (int)at.y / CELL_HEIGHT));
}

static void drag_to(View *view, Point at)
{
    double coordinates[MOST_COORDINATES];
    assert_true(scene_drag(view->scene, view->row, (int)at.x / CELL_WIDTH, (int)at.y / CELL_HEIGHT,
                           coordinates));
    memcpy(view->row + 1, coordinates,
           view->setup->model->description.coordinate_count * sizeof(double));
    redraw(view);
}

TEST(a_pendulum_sweeps_a_round_circle_about_a_still_pivot)
{
    View view = view_open("pendulum", "theta=0");
    Point pivot = picture_centre(&view.canvas, INK_BODY);
    double length = bob_of(&view).y - pivot.y;
    assert_true(length > 0.8 * 48);
    for (int i = 0; i < 12; i++) {
        view.row[1] = i * 0.55;
        redraw(&view);
        Point expected = point_along(pivot, (Point){sin(view.row[1]), cos(view.row[1])}, length);
        assert_true(point_distance(bob_of(&view), expected) < 3);
    }
    view_close(&view);
}

static size_t body_cell_count(const Canvas *canvas)
{
    size_t count = (size_t)picture_cell_count(canvas, INK_BOB);
    for (size_t i = 0; i < INK_SERIES_COUNT; i++)
        count += (size_t)picture_cell_count(canvas, ink_series(i));
    return count;
}

TEST(every_model_stays_in_view_and_changes_few_cells)
{
    for (size_t m = 0; m < catalogue_count; m++) {
        Error error;
        View view = view_open(catalogue[m].name, "");
        Sim *sim = sim_create(view.setup, NULL, &error);
        assert_ok(sim, &error);
        uint32_t before[48 * 15] = {0};
        int changed = 0;
        view.frame.trail = true;
        canvas_reset(&view.canvas, 48, 15, GLYPHS_BRAILLE);
        for (int frame = 0; frame < 150; frame++) {
            advance(&view, sim, frame / 30.0);
            if (body_cell_count(&view.canvas) == 0)
                fail_with("%s has no body in frame %d", catalogue[m].name, frame);
            for (int cell = 0; cell < 48 * 15; cell++) {
                uint32_t code = canvas_glyph(&view.canvas, cell % 48, cell / 48).code;
                changed += frame > 0 && code != before[cell];
                before[cell] = code;
            }
        }
        /* A mechanism of many parts, all moving, may change a fifth of the picture. */
        const Description *description = &view.setup->model->description;
        const bool is_large = description->drawing_count > 16 || description->constraint_count > 0;
        if (changed > 150 * (is_large ? 48 * 15 / 5 : 80))
            fail_with("%s changes %d cells a frame", catalogue[m].name, changed / 150);
        sim_destroy(sim);
        view_close(&view);
    }
}

TEST(edits_of_mass_and_length_show)
{
    View view = view_open("pendulum", "theta=0");
    double width = width_of(&view, INK_BOB), depth = bob_of(&view).y - 48;
    edit(&view, "m=8");
    assert_near(width_of(&view, INK_BOB) / width, 2, 0.15);
    edit(&view, "l=0.5");
    assert_near((bob_of(&view).y - 48) / depth, 0.5, 0.06);
    edit(&view, "l=300");
    assert_true(bob_of(&view).y > 70);
    view_close(&view);
}

TEST(the_camera_follows_what_runs_away)
{
    static const char *const models[] = {"cartpole", "cart-spring"};
    for (size_t m = 0; m < ARRAY_LENGTH(models); m++) {
        View view = view_open(models[m], "theta=0");
        double size = width_of(&view, INK_BOB);
        for (int step = 0; step < 60; step++) {
            view.row[1] = pow(1.2, step);
            redraw(&view);
            assert_true(picture_cell_count(&view.canvas, INK_BOB) > 0);
        }
        assert_near(width_of(&view, INK_BOB), size, 0.3);
        view_close(&view);
    }
}

TEST(the_jack_looks_the_same_far_from_the_origin)
{
    View near = view_open("jack", "box_theta=0.3");
    View far = view_open("jack", "box_theta=0.3 jack_x=0.001 box_x=0.001");
    far.row[1] = far.row[4] = 26000;
    scene_forget(far.scene);
    redraw(&far);
    assert_string_equal(picture_text(&near.canvas), picture_text(&far.canvas));
    view_close(&near);
    view_close(&far);
}

TEST(the_camera_zooms_pans_and_resets)
{
    View view = view_open("pendulum", "theta=pi/2");
    Point start = bob_of(&view);
    scene_zoom(view.scene, 1);
    redraw(&view);
    Point closer = bob_of(&view);
    assert_true(closer.x > start.x + 4);
    scene_move_camera(view.scene, 1, 1);
    redraw(&view);
    assert_true(bob_of(&view).x < closer.x - 4 && bob_of(&view).y > closer.y + 4);
    scene_reset_camera(view.scene);
    redraw(&view);
    assert_near(point_distance(bob_of(&view), start), 0, 0);
    view_close(&view);
}

TEST(orbiting_is_turning_the_model_and_nearer_is_larger)
{
    View view = view_open("furuta", "theta2=pi theta1=-1");
    double near = width_of(&view, INK_BOB);
    Point start = bob_of(&view);
    scene_move_camera(view.scene, 18, 0);
    redraw(&view);
    assert_true(width_of(&view, INK_BOB) < 0.8 * near);
    view.row[1] += NUMBER_PI;
    redraw(&view);
    assert_near(point_distance(bob_of(&view), start), 0, 1);
    view_close(&view);
}

TEST(force_arrows_are_labelled_and_point_the_right_way)
{
    View view = view_open("double", "theta1=0 theta2=0");
    assert_int_equal(picture_cell_count(&view.canvas, INK_FORCE), 0);
    view.frame.forces = scene_has_forces(view.scene);
    scene_zoom(view.scene, -5);
    redraw(&view);
    const char *text = picture_text(&view.canvas);
    assert_contains(text, "rod");
    assert_true(strstr(text, "rod") < strstr(text, "weight"));
    assert_null(strstr(text, "tau"));
    view.row[columns_of(view.setup->model).inputs] = 1;
    redraw(&view);
    assert_contains(picture_text(&view.canvas), "tau1");
    view_close(&view);
}

TEST(a_trail_goes_back_with_the_time)
{
    View view = view_open("pendulum", "");
    view.frame.trail = true;
    for (int i = 0; i < 20; i++) {
        view.row[0] = view.row[1] = i / 10.0;
        scene_observe(view.scene, view.row);
    }
    redraw(&view);
    assert_true(width_of(&view, INK_TRAIL) > 35);
    view.row[0] = 0;
    scene_observe(view.scene, view.row);
    redraw(&view);
    assert_int_equal(picture_cell_count(&view.canvas, INK_TRAIL), 0);
    view_close(&view);
}

TEST(a_ghost_is_marked_once_it_has_parted)
{
    View view = view_open("pendulum", "");
    double *twin = test_start_row(view.setup);
    view.frame.ghosts = &(Ghost){twin, ink_series(1), 'E'};
    view.frame.ghost_count = 1;
    redraw(&view);
    assert_null(strchr(picture_text(&view.canvas), 'E'));
    twin[1] = -1;
    redraw(&view);
    assert_non_null(strchr(picture_text(&view.canvas), 'E'));
    assert_true(picture_centre(&view.canvas, ink_series(1)).x < 80 && bob_of(&view).x > 80);
    view_close(&view);
}

TEST(an_impact_flashes_at_the_tip_that_struck_and_fades)
{
    View view = view_open("jack", "r=3");
    const Point tips[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    for (size_t contact = 0; contact < 16; contact++) {
        scene_flash(view.scene, contact);
        redraw(&view);
        Point expected = point_along((Point){79.5, 47.5}, tips[contact / 4], 18);
        assert_true(point_distance(picture_centre(&view.canvas, INK_FLASH), expected) < 4);
        for (int frame = 0; frame < 10; frame++)
            scene_observe(view.scene, view.row);
    }
    redraw(&view);
    assert_int_equal(picture_cell_count(&view.canvas, INK_FLASH), 0);
    view_close(&view);
}

TEST(a_grabbed_bob_comes_to_the_pointer)
{
    static const char *const models[] = {"cart-spring", "spring-pendulum", "furuta", "ball",
                                         "spherical"};
    for (size_t m = 0; m < ARRAY_LENGTH(models); m++) {
        View view = view_open(models[m], "");
        Point start = bob_of(&view);
        view.row[1] -= 0.4;
        redraw(&view);
        assert_true(point_distance(bob_of(&view), start) > 5);
        grab_at(&view, bob_of(&view));
        drag_to(&view, start);
        assert_true(point_distance(bob_of(&view), start) < 4);
        scene_release(view.scene);
        assert_false(scene_drag(view.scene, view.row, 0, 0, view.row + 1));
        view_close(&view);
    }
}

TEST(a_box_is_taken_by_its_wall_without_a_jump)
{
    View view = view_open("jack", "");
    Point wall = {picture_bounds(&view.canvas, INK_BODY).low.x, 48};
    grab_at(&view, wall);
    drag_to(&view, wall);
    assert_near(view.row[4], 0, 1e-9);
    drag_to(&view, (Point){wall.x - 12, wall.y});
    assert_near(view.row[4], -2, 0.1);
    assert_near(view.row[1], 0, 0);
    view_close(&view);
}

TEST(without_draw_lines_points_at_a_fixed_distance_are_joined)
{
    const char *model = "coord x = 1\nangle a = 1\nlet p = (x, 0)\nlet q = p + (sin(a), -cos(a))\n"
                        "let v = q'\nkinetic x'^2 + dot(v, v)\n";
    View view = view_open(model, "a=pi/2");
    Rectangle rod = picture_bounds(&view.canvas, INK_ROD),
              bobs = picture_bounds(&view.canvas, INK_BOB);
    assert_true(rod.low.x > bobs.low.x && rod.high.x < bobs.high.x && rod.low.y == rod.high.y);
    assert_int_equal(picture_cell_count(&view.canvas, INK_BODY), 0); /* no pivot */
    view_close(&view);
}

TEST(a_spring_a_rod_and_a_bob_need_no_other_shapes)
{
    View view = view_open("param m = 1\ncoord x = 1\nangle a = 0\nlet cart = (x, 0)\n"
                          "let bob = cart + (sin(a), -cos(a))\nkinetic x'^2 + m*dot(bob', bob')\n"
                          "draw spring, from = (-3, 0), to = cart\n"
                          "draw rod, from = cart, to = bob\ndraw bob, at = bob, mass = m\n",
                          "");
    double rod = bob_of(&view).y - picture_centre(&view.canvas, INK_SPRING).y;
    assert_near(width_of(&view, INK_SPRING) / rod, 4, 0.05);
    view_close(&view);
}

TEST(a_lone_point_is_framed_at_its_own_scale)
{
    const char *model = "coord x = 0\ncoord y = 0\nlet p = (x, y)\nkinetic dot(p', p')\n";
    View planet = view_open(model, "x=1e11"), speck = view_open(model, "x_dot=1e-6");
    assert_int_equal(picture_cell_count(&planet.canvas, INK_ROD), 0);
    Point start = bob_of(&speck);
    speck.row[1] = 1e-7;
    redraw(&speck);
    assert_true(bob_of(&speck).x > start.x + 40);
    view_close(&planet);
    view_close(&speck);
}

TEST(without_vectors_the_scene_is_a_phase_portrait)
{
    View view = view_open("coord y = 1 [m]\nkinetic y'^2\n", "");
    assert_contains(picture_text(&view.canvas), "y [m]");
    assert_contains(picture_text(&view.canvas), "y_dot");
    assert_false(scene_grab(view.scene, view.row, 3, 3));
    view_close(&view);
}

TEST(a_scene_takes_up_another_model)
{
    Error error;
    View view = view_open("pendulum", ""), other = view_open("cart-spring", "");
    assert_ok(scene_update(view.scene, other.setup, &error), &error);
    view.frame.row = other.row;
    redraw(&view);
    assert_string_equal(picture_text(&view.canvas), picture_text(&other.canvas));
    view_close(&other);
    view_close(&view);
}

/* Every option of the shape is a coordinate. */
static const char *model_with(const Shape *shape, bool is_3d)
{
    const char *text = test_format("coord a = 1\ncoord b = 2\ncoord c = -1\ncoord d = 0.5\n"
                                   "kinetic a'^2 + b'^2 + c'^2 + d'^2\n"
                                   "draw bob, at = (0, 0%s)\ndraw %s",
                                   is_3d ? ", 0" : "", shape->name);
    for (int i = 0; shape->options[i].name; i++) {
        const ShapeOption *option = &shape->options[i];
        if (shape == &shapes[DRAW_BOX] && i >= BOX_OPTION_WIDTH && i <= BOX_OPTION_SIZE &&
            is_3d != (i == BOX_OPTION_SIZE))
            continue;
        if (option->kind == SHAPE_RANGE) {
            text = test_format("%s, a = c..d", text);
            continue;
        }
        const char *value = option->kind == SHAPE_WORD       ? option->words[is_3d]
                            : option->kind == SHAPE_ROTATION ? "turn(a, (b, c, d))"
                            : option->kind != SHAPE_VECTOR   ? (i % 2 ? "b" : "d")
                                                             : (i % 2 ? "(c, d)" : "(a, b)");
        text = test_format("%s, %s = %s", text, option->name, value);
    }
    return test_format("%s \"label\"\n", text);
}

static void draw_awkwardly(View *view, uint64_t *seed)
{
    double coordinates[MOST_COORDINATES];
    view->frame = (SceneFrame){view->row, &(Ghost){view->row, INK_SERIES, '1'}, 1, true, true};
    for (int i = 0; i < 40; i++) {
        for (size_t k = 0; k < columns_of(view->setup->model).count; k++)
            view->row[k] = random_awkward(seed);
        if (i % 4 == 0)
            scene_forget(view->scene);
        scene_zoom(view->scene, (int)random_between(seed, -12, 12));
        scene_move_camera(view->scene, i - 20, (int)random_between(seed, -9, 9));
        scene_flash(view->scene, (size_t)i);
        scene_observe(view->scene, view->row);
        canvas_reset(&view->canvas, i ? i % 23 : 500, i ? i % 9 : 200, (Glyphs)(i % GLYPHS_COUNT));
        redraw(view);
        if (i % 10 == 1 && scene_grab(view->scene, view->row, i, -i))
            assert_true(scene_drag(view->scene, view->row, -i, 1000 * i, coordinates));
        scene_release(view->scene);
    }
    scene_forget(view->scene);
    scene_reset_camera(view->scene);
    view->frame = (SceneFrame){.row = test_start_row(view->setup)};
    canvas_reset(&view->canvas, 80, 24, GLYPHS_BRAILLE);
    redraw(view);
}

TEST(scenes_take_any_numbers_at_any_size_and_recover)
{
    uint64_t seed = 8;
    for (size_t m = 0; m < catalogue_count + 2 * (size_t)DRAW_KIND_COUNT; m++) {
        size_t shape = m - catalogue_count;
        View view = view_open(m < catalogue_count ? catalogue[m].name
                                                  : model_with(&shapes[shape / 2], shape % 2),
                              "");
        const char *first = picture_text(&view.canvas);
        draw_awkwardly(&view, &seed);
        assert_string_equal(picture_text(&view.canvas), first);
        view_close(&view);
    }
}

static const char turned_shape[] =
    "angle a = 0\nkinetic a'^2\nlet R = turn(a, (0, 0, 1))\n"
    "draw view, from = (-3, -3), to = (3, 3)\ndraw %s, rotation = R\n";

TEST(a_rotation_turns_boxes_rings_and_rods)
{
    const char *const wide[] = {"box, at = (0, 0), size = (4, 1)",
                                "box, at = (0, 0), size = (4, 1, 2)",
                                "ring, at = (0, 0), radius = 2, axis = (0, 1, 0)",
                                "rod, from = (0, 0), to = (2, 0), style = thick"};
    for (size_t i = 0; i < ARRAY_LENGTH(wide); i++) {
        View view = view_open(test_format(turned_shape, wide[i]), "");
        const double width = width_of(&view, INK_BODY);
        view.row[1] = NUMBER_PI / 2;
        redraw(&view);
        const Rectangle bounds = picture_bounds(&view.canvas, INK_BODY);
        assert_near(bounds.high.y - bounds.low.y, width, 4);
        assert_true(width_of(&view, INK_BODY) < 0.4 * width);
        view_close(&view);
    }
}

TEST(a_turning_shape_is_dragged_by_its_edge)
{
    View view = view_open(test_format(turned_shape, "rod, from = (0, 0), to = (2, 0)"), "");
    const Rectangle rod = picture_bounds(&view.canvas, INK_ROD);
    grab_at(&view, rod.high);
    drag_to(&view, (Point){rod.low.x, 0});
    assert_near(view.row[1], NUMBER_PI / 2, 0.05);
    view_close(&view);
}

TEST(solids_hide_what_is_behind_them)
{
    const char *const solids[] = {"box, at = (0, 0, 0), size = (2, 2, 2)",
                                  "sphere, at = (0, 0, 0), radius = 1",
                                  "cone, from = (0, 0, 1), to = (0, 0, -1), radius = 1"};
    for (size_t i = 0; i < ARRAY_LENGTH(solids); i++) {
        View view = view_open(test_format("coord x = -0.3\nkinetic x'^2\ndraw %s\n"
                                          "draw bob, at = (x, -x, 0), radius = 0.05, colour = 3\n",
                                          solids[i]),
                              "");
        assert_int_equal(picture_cell_count(&view.canvas, ink_series(2)), 0);
        view.row[1] = 1;
        redraw(&view);
        assert_true(picture_cell_count(&view.canvas, ink_series(2)) > 0);
        view_close(&view);
    }
}

TEST(a_constraint_without_a_column_gets_a_rod_and_an_arrow_along_it)
{
    View view =
        view_open("coord x = 0.6\ncoord y = -0.8\nlet bob = (x, y)\nkinetic dot(bob', bob')/2\n"
                  "potential y\nconstraint norm(bob) = 1\n",
                  "");
    const Point bob = bob_of(&view);
    assert_true(picture_cell_count(&view.canvas, INK_ROD) > 10);
    view.frame.forces = true;
    redraw(&view);
    const Point arrow = point_minus(picture_centre(&view.canvas, INK_FORCE), bob);
    assert_near(atan2(-arrow.y, arrow.x), atan2(0.8, -0.6), 0.15);
    view_close(&view);
}

TEST(many_bobs_take_different_colours)
{
    View view = view_open("fput", "");
    for (size_t i = 0; i < INK_SERIES_COUNT; i++)
        assert_true(picture_cell_count(&view.canvas, ink_series(i)) > 0);
    view_close(&view);
}

/* Bowled at 3 m/s, it rolls from t = 2 v/(7 mu g) = 0.87 s. */
TEST(a_row_tells_whether_a_contact_sticks_or_slides)
{
    const char *const settings[] = {"y=0.15 x_dot=3 phi_dot=0 mu=0.1 width=20",
                                    "y=0.15 mu=0 width=20", "y=9"};
    for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
        Error error;
        View view = view_open("backspin", settings[i]);
        Sim *sim = sim_create(view.setup, NULL, &error);
        assert_ok(sim, &error);
        advance(&view, sim, 0.87);
        assert_int_equal(scene_touch(view.scene, 0), i == 0 ? TOUCH_SLIDING : TOUCH_NONE);
        advance(&view, sim, 0.88);
        assert_int_equal(scene_touch(view.scene, 0), i == 0 ? TOUCH_STUCK : TOUCH_NONE);
        assert_int_equal(strchr(picture_text(&view.canvas), 'x') != NULL, i == 0);
        sim_destroy(sim);
        view_close(&view);
    }
}
