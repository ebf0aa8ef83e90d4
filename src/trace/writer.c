#include "trace/writer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/number.h"
#include "config.h"
#include "table/csv_write.h"
#include "trace/fingerprint.h"

/* A kill may lose no more than a second, by the wall clock or the simulation's. */
#define FLUSH_WALL_SECONDS 0.2
#define FLUSH_SIMULATED_SECONDS 0.5
enum { FLUSH_BYTES = 1 << 16 };

struct TraceWriter {
    int file;
    Text path, pending;
    Text header; /* the one in force */
    size_t segment, column_count;
    double flushed_wall, flushed_simulated;
    size_t marked_length; /* of `pending` */
    double marked_time;
    bool can_be_closed; /* at the mark */
    Error failure;
};

static void destroy(TraceWriter *writer)
{
    text_free(&writer->path);
    text_free(&writer->pending);
    text_free(&writer->header);
    free(writer);
}

TraceWriter *writer_open(const char *path, bool replace, Error *error)
{
    if (!strcmp(path, "-")) {
        error_format(error, ERROR_INPUT, "a recording needs the name of a file, not -");
        return NULL;
    }
    TraceWriter *writer = calloc(1, sizeof *writer);
    if (!writer) {
        (void)error_no_memory(error);
        return NULL;
    }
    text_append(&writer->path, path);
    writer->file = descriptor_create(path, replace, error);
    if (writer->file >= 0)
        return writer;
    destroy(writer);
    return NULL;
}

const char *writer_path(const TraceWriter *writer)
{
    return text_string(&writer->path);
}

static void note_failure(TraceWriter *writer, int cause)
{
    if (!writer->failure.kind)
        error_format(&writer->failure, ERROR_FAILED, "cannot write %s: %s", writer_path(writer),
                     strerror(cause));
}

static void write_pending(TraceWriter *writer)
{
    Text *pending = &writer->pending;
    if (pending->failed)
        note_failure(writer, ENOMEM);
    if (!writer->failure.kind && !descriptor_write(writer->file, pending->data, pending->length))
        note_failure(writer, errno);
    text_clear(pending);
}

static bool report(const TraceWriter *writer, Error *error)
{
    if (writer->failure.kind)
        *error = writer->failure;
    return !writer->failure.kind;
}

bool writer_is_due(const TraceWriter *writer, double simulated_time)
{
    return writer->pending.length > 0 &&
           (writer->pending.length >= FLUSH_BYTES ||
            simulated_time >= writer->flushed_simulated + FLUSH_SIMULATED_SECONDS ||
            clock_now() >= writer->flushed_wall + FLUSH_WALL_SECONDS);
}

bool writer_flush(TraceWriter *writer, double simulated_time, Error *error)
{
    write_pending(writer);
    writer->flushed_wall = clock_now();
    writer->flushed_simulated = simulated_time;
    writer_mark(writer, simulated_time);
    return report(writer, error);
}

bool writer_close(TraceWriter *writer, Error *error)
{
    text_append(&writer->pending, "# end\n");
    write_pending(writer);
    if (close(writer->file) != 0)
        note_failure(writer, errno);
    const bool succeeded = report(writer, error);
    destroy(writer);
    return succeeded;
}

void writer_mark(TraceWriter *writer, double simulated_time)
{
    writer->can_be_closed = writer->segment > 0 && !writer->failure.kind && !writer->pending.failed;
    writer->marked_length = writer->pending.length;
    writer->marked_time = simulated_time;
}

void writer_abandon(const TraceWriter *writer)
{
    char lines[sizeof "# close \n# end\n" + NUMBER_TEXT_SIZE];
    snprintf(lines, sizeof lines, "# close %s\n# end\n", number_text(writer->marked_time).text);
    if (writer->can_be_closed &&
        (writer->marked_length == 0 ||
         descriptor_write(writer->file, writer->pending.data, writer->marked_length)))
        descriptor_write(writer->file, lines, strlen(lines));
}

static void put_numbers(Text *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_append(out, " ");
        text_append(out, number_text(values[i]).text);
    }
}

static void put_escaped(Text *out, const char *string)
{
    trace_escape(out, string, strlen(string));
}

static void put_line(Text *out, const char *kind, const char *string)
{
    text_format(out, "# %s ", kind);
    put_escaped(out, string);
    text_append(out, "\n");
}

/* One line of this kind for each line of the text. */
static void put_lines(Text *out, const char *kind, const char *text, size_t length)
{
    for (size_t start = 0; start < length;) {
        const char *newline = memchr(text + start, '\n', length - start);
        const size_t size = newline ? (size_t)(newline - text) - start : length - start;
        text_format(out, "# %s%s", kind, size ? " " : "");
        trace_escape(out, text + start, size);
        text_append(out, "\n");
        start += size + 1;
    }
}

static void put_controller(Text *out, const Controller *controller)
{
    Text text = {0};
    controller_format(controller, &text);
    put_lines(out, "controller", text.data, text.length);
    out->failed |= text.failed;
    text_free(&text);
}

static void put_setting(Text *out, const char *name, const char *text)
{
    text_append(out, " ");
    put_escaped(out, name);
    if (text) {
        text_append(out, "=");
        put_escaped(out, text);
    }
}

static void put_method(Text *out, const Sim *sim)
{
    const Integration *integration = &sim_setup(sim)->integration;
    text_format(out, " %s %s %s %s", method_name(integration->method),
                number_text(integration->step).text, number_text(integration->tolerance).text,
                method_name(sim_method(sim)));
}

