/* Working out from its first lines how a table was saved: first where its numbers are, and then
 * the header above them. */
#ifndef PENDULA_TABLE_DIALECT_H
#define PENDULA_TABLE_DIALECT_H

#include "table/header.h"

/* The remark that marks a table as a trace, whose header may change. */
#define TRACE_SIGNATURE "pendula trace"

typedef struct {
    char separator;
    bool is_trace;
    LinePlace header; /* of a trace */
    LinePlace body;   /* past any preamble and header */
    LineShape row;    /* these two as in a Survey, and zero for a trace */
    bool is_ragged;
} TableLayout;

/* Gives the header too, unless it is a trace's. Adds lines to `notes` on what was doubtful. */
bool layout_detect(TableLayout *layout, Header *header, Lines *lines, Arena *arena, Text *notes,
                   Error *error);

#endif
