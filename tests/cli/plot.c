#include "support/shell.h"

#include <string.h>

#include "base/utf8.h"

#define BRAILLE_START "\xE2\xA0"

TEST(a_trace_is_charted_in_braille_with_axes_and_a_legend)
{
    shell_ok("pendula run cart-spring --record a.csv");
    const char *chart = shell_ok("COLUMNS=60 LINES=16 pendula plot a.csv");
    assert_contains(chart, BRAILLE_START);
    assert_contains(chart, "theta");
    assert_contains(chart, "t [s]");
    assert_null(strstr(chart, "energy"));
    assert_null(strchr(chart, '\x1B'));
    assert_true(utf8_count(chart) <= (size_t)61 * 15);
    assert_contains(shell_ok("pendula plot a.csv --x theta"), "theta_dot [rad/s]");
    assert_null(strstr(shell_ok("pendula plot a.csv --glyphs ascii"), "\xE2"));
}

TEST(a_pipe_and_a_spreadsheet_s_file_give_the_same_chart)
{
    const char *chart = shell_ok("pendula run double --time 3 | tee a.csv | pendula plot - theta2");
    assert_string_equal(shell_ok("(echo 'My run'; tr ,. ';,' < a.csv) | pendula plot - Theta2"),
                        chart);
    assert_string_not_equal(shell_ok("pendula plot a.csv theta2 --points"), chart);
}

TEST(the_x_axis_is_time_unless_that_is_a_result)
{
    assert_contains(shell_ok("printf 'y,time\\n5,0\\n6,1\\n' | pendula plot - | tail -n 1"),
                    "time");
    assert_contains(shell_ok("printf 'k,t\\n5,3\\n6,1\\n' | pendula plot - | tail -n 1"), "k");
    assert_contains(shell_ok("printf '5\\n6\\n' | pendula plot - | tail -n 1"), "row");
    assert_refused("printf 't,x,y\\n?,1,2\\n1,2,3\\n' | pendula plot -",
                   "'?' in column t is not a number; --x");
}

TEST(a_column_that_is_left_out_is_named)
{
    const Outcome outcome = shell("printf 't,x,y\\n0,1..5,2\\n1,2,3\\n' | pendula plot -");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "'1..5' in column x");
    assert_contains(outcome.err, "left out");
}

TEST(thinning_keeps_one_peak_in_many_rows)
{
    shell_ok("awk 'BEGIN { print \"t,y\"; for (i = 0; i < 200000; i++) "
             "print i \",\" (i == 123457 ? 600 : i %% 2) }' > a.csv");
    assert_contains(shell_ok("pendula plot a.csv"), "600");
}

TEST(wrapped_angles_stay_within_a_turn)
{
    test_write_file("a.csv", "t,a\n0,0\n1,700\n2,703\n3,707\n");
    assert_contains(shell_ok("pendula plot a.csv"), "600");
    assert_null(strstr(shell_ok("pendula plot a.csv --wrap a"), "00"));
    assert_refused("pendula plot a.csv --x a a --wrap t", "not charted");
}

TEST(names_stay_text_in_the_svg)
{
    test_write_file("a.csv", "time (s),a<b&c,d\n0,1,2\n1,2,1\n");
    assert_string_equal(shell_ok("pendula plot a.csv --title Trial -o a.svg"), "");
    const char *svg = test_read_file("a.svg");
    assert_contains(svg, "a&lt;b&amp;c</text>");
    assert_contains(svg, "time (s)</text>");
    assert_contains(svg, "Trial</text>");
    assert_refused("pendula plot a.csv -o a.svg", "--force");
    assert_refused("pendula plot a.csv -o a.pdf", ".svg");
}

TEST(what_cannot_be_charted_is_refused_by_name)
{
    test_write_file("a.csv", "t,theta,v,v,note\n0,1,2,3,ok\n1,oops,2,3,ok\n");
    assert_refused("pendula plot a.csv thta", "did you mean 'theta'?");
    assert_refused("pendula plot a.csv v", "2 columns named 'v'");
    assert_refused("pendula plot a.csv theta -o a.svg", "line 3: 'oops' in column theta");
    assert_int_not_equal(shell("test -e a.svg").status, 0);
    assert_refused("pendula plot missing.csv", "cannot read missing.csv");
    assert_refused("echo t,x | pendula plot -", "no numbers to chart");
    assert_refused("pendula plot a.csv --segment 1", "needs a trace");
    assert_refused(
        test_format("pendula plot '%s'", test_source_path("tests/fixtures/format-1.csv")),
        "--segment");
}
