/* Format 1 is read for good. Its fixture is never made again: a later format gets one of its own.
 */
#include "recording.h"

#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/number.h"
#include "base/percent.h"
#include "trace/player.h"

enum { FIXTURE_ROWS = 19, FIXTURE_SEGMENTS = 6 };

static const char *fixture_text(void)
{
    /* As if from elsewhere, so that its tests are the same on every machine. */
    const char *text = test_read_file(test_source_path("tests/fixtures/format-1.csv"));
    return replaced(text, line_starting(text, "# fingerprint"), "# fingerprint 0\n");
}

typedef struct {
    size_t rows;
    double sum; /* of every cell */
    bool failed, ends_early;
    Error error;
} Reading;

static Reading read_file(const char *path)
{
    Reading reading = {0};
    TraceReader reader;
    TraceItem item = trace_open(&reader, path, &reading.error) ? ITEM_CLOSE : ITEM_FAILED;
    while (item != ITEM_END && item != ITEM_FAILED) {
        item = trace_read(&reader, &reading.error);
        reading.rows += item == ITEM_ROW;
        for (size_t i = 0; item == ITEM_ROW && i < reader.csv.column_count; i++)
            reading.sum += reader.csv.row[i];
    }
    reading.failed = item == ITEM_FAILED;
    reading.ends_early = reader.ends_early;
    trace_close(&reader);
    return reading;
}

static Reading read_text(const char *text)
{
    test_write_file("trace.csv", text);
    return read_file("trace.csv");
}

static const char *const format_2_fixtures[] = {
    "tests/fixtures/format-2.csv", "tests/fixtures/format-2-controller.csv",
    "tests/fixtures/format-2-library.csv", "tests/fixtures/format-2-rough.csv"};

/* Format 2 only adds to format 1. */
static const char *all_fixtures(void)
{
    const char *text = fixture_text();
    for (size_t i = 0; i < ARRAY_LENGTH(format_2_fixtures); i++)
        text = test_format("%s%s", text, test_read_file(test_source_path(format_2_fixtures[i])));
    return text;
}

static const char *const line_kinds[] = {
    "pendula",    "program", "fingerprint", "segment", "model",   "source",  "param",
    "output",     "setting", "method",      "rows",    "until",   "section", "controller",
    "checkpoint", "begin",   "command",     "event",   "failure", "close",   "end",
    "estimate",   "signal",  "knot",        "answer"};

TEST(the_fixture_holds_every_kind_of_line)
{
    const char *text = all_fixtures();
    for (size_t i = 0; i < ARRAY_LENGTH(line_kinds); i++)
        assert_contains(text, test_format("\n# %s", line_kinds[i]));
    for (size_t i = 0; trace_cause_words[i]; i++)
        assert_contains(text, test_format(" %s\n# model", trace_cause_words[i]));
    for (size_t i = 0; trace_notice_words[i]; i++)
        assert_contains(text, test_format(" %s 1", trace_notice_words[i]));
    for (size_t i = 0; trace_command_words[i]; i++)
        assert_contains(
            text, test_format(" %s%c", trace_command_words[i], i == COMMAND_HOLD ? '\n' : ' '));
}

TEST(the_manual_specifies_every_kind_of_line)
{
    const char *manual = test_read_file(test_source_path("man/pendula-trace.5"));
    for (size_t i = 0; i < ARRAY_LENGTH(line_kinds); i++)
        assert_contains(manual, test_format("\n.It Li # %s", line_kinds[i]));
    const char *events = "";
    for (const char *at = manual; (at = strstr(at, ".It Li # event")); at++)
        events = test_format("%s%.*s ", events, (int)strcspn(at, "\n"), at);
    for (size_t i = 0; trace_notice_words[i]; i++)
        assert_contains(events, test_format(" %s ", trace_notice_words[i]));
}

