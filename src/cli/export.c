/* pendula export: the rows of a trace or of any table as plain CSV, or the source of a model. */
#include "cli/data_options.h"
#include "cli/export_table.h"
#include "cli/output.h"
#include "cli/segment_option.h"
#include "cli/subcommand.h"

static const Option option_params = {"--params", NULL, "add a column for each parameter",
                                     OPTION_PLAIN, GROUP_OUTPUT};
static const Option option_source = {"--source", NULL, "print the model's source instead of rows",
                                     OPTION_PLAIN, GROUP_OUTPUT};

typedef struct {
    const Arguments *arguments;
    TraceReader reader;
    TableView view;
    ModelCache models;
    bool with_parameters;
    Setup *setup; /* only with parameters */
    bool has_header;
    OutputFile output;
} Export;

static size_t parameter_count(const Export *export)
{
    return export->setup ? export->setup->model->description.parameter_count : 0;
}

static bool print_header(Export *export, Error *error)
{
    if (!data_options_view(export->arguments, &export->reader.csv, &export->view, error))
        return false;
    for (size_t i = 0; i < export->view.column_count; i++)
        csv_put_text(&export->output.row, export->view.names[i]);
    for (size_t i = 0; i < parameter_count(export); i++)
        csv_put_text(&export->output.row, setup_label(export->setup, i)->name);
    export->has_header = true;
    return output_end_row(&export->output, error);
}

static bool open_segment(Export *export, Error *error)
{
    if (export->with_parameters) {
        setup_destroy(export->setup);
        export->setup = reconstruct_setup(&export->reader, &export->models, error);
        if (!export->setup)
            return false;
    }
    return export->has_header || print_header(export, error);
}

static bool print_row(Export *export, Error *error)
{
    if (!table_view_take_row(&export->view, error))
        return false;
    csv_put_numbers(&export->output.row, export->view.row, export->view.column_count);
    if (export->setup)
        csv_put_numbers(&export->output.row, export->setup->parameters, parameter_count(export));
    return output_end_row(&export->output, error);
}

static bool print_rows(Export *export, size_t last, Error *error)
{
    TraceReader *reader = &export->reader;
    for (;;) {
        const TraceItem item = trace_read(reader, error);
        if (item == ITEM_END || (item == ITEM_CLOSE && reader->place.segment == last))
            return export->has_header || !reader->csv.layout.is_trace ||
                   print_header(export, error);
        if (item == ITEM_FAILED || (item == ITEM_OPENING && !open_segment(export, error)) ||
            (item == ITEM_ROW && !print_row(export, error)) ||
            (item == ITEM_COMMAND && export->setup &&
             !reconstruct_edit(reader, export->setup, error)))
            return false;
    }
}

static bool print_source(Export *export, Error *error)
{
    const TraceItem item = trace_read(&export->reader, error);
    if (item != ITEM_OPENING)
        return item != ITEM_FAILED;
    /* Loading it first leaves no control character but tabs and line ends. */
    export->setup = reconstruct_setup(&export->reader, &export->models, error);
    if (export->setup)
        fputs(export->setup->model->description.source.text, export->output.file);
    return export->setup != NULL;
}

static bool export_trace(Export *export, Error *error)
{
    const Arguments *arguments = export->arguments;
    const bool wants_source = arguments_has(arguments, &option_source);
    size_t last = 0;
    return segment_option_apply(&export->reader, arguments,
                                export->with_parameters || wants_source ? &export->models : NULL,
                                &last, error) &&
           output_open(&export->output, arguments, error) &&
           (wants_source ? print_source(export, error) : print_rows(export, last, error));
}

static bool export_file(Export *export, Error *error)
{
    const Arguments *arguments = export->arguments;
    const bool needs_trace = export->with_parameters || arguments_has(arguments, &option_source) ||
                             arguments_has(arguments, &option_segment);
    if (!(needs_trace ? trace_open : trace_open_table)(&export->reader, arguments->words[0], error))
        return false;
    Csv *csv = &export->reader.csv;
    if (csv->lines.size == 0)
        return error_set(error, ERROR_INPUT, "%s is empty: it ends early, before its header",
                         csv_name(csv));
    return trace_is_recording(csv) ? export_trace(export, error)
                                   : export_table(csv, arguments, error);
}

static bool run_export(const Arguments *arguments, Error *error)
{
    Export export = {arguments, .with_parameters = arguments_has(arguments, &option_params)};
    const bool done = output_close(&export.output, export_file(&export, error), error);
    table_view_close(&export.view);
    setup_destroy(export.setup);
    model_cache_free(&export.models);
    trace_close(&export.reader);
    return done;
}

static OptionList export_options = {&option_segment, &option_params, &option_source, &option_column,
                                    NULL};

const Subcommand export_subcommand = {.name = "export",
                                      .operands = "FILE",
                                      .summary = "Print a recording, or any table, as plain CSV",
                                      .group = COMMANDS_RECORDINGS,
                                      .page = "pendula-data(7)",
                                      .options = {export_options, file_options},
                                      .run = run_export};
