#include "support/shell.h"

#include <math.h>

#include "api/pendula.h"

#define assert_done(call) ((call) == PENDULA_OK ? (void)0 : fail_with("%s", pendula_error(sim)))

static const char spring[] = "param k = 1, above = 0\ncoord x = 1\ninput F = 0\n"
                             "kinetic x'^2/2\npotential k*x^2/2\nforce x = F\n";

static pendula_sim *load_spring(void)
{
    pendula_sim *sim = pendula_create();
    assert_done(pendula_load_text(sim, "spring", spring));
    return sim;
}

static double get(pendula_sim *sim, const char *name)
{
    double value = NAN;
    assert_done(pendula_get(sim, name, &value));
    return value;
}

TEST(a_value_set_at_the_start_is_no_work)
{
    pendula_sim *sim = load_spring();
    assert_done(pendula_set(sim, "k", 4));
    assert_done(pendula_advance_to(sim, 3));
    assert_near(get(sim, "x"), cos(6), 1e-12);
    assert_near(get(sim, "k"), 4, 0);
    assert_near(get(sim, "work"), 0, 0);
    pendula_destroy(sim);
}

TEST(an_input_set_midway_holds_from_that_instant)
{
    pendula_sim *sim = load_spring();
    assert_done(pendula_advance_to(sim, 1));
    assert_done(pendula_set(sim, "F", 2));
    assert_done(pendula_advance_to(sim, 3));
    assert_near(get(sim, "x"), cos(3) + 2 * (1 - cos(2)), 1e-12);
    assert_near(get(sim, "energy") - get(sim, "work"), 0.5, 1e-12);
    assert_done(pendula_restart(sim));
    assert_near(get(sim, "t"), 0, 0);
    assert_near(get(sim, "F"), 2, 0);
    pendula_destroy(sim);
}

TEST(the_chosen_method_takes_the_steps)
{
    pendula_sim *sim = load_spring();
    assert_done(pendula_set_method(sim, "euler", 0.5, 0));
    assert_done(pendula_advance_to(sim, 1));
    assert_near(get(sim, "x"), 0.75, 1e-15);
    assert_near(get(sim, "x_dot"), -1, 1e-15);
    pendula_destroy(sim);
}

TEST(the_library_and_the_program_give_the_same_bits)
{
    const char *csv = shell_ok("pendula run jack --preset tumble e=0.9 --time 4");
    pendula_sim *sim = pendula_create();
    assert_done(pendula_load(sim, "jack"));
    assert_done(pendula_use_preset(sim, "tumble"));
    assert_done(pendula_set_expression(sim, "e", "0.9"));
    for (int i = 1; i <= 12; i++)
        assert_done(pendula_advance_to(sim, i / 3.0));
    double row[64];
    assert_done(pendula_read_row(sim, row, 64));
    assert_true(pendula_column_count(sim) >= 23);
    for (size_t i = 0; i < pendula_column_count(sim); i++)
        assert_near(row[i], csv_last(csv, pendula_column_name(sim, i)), 0);
    assert_null(pendula_column_name(sim, pendula_column_count(sim)));
    pendula_destroy(sim);
}

TEST(a_refused_call_names_its_cause_and_changes_nothing)
{
    pendula_sim *sim = pendula_create();
    double value = 0;
    assert_int_equal(pendula_advance_to(sim, 1), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_set(sim, "k", 1), PENDULA_BAD_INPUT);
    assert_contains(pendula_error(sim), "no model");
    assert_done(pendula_load_text(sim, "spring", spring));
    assert_done(pendula_advance_to(sim, 1));
    assert_int_equal(pendula_load(sim, "pendulun"), PENDULA_BAD_INPUT);
    assert_contains(pendula_error(sim), "'pendulum'");
    assert_int_equal(pendula_load_text(sim, "broken", "coord x = (\n"), PENDULA_BAD_INPUT);
    assert_contains(pendula_error(sim), "broken");
    assert_int_equal(pendula_set(sim, "k", -1), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_set(sim, "k", NAN), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_advance_to(sim, 0.5), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_advance_to(sim, INFINITY), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_read_row(sim, &value, 1), PENDULA_BAD_INPUT);
    assert_int_equal(pendula_set_method(sim, "rk4", -1, 0), PENDULA_BAD_INPUT);
    assert_done(pendula_advance_to(sim, 2));
    assert_near(get(sim, "x"), cos(2), 1e-12);
    pendula_destroy(sim);
}

