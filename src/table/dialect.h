/* Working out from its first lines how a table was saved, and where its header is. */
#ifndef PENDULA_TABLE_DIALECT_H
#define PENDULA_TABLE_DIALECT_H

#include "table/cells.h"

/* The remark that marks a table as a trace, whose header may change. */
#define TRACE_SIGNATURE "pendula trace"

typedef enum {
    HEADER_ROW,
    HEADER_REMARK, /* "# t x", as NumPy and gnuplot write it */
    HEADER_NONE
} HeaderKind;

typedef struct {
    Dialect dialect;
    bool is_trace;
    HeaderKind header_kind;
    LinePlace header;
    LinePlace body; /* past any title, header and row of units */
    size_t width;   /* of the commonest row */
} TableLayout;

bool layout_detect(TableLayout *layout, Lines *lines, Error *error);

/* Cuts up the header, which is not HEADER_NONE. */
bool layout_split_header(const TableLayout *layout, Lines *lines, Cells *cells, Error *error);

#endif
