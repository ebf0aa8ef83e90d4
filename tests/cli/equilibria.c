/* pendula equilibria and linearize --near, against closed forms. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "support/linear.h"

#define G 9.81

/* The rows must have these stabilities, in order. The test is skipped without LAPACKE. */
static const char *list(const char *arguments, const char *stabilities)
{
    static bool has_lapacke;
    if (!has_lapacke)
        has_lapacke = analyse("linearize pendulum") != NULL;
    const char *csv = shell_ok("pendula equilibria %s --csv", arguments), *found = "";
    for (const char *row = strchr(csv, '\n') + 1; *row; row = strchr(row, '\n') + 1) {
        const char *word = row + strcspn(row, "alnsu");
        found = test_format("%s%s%.*s", found, *found ? "," : "", (int)strcspn(word, ","), word);
    }
    if (strcmp(found, stabilities) != 0)
        fail_with("%s: expected %s in\n%s", arguments, stabilities, csv);
    return csv;
}

/* The numbers of a column, which stands at `place` in rows that also hold words. */
static double cell(const char *csv, size_t row, size_t place)
{
    for (size_t k = 0; k <= row; k++)
        csv = strchr(csv, '\n') + 1;
    for (size_t k = 0; k < place; k++)
        csv = strchr(csv, ',') + 1;
    double value = NAN;
    number_scan(csv, strlen(csv), &value);
    return value;
}

static const char *list_well(const char *potential, const char *options, const char *stabilities)
{
    test_write_file("well.model",
                    test_format("coord x = 0\nkinetic x'^2/2\npotential %s\n", potential));
    return list(test_format("well.model %s", options), stabilities);
}

TEST(equilibria_of_the_double_pendulum_have_each_arm_up_or_down)
{
    const char *csv = list("double", "stable,unstable,unstable,unstable");
    assert_contains(csv, "index,theta1,theta2,energy,stability,family,frequency1,frequency2\n");
    for (size_t k = 0; k < 4; k++) {
        assert_near(cell(csv, k, 1), k > 1 ? NUMBER_PI : 0, 0);
        assert_near(cell(csv, k, 2), k % 2 ? NUMBER_PI : 0, 0);
        assert_near(cell(csv, k, 3), 2 * G * (double)k, 1e-14);
    }
    assert_near(cell(csv, 0, 6), sqrt(G * (2 - sqrt(2))), 1e-13);
    assert_near(cell(csv, 0, 7), sqrt(G * (2 + sqrt(2))), 1e-13);
}

TEST(equilibria_show_the_outputs_that_are_asked_for)
{
    const char *csv = list("pendulum l=2 --output 'y=-l*cos(theta)'", "stable,unstable");
    assert_contains(csv, "index,theta,energy,y,stability,");
    assert_near(cell(csv, 0, 3), -2, 1e-15);
    assert_near(cell(csv, 1, 3), 2, 1e-15);
}

TEST(equilibria_of_the_hoop_part_at_its_critical_speed)
{
    list("hoop w=3", "asymptotically stable,unstable");
    assert_near(cell(list("hoop 'w=sqrt(g/r)'", "stable,unstable"), 0, 1), 0, 0);
    const char *csv = list("hoop b=0 'w=sqrt(g/r/cos(1e-3))'", "stable,stable,unstable,unstable");
    assert_near(fabs(cell(csv, 0, 1)), 1e-3, 1e-11);
    assert_near(cell(csv, 0, 5), sqrt(G / cos(1e-3)) * sin(1e-3), 1e-10);
}

TEST(equilibria_without_stiffness_are_single_and_judged)
{
    assert_near(cell(list_well("(x - 1.2345678)^4", "", "stable"), 0, 1), 1.2345678, 1e-12);
    list_well("x^3", "", "unstable");
    list_well("abs(x)", "", "stable");
    assert_near(cell(list_well("max(abs(x) - 1, 0)^2", "", "neutral"), 0, 4), 1, 0);
}

TEST(equilibria_are_not_where_the_forces_only_fade)
{
    list_well("-exp(-x^2)", "", "stable");
    list_well("x - sqrt(1 + x^2)", "", "");
}

TEST(equilibria_do_not_depend_on_the_units)
{
    static const double lengths[] = {1e-15, 1e13};
    for (size_t k = 0; k < ARRAY_LENGTH(lengths); k++) {
        const double a = lengths[k];
        const char *csv = list_well(test_format("1e-20*((x/%g)^4/4 - (x/%g)^2/2)", a, a), "",
                                    "stable,stable,unstable");
        assert_near(cell(csv, 1, 1) / a, 1, 1e-14);
        assert_near(cell(csv, 1, 5) * a / 1e-10, sqrt(2), 1e-13);
    }
}

TEST(equilibria_keep_within_limits_and_say_when_there_may_be_more)
{
    const char *csv = list_well("cos(x)", "--limit x=0:7", "stable,unstable,unstable");
    assert_near(cell(csv, 2, 1), 2 * NUMBER_PI, 1e-14);
    assert_contains(shell("pendula equilibria well.model").err, "may be incomplete");
    assert_near(cell(list("pendulum --limit theta=-4:-1", "unstable"), 0, 1), -NUMBER_PI, 1e-15);
    assert_refused("pendula equilibria pendulum --limit tau=0:1", "not tau");
}

