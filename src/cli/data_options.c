#include "cli/data_options.h"

#include <math.h>
#include <string.h>

#include "cli/options.h"

const Option option_data = {"--data", "FILE", "measurements: inputs, and the motion to match",
                            OPTION_REPEATS};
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

bool data_options_read(const Arguments *arguments, size_t n, const Model *model,
                       Measurements *measurements, Error *error)
{
    *measurements = (Measurements){0};
    Arena arena = {0};
    MeasurementOptions options = {.end = INFINITY};
    const char **formulas = ARENA_NEW(&arena, const char *, arguments->given_count + 1);
    const char **held = ARENA_NEW(&arena, const char *, arguments->given_count + 1);
    for (size_t i = 0; !arena.failed && i < arguments->given_count; i++) {
        if (arguments->given[i].option == &option_column)
            formulas[options.formula_count++] = arguments->given[i].value;
        if (arguments->given[i].option == &option_hold)
            held[options.held_count++] = arguments->given[i].value;
    }
    options.formulas = formulas;
    options.held = held;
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
