/* pendula linearize --period. */
#include <math.h>

#include "support/linear.h"

static void write_mathieu(void)
{
    test_write_file("mathieu.model",
                    "param a = 1\nparam q = 0.2\nparam c = 0\ncoord x = 1\nkinetic x'^2/2\n"
                    "potential (a - 2*q*cos(2*t))*x^2/2\ndissipation c*x'^2/2\n");
}

/* The first value is SciPy's. For q = 1, Mathieu's b1 is -0.1102488170 and a1 is 1.8591080725. */
TEST(floquet_multipliers_find_the_tongues_of_mathieus_equation)
{
    write_mathieu();
    const char *csv = analyse("linearize mathieu.model --period pi --csv");
    assert_near(entry(csv, "multiplier,1,magnitude"), 1.36711535556321, 1e-11);
    assert_near(entry(csv, "multiplier,1,real") * entry(csv, "multiplier,2,real"), 1, 1e-12);
    assert_near(entry(csv, "stable,,"), 0, 0);
    assert_contains(analyse("linearize mathieu.model q=1 a=1.8591 --period pi"), "Unstable");
    assert_contains(analyse("linearize mathieu.model q=1 a=1.8592 --period pi"), "Linearly");
    assert_contains(analyse("linearize mathieu.model q=0 --period pi"), "Marginal");
    csv = analyse("linearize mathieu.model a=2.5 c=0.1 --period pi --csv");
    assert_near(entry(csv, "multiplier,2,magnitude"), exp(-0.05 * acos(-1)), 1e-12);
}

TEST(floquet_multipliers_settle_kapitzas_pendulum_in_any_coordinates)
{
    assert_contains(analyse("linearize kapitza a=0.005 --near theta=3 --period 2*pi/w"),
                    "Unstable");
    const char *csv = analyse("linearize kapitza --goal theta=pi --period 2*pi/w --csv");
    assert_near(entry(csv, "stable,,"), 1, 0);
    test_write_file("rod.model", "coord x = 0\ncoord y = 0.2\nlet h = y + 0.02*cos(150*t)\n"
                                 "kinetic (x'^2 + h'^2)/2\npotential 9.81*h\n"
                                 "constraint x^2 + y^2 = 0.04\n");
    const char *tied = analyse("linearize rod.model --near y=1 --period 2*pi/150 --csv");
    assert_near(entry(tied, "multiplier,1,real"), entry(csv, "multiplier,1,real"), 1e-9);
}

TEST(floquet_multipliers_of_a_rest_do_not_feel_it_topple)
{
    const char *csv = analyse("linearize pendulum --goal theta=pi --period 30 --csv");
    assert_near(log(entry(csv, "multiplier,1,magnitude")), 30 * sqrt(9.81), 1e-11);
}

/* The circle r = 1 attracts at the rate 2, and is gone round in 2 pi. */
TEST(floquet_multipliers_of_a_limit_cycle_leave_out_its_own_shift)
{
    test_write_file("cycle.model", "state x = 1\nstate y = 0\nlet s = 1 - x^2 - y^2\n"
                                   "rate x = s*x - y\nrate y = s*y + x\n");
    const char *csv = analyse("linearize cycle.model x=1 --period 2*pi --csv");
    assert_near(entry(csv, "multiplier,1,magnitude"), 1, 1e-11);
    assert_near(log(entry(csv, "multiplier,2,magnitude")), -4 * acos(-1), 1e-9);
    assert_contains(analyse("linearize cycle.model x=1 --period 2*pi"), "Asymptotically");
}

/* Every Kepler orbit closes, so all its multipliers are 1. With a = 1 the period is 2 pi. */
TEST(floquet_multipliers_are_of_the_start_if_zeros_are_no_periodic_motion)
{
    test_write_file("orbit.model", "coord r = 0.5\nangle phi = 0\nstart phi' = sqrt(12)\n"
                                   "kinetic (r'^2 + r^2*phi'^2)/2\npotential -1/r\n");
    const char *csv = analyse("linearize orbit.model --period 2*pi --csv");
    assert_near(entry(csv, "goal,r,"), 0.5, 0);
    assert_near(entry(csv, "periodic,,"), 1, 0);
    assert_near(entry(csv, "multiplier,1,magnitude"), 1, 1e-4);
}

TEST(floquet_multipliers_have_no_verdict_without_the_period)
{
    write_mathieu();
    assert_contains(analyse("linearize mathieu.model --period 3"), "No verdict");
    assert_contains(shell("pendula linearize mathieu.model --period 3").err, "do not repeat");
    assert_contains(shell("pendula linearize pendulum theta=1 --period 1").err, "does not return");
    assert_near(entry(analyse("linearize mathieu.model --period 3.14159 --csv"), "periodic,,"), 1,
                0);
    assert_refused("pendula linearize mathieu.model --period 0", "--period");
}
