#include "table/csv.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

/* Enough rows to show each column's decimal mark. */
enum { SAMPLED_ROWS = 256 };

const char *csv_name(const Csv *csv)
{
    return text_string(&csv->lines.name);
}

static bool adopt_header(Csv *csv, Error *error)
{
    const size_t count = csv->header.count;
    csv->names = csv->header.names;
    csv->labels = csv->header.labels;
    csv->row = ARENA_NEW(&csv->arena, double, count);
    csv->readers = ARENA_NEW(&csv->arena, ColumnReader, count);
    if (csv->arena.failed)
        return error_no_memory(error);
    csv->column_count = count;
    for (size_t i = 0; i < count; i++)
        csv->readers[i] = (ColumnReader){.name = csv->names[i],
                                         .holds_stamps = i < SHAPE_CELLS &&
                                                         csv->layout.row.kinds[i] == CELL_STAMP};
    return true;
}

/* The header of a trace is the one row that has just been cut up. Its decimal mark stays. */
static bool adopt_trace_header(Csv *csv, Error *error)
{
    const bool has_comma = csv->column_count > 0 && csv->readers[0].mark == ',';
    arena_free(&csv->arena);
    csv->column_count = 0;
    if (!header_from_cells(&csv->header, &csv->cells, &csv->arena, error) ||
        !adopt_header(csv, error))
        return false;
    for (size_t i = 0; i < csv->column_count; i++) {
        csv->readers[i].mark = has_comma ? ',' : '.';
        csv->readers[i].is_sure = true;
    }
    return true;
}

static bool read_trace_header(Csv *csv, Error *error)
{
    csv->lines.next = csv->layout.header;
    return lines_read(&csv->lines, error) == LINES_READ &&
           cells_split(&csv->cells, &csv->lines, csv->layout.separator, false, error) &&
           adopt_trace_header(csv, error);
}

/* A line that cannot be read ends the sample. It is reported when the table is read. */
static void choose_marks(Csv *csv)
{
    Lines *lines = &csv->lines;
    const bool is_trace = csv->layout.is_trace;
    Error ignored;
    lines->next = csv->layout.body;
    for (size_t rows = 0; rows < SAMPLED_ROWS && lines_read(lines, &ignored) == LINES_READ;) {
        if (line_is_remark(lines))
            continue;
        if (!cells_split(&csv->cells, lines, csv->layout.separator, !is_trace, &ignored))
            break;
        for (size_t i = 0; i < csv->column_count; i++)
            column_reader_sample(&csv->readers[is_trace ? 0 : i], cells_at(&csv->cells, i));
        rows += csv->cells.width > 0;
    }
    csv->is_plain = column_readers_settle(csv->readers, csv->column_count, csv->layout.separator);
    for (size_t i = 0; is_trace && i < csv->column_count; i++)
        csv->readers[i].mark = csv->readers[0].mark;
}

bool csv_open(Csv *csv, const char *path, Error *error)
{
    *csv = (Csv){0};
    if (!lines_open(&csv->lines, path, error) ||
        !layout_detect(&csv->layout, &csv->header, &csv->lines, &csv->arena, &csv->layout_notes,
                       error))
        return false;
    if (csv->layout.is_trace ? !read_trace_header(csv, error) : !adopt_header(csv, error))
        return false;
    choose_marks(csv);
    csv->lines.next = csv->layout.body;
    return true;
}

void csv_close(Csv *csv)
{
    lines_close(&csv->lines);
    arena_free(&csv->arena);
    cells_free(&csv->cells);
    text_free(&csv->remark);
    text_free(&csv->layout_notes);
}

bool csv_seek(Csv *csv, LinePlace header, LinePlace place, Error *error)
{
    const bool is_in_force = header.offset == csv->layout.header.offset;
    csv->layout.header = header;
    if (!is_in_force && !read_trace_header(csv, error))
        return false;
    csv->lines.next = place;
    return true;
}

void csv_rewind(Csv *csv)
{
    csv->lines.next = csv->layout.body;
    memset(csv->oddities, 0, sizeof csv->oddities);
    for (size_t i = 0; i < csv->column_count; i++)
        csv->readers[i].has_origin = false;
}

