#include "expr/simplify.h"

#include <math.h>

#include "base/array.h"
#include "expr/calculus.h"
#include "expr/polynomial.h"
#include "expr/sample.h"
#include "support/test.h"

static Expr expanded(Graph *graph, size_t written, Expr expr)
{
    Expander expander = {.algebra.graph = graph, .written = written};
    Polynomial polynomial;
    Expr result = polynomial_expand(&expander, expr, &polynomial)
                      ? polynomial_lower(&expander, polynomial)
                      : 0;
    expander_free(&expander);
    return result;
}

static void check_random_expansions(const Op *ops, size_t op_count, int depth)
{
    uint64_t seed = 3;
    int compared = 0;
    for (int trial = 0; trial < 1500; trial++) {
        Graph *graph = graph_create();
        double point[SAMPLE_SYMBOLS];
        sample_point(&seed, point);
        Expr expr = ops ? sample_expression(graph, &seed, ops, op_count, depth)
                        : sample_any_expression(graph, &seed, depth);
        double expected = expr_evaluate(graph, expr, point);
        /* As coordinates, the symbols are factored out as well. */
        Expr fixed[] = {sample_symbol(graph, 0), sample_symbol(graph, 1)};
        Expr varying[] = {expr_symbol(graph, SYMBOL_COORDINATE, 0),
                          expr_symbol(graph, SYMBOL_COORDINATE, 1)};
        expr_substitute(graph, &expr, 1, fixed, varying, 2, &expr);
        expr = expanded(graph, trial % 2 ? graph_size(graph) : 0, expr);
        expr_substitute(graph, &expr, 1, varying, fixed, 2, &expr);
        if (expr != EXPR_NONE) {
            assert_near(expr_evaluate(graph, expr, point), expected, 1e-10);
            compared++;
        }
        graph_destroy(graph);
    }
    assert_true(compared > 1480);
}

TEST(expansion_keeps_the_value_of_any_expression)
{
    check_random_expansions(NULL, 0, 4);
}

TEST(expansion_keeps_the_value_of_trigonometric_polynomials)
{
    static const Op ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_MUL, OP_MUL, OP_SIN, OP_COS, OP_DIV};
    check_random_expansions(ops, ARRAY_LENGTH(ops), 5);
}

/* Sums of products of sines and cosines of a few related angles, so that many terms combine. */
TEST(expansion_keeps_the_value_of_products_of_related_angles)
{
    uint64_t seed = 4;
    Graph *graph = graph_create();
    Expr a = sample_symbol(graph, 0), b = sample_symbol(graph, 1), c = sample_symbol(graph, 2);
    Expr angles[] = {a, b, c, expr_sub(graph, b, a), expr_add(graph, a, c), expr_sub(graph, b, c)};
    for (int trial = 0; trial < 500; trial++) {
        Expr sum = EXPR_ZERO;
        for (int term = 0; term < 3; term++) {
            Expr product = EXPR_ONE;
            for (uint64_t factors = 1 + random_bits(&seed) % 6; factors; factors--) {
                Op op = random_bits(&seed) % 2 ? OP_SIN : OP_COS;
                Expr angle = angles[random_bits(&seed) % (size_t)(1 + trial % 6)];
                product = expr_mul(graph, product, expr_unary(graph, op, angle));
            }
            sum = expr_sub(graph, product, sum);
        }
        double point[SAMPLE_SYMBOLS];
        sample_point(&seed, point);
        assert_near(expr_evaluate(graph, expanded(graph, 0, sum), point),
                    expr_evaluate(graph, sum, point), 1e-13);
    }
    graph_destroy(graph);
}

TEST(identities_give_the_textbook_forms)
{
    Graph *graph = graph_create();
    Expr a = expr_symbol(graph, SYMBOL_COORDINATE, 0), b = expr_symbol(graph, SYMBOL_COORDINATE, 1);
    Expr sin_a = expr_unary(graph, OP_SIN, a), cos_a = expr_unary(graph, OP_COS, a);
    Expr sin_b = expr_unary(graph, OP_SIN, b), cos_b = expr_unary(graph, OP_COS, b);
    Expr sines = expr_mul(graph, sin_a, sin_a), cosines = expr_mul(graph, cos_a, cos_a);
    Expr mixed = expr_mul(graph, cos_a, cos_b);
    assert_int_equal(expanded(graph, 0, expr_add(graph, sines, cosines)), EXPR_ONE);
    assert_int_equal(expanded(graph, 0, sines), sines);
    assert_int_equal(expanded(graph, 0, expr_sub(graph, EXPR_ONE, sines)), cosines);
    assert_int_equal(expanded(graph, 0, mixed), mixed);
    assert_int_equal(expanded(graph, 0, expr_add(graph, mixed, expr_mul(graph, sin_a, sin_b))),
                     expr_unary(graph, OP_COS, expr_sub(graph, a, b)));
    graph_destroy(graph);
}

TEST(a_small_constant_beside_a_squared_sine_keeps_every_bit)
{
    static const double cases[][2] = {{1e-12, 1}, {3e-14, 0.7}, {1e-6, 1e7 / 3}};
    Graph *graph = graph_create();
    const Expr sine = expr_unary(graph, OP_SIN, sample_symbol(graph, 0));
    const double origin[SAMPLE_SYMBOLS] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const Expr scaled = expr_mul(graph, expr_constant(graph, cases[i][1]), sine);
        const Expr sum =
            expr_add(graph, expr_constant(graph, cases[i][0]), expr_mul(graph, scaled, sine));
        const Expr third = expr_binary(graph, OP_DIV, sum, expr_constant(graph, 3));
        assert_true(expr_evaluate(graph, expanded(graph, 0, sum), origin) == cases[i][0]);
        assert_near(3 * expr_evaluate(graph, expanded(graph, 0, third), origin) / cases[i][0], 1,
                    1e-15);
    }
    graph_destroy(graph);
}

TEST(what_is_too_large_stays_as_it_is)
{
    Graph *graph = graph_create();
    Error error;
    Expr x = expr_symbol(graph, SYMBOL_VELOCITY, 0), expr = x;
    for (int i = 0; i < 200; i++)
        expr = expr_add(graph, expr_mul(graph, expr, expr), x);
    Expr result = expr;
    expr_simplify(graph, 0, &result, 1);
    assert_int_equal(result, expr);
    assert_ok(graph_check(graph, &error), &error);
    graph_destroy(graph);
}
