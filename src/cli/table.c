#include "cli/table.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"

/* Each cell ends in a NUL, and each row in a cell that holds this alone. */
static const char row_end[] = "\n";

/* Columns past these are not aligned. */
enum { ALIGNED_COLUMNS = 256, GAP = 2 };

static void end_cell(Table *table)
{
    text_append_span(&table->cells, "", 1);
}

void table_text(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&table->cells, format, arguments);
    va_end(arguments);
    end_cell(table);
}

void table_number(Table *table, double value, int significant_digits)
{
    if (!isnan(value))
        text_append(&table->cells, table->csv ? number_text(value).text
                                              : number_rounded(value, significant_digits).text);
    end_cell(table);
}

void table_end_row(Table *table)
{
    table_text(table, "%s", row_end);
}

static void print_quoted(const char *cell, FILE *file)
{
    if (!strpbrk(cell, ",\"\n")) {
        fputs(cell, file);
        return;
    }
    fputc('"', file);
    for (; *cell; cell++) {
        if (*cell == '"')
            fputc('"', file);
        fputc(*cell, file);
    }
    fputc('"', file);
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
    const bool whole = !table->cells.failed;
    size_t widths[ALIGNED_COLUMNS] = {0};
    size_t column = 0, padding = 0;
    if (whole)
        measure(&table->cells, widths);
    for (size_t at = 0; whole && at < table->cells.length;) {
        const char *cell = table->cells.data + at;
        at += strlen(cell) + 1;
        if (!strcmp(cell, row_end)) {
            fputc('\n', file);
            column = padding = 0;
        } else if (table->csv) {
            fputs(column++ ? "," : "", file);
            print_quoted(cell, file);
        } else {
            /* Padding waits for the next text, so that no line ends in spaces. */
            if (*cell) {
                fprintf(file, "%*s%s", (int)padding, "", cell);
                padding = 0;
            }
            padding += GAP + (column < ALIGNED_COLUMNS ? widths[column++] - utf8_count(cell) : 0);
        }
    }
    text_free(&table->cells);
    return whole || error_no_memory(error);
}
