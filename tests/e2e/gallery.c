/* The gallery of models. */
#include <string.h>

#include "support/shell.h"
#include "support/terminal.h"

#define ERASE_LINE "\025"

TEST(the_filter_finds_names_titles_and_topics_in_any_case)
{
    screen_open("--paused");
    type("mORBIT");
    see("▸ kepler");
    see("Try: Press P three times");
    see_no("coupled");
    type(ERASE_LINE "top");
    see("▸ top");
    type(ERASE_LINE "chaos lor");
    see("▸ lorenz");
    see_no("triple");
    type("q\r");
    see("no model matches");
    type(BACKSPACE "\r");
    see(" lorenz  paused");
    see("Try: Press g");
    screen_quit();
}

TEST(tab_goes_by_topics_and_looking_adds_nothing_to_the_cycle)
{
    screen_open("jack --paused");
    type("m\033[H");
    see("▸ cart-spring");
    type("\t\t");
    see("▸ double");
    type(DOWN);
    see("▸ atwood");
    type(ESCAPE);
    see("q quit");
    type("\t");
    see(" cart-spring  paused");
    screen_quit();
}

static void see_picture_change(Emulator *terminal)
{
    const char *before = screen_text();
    for (int i = 0; i < 2000 && strcmp(before, screen_text()) == 0; i++)
        emulator_run_for(terminal, 0.01);
    assert_string_not_equal(before, screen_text());
}

TEST(the_preview_moves_while_the_session_and_its_recording_stand_still)
{
    Emulator *terminal = screen_open("--paused --record browsed.csv");
    type("mdouble");
    see("Double pendulum");
    see_no("loading");
    see_picture_change(terminal);
    see_picture_change(terminal);
    type(ESCAPE);
    see("q quit");
    see(" cart-spring  paused  t 0.00 s");
    screen_quit();
    screen_open("--paused --record idle.csv");
    screen_quit();
    assert_string_equal(shell_ok("grep -c '' browsed.csv"), shell_ok("grep -c '' idle.csv"));
    shell_ok("! grep -q 'Double pendulum' browsed.csv");
}

TEST(a_file_of_the_user_comes_first_and_can_be_returned_to)
{
    test_write_file("own.model", "try \"Wait.\"\ncoord x = 1\nkinetic x'^2\npotential x^2\n");
    screen_open("own.model --paused");
    type("m");
    see("Yours");
    see("Try: Wait.");
    type(DOWN "\r");
    see(" cart-spring  paused");
    type("m" UP "\r");
    see(" own  paused");
    type("m\003");
    assert_int_equal(screen_await_exit(), 0);
    screen_assert_clean();
}
