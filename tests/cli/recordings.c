/* --record, verify and export, as users run them. */
#include "support/shell.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"

static void copy_fixture(void)
{
    test_write_file("old.csv", test_read_file(test_source_path("tests/fixtures/format-1.csv")));
}

TEST(a_recorded_run_verifies_and_exports_the_rows_it_printed)
{
    const char *rows = shell_ok("pendula run jack --time 2.005 --record a.csv");
    assert_contains(shell_ok("pendula verify a.csv"), "202 rows match bit for bit");
    assert_string_equal(shell_ok("sed -n 2p a.csv"), "# pendula trace 2\n");
    assert_string_equal(shell_ok("pendula export a.csv | sed 's/,[^,]*$//'"), rows);
    assert_string_equal(shell_ok("cat a.csv | pendula export -"), shell_ok("grep -v '^#' a.csv"));
}

TEST(a_trace_needs_no_model_file)
{
    const char *source =
        "param k = 1 \"a, \\b; c\"\ncoord x = 1\nkinetic x'^2/2\npotential k*x^2/2\n";
    test_write_file("mine.model", source);
    shell_ok("pendula run mine.model k=4 --output 'y=min(x, 0)' --record a.csv && rm mine.model");
    shell_ok("pendula verify a.csv");
    assert_string_equal(shell_ok("pendula export a.csv --source"), source);
}

TEST(a_mismatch_exits_1_and_names_its_row_and_column)
{
    shell_ok("pendula run pendulum --time 1 --record a.csv");
    shell_ok("sed 's/^0.5,[^,]*/0.5,7/' a.csv > b.csv");
    Outcome outcome = shell("pendula verify b.csv");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "row 51 (t = 0.5) differs in column theta: recorded 7,");

    outcome = shell("sed 's/^# fingerprint .*/# fingerprint 0/' b.csv | pendula verify -");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "in column theta at t = 0.5");
    assert_contains(outcome.out, "until t = 0.49");
}

TEST(export_lists_the_segments_of_several_models_and_takes_one)
{
    copy_fixture();
    assert_refused("pendula export old.csv", "--segment");
    assert_contains(shell("pendula export old.csv").err, "block");
    assert_refused("pendula export old.csv --segment 7", "has no segment 7; it has 6");
    assert_refused("pendula export old.csv --segment 1 -o old.csv --force", "being read");

    const char *ball = shell_ok("pendula export old.csv --segment 3");
    assert_int_equal(csv_row_count(ball), 6);
    assert_near(csv_column(ball, "y")[2], 1 - 0.8 * 0.8, 1e-12);

    const char *spring = shell_ok("pendula export old.csv --segment 1 --params");
    assert_true(csv_column(spring, "w")[1] == 1 && csv_column(spring, "w")[2] == 2);
}

TEST(a_damaged_trace_exports_nothing)
{
    shell_ok("pendula run pendulum --time 1 --record a.csv && sed '90s/.*/oops/' a.csv > b.csv");
    assert_refused("pendula export b.csv", "b.csv, line 90:");
    assert_refused("pendula verify b.csv", "b.csv, line 90:");
    assert_refused("pendula plot b.csv", "b.csv, line 90:");
    assert_refused("sed '2s/2/12/' a.csv | pendula export -", "trace format 12");
    assert_refused("pendula run pendulum --record -", "the name of a file");
    assert_refused("pendula export .", "Is a directory");
}

TEST(a_killed_run_leaves_a_trace_that_every_reader_opens)
{
    shell("pendula run double --time 1e9 --every 1 --record a.csv >/dev/null &"
          "until grep -qs '^20,' a.csv; do sleep 0.01; done; kill -9 $!; wait");
    static const char *const readers[] = {"verify", "export", "plot"};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        const Outcome outcome = shell("pendula %s a.csv", readers[i]);
        assert_int_equal(outcome.status, 0);
        assert_contains(outcome.err, "a.csv ends early");
    }
}

TEST(a_full_disk_fails_the_run_at_once)
{
    const Outcome limited =
        shell("ulimit -f 64; pendula run pendulum --time 1e9 --record a.csv > /dev/null");
    assert_int_equal(limited.status, 1);
    assert_contains(limited.err, "cannot write a.csv");
    shell_ok("pendula verify a.csv");
    assert_int_equal(shell("ulimit -f 8; pendula export a.csv -o b.csv").status, 1);
}

TEST(pandas_and_numpy_load_a_trace_as_it_is)
{
    if (shell("/usr/bin/python3 -c 'import importlib.util as u; exit(not u.find_spec(\"pandas\"))'")
            .status != 0)
        skip();
    const double x = csv_last(shell_ok("pendula run cart-spring --time 1 --record a.csv"), "x");
    const char *loaded =
        shell_ok("/usr/bin/python3 -c 'import numpy, pandas\n"
                 "a = pandas.read_csv(\"a.csv\", comment=\"#\", float_precision=\"round_trip\")\n"
                 "b = numpy.genfromtxt(\"a.csv\", delimiter=\",\", names=True)\n"
                 "print(len(a), len(b), a.x[100], b[\"x\"][100])'");
    assert_string_equal(loaded,
                        test_format("101 101 %s %s\n", number_text(x).text, number_text(x).text));
}

TEST(gnuplot_loads_a_trace_as_it_is)
{
    if (shell("command -v gnuplot").status != 0)
        skip();
    shell_ok("pendula run cart-spring --time 1 --record a.csv");
    assert_string_equal(
        shell_ok("gnuplot -e 'set datafile separator comma; set print \"-\";"
                 "stats \"a.csv\" using \"x\" nooutput; print STATS_records, STATS_max'"),
        "101 1.0\n");
}

TEST(a_german_locale_changes_no_number)
{
    /* Latin-1 compiles far faster than UTF-8. */
    if (shell("localedef -i de_DE -f ISO-8859-1 ./de_DE").status != 0)
        skip();
    const char *run = "pendula run pendulum l=0.5 --time 0.1 --record a.csv --force && cat a.csv";
    assert_string_equal(shell_ok("export LOCPATH=$PWD LC_ALL=de_DE; %s", run), shell_ok("%s", run));

    /* A program that links the library may have set the locale itself. */
    setenv("LOCPATH", test_keep(getcwd(NULL, 0)), 1);
    const bool is_german = setlocale(LC_NUMERIC, "de_DE") != NULL;
    const char *printed = test_format("%g %s %s %s", 0.5, number_text(0.5).text,
                                      number_rounded(0.5, 3).text, number_fixed(0.5, 2).text);
    double value = 0;
    const bool is_read = number_parse("0.50000000000000000000000001", &value);
    setlocale(LC_NUMERIC, "C");
    unsetenv("LOCPATH");
    assert_true(is_german && is_read && value == 0.5);
    assert_string_equal(printed, "0,5 0.5 0.5 0.50");
}

/* In a run of ten seconds, ten thousand steps as short as these would be taken for a chatter. */
TEST(a_run_of_picoseconds_verifies)
{
    test_write_file("fast.model", "coord x = 1\nkinetic x'^2/2\npotential 1e26*x^2/2\n"
                                  "force x = -1e23*sign(x)\n");
    shell_ok("pendula run fast.model --time 5e-11 --every 5e-11 --record fast.trace");
    shell_ok("pendula verify fast.trace");
}
