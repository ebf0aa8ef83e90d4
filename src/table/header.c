#include "table/header.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/number.h"
#include "base/utf8.h"
#include "table/labels.h"

typedef struct {
    Cells cells;
    size_t shift; /* 1 if it leaves out the column of row names */
    bool has_values;
} HeaderRow;

typedef struct {
    Header *header;
    const Survey *survey;
    Lines *lines;
    Arena *arena;
    HeaderRow rows[HEADER_MAX_ROWS]; /* from the lowest up */
    size_t row_count;
    Cells first; /* the first row of numbers */
} Search;

const char *printable_cell(Arena *arena, const char *cell)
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

bool header_from_cells(Header *header, const Cells *cells, Arena *arena, Error *error)
{
    *header = (Header){.count = cells->width, .named_count = cells->width};
    header->labels = header->names = ARENA_NEW(arena, const char *, header->count);
    for (size_t i = 0; header->names && i < header->count; i++)
        header->names[i] = printable_cell(arena, cells_at(cells, i));
    return !arena->failed || error_no_memory(error);
}

bool header_has_line(const Header *header, const Lines *lines)
{
    for (size_t i = 0; i < header->line_count; i++)
        if (strlen(header->lines[i]) == lines->length &&
            !memcmp(header->lines[i], lines->text, lines->length))
            return true;
    return false;
}

static const char *cell_of(const HeaderRow *row, size_t column)
{
    return column < row->shift ? "" : cells_at(&row->cells, column - row->shift);
}

static bool is_bracketed(const char *cell)
{
    return *cell == '(' || *cell == '[';
}

static bool is_unit(const char *cell)
{
    static const char *const units[] = {
        "s",  "ms",     "us",     "µs",  "ns",      "sec", "second", "seconds", "min",   "m",
        "cm", "mm",     "px",     "rad", "radians", "deg", "degree", "degrees", "V",     "mV",
        "A",  "mA",     "Volt",   "N",   "Nm",      "kg",  "g",      "Hz",      "rpm",   "J",
        "W",  "counts", "Ampere", "K",   "Pa",      "kPa", "degC",   "%",       "Volts", "-"};
    const size_t length = strcspn(cell, "/ *^");
    for (size_t i = 0; i < ARRAY_LENGTH(units); i++)
        if (strlen(units[i]) == length && !strncasecmp(cell, units[i], length) &&
            (length > 1 || *cell == *units[i]))
            return true;
    return is_bracketed(cell) || !strncmp(cell, "°", strlen("°")) || *cell == '\xB0';
}

/* Not every unit is known, so more than half will do. Single letters are as likely to be names,
 * unless they start with the seconds. */
static bool is_row_of_units(const HeaderRow *row)
{
    size_t units = 0, others = 0, letters = 0;
    for (size_t i = 0; i < row->cells.width; i++) {
        const char *cell = cells_at(&row->cells, i);
        units += is_unit(cell);
        letters += is_unit(cell) && !cell[1];
        others += *cell && !is_unit(cell);
    }
    if (letters == units && strcmp(cells_at(&row->cells, 0), "s") != 0)
        return false;
    return units > others || is_bracketed(cells_at(&row->cells, 0));
}

/* Whether a row gives each column a name of its own. */
static bool is_distinct(const HeaderRow *row, size_t width)
{
    for (size_t i = 1; i < width && i < SHAPE_CELLS; i++) {
        if (!*cell_of(row, i))
            return false;
        for (size_t k = 0; k < i; k++)
            if (!strcmp(cell_of(row, i), cell_of(row, k)))
                return false;
    }
    return true;
}

static bool is_ruler(const Lines *lines)
{
    for (size_t i = 0; i < lines->length; i++)
        if (isalnum((unsigned char)lines->text[i]) || lines->text[i] & 0x80)
            return false;
    return true;
}

/* Between columns parted by blanks, a name may hold blanks too. Each of these says whether a word
 * goes on with the name before it, and the first to give a name for each column is taken. */
static bool opens_unit(const Cells *words, size_t word)
{
    const char *before = cells_at(words, word - 1), *text = cells_at(words, word);
    return is_bracketed(text) || strchr(")]/", *text) ||
           strchr("([/", before[strlen(before) - 1]) ||
           (strpbrk(text, ")]") && !strpbrk(text, "(["));
}

static bool is_lower_case(const Cells *words, size_t word)
{
    return opens_unit(words, word) || !isupper((unsigned char)*cells_at(words, word));
}

static bool awaits_unit(const Cells *words, size_t word)
{
    return !strpbrk(cells_at(words, word - 1), ")]");
}

static void join_names(Cells *words, size_t width)
{
    static bool (*const rules[])(const Cells *, size_t) = {cells_follows_one_space, opens_unit,
                                                           awaits_unit, is_lower_case};
    for (size_t i = 0; i < words->width; i++)
        if (!*cells_at(words, i))
            return;
    for (size_t r = 0; r < ARRAY_LENGTH(rules); r++) {
        size_t names = 1;
        for (size_t i = 1; i < words->width; i++)
            names += !rules[r](words, i);
        if (names == width) {
            cells_join(words, rules[r]);
            return;
        }
    }
}

