/* pendula plan, and run --follow. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "config.h"
#include "support/shell.h"

#define KELLY "cartpole theta=0 --to x=1,theta=pi --limit x=-2:2"

static void need_solvers(void)
{
#ifndef HAVE_IPOPT
    assert_contains(shell("pendula plan pendulum --time 1").err, "coinor-libipopt-dev");
    skip();
#endif
#ifndef HAVE_LAPACKE
    skip();
#endif
}

static const char *plan(const char *arguments)
{
    need_solvers();
    shell_ok("pendula plan %s -o plan.csv --force", arguments);
    return test_read_file("plan.csv");
}

static double largest(const char *csv, const char *name)
{
    const double *values = csv_column(csv, name);
    double size = 0;
    for (size_t row = csv_row_count(csv); row-- > 0;)
        size = fmax(size, fabs(values[row]));
    return size;
}

static void write_free_mass(void)
{
    test_write_file("mass.model", "coord x = 0\ninput F = 0, limit = 0.1\ninput load = 0\n"
                                  "kinetic x'^2/2\nforce x = F + load\n");
}

TEST(a_free_mass_moves_on_a_cubic_whatever_ipopt_opt_says)
{
    need_solvers();
    write_free_mass();
    test_write_file("ipopt.opt", "print_level 5\nmax_iter 0\n");
    Outcome outcome = shell("pendula plan mass.model --inputs F --to x=1 --time 1 --every 0.07");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "cost 12,");
    const char *csv = outcome.out;
    assert_true(strncmp(csv, "t,x,x_dot,F,load,kinetic,potential,energy,work,cost\n", 52) == 0);
    assert_contains(csv, "\n0.21,");
    assert_int_equal(csv_row_count(csv), 16);
    for (size_t row = 0; row < 16; row++) {
        double t = csv_column(csv, "t")[row];
        assert_near(csv_column(csv, "x")[row], t * t * (3 - 2 * t), 1e-8);
        assert_near(csv_column(csv, "F")[row], 6 - 12 * t, 1e-7);
        assert_near(csv_column(csv, "cost")[row], 6 - pow(6 - 12 * t, 3) / 36, 1e-7);
        assert_near(csv_column(csv, "work")[row], csv_column(csv, "energy")[row], 1e-7);
    }
}

TEST(a_plan_keeps_to_its_limits_and_allows_for_set_inputs)
{
    write_free_mass();
    /* With the speed capped at v, the cost is 8 v^2 / (3 T), for ramps of T = 1.5 (1 - 1/v). */
    const char *csv = plan("mass.model --inputs F --to x=1 --time 1 --limit x_dot=:1.25");
    assert_true(largest(csv, "x_dot") <= 1.25);
    assert_near(csv_last(csv, "cost"), 8 * 1.25 * 1.25 / (3 * 0.3), 1e-3);
    csv = plan("mass.model 'load=6 - 12*t' --inputs F --to x=1 --time 1");
    assert_near(largest(csv, "F"), 0, 1e-6);
}

TEST(the_cartpole_plan_beats_the_usual_minimum_and_survives_a_wrong_mass)
{
    const char *csv = plan(KELLY " --time 2 --limit F=-20:20");
    assert_near(csv_last(csv, "cost"), 57.9448, 2e-5); /* CasADi with Ipopt, best of 60 starts */
    assert_near(csv_last(csv, "theta"), NUMBER_PI, 0);
    assert_true(largest(csv, "F") > 5);

    const char *followed = shell_ok("pendula run cartpole --follow plan.csv --time 2");
    const double *planned = csv_column(csv, "theta"), *actual = csv_column(followed, "theta");
    for (size_t row = 0; row <= 200; row++)
        assert_near(actual[row], planned[row], 1e-3);
    for (int sign = -1; sign <= 1; sign += 2) {
        followed = shell_ok("pendula run cartpole theta=0 'm2=0.3 + %d*0.03' --follow plan.csv "
                            "--limit F=-20:20 --limit x=-2:2 --from 10",
                            sign);
        assert_near(csv_last(followed, "theta"), NUMBER_PI, 1e-3);
        assert_near(csv_last(followed, "x"), 1, 1e-2);
    }
    shell_ok("pendula run cartpole --follow plan.csv --time 3 --record run.csv && rm plan.csv && "
             "pendula verify run.csv");
}

