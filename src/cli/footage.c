#include "cli/footage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/descriptor.h"
#include "base/number.h"
#include "cli/control_options.h"
#include "cli/data_options.h"
#include "cli/headless.h"
#include "cli/options.h"
#include "cli/segment_option.h"
#include "models/catalogue.h"

/* Enough for a smooth trail, however short the run; and no more than take a few seconds, however
 * long it is, since a planet's year is as fair a run as a pendulum's minute. */
enum { MIN_ROWS = 2000, MAX_ROWS = 200000 };

const Option option_at = {"--at", "SECONDS", "the moment that a still shows (the last)",
                          OPTION_PLAIN, GROUP_STILL};

/* A pipe cannot be looked into and then read again, so it counts as a trace. */
static bool names_trace(const char *word)
{
    struct stat status;
    if (catalogue_find(word))
        return false;
    if (!strcmp(word, "-"))
        return true;
    if (stat(word, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode))
        return S_ISFIFO(status.st_mode);
    TraceReader reader;
    Error ignored;
    (void)trace_open_table(&reader, word, &ignored);
    const bool is_trace = reader.csv.lines.size > 0 && trace_is_recording(&reader.csv);
    trace_close(&reader);
    return is_trace;
}

static bool read_end(const Arguments *arguments, double *end, Error *error)
{
    if (arguments_has(arguments, &option_at) && arguments_has(arguments, &option_time))
        return error_set(error, ERROR_INPUT, "--at and --time both say when to stop; give one");
    return arguments_number(arguments, &option_time, NOT_NEGATIVE, end, error) &&
           arguments_number(arguments, &option_at, NOT_NEGATIVE, end, error);
}

static bool refuse_model_options(const Arguments *arguments, Error *error)
{
    static OptionList others = {&option_until, NULL};
    const Option *const *const lists[] = {model_options, integration_options, control_options,
                                          data_options, others};
    const char *given = arguments->word_count > 1 ? arguments->words[1] : NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(lists); i++) {
        for (const Option *const *option = lists[i]; *option; option++)
            given = arguments_has(arguments, *option) ? (*option)->name : given;
    }
    return !given || error_set(error, ERROR_INPUT,
                               "%s is for a model; a trace is drawn as it was recorded", given);
}

static bool choose_segment(Footage *footage, const Arguments *arguments, Error *error)
{
    Player *player = footage->player;
    const size_t count = player_status(player).segment_count;
    size_t segment = 0;
    if (!arguments_count(arguments, &option_segment, 1, count, &segment, error))
        return false;
    if (segment == 0)
        return true;
    footage->from = player_segment_position(player, segment);
    if (!player_seek(player, player_segment_position(player, segment + 1), error) ||
        (player_status(player).segment > segment && !player_step_back(player, error)))
        return false;
    footage->to = player_status(player).position;
    return player_status(player).segment == segment ||
           error_set(error, ERROR_INPUT, "segment %zu has no rows", segment);
}

/* The times are those of the first segment taken, and count on through the later ones. */
static bool choose_stretch(Footage *footage, const Arguments *arguments, Error *error)
{
    if (!player_seek(footage->player, footage->from, error))
        return false;
    const double first = player_status(footage->player).row[0], shift = footage->from - first;
    const double last = footage->to - shift, rounding = 1e-12 * last;
    double from = first, to = last;
    if (!arguments_number(arguments, &option_from, NOT_NEGATIVE, &from, error) ||
        !read_end(arguments, &to, error))
        return false;
    if (fmax(from, first) > fmin(to, last) + rounding ||
        (arguments_has(arguments, &option_at) && to > last + rounding))
        return error_set(error, ERROR_INPUT,
                         "that time is not in the trace, which is from %s to %s s",
                         number_rounded(first, 9).text, number_rounded(last, 9).text);
    if (to > last + rounding)
        output_message("pendula: note: the trace ends at t = %s", number_rounded(last, 9).text);
    footage->to = fmin(footage->to, to + shift);
    footage->from = fmin(footage->to, fmax(footage->from, from + shift));
    return true;
}

static bool note_missed_moment(const Footage *footage, Error *error)
{
    if (!player_seek(footage->player, footage->to * (1 + 1e-12), error))
        return false;
    const PlayerStatus status = player_status(footage->player);
    if (status.position < footage->to * (1 - 1e-9))
        output_message("pendula: note: the trace has no row at that time, so this is t = %s",
                       number_rounded(status.row[0], 9).text);
    return true;
}

static bool check_length(double span, Moments moments, Error *error)
{
    if (moments.interval > 0 && span / moments.interval >= moments.most)
        return error_set(error, ERROR_INPUT, "%s", moments.excess);
    return true;
}

