/* The words of the trace format, which pendula-trace(5) specifies, and the escaping of its text. */
#ifndef PENDULA_TRACE_FORMAT_H
#define PENDULA_TRACE_FORMAT_H

#include "table/dialect.h"

enum { TRACE_FORMAT_VERSION = 2 };

#define TRACE_SEGMENT_COLUMN "segment"

typedef enum { CAUSE_START, CAUSE_RESTART, CAUSE_LOAD, CAUSE_REWIND } SegmentCause;

/* Indexed by SegmentCause, NoticeKind and CommandKind. Each ends in NULL. A restart or a load is
 * written as a segment, and so has no command word. */
extern const char *const trace_cause_words[];
extern const char *const trace_notice_words[];
extern const char *const trace_command_words[];
/* Indexed by a signal channel's `is_held`. */
extern const char *const trace_channel_words[];

/* The index of `word`, or -1. */
int trace_word_find(const char *const *words, const char *word);

/* Appends any bytes, percent-encoded so that no CSV tool will split, quote or trim them. */
void trace_escape(Text *text, const char *bytes, size_t length);

#endif
