#include "cli/sweep_request.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/data_options.h"
#include "cli/options.h"
#include "cli/seed_option.h"
#include "native/system_compiler.h"
#include "sim/columns.h"

const Option option_over = {"--over", "NAME=VALUES",
                            "FROM:TO:COUNT, A,B,..., normal(MEAN,SD):N, uniform(A,B):N",
                            OPTION_REPEATS, GROUP_GRID};
const Option option_trajectories = {"--trajectories", NULL, "print every row of each run",
                                    OPTION_PLAIN, GROUP_OUTPUT};
const Option option_map = {"--map", "COLUMN", "draw a two-way sweep; -o FILE.png saves it",
                           OPTION_PLAIN, GROUP_OUTPUT};
const Option option_shard = {"--shard", "K/N", "run only the K-th of N blocks of points",
                             OPTION_PLAIN, GROUP_PARALLEL};

enum { MAX_SHARDS = 1000000000 };

static bool read_grid(SweepSpec *spec, const Arguments *arguments, Error *error)
{
    size_t count = 0;
    const char **texts = arguments_all_values(&spec->grid.arena, arguments, &option_over, &count);
    if (!texts)
        return error_no_memory(error);
    if (!seed_option_read(arguments, &spec->grid.seed, error) ||
        !grid_read(&spec->grid, spec->setup, texts, error))
        return false;
    spec->end = grid_size(&spec->grid);
    return spec->grid.axis_count ||
           error_set(error, ERROR_INPUT, "say what to sweep, as in --over %s=0:1:11",
                     spec->setup->model->description.variables[0].label.name);
}

/* Blocks differ in size by one point at most. */
static uint64_t block_start(uint64_t points, uint64_t block, uint64_t blocks)
{
    return points / blocks * block + points % blocks * block / blocks;
}

static bool read_shard(SweepRequest *request, const Arguments *arguments, Error *error)
{
    const char *text = arguments_value(arguments, &option_shard);
    request->is_shard = text != NULL;
    request->has_header = true;
    if (!text)
        return true;
    char *rest;
    long block = strtol(text, &rest, 10), blocks = *rest == '/' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || block < 1 || block > blocks || blocks > MAX_SHARDS)
        return error_set(error, ERROR_INPUT, "--shard %s: write K/N, with K from 1 to N, as in 2/8",
                         text);
    const uint64_t points = request->spec.end;
    request->spec.first = block_start(points, (uint64_t)block - 1, (uint64_t)blocks);
    request->spec.end = block_start(points, (uint64_t)block, (uint64_t)blocks);
    request->has_header = block == 1;
    return true;
}

static bool read_times(SweepSpec *spec, const Arguments *arguments, Error *error)
{
    Schedule rows;
    if (!options_read_schedule(arguments, spec->duration, &rows, error))
        return false;
    spec->duration = rows.end;
    spec->from = fmax(rows.from, setup_start_time(spec->setup));
    spec->spacing = rows.every;
    spec->until = rows.until;
    spec->section = rows.section;
    spec->trajectories = arguments_has(arguments, &option_trajectories);
    return true;
}

static bool read_cells(SweepRequest *request, const Arguments *arguments, Error *error)
{
    SweepSpec *spec = &request->spec;
    if (!stat_option_read(arguments, spec->setup->model, spec->statistics, &spec->statistic_count,
                          error))
        return false;
    if (spec->statistic_count && spec->trajectories)
        return error_set(error, ERROR_INPUT,
                         "--trajectories prints every row instead of --stat; choose one");
    request->columns =
        options_read_columns(arguments, spec->setup->model, &spec->column_count, error);
    spec->columns = request->columns;
    if (spec->statistic_count && !arguments_has(arguments, &option_columns))
        spec->column_count = 0;
    return request->columns != NULL;
}

