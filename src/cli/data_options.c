#include "cli/data_options.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "cli/options.h"
#include "cli/output.h"
#include "fit/measured_motion.h"
#include "sim/drive.h"

const Option option_data = {"--data", "FILE", "measurements: inputs, and the motion to match",
                            OPTION_REPEATS | OPTION_READS, GROUP_DATA};
const Option option_column = {"--column", "NAME=EXPR",
                              "a column from the file's, as in 't=$1/1000'", OPTION_REPEATS,
                              GROUP_DATA};
const Option option_hold = {"--hold", "INPUT", "the measured input was held between rows",
                            OPTION_REPEATS, GROUP_DATA};

OptionList data_options = {&option_data, &option_column, &option_hold, NULL};

void data_options_note_table(const Csv *csv)
{
    Text notes = {0};
    csv_add_notes(csv, &notes);
    output_notes(&notes);
    text_free(&notes);
}

bool data_options_view(const Arguments *arguments, const Csv *csv, TableView *view, Error *error)
{
    Arena arena = {0};
    size_t count = 0;
    const char **formulas = arguments_all_values(&arena, arguments, &option_column, &count);
    const bool opened =
        formulas ? table_view_open(view, csv, formulas, error) : error_no_memory(error);
    arena_free(&arena);
    return opened;
}

static bool read_file(const Arguments *arguments, size_t n, const Model *model, double end,
                      Measurements *measurements, Error *error)
{
    *measurements = (Measurements){0};
    Arena arena = {0};
    MeasurementOptions options = {.end = end};
    options.formulas =
        arguments_all_values(&arena, arguments, &option_column, &options.formula_count);
    options.held = arguments_all_values(&arena, arguments, &option_hold, &options.held_count);
    if (arena.failed) {
        arena_free(&arena);
        return error_no_memory(error);
    }
    const bool succeeded =
        arguments_number(arguments, &option_from, NOT_NEGATIVE, &options.from, error) &&
        measurements_read(measurements, model, arguments_nth(arguments, &option_data, n), &options,
                          error);
    if (succeeded)
        output_notes(&measurements->notes);
    arena_free(&arena);
    return succeeded;
}

bool data_options_read(const Arguments *arguments, size_t n, const Model *model,
                       Measurements *measurements, Error *error)
{
    double end = INFINITY;
    *measurements = (Measurements){0};
    return arguments_number(arguments, &option_time, NOT_NEGATIVE, &end, error) &&
           read_file(arguments, n, model, end, measurements, error);
}

static void note_replaced_inputs(const Setup *setup, const Measurements *measurements)
{
    for (size_t i = 0; i < measurements->series_count; i++) {
        const MeasuredSeries *series = &measurements->series[i];
        if (series->role == MEASURED_RESPONSE)
            continue;
        const size_t setting =
            setup_input_setting(setup, series->column - columns_of(setup->model).inputs);
        if (setup->texts[setting])
            output_message("pendula: the data replace %s=%s", setup_label(setup, setting)->name,
                           setup->texts[setting]);
    }
}

static bool check_end(const Arguments *arguments, const Measurements *measurements, double *end,
                      Error *error)
{
    double asked = *end = measurements->times[measurements->row_count - 1];
    if (!arguments_number(arguments, &option_time, NOT_NEGATIVE, &asked, error))
        return false;
    if (asked < measurements->times[0])
        return error_set(error, ERROR_INPUT, "--time ends the run before its first row, at t = %s",
                         number_text(measurements->times[0]).text);
    if (asked > *end && measurements_response_count(measurements) < measurements->series_count)
        output_message("pendula: the data end at t = %s; after that their inputs keep their values",
                       number_rounded(*end, 9).text);
    return true;
}

bool data_options_drive(const Arguments *arguments, Setup *setup, Measurements *measurements,
                        double *end, Error *error)
{
    *measurements = (Measurements){0};
    if (!arguments_has(arguments, &option_data))
        return arguments_refuse_any(arguments, data_options, "needs --data FILE", error);
    if (arguments_nth(arguments, &option_data, 1))
        return error_set(error, ERROR_INPUT, "only `pendula fit` takes several --data files");
    const bool is_read = end ? read_file(arguments, 0, setup->model, INFINITY, measurements, error)
                             : data_options_read(arguments, 0, setup->model, measurements, error);
    if (!is_read || (end && !check_end(arguments, measurements, end, error)))
        return false;
    note_replaced_inputs(setup, measurements);
    Text taken = {0};
    const bool is_driven = setup_drive(setup, measurements, error) &&
                           measured_motion_start(setup, measurements, &taken, error);
    if (is_driven && taken.length > 0)
        output_message("pendula: the start comes from the data:%s", taken.data);
    text_free(&taken);
    return is_driven;
}
