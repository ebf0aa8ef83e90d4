#include "cli/help.h"

#include "cli/options.h"
#include "cli/table.h"

static void append_usage(Text *usage, const Subcommand *subcommand)
{
    text_format(usage, "pendula%s%s%s%s", *subcommand->name ? " " : "", subcommand->name,
                *subcommand->operands ? " " : "", subcommand->operands);
}

static bool print_commands(Error *error)
{
    Table table = {0};
    for (size_t i = 1; subcommands[i]; i++) {
        table_text(&table, "  %s", subcommands[i]->name);
        table_text(&table, "%s", subcommands[i]->summary);
        table_end_row(&table);
    }
    puts("\nCommands, each with its own --help:");
    return table_print(&table, stdout, error);
}

static bool print_methods(Error *error)
{
    Table table = {0};
    table_text(&table, "  %s", METHOD_AUTO_NAME);
    table_text(&table, "the best adaptive method for the model");
    table_end_row(&table);
    for (size_t i = 0; i < method_count(); i++) {
        table_text(&table, "  %s", method_at(i)->name);
        table_text(&table, "%s", method_at(i)->summary);
        table_end_row(&table);
    }
    puts("\nMethods:");
    return table_print(&table, stdout, error);
}

static void add_option(Table *table, const Option *option)
{
    table_text(table, "  %s %s", option->name, option->value ? option->value : "");
    table_text(table, "%s%s", option->help, option->repeats ? "; may be repeated" : "");
    table_end_row(table);
}

static bool print_options(const Subcommand *subcommand, Error *error)
{
    Table table = {0};
    bool takes_method = false;
    for (size_t list = 0; subcommand->options[list]; list++)
        for (const Option *const *option = subcommand->options[list]; *option; option++) {
            add_option(&table, *option);
            takes_method |= *option == &option_method;
        }
    add_option(&table, &(Option){"--help", NULL, "show this help", false});
    if (subcommand == &interactive_subcommand)
        add_option(&table, &(Option){"--version", NULL, "show the version", false});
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
    if (count >= subcommand->least_words && count <= subcommand->most_words)
        return true;
    Text usage = {0};
    if (count > subcommand->most_words)
        text_format(&usage, "unexpected '%s'; ", arguments->words[subcommand->most_words]);
    text_append(&usage, "usage: ");
    append_usage(&usage, subcommand);
    error_format(error, ERROR_INPUT, "%s [OPTION...]", text_string(&usage));
    text_free(&usage);
    return false;
}
