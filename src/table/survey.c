#include "table/survey.h"

#include <string.h>

/* Lines such as "Rate,100" are common in a preamble, and so count for less than bare numbers. */
enum { BARE_WEIGHT = 4 };

static size_t widest_gap(const Lines *lines)
{
    size_t widest = 0, run = 0;
    for (size_t i = 0; i < lines->length; i++) {
        if (lines->text[i] == ' ' || lines->text[i] == '\t') {
            run++;
            continue;
        }
        widest = run > widest ? run : widest;
        run = 0;
    }
    return widest;
}

/* The second test is for full-width digits. */
static bool has_digit(const char *text)
{
    const char *wide = strstr(text, "\xEF\xBC");
    return strpbrk(text, "0123456789") || (wide && wide[2] >= '\x90' && wide[2] <= '\x99');
}

LineShape line_shape(const Cells *cells, const Lines *lines, LinePlace place)
{
    LineShape shape = {.place = place,
                       .after = lines->next,
                       .count = cells->count,
                       .width = cells->width,
                       .widest_gap = widest_gap(lines)};
    for (size_t i = 0; i < cells->width && i < SHAPE_CELLS; i++) {
        const CellKind kind = cell_read(cells_at(cells, i)).kind;
        shape.kinds[i] = (unsigned char)kind;
        shape.values += cell_has_value(kind);
        shape.texts += cell_is_text(kind);
        shape.names += cell_is_text(kind) && !has_digit(cells_at(cells, i));
    }
    return shape;
}

/* A name in the first column of numbers marks a header or a footer. A clock may stand before any
 * line of a log, and so tells nothing. */
bool line_is_row(const LineShape *line, const LineShape *row)
{
    bool has_key = false, has_value = false;
    for (size_t i = 0; i < SHAPE_CELLS; i++) {
        const CellKind kind = line->kinds[i], usual = row->kinds[i];
        if (cell_has_value(usual) && !has_key && kind != usual && kind != CELL_DAMAGED &&
            (kind == CELL_WORDS || cell_has_value(kind)))
            return false;
        has_key |= cell_has_value(usual) && usual != CELL_STAMP;
        has_value |= cell_has_value(kind) && !cell_is_text(usual);
    }
    return has_value || line->texts == 0;
}

/* Which cells are words, and which are tagged. */
typedef struct {
    uint64_t texts, tags;
} Pattern;

static Pattern pattern_of(const LineShape *line)
{
    Pattern pattern = {0};
    for (size_t i = 0; i < line->width && i < SHAPE_CELLS; i++) {
        pattern.texts |= (uint64_t)cell_is_text(line->kinds[i]) << i;
        pattern.tags |= (uint64_t)(line->kinds[i] == CELL_TAGGED) << i;
    }
    return pattern;
}

static bool has_pattern(const LineShape *line, Pattern pattern)
{
    const Pattern own = pattern_of(line);
    return line->values > 0 && own.texts == pattern.texts && own.tags == pattern.tags;
}

static size_t weight(const LineShape *line, Pattern pattern)
{
    const bool is_bare = !pattern.texts && !pattern.tags && line->count > 1;
    return line->values * (is_bare ? BARE_WEIGHT : 1);
}

static Pattern heaviest_pattern(const Survey *survey)
{
    struct {
        Pattern pattern;
        size_t weight;
    } tallies[SURVEY_LINES + 1] = {0};
    size_t count = 0, best = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Pattern pattern = pattern_of(&survey->lines[i]);
        size_t k = 0;
        while (k < count && memcmp(&tallies[k].pattern, &pattern, sizeof pattern) != 0)
            k++;
        count += k == count;
        tallies[k].pattern = pattern;
        tallies[k].weight += weight(&survey->lines[i], pattern);
        if (tallies[k].weight >= tallies[best].weight)
            best = k;
    }
    return tallies[best].pattern;
}

static bool read_shapes(Survey *survey, Lines *lines, char separator, Error *error)
{
    Cells cells = {0};
    Error fault = {0};
    survey->separator = separator;
    survey->count = 0;
    lines->next = lines->first;
    while (survey->count < SURVEY_LINES && lines_read(lines, &fault) == LINES_READ) {
        const LinePlace place = lines->place;
        if (line_is_remark(lines))
            continue;
        if (!cells_split(&cells, lines, separator, true, &fault))
            break;
        if (cells.width > 0)
            survey->lines[survey->count++] = line_shape(&cells, lines, place);
    }
    cells_free(&cells);
    if (fault.kind == ERROR_FAILED)
        *error = fault;
    return fault.kind != ERROR_FAILED;
}

static size_t score(const Survey *survey)
{
    const Pattern pattern = heaviest_pattern(survey);
    size_t total = 0;
    for (size_t i = 0; i < survey->count; i++)
        if (survey->lines[i].count > 1 && has_pattern(&survey->lines[i], pattern))
            total += weight(&survey->lines[i], pattern);
    return total;
}