TEST(the_fixtures_of_format_2_are_simulated_again)
{
    for (size_t i = 0; i < ARRAY_LENGTH(format_2_fixtures); i++) {
        const char *text = test_read_file(test_source_path(format_2_fixtures[i]));
        test_write_file("old.csv",
                        replaced(text, line_starting(text, "# fingerprint"), "# fingerprint 0\n"));
        const Verification result = verify_file("old.csv");
        assert_ok(!result.has_parted, &result.difference);
        assert_true(result.rows >= 5 && result.largest_difference < 1e-9);
    }
}

/* Any machine and any later version must agree with it, if not in the last bits. */
TEST(the_fixture_is_simulated_again)
{
    test_write_file("old.csv", fixture_text());
    const Verification result = verify_file("old.csv");
    assert_ok(!result.has_parted, &result.difference);
    assert_true(result.largest_difference < 1e-9);
    assert_int_equal(result.rows, FIXTURE_ROWS);
}

static const double *first_row_of(Player *player, size_t segment)
{
    Error error;
    assert_ok(player_seek(player, player_segment_position(player, segment), &error), &error);
    return player_status(player).row;
}

TEST(the_fixture_is_replayed)
{
    Error error;
    Player *player = player_open(test_source_path("tests/fixtures/format-1.csv"), &error);
    assert_ok(player, &error);
    assert_int_equal(player_status(player).segment_count, FIXTURE_SEGMENTS);
    assert_string_equal(player_status(player).setup->model->description.title,
                        "Spring; 100% na\xC3\xAFve");
    assert_near(first_row_of(player, 1)[1], cos(0.4), 1e-12);
    assert_true(first_row_of(player, 2)[0] == 1.6);
    assert_non_null(player_status(player).controller);
    assert_true(first_row_of(player, 3)[1] == 1);
    assert_null(player_status(player).controller);
    assert_near(first_row_of(player, FIXTURE_SEGMENTS)[0], 1.5 * NUMBER_PI, 1e-12);
    player_close(player);
}

TEST(a_cut_at_every_byte_keeps_each_whole_row_and_says_so)
{
    const char *text = fixture_text();
    assert_false(read_text(text).ends_early);
    size_t rows = FIXTURE_ROWS;
    for (size_t length = strlen(text); --length > 0;) {
        size_t start = length;
        while (start > 0 && text[start - 1] != '\n')
            start--;
        rows -= text[length] == '\n' && text[start] != '#' && text[start] != 't';
        assert_int_equal(truncate("trace.csv", (off_t)length), 0);
        const Reading reading = read_file("trace.csv");
        if (reading.failed || !reading.ends_early || reading.rows != rows)
            fail_with("cut at %zu: %zu rows of %zu. %s", length, reading.rows, rows,
                      reading.error.message);
        /* These build on the reader, which gives the same for each cut within a line. */
        if (text[length] != '\n')
            continue;
        Error error;
        Player *player = player_open("trace.csv", &error);
        assert_true(rows > 0 ? player && player_status(player).ends_early
                             : strstr(error.message, "ends early") != NULL);
        player_close(player);
        assert_int_equal(verify_file("trace.csv").rows, rows);
    }
}

static size_t line_number(const char *text, const char *part)
{
    size_t number = 1;
    for (const char *end = strstr(text, part); end && text < end; text++)
        number += *text == '\n';
    return number;
}

