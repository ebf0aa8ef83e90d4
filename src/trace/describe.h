/* One line for people about what a trace has just told. */
#ifndef PENDULA_TRACE_DESCRIBE_H
#define PENDULA_TRACE_DESCRIBE_H

#include "trace/reader.h"

/* Replaces `text` by a printable line on the latest opening, command or notice. */
void trace_describe(Text *text, const TraceReader *reader, TraceItem item, const Model *model);

#endif