/* The usual row, bare finite numbers alone, is read in place. */
static bool read_plain_row(Csv *csv)
{
    if (!csv->is_plain)
        return false;
    const char separator = csv->layout.separator;
    const char *at = csv->lines.text, *end = at + csv->lines.length;
    for (size_t i = 0; i < csv->column_count; i++) {
        if (i > 0 && (at == end || *at++ != separator))
            return false;
        const size_t used = number_scan(at, (size_t)(end - at), &csv->row[i]);
        if (used == 0 || !isfinite(csv->row[i]))
            return false;
        at += used;
    }
    csv->has_words = false;
    return at == end && csv->column_count > 0;
}

static bool repeats_names(const Csv *csv)
{
    if (csv->header.named_count == 0 || csv->cells.width != csv->column_count)
        return false;
    for (size_t i = 0; i < csv->column_count; i++)
        if (strcmp(cells_at(&csv->cells, i), csv->names[i]) != 0)
            return false;
    return true;
}

static void note_oddity(Csv *csv, OddityKind kind, uint64_t line)
{
    if (csv->oddities[kind].count++ == 0)
        csv->oddities[kind].line = line;
}

static CsvItem refuse_width(const Csv *csv, size_t count, const char *advice, Error *error)
{
    (void)lines_refuse(
        &csv->lines, error, "this row has %zu cell%s, but the table has %zu column%s%s", count,
        count == 1 ? "" : "s", csv->column_count, csv->column_count == 1 ? "" : "s", advice);
    return CSV_FAILED;
}

static CsvItem read_cells(Csv *csv, Error *error)
{
    const Cells *cells = &csv->cells;
    const TableLayout *layout = &csv->layout;
    const size_t full = layout->is_trace ? csv->column_count : layout->row.width;
    if (cells->width > csv->column_count)
        return refuse_width(csv, cells->width, "", error);
    if (cells->count < full && !csv->lines.is_whole && !layout->is_ragged) {
        csv->was_cut = true;
        return CSV_END;
    }
    if (cells->count < full && layout->is_trace)
        return refuse_width(csv, cells->count, "", error);
    if (cells->width < full && layout->separator == ' ' &&
        line_shape(cells, &csv->lines, csv->lines.place).widest_gap > layout->row.widest_gap)
        return refuse_width(csv, cells->width,
                            "; blanks do not show which is empty, so write NaN there", error);
    if (cells->count < csv->column_count)
        note_oddity(csv, ODD_SHORT_ROW, csv->lines.next.line);
    csv->has_words = false;
    for (size_t i = 0; i < csv->column_count; i++) {
        csv->row[i] = column_reader_read(&csv->readers[i], cells_at(cells, i));
        csv->has_words |= csv->readers[i].outcome > READ_CLIPPED;
        if (csv->readers[i].outcome == READ_CLIPPED)
            note_oddity(csv, ODD_CLIPPED, csv->lines.next.line);
    }
    return CSV_ROW;
}

static CsvItem read_remark(Csv *csv, Error *error)
{
    line_copy_remark(&csv->lines, &csv->remark);
    const bool is_sound = !csv->remark.failed || error_no_memory(error);
    return is_sound ? CSV_REMARK : CSV_FAILED;
}

/* Looks ahead, and comes back. A line that cannot be read counts, so that it is reported. */
static bool rows_follow(Csv *csv)
{
    Lines *lines = &csv->lines;
    const LinePlace here = lines->next;
    Cells cells = {0};
    Error ignored;
    LinesStatus status = LINES_READ;
    while (csv->rows_resume < here.offset && (status = lines_read(lines, &ignored)) != LINES_END) {
        const LinePlace place = lines->place;
        if (status == LINES_READ && line_is_remark(lines))
            continue;
        const bool is_sound = status == LINES_READ &&
                              cells_split(&cells, lines, csv->layout.separator, true, &ignored);
        const LineShape shape = line_shape(&cells, lines, place);
        if (!is_sound || (shape.values > 0 && line_is_row(&shape, &csv->layout.row) &&
                          (shape.count >= csv->layout.row.width || shape.values > 1)))
            csv->rows_resume = place.offset > here.offset ? place.offset : here.offset;
    }
    cells_free(&cells);
    lines->next = here;
    return status != LINES_END;
}

