/* pendula sweep: one run for each point of a grid, as CSV or as a heat map. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "cli/data_options.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/picture.h"
#include "cli/progress.h"
#include "cli/subcommand.h"
#include "cli/sweep_request.h"
#include "draw/heatmap.h"
#include "sim/columns.h"

typedef struct {
    Arena arena;
    SweepRequest request;
    Sweep *sweep;
    Axis *headings; /* the swept values, then the cells */
    double *line;
    size_t width;
    Heatmap *map;
    bool is_png;
    OutputFile output;
    uint64_t failures, warnings, moves, remarks;
    Error first_failure, first_warning, first_move, first_remark;
} Job;

static Axis heading(Job *job, Label label, const char *suffix)
{
    return (Axis){.name = arena_format(&job->arena, "%s%s", label.name, suffix),
                  .unit = label.unit};
}

static bool name_headings(Job *job, Error *error)
{
    const SweepSpec *spec = &job->request.spec;
    const Model *model = spec->setup->model;
    job->width = spec->grid.axis_count + spec->column_count + spec->statistic_count;
    job->line = ARENA_NEW(&job->arena, double, job->width);
    Axis *next = job->headings = ARENA_NEW(&job->arena, Axis, job->width);
    if (!next)
        return error_no_memory(error);
    for (size_t i = 0, index; i < spec->grid.axis_count; i++, next++) {
        const GridAxis *axis = &spec->grid.axes[i];
        const bool is_start = setup_kind(spec->setup, axis->setting, &index) == SETTING_START;
        *next = heading(job, *setup_label(spec->setup, axis->setting), is_start ? "_start" : "");
        next->low = axis->from;
        next->high = axis->count > 1 ? axis->to : axis->from;
    }
    for (size_t i = 0; i < spec->column_count; i++)
        *next++ = heading(job, column_label(model, spec->columns[i]), "");
    for (size_t i = 0; i < spec->statistic_count; i++) {
        const Label label = statistic_label(model, &spec->statistics[i], &job->arena);
        *next++ = (Axis){.name = label.name, .unit = label.unit};
    }
    return !job->arena.failed || error_no_memory(error);
}

static bool prepare_map(Job *job, const Arguments *arguments, Error *error)
{
    const char *path = arguments_value(arguments, &option_file);
    const GridAxis *axes = job->request.spec.grid.axes;
    job->is_png = picture_has_extension(path, ".png");
    if (!job->request.is_map)
        return !job->is_png || error_set(error, ERROR_INPUT, "-o %s needs --map COLUMN", path);
    const char *name = path && strchr(path, '/') ? strrchr(path, '/') : path;
    if (!job->is_png && name && strchr(name, '.') && !picture_has_extension(path, ".txt"))
        return error_set(error, ERROR_INPUT, "-o %s: a map is saved as .png, or as text in .txt",
                         path);
    HeatmapSpec spec = {job->headings[0], job->headings[1], job->headings[2], axes[0].count,
                        axes[1].count};
    return picture_check(path, error) && (job->map = heatmap_create(&spec, error));
}

/* Keeps the words of the point in hand, after its swept values. */
static void note_first(const Job *job, Error *first, const char *message)
{
    error_format(first, ERROR_FAILED, "%s", message);
    for (size_t i = job->request.spec.grid.axis_count, last = i - 1; i-- > 0;)
        error_format_prefix(first, "%s=%s%s", job->headings[i].name, number_text(job->line[i]).text,
                            i == last ? ": " : " ");
}

/* A point that failed ends with a row of empty cells. */
static bool take_result(Job *job, const SweepResult *result, Error *error)
{
    const Grid *grid = &job->request.spec.grid;
    const size_t cell_count = job->width - grid->axis_count;
    for (size_t i = 0; i < grid->axis_count; i++)
        job->line[i] = grid_value(grid, result->point, i);
    if (result->failed && !job->failures++)
        note_first(job, &job->first_failure,
                   result->failure ? result->failure->message : "out of memory");
    if (!result->failed && result->warning && !job->warnings++)
        note_first(job, &job->first_warning, result->warning);
    if (!result->failed && result->moved && !job->moves++)
        note_first(job, &job->first_move, result->moved);
    if (!result->failed && result->remarks && !job->remarks++) {
        note_first(job, &job->first_remark, result->remarks);
        job->first_remark.message[strcspn(job->first_remark.message, "\n")] = '\0';
    }
    for (size_t row = 0; row < result->row_count + result->failed; row++) {
        double *cells = job->line + grid->axis_count;
        for (size_t i = 0; i < cell_count; i++)
            cells[i] = row < result->row_count ? result->cells[row * cell_count + i] : NAN;
        if (job->map) {
            heatmap_set(job->map, grid_index(grid, result->point, 0),
                        grid_index(grid, result->point, 1), cells[0]);
            continue;
        }
        csv_put_numbers(&job->output.row, job->line, job->width);
        if (!output_end_row(&job->output, error))
            return false;
    }
    return true;
}

