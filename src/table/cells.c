#include "table/cells.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "table/cell.h"

enum { MAX_CELLS = 1 << 16, MAX_QUOTED_CELL = 1 << 16 };

/* What Arduino's serial monitor puts between its clock and each line. */
#define CLOCK_ARROW " -> "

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

static size_t clock_length(const Cursor *cursor)
{
    const char *text = cursor->lines->text + cursor->at;
    const size_t length = at_end(cursor) ? 0 : strspn(text, "0123456789:.");
    return memchr(text, ':', length) && !strncmp(text + length, CLOCK_ARROW, strlen(CLOCK_ARROW))
               ? length
               : 0;
}

static bool take_cell(Cells *cells, Cursor *cursor, bool may_go_on, Error *error)
{
    if (cells->count == MAX_CELLS)
        return lines_refuse(cursor->lines, error, "there are more than %d cells", MAX_CELLS);
    if (!ARRAY_RESERVE(cells->places, cells->capacity, cells->count + 1))
        return error_no_memory(error);
    Text *bytes = &cells->bytes;
    const size_t start = bytes->length, before = cursor->at;
    skip_blanks(cursor);
    cells->places[cells->count++] =
        (CellPlace){.start = start,
                    .follows_one_space = cursor->at == before && before > 0 &&
                                         cursor->lines->text[before - 1] == ' '};
    if (!at_end(cursor) && current(cursor) == '"' && !take_quoted(cursor, bytes, may_go_on, error))
        return false;
    const size_t plain = cursor->at;
    const size_t clock = cells->count == 1 ? clock_length(cursor) : 0;
    while (!clock && !at_end(cursor) && !at_separator(cursor))
        cursor->at++;
    text_append_span(bytes, cursor->lines->text + plain, clock ? clock : cursor->at - plain);
    if (clock)
        cursor->at += clock + strlen(CLOCK_ARROW) - 1;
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
    free(cells->places);
    *cells = (Cells){0};
}

const char *cells_at(const Cells *cells, size_t index)
{
    return index < cells->count ? cells->bytes.data + cells->places[index].start : "";
}

bool cells_follows_one_space(const Cells *cells, size_t index)
{
    return cells->places[index].follows_one_space;
}

void cells_join(Cells *cells, bool (*joins_previous)(const Cells *cells, size_t index))
{
    for (size_t i = 1; i < cells->width; i++)
        cells->places[i].is_joined = joins_previous(cells, i);
    size_t kept = 0;
    for (size_t i = 0; i < cells->width; i++) {
        if (cells->places[i].is_joined)
            cells->bytes.data[cells->places[i].start - 1] = ' ';
        else
            cells->places[kept++] = cells->places[i];
    }
    cells->count = cells->width = kept;
}

static size_t remark_start(const Lines *lines)
{
    size_t at = 0;
    while (at < lines->length && lines->text[at] == ' ')
        at++;
    return at + (at < lines->length && lines->text[at] == '"');
}

/* A row that starts with a spreadsheet's error has lost a number, and is no remark. */
bool line_is_remark(const Lines *lines)
{
    const size_t at = remark_start(lines);
    return at < lines->length && lines->text[at] == '#' &&
           !starts_with_spreadsheet_error(lines->text + at, lines->length - at);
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
