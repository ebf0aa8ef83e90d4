/* The table of subcommands. Help, completions and the manual's test all read it. */
#ifndef PENDULA_CLI_SUBCOMMAND_H
#define PENDULA_CLI_SUBCOMMAND_H

#include "cli/arguments.h"

enum { SUBCOMMAND_MAX_LISTS = 8 };

/* The headings in the list of commands, in their order. */
typedef enum {
    COMMANDS_SIMULATE,
    COMMANDS_RECORDINGS,
    COMMANDS_DRAW,
    COMMANDS_ANALYSE,
    COMMANDS_CONTROL,
    COMMAND_GROUP_COUNT
} CommandGroup;

typedef struct {
    const char *name;     /* empty for the interactive simulator */
    const char *operands; /* as in help: a first in no brackets is needed; "..." allows more */
    const char *summary;
    CommandGroup group;
    const char *page; /* of the manual, if it has one beside pendula(1) */
    const Option *const *options[SUBCOMMAND_MAX_LISTS]; /* OptionLists, then NULL */
    /* `main` prints the error, and exits with its kind. */
    bool (*run)(const Arguments *arguments, Error *error);
} Subcommand;

extern const Subcommand interactive_subcommand, run_subcommand, list_subcommand, show_subcommand,
    replay_subcommand, verify_subcommand, export_subcommand, plot_subcommand, render_subcommand,
    compare_subcommand, sweep_subcommand, lyapunov_subcommand, equilibria_subcommand,
    linearize_subcommand, lqr_subcommand, plan_subcommand, fit_subcommand;

/* Ends in NULL. */
extern const Subcommand *const subcommands[];

/* The subcommand that a first word names; for any other word, or NULL, the interactive one. */
const Subcommand *subcommand_find(const char *word);
bool subcommand_takes_model(const Subcommand *subcommand);

#endif
