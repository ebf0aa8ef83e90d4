#include "statics/equilibrium.h"

#include <math.h>

#include "support/setups.h"

static bool find_rest(const char *model, const char *settings, double *coordinates, Error *error)
{
    Setup *setup = test_setup(model, settings);
    bool found = equilibrium_downhill(setup, test_start_row(setup), coordinates, error);
    setup_destroy(setup);
    return found;
}

static void assert_rests_at(const char *model, const char *settings, size_t count,
                            const double *expected)
{
    Error error;
    double q[6];
    assert_ok(find_rest(model, settings, q, &error), &error);
    for (size_t i = 0; i < count; i++)
        assert_near(q[i], expected[i], expected[i] == 0 ? 0 : 1e-10);
}

TEST(pendulums_rest_exactly_hanging)
{
    const double zeros[3] = {0};
    assert_rests_at("pendulum", "theta=40", 1, zeros);
    assert_rests_at("pendulum", "theta=pi", 1, zeros);
    assert_rests_at("double", "theta1=pi theta2=0", 2, zeros);
    assert_rests_at("triple", "", 3, zeros);
    assert_rests_at("cart-spring", "x=30 theta=-3 k=1e4 m=1e-3", 2, zeros);
}

TEST(a_spring_rests_stretched_by_the_weight)
{
    assert_rests_at("spring-pendulum", "m=2", 2, (double[]){0, 2 * 9.81 / 30});
}

TEST(steady_forces_move_the_rest_and_timed_ones_do_not)
{
    assert_rests_at("pendulum", "tau=9.81/2", 1, (double[]){asin(0.5)});
    assert_rests_at("pendulum", "tau=cos(t)", 1, (double[]){0});
    assert_rests_at("cartpole", "F=3-2*x-x_dot", 2, (double[]){1.5, 0});
    assert_rests_at("coord x = 0\nkinetic x'^2/2\nforce x = 8 - x^3\n", "", 1, (double[]){2});
    assert_rests_at("coord x = 0\nkinetic x'^2/2\nforce x = 1\ncontact x <= 3\n", "", 1,
                    (double[]){3});
    Error error;
    double q[2];
    assert_false(find_rest("cartpole", "F=1", q, &error));
    assert_false(find_rest("pendulum", "tau=10", q, &error));
}

TEST(a_rest_where_the_coordinates_are_singular_is_just_missed)
{
    Error error;
    double q[2];
    assert_ok(find_rest("spherical", "phi=1", q, &error), &error);
    assert_true(q[0] > 0 && q[0] < 1e-8);
    assert_near(q[1], 1, 0);
}

TEST(a_coordinate_that_the_potential_ignores_stays)
{
    assert_rests_at("cartpole", "x=7", 2, (double[]){7, 0});
    assert_rests_at("furuta", "theta1=1", 2, (double[]){1, 0});
    assert_rests_at("jack", "jack_x=2 box_theta=1", 6, (double[]){2, 0, 0, 0, 0, 1});
}

TEST(rest_is_in_the_nearest_valley)
{
    const char wells[] = "coord x = 0\nkinetic x'^2/2\npotential (x^2 - 4)^2\n";
    assert_rests_at(wells, "x=-0.5", 1, (double[]){-2});
    assert_rests_at(wells, "x=9", 1, (double[]){2});
    assert_rests_at("hoop", "", 1, (double[]){acos(9.81 / 16)});
}

TEST(rest_is_found_at_any_scale)
{
    Error error;
    double r;
    assert_ok(find_rest("coord r = 1.5e-10\nkinetic r'^2\n"
                        "potential 1e-18*(1 - exp(-2e10*(r - 1.2e-10)))^2\n",
                        "", &r, &error),
              &error);
    assert_near(r * 1e10, 1.2, 1e-10);
    assert_rests_at("coord r = 1e15\nkinetic r'^2\npotential 1e30/r^2 - 1e15/r\n", "", 1,
                    (double[]){2e15});
}

TEST(a_torsion_spring_keeps_its_turns)
{
    assert_rests_at("angle a = 0\nkinetic a'^2/2\npotential (a - 10)^2\n", "", 1, (double[]){10});
}

TEST(contacts_hold_a_body_up)
{
    assert_rests_at("ball", "", 2, (double[]){0, -0.8});
    assert_rests_at("slack", "x=0.5 y=0.5", 2, (double[]){0, -1});
}

TEST(an_endless_fall_has_no_rest)
{
    Error error;
    double y;
    assert_false(find_rest("coord y = 0\nkinetic y'^2/2\npotential 9.81*y\n", "", &y, &error));
    assert_contains(error.message, "no minimum");
}

static const char *linkage(const char *name)
{
    return test_read_file(
        test_source_path(test_format("tests/fixtures/constraint/%s.model", name)));
}

TEST(a_rest_keeps_to_the_constraints)
{
    const double down = -asin(1);
    assert_rests_at(linkage("bob"), "", 2, (double[]){0, -0.8});
    assert_rests_at(linkage("double-fourbar"), "a1=-0.5 a2=-0.5 a3=-0.5", 5,
                    (double[]){down, down, down, 0, 0});
    Error error;
    double q[40];
    assert_ok(find_rest(linkage("rope"), "", q, &error), &error);
    for (size_t i = 0; i < 20; i++) {
        assert_near(q[2 * i], 0, 1e-9);
        assert_near(q[2 * i + 1], -(double)(i + 1) / 20, 1e-9);
    }
}
