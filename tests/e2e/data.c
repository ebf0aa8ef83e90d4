/* Measurements on screen. */
#include "support/shell.h"
#include "support/terminal.h"

static void measure_swing(void)
{
    shell_ok("pendula run pendulum l=0.8 theta=1 'tau=sin(2*t)' --time 3 --every 0.02 "
             "--columns t,theta,tau >swing.csv");
}

static double see_residual(double low, double high)
{
    return see_number("theta +rms +([-0-9.e]+) deg", low, high);
}

TEST(the_model_is_tuned_by_hand_to_its_measurements)
{
    measure_swing();
    screen_open("pendulum l=1.6 --data swing.csv --speed 16 --record trace.csv");
    see("the data end here");
    see_time(3, 3);
    see("o data");
    see("D");
    see_residual(10, 90);
    type(DOWN "0.8\r");
    see_residual(0, 0.1);
    see_time(3, 3);
    type(RIGHT);
    see_value("l", 0.805, 0.805);
    see_residual(0.2, 2);
    type(",");
    see_time(2, 2);
    type(" ");
    see_time(3, 3);
    screen_quit();
    assert_contains(shell_ok("rm swing.csv; pendula verify trace.csv"), "bit for bit");
}

TEST(marked_parameters_are_fitted_on_screen)
{
    measure_swing();
    screen_open("pendulum l=2 --data swing.csv --speed 16");
    see_time(3, 3);
    type("F");
    see("mark it with x");
    type(DOWN "x");
    see("?l ");
    type("F");
    see_number("l rod length +([0-9.]+) m", 0.799, 0.801);
    see_match("l +error +[-0-9.e]+ m");
    see_residual(0, 0.02);
    type("y");
    see("--data swing.csv");
    screen_quit();
}

TEST(the_screen_answers_during_a_fit)
{
    shell_ok("pendula run double --time 600 --columns t,theta1,theta2 >long.csv");
    screen_open("double l1=2 --data long.csv --fit l1,l2,m2 --paused");
    type("F");
    see_match("fitting [0-9]+%");
    type(".");
    see_time(0.01, 0.01);
    type("F");
    see("fitting is cancelled");
    see_no("% ");
    type("F");
    see_match("fitting [0-9]+%");
    screen_quit();
}

TEST(the_data_stay_with_their_model)
{
    measure_swing();
    screen_open("pendulum l=0.8 --data swing.csv --speed 16");
    see("Residual");
    type("\t");
    see_no("Residual");
    type("F");
    see("the data hold no motion of this model");
    type(SHIFT_TAB " ");
    see("Residual");
    screen_quit();
}
