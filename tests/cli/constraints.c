/* Models with constraints, as users run them, against closed forms and published values. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "support/shell.h"

enum { MAX_EXPECTED = 11 };

static const struct {
    const char *model, *arguments;
    double within;
    struct {
        const char *column;
        double value;
    } expected[MAX_EXPECTED];
} KNOWN[] = {
    /* Closed form: Jacobi's functions; F is minus the tension. */
    {"bob",
     "--time 5",
     1e-09,
     {{"x", -0.675526847028177},
      {"y", -0.428559772895416},
      {"x_dot", 2.45389608812336},
      {"F", -62.9681607648419}}},
    /* Closed form: a pendulum of inertia 3 and weight 3.5 g, by Jacobi's functions; the pin force
       by Newton-Euler; before any singular position. */
    {"double-fourbar",
     "--time 0.5",
     1e-09,
     {{"a1", 0.801977699239694},
      {"a2", 0.801977699239694},
      {"a3", 0.801977699239694},
      {"b1", 0.0},
      {"b2", 0.0},
      {"a1_dot", -2.72730849427706},
      {"x1", 0.695286633164398},
      {"y1", 0.718732563435744},
      {"energy", 35.835},
      {"Fy", -0.534433445238454},
      {"Fx", 0.0102218608952152}}},
    /* IFToMM benchmark; closed form: a pendulum of inertia 3 and weight 3.5 g, by Jacobi's
       functions. */
    {"double-fourbar",
     "--time 10",
     1e-06,
     {{"a1", -30.1798008601912},
      {"a2", -30.1798008601912},
      {"a3", -30.1798008601912},
      {"b1", 0.0},
      {"b2", 0.0},
      {"a1_dot", -1.5066421808418},
      {"x1", 0.328458111540804},
      {"y1", 0.944518538178605},
      {"energy", 35.835}}},
    /* IFToMM benchmark in natural coordinates; closed form: a pendulum of inertia 3 and weight 3.5
       g, by Jacobi's functions. */
    {"double-fourbar-points",
     "--time 10",
     1e-06,
     {{"x1", 0.328458111540804},
      {"y1", 0.944518538178605},
      {"x2", 1.3284581115408},
      {"x3", 2.3284581115408},
      {"y3", 0.944518538178605},
      {"x1_dot", 1.42305147020692},
      {"energy", 35.835}}},
    /* IFToMM benchmark, redundant; SciPy with multipliers. */
    {"bricard",
     "--time 8.5",
     1e-09,
     {{"energy", -29.43},
      {"q1", 2.08113688325857},
      {"q2", -0.484738396755415},
      {"q3", 2.08113688325857},
      {"q4", -0.484738396755415},
      {"q5", 2.08113688325857},
      {"q1_dot", -2.05385354773359},
      {"x2", -0.260856628585724},
      {"y2", -0.884796880454701},
      {"z2", -0.465976909661445}}},
    /* Bari test set, consistent start. */
    {"andrews",
     "--time 0",
     1e-09,
     {{"beta_acc", 14222.4439199541},
      {"Theta_acc", -10666.8329399656},
      {"lambda1", 98.5668703962411},
      {"lambda2", -6.12268834425566},
      {"lambda3", 0.0},
      {"lambda4", 0.0},
      {"lambda5", 0.0},
      {"lambda6", 0.0}}},
    /* Bari test set, published angles (good to about 1e-10). */
    {"andrews",
     "--time 0.03 --every 0.03",
     1e-08,
     {{"beta", 15.810771196299},
      {"Theta", -15.756371059843},
      {"gamma", 0.040822240130731},
      {"Phi", -0.534730116322695},
      {"delta", 0.52440996588053},
      {"Omega", 0.534730116322695},
      {"epsilon", 1.04808074104226}}},
    /* SciPy with multipliers: more digits than the test set has. */
    {"andrews",
     "--time 0.03",
     1e-08,
     {{"beta", 15.8107711951538},
      {"gamma", 0.0408222401196463},
      {"beta_dot", 1139.92030225911},
      {"lambda1", 199.175348104539},
      {"lambda2", -29.7553099749759},
      {"lambda3", 23.0665436116221},
      {"lambda4", 31.4527252757702},
      {"lambda5", 22.6424947863944},
      {"lambda6", 11.6173923526127},
      {"work", 0.523792007810549}}},
    /* Closed form: a moving constraint, massless links, and the drive's work. */
    {"driven-crank",
     "--time 1",
     1e-09,
     {{"x", 1.04282606006653},
      {"x_dot", 1.56619391691128},
      {"torque", -0.108557130323607},
      {"work", 2.45296338536988}}},
    /* Closed form: tanh and sech; x and y by SciPy. */
    {"sleigh",
     "--time 1",
     1e-09,
     {{"speed", 1.86460418832861},
      {"phi_dot", 0.555092832027675},
      {"phi", 1.75151346674135},
      {"side", 0.776271314632494},
      {"x", 0.311567258184369},
      {"y", 1.21357783521385}}},
    /* Closed form: steady circling, and its centripetal force. */
    {"disc",
     "--time 5",
     1e-09,
     {{"lean", 0.3},
      {"yaw", -7.5},
      {"x", 0.91269031473249},
      {"y", -0.635735215528102},
      {"Fx", -3.73288918786672},
      {"Fy", -1.37947895748174}}},
    /* Basu-Mandal, Chatterjee and Papadopoulos 2007, table 1; the start is consistent to 13 digits.
     */
    {"bicycle",
     "lean=0.6206670416476966 pitch=0.3300446174593725-pi/10 steer=-0.2311385135743 "
     "x_dot=2.6703213326046784 yaw_dot=-0.7830033527065 lean_dot=-0.6068425835418 "
     "pitch_dot=0.0119185528069 steer_dot=-0.4859824687093 rear_dot=-8.912989661489 "
     "front_dot=-8.0133620584155 --time 0",
     1e-09,
     {{"yaw_acc", -0.8353281706379},
      {"lean_acc", 7.8555281128244},
      {"pitch_acc", -0.1205543897884},
      {"rear_acc", -1.8472554144217},
      {"steer_acc", 4.6198904039403},
      {"front_acc", -2.454807290455}}},
    /* Euler's equations about the pivot. */
    {"heavy-top",
     "--time 0.2",
     1e-08,
     {{"q0", -0.70827915297432},
      {"q1", 0.438781088126575},
      {"q2", 0.545728396145419},
      {"q3", 0.0893997528239772},
      {"x", 0.605550561377075},
      {"y", 0.598957681794941},
      {"z", -0.52398302743003},
      {"Fx", -640.236407992089},
      {"Fy", -148.627711346957},
      {"Fz", 136.929313038469}}},
    /* Closed form: Jacobi's functions, after two flips. */
    {"dzhanibekov",
     "--time 6",
     1e-08,
     {{"w1", 2.27087718497368},
      {"w2", 4.45568365245627},
      {"w3", 1.30981973177406},
      {"Lx", 0.1},
      {"Ly", 10.0},
      {"Lz", 0.0}}},
    /* The triple pendulum in angles, by SymPy and SciPy. */
    {"rope",
     "N=3 --time 3",
     1e-08,
     {{"tip_x", -0.788616474916725}, {"tip_y", -0.585857731889724}, {"energy", -3.53357708037763}}},
};

