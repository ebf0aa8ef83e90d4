/* What is drawn for a model without a `draw` statement. */
#include "base/array.h"
#include "draw/scenery.h"
#include "support/setups.h"

/* A letter for each bob, pivot, rod and string, in that order. */
static const char *shapes_of(const char *model)
{
    const ShapeKind kinds[] = {DRAW_BOB, DRAW_PIVOT, DRAW_ROD, DRAW_STRING};
    Setup *setup = test_setup(model, "");
    Figures figures;
    Error error;
    assert_ok(scenery_build(&figures, setup, &error), &error);
    const char *letters = figures.is_portrait ? "portrait" : "";
    for (size_t k = 0; k < ARRAY_LENGTH(kinds); k++) {
        for (size_t f = 0; f < figures.count; f++) {
            if (figures.all[f].kind == kinds[k])
                letters = test_format("%s%c", letters, shapes[kinds[k]].name[0]);
        }
    }
    figures_free(&figures);
    setup_destroy(setup);
    return letters;
}

#define POLAR "coord r = 1\nangle a = 0\n"
#define PLANE "coord x = 1\ncoord y = 0\n"

TEST(a_planet_has_a_sun_and_no_string)
{
    assert_string_equal(
        shapes_of(POLAR "let p = r*(cos(a), sin(a))\nkinetic dot(p', p')\npotential -1/r"), "bp");
    assert_string_equal(shapes_of(POLAR "kinetic 3*(r'^2 + r^2*a'^2)\npotential -1/r"), "bp");
    assert_string_equal(shapes_of(POLAR "kinetic r'^2 + a'^2\npotential r^2"), "portrait");
    assert_string_equal(shapes_of(POLAR "kinetic r'^2 + r^2*a'^2\npotential -r*cos(a)"),
                        "portrait");
}

TEST(a_vector_potential_or_a_force_is_no_particle)
{
    const char *const fields[] = {"1.5*(-y, x)", "(-y, x)", "(0, x)", "(-y, x)/(x^2 + y^2)"};
    for (size_t i = 0; i < ARRAY_LENGTH(fields); i++) {
        const char *rest = test_format("let v = (x', y')\nlet A = %s\nlet F = -3*(x, y)\n"
                                       "lagrangian dot(v, v)/2 + 2*dot(A, v)",
                                       fields[i]);
        assert_string_equal(shapes_of(test_format(PLANE "%s", rest)), "b");
        assert_string_equal(shapes_of(test_format(PLANE "let p = (x, y)\n%s", rest)), "b");
    }
    assert_string_equal(shapes_of("coord u = 1\ncoord w = 0\nlet A = (-w, u)\n"
                                  "lagrangian u'^2 + w'^2 + dot(A, (u', w'))"),
                        "portrait");
}

TEST(a_direction_is_no_particle_but_a_joint_is_shown)
{
    assert_string_equal(shapes_of("angle a = 1\nlet down = (sin(a), -cos(a))\nlet p = 3*down\n"
                                  "kinetic dot(p', p')"),
                        "bpr");
    assert_string_equal(shapes_of(PLANE "angle a = 0\nlet ahead = (cos(a), sin(a))\n"
                                        "let P = (x, y)\nlet C = P + ahead/3\n"
                                        "kinetic dot(C', C') + a'^2"),
                        "bbr");
}

TEST(lets_are_drawn_when_the_energy_is_written_out_by_hand)
{
    assert_string_equal(shapes_of("angle a = 1\nlet p = (sin(a), -cos(a))\nkinetic a'^2"), "bpr");
    assert_string_equal(shapes_of("coord x = 0\nangle a = 1\nlet cart = (x, 0)\n"
                                  "let p = cart + (sin(a), -cos(a))\n"
                                  "kinetic x'^2 + x'*a'*cos(a) + a'^2/2"),
                        "bbr");
}

TEST(a_distance_that_changes_has_no_link)
{
    assert_string_equal(shapes_of("coord x = 1\ncoord l = 2\nangle a = 0\nlet p = (x, 0)\n"
                                  "let q = p + l*(sin(a), -cos(a))\nkinetic x'^2 + dot(q', q')"),
                        "bb");
}
