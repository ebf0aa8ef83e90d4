#include "sim/columns.h"

#include <string.h>

#include "base/suggest.h"

Columns columns_of(const Model *model)
{
    const Description *description = &model->description;
    Columns columns = {.state = 1, .kinetic = COLUMN_ABSENT, .potential = COLUMN_ABSENT};
    columns.inputs = columns.state + description->variable_count;
    size_t next = columns.inputs + description->input_count;
    if (description->has_energies) {
        columns.kinetic = next++;
        columns.potential = next++;
    }
    columns.energy = description->coordinate_count ? next++ : COLUMN_ABSENT;
    columns.work = description->coordinate_count ? next++ : COLUMN_ABSENT;
    columns.outputs = next;
    columns.count = next + description->output_count;
    return columns;
}

static Label fixed_label(const char *name, const char *unit, const char *description)
{
    return (Label){.name = name, .unit = unit, .description = description};
}

Label column_label(const Model *model, size_t column)
{
    const Description *description = &model->description;
    Columns columns = columns_of(model);
    if (column < columns.state)
        return fixed_label("t", "s", "time");
    if (column < columns.inputs)
        return description->variables[column - columns.state].label;
    if (column < columns.inputs + description->input_count)
        return description->inputs[column - columns.inputs].label;
    if (column == columns.kinetic)
        return fixed_label("kinetic", "J", "kinetic energy");
    if (column == columns.potential)
        return fixed_label("potential", "J", "potential energy");
    if (column == columns.energy)
        return fixed_label("energy", "J", "total energy");
    if (column == columns.work)
        return fixed_label("work", "J", "energy put in so far");
    return description->outputs[column - columns.outputs].label;
}

bool column_is_angle(const Model *model, size_t column)
{
    const Description *description = &model->description;
    const Columns at = columns_of(model);
    if (column >= at.state && column < at.inputs)
        return description->variables[column - at.state].is_angle;
    if (column < at.outputs)
        return false;
    const Output *output = &description->outputs[column - at.outputs];
    const Op op = graph_node(model->graph, output->value).op;
    return op == OP_WRAP || op == OP_ATAN2 || !strcmp(output->label.unit, "rad");
}

bool column_find(const Model *model, const char *name, size_t *column, Error *error)
{
    PlainName plain = description_plain_name(name, strlen(name));
    if (plain.failed)
        return error_no_memory(error);
    Suggestion suggestion = {.typed = plain.text};
    size_t count = columns_of(model).count;
    for (size_t i = 0; i < count; i++) {
        const char *known = column_label(model, i).name;
        if (strcmp(known, plain.text) == 0) {
            *column = i;
            return true;
        }
        suggestion_consider(&suggestion, known);
    }
    return error_set(error, ERROR_INPUT, "%s has no column '%s'%s", model->description.source.name,
                     name, suggestion_hint(&suggestion).text);
}
