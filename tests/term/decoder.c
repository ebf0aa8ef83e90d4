#include <string.h>

#include "base/array.h"
#include "support/test.h"
#include "term/decoder.h"

static Events events;

/* Decodes reads that arrive `gap` seconds apart, each after any wait has run out. The events of the
 * last are left in `events`. */
static void decode_reads(const char *const *reads, double gap)
{
    Error error;
    Decoder *decoder = decoder_create(&error);
    assert_ok(decoder, &error);
    for (size_t i = 0; reads[i]; i++) {
        double now = 100 + gap * (double)i;
        if (*reads[i])
            decoder_read(decoder, "", 0, now, &events);
        decoder_read(decoder, reads[i], strlen(reads[i]), now, &events);
    }
    decoder_destroy(decoder);
}

#define DECODE(gap, ...) decode_reads((const char *const[]){__VA_ARGS__, NULL}, gap)

static void assert_only_key(Key key)
{
    assert_int_equal(events.count, 1);
    assert_int_equal(events.items[0].kind, EVENT_KEY);
    assert_int_equal(events.items[0].key, key);
}

static size_t count_of(EventKind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < events.count; i++)
        count += events.items[i].kind == kind;
    return count;
}

TEST(each_spelling_of_a_key_is_understood)
{
    static const struct {
        const char *bytes;
        Key key;
    } cases[] = {
        {"q", 'q'},
        {"R", 'R'},
        {" ", ' '},
        {"θ", 0x3b8},
        {"\033[A", PRESS_UP},
        {"\033OA", PRESS_UP},
        {"\033[1;2C", WITH_SHIFT | PRESS_RIGHT},
        {"\033[Z", WITH_SHIFT | PRESS_TAB},
        {"\033\t", WITH_SHIFT | PRESS_TAB},
        {"\t", PRESS_TAB},
        {"\033OP", PRESS_F1},
        {"\033[11~", PRESS_F1},
        {"\033[[A", PRESS_F1},
        {"\033[H", PRESS_HOME},
        {"\033[1~", PRESS_HOME},
        {"\033[4~", PRESS_END},
        {"\033[3~", PRESS_DELETE},
        {"\177", PRESS_BACKSPACE},
        {"\b", PRESS_BACKSPACE},
        {"\r", PRESS_ENTER},
        {"\n", PRESS_ENTER},
        {"\r\n", PRESS_ENTER},
        {"\033OM", PRESS_ENTER},
        {"\033Ou", '5'},
        {"\003", WITH_CONTROL | 'c'},
        {"\032", WITH_CONTROL | 'z'},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        DECODE(0, cases[i].bytes);
        assert_only_key(cases[i].key);
    }
}

TEST(mouse_reports_are_never_keys)
{
    static const struct {
        const char *bytes;
        EventKind kind;
        int column, row;
    } cases[] = {
        {"\033[<0;12;7M", EVENT_MOUSE_PRESS, 11, 6},
        {"\033[<32;499;199M", EVENT_MOUSE_DRAG, 498, 198},
        {"\033[<0;1;1m", EVENT_MOUSE_RELEASE, 0, 0},
        {"\033[<64;3;4M", EVENT_WHEEL_UP, 2, 3},
        {"\033[<65;3;4M", EVENT_WHEEL_DOWN, 2, 3},
        {"\033[M q%", EVENT_MOUSE_PRESS, 80, 4},
        {"\033[M \250%", EVENT_MOUSE_PRESS, 135, 4},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        DECODE(0, cases[i].bytes);
        assert_int_equal(events.count, 1);
        assert_int_equal(events.items[0].kind, cases[i].kind);
        assert_int_equal(events.items[0].column, cases[i].column);
        assert_int_equal(events.items[0].row, cases[i].row);
    }
}

TEST(a_lone_escape_is_quick_and_half_a_sequence_waits)
{
    DECODE(0.06, "\033", "");
    assert_only_key(PRESS_ESCAPE);
    DECODE(0.3, "\033[1;", "2C");
    assert_only_key(WITH_SHIFT | PRESS_RIGHT);
    DECODE(0.6, "\033[1;", "q");
    assert_only_key('q');
}

TEST(escape_just_before_a_reply_is_both)
{
    DECODE(0, "\033\033[0n");
    assert_int_equal(events.count, 2);
    assert_int_equal(events.items[0].key, PRESS_ESCAPE);
    assert_int_equal(events.items[1].kind, EVENT_STATUS_REPLY);
}

static void assert_escape_then(Key key)
{
    assert_int_equal(events.count, 2);
    assert_int_equal(events.items[0].key, PRESS_ESCAPE);
    assert_int_equal(events.items[1].key, key);
}

TEST(escape_just_before_a_key_is_both)
{
    DECODE(0, "\033q");
    assert_escape_then('q');
    DECODE(0, "\033 ");
    assert_escape_then(' ');
    DECODE(0.01, "\033", "R");
    assert_escape_then('R');
    DECODE(0.01, "\033", "\t");
    assert_escape_then(PRESS_TAB);
    DECODE(0.01, "\033", "[A");
    assert_only_key(PRESS_UP);
}

TEST(unknown_and_oversized_sequences_vanish_whole)
{
    static const char *const cases[] = {
        "\033[9999999999999999999Aq",
        "\033[1;2;3;4;5;6;7;8;9;10;11;12;13;14;15;16;17;18;19;20;21;22;23;24;25Rq",
        "\033]11;rgb:0/0/0\007q",
        "\033P>|term 1.0\033\\q",
        "\033[1%2Cq",
        "\033Pq",
        "\033]q",
        "\033Rq",
        "\033[12;40Rq",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        DECODE(0, cases[i]);
        assert_only_key('q');
    }
}

TEST(pasted_text_is_no_keys)
{
    DECODE(0, "\033[200~q\rR\003\033[0n\033[201~");
    assert_int_equal(count_of(EVENT_KEY), 0);
    assert_int_equal(count_of(EVENT_PASTED), 2);
    assert_int_equal(count_of(EVENT_STATUS_REPLY), 1);
}

TEST(keys_work_again_after_a_paste_even_if_its_end_is_lost)
{
    DECODE(0, "\033[200~x\033[201~", "q");
    assert_only_key('q');
    DECODE(1.5, "\033[200~x", "q");
    assert_only_key('q');
}

TEST(junk_disarms_the_keys_around_it)
{
    DECODE(0, "q\003\377R\033[0n");
    assert_int_equal(events.count, 1);
    assert_int_equal(events.items[0].kind, EVENT_STATUS_REPLY);
    DECODE(0.01, "\377", "q");
    assert_int_equal(events.count, 0);
    DECODE(0.1, "\377", "q");
    assert_only_key('q');
}
