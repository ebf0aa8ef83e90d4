#include "table/csv.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"

const char *csv_name(const Csv *csv)
{
    return text_string(&csv->lines.name);
}

/* Bytes that are not UTF-8 are taken as Latin-1, as older spreadsheets save them. */
static const char *printable_name(Arena *arena, const char *cell)
{
    const size_t length = strlen(cell);
    char *name = ARENA_NEW(arena, char, 3 * length + UTF8_MAX_BYTES);
    if (!name)
        return NULL;
    for (size_t read = 0, written = 0; read < length;) {
        uint32_t code;
        const size_t size = utf8_decode(cell + read, length - read, &code);
        written += utf8_encode(size == 1 ? (unsigned char)cell[read] : code, name + written);
        read += size;
    }
    utf8_make_printable(name);
    return name;
}

static bool adopt_header(Csv *csv, Error *error)
{
    const bool is_named = csv->layout.header_kind != HEADER_NONE;
    const size_t count = is_named ? csv->cells.width : csv->layout.width;
    arena_free(&csv->arena);
    csv->column_count = 0;
    csv->names = ARENA_NEW(&csv->arena, const char *, count);
    csv->row = ARENA_NEW(&csv->arena, double, count);
    for (size_t i = 0; csv->names && i < count; i++)
        csv->names[i] = is_named ? printable_name(&csv->arena, cells_at(&csv->cells, i))
                                 : arena_copy_string(&csv->arena, number_text((double)i + 1).text);
    if (csv->arena.failed)
        return error_no_memory(error);
    csv->labels = csv->names;
    csv->column_count = count;
    return true;
}

static bool read_header(Csv *csv, Error *error)
{
    return (csv->layout.header_kind == HEADER_NONE ||
            layout_split_header(&csv->layout, &csv->lines, &csv->cells, error)) &&
           adopt_header(csv, error);
}

bool csv_open(Csv *csv, const char *path, Error *error)
{
    *csv = (Csv){0};
    if (!lines_open(&csv->lines, path, error) || !layout_detect(&csv->layout, &csv->lines, error) ||
        !read_header(csv, error))
        return false;
    csv->lines.next = csv->layout.body;
    return true;
}

void csv_close(Csv *csv)
{
    lines_close(&csv->lines);
    arena_free(&csv->arena);
    cells_free(&csv->cells);
    text_free(&csv->remark);
}

bool csv_seek(Csv *csv, LinePlace header, LinePlace place, Error *error)
{
    const bool is_in_force = header.offset == csv->layout.header.offset;
    csv->layout.header = header;
    if (!is_in_force && !read_header(csv, error))
        return false;
    csv->lines.next = place;
    return true;
}

/* The usual row, bare finite numbers alone, is read in place. */
static bool read_plain_row(Csv *csv)
{
    const Dialect dialect = csv->layout.dialect;
    if (dialect.decimal_comma)
        return false;
    const char *at = csv->lines.text, *end = at + csv->lines.length;
    for (size_t i = 0; i < csv->column_count; i++) {
        if (i > 0 && (at == end || *at++ != dialect.separator))
            return false;
        const size_t used = number_scan(at, (size_t)(end - at), &csv->row[i]);
        if (used == 0 || !isfinite(csv->row[i]))
            return false;
        at += used;
    }
    csv->has_words = false;
    return at == end && csv->column_count > 0;
}

static bool repeats_header(const Csv *csv)
{
    if (csv->layout.header_kind == HEADER_NONE || csv->cells.width != csv->column_count)
        return false;
    for (size_t i = 0; i < csv->column_count; i++)
        if (strcmp(cells_at(&csv->cells, i), csv->names[i]) != 0)
            return false;
    return true;
}

static CsvItem read_cells(Csv *csv, Error *error)
{
    const Cells *cells = &csv->cells;
    if (cells->count < csv->column_count && !csv->lines.is_whole) {
        csv->was_cut = true;
        return CSV_END;
    }
    if (cells->count < csv->column_count || cells->width > csv->column_count) {
        const size_t count = cells->count < csv->column_count ? cells->count : cells->width;
        (void)lines_refuse(
            &csv->lines, error, "this row has %zu cell%s, but the table has %zu column%s", count,
            count == 1 ? "" : "s", csv->column_count, csv->column_count == 1 ? "" : "s");
        return CSV_FAILED;
    }
    csv->has_words = false;
    for (size_t i = 0; i < csv->column_count; i++)
        csv->has_words |= cell_read(cells_at(cells, i), csv->layout.dialect.decimal_comma,
                                    &csv->row[i]) == CELL_WORDS;
    return CSV_ROW;
}

static CsvItem read_remark(Csv *csv, Error *error)
{
    line_copy_remark(&csv->lines, &csv->remark);
    const bool is_sound = !csv->remark.failed || error_no_memory(error);
    return is_sound ? CSV_REMARK : CSV_FAILED;
}

CsvItem csv_read(Csv *csv, Error *error)
{
    Lines *lines = &csv->lines;
    const bool is_trace = csv->layout.is_trace;
    LinesStatus status;
    while ((status = lines_read(lines, error)) == LINES_READ) {
        /* A trace ends every line, so a number in an unended one may lack digits. */
        if (is_trace && !lines->is_whole) {
            csv->was_cut = true;
            return CSV_END;
        }
        if (read_plain_row(csv))
            return CSV_ROW;
        if (line_is_remark(lines))
            return read_remark(csv, error);
        if (!cells_split(&csv->cells, lines, csv->layout.dialect.separator, !is_trace, error))
            return CSV_FAILED;
        if (csv->cells.width == 0 || repeats_header(csv))
            continue;
        if (!is_trace || strcmp(cells_at(&csv->cells, 0), "t") != 0)
            return read_cells(csv, error);
        csv->layout.header = lines->place;
        return adopt_header(csv, error) ? CSV_HEADER : CSV_FAILED;
    }
    return status == LINES_END ? CSV_END : CSV_FAILED;
}

bool csv_check_cell(const Csv *csv, size_t column, Error *error)
{
    if (!csv->has_words)
        return true;
    const bool decimal_comma = csv->layout.dialect.decimal_comma;
    const char *cell = cells_at(&csv->cells, column);
    double value;
    if (cell_read(cell, decimal_comma, &value) != CELL_WORDS)
        return true;
    const bool has_other_mark =
        strchr(cell, decimal_comma ? '.' : ',') && !cell[strspn(cell, "+-.,eE0123456789")];
    const char *advice = decimal_comma
                             ? "; the others have a decimal comma, and no thousands separators"
                             : "; write it with a decimal point, and no thousands separators";
    return lines_refuse(&csv->lines, error, "'%.40s' in column %s is not a number%s", cell,
                        csv->names[column], has_other_mark ? advice : "");
}
