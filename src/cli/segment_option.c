#include "cli/segment_option.h"

#include "base/number.h"
#include "cli/output.h"
#include "table/table.h"
#include "trace/segments.h"

const Option option_segment = {"--segment", "N", "take only this segment of a trace, from 1",
                               OPTION_PLAIN, GROUP_TIME};

static bool list_segments(const SegmentList *list, Error *error)
{
    Table table = {0};
    table_row(&table, "segment", "model", "cause", "from", "to", "rows");
    for (size_t i = 0; i < list->count; i++) {
        const SegmentSummary *segment = &list->segments[i];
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

static bool choose(const SegmentList *list, TraceReader *reader, size_t wanted, size_t *last,
                   Error *error)
{
    note_early_end(reader);
    if (!wanted && list->is_mixed)
        return list_segments(list, error) &&
               error_set(error, ERROR_INPUT,
                         "%s holds several models; choose one of these with --segment N",
                         csv_name(&reader->csv));
    *last = wanted ? wanted : list->count;
    return segments_seek(list, reader, wanted, error);
}

bool segment_option_apply(TraceReader *reader, const Arguments *arguments, ModelCache *models,
                          size_t *last, Error *error)
{
    SegmentList list = {0};
    size_t wanted = 0;
    const bool chosen = arguments_count(arguments, &option_segment, 1, INT32_MAX, &wanted, error) &&
                        segments_read(&list, reader, models, error) &&
                        choose(&list, reader, wanted, last, error);
    segments_free(&list);
    return chosen;
}

void note_early_end(const TraceReader *reader)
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
