/* plot's expressions, axes, families and spectra. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/shell.h"

/* The chart as text, without the lines that hold names. */
static const char *drawing(const char *arguments)
{
    return shell_ok("pendula plot %s | sed '1d;$d'", arguments);
}

TEST(an_expression_is_charted_as_the_column_of_its_values)
{
    test_write_file("a.csv", "t,x,x_dot,e,Angle (deg),x-e,want\n"
                             "0,1,2,3,4,9,0\n1,2,0,1,5,1,4\n2,5,1,1,6,4,1\n");
    test_write_file("b.csv", "t,sum,scaled,root,late\n0,7,13,,1\n1,9,21,0,2\n2,32,51,2,3\n");
    assert_string_equal(drawing("a.csv \"x^2 + x' + \\$\\\"Angle (deg)\\\"\""),
                        drawing("b.csv sum"));
    assert_string_equal(drawing("a.csv '1e1*x + e'"), drawing("b.csv scaled"));
    assert_string_equal(drawing("a.csv 'sqrt(4*(x - 2)/3)'"), drawing("b.csv root"));
    assert_string_equal(drawing("a.csv 'u + 1' --column 'u=$t'"), drawing("b.csv late"));
    assert_string_equal(drawing("a.csv x-e"), drawing("a.csv '$6'"));
    assert_string_not_equal(drawing("a.csv x-e"), drawing("a.csv 'x - e'"));
    assert_refused("pendula plot a.csv 'pi*wnat'", "no column 'wnat'; did you mean 'want'?");
    assert_refused("pendula plot a.csv 'x +'", "in 'x +'");
    assert_refused("pendula plot a.csv 3", "no column '3'");
}

TEST(a_logarithmic_axis_says_what_it_leaves_out)
{
    test_write_file("a.csv", "t,x\n0,0\n1,0.01\n2,1\n3,100\n");
    const Outcome outcome = shell("pendula plot a.csv --log");
    assert_contains(outcome.out, "0.1┤");
    assert_contains(outcome.out, "10┤");
    assert_contains(outcome.err, "1 of 4 points");
    assert_refused("pendula plot a.csv '0 - x' --log", "no positive numbers");
    assert_refused("pendula plot a.csv --log --equal", "--equal");
}

/* The attribute of the SVG's label with this text; the first such is on the x axis. */
static double label_place(const char *svg, const char *text, int skipped, const char *attribute)
{
    const char *label = strstr(svg, test_format(">%s</text>", text));
    while (label && skipped-- > 0)
        label = strstr(label + 1, test_format(">%s</text>", text));
    if (!label)
        fail_with("no label %s", text);
    while (*label != '<')
        label--;
    const char *value = strstr(label, test_format(" %s=\"", attribute));
    if (!value)
        fail_with("no %s", attribute);
    return strtod(value + 4, NULL);
}

TEST(equal_axes_have_one_scale)
{
    static const char *const tables[] = {"x,y\n0,0\n1,6\n", "x,y\n0,0\n8,1\n"};
    for (size_t i = 0; i < 2; i++) {
        test_write_file("a.csv", tables[i]);
        const char *svg = shell_ok("pendula plot a.csv --equal --force -o a.svg && cat a.svg");
        assert_near(label_place(svg, "2", 0, "x") - label_place(svg, "0", 0, "x"),
                    label_place(svg, "0", 1, "y") - label_place(svg, "2", 1, "y"), 2e-3);
    }
}

TEST(runs_are_not_joined)
{
    test_write_file("apart.csv", "x,y\n0,0\n1,0\n2,0\n2,\n0,1\n1,1\n2,1\n");
    test_write_file("timed.csv", "k,t,x,y\n1,5,0,0\n1,6,1,0\n1,7,2,0\n2,5,0,1\n2,6,1,1\n2,7,2,1\n");
    shell_ok("cut -d, -f1,3,4 timed.csv > untimed.csv");
    assert_string_equal(drawing("timed.csv y --x x"), drawing("apart.csv"));
    assert_string_equal(drawing("untimed.csv y --x x"), drawing("apart.csv"));
    test_write_file("line.csv", "x,y\n0,0\n1,1\n2,2\n3,3\n");
    test_write_file("held.csv", "u,x,y\n1,0,0\n1,1,1\n2,2,2\n2,3,3\n");
    assert_string_equal(drawing("held.csv y --x x"), drawing("line.csv"));
}

