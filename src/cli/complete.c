#include "cli/complete.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "cli/linear_report.h"
#include "cli/options.h"
#include "cli/stat_option.h"
#include "cli/subcommand.h"
#include "models/catalogue.h"
#include "sim/columns.h"

/* The last word, and the part of it that is being completed: all of it, or what follows --name=. */
typedef struct {
    const char *word, *part;
} Typed;

static void offer_span(Typed typed, const char *candidate, size_t length, const char *suffix)
{
    const size_t matched = strlen(typed.part);
    if (matched <= length && !strncmp(candidate, typed.part, matched))
        printf("%s%.*s%s\n", typed.word, (int)(length - matched), candidate + matched, suffix);
}

static void offer(Typed typed, const char *candidate, const char *suffix)
{
    offer_span(typed, candidate, strlen(candidate), suffix);
}

static void offer_options(Typed typed, const Subcommand *subcommand)
{
    for (size_t list = 0; subcommand->options[list]; list++)
        for (const Option *const *option = subcommand->options[list]; *option; option++)
            offer(typed, (*option)->name, "");
    offer(typed, "--help", "");
}

static void offer_files(Typed typed, const char *pattern_end)
{
    Text pattern = {0};
    text_format(&pattern, "%s%s", typed.word, pattern_end);
    glob_t found = {0};
    if (glob(text_string(&pattern), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            puts(found.gl_pathv[i]);
    globfree(&found);
    text_free(&pattern);
}

static void offer_models(Typed typed)
{
    for (size_t i = 0; i < catalogue_count; i++)
        offer(typed, catalogue[i].name, "");
    offer_files(typed, "*.model");
    offer_files(typed, "*/");
}

/* The kinds, and after a kind's colon, the columns. */
static void offer_statistics(Typed typed, const Model *model)
{
    const char *colon = strchr(typed.part, ':');
    for (size_t i = 0; !colon && i < STATISTIC_KIND_COUNT; i++)
        offer(typed, statistic_names[i], i == STATISTIC_LYAPUNOV ? "" : ":");
    for (size_t i = 0; colon && i < columns_of(model).count; i++)
        offer((Typed){typed.word, colon + 1}, column_label(model, i).name, "");
}

static bool names_state(const Option *option)
{
    return option == &option_near || option == &option_goal ||
           (option && !strcmp(option->name, option_limit.name));
}

/* The value of `option`, or a setting if that is NULL. */
static void offer_from_model(Typed typed, const Option *option, Arguments arguments)
{
    Error ignored;
    arguments.given_count = 0;
    arguments.word_count = arguments.word_count > 0;
    Setup *setup = options_read_setup(&arguments, &ignored);
    if (!setup)
        return;
    const Description *description = &setup->model->description;
    for (size_t i = 0; !option && i < setup->setting_count; i++)
        offer(typed, setup_label(setup, i)->name, "=");
    for (size_t i = 0; option == &option_preset && i < description->preset_count; i++)
        offer(typed, description->presets[i].label.name, "");
    for (size_t i = 0; option == &option_columns && i < columns_of(setup->model).count; i++)
        offer(typed, column_label(setup->model, i).name, "");
    for (size_t i = 0; names_state(option) && i < description->variable_count; i++) {
        const char *comma = strrchr(typed.part, ',');
        offer((Typed){typed.word, comma ? comma + 1 : typed.part},
              description->variables[i].label.name, "=");
    }
    if (option == &option_stat)
        offer_statistics(typed, setup->model);
    setup_destroy(setup);
}

static void offer_value(Typed typed, const Option *option, const Arguments *arguments)
{
    if (option == &option_method) {
        offer(typed, METHOD_AUTO_NAME, "");
        for (size_t i = 0; i < method_count(); i++)
            offer(typed, method_at(i)->name, "");
    } else if (option == &option_engine) {
        for (size_t i = 0; engine_names[i]; i++)
            offer(typed, engine_names[i], "");
    } else if (option == &option_preset || option == &option_columns || option == &option_stat ||
               names_state(option)) {
        offer_from_model(typed, option, *arguments);
    } else if (strchr(option->value, '|')) {
        for (const char *choice = option->value; *choice; choice += *choice == '|') {
            const size_t length = strcspn(choice, "|");
            if (!isupper((unsigned char)*choice)) /* a placeholder */
                offer_span(typed, choice, length, "");
            choice += length;
        }
    }
}

static void offer_operand(Typed typed, const Subcommand *subcommand, Arguments arguments)
{
    if (!subcommand_takes_model(subcommand))
        return;
    arguments.word_count--;
    if (arguments.word_count == 0 && strstr(subcommand->operands, "TRACE"))
        offer_files(typed, "*.csv");
    if (arguments.word_count == 0)
        offer_models(typed);
    else
        offer_from_model(typed, NULL, arguments);
}

void complete_print(char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    if (count == 0)
        return;
    const char *word = words[count - 1], *equals = strchr(word, '=');
    const bool is_joined = !strncmp(word, "--", 2) && equals;
    const Typed typed = {word, is_joined ? equals + 1 : word};
    const Subcommand *subcommand = subcommand_find(count > 1 ? words[0] : NULL);
    if (word[0] == '-' && !is_joined) {
        offer_options(typed, subcommand);
        return;
    }
    for (size_t i = 1; count == 1 && !is_joined && subcommands[i]; i++)
        offer(typed, subcommands[i]->name, "");
    Arguments arguments;
    Error ignored;
    if (arguments_parse(&arguments, words + (*subcommand->name != '\0'), subcommand->options,
                        &ignored)) {
        const size_t given = arguments.given_count;
        if (given && arguments.given[given - 1].value == typed.part)
            offer_value(typed, arguments.given[given - 1].option, &arguments);
        else
            offer_operand(typed, subcommand, arguments);
    }
    arguments_free(&arguments);
}
