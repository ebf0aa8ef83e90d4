/* Counts and first-order models on the screen. */
#include "support/shell.h"
#include "support/terminal.h"

TEST(keys_change_a_count_and_the_model_is_derived_again)
{
    test_write_file("row.model",
                    "count N = 1, min = 1\nparam k = 1\nfor i = 1..N\n"
                    "  coord x[i] = i\n  kinetic x[i]'^2/2\n  potential k*x[i]^2/2\nend\n");
    screen_open("row.model k=3 --paused");
    see_no("x2");
    type(RIGHT);
    see_value("x2", 2, 2);
    see_value("k", 3, 3);
    type(LEFT);
    see_no("x2");
    screen_quit();
}

TEST(a_model_of_first_order_states_has_no_energy_panel)
{
    test_write_file("decay.model", "state x = 1\nstate y = 2\nrate x = -x\nrate y = -y\n");
    screen_open("decay.model --paused");
    see_value("y", 2, 2);
    see_no("Energy");
    type("gg");
    see("Separation");
    screen_quit();
}
