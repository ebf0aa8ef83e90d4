/* Whole fits, of motions that are known in closed form. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "fit/fit.h"
#include "support/setups.h"

static const char OSCILLATOR[] =
    "param w = 1, above = 0\nparam b = 1, min = 0\nparam f = 0, min = 0\n"
    "coord x = 0\nkinetic x'^2/2\npotential w^2*x^2/2\n"
    "dissipation b*x'^2/2\nfriction x, sliding = f, load = 1\n";
static const size_t FIRST_PARAMETERS[] = {0, 1, 2};

typedef struct {
    size_t rows;
    double every, sigma, memory;
    uint64_t seed;
} Sampling;

static double normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(random_between(seed, 1e-300, 1)));
    return radius * cos(random_between(seed, 0, 2 * NUMBER_PI));
}

static Measurements measure(double (*motion)(double), Sampling sampling)
{
    double *times = test_keep(calloc(2 * sampling.rows, sizeof *times));
    double *values = times + sampling.rows, noise = normal(&sampling.seed);
    MeasuredSeries *series = test_keep(calloc(1, sizeof *series));
    *series = (MeasuredSeries){1, MEASURED_RESPONSE, .values = values};
    for (size_t row = 0; row < sampling.rows; row++) {
        noise =
            sampling.memory * noise + sqrt(1 - pow(sampling.memory, 2)) * normal(&sampling.seed);
        times[row] = sampling.every * (double)row;
        values[row] = motion(times[row]) + sampling.sigma * noise;
    }
    return (Measurements){
        .times = times, .row_count = sampling.rows, .series = series, .series_count = 1};
}

static Fit fit_of(const char *model, const char *settings, const Measurements *files,
                  size_t file_count, size_t count)
{
    Setup *setup = test_setup(model, settings);
    const FitRequest request = {.setup = setup,
                                .files = files,
                                .file_count = file_count,
                                .parameters = FIRST_PARAMETERS,
                                .parameter_count = count};
    Fit fit;
    Error error;
    assert_ok(fit_run(&fit, &request, &error), &error);
    setup_destroy(setup);
    return fit;
}

static void assert_found(const Fit *fit, size_t j, double truth, double largest_error)
{
    assert_true(fit->estimates[j].error < largest_error);
    assert_near((fit->estimates[j].value - truth) / fit->estimates[j].error, 0, 4);
}

/* w = 6 and b = 0.2. */
static double decay(double t)
{
    return exp(-0.1 * t) * cos(sqrt(36 - 0.01) * t);
}

static double later_decay(double t)
{
    return -3 * decay(t + 0.3);
}

static double swing(double t)
{
    return 2 * cos(6 * t);
}

/* w = 6 and f = 1.5: each half swing is about f / w^2, until one ends within that of 0. */
static double sticking(double t)
{
    const double reach = 1.5 / 36, half = NUMBER_PI / 6;
    double from = 1;
    for (; fabs(from) > reach; t -= half) {
        const double centre = copysign(reach, from);
        if (t < half)
            return centre + (from - centre) * cos(6 * t);
        from = 2 * centre - from;
    }
    return from;
}

/* g = 9.81 and e = 0.8, dropped from 1. */
static double bouncing(double t)
{
    double speed = sqrt(2 * 9.81);
    for (t += speed / 9.81; speed > 1e-9 && t > 2 * speed / 9.81; speed *= 0.8)
        t -= 2 * speed / 9.81;
    return fmax(speed * t - 9.81 * t * t / 2, 0);
}

TEST(a_guess_thirty_times_off_either_way_finds_the_truth)
{
    const Measurements file = measure(decay, (Sampling){400, 0.025, 0.01, 0, 1});
    static const char *const guesses[] = {"w=180 b=0.007", "w=0.2 b=6"};
    for (size_t i = 0; i < 2; i++) {
        Fit fit = fit_of(OSCILLATOR, guesses[i], &file, 1, 2);
        assert_found(&fit, 0, 6, 0.001);
        assert_found(&fit, 1, 0.2, 0.002);
        assert_near(fit.files->start[0], 1, 0.01);
        assert_near(fit.files->columns->residual / 0.01, 1, 0.15);
        assert_string_equal(text_string(&fit.warnings), "");
        fit_free(&fit);
    }
}

/* Rife and Boorstyn's bound for the frequency of a sine in white noise. */
TEST(the_error_of_a_frequency_is_the_least_possible)
{
    const Measurements file = measure(swing, (Sampling){1000, 0.02, 0.05, 0, 2});
    Fit fit = fit_of(OSCILLATOR, "b=0", &file, 1, 1);
    const double bound = 0.05 / 2 * sqrt(24 / 1e9) / 0.02;
    assert_near(fit.estimates->error / fit.widening / bound, 1, 0.1);
    fit_free(&fit);
}

/* Noise with a memory of 0.9 has 6.3 times the power of white noise at 0.15 radians a row. */
TEST(correlated_noise_widens_the_errors_by_its_power_at_the_swing)
{
    double squares = 0;
    for (uint64_t seed = 1; seed <= 16; seed++) {
        const Measurements file = measure(swing, (Sampling){600, 0.025, 0.02, 0.9, seed});
        Fit fit = fit_of(OSCILLATOR, "b=0", &file, 1, 1);
        squares += pow(fit.estimates->error / (0.02 / 2 * sqrt(24 / pow(600, 3)) / 0.025), 2) / 16;
        fit_free(&fit);
    }
    assert_near(squares / (0.19 / (1.81 - 1.8 * cos(0.15))), 1, 0.5);
}

