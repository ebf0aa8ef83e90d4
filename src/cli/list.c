/* pendula list: the model table. */
#include <string.h>

#include "cli/options.h"
#include "cli/subcommand.h"
#include "models/catalogue.h"
#include "table/table.h"

static bool add_model(Table *table, const CatalogueEntry *entry, Error *error)
{
    const ModelSource source = {
        .name = entry->name, .text = entry->text, .length = strlen(entry->text)};
    Description description;
    if (!description_parse(&description, &source, error))
        return false;
    table_row(table, entry->name, entry->is_example ? "example" : "built-in", description.title);
    description_free(&description);
    return true;
}

static bool list_models(const Arguments *arguments, Error *error)
{
    Table table = {.csv = arguments_has(arguments, &option_csv)};
    if (table.csv)
        table_row(&table, "name", "kind", "title");
    for (size_t i = 0; i < catalogue_count; i++)
        if (!add_model(&table, &catalogue[i], error)) {
            text_free(&table.cells);
            return false;
        }
    return table_print(&table, stdout, error);
}

static OptionList list_options = {&option_csv, NULL};

const Subcommand list_subcommand = {.name = "list",
                                    .operands = "",
                                    .summary = "List the built-in models and the examples",
                                    .group = COMMANDS_SIMULATE,
                                    .options = {list_options},
                                    .run = list_models};
