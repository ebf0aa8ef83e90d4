/* The keys of a live run, and what they show. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "support/shell.h"
#include "support/terminal.h"

enum { BRAILLE_FIRST = 0x2801, BRAILLE_LAST = 0x28ff, BLOCK_FIRST = 0x2580, BLOCK_LAST = 0x259f };

TEST(it_starts_moving_at_once_and_names_its_method)
{
    double began = clock_now();
    screen_open("");
    see_match("cart-spring  running x1  t [0-9.]+ s  auto: (taylor|dop853)");
    see("▸ M cart mass");
    assert_true(screen_count_between(BRAILLE_FIRST, BRAILLE_LAST) > 50);
    double shown = see_time(0.3, 100);
    assert_true(shown <= clock_now() - began + 0.01);
    screen_quit();
}

TEST(pause_step_speed_rewind_and_restart)
{
    screen_open("pendulum --paused");
    type("...");
    see("paused  t 0.03 s");
    type("]]]]] ");
    see("running x32");
    see_time(3, 1e4);
    type(" ");
    see("paused x32");
    screen_settle();
    double paused_at = see_time(3, 1e4);
    type(",,");
    see_time(paused_at - 2.011, paused_at - 1.989);
    type("[[[[[[r");
    see("paused x0.5  t 0.00 s");
    see_value("theta", 57.3, 57.3);
    screen_quit();
}

TEST(values_are_adjusted_typed_and_restored)
{
    screen_open("--paused");
    type(RIGHT "l");
    see_value("M", 1.2, 1.2);
    type("h" SHIFT_RIGHT);
    see_value("M", 2.1, 2.1);
    type(DOWN "jj\r");
    see("k = 6");
    type("2*M\r");
    see_value("k", 4.2, 4.2);
    type("7.5\r");
    see_value("k", 7.5, 7.5);
    type(BACKSPACE);
    see_value("k", 6, 6);
    type("HH" LEFT);
    see_value("k", 0, 0);
    screen_quit();
}

TEST(a_refused_value_says_what_is_allowed_and_is_not_lost)
{
    screen_open("--paused");
    type("0*9\r");
    see("above 0");
    see_value("M", 1, 1);
    type("\r");
    see("M = 0*9");
    type("\033[F+3\r");
    see_value("M", 3, 3);
    screen_quit();
}

TEST(an_angle_is_typed_in_degrees_and_becomes_the_start)
{
    screen_open("pendulum --paused");
    type("jjjj\r");
    see("theta = 57.3deg");
    type("90\r");
    see_value("theta", 90, 90);
    see_value("potential", 9.81, 9.81);
    type(".....r");
    see_time(0, 0);
    screen_settle();
    see_value("theta", 90, 90);
    type("z");
    see_value("potential", 0, 1e-12);
    screen_quit();
}

TEST(each_model_keeps_its_edits)
{
    screen_open("--paused");
    type("3\r\t");
    see(" pendulum  paused");
    type(SHIFT_TAB SHIFT_TAB);
    see(" jack  paused");
    type("PP");
    see("preset shake");
    type("m");
    see("Models");
    type("cart-s\r");
    see(" cart-spring  paused");
    see_value("M", 3, 3);
    screen_quit();
}

TEST(methods_take_turns)
{
    screen_open("--paused");
    type("i");
    see("s  euler");
    type("ii");
    see("s  rk4");
    type("\t");
    see("pendulum  paused  t 0.00 s  rk4");
    type("iiii");
    see("s  auto: ");
    screen_quit();
}

TEST(a_push_is_visible_whatever_the_mass)
{
    screen_open("M=500 --paused");
    type("d");
    see_value("x_dot", 1, 1);
    type("aa");
    see_value("x_dot", -1, -1);
    screen_quit();
}

TEST(charts_follow_the_selection_and_take_turns)
{
    screen_open("--paused");
    see("[deg] theta against t");
    type("k");
    see("[N] normal against t");
    type("kkkkp");
    see("x_dot against x");
    type("p");
    see("energy against t");
    see_match("kinetic.*potential.*total");
    type("p");
    see("no point yet at theta = 0");
    type("p");
    see("waiting for a second");
    type("p");
    see("chart: none");
    see_no("waiting");
    screen_open("--chart x:theta");
    see("theta against x");
    screen_quit();
}

TEST(energy_is_seen_to_be_lost)
{
    screen_open("pendulum b=5 --speed 32");
    double start = 9.81 * (1 - cos(1));
    see_value("lost", start - 0.01, start + 0.01);
    see_match("lost +━━");
    see_value("drift", -1e-9, 1e-9);
    screen_quit();
}

TEST(ghosts_show_chaos_and_then_the_drift_of_each_method)
{
    screen_open("double --ghosts 2 --nudge 1e-6 --paused --speed 16");
    see("separation against t");
    see_number("2 twin +([0-9.e-]+)", 2e-6, 2e-6);
    type(" ");
    see_number("1 twin +([0-9.e-]+)", 0.1, 100);
    type(" gr.");
    see("drift against t");
    see_time(0.01, 0.01);
    double euler = fabs(see_number("E euler +([0-9.e-]+) J", -1, 1));
    double rk4 = fabs(see_number("R rk4 +([0-9.e-]+) J", -1, 1));
    assert_true(rk4 < 1e-3 * euler);
    type("g");
    see_no("euler");
    screen_quit();
}

TEST(a_long_list_of_ghosts_scrolls)
{
    screen_open("pendulum --ghosts 9 --paused");
    see("1 twin");
    see_no("9 twin");
    type("\033[6~\033[6~");
    see_number("9 twin +([0-9.]+)", 0.009, 0.009);
    screen_quit();
}

static void assert_key_changes_picture(const char *key)
{
    screen_settle();
    const char *before = screen_text();
    type(key);
    screen_settle();
    assert_string_not_equal(screen_text(), before);
}

TEST(the_camera_arrows_and_glyphs_change_the_picture)
{
    screen_open("furuta --paused");
    assert_key_changes_picture("v" LEFT "v");
    see_value("m", 0.075, 0.075);
    assert_key_changes_picture("+");
    type("f");
    see("weight");
    type("u");
    see("glyphs: blocks");
    assert_true(screen_count_between(BLOCK_FIRST, BLOCK_LAST) > 20);
    type("u");
    see("glyphs: ascii");
    screen_settle();
    assert_int_equal(screen_count_between(0x80, 0x10ffff), 0);
    screen_quit();
}

TEST(help_and_the_equations_open_and_close)
{
    screen_open("pendulum --paused");
    type("?");
    see("start or stop recording");
    type("e");
    see("Equations of motion");
    see("sin(theta)");
    type(ESCAPE);
    see_no("Equations of motion");
    type("\033OP");
    see("Help");
    screen_quit();
}

TEST(the_command_line_shown_starts_the_same_run)
{
    Emulator *terminal = screen_open("cartpole --preset rough \"F=2*sin(t) - x'\" --paused");
    type("2\riiiy");
    see("pendula cartpole m1=2 ");
    screen_quit();
    const char *printed = strstr(text_string(&terminal->output), "\033[?1049l");
    printed = strstr(printed, "pendula cartpole");
    assert_non_null(printed);
    const char *arguments = test_format("%.*s", (int)strcspn(printed + 8, "\r\n"), printed + 8);
    assert_string_equal(shell_ok("pendula run %s --time 0.2", arguments),
                        shell_ok("pendula run cartpole --preset rough 'F=2*sin(t) - x_dot' m1=2 "
                                 "--method rk4 --time 0.2"));
}

TEST(impacts_are_counted_and_friction_is_named)
{
    screen_open("jack --speed 8");
    see_number("impacts ([0-9]+)", 2, 1e6);
    screen_open("cartpole mu_s=5 mu_k=0.1 --paused");
    see("x stuck");
    screen_open("cartpole mu_s=0.01 mu_k=0.01 x_dot=1 --paused");
    see("x sliding");
    /* Upright, the pole pulls up with m2 l w^2 = 60 N, against a weight of 12.8 N. */
    screen_open("cartpole theta=pi theta_dot=20 --paused");
    see("lifting");
    screen_quit();
}

TEST(bad_flags_and_a_missing_terminal_are_refused)
{
    assert_refused("pendula", "pendula run");
    assert_refused("pendula --fps 0", "--fps must be from");
    assert_refused("pendula --speed -1", "--speed must be from");
    assert_refused("pendula --glyphs brail", "braille");
    assert_refused("pendula --chart x:thta", "theta");
    assert_refused("pendula --ghosts 1000", "--ghosts");
    assert_refused("pendula --record new.csv", "terminal");
    assert_int_not_equal(shell("test -e new.csv").status, 0);
}

TEST(an_edit_of_a_coordinate_clears_the_trail)
{
    /* The chart is turned off, so that all the braille is the scene's. */
    screen_open("pendulum --chart-kind none");
    see_time(1, 1e3);
    type(" jjjj" RIGHT);
    screen_settle();
    const size_t with_trail = screen_count_between(0x2801, 0x28FF);
    type("t");
    screen_settle();
    assert_int_equal(screen_count_between(0x2801, 0x28FF), with_trail);
    screen_quit();
}
