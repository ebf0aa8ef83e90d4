#include <math.h>

#include "base/array.h"
#include "support/shell.h"

#define SWEEP "pendula sweep pendulum --time 0 --columns t "

TEST(sweep_takes_lists_in_the_order_given)
{
    assert_string_equal(shell_ok(SWEEP "--over 'm=5, max(1,2),l' --over b=0:1:2 --over g=3"),
                        "m,b,g,t\n5,0,3,0\n5,1,3,0\n2,0,3,0\n2,1,3,0\n1,0,3,0\n1,1,3,0\n");
    assert_string_equal(shell_ok(SWEEP "--over 'm=min(1,2):max(1,2):2'"), "m,t\n1,0\n2,0\n");
}

/* Each bound is four standard errors. */
TEST(sweep_draws_are_independent_and_have_their_distributions)
{
    enum { COUNT = 4000 };
    const char *csv = shell_ok(SWEEP "--method rk4 --over 'theta=normal(1,0.1)' "
                                     "--over 'l=uniform(2,5):4000' --over 'm=uniform(2,5)'");
    const double *theta = csv_column(csv, "theta_start"), *l = csv_column(csv, "l");
    const double *m = csv_column(csv, "m"), bound = 4 / sqrt(COUNT);
    assert_int_equal(csv_row_count(csv), COUNT);
    double mean = 0, variance = 0, within_sigma = 0, low_third = 0, correlation = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const double z = (theta[i] - 1) / 0.1;
        assert_true(l[i] >= 2 && l[i] <= 5);
        mean += z / COUNT;
        variance += z * z / COUNT;
        within_sigma += (fabs(z) < 1) / (double)COUNT;
        low_third += (l[i] < 3) / (double)COUNT;
        correlation += (l[i] - 3.5) * (m[i] - 3.5) / 0.75 / COUNT;
    }
    assert_near(mean, 0, bound);
    assert_near(variance, 1, sqrt(2) * bound);
    assert_near(within_sigma, erf(sqrt(0.5)), bound / 2);
    assert_near(low_third, 1.0 / 3, bound / 2);
    assert_near(correlation, 0, bound);
}

TEST(sweep_draws_depend_on_the_seed_and_not_on_threads_or_shards)
{
    const char *command = "pendula sweep pendulum --over 'l=normal(1,0.1):7' --over b=0,1 "
                          "--over 'theta=uniform(0,3):7' --time 0.5";
    const char *whole = shell_ok("%s --seed 4 --threads 1", command);
    assert_int_equal(csv_row_count(whole), 14);
    assert_string_equal(
        whole, shell_ok("for k in 1 2 3; do %s --seed 4 --threads 3 --shard $k/3; done", command));
    const double *l = csv_column(whole, "l"), *theta = csv_column(whole, "theta_start");
    assert_true(l[0] == l[1] && theta[0] == theta[1] && l[1] != l[2] && theta[1] != theta[2]);
    assert_true(csv_column(shell_ok("%s --seed 5", command), "l")[0] != l[0]);
    assert_true(csv_column(shell_ok(SWEEP "--seed 4 --over 'l=normal(1,0.1):2'"), "l")[1] == l[2]);
}

TEST(sweep_counts_draws_that_are_out_of_bounds_as_failed_points)
{
    const Outcome outcome = shell(SWEEP "--over 'l=normal(0.1,1):40'");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "of 40 points");
}

TEST(sweep_refuses_bad_lists_and_draws)
{
    static const char *const cases[][2] = {
        {"m=1,,2", "value 2 of the list"},
        {"m=1,-1,2", "above 0"},
        {"m=1,2:3", "a list, as in"},
        {"'m=gauss(1,2):3'", "normal(1,0.1):500"},
        {"'m=normal(1):3'", "normal(MEAN,SIGMA):COUNT"},
        {"'m=uniform(:3'", "uniform(LOW,HIGH):COUNT"},
        {"'m=normal(1,-1):3'", "negative"},
        {"'m=normal(-1,1):3'", "above 0"},
        {"'m=uniform(2,1):3'", "lower end first"},
        {"'m=uniform(1,2)'", "how many"},
        {"'m=uniform(1,2):0'", "whole number"},
        {"'m=uniform(1,2):3' --over 'l=uniform(1,2):4'", "share their count"},
        {"m=1,2,5 --over l=1:2:3 --map t", "evenly spaced"},
        {"m=1,2 --seed -1", "--seed must be a whole number"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_refused(test_format(SWEEP "--over %s", cases[i][0]), cases[i][1]);
}
