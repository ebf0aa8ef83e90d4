/* A section that is watched beside a session's rows. */
#include "recording.h"

#include <stdio.h>

#include "base/number.h"

enum { MAX_CROSSINGS = 16 };

typedef struct {
    double times[MAX_CROSSINGS];
    size_t count;
} Crossings;

static void hear_crossing(void *context, const double *row)
{
    Crossings *crossings = context;
    assert_true(crossings->count < MAX_CROSSINGS);
    crossings->times[crossings->count++] = row[0];
}

/* The least budget, so that every crossing ends a call. */
static const char *recorded(const char *source, const char *section, Crossings *crossings)
{
    Error error;
    Session *session = session_of_source(source, &(SessionOptions){.rows = SCHEDULE_EVERY(0.25),
                                                                   .on_crossing = hear_crossing,
                                                                   .context = crossings});
    const char *path = section ? "watched.csv" : "plain.csv";
    start_recording(session, path);
    assert_ok(session_watch(session, section, &error), &error);
    SimStatus status = SIM_BUSY;
    while (status == SIM_BUSY)
        status = session_advance(session, 10, 1, &error);
    assert_ok(status == SIM_REACHED, &error);
    finish_recording(session);
    const char *text = test_read_file(path);
    assert_int_equal(remove(path), 0);
    return text;
}

TEST(watching_finds_each_crossing_and_leaves_the_recording_as_it_is)
{
    Crossings none = {0}, upward = {0}, on_rows = {0};
    const char *plain = recorded(spring_source, NULL, &none);
    assert_string_equal(recorded(spring_source, "x", &upward), plain);
    assert_string_equal(recorded(spring_source, "sin(2*pi*t)", &on_rows), plain);
    assert_int_equal(none.count, 0);
    assert_int_equal(upward.count, 3);
    for (size_t i = 0; i < upward.count; i++)
        assert_near(upward.times[i], (0.75 + (double)i) * NUMBER_PI, 1e-12);
    assert_int_equal(on_rows.count, 10);
    for (size_t i = 0; i < on_rows.count; i++)
        assert_near(on_rows.times[i], 1 + (double)i, 1e-12);
}
