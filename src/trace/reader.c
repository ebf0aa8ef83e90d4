#include "trace/reader.h"

#include <string.h>

#include "base/number.h"
#include "base/utf8.h"

#define SIGNATURE_LINE "# " TRACE_SIGNATURE " "

static bool starts_like(const Lines *lines, const char *text)
{
    const size_t length = strlen(text);
    return !memcmp(lines->text, text, lines->length < length ? lines->length : length);
}

static bool ends_with(const Lines *lines, const char *text)
{
    const size_t length = strlen(text);
    return lines->length >= length && !memcmp(lines->text + lines->length - length, text, length);
}

static bool is_start_of_trace(Lines *lines)
{
    Error ignored;
    LinesStatus status = lines_read(lines, &ignored);
    if (status != LINES_READ || !starts_like(lines, "t,"))
        return false;
    if (!lines->is_whole)
        return true;
    if (!ends_with(lines, "," TRACE_SEGMENT_COLUMN))
        return false;
    status = lines_read(lines, &ignored);
    return status == LINES_END ||
           (status == LINES_READ && !lines->is_whole && starts_like(lines, SIGNATURE_LINE));
}

bool trace_is_recording(Csv *csv)
{
    if (csv->layout.is_trace)
        return true;
    const LinePlace body = csv->lines.next;
    csv->lines.next = csv->lines.first;
    const bool is_cut_trace = is_start_of_trace(&csv->lines);
    csv->lines.next = body;
    return is_cut_trace;
}

bool trace_open_table(TraceReader *reader, const char *path, Error *error)
{
    *reader = (TraceReader){0};
    if (!csv_open(&reader->csv, path, error))
        return false;
    reader->place =
        (TracePlace){.line = reader->csv.lines.next, .header = reader->csv.layout.header};
    return true;
}

bool trace_open(TraceReader *reader, const char *path, Error *error)
{
    if (!trace_open_table(reader, path, error))
        return false;
    if (reader->csv.lines.size == 0)
        return error_set(error, ERROR_INPUT, "%s is empty: it ends early, before its header",
                         csv_name(&reader->csv));
    return trace_is_recording(&reader->csv) ||
           error_set(error, ERROR_INPUT,
                     "%s is not a trace: line 2 should be `%s%d`, as --record writes it",
                     csv_name(&reader->csv), SIGNATURE_LINE, TRACE_FORMAT_VERSION);
}

void trace_close(TraceReader *reader)
{
    csv_close(&reader->csv);
    text_free(&reader->program);
    text_free(&reader->fingerprint);
    opening_free(&reader->opening);
    arena_free(&reader->command_arena);
    text_free(&reader->controller);
}

bool trace_seek(TraceReader *reader, const TracePlace *place, Error *error)
{
    reader->place = *place;
    text_clear(&reader->controller);
    return csv_seek(&reader->csv, place->header, place->line, error);
}

static bool refuse_here(const TraceReader *reader, const char *what, Error *error)
{
    static const char *const expected[] = {[STAGE_SIGNATURE] = "the trace's signature",
                                           [STAGE_BETWEEN] = "`# segment` or `# end`",
                                           [STAGE_OPENING] = "`# begin`",
                                           [STAGE_ROWS] = "`# close`",
                                           [STAGE_ENDED] = "nothing after `# end`"};
    return error_set(error, ERROR_INPUT, "expected %s, but found %s", expected[reader->place.stage],
                     what);
}

static bool expect_stage(const TraceReader *reader, TraceStage stage, const char *what,
                         Error *error)
{
    return reader->place.stage == stage || refuse_here(reader, what, error);
}

static bool move_to(TraceReader *reader, double time, Error *error)
{
    if (time < reader->place.time)
        return error_set(error, ERROR_INPUT, "time runs backwards, from %s to %s",
                         number_text(reader->place.time).text, number_text(time).text);
    reader->place.time = time;
    return true;
}

/* Only an output may be empty. The outputs follow the work, where there is one. */
static bool may_be_empty(const Csv *csv, size_t column)
{
    for (size_t i = column; i < csv->column_count; i++)
        if (strcmp(csv->names[i], "work") == 0)
            return false;
    return column > 0 && column + 1 < csv->column_count;
}

