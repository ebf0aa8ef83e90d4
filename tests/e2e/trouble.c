/* Models that change under the program, fail, or are too heavy. */
#include <stdio.h>

#include "support/terminal.h"

static void save_spring(const char *path, const char *extra)
{
    test_write_file(path, test_format("param k = 1\nparam m = 1\ncoord x = 1\n%s\n"
                                      "kinetic m*x'^2/2\npotential k*x^2/2\n",
                                      extra));
}

TEST(a_saved_model_reloads_with_the_users_settings)
{
    save_spring("spring.model", "param old = 1");
    screen_open("spring.model old=2 --paused");
    type("8\r");
    see_value("potential", 4, 4);

    save_spring("spring.model", "param added = 3");
    see("reloaded spring.model, without the settings of old");
    see_value("added", 3, 3);
    see_value("k", 8, 8);

    save_spring("draft", "param renamed = 5");
    assert_int_equal(rename("draft", "spring.model"), 0);
    see_value("renamed", 5, 5);
    screen_quit();
}

TEST(a_faulty_save_shows_its_place_while_the_last_good_version_runs)
{
    save_spring("spring.model", "");
    screen_open("spring.model");
    save_spring("spring.model", "potential kk*x");
    see("spring.model:4:11");
    Spot fault = spot_of("kk*x");
    assert_int_equal(spot_of("^").column, fault.column);
    see_time(see_time(0, 1e3) + 0.1, 1e3);
    save_spring("spring.model", "");
    see_no("spring.model:4:11");
    screen_quit();
}

TEST(a_file_stays_in_the_cycle_and_is_read_again_on_return)
{
    save_spring("spring.model", "");
    screen_open("spring.model --paused");
    type("\t");
    see("cart-spring  paused");
    save_spring("spring.model", "param added = 3");
    type(SHIFT_TAB);
    see_value("added", 3, 3);
    screen_quit();
}

/* x' = x^2 from x = 1 reaches infinity at t = 1. */
TEST(a_run_that_diverges_pauses_with_the_time_and_can_be_restarted)
{
    test_write_file("escape.model",
                    "coord x = 1\nstart x' = 1\nkinetic x'^2/2\npotential -x^4/2\n");
    screen_open("escape.model --speed 8");
    see_number("at t = ([0-9.]+)", 0.999, 1.001);
    see("paused");
    see_no("nan");
    see_no("inf ");
    type("[[[[[[r");
    see_no("at t = ");
    see("running");
    screen_quit();
}

TEST(a_stiff_model_runs_slower_says_so_and_still_answers)
{
    screen_open("k=1e10 --speed 64");
    see_number("slow x([0-9.e-]+)", 0, 32);
    type("jjj6\rr[[[[[[");
    see("running x1");
    see_time(0.1, 1e3);
    screen_quit();
}

TEST(control_characters_in_a_file_name_do_not_reach_the_terminal)
{
    save_spring("a\033[31m.model", "");
    screen_open("a*.model --paused");
    see("a?[31m  paused");
    type("y");
    see("pendula 'a?[31m.model'");
    screen_quit();
    see("pendula 'a?[31m.model'");
}
