/* pendula linearize and pendula lqr. */
#include <math.h>

#include "base/array.h"
#include "support/linear.h"

#define G 9.81

TEST(linearize_gives_the_textbook_cartpole)
{
    const char *csv = analyse("linearize cartpole --csv");
    assert_near(entry(csv, "A,x,x_dot"), 1, 0);
    assert_near(entry(csv, "A,x_dot,theta"), 0.3 * G, 1e-14);
    assert_near(entry(csv, "A,theta_dot,theta"), 1.3 * G / 0.5, 1e-14);
    assert_near(entry(csv, "B,theta_dot,F"), 2, 1e-14);
    assert_near(entry(csv, "eigenvalue,1,real"), sqrt(1.3 * G / 0.5), 1e-13);
    assert_near(entry(csv, "controllable,,"), 1, 0);
    assert_contains(analyse("linearize cartpole"), "is controllable: rank 4 of 4");
}

TEST(linearize_gives_the_normal_modes_of_the_double_pendulum)
{
    const char *csv = analyse("linearize double --goal theta1=0,theta2=0 --csv");
    assert_near(entry(csv, "mode,1,frequency"), sqrt(G * (2 - sqrt(2))), 1e-13);
    assert_near(entry(csv, "mode,2,frequency"), sqrt(G * (2 + sqrt(2))), 1e-13);
    assert_near(entry(csv, "shape,1,theta2") / entry(csv, "shape,1,theta1"), sqrt(2), 1e-13);
    assert_near(entry(csv, "shape,2,theta2") / entry(csv, "shape,2,theta1"), -sqrt(2), 1e-13);
}

TEST(linearize_includes_damping_and_the_feedback_in_a_set_input)
{
    const char *csv = analyse("linearize pendulum b=1 'tau=-6.19*theta' --goal theta=0 --csv");
    assert_near(entry(csv, "mode,1,frequency"), 4, 1e-13);
    assert_near(entry(csv, "mode,1,damping"), 1.0 / 8, 1e-13);
}

TEST(linearize_refuses_a_point_that_is_no_equilibrium)
{
    analyse("linearize pendulum tau=4.905 --goal theta=30deg");
    analyse("linearize pendulum --goal theta=3.1416");
    assert_refused("pendula linearize pendulum --goal theta=30deg",
                   "residual is theta_dot' = -4.905; it is one with tau=4.905");
    assert_refused("pendula linearize pendulum b=1e6 --goal theta=3.14", "not an equilibrium");
    assert_refused("pendula linearize spring-pendulum", "it rests at --goal x=0.327");
    assert_refused("pendula linearize pendulum --goal theta_dot=1",
                   "theta' = 1; nor is it a steady");
    assert_refused("pendula lqr cartpole --goal theta=3", "not an equilibrium");
    assert_refused("pendula lqr pendulum --goal theta=30deg", "tau=4.905, beyond the limit");
}

static void check_gain(const char *arguments, const char *const *names, const double *expected)
{
    const char *csv = analyse(test_format("lqr %s --csv", arguments));
    assert_int_equal(csv_row_count(csv), 1);
    for (size_t i = 0; i < 4; i++)
        assert_near(csv_last(csv, names[i]), expected[i], 1e-9);
}

/* From SciPy's solve_continuous_are and solve_discrete_are. */
TEST(lqr_gains_match_scipy)
{
    const char *const cart[] = {"x", "theta", "x_dot", "theta_dot"};
    const char *const angles[] = {"theta1", "theta2", "theta1_dot", "theta2_dot"};
    check_gain("cartpole --q 10,100,1,1 --r 0.1", cart,
               (double[]){-10, 74.9485799547038, -11.6961688977356, 14.9282044896329});
    check_gain("cartpole --rate 50", cart,
               (double[]){-0.888764957448, 31.860654088833, -2.062068887853, 6.587086906313});
    /* These two are for the system without x. */
    check_gain("cartpole --q 0,1,1,1", cart, (double[]){0, 29.5561691749351, -1, 6.05033054645713});
    check_gain("cartpole --q 0,1,1,1 --rate 50", cart,
               (double[]){0, 27.8821013055265, -0.894934905016564, 5.69430163921682});
    check_gain("furuta --preset rig --q 1,10,0.1,0.1", angles,
               (double[]){-1, 13.6830876289327, -0.894986504907228, 2.97781100995169});
    check_gain("double --inputs tau2", angles,
               (double[]){-274.322559164758, -137.224784532501, -104.684079410785, -64.1429367556});
    check_gain("double --inputs tau1", angles,
               (double[]){-0.02546767068884, -134.4502361197, -23.22492549794, -39.68243250532});
}