static bool take_row(TraceReader *reader, Error *error)
{
    const Csv *csv = &reader->csv;
    for (size_t i = 0; i < csv->column_count; i++) {
        if (!isnan(csv->row[i]))
            continue;
        if (!csv_check_cell(csv, i, error))
            return false;
        if (!may_be_empty(csv, i))
            return lines_refuse(&csv->lines, error, "column %s has no number", csv->names[i]);
    }
    if (!expect_stage(reader, STAGE_ROWS, "a row", error) || !move_to(reader, csv->row[0], error))
        return lines_blame(&csv->lines, error);
    return csv->row[csv->column_count - 1] == (double)reader->place.segment ||
           lines_refuse(&csv->lines, error, "this row lies in segment %zu, but says %s",
                        reader->place.segment, number_text(csv->row[csv->column_count - 1]).text);
}

static bool take_signature(TraceReader *reader, char *rest, Error *error)
{
    double version;
    if (strcmp(record_word(&rest), "trace") != 0)
        return true;
    if (!expect_stage(reader, STAGE_SIGNATURE, "the start of another trace", error) ||
        !record_number(&rest, "a format version", &version, error))
        return false;
    if (version > TRACE_FORMAT_VERSION)
        return error_set(
            error, ERROR_INPUT,
            "this is trace format %s, and needs a newer pendula; this one reads up to format %d",
            number_text(version).text, TRACE_FORMAT_VERSION);
    if (version < 1 || version != floor(version))
        return error_set(error, ERROR_INPUT, "there is no trace format %s",
                         number_text(version).text);
    reader->place.stage = STAGE_BETWEEN;
    return record_finish(rest, error);
}

static bool take_segment(TraceReader *reader, char *rest, Error *error)
{
    const Csv *csv = &reader->csv;
    double number;
    if (!expect_stage(reader, STAGE_BETWEEN, "a segment", error) ||
        !record_number(&rest, "a segment's number", &number, error))
        return false;
    if (number != (double)(reader->place.segment + 1))
        return error_set(error, ERROR_INPUT, "expected segment %zu, not %s",
                         reader->place.segment + 1, number_text(number).text);
    if (csv->column_count < 2 || strcmp(csv->names[0], "t") != 0 ||
        strcmp(csv->names[csv->column_count - 1], TRACE_SEGMENT_COLUMN) != 0)
        return error_set(error, ERROR_INPUT,
                         "the header in line %llu should start with t and end with %s",
                         (unsigned long long)csv->layout.header.line + 1, TRACE_SEGMENT_COLUMN);
    opening_free(&reader->opening);
    const int cause = trace_word_find(trace_cause_words, record_word(&rest));
    reader->opening.cause = cause < 0 ? CAUSE_START : (SegmentCause)cause;
    reader->place.segment++;
    reader->place.impacts = 0;
    reader->place.stage = STAGE_OPENING;
    return true;
}

static bool take_opening_line(TraceReader *reader, const char *kind, char *rest, TraceItem *item,
                              Error *error)
{
    if (!opening_add_line(&reader->opening, kind, rest, error))
        return false;
    if (reader->opening.is_complete) {
        reader->place.stage = STAGE_ROWS;
        reader->place.time = reader->opening.checkpoint.time;
        *item = ITEM_OPENING;
    }
    return true;
}

static bool take_command(TraceReader *reader, char *rest, Error *error)
{
    RecordedCommand *recorded = &reader->command;
    arena_free(&reader->command_arena);
    if (!expect_stage(reader, STAGE_ROWS, "a command", error) ||
        !record_command(recorded, &reader->command_arena, rest, error))
        return false;
    if (recorded->controller)
        recorded->controller =
            arena_copy_string(&reader->command_arena, text_string(&reader->controller));
    text_clear(&reader->controller);
    return (!reader->command_arena.failed || error_no_memory(error)) &&
           move_to(reader, recorded->command.time, error);
}

static bool take_answer(TraceReader *reader, char *rest, Error *error)
{
    double time;
    arena_free(&reader->command_arena);
    return expect_stage(reader, STAGE_ROWS, "an answer", error) &&
           record_answer(&reader->answer, &time, &reader->command_arena, rest, error) &&
           move_to(reader, time, error);
}

