#include "tui/items.h"

#include "base/array.h"
#include "sim/attitude.h"

size_t items_count(const App *app)
{
    return app_setup(app)->setting_count + app->model->description.output_count;
}

/* `place` is among the quaternion's entries, and `part` is the one that the item stands for. */
static bool is_of_orientation(const App *app, size_t item, size_t *place, size_t *part)
{
    const Description *description = &app->model->description;
    const size_t entry = item - description->parameter_count, count = description->coordinate_count;
    if (item < description->parameter_count || entry >= 2 * count)
        return false;
    const Orientation *orientation = description_orientation_of(description, entry % count);
    if (!orientation)
        return false;
    *place = entry % count - orientation->coordinate;
    *part = (size_t)(orientation - description->orientations) * ORIENTATION_PARTS +
            entry / count * ORIENTATION_ANGLES + *place - 1;
    return true;
}

bool item_is_hidden(const App *app, size_t item)
{
    size_t place, part;
    return is_of_orientation(app, item, &place, &part) && place == 0;
}

static bool is_part(const App *app, size_t item, size_t *part)
{
    size_t place;
    return is_of_orientation(app, item, &place, part) && place > 0;
}

const Label *item_label(const App *app, size_t item)
{
    const Setup *setup = app_setup(app);
    size_t part;
    if (is_part(app, item, &part))
        return attitude_label(&app->model->description, part);
    if (item < setup->setting_count)
        return setup_label(setup, item);
    return &app->model->description.outputs[item - setup->setting_count].label;
}

size_t item_column(const App *app, size_t item)
{
    const Setup *setup = app_setup(app);
    size_t index;
    if (is_part(app, item, &index))
        return app->columns.count + index;
    if (item >= setup->setting_count)
        return app->columns.outputs + item - setup->setting_count;
    SettingKind kind = setup_kind(setup, item, &index);
    if (kind == SETTING_PARAMETER)
        return COLUMN_ABSENT;
    return (kind == SETTING_START ? app->columns.state : app->columns.inputs) + index;
}

Quantity item_quantity(const App *app, size_t item)
{
    const size_t column = item_column(app, item);
    return column == COLUMN_ABSENT ? quantity_of_parameter(app_setup(app), item)
                                   : quantity_of_column(app->model, column);
}

double item_value(const App *app, const double *row, size_t item)
{
    return shown_value(app->model, row, item_column(app, item));
}

int items_shown(const App *app, size_t first, size_t end)
{
    int count = 0;
    for (size_t item = first; item < end; item++)
        count += !item_is_hidden(app, item);
    return count;
}

size_t item_after(const App *app, size_t item, int direction)
{
    const size_t count = items_count(app);
    do
        item = (item + (direction > 0 ? 1 : count - 1)) % count;
    while (item_is_hidden(app, item));
    return item;
}

bool item_leads_group(const App *app, size_t item)
{
    const Description *description = &app->model->description;
    const size_t state = description->parameter_count, count = description->coordinate_count;
    const size_t firsts[] = {0,
                             state,
                             state + count,
                             state + 2 * count,
                             state + description->variable_count,
                             app_setup(app)->setting_count};
    for (size_t i = 0; i < ARRAY_LENGTH(firsts); i++) {
        if (item == firsts[i] + item_is_hidden(app, firsts[i]))
            return true;
    }
    return false;
}
