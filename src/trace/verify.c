#include "trace/verify.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "trace/fingerprint.h"
#include "trace/reconstruct.h"

/* How far past a recorded row to look for the simulated one, in seconds. */
#define ROW_SEARCH 1.0

typedef struct {
    Notice *items;
    size_t count, capacity;
    bool failed;
} NoticeQueue;

typedef struct {
    TraceReader *reader;
    Verification *result;
    SimOptions options;
    ModelCache models;
    Sim *sim; /* NULL once this segment can be followed no further */
    Sampler sampler;
    double *row;
    size_t row_capacity;
    double begin, last_row;
    NoticeQueue recorded, simulated;
} Verifier;

/* What happens at the opening instant may have been told before the recording began. */
static void keep_notice(Verifier *verifier, NoticeQueue *queue, const Notice *notice)
{
    if (verifier->result->is_foreign || notice->time <= verifier->begin)
        return;
    if (ARRAY_RESERVE(queue->items, queue->capacity, queue->count + 1))
        queue->items[queue->count++] = *notice;
    else
        queue->failed = true;
}

static void take_simulated_notice(void *context, const Notice *notice)
{
    Verifier *verifier = context;
    keep_notice(verifier, &verifier->simulated, notice);
}

static void note_difference(Verifier *verifier, const Error *difference)
{
    if (!verifier->result->difference.kind)
        error_format(&verifier->result->difference, ERROR_FAILED, "%s", difference->message);
}

static void note_parting(Verifier *verifier)
{
    Verification *result = verifier->result;
    if (!result->has_parted)
        result->agreed_until = (TraceInstant){verifier->reader->place.segment, verifier->last_row};
    result->has_parted = true;
}

/* For a difference after which rows no longer pair up. `why` names its line. */
static void abandon_segment(Verifier *verifier, const Error *why)
{
    note_difference(verifier, why);
    note_parting(verifier);
    sim_destroy(verifier->sim);
    verifier->sim = NULL;
}

static void abandon_here(Verifier *verifier, Error *why)
{
    (void)lines_blame(&verifier->reader->csv.lines, why);
    abandon_segment(verifier, why);
}

static bool same_bits(double a, double b)
{
    return a == b && !signbit(a) == !signbit(b);
}

static size_t count_before(const NoticeQueue *queue, double time)
{
    size_t count = 0;
    while (count < queue->count && queue->items[count].time < time)
        count++;
    return count;
}

static void dequeue(NoticeQueue *queue, size_t count)
{
    queue->count -= count;
    if (count > 0)
        memmove(queue->items, queue->items + count, queue->count * sizeof *queue->items);
}

static bool same_notice(const Notice *a, const Notice *b)
{
    return a->kind == b->kind && a->index == b->index && a->time == b->time &&
           (a->kind != NOTICE_IMPACT || a->impulse == b->impulse);
}

static void compare_notices(Verifier *verifier, double time)
{
    const Notice *ours = verifier->simulated.items, *theirs = verifier->recorded.items;
    const size_t recorded = count_before(&verifier->recorded, time);
    const size_t simulated = count_before(&verifier->simulated, time);
    size_t i = 0;
    while (i < recorded && i < simulated && same_notice(&ours[i], &theirs[i]))
        i++;
    const bool ours_is_first = i < simulated && (i == recorded || ours[i].time <= theirs[i].time);
    if (ours_is_first || i < recorded) {
        const Notice odd = ours_is_first ? ours[i] : theirs[i];
        Error why;
        error_format(&why, ERROR_FAILED, "before this line, the event `%s` at t = %s %s",
                     trace_notice_words[odd.kind], number_text(odd.time).text,
                     ours_is_first ? "is simulated, but not recorded so" : "is not simulated");
        abandon_here(verifier, &why);
    }
    dequeue(&verifier->recorded, recorded);
    dequeue(&verifier->simulated, simulated);
}

