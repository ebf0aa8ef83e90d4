#include "tui/paste.h"

#include <string.h>

#include "base/array.h"
#include "support/test.h"
#include "term/decoder.h"

static Events events;

static void decode(const char *bytes)
{
    Error error;
    Decoder *decoder = decoder_create(&error);
    assert_ok(decoder, &error);
    decoder_read(decoder, bytes, strlen(bytes), 1, &events);
    decoder_destroy(decoder);
}

/* Returns how many keys of one read get through. */
static size_t pass(PasteGuard *guard, const char *bytes, bool has_prompt, double now)
{
    decode(bytes);
    size_t passed = 0;
    bool is_open = false;
    for (size_t i = 0; i < events.count; i++) {
        Key key = events.items[i].key;
        if (!is_open && paste_guard_stops(guard, &events, i, now))
            continue;
        passed++;
        is_open = is_open ? key != PRESS_ENTER && key != PRESS_ESCAPE
                          : has_prompt && (key == PRESS_ENTER || key_is_digit(key));
    }
    return passed;
}

TEST(bursts_of_commands_and_entries_pass_whole)
{
    static const char *const bursts[] = {
        "jjll",
        "2.5\r",
        "xwq",
        "jjjlll pgtfu[]+-ad.,rz",
        "5*sin(t) - 2*x\r",
        "jjj5*sin(t) - 2*x_dot\rq",
        "jjj\rif(x > 0 and x_dot > 0 or t > 9, sin(w*t), 0)\r q",
        "\rcos(t)*exp(-x)\033jj\rsin(t)*exp(-x)\r\tq",
        "\033[C\033[C\033[C\033[C\033[C\033[C\033[C\033[C\033[C\033[C\033[C\033[C\033[Cq",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(bursts); i++) {
        size_t passed = pass(&(PasteGuard){0}, bursts[i], true, 1);
        assert_int_equal(passed, events.count);
    }
}

TEST(unmarked_text_is_stopped_with_its_line_ends_and_tabs)
{
    static const char *const pastes[] = {
        "The quick brown fox jumps over the lazy dog",
        "quit now, Rob",
        "Hi Rob,\r\t2\rquit\r",
        "quit at 5 or so please",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(pastes); i++)
        assert_int_equal(pass(&(PasteGuard){0}, pastes[i], true, 1), 0);
}

TEST(an_entry_that_no_prompt_takes_is_no_commands)
{
    assert_int_equal(pass(&(PasteGuard){0}, "\rsqrt(x)*sin(t)", false, 1), 1);
}

TEST(a_paste_goes_on_in_the_next_read_but_a_lone_key_is_typed)
{
    PasteGuard guard = {0};
    assert_int_equal(pass(&guard, "Words go on, and so on, un", true, 1), 0);
    assert_int_equal(pass(&guard, "quiet", true, 1.01), 0);
    assert_int_equal(pass(&guard, "q", true, 1.02), 1);
    assert_int_equal(pass(&guard, "jjll", true, 1.2), 4);
}
