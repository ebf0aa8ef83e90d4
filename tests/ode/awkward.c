/* Rates with jumps and pulses, and motions that cannot go on. */
#include <math.h>

#include "base/array.h"
#include "base/number.h"
#include "rig.h"

static const Method *const adaptive[] = {&method_dop853, &method_taylor};

/* With x = t, a force can be written in either. */
static void check_integral(const char *force, double time, double expected, double within)
{
    const Equations equations = {.rates = {"1", force}};
    for (size_t i = 0; i < ARRAY_LENGTH(adaptive); i++) {
        const Result result = rig_run(&equations, (StepperOptions){.method = adaptive[i]}, time);
        test_near(result.state[1], expected, within,
                  test_format("%s by %s", force, adaptive[i]->name), __FILE__, __LINE__);
    }
}

TEST(steps_and_waves_in_time_are_exact)
{
    check_integral("if(t >= 1, 3, 0)", 5, 12, 1e-14);
    check_integral("sign(sin(10*t))", 100.1 * NUMBER_PI, NUMBER_PI / 10, 1e-11);
    check_integral("if(mod(t, 0.001) < 0.00025, 1, 0)", 1, 0.25, 1e-12);
    check_integral("floor(t)", 10.5, 50, 1e-14);
    check_integral("abs(wrap(t))", 6 * NUMBER_PI, 3 * NUMBER_PI * NUMBER_PI, 1e-13);
    check_integral("min(t, 2) + max(t, 7)", 10, 18 + 74.5, 1e-14);
    check_integral("mod(t, 2)", 9, 8.5, 1e-14);
}

TEST(a_short_pulse_late_in_a_quiet_run_is_found)
{
    check_integral("if(t > 900 and t < 900 + 2^-20, 2^20, 0)", 1000, 1, 1e-6);
    check_integral("if(abs(t - 77.7) < 1e-4, 5000, 0)", 100, 1, 1e-9);
    check_integral("max(0, 1 - 1000*abs(t - 50))*1000", 100, 1, 1e-10);
    check_integral("if(sin(t) > 0.999999, 1, 0)", 20, 6 * acos(0.999999), 1e-11);
}

TEST(a_smooth_pulse_is_found_too)
{
    check_integral("1000*exp(-((t - 50)/0.001)^2)", 100, sqrt(NUMBER_PI), 1e-10);
    check_integral("1000*exp(-((x - 50)/0.001)^2)", 100, sqrt(NUMBER_PI), 1e-10);
    check_integral("tanh(1000*(t - 70)) - tanh(1000*(t - 70.5))", 100, 1, 1e-10);
    check_integral("1 - tanh(500*(t - 33))^2", 100, 2.0 / 500, 1e-11);
    check_integral("1/(1 + (1000*(t - 50))^2)", 100, atan(50000) / 500, 1e-11);
}

TEST(jumps_that_the_state_sets_off_are_found)
{
    check_integral("if(x > 60 and x < 60.01, 100, 0)", 100, 1, 1e-9);
    check_integral("max(0, 1 - 100*abs(x - 50))*100", 100, 1, 1e-10);
    check_integral("sign(sin(x))", 9 * NUMBER_PI, NUMBER_PI, 1e-10);
    check_integral("floor(x)", 10.5, 50, 1e-11);
}

TEST(a_relay_oscillator_keeps_its_period)
{
    const Equations relay = {.rates = {"y", "-2*sign(x)"}, .start = {1}};
    for (size_t i = 0; i < ARRAY_LENGTH(adaptive); i++)
        assert_near(rig_run(&relay, (StepperOptions){.method = adaptive[i]}, 400.5).state[0], 0.75,
                    1e-7);
    const Equations rubbing = {.rates = {"y", "-x - 0.1*sign(y)"}, .start = {1.05}};
    const StepperOptions gauss4 = {.method = &method_gauss4};
    assert_near(rig_run(&rubbing, gauss4, 4 * NUMBER_PI).state[0], 0.25, 1e-3);
    assert_near(rig_run(&rubbing, (StepperOptions){0}, 4 * NUMBER_PI).state[0], 0.25, 1e-10);
}

