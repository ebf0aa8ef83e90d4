/* The names, defaults and laws of the built-in models, which scripts rely on. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "sim/columns.h"
#include "support/setups.h"
#include "support/shell.h"

TEST(built_in_models_keep_their_settings_and_outputs)
{
    static const char *const expected[][2] = {
        {"cart-spring", "M=1 m=1 R=1 k=6 d=0 b=0 g=9.81 x=1 theta=0 F tension normal"},
        {"pendulum", "m=1 l=1 b=0 g=9.81 theta=1 tau"},
        {"double", "m1=1 m2=1 l1=1 l2=1 b1=0 b2=0 g=9.81 theta1=2 theta2=2 tau1 tau2"},
        {"spring-pendulum", "m=1 l0=1 k=30 b=0 c=0 g=9.81 theta=0.5 x=0.2"},
        {"cartpole", "m1=1 m2=0.3 l=0.5 J=0 d=0 b=0 mu_s=0 mu_k=0 g=9.81 x=0 theta=0.785398 F "
                     "tension normal"},
        {"furuta", "m=0.075 L1=0.278 L2=0.148 J1=0.03155 J2=0 b1=0 b2=0 g=9.81 theta1=0 "
                   "theta2=2.5 tau"},
        {"jack",
         "m_tip=1 r=1 m_wall=25 side=10 e=1 mu=0 jack_x=0 jack_y=0 jack_theta=0 box_x=0 box_y=0 "
         "box_theta=0 jack_fx jack_fy jack_tau box_fx box_fy box_tau"}};
    for (size_t m = 0; m < ARRAY_LENGTH(expected); m++) {
        Setup *setup = test_setup(expected[m][0], "");
        const Description *model = &setup->model->description;
        Text names = {0};
        for (size_t i = 0; i < model->parameter_count; i++)
            text_format(&names, " %s=%g", model->parameters[i].label.name, setup->parameters[i]);
        for (size_t i = 0; i < model->coordinate_count; i++)
            text_format(&names, " %s=%g", model->variables[i].label.name, setup->start[i]);
        for (size_t i = 0; i < model->input_count; i++)
            text_format(&names, " %s", model->inputs[i].label.name);
        for (size_t i = 0; i < model->output_count; i++)
            text_format(&names, " %s", model->outputs[i].label.name);
        assert_string_equal(text_string(&names) + 1, expected[m][1]);
        text_free(&names);
        setup_destroy(setup);
    }
}

TEST(potential_energy_is_zero_at_hanging_rest)
{
    static const char *const hanging[][2] = {
        {"cart-spring", "x=0"},  {"pendulum", "theta=0"}, {"double", "theta1=0 theta2=0"},
        {"cartpole", "theta=0"}, {"furuta", "theta2=0"},  {"spring-pendulum", "theta=0 x=m*g/k"}};
    for (size_t m = 0; m < ARRAY_LENGTH(hanging); m++) {
        Setup *setup = test_setup(hanging[m][0], hanging[m][1]);
        assert_near(test_start_row(setup)[columns_of(setup->model).potential], 0, 1e-14);
        setup_destroy(setup);
    }
}

TEST(cart_spring_matches_equations_derived_by_hand)
{
    const double M = 1.5, m = 0.7, R = 1.2, k = 4, d = 0.3, b = 0.2, g = 9.81;
    const double x = 0.4, v = -0.6, w = 1.1, s = sin(2), c = cos(2);
    const char *csv = shell_ok("pendula run cart-spring M=1.5 m=0.7 R=1.2 k=4 d=0.3 b=0.2 x=0.4 "
                               "x_dot=-0.6 theta=2 theta_dot=1.1 --time 0.01 "
                               "--output \"a=x''\" --output \"alpha=theta''\"");
    double a =
        (m * R * w * w * s + m * g * s * c - k * x - d * v + b / R * w * c) / (M + m * s * s);
    double alpha = (-m * R * w * w * s * c - (m + M) * g * s + k * x * c + d * v * c -
                    (1 + M / m) * b / R * w) /
                   (R * (M + m * s * s));
    assert_near(csv_column(csv, "a")[0], a, 1e-13);
    assert_near(csv_column(csv, "alpha")[0], alpha, 1e-13);
    assert_near(csv_column(csv, "tension")[0], m * (R * w * w + g * c - a * s), 1e-13);
    assert_near(csv_column(csv, "normal")[0], (M + m) * g + m * R * (alpha * s + w * w * c), 1e-13);
}

TEST(jack_presets_start_as_documented)
{
    static const struct {
        const char *name;
        double velocities[6];
    } presets[] = {{"bounce", {5, 0, 0, 0, 0, 1}},    {"shake", {0, 0, 0, 0, 0, 1}},
                   {"drift", {-5, 0, 0, 2, 0.5, 3}},  {"shove", {0}},
                   {"tumble", {-1, -5, 0, 0, 0, -1}}, {"twist", {-1, -5, 1, -0.5, 0.5, -1}}};
    Setup *setup = test_setup("jack", "");
    assert_int_equal(setup->model->description.contact_count, 16);
    for (size_t p = 0; p < ARRAY_LENGTH(presets); p++) {
        Error error;
        assert_ok(setup_use_preset(setup, presets[p].name, &error), &error);
        for (size_t i = 0; i < 6; i++)
            assert_near(setup->start[6 + i], presets[p].velocities[i], 0);
    }
    setup_destroy(setup);
}

TEST(jack_bounces_alike_far_from_the_origin)
{
    const char *near = shell_ok("pendula run jack --time 4 --every 4");
    const char *far = shell_ok("pendula run jack jack_y=3e4 box_y=3e4 --time 4 --every 4");
    assert_near(csv_last(far, "jack_theta_dot"), csv_last(near, "jack_theta_dot"), 1e-8);
}
