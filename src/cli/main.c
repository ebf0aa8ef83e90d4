/* Finds the subcommand, runs it, and turns its error into a message and an exit status. */
#include "config.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/suggest.h"
#include "cli/complete.h"
#include "cli/file_check.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "models/catalogue.h"
#include "term/lobby.h"
#include "term/status_line.h"

static bool asks_for_help(char *const *words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (!strcmp(*words, "--help") || !strcmp(*words, "-h"))
            return true;
    return false;
}

/* A first word that names nothing could be a slip for a command as well as for a model. */
static bool check_first_word(const char *word, Error *error)
{
    if (!word || word[0] == '-' || strpbrk(word, "=./") || access(word, F_OK) == 0)
        return true;
    Suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < catalogue_count; i++)
        suggestion_consider(&suggestion, catalogue[i].name);
    for (size_t i = 1; subcommands[i]; i++)
        suggestion_consider(&suggestion, subcommands[i]->name);
    return subcommand_find(suggestion.best) == &interactive_subcommand ||
           error_set(error, ERROR_INPUT, "unknown command '%s'%s", word,
                     suggestion_hint(&suggestion).text);
}

static bool opens_screen(const Subcommand *subcommand)
{
    return subcommand == &interactive_subcommand || subcommand == &replay_subcommand;
}

static bool run_subcommand_named(char *const *words, Error *error)
{
    const Subcommand *subcommand = subcommand_find(words[0]);
    if (asks_for_help(words)) {
        help_print(subcommand);
        return true;
    }
    if (subcommand != &interactive_subcommand)
        words++;
    else if (!check_first_word(words[0], error))
        return false;
    Arguments arguments;
    bool done = arguments_parse(&arguments, words, subcommand->options, error) &&
                help_check_operands(subcommand, &arguments, error) &&
                file_check(subcommand, &arguments, error);
    if (done) {
        interrupt_supervise();
        if (opens_screen(subcommand) && !file_check_reads_keyboard(&arguments))
            lobby_enter();
        done = subcommand->run(&arguments, error);
        lobby_leave();
        interrupt_deliver();
        status_line_close();
    }
    arguments_free(&arguments);
    return done;
}

static bool dispatch(char *const *words, Error *error)
{
    const char *first = words[0] ? words[0] : "";
    if (!strcmp(first, "--version"))
        puts("pendula " PACKAGE_VERSION);
    else if (!strcmp(first, "--complete"))
        complete_print(words + 1);
    else if (!strcmp(first, "help"))
        help_print(subcommand_find(words[1]));
    else
        return run_subcommand_named(words, error);
    return true;
}

int main(int argc, char **argv)
{
    file_check_reserve_streams();
    /* A file size limit then shows as a failed write, which is reported. */
    signal(SIGXFSZ, SIG_IGN);
    Error error = {ERROR_FAILED, "failed"};
    const bool done = dispatch(argv + (argc > 0), &error);
    if (output_close(&(OutputFile){.file = stdout, .name = "standard output"}, done, &error))
        return 0;
    /* An error with a caret opens with file:line:column, which editors look for. */
    output_message("%s%s", strchr(error.message, '\n') ? "" : "pendula: ", error.message);
    return (int)error.kind;
}
