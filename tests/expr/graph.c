#include <math.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "expr/sample.h"
#include "support/test.h"

TEST(equal_expressions_are_one_node)
{
    Graph *graph = graph_create();
    Expr x = sample_symbol(graph, 0), y = sample_symbol(graph, 1);
    assert_int_equal(expr_add(graph, x, y), expr_add(graph, y, x));
    assert_int_equal(expr_mul(graph, expr_neg(graph, x), y),
                     expr_mul(graph, x, expr_neg(graph, y)));
    assert_int_equal(expr_binary(graph, OP_POW, x, expr_constant(graph, 2)), expr_mul(graph, x, x));
    assert_int_equal(expr_sub(graph, x, x), EXPR_ZERO);
    assert_int_equal(expr_mul(graph, EXPR_ZERO, x), EXPR_ZERO);
    assert_int_equal(expr_if(graph, EXPR_ZERO, x, y), y);
    assert_int_not_equal(expr_div(graph, x, x), EXPR_ONE);
    assert_true(isnan(expr_evaluate(graph, expr_div(graph, EXPR_ZERO, EXPR_ZERO), NULL)));
    graph_destroy(graph);
}

TEST(operands_are_ordered_whatever_was_built_first)
{
    Op first[2];
    for (int order = 0; order < 2; order++) {
        Graph *graph = graph_create();
        Expr a = expr_unary(graph, order ? OP_SIN : OP_COS, sample_symbol(graph, 0));
        Expr b = expr_unary(graph, order ? OP_COS : OP_SIN, sample_symbol(graph, 0));
        first[order] = graph_node(graph, graph_node(graph, expr_mul(graph, a, b)).operand[0]).op;
        graph_destroy(graph);
    }
    assert_int_equal(first[0], first[1]);
}

/* Each builder must agree with the operation's definition, whatever it folds. */
TEST(folding_keeps_values)
{
    uint64_t seed = 1;
    Graph *graph = graph_create();
    for (int trial = 0; trial < 20000; trial++) {
        double point[SAMPLE_SYMBOLS], values[3];
        sample_point(&seed, point);
        Op op = (Op)(OP_ADD + random_bits(&seed) % (OP_LESS_EQUAL - OP_ADD + 1));
        Expr operands[3];
        for (size_t i = 0; i < 3; i++) {
            operands[i] = sample_any_expression(graph, &seed, 1);
            values[i] = expr_evaluate(graph, operands[i], point);
        }
        double expected = op_evaluate(op, values[0], values[1], values[2]);
        if (isfinite(expected) && values[0] != 0 && values[1] != 0)
            assert_near(expr_evaluate(graph, expr_apply(graph, op, operands), point), expected,
                        1e-14);
    }
    graph_destroy(graph);
}

TEST(operations_follow_the_manual)
{
    assert_near(op_evaluate(OP_MOD, -1, 3, 0), 2, 0);
    assert_near(op_evaluate(OP_MOD, 1, -3, 0), -2, 0);
    assert_near(op_evaluate(OP_WRAP, -NUMBER_PI, 0, 0), NUMBER_PI, 0);
    assert_near(op_evaluate(OP_WRAP, 7, 0, 0), 7 - 2 * NUMBER_PI, 1e-15);
    assert_near(op_evaluate(OP_SIGN, 0, 0, 0), 0, 0);
    assert_near(op_evaluate(OP_IF, 0, NAN, 4), 4, 0);
    assert_true(isnan(op_evaluate(OP_MIN, NAN, 1, 0)) && isnan(op_evaluate(OP_MAX, 1, NAN, 0)));
}

TEST(a_fork_shares_its_base_and_grows_alone)
{
    Graph *base = graph_create();
    Expr x = sample_symbol(base, 0), sine = expr_unary(base, OP_SIN, x);
    size_t size = graph_size(base);
    Graph *fork = graph_fork(base);
    assert_int_equal(expr_unary(fork, OP_SIN, x), sine);
    Expr sum = expr_add(fork, sine, x);
    assert_int_equal(sum, size);
    assert_int_equal(graph_size(base), size);
    assert_near(expr_evaluate(fork, sum, (double[]){2}), sin(2) + 2, 1e-15);
    graph_destroy(fork);
    graph_destroy(base);
}

TEST(the_node_limit_is_reported)
{
    Graph *graph = graph_create();
    Error error;
    Expr x = sample_symbol(graph, 0), expr = x;
    while (graph_size(graph) < GRAPH_MAX_NODES)
        expr = expr_unary(graph, OP_TANH, expr);
    assert_ok(graph_check(graph, &error), &error);
    assert_true(expr_unary(graph, OP_TANH, expr) < GRAPH_MAX_NODES);
    assert_true(expr_differentiate(graph, expr, x) < GRAPH_MAX_NODES);
    assert_false(graph_check(graph, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, "2000000");
    graph_destroy(graph);
}

/* Operands are ordered by rank, so a tie would leave their order to chance. */
TEST(no_two_operations_share_a_rank)
{
    for (size_t i = 0; i < OP_COUNT; i++)
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(op_traits[i].rank, op_traits[k].rank);
}

TEST(the_traits_agree_with_the_values)
{
    const double a = 0.7, b = 0.3, step = 1e-3;
    for (Op op = 0; op < OP_COUNT; op++) {
        if (op_traits[op].form == FORM_LEAF)
            continue;
        const double value = op_evaluate(op, a, b, 0);
        if (op_traits[op].commutes)
            assert_true(value == op_evaluate(op, b, a, 0));
        if (op_is_condition(op))
            assert_true(value == 0 || value == 1);
        const bool is_flat = value == op_evaluate(op, a + step, b - 2 * step, 0);
        assert_int_equal(is_flat, op_traits[op].piecewise == PIECEWISE_STEP);
    }
}