static const char *fixture_path(const char *model)
{
    return test_source_path(test_format("tests/fixtures/constraint/%s.model", model));
}

static const char *run(const char *model, const char *arguments)
{
    return shell_ok("pendula run '%s' --engine bytecode %s", fixture_path(model), arguments);
}

/* A unit mass at (x, y), with further statements. */
static Outcome run_point(const char *start, const char *statements, const char *arguments)
{
    test_write_file(
        "point.model",
        test_format("coord x = 0\ncoord y = 0\nkinetic (x'^2 + y'^2)/2\n%s\n", statements));
    return shell("pendula run point.model %s %s", start, arguments);
}

static void assert_stops(Outcome outcome, int status, const char *part)
{
    assert_contains(outcome.err, part);
    assert_int_equal(outcome.status, status);
}

TEST(constrained_mechanisms_give_their_known_values)
{
    for (size_t i = 0; i < ARRAY_LENGTH(KNOWN); i++) {
        const char *csv = run(KNOWN[i].model, KNOWN[i].arguments);
        for (size_t k = 0; k < MAX_EXPECTED && KNOWN[i].expected[k].column; k++)
            test_near(csv_last(csv, KNOWN[i].expected[k].column), KNOWN[i].expected[k].value,
                      KNOWN[i].within,
                      test_format("%s: %s", KNOWN[i].model, KNOWN[i].expected[k].column), __FILE__,
                      __LINE__);
    }
}

