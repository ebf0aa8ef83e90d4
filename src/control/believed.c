#include "control/believed.h"

#include <string.h>

#include "base/list.h"
#include "base/number.h"
#include "sim/counts.h"
#include "sim/draft.h"

static bool read_item(Believed *believed, char *item, const Setup *plant, Draft *draft,
                      Error *error)
{
    char *equals = strchr(item, '=');
    if (!equals)
        return error_set(error, ERROR_INPUT, "it takes NAME=VALUE,..., not '%s'", item);
    *equals = '\0';
    size_t setting, index;
    double value;
    if (!setup_find(plant, item, &setting, error))
        return false;
    const SettingKind kind = setup_kind(plant, setting, &index);
    const char *name = setup_label(plant, setting)->name;
    if (kind == SETTING_INPUT)
        return error_set(error, ERROR_INPUT, "%s is an input, and no parameter or start value",
                         name);
    if (setup_is_count(plant, setting))
        return error_set(error, ERROR_INPUT, "%s is a count, which must be the plant's", name);
    if (!setup_evaluate(plant, equals + 1, &value, error))
        return false;
    if (kind == SETTING_START)
        believed->gives_start[index] = true;
    const char *text = arena_copy_string(&believed->arena, number_text(value).text);
    return text ? draft_set(draft, setting, text, error) : error_no_memory(error);
}

bool believed_read(Believed *believed, const char *list, const Setup *plant, Error *error)
{
    *believed = (Believed){.setup = setup_copy(plant, error)};
    believed->gives_start =
        ARENA_NEW(&believed->arena, bool, plant->model->description.variable_count);
    List items;
    if (!believed->setup || !list_split(&believed->arena, list, &items, error))
        return false;
    if (believed->arena.failed)
        return error_no_memory(error);
    if (!list)
        return true;
    Draft draft;
    bool good = draft_begin(&draft, believed->setup, error);
    for (size_t k = 0; good && k < items.count; k++)
        good = read_item(believed, items.items[k], plant, &draft, error);
    good = good && draft_commit(&draft, error);
    draft_end(&draft);
    return good || error_prefix(error, "--design: ");
}

void believed_free(Believed *believed)
{
    setup_destroy(believed->setup);
    arena_free(&believed->arena);
}
