/* Holds the manual to the program's tables, and runs its examples. */
#include "support/shell.h"

#include <glob.h>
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

static size_t run_examples(const char *path)
{
    const char *folder = strrchr(path, '/') + 1, *printed = NULL;
    size_t count = 0;
    shell_ok("mkdir %s", folder);
    for (const char *text = test_read_file(path); *text;) {
        const char *line = take_line(&text);
        if (!strncmp(line, "$ ", 2)) {
            const char *command = take_command(line + 2, &text);
            const Outcome outcome = shell("cd %s && export LC_ALL=C.UTF-8\n%s", folder, command);
            const bool lacks_package = strstr(outcome.err, "build pendula again") != NULL;
            if (outcome.status == 127 || lacks_package)
                return count;
            if (outcome.status)
                fail_with("%s: exit %d from: %s\n%s", folder, outcome.status, command, outcome.err);
            printed = test_format("%s%s", outcome.out, outcome.err);
            count++;
        } else if (!strcmp(line, ".Ed") || !strcmp(line, "```")) {
            printed = NULL;
        } else if (printed && strcmp(line, "...") != 0) {
            assert_contains(printed, line);
        }
    }
    return count;
}

TEST(the_examples_in_the_manual_run_and_print_what_is_shown)
{
    glob_t pages;
    assert_int_equal(glob(test_source_path("man/*"), 0, NULL, &pages), 0);
    size_t count = run_examples(test_source_path("README.md"));
    for (size_t i = 0; i < pages.gl_pathc; i++)
        count += run_examples(pages.gl_pathv[i]);
    globfree(&pages);
    assert_true(count >= 10);
}