/* A statistic may be spelt max:x, as for --stat, or max_x, as in the header. */
static bool read_mapped_cell(SweepRequest *request, const char *name, Error *error)
{
    SweepSpec *spec = &request->spec;
    const Model *model = spec->setup->model;
    Error unused;
    spec->column_count = column_find(model, name, &request->columns[0], error);
    spec->statistic_count = !spec->column_count;
    if (spec->column_count)
        return true;
    Text text = {0};
    text_append(&text, name);
    const size_t separator = strcspn(name, ":_");
    if (separator < text.length)
        text.data[separator] = ':';
    bool found = statistic_parse(model, text_string(&text), &spec->statistics[0],
                                 name[separator] == ':' ? error : &unused);
    text_free(&text);
    return found || error_prefix(error, "--map %s: ", name);
}

static bool read_map(SweepRequest *request, const Arguments *arguments, Error *error)
{
    const char *name = arguments_value(arguments, &option_map);
    request->is_map = name != NULL;
    if (!name)
        return true;
    if (request->spec.grid.axis_count != 2)
        return error_set(error, ERROR_INPUT, "--map needs two --over options, one for each axis");
    if (request->spec.grid.axes[0].kind != AXIS_RANGE ||
        request->spec.grid.axes[1].kind != AXIS_RANGE)
        return error_set(error, ERROR_INPUT,
                         "--map needs evenly spaced axes, NAME=FROM:TO:COUNT; show lists and draws "
                         "with pendula plot --points");
    if (sweep_has_many_rows(&request->spec) || request->is_shard)
        return error_set(error, ERROR_INPUT,
                         "--map needs one value for every point, so it cannot go with %s",
                         request->is_shard       ? "--shard"
                         : request->spec.section ? "--section"
                                                 : "--trajectories");
    const Statistic asked = request->spec.statistics[0];
    const bool has_one_statistic = request->spec.statistic_count == 1;
    if (!read_mapped_cell(request, name, error))
        return false;
    if (has_one_statistic && request->spec.column_count && request->columns[0] == asked.column &&
        asked.kind != STATISTIC_LYAPUNOV) {
        /* --stat max:x --map x can only mean the statistic. */
        request->spec.column_count = 0;
        request->spec.statistic_count = 1;
    }
    return true;
}

static bool read_data(SweepRequest *request, const Arguments *arguments, Error *error)
{
    Measurements measurements;
    request->spec.duration = DEFAULT_DURATION;
    const bool succeeded = data_options_drive(arguments, request->setup, &measurements,
                                              &request->spec.duration, error);
    measurements_free(&measurements);
    return succeeded;
}

static const Controller *design(const void *context, const Setup *setup, uint64_t seed,
                                Error *error)
{
    const SweepRequest *request = context;
    ControlRequest control = request->control;
    control.seed = seed;
    if (!control_options_read_timing(request->arguments, setup, &control, error))
        return NULL;
    return control_design(&control, setup, error);
}

bool sweep_request_read(SweepRequest *request, const Arguments *arguments, Error *error)
{
    *request =
        (SweepRequest){.arguments = arguments, .setup = options_read_setup(arguments, error)};
    SweepSpec *spec = &request->spec;
    *spec = (SweepSpec){.setup = request->setup, .request = request};
    if (!request->setup || !read_data(request, arguments, error) ||
        !control_options_check_used(arguments, request->setup, error) ||
        !control_options_read(arguments, request->setup, &request->control, error) ||
        !read_grid(spec, arguments, error) || !read_shard(request, arguments, error) ||
        !read_times(spec, arguments, error) || !read_cells(request, arguments, error) ||
        !read_map(request, arguments, error) ||
        !stat_option_check(arguments, spec->statistics, spec->statistic_count, error) ||
        !options_read_threads(arguments, &spec->threads, error) ||
        !options_read_engine(arguments, &spec->compiler, error))
        return false;
    spec->program = control_options_program(&request->control);
    spec->design = control_is_needed(&request->control, request->setup) ? design : NULL;
    spec->compile_at_once = spec->compiler == native_compiler(NATIVE_AT_ONCE);
    return true;
}

void sweep_request_free(SweepRequest *request)
{
    control_request_free(&request->control);
    grid_free(&request->spec.grid);
    free(request->columns);
    setup_destroy(request->setup);
}
