/* Appending to a trace. Lines gather in memory, and a failure shows at the next flush. */
#ifndef PENDULA_TRACE_WRITER_H
#define PENDULA_TRACE_WRITER_H

#include "sim/answers.h"
#include "sim/sampler.h"
#include "trace/format.h"

typedef struct TraceWriter TraceWriter;

/* The file is locked against other writers until it is closed. */
TraceWriter *writer_open(const char *path, bool replace, Error *error);
/* Marks the clean end, unless a write has failed, and frees the writer. */
bool writer_close(TraceWriter *writer, Error *error);
/* Notes that the trace could end here, as a flush does. */
void writer_mark(TraceWriter *writer, double simulated_time);
/* Ends the file cleanly at the last such place. */
void writer_abandon(const TraceWriter *writer);
const char *writer_path(const TraceWriter *writer);

void writer_open_segment(TraceWriter *writer, SegmentCause cause, const Sim *sim,
                         const Schedule *schedule);
void writer_close_segment(TraceWriter *writer, double time);
void writer_row(TraceWriter *writer, const double *row);
void writer_notice(TraceWriter *writer, const Notice *notice);
void writer_answer(TraceWriter *writer, double time, Answer answer);
void writer_failure(TraceWriter *writer, double time, const Error *failure);
/* `sim` has just applied the command, which is neither a restart nor a load. */
void writer_command(TraceWriter *writer, const Command *command, const Sim *sim);

/* True once so much, or such old, text has gathered that it should not be lost. */
bool writer_is_due(const TraceWriter *writer, double simulated_time);
/* After a failure, only writer_close is of use. */
bool writer_flush(TraceWriter *writer, double simulated_time, Error *error);

#endif