static void put_header(TraceWriter *writer, const Model *model)
{
    Text header = {0};
    writer->column_count = columns_of(model).count;
    for (size_t i = 0; i < writer->column_count; i++)
        csv_put_text(&header, column_label(model, i).name);
    csv_put_text(&header, TRACE_SEGMENT_COLUMN);
    csv_end_row(&header);
    if (strcmp(text_string(&header), text_string(&writer->header)) != 0)
        text_append(&writer->pending, text_string(&header));
    writer->pending.failed |= header.failed;
    text_free(&writer->header);
    writer->header = header;
}

static void put_signal(Text *out, const Signal *signal)
{
    text_append(out, "# signal");
    for (size_t i = 0; i < signal->channel_count; i++)
        text_format(out, " %zu %s", signal->channels[i].input + 1,
                    trace_channel_words[signal->channels[i].is_held]);
    for (size_t knot = 0; knot < signal->knot_count; knot++) {
        text_append(out, "\n# knot");
        put_numbers(out, &signal->times[knot], 1);
        put_numbers(out, signal->values + knot * signal->channel_count, signal->channel_count);
    }
    text_append(out, "\n");
}

static void put_setup(Text *out, const Setup *setup)
{
    const ModelSource *source = &setup->model->description.source;
    put_line(out, "model", source->name);
    put_lines(out, "source", source->text, source->length);
    for (size_t i = 0; i < source->parameter_count; i++)
        put_line(out, "param", source->parameters[i]);
    if (source->has_estimate)
        text_append(out, "# estimate\n");
    for (size_t i = 0; i < source->output_count; i++)
        put_line(out, "output", source->outputs[i]);
    for (size_t i = 0; i < setup->setting_count; i++) {
        if (!setup->texts[i])
            continue;
        text_append(out, "# setting");
        put_setting(out, setup_label(setup, i)->name, setup->texts[i]);
        text_append(out, "\n");
    }
}

static void put_schedule(Text *out, const Schedule *schedule)
{
    text_append(out, "# rows");
    put_numbers(out, (const double[]){schedule->every, schedule->from, schedule->end},
                isfinite(schedule->end) ? 3 : 2);
    text_append(out, "\n");
    if (schedule->until)
        put_line(out, "until", schedule->until);
    if (schedule->section)
        put_line(out, "section", schedule->section);
}

static void put_checkpoint(Text *out, const Checkpoint *checkpoint)
{
    if (checkpoint->controller)
        put_controller(out, checkpoint->controller);
    for (size_t i = 0; i < checkpoint->field_count; i++) {
        text_format(out, "# checkpoint %s", checkpoint->fields[i].name);
        put_numbers(out, checkpoint->fields[i].values, checkpoint->fields[i].count);
        text_append(out, "\n");
    }
    text_format(out, "# begin %s\n", number_text(checkpoint->time).text);
}

void writer_open_segment(TraceWriter *writer, SegmentCause cause, const Sim *sim,
                         const Schedule *schedule)
{
    Text *out = &writer->pending;
    put_header(writer, sim_setup(sim)->model);
    if (writer->segment == 0)
        text_format(out, "# %s %d\n# program %s\n# fingerprint %s\n", TRACE_SIGNATURE,
                    TRACE_FORMAT_VERSION, PACKAGE_VERSION, fingerprint_here().text);
    text_format(out, "# segment %zu %s\n", ++writer->segment, trace_cause_words[cause]);

    Checkpoint checkpoint = {0};
    if (!writer->failure.kind && sim_checkpoint(sim, &checkpoint, &writer->failure)) {
        put_setup(out, checkpoint.setup);
        if (checkpoint.setup->signal)
            put_signal(out, checkpoint.setup->signal);
        text_append(out, "# method");
        put_method(out, sim);
        text_append(out, "\n");
        put_schedule(out, schedule);
        put_checkpoint(out, &checkpoint);
    }
    checkpoint_free(&checkpoint);
}

void writer_close_segment(TraceWriter *writer, double time)
{
    text_format(&writer->pending, "# close %s\n", number_text(time).text);
}

void writer_row(TraceWriter *writer, const double *row)
{
    csv_put_numbers(&writer->pending, row, writer->column_count);
    csv_put_numbers(&writer->pending, &(double){(double)writer->segment}, 1);
    csv_end_row(&writer->pending);
}

void writer_notice(TraceWriter *writer, const Notice *notice)
{
    Text *out = &writer->pending;
    text_format(out, "# event %s %s %zu", number_text(notice->time).text,
                trace_notice_words[notice->kind], notice->index + 1);
    put_numbers(out, &notice->impulse, notice->kind == NOTICE_IMPACT);
    text_append(out, "\n");
}

void writer_answer(TraceWriter *writer, double time, Answer answer)
{
    text_append(&writer->pending, "# answer");
    put_numbers(&writer->pending, &time, 1);
    put_numbers(&writer->pending, answer.values, answer.count);
    text_append(&writer->pending, "\n");
}

void writer_failure(TraceWriter *writer, double time, const Error *failure)
{
    text_format(&writer->pending, "# failure %s ", number_text(time).text);
    put_escaped(&writer->pending, failure->message);
    text_append(&writer->pending, "\n");
}

void writer_command(TraceWriter *writer, const Command *command, const Sim *sim)
{
    Text *out = &writer->pending;
    if (command->kind == COMMAND_CONTROL && command->controller)
        put_controller(out, command->controller);
    text_format(out, "# command %s %s", number_text(command->time).text,
                trace_command_words[command->kind]);
    if (command->kind == COMMAND_SET)
        put_setting(out, command->name, command->text);
    else if (command->kind == COMMAND_METHOD)
        put_method(out, sim);
    else if (command->kind == COMMAND_CONTROL)
        text_append(out, command->controller ? " on" : " off");
    else
        put_numbers(out, command->values, command->value_count);
    text_append(out, "\n");
}
