#include "support/random_graph.h"

#include <math.h>

#include "expr/calculus.h"
#include "support/test.h"

static Expr random_leaf(const RandomGraph *random, size_t finished, uint64_t *seed)
{
    const uint64_t kind = random_bits(seed) % 8;
    if (kind == 0)
        return expr_constant(random->graph, round(random_between(seed, -30, 30)) / 10);
    if (kind == 1 && finished)
        return random->results[random_bits(seed) % finished];
    return random->arguments[random_bits(seed) % RANDOM_ARGUMENTS];
}

/* Mostly arithmetic, as in real equations. */
static Expr random_expression(const RandomGraph *random, size_t finished, uint64_t *seed, int depth)
{
    if (depth == 0)
        return random_leaf(random, finished, seed);
    const uint64_t choices = random_bits(seed) % 2 ? OP_DIV - OP_ADD : OP_COUNT - OP_ADD;
    const Op op = (Op)(OP_ADD + random_bits(seed) % choices);
    Expr operands[3] = {0};
    for (size_t i = 0; i < op_arity(op); i++)
        operands[i] = random_expression(random, finished, seed, depth - 1);
    return expr_apply(random->graph, op, operands);
}

KernelSpec random_graph_build(RandomGraph *random, uint64_t *seed)
{
    random->graph = graph_create();
    for (size_t i = 0; i < RANDOM_ARGUMENTS; i++)
        random->arguments[i] = expr_symbol(random->graph, SYMBOL_PARAMETER, i);
    for (size_t i = 0; i < RANDOM_RESULTS; i++)
        random->results[i] = random_expression(random, i, seed, (int)(i % 4));
    return (KernelSpec){random->graph, random->arguments, RANDOM_ARGUMENTS, random->results,
                        RANDOM_RESULTS};
}

void random_graph_point(uint64_t *seed, double point[RANDOM_ARGUMENTS])
{
    for (size_t i = 0; i < RANDOM_ARGUMENTS; i++)
        point[i] = random_between(seed, -1, 1) * (double)(2 * i + 1);
}

void random_graph_check(const RandomGraph *random, const double *point, const double *results)
{
    for (size_t i = 0; i < RANDOM_RESULTS; i++) {
        const double expected = expr_evaluate(random->graph, random->results[i], point);
        if (!(results[i] == expected && !signbit(results[i]) == !signbit(expected)) &&
            !(isnan(results[i]) && isnan(expected)))
            fail_with("result %zu is %.17g, not %.17g", i, results[i], expected);
    }
}
