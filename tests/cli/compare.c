#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/shell.h"

static void write_oscillator(void)
{
    test_write_file("spring.model",
                    "param k = 1\ncoord x = 1\nkinetic x'^2/2\npotential k*x^2/2\n");
}

/* On x'' = -x, a step multiplies x - i x' by the series of exp(i h), cut at the method's order. */
static double complex step_factor(int order, double step)
{
    double complex term = 1, sum = 1;
    for (int k = 1; k <= order; k++)
        sum += term *= I * step / k;
    return sum;
}

TEST(compare_gives_the_closed_form_errors_of_an_oscillator)
{
    static const struct {
        const char *name;
        int order;
    } methods[] = {{"euler", 1}, {"heun", 2}, {"rk4", 4}};
    write_oscillator();
    for (size_t i = 0; i < 3; i++) {
        const char *csv =
            shell_ok("pendula compare spring.model --method %s --levels 3 --csv", methods[i].name);
        assert_int_equal(csv_row_count(csv), 3);
        double complex factor = step_factor(methods[i].order, 0.02);
        double error = 0;
        for (int sample = 1; sample <= 100; sample++) {
            double complex miss = cpow(factor, 5 * sample) - cexp(I * 0.1 * sample);
            error = fmax(error, fmax(fabs(creal(miss)), fabs(cimag(miss))));
        }
        assert_near(csv_last(csv, "dt"), 0.02, 0);
        assert_near(csv_last(csv, "error") / error, 1, 1e-4);
        assert_near(csv_last(csv, "drift") / fabs(pow(cabs(factor), 1000) / 2 - 0.5), 1, 1e-3);
        assert_near(csv_last(csv, "steps"), 500, 0.003);
        assert_near(csv_last(csv, "evaluations"), 500 * methods[i].order, 0.01);
    }
}

TEST(compare_observes_each_methods_order)
{
    static const char *const names[] = {"euler", "heun", "rk4", "gauss4"};
    static const double orders[] = {1, 2, 4, 4};
    for (size_t i = 0; i < 4; i++) {
        const char *csv = shell_ok("pendula compare cart-spring --time 2 --method %s --dt %g "
                                   "--levels 2 --csv",
                                   names[i], orders[i] == 1 ? 0.001 : 0.01);
        assert_true(isnan(csv_column(csv, "order")[0]));
        assert_near(csv_last(csv, "order"), orders[i], 0.05);
    }
}

TEST(compare_charts_and_advises)
{
    write_oscillator();
    const char *out = shell_ok("pendula compare spring.model --within 1e-7");
    assert_contains(out, "step [s]");
    /* The error of rk4 is t h^4/120: 5e-7 at 0.05, and 1.3e-8 at 0.02. */
    assert_contains(out, "  --method rk4 --dt 0.02\n");
    assert_null(strstr(out, "--method euler"));
    assert_null(strstr(out, "chaotic"));
    assert_contains(shell_ok("pendula compare spring.model -o c.svg && cat c.svg"), "</svg>");
}

/* The largest exponent is about 1.3, so 1e-16 grows to 1e-6 in some 18 s. */
TEST(compare_says_when_chaos_spoils_the_reference)
{
    const char *out = shell_ok("pendula compare double --time 10000 --method rk4 --levels 1");
    assert_contains(out, "meaningless");
    assert_in_range(strtol(strstr(out, "After t = ") + strlen("After t = "), NULL, 10), 10, 40);
}

TEST(compare_goes_on_past_a_run_that_diverges)
{
    write_oscillator();
    const char *csv = shell_ok("pendula compare spring.model k=1e4 --time 20 --method rk4 --csv");
    assert_true(isnan(csv_column(csv, "error")[0]));
    assert_true(csv_last(csv, "error") < 1);
}

TEST(compare_refuses_bad_requests)
{
    assert_refused("pendula compare pendulum --method rk4,eulr", "euler");
    assert_refused("pendula compare pendulum --method auto", "auto");
    assert_refused("pendula compare pendulum --time 0", "--time");
    assert_refused("pendula compare pendulum --levels 0", "--levels");
    assert_refused("pendula compare pendulum --csv -o chart.png", "picture");
}

/* Every method is exact in free flight, so only the rounding at impacts tells two runs apart. */
TEST(compare_sees_chaos_made_by_impacts)
{
    assert_contains(shell_ok("pendula compare jack --time 60 --method rk4 --levels 1"),
                    "meaningless");
}