static bool open_recording(Footage *footage, const char *path, Error *error)
{
    footage->player = player_open(path, error);
    if (footage->player)
        footage->to = player_status(footage->player).duration;
    return footage->player != NULL;
}

static bool open_trace(Footage *footage, const Arguments *arguments, Moments moments, Error *error)
{
    if (!refuse_model_options(arguments, error) ||
        !open_recording(footage, arguments->words[0], error))
        return false;
    if (player_status(footage->player).ends_early)
        output_message("pendula: %s ends early; all before that is drawn", arguments->words[0]);
    return choose_segment(footage, arguments, error) && choose_stretch(footage, arguments, error) &&
           check_length(footage->to - footage->from, moments, error) &&
           (!arguments_has(arguments, &option_at) || note_missed_moment(footage, error));
}

static double row_interval(const Schedule *rows, Moments moments)
{
    const double span = rows->end - rows->from;
    const double longest =
        span > 0 ? fmax(fmin(DEFAULT_ROW_INTERVAL, span / MIN_ROWS), span / MAX_ROWS) : 1;
    const double between =
        moments.count > 1 ? span / (double)(moments.count - 1) : moments.interval;
    return between > 0 ? between / ceil(between / longest) : longest;
}

static bool read_rows(const Arguments *arguments, double end, Moments moments, Schedule *rows,
                      Error *error)
{
    if (arguments_has(arguments, &option_segment))
        return error_set(error, ERROR_INPUT, "--segment is for a trace, not a model");
    if (!read_end(arguments, &end, error) || !options_read_schedule(arguments, end, rows, error))
        return false;
    rows->every = row_interval(rows, moments);
    if (!check_length(rows->end - rows->from, moments, error))
        return false;
    if (rows->every > DEFAULT_ROW_INTERVAL)
        output_message("pendula: note: so long a run is drawn from rows %s s apart",
                       number_rounded(rows->every, 3).text);
    return true;
}

static bool simulate(Headless *run, double end, Meter meter, Error *error)
{
    SimStatus status = SIM_BUSY;
    while (status == SIM_BUSY) {
        status = session_advance(run->session, end, HEADLESS_STEP_BUDGET, error);
        headless_pass_on_warning(run);
        if (end > 0)
            meter_report(&meter, sim_time(session_sim(run->session)) / end);
    }
    return status != SIM_FAILED && program_finish(run->program, error) &&
           session_stop_recording(run->session, error);
}

static void remove_temporary(void *context)
{
    const Text *path = context;
    if (path->length > 0)
        unlink(path->data);
}

/* It leaves the path empty on failure. */
static bool create_temporary(Text *path, Error *error)
{
    const int file = descriptor_create_temporary(path);
    if (file >= 0) {
        close(file);
    } else {
        error_format(error, ERROR_FAILED, "cannot keep the run in TMPDIR: %s", strerror(errno));
        text_clear(path);
    }
    return file >= 0;
}

/* An ending between these two steps would remove the file, only for it to be made again. */
static bool start_recording(Headless *run, Text *path, Error *error)
{
    ending_hold();
    const bool started =
        create_temporary(path, error) && session_record(run->session, path->data, true, error);
    ending_release();
    return started;
}

/* The file loses its name as soon as the player has it open. */
static bool record(Footage *footage, Headless *run, double end, Meter meter, Error *error)
{
    Text path = {0};
    Cleanup cleanup = {.run = remove_temporary, .context = &path};
    ending_add(&cleanup);
    const bool recorded = start_recording(run, &path, error) && simulate(run, end, meter, error) &&
                          open_recording(footage, path.data, error);
    remove_temporary(&path);
    ending_remove(&cleanup);
    text_free(&path);
    return recorded;
}

static bool open_model(Footage *footage, const Arguments *arguments, Moments moments, Meter meter,
                       Error *error)
{
    Setup *setup = options_read_setup(arguments, error);
    Measurements data = {0};
    Headless run = {0};
    SessionOptions options = {0};
    double end = DEFAULT_DURATION;
    bool done = setup && data_options_drive(arguments, setup, &data, &end, error) &&
                read_rows(arguments, end, moments, &options.rows, error) &&
                control_options_check_used(arguments, setup, error) &&
                headless_start(&run, arguments, setup, options, error);
    if (done) {
        options_note_unused(&setup->integration);
        done = record(footage, &run, options.rows.end, meter, error);
        options_note_engine(arguments);
    }
    headless_free(&run);
    measurements_free(&data);
    setup_destroy(setup);
    return done;
}

bool footage_open(Footage *footage, const Arguments *arguments, Moments moments, Meter meter,
                  Error *error)
{
    *footage = (Footage){0};
    return names_trace(arguments->words[0]) ? open_trace(footage, arguments, moments, error)
                                            : open_model(footage, arguments, moments, meter, error);
}
