#include <math.h>

#include "base/array.h"
#include "base/number.h"
#include "lang/parsed.h"

typedef struct {
    const char *text;
    double value;
} Case;

static void check_cases(const Description *description, const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        test_near(sample_text(description, cases[i].text), cases[i].value, 1e-14, cases[i].text,
                  __FILE__, __LINE__);
}

TEST(operators_bind_as_in_mathematics)
{
    const Case cases[] = {{"1 + 2*3", 7},
                          {"1 - 2 - 3", -4},
                          {"8/4/2", 1},
                          {"1/2*6", 3},
                          {"-2^2", -4},
                          {"(-2)^2", 4},
                          {"2^-1", 0.5},
                          {"2^3^2", 512},
                          {"2**3", 8},
                          {"2^-1*4", 2},
                          {"2*-3", -6},
                          {"--2", 2},
                          {"+2", 2},
                          {"1 < 2", 1},
                          {"2 < 2", 0},
                          {"2 <= 2", 1},
                          {"2 > 2", 0},
                          {"3 > 2", 1},
                          {"2 >= 2", 1},
                          {"1 >= 2", 0},
                          {"1 + 1 < 3", 1},
                          {"1 < 2 or 1 < 0 and 1 < 0", 1},
                          {"(1 < 2 or 1 < 0) and 1 < 0", 0},
                          {"5*(t < 1)", 5}};
    check_cases(NULL, cases, ARRAY_LENGTH(cases));
}

TEST(numbers_take_every_usual_form)
{
    const Case cases[] = {{".5", 0.5},
                          {"2.", 2},
                          {"3e-3", 0.003},
                          {"1E+2", 100},
                          {"2.e1", 20},
                          {"30deg", NUMBER_PI / 6},
                          {"30 deg", NUMBER_PI / 6},
                          {"1e1deg", NUMBER_PI / 18},
                          {"1e2-1", 99},
                          {"pi", NUMBER_PI}};
    check_cases(NULL, cases, ARRAY_LENGTH(cases));
    assert_true(sample_text(NULL, "180deg") == NUMBER_PI);
}

TEST(every_function_computes_what_its_name_says)
{
    const Case cases[] = {{"sin(t)", sin(0.25)},
                          {"cos(t)", cos(0.25)},
                          {"tan(t)", tan(0.25)},
                          {"asin(t)", asin(0.25)},
                          {"acos(t)", acos(0.25)},
                          {"atan(t)", atan(0.25)},
                          {"atan2(t, -1)", atan2(0.25, -1)},
                          {"sinh(t)", sinh(0.25)},
                          {"cosh(t)", cosh(0.25)},
                          {"tanh(t)", tanh(0.25)},
                          {"exp(t)", exp(0.25)},
                          {"log(t)", log(0.25)},
                          {"sqrt(t)", 0.5},
                          {"abs(-t)", 0.25},
                          {"sign(-t)", -1},
                          {"sign(0)", 0},
                          {"min(t, 1)", 0.25},
                          {"max(t, 1)", 1},
                          {"floor(-t)", -1},
                          {"mod(-t, 1)", 0.75},
                          {"wrap(2*pi + t)", 0.25},
                          {"wrap(-pi)", NUMBER_PI},
                          {"clamp(t, 1, 2)", 1},
                          {"clamp(t, -2, -1)", -1},
                          {"clamp(t, 0, 1)", 0.25},
                          {"if(t < 1, 2, sqrt(-t))", 2},
                          {"if(t > 1, 1/0, 3)", 3}};
    check_cases(NULL, cases, ARRAY_LENGTH(cases));
}

TEST(vectors_have_their_algebra)
{
    const Case cases[] = {
        {"((1, 2) + 2*(3, 4)).y", 10},        {"(-(1, 2, 3)/2).z", -1.5},
        {"dot((1, 2, 3), (4, 5, 6))", 32},    {"norm((3, 4))", 5},
        {"cross((1, 2), (3, 4))", -2},        {"cross((1, 2, 3), (4, 5, 7)).x", -1},
        {"cross((1, 2, 3), (4, 5, 7)).y", 5}, {"cross((1, 2, 3), (4, 5, 7)).z", -3},
        {"rotate((1, 2), pi/2).x", -2},       {"rotate((1, 2), pi/2).y", 1},
        {"rotate((1, 2, 3), 1).z", 3},        {"if(t > 1, (1, 2), (3, 4)).y", 4}};
    check_cases(NULL, cases, ARRAY_LENGTH(cases));
}

TEST(a_prime_is_the_total_time_derivative)
{
    const Description *description =
        parsed("param l = 3\n coord x = 0\n angle q = 0\n input V = 0\n"
               "state i = 0\n rate i = V - 2*i\n"
               "let bob = (x + l*sin(q), t^2)\n");
    const Case cases[] = {{"x'", 10},
                          {"q_dot", 11},
                          {"x''", 100},
                          {"x_dot'", 100},
                          {"l'", 0},
                          {"t'", 1},
                          {"x'^2", 100},
                          {"-x'", -10},
                          {"(x*q)'", 10 * 2 + 11},
                          {"sin(q)'", 11 * cos(2)},
                          {"i'", 6},
                          {"bob'.y", 0.5},
                          {"bob.y''", 2},
                          {"bob''.x", 100 + 3 * (101 * cos(2) - 121 * sin(2))}};
    check_cases(description, cases, ARRAY_LENGTH(cases));
    assert_near(sample_text(NULL, "(t^3)'"), 3.0 / 16, 1e-15);
}

TEST(a_model_may_reuse_the_names_of_functions_and_statements)
{
    const Description *description =
        parsed("param floor = -1.5\n param rate = 2\n param min = 3, min = 0\n coord x = 0\n"
               "let r_dot = x'");
    assert_near(sample_text(description, "floor(floor)*rate + min(min, r_dot)"), -1, 0);
}

static const char *expression_refusal(const char *text, ExpressionUse use)
{
    const Description *description = parsed("param m = 1\n coord x = 0\n input F = 0");
    Graph *graph = graph_fork(description->graph);
    Expr expr;
    Error error;
    assert_false(description_parse_expression(description, graph, text, use, &expr, &error));
    graph_destroy(graph);
    for (const char *at = error.message; *at; at++)
        assert_true((unsigned char)*at >= ' ');
    return test_format("%s", error.message);
}

TEST(the_command_line_gets_one_line_errors)
{
    assert_contains(expression_refusal("x", USE_CONSTANT), "cannot depend on a coordinate ('x')");
    assert_contains(expression_refusal("sin(t)", USE_CONSTANT), "cannot depend on time");
    assert_contains(expression_refusal("F + 1", USE_INPUT), "cannot depend on an input");
    assert_contains(expression_refusal("x''", USE_INPUT), "cannot depend on an acceleration");
    assert_contains(expression_refusal("energy", USE_INPUT), "cannot depend on the energy");
    assert_contains(expression_refusal("", USE_CONSTANT), "expected a value");
    assert_contains(expression_refusal("nan", USE_CONSTANT), "finite number");
    assert_contains(expression_refusal("1/0", USE_CONSTANT), "finite number");
    assert_contains(expression_refusal("9,81", USE_CONSTANT), "write 9.81");
    assert_contains(expression_refusal("1\n2", USE_CONSTANT), "missing '*'");
    assert_contains(expression_refusal("1\033[2J", USE_CONSTANT), "control character");
    assert_contains(expression_refusal("x == 1", USE_COLUMN), "compare with <");
}
