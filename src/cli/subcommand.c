#include "cli/subcommand.h"

#include <string.h>

const Subcommand *const subcommands[] = {
    &interactive_subcommand, &run_subcommand,       &list_subcommand,
    &show_subcommand,        &replay_subcommand,    &verify_subcommand,
    &export_subcommand,      &plot_subcommand,      &render_subcommand,
    &compare_subcommand,     &sweep_subcommand,     &lyapunov_subcommand,
    &equilibria_subcommand,  &linearize_subcommand, &lqr_subcommand,
    &plan_subcommand,        &fit_subcommand,       NULL};

const Subcommand *subcommand_find(const char *word)
{
    for (size_t i = 1; word && subcommands[i]; i++)
        if (!strcmp(subcommands[i]->name, word))
            return subcommands[i];
    return &interactive_subcommand;
}

bool subcommand_takes_model(const Subcommand *subcommand)
{
    return strstr(subcommand->operands, "MODEL") != NULL;
}