TEST(a_constraint_holds_to_rounding_with_every_method)
{
    static const struct {
        const char *name;
        double within;
    } methods[] = {{"taylor", 1e-11}, {"dop853", 1e-10}, {"rk4", 1e-8},
                   {"gauss4", 1e-8},  {"heun", 1e-3},    {"euler", 0.5}};
    for (size_t i = 0; i < ARRAY_LENGTH(methods); i++) {
        const char *csv =
            run("bob", test_format("--time 5 --every 0.0625 --method %s "
                                   "--output 'miss=norm(p)-l' --output 'rate=dot(p,(x_dot,y_dot))'",
                                   methods[i].name));
        assert_near(csv_last(csv, "x"), -0.675526847028177, methods[i].within);
        const double *miss = csv_column(csv, "miss"), *rate = csv_column(csv, "rate");
        for (size_t row = 0; row < csv_row_count(csv); row++) {
            assert_near(miss[row], 0, 1e-15);
            assert_near(rate[row], 0, 1e-14);
        }
    }
}

TEST(both_engines_give_a_constrained_model_the_same_bits)
{
    const char *arguments = "--time 1 --every 1";
    assert_string_equal(
        shell_ok("pendula run '%s' --engine native %s", fixture_path("double-fourbar"), arguments),
        run("double-fourbar", arguments));
}

/* It moves as a pendulum of inertia 3 and weight 3.5 g, also when it starts flat. */
TEST(a_parallelogram_keeps_its_branch_through_flat_positions)
{
    test_write_file("one.model", "angle a1 = 0\nkinetic 1.5*a1'^2\npotential 3.5*9.81*sin(a1)\n");
    const double angles[] = {0, 1e-7, 1e-4, 1};
    for (size_t i = 0; i < ARRAY_LENGTH(angles); i++) {
        const char *start = test_format("a1=%g a1_dot=-6 --time 2 --every 2", angles[i]);
        const char *csv = run("double-fourbar", test_format("%s a2=%g a3=%g a2_dot=-6 a3_dot=-6",
                                                            start, angles[i], angles[i]));
        const double exact = csv_last(shell_ok("pendula run one.model %s", start), "a1");
        assert_near(csv_last(csv, "a3"), exact, 1e-7);
        assert_near(csv_last(csv, "b1"), 0, 1e-9);
    }
}

TEST(redundant_constraints_change_no_motion)
{
    const Outcome outcome =
        run_point("x=0.8*sin\\(2.5\\) y=-0.8*cos\\(2.5\\)",
                  "potential 9.81*y\nconstraint norm((x, y)) = 0.8, force = A\n"
                  "constraint x*x' + y*y' = 0, force = B\nconstraint x^2 + y^2 = 0.64, force = C",
                  "--time 5 --output 'F=2*(A + 0.8*B + 1.6*C)'");
    assert_near(csv_last(outcome.out, "x"), -0.675526847028177, 1e-10);
    assert_near(csv_last(outcome.out, "F"), -62.9681607648419, 1e-10);
}

TEST(constraints_are_the_same_in_any_units)
{
    const double scales[] = {1e-9, 1e-3, 1e6};
    for (size_t i = 0; i < ARRAY_LENGTH(scales); i++) {
        const double scale = scales[i];
        const char *csv = run("bob", test_format("l=0.8*%g g=9.81*%g m=%g --time 5 --every 5",
                                                 scale, scale, 1 / (scale * scale * scale)));
        assert_near(csv_last(csv, "x") / scale, -0.675526847028177, 1e-9);
    }
}

