/* Reading the header above a table's rows: names, and any rows of symbols, units or groups. */
#ifndef PENDULA_TABLE_HEADER_H
#define PENDULA_TABLE_HEADER_H

#include "base/arena.h"
#include "table/survey.h"

enum { HEADER_MAX_ROWS = 4 };

/* Its strings are printable UTF-8, and lie in an arena. */
typedef struct {
    size_t count, named_count; /* of columns, and of those that its rows reach */
    const char **names;
    const char **labels;                /* see labels.h */
    const char *lines[HEADER_MAX_ROWS]; /* as written, to know them if they come again */
    size_t line_count;
} Header;

/* From one row of names. */
bool header_from_cells(Header *header, const Cells *cells, Arena *arena, Error *error);

/* From the lines above the survey's first row. A column with no name gets its number, from 1. Adds
 * a line to `notes` where the header does not fit the rows. */
bool header_find(Header *header, const Survey *survey, Lines *lines, Arena *arena, Text *notes,
                 Error *error);

bool header_has_line(const Header *header, const Lines *lines);

/* Bytes that are not UTF-8 are taken as Latin-1, as older spreadsheets save them. */
const char *printable_cell(Arena *arena, const char *cell);

#endif
