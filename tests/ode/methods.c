/* What every method promises: its order, its dense output, and exact repetition. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "rig.h"

/* Nonlinear and dependent on time, with the solution below. */
static const Equations spiral = {.rates = {"-y - x*z", "x - y*z", "-z^2 + x - cos(t)/(1 + t)"},
                                 .start = {1, 0, 1}};

static double spiral_error(const double *state, double t)
{
    return fabs(state[0] - cos(t) / (1 + t)) + fabs(state[1] - sin(t) / (1 + t)) +
           fabs(state[2] - 1 / (1 + t));
}

static const Equations pendulum = {.rates = {"y", "u - 9.81*sin(x) + cos(3*t)"}, .start = {2}};

/* An adaptive method is held to the step by a loose tolerance and a limit. */
static double error_with_steps(const Method *method, int count)
{
    const double h = 1.0 / count;
    Stepper *stepper = rig_create(&spiral, (StepperOptions){method, h, 0.1, NULL});
    rig_step(stepper, 1e-3);
    for (int i = 1; i <= count; i++)
        while (stepper_time(stepper) < i * h)
            rig_step(stepper, i * h);
    const double error = spiral_error(stepper_state(stepper), 1);
    stepper_destroy(stepper);
    return error;
}

TEST(fixed_step_methods_converge_at_their_order)
{
    for (size_t i = 0; i < method_count(); i++) {
        const Method *method = method_at(i);
        if (!method->adaptive)
            assert_near(log2(error_with_steps(method, 64) / error_with_steps(method, 128)),
                        method->order, 0.03);
    }
}

TEST(dop853_converges_at_order_eight)
{
    assert_near(log2(error_with_steps(&method_dop853, 8) / error_with_steps(&method_dop853, 16)), 8,
                0.1);
}

TEST(adaptive_error_follows_the_tolerance)
{
    for (int digits = 4; digits <= 14; digits += 2) {
        const double tolerance = pow(10, -digits);
        const Result taylor =
            rig_run(&spiral, (StepperOptions){&method_taylor, 0, tolerance, NULL}, 2);
        const Result dop853 =
            rig_run(&spiral, (StepperOptions){&method_dop853, 0, tolerance, NULL}, 2);
        assert_near(spiral_error(taylor.state, 2), 0, 10 * tolerance);
        assert_near(spiral_error(dop853.state, 2), 0, 100 * tolerance);
    }
}

TEST(dense_output_is_exact_at_the_ends_and_accurate_between)
{
    static const double allowed[] = {2e-2, 1e-4, 5e-9, 5e-9, 1e-11, 2e-15};
    for (size_t i = 0; i < method_count(); i++) {
        Stepper *stepper = rig_create(&spiral, (StepperOptions){method_at(i), 0.01, 0, NULL});
        while (stepper_time(stepper) < 1) {
            double before[RIG_SIZE], read[RIG_SIZE];
            memcpy(before, stepper_state(stepper), sizeof before);
            rig_step(stepper, INFINITY);
            const double start = stepper_start_time(stepper), end = stepper_time(stepper);
            stepper_interpolate(stepper, start, read);
            assert_memory_equal(read, before, sizeof read);
            stepper_interpolate(stepper, end, read);
            assert_memory_equal(read, stepper_state(stepper), sizeof read);
            stepper_interpolate(stepper, nextafter(end, 0), read);
            assert_near(read[0], stepper_state(stepper)[0], 1e-15);
            const double time = start + 0.37 * (end - start);
            stepper_interpolate(stepper, time, read);
            assert_near(spiral_error(read, time), 0, allowed[i]);
        }
        stepper_destroy(stepper);
    }
}

static void step_with_changes(Stepper *stepper, int step)
{
    if (step % 7 == 3)
        stepper_hold(stepper, &(double){sin(step)});
    if (step % 11 == 5)
        stepper_turn(stepper, 0, step % 2 ? 1 : -1);
    rig_step(stepper, step % 5 ? INFINITY : stepper_time(stepper) + 0.0004);
}

TEST(a_restored_stepper_repeats_bit_for_bit_however_it_was_read)
{
    for (size_t i = 0; i < method_count(); i++) {
        const StepperOptions options = {.method = method_at(i)};
        Stepper *original = rig_create(&pendulum, options), *copy = rig_create(&pendulum, options);
        double memory[32], other[32], read[RIG_SIZE];
        for (int step = 0; step < 20; step++)
            step_with_changes(original, step);
        stepper_save(original, memory);
        stepper_restore(copy, memory);
        rig_step(copy, INFINITY);
        for (int step = 20; step < 80; step++) {
            stepper_interpolate(copy, (stepper_start_time(copy) + stepper_time(copy)) / 2, read);
            step_with_changes(original, step);
            step_with_changes(copy, step);
        }
        stepper_save(original, memory);
        stepper_save(copy, other);
        assert_memory_equal(memory, other, stepper_memory_size(copy) * sizeof *memory);
        stepper_destroy(original);
        stepper_destroy(copy);
    }
}

