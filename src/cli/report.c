#include "cli/report.h"

#include "cli/options.h"
#include "cli/output.h"
#include "cli/picture.h"

enum { MAX_CHART_COLUMNS = 100, MAX_CHART_ROWS = 20 };

static bool names_picture(const Arguments *arguments, const char *extension)
{
    return picture_has_extension(arguments_value(arguments, &option_file), extension);
}

bool report_check(const Arguments *arguments, Error *error)
{
    if (names_picture(arguments, ".png"))
        return error_set(error, ERROR_INPUT,
                         "a chart is saved as SVG: give -o a name that ends in .svg");
    if (names_picture(arguments, ".svg") && arguments_has(arguments, &option_csv))
        return error_set(error, ERROR_INPUT, "--csv does not go with an SVG file");
    return true;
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
    bool csv = arguments_has(arguments, &option_csv), svg = names_picture(arguments, ".svg");
    bool done = output_open(&output, arguments, error);
    if (done && svg)
        chart_write_svg(report->chart, output.file);
    else if (done)
        done = report->write_table(report->context, csv, output.file, error) &&
               (csv || print_chart(report->chart, output.file, error));
    if (done && !csv && !svg)
        report->write_findings(report->context, output.file);
    done = output_close(&output, done, error);
    if (done && (csv || svg))
        report->write_findings(report->context, stderr);
    return done;
}
