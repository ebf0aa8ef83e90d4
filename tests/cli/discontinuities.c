/* Lagrangians and gaps that are written in pieces, against closed forms. */
#include <math.h>

#include "base/array.h"
#include "support/shell.h"

static const double G = 9.81;
static const char *const METHODS[] = {"taylor", "dop853"};

static const char *const POINT = "coord x = 0\ncoord y = 0\nkinetic (x'^2 + y'^2)/2\n"
                                 "potential 9.81*y\n";

static const char *run(const char *model, const char *method, const char *arguments)
{
    test_write_file("m.model", model);
    return shell_ok("pendula run m.model --method %s %s", method, arguments);
}

static const char *run_on(const char *contact, const char *method, const char *arguments)
{
    return run(test_format("%scontact %s\n", POINT, contact), method, arguments);
}

static void assert_no_drift(const char *csv)
{
    const double *energy = csv_column(csv, "energy"), *work = csv_column(csv, "work");
    for (size_t i = 0; i < csv_row_count(csv); i++)
        assert_near(energy[i] - work[i], energy[0], 1e-10);
}

static void assert_stops(const char *model, const char *arguments, const char *part)
{
    test_write_file("m.model", model);
    const Outcome outcome = shell("pendula run m.model --every 10 %s", arguments);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, part);
}

TEST(a_body_that_slides_off_a_ledge_or_a_ridge_flies)
{
    static const char *const floors[] = {"y >= if(x < 1, 0, -1)", "y >= -2*max(x - 1, 0)",
                                         "y >= -floor(x)", "y >= 1 - x - abs(x - 1)"};
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++)
        for (size_t k = 0; k < ARRAY_LENGTH(floors); k++) {
            const char *csv = run_on(floors[k], METHODS[i], "x_dot=1 --time 1.2 --every 0.1");
            assert_near(csv_last(csv, "x"), 1.2, 1e-11);
            assert_near(csv_last(csv, "y"), -G * 0.2 * 0.2 / 2, 1e-11);
            assert_no_drift(csv);
        }
}

TEST(a_body_that_slides_into_a_ramp_strikes_it)
{
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = run_on("y >= max(x - 1, 0)", METHODS[i], "x_dot=4 --time 0.5");
        assert_near(csv_last(csv, "x"), 1, 1e-11);
        assert_near(csv_last(csv, "y_dot"), 4 - G / 4, 1e-11);
        csv = run_on("y >= max(x - 1, 0), restitution = 0", METHODS[i], "x_dot=4 --time 0.5");
        assert_near(csv_last(csv, "y_dot"), 2 - G / 8, 1e-11);
        assert_no_drift(csv);
    }
}

TEST(a_lift_that_stops_dead_throws_its_load)
{
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = run_on("y >= min(t, 1)", METHODS[i], "y_dot=1 --time 1.1 --every 0.1");
        assert_near(csv_last(csv, "y"), 1.1 - G * 0.1 * 0.1 / 2, 1e-12);
        assert_no_drift(csv);
    }
}

TEST(a_mass_that_changes_at_once_keeps_its_momentum)
{
    static const char *const model = "coord x = 0\nstart x' = 1\nkinetic (1 + floor(t))*x'^2/2\n";
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++) {
        const char *csv = run(model, METHODS[i], "--time 3.5 --every 0.5");
        assert_near(csv_last(csv, "x"), 1 + 1.0 / 2 + 1.0 / 3 + 0.5 / 4, 1e-12);
        assert_no_drift(csv);
    }
    assert_near(csv_last(run(model, "rk4", "--time 3.5"), "x_dot"), 0.25, 1e-12);
}

TEST(a_jerk_of_the_pivot_sets_a_pendulum_swinging)
{
    const char *csv = run("angle a = 0\nlet bob = (max(t - 1, 0) + 2*sin(a), -2*cos(a))\n"
                          "kinetic dot(bob', bob')/2\n",
                          "auto", "--time 2");
    assert_near(csv_last(csv, "a"), -0.5, 1e-12);
    assert_no_drift(csv);
}

TEST(a_spring_that_stiffens_at_once_takes_work)
{
    const char *csv = run("coord x = 1\nkinetic x'^2/2\npotential (2.5 + 1.5*sign(t - 1))*x^2/2\n",
                          "auto", "--time 2");
    assert_near(csv_last(csv, "work"), 1.5 * cos(1) * cos(1), 1e-12);
    assert_near(csv_last(csv, "x"), cos(1) * cos(2) - sin(1) * sin(2) / 2, 1e-12);
    assert_no_drift(csv);
}

