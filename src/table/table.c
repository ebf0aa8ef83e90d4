#include "table/table.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "table/csv_write.h"

/* Each cell ends in a NUL, and each row in a cell that holds this alone. */
static const char row_end[] = "\n";

/* Columns past these are not aligned. */
enum { ALIGNED_COLUMNS = 256, GAP = 2 };

void table_text(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&table->cells, format, arguments);
    va_end(arguments);
    text_append_span(&table->cells, "", 1);
}

void table_number(Table *table, double value, int significant_digits)
{
    const NumberText number =
        table->csv ? number_text(value) : number_rounded(value, significant_digits);
    table_text(table, "%s", isnan(value) ? "" : number.text);
}

void table_end_row(Table *table)
{
    table_text(table, "%s", row_end);
}

void table_add_row(Table *table, const char *const *cells)
{
    for (; *cells; cells++)
        table_text(table, "%s", *cells);
    table_end_row(table);
}

static void measure(const Text *cells, size_t widths[ALIGNED_COLUMNS])
{
    size_t column = 0;
    for (size_t at = 0; at < cells->length; at += strlen(cells->data + at) + 1) {
        const char *cell = cells->data + at;
        if (!strcmp(cell, row_end)) {
            column = 0;
        } else if (column < ALIGNED_COLUMNS) {
            if (utf8_count(cell) > widths[column])
                widths[column] = utf8_count(cell);
            column++;
        }
    }
}

bool table_print(Table *table, FILE *file, Error *error)
{
    Text out = {.failed = table->cells.failed};
    size_t widths[ALIGNED_COLUMNS] = {0};
    size_t column = 0, padding = table->indent;
    measure(&table->cells, widths);
    for (size_t at = 0; at < table->cells.length;) {
        const char *cell = table->cells.data + at;
        at += strlen(cell) + 1;
        const bool ends_row = !strcmp(cell, row_end);
        if (table->csv && ends_row) {
            csv_end_row(&out);
        } else if (table->csv) {
            csv_put_text(&out, cell);
        } else if (ends_row) {
            text_append(&out, "\n");
            column = 0;
            padding = table->indent;
        } else {
            /* Padding waits for the next text, so that no line ends in spaces. */
            if (*cell) {
                text_format(&out, "%*s%s", (int)padding, "", cell);
                padding = 0;
            }
            padding += GAP + (column < ALIGNED_COLUMNS ? widths[column++] - utf8_count(cell) : 0);
        }
    }
    const bool is_whole = !out.failed;
    fputs(is_whole ? text_string(&out) : "", file);
    text_free(&out);
    text_free(&table->cells);
    return is_whole || error_no_memory(error);
}