TEST(fixed_steps_keep_to_their_grid_through_limits)
{
    Stepper *stepper = rig_create(&pendulum, (StepperOptions){&method_rk4, 0.1, 0, NULL});
    stepper_restart(stepper, 5, pendulum.start, NULL);
    rig_step(stepper, 5.03);
    assert_true(stepper_time(stepper) == 5.03);
    stepper_hold(stepper, &(double){1});
    for (int n = 1; n <= 1000; n++) {
        rig_step(stepper, INFINITY);
        assert_true(stepper_time(stepper) == 5 + n * 0.1);
    }
    stepper_restart(stepper, 0, pendulum.start, NULL);
    for (int n = 1; n <= 1000; n++) {
        rig_step(stepper, n / 10.0);
        assert_true(stepper_time(stepper) == n / 10.0);
    }
    stepper_destroy(stepper);
}

TEST(held_values_act_from_the_next_step_and_cost_one_step_each)
{
    const Equations pushed = {.rates = {"u"}};
    for (size_t i = 0; i < method_count(); i++) {
        Stepper *stepper = rig_create(&pushed, (StepperOptions){.method = method_at(i)});
        for (int tick = 1; tick <= 100; tick++) {
            stepper_hold(stepper, &(double){tick});
            rig_step(stepper, tick / 1000.0);
        }
        assert_near(stepper_state(stepper)[0], 5.05, 1e-14);
        stepper_destroy(stepper);
    }
}

TEST(whole_turns_cost_no_precision)
{
    const Equations wheel = {.rates = {"8"}};
    Stepper *stepper = rig_create(&wheel, (StepperOptions){&method_euler, 1.0 / 1024, 0, NULL});
    while (stepper_time(stepper) < 125) {
        rig_step(stepper, INFINITY);
        if (stepper_state(stepper)[0] > NUMBER_PI)
            stepper_turn(stepper, 0, 1);
    }
    assert_near(sin(stepper_state(stepper)[0]), sin(1000.0), 1e-15);
    stepper_destroy(stepper);
}

TEST(gauss4_follows_a_stiff_nonlinear_problem_with_long_steps)
{
    const Equations stiff = {.rates = {"-1e7*(x^3 - (2 + sin(t))^3) + cos(t)"}, .start = {2}};
    const Result result = rig_run(&stiff, (StepperOptions){&method_gauss4, 0.01, 0, NULL}, 3.005);
    assert_near(result.state[0], 2 + sin(3.005), 1e-5);
}

TEST(gauss4_keeps_a_quadratic_invariant)
{
    const Equations top = {.rates = {"y*z", "-2*z*x", "x*y"}, .start = {0.6, 0.8, 0}};
    const Result result = rig_run(&top, (StepperOptions){&method_gauss4, 0.5, 0, NULL}, 500);
    const double *end = result.state;
    assert_near(end[0] * end[0] + end[1] * end[1] + end[2] * end[2], 1, 1e-13);
}

TEST(methods_are_found_by_name)
{
    Error error;
    const Method *method;
    for (size_t i = 0; i < method_count(); i++) {
        assert_ok(method_find(method_at(i)->name, &method, &error), &error);
        assert_ptr_equal(method, method_at(i));
    }
    assert_true(method_find("auto", &method, &error) && !method);
    assert_false(method_find("tailor", &method, &error));
    assert_contains(error.message, "did you mean 'taylor'");
    assert_false(method_find("leapfrog", &method, &error));
    assert_contains(error.message, "auto, euler, heun, rk4, gauss4, dop853, taylor");
}

TEST(rounding_does_not_build_up_over_many_steps)
{
    const Equations creep = {.rates = {"1e-15"}, .start = {1}};
    for (size_t i = 0; i < method_count(); i++) {
        Stepper *stepper = rig_create(&creep, (StepperOptions){.method = method_at(i)});
        for (int tick = 1; tick <= 2000; tick++)
            rig_step(stepper, tick / 1000.0);
        assert_near(stepper_state(stepper)[0], 1 + 2e-15, 2.3e-16);
        stepper_destroy(stepper);
    }
}
