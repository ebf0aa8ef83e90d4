/* The segments of a trace, and whether they make one table. */
#ifndef PENDULA_TRACE_SEGMENTS_H
#define PENDULA_TRACE_SEGMENTS_H

#include "trace/reconstruct.h"

typedef struct {
    TracePlace start;
    const char *model;
    SegmentCause cause;
    uint64_t rows;
    double first_time, last_time;
} SegmentSummary;

typedef struct {
    Arena arena;
    SegmentSummary *segments;
    size_t count, capacity;
    Setup *setup;
    Text heading, first_heading; /* all that segments of one table share */
    size_t first_with_rows;      /* from 1, or 0 */
    bool is_mixed;               /* those with rows differ in model or columns */
} SegmentList;

/* Reads the whole trace into a zeroed list. With `models`, other parameters make segments differ
 * too. Free the list even if this fails. */
bool segments_read(SegmentList *list, TraceReader *reader, ModelCache *models, Error *error);
void segments_free(SegmentList *list);

/* Goes before segment `wanted`, or for 0 before the first that has rows. */
bool segments_seek(const SegmentList *list, TraceReader *reader, size_t wanted, Error *error);

#endif
