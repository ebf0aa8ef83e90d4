/* pendula fit: its report, its files and its messages. */
#include <math.h>
#include <string.h>

#include "support/shell.h"

/* Rounding to hundredths stands in for an instrument's noise. */
static void record(const char *run, const char *columns)
{
    shell_ok("pendula run %s --columns t,%s | awk -F, -v OFS=, "
             "'NR > 1 { for (i = 2; i <= NF; i++) $i = sprintf(\"%%.2f\", $i) } 1' > d.csv",
             run, columns);
}

static void record_swing(void)
{
    record("pendulum l=0.4 b=0.1 --time 8 --every 0.04", "theta");
}

static void assert_values(const char *csv, const double *truths, size_t count, double within)
{
    assert_int_equal(csv_row_count(csv), count);
    for (size_t j = 0; j < count; j++)
        assert_near(csv_column(csv, "value")[j] / truths[j], 1, within);
}

TEST(fit_finds_a_chaotic_pendulum_from_wrapped_angles_and_a_poor_guess)
{
    shell_ok("pendula run double l1=0.3 l2=0.22 m2=0.6 theta1=2.6 theta2=2.9 --time 6 "
             "--output 'a=wrap(theta1)' --output 'b=wrap(theta2)' --columns t,a,b > d.csv");
    assert_values(shell_ok("pendula fit double m2=3 --data d.csv --column 'theta1=$a' "
                           "--column 'theta2=$b' --fit l1,l2,m2 --csv"),
                  (double[]){0.3, 0.22, 0.6}, 3, 1e-5);
}

TEST(fit_finds_a_sensors_zero_half_a_turn_away)
{
    const char *model = "pendulum --param zero=0 --output reading=theta+zero";
    record(test_format("%s l=0.2 zero=3.14 --time 8 --every 0.02", model), "reading");
    assert_values(shell_ok("pendula fit %s --data d.csv --fit l,zero --csv", model),
                  (double[]){0.2, 3.14}, 2, 1e-3);
}

TEST(fit_takes_all_that_run_prints)
{
    shell_ok("pendula run pendulum l=0.4 b=0.1 --time 3 --every 0.05 > d.csv");
    assert_values(shell_ok("pendula fit pendulum --data d.csv --fit l,b --csv"),
                  (double[]){0.4, 0.1}, 2, 1e-6);
    assert_refused("pendula fit pendulum --data d.csv --column 'work=$work' --fit l",
                   "work cannot be fitted");
}

TEST(fit_takes_a_column_that_only_rounding_moves_as_constant)
{
    shell_ok("pendula run pendulum l=0.4 --time 3 --every 0.05 --columns t,theta,energy > d.csv");
    const Outcome fit = shell("pendula fit pendulum --data d.csv --fit l --csv");
    assert_values(fit.out, (double[]){0.4}, 1, 1e-6);
    assert_null(strstr(fit.err, "poor"));
}

TEST(fit_needs_only_an_accelerometer)
{
    const char *model = "pendulum --output \"a=l*theta'^2+g*cos(theta)\"";
    record(test_format("%s l=0.4 b=0.1 --time 8 --every 0.02", model), "a");
    assert_values(shell_ok("pendula fit %s --data d.csv --fit l,b --csv", model),
                  (double[]){0.4, 0.1}, 2, 1e-3);
}

TEST(fit_follows_a_constraint_from_one_of_its_coordinates)
{
    test_write_file("m.model", "param l = 1, above = 0\ncoord x = 0.6*l\ncoord y = -0.8*l\n"
                               "kinetic (x'^2 + y'^2)/2\npotential 9.81*y\n"
                               "constraint x^2 + y^2 = l^2\n");
    record("m.model l=2.5 --time 10 --every 0.05", "x");
    assert_values(shell_ok("pendula fit m.model --data d.csv --fit l --csv"), (double[]){2.5}, 1,
                  1e-3);
}

/* A force that is held at +1 and -1 by turns moves a unit mass along parabolas. */
TEST(fit_says_when_an_input_was_held)
{
    test_write_file("m.model", "param m = 3, above = 0\ncoord x = 0\ninput F = 0\n"
                               "kinetic m*x'^2/2\nforce x = F\n");
    shell_ok("awk 'BEGIN { print \"t,F,x\"; for (i = 0; i < 120; i++) { F = i %% 12 < 3 || i %% 12 "
             "> 8 ? 1 : -1; "
             "printf \"%%g,%%g,%%.4f\\n\", i/10, F, x; x += v/10 + F/200; v += F/10 } }' > d.csv");
    const Outcome held = shell("pendula fit m.model --data d.csv --fit m --hold F --csv");
    assert_values(held.out, (double[]){1}, 1, 1e-4);
    assert_null(strstr(held.err, "--hold"));
    assert_contains(shell("pendula fit m.model --data d.csv --fit m").err, "add --hold F");
}