static void check_stops(const Equations *equations, StepCause cause, double time, double within)
{
    for (size_t i = 0; i < ARRAY_LENGTH(adaptive); i++) {
        const Result result = rig_try(equations, (StepperOptions){.method = adaptive[i]}, 1000);
        assert_true(result.failed);
        assert_int_equal(result.failure.cause, cause);
        assert_near(result.time, time, within);
        assert_true(result.counts.steps <= 30000);
        for (size_t k = 0; k < RIG_SIZE; k++)
            assert_true(isfinite(result.state[k]));
    }
}

TEST(a_solution_that_goes_to_infinity_stops_there)
{
    check_stops(&(Equations){.rates = {"1 + x^2"}}, STEP_UNDERFLOW, NUMBER_PI / 2, 1e-9);
    check_stops(&(Equations){.rates = {"y", "x^3"}, .start = {sqrt(2), sqrt(2)}}, STEP_UNDERFLOW, 1,
                1e-9);
    const Result pole = rig_try(&(Equations){.rates = {"1/(1.5 - t)^2"}}, (StepperOptions){0}, 2);
    assert_true(pole.failed);
    assert_near(pole.time, 1.5, 1e-6);
    const Equations growth = {.rates = {"x"}, .start = {1}};
    for (size_t i = 0; i < method_count(); i++) {
        const Result result = rig_try(&growth, (StepperOptions){method_at(i), 0.1, 0, NULL}, 1000);
        assert_true(result.failed && result.time > 700 && result.time < 750);
    }
}

TEST(chatter_stops_the_run)
{
    check_stops(&(Equations){.rates = {"-50*sign(x) + sin(t)"}, .start = {0}}, STEP_CHATTER, 0,
                0.01);
    check_stops(&(Equations){.rates = {"-50*sign(x) + 1"}, .start = {98}}, STEP_CHATTER, 2, 1e-6);
}

TEST(a_fine_staircase_is_no_chatter_until_the_motion_sticks_to_a_stair)
{
    check_integral("floor(20000*x)/20000", 0.06, 0.0018 - 0.06 / 40000, 1e-9);
    check_stops(&(Equations){.rates = {"2.5 - floor(x)"}, .start = {2}}, STEP_CHATTER, 2, 1e-6);
}

TEST(fast_motion_is_followed_for_a_short_time)
{
    const Equations megahertz = {.rates = {"y", "-(2e6*pi)^2*x"}, .start = {1}};
    const Equations damped = {.rates = {"y", "1e9*(1 - x) - 1e7*y"}};
    const double slow = 2e9 / (1e7 + sqrt(1e14 - 4e9)), fast = 1e7 - slow;
    for (size_t i = 0; i < ARRAY_LENGTH(adaptive); i++) {
        const StepperOptions options = {.method = adaptive[i]};
        assert_near(rig_run(&megahertz, options, 0.003).state[0], 1, 1e-8);
        assert_near(rig_run(&damped, options, 0.02).state[0],
                    1 - exp(-slow * 0.02) * fast / (fast - slow), 1e-10);
    }
    const Equations relay = {.rates = {"y", "-2e12*sign(x)"}, .start = {1}};
    assert_near(rig_run(&relay, (StepperOptions){0}, 6e-4).state[0], 1, 1e-6);
}

TEST(faint_motion_is_as_accurate_as_any)
{
    const Equations beside_large = {.rates = {"y", "-1e4*x", "cos(t)"}, .start = {1e-14, 0, 1}};
    const Equations driven = {.rates = {"y", "-1e4*x + 1e-20*sin(t)"}};
    for (size_t i = 0; i < ARRAY_LENGTH(adaptive); i++) {
        const StepperOptions options = {.method = adaptive[i]};
        for (int digits = 7; digits < 35; digits += 9) {
            const Equations alone = {.rates = {"y", "-x"}, .start = {pow(10, -digits)}};
            assert_near(rig_run(&alone, options, 20).state[0] / alone.start[0], cos(20), 1e-10);
        }
        assert_near(rig_run(&beside_large, options, 1).state[0] / 1e-14, cos(100), 1e-9);
        assert_near(rig_run(&driven, options, 1).state[0] / 1e-20 * 9999, sin(1) - sin(100) / 100,
                    1e-9);
    }
}

