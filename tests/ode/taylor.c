/* Taylor's method on every operation, where its coefficients vanish, and when `auto` picks it. */
#include <math.h>

#include "base/array.h"
#include "rig.h"

static const StepperOptions taylor = {.method = &method_taylor};

/* With x = 0.2 + t^2/2 + t/4, y' = x' f(x) integrates to F(x). */
TEST(series_of_every_analytic_operation_match_its_antiderivative)
{
    const double a = 0.2, b = 0.95;
    const struct {
        const char *function;
        double integral;
    } cases[] = {
        {"sin(x)", cos(a) - cos(b)},
        {"cos(x)", sin(b) - sin(a)},
        {"tan(x)", log(cos(a) / cos(b))},
        {"asin(x)", b * asin(b) + sqrt(1 - b * b) - a * asin(a) - sqrt(1 - a * a)},
        {"acos(x)", b * acos(b) - sqrt(1 - b * b) - a * acos(a) + sqrt(1 - a * a)},
        {"atan(x)", b * atan(b) - a * atan(a) - log((1 + b * b) / (1 + a * a)) / 2},
        {"atan2(2*sin(x), 2*cos(x))", (b * b - a * a) / 2},
        {"sinh(x)", cosh(b) - cosh(a)},
        {"cosh(x)", sinh(b) - sinh(a)},
        {"tanh(x)", log(cosh(b) / cosh(a))},
        {"exp(-x)", exp(-a) - exp(-b)},
        {"log(x)", b * log(b) - b - a * log(a) + a},
        {"sqrt(x)", (pow(b, 1.5) - pow(a, 1.5)) / 1.5},
        {"x^-1.5", 2 / sqrt(a) - 2 / sqrt(b)},
        {"(x - 0.2)^21", pow(b - a, 22) / 22},
        {"(1 + x)^-20", (pow(1 + a, -19) - pow(1 + b, -19)) / 19},
        {"3^x", (pow(3, b) - pow(3, a)) / log(3)},
        {"x^x*(1 + log(x))", pow(b, b) - pow(a, a)},
        {"x/(1 + x^2)", log((1 + b * b) / (1 + a * a)) / 2},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const Equations equations = {
            .rates = {"t + 0.25", test_format("(t + 0.25)*(%s)", cases[i].function)}, .start = {a}};
        const Result result = rig_run(&equations, taylor, 1);
        test_near(result.state[1], cases[i].integral, 2e-15, cases[i].function, __FILE__, __LINE__);
        /* A wrong coefficient would be caught by the check on the rates, at the cost of steps. */
        assert_true(result.counts.steps + result.counts.rejections < 60);
    }
}

TEST(rest_and_polynomial_motion_take_few_steps)
{
    const Equations rest = {.rates = {"y", "-sin(x)"}};
    const Equations fall = {.rates = {"y", "-10"}, .start = {0, 3}};
    const Result still = rig_run(&rest, taylor, 1e6), fallen = rig_run(&fall, taylor, 1000);
    assert_true(still.state[0] == 0 && still.counts.steps < 30);
    assert_near(fallen.state[0], 3000 - 5e6, 1e-15);
    assert_true(fallen.counts.steps < 30);
}

TEST(a_force_that_hides_beyond_the_order_is_not_missed)
{
    const Equations forced = {.rates = {"y", "t^25"}};
    assert_near(rig_run(&forced, taylor, 2).state[0], pow(2, 27) / (26 * 27), 1e-14);
    const Equations nearly = {.rates = {"1", "x^40"}, .start = {1e-3}};
    assert_near(rig_run(&nearly, taylor, 1).state[1], pow(1.001, 41) / 41, 1e-14);
}

TEST(a_root_does_not_follow_its_series_below_zero)
{
    const Equations through = {.rates = {"1", "sqrt(x^2 + z^2)"}, .start = {-0.3}};
    assert_near(rig_run(&through, taylor, 1).state[1], (0.09 + 0.49) / 2, 1e-13);
}

TEST(small_and_late_motions_keep_their_precision)
{
    const Equations small = {.rates = {"y", "-x"}, .start = {1e-4}};
    assert_near(1e4 * rig_run(&small, taylor, 100).state[0], cos(100), 1e-14);
    const Equations driven = {.rates = {"50*cos(50*t)"}};
    Stepper *stepper = rig_create(&driven, taylor);
    stepper_restart(stepper, 1e6, driven.start, NULL);
    while (stepper_time(stepper) < 1e6 + 1)
        rig_step(stepper, 1e6 + 1);
    assert_near(stepper_state(stepper)[0], sin(5e7 + 50) - sin(5e7), 1e-7);
    assert_true(stepper_counts(stepper).steps < 100);
    stepper_destroy(stepper);
}

TEST(taylor_gets_past_points_where_its_series_is_missing_or_overflows)
{
    const struct {
        const char *rate;
        double integral;
    } cases[] = {{"sqrt(t)", 18},
                 {"1/(1 + exp(-1000*(t - 5)))", 4},
                 {"1000/cosh(1000*(t - 5))^2", 2},
                 {"exp(-1/t)/(t^2 + 1e-300)", exp(-1.0 / 9)}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        test_near(rig_run(&(Equations){.rates = {cases[i].rate}}, taylor, 9).state[0],
                  cases[i].integral, 1e-12, cases[i].rate, __FILE__, __LINE__);
}

TEST(noise_in_the_rates_does_not_shorten_the_steps)
{
    const Equations noisy = {.rates = {"y", "1e5*((z - 1e-5*x) - z)"}, .start = {1, 0, 1}};
    const Result result = rig_run(&noisy, taylor, 100);
    assert_near(result.state[0], cos(100), 1e-8);
    assert_true(result.counts.steps < 200);
}

static const Method *chosen_for(const char *rate)
{
    const Equations equations = {.rates = {rate}};
    Stepper *stepper = rig_create(&equations, (StepperOptions){0});
    const Method *method = stepper_method(stepper);
    stepper_destroy(stepper);
    return method;
}

TEST(auto_picks_taylor_for_analytic_rates_alone)
{
    static const char *const analytic[] = {
        "sin(x)/(2 + y)", "t^25",          "sqrt(1 + x^2)",    "2^t",
        "abs(u)*x",       "(t + 0.1)^1.5", "atan2(x, 1 + y^2)"};
    static const char *const others[] = {
        "t^(1/(t + 0.1))", "abs(x)",    "sign(y)", "if(t < 1, 1, 0)", "sqrt(x^2 + y^2)", "x^1.5",
        "min(x, 1)",       "mod(t, 2)", "wrap(x)", "asin(x)",         "atan2(x, y)"};
    for (size_t i = 0; i < ARRAY_LENGTH(analytic); i++)
        assert_ptr_equal(chosen_for(analytic[i]), &method_taylor);
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
        assert_ptr_equal(chosen_for(others[i]), &method_dop853);
}

TEST(auto_leaves_large_problems_to_dop853)
{
    const char *sum = "0";
    for (int i = 1; i <= 300; i++)
        sum = test_format("%s + sin(%d*x)", sum, i);
    assert_ptr_equal(chosen_for(sum), &method_dop853);
}
