#include "table/column_reader.h"

#include <math.h>
#include <string.h>

enum { DAY = 24 * 3600 };

void column_reader_sample(ColumnReader *reader, const char *text)
{
    const char mark = cell_read(text).mark;
    const bool is_sure = !number_may_be_grouped(text);
    reader->seen.points += mark == '.';
    reader->seen.commas += mark == ',';
    reader->seen.sure_points += mark == '.' && is_sure;
    reader->seen.sure_commas += mark == ',' && is_sure;
}

bool column_readers_settle(ColumnReader *readers, size_t count, char separator)
{
    MarkCount all = {0};
    for (size_t i = 0; i < count; i++) {
        all.points += readers[i].seen.points;
        all.commas += readers[i].seen.commas;
        all.sure_points += readers[i].seen.sure_points;
        all.sure_commas += readers[i].seen.sure_commas;
    }
    /* Semicolons are what spreadsheets turn to when the comma is taken. */
    const bool has_commas = separator == ';' ? all.commas >= all.points
                                             : all.sure_commas > 0 && all.commas > all.points;
    bool is_plain = true;
    for (ColumnReader *reader = readers; reader < readers + count; reader++) {
        const MarkCount own = reader->seen;
        const bool is_clear =
            own.points > 0 ? own.sure_points > 0 && own.commas == 0 : own.sure_commas > 0;
        const bool has_comma = is_clear ? own.commas > 0 : has_commas;
        reader->mark = has_comma ? ',' : '.';
        reader->is_sure = has_comma ? all.sure_commas > 0 : all.sure_points > 0 || separator == ',';
        is_plain &= reader->is_sure && !has_comma && !reader->holds_stamps;
    }
    return is_plain;
}

/* Whole numbers beside marks that might part thousands are doubtful if they come near a thousand,
 * or if the writer keeps zeros after the mark and so would have written 5 as 5.000. */
static bool is_ambiguous(ColumnReader *reader, const char *text, const CellValue *cell)
{
    if (reader->is_sure)
        return false;
    if (cell->mark) {
        reader->is_sure = !number_may_be_grouped(text);
        reader->has_grouped = true;
        reader->has_padded |= text[strlen(text) - 1] == '0';
    } else {
        reader->largest_whole = fmax(reader->largest_whole, fabs(cell->value));
        reader->is_sure = reader->largest_whole >= 1000;
    }
    return !reader->is_sure && reader->has_grouped &&
           reader->largest_whole >= (reader->has_padded ? 1 : 100);
}

static double seconds_since_first(ColumnReader *reader, Stamp stamp)
{
    if (!reader->has_origin)
        reader->origin = reader->latest = stamp;
    reader->has_origin = true;
    /* A clock with no date has passed midnight when it goes back by most of a day. */
    if (!stamp.has_date)
        stamp.seconds += (reader->latest.seconds - stamp.seconds + DAY / 2) / DAY * DAY;
    reader->latest = stamp;
    return ((double)(stamp.seconds - reader->origin.seconds) * 1e9 +
            (double)(stamp.nanoseconds - reader->origin.nanoseconds)) /
           1e9;
}

static ReadOutcome judge(ColumnReader *reader, const char *text, const CellValue *cell)
{
    if (cell->kind == CELL_EMPTY)
        return READ_SOUND;
    if (cell->kind == CELL_CLIPPED)
        return READ_CLIPPED;
    if (cell_is_text(cell->kind) || (cell->kind == CELL_STAMP) != reader->holds_stamps)
        return READ_WORDS;
    if (cell->kind == CELL_STAMP)
        return reader->has_origin && reader->origin.has_date != cell->stamp.has_date ? READ_WORDS
                                                                                     : READ_SOUND;
    if (cell->kind == CELL_TAGGED && (strlen(reader->name) != cell->tag_length ||
                                      memcmp(reader->name, text, cell->tag_length) != 0))
        return READ_WORDS;
    if (cell->mark && cell->mark != reader->mark)
        return READ_WORDS;
    return is_ambiguous(reader, text, cell) ? READ_AMBIGUOUS : READ_SOUND;
}

double column_reader_read(ColumnReader *reader, const char *text)
{
    const CellValue cell = cell_read(text);
    reader->outcome = judge(reader, text, &cell);
    if (reader->outcome != READ_SOUND)
        return NAN;
    return cell.kind == CELL_STAMP ? seconds_since_first(reader, cell.stamp) : cell.value;
}
