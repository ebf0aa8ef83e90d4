/* Linkages, orientations, long lists and rough contacts on the screen. */
#include "support/shell.h"
#include "support/terminal.h"

TEST(a_linkage_is_dragged_whole_and_assembled_after_an_edit)
{
    screen_open("four-bar --paused");
    see_value("rocker", 102, 103);
    mouse_drag((Spot){17, 7}, (Spot){2, 12});
    see_value("rocker", 110, 150);
    type("0.25\r");
    see("moved to meet the constraints");
    type("f");
    see("force arrows on");
    screen_quit();
}

TEST(an_orientation_is_set_by_its_angles_and_the_trace_follows)
{
    screen_open("racket --paused --record spin.csv");
    see_number("R\\.pitch [a-z ]*(-?[0-9.]+)", -60, -60);
    see_no("R_w");
    type("}" DOWN "20\r}" DOWN RIGHT);
    see_number("R\\.pitch [a-z ]*(-?[0-9.]+)", 20, 20);
    see_number("spin\\(R\\)\\.y [^-0-9]*(-?[0-9.]+)", 2.2, 2.2);
    see("spin(R).y against t");
    type("..r.");
    see("t 0.01 s");
    see_number("R\\.pitch [a-z ]*(-?[0-9.]+)", 21.2, 21.3);
    screen_quit();
    shell_ok("pendula verify spin.csv");
}

TEST(long_lists_are_crossed_in_a_few_keys)
{
    screen_open("rope N=50 --paused");
    type("}J");
    see("▸ x6 ");
    type("}");
    see("▸ x1_dot ");
    type("}");
    see("▸ tip_x ");
    type("{{{");
    see("▸*N ");
    screen_quit();
}

TEST(sticking_and_sliding_show_live_and_in_a_replay)
{
    screen_open("backspin --preset bowled --paused");
    see("~ sliding floor");
    type(" ");
    see("x stuck floor");
    screen_quit();
    shell_ok("pendula run backspin --preset bowled --time 1.2 --record bowl.csv");
    screen_open("replay bowl.csv --paused");
    see("~ sliding floor");
    type(RIGHT);
    see("x stuck floor");
    screen_quit();
}
