#include <float.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "mechanics/angles.h"
#include "mechanics/probe.h"

static void fill_randomly(uint64_t *seed, double *values, size_t count, double low, double high)
{
    for (size_t i = 0; i < count; i++)
        values[i] = random_between(seed, low, high);
}

TEST(the_sprung_cart_matches_its_equations_by_hand)
{
    const Model *model = probe_load(probe_built_in("cart-spring"));
    uint64_t seed = 5;
    for (int trial = 0; trial < 50; trial++) {
        double p[7], y[4], got[2];
        fill_randomly(&seed, p, 7, 0.2, 3);
        fill_randomly(&seed, y, 4, -3, 3);
        probe_accelerations(model, (ProbePoint){p, y}, got);
        double M = p[0], m = p[1], R = p[2], k = p[3], d = p[4], b = p[5], g = p[6];
        double s = sin(y[1]), c = cos(y[1]), w = y[3], pull = k * y[0] + d * y[2];
        double inertia = M + m * s * s;
        assert_near(got[0], (m * R * w * w * s + m * g * s * c - pull + b / R * w * c) / inertia,
                    1e-12);
        assert_near(
            got[1],
            (-m * R * w * w * s * c - (m + M) * g * s + pull * c - (1 + M / m) * b / R * w) /
                (R * inertia),
            1e-12);
    }
    model_release(model);
}

TEST(the_double_pendulum_takes_no_more_operations_than_by_hand)
{
    const Model *model = probe_load(probe_built_in("double"));
    Graph *graph = graph_fork(model->graph);
    Expr accelerations[2], power;
    probe_solve(model, graph, (ProbePoint){0}, accelerations);
    assert_in_range(expr_count_operations(graph, accelerations, 2), 10, 26);
    probe_substitute(model, graph, (ProbePoint){0}, &model->power, 1, &power);
    assert_int_equal(power, EXPR_ZERO);
    graph_destroy(graph);
    model_release(model);
}

/* Link i of n carries n - max(i, j) unit masses in its coupling with link j. */
static void check_chain(size_t links, const double *state, const double *accelerations)
{
    for (size_t i = 0; i < links; i++) {
        double residual = (double)(links - i) * 9.81 / 0.3 * sin(state[i]);
        for (size_t j = 0; j < links; j++) {
            double between = state[i] - state[j], speed = state[links + j];
            residual += (double)(links - (i > j ? i : j)) *
                        (cos(between) * accelerations[j] + sin(between) * speed * speed);
        }
        assert_near(residual, 0, 1e-8);
    }
}

TEST(chains_obey_their_closed_form_in_either_kind_of_angle)
{
    static const size_t lengths[] = {2, 3, 5, 8, 30};
    uint64_t seed = 6;
    for (size_t trial = 0; trial < 10; trial++) {
        size_t links = lengths[trial / 2];
        bool relative = trial % 2;
        const Model *model = probe_load(probe_chain(links, relative));
        double state[2 * PROBE_MAX_COORDINATES], accelerations[PROBE_MAX_COORDINATES];
        fill_randomly(&seed, state, 2 * links, -1, 1);
        probe_accelerations(model, (ProbePoint){.state = state}, accelerations);
        for (size_t i = 1; relative && i < links; i++) {
            state[i] += state[i - 1];
            state[links + i] += state[links + i - 1];
            accelerations[i] += accelerations[i - 1];
        }
        check_chain(links, state, accelerations);
        model_release(model);
    }
}

static double first_acceleration(const char *text, const double *state)
{
    const Model *model = probe_load(text);
    double accelerations[PROBE_MAX_COORDINATES];
    probe_accelerations(model, (ProbePoint){.state = state}, accelerations);
    model_release(model);
    return accelerations[0];
}

TEST(differences_far_from_the_origin_stay_exact)
{
    const char *pair = "coord x = 0\ncoord y = 0\nkinetic (x'^2 + y'^2)/2\n";
    const double far[] = {26000.125, 26000, 0, 0};
    assert_near(first_acceleration(test_format("%spotential 0.1*(x - y)^4", pair), far), -0.4 / 512,
                1e-18);
    assert_near(first_acceleration(test_format("%spotential 0.1*(x - y + sin(x'))^2", pair),
                                   (double[]){26000.125, 26000, 0, 0}),
                -0.025 / 0.8, 1e-16);
}

TEST(a_spherical_pendulum_keeps_its_inertia_near_the_pole)
{
    const Model *model = probe_load("angle a = 1\nangle b = 0\n"
                                    "let p = (sin(a)*cos(b), sin(a)*sin(b), -cos(a))\n"
                                    "kinetic dot(p', p')/2");
    ProbePoint point = {.state = (double[]){1e-9, 0.7, 0, 0}};
    assert_near(probe_value(model, point, model->mass[3]) / 1e-18, 1, 1e-15);
    assert_int_equal(model->mass[0], EXPR_ONE);
    assert_int_equal(model->mass[1], EXPR_ZERO);
    model_release(model);
}

