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

TEST(z_gets_past_a_contact_that_is_in_the_way)
{
    test_write_file("dome.model", "coord x = 2\ncoord y = 1\nkinetic (x'^2 + y'^2)/2\npotential y\n"
                                  "contact x^2 + y^2 >= 1\ncontact y >= 0\n");
    screen_open("dome.model --paused --record trace.csv");
    type("zz");
    see("equilibrium 3 of 3: unstable");
    type("z");
    see("equilibrium 1 of 3: neutral");
    see_value("x", -1.01, -0.99);
    screen_quit();
    shell_ok("pendula verify trace.csv");
}