TEST(the_settings_of_a_fit_run_the_measured_motion_again)
{
    record_swing();
    const char *report = shell_ok("pendula fit pendulum --data d.csv --fit l,b | tee report");
    assert_contains(report, "1/s");
    assert_contains(report, "Fitted as one run of 8 s.");
    const char *run = shell_ok("pendula run pendulum --time 8 $(sed -n 's/^S[a-z]*: //p' report)");
    assert_near(csv_last(run, "theta"), csv_last(test_read_file("d.csv"), "theta"), 0.006);
}

TEST(fit_saves_the_data_the_fit_and_the_residual)
{
    record_swing();
    shell_ok("awk -F, -v OFS=, 'NR == 50 { $2 = 2 } 1' d.csv > wild.csv");
    const Outcome outcome = shell("pendula fit pendulum --data wild.csv --fit l,b --csv -o c.csv");
    assert_contains(outcome.err, "set aside 1 wild row of theta");
    const char *csv = test_read_file("c.csv");
    const double *truth = csv_column(test_read_file("d.csv"), "theta");
    const double *data = csv_column(csv, "theta"), *fitted = csv_column(csv, "theta_fit");
    const double *residual = csv_column(csv, "theta_residual"),
                 *wild = csv_column(csv, "theta_wild");
    assert_int_equal(csv_row_count(csv), 201);
    for (size_t row = 0; row < 201; row++) {
        assert_near(fitted[row], truth[row], 0.007);
        assert_near(residual[row], data[row] - fitted[row], 1e-12);
        assert_true(wild[row] == (row == 48));
    }
    shell_ok("pendula fit pendulum --data d.csv --data wild.csv --fit l,b -o c.svg");
    assert_contains(test_read_file("c.svg"), "theta residual 2");
}

TEST(fit_names_what_the_data_do_not_determine)
{
    record_swing();
    const Outcome both = shell("pendula fit pendulum --data d.csv --fit g,b,l,m --csv");
    assert_contains(both.err, "cannot separate g and l");
    assert_contains(both.err, "m has no effect");
    const double *values = csv_column(both.out, "value"), *errors = csv_column(both.out, "error");
    assert_near(values[0] / values[2], 9.81 / 0.4, 1e-3);
    assert_true(isnan(errors[0]) && errors[1] < 0.001 && isnan(errors[2]) && isnan(errors[3]));
    assert_refused("pendula fit pendulum l=0.4 b=0.1 --data d.csv --fit m", "m has no effect");
    test_write_file("m.model", "param k = 1\nparam w = 3\ncoord x = 1\nkinetic x'^2/2\n"
                               "potential w^2*x^2/2\noutput volts = k*x\n");
    record("m.model --every 0.05", "volts");
    assert_contains(shell("pendula fit m.model --data d.csv --fit k,w").err,
                    "cannot separate k from the start state");
}

TEST(a_poor_fit_is_called_poor)
{
    record_swing();
    assert_null(strstr(shell("pendula fit pendulum --data d.csv --fit l,b").err, "poor"));
    assert_contains(shell("pendula fit pendulum l=0.6 --data d.csv --fit b").err,
                    "the fit is poor");
    assert_contains(
        shell("pendula fit pendulum --data d.csv --time 3 --column 'theta=$2/1deg' --fit l").err,
        "if theta is in degrees");
    shell_ok("awk -F, -v OFS=, 'NR > 1 && $1 > 3 && $1 < 3.7 { $2 = 2 } 1' d.csv > stuck.csv");
    assert_contains(shell("pendula fit pendulum --data stuck.csv --fit l,b").err,
                    "poor from t = 3.04 to 3.");
}

TEST(fit_says_what_to_do_about_bad_input)
{
    record_swing();
    assert_refused("pendula fit pendulum --fit l", "needs --data");
    assert_refused("pendula fit pendulum --data d.csv", "pendulum has m, l, b, g");
    assert_refused("pendula fit pendulum --data d.csv --fit length", "length");
    assert_refused("pendula fit pendulum --data d.csv --fit theta", "always estimated");
    assert_refused("pendula fit pendulum --data d.csv --fit tau", "is an input");
    assert_refused("pendula fit pendulum --data d.csv --fit l --time 0.1", "too few rows");
    assert_refused("pendula fit pendulum --data d.csv --fit l --column 'tau=$2'", "only inputs");
    assert_refused("pendula fit pendulum --data d.csv --fit l --column 'theta=0*$2'",
                   "nothing moves");
    assert_refused("pendula fit pendulum --data d.csv --fit l --column 'work=$2'", "work");
}
