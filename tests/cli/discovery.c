/* How people find their way: list, help and shell completion. */
#include "support/shell.h"

#include <string.h>

#include "cli/subcommand.h"

TEST(list_gives_the_built_in_models_in_order)
{
    assert_string_equal(shell_ok("pendula list | head -n 7 | cut -d ' ' -f 1 | xargs"),
                        "cart-spring pendulum double spring-pendulum cartpole furuta jack\n");
    assert_contains(shell_ok("pendula list --csv"), "\nkapitza,example,");
}

TEST(every_command_has_help_with_its_options)
{
    for (size_t i = 0; subcommands[i]; i++) {
        const char *help =
            shell_ok("pendula %s --help | tee help | tr -s ' \\n' ' '", subcommands[i]->name);
        assert_string_equal(shell_ok("awk 'length > 80' help"), "");
        const char *page = subcommands[i]->page;
        if (page) {
            const int length = (int)strcspn(page, "(");
            assert_contains(test_read_file(test_source_path(
                                test_format("man/%.*s.%c", length, page, page[length + 1]))),
                            subcommands[i]->name);
        }
        assert_contains(help, subcommands[i]->summary);
        for (size_t list = 0; subcommands[i]->options[list]; list++)
            for (const Option *const *option = subcommands[i]->options[list]; *option; option++)
                assert_contains(help, (*option)->help);
    }
}

/* The first words of the entries under a heading. */
static const char *listed_under(const char *command, const char *heading)
{
    return shell_ok(
        "pendula %s --help | sed -n '/^%s:$/,/^$/s/^  \\([^ ][^ ]*\\).*/\\1/p' | paste -sd ' ' -",
        command, heading);
}

TEST(help_groups_commands_and_options)
{
    assert_string_equal(listed_under("", "Commands to draw"), "plot render\n");
    assert_string_equal(listed_under("run", "Time span"), "--time --from --until\n");
    assert_string_equal(listed_under("render", "Animation"), "--fps --speed\n");
    assert_null(strstr(shell_ok("pendula plot --help"), "Controller:"));
}

static const char *complete_after(const char *preparation, const char *line)
{
    test_write_file("line", line);
    return shell_ok("bash -c '%s; . \"%s\"; COMP_LINE=$(<line); COMP_POINT=${#COMP_LINE}; "
                    "_pendula pendula; echo \"${COMPREPLY[*]}\"'",
                    preparation, test_source_path("src/cli/completion/pendula.bash"));
}

static const char *complete_in_bash(const char *line)
{
    return complete_after(":", line);
}

TEST(bash_completes_joined_values_and_names_with_spaces)
{
    test_write_file("my (old) rig.model", "param stiffness = 1\ncoord x = 0\nkinetic x'^2\n");
    assert_string_equal(complete_in_bash("pendula run double --method=t"), "taylor\n");
    assert_string_equal(complete_in_bash("pendula run cartpole --preset="), "rough gym\n");
    assert_string_equal(complete_in_bash("pendula --glyphs=bl"), "blocks\n");
    assert_string_equal(complete_in_bash("pendula run my\\ "), "my\\ \\(old\\)\\ rig.model\n");
    assert_string_equal(complete_in_bash("pendula run \"my ("), "my (old) rig.model\n");
    assert_string_equal(complete_in_bash("pendula run 'my (old) rig.model' st"), "stiffness=\n");
}

TEST(completion_does_without_the_commands_that_bash_3_lacks)
{
    const char *old = "enable -n mapfile readarray compopt";
    assert_string_equal(complete_after(old, "pendula ly"), "lyapunov\n");
    assert_string_equal(complete_after(old, "pendula run pendulum theta_"),
                        "theta_dot= theta_dot= \n");
}

TEST(bash_completes_commands_models_settings_and_values)
{
    test_write_file("mine.model", "param stiffness = 1\ncoord x = 0\nkinetic x'^2\n");
    assert_string_equal(complete_in_bash("pendula ly"), "lyapunov\n");
    assert_string_equal(complete_in_bash("pendula run cart"), "cart-spring cartpole\n");
    assert_string_equal(complete_in_bash("pendula run mi"), "mine.model\n");
    assert_string_equal(complete_in_bash("pendula mine.model st"), "stiffness=\n");
    assert_string_equal(complete_in_bash("pendula run pendulum m=2 th"), "theta= theta_dot=\n");
    assert_string_equal(complete_in_bash("pendula run cartpole --preset "), "rough gym\n");
    assert_string_equal(complete_in_bash("pendula run double --meth"), "--method\n");
    assert_string_equal(complete_in_bash("pendula run double --method t"), "taylor\n");
    assert_string_equal(complete_in_bash("pendula --glyphs b"), "braille blocks\n");
    test_write_file("mine.csv", "");
    assert_string_equal(complete_in_bash("pendula render mi"), "mine.csv mine.model\n");
    assert_string_equal(complete_in_bash("pendula render double --trail "), "all\n");
    assert_string_equal(complete_in_bash("pendula verify "), "\n");
}
