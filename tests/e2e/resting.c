/* The key z. */
#include "support/shell.h"
#include "support/terminal.h"

TEST(z_steps_through_the_equilibria_and_the_trace_verifies)
{
    screen_open("hoop b=0 --paused --record trace.csv");
    type("z");
    see("equilibrium 2 of 4: stable");
    see_value("theta", 52.1, 52.3); /* acos(g/(r w^2)) */
    type("..z");
    see("equilibrium 3 of 4: unstable");
    type("..zz");
    see("equilibrium 1 of 4: stable");
    see_value("theta", -52.3, -52.1);
    type("..");
    screen_quit();
    shell_ok("pendula verify trace.csv");
}

TEST(z_sets_first_order_states_too)
{
    screen_open("lorenz x=1 y=1 z=1 --paused");
    type("z");
    see("equilibrium 2 of 3");
    type("z");
    see("equilibrium 3 of 3");
    see_value("x", 8.48, 8.49);
    screen_quit();
}
