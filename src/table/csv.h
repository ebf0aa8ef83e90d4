/* Streaming any table of numbers, as people and spreadsheets save them.
 *
 * Cells may be quoted, and parted by commas, semicolons, tabs, bars or blanks; numbers may have a
 * decimal comma. Titles, a row of units, blank rows and repeats of the header are passed over. A
 * table with no header has the columns "1", "2" and so on. */
#ifndef PENDULA_TABLE_CSV_H
#define PENDULA_TABLE_CSV_H

#include "base/arena.h"
#include "table/dialect.h"

typedef struct {
    Lines lines;
    TableLayout layout;
    Arena arena; /* holds what belongs to the header in force */
    const char **names;
    const char **labels; /* the names, with what other rows of the header add: see labels.h */
    size_t column_count;
    double *row;    /* NaN for a cell that is empty or not a number */
    bool has_words; /* some cell of the row is not a number */
    Cells cells;
    Text remark;
    bool was_cut; /* an unfinished last line was left out */
} Csv;

/* Only a trace gives CSV_HEADER. */
typedef enum { CSV_ROW, CSV_REMARK, CSV_HEADER, CSV_END, CSV_FAILED } CsvItem;

/* "-" is standard input. Close the table even if this fails. */
bool csv_open(Csv *csv, const char *path, Error *error);
void csv_close(Csv *csv);
const char *csv_name(const Csv *csv);

CsvItem csv_read(Csv *csv, Error *error);

/* Refuses a cell of the latest row that is neither a number nor empty. */
bool csv_check_cell(const Csv *csv, size_t column, Error *error);

/* Goes to an earlier place, with the header that was in force there. */
bool csv_seek(Csv *csv, LinePlace header, LinePlace place, Error *error);

#endif