TEST(a_start_is_moved_to_the_nearest_state_on_the_constraints)
{
    /* The parabola's normal at (-2, 1) passes through the origin. */
    const Outcome moved = run_point("", "start x' = 5\nconstraint y = (x + 3)^2", "--time 0");
    assert_near(csv_last(moved.out, "x"), -2, 1e-9);
    assert_near(csv_last(moved.out, "y"), 1, 1e-9);
    assert_near(csv_last(moved.out, "x_dot"), 1, 1e-9);
    assert_near(csv_last(moved.out, "y_dot"), 2, 1e-9);
    assert_contains(moved.err, "x from 0 to -2");

    const Outcome kept = run_point("x=3 y_dot=6", "constraint y = x^2", "--time 0");
    assert_true(csv_last(kept.out, "x") == 3 && csv_last(kept.out, "y_dot") == 6);
    assert_near(csv_last(kept.out, "y"), 9, 1e-15);
    assert_near(csv_last(kept.out, "x_dot"), 1, 1e-15);

    /* No gradient leads anywhere from the centre of a circle. */
    const Outcome centre = run_point("", "constraint norm((x, y)) = 2", "--time 0");
    assert_near(hypot(csv_last(centre.out, "x"), csv_last(centre.out, "y")), 2, 1e-15);
    assert_string_equal(run_point("x=1 y=1.00001", "constraint y = x", "--time 0").err, "");
}

TEST(a_long_rope_is_assembled_to_a_tip_that_is_far_from_its_constraints)
{
    const char *csv = run("rope", "N=100 x100=0.2 y100=-0.3 --time 0");
    assert_true(csv_last(csv, "tip_x") == 0.2 && csv_last(csv, "tip_y") == -0.3);
    for (int i = 2; i <= 100; i++) {
        const double x =
            csv_last(csv, test_format("x%d", i)) - csv_last(csv, test_format("x%d", i - 1));
        const double y =
            csv_last(csv, test_format("y%d", i)) - csv_last(csv, test_format("y%d", i - 1));
        assert_near(hypot(x, y), 0.01, 1e-14);
    }
}

/* The slider's speed is prescribed, so no inertia of the links can change it. */
TEST(a_link_that_is_nearly_massless_is_followed_or_refused)
{
    const char *text = test_read_file(fixture_path("driven-crank"));
    test_write_file("light.model",
                    test_format("%sparam e = 1\nkinetic e*(phi'^2 + psi'^2)\n", text));
    const char *csv = shell_ok("pendula run light.model e=1e-7 --time 1");
    assert_near(csv_last(csv, "x"), 1.04282606006653, 1e-12);
    assert_near(csv_last(csv, "torque"), -0.108557130323607, 1e-5);
    assert_refused("pendula run light.model e=1e-11", "masses that differ too widely");
}

TEST(constraints_that_cannot_hold_are_named)
{
    const Outcome start = run_point(
        "x=1", "constraint norm((x, y)) = 1 \"rod\"\nconstraint x = 2 \"slot\"", "--time 1");
    assert_stops(start, 2, "\"rod\" and \"slot\" contradict each other");
    assert_stops(run_point("", "constraint x' = 1\nconstraint x = 0", "--time 1"), 2,
                 "no velocity meets them");
    assert_stops(run_point("", "constraint x = 0\nconstraint x = t^3", "--time 1"), 1,
                 "\"x = 0\" and \"x = t^3\" can no longer be met");
    assert_stops(run_point("x=1",
                           "potential y\nconstraint norm((x, y)) = 1\n"
                           "constraint norm((x - 2, y)) = 1",
                           "--time 1"),
                 1, "infinite force");
    /* The rod is too short for the crank beyond asin(l/r). */
    const Outcome lock = shell("pendula run '%s' r=1 l=0.6 w=1", fixture_path("driven-crank"));
    assert_stops(lock, 1, "at t = 0.6435");
    assert_contains(lock.err, "\"phi = w*t\"");
    assert_contains(lock.err, "lock");
}

