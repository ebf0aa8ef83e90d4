#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "lang/limits.h"
#include "lang/parsed.h"

static const char preamble[] = "param m = 1\nparam g = 9.81\ncoord x = 0\nangle theta = 1\n"
                               "input F = 0\nlet bob = (x, -cos(theta))\n";

/* Each is line 7 of a model, with the column that the caret must point at. */
static const struct {
    const char *line;
    unsigned column;
    const char *advice;
} mistakes[] = {
    {"kinetic thta'^2", 9, "unknown name 'thta'; did you mean 'theta'?"},
    {"potential mg*x", 11, "the product 'm*g'"},
    {"potential k*x\nparam k = 1", 11, "before it is declared, on line 8"},
    {"potential 2x", 12, "a product is written 2*x"},
    {"potential m g", 13, "a product is written m*g"},
    {"potential m(x + 1)", 12, "a product is written m*(...)"},
    {"param l = 2 m", 13, "a unit goes in [square brackets]"},
    {"potential sin x", 11, "write sin(x)"},
    {"potential ln(x)", 11, "did you mean 'log'?"},
    {"potential sqr(x)", 11, "did you mean 'sqrt'?"},
    {"potential atan2(x)", 11, "takes 2 arguments, not 1"},
    {"potential m*g*bob", 11, "must be a scalar, but this is a vector"},
    {"kinetic m*bob'^2/2", 15, "dot(v, v)"},
    {"kinetic bob'*bob'", 13, "use dot(u, v)"},
    {"let p = bob + 1", 13, "a scalar and a vector"},
    {"let p = bob + (1, 2, 3)", 13, "2 and 3 components"},
    {"let p = dot(bob, (1, 2, 3))", 18, "equal sizes"},
    {"let p = norm(x)", 14, "needs a vector"},
    {"let p = bob.z", 13, "the components .x and .y"},
    {"let p = m.g", 10, "has no components"},
    {"let p = [x, 0]", 9, "square brackets hold a unit"},
    {"kinetic m*x''^2", 13, "an energy cannot depend on an acceleration"},
    {"kinetic dot(bob'', bob')", 17, "an energy cannot depend on an acceleration"},
    {"potential -F*x", 12, "cannot depend on an input ('F'); apply the input with 'force'"},
    {"output j = x'''", 14, "no third derivatives"},
    {"output j = F'", 12, "an input can jump"},
    {"force x = -m*x''", 16, "inertia belongs in 'kinetic'"},
    {"potential m*(x + sin(theta)\nkinetic x'^2", 13, "this '(' is never closed"},
    {"potential m*x)", 14, "has no '(' to close"},
    {"potential m*x +\n g", 16, "only while a bracket is open"},
    {"+ m*x", 1, "only while a bracket is open"},
    {"param k = 1 [N/m", 13, "never closed"},
    {"title \"Oops", 7, "never closed"},
    {"title 'Oops'", 7, "double quotes"},
    {"param m = 2", 7, "already defined, as a parameter on line 1"},
    {"let x_dot = 2", 5, "already defined, as a velocity on line 3"},
    {"param t = 2", 7, "reserved for time"},
    {"output energy = 2", 8, "reserved for a column"},
    {"param l = 0,25", 12, "write 0.25"},
    {"potential 0,5*x^2", 12, "write 0.5"},
    {"potential (0,5*x)^2", 18, "decimal comma"},
    {"potential sin(0,5)", 11, "decimal comma"},
    {"param l = 1.2.3", 11, "one decimal point"},
    {"param l = 1e999", 11, "too large"},
    {"param l = sqrt(-1)", 11, "finite number"},
    {"param l = x", 11, "cannot depend on a coordinate"},
    {"param l = 1, abov = 0", 14, "did you mean 'above'?"},
    {"param l = 1, min = 0, min = 1", 23, "given twice"},
    {"param l = 1;", 12, "one statement a line"},
    {"// a note", 1, "a comment starts with '#'"},
    {"angle phi = 30 [deg]", 13, "write 30deg"},
    {"kinetc x'^2", 1, "did you mean 'kinetic'?"},
    {"l = 1", 1, "'param l = ...'"},
    {"kinetic T = x'^2", 9, "takes no name"},
    {"start x = 1", 7, "'start' is for a velocity"},
    {"start x' = 1, x_dot = 2", 15, "already has a 'start'"},
    {"rate x = 1", 6, "needs a first-order state, but 'x' is a coordinate"},
    {"state i = 0", 7, "has no rate"},
    {"force bob = F", 13, "a vector of 2 components"},
    {"force m = F", 7, "needs a coordinate, a point or a rotation"},
    {"roll x' = theta'", 1, "is a 'constraint'"},
    {"constraint x'' = 1", 14, "cannot depend on an acceleration; integrate it once"},
    {"constraint norm(bob') = 1", 12, "linear in the velocities"},
    {"constraint x' + sign(theta') = 1", 12, "linear in the velocities"},
    {"constraint x = F", 16, "an input can jump"},
    {"constraint x >= 0", 14, "write 'contact'"},
    {"constraint bob = 0", 16, "the zero vector is (0, 0)"},
    {"constraint m = 1", 12, "must depend on a coordinate"},
    {"constraint x = theta = 0", 22, "one equality"},
    {"contact x >= 0, friction = 0.3", 9, "needs both a coefficient and the velocity"},
    {"contact x >= 0, friction = -1, slip = theta'", 9, "cannot be negative"},
    {"contact x >= 0, friction = 1, slip = theta", 38, "a slip is the velocity"},
    {"contact x >= 0, friction = 1, slip = abs(theta')", 38, "linear in the velocities"},
    {"contact norm(bob) = 1", 19, "write 'constraint'"},
    {"contact x' = theta'", 10, "write rolling as a 'constraint'"},
    {"contact 0 <= x <= 1", 16, "one inequality"},
    {"contact m >= 0", 9, "must depend on a coordinate"},
    {"contact x >= 0, restitution = 2", 9, "from 0 to 1"},
    {"output a = 0 < x < 1", 18, "cannot be chained"},
    {"friction x, static = 1", 10, "needs a coefficient and a load"},
    {"friction x, static = 1, load = abs(x'')", 32, "linear in the accelerations"},
    {"friction x, static = 1, load = sign(x'')", 32, "linear in the accelerations"},
    {"pump F = x''", 12, "a pump cannot depend on an acceleration"},
    {"pump F = work", 6, "cannot depend on the work"},
    {"preset p, m = 1, m = 2", 18, "sets 'm' twice"},
    {"preset p, m = t", 15, "cannot depend on time"},
    {"draw sprng, from = bob", 6, "did you mean 'spring'?"},
    {"draw rod, from = bob", 6, "needs the option 'to'"},
    {"draw bob, at = x", 16, "must be a vector"},
    {"draw rod, from = bob, to = bob, style = 3", 41, "one of thin, thick"},
    {"draw arrow, at = bob, force = bob''\ncontact x >= -1", 31, "draw the output"},
};

