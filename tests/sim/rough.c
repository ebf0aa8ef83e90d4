/* Rough contacts and piles, against closed forms and invariants. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "sim/driving.h"

static const double G = 9.81;

static const char BALL[] = "param mu = 0.2\nparam e = 0\nparam slope = 0\n"
                           "coord x = 0\ncoord y = 0.1\nangle phi = 0\n"
                           "kinetic (x'^2 + y'^2)/2 + 0.01*phi'^2/5\n"
                           "potential 9.81*(y*cos(slope) - x*sin(slope))\n"
                           "contact y >= 0.1, restitution = e, friction = mu, slip = x' + 0.1*phi',"
                           " force = N, tangential = T\n";

static const char PUCK[] = "param push = 0\ncoord x = 0\ncoord y = 0\ncoord z = 0\n"
                           "kinetic (x'^2 + y'^2 + z'^2)/2\npotential 10*z\n"
                           "force x = 0.6*push*t\nforce y = 0.8*push*t\n"
                           "contact z >= 0, restitution = 0, friction = 0.5, slip = (x', y')\n";

TEST(a_sliding_ball_rolls_at_five_sevenths_of_its_speed)
{
    Sim *sim = drive_start(BALL, "x_dot=7", NULL);
    const double rolls = 2 / (0.2 * G);
    drive_to(sim, rolls - 1e-12);
    assert_int_equal(sim_contact_status(sim, 0), CONTACT_SLIDING);
    assert_near(drive_value(sim, "T"), -0.2 * G, 1e-13);
    drive_to(sim, rolls + 1e-12);
    assert_int_equal(sim_contact_status(sim, 0), CONTACT_STUCK);
    drive_to(sim, 2);
    assert_near(drive_value(sim, "x"), 10 + rolls, 1e-12);
    assert_near(drive_value(sim, "work"), -7, 1e-12);
    sim_destroy(sim);
}

TEST(a_ball_that_slides_through_all_its_bounces_loses_mu_g_t)
{
    Sim *sim = drive_start(BALL, "x_dot=30 y=1.1 e=0.5", NULL);
    drive_to(sim, 3);
    assert_near(drive_value(sim, "x_dot"), 30 - 0.2 * G * 3, 1e-11);
    sim_destroy(sim);
}

TEST(backspin_sends_a_ball_back_from_a_bounce_that_grips)
{
    Sim *sim = drive_start(BALL, "y=1.1 x_dot=1 phi_dot=40 e=0.8 mu=0.5", NULL);
    drive_to(sim, 0.8);
    assert_near(drive_value(sim, "x_dot"), (5.0 - 2 * 4) / 7, 1e-13);
    assert_near(drive_value(sim, "y_dot"), 1.8 * sqrt(2 * G) - 0.8 * G, 1e-13);
    sim_destroy(sim);
}

TEST(a_puck_stops_in_a_straight_line)
{
    Sim *sim = drive_start(PUCK, "x_dot=3 y_dot=4", NULL);
    drive_to(sim, 2);
    assert_near(drive_value(sim, "x"), 1.5, 1e-12);
    assert_near(drive_value(sim, "y"), 2, 1e-12);
    assert_true(drive_value(sim, "x_dot") == 0 && drive_value(sim, "y_dot") == 0);
    sim_destroy(sim);
}

TEST(a_growing_push_breaks_a_puck_away_at_the_edge_of_the_cone)
{
    Sim *sim = drive_start(PUCK, "push=5", NULL);
    drive_to(sim, 1 - 1e-9);
    assert_true(drive_value(sim, "x") == 0);
    drive_to(sim, 2);
    assert_near(drive_value(sim, "y"), 0.8 * 5 / 6, 1e-10);
    sim_destroy(sim);
}

/* In the world's axes, so that no gradient lies along a coordinate. */
TEST(a_block_just_short_of_its_friction_angle_does_not_creep)
{
    const char *block =
        "param a = 0.999*atan(0.6)\nlet n = (-sin(a), cos(a))\nlet along = (cos(a), sin(a))\n"
        "coord x = 0\ncoord y = 0\nangle phi = a\n"
        "kinetic (x'^2 + y'^2 + phi'^2/3)/2\npotential 9.81*y\n"
        "let p = (x, y) + rotate((1, -0.2), phi)\nlet q = (x, y) + rotate((-1, -0.2), phi)\n"
        "contact dot(p, n) >= -0.2, restitution = 0, friction = 0.6, slip = dot(p', along)\n"
        "contact dot(q, n) >= -0.2, restitution = 0, friction = 0.6, slip = dot(q', along)\n";
    Sim *sim = drive_start(block, "", NULL);
    drive_to(sim, 10000);
    assert_near(hypot(drive_value(sim, "x"), drive_value(sim, "y")), 0, 1e-12);
    sim_destroy(sim);

    const double angle = 1.001 * atan(0.6);
    sim = drive_start(block, "a=1.001*atan(0.6)", NULL);
    drive_to(sim, 10);
    assert_near(hypot(drive_value(sim, "x"), drive_value(sim, "y")),
                50 * G * (sin(angle) - 0.6 * cos(angle)), 1e-10);
    sim_destroy(sim);
}