TEST(a_constrained_pendulum_bounces_and_rests_as_one_in_an_angle_does)
{
    test_write_file("angle.model", "angle a = pi/2\nkinetic a'^2/2\npotential -9.81*cos(a)\n"
                                   "contact sin(a) >= 0.3, restitution = 0.8, force = N\n"
                                   "output x = sin(a)\n");
    const char *exact = shell_ok("pendula run angle.model --time 9 --every 1");
    const Outcome outcome = run_point("x=1",
                                      "potential 9.81*y\nconstraint norm((x, y)) = 1, force = F\n"
                                      "contact x >= 0.3, restitution = 0.8, force = N",
                                      "--time 9 --every 1");
    static const char *const columns[] = {"x", "work", "N"};
    for (size_t i = 0; i < ARRAY_LENGTH(columns); i++)
        for (size_t row = 0; row < 10; row++)
            assert_near(csv_column(outcome.out, columns[i])[row],
                        csv_column(exact, columns[i])[row], 1e-9);
    assert_near(csv_last(outcome.out, "F"), -9.81 / sqrt(1 - 0.09), 1e-12);
}

/* The geared pair has an inertia of 5, and is slowed by a force of 3. */
TEST(friction_stops_what_a_constraint_ties_to_its_coordinate)
{
    const Outcome outcome = run_point(
        "x_dot=3", "potential x\nconstraint y = 2*x, force = F\nfriction x, sliding = 1, load = 2",
        "--time 8 --every 4");
    assert_near(csv_column(outcome.out, "F")[1], -1.2, 1e-14);
    assert_near(csv_last(outcome.out, "y"), 15, 1e-14);
    assert_near(csv_last(outcome.out, "y_dot"), 0, 1e-15);
    assert_near(csv_last(outcome.out, "work"), -15, 1e-14);
}

/* In the frame of a cart that is driven at 1, a ball at 3 strikes its wall and leaves at -3. */
TEST(a_moving_constraint_does_work_in_an_impact)
{
    const Outcome outcome = run_point(
        "y_dot=4", "constraint x = t\ncontact y - x <= 1, restitution = 1", "--time 1 --every 1");
    assert_near(csv_last(outcome.out, "y_dot"), -2, 1e-14);
    assert_near(csv_last(outcome.out, "work"), (4 - 16) / 2.0, 1e-14);
}

TEST(a_jump_in_a_constraints_rate_is_an_impact_and_one_in_its_gap_is_refused)
{
    const Outcome jerk = run_point("", "constraint x + y = 2*max(0, t - 1)", "--time 3 --every 3");
    assert_near(csv_last(jerk.out, "x"), 2, 1e-14);
    assert_near(csv_last(jerk.out, "work"), 1, 1e-14);
    /* A bead turns through 45 degrees at t = 1, and keeps half its energy. */
    const Outcome bend =
        run_point("x=-1 x_dot=1", "constraint y = max(0, x)", "--time 3 --every 3");
    assert_near(csv_last(bend.out, "y"), 1, 1e-14);
    assert_near(csv_last(bend.out, "work"), -0.25, 1e-14);
    assert_stops(run_point("", "constraint x = if(t < 1, 0, 1) \"step\"", "--time 2"), 1,
                 "at t = 1: the constraint \"step\" jumps");
}

TEST(a_constrained_run_is_recorded_and_verified)
{
    run("bricard", "--time 1 --record bricard.csv");
    shell_ok("pendula verify bricard.csv");
}

TEST(a_sweep_assembles_each_start_and_keeps_to_the_constraints)
{
    const char *csv = shell_ok("pendula sweep '%s' --over x=0.1:0.7:4 y=-0.5 --over l=0.8:1.6:2 "
                               "--time 1 --method rk4 --dt 0.05 --output 'miss=norm(p)-l'",
                               fixture_path("bob"));
    assert_int_equal(csv_row_count(csv), 8);
    for (size_t row = 0; row < 8; row++)
        assert_near(csv_column(csv, "miss")[row], 0, 1e-15);
}

