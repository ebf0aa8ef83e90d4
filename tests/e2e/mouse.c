/* The mouse, under xterm-256color with no tmux in between. */
#include <math.h>

#include "support/terminal.h"

static const Spot in_scene = {24, 6};

TEST(a_dragged_bob_is_let_go_from_rest_and_sets_the_start)
{
    screen_open("pendulum");
    mouse_report(0, in_scene, true);
    see("held");
    mouse_report(32, (Spot){2, 7}, true);
    see_value("theta", -120, -60);
    see_value("theta_dot", 0, 0);
    screen_settle();
    see("running");
    type(" r");
    see("paused  t 0.00 s");
    see_value("theta", -120, -60);
    screen_quit();
}

TEST(a_users_model_can_be_dragged)
{
    test_write_file("bead.model", "coord s = 0\nlet bead = (s, s^2)\n"
                                  "kinetic dot(bead', bead')/2\npotential bead.y\n");
    screen_open("bead.model --paused");
    mouse_drag(in_scene, (Spot){40, 3});
    see_value("s", 0.05, 100);
    screen_quit();
}

TEST(the_jack_cannot_be_dragged_through_a_wall)
{
    screen_open("jack --paused");
    mouse_drag((Spot){24, 8}, (Spot){47, 8});
    see_value("jack_x", 3, 100);
    screen_settle();
    double x = see_value("jack_x", 3, 100) - see_value("box_x", -100, 100);
    double y = see_value("jack_y", -100, 100) - see_value("box_y", -100, 100);
    /* The farthest that the hub can be is in a corner, with two tips on each wall. */
    const double half_side = 5, display_rounding = 0.15;
    assert_true(hypot(x, y) <= sqrt(2) * half_side - 1 + display_rounding);
    screen_quit();
}

TEST(rows_and_the_key_bar_take_clicks_and_the_wheel)
{
    screen_open("--paused");
    Spot row = spot_of("stiffness");
    mouse_click(row);
    see("▸ k stiffness");
    mouse_report(64, row, true);
    see_value("k", 6.5, 6.5);
    mouse_report(65, spot_of("cart mass"), true);
    see("▸*M cart mass");
    see_value("M", 0.9, 0.9);
    mouse_click(spot_of("tab model"));
    see(" pendulum  paused");
    type("m");
    mouse_click(spot_of("coupled"));
    see("▸ coupled");
    mouse_report(64, spot_of("Try:"), true);
    see("▸ spring-pendulum");
    mouse_click(spot_of("coupled"));
    see("▸ coupled");
    mouse_click(spot_of("coupled"));
    see(" coupled  paused");
    screen_settle();
    mouse_click(spot_of("q quit"));
    assert_int_equal(screen_await_exit(), 0);
    screen_assert_clean();
}

TEST(the_wheel_zooms_the_scene)
{
    screen_open("--paused");
    screen_settle();
    const char *before = screen_text();
    mouse_report(64, in_scene, true);
    screen_settle();
    assert_string_not_equal(screen_text(), before);
    see_value("M", 1, 1);
    screen_quit();
}

TEST(the_mouse_can_be_left_to_the_terminal)
{
    assert_true(screen_open("")->reports_mouse);
    assert_false(screen_open("--no-mouse")->reports_mouse);
    screen_quit();
}