TEST(a_block_that_holds_a_weight_by_a_constraint_does_not_creep)
{
    Sim *sim = drive_start("coord x = 0\ncoord y = 0\ncoord h = 0\n"
                           "kinetic x'^2 + y'^2 + h'^2/2\npotential 20*y + 10*h\n"
                           "constraint x + h = 0\n"
                           "contact y >= 0, restitution = 0, friction = 0.6, slip = x'\n",
                           "", NULL);
    drive_to(sim, 10000);
    assert_near(drive_value(sim, "x"), 0, 1e-12);
    assert_null(sim_take_warning(sim));
    sim_destroy(sim);
}

TEST(a_tile_dropped_on_a_corner_comes_to_lie_flat)
{
    const char *tile =
        "param e = 0.3\nparam s = 0.3\ncoord x = 0\ncoord y = 0\ncoord z = 1\n"
        "orientation R = turn(s, (1, 2, 0))\nlet c = (x, y, z)\n"
        "kinetic dot(c', c')/2 + dot(spin(R), spin(R))/12\npotential 10*z\n"
        "for i = 0..1\nfor j = 0..1\nlet p[i, j] = c + R*(i - 0.5, j - 0.5, -0.1)\n"
        "contact p[i, j].z >= 0, restitution = e, friction = 0.5, slip = (p[i, j].x', p[i, j].y')\n"
        "end\nend\n";
    static const char *const settings[] = {"", "s=0.2", "e=0"};
    for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
        Sim *sim = drive_start(tile, settings[i], NULL);
        drive_to(sim, 1.5);
        assert_near(drive_value(sim, "z"), 0.1, 1e-12);
        assert_near(drive_value(sim, "kinetic"), 0, 1e-20);
        sim_destroy(sim);
    }
}

TEST(painleves_rod_is_stopped_and_named)
{
    Setup *setup = test_setup("coord x = 0\ncoord y = sin(1.1)\nangle a = 1.1\nstart x' = -5\n"
                              "let tip = (x - cos(a), y - sin(a))\n"
                              "kinetic (x'^2 + y'^2 + a'^2/3)/2\npotential 9.81*y\n"
                              "contact tip.y >= 0, friction = 2, slip = tip.x'  \"tip\"\n",
                              "");
    Error error;
    assert_null(sim_create(setup, NULL, &error));
    assert_contains(error.message, "\"tip\" has no solution or several (Painleve");
    setup_destroy(setup);
}