/* The sleigh ends up running straight, and its turning dies at the rate m a v / (J + m a^2). */
TEST(constraints_leave_no_spare_exponents)
{
    const char *sleigh = shell_ok("pendula lyapunov '%s' --time 200 --csv", fixture_path("sleigh"));
    assert_int_equal(csv_row_count(sleigh), 5);
    assert_near(csv_last(sleigh, "exponent"), -2 * 0.5 * 3 * sqrt(0.8 / 2) / 0.8, 1e-3);
    assert_int_equal(csv_row_count(shell_ok("pendula lyapunov '%s' --time 5 --csv",
                                            fixture_path("dzhanibekov"))),
                     6);
    assert_refused(test_format("pendula lyapunov '%s'", fixture_path("driven-crank")),
                   "prescribe the whole motion");
}

TEST(every_tool_reports_a_start_that_was_moved_far)
{
    test_write_file("ring.model", "coord x = 0.6\ncoord y = -0.8\nkinetic (x'^2 + y'^2)/2\n"
                                  "potential y\nconstraint x^2 + y^2 = 1\n");
    static const char *const tools[] = {"run", "compare --levels 1 --method rk4", "lyapunov",
                                        "sweep --over x_dot=0:0:1",
                                        "sweep --over x_dot=0:0:1 --method dop853"};
    for (size_t i = 0; i < ARRAY_LENGTH(tools); i++) {
        const Outcome far = shell("pendula %s ring.model x=0.8 --time 0.5", tools[i]);
        assert_int_equal(far.status, 0);
        assert_non_null(strstr(far.err, "y from -0.8 to -0.6"));
        assert_null(strstr(shell("pendula %s ring.model --time 0.5", tools[i]).err, "moved"));
    }
    assert_non_null(strstr(shell("pendula sweep ring.model --over x=0.6,3,4 --time 0.5").err,
                           "at 2 of 3 points the start was moved to meet the constraints; the "
                           "first is x_start=3: x from 3 to"));
}

/* The gears' inertia is 5, so friction stops them after 0.1 rad. */
TEST(gears_that_friction_has_stopped_are_not_locked)
{
    test_write_file("gears.model", "angle a = 0\nangle b = 0\nkinetic (a'^2 + b'^2)/2\n"
                                   "constraint b = 2*a\nfriction a, sliding = 0.25, load = 1\n");
    const char *csv = shell_ok("pendula run gears.model a_dot=0.1 --time 3 --every 3 "
                               "--method rk4 --dt 0.013");
    assert_near(csv_last(csv, "b"), 0.2, 1e-12);
}

TEST(gauss4_converges_on_a_linkage_that_lies_stuck)
{
    test_write_file("dumbbell.model",
                    "coord x1 = 0\ncoord y1 = 0\ncoord x2 = cos(1.2)\ncoord y2 = sin(1.2)\n"
                    "kinetic (x1'^2 + y1'^2 + x2'^2 + y2'^2)/2\npotential 10*(y1 + y2)\n"
                    "constraint (x2 - x1)^2 + (y2 - y1)^2 = 1\n"
                    "contact y1 >= 0, restitution = 0.3, friction = 0.5, slip = x1'\n"
                    "contact y2 >= 0, restitution = 0.3, friction = 0.5, slip = x2'\n");
    static const double steps[] = {0.005, 0.01};
    for (size_t i = 0; i < ARRAY_LENGTH(steps); i++) {
        const char *csv = shell_ok(
            "pendula run dumbbell.model --time 3 --from 3 --method gauss4 --dt %g", steps[i]);
        assert_near(csv_last(csv, "x2") - csv_last(csv, "x1"), 1, 1e-12);
        assert_near(csv_last(csv, "energy"), 0, 1e-12);
    }
}

TEST(exported_rates_keep_to_the_constraints)
{
    shell_ok("pendula show --c '%s' > bob.c", fixture_path("bob"));
    test_write_file("main.c", "#include <stdio.h>\n#include \"bob.c\"\nint main(void)\n{\n"
                              "double rate[4];\nbob_rates(0, (double[]){0.8, 0, 0, 2}, rate);\n"
                              "printf(\"x,y\\n%.17g,%.17g\\n\", rate[2], rate[3]);\n}\n");
    const char *csv = shell_ok("cc main.c -lm -o rates && ./rates");
    assert_near(csv_last(csv, "x"), -4 / 0.8, 1e-14);
    assert_near(csv_last(csv, "y"), -9.81, 1e-14);
}