TEST(pieces_that_join_leave_the_fixed_steps_alone)
{
    static const char *const start = "coord x = 1\nkinetic x'^2/2\n";
    const char *by_force =
        run(test_format("%sforce x = -if(x > 0, 1, 4)*x\n", start), "rk4", "--dt 0.1");
    const char *by_energy =
        run(test_format("%spotential if(x > 0, 1, 4)*x^2/2\n", start), "rk4", "--dt 0.1");
    assert_near(csv_last(by_energy, "x"), csv_last(by_force, "x"), 1e-13);
    assert_no_drift(run("angle a = 0\nstart a' = 5\nkinetic a'^2/2\n"
                        "potential wrap(a)^2/2 + (mod(a, 2) - 1)^2\n",
                        "taylor", "--time 3"));
}

TEST(a_step_in_the_energy_or_in_a_floor_stops_the_run)
{
    assert_stops("coord x = -1\nstart x' = 1\nkinetic x'^2/2\npotential if(x > 0, 5, 0)\n", "",
                 "at t = 1: the energy jumps");
    assert_stops(test_format("%scontact y >= if(x < 1, 0, 1)\n", POINT), "x_dot=1",
                 "jumps past zero");
}

TEST(a_body_caught_in_a_corner_is_told_to_use_two_contacts)
{
    assert_stops(test_format("%scontact y >= abs(x), restitution = 0.5\n", POINT),
                 "x=0.3 y=1 --method dop853", "a contact of its own");
}

/* Meissner's equation. Over one period the trace of the flow is known, and gives the growth. */
TEST(lyapunov_follows_a_switched_spring_and_refuses_a_switched_mass)
{
    test_write_file("m.model",
                    "coord x = 0\nkinetic x'^2/2\npotential if(mod(t, 2) < 1, 1, 4)*x^2/2\n");
    const double half_trace = cos(1) * cos(2) - 1.25 * sin(1) * sin(2);
    const char *csv = shell_ok("pendula lyapunov m.model --from 100 --time 200 --csv");
    assert_near(csv_column(csv, "exponent")[0], acosh(-half_trace) / 2, 1e-9);

    test_write_file("m.model", "coord x = 0\nstart x' = 1\nkinetic if(t < 1, 1, 2)*x'^2/2\n");
    const Outcome outcome = shell("pendula lyapunov m.model --time 5");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "a velocity jumps");
}

/* The momentum is kept as the mass doubles, so the row of that instant has half the speed. */
TEST(a_row_at_the_instant_of_a_jump_shows_all_of_it)
{
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++)
        for (int k = 1; k < 40; k += 3) {
            const char *csv = run(test_format("coord x = 0\nangle a = 1\npotential -cos(a)\n"
                                              "kinetic if(t < %d/8, 1, 2)*x'^2/2 + a'^2/2\n",
                                              k),
                                  METHODS[i], "x_dot=1 --time 5 --every 0.125");
            assert_near(csv_column(csv, "x_dot")[k], 0.5, 1e-14);
            assert_no_drift(csv);
        }
}

TEST(jumps_and_joins_are_told_apart_in_any_units)
{
    static const double units[] = {1e-15, 1e-6, 1, 1e15};
    for (size_t i = 0; i < ARRAY_LENGTH(units); i++) {
        const double u = units[i];
        const char *head = test_format("param u = %g\ncoord x = -u\n", u);
        const char *csv = run(test_format("%skinetic if(t < 1, u, 4*u)*x'^2/2\n", head), "taylor",
                              "x_dot=u --time 2 --every 2");
        assert_near(csv_last(csv, "x") / u, 0.25, 1e-13);
        /* It climbs the slope for 1 s, and is back at the start after 4 s. */
        for (size_t k = 0; k < ARRAY_LENGTH(METHODS); k++) {
            csv = run(test_format("%skinetic x'^2/2\npotential if(x < 0, 0, u*x)\n", head),
                      METHODS[k], "x_dot=u --time 4 --every 4");
            assert_near(csv_last(csv, "x") / u, -1, 1e-11);
        }
        assert_stops(test_format("%skinetic x'^2/2\npotential if(x < 0, 0, u^2)\n", head),
                     "x_dot=u --time 2", "energy jumps");
    }
}

/* Friction of 0.5 g takes 2/(0.5 g) to bring the body up to the belt's speed. */
TEST(a_belt_that_jumps_to_a_speed_slides_under_its_load)
{
    static const char *const belts[][2] = {{"if(t < 1, 0, 2)", "x_dot=0"},
                                           {"if(x < 1, 1, 3)", "x_dot=1"}};
    for (size_t i = 0; i < ARRAY_LENGTH(METHODS); i++)
        for (size_t k = 0; k < ARRAY_LENGTH(belts); k++) {
            const char *csv = run_on(
                test_format("y >= 0, restitution = 0, friction = 0.5, slip = x' - %s", belts[k][0]),
                METHODS[i], test_format("%s --time 2 --every 0.25", belts[k][1]));
            assert_near(csv_column(csv, "x_dot")[5], (double)k + 0.25 * 0.5 * G, 1e-11);
            assert_near(csv_last(csv, "x"), 2 * (double)k + 2 - 4 / G, 1e-11);
            assert_no_drift(csv);
        }
}