static bool split_row(Search *search, LinePlace place, HeaderRow *row, Error *error)
{
    Lines *lines = search->lines;
    const Survey *survey = search->survey;
    lines->next = place;
    if (lines_read(lines, error) != LINES_READ)
        return false;
    search->header->lines[search->row_count] =
        arena_copy_span(search->arena, lines->text, lines->length);
    const bool is_blank = is_ruler(lines);
    if (lines->text[0] == '#' || lines->text[0] == '%') {
        lines->text++;
        lines->length--;
    }
    if (!cells_split(&row->cells, lines, survey->separator, true, error))
        return false;
    if (is_blank)
        row->cells.count = row->cells.width = 0;
    if (survey->separator == ' ' && row->cells.width > survey->row.width)
        join_names(&row->cells, survey->row.width);
    row->shift = 0;
    row->has_values = false;
    for (size_t i = 0; i < row->cells.width; i++)
        row->has_values |= cell_read(cells_at(&row->cells, i)).kind == CELL_NUMBER;
    return true;
}

/* R and pandas write no name above the names of the rows, which are words or else count from 0 or 1
 * in quotes or in the margin. */
static bool lacks_row_names(Search *search, const char *line)
{
    const Survey *survey = search->survey;
    if (cell_is_text(survey->row.kinds[0]))
        return true;
    const char *name = cells_at(&search->first, 0);
    Error ignored;
    search->lines->next = survey->lines[survey->first_row].place;
    if ((strcmp(name, "0") != 0 && strcmp(name, "1") != 0) ||
        lines_read(search->lines, &ignored) != LINES_READ)
        return false;
    return search->lines->text[0] == '"' || (search->lines->text[0] == *name && *line == ' ');
}

static bool spans_table(const Search *search, const HeaderRow *row)
{
    const size_t width = search->survey->row.width, own = row->cells.width + row->shift;
    if (search->survey->separator == ' ')
        return own == width;
    return own >= width || (own > 1 && row->cells.count >= width);
}

/* Names, symbols and groups are stacked in any order. But two cells above two are as likely to be a
 * key and its value, so they count only where something shows that the header goes on. */
static bool stacks_on(const Search *search, const HeaderRow *row)
{
    const HeaderRow *below = &search->rows[search->row_count - 1];
    const size_t width = search->survey->row.width;
    if (is_row_of_units(below))
        return row->cells.width <= width || !row->has_values;
    if (row->has_values)
        return false;
    if (below->has_values || !is_distinct(below, width))
        return true;
    return is_distinct(row, width) && row->cells.width == below->cells.width &&
           (row->cells.width > 2 ||
            (width > 1 && search->row_count > 1 && is_row_of_units(below - 1)));
}

static bool gather_rows(Search *search, Error *error)
{
    const Survey *survey = search->survey;
    for (size_t i = survey->first_row; i-- > 0 && search->row_count < HEADER_MAX_ROWS;) {
        HeaderRow *row = &search->rows[search->row_count];
        if (!split_row(search, survey->lines[i].place, row, error))
            return false;
        if (row->cells.width == 0)
            continue;
        const char *line = search->header->lines[search->row_count];
        row->shift =
            line && row->cells.count + 1 == survey->row.width && lacks_row_names(search, line);
        const bool is_lowest = search->row_count == 0;
        if (spans_table(search, row) && (is_lowest || stacks_on(search, row)))
            search->row_count++;
        else if (!is_lowest)
            break;
        if (search->row_count > 1 &&
            survey->lines[i].after.line < survey->lines[i + 1].place.line &&
            !is_row_of_units(row - 1)) {
            search->row_count--;
            break;
        }
    }
    return true;
}

/* "# t x", as NumPy and gnuplot write it. */
static bool gather_remark(Search *search, Error *error)
{
    const Survey *survey = search->survey;
    Lines *lines = search->lines;
    LinePlace last = {.offset = -1};
    lines->next = lines->first;
    while (lines->next.line < survey->lines[survey->first_row].place.line) {
        if (lines_read(lines, error) != LINES_READ)
            return false;
        if (line_is_remark(lines))
            last = lines->place;
    }
    Error ignored;
    if (last.offset >= 0 && split_row(search, last, search->rows, &ignored))
        search->row_count = search->rows->cells.width == survey->row.width;
    return true;
}

/* Where no line spans the table, one of several names just above it names the first columns. */
static bool gather_short_row(Search *search, Text *notes, Error *error)
{
    const Survey *survey = search->survey;
    HeaderRow *row = search->rows;
    if (survey->first_row == 0)
        return true;
    const LinePlace place = survey->lines[survey->first_row - 1].place;
    if (!split_row(search, place, row, error))
        return false;
    if (row->cells.width < 2 || row->has_values)
        return true;
    const bool is_short = row->cells.width < survey->row.width;
    search->row_count = is_short;
    text_format(notes, "%s, line %llu: %zu names stand over %zu columns; %s\n",
                text_string(&search->lines->name), (unsigned long long)place.line + 1,
                row->cells.width, survey->row.width,
                is_short ? "the rest go by their numbers" : "all go by their numbers");
    return true;
}

