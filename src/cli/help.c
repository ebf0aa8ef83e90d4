#include "cli/help.h"

#include <ctype.h>
#include <string.h>

#include "cli/options.h"
#include "table/table.h"

static void append_usage(Text *usage, const Subcommand *subcommand)
{
    text_format(usage, "pendula%s%s%s%s", *subcommand->name ? " " : "", subcommand->name,
                *subcommand->operands ? " " : "", subcommand->operands);
}

static bool print_commands(Error *error)
{
    Table table = {.indent = 2};
    for (size_t i = 1; subcommands[i]; i++) {
        table_row(&table, subcommands[i]->name, subcommands[i]->summary);
    }
    puts("\nCommands, each with its own --help:");
    return table_print(&table, stdout, error);
}

static bool print_methods(Error *error)
{
    Table table = {.indent = 2};
    table_row(&table, METHOD_AUTO_NAME, "the best adaptive method for the model");
    for (size_t i = 0; i < method_count(); i++) {
        table_row(&table, method_at(i)->name, method_at(i)->summary);
    }
    puts("\nMethods:");
    return table_print(&table, stdout, error);
}

static void add_option(Table *table, const Option *option)
{
    table_text(table, "%s %s", option->name, option->value ? option->value : "");
    table_text(table, "%s%s", option->help,
               option->traits & OPTION_REPEATS ? "; may be repeated" : "");
    table_end_row(table);
}

static bool print_options(const Subcommand *subcommand, Error *error)
{
    Table table = {.indent = 2};
    bool takes_method = false;
    for (size_t list = 0; subcommand->options[list]; list++)
        for (const Option *const *option = subcommand->options[list]; *option; option++) {
            add_option(&table, *option);
            takes_method |= *option == &option_method;
        }
    add_option(&table, &(Option){"--help", NULL, "show this help", OPTION_PLAIN});
    if (subcommand == &interactive_subcommand)
        add_option(&table, &(Option){"--version", NULL, "show the version", OPTION_PLAIN});
    puts("\nOptions:");
    return table_print(&table, stdout, error) && (!takes_method || print_methods(error));
}

bool help_print(const Subcommand *subcommand, Error *error)
{
    Text usage = {0};
    append_usage(&usage, subcommand);
    printf("Usage: %s [OPTION...]\n%s.\n", text_string(&usage), subcommand->summary);
    text_free(&usage);
    if (subcommand_takes_model(subcommand))
        puts("\nMODEL is a name from `pendula list`, or the path of a .model file.\n"
             "A SETTING is NAME=EXPR, as in m=2, theta=30deg or 'F=5*sin(t)'.");
    if ((subcommand == &interactive_subcommand && !print_commands(error)) ||
        !print_options(subcommand, error))
        return false;
    puts("\nThe manual is pendula(1). To begin, see pendula-tutorial(7).");
    return true;
}

bool help_check_operands(const Subcommand *subcommand, const Arguments *arguments, Error *error)
{
    const size_t count = arguments->word_count;
    const size_t required = isupper((unsigned char)subcommand->operands[0]) ? 1 : 0;
    const size_t allowed = strstr(subcommand->operands, "...") ? SIZE_MAX : required;
    if (count >= required && count <= allowed)
        return true;
    Text usage = {0};
    if (count > allowed)
        text_format(&usage, "unexpected '%s'; ", arguments->words[allowed]);
    text_append(&usage, "usage: ");
    append_usage(&usage, subcommand);
    error_format(error, ERROR_INPUT, "%s [OPTION...]", text_string(&usage));
    text_free(&usage);
    return false;
}
