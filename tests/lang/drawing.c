#include "parsed.h"

static const char *refusal_of_curve(const char *options)
{
    return refusal(test_format("coord x = 0\nkinetic x'^2\ndraw curve, %s\n", options));
}

TEST(a_faulty_curve_is_explained)
{
    assert_contains(refusal_of_curve("at = (s, s^2), from = 0, to = 1"),
                    "needs a variable and its range, as in draw curve, at = (s, s^2), s = -1..1");
    assert_contains(refusal_of_curve("at = (x, x^2), s = 0..1"), "does not depend on 's'");
    assert_contains(refusal_of_curve("at = s^2, s = 0..1"), "'at' must be a vector");
    assert_contains(refusal_of_curve("at = (s, 0), s = 0..s"), "unknown name 's'");
    assert_contains(refusal_of_curve("at = (s, 0), s = (0, 1)..1"), "'s' must be a scalar");
    assert_contains(refusal_of_curve("s = 0..1"), "needs the option 'at'");
    assert_contains(refusal_of_curve("at = (s, 0), s = 0..1\noutput y = s"), "unknown name 's'");
}

TEST(the_words_of_curves_are_free_as_names)
{
    const Description *description =
        parsed("param curve = 1\nparam range = 2\nparam all = 3\nparam dotted = 4\ncoord x = 0\n"
               "kinetic x'^2\ndraw curve, at = (s, curve*sum(i = 1..2, s^i)), s = range..all\n");
    const Value range = description->drawings[0].options[CURVE_OPTION_RANGE];
    assert_near(sample_value(description, range.component[0]), 2, 0);
    assert_near(sample_value(description, range.component[1]), 3, 0);
}
