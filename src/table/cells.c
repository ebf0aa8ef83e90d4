#include "table/cells.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/number.h"

enum { MAX_CELLS = 1 << 16, MAX_QUOTED_CELL = 1 << 16, MAX_NUMBER_BYTES = 128 };

#define MINUS_SIGN "\xE2\x88\x92"

typedef struct {
    Lines *lines;
    size_t at;
    char separator;
} Cursor;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool at_end(const Cursor *cursor)
{
    return cursor->at >= cursor->lines->length;
}

static char current(const Cursor *cursor)
{
    return cursor->lines->text[cursor->at];
}

static bool at_separator(const Cursor *cursor)
{
    return current(cursor) == cursor->separator ||
           (cursor->separator == ' ' && is_blank(current(cursor)));
}

static void skip_blanks(Cursor *cursor)
{
    while (!at_end(cursor) && is_blank(current(cursor)) &&
           (cursor->separator == ' ' || !at_separator(cursor)))
        cursor->at++;
}

static bool go_on_to_next_line(Cursor *cursor, size_t cell_length, LinePlace opened, Error *error)
{
    Lines *lines = cursor->lines;
    const LinesStatus status = cell_length < MAX_QUOTED_CELL ? lines_read(lines, error) : LINES_END;
    cursor->at = 0;
    if (status != LINES_END)
        return status == LINES_READ;
    lines->next = opened;
    return lines_refuse(lines, error, "a quoted cell is never closed");
}

static bool take_quoted(Cursor *cursor, Text *bytes, bool may_go_on, Error *error)
{
    const LinePlace opened = cursor->lines->next;
    size_t length = 0;
    for (cursor->at++;; length++) {
        char c = ' ';
        if (at_end(cursor)) {
            if (!may_go_on)
                return true;
            if (!go_on_to_next_line(cursor, length, opened, error))
                return false;
        } else {
            c = current(cursor);
            cursor->at++;
            if (c == '"' && (at_end(cursor) || current(cursor) != '"'))
                return true;
            cursor->at += c == '"';
        }
        if (length > 0 || !is_blank(c))
            text_append_span(bytes, &c, 1);
    }
}

static bool take_cell(Cells *cells, Cursor *cursor, bool may_go_on, Error *error)
{
    if (cells->count == MAX_CELLS)
        return lines_refuse(cursor->lines, error, "there are more than %d cells", MAX_CELLS);
    if (!ARRAY_RESERVE(cells->starts, cells->capacity, cells->count + 1))
        return error_no_memory(error);
    Text *bytes = &cells->bytes;
    const size_t start = cells->starts[cells->count++] = bytes->length;

    skip_blanks(cursor);
    if (!at_end(cursor) && current(cursor) == '"' && !take_quoted(cursor, bytes, may_go_on, error))
        return false;
    const size_t plain = cursor->at;
    while (!at_end(cursor) && !at_separator(cursor))
        cursor->at++;
    text_append_span(bytes, cursor->lines->text + plain, cursor->at - plain);
    if (bytes->failed)
        return error_no_memory(error);
    if (memchr(bytes->data + start, '\0', bytes->length - start))
        return lines_refuse(cursor->lines, error, "there is a zero byte, so this is not text");
    while (bytes->length > start && is_blank(bytes->data[bytes->length - 1]))
        bytes->length--;
    if (bytes->length > start)
        cells->width = cells->count;
    text_append_span(bytes, "", 1);
    return !bytes->failed || error_no_memory(error);
}

bool cells_split(Cells *cells, Lines *lines, char separator, bool may_go_on, Error *error)
{
    text_clear(&cells->bytes);
    cells->count = cells->width = 0;
    for (Cursor cursor = {lines, 0, separator};; cursor.at++) {
        if (!take_cell(cells, &cursor, may_go_on, error))
            return false;
        if (at_end(&cursor))
            return true;
    }
}

void cells_free(Cells *cells)
{
    text_free(&cells->bytes);
    free(cells->starts);
    *cells = (Cells){0};
}

const char *cells_at(const Cells *cells, size_t index)
{
    return index < cells->count ? cells->bytes.data + cells->starts[index] : "";
}

static bool is_missing(const char *cell)
{
    static const char *const spellings[] = {"", "nan", "-nan", "na", "n/a", "#n/a", "null"};
    for (size_t i = 0; i < ARRAY_LENGTH(spellings); i++)
        if (!strcasecmp(cell, spellings[i]))
            return true;
    return false;
}

CellKind cell_read(const char *cell, bool decimal_comma, double *value)
{
    const bool has_minus_sign = !strncmp(cell, MINUS_SIGN, strlen(MINUS_SIGN));
    const char *digits = has_minus_sign ? cell + strlen(MINUS_SIGN) : cell;
    const size_t length = strlen(digits);
    *value = NAN;
    if (length >= MAX_NUMBER_BYTES || strchr(digits, decimal_comma ? '.' : ','))
        return CELL_WORDS;
    char plain[MAX_NUMBER_BYTES + 1] = "-";
    memcpy(plain + has_minus_sign, digits, length + 1);
    char *comma = strchr(plain, ',');
    if (comma)
        *comma = '.';
    if (number_parse(plain, value))
        return CELL_NUMBER;
    return is_missing(cell) ? CELL_EMPTY : CELL_WORDS;
}

static size_t remark_start(const Lines *lines)
{
    size_t at = 0;
    while (at < lines->length && lines->text[at] == ' ')
        at++;
    return at + (at < lines->length && lines->text[at] == '"');
}

/* A row whose first cell is one of these has lost a number, and must not pass for a remark. */
static bool is_spreadsheet_error(const char *text, size_t length)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    for (size_t i = 0; i < ARRAY_LENGTH(errors); i++)
        if (length >= strlen(errors[i]) && !memcmp(text, errors[i], strlen(errors[i])))
            return true;
    return false;
}

bool line_is_remark(const Lines *lines)
{
    const size_t at = remark_start(lines);
    return at < lines->length && lines->text[at] == '#' &&
           !is_spreadsheet_error(lines->text + at, lines->length - at);
}

void line_copy_remark(const Lines *lines, Text *remark)
{
    size_t start = remark_start(lines) + 1, end = lines->length;
    while (start < end && is_blank(lines->text[start]))
        start++;
    while (start < end && lines->text[end - 1] && strchr(" \t\",;|", lines->text[end - 1]))
        end--;
    text_clear(remark);
    text_append_span(remark, lines->text + start, end - start);
}
