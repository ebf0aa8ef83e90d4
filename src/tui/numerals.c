#include "tui/numerals.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "sim/attitude.h"
#include "sim/columns.h"

/* LC_NUMERIC is never set, so printf writes a decimal point. */
static NumberText scientific(double value, int decimals)
{
    NumberText numeral;
    snprintf(numeral.text, sizeof numeral.text, "%.*e", decimals, value);
    return number_trim_exponent(numeral);
}

NumberText numeral_reading(double value)
{
    double size = fabs(value);
    if (!isfinite(value))
        return (NumberText){"-"};
    if (size == 0)
        return (NumberText){"0"};
    if (size >= 1e-3 && size < 999999)
        return number_fixed(value, size < 1 ? 3 : size < 10 ? 2 : size < 1000 ? 1 : 0);
    NumberText numeral = scientific(value, 1);
    return strlen(numeral.text) <= NUMERAL_WIDTH ? numeral : scientific(value, 0);
}

NumberText numeral_setting(double value)
{
    NumberText best = numeral_reading(value);
    for (int digits = 2; digits <= NUMERAL_WIDTH; digits++) {
        double shown;
        if (number_parse(best.text, &shown) && fabs(shown - value) <= 1e-9 * fabs(value))
            break;
        NumberText finer = number_rounded(value, digits);
        size_t length = strlen(finer.text);
        if (length <= NUMERAL_WIDTH && length >= strlen(best.text) && !strchr(finer.text, 'e'))
            best = finer;
    }
    return best;
}

/* An estimate, and a sensor that reads an entry as it is, are shown as that entry is. */
static size_t entry_of_column(const Model *model, size_t column)
{
    const Description *description = &model->description;
    const Columns columns = columns_of(model);
    if (column >= columns.outputs && column < columns.count) {
        const Output *output = &description->outputs[column - columns.outputs];
        for (size_t i = 0; output->is_reading && i < description->coordinate_count; i++)
            if (output->value == description->variables[i].symbol)
                return i;
    }
    return column - columns.state;
}

Quantity quantity_of_column(const Model *model, size_t column)
{
    const Description *description = &model->description;
    const Columns columns = columns_of(model);
    const bool is_part = column >= columns.count;
    const size_t part = column - columns.count, entry = entry_of_column(model, column);
    Label label = is_part ? *attitude_label(description, part) : column_label(model, column);
    if (is_part ? attitude_part_is_angle(part)
                : entry < description->coordinate_count && description->variables[entry].is_angle)
        return (Quantity){label.name, "deg", DEGREES_PER_RADIAN, true};
    return (Quantity){label.name, label.unit, 1, false};
}

static bool is_number_of_degrees(const char *text)
{
    double number;
    text += strspn(text, " ");
    const size_t used = number_scan(text, strlen(text), &number);
    text += used + strspn(text + used, " ");
    return used > 0 && (strcmp(text, "deg") == 0 || strcmp(text, "°") == 0);
}

Quantity quantity_of_parameter(const Setup *setup, size_t parameter)
{
    static const char *const units[][2] = {
        {"", "deg"},      {"rad", "deg"},         {"rad/s", "deg/s"},
        {"1/s", "deg/s"}, {"rad/s^2", "deg/s^2"}, {"rad/m", "deg/m"}};
    const Parameter *declared = &setup->model->description.parameters[parameter];
    const char *text = setup->texts[parameter], *unit = declared->label.unit;
    const bool is_set_so = text && is_number_of_degrees(text);
    for (size_t i = 0; (declared->in_degrees || is_set_so) && i < ARRAY_LENGTH(units); i++) {
        if (strcmp(unit, units[i][0]) == 0 || (declared->in_degrees && !strcmp(unit, units[i][1])))
            return (Quantity){declared->label.name, units[i][1], DEGREES_PER_RADIAN, true};
    }
    if (declared->in_degrees && (strcmp(unit, "°") == 0 || strcmp(unit, "degrees") == 0))
        return (Quantity){declared->label.name, "deg", DEGREES_PER_RADIAN, true};
    return (Quantity){declared->label.name, unit, 1, false};
}

double shown_value(const Model *model, const double *row, size_t column)
{
    const Columns columns = columns_of(model);
    if (column < columns.count)
        return row[column];
    return attitude_read(&model->description, row + columns.state, column - columns.count);
}
