/* Streaming a trace as rows, segments, commands and notices, with its structure checked. */
#ifndef PENDULA_TRACE_READER_H
#define PENDULA_TRACE_READER_H

#include "table/csv.h"
#include "trace/record.h"

typedef enum {
    ITEM_ROW,     /* `csv.row`, with the segment's number last */
    ITEM_OPENING, /* `opening` */
    ITEM_COMMAND, /* `command` */
    ITEM_NOTICE,  /* `notice` */
    ITEM_ANSWER,  /* `answer`, from an outside controller at `place.time` */
    ITEM_HALT,    /* the simulation failed, at `place.time` */
    ITEM_CLOSE,   /* of a segment, at `place.time` */
    ITEM_END,     /* of the file, clean or not */
    ITEM_FAILED   /* the error names the line */
} TraceItem;

typedef enum { STAGE_SIGNATURE, STAGE_BETWEEN, STAGE_OPENING, STAGE_ROWS, STAGE_ENDED } TraceStage;

/* All it takes to read on from just after an item. */
typedef struct {
    LinePlace line, header;
    TraceStage stage;
    size_t segment;
    uint64_t impacts; /* in this segment; those at one instant count once */
    double impact_time;
    double time; /* of the latest row, command, answer, opening or close */
} TracePlace;

/* An item's data lasts until the next is read, and an opening until the next begins. */
typedef struct {
    Csv csv;
    TracePlace place;
    Text program, fingerprint;
    Opening opening;
    RecordedCommand command;
    Notice notice;
    Answer answer;
    Arena command_arena;
    Text controller; /* gathered for the next command */
    bool ends_early; /* known at ITEM_END */
} TraceReader;

/* "-" is standard input. Close the reader even if this fails. The second opens any table, and
 * trace_is_recording then tells whether it is a trace. */
bool trace_open(TraceReader *reader, const char *path, Error *error);
bool trace_open_table(TraceReader *reader, const char *path, Error *error);
void trace_close(TraceReader *reader);

/* True for a trace, also one that was cut before it could say so. Call it before reading. */
bool trace_is_recording(Csv *csv);

TraceItem trace_read(TraceReader *reader, Error *error);
/* To a `place` of this reader, saved after it was opened or after an item. */
bool trace_seek(TraceReader *reader, const TracePlace *place, Error *error);

#endif
