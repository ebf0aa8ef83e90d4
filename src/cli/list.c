/* pendula list: the model table. */
#include <string.h>

#include "cli/options.h"
#include "cli/subcommand.h"
#include "cli/table.h"
#include "models/catalogue.h"

static const Option option_examples = {"--examples", NULL, "list the example models instead",
                                       false};

static bool add_model(Table *table, const CatalogueEntry *entry, Error *error)
{
    const ModelSource source = {
        .name = entry->name, .text = entry->text, .length = strlen(entry->text)};
    Description description;
    if (!description_parse(&description, &source, error))
        return false;
    Text presets = {0};
    for (size_t i = 0; i < description.preset_count; i++)
        text_format(&presets, "%s%s",
                    i            ? " "
                    : table->csv ? ""
                                 : "presets: ",
                    description.presets[i].label.name);
    table_text(table, "%s", entry->name);
    table_text(table, "%s", description.title);
    table_text(table, "%s", text_string(&presets));
    table_end_row(table);
    text_free(&presets);
    description_free(&description);
    return true;
}

static bool list_models(const Arguments *arguments, Error *error)
{
    Table table = {.csv = arguments_has(arguments, &option_csv)};
    if (table.csv)
        puts("name,title,presets");
    const bool examples = arguments_has(arguments, &option_examples);
    for (size_t i = 0; i < catalogue_count; i++)
        if (catalogue[i].is_example == examples && !add_model(&table, &catalogue[i], error)) {
            text_free(&table.cells);
            return false;
        }
    return table_print(&table, stdout, error);
}

static OptionList list_options = {&option_examples, &option_csv, NULL};

const Subcommand list_subcommand = {.name = "list",
                                    .operands = "",
                                    .summary = "List the built-in models",
                                    .options = {list_options},
                                    .run = list_models};
