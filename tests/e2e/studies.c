/* Long studies show how far they have got, on a terminal. */
#include "support/terminal.h"

static void assert_shows_progress(const char *command)
{
    screen_start(command, (EmulatorOptions){0});
    see_match("([0-9]+)%.* left");
}

TEST(a_long_lyapunov_run_shows_its_progress)
{
    assert_shows_progress("pendula lyapunov double --time 1e6 --engine bytecode");
}

TEST(a_long_comparison_shows_its_progress)
{
    assert_shows_progress("pendula compare pendulum --method euler --levels 20");
}
