#include "table/dialect.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINES_BEFORE_SIGNATURE = 256 };

static char separator_after_time(const Lines *lines)
{
    for (size_t i = 0; i < lines->length; i++)
        if (lines->text[i] && lines->text[i] != ' ' && strchr(TABLE_SEPARATORS, lines->text[i]))
            return lines->text[i];
    return '\0';
}

static bool has_letters(const Lines *lines)
{
    for (size_t i = 0; i < lines->length; i++)
        if (isalpha((unsigned char)lines->text[i]))
            return true;
    return false;
}

/* A trace's header is the line before its signature. */
static bool find_trace_header(TableLayout *layout, Lines *lines, Error *error)
{
    Text remark = {0};
    TableLayout found = {0};
    LinesStatus status = LINES_READ;
    while (!found.is_trace && lines->next.line < MAX_LINES_BEFORE_SIGNATURE &&
           (status = lines_read(lines, error)) == LINES_READ) {
        if (line_is_remark(lines)) {
            line_copy_remark(lines, &remark);
            found.is_trace =
                !strncmp(text_string(&remark), TRACE_SIGNATURE " ", sizeof TRACE_SIGNATURE);
        } else if (has_letters(lines)) {
            found = (TableLayout){.separator = separator_after_time(lines),
                                  .header = lines->place,
                                  .body = lines->next};
        }
    }
    const bool lacked_memory = remark.failed;
    text_free(&remark);
    if (lacked_memory)
        return error_no_memory(error);
    if (!found.is_trace)
        return status != LINES_FAILED;
    if (!found.separator)
        return lines_refuse(lines, error, "a trace's header row should come before this line");
    *layout = found;
    return true;
}

/* What rows parted by commas say for the commas being decimal marks instead. */
typedef struct {
    bool is_possible; /* there are only digits after each comma, and no decimal point */
    bool is_certain;  /* a whole number would not be written 05 or -0 */
    bool clock_rises; /* the first cell, as a time would */
} CommaEvidence;

static CommaEvidence weigh_commas(const Survey *survey, Lines *lines)
{
    CommaEvidence evidence = {.is_possible = survey->separator == ',', .clock_rises = true};
    double previous = -INFINITY;
    Error ignored;
    for (size_t i = survey->first_row; evidence.is_possible && i < survey->count; i++) {
        lines->next = survey->lines[i].place;
        if (survey->lines[i].texts > 0 || lines_read(lines, &ignored) != LINES_READ)
            continue;
        const char *text = lines->text, *comma = memchr(text, ',', lines->length);
        evidence.is_possible =
            strspn(text, "0123456789,+-eE") == lines->length &&
            (!comma || survey->row.width > 2 || isdigit((unsigned char)comma[1]));
        evidence.is_certain |= !strncmp(text, "-0,", 3) ||
                               (comma && comma[1] == '0' && isdigit((unsigned char)comma[2]));
        const double first = (double)strtoll(text, NULL, 10);
        evidence.clock_rises &= first > previous;
        previous = first;
    }
    return evidence;
}

/* One word, perhaps with a unit, and not a sentence such as "Starting...". */
static bool is_under_one_name(const Survey *survey, Lines *lines)
{
    Error ignored;
    if (survey->first_row == 0 || survey->lines[survey->first_row - 1].count != 1)
        return false;
    lines->next = survey->lines[survey->first_row - 1].place;
    if (lines_read(lines, &ignored) != LINES_READ)
        return false;
    const char last = lines->text[lines->length - 1];
    return last == ')' || last == ']' ||
           (!memchr(lines->text, ' ', lines->length) && !strchr(".:!", last));
}

/* Rows such as "1,5" may be two columns, or one with a decimal comma. */
static bool read_pairs(Survey *survey, CommaEvidence evidence, Lines *lines, Text *notes,
                       Error *error)
{
    const char *file = text_string(&lines->name);
    const bool has_one_name = is_under_one_name(survey, lines);
    if (has_one_name && !evidence.is_certain && evidence.clock_rises)
        return lines_refuse(lines, error,
                            "one name stands over what may be two columns, or one with decimal "
                            "commas; add a second name, or write decimal points");
    if (!has_one_name && !evidence.is_certain)
        return true;
    text_format(notes, "%s is read as one column, with decimal commas\n", file);
    return survey_take(survey, lines, '\t', error);
}

static bool find_table(Survey *survey, Header *header, Lines *lines, Arena *arena, Text *notes,
                       Error *error)
{
    if (!survey_take(survey, lines, '\0', error))
        return false;
    /* With no numbers in sight, the first line is the header. */
    if (survey->first_row == survey->count) {
        survey->first_row = survey->count > 0;
        survey->row.width = survey->count > 0 ? survey->lines[0].width : 0;
    }
    if (!header_find(header, survey, lines, arena, notes, error))
        return false;
    const size_t width = survey->row.width, named = header->named_count;
    const CommaEvidence evidence = weigh_commas(survey, lines);
    if (!evidence.is_possible || named >= width)
        return true;
    if (named == 0 && width == 2)
        return read_pairs(survey, evidence, lines, notes, error) &&
               header_find(header, survey, lines, arena, notes, error);
    if (2 * named < width)
        return true;
    lines->next = survey->lines[survey->first_row].after;
    return lines_refuse(lines, error,
                        "this row has %zu cells, but the header has %zu names; name them all, or "
                        "if some commas are decimal marks, part the cells by semicolons",
                        width, named);
}

bool layout_detect(TableLayout *layout, Header *header, Lines *lines, Arena *arena, Text *notes,
                   Error *error)
{
    *layout = (TableLayout){0};
    if (!find_trace_header(layout, lines, error))
        return false;
    if (layout->is_trace)
        return true;
    Survey *survey = calloc(1, sizeof *survey);
    if (!survey)
        return error_no_memory(error);
    const bool found = find_table(survey, header, lines, arena, notes, error);
    *layout = (TableLayout){
        .separator = survey->separator,
        .body = survey->first_row > 0 ? survey->lines[survey->first_row - 1].after : lines->first,
        .row = survey->row,
        .is_ragged = survey->is_ragged};
    /* Lines that are plainly a preamble or a header need no remark, but these look like rows. */
    for (size_t i = survey->first_row; found && i-- > 0;) {
        const LineShape *line = &survey->lines[i];
        if (line->values > 0 && line->texts == 0 && line_is_row(line, &survey->row)) {
            text_format(notes, "%s, line %llu: these numbers are taken as part of the preamble\n",
                        text_string(&lines->name), (unsigned long long)line->after.line);
            break;
        }
    }
    free(survey);
    return found;
}
