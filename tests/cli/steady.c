/* linearize, lqr and --control on constraints and steady motions. */
#include <math.h>
#include <string.h>

#include "support/linear.h"

#define G 9.81

static void write_points(void)
{
    test_write_file("points.model",
                    "coord x = 0\ncoord px = 0.5*sin(0.1)\ncoord py = 0.5*cos(0.1)\ninput F = 0\n"
                    "kinetic x'^2/2 + 0.3*(px'^2 + py'^2)/2\npotential 0.3*9.81*py\nforce x = F\n"
                    "constraint (px - x)^2 + py^2 = 0.25\ngoal x = 0, px = 0\n");
}

/* Meijaard, Papadopoulos, Ruina and Schwab, Proc. R. Soc. A 463, 2007, table 2. */
TEST(steady_bicycle_has_the_published_eigenvalues)
{
    const char *csv = analyse(test_format("linearize %s v=5 --goal x_dot=5 --csv",
                                          test_source_path("tests/fixtures/whipple.model")));
    assert_near(entry(csv, "goal,front_dot,"), -5 / 0.35, 1e-13);
    assert_near(entry(csv, "eigenvalue,1,real"), 0, 0);
    assert_near(entry(csv, "eigenvalue,7,real"), -0.32286642900409, 1e-12);
    assert_near(entry(csv, "eigenvalue,8,real"), -0.77534188219585, 1e-12);
    assert_near(entry(csv, "eigenvalue,8,imaginary"), 4.46486771378823, 1e-12);
    assert_near(entry(csv, "eigenvalue,10,real"), -14.07838969279822, 1e-12);
    assert_null(strstr(csv, "eigenvalue,11"));
}

TEST(steady_orbit_has_its_epicycles_unless_the_angle_matters)
{
    test_write_file("orbit.model", "param e = 0\ncoord r = 1\nangle a = 0\n"
                                   "let p = r*(cos(a), sin(a))\nkinetic dot(p', p')/2\n"
                                   "potential -1/r + e*cos(a)\n");
    const char *csv = analyse("linearize orbit.model --goal r=4,a_dot=1/8 --csv");
    assert_near(entry(csv, "mode,1,frequency"), 1.0 / 8, 1e-14);
    assert_refused("pendula linearize orbit.model e=0.1 --goal r=1,a_dot=1", "not an equilibrium");
    test_write_file("wall.model", "coord x = 0\nkinetic x'^2/2\npotential max(x - 1e6, 0)^2\n");
    assert_refused("pendula linearize wall.model --goal x_dot=1", "nor is it a steady motion");
}

/* In angles the bob is at x + (pi - theta)/2, so equal costs must give one motion. */
TEST(steady_cartpole_in_points_balances_as_in_angles)
{
    write_points();
    const char *csv = analyse("linearize points.model --csv");
    assert_near(entry(csv, "eigenvalue,1,real"), sqrt(1.3 * G / 0.5), 1e-12);
    assert_near(entry(csv, "rank,,"), 4, 0);
    const char *angles = analyse("lqr cartpole --q 3,0,1,0 --csv");
    const char *points = analyse("lqr points.model --q 3,0,1,0 --csv");
    assert_near(csv_last(points, "px"), -2 * csv_last(angles, "theta"), 1e-9);
    assert_near(csv_last(points, "x") + csv_last(points, "px"), csv_last(angles, "x"), 1e-9);
    assert_near(csv_last(analyse("lqr points.model --q 3,0,7,1,0,7 --csv"), "px"),
                csv_last(points, "px"), 1e-9);
    assert_refused("pendula lqr points.model --q 1,1", "4 numbers, for x,px,x_dot,px_dot, or 6");
    assert_refused("pendula lqr points.model --goal py=0.6", "misses the constraints");

    analyse("lqr points.model --csv -o gain.csv");
    csv = analyse("run points.model --control balance --gain gain.csv --time 20 --from 20");
    assert_near(csv_last(csv, "px"), 0, 1e-6);
    assert_near(csv_last(csv, "py"), 0.5, 1e-12);
    csv = analyse("run points.model --control balance --goal x_dot=1,px_dot=1 --time 20 --from 20");
    assert_near(csv_last(csv, "px"), 20, 1e-6);
}

static void write_segway(const char *more)
{
    test_write_file("segway.model",
                    test_format("param slope = 0\ncoord x = 0\nangle p = 0.1\ninput tau = 0\n"
                                "let axle = x*(cos(slope), sin(slope))\n"
                                "let c = axle + 0.3*(sin(p), cos(p))\n"
                                "kinetic 1.2*x'^2/2 + 5*dot(c', c')/2 + 0.1*p'^2/2\n"
                                "potential 9.81*(5*c.y + 0.8*axle.y)\nforce p = -tau\n"
                                "goal x = 0\n%s",
                                more));
}

