#include <math.h>

#include "kernel/compiler.h"
#include "kernel/interval.h"
#include "support/random_graph.h"
#include "support/test.h"

TEST(bytecode_gives_the_bits_of_plain_evaluation)
{
    for (uint64_t round = 0, seed = 1; round < 20; round++) {
        RandomGraph random;
        Error error;
        const KernelSpec spec = random_graph_build(&random, &seed);
        Kernel *kernel = kernel_build(&spec, &error);
        assert_ok(kernel, &error);
        for (int i = 0; i < 5; i++) {
            double point[RANDOM_ARGUMENTS], results[RANDOM_RESULTS];
            random_graph_point(&seed, point);
            kernel_run(kernel, point, results);
            random_graph_check(&random, point, results);
        }
        kernel_destroy(kernel);
        graph_destroy(random.graph);
    }
}

TEST(a_symbol_that_is_no_argument_is_refused)
{
    Graph *graph = graph_create();
    const Expr result = expr_unary(graph, OP_SIN, expr_symbol(graph, SYMBOL_TIME, 0));
    Error error;
    assert_null(kernel_build(&(KernelSpec){graph, NULL, 0, &result, 1}, &error));
    assert_contains(error.message, "no value");
    graph_destroy(graph);
}

static uint64_t three_runs(const Program *program)
{
    (void)program;
    return 3;
}

static void answer_two(const double *arguments, double *results, const KernelCalls *calls)
{
    (void)arguments;
    (void)calls;
    results[0] = 2;
}

static int releases;

static bool compile_stand_in(const Program *program, KernelCode *code)
{
    (void)program;
    *code = (KernelCode){answer_two, NULL};
    return true;
}

static void count_release(const KernelCode *code)
{
    releases += code->run == answer_two;
}

TEST(a_kernel_turns_native_when_its_compiler_says)
{
    static const KernelCompiler compiler = {three_runs, compile_stand_in, count_release};
    Graph *graph = graph_create();
    Error error;
    Kernel *kernel = kernel_build(&(KernelSpec){graph, NULL, 0, &(Expr){EXPR_ONE}, 1}, &error);
    assert_ok(kernel, &error);
    kernel_use_compiler(kernel, &compiler);
    for (int run = 0; run < 6; run++) {
        double result;
        kernel_run(kernel, NULL, &result);
        assert_true(result == (run < 3 ? 1 : 2));
    }
    kernel_destroy(kernel);
    assert_int_equal(releases, 1);
    graph_destroy(graph);
}

static Interval random_interval(uint64_t *seed)
{
    const double low = (double)(random_bits(seed) % 33) / 4 - 4;
    return (Interval){low,
                      low + (random_bits(seed) % 3 ? pow(10, random_between(seed, -2, 1)) : 0)};
}

TEST(intervals_hold_every_value_of_every_operation)
{
    uint64_t seed = 2;
    for (int round = 0; round < 2000; round++)
        for (Op op = OP_ADD; op < OP_COUNT; op++) {
            Interval given[3];
            double point[3];
            for (size_t i = 0; i < 3; i++) {
                given[i] = random_interval(&seed);
                point[i] = random_between(&seed, given[i].low, given[i].high);
            }
            const Interval bounds = interval_apply(op, given[0], given[1], given[2]);
            const double value = op_evaluate(op, point[0], point[1], point[2]);
            if (isfinite(value) && !(value >= bounds.low && value <= bounds.high))
                fail_with("%s of %g and %g is %g, outside [%g, %g]", op_name(op), point[0],
                          point[1], value, bounds.low, bounds.high);
        }
}