TEST(a_damaged_line_is_reported_by_its_number)
{
    static const char *const damages[][3] = {
        {"0.8,", "0.8,1,2\n", "this row has 3 cells"},
        {"0.8,", "0.8,1,2,3,4,5,6,7,8,9,1\n", "this row has 11 cells"},
        {"0.8,", "0.8,1,2x,3,4,5,6,7,8,1\n", "'2x' in column x_dot"},
        {"0.8,", "0.8,1,nan,3,4,5,6,7,8,1\n", "column x_dot has no number"},
        {"0.8,", "#REF!,1,2,3,4,5,6,7,8,1\n", "'#REF!' in column t"},
        {"0.8,", "0.1,1,2,3,4,5,6,7,8,1\n", "time runs backwards"},
        {"0.8,", "0.8,1,2,3,4,5,6,7,8,2\n", "this row lies in segment 1"},
        {"0.8,", "\x1B[2J\xFF\n", "this row has 1 cell"},
        {"0.8,", "t,y,segment\n", "expected `# close`"},
        {"# source", "# source 100%\n", "a % should be followed"},
        {"# checkpoint", "# checkpoint start x\n", "expected a number"},
        {"# command", "# command 0.9 jump\n", "'jump' is not a command"},
        {"# event", "# event 1 impact 0 1\n", "there is no contact or friction number 0"},
        {"# segment 2", "# segment 3 rewind\n", "expected segment 2"},
        {"# close", "# end\n", "expected `# close`"},
        {"# pendula", "# pendula trace 3\n", "this is trace format 3, and needs a newer pendula"}};
    const char *text = fixture_text();
    for (size_t i = 0; i < ARRAY_LENGTH(damages); i++) {
        const char *line = line_starting(text, damages[i][0]);
        const Reading reading = read_text(replaced(text, line, damages[i][1]));
        assert_true(reading.failed && reading.error.kind == ERROR_INPUT);
        assert_contains(reading.error.message,
                        test_format("line %zu: %s", line_number(text, line), damages[i][2]));
    }
    assert_contains(read_text(test_format("%s%s", text, text)).error.message, "another trace");
    assert_contains(read_text("").error.message, "is empty");
    assert_contains(read_text("t,x\n0,1\n").error.message, "is not a trace");
}

static void assert_reads_as_clean(const char *text)
{
    const Reading clean = read_text(fixture_text()), reading = read_text(text);
    assert_ok(!reading.failed, &reading.error);
    assert_true(reading.rows == clean.rows && reading.sum == clean.sum && !reading.ends_early);
    assert_false(verify_file("trace.csv").has_parted);
}

TEST(lines_of_unknown_kinds_are_skipped)
{
    const char *text = replaced(fixture_text(), "# begin", "# weather fair, \"cold\n#\n# begin");
    text = replaced(text, "# begin", "# checkpoint novelty 1 2\n# begin");
    assert_reads_as_clean(
        replaced(text, "# close", "# event 2 eclipse\n# source of error\n# close"));
}

/* As a German spreadsheet saves it: every cell quoted, and short lines padded. */
TEST(a_trace_survives_a_spreadsheet)
{
    Text saved = {0};
    text_append(&saved, "\xEF\xBB\xBF\"Versuch 3\";;\r\n;;\r\n\"");
    bool in_remark = false;
    for (const char *at = fixture_text(); *at; at++) {
        in_remark |= *at == '#';
        if (*at == '\n')
            text_format(&saved, "\"%s\r\n%s", in_remark ? ";;" : "", at[1] ? "\"" : "");
        else if (*at == ',' || (*at == '.' && !in_remark))
            text_append(&saved, *at == ',' ? "\";\"" : ",");
        else
            text_append_span(&saved, at, 1);
        in_remark &= *at != '\n';
    }
    assert_reads_as_clean(test_keep(saved.data));
}

TEST(any_bytes_are_escaped_to_plain_ascii_and_back)
{
    char bytes[257];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i < 256 ? i : ' ');
    Text escaped = {0}, restored = {0};
    trace_escape(&escaped, bytes, sizeof bytes);
    for (const char *at = escaped.data; *at; at++)
        assert_true(*at >= ' ' && *at <= '~' && !strchr("\",;|", *at) && (at[1] || *at != ' '));
    assert_true(percent_decode(&restored, escaped.data));
    assert_int_equal(restored.length, sizeof bytes);
    assert_memory_equal(restored.data, bytes, sizeof bytes);
    text_free(&escaped);
    text_free(&restored);
}