TEST(plans_swing_up_the_furuta_pendulum_and_the_acrobot)
{
    plan("furuta theta2=0 --time 1");
    const char *csv = shell_ok("pendula run furuta --follow plan.csv --time 5 --from 5");
    assert_near(csv_last(csv, "theta2"), NUMBER_PI, 1e-3);

    csv = plan("double theta1=0 theta2=0 --to theta1=pi,theta2=pi --inputs tau2 --time 3");
    /* SciPy's DOP853 confirms a motion of cost 90.77 that whirls the elbow. Without that it is 142.
     */
    assert_true(csv_last(csv, "cost") < 90.8);
    csv = shell_ok("pendula run double --follow plan.csv --time 6");
    assert_near(csv_last(csv, "theta1"), NUMBER_PI, 1e-3);
    assert_near(csv_last(csv, "theta2"), NUMBER_PI, 1e-3);
    assert_near(largest(csv, "tau1"), 0, 0);
}

TEST(a_plan_for_a_motor_ends_in_a_steady_hold)
{
    const char *motor = test_source_path("tests/fixtures/motor.model");
    plan(test_format("%s --to theta=1 --time 0.5", motor));
    const char *csv = shell_ok("pendula run %s --follow plan.csv --time 6 --from 6", motor);
    assert_near(csv_last(csv, "theta"), 1, 1e-4);
    assert_near(csv_last(csv, "i"), 4 * sin(1), 1e-4);
}

TEST(a_fast_lag_before_the_force_hardly_changes_the_plan)
{
    test_write_file("lag.model", "coord x = 0\nstate F = 0\ninput u = 0\nkinetic x'^2/2\n"
                                 "force x = F\nrate F = 1e5*(u - F)\n");
    const char *csv = plan("lag.model --to x=1 --time 1");
    assert_near(csv_last(csv, "cost"), 12, 1e-3);
    for (size_t row = 1; row < 100; row++)
        assert_near(csv_column(csv, "F")[row], 6 - 0.12 * (double)row, 5e-3);
}

TEST(a_cartpole_in_points_has_the_plan_of_one_in_angles_and_follows_it)
{
    test_write_file("points.model", "coord x = 0\ncoord px = 0\ncoord py = -0.5\ninput F = 0\n"
                                    "kinetic x'^2/2 + 0.3*(px'^2 + py'^2)/2\n"
                                    "potential 0.3*9.81*py\nforce x = F\n"
                                    "constraint (px - x)^2 + py^2 = 0.25\n");
    const char *angles = plan("cartpole theta=0 --to x=0.2,theta=0.3 --time 1");
    const char *points = plan("points.model --to 'x=0.2,px=0.2+0.5*sin(0.3)' --time 1");
    assert_near(csv_last(points, "cost") / csv_last(angles, "cost"), 1, 1e-4);
    const double *theta = csv_column(angles, "theta"), *x = csv_column(points, "x");
    const double *px = csv_column(points, "px"), *py = csv_column(points, "py");
    for (size_t row = 0; row <= 100; row++) {
        assert_near(hypot(px[row] - x[row], py[row]), 0.5, 1e-13);
        assert_near(atan2(px[row] - x[row], -py[row]), theta[row], 1e-4);
    }

    points = plan("points.model --to x=1,py=0.5 --time 2");
    assert_near(csv_last(points, "cost"), 57.9448, 1e-4);
    const char *followed = shell_ok("pendula run points.model --follow plan.csv --from 10");
    assert_near(csv_last(followed, "px"), 1, 1e-3);
    assert_near(csv_last(followed, "py"), 0.5, 1e-6);
    assert_refused("pendula plan points.model --to py=0.7 --time 1", "do not allow that end");
}

TEST(a_rolling_wheel_is_planned_with_its_whole_inertia)
{
    test_write_file("wheel.model", "coord x = 0\nangle a = 0\ninput F = 0\n"
                                   "kinetic x'^2/2 + a'^2/2\nforce x = F\nconstraint x' = 2*a'\n");
    const char *csv = plan("wheel.model --to x=1 --time 1");
    assert_near(csv_last(csv, "cost"), 12 * 1.25 * 1.25, 1e-6);
    assert_near(csv_last(csv, "a"), 0.5, 1e-6);
}

