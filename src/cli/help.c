#include "cli/help.h"

#include <ctype.h>
#include <string.h>

#include "cli/options.h"

/* Descriptions start at these columns, after a command's or a method's name, or an option. */
enum { NAME_COLUMN = 14, OPTION_COLUMN = 26, MAX_WIDTH = 80 };

static const char *const command_headings[COMMAND_GROUP_COUNT] = {
    [COMMANDS_SIMULATE] = "Commands to simulate", [COMMANDS_RECORDINGS] = "Commands for recordings",
    [COMMANDS_DRAW] = "Commands to draw",         [COMMANDS_ANALYSE] = "Commands to analyse",
    [COMMANDS_CONTROL] = "Commands for control",
};

static const char *const option_headings[OPTION_GROUP_COUNT] = {
    [GROUP_SCREEN] = "Screen",
    [GROUP_CHART] = "Chart",
    [GROUP_PICTURE] = "Picture",
    [GROUP_ANIMATION] = "Animation",
    [GROUP_STILL] = "Stills",
    [GROUP_GRID] = "Grid",
    [GROUP_SEARCH] = "Search",
    [GROUP_TIME] = "Time span",
    [GROUP_MODEL] = "Model",
    [GROUP_DATA] = "Measured data",
    [GROUP_GOAL] = "Goal and inputs",
    [GROUP_CONTROL] = "Controller",
    [GROUP_NOISE] = "Noise and model error",
    [GROUP_INTEGRATION] = "Integration",
    [GROUP_PARALLEL] = "In parallel",
    [GROUP_OUTPUT] = "Output",
};

static void append_usage(Text *usage, const Subcommand *subcommand)
{
    text_format(usage, "pendula%s%s%s%s", *subcommand->name ? " " : "", subcommand->name,
                *subcommand->operands ? " " : "", subcommand->operands);
}

/* Prints a term, and its text from `column` on, broken between words. */
static void print_entry(const char *term, const char *text, int column)
{
    int at = printf("  %s", term);
    bool is_first = true;
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (is_first ? at + 2 > column : at + 1 + length > MAX_WIDTH) {
            putchar('\n');
            at = 0;
        }
        at += printf("%*s%.*s", at < column ? column - at : 1, "", length, text);
        text += length + (text[length] == ' ');
        is_first = false;
    }
    putchar('\n');
}

static void print_commands(void)
{
    for (CommandGroup group = 0; group < COMMAND_GROUP_COUNT; group++) {
        printf("\n%s:\n", command_headings[group]);
        for (size_t i = 1; subcommands[i]; i++)
            if (subcommands[i]->group == group)
                print_entry(subcommands[i]->name, subcommands[i]->summary, NAME_COLUMN);
    }
    puts("\nEach command has its own --help. Without a command, these options apply.");
}

static void print_methods(void)
{
    puts("\nMethods:");
    print_entry(METHOD_AUTO_NAME, "the best adaptive method for the model", NAME_COLUMN);
    for (size_t i = 0; i < method_count(); i++)
        print_entry(method_at(i)->name, method_at(i)->summary, NAME_COLUMN);
}

static void print_option(const Option *option)
{
    Text term = {0}, text = {0};
    text_format(&term, "%s%s%s", option->name, option->value ? " " : "",
                option->value ? option->value : "");
    text_format(&text, "%s%s", option->help, option->traits & OPTION_REPEATS ? "; repeatable" : "");
    print_entry(text_string(&term), text_string(&text), OPTION_COLUMN);
    text_free(&term);
    text_free(&text);
}

/* Prints nothing for a group of which `lists` has no option. */
static void print_group(const Option *const *const *lists, OptionGroup group)
{
    bool has_heading = false, takes_method = false;
    for (; *lists; lists++)
        for (const Option *const *option = *lists; *option; option++) {
            if ((*option)->group != group)
                continue;
            if (!has_heading)
                printf("\n%s:\n", option_headings[group]);
            has_heading = true;
            print_option(*option);
            takes_method |= !strcmp((*option)->name, option_method.name);
        }
    if (takes_method)
        print_methods();
}

void help_print(const Subcommand *subcommand)
{
    const bool is_program = subcommand == &interactive_subcommand;
    Text usage = {0};
    append_usage(&usage, subcommand);
    printf("Usage: %s [OPTION...]\n", text_string(&usage));
    text_free(&usage);
    if (is_program)
        puts("       pendula COMMAND [ARGUMENT...]");
    printf("%s.\n", subcommand->summary);
    if (subcommand_takes_model(subcommand))
        puts("\nMODEL is a name from `pendula list`, or the path of a .model file.\n"
             "A SETTING is NAME=EXPR, as in m=2, theta=30deg or 'F=5*sin(t)'.");
    if (is_program)
        print_commands();
    for (OptionGroup group = 0; group < OPTION_GROUP_COUNT; group++)
        print_group(subcommand->options, group);
    puts("\nHelp:");
    print_entry("--help", "show this help", OPTION_COLUMN);
    if (is_program)
        print_entry("--version", "show the version", OPTION_COLUMN);
    printf("\nThe manual is %s. To begin, see pendula-tutorial(7).\n",
           subcommand->page ? subcommand->page : "pendula(1)");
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