static bool choose_separator(Survey *survey, Lines *lines, char *best, Error *error)
{
    size_t best_score = 0;
    *best = ',';
    for (const char *separator = TABLE_SEPARATORS; *separator; separator++) {
        if (!read_shapes(survey, lines, *separator, error))
            return false;
        /* Blanks also part words, and a date from its time, so they must win clearly. */
        const size_t points = score(survey);
        if (points > (*separator == ' ' ? 2 * best_score : best_score)) {
            *best = *separator;
            best_score = points;
        }
    }
    return true;
}

/* The table is as wide as its commonest row, or as a longer one that is not rare. */
static size_t usual_count(const Survey *survey, Pattern pattern)
{
    size_t counts[SURVEY_LINES], total = 0, best = 0, most = 0;
    for (size_t i = 0; i < survey->count; i++)
        if (has_pattern(&survey->lines[i], pattern))
            counts[total++] = survey->lines[i].count;
    for (size_t i = 0; i < total; i++) {
        if (i > 0 && counts[i] == counts[i - 1])
            continue;
        size_t alike = 0;
        for (size_t k = 0; k < total; k++)
            alike += counts[k] == counts[i];
        if (alike > 1 && 4 * alike >= total)
            alike = total;
        if (alike > most || (alike == most && counts[i] > best)) {
            best = counts[i];
            most = alike;
        }
    }
    return best;
}

static void describe_row(Survey *survey, Pattern pattern)
{
    LineShape *row = &survey->row;
    *row = (LineShape){.count = usual_count(survey, pattern)};
    size_t votes[SHAPE_CELLS][CELL_WORDS + 1] = {{0}};
    for (const LineShape *line = survey->lines; line < survey->lines + survey->count; line++) {
        if (!has_pattern(line, pattern) || line->count != row->count)
            continue;
        row->names = line->names > row->names ? line->names : row->names;
        row->values = line->values > row->values ? line->values : row->values;
        row->width = line->width > row->width ? line->width : row->width;
        row->widest_gap = line->widest_gap > row->widest_gap ? line->widest_gap : row->widest_gap;
        for (size_t i = 0; i < line->width && i < SHAPE_CELLS; i++)
            if (line->kinds[i] > CELL_CLIPPED &&
                ++votes[i][line->kinds[i]] > votes[i][row->kinds[i]])
                row->kinds[i] = line->kinds[i];
    }
}

static bool is_heading(const LineShape *line, const LineShape *row)
{
    return line->values == 0 && line->texts > 0 && line->width >= row->width;
}

/* A few rows above a heading, with many more below it, are part of the preamble. */
static size_t first_full_row(const Survey *survey, Pattern pattern)
{
    bool is_full[SURVEY_LINES];
    size_t below = 0, above = 0, first = survey->count;
    for (size_t i = 0; i < survey->count; i++) {
        const LineShape *line = &survey->lines[i];
        is_full[i] = has_pattern(line, pattern) && line->count >= survey->row.width &&
                     line_is_row(line, &survey->row);
        below += is_full[i];
    }
    for (size_t i = 0; i < survey->count; i++) {
        const bool is_few = pattern.texts ? above < below : above == 1 && below > BARE_WEIGHT;
        if (is_heading(&survey->lines[i], &survey->row) && survey->row.width > 1 && is_few)
            first = survey->count;
        if (is_full[i] && first == survey->count)
            first = i;
        above += is_full[i];
        below -= is_full[i];
    }
    return first;
}

/* Under a header, "about 0,1.5" is a mistyped row, and not more of the header. */
static bool is_mistyped_row(const LineShape *line, const LineShape *row)
{
    return line->values > 0 && line->width == row->width && line->names <= row->names &&
           is_heading(line - 1, row) && line[-1].width == row->width;
}

static void find_first_row(Survey *survey, Pattern pattern)
{
    const LineShape *lines = survey->lines;
    const size_t full = first_full_row(survey, pattern);
    size_t first = full;
    while (first > 0 && full < survey->count && line_is_row(&lines[first - 1], &survey->row))
        first--;
    if (first > 1 && full < survey->count && is_mistyped_row(&lines[first - 1], &survey->row))
        first--;
    /* Short lines are rows only under a header: otherwise they are a count, or a log's torn start.
     */
    const bool is_headed = first > 0 && lines[first - 1].width >= survey->row.width;
    while (first < full &&
           (lines[first].values == 0 || (!is_headed && lines[first].count < survey->row.width)))
        first++;
    survey->first_row = first;
    survey->is_ragged = false;
    for (size_t i = first; i + 1 < survey->count; i++)
        survey->is_ragged |= lines[i].count < survey->row.width && lines[i].texts == 0;
}

bool survey_take(Survey *survey, Lines *lines, char separator, Error *error)
{
    if ((!separator && !choose_separator(survey, lines, &separator, error)) ||
        !read_shapes(survey, lines, separator, error))
        return false;
    const Pattern pattern = heaviest_pattern(survey);
    describe_row(survey, pattern);
    find_first_row(survey, pattern);
    return true;
}