static SampleStatus sample(Verifier *verifier, double time, Error *error)
{
    SampleStatus status = SAMPLE_BUSY;
    while (status == SAMPLE_BUSY)
        status =
            sampler_next(&verifier->sampler, verifier->sim, time, SIZE_MAX, verifier->row, error);
    return status;
}

static void describe_cell(const Verifier *verifier, size_t column, Error *why)
{
    const Csv *csv = &verifier->reader->csv;
    const double recorded = csv->row[column], simulated = verifier->row[column];
    const char *hint = column > 0             ? ""
                       : recorded > simulated ? "; is a row missing?"
                                              : "; was a row added?";
    (void)lines_refuse(
        &csv->lines, why, "row %llu (t = %s) differs in column %s: recorded %s, simulated %s%s",
        (unsigned long long)verifier->result->rows, number_text(csv->row[0]).text,
        csv->names[column], number_text(recorded).text, number_text(simulated).text, hint);
}

static void measure_cell(Verifier *verifier, size_t column)
{
    Verification *result = verifier->result;
    const Csv *csv = &verifier->reader->csv;
    const double size = fabs(csv->row[column] - verifier->row[column]);
    const bool agrees = size <= VERIFY_AGREEMENT * fmax(1, fabs(csv->row[column]));
    if (!result->difference.kind || (column == 0 && !agrees)) {
        Error why;
        describe_cell(verifier, column, &why);
        note_difference(verifier, &why);
        if (column == 0 && !agrees)
            abandon_segment(verifier, &why);
    }
    if (!agrees)
        note_parting(verifier);
    if (size > result->largest_difference) {
        result->largest_difference = size;
        result->largest_at = (TraceInstant){verifier->reader->place.segment, csv->row[0]};
        snprintf(result->largest_column, sizeof result->largest_column, "%s", csv->names[column]);
    }
}

static void compare_row(Verifier *verifier)
{
    const Csv *csv = &verifier->reader->csv;
    const double time = csv->row[0];
    Error why = {0};
    const SampleStatus status = sample(verifier, time + ROW_SEARCH, &why);
    if (status != SAMPLE_ROW) {
        (void)error_prefix(
            &why, "row %llu (t = %s) differs in column t: the simulation has no such row%s",
            (unsigned long long)verifier->result->rows, number_text(time).text,
            status == SAMPLE_FAILED ? ": " : "");
        abandon_here(verifier, &why);
        return;
    }
    for (size_t i = 0; verifier->sim && i + 1 < csv->column_count; i++)
        if (!same_bits(csv->row[i], verifier->row[i]) &&
            !(isnan(csv->row[i]) && isnan(verifier->row[i])))
            measure_cell(verifier, i);
    compare_notices(verifier, time);
    verifier->last_row = time;
}

/* Brings the simulation to a command or a close, before which no row may be left out. */
static void reach(Verifier *verifier, double time)
{
    /* A segment's first row comes with its first advance, which commands may precede. */
    if (time == verifier->begin && verifier->sampler.last_row < time)
        return;
    Error why = {0};
    const SampleStatus status = sample(verifier, time, &why);
    const double now = sim_time(verifier->sim);
    if (status == SAMPLE_ROW)
        error_format(&why, ERROR_FAILED, "row %llu (t = %s) is missing before this line",
                     (unsigned long long)verifier->result->rows + 1, number_text(now).text);
    else if (now != time && !(verifier->result->is_foreign && status == SAMPLE_UNTIL))
        (void)error_prefix(&why, "the recording reaches t = %s, but the simulation stops at %s%s",
                           number_text(time).text, number_text(now).text,
                           status == SAMPLE_FAILED ? ": " : "");
    else
        return;
    abandon_here(verifier, &why);
}

/* The attempt at a step that fails may touch the state, so it too is made again. */
static void follow_failure(Verifier *verifier, double time)
{
    Error why;
    reach(verifier, time);
    if (!verifier->sim || (sample(verifier, time + ROW_SEARCH, &why) == SAMPLE_FAILED &&
                           sim_time(verifier->sim) == time))
        return;
    error_format(&why, ERROR_FAILED,
                 "the recorded run fails at t = %s, but the simulation does not",
                 number_text(time).text);
    abandon_here(verifier, &why);
}

