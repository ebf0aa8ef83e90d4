/* Streaming any table of numbers, as people, spreadsheets and instruments save them.
 *
 * pendula-data(7) lists the forms. A column with no name is called by its number, from 1. A trace
 * is read strictly: its rows are whole, and nothing is passed over. */
#ifndef PENDULA_TABLE_CSV_H
#define PENDULA_TABLE_CSV_H

#include "table/column_reader.h"
#include "table/dialect.h"

/* Something that reading passed over or made good, and the line where it first did. */
typedef struct {
    uint64_t count, line;
} Oddity;

typedef enum { ODD_SHORT_ROW, ODD_CLIPPED, ODD_MESSAGE, ODD_FOOTER, ODDITY_KINDS } OddityKind;

typedef struct {
    Lines lines;
    TableLayout layout;
    Arena arena; /* holds what belongs to the header in force */
    Header header;
    const char **names, **labels; /* the header's */
    size_t column_count;
    ColumnReader *readers;
    bool is_plain;  /* a row of bare numbers needs no reader */
    double *row;    /* NaN for a cell that is empty or not a number */
    bool has_words; /* some cell of the row is not a number */
    Cells cells;
    Text remark;
    int64_t rows_resume; /* the offset of the latest row that was found by looking ahead */
    bool was_cut;        /* an unfinished last line was left out */
    Text layout_notes;
    Oddity oddities[ODDITY_KINDS];
} Csv;

/* Only a trace gives CSV_HEADER. */
typedef enum { CSV_ROW, CSV_REMARK, CSV_HEADER, CSV_END, CSV_FAILED } CsvItem;

/* "-" is standard input. Close the table even if this fails. */
bool csv_open(Csv *csv, const char *path, Error *error);
void csv_close(Csv *csv);
const char *csv_name(const Csv *csv);

CsvItem csv_read(Csv *csv, Error *error);
/* The same for one table: it passes over remarks, and refuses another header. */
CsvItem csv_read_row(Csv *csv, Error *error);

/* Refuses a cell of the latest row that is neither a number nor empty. */
bool csv_check_cell(const Csv *csv, size_t column, Error *error);

/* Appends a line for people on each thing that was doubtful, or left out, so far. */
void csv_add_notes(const Csv *csv, Text *notes);

/* Goes to an earlier place in a trace, with the header that was in force there. */
bool csv_seek(Csv *csv, LinePlace header, LinePlace place, Error *error);
/* Goes back to the first row of a plain table, to read it afresh. */
void csv_rewind(Csv *csv);

#endif
