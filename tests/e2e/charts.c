/* The kinds of chart, several columns on one, and parameters in degrees. */
#include <math.h>

#include "base/number.h"
#include "support/shell.h"
#include "support/terminal.h"

TEST(the_manuals_examples_show_their_charts)
{
    const char *manual = test_read_file(test_source_path("man/pendula-screen.7"));
    assert_contains(manual, "b=0.5 \\(aqtau=1.5*cos(2*t/3)\\(aq --speed 1024 --chart-kind section");
    screen_open("pendulum g=1 b=0.5 'tau=1.5*cos(2*t/3)' --speed 1024 --chart-kind section");
    see("theta_dot every 9.425 s");
    assert_contains(manual, "coupled --speed 8 --chart theta1,theta2 --chart-kind spectrum");
    screen_open("coupled --speed 8 --chart theta1,theta2 --chart-kind spectrum");
    see("spectrum of theta1, theta2");
    assert_contains(manual, "hoop --chart-kind potential");
    screen_open("hoop --chart-kind potential");
    see("effective potential and energy");
    type("\t");
    see("no potential can be drawn");
    screen_quit();
}

TEST(the_spectrum_finds_the_frequency_and_follows_an_edit)
{
    const double frequency = sqrt(9.81) / (2 * NUMBER_PI);
    screen_open("pendulum theta=0.01 --speed 256 --chart-kind spectrum");
    see_number("peak ([0-9.]+) Hz", frequency - 0.001, frequency + 0.001);
    type(" j0.25\r");
    see("waiting for a second");
    type(" ");
    see_number("peak ([0-9.]+) Hz", 2 * frequency - 0.001, 2 * frequency + 0.001);
    screen_open("pendulum l=5e-5 --speed 4 --chart-kind spectrum");
    see("too fast");
    screen_quit();
}

TEST(a_section_is_chosen_typed_and_restarted_and_leaves_the_trace_alone)
{
    screen_open("double --speed 64 --record trace.csv");
    type("s");
    see("theta1_dot at theta2 = 0");
    type("s");
    see("theta2_dot at theta1 = 0");
    type("S");
    see("section where 0 = wrap(theta1)");
    type("t>1\r");
    see("not a condition");
    type("S");
    see("section where 0 = t>1");
    type("theta1\r");
    see("theta2_dot at theta1 = 0");
    type("S");
    see("section where 0 = theta1");
    type("sin(t)\r");
    see("theta1_dot at sin(t) = 0");
    type(" ry");
    see("no point yet");
    see("--section 'sin(t)'");
    screen_quit();
    shell_ok("pendula verify trace.csv");
}

TEST(a_replay_finds_the_section_of_all_that_a_seek_passes)
{
    shell_ok("pendula run pendulum --time 40 --every 0.5 --record trace.csv");
    screen_open("replay trace.csv --paused --section 't - 3.2'");
    see("no point yet");
    type("\033[F");
    see("theta_dot at t - 3.2 = 0");
    type("r");
    see("no point yet");
    screen_quit();
}

TEST(columns_are_kept_by_key_and_by_click)
{
    screen_open("--paused");
    type("ko");
    see("normal stays on the chart");
    type("k");
    see("normal, tension against t");
    see_match("\\[N\\] +\\* normal +o tension");
    mouse_click(spot_of("x_dot"));
    see("normal, x_dot against t");
    mouse_click(spot_of(" x_dot  "));
    see("x_dot stays on the chart");
    type("y");
    see("--chart t:normal,x_dot");
    type("O");
    see("[m/s] x_dot against t");
    screen_quit();
    assert_refused("pendula --chart x,thta", "theta");
    assert_refused("pendula --chart x,theta,x_dot,theta_dot,F,tension,normal", "at most 6");
    assert_refused("pendula --chart-kind poincare", "section");
}

TEST(a_parameter_in_degrees_is_shown_stepped_and_typed_in_them)
{
    test_write_file("tilt.model", "param a = 30deg, max = 1\nparam b = sin(30deg)\nparam c = 0\n"
                                  "coord x = 0\nlagrangian x'^2/2 - (a + b + c)*x\n");
    screen_open("tilt.model --paused c=-45deg");
    see_match("a +30.0 deg");
    see_match("b +0.500  ");
    see_match("c +-45.0 deg");
    type("l");
    see_match("a +32.0 deg");
    type("\r");
    see("a = 32deg");
    type("45\r");
    see_match("a +45.0 deg");
    type("L");
    see_match("a +57.2958 deg");
    type("60\r");
    see("at most 1 (57.2958deg)");
    type("\r");
    type("pi/18\r");
    see_match("a +10.0 deg");
    screen_quit();
}

TEST(descriptions_are_whole_where_there_is_room)
{
    Emulator *emulator = screen_open("pendulum --paused");
    see("angle from hanging");
    see("torque at the pivot");
    emulator_resize(emulator, 100, 30);
    type(SHIFT_TAB);
    see_match("x +cart position");
    see_no("…");
    screen_quit();
}