TEST(common_mistakes_get_a_message_that_teaches)
{
    for (size_t i = 0; i < ARRAY_LENGTH(mistakes); i++) {
        const char *message = refusal(test_format("%s%s\n", preamble, mistakes[i].line));
        assert_contains(message, mistakes[i].advice);
        assert_contains(message, test_format("bad.model:7:%u: ", mistakes[i].column));
    }
}

TEST(mistakes_that_span_lines_are_caught)
{
    assert_contains(refusal(""), "no coordinates");
    assert_contains(
        refusal("coord x = 0\ncontact x >= 0, force = N\nfriction x, static = 1, load = N^2"),
        "linear in");
    assert_contains(refusal("coord x = 0\nkinetic x'^2\nlagrangian x"), "not both");
    assert_contains(refusal("coord x = 0\nlagrangian x'^2\npotential x"), "not both");
    assert_contains(refusal("coord x = 0\noutput a = kinetic\nlagrangian x'^2"), ":2:12: a 'lagr");
    assert_contains(refusal("coord x = 0\nlagrangian x'^2\noutput a = potential"),
                    ":3:12: a 'lagr");
    assert_contains(refusal("state i = 0\nlet a = i'\nrate i = 1"), "'rate' line first");
    assert_contains(refusal("param x_dot = 1\ncoord x = 0"), "'x_dot' is already defined");
    assert_contains(refusal("coord x = 0\ninput F = 0\nlet e = F*x\npotential e"), "input ('e')");
    assert_contains(refusal("coord x = 0\nlet p = (x', 0)\nforce p = (1, 0)"), "a velocity ('p')");
}

