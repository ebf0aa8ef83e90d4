#include "cli/segments.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/utf8.h"
#include "cli/output.h"
#include "cli/table.h"

const Option option_segment = {"--segment", "N", "take only this segment of a trace, from 1",
                               false};

typedef struct {
    TracePlace start;
    const char *model;
    SegmentCause cause;
    uint64_t rows;
    double first_time, last_time;
} Segment;

typedef struct {
    Arena arena;
    Segment *segments;
    size_t count, capacity;
    Setup *setup;
    Text heading, first_heading; /* all that segments of one table share */
    size_t first_with_rows;      /* from 1, or 0 */
    bool is_mixed;
} Survey;

static void make_heading(Survey *survey, const TraceReader *reader)
{
    text_clear(&survey->heading);
    text_append(&survey->heading, reader->opening.model_name);
    for (size_t i = 0; i < reader->csv.column_count; i++)
        text_format(&survey->heading, ",%s", reader->csv.names[i]);
    const Setup *setup = survey->setup;
    for (size_t i = 0; setup && i < setup->model->description.parameter_count; i++)
        text_format(&survey->heading, ",%s", setup_label(setup, i)->name);
}

static bool add_segment(Survey *survey, const TraceReader *reader, const TracePlace *start,
                        ModelCache *models, Error *error)
{
    Segment *segments =
        array_reserve(survey->segments, &survey->capacity, survey->count + 1, sizeof *segments);
    if (!segments)
        return error_no_memory(error);
    survey->segments = segments;
    char *model = arena_copy_string(&survey->arena, reader->opening.model_name);
    if (!model)
        return error_no_memory(error);
    utf8_make_printable(model);
    segments[survey->count++] = (Segment){*start, model, reader->opening.cause, 0, NAN, NAN};
    setup_destroy(survey->setup);
    survey->setup = models ? reconstruct_setup(reader, models, error) : NULL;
    make_heading(survey, reader);
    return !models || survey->setup;
}

static void add_row(Survey *survey, double time)
{
    Segment *segment = &survey->segments[survey->count - 1];
    segment->last_time = time;
    if (segment->rows++ > 0)
        return;
    segment->first_time = time;
    if (!survey->first_with_rows) {
        survey->first_with_rows = survey->count;
        text_append(&survey->first_heading, text_string(&survey->heading));
    }
    survey->is_mixed |=
        strcmp(text_string(&survey->heading), text_string(&survey->first_heading)) != 0;
}

static bool take_survey(Survey *survey, TraceReader *reader, ModelCache *models, Error *error)
{
    for (;;) {
        const TracePlace before = reader->place;
        const TraceItem item = trace_read(reader, error);
        if (item == ITEM_END)
            return true;
        if (item == ITEM_FAILED ||
            (item == ITEM_OPENING && !add_segment(survey, reader, &before, models, error)) ||
            (item == ITEM_COMMAND && survey->setup &&
             !reconstruct_edit(reader, survey->setup, error)))
            return false;
        if (item == ITEM_ROW && survey->count > 0)
            add_row(survey, reader->place.time);
        if (survey->heading.failed || survey->first_heading.failed)
            return error_no_memory(error);
    }
}

static bool list_segments(const Survey *survey, Error *error)
{
    static const char *const headings[] = {"segment", "model", "cause", "from", "to", "rows"};
    Table table = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(headings); i++)
        table_text(&table, "%s", headings[i]);
    table_end_row(&table);
    for (size_t i = 0; i < survey->count; i++) {
        const Segment *segment = &survey->segments[i];
        table_text(&table, "%zu", i + 1);
        table_text(&table, "%s", segment->model);
        table_text(&table, "%s", trace_cause_words[segment->cause]);
        table_number(&table, segment->first_time, 9);
        table_number(&table, segment->last_time, 9);
        table_text(&table, "%llu", (unsigned long long)segment->rows);
        table_end_row(&table);
    }
    return table_print(&table, stderr, error);
}

static bool choose(const Survey *survey, TraceReader *reader, size_t wanted, size_t *last,
                   Error *error)
{
    const char *name = csv_name(&reader->csv);
    segments_note_early_end(reader);
    if (wanted > survey->count)
        return error_set(error, ERROR_INPUT, "%s has no segment %zu; it has %zu", name, wanted,
                         survey->count);
    if (!wanted && survey->is_mixed)
        return list_segments(survey, error) &&
               error_set(error, ERROR_INPUT,
                         "%s holds several models; choose one of these with --segment N", name);
    *last = wanted ? wanted : survey->count;
    const size_t first = wanted ? wanted : survey->first_with_rows ? survey->first_with_rows : 1;
    return survey->count == 0 || trace_seek(reader, &survey->segments[first - 1].start, error);
}

bool segments_choose(TraceReader *reader, const Arguments *arguments, ModelCache *models,
                     size_t *last, Error *error)
{
    Survey survey = {0};
    size_t wanted = 0;
    const bool chosen = arguments_count(arguments, &option_segment, 1, INT32_MAX, &wanted, error) &&
                        take_survey(&survey, reader, models, error) &&
                        choose(&survey, reader, wanted, last, error);
    arena_free(&survey.arena);
    free(survey.segments);
    setup_destroy(survey.setup);
    text_free(&survey.heading);
    text_free(&survey.first_heading);
    return chosen;
}

void segments_note_early_end(const TraceReader *reader)
{
    if (!reader->ends_early)
        return;
    if (reader->place.segment > 0 && reader->place.stage != STAGE_OPENING)
        output_message("pendula: %s ends early, at t = %s; all before that is read",
                       csv_name(&reader->csv), number_text(reader->place.time).text);
    else
        output_message("pendula: %s ends early, before a segment has begun",
                       csv_name(&reader->csv));
}
