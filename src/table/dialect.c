#include "table/dialect.h"

#include <ctype.h>
#include <string.h>

/* Enough lines for the rows to outvote any title. */
enum { SAMPLE_LINES = 256 };

/* In the order that settles a tie: "0,5;1,5" has a number on either reading. */
static const char separators[] = "\t;|, ";

typedef struct {
    LinePlace place, after;
    size_t width, numbers, words;
} LineShape;

/* The first lines that are neither blank nor remarks, as one separator cuts them. */
typedef struct {
    LineShape shapes[SAMPLE_LINES];
    size_t count;
    size_t score; /* one for each line of several cells with a number, two if it has no words */
    size_t points, commas, sure_commas;
} Sample;

/* "1,234" is a thousand to some and just over one to others. */
static bool may_be_grouped(const char *number)
{
    number += *number == '-' || *number == '+';
    const size_t whole = strspn(number, "0123456789");
    return whole >= 1 && whole <= 3 && number[0] != '0' && number[whole] == ',' &&
           strspn(number + whole + 1, "0123456789") == 3 && !number[whole + 4];
}

static void add_line(Sample *sample, const Cells *cells, LinePlace place, LinePlace after)
{
    LineShape shape = {place, after, cells->width, 0, 0};
    for (size_t i = 0; i < cells->width; i++) {
        const char *cell = cells_at(cells, i);
        const bool has_comma = strchr(cell, ',') != NULL;
        double value;
        const CellKind kind = cell_read(cell, has_comma, &value);
        shape.words += kind == CELL_WORDS;
        if (kind != CELL_NUMBER)
            continue;
        shape.numbers++;
        sample->points += strchr(cell, '.') != NULL;
        sample->commas += has_comma;
        sample->sure_commas += has_comma && !may_be_grouped(cell);
    }
    if (shape.numbers > 0 && shape.width > 1)
        sample->score += shape.words > 0 ? 1 : 2;
    if (shape.width > 0)
        sample->shapes[sample->count++] = shape;
}

/* A line that cannot be read ends the sample. It is reported when the table is read. */
static void take_sample(Sample *sample, Lines *lines, char separator)
{
    *sample = (Sample){0};
    Cells cells = {0};
    Error ignored;
    lines->next = lines->first;
    while (sample->count < SAMPLE_LINES && lines_read(lines, &ignored) == LINES_READ) {
        const LinePlace place = lines->place;
        if (line_is_remark(lines))
            continue;
        if (!cells_split(&cells, lines, separator, true, &ignored))
            break;
        add_line(sample, &cells, place, lines->next);
    }
    cells_free(&cells);
}

static char choose_separator(Sample *sample, Lines *lines)
{
    char best = ',';
    size_t best_score = 0;
    for (const char *separator = separators; *separator; separator++) {
        take_sample(sample, lines, *separator);
        /* Blanks also part the words of a title, and follow other separators. */
        if (*separator == ' ' &&
            (2 * sample->score < sample->count || sample->score <= 2 * best_score))
            continue;
        if (sample->score > best_score) {
            best = *separator;
            best_score = sample->score;
        }
    }
    return best;
}

static size_t commonest_width(const Sample *sample)
{
    size_t best = 0, most = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t alike = 0;
        for (size_t k = 0; k < sample->count; k++)
            alike +=
                sample->shapes[k].numbers > 0 && sample->shapes[k].width == sample->shapes[i].width;
        if (alike > 0 && (alike > most || (alike == most && sample->shapes[i].width > best))) {
            best = sample->shapes[i].width;
            most = alike;
        }
    }
    return best;
}

static bool is_heading(const LineShape *shape, size_t width)
{
    return shape->numbers == 0 && shape->words > 0 && shape->width >= width;
}

static bool is_bracketed(Lines *lines, LinePlace place)
{
    Error ignored;
    lines->next = place;
    if (lines_read(lines, &ignored) != LINES_READ)
        return false;
    size_t at = 0;
    while (at < lines->length && !isalnum((unsigned char)lines->text[at]) &&
           lines->text[at] != '(' && lines->text[at] != '[')
        at++;
    return at < lines->length && !isalnum((unsigned char)lines->text[at]);
}

