/* Choosing the segments of a trace that make one table, for `export` and `plot`. */
#ifndef PENDULA_CLI_SEGMENT_OPTION_H
#define PENDULA_CLI_SEGMENT_OPTION_H

#include "cli/arguments.h"
#include "trace/reconstruct.h"

extern const Option option_segment;

/* Reads the whole trace, so that damage is found before anything is written. It takes the segment
 * that --segment names, or else all, which must be of one model. With a `models` they must also
 * have the same parameters. The reader is left before the first segment of them that has rows, and
 * `last` receives the number of the last. */
bool segment_option_apply(TraceReader *reader, const Arguments *arguments, ModelCache *models,
                          size_t *last, Error *error);

/* Says so, if the trace has no clean end. */
void note_early_end(const TraceReader *reader);

#endif