TEST(a_stack_rests_at_any_ratio_of_masses)
{
    const double masses[] = {1e-30, 1e-12, 1e6, 1e12, 1e16, 1e30};
    for (size_t i = 0; i < ARRAY_LENGTH(masses); i++) {
        Sim *sim = drive_start("param M = 1\ncoord a = 0\ncoord b = 1\n"
                               "kinetic a'^2/2 + M*b'^2/2\npotential 9.81*(a + M*b)\n"
                               "contact a >= 0, restitution = 0, force = N1\n"
                               "contact b - a >= 0.5, restitution = 0, force = N2\n",
                               test_format("M=%g", masses[i]), NULL);
        drive_to(sim, 3);
        assert_near(drive_value(sim, "b"), 0.5, 1e-13);
        assert_near(drive_value(sim, "N1") / (G * (1 + masses[i])), 1, 1e-13);
        assert_near(drive_value(sim, "N2") / (G * masses[i]), 1, 1e-13);
        sim_destroy(sim);
    }
}

/* The output `gap` is the least of the model's gaps. */
static void assert_sound_until(const char *model, const char *settings, double end)
{
    Sim *sim = drive_start(model, settings, NULL);
    const double start = drive_value(sim, "energy");
    double energy = start;
    for (int i = 1; i <= 100; i++) {
        drive_to(sim, end * i / 100);
        const double now = drive_value(sim, "energy");
        if (!(now <= energy + 1e-9 && drive_value(sim, "gap") >= -1e-10 &&
              fabs(now - drive_value(sim, "work") - start) <= 1e-8))
            fail_msg("%s: energy gained or unexplained, or an overlap, at t = %g", settings,
                     end * i / 100);
        energy = now;
    }
    sim_destroy(sim);
}

static void assert_sound(const char *model, const char *settings)
{
    assert_sound_until(model, settings, 2);
}

static const char *random_coefficients(uint64_t *seed, int trial)
{
    const double restitution = trial % 4 == 0 ? 0 : trial % 4 == 1 ? 1 : random_between(seed, 0, 1);
    return test_format("mu=%.3f e=%.3f", random_between(seed, 0, 1.2), restitution);
}

/* With no height it is a rod, whose corners are redundant in pairs. The walls are less elastic. */
TEST(thrown_rods_and_boxes_never_overlap_gain_energy_or_stall)
{
    const char *box =
        "param mu = 0\nparam e = 0\nparam h = 0\ncoord x = 0\ncoord y = 1\nangle a = 0\n"
        "kinetic (x'^2 + y'^2 + (0.25 + h^2)/3*a'^2)/2\npotential 9.81*y\nlet g[0] = 1\n"
        "for i = 1..4\n"
        "let p[i] = (x, y) + rotate((mod(i, 2) - 0.5, if(i > 2, h, -h)), a)\n"
        "contact p[i].y >= 0, restitution = e, friction = mu, slip = p[i].x'\n"
        "contact p[i].x >= -1, restitution = e/2, friction = mu, slip = p[i].y'\n"
        "contact p[i].x <= 1, restitution = e/2, friction = mu, slip = p[i].y'\n"
        "let g[i] = min(g[i - 1], min(p[i].y, 1 - abs(p[i].x)))\n"
        "end\noutput gap = g[4]\n";
    uint64_t seed = 15;
    for (int trial = 0; trial < 24; trial++) {
        const char *coefficients = random_coefficients(&seed, trial);
        const double height = trial % 3 ? random_between(&seed, 0.1, 0.6) : 0;
        const double angle = random_between(&seed, 0, 6), speed = random_between(&seed, -4, 4);
        assert_sound(box, test_format("%s h=%.3f a=%.3f x_dot=%.3f a_dot=%.3f", coefficients,
                                      height, angle, speed, random_between(&seed, -6, 6)));
    }
}

/* Four discs have a graph for each mode, and seven are a pile. */
TEST(piles_of_discs_never_overlap_gain_energy_or_stall)
{
    const char *discs = test_read_file(test_source_path("tests/fixtures/contact/discs.model"));
    uint64_t seed = 15;
    for (int trial = 0; trial < 8; trial++) {
        const char *coefficients = random_coefficients(&seed, trial);
        const char *model =
            test_format("count N = %d\n%s", trial < 4 ? 4 : 7, strstr(discs, "param"));
        assert_sound(model,
                     test_format("%s shuffle=%.3f", coefficients, random_between(&seed, 0, 6)));
    }
}