TEST(lqr_with_a_nearly_free_input_stops_a_mass_in_one_tick)
{
    /* With no weight on the position to speak of, u = -m v / period. */
    test_write_file("mass.model", "coord x = 0\ninput F = 0\nkinetic 1e-12*x'^2/2\nforce x = F\n");
    const char *csv = analyse("lqr mass.model --q 1e-4,1 --rate 1000 --csv");
    assert_near(csv_last(csv, "x_dot") / 1e-9, 1, 1e-4);
}

TEST(twin_pendulums_on_one_cart_are_unstabilisable)
{
    test_write_file("twins.model",
                    "param l = 1\ncoord x = 0\nangle a = 0\nangle b = 0\n"
                    "input F = 0\nforce x = F\n"
                    "let p = (x + sin(a), cos(a))\nlet q = (x + l*sin(b), l*cos(b))\n"
                    "kinetic (x'^2 + dot(p', p') + dot(q', q'))/2\n"
                    "potential 4*(p.y + q.y)\n");
    assert_contains(analyse("linearize twins.model"), "not controllable: rank 4 of 6");
    Outcome outcome = shell("pendula lqr twins.model");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "unstabilisable: no input can move its pole at 2");
    analyse("lqr twins.model l=1.01");
}

TEST(lqr_finds_the_current_and_voltage_that_hold_a_motor)
{
    const char *text =
        analyse(test_format("lqr %s", test_source_path("tests/fixtures/motor.model")));
    assert_contains(text, test_format("i=%.6g V=%.6g", 4 * sin(2), 8 * sin(2)));
}

TEST(linearize_finds_the_current_of_a_magnet_and_leaves_an_integral_at_zero)
{
    test_write_file("magnet.model", "coord y = 1\nstate i = 0\nstate z = 0\ninput V = 0\n"
                                    "kinetic y'^2/2\nforce y = 9 - i^2/y^2\n"
                                    "rate i = V - 10*i\nrate z = y - 2\ngoal y = 2\n");
    const char *csv = analyse("linearize magnet.model --csv");
    assert_near(entry(csv, "goal,i,"), 6, 1e-13);
    assert_near(entry(csv, "goal,z,"), 0, 0);
    assert_near(entry(csv, "input,V,"), 60, 1e-13);
    assert_near(entry(csv, "A,y_dot,y"), 9, 1e-13);
    assert_refused("pendula linearize magnet.model V=50", "it is one with V=60");
}

TEST(lqr_refuses_bad_lists)
{
    analyse("lqr double --r 2");
    const char *const cases[][2] = {
        {"cartpole --q 1,1", "4 numbers, for x,theta,x_dot,theta_dot"},
        {"cartpole --q 1,1,-1,1", "at least 0"},
        {"pendulum --goal theta=0 --q 0,0", "no weight to the mode at 0+3.132i"},
        {"cartpole --r 0", "above 0"},
        {"cartpole --goal thta=pi", "did you mean 'theta'"},
        {"cartpole --goal theta", "NAME=VALUE"},
        {"cartpole --rate 1e9", "--rate must be from"},
        {"double --inputs tau2,tau2", "twice"},
        {"double --inputs elbow", "no input 'elbow'"},
        {"spring-pendulum --goal 'x=m*g/k'", "has no input"}};
    for (size_t k = 0; k < ARRAY_LENGTH(cases); k++)
        assert_refused(test_format("pendula lqr %s", cases[k][0]), cases[k][1]);
}
