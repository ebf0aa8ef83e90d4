#include "cli/fit_options.h"

#include <string.h>

#include "base/text.h"

const Option option_fit = {"--fit", "A,B", "the parameters to estimate", OPTION_REPEATS,
                           GROUP_DATA};

static bool add_parameter(const Setup *setup, const char *name, size_t *parameters, size_t *count,
                          Error *error)
{
    size_t setting, index;
    if (!setup_find(setup, name, &setting, error))
        return error_prefix(error, "--fit: ");
    const SettingKind kind = setup_kind(setup, setting, &index);
    if (kind == SETTING_START)
        return error_set(
            error, ERROR_INPUT,
            "--fit: %s is part of the start state, which is always estimated; leave it out", name);
    if (kind == SETTING_INPUT)
        return error_set(error, ERROR_INPUT,
                         "--fit: %s is an input; write it in a parameter and fit that, as in "
                         "--param level=1 %s=level --fit level",
                         name, name);
    for (size_t j = 0; j < *count; j++)
        if (parameters[j] == index)
            return true;
    parameters[(*count)++] = index;
    return true;
}

bool fit_options_read(const Arguments *arguments, const Setup *setup, size_t *parameters,
                      size_t *count, Error *error)
{
    Text name = {0};
    bool done = true;
    const char *list;
    *count = 0;
    for (size_t n = 0; (list = arguments_nth(arguments, &option_fit, n)); n++)
        while (done && *(list += strspn(list, ", "))) {
            const size_t length = strcspn(list, ", ");
            text_clear(&name);
            text_append_span(&name, list, length);
            done = name.failed ? error_no_memory(error)
                               : add_parameter(setup, text_string(&name), parameters, count, error);
            list += length;
        }
    text_free(&name);
    return done;
}
