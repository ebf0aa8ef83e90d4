#include "cli/stat_option.h"

#include "base/list.h"
#include "cli/control_options.h"
#include "cli/data_options.h"
#include "cli/options.h"

const Option option_stat = {"--stat", "KIND:COLUMN",
                            "the max, min, mean, rms or period; or lyapunov", OPTION_REPEATS,
                            GROUP_OUTPUT};

static bool add_statistics(const Model *model, const char *list, Statistic *statistics,
                           size_t *count, Error *error)
{
    Arena arena = {0};
    List items;
    bool added = list_split(&arena, list, &items, error);
    for (size_t i = 0; added && i < items.count; i++)
        added = *count < MAX_STATISTICS
                    ? statistic_parse(model, items.items[i], &statistics[(*count)++], error)
                    : error_set(error, ERROR_INPUT, "there may be at most %d", MAX_STATISTICS);
    arena_free(&arena);
    return added;
}

bool stat_option_read(const Arguments *arguments, const Model *model, Statistic *statistics,
                      size_t *count, Error *error)
{
    *count = 0;
    const char *list;
    for (size_t i = 0; (list = arguments_nth(arguments, &option_stat, i)); i++)
        if (!add_statistics(model, list, statistics, count, error))
            return error_prefix(error, "--stat %s: ", list);
    return true;
}

bool stat_option_check(const Arguments *arguments, const Statistic *statistics, size_t count,
                       Error *error)
{
    if (count > 0 && arguments_has(arguments, &option_section))
        return error_set(error, ERROR_INPUT,
                         "--section prints every crossing instead of --stat; choose one");
    for (size_t i = 0; i < count; i++) {
        if (statistics[i].kind != STATISTIC_LYAPUNOV)
            continue;
        if (control_options_ask_for_controller(arguments))
            return error_set(error, ERROR_INPUT,
                             "lyapunov cannot follow a controller; write the feedback as an input, "
                             "as in 'F=-2*x'");
        if (arguments_has(arguments, &option_data))
            return error_set(error, ERROR_INPUT,
                             "lyapunov cannot follow --data; write the inputs as expressions");
    }
    return true;
}
