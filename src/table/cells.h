/* One record of a CSV file, cut into cells. Zeroed Cells are empty and ready. */
#ifndef PENDULA_TABLE_CELLS_H
#define PENDULA_TABLE_CELLS_H

#include "table/lines.h"

typedef struct {
    char separator; /* a space stands for any run of blanks */
    bool decimal_comma;
} Dialect;

typedef struct {
    Text bytes;
    size_t *starts;
    size_t capacity;
    size_t count;
    size_t width; /* up to the last cell that is not empty */
} Cells;

typedef enum { CELL_NUMBER, CELL_EMPTY, CELL_WORDS } CellKind;

/* Cuts up the latest line, removing quotes and outer blanks. With `may_go_on`, a quoted cell that
 * is open at the line's end takes in further lines. */
bool cells_split(Cells *cells, Lines *lines, char separator, bool may_go_on, Error *error);
void cells_free(Cells *cells);

/* Past the last cell it gives an empty one. */
const char *cells_at(const Cells *cells, size_t index);

/* `value` is NaN for all but a finite number. "NaN" and "n/a" count as empty. */
CellKind cell_read(const char *cell, bool decimal_comma, double *value);

/* Whether the latest line starts with '#', perhaps inside a spreadsheet's quotes. */
bool line_is_remark(const Lines *lines);
/* Replaces `remark` by what follows the '#', without outer blanks, quotes or empty cells. */
void line_copy_remark(const Lines *lines, Text *remark);

#endif
