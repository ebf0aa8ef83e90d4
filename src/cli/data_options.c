#include "cli/data_options.h"

#include <math.h>
#include <string.h>

#include "cli/options.h"

const Option option_data = {"--data", "FILE", "measurements: inputs, and the motion to match",
                            OPTION_REPEATS | OPTION_READS};
const Option option_column = {"--column", "NAME=EXPR",
                              "a column from the file's, as in 't=$1/1000'", OPTION_REPEATS};
const Option option_hold = {"--hold", "INPUT", "the measured input was held between rows",
                            OPTION_REPEATS};

OptionList data_options = {&option_data, &option_column, &option_hold, NULL};

void data_options_print_notes(const Text *notes)
{
    for (const char *line = text_string(notes); *line;) {
        const size_t length = strcspn(line, "\n");
        output_message("pendula: %.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

void data_options_note_table(const Csv *csv)
{
    Text notes = {0};
    csv_add_notes(csv, &notes);
    data_options_print_notes(&notes);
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

bool data_options_read(const Arguments *arguments, size_t n, const Model *model,
                       Measurements *measurements, Error *error)
{
    *measurements = (Measurements){0};
    Arena arena = {0};
    MeasurementOptions options = {.end = INFINITY};
    options.formulas =
        arguments_all_values(&arena, arguments, &option_column, &options.formula_count);
    options.held = arguments_all_values(&arena, arguments, &option_hold, &options.held_count);
    const bool succeeded =
        (!arena.failed || error_no_memory(error)) &&
        arguments_number(arguments, &option_from, NOT_NEGATIVE, &options.from, error) &&
        arguments_number(arguments, &option_time, NOT_NEGATIVE, &options.end, error) &&
        measurements_read(measurements, model, arguments_nth(arguments, &option_data, n), &options,
                          error);
    if (succeeded)
        data_options_print_notes(&measurements->notes);
    arena_free(&arena);
    return succeeded;
}
