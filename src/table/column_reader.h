/* Turning one column's cells into numbers. That takes more than the cell: the column's decimal
 * mark, and its first time stamp. */
#ifndef PENDULA_TABLE_COLUMN_READER_H
#define PENDULA_TABLE_COLUMN_READER_H

#include "table/cell.h"

typedef enum {
    READ_SOUND, /* a number, or nothing */
    READ_CLIPPED,
    READ_WORDS,
    READ_AMBIGUOUS /* 900 and 1.000 in one column */
} ReadOutcome;

/* A mark is sure where it cannot part thousands. */
typedef struct {
    size_t points, commas, sure_points, sure_commas;
} MarkCount;

typedef struct {
    const char *name; /* which a tagged number must bear */
    bool holds_stamps;
    MarkCount seen;
    char mark;
    bool is_sure;
    bool has_grouped, has_padded; /* numbers such as 1.234, and such as 1.200 */
    double largest_whole;         /* of the numbers with no mark */
    bool has_origin;
    Stamp origin, latest;
    ReadOutcome outcome; /* of the latest cell */
} ColumnReader;

/* Show each reader its column's first cells, and then let them choose their marks together. Returns
 * whether a bare number with a decimal point means the same in every column. */
void column_reader_sample(ColumnReader *reader, const char *text);
bool column_readers_settle(ColumnReader *readers, size_t count, char separator);

/* NaN unless the cell is a sound number. A stamp gives the seconds since the first. */
double column_reader_read(ColumnReader *reader, const char *text);

#endif
