/* One record of a CSV file, cut into cells. Zeroed Cells are empty and ready. */
#ifndef PENDULA_TABLE_CELLS_H
#define PENDULA_TABLE_CELLS_H

#include "table/lines.h"

typedef struct {
    size_t start;
    bool follows_one_space, is_joined;
} CellPlace;

typedef struct {
    Text bytes;
    CellPlace *places;
    size_t capacity;
    size_t count;
    size_t width; /* up to the last cell that is not empty */
} Cells;

/* Cuts up the latest line, removing quotes and outer blanks. A space for the separator stands for
 * any run of blanks. With `may_go_on`, a quoted cell that is open at the line's end takes in
 * further lines. */
bool cells_split(Cells *cells, Lines *lines, char separator, bool may_go_on, Error *error);
void cells_free(Cells *cells);

/* Past the last cell it gives an empty one. */
const char *cells_at(const Cells *cells, size_t index);

bool cells_follows_one_space(const Cells *cells, size_t index);
/* Makes one cell of those that belong together, with spaces between. */
void cells_join(Cells *cells, bool (*joins_previous)(const Cells *cells, size_t index));

/* Whether the latest line starts with '#', perhaps inside a spreadsheet's quotes. */
bool line_is_remark(const Lines *lines);
/* Replaces `remark` by what follows the '#', without outer blanks, quotes or empty cells. */
void line_copy_remark(const Lines *lines, Text *remark);

#endif
