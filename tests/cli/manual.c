/* Holds the manual to the program's tables, and runs its examples. */
#include "support/shell.h"

#include <ctype.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/subcommand.h"
#include "models/catalogue.h"
#include "ode/method.h"

static void assert_names_option(const char *page, const Option *option)
{
    const char *flag = test_format("Fl %s", option->name + 1);
    if (!strstr(page, test_format("%s\n", flag)))
        assert_contains(page, test_format("%s ", flag));
}

TEST(the_manual_names_every_command_option_method_and_model)
{
    const char *page = test_read_file(test_source_path("man/pendula.1"));
    for (size_t i = 0; subcommands[i]; i++) {
        if (*subcommands[i]->name)
            assert_contains(page, test_format(".It Cm %s", subcommands[i]->name));
        for (size_t list = 0; subcommands[i]->options[list]; list++)
            for (const Option *const *option = subcommands[i]->options[list]; *option; option++)
                assert_names_option(page, *option);
    }
    for (size_t i = 0; i < method_count(); i++)
        assert_contains(page, test_format("Cm %s", method_at(i)->name));
    for (size_t i = 0; i < catalogue_count; i++)
        assert_contains(page, test_format("Cm %s", catalogue[i].name));
}

/* Takes the next line from `*text`, without roff's escapes. */
static const char *take_line(const char **text)
{
    Text line = {0};
    text_append(&line, "");
    for (; **text && **text != '\n'; ++*text) {
        const char *at = *text;
        if (!strncmp(at, "\\(aq", 4)) {
            text_append(&line, "'");
            *text += 3;
        } else if (at[0] == '\\' && at[1] && strchr("e&-", at[1])) {
            text_append(&line, at[1] == 'e' ? "\\" : at[1] == '-' ? "-" : "");
            ++*text;
        } else {
            text_append_span(&line, at, 1);
        }
    }
    *text += **text == '\n';
    return test_keep(line.data);
}

/* A command goes on after a backslash or a pipe, and to the end of a here-document. */
static const char *take_command(const char *first_line, const char **text)
{
    const char *command = first_line, *line = first_line;
    const bool has_document = strstr(first_line, "<<") != NULL;
    while (**text && (has_document ? strcmp(line, "EOF") != 0
                                   : *line && strchr("\\|", line[strlen(line) - 1]))) {
        line = take_line(text);
        command = test_format("%s\n%s", command, line);
    }
    return command;
}

/* Half a unit in the last place of a number as it is written. A whole number is exact. */
static double rounding_of(const char *number, const char *end)
{
    const size_t whole = strspn(number, "0123456789");
    if (number + whole == end)
        return 0;
    const size_t decimals = number[whole] == '.' ? strspn(number + whole + 1, "0123456789") : 0;
    const char *exponent = number + strcspn(number, "eE");
    return pow(10, (exponent < end ? strtod(exponent + 1, NULL) : 0) - (double)decimals) / 2;
}

/* Whether `printed` begins with `shown`, once its numbers are rounded to the digits shown. */
static bool begins_as_shown(const char *printed, const char *shown)
{
    while (*shown) {
        if (isdigit((unsigned char)*shown) && isdigit((unsigned char)*printed)) {
            char *shown_end = NULL, *printed_end = NULL;
            const double difference = strtod(shown, &shown_end) - strtod(printed, &printed_end);
            if (!(fabs(difference) <= rounding_of(shown, shown_end)))
                return false;
            shown = shown_end;
            printed = printed_end;
        } else if (*shown++ != *printed++) {
            return false;
        }
    }
    return true;
}

/* What follows the first line of `printed` that begins as shown, or NULL. */
static const char *after_line(const char *printed, const char *shown)
{
    while (*printed) {
        const bool found = begins_as_shown(printed, shown);
        printed += strcspn(printed, "\n");
        printed += *printed == '\n';
        if (found)
            return printed;
    }
    return NULL;
}

TEST(the_manual_is_compared_to_the_digits_that_it_shows)
{
    assert_true(begins_as_shown("t,-3.14159,2", "t,-3.1416,2"));
    assert_true(begins_as_shown("6.24e-06 s", "6.2e-06 s"));
    assert_false(begins_as_shown("3.14159", "3.1415"));
    assert_false(begins_as_shown("-3.14159", "3.1416"));
    assert_false(begins_as_shown("6.26e-06", "6.2e-06"));
    assert_false(begins_as_shown("15,1.2", "15,1"));
    assert_false(begins_as_shown("15", "15,1"));
}