TEST(a_free_duration_gives_the_least_time_or_the_best_bargain)
{
    write_free_mass();
    /* Full force for half of the time, and then against it. */
    const char *csv = plan("mass.model --inputs F --to x=1 --cost 1 --time 0.1:5 --limit F=-4:4");
    assert_near(csv_last(csv, "t"), 1, 1e-3);
    assert_near(csv_last(csv, "cost"), csv_last(csv, "t"), 1e-12);
    /* 36 T + 12 / T^3 is least at T = 1, and the range may keep it from there. */
    csv = plan("mass.model --inputs F --to x=1 --cost '36 + F^2' --time :4");
    assert_near(csv_last(csv, "t"), 1, 1e-5);
    assert_near(csv_last(csv, "cost"), 48, 1e-6);
    csv = plan("mass.model --inputs F --to x=1 --cost '36 + F^2' --time 2:4");
    assert_near(csv_last(csv, "cost"), 73.5, 1e-5);
    /* This load does it alone, but only in one second. */
    csv = plan("mass.model 'load=6 - 12*t' --inputs F --to x=1 --time 0.7:1.1");
    assert_near(csv_last(csv, "t"), 1, 1e-3);
}

TEST(a_limit_on_an_output_holds_between_the_points_too)
{
    /* Bryson and Denham's problem, whose cost is 8 / (9 * limit). */
    test_write_file("wall.model", "coord x = 0\ninput F = 0\nkinetic x'^2/2\nforce x = F\n"
                                  "output room = 1/9 - x\n");
    const char *csv =
        plan("wall.model x_dot=1 --to x=0,x_dot=-1 --time 1 --limit room=0: --every 0.001");
    assert_near(csv_last(csv, "cost"), 8, 1e-3);
    assert_true(largest(csv, "x") <= (1 + 1e-4) / 9);
    shell_ok("pendula run wall.model --follow plan.csv --goal x_dot=0 --limit room=0: --time 1");
    assert_refused("pendula run wall.model --follow plan.csv --limit room=0.01:", "takes room to");
    assert_contains(shell("pendula plan wall.model --to x=1 --time 1 --limit room=0:").err,
                    "room ends at");
}

TEST(a_guess_picks_the_minimum_and_threads_change_nothing)
{
    const char *best = plan(KELLY " --time 2 --threads 1");
    assert_string_equal(plan(KELLY " --time 2 --threads 3"), best);
    test_write_file("line.csv", "t,x,theta,x_dot,theta_dot,F\n0,0,0,0,0,0\n1,1,3.14,0,0,0\n");
    /* CasADi with Ipopt, from the straight line. */
    assert_near(csv_last(plan(KELLY " --time 2 --guess line.csv"), "cost"), 58.8077, 5e-3);
    assert_refused("pendula plan pendulum --time 2 --guess line.csv", "no column 'tau'");
}

TEST(an_impossible_plan_fails_and_prints_nothing)
{
    need_solvers();
    write_free_mass();
    /* Full force one way and then the other needs 4. */
    const char *const limits[] = {"F=-3.9:3.9", "x=-1:0.5"};
    for (size_t k = 0; k < 2; k++) {
        Outcome outcome =
            shell("pendula plan mass.model --inputs F --to x=1 --time 1 --limit %s", limits[k]);
        assert_int_equal(outcome.status, 1);
        assert_string_equal(outcome.out, "");
        assert_contains(outcome.err, "infeasible");
        assert_contains(outcome.err, k ? "x ends at 1" : "the limit on F");
    }
    assert_true(largest(plan("mass.model --inputs F --to x=1 --time 1 --limit F=-4.1:4.1"), "F") <=
                4.1);
}

TEST(plan_and_follow_refuse_what_they_cannot_do)
{
    assert_refused("pendula plan jack --to jack_x=1 --time 1", "contacts");
    assert_refused("pendula plan cartpole --preset rough --time 2", "friction");
    assert_refused("pendula plan cartpole F=1 --time 2", "both set and planned");
    assert_refused("pendula plan cartpole --to x=1", "--time");
    assert_refused("pendula plan cartpole --time 3:2", "LOW <= HIGH");
    assert_refused("pendula plan cartpole --time 2 --cost G^2", "--cost");
    assert_refused("pendula plan cartpole --time 2 --cost work", "an integral itself");
    test_write_file("plan.csv", "t,theta,theta_dot,tau\n0,0,0,0\n0,0,0,0\n");
    assert_refused("pendula run pendulum --follow plan.csv", "t does not rise at row 2");
    test_write_file("plan.csv", "t,theta,theta_dot,tau\n0,0,0,0\n1,0,0,\n");
    assert_refused("pendula run pendulum --follow plan.csv", "no number for tau in row 2");
    assert_refused("pendula run cartpole --follow plan.csv", "no column 'x'");
}