static void follow_command(Verifier *verifier)
{
    Error why;
    reach(verifier, verifier->reader->place.time);
    if (verifier->sim && !reconstruct_command(verifier->reader, verifier->sim, &why))
        abandon_segment(verifier, &why);
}

/* The simulation stops at the tick by itself, and so gets past an impact at the same instant. */
static void follow_answer(Verifier *verifier)
{
    const double time = verifier->reader->place.time;
    reach(verifier, time);
    if (!verifier->sim)
        return;
    Error why;
    if (!sim_awaits_answer(verifier->sim))
        sample(verifier, time + ROW_SEARCH, &why);
    if (sim_time(verifier->sim) != time)
        error_format(&why, ERROR_FAILED, "no answer is due at t = %s", number_text(time).text);
    else if (sim_answer(verifier->sim, verifier->reader->answer, &why) || why.kind == ERROR_FAILED)
        return; /* A tick that failed has a line of its own to follow. */
    abandon_here(verifier, &why);
}

static bool open_segment(Verifier *verifier, Error *error)
{
    const TraceReader *reader = verifier->reader;
    verifier->result->is_foreign =
        strcmp(text_string(&reader->fingerprint), fingerprint_here().text) != 0;
    verifier->begin = verifier->last_row = reader->place.time;
    verifier->recorded.count = verifier->simulated.count = 0;
    if (!ARRAY_RESERVE(verifier->row, verifier->row_capacity, reader->csv.column_count))
        return error_no_memory(error);
    sim_destroy(verifier->sim);
    return reconstruct_sim(reader, &verifier->models, verifier->options, &verifier->sim,
                           &verifier->sampler, error);
}

static bool follow_item(Verifier *verifier, TraceItem item, Error *error)
{
    Verification *result = verifier->result;
    result->rows += item == ITEM_ROW;
    result->commands += item == ITEM_COMMAND;
    result->notices += item == ITEM_NOTICE;
    if (item == ITEM_OPENING)
        return open_segment(verifier, error);
    if (!verifier->sim)
        return true;
    if (item == ITEM_ROW) {
        compare_row(verifier);
    } else if (item == ITEM_COMMAND) {
        follow_command(verifier);
    } else if (item == ITEM_ANSWER) {
        follow_answer(verifier);
    } else if (item == ITEM_HALT) {
        follow_failure(verifier, verifier->reader->place.time);
    } else if (item == ITEM_NOTICE) {
        keep_notice(verifier, &verifier->recorded, &verifier->reader->notice);
    } else {
        reach(verifier, verifier->reader->place.time);
        compare_notices(verifier, verifier->reader->place.time);
    }
    return !(verifier->recorded.failed || verifier->simulated.failed) || error_no_memory(error);
}

bool trace_verify(TraceReader *reader, const KernelCompiler *compiler, Verification *verification,
                  Error *error)
{
    *verification = (Verification){0};
    Verifier verifier = {.reader = reader, .result = verification};
    verifier.options = (SimOptions){.compiler = compiler,
                                    .on_notice = take_simulated_notice,

                                    .context = &verifier};
    bool is_sound = true;
    while (is_sound && (verification->is_foreign || !verification->difference.kind)) {
        const TraceItem item = trace_read(reader, error);
        if (item == ITEM_END)
            break;
        is_sound = item != ITEM_FAILED && follow_item(&verifier, item, error);
    }
    if (!verification->has_parted)
        verification->agreed_until = (TraceInstant){reader->place.segment, verifier.last_row};
    sim_destroy(verifier.sim);
    model_cache_free(&verifier.models);
    free(verifier.row);
    free(verifier.recorded.items);
    free(verifier.simulated.items);
    return is_sound;
}