TEST(a_body_can_start_from_rest_under_norms)
{
    assert_near(
        first_acceleration("coord x = 0\ncoord y = 0\nlet p = (x, y)\n"
                           "kinetic 2*norm(p')^2/2\ndissipation norm(p')^3/3\npotential 6*x",
                           (double[]){0, 0, 0, 0}),
        -3, 0);
}

TEST(the_energy_is_the_hamiltonian)
{
    const Model *model = probe_load("coord x = 0\nlagrangian -sqrt(1 - x'^2) + 0.2*x*(1 + t)");
    ProbePoint point = {.state = (double[]){3, 0.6}};
    assert_near(probe_value(model, point, model->energy), 1 / 0.8 - 0.6, 1e-15);
    assert_near(probe_value(model, point, model->mass[0]), 1 / 0.512, 1e-15);
    assert_near(probe_value(model, point, model->power), -0.6, 1e-15);
    model_release(model);

    model = probe_load("coord r = 1\nlet p = r*(cos(2*t), sin(2*t))\nkinetic dot(p', p')/2");
    assert_near(probe_value(model, point, model->energy), (0.36 - 4 * 9) / 2, 1e-15);
    assert_int_equal(model->power, EXPR_ZERO);
    model_release(model);
}

/* A rocket's momentum m x' is conserved when nothing pushes, so x'' = -m' x'/m. */
TEST(energies_follow_first_order_states)
{
    assert_near(first_acceleration("coord x = 0\nstate m = 4\nrate m = -3\nkinetic m*x'^2/2",
                                   (double[]){0, 2, 4}),
                1.5, 1e-15);
}

TEST(contact_terms_describe_a_moving_curved_wall)
{
    const Model *model = probe_load("coord x = 0\ncoord y = 9\nkinetic (x'^2 + y'^2)/2\n"
                                    "contact y >= x^2 + sin(3*t) + t^2");
    ProbePoint point = {.state = (double[]){2, 9, 5, 7}};
    const ContactTerms *terms = model->contacts;
    assert_near(probe_value(model, point, terms->gap), 5, 0);
    assert_near(probe_value(model, point, terms->gradient[0]), -4, 0);
    assert_near(probe_value(model, point, terms->wall_rate), -3, 0);
    assert_near(probe_value(model, point, terms->rate), 7 - 20 - 3, 0);
    assert_near(probe_value(model, point, terms->bias), -50 - 2, 0);
    model_release(model);
}

TEST(a_coordinate_with_no_inertia_is_named)
{
    const char *text = "coord x = 0\nangle spin = 0\nkinetic x'^2/2\npotential spin^2";
    Error error;
    assert_null(
        model_load(&(ModelSource){.name = "m", .text = text, .length = strlen(text)}, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_contains(error.message, ":2:7");
    assert_contains(error.message, "'spin' has no inertia");
}

TEST(only_whole_multiples_of_angles_drop_their_turns)
{
    const Model *model = probe_load("angle a = 0\ncoord x = 0\nkinetic a'^2 + x'^2\n"
                                    "output whole = sin(3*a - x) + cos(a)\n"
                                    "output half = sin(a/2) + a");
    Graph *graph = graph_fork(model->graph);
    const Output *outputs = model->description.outputs;
    Expr exprs[] = {outputs[0].value, outputs[1].value};
    angles_split(graph, &model->description, exprs, 2);
    assert_int_equal(exprs[0], outputs[0].value);
    Expr turns = expr_symbol(graph, SYMBOL_TURNS, 0), three = expr_constant(graph, 3);
    expr_substitute(graph, exprs, 2, &turns, &three, 1, exprs);
    probe_substitute(model, graph, (ProbePoint){.state = (double[]){1, 0, 0, 0}}, exprs, 2, exprs);
    assert_near(expr_evaluate(graph, exprs[1], NULL), -sin(0.5) + 1 + 6 * NUMBER_PI, 1e-15);
    graph_destroy(graph);
    model_release(model);
}

TEST(a_small_inertia_survives_beside_a_large_one)
{
    if (LDBL_MANT_DIG == DBL_MANT_DIG)
        skip();
    const Model *model = probe_load("angle a = 0\nkinetic (1e-6 + 0.7*sin(a)^2)*a'^2/2");
    ProbePoint point = {.state = (double[]){0, 0}};
    assert_near(probe_value(model, point, model->mass[0]) / 1e-6, 1, 1e-13);
    model_release(model);
}
