#include <math.h>

#include "base/array.h"
#include "lang/parsed.h"

/* The angles are 1, 2 and 3, and their rates are 10, 11 and 12. */
static const char angles[] = "angle a = 0\nangle b = 0\nangle c = 0\ninput u = 0\n"
                             "let E = turn(a, (0, 0, 1))*turn(b, (1, 0, 0))*turn(c, (0, 0, 2))\n"
                             "let A = inverse(turn(a*b, (c, sin(a), t)))*E*turn(c, (b, 1, -a))\n"
                             "let v = (0.3, -0.7, 1.1)\n";

TEST(turns_are_right_handed_and_the_right_factor_acts_first)
{
    assert_near(sample_text(NULL, "(turn(90deg, (0, 0, 1))*(1, 0, 0)).y"), 1, 1e-15);
    assert_near(sample_text(NULL, "(turn(120deg, (1, 1, 1))*(0, 1, 0)).z"), 1, 1e-15);
    assert_near(sample_text(NULL, "(turn(90deg, (1, 0, 0))*turn(90deg, (0, 0, 1))*(1, 0, 0)).z"), 1,
                1e-15);
    assert_near(sample_text(parsed(angles), "norm(inverse(A)*A*v - v)"), 0, 1e-14);
}

TEST(the_spin_of_eulers_angles_is_the_textbooks)
{
    const Description *model = parsed(angles);
    assert_near(sample_text(model, "spin(E).x"), 10 * sin(2) * sin(3) + 11 * cos(3), 1e-14);
    assert_near(sample_text(model, "spin(E).y"), 10 * sin(2) * cos(3) - 11 * sin(3), 1e-14);
    assert_near(sample_text(model, "spin(E).z"), 10 * cos(2) + 12, 1e-14);
}

TEST(a_spin_gives_the_rate_of_every_vector_in_the_body)
{
    assert_near(sample_text(parsed(angles), "norm((A*v)' - A*cross(spin(A), v))"), 0, 1e-12);
}

TEST(an_orientation_starts_as_the_quaternion_of_its_turn)
{
    const Description *model =
        parsed("orientation R = turn(90deg, (0, 0, 1))*turn(90deg, (1, 0, 0))\n"
               "start spin(R) = (0, 0, 4)\n");
    static const double start[] = {0.5, 0.5, 0.5, 0.5, -1, 1, -1, 1};
    for (size_t i = 0; i < ARRAY_LENGTH(start); i++) {
        assert_near(sample_value(model, model->variables[i].start), start[i], 1e-15);
        assert_near(sample_value(model, model->variables[i].goal), i == 0, 0);
    }
    assert_string_equal(model->variables[7].label.name, "R_z_dot");
    assert_true(model->constraints[model->orientations[0].constraint].is_unit_length);
    model = parsed(
        "orientation R = turn(0, (0, 0, 1))\ngoal R = turn(pi, (0, 1, 0)), spin(R) = (0, 2, 0)");
    assert_near(sample_value(model, model->variables[2].goal), 1, 1e-15);
    assert_near(sample_value(model, model->variables[4].goal), -1, 1e-15);
}

TEST(a_torque_acts_on_each_angle_along_its_axis)
{
    const Description *model = parsed(test_format("%sforce E = v", angles));
    assert_near(sample_value(model, model->forces[0]), 1.1, 1e-14);
    assert_near(sample_value(model, model->forces[1]), 0.3 * cos(1) - 0.7 * sin(1), 1e-14);
    assert_near(sample_value(model, model->forces[2]),
                sin(2) * (0.3 * sin(1) + 0.7 * cos(1)) + 1.1 * cos(2), 1e-14);
}

TEST(misused_rotations_get_advice)
{
    static const struct {
        const char *line, *advice;
    } mistakes[] = {{"let B = E + E", "a rotation multiplies a rotation or a 3-vector"},
                    {"let B = v*E", "on its right"},
                    {"let B = 2*E", "on its right"},
                    {"let B = E*(1, 0)", "3-vector"},
                    {"let B = E^-1", "inverse(R) undoes one"},
                    {"let B = -E", "inverse(R) undoes one"},
                    {"let B = E'", "its angular velocity is spin(R)"},
                    {"let B = E.x", "its x axis is R*(1, 0, 0)"},
                    {"let B = norm(E)", "needs a vector here, not a rotation"},
                    {"let B = if(a, E, E)", "not a rotation"},
                    {"let B = spin(v)", "needs a rotation here, not a vector"},
                    {"let B = turn(a, (0, 1))", "in a plane, use rotate"},
                    {"let B = turn(a, (0, 0, 0))", "cannot be the zero vector"},
                    {"let B = spin(turn(u, v))", "has no spin"},
                    {"kinetic E", "this is a rotation"},
                    {"constraint E = A", "line up an axis"},
                    {"force E = 1", "a torque on 'E' must be a vector of 3"},
                    {"orientation R = (1, 0, 0)", "expected a rotation"},
                    {"start spin(E) = v", "needs an orientation"},
                    {"draw bob, at = E", "but this is a rotation"},
                    {"draw box, at = v", "'width' or 'size'"}};
    for (size_t i = 0; i < ARRAY_LENGTH(mistakes); i++)
        assert_contains(refusal(test_format("%s%s", angles, mistakes[i].line)), mistakes[i].advice);
}
