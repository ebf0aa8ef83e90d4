#include "cli/fit_report.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "cli/fit_curves.h"
#include "cli/options.h"
#include "cli/picture.h"
#include "table/table.h"

static const double STRONG_CORRELATION = 0.9, NOTABLE_WIDENING = 2;
enum { ERROR_DIGITS = 2, PLAIN_DIGITS = 6, MAX_DIGITS = 12 };

static const Label *label_of(const FitRequest *request, size_t j)
{
    return setup_label(request->setup, request->parameters[j]);
}

/* As far as the error's last digit. */
static int digits_for(const Estimate *estimate)
{
    const double digits =
        floor(log10(fabs(estimate->value))) - floor(log10(estimate->error)) + ERROR_DIGITS;
    return isfinite(digits) ? (int)fmin(fmax(digits, ERROR_DIGITS), MAX_DIGITS) : PLAIN_DIGITS;
}

static bool write_estimates(const Fit *fit, const FitRequest *request, bool csv, Error *error)
{
    Table table = {.csv = csv};
    table_row(&table, "name", "value", "error", csv ? NULL : "unit");
    for (size_t j = 0; j < request->parameter_count; j++) {
        const Estimate *estimate = &fit->estimates[j];
        table_text(&table, "%s", label_of(request, j)->name);
        table_number(&table, estimate->value, digits_for(estimate));
        if (csv || !isnan(estimate->error))
            table_number(&table, estimate->error, ERROR_DIGITS);
        else
            table_text(&table, "unknown");
        if (!csv)
            table_text(&table, "%s", label_of(request, j)->unit);
        table_end_row(&table);
    }
    return table_print(&table, stdout, error);
}

static bool write_residuals(const Fit *fit, const FitRequest *request, Error *error)
{
    Table table = {0};
    const bool several = request->file_count > 1;
    table_row(&table, "column", "residual", "unit", "of its motion", "rows", "wild",
              several ? "file" : NULL);
    for (size_t k = 0; k < request->file_count; k++)
        for (size_t c = 0; c < fit->files[k].column_count; c++) {
            const FittedColumn *column = &fit->files[k].columns[c];
            const Label label = column_label(request->setup->model, column->column);
            table_text(&table, "%s", label.name);
            table_number(&table, column->residual, 3);
            table_text(&table, "%s", label.unit);
            if (column->spread > 0)
                table_text(&table, "%s%%",
                           number_rounded(100 * column->residual / column->spread, 3).text);
            else
                table_text(&table, "none");
            table_text(&table, "%zu", column->count);
            table_text(&table, "%zu", column->wild_count);
            if (several)
                table_text(&table, "%s", text_string(&request->files[k].name));
            table_end_row(&table);
        }
    putchar('\n');
    return table_print(&table, stdout, error);
}

/* With --csv there is no table of the columns to count them in. */
static void note_wild_rows(const Fit *fit, const FitRequest *request)
{
    for (size_t k = 0; k < request->file_count; k++)
        for (size_t c = 0; c < fit->files[k].column_count; c++) {
            const FittedColumn *column = &fit->files[k].columns[c];
            if (column->wild_count)
                output_message("pendula: %s: set aside %zu wild row%s of %s, out of %zu",
                               text_string(&request->files[k].name), column->wild_count,
                               column->wild_count == 1 ? "" : "s",
                               column_label(request->setup->model, column->column).name,
                               column->count);
        }
}

/* These qualify the errors, so they are said with --csv too. */
static void write_cautions(const Fit *fit, const FitRequest *request, const char *lead, FILE *file)
{
    const size_t count = request->parameter_count;
    for (size_t j = 0; j < count; j++)
        if (fit->estimates[j].at_bound)
            fprintf(file, "%s%s is at its bound of %s.\n", lead, label_of(request, j)->name,
                    number_text(fit->estimates[j].value).text);
    for (size_t j = 0; j < count; j++)
        for (size_t k = j + 1; k < count; k++) {
            const double correlation = fit->correlations[j * count + k];
            if (fabs(correlation) >= STRONG_CORRELATION &&
                !isnan(fit->estimates[j].error + fit->estimates[k].error))
                fprintf(file, "%s%s and %s are strongly correlated: %s.\n", lead,
                        label_of(request, j)->name, label_of(request, k)->name,
                        number_fixed(correlation, 3).text);
        }
}

