/* A design apart from the plant, sensors and the observer, on screen. */
#include "support/linear.h"
#include "support/terminal.h"

static void write_lift(void)
{
    test_write_file("lift.model", "param m = 1\ncoord y = 0\ninput F = 0\nkinetic m*y'^2/2\n"
                                  "potential m*9.81*y\nforce y = F\ngoal y = 0\n"
                                  "sensor h = y, noise = 0.001\ndraw bob, at = (0, y)\n");
    test_write_file("gain.csv", "y,y_dot\n20,6\n");
    analyse("lqr lift.model");
}

TEST(rig_a_frozen_design_does_not_follow_edits)
{
    write_lift();
    screen_open("lift.model --control balance --gain gain.csv --speed 16 --record trace.csv");
    type("D");
    see("design frozen");
    type("2\r");
    see("Parameters (design)");
    see_match("m +2[.0]* \\(1[.0]*\\)");
    see_value("y", -0.492, -0.489);
    type("y");
    see("--design m=1");
    type("D");
    see("follows the plant");
    see_value("y", -0.001, 0.001);
    screen_quit();
    shell_ok("pendula verify trace.csv");
}

TEST(rig_the_estimate_is_a_ghost_and_survives_a_rewind)
{
    analyse("lqr pendulum");
    test_write_file("rig.model", test_format("%ssensor turning = theta', noise = 0.01\n",
                                             shell_ok("pendula show pendulum --source")));
    screen_open("rig.model theta=0.3 --design theta=-1 --observer --paused --speed 8 "
                "--record trace.csv");
    see("^ estimate");
    see_value("theta_hat", -57.4, -57.2);
    assert_true(screen_count_between('^', '^') >= 2);
    type(" ");
    see_time(3, 1e3);
    type(",cr");
    screen_settle();
    screen_quit();
    shell_ok("pendula verify trace.csv");
    screen_start("pendula replay trace.csv --paused", (EmulatorOptions){0});
    see("^ estimate");
    screen_quit();
}