TEST(a_run_to_infinity_fails_before_it_gets_there)
{
    /* x'' = 2 x^3 has the solution 1 / (1 - t). */
    pendula_sim *sim = pendula_create();
    assert_done(pendula_load_text(sim, "pole",
                                  "coord x = 1\nstart x' = 1\nkinetic x'^2/2\npotential -x^4/2\n"));
    assert_int_equal(pendula_advance_to(sim, 2), PENDULA_FAILED);
    assert_near(get(sim, "t"), 1, 1e-3);
    pendula_destroy(sim);
}

TEST(null_is_bad_input)
{
    pendula_sim *sim = load_spring();
    double row[16];
    const pendula_status statuses[] = {pendula_load(NULL, "pendulum"),
                                       pendula_load(sim, NULL),
                                       pendula_load_text(NULL, "a", spring),
                                       pendula_load_text(sim, NULL, spring),
                                       pendula_load_text(sim, "a", NULL),
                                       pendula_use_preset(NULL, "a"),
                                       pendula_use_preset(sim, NULL),
                                       pendula_restart(NULL),
                                       pendula_set(NULL, "k", 1),
                                       pendula_set(NULL, "k", NAN),
                                       pendula_set(sim, NULL, 1),
                                       pendula_set_expression(NULL, "k", "1"),
                                       pendula_set_expression(sim, NULL, "1"),
                                       pendula_set_method(NULL, "rk4", -1, 0),
                                       pendula_set_method(sim, NULL, 0, 0),
                                       pendula_advance_to(NULL, 1),
                                       pendula_get(NULL, "x", row),
                                       pendula_get(sim, NULL, row),
                                       pendula_get(sim, "x", NULL),
                                       pendula_read_row(NULL, row, 16),
                                       pendula_read_row(sim, NULL, 16)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        assert_int_equal(statuses[i], PENDULA_BAD_INPUT);
    assert_contains(pendula_error(sim), "is NULL");
    assert_contains(pendula_error(NULL), "is NULL");
    assert_int_equal(pendula_column_count(NULL), 0);
    assert_null(pendula_column_name(NULL, 0));
    assert_done(pendula_advance_to(sim, 1));
    assert_near(get(sim, "x"), cos(1), 1e-12);
    pendula_destroy(sim);
}

TEST(a_count_can_be_set_until_the_run_begins)
{
    pendula_sim *sim = pendula_create();
    assert_done(pendula_load_text(sim, "row",
                                  "count N = 1\nparam k = 1\nfor i = 1..N\nstate x[i] = i\n"
                                  "rate x[i] = -k*x[i]\nend\npreset two, N = 2\n"));
    assert_done(pendula_use_preset(sim, "two"));
    assert_near(get(sim, "x2"), 2, 0);
    assert_done(pendula_set(sim, "k", 2));
    assert_done(pendula_set(sim, "x1", 5));
    assert_done(pendula_set(sim, "N", 3));
    assert_done(pendula_advance_to(sim, 1));
    assert_near(get(sim, "x1"), 5 * exp(-2), 1e-12);
    assert_near(get(sim, "x[3]"), 3 * exp(-2), 1e-12);
    assert_int_equal(pendula_set(sim, "N", 4), PENDULA_BAD_INPUT);
    assert_contains(pendula_error(sim), "N is a count");
    pendula_destroy(sim);
}