TEST(an_error_shows_the_line_and_a_caret_under_the_character)
{
    assert_string_equal(refusal("angle θ = 1\r\nkinetic\tθ'^2 + 2θ\r\n"),
                        "bad.model:2:17: missing '*': a product is written 2*θ\n"
                        "    kinetic θ'^2 + 2θ\n"
                        "                    ^");
}

static const char *repeated(const char *head, const char *piece, size_t count, const char *tail)
{
    Text text = {0};
    text_append(&text, head);
    for (size_t i = 0; i < count; i++)
        for (const char *at = piece; *at; at++) {
            if (*at == '@' || *at == '$')
                text_format(&text, "%zu", i + (*at == '$'));
            else
                text_append_span(&text, at, 1);
        }
    text_append(&text, tail);
    return test_keep(text.data);
}

TEST(a_long_line_is_shown_around_the_fault)
{
    const char *message = refusal(repeated("param a = 1", " + 1", 2000, " + oops + 1"));
    const char *line = strchr(message, '\n'), *caret_line = strrchr(message, '\n');
    assert_int_equal(strstr(line, "oops") - line, strchr(caret_line, '^') - caret_line);
}

TEST(limits_are_refused_by_name)
{
    assert_contains(refusal(repeated("", "# padding ", MODEL_MAX_BYTES / 10 + 1, "")), "too large");
    assert_contains(refusal(repeated("param a = ", "(", 100000, "1")), "limit of 200 deep");
    assert_contains(refusal(repeated("param a = ", "-", 100000, "1")), "limit of 200 deep");
    assert_contains(refusal(repeated("param a = ", "2^", 100000, "1")), "limit of 200 deep");
    assert_contains(refusal(repeated("param ", "a", 65, " = 1")), "limit of 64 bytes");
    assert_contains(refusal(repeated("", "coord x@ = 0\n", 2001, "")),
                    "coordinates: the limit is 2000");
    assert_contains(refusal(repeated("", "state x@ = 0\n", 2001, "")), "states: the limit is 2000");
    assert_contains(refusal(repeated("", "param x@ = 0\n", 1001, "")), "the limit is 1000");
    assert_int_equal(parsed(repeated("", "coord x@ = 0\n", 2000, ""))->coordinate_count, 2000);
    parsed(
        repeated(repeated("coord x = ", "(", MODEL_MAX_NESTING, "1"), ")", MODEL_MAX_NESTING, ""));
}

TEST(endless_derivatives_are_refused)
{
    const char *lets = repeated("coord a0 = 0\n", "let a$ = sin(a@) + cos(a@) + t\n", 5000,
                                "let p = (a5000, 0)\n");
    assert_contains(refusal(repeated(lets, "force p = (1, 1)\n", 127, "")), "too many derivatives");
}

TEST(lets_that_double_at_each_line_stay_small)
{
    const Description *model = parsed(
        repeated("coord a0 = 0\n", "let a$ = sin(a@)*cos(a@) + a@\n", 200, "output b = a200''"));
    assert_true(graph_size(model->graph) < 20000);
}