static bool take_notice(TraceReader *reader, char *rest, TraceItem *item, Error *error)
{
    bool is_known = false;
    if (!expect_stage(reader, STAGE_ROWS, "an event", error) ||
        !record_notice(&reader->notice, &is_known, rest, error))
        return false;
    if (is_known)
        *item = ITEM_NOTICE;
    TracePlace *place = &reader->place;
    if (is_known && reader->notice.kind == NOTICE_IMPACT) {
        place->impacts += place->impacts == 0 || reader->notice.time != place->impact_time;
        place->impact_time = reader->notice.time;
    }
    return true;
}

static bool take_close(TraceReader *reader, char *rest, Error *error)
{
    double time;
    if (!expect_stage(reader, STAGE_ROWS, "`# close`", error) ||
        !record_number(&rest, "a time", &time, error) || !record_finish(rest, error))
        return false;
    reader->place.stage = STAGE_BETWEEN;
    return move_to(reader, time, error);
}

static bool take_failure(TraceReader *reader, char *rest, Error *error)
{
    double time;
    return expect_stage(reader, STAGE_ROWS, "a failure", error) &&
           record_number(&rest, "a time", &time, error) && move_to(reader, time, error);
}

static bool take_end(TraceReader *reader, const char *rest, Error *error)
{
    if (!expect_stage(reader, STAGE_BETWEEN, "`# end`", error))
        return false;
    reader->place.stage = STAGE_ENDED;
    return record_finish(rest, error);
}

static void take_origin(TraceReader *reader, const char *kind, char *rest)
{
    Text *origin = !strcmp(kind, "program")       ? &reader->program
                   : !strcmp(kind, "fingerprint") ? &reader->fingerprint
                                                  : NULL;
    if (origin) {
        utf8_make_printable(rest);
        text_clear(origin);
        text_format(origin, "%.40s", rest);
    }
}

/* `item` is left alone by a line that does not complete one. */
static bool take_remark(TraceReader *reader, TraceItem *item, Error *error)
{
    char *rest = reader->csv.remark.data;
    if (strlen(rest) != reader->csv.remark.length)
        return error_set(error, ERROR_INPUT, "there is a zero byte, so this is not text");
    const char *kind = record_word(&rest);
    if (!strcmp(kind, "pendula"))
        return take_signature(reader, rest, error);
    if (!strcmp(kind, "segment"))
        return take_segment(reader, rest, error);
    if (!strcmp(kind, "event"))
        return take_notice(reader, rest, item, error);
    if (!strcmp(kind, "end"))
        return take_end(reader, rest, error);
    if (!strcmp(kind, "command")) {
        *item = ITEM_COMMAND;
        return take_command(reader, rest, error);
    }
    if (!strcmp(kind, "answer")) {
        *item = ITEM_ANSWER;
        return take_answer(reader, rest, error);
    }
    if (!strcmp(kind, "failure")) {
        *item = ITEM_HALT;
        return take_failure(reader, rest, error);
    }
    if (!strcmp(kind, "close")) {
        *item = ITEM_CLOSE;
        return take_close(reader, rest, error);
    }
    if (reader->place.stage == STAGE_OPENING)
        return take_opening_line(reader, kind, rest, item, error);
    if (reader->place.stage == STAGE_ROWS && !strcmp(kind, "controller"))
        return record_text_line(&reader->controller, rest, error);
    if (reader->place.segment == 0)
        take_origin(reader, kind, rest);
    return true;
}

static TraceItem read_item(TraceReader *reader, Error *error)
{
    for (TraceItem item = ITEM_END; reader->csv.layout.is_trace;) {
        const CsvItem line = csv_read(&reader->csv, error);
        if (line == CSV_END)
            break;
        if (line == CSV_ROW)
            return take_row(reader, error) ? ITEM_ROW : ITEM_FAILED;
        if (line == CSV_FAILED)
            return ITEM_FAILED;
        if (line == CSV_HEADER ? !expect_stage(reader, STAGE_BETWEEN, "a header row", error)
                               : !take_remark(reader, &item, error)) {
            (void)lines_blame(&reader->csv.lines, error);
            return ITEM_FAILED;
        }
        if (item != ITEM_END)
            return item;
    }
    reader->ends_early = reader->place.stage != STAGE_ENDED;
    return ITEM_END;
}

TraceItem trace_read(TraceReader *reader, Error *error)
{
    const TraceItem item = read_item(reader, error);
    reader->place.line = reader->csv.lines.next;
    reader->place.header = reader->csv.layout.header;
    return item;
}
