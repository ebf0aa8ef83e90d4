#include "tui/plot_draft.h"

#include <string.h>

static double largest_size(const PlotDraft *draft, const Quantity *quantities, size_t count,
                           const char *unit)
{
    double largest = 0;
    for (size_t s = 0; s < count; s++) {
        if (strcmp(quantities[s].unit, unit) != 0)
            continue;
        for (size_t i = 0; i < draft->series[s].count; i++)
            largest = fmax(largest, fabs(draft->points[s][i].y));
    }
    return largest;
}

/* The power stays until it is well off, so that the curve does not jump to and fro. */
static void magnify(PlotDraft *draft, size_t series, double ratio)
{
    const double slack = 0.8, greatest = 99;
    int *power = &draft->pane->powers[series];
    const double wanted = ratio > 0 && isfinite(ratio) ? log10(ratio) : 0;
    if (fabs(wanted - *power) > slack)
        *power = (int)round(clamp_between(wanted, -greatest, greatest));
    const double factor = pow(10, *power);
    for (size_t i = 0; i < draft->series[series].count; i++)
        draft->points[series][i].y *= factor;
    const size_t length = strlen(draft->legends[series]);
    if (*power != 0)
        snprintf(draft->legends[series] + length, LEGEND_SIZE - length, " ×%s",
                 number_trim_exponent(number_rounded(factor, 4)).text);
}

/* The panels give the units too, so they go first when the legend is short of room. A chart allows
 * it one row in five. */
static bool has_room_for_units(const PlotDraft *draft, const Quantity *quantities, size_t count)
{
    const int marks_and_gaps = 7;
    const Canvas *canvas = &draft->pane->canvas;
    int row = 1, used = 0;
    for (size_t s = 0; s < count; s++) {
        const int width = (int)(strlen(quantities[s].name) + strlen(quantities[s].unit)) +
                          marks_and_gaps + draft->legend_extra + 4 * (draft->pane->powers[s] != 0);
        row += used + width - 2 > canvas->columns;
        used = (used + width - 2 > canvas->columns ? 0 : used) + width;
    }
    return row == 1 || row <= canvas->rows / 5;
}

void draft_name_columns(PlotDraft *draft, const size_t *columns, size_t count)
{
    Quantity quantities[MAX_SERIES];
    double sizes[MAX_SERIES];
    bool share_unit = true;
    for (size_t s = 0; s < count; s++) {
        quantities[s] = quantity_of_column(draft->plotter->model, columns[s]);
        share_unit = share_unit && strcmp(quantities[s].unit, quantities[0].unit) == 0;
        text_format(&draft->names, "%s%s", s > 0 ? ", " : "", quantities[s].name);
        draft->chart.y.unit = share_unit ? quantities[0].unit : NULL;
    }
    draft->chart.y.name = text_string(&draft->names);
    for (size_t s = 0; !share_unit && s < count; s++)
        sizes[s] = largest_size(draft, quantities, count, quantities[s].unit);
    const bool shows_units = !share_unit && has_room_for_units(draft, quantities, count);
    for (size_t s = 0; count > 1 && s < count; s++) {
        const bool has_unit = shows_units && *quantities[s].unit;
        snprintf(draft->legends[s], LEGEND_SIZE, has_unit ? "%.60s [%.30s]" : "%.60s",
                 quantities[s].name, quantities[s].unit);
        draft->series[s].name = draft->legends[s];
        if (!share_unit)
            magnify(draft, s, sizes[0] / sizes[s]);
    }
}

bool draft_goes_round(const PlotDraft *draft, size_t column, size_t first)
{
    const Samples *rows = &draft->plotter->rows;
    if (!quantity_of_column(draft->plotter->model, column).is_angle)
        return false;
    if (column >= rows->width)
        return true;
    for (size_t i = first; i < rows->count; i++) {
        if (fabs(samples_row(rows, i)[column]) > 2 * NUMBER_PI)
            return true;
    }
    return false;
}
