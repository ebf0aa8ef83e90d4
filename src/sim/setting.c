/* How a set-up numbers and names its settings. */
#include <string.h>

#include "base/suggest.h"
#include "sim/setup.h"

static size_t value_count(const Description *description)
{
    return description->parameter_count + description->variable_count;
}

SettingKind setup_kind(const Setup *setup, size_t setting, size_t *index)
{
    const Description *description = &setup->model->description;
    if (setting < description->parameter_count) {
        *index = setting;
        return SETTING_PARAMETER;
    }
    if (setting < value_count(description)) {
        *index = setting - description->parameter_count;
        return SETTING_START;
    }
    *index = setting - value_count(description);
    return SETTING_INPUT;
}

size_t setup_input_setting(const Setup *setup, size_t input)
{
    return value_count(&setup->model->description) + input;
}

bool setup_is_count(const Setup *setup, size_t setting)
{
    const Description *description = &setup->model->description;
    return setting < description->parameter_count && description->parameters[setting].is_count;
}

const Label *setup_label(const Setup *setup, size_t setting)
{
    const Description *description = &setup->model->description;
    size_t index;
    SettingKind kind = setup_kind(setup, setting, &index);
    if (kind == SETTING_PARAMETER)
        return &description->parameters[index].label;
    if (kind == SETTING_START)
        return &description->variables[index].label;
    return &description->inputs[index].label;
}

bool setup_find(const Setup *setup, const char *name, size_t *setting, Error *error)
{
    PlainName plain = description_plain_name(name, strlen(name));
    if (plain.failed)
        return error_no_memory(error);
    for (size_t i = 0; i < setup->setting_count; i++) {
        if (strcmp(setup_label(setup, i)->name, plain.text) == 0) {
            *setting = i;
            return true;
        }
    }
    Suggestion suggestion = {.typed = plain.text};
    for (size_t i = 0; i < setup->setting_count; i++)
        suggestion_consider(&suggestion, setup_label(setup, i)->name);
    return error_set(error, ERROR_INPUT, "%s has no parameter, state or input '%s'%s",
                     setup->model->description.source.name, name,
                     suggestion_hint(&suggestion).text);
}