/* Each of these throws wedges a row of discs, in a way that rounding makes hard to solve. */
TEST(piles_that_wedge_go_on_and_account_for_their_energy)
{
    static const struct {
        int count;
        const char *settings;
        double end;
    } throws[] = {
        {9, "mu=1.15 e=0 shuffle=3.66", 2.5},       /* forces that only a jam's search finds */
        {8, "mu=1.19 e=0.75 shuffle=4.49", 1.31},   /* a jam too slight to see */
        {7, "mu=1.15 e=0.95 shuffle=2.92", 2.291},  /* a blow that leaves rates behind */
        {6, "mu=1.19 e=0.02 shuffle=0.53", 2},      /* spent bounces that jolt each other */
        {9, "mu=1.07 e=0.41 shuffle=3.67", 1.16},   /* slips that the other rows dictate */
        {7, "mu=1.104 e=0.13 shuffle=2.736", 1.84}, /* a gap that closes as such a slip starts */
    };
    const char *discs = test_read_file(test_source_path("tests/fixtures/contact/discs.model"));
    for (size_t i = 0; i < ARRAY_LENGTH(throws); i++)
        assert_sound_until(test_format("count N = %d\n%s", throws[i].count, strstr(discs, "param")),
                           throws[i].settings, throws[i].end);
}

/* The first mass is pulled up by more than a guard's margin, but by less than the choice of mode
 * can tell from none. It would rise by 2.5e-13. */
TEST(a_pull_of_mere_rounding_does_not_stall_a_pile)
{
    Sim *sim = drive_start("for i = 1..16\ncoord y[i] = 0\nkinetic y[i]'^2/2\npotential y[i]\n"
                           "coord x[i] = 0\nkinetic x[i]'^2/2\ncontact y[i] <= 1\n"
                           "contact y[i] >= 0, friction = 0.5, slip = x[i]'\nend\n"
                           "potential -(1 + 5e-13)*y[1]\n",
                           "", NULL);
    drive_to(sim, 1);
    assert_ptr_equal(sim_method(sim), &method_dop853);
    assert_true(sim_counts(sim).steps < 100);
    assert_near(drive_value(sim, "y1"), 2.5e-13, 3e-13);
    sim_destroy(sim);
}

/* Taylor's method builds a graph for each mode, and searches every guard rigorously. */
TEST(a_pile_moves_as_with_a_graph_for_each_mode)
{
    const char *discs = test_read_file(test_source_path("tests/fixtures/contact/discs.model"));
    const char *model = test_format("count N = 6\n%s", strstr(discs, "param"));
    const char *settings[] = {"mu=0", "mu=0.4"};
    for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
        Sim *numbers = drive_start(model, settings[i], NULL);
        Sim *graphs = drive_start(model, settings[i], &method_taylor);
        drive_to(numbers, 0.8);
        drive_to(graphs, 0.8);
        assert_ptr_equal(sim_method(numbers), &method_dop853);
        assert_true(sim_counts(numbers).impacts > 10);
        const Row row = drive_row(numbers), wanted = drive_row(graphs);
        for (size_t k = 0; k <= 36; k++)
            assert_near(row.values[k], wanted.values[k], 1e-9);
        sim_destroy(numbers);
        sim_destroy(graphs);
    }
}

TEST(a_smooth_pile_ends_its_collapse_with_its_weight_on_the_floor)
{
    const char *discs = test_read_file(test_source_path("tests/fixtures/contact/discs.model"));
    Sim *sim = drive_start(discs, "mu=0", NULL);
    drive_to(sim, 10);
    assert_near(drive_value(sim, "kinetic"), 0, 1e-15);
    assert_near(drive_value(sim, "support"), drive_value(sim, "weight"), 1e-9);
    sim_destroy(sim);
}