TEST(equilibria_that_form_a_family_take_one_row)
{
    test_write_file("hat.model", "coord x = 0.3\ncoord y = 0.4\nkinetic (x'^2 + y'^2)/2\n"
                                 "potential (x^2 + y^2 - 1)^2\n");
    const char *csv = list("hat.model", "neutral,unstable");
    assert_near(cell(csv, 0, 1), 0.6, 1e-7);
    assert_near(cell(csv, 0, 5), 1, 0);
    assert_near(cell(csv, 0, 6), sqrt(8), 1e-12);
    assert_near(cell(list("cartpole x=2", "neutral,unstable"), 1, 1), 2, 0);
    assert_near(cell(list("spherical", "stable,unstable"), 0, 6), sqrt(G / 0.8), 1e-13);
    assert_near(entry(analyse("linearize hat.model --near x=-0.8 --csv"), "goal,x,"), -0.8, 1e-7);
}

TEST(equilibria_in_parallel_families_stay_apart)
{
    test_write_file("pair.model", "coord a = 0.2\ncoord b = 1\nkinetic (a'^2 + b'^2)/2\n"
                                  "potential ((a - b)^2 - 1)^2\n");
    assert_near(cell(list("pair.model", "neutral,neutral,unstable"), 0, 6), 4, 1e-13);
    assert_string_equal(shell("pendula equilibria pair.model").err, "");
}

/* Three wells, the summit between them, and three saddles close about it. */
TEST(equilibria_in_a_tight_cluster_are_all_found)
{
    assert_int_equal(csv_row_count(shell_ok("pendula equilibria magnetic x=0 y=0.96 --csv")), 7);
}

TEST(equilibria_honour_constraints_and_contacts)
{
    const char *bob = "coord x = 0.6\ncoord y = 0.8\nkinetic (x'^2 + y'^2)/2\npotential 9.81*y\n";
    test_write_file("rod.model", test_format("%sconstraint x^2 + y^2 = 1\n", bob));
    assert_near(cell(list("rod.model", "stable,unstable"), 0, 6), sqrt(G), 1e-13);
    test_write_file("string.model", test_format("%scontact x^2 + y^2 <= 1\n", bob));
    assert_near(cell(list("string.model", "stable"), 0, 6), sqrt(G), 1e-13);
    test_write_file("dome.model", test_format("%scontact x^2 + y^2 >= 1\ncontact y >= 0\n", bob));
    assert_near(cell(list("dome.model", "neutral,neutral,unstable"), 2, 2), 1, 1e-15);
    list("four-bar", "stable,unstable,stable,unstable");
    assert_contains(shell("pendula equilibria cartpole mu_k=0.1").err, "friction is left out");
}

TEST(equilibria_on_a_summit_may_be_held_by_gyroscopic_forces_until_damped)
{
    test_write_file("gyro.model", "param B = 3\nparam c = 0\ncoord x = 0\ncoord y = 0\n"
                                  "lagrangian (x'^2 + y'^2 + B*(x*y' - y*x') + x^2 + y^2)/2\n"
                                  "dissipation c*(x'^2 + y'^2)\n");
    assert_near(cell(list("gyro.model", "linearly stable"), 0, 6), (3 - sqrt(5)) / 2, 1e-13);
    list("gyro.model B=1.9", "unstable");
    list("gyro.model c=0.01", "unstable");
    test_write_file("pump.model", "coord x = 0\nkinetic x'^2/2\npotential x^2\nforce x = x'^3\n");
    list("pump.model", "linearly stable");
}

TEST(equilibria_of_first_order_states_and_of_driven_models)
{
    const char *csv = list("lorenz", "unstable,unstable,unstable");
    assert_near(cell(csv, 2, 1), sqrt(72), 1e-14);
    assert_near(cell(csv, 2, 3), 27, 1e-14);
    list("kapitza", "undecided,undecided");
    list_well("(x - sin(t))^2", "", "");
    assert_contains(shell("pendula equilibria well.model").err, "one instant only");
}

TEST(equilibria_are_judged_by_the_potential_in_any_build)
{
    assert_contains(shell_ok("pendula equilibria pendulum --csv"), "1,0,0,stable,0");
    assert_contains(shell_ok("pendula equilibria pendulum --csv"), ",unstable,0");
}

TEST(equilibria_serve_linearize_and_its_refusals)
{
    test_write_file("well.model", "coord x = 0\nkinetic x'^2/2\npotential x^4/4 - 2*x^2\n");
    const char *csv = analyse("linearize well.model --near x=-1.1 --csv");
    assert_near(entry(csv, "goal,x,"), -2, 1e-15);
    assert_near(entry(csv, "rank,,"), 0, 0);
    assert_near(entry(analyse("linearize well.model --near x=-0.9 --csv"), "goal,x,"), 0, 0);
    assert_near(entry(analyse("linearize pendulum --near theta=-3 --csv"), "goal,theta,"),
                -NUMBER_PI, 1e-15);
    const char *report = analyse("linearize well.model --near x=3");
    assert_true(strstr(report, "mode shapes") < strstr(report, "Eigenvalues"));
    assert_null(strstr(report, "controllable"));
    assert_refused("pendula linearize well.model --goal x=1.5", "rests at --goal x=2");
    assert_refused("pendula run cartpole --control balance --goal theta=3", "theta=3.141593");
    assert_contains(shell_ok("pendula --complete linearize cartpole --near x=1,th"), "x=1,theta=");
    assert_refused("pendula linearize well.model --goal x=0 --near x=0", "not both");
    assert_refused("pendula linearize well.model --near x_dot=1", "x_dot is 0");
}
