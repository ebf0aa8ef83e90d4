#include <math.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "lang/parsed.h"

TEST(the_state_is_coordinates_then_velocities_then_first_order_states)
{
    const Description *model =
        parsed("param a = 2\n state i = 4 [A]\n coord x = 3*a [m] \"place\"\n"
               "angle q = 1\n start q' = a\n rate i = -i\n goal q = pi, i = 5");
    const char *names[] = {"x", "q", "x_dot", "q_dot", "i"};
    const char *units[] = {"m", "rad", "m/s", "rad/s", "A"};
    const double starts[] = {6, 1, 0, 2, 4}, goals[] = {0, NUMBER_PI, 0, 0, 5};
    assert_int_equal(model->variable_count, 5);
    for (size_t i = 0; i < 5; i++) {
        assert_string_equal(model->variables[i].label.name, names[i]);
        assert_string_equal(model->variables[i].label.unit, units[i]);
        assert_near(sample_value(model, model->variables[i].start), starts[i], 0);
        assert_near(sample_value(model, model->variables[i].goal), goals[i], 0);
        assert_int_equal(model->variables[i].is_angle, i == 1);
    }
    assert_string_equal(model->variables[0].label.description, "place");
    assert_near(sample_value(model, model->variables[4].rate), -0.5, 0);
    assert_true(model->has_goal);
    assert_string_equal(model->title, "good");
}

TEST(options_units_and_descriptions_are_read)
{
    const Description *model =
        parsed("title \"A # title\"\n param m = 2, above = 0, max = 9 [N s/m] \"mass\" # note\n"
               "param k = 1 [kg], min = m\n coord x = 0\n input F = sin(t), limit = 3*m");
    assert_string_equal(model->title, "A # title");
    assert_string_equal(model->parameters[0].label.unit, "N s/m");
    assert_string_equal(model->parameters[0].label.description, "mass");
    assert_int_equal(model->parameters[0].above, EXPR_ZERO);
    assert_int_equal(model->parameters[0].min, EXPR_NONE);
    assert_near(sample_value(model, model->parameters[0].max), 9, 0);
    assert_near(sample_value(model, model->parameters[1].min), 2, 0);
    assert_near(sample_value(model, model->inputs[0].limit), 6, 0);
}

TEST(energies_add_up_and_a_line_goes_on_within_brackets)
{
    const Description *model = parsed("coord x = 0\n kinetic x'^2\n kinetic (1 + # why\n\n 2)\n"
                                      "potential 5*x\n dissipation x'\n dissipation x'");
    assert_true(model->has_energies);
    assert_near(sample_value(model, model->lagrangian), 103 - 5, 0);
    assert_near(sample_value(model, model->dissipation), 20, 0);

    model = parsed("coord x = 0\n lagrangian x'^2\n lagrangian -t");
    assert_false(model->has_energies);
    assert_int_equal(model->kinetic, EXPR_NONE);
    assert_near(sample_value(model, model->lagrangian), 99.75, 0);
}

TEST(a_force_at_a_point_does_its_virtual_work)
{
    const Description *model =
        parsed("coord x = 0\n angle q = 0\n input F = 0\n let bob = (x + 3*sin(q), -3*cos(q))\n"
               "force bob = (F, 2)\n force x = 1\n coord later = 0");
    assert_near(sample_value(model, model->forces[0]), 8, 1e-15);
    assert_near(sample_value(model, model->forces[1]), 21 * cos(2) + 6 * sin(2), 1e-15);
    assert_int_equal(model->forces[2], EXPR_ZERO);
}

TEST(contacts_and_friction_are_read)
{
    const Description *model =
        parsed("coord x = 0\n contact x >= -2\n"
               "contact 2*x <= 7, restitution = 0.5, force = push [N] \"wall\"\n"
               "output normal = 3 + x''\n friction x, static = 0.4, load = normal\n"
               "friction x, sliding = 0.1, load = push - x''");
    assert_string_equal(model->contacts[0].label.name, "x >= -2");
    assert_near(sample_value(model, model->contacts[0].gap), 3, 0);
    assert_int_equal(model->contacts[0].restitution, EXPR_ONE);
    assert_string_equal(model->contacts[1].label.name, "wall");
    assert_near(sample_value(model, model->contacts[1].gap), 5, 0);

    Symbol force = graph_node(model->graph, model->outputs[0].value).symbol;
    assert_string_equal(model->outputs[0].label.name, "push");
    assert_true(force.kind == SYMBOL_CONTACT_FORCE && force.index == 1);
    assert_near(sample_value(model, model->frictions[0].sliding_coefficient), 0.4, 0);
    assert_near(sample_value(model, model->frictions[0].load), 103, 0);
}

TEST(a_preset_is_kept_as_settings)
{
    const Description *model =
        parsed("param g = 1\n coord x = 0\n input F = 0\n preset plain\n"
               "preset low-g, g = 1.62, x' = 2, F = max(t, # why\n -x) \"Moon\"");
    const Preset *preset = &model->presets[1];
    assert_int_equal(model->presets[0].setting_count, 0);
    assert_string_equal(preset->label.name, "low-g");
    assert_string_equal(preset->label.description, "Moon");
    assert_int_equal(preset->setting_count, 3);
    assert_string_equal(preset->settings[0], "g=1.62");
    assert_string_equal(preset->settings[1], "x_dot=2");
    assert_string_equal(preset->settings[2], "F=max(t, -x)");
}

TEST(a_pump_may_use_the_energies)
{
    const Description *model =
        parsed("coord x = 0\n input F = 0\n output s = 2*x\n pump F = s*(energy - kinetic)");
    assert_int_equal(expr_symbol_kinds(model->graph, model->inputs[0].pump),
                     1u << SYMBOL_COORDINATE | 1u << SYMBOL_MEASURE);
}

TEST(a_drawing_reads_accelerations_from_output_columns_even_through_a_let)
{
    const Description *model =
        parsed("coord x = 0\n output far = 2*x\n output pull = x''\n let f = (pull, 0)\n"
               "contact x >= -1\n draw arrow, force = f, at = (far, 0) \"pull\"");
    const Drawing *arrow = &model->drawings[0];
    assert_string_equal(arrow->shape->name, "arrow");
    assert_string_equal(arrow->label.description, "pull");
    assert_near(sample_value(model, arrow->options[0].component[0]), 2, 0);
    assert_int_equal(expr_symbol_kinds(model->graph, arrow->options[1].component[0]),
                     1u << SYMBOL_OUTPUT);
    assert_near(sample_value(model, model->lets[0].value.component[0]), 100, 0);
}

TEST(the_command_line_adds_parameters_and_outputs)
{
    const char *text = "param a = 2\ncoord x = 0\nlet y = x'", *parameters[] = {"w=3*a"};
    const char *outputs[] = {"y = w*y", "x=1"};
    ModelSource source = {"m", NULL, text, strlen(text), parameters, 1, outputs, 1, NULL, 0, false};
    Description model;
    Error error;
    assert_ok(description_parse(&model, &source, &error), &error);
    assert_int_equal(model.parameters[1].label.position.line, 0);
    assert_near(sample_value(&model, model.outputs[0].value), 60, 0);
    description_free(&model);

    source.output_count = 2;
    assert_false(description_parse(&model, &source, &error));
    assert_string_equal(error.message, "--output x=1: 'x' is already defined, as a coordinate on "
                                       "line 2 of the model");
}