TEST(steady_segway_cruises_and_leans_into_a_slope)
{
    write_segway("force x = tau/0.1\n");
    const char *csv = analyse("run segway.model slope=0.1 --control balance --goal x_dot=1 "
                              "--time 30 --from 30 --record ride.csv");
    assert_near(csv_last(csv, "x"), 30, 1e-6);
    assert_near(csv_last(csv, "p"), asin(5.8 * 0.1 * sin(0.1) / 1.5), 1e-6);
    analyse("verify ride.csv");
}

TEST(steady_segway_balances_on_a_wheel_that_rolls)
{
    write_segway("angle w = 0\nkinetic 0.004*w'^2/2\nforce w = tau\nconstraint x' = 0.1*w'\n");
    const char *csv = analyse("run segway.model x=0.2 --control balance --time 30 --from 30");
    assert_near(csv_last(csv, "x"), 0, 1e-6);
    assert_near(csv_last(csv, "w"), -2, 1e-6);
    assert_contains(shell("pendula lqr segway.model --goal w=0").err, "no input can move w");
}

TEST(steady_orientation_has_no_spare_coordinate)
{
    test_write_file("body.model", "orientation R = turn(0, (1, 0, 0))\nlet w = spin(R)\n"
                                  "kinetic (w.x^2 + 4*w.y^2 + 4*w.z^2)/2\n"
                                  "let up = R*(0, 0, 1)\npotential -4*up.z\n");
    const char *csv = analyse("linearize body.model --csv");
    assert_near(entry(csv, "mode,1,frequency"), 1, 1e-12);
    assert_near(entry(csv, "mode,2,frequency"), 2, 1e-12);
    assert_null(strstr(csv, "eigenvalue,7"));
    assert_null(strstr(csv, "shape,1,R_w"));
}

static void write_satellite(void)
{
    test_write_file("satellite.model",
                    "param a = 0\norientation R = turn(a, (0, 0, 1))\nlet w = spin(R)\n"
                    "input u1 = 0\ninput u2 = 0\ninput u3 = 0\nkinetic dot(w, w)/2\n"
                    "force R = (u1, u2, u3)\n");
}

TEST(steady_orientation_is_turned_the_short_way_round)
{
    write_satellite();
    const char *run = "--time 1 --every 1 --rate 50", *control = "--control balance --goal R_w=1";
    const double torque =
        csv_last(shell_ok("pendula run satellite.model a=-20deg %s %s", control, run), "u3");
    assert_true(fabs(torque) > 0.01);
    assert_near(
        csv_last(shell_ok("pendula run satellite.model a=340deg %s %s", control, run), "u3"),
        torque, 1e-12);
    shell_ok("pendula lqr satellite.model --goal R_w=1 --rate 50 --c > k.c && "
             "cc -DPENDULA_MAIN k.c -o k -lm");
    assert_near(
        csv_last(shell_ok("pendula run satellite.model a=340deg --controller ./k %s", run), "u3"),
        torque, 1e-12);
}

TEST(steady_orientation_takes_a_goal_for_one_coordinate)
{
    write_satellite();
    assert_near(entry(analyse("linearize satellite.model --goal R_z=0.6 --csv"), "goal,R_w,"), 0.8,
                1e-14);
}

TEST(steady_parallelogram_swings_as_one_pendulum)
{
    test_write_file("four.model",
                    "angle a = -1.2\nangle b = 0.1\nangle c = -1.3\n"
                    "let A = (cos(a), sin(a))\nlet B = A + 2*(cos(b), sin(b))\n"
                    "kinetic (dot(A', A') + dot(B', B'))/2\npotential 9.81*(A.y + B.y)\n"
                    "constraint B = (2, 0) + (cos(c), sin(c))\n");
    const char *csv = analyse("linearize four.model --goal a=-pi/2 --csv");
    assert_near(entry(csv, "mode,1,frequency"), sqrt(G), 1e-12);
    assert_near(entry(csv, "shape,1,c"), 1, 1e-12);
    assert_null(strstr(shell("pendula linearize four.model").err, "b=-1.57"));
}

TEST(steady_first_order_states_alone_linearise)
{
    test_write_file("lorenz.model", "state x = 1\nstate y = 1\nstate z = 1\nrate x = 10*(y - x)\n"
                                    "rate y = x*(28 - z) - y\nrate z = x*y - 8/3*z\n");
    assert_near(entry(analyse("linearize lorenz.model --csv"), "eigenvalue,1,real"),
                (sqrt(1201) - 11) / 2, 1e-13);
    assert_near(entry(analyse("linearize lorenz.model --goal 'x=sqrt(72)' --csv"), "goal,z,"), 27,
                1e-13);
}

TEST(steady_reports_say_what_they_leave_out)
{
    assert_contains(analyse("linearize kapitza --goal theta=pi"), "do not decide stability");
    assert_near(
        entry(analyse("linearize kapitza --goal theta=pi --csv"), "modes_decide_stability,,"), 0,
        0);
    assert_refused("pendula linearize slack --goal y=-1", "the contacts were left out");
}
