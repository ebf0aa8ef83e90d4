#include "expr/calculus.h"

#include <math.h>

#include "expr/sample.h"
#include "support/test.h"

static double central_difference(const Graph *graph, Expr expr, const double *point, double step)
{
    double above = expr_evaluate(graph, expr, (double[]){point[0] + step, point[1], point[2]});
    double below = expr_evaluate(graph, expr, (double[]){point[0] - step, point[1], point[2]});
    return (above - below) / (2 * step);
}

TEST(derivatives_match_finite_differences)
{
    uint64_t seed = 2;
    int compared = 0;
    Graph *graph = graph_create();
    for (int trial = 0; trial < 2000; trial++) {
        double point[SAMPLE_SYMBOLS];
        sample_point(&seed, point);
        Expr expr = sample_any_expression(graph, &seed, 4);
        for (int order = 1; order <= 2; order++) {
            double fine = central_difference(graph, expr, point, 1e-5);
            double coarse = central_difference(graph, expr, point, 2e-5);
            expr = expr_differentiate(graph, expr, sample_symbol(graph, 0));
            if (fabs(fine - coarse) > 1e-6 * fmax(1, fabs(fine)))
                continue; /* across a jump */
            assert_near(expr_evaluate(graph, expr, point), fine, 1e-6);
            compared++;
        }
    }
    assert_true(compared > 3950);
    graph_destroy(graph);
}

/* The derivative of that order by the first symbol, where it is 0 and the second is `second`. */
static double at_zero(Graph *graph, Expr expr, int order, double second)
{
    while (order--)
        expr = expr_differentiate(graph, expr, sample_symbol(graph, 0));
    return expr_evaluate(graph, expr, (double[]){0, second});
}

static Expr power(Graph *graph, Expr base, double exponent)
{
    return expr_binary(graph, OP_POW, base, expr_constant(graph, exponent));
}

TEST(norms_have_finite_derivatives_at_zero)
{
    Graph *graph = graph_create();
    Expr vector[] = {sample_symbol(graph, 0), sample_symbol(graph, 1)};
    for (size_t size = 1; size <= 2; size++) {
        Expr norm =
            expr_unary(graph, OP_SQRT, expr_add_dot(graph, EXPR_ZERO, vector, vector, size));
        assert_near(at_zero(graph, norm, 1, 0), 0, 0);
        assert_near(at_zero(graph, power(graph, norm, 2), 2, 0), 2, 0);
        assert_near(at_zero(graph, power(graph, norm, 3), 2, 0), 0, 0);
        assert_near(at_zero(graph, power(graph, norm, 2.5), 2, 0), 0, 0);
        assert_near(at_zero(graph, power(graph, power(graph, norm, 2), 1.5), 2, 0), 0, 0);
    }
    graph_destroy(graph);
}

TEST(powers_have_finite_derivatives_at_zero)
{
    Graph *graph = graph_create();
    Expr x = sample_symbol(graph, 0), p = sample_symbol(graph, 1);
    Expr x_to_p = expr_binary(graph, OP_POW, x, p);
    for (int exponent = 0; exponent <= 3; exponent++) {
        assert_near(at_zero(graph, x_to_p, 1, exponent), exponent == 1, 0);
        assert_near(at_zero(graph, x_to_p, 2, exponent), exponent == 2 ? 2 : 0, 0);
    }
    assert_near(expr_evaluate(graph, expr_differentiate(graph, x_to_p, p), (double[]){0, 2}), 0, 0);
    Expr exponent = expr_div(graph, EXPR_ONE, expr_add(graph, x, expr_constant(graph, 0.1)));
    assert_near(at_zero(graph, expr_binary(graph, OP_POW, x, exponent), 1, 0), 0, 0);
    assert_near(at_zero(graph, expr_binary(graph, OP_POW, x, exponent), 2, 0), 0, 0);
    graph_destroy(graph);
}

TEST(an_unused_arm_does_no_harm)
{
    Graph *graph = graph_create();
    Expr x = sample_symbol(graph, 0), depth = expr_sub(graph, x, EXPR_ONE);
    Expr inside = expr_binary(graph, OP_LESS, EXPR_ZERO, depth);
    Expr choice = expr_if(graph, inside, expr_unary(graph, OP_SQRT, depth), x);
    assert_near(at_zero(graph, choice, 1, 0), 1, 0);
    Expr hertz = power(graph, expr_binary(graph, OP_MAX, EXPR_ZERO, depth), 1.5);
    assert_near(at_zero(graph, hertz, 2, 0), 0, 0);
    graph_destroy(graph);
}

TEST(substitution_is_simultaneous_and_folds)
{
    Graph *graph = graph_create();
    Expr x = sample_symbol(graph, 0), y = sample_symbol(graph, 1);
    Expr exprs[] = {expr_sub(graph, x, y), EXPR_NONE, expr_mul(graph, x, y)};
    expr_substitute(graph, exprs, 3, (Expr[]){x, y}, (Expr[]){y, x}, 2, exprs);
    assert_int_equal(exprs[0], expr_sub(graph, y, x));
    assert_int_equal(exprs[1], EXPR_NONE);
    expr_substitute(graph, exprs, 3, &x, (Expr[]){EXPR_ZERO}, 1, exprs);
    assert_int_equal(exprs[0], y);
    assert_int_equal(exprs[2], EXPR_ZERO);
    graph_destroy(graph);
}

TEST(deep_shared_expressions_cost_their_size)
{
    enum { DEPTH = 50000 };
    Graph *graph = graph_create();
    Error error;
    Expr x = sample_symbol(graph, 0), expr = x;
    for (int i = 0; i < DEPTH; i++)
        expr = expr_sub(graph, expr, expr_unary(graph, OP_SIN, expr));
    assert_int_equal(expr_count_operations(graph, &expr, 1), 2 * DEPTH);
    assert_true(expr_depends_on(graph, expr, x));
    assert_false(expr_depends_on(graph, expr, sample_symbol(graph, 1)));
    assert_near(at_zero(graph, expr, 1, 0), 0, 0);
    assert_ok(graph_check(graph, &error), &error);
    graph_destroy(graph);
}
