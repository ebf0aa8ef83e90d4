/* Counts, loops, indexed names, sums, and lets with arguments. */
#include <string.h>

#include "base/array.h"
#include "lang/parsed.h"

TEST(an_index_builds_a_name)
{
    const Description *model = parsed("count N = 2\n"
                                      "for i = 1..N\n"
                                      "  for j = i..N\n"
                                      "    coord x[i, 5*j] = 0 [m]\n"
                                      "  end\n"
                                      "  for j = 1..0\n"
                                      "    nonsense that is never read\n"
                                      "  end\n"
                                      "end\n");
    assert_int_equal(model->coordinate_count, 3);
    assert_string_equal(model->variables[1].label.name, "x1_10");
    assert_string_equal(model->variables[1].label.unit, "m");
    assert_near(sample_text(model, "x[N, 10]' + x1_5"), 12 + 1, 0);
    assert_string_equal(description_plain_name("x[1, 10]'", 9).text, "x1_10_dot");
}

TEST(a_bracket_after_a_declared_name_is_a_unit_unless_it_has_a_family)
{
    const Description *model = parsed("param m = 2\nparam l = 3\nparam l[1] = 5\ncoord x = 0\n"
                                      "output a = m[1]\noutput b = l[1]\noutput c = l[m]\n"
                                      "contact x >= 0, force = F[N]\n");
    static const double values[] = {2, 5, 3};
    static const char *const units[] = {"1", "", "m", "N"};
    for (size_t i = 0; i < ARRAY_LENGTH(values); i++)
        assert_near(sample_value(model, model->outputs[i].value), values[i], 0);
    for (size_t i = 0; i < ARRAY_LENGTH(units); i++)
        assert_string_equal(model->outputs[i].label.unit, units[i]);
    assert_string_equal(model->outputs[3].label.name, "F");
}

TEST(sums_nest_add_vectors_and_may_be_empty)
{
    assert_near(sample_text(NULL, "sum(i = 1..10, i^2)"), 385, 0);
    assert_near(sample_text(NULL, "sum(i = -1..3, sum(j = 1..i, j))"), 1 + 3 + 6, 0);
    assert_near(sample_text(NULL, "sum(i = 1..3, (i, 2*i)).y"), 12, 0);
    assert_near(sample_text(NULL, "((1, 2) + sum(i = 1..0, (i, i))).y"), 2, 0);
    assert_near(sample_text(NULL, "1 + sum(i = 1..0, absent[i])"), 1, 0);
}

TEST(a_let_takes_any_values_and_sees_the_indices_around_it)
{
    const Description *model = parsed("coord x = 0\ncoord y = 0\n"
                                      "let T(m, x) = m*dot(x', x')/2  [J]\n"
                                      "let sum(a, b) = a + b\n"
                                      "for i = 2..3\n  let f[i](u) = u^i\nend\n");
    assert_near(sample_text(model, "T(4, (x, y))"), 2 * (100 + 121), 0);
    assert_near(sample_text(model, "sum(f[2](y), f3(y))"), 4 + 8, 0);
}

TEST(no_new_word_is_reserved)
{
    static const char *const words[] = {"count",      "for",         "end",       "sum",
                                        "constraint", "turn",        "spin",      "slip",
                                        "inverse",    "orientation", "tangential"};
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
        const char *word = words[i];
        const Description *model = parsed(test_format(
            "coord %s = 1\nstart %s' = 2\ngoal %s = 3\npreset p, %s = 4\noutput o = (\n%s*2)[m]\n",
            word, word, word, word, word));
        assert_near(sample_value(model, model->outputs[0].value), 2, 0);
        assert_near(sample_value(model, model->variables[1].start), 2, 0);
        model = parsed(test_format("param %s = 3\ncoord x = %s[m]\n", word, word));
        assert_near(sample_value(model, model->variables[0].start), 3, 0);
    }
}

TEST(mistakes_in_families_name_the_place_and_the_indices)
{
    static const struct {
        const char *text, *message;
    } mistakes[] = {
        {"for i = 1..2\nfor j = 1..2\npotential y[i + j]\nend\nend",
         "7:11: y[4] is out of range: those declared so far are y[1] to y[3] (where i = 2, j = 2)\n"
         "    potential y[i + j]\n"},
        {"potential y[1 - 2]", "5:13: the index -1 is out of range"},
        {"potential y[1/2]", "must be a whole number, but this is 0.5"},
        {"for i = 1..2\npotential y1*m[i]\nend", "unknown name 'm1', written m[1]"},
        {"let f(a) = a [m] + 1\npotential f(1)", "expected the end of the line, not '+'"},
        {"coord z[] = 0", "expected a value"},
        {"potential y [1]", "'y' needs an index"},
        {"for i = 1..m\nend", "declare a size with 'count', not 'param'"},
        {"for i = 1..2\nfor j = 1..2\nend", "5:1: this 'for' has no 'end'"},
        {"end", "this 'end' has no 'for'"},
        {"for i = 1..2\nfor i = 1..2\nend\nend", "already the index of a loop"},
        {"for m = 1..2\nend", "'m' is already defined"},
        {"for i = 1..2\ncoord z = 0\nend",
         "already defined, as a coordinate on line 6 (where i = 2)"},
        {"for i = 1..1e9\nend", "over the limit of 4000000 bytes"},
        {"potential sum(i = 1..1e9, m)", "over the limit of 4000000 bytes"},
        {"for i = 4..3000\ncoord y[i] = 0\nend", "the limit is 2000 (where i = 2001)"},
        {"count N = 1.5", "N must be a whole number from 0, not 1.5"},
        {"count N = m", "but no parameter"},
        {"let f(a) = a*b\npotential f(1)", "5:14: unknown name 'b' (in f, called on line 6)"},
        {"let f(a) = f(a)\npotential f(1)", "cannot call itself"},
        {"let f(a, b) = a\npotential f(1)", "'f' takes 2 arguments, not 1"},
        {"let f(a) = a'\npotential f(y1')", "6:11: an energy cannot depend on an acceleration"}};
    for (size_t i = 0; i < ARRAY_LENGTH(mistakes); i++)
        assert_contains(refusal(test_format("param m = 1\nfor i = 1..3\ncoord y[i] = 0\nend\n%s",
                                            mistakes[i].text)),
                        mistakes[i].message);
    assert_contains(refusal("state s = 0\nrate s = 1\noutput e = energy"), "has no energy");
    assert_contains(refusal("state s = 0\nrate s = 1\nkinetic s^2"), "no coordinates");
}