/* On an interrupt it ends with `finished` false, and keeps the rows so far. */
static bool collect(Job *job, bool *finished, Error *error)
{
    const SweepSpec *spec = &job->request.spec;
    Progress progress = progress_start(spec->end - spec->first, "points");
    SweepStatus status = SWEEP_WAITING;
    bool written = true;
    while (written && status != SWEEP_DONE && !interrupt_pending(job->output.file)) {
        const SweepResult *result;
        if (progress_is_due(&progress))
            progress_show(&progress, sweep_progress(job->sweep));
        if ((status = sweep_next(job->sweep, &result)) != SWEEP_RESULT)
            continue;
        written = take_result(job, result, error);
    }
    progress_erase(&progress);
    *finished = status == SWEEP_DONE;
    return written;
}

static bool draw_map(const Job *job, Error *error)
{
    if (job->is_png)
        return heatmap_write_png(job->map, job->output.file, error);
    const Picture picture = picture_for(job->output.file);
    return heatmap_print(job->map, job->output.file, picture.columns, picture.rows, picture.glyphs,
                         picture.colour) ||
           error_no_memory(error);
}

/* The job fails only if no point at all succeeded, which one shard cannot know. */
static bool report_failures(const Job *job, Error *error)
{
    const uint64_t points = job->request.spec.end - job->request.spec.first;
    if (job->moves)
        output_message("pendula: note: at %" PRIu64 " of %" PRIu64
                       " points the start was moved to meet the constraints; the first is %s",
                       job->moves, points, job->first_move.message);
    if (job->warnings)
        output_message("pendula: warning: %" PRIu64 " of %" PRIu64
                       " points have a warning; the first is %s",
                       job->warnings, points, job->first_warning.message);
    if (job->remarks)
        output_message("pendula: note: at %" PRIu64 " of %" PRIu64
                       " points a statistic is empty or in doubt; the first is %s",
                       job->remarks, points, job->first_remark.message);
    if (!job->failures)
        return true;
    error_format(error, ERROR_FAILED,
                 "%" PRIu64 " of %" PRIu64
                 " points diverged or could not start, and %s empty; the first is %s",
                 job->failures, points, job->failures == 1 ? "is" : "are",
                 job->first_failure.message);
    if (job->failures == points && !job->request.is_shard)
        return false;
    output_message("pendula: %s", error->message);
    return true;
}

static void note_options(const Job *job, const Arguments *arguments)
{
    const SweepSpec *spec = &job->request.spec;
    options_note_unused(&spec->setup->integration);
    if (arguments_has(arguments, &option_from) && !spec->statistic_count &&
        !sweep_has_many_rows(spec))
        output_message("pendula: --from has no effect without --stat, --section or --trajectories");
}

static bool perform(Job *job, const Arguments *arguments, Error *error)
{
    note_options(job, arguments);
    for (size_t i = 0; !job->map && job->request.has_header && i < job->width; i++)
        csv_put_text(&job->output.row, job->headings[i].name);
    bool finished;
    if (!output_end_row(&job->output, error) || !collect(job, &finished, error) ||
        (job->map && !draw_map(job, error)))
        return false;
    /* The rows so far have gone to a stream, but a file that lacks some is given up. */
    if (!finished)
        interrupt_deliver();
    if (!output_close(&job->output, true, error))
        return false;
    Error reason;
    if (job->request.spec.compile_at_once && sweep_stayed_bytecode(job->sweep, &reason))
        output_message("pendula: bytecode did the job: %s", reason.message);
    options_note_engine(arguments);
    return report_failures(job, error);
}

static bool run_sweep(const Arguments *arguments, Error *error)
{
    Job job = {0};
    bool done = sweep_request_read(&job.request, arguments, error) && name_headings(&job, error) &&
                prepare_map(&job, arguments, error);
    if (done)
        interrupt_catch();
    done = done && (job.sweep = sweep_start(&job.request.spec, error)) &&
           output_open(&job.output, arguments, error) && perform(&job, arguments, error);
    done = output_close(&job.output, done, error);
    /* Before the threads are awaited, since one may be in a long compile. */
    interrupt_deliver();
    sweep_destroy(job.sweep);
    heatmap_destroy(job.map);
    sweep_request_free(&job.request);
    arena_free(&job.arena);
    return done;
}

static OptionList sweep_options = {&option_over,
                                   &option_stat,
                                   &option_trajectories,
                                   &option_map,
                                   &option_threads,
                                   &option_shard,
                                   &option_time,
                                   &option_every,
                                   &option_from,
                                   &option_columns,
                                   &option_until,
                                   &option_section,
                                   NULL};

const Subcommand sweep_subcommand = {.name = "sweep",
                                     .operands = "MODEL [SETTING...] --over NAME=VALUES...",
                                     .summary = "Run once for each point of a grid of values",
                                     .group = COMMANDS_ANALYSE,
                                     .page = "pendula-sweep(7)",
                                     .options = {model_options, sweep_options, data_options,
                                                 integration_options, file_options,
                                                 control_options},
                                     .run = run_sweep};
