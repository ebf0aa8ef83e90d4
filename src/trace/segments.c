#include "trace/segments.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/utf8.h"

static void make_heading(SegmentList *list, const TraceReader *reader)
{
    text_clear(&list->heading);
    text_append(&list->heading, reader->opening.model_name);
    for (size_t i = 0; i < reader->csv.column_count; i++)
        text_format(&list->heading, ",%s", reader->csv.names[i]);
    const Setup *setup = list->setup;
    for (size_t i = 0; setup && i < setup->model->description.parameter_count; i++)
        text_format(&list->heading, ",%s", setup_label(setup, i)->name);
}

static bool add_segment(SegmentList *list, const TraceReader *reader, const TracePlace *start,
                        ModelCache *models, Error *error)
{
    char *model = arena_copy_string(&list->arena, reader->opening.model_name);
    if (!model || !ARRAY_RESERVE(list->segments, list->capacity, list->count + 1))
        return error_no_memory(error);
    utf8_make_printable(model);
    list->segments[list->count++] =
        (SegmentSummary){*start, model, reader->opening.cause, 0, NAN, NAN};
    setup_destroy(list->setup);
    list->setup = models ? reconstruct_setup(reader, models, error) : NULL;
    make_heading(list, reader);
    return !models || list->setup;
}

static void add_row(SegmentList *list, double time)
{
    SegmentSummary *segment = &list->segments[list->count - 1];
    segment->last_time = time;
    if (segment->rows++ > 0)
        return;
    segment->first_time = time;
    if (!list->first_with_rows) {
        list->first_with_rows = list->count;
        text_append(&list->first_heading, text_string(&list->heading));
    }
    list->is_mixed |= strcmp(text_string(&list->heading), text_string(&list->first_heading)) != 0;
}

bool segments_read(SegmentList *list, TraceReader *reader, ModelCache *models, Error *error)
{
    for (;;) {
        const TracePlace before = reader->place;
        const TraceItem item = trace_read(reader, error);
        if (item == ITEM_END)
            return true;
        if (item == ITEM_FAILED ||
            (item == ITEM_OPENING && !add_segment(list, reader, &before, models, error)) ||
            (item == ITEM_COMMAND && list->setup && !reconstruct_edit(reader, list->setup, error)))
            return false;
        if (item == ITEM_ROW && list->count > 0)
            add_row(list, reader->place.time);
        if (list->heading.failed || list->first_heading.failed)
            return error_no_memory(error);
    }
}

void segments_free(SegmentList *list)
{
    arena_free(&list->arena);
    free(list->segments);
    setup_destroy(list->setup);
    text_free(&list->heading);
    text_free(&list->first_heading);
}

bool segments_seek(const SegmentList *list, TraceReader *reader, size_t wanted, Error *error)
{
    if (wanted > list->count)
        return error_set(error, ERROR_INPUT, "%s has no segment %zu; it has %zu",
                         csv_name(&reader->csv), wanted, list->count);
    const size_t first = wanted ? wanted : list->first_with_rows ? list->first_with_rows : 1;
    return list->count == 0 || trace_seek(reader, &list->segments[first - 1].start, error);
}
