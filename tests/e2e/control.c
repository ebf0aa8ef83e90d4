/* Controllers on screen. */
#include "config.h"

#include "support/shell.h"
#include "support/terminal.h"

static void require_design(void)
{
#ifndef HAVE_LAPACKE
    skip();
#endif
}

TEST(c_goes_through_balance_swing_up_and_plan_to_off)
{
    require_design();
    screen_open("pendulum theta=0 --speed 16 --record trace.csv");
    type("c");
    see(" balance ");
    type("c");
    see(" swing up  balancing");
    see_number("[\202>][\342\226\270 *]+theta [^-0-9]*-?([0-9.]+) deg", 179, 181);
    see_match("tau +[-0-9.e]+ N m \\[");
#ifdef HAVE_IPOPT
    type("c");
    see(" plan ");
#endif
    type("c");
    see("controller off");
    see_no(" swing up ");
    screen_quit();
    shell_ok("pendula verify trace.csv");
}

/* The effort must be what `run` applies with the same settings from the start. */
TEST(gains_follow_parameter_edits)
{
    require_design();
    screen_open("pendulum theta=3.1 --control balance --paused");
    double before =
        csv_last(shell_ok("pendula run pendulum theta=3.1 --control balance --time 0"), "tau");
    double after =
        csv_last(shell_ok("pendula run pendulum theta=3.1 m=2 --control balance --time 0"), "tau");
    assert_true(after > 1.5 * before);
    see_number("tau +([-0-9.e]+) N m \\[", before - 0.006, before + 0.006);
    type("2\r");
    see_number("tau +([-0-9.e]+) N m \\[", after - 0.006, after + 0.006);
    screen_quit();
}

TEST(a_rewind_brings_back_the_mode_of_that_time)
{
    require_design();
    screen_open("pendulum theta=0 --control balance --speed 16");
    see_time(3, 1e3);
    type(" c.");
    see(" swing up ");
    type(",");
    see(" balance ");
    type("2\ry");
    see("m=2 theta=0 --control balance");
    screen_quit();
}

TEST(a_model_without_a_goal_says_so)
{
    require_design();
    screen_open("spring-pendulum --paused");
    type("c");
    see_match("goal|input");
    see_no(" balance  ");
    screen_quit();
}

TEST(a_plan_is_followed_and_then_balanced)
{
    require_design();
#ifndef HAVE_IPOPT
    skip();
#endif
    shell_ok("pendula plan pendulum theta=0 --to theta=pi --time 2 -o plan.csv");
    screen_open("pendulum --follow plan.csv --paused --speed 8");
    see(" follow ");
    type(" ");
    see(" follow  balancing");
    see_value("theta", 179, 181);
    screen_quit();
}

TEST(one_key_swings_the_double_pendulum_up_and_a_knock_is_planned_for)
{
    require_design();
#ifndef HAVE_IPOPT
    skip();
#endif
    screen_open("double theta1=0.4 theta2=-0.7 --paused --speed 8 --record trace.csv");
    type("..C");
    see("a plan of");
    type(" ");
    see(" plan  balancing");
    see_value("theta1", 179, 181);
    type(" d");
    see_no("balancing");
    see("a plan of");
    type(" ");
    see(" plan  balancing");
    see_number("theta2 [^-0-9]*-?([0-9.]+) deg", 179, 181);
    type("C");
    see("controller off");
    screen_quit();
    assert_contains(test_read_file("trace.csv"), "departure 0.02");
    shell_ok("pendula verify trace.csv");
}

/* It has 200 J, and a turn against this torque takes 16, so it cannot go the short way. */
TEST(a_pendulum_that_spins_too_fast_for_its_motor_is_braked_and_then_planned_for)
{
    require_design();
#ifndef HAVE_IPOPT
    skip();
#endif
    screen_open("pendulum theta=0 theta_dot=20 --limit tau=-3:3 --paused --speed 64");
    type("C");
    see("a plan of");
    type(" ");
    see(" plan  balancing");
    screen_quit();
}
