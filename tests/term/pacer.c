#include <math.h>

#include "support/test.h"
#include "term/pacer.h"

enum { MAX_FRAMES = 4096 };

static const double frame_interval = 1.0 / 30, duration = 100, time_step = 0.001;

typedef struct {
    double frames_per_second, longest_queue; /* the queue is in seconds */
    double measured_rate;
    size_t byte_limit;
} Outcome;

/* A link with an endless buffer. The frames are tiny for the first half, which must earn no credit.
 */
static Outcome run_link(double bytes_per_second, double round_trip)
{
    static double replies[MAX_FRAMES];
    Pacer pacer = {0};
    Outcome outcome = {0};
    size_t sent = 0, answered = 0;
    double link_free = 0, next_frame = 0;
    pacer_note_query(&pacer, 0, 0);
    replies[sent++] = round_trip;
    for (int step = 0; step * time_step < duration; step++) {
        double now = step * time_step;
        for (; answered < sent && replies[answered] <= now; answered++)
            pacer_note_reply(&pacer, now, frame_interval);
        size_t bytes = now < duration / 2 ? 10 : 400;
        if (now < next_frame || !pacer_allows(&pacer, false, now) ||
            !pacer_note_query(&pacer, now, bytes))
            continue;
        link_free = fmax(link_free, now) + (double)bytes / bytes_per_second;
        replies[sent++] = link_free + round_trip;
        next_frame = fmax(next_frame + frame_interval, now);
        outcome.longest_queue = fmax(outcome.longest_queue, link_free - now);
    }
    outcome.frames_per_second = (double)sent / duration;
    outcome.measured_rate = pacer.bytes_per_second;
    outcome.byte_limit = pacer_byte_limit(&pacer);
    return outcome;
}

TEST(a_distant_fast_link_gets_the_full_frame_rate)
{
    assert_true(run_link(1e6, 0.001).frames_per_second > 29);
    assert_true(run_link(1e6, 0.3).frames_per_second > 29);
}

TEST(a_slow_link_never_holds_more_than_two_frames)
{
    assert_true(run_link(9600, 0.002).longest_queue <= 2 * 400.0 / 9600);
    assert_true(run_link(2000, 0.002).longest_queue <= 2 * 400.0 / 2000);
}

TEST(only_a_slow_link_has_its_frames_split)
{
    assert_true(run_link(1e6, 0.3).byte_limit == SIZE_MAX);
    Outcome slow = run_link(2000, 0.1);
    assert_in_range(slow.measured_rate, 1000, 2100);
    assert_true(slow.byte_limit < 2000 / 4);
}

TEST(a_silent_terminal_gets_few_frames_at_first_and_then_all)
{
    Pacer pacer = {0};
    int early = 0, late = 0;
    for (int tick = 0; tick < 315; tick++) {
        if (pacer_allows(&pacer, false, tick / 30.0)) {
            pacer_note_query(&pacer, tick / 30.0, 0);
            ++*(tick < 15 ? &early : &late);
        }
    }
    assert_in_range(early, 3, 4);
    assert_int_equal(late, 300);
}

TEST(lost_replies_are_written_off_once_a_later_one_comes)
{
    Pacer pacer = {0};
    pacer_note_query(&pacer, 0, 0);
    pacer_note_reply(&pacer, 0.001, frame_interval);
    while (pacer_allows(&pacer, true, 2))
        pacer_note_query(&pacer, 1, 0);
    assert_near(pacer_resynchronise_time(&pacer), 2, 1e-12);
    pacer_begin_resynchronising(&pacer, 2);
    assert_false(pacer_allows(&pacer, true, 2));
    pacer_end_resynchronising(&pacer);
    assert_true(pacer_allows(&pacer, false, 2));
}