/* A group's name stands over its first column. */
static const char *group_of(const HeaderRow *row, size_t column)
{
    while (column > 0 && !*cell_of(row, column))
        column--;
    return cell_of(row, column);
}

static void describe_column(const Search *search, size_t column, Text *name, Text *label)
{
    const size_t count = search->row_count, width = search->survey->row.width;
    const bool has_units = count > 1 && is_row_of_units(search->rows);
    for (size_t i = count; i-- > has_units;) {
        const HeaderRow *row = &search->rows[i];
        const bool is_group = i > has_units && !is_distinct(row, width);
        const char *part = is_group ? group_of(row, column) : cell_of(row, column);
        /* A log's clock stands before its header too. */
        if (cell_read(part).kind == CELL_STAMP && column < SHAPE_CELLS &&
            search->survey->row.kinds[column] == CELL_STAMP)
            part = "clock";
        if (!is_group && !name->length)
            text_append(name, part);
        if (*part)
            text_format(label, "%s%s", label->length ? LABEL_JOINT : "", part);
    }
    const char *unit = has_units ? cell_of(search->rows, column) : "";
    if (*unit && strcmp(unit, "-") != 0 && !*label_unit(text_string(label)).text)
        text_format(label, is_bracketed(unit) ? " %s" : " (%s)", unit);
}

/* "x:1.5" names its own column, and "x:" the next. */
static void name_from_row(const Search *search, size_t column, Text *name)
{
    const char *text = cells_at(&search->first, column);
    const char *before = column > 0 ? cells_at(&search->first, column - 1) : "";
    const size_t length = strlen(before);
    const CellValue cell = cell_read(text);
    if (cell.kind == CELL_TAGGED)
        text_append_span(name, text, cell.tag_length);
    else if (length > 1 && strchr(":=", before[length - 1]))
        text_append_span(name, before, length - 1);
    else
        text_append(name, number_text((double)column + 1).text);
}

static bool name_columns(const Search *search, Error *error)
{
    Header *header = search->header;
    size_t named = 0;
    for (size_t i = 0; i < search->row_count; i++)
        if (search->rows[i].cells.width + search->rows[i].shift > named)
            named = search->rows[i].cells.width + search->rows[i].shift;
    header->count = named > search->survey->row.width ? named : search->survey->row.width;
    header->named_count = named;
    header->line_count = search->row_count;
    header->names = ARENA_NEW(search->arena, const char *, header->count);
    header->labels = ARENA_NEW(search->arena, const char *, header->count);
    Text name = {0}, label = {0};
    for (size_t i = 0; !search->arena->failed && i < header->count; i++) {
        text_clear(&name);
        text_clear(&label);
        if (i < named && cell_read(cells_at(&search->first, i)).kind != CELL_TAGGED)
            describe_column(search, i, &name, &label);
        else
            name_from_row(search, i, &name);
        header->names[i] = printable_cell(search->arena, text_string(&name));
        header->labels[i] =
            printable_cell(search->arena, text_string(label.length ? &label : &name));
    }
    const bool has_memory = !name.failed && !label.failed && !search->arena->failed;
    text_free(&name);
    text_free(&label);
    return has_memory || error_no_memory(error);
}

static bool search_header(Search *search, Text *notes, Error *error)
{
    const Survey *survey = search->survey;
    if (survey->first_row == survey->count)
        return gather_rows(search, error) && name_columns(search, error);
    search->lines->next = survey->lines[survey->first_row].place;
    if (lines_read(search->lines, error) != LINES_READ ||
        !cells_split(&search->first, search->lines, survey->separator, true, error) ||
        !gather_rows(search, error))
        return false;
    if (search->row_count > 1 && search->rows->has_values)
        text_format(notes,
                    "%s, line %llu: this starts with a word, and is taken as part of the header\n",
                    text_string(&search->lines->name),
                    (unsigned long long)survey->lines[survey->first_row - 1].after.line);
    if (search->row_count == 0 && !gather_remark(search, error))
        return false;
    if (search->row_count == 0 && !gather_short_row(search, notes, error))
        return false;
    return name_columns(search, error);
}

bool header_find(Header *header, const Survey *survey, Lines *lines, Arena *arena, Text *notes,
                 Error *error)
{
    *header = (Header){0};
    Search search = {.header = header, .survey = survey, .lines = lines, .arena = arena};
    const bool found = search_header(&search, notes, error);
    for (size_t i = 0; i < HEADER_MAX_ROWS; i++)
        cells_free(&search.rows[i].cells);
    cells_free(&search.first);
    return found;
}
