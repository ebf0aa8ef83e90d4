#include "control/request.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

bool control_read_table(Dataset *table, const char *path, Error *error)
{
    if (!path)
        return true;
    if (!dataset_read(table, path, error))
        return false;
    for (size_t i = 0; i < table->column_count; i++) {
        const PlainName name = description_plain_name(table->names[i], strlen(table->names[i]));
        table->names[i] = arena_copy_string(&table->arena, name.text);
    }
    return !table->arena.failed || error_no_memory(error);
}

/* A plan that lacks a value is refused later, when a controller is designed from it. */
static bool start_where_plan_does(const Dataset *plan, Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; plan->row_count && i < description->variable_count; i++) {
        size_t setting = description->parameter_count + i;
        size_t column = dataset_find(plan, description->variables[i].label.name);
        if (setup->texts[setting] || column == SIZE_MAX)
            continue;
        double value = plan->values[column];
        if (isfinite(value) && value != setup->start[i] &&
            !setup_set(setup, setting, number_text(value).text, error))
            return false;
    }
    return true;
}

bool control_request_load(ControlRequest *request, const char *gain_path, const char *plan_path,
                          Setup *setup, Error *error)
{
    return control_read_table(&request->gain, gain_path, error) &&
           control_read_table(&request->plan, plan_path, error) &&
           start_where_plan_does(&request->plan, setup, error);
}

void control_request_free(ControlRequest *request)
{
    dataset_free(&request->gain);
    dataset_free(&request->plan);
    arena_free(&request->arena);
    *request = (ControlRequest){0};
}