/* Passes over a line of a plain table that is no row: a footer, or a message between rows. Words
 * that fill a row are not passed over, since they may head a different table. */
static bool pass_over(Csv *csv, LinePlace place)
{
    const LineShape *row = &csv->layout.row;
    if (header_has_line(&csv->header, &csv->lines))
        return true;
    if (row->kinds[0] == CELL_NUMBER && cell_read(cells_at(&csv->cells, 0)).kind == CELL_NUMBER)
        return false;
    const LineShape shape = line_shape(&csv->cells, &csv->lines, place);
    if (row->values == 0 || line_is_row(&shape, row))
        return false;
    const bool is_footer = !rows_follow(csv);
    const bool is_message = shape.values < shape.texts + (row->kinds[0] == CELL_STAMP) &&
                            shape.width != row->width && shape.count != row->count;
    if (is_footer || is_message)
        note_oddity(csv, is_footer ? ODD_FOOTER : ODD_MESSAGE, place.line + 1);
    if (is_footer)
        csv->lines.next.offset = csv->lines.size;
    return is_footer || is_message;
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
        const LinePlace place = lines->place;
        if (!cells_split(&csv->cells, lines, csv->layout.separator, !is_trace, error))
            return CSV_FAILED;
        if (csv->cells.width == 0 || repeats_names(csv) || (!is_trace && pass_over(csv, place)))
            continue;
        if (!is_trace || strcmp(cells_at(&csv->cells, 0), "t") != 0)
            return read_cells(csv, error);
        csv->layout.header = place;
        return adopt_trace_header(csv, error) ? CSV_HEADER : CSV_FAILED;
    }
    return status == LINES_END ? CSV_END : CSV_FAILED;
}

CsvItem csv_read_row(Csv *csv, Error *error)
{
    CsvItem item = csv_read(csv, error);
    while (item == CSV_REMARK)
        item = csv_read(csv, error);
    if (item != CSV_HEADER)
        return item;
    (void)lines_refuse(&csv->lines, error,
                       "the columns change; `pendula export --segment` gives one table");
    return CSV_FAILED;
}

bool csv_check_cell(const Csv *csv, size_t column, Error *error)
{
    const ColumnReader *reader = &csv->readers[column];
    if (!csv->has_words || reader->outcome <= READ_CLIPPED)
        return true;
    const char *cell = cells_at(&csv->cells, column);
    if (reader->outcome == READ_AMBIGUOUS)
        return lines_refuse(&csv->lines, error,
                            "column %s is ambiguous at '%.40s': beside whole numbers, a '%c' may "
                            "part the thousands or the decimals; save it with no thousands "
                            "separators, and with decimals in every cell or none",
                            csv->names[column], cell, reader->mark);
    const bool has_other_mark =
        strchr(cell, reader->mark == ',' ? '.' : ',') && !cell[strspn(cell, "+-.,eE0123456789")];
    const char *advice = reader->mark == ','
                             ? "; the others have a decimal comma, and no thousands separators"
                             : "; write it with a decimal point, and no thousands separators";
    return lines_refuse(&csv->lines, error, "'%.40s' in column %s is not a %s%s", cell,
                        csv->names[column], reader->holds_stamps ? "time like the first" : "number",
                        has_other_mark ? advice : "");
}

void csv_add_notes(const Csv *csv, Text *notes)
{
    static const char *const reports[ODDITY_KINDS] = {
        [ODD_SHORT_ROW] = "a short row is filled with empty cells",
        [ODD_CLIPPED] = "a cell that is out of range is taken as empty",
        [ODD_MESSAGE] = "a line of words between the rows is left out",
        [ODD_FOOTER] = "all from here on is left out, as a footer"};
    text_append(notes, text_string(&csv->layout_notes));
    for (size_t i = 0; i < ODDITY_KINDS; i++) {
        const Oddity oddity = csv->oddities[i];
        if (oddity.count == 0)
            continue;
        text_format(notes, "%s, line %llu: %s", csv_name(csv), (unsigned long long)oddity.line,
                    reports[i]);
        if (oddity.count > 1)
            text_format(notes, " (%llu in all)", (unsigned long long)oddity.count);
        text_append(notes, "\n");
    }
    if (csv->was_cut)
        text_format(notes, "%s ends early, in the middle of a row\n", csv_name(csv));
}
