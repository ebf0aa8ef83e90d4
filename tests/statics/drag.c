#include "statics/drag.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "support/setups.h"

static void drag_along(const char *model, const char *settings, const char *point,
                       Sightline pointer, double *coordinates)
{
    Error error;
    Setup *setup = test_setup(model, settings);
    const Let *let = setup->model->description.lets;
    while (strcmp(let->label.name, point) != 0)
        let++;
    Drag *drag = drag_create(setup, &(Handle){.at = &let->value}, &error);
    assert_ok(drag, &error);
    drag_solve(drag, test_start_row(setup), &pointer, coordinates);
    drag_destroy(drag);
    setup_destroy(setup);
}

static Sightline flat(double x, double y)
{
    return (Sightline){{x, y, 0}, {0, 0, 1}};
}

TEST(a_dragged_pendulum_points_at_the_pointer)
{
    double theta;
    drag_along("pendulum", "", "bob", flat(-3, -4), &theta);
    assert_near(theta, atan2(-3, 4), 1e-9);
    drag_along("pendulum", "theta=0", "bob", flat(0, 2), &theta);
    assert_near(fabs(theta), NUMBER_PI, 1e-9);
}

TEST(a_drag_keeps_whole_turns)
{
    double theta;
    drag_along("pendulum", "theta=20*pi+1", "bob", flat(1, 0), &theta);
    assert_near(theta, 20.5 * NUMBER_PI, 1e-9);
}

TEST(a_double_pendulum_reaches_any_point_in_range)
{
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        double radius = random_between(&seed, 0.1, 2.5), angle = random_between(&seed, -3, 3), q[2];
        drag_along("double", "", "bob2", flat(radius * cos(angle), radius * sin(angle)), q);
        assert_near(sin(q[0]) + sin(q[1]), fmin(radius, 2) * cos(angle), 1e-7);
        assert_near(-cos(q[0]) - cos(q[1]), fmin(radius, 2) * sin(angle), 1e-7);
    }
}

TEST(a_straight_chain_buckles_when_pushed_along_itself)
{
    double q[2];
    drag_along("double", "theta1=0 theta2=0", "bob2", flat(0, -1), q);
    assert_near(fabs(q[0]), NUMBER_PI / 3, 1e-7);
    assert_near(q[1], -q[0], 1e-7);
}

TEST(a_drag_leaves_other_coordinates_alone)
{
    double q[2];
    drag_along("cart-spring", "theta=0.3", "cart", flat(-0.5, 7), q);
    assert_near(q[0], -0.5, 1e-9);
    assert_near(q[1], 0.3, 0);
}

TEST(a_drag_in_3d_meets_the_line_of_sight)
{
    const double theta1 = 0.4, theta2 = 2, arm = 0.278, rod = 0.148;
    double bob[3] = {arm * cos(theta1) - rod * sin(theta2) * sin(theta1),
                     arm * sin(theta1) + rod * sin(theta2) * cos(theta1), -rod * cos(theta2)};
    double q[2];
    drag_along("furuta", "", "bob",
               (Sightline){{bob[0] + 0.8, bob[1], bob[2] + 0.6}, {0.8, 0, 0.6}}, q);
    assert_near(q[0], theta1, 1e-7);
    assert_near(q[1], theta2, 1e-7);
}

TEST(a_drag_stops_at_a_contact_and_slides_along_it)
{
    double q[2];
    drag_along("slack", "", "bob", flat(3, 4), q);
    assert_near(q[0], 0.6, 1e-8);
    assert_near(q[1], 0.8, 1e-8);
    assert_true(hypot(q[0], q[1]) <= 1 + 1e-15);
}

TEST(a_dragged_jack_stays_in_its_box)
{
    uint64_t seed = 2;
    for (int i = 0; i < 10; i++) {
        double q[6];
        drag_along("jack", "box_theta=0.3", "end1",
                   flat(random_between(&seed, -20, 20), random_between(&seed, -20, 20)), q);
        for (int tip = 0; tip < 4; tip++) {
            double x = q[0] + cos(q[2] + tip * NUMBER_PI / 2) - q[3];
            double y = q[1] + sin(q[2] + tip * NUMBER_PI / 2) - q[4];
            assert_true(fabs(x * cos(q[5]) + y * sin(q[5])) <= 5 + 1e-12);
            assert_true(fabs(y * cos(q[5]) - x * sin(q[5])) <= 5 + 1e-12);
        }
    }
}

TEST(a_jack_dragged_far_ends_at_the_wall_of_a_box_that_stays)
{
    for (int i = 0; i < 12; i++) {
        double q[6], y = 0.5 * i - 3;
        drag_along("jack", test_format("jack_theta=%d", i), "end1", flat(6 + 3 * i, y), q);
        assert_near(q[0] + cos(q[2]), 5, 1e-7);
        assert_near(q[1] + sin(q[2]), y, 1e-6);
        assert_true(q[3] == 0 && q[4] == 0 && q[5] == 0);
    }
}

TEST(a_pointer_that_is_not_finite_moves_nothing)
{
    double theta;
    drag_along("pendulum", "", "bob", flat(NAN, INFINITY), &theta);
    assert_near(theta, 1, 0);
}

TEST(a_dragged_four_bar_stays_closed_on_its_branch)
{
    uint64_t seed = 3;
    for (int i = 0; i < 20; i++) {
        double angle = NUMBER_PI / 2 + random_between(&seed, -3, 3), q[3];
        drag_along("four-bar", "", "B", flat(0.6 * cos(angle), 0.6 * sin(angle)), q);
        assert_near(q[0], angle, 1e-5);
        assert_near(0.4 * cos(q[0]) + cos(q[1]), 1.1 + 0.8 * cos(q[2]), 1e-12);
        assert_near(0.4 * sin(q[0]) + sin(q[1]), 0.8 * sin(q[2]), 1e-12);
        assert_true(sin(q[2] - q[1]) > 0);
    }
}

TEST(the_end_of_a_rope_follows_the_pointer_as_far_as_it_reaches)
{
    const double targets[][3] = {{0.3, -0.5, 1e-5}, {-0.4, -0.6, 1e-5}, {2, -1, 1e-3}};
    for (int k = 0; k < 3; k++) {
        const double *target = targets[k], beyond = fmax(0, hypot(target[0], target[1]) - 1);
        double q[2 + 40] = {0};
        drag_along("rope", "", "p20", flat(target[0], target[1]), q + 2);
        assert_near(hypot(q[40] - target[0], q[41] - target[1]), beyond, target[2]);
        for (int i = 0; i < 40; i += 2)
            assert_near(hypot(q[i + 2] - q[i], q[i + 3] - q[i + 1]), 0.05, 1e-12);
    }
}

TEST(a_linkage_is_not_dragged_through_a_contact)
{
    double q[2];
    drag_along("coord x = 1\ncoord y = 0\nlet bob = (x, y)\nkinetic dot(bob', bob')\n"
               "constraint norm(bob) = 1\ncontact y >= -0.6\n",
               "", "bob", flat(0.1, -2), q);
    assert_near(q[0], 0.8, 1e-6);
    assert_true(q[1] >= -0.6);
}
