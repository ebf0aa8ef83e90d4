#include "cli/export_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/data_options.h"
#include "cli/output.h"

typedef struct {
    uint64_t numbers, words;
    bool is_text;
} Content;

typedef struct {
    Csv *csv;
    TableView view;
    Content *contents;
    OutputFile output;
} TableExport;

typedef bool RowVisitor(TableExport *export, Error *error);

static bool visit_rows(TableExport *export, RowVisitor *visit, Error *error)
{
    csv_rewind(export->csv);
    export->view.rows_read = 0;
    for (CsvItem item; (item = csv_read(export->csv, error)) != CSV_END;)
        if (item == CSV_FAILED || (item == CSV_ROW && (!table_view_take_row(&export->view, error) ||
                                                       !visit(export, error))))
            return false;
    return true;
}

static bool count_cells(TableExport *export, Error *error)
{
    const Csv *csv = export->csv;
    for (size_t i = 0; i < export->view.column_count; i++) {
        const bool is_own = csv->has_words && !table_view_is_derived(&export->view, i);
        if (is_own && csv->readers[i].outcome == READ_AMBIGUOUS)
            return csv_check_cell(csv, i, error);
        export->contents[i].words += is_own && csv->readers[i].outcome == READ_WORDS;
        if (!isnan(export->view.row[i]))
            export->contents[i].numbers++;
    }
    return true;
}

static bool check_cells(TableExport *export, Error *error)
{
    for (size_t i = 0; i < export->view.column_count; i++)
        if (!export->contents[i].is_text && !table_view_check_cell(&export->view, i, error))
            return false;
    return true;
}

/* Words among numbers are a mistake, unless they outnumber them or the column is nearly empty, as
 * where an oscilloscope writes its settings beside the samples. */
static bool judge_columns(TableExport *export, Error *error)
{
    bool has_numbers = false, has_mistake = false;
    for (size_t i = 0; i < export->view.column_count; i++) {
        Content *content = &export->contents[i];
        content->is_text = content->words > content->numbers ||
                           (content->words > 1 &&
                            4 * (content->words + content->numbers) < export->view.rows_read);
        has_mistake |= content->words > 0 && !content->is_text;
        has_numbers |= content->numbers > 0;
    }
    if (!has_numbers)
        return error_set(error, ERROR_INPUT, "%s has no rows of numbers", csv_name(export->csv));
    return !has_mistake || visit_rows(export, check_cells, error);
}

/* A spreadsheet would run a cell that starts like a formula. */
static void put_words(Text *row, const char *words)
{
    Arena arena = {0};
    Text cell = {0};
    const char *printable = printable_cell(&arena, words);
    const bool needs_guard =
        *words && strchr("=+-@", *words) && cell_is_text(cell_read(words).kind);
    text_format(&cell, "%s%s", needs_guard ? "'" : "", printable ? printable : "");
    csv_put_text(row, text_string(&cell));
    row->failed |= cell.failed || arena.failed;
    text_free(&cell);
    arena_free(&arena);
}

static bool print_row(TableExport *export, Error *error)
{
    for (size_t i = 0; i < export->view.column_count; i++) {
        if (export->contents[i].is_text && isnan(export->view.row[i]) && export->csv->has_words)
            put_words(&export->output.row, cells_at(&export->csv->cells, i));
        else
            csv_put_numbers(&export->output.row, &export->view.row[i], 1);
    }
    return output_end_row(&export->output, error);
}

static bool print_table(TableExport *export, const Arguments *arguments, Error *error)
{
    export->contents = calloc(export->view.column_count + 1, sizeof *export->contents);
    if (!export->contents)
        return error_no_memory(error);
    if (!visit_rows(export, count_cells, error) || !judge_columns(export, error) ||
        !output_open(&export->output, arguments, error))
        return false;
    data_options_note_table(export->csv);
    for (size_t i = 0; i < export->view.column_count; i++) {
        const char *label = export->view.labels[i];
        /* A header of bare numbers would be read back as a row. */
        if (i >= export->csv->header.named_count && cell_read(label).kind == CELL_NUMBER)
            text_append(&export->output.row, "$");
        put_words(&export->output.row, label);
    }
    return output_end_row(&export->output, error) && visit_rows(export, print_row, error);
}

bool export_table(Csv *csv, const Arguments *arguments, Error *error)
{
    TableExport export = {.csv = csv};
    bool done = data_options_view(arguments, csv, &export.view, error) &&
                print_table(&export, arguments, error);
    done = output_close(&export.output, done, error);
    table_view_close(&export.view);
    free(export.contents);
    return done;
}
