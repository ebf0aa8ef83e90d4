#include "study/fourier.h"

#include <math.h>

#include "base/number.h"
#include "support/test.h"

enum { COUNT = 1000 };

static double times[COUNT], values[COUNT];

/* The tallest line must be the sine's, and no other may reach `floor` of it. */
static void check_sine(double frequency, double within, double floor)
{
    for (size_t i = 0; i < COUNT; i++)
        values[i] = 100 + 3 * sin(2 * NUMBER_PI * frequency * times[i] + frequency);
    AmplitudeSpectrum spectrum;
    Error error;
    assert_ok(amplitude_spectrum_compute(&spectrum, times, values, COUNT, &error), &error);
    size_t peak = 0;
    for (size_t k = 0; k < spectrum.count; k++) {
        if (spectrum.amplitudes[k] > spectrum.amplitudes[peak])
            peak = k;
        if (fabs((double)k * spectrum.spacing - frequency) > 10 * spectrum.resolution)
            assert_near(spectrum.amplitudes[k] / 3, 0, floor);
    }
    assert_near(spectrum.amplitudes[peak], 3, within);
    assert_near(((double)peak * spectrum.spacing - frequency) / spectrum.resolution, 0, 0.08);
    amplitude_spectrum_free(&spectrum);
}

static void space_evenly(void)
{
    for (size_t i = 0; i < COUNT; i++)
        times[i] = 7 + 0.01 * (double)i;
}

TEST(a_sine_reads_as_its_amplitude_at_any_frequency)
{
    uint64_t seed = 1;
    space_evenly();
    for (int i = 0; i < 20; i++)
        check_sine(random_between(&seed, 0.4, 49), 0.003, 5e-4);
}

TEST(a_spectrum_takes_jitter_gaps_and_bursts_of_events)
{
    uint64_t seed = 2;
    space_evenly();
    for (size_t i = 0; i < COUNT; i++)
        times[i] += random_between(&seed, -0.004, 0.004);
    check_sine(4.321, 0.005, 0.002);
    space_evenly();
    for (size_t i = 400; i < COUNT; i++)
        times[i] += 0.5;
    check_sine(12.34, 0.005, 0.1);
    for (size_t i = 0, row = 0; i < COUNT; i++)
        times[i] = i < 200 || i >= 800 ? 0.01 * (double)row++ : 1.995 + 1e-9 * floor((double)i / 2);
    check_sine(31.7, 0.003, 5e-4);
}

static void check_refusal(size_t count, const char *reason)
{
    AmplitudeSpectrum spectrum;
    Error error;
    assert_false(amplitude_spectrum_compute(&spectrum, times, values, count, &error));
    assert_contains(error.message, reason);
}

TEST(a_spectrum_refuses_what_is_no_record)
{
    space_evenly();
    check_refusal(3, "at least 8 samples");
    for (size_t i = 0; i < COUNT; i++)
        values[i] = i > 300 && i < 600 ? NAN : 1;
    check_refusal(COUNT, "gaps take");
    times[COUNT - 1] = 1000;
    check_refusal(COUNT, "most of the record");
    times[5] = 0;
    check_refusal(COUNT, "in order");
}