typedef struct {
    size_t ran, skipped;
} ExampleCount;

static bool lacks_a_package(const char *printed)
{
    return strstr(printed, "build pendula again") || strstr(printed, ": not found") ||
           strstr(printed, "ModuleNotFoundError");
}

/* Returns what the command printed, or NULL if it is skipped. */
static const char *run_example(const char *page, const char *command, ExampleCount *count)
{
    /* The system's Python is the one that has the system's packages. */
    const Outcome outcome = shell("cd %s && export LC_ALL=C.UTF-8 "
                                  "PATH=\"$PENDULA_BUILD:/usr/bin:$PATH\"\n%s",
                                  page, command);
    const char *printed = test_format("%s%s", outcome.out, outcome.err);
    /* After a skip, a command may fail for want of the file that the skipped one writes. */
    if (lacks_a_package(printed) || (outcome.status && count->skipped)) {
        printf("skipped: %s: %.*s\n", page, (int)strcspn(command, "\n"), command);
        count->skipped++;
        return NULL;
    }
    if (outcome.status)
        fail_with("%s: exit %d from: %s\n%s", page, outcome.status, command, outcome.err);
    count->ran++;
    return printed;
}

/* A ".Dl" command opens the screen. pendula checks its model and options before it asks for a
 * terminal, so that refusal shows that the rest is right. */
static void check_screen_example(const char *page, const char *command, const char **text)
{
    while (command[strlen(command) - 1] == '\\') {
        const char *quoted = take_line(text) + strlen(".Dl \"");
        command = test_format("%s\n%.*s", command, (int)strcspn(quoted, "\""), quoted);
    }
    ExampleCount count = {0};
    const char *printed = run_example(page, test_format("! %s </dev/null", command), &count);
    if (printed)
        assert_contains(printed, "the screen needs a terminal");
}

/* An example is a command after "$ ". The lines under it begin lines of its output, in order, and
 * "..." stands for what is left out. A page's examples share a folder. */
static ExampleCount run_examples(const char *path)
{
    const char *page = strrchr(path, '/') + 1, *printed = NULL;
    ExampleCount count = {0};
    bool in_display = false, after_command = false;
    shell_ok("mkdir %s", page);
    for (const char *text = test_read_file(path); *text;) {
        const char *line = take_line(&text);
        if (!strncmp(line, "$ ", 2)) {
            printed = run_example(page, take_command(line + 2, &text), &count);
            after_command = true;
        } else if (!strncmp(line, ".Dl pendula ", 12)) {
            check_screen_example(page, line + strlen(".Dl "), &text);
        } else if (!strncmp(line, ".Bd", 3) || !strcmp(line, ".Ed") || !strncmp(line, "```", 3)) {
            in_display = !in_display;
            after_command = false;
            printed = NULL;
        } else if (in_display && !after_command && !strncmp(line, "pendula ", 8)) {
            fail_with("%s: without \"$ \", this example is never run: %s", page, line);
        } else if (printed && strcmp(line, "...") != 0) {
            const char *rest = after_line(printed, line);
            if (!rest)
                fail_with("%s: no line begins \"%s\" in:\n%.4000s", page, line, printed);
            printed = rest;
        }
    }
    return count;
}

TEST(the_examples_in_the_manual_run_and_print_what_is_shown)
{
    glob_t pages;
    assert_int_equal(glob(test_source_path("man/*.[1-9]"), 0, NULL, &pages), 0);
    assert_int_equal(glob(test_source_path("README.md"), GLOB_APPEND, NULL, &pages), 0);
    size_t ran = 0, skipped = 0, prompts = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const ExampleCount count = run_examples(pages.gl_pathv[i]);
        ran += count.ran;
        skipped += count.skipped;
        for (const char *at = test_read_file(pages.gl_pathv[i]); (at = strstr(at, "\n$ ")); at++)
            prompts++;
    }
    globfree(&pages);
    printf("%zu examples ran, and %zu were skipped\n", ran, skipped);
    /* A here-document with no end would swallow the examples after it. */
    assert_int_equal(ran + skipped, prompts);
    if (skipped)
        skip();
}
