#include "cli/report.h"

#include "cli/options.h"
#include "cli/output.h"
#include "cli/picture.h"

enum { MAX_CHART_COLUMNS = 100, MAX_CHART_ROWS = 20 };

bool report_check(const Arguments *arguments, Error *error)
{
    const char *path = arguments_value(arguments, &option_file);
    if (picture_format(path, &(SheetFormat){SHEET_SVG}) && arguments_has(arguments, &option_csv))
        return error_set(error, ERROR_INPUT, "--csv does not go with a picture");
    return picture_check(path, error);
}

static bool print_chart(const Chart *chart, FILE *file, Error *error)
{
    Picture picture = picture_for(file);
    picture.columns = picture.columns < MAX_CHART_COLUMNS ? picture.columns : MAX_CHART_COLUMNS;
    picture.rows = picture.rows < MAX_CHART_ROWS ? picture.rows : MAX_CHART_ROWS;
    fputc('\n', file);
    bool printed = picture_print_chart(picture, chart, file, error);
    fputc('\n', file);
    return printed;
}

bool report_write(const Report *report, const Arguments *arguments, Error *error)
{
    OutputFile output = {0};
    SheetFormat format;
    const bool csv = arguments_has(arguments, &option_csv);
    const bool is_picture = picture_format(arguments_value(arguments, &option_file), &format);
    bool done = output_open(&output, arguments, error);
    if (done && is_picture)
        done = chart_write(report->chart, format, output.file, error);
    else if (done)
        done = report->write_table(report->context, csv, output.file, error) &&
               (csv || print_chart(report->chart, output.file, error));
    if (done && !csv && !is_picture)
        report->write_findings(report->context, output.file);
    done = output_close(&output, done, error);
    if (done && (csv || is_picture))
        report->write_findings(report->context, stderr);
    return done;
}