TEST(faint_noise_does_not_shorten_the_steps)
{
    const Equations noisy = {.rates = {"y", "-x + (sin(z) + 1)^2 - 2*sin(z) + cos(z)^2 - 2", "1"}};
    for (size_t i = 0; i < ARRAY_LENGTH(adaptive); i++) {
        const Result result = rig_run(&noisy, (StepperOptions){.method = adaptive[i]}, 100);
        assert_near(result.state[0], 0, 1e-11);
        assert_true(result.counts.steps < 300);
    }
}

TEST(chatter_stops_a_slow_model_too)
{
    const Equations slow = {.rates = {"1e-9 - 2e-9*sign(x - 1)"}, .start = {2}};
    const Result result = rig_try(&slow, (StepperOptions){0}, 2e9);
    assert_true(result.failed && result.failure.cause == STEP_CHATTER);
    assert_near(result.time, 1e9, 1e3);
}

TEST(hopeless_stiffness_stops_the_run)
{
    check_stops(&(Equations){.rates = {"1e10*(cos(t) - x)"}}, STEP_STALLED, 0, 1e-3);
}

TEST(a_pivot_that_fails_is_named)
{
    check_stops(&(Equations){.rates = {"-1"}, .start = {2.5}, .pivot = "x"}, STEP_SINGULAR, 2.5,
                1e-12);
    check_stops(&(Equations){.rates = {"-1", "1/x^2"}, .start = {2.5}, .pivot = "x^2"},
                STEP_SINGULAR, 2.5, 1e-6);
}

TEST(a_rate_that_becomes_undefined_stops_the_run)
{
    const Equations equations = {.rates = {"1", "sqrt(1.5 - x)"}};
    const Result result = rig_try(&equations, (StepperOptions){0}, 2);
    assert_true(result.failed && result.failure.cause == STEP_NOT_FINITE);
    assert_int_equal(result.failure.index, 1);
    assert_near(result.time, 1.5, 1e-12);
}

TEST(a_bump_is_felt_although_its_force_vanishes_at_its_centre)
{
    static const char *const forces[] = {
        "8*x*max(0, 1 - x^2)", "800*x*max(0, 1 - 100*x^2)", "if(abs(x) < 0.1, 400*x, 0)",
        "-800*x*min(0, 100*x^2 - 1)^3", "400*x*(1 - sign(abs(x) - 0.1))"};
    for (size_t k = 0; k < ARRAY_LENGTH(forces); k++)
        for (size_t i = 0; i < ARRAY_LENGTH(adaptive); i++) {
            const Equations glider = {.rates = {"y", forces[k]}, .start = {-10, 1}};
            const Result result = rig_run(&glider, (StepperOptions){.method = adaptive[i]}, 20);
            test_near(result.state[1], -1, 1e-9, forces[k], __FILE__, __LINE__);
        }
}

TEST(rates_that_lose_their_digits_are_passed)
{
    /* The integral from -0.7 to 1.3, by its series. */
    double expected = 0, factor = 1;
    for (int k = 2; k < 30; k += 2) {
        factor /= -k * (k - 1);
        expected -= factor * (pow(1.3, k - 1) + pow(0.7, k - 1)) / (k - 1);
    }
    check_integral("(1 - cos(x - 0.7))/(x - 0.7)^2", 2, expected, 1e-9);
}

TEST(a_pulse_is_the_same_in_any_unit_of_time)
{
    for (int digits = -15; digits <= 15; digits += 30) {
        const double unit = pow(10, digits);
        check_integral(test_format("if(abs(t/%g - 7) < 0.001, 500/%g, 0)", unit, unit), 10 * unit,
                       1, 1e-9);
        check_integral(test_format("if(abs(x/%g - 7) < 0.001, 500/%g, 0)", unit, unit), 10 * unit,
                       1, 1e-9);
    }
}
