#include "sim/setup.h"

#include <string.h>

#include "sim/columns.h"
#include "support/test.h"

static const char spring[] = "param m = 2, above = 0\n"
                             "param k = 3*m, min = 0, max = 100\n"
                             "param length = 1, max = k\n"
                             "coord x = length/2\n"
                             "input F = 0\n"
                             "kinetic m*x'^2/2\n"
                             "potential k*x^2/2\n"
                             "force x = F\n"
                             "output pull = k*x\n"
                             "preset stiff, k = 50\n";

enum { MASS, STIFFNESS, LENGTH, POSITION, VELOCITY, FORCE };

static Setup *load(const char *text)
{
    Error error;
    ModelSource source = {.name = "spring", .text = text, .length = strlen(text)};
    const Model *model = model_load(&source, &error);
    assert_ok(model, &error);
    Setup *setup = setup_create(model, &error);
    model_release(model);
    assert_ok(setup, &error);
    return setup;
}

static void assign(Setup *setup, const char *assignment)
{
    Error error;
    assert_ok(setup_assign(setup, &assignment, 1, &error), &error);
}

static const char *refusal(Setup *setup, const char *assignment)
{
    Error error;
    assert_false(setup_assign(setup, &assignment, 1, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_null(strchr(error.message, '\n'));
    return test_format("%s", error.message);
}

TEST(setup_defaults_follow_the_parameters_that_they_use)
{
    Setup *setup = load(spring);
    assign(setup, "m=5");
    assign(setup, " length = 4 ");
    assert_near(setup->parameters[STIFFNESS], 15, 0);
    assert_near(setup->start[0], 2, 0);
    assert_string_equal(setup->texts[LENGTH], "4");
    Error error;
    assert_ok(setup_set(setup, MASS, NULL, &error), &error);
    assert_near(setup->parameters[STIFFNESS], 6, 0);
    setup_destroy(setup);
}

TEST(setup_settings_follow_even_later_parameters)
{
    Setup *setup = load(spring);
    assign(setup, "m=4*length");
    assign(setup, "x'=k");
    assign(setup, "length=2");
    assert_near(setup->parameters[MASS], 8, 0);
    assert_near(setup->start[1], 24, 0);
    setup_destroy(setup);
}

TEST(setup_refuses_circles)
{
    Setup *setup = load(spring);
    assert_contains(refusal(setup, "m=2*m"), "circular: m uses m");
    assert_contains(refusal(setup, "m=k"), ", which uses");
    setup_destroy(setup);
}

TEST(setup_says_what_is_allowed_and_changes_nothing)
{
    Setup *setup = load(spring);
    assert_contains(refusal(setup, "m=0"), "m must be a finite number, above 0");
    assert_contains(refusal(setup, "k=-1"), "at least 0 and at most 100");
    assert_contains(refusal(setup, "m=40"), "at most 100, but comes to 120");
    assert_contains(refusal(setup, "m=nan"), "finite number, above 0");
    assert_contains(refusal(setup, "m=1/0"), "must be a finite number");
    assert_contains(refusal(setup, "x=1/(m - 2)"), "x must be a finite number");
    assert_contains(refusal(setup, "F=log(-m)"), "F must be a finite number");
    assert_contains(refusal(setup, "m=x"), "m=x: ");
    assert_contains(refusal(setup, "m="), "needs a value");
    assert_contains(refusal(setup, "m"), "NAME=VALUE");
    assert_contains(refusal(setup, "lenght=1"), "did you mean 'length'");
    assert_near(setup->parameters[MASS], 2, 0);
    for (size_t i = 0; i < setup->setting_count; i++)
        assert_null(setup->texts[i]);
    setup_destroy(setup);
}

TEST(setup_checks_bounds_once_all_settings_are_in)
{
    Setup *setup = load(spring);
    Error error;
    const char *const settings[] = {"length=20", "k=30"};
    assert_contains(refusal(setup, settings[0]), "at most 6");
    assert_ok(setup_assign(setup, settings, 2, &error), &error);
    setup_destroy(setup);
}

TEST(setup_presets_start_from_the_defaults_and_leave_copies_alone)
{
    Setup *setup = load(spring);
    Error error;
    assign(setup, "F=sin(t) - x");
    Setup *copy = setup_copy(setup, &error);
    assert_ok(copy, &error);
    assert_ok(setup_use_preset(setup, "stiff", &error), &error);
    assert_null(setup->texts[FORCE]);
    assert_near(setup->parameters[STIFFNESS], 50, 0);
    assert_string_equal(copy->texts[FORCE], "sin(t) - x");
    assert_near(copy->start[0], 0.5, 0);
    assert_false(setup_use_preset(setup, "stif", &error));
    assert_contains(error.message, "did you mean 'stiff'");
    setup_destroy(copy);
    setup_destroy(setup);
}

static const char *header_of(const Model *model)
{
    const char *header = "";
    for (size_t i = 0; i < columns_of(model).count; i++)
        header = test_format("%s%s ", header, column_label(model, i).name);
    return header;
}

TEST(columns_come_in_the_documented_order)
{
    Setup *setup = load(spring);
    assert_string_equal(header_of(setup->model), "t x x_dot F kinetic potential energy work pull ");
    Error error;
    size_t column;
    assert_ok(column_find(setup->model, "x'", &column, &error), &error);
    assert_int_equal(column, 2);
    assert_false(column_find(setup->model, "enrgy", &column, &error));
    assert_contains(error.message, "did you mean 'energy'");
    setup_destroy(setup);

    setup = load("coord x = 1\nlagrangian x'^2 - x^2\n");
    assert_string_equal(header_of(setup->model), "t x x_dot energy work ");
    setup_destroy(setup);
}