/* The header is the last full line of words before the numbers, unless that is a row of units. A
 * line above it that fills three columns or more is no title. */
static void find_header(TableLayout *layout, const Sample *sample, Lines *lines)
{
    const LineShape *shapes = sample->shapes, *header = NULL;
    size_t first_row = 0;
    for (; first_row < sample->count; first_row++) {
        const LineShape *shape = &shapes[first_row];
        if (shape->numbers > 0 && (shape->words == 0 || shape->numbers > shape->words ||
                                   (header && shape->width >= layout->width)))
            break;
        if (!is_heading(shape, layout->width))
            continue;
        const bool is_units = header && header + 1 == shape &&
                              ((header->words >= 3 && header->words >= shape->words &&
                                header->width == shape->width) ||
                               is_bracketed(lines, shape->place));
        header = is_units ? header : shape;
        layout->body = shape->after;
        if (layout->width == 0)
            break;
    }
    /* A header that is too short still shows which rows to refuse. */
    if (!header && first_row > 0) {
        header = &shapes[first_row - 1];
        layout->body = header->after;
    }
    layout->header_kind = header ? HEADER_ROW : HEADER_NONE;
    if (header)
        layout->header = header->place;
}

bool layout_split_header(const TableLayout *layout, Lines *lines, Cells *cells, Error *error)
{
    lines->next = layout->header;
    if (lines_read(lines, error) != LINES_READ)
        return false;
    if (layout->header_kind == HEADER_REMARK && lines->text[0] == '#') {
        lines->text++;
        lines->length--;
    }
    return cells_split(cells, lines, layout->dialect.separator, !layout->is_trace, error);
}

static void find_remark_header(TableLayout *layout, const Sample *sample, Lines *lines)
{
    Error ignored;
    TableLayout trial = *layout;
    lines->next = lines->first;
    while (lines->next.line < sample->shapes[0].place.line &&
           lines_read(lines, &ignored) == LINES_READ) {
        if (line_is_remark(lines)) {
            trial.header_kind = HEADER_REMARK;
            trial.header = lines->place;
        }
    }
    Cells cells = {0};
    if (trial.header_kind == HEADER_REMARK &&
        layout_split_header(&trial, lines, &cells, &ignored) && cells.width == layout->width)
        *layout = trial;
    cells_free(&cells);
}

static char separator_after_time(const Lines *lines)
{
    for (size_t i = 0; i < lines->length; i++)
        if (lines->text[i] && lines->text[i] != ' ' && strchr(separators, lines->text[i]))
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
    TableLayout found = {.header_kind = HEADER_NONE};
    LinesStatus status = LINES_READ;
    while (!found.is_trace && lines->next.line < SAMPLE_LINES &&
           (status = lines_read(lines, error)) == LINES_READ) {
        if (line_is_remark(lines)) {
            line_copy_remark(lines, &remark);
            found.is_trace =
                !strncmp(text_string(&remark), TRACE_SIGNATURE " ", sizeof TRACE_SIGNATURE);
        } else if (has_letters(lines)) {
            found = (TableLayout){.dialect.separator = separator_after_time(lines),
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
    if (!found.dialect.separator)
        return lines_refuse(lines, error, "a trace's header row should come before this line");
    *layout = found;
    return true;
}

bool layout_detect(TableLayout *layout, Lines *lines, Error *error)
{
    *layout = (TableLayout){.body = lines->first};
    if (!find_trace_header(layout, lines, error))
        return false;
    Sample sample;
    Dialect *dialect = &layout->dialect;
    if (!layout->is_trace)
        dialect->separator = choose_separator(&sample, lines);
    take_sample(&sample, lines, dialect->separator);
    dialect->decimal_comma = dialect->separator == ';'
                                 ? sample.commas >= sample.points
                                 : sample.sure_commas > 0 && sample.commas > sample.points;
    if (layout->is_trace)
        return true;
    layout->width = commonest_width(&sample);
    find_header(layout, &sample, lines);
    if (layout->header_kind == HEADER_NONE && layout->width > 0)
        find_remark_header(layout, &sample, lines);
    return true;
}
