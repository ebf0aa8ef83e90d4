/* What the `#` lines of a trace say.
 *
 * Reading them needs no model, so rows can be had from any trace. Errors here name no line. */
#ifndef PENDULA_TRACE_RECORD_H
#define PENDULA_TRACE_RECORD_H

#include "sim/answers.h"
#include "sim/sampler.h"
#include "trace/format.h"

typedef struct {
    const char **items;
    size_t count, capacity;
} StringList;

typedef struct {
    const char *asked, *used; /* they differ under `auto` */
    double step, tolerance;
} RecordedMethod;

/* The lines from `# segment` to `# begin`. A zeroed Opening is empty and ready. */
typedef struct {
    Arena arena;
    size_t bytes; /* read so far */
    SegmentCause cause;
    const char *model_name;
    Text source, controller;
    StringList parameters, outputs, settings;
    Signal *signal; /* or NULL */
    RecordedMethod method;
    Schedule schedule;
    Checkpoint checkpoint; /* its time and fields alone */
    bool has_estimate;
    bool is_complete;
} Opening;

typedef struct {
    Command command; /* without its method and its controller */
    RecordedMethod method;
    const char *controller; /* the text of one being switched on */
} RecordedCommand;

/* Cuts the first word off `rest`, in place. At the end it gives an empty one. */
char *record_word(char **rest);
bool record_number(char **rest, const char *what, double *value, Error *error);
bool record_finish(const char *rest, Error *error);
/* Appends the line that a `# source` or a `# controller` holds. */
bool record_text_line(Text *text, const char *rest, Error *error);

/* Each takes the line after its first word. Kinds that do not belong in an opening are skipped. */
bool opening_add_line(Opening *opening, const char *kind, char *rest, Error *error);
bool record_command(RecordedCommand *recorded, Arena *arena, char *rest, Error *error);
bool record_answer(Answer *answer, double *time, Arena *arena, char *rest, Error *error);
/* `is_known` turns false for a kind of event from a later version. */
bool record_notice(Notice *notice, bool *is_known, char *rest, Error *error);
void opening_free(Opening *opening);

#endif