static void write_method(const Fit *fit)
{
    const NumberText length = number_rounded(fit->piece_length, 3);
    if (fit->piece_count == 1)
        printf("Fitted as one run of %s s.\n", length.text);
    else
        printf("Fitted in %zu pieces of up to %s s, each with a start state of its own.\n",
               fit->piece_count, length.text);
    if (fit->widening >= NOTABLE_WIDENING)
        printf("The residuals are not independent, so errors are widened by up to %s times.\n",
               number_rounded(fit->widening, fit->widening < 99 ? 2 : PLAIN_DIGITS).text);
    if (fit->by_differences)
        puts("Differences were used where exact derivatives fail, as at a jump or a singular "
             "position.");
}

/* The parameters that the user set and did not fit belong in the next command too. */
static void write_kept_settings(const FitRequest *request)
{
    const Setup *setup = request->setup;
    for (size_t i = 0; i < setup->model->description.parameter_count; i++) {
        bool kept = setup->texts[i] != NULL;
        for (size_t j = 0; j < request->parameter_count; j++)
            kept &= request->parameters[j] != i;
        double number;
        const char *quote = kept && !number_parse(setup->texts[i], &number) ? "'" : "";
        if (kept)
            printf(" %s%s=%s%s", quote, setup_label(setup, i)->name, setup->texts[i], quote);
    }
}

/* Rounding must not take a value far within its error, nor spoil one that is correlated. */
static void write_settings(const Fit *fit, const FitRequest *request)
{
    const Description *description = &request->setup->model->description;
    fputs("\nSettings:", stdout);
    write_kept_settings(request);
    for (size_t j = 0; j < request->parameter_count; j++)
        printf(" %s=%s", label_of(request, j)->name,
               number_rounded(fit->estimates[j].value, digits_for(&fit->estimates[j]) + 2).text);
    for (size_t k = 0; k < request->file_count; k++) {
        const Measurements *file = &request->files[k];
        printf("\nStart%s%s", request->file_count > 1 ? " of " : "",
               request->file_count > 1 ? text_string(&file->name) : "");
        if (file->times[0] != 0)
            printf(" at t = %s", number_rounded(file->times[0], PLAIN_DIGITS).text);
        putchar(':');
        for (size_t i = 0; i < description->variable_count; i++)
            printf(" %s=%s", description->variables[i].label.name,
                   number_rounded(fit->files[k].start[i], PLAIN_DIGITS).text);
    }
    putchar('\n');
}

static bool write_text(const Fit *fit, const FitRequest *request, Error *error)
{
    if (isatty(STDOUT_FILENO) && !fit_curves_print(fit, request, stdout, error))
        return false;
    if (!write_estimates(fit, request, false, error) || !write_residuals(fit, request, error))
        return false;
    putchar('\n');
    write_method(fit);
    write_cautions(fit, request, "", stdout);
    write_settings(fit, request);
    return true;
}

static bool save_curves(const Fit *fit, const FitRequest *request, const Arguments *arguments,
                        Error *error)
{
    OutputFile output = {0};
    SheetFormat format;
    const bool is_picture = picture_format(arguments_value(arguments, &option_file), &format);
    const bool done =
        output_open(&output, arguments, error) &&
        (is_picture ? fit_curves_write_picture(fit, request, format, output.file, error)
                    : fit_curves_write_csv(fit, request, &output, error));
    return output_close(&output, done, error);
}

bool fit_report_write(const Fit *fit, const FitRequest *request, const Arguments *arguments,
                      Error *error)
{
    const char *path = arguments_value(arguments, &option_file);
    if (path && !strcmp(path, "-"))
        return save_curves(fit, request, arguments, error);
    const bool csv = arguments_has(arguments, &option_csv);
    if (!(csv ? write_estimates(fit, request, true, error) : write_text(fit, request, error)))
        return false;
    if (csv) {
        fflush(stdout);
        note_wild_rows(fit, request);
        write_cautions(fit, request, "pendula: ", stderr);
    }
    return !path || save_curves(fit, request, arguments, error);
}
