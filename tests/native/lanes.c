#include "native/lanes.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "support/test.h"

enum { FIRST_OP = OP_ADD, RESULTS = OP_COUNT - FIRST_OP + 3 };

/* Every operation on (a, b, c), and then the three ways in which a product is fused. */
static LaneKernel *build_every_operation(void)
{
    Graph *graph = graph_create();
    Expr in[3], out[RESULTS];
    for (size_t i = 0; i < 3; i++)
        in[i] = expr_symbol(graph, SYMBOL_AUXILIARY, i);
    for (Op op = OP_ADD; op < OP_COUNT; op++)
        out[op - OP_ADD] = expr_apply(graph, op, in);
    out[RESULTS - 3] = expr_add(graph, expr_mul(graph, in[0], in[2]), in[1]);
    out[RESULTS - 2] = expr_sub(graph, expr_mul(graph, in[1], in[2]), in[0]);
    out[RESULTS - 1] = expr_sub(graph, in[0], expr_mul(graph, in[2], in[2]));
    Error error;
    LaneKernel *kernel = lane_kernel_build(&(KernelSpec){graph, in, 3, out, RESULTS}, &error);
    assert_ok(kernel, &error);
    graph_destroy(graph);
    return kernel;
}

static double expected_result(size_t result, double a, double b, double c)
{
    const double fused[] = {a * c + b, b * c - a, a - c * c};
    return result < RESULTS - 3 ? op_evaluate((Op)(result + FIRST_OP), a, b, c)
                                : fused[result - (RESULTS - 3)];
}

/* The three arguments, and then the results. */
static LaneRow *run_on(const LaneKernel *kernel, LaneRow *rows)
{
    LaneRow *pointers[3 + RESULTS];
    for (size_t i = 0; i < ARRAY_LENGTH(pointers); i++)
        pointers[i] = &rows[i];
    LaneRow *registers = lane_kernel_create_registers(kernel);
    lane_kernel_run(kernel, registers, pointers, pointers + 3);
    free(registers);
    return rows;
}

static LaneRow *sample_rows(uint64_t seed)
{
    const double special[] = {0, 1, -1, NAN, INFINITY};
    LaneRow *rows = test_keep(lane_rows_create(3 + RESULTS));
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        for (size_t i = 0; i < 3; i++)
            rows[i].lane[lane] = lane < 25 && i < 2 ? special[i ? lane / 5 : lane % 5]
                                                    : random_between(&seed, -2, 2);
    return rows;
}

static void check_against_scalars(const LaneRow *rows)
{
    for (size_t i = 0; i < RESULTS; i++) {
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            double got = rows[3 + i].lane[lane];
            double expected =
                expected_result(i, rows[0].lane[lane], rows[1].lane[lane], rows[2].lane[lane]);
            if (isfinite(expected))
                assert_near(got, expected, 1e-15);
            else
                assert_true(isnan(expected) ? isnan(got) : got == expected);
        }
    }
}

static void assert_same_results(const LaneRow *a, const LaneRow *b)
{
    for (size_t i = 3; i < 3 + RESULTS; i++)
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            assert_true(a[i].lane[lane] == b[i].lane[lane] ||
                        (isnan(a[i].lane[lane]) && isnan(b[i].lane[lane])));
}

TEST(lanes_compute_every_operation_alike_in_bytecode_and_native_code)
{
    const char *const sets[] = {"portable", "avx2", "any"};
    const LaneRow *previous = NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(sets); i++) {
        setenv("PENDULA_LANES", sets[i], 1);
        LaneKernel *kernel = build_every_operation();
        unsetenv("PENDULA_LANES");
        const LaneRow *interpreted = run_on(kernel, sample_rows(1));
        check_against_scalars(interpreted);
        if (i == 2)
            assert_same_results(interpreted, previous);
        previous = interpreted;

        Error error;
        NativeLibrary *library = lane_kernels_compile(&kernel, 1, &error);
        assert_ok(library, &error);
        assert_same_results(run_on(kernel, sample_rows(1)), interpreted);
        lane_kernel_destroy(kernel);
        native_library_close(library);
    }
}

TEST(the_sine_and_cosine_of_lanes_hold_over_many_turns)
{
    LaneKernel *kernel = build_every_operation();
    LaneRow *rows = sample_rows(2);
    const LaneRow *sines = &rows[3 + OP_SIN - FIRST_OP], *cosines = &rows[3 + OP_COS - FIRST_OP];
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        const double size = pow(10, round % 15 - 8);
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            rows[0].lane[lane] =
                lane < 8 ? (double)lane * NUMBER_PI / 2 : random_between(&seed, -size, size);
        run_on(kernel, rows);
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            const double x = rows[0].lane[lane];
            assert_near(sines->lane[lane], sin(x), 5e-16 * fmin(1, fabs(x)));
            assert_near(cosines->lane[lane], cos(x), 5e-16);
        }
    }
    lane_kernel_destroy(kernel);
}