TEST(wild_rows_are_counted_and_cost_no_precision)
{
    const Measurements file = measure(decay, (Sampling){400, 0.025, 0.01, 0, 3});
    for (size_t row = 0; row < 400; row += 25)
        file.series->values[row] = row % 2 ? 999 : -3;
    for (size_t row = 7; row < 400; row += 10)
        file.series->values[row] = NAN;
    Fit fit = fit_of(OSCILLATOR, "", &file, 1, 2);
    assert_int_equal(fit.files->columns->wild_count, 16);
    assert_int_equal(fit.files->columns->count, 360);
    assert_found(&fit, 0, 6, 0.001);
    assert_false(fit.is_poor);
    fit_free(&fit);
}

TEST(files_share_the_parameters_and_keep_their_own_starts)
{
    const Measurements files[] = {measure(decay, (Sampling){200, 0.025, 0.01, 0, 4}),
                                  measure(later_decay, (Sampling){150, 0.04, 0.1, 0, 5})};
    Fit fit = fit_of(OSCILLATOR, "", files, 2, 2);
    assert_found(&fit, 0, 6, 0.002);
    assert_near(fit.files[0].start[0], 1, 0.01);
    assert_near(fit.files[1].start[0], later_decay(0), 0.05);
    assert_near(fit.files[1].columns->residual / fit.files[0].columns->residual, 10, 0.2);
    fit_free(&fit);
}

TEST(dry_friction_is_found_from_a_guess_of_none)
{
    const Measurements file = measure(sticking, (Sampling){400, 0.02, 0.001, 0, 6});
    Fit fit = fit_of(OSCILLATOR, "", &file, 1, 3);
    assert_found(&fit, 0, 6, 0.001);
    assert_found(&fit, 1, 0, 0.002);
    assert_found(&fit, 2, 1.5, 0.005);
    assert_false(fit.by_differences);
    fit_free(&fit);
}

TEST(a_ball_that_bounces_to_rest_gives_gravity_and_its_restitution)
{
    const Measurements file = measure(bouncing, (Sampling){450, 0.01, 0.002, 0, 7});
    Fit fit = fit_of("param g = 3\nparam e = 0.3, min = 0, max = 1\ncoord y = 1\nkinetic y'^2/2\n"
                     "potential g*y\ncontact y >= 0, restitution = e\n",
                     "", &file, 1, 2);
    assert_found(&fit, 0, 9.81, 0.02);
    assert_found(&fit, 1, 0.8, 0.001);
    assert_false(fit.by_differences);
    fit_free(&fit);
}

TEST(a_force_that_jumps_is_fitted_by_differences)
{
    const Measurements file = measure(sticking, (Sampling){150, 0.02, 0.001, 0, 8});
    Fit fit = fit_of("param w = 3, above = 0\nparam f = 0.5, min = 0\ncoord x = 1\nkinetic x'^2/2\n"
                     "potential w^2*x^2/2\nforce x = -f*sign(x')\n",
                     "", &file, 1, 2);
    assert_found(&fit, 0, 6, 0.001);
    assert_found(&fit, 1, 1.5, 0.005);
    assert_true(fit.by_differences);
    fit_free(&fit);
}

TEST(a_value_stays_at_a_bound_that_the_data_would_pass)
{
    const Measurements file = measure(decay, (Sampling){200, 0.025, 0.01, 0, 9});
    Fit fit = fit_of("param w = 1, above = 0\nparam b = 0.1, max = 0.19\ncoord x = 0\n"
                     "kinetic x'^2/2\npotential w^2*x^2/2\ndissipation b*x'^2/2\n",
                     "", &file, 1, 2);
    assert_true(fit.estimates[1].value == 0.19 && fit.estimates[1].at_bound);
    assert_false(fit.estimates[0].at_bound);
    fit_free(&fit);
}

static bool stop_soon(void *context, double share, const double *values)
{
    assert_true(share >= 0 && share <= 1 && values[0] > 0);
    return --*(int *)context > 0;
}

typedef struct {
    double share;
    int rises;
} Rising;

static bool count_rise(void *context, double share, const double *values)
{
    (void)values;
    Rising *rising = context;
    assert_true(share >= rising->share && share < 1);
    rising->rises += share > rising->share;
    rising->share = share;
    return true;
}

/* One guess may take most of a slow fit's time. */
TEST(progress_rises_with_each_shot_and_never_falls)
{
    const Measurements file = measure(decay, (Sampling){100, 0.05, 0.01, 0, 10});
    Setup *setup = test_setup(OSCILLATOR, "");
    Rising rising = {0};
    const FitRequest request = {setup, &file, 1, FIRST_PARAMETERS, 2, NULL, count_rise, &rising};
    Fit fit;
    Error error;
    assert_ok(fit_run(&fit, &request, &error), &error);
    assert_true(rising.rises > 30);
    fit_free(&fit);
    setup_destroy(setup);
}

TEST(a_fit_can_be_cancelled_at_any_point)
{
    const Measurements file = measure(decay, (Sampling){100, 0.05, 0.01, 0, 10});
    Setup *setup = test_setup(OSCILLATOR, "");
    for (int calls = 1; calls < 100; calls += 14) {
        int left = calls;
        const FitRequest request = {setup, &file, 1, FIRST_PARAMETERS, 2, NULL, stop_soon, &left};
        Fit fit;
        Error error;
        assert_false(fit_run(&fit, &request, &error));
        assert_contains(error.message, "cancelled");
        assert_int_equal(left, 0);
        fit_free(&fit);
    }
    setup_destroy(setup);
}
