/* Families, rotations and first-order models, from the command line. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "support/shell.h"

/* The lowest mode of a chain between walls, whose frequency is 2 sin(pi/(2 (N + 1))). */
static const char chain[] = "count N = 4, min = 1\nparam a = 1\nlet x[0] = 0\nlet x[N + 1] = 0\n"
                            "for i = 1..N\n"
                            "  coord x[i] = a*sin(pi*i/(N + 1))\n  kinetic x[i]'^2/2\n"
                            "end\n"
                            "potential sum(i = 0..N, (x[i + 1] - x[i])^2/2)\n"
                            "preset long, N = 9, a = 2\npreset kicked, x[N]' = 1\n";

static double first_mass(double count, double time)
{
    const double angle = NUMBER_PI / (count + 1);
    return sin(angle) * cos(2 * sin(angle / 2) * time);
}

TEST(a_count_is_set_like_a_parameter)
{
    test_write_file("chain.model", chain);
    assert_near(csv_last(shell_ok("pendula run chain.model --time 3"), "x1"), first_mass(4, 3),
                1e-11);
    assert_near(csv_last(shell_ok("pendula run chain.model N=200 --time 3 --columns x1"), "x1"),
                first_mass(200, 3), 1e-11);
    assert_near(csv_last(shell_ok("pendula run chain.model --preset long --time 3"), "x1"),
                2 * first_mass(9, 3), 1e-11);
    assert_near(csv_last(shell_ok("pendula run chain.model --preset long a=N N=6 --time 3"), "x1"),
                6 * first_mass(6, 3), 1e-11);
    assert_near(csv_last(shell_ok("pendula run chain.model 'x[7]=3' N=7 --time 0"), "x7"), 3, 0);
    assert_near(
        csv_last(shell_ok("pendula run chain.model --preset kicked N=7 --time 0"), "x7_dot"), 1, 0);
    assert_refused("pendula run chain.model N=0", "N=0: N must be a whole number from 1");
    assert_refused("pendula run chain.model N=2001", "the limit is 2000");
    assert_refused("pendula sweep chain.model --over N=1:3:3", "N is a count");
}

TEST(a_trace_keeps_its_counts)
{
    test_write_file("chain.model", chain);
    shell_ok("pendula run chain.model N=6 --time 1 --record six.csv && rm chain.model && pendula "
             "verify six.csv");
    assert_near(csv_last(test_read_file("six.csv"), "x6"), first_mass(6, 1), 1e-11);
}

TEST(a_torque_turns_an_orientation_about_an_axis_of_the_world)
{
    test_write_file("ball.model", "orientation R = turn(90deg, (1, 0, 0))\n"
                                  "kinetic dot(spin(R), spin(R))\nforce R = (0, 0, 3)\n"
                                  "output east = (R*(1, 0, 0)).x\noutput north = (R*(1, 0, 0)).y\n"
                                  "output own = spin(R).y\n");
    const char *out = shell_ok("pendula run ball.model --time 2");
    assert_near(csv_last(out, "east"), cos(3), 1e-10);
    assert_near(csv_last(out, "north"), sin(3), 1e-10);
    assert_near(csv_last(out, "own"), 3, 1e-10);
    assert_near(csv_last(out, "work"), 9, 1e-10);
    test_write_file("empty.model", "orientation R = turn(0, (1, 0, 0))\n");
    assert_refused("pendula run empty.model", "'R' has no inertia");
}

TEST(show_prints_constraints_with_their_multipliers)
{
    test_write_file("skate.model",
                    "coord x = 0\ncoord y = 0\ncoord z = 0\nkinetic (x'^2 + y'^2 + z'^2)/2\n"
                    "constraint y' = z*x', force = side\nconstraint z = x^2\n");
    const char *out = shell_ok("pendula show skate.model");
    assert_contains(out, "y'' = side\n");
    assert_contains(out, "z'' = lambda1\n");
    assert_contains(out, "Constraint held by side\n  y' - z*x' = 0\n");
    assert_contains(shell_ok("pendula show skate.model --steps"), "d/dt(dL/dy') - dL/dy = side\n");
    assert_contains(shell_ok("pendula show skate.model --latex"), "\\ddot{z} = \\lambda _{1}");
}

TEST(a_model_of_first_order_states_has_no_energy_in_any_tool)
{
    test_write_file("lag.model",
                    "param k = 2\nstate x = 1\ninput u = 0\nrate x = u - k*x\noutput y = 3*x\n");
    const char *out = shell_ok("pendula run lag.model --time 1");
    assert_contains(out, "t,x,u,y\n");
    assert_near(csv_last(out, "y"), 3 * exp(-2), 1e-11);
    assert_near(csv_last(shell_ok("pendula run lag.model --time 1 'u=if(t < 0.5, 0, 2)'"), "x"),
                exp(-2) + 1 - exp(-1), 1e-10);
    assert_near(csv_last(shell_ok("pendula sweep lag.model --over k=1:3:3 --time 1"), "x"), exp(-3),
                1e-9);
    assert_contains(shell_ok("pendula linearize lag.model"), "-2");
    shell_ok("pendula run lag.model --time 1 --record lag.csv && pendula verify lag.csv");
    shell_ok("pendula compare lag.model --time 1");
    assert_refused("pendula run lag.model --until 'energy > 1'", "has no 'energy'");
}