TEST(a_family_has_a_curve_for_each_value)
{
    test_write_file("long.csv", "w,b,y\n0,2,1\n0,1,0\n1,2,4\n1,1,2\n2,2,3\n2,1,1\n");
    test_write_file("wide.csv", "w,y1,y2\n0,0,1\n1,2,4\n2,1,3\n");
    assert_string_equal(drawing("long.csv --by b"), drawing("wide.csv"));
    assert_string_equal(drawing("long.csv y"), drawing("wide.csv"));
    assert_contains(shell_ok("pendula plot long.csv --by b"), "* b = 1  o b = 2");
    shell_ok("pendula sweep pendulum --over theta=0.1:2:20 --time 0.1 --trajectories > runs.csv");
    assert_contains(shell_ok("pendula plot runs.csv --by theta_start"), "from 0.1 to 2");
    assert_contains(shell_ok("pendula plot runs.csv --by theta_start -o a.svg && cat a.svg"),
                    ">theta_start</text>");
    assert_refused("seq 600 | pendula plot - '$1' --by '$1'", "more than 512 values");
}

static void assert_peak(const char *csv, const char *column, double frequency, double amplitude)
{
    const double *amplitudes = csv_column(csv, column);
    size_t peak = 0;
    for (size_t k = 0, count = csv_row_count(csv); k < count; k++)
        peak = amplitudes[k] > amplitudes[peak] ? k : peak;
    assert_near(csv_column(csv, "frequency")[peak], frequency, 0.005);
    assert_near(amplitudes[peak] / amplitude, 1, 0.003);
}

TEST(from_leaves_a_transient_out_of_a_spectrum)
{
    shell_ok("awk 'BEGIN { print \"Time (ms),a\"; for (i = 0; i < 400; i++) print 100*i \",\" "
             "(i < 200 ? 9*sin(0.2*3.14159265*3*i) : 2*sin(0.2*3.14159265*i)) }' > a.csv");
    assert_peak(shell_ok("pendula plot a.csv --from 20 --spectrum --csv"), "a", 1, 2);
    assert_refused("pendula plot a.csv --from 50", "after --from");
    assert_refused("cut -d, -f2 a.csv | pendula plot - --from 1", "needs a column t");
}

TEST(a_spectrum_is_in_hertz_and_in_the_column_s_own_unit)
{
    shell_ok("awk 'BEGIN { print \"Time (ms),a,b\"; for (i = 0; i < 200; i++) print 500 + 100*i "
             "\",\" 7 + 3*sin(0.2*3.14159265*1.234*i) \",\" cos(0.2*3.14159265*0.5*i) }' > a.csv");
    const char *csv = shell_ok("pendula plot a.csv --spectrum --csv");
    assert_peak(csv, "a", 1.234, 3);
    assert_peak(csv, "b", 0.5, 1);
    assert_near(csv_last(csv, "frequency"), 5, 1e-12);
    assert_peak(shell_ok("pendula plot a.csv 2*b --x '$0/20' --spectrum --csv"), "2*b", 1, 2);
    assert_contains(shell_ok("pendula plot a.csv a --spectrum --log"), "frequency [Hz]");
    assert_refused("pendula plot a.csv --csv", "needs --spectrum");
    assert_refused("cut -d, -f2,3 a.csv | pendula plot - --spectrum", "no column t or time");
    assert_refused("pendula sweep pendulum --over l=1,2 --time 1 --trajectories | "
                   "pendula plot - --spectrum",
                   "--by");
}

#ifdef HAVE_LIBPNG
TEST(charts_are_saved_as_png)
{
    assert_string_equal(shell_ok("printf 't,x\\n0,1\\n1,2\\n' | pendula plot - -o a.png && "
                                 "head -c 4 a.png | tail -c 3"),
                        "PNG");
}
#endif
