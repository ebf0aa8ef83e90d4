#include <math.h>

#include "base/array.h"
#include "base/number.h"
#include "driving.h"

static void set(Sim *sim, const char *name, const char *text)
{
    drive_apply(sim, (Command){.kind = COMMAND_SET, .name = name, .text = text});
}

static void give(Sim *sim, CommandKind kind, const double *values)
{
    const size_t count = sim_setup(sim)->model->description.coordinate_count;
    drive_apply(sim, (Command){.kind = kind, .values = values, .value_count = count});
}

static const char *refusal(Sim *sim, const char *name, const char *text)
{
    const Row before = drive_row(sim);
    Error error;
    assert_false(
        sim_apply(sim, &(Command){.kind = COMMAND_SET, .name = name, .text = text}, &error));
    const Row after = drive_row(sim);
    assert_memory_equal(&before, &after, sizeof before);
    return test_format("%s", error.message);
}

TEST(an_edit_counts_as_work_and_keeps_the_state)
{
    Sim *sim = drive_start("double", "theta1_dot=20", NULL);
    const double start = drive_value(sim, "energy");
    drive_to(sim, 1.234);
    const double angle = drive_value(sim, "theta1");
    set(sim, "m2", "3");
    assert_true(drive_value(sim, "theta1") == angle);
    assert_true(fabs(drive_value(sim, "work")) > 1);
    set(sim, "b1", "0.5");
    drive_to(sim, 2);
    set(sim, "theta1", "0.25");
    assert_true(drive_value(sim, "theta1") == 0.25);
    drive_to(sim, 3);
    assert_near(drive_value(sim, "energy") - drive_value(sim, "work"), start, 1e-12);
    drive_apply(sim, (Command){.kind = COMMAND_RESTART});
    assert_true(drive_value(sim, "theta1") == 0.25 && drive_value(sim, "work") == 0);
    sim_destroy(sim);
}

TEST(a_change_of_method_hides_no_drift)
{
    Sim *sim = drive_start("pendulum", "", &method_euler);
    const double start = drive_value(sim, "energy");
    drive_to(sim, 2);
    drive_apply(sim, (Command){.kind = COMMAND_METHOD, .integration = {&method_dop853}});
    assert_ptr_equal(sim_method(sim), &method_dop853);
    assert_true(drive_value(sim, "work") == 0 && drive_value(sim, "energy") > start + 0.1);
    sim_destroy(sim);
}

TEST(a_push_adds_momentum)
{
    Sim *sim = drive_start("cartpole", "theta=0", NULL);
    give(sim, COMMAND_PUSH, (const double[]){2, 0});
    assert_near(drive_value(sim, "x_dot"), 2, 1e-15); /* the bob stays behind */
    assert_near(drive_value(sim, "theta_dot"), -4, 1e-15);
    assert_near(drive_value(sim, "work"), 2, 1e-15);
    sim_destroy(sim);

    sim = drive_start("fast.model", "x_dot=0 y_dot=0", NULL);
    give(sim, COMMAND_PUSH, (const double[]){0, 3});
    assert_near(drive_value(sim, "y_dot"), 3 / sqrt(10), 1e-11);
    sim_destroy(sim);
}

TEST(an_edit_cannot_put_a_body_through_a_wall)
{
    Sim *sim = drive_start("jack", "", NULL);
    drive_to(sim, 0.5);
    assert_contains(refusal(sim, "jack_x", "20"), "wall");
    assert_contains(refusal(sim, "side", "3"), "wall");
    assert_contains(refusal(sim, "m_tip", "0"), "m_tip");
    sim_destroy(sim);
}

TEST(a_shortened_string_takes_its_bob_along_and_a_longer_one_goes_slack)
{
    Sim *sim = drive_start("string.model", "", NULL);
    drive_to(sim, 0.3);
    set(sim, "l", "0.9");
    assert_near(hypot(drive_value(sim, "x"), drive_value(sim, "y")), 0.9, 1e-15);
    assert_true(drive_value(sim, "tension") > 0);
    set(sim, "l", "2");
    assert_true(drive_value(sim, "tension") == 0);
    sim_destroy(sim);
}

TEST(a_restart_works_after_an_edit_has_moved_a_wall_past_the_start)
{
    Sim *sim = drive_start("string.model", "x=0.6 y=-0.8", NULL);
    set(sim, "l", "0.5");
    drive_apply(sim, (Command){.kind = COMMAND_RESTART});
    assert_near(drive_value(sim, "x"), 0.3, 1e-15);
    sim_destroy(sim);
}

TEST(a_drag_slides_along_a_wall_and_moves_nothing_else)
{
    Sim *sim = drive_start("jack", "", NULL);
    give(sim, COMMAND_PLACE, (const double[]){50, 2, 0, 0, 0, 0});
    assert_near(drive_value(sim, "jack_x"), 4, 1e-14);
    assert_near(drive_value(sim, "jack_y"), 2, 1e-14);
    assert_true(drive_value(sim, "box_x") == 0 && drive_value(sim, "kinetic") == 0);
    drive_apply(sim, (Command){.kind = COMMAND_RESTART});
    assert_near(drive_value(sim, "jack_x"), 4, 1e-14);
    sim_destroy(sim);
}

TEST(a_drag_does_not_leap_over_an_obstacle)
{
    Sim *sim = drive_start("dome.model", "y=2", NULL);
    give(sim, COMMAND_PLACE, (const double[]){0, -2});
    assert_near(drive_value(sim, "y"), 1, 1e-14);
    sim_destroy(sim);
}

TEST(a_command_mends_a_failed_run)
{
    Sim *sim = drive_start("pendulum", "tau=theta_dot^2+20", NULL);
    Error error;
    assert_int_equal(sim_advance(sim, 5, SIZE_MAX, &error), SIM_FAILED);
    assert_contains(error.message, "at t = 0.469");
    assert_contains(error.message, "theta_dot");
    set(sim, "tau", NULL);
    give(sim, COMMAND_PLACE, (const double[]){1});
    drive_to(sim, 5);
    assert_near(drive_value(sim, "energy"), 9.81 * (1 - cos(1)), 1e-12);
    sim_destroy(sim);
}

TEST(a_column_that_is_not_finite_is_named)
{
    Sim *sim = drive_start("coord x = 1\nstart x' = -1\nkinetic x'^2/2\noutput root = sqrt(x)\n",
                           "", NULL);
    drive_to(sim, 2);
    Row row;
    Error error;
    assert_false(sim_read_row(sim, row.values, &error));
    assert_string_equal(error.message, "at t = 2: root is undefined");
    sim_destroy(sim);
}

TEST(a_budget_ends_an_advance_for_every_method)
{
    static const char *const models[] = {"double", "jack", "drop.model", "string.model"};
    for (size_t i = 0; i < ARRAY_LENGTH(models); i++)
        for (size_t j = 0; j < method_count(); j++) {
            Sim *sim = drive_start(models[i], "", method_at(j));
            Error error;
            assert_int_equal(sim_advance(sim, 1e12, 10, &error), SIM_BUSY);
            assert_true(sim_time(sim) > 0 && sim_counts(sim).steps <= 10);
            sim_destroy(sim);
        }
}

TEST(a_million_turns_cost_no_precision)
{
    Sim *near = drive_start("pendulum", "theta=1", NULL);
    Sim *far = drive_start("pendulum", "theta=1+2e6*pi", NULL);
    drive_to(near, 20);
    const double energy = drive_value(far, "energy");
    drive_to(far, 20);
    assert_near(drive_value(far, "theta") - 2e6 * NUMBER_PI, drive_value(near, "theta"), 1e-7);
    assert_near(drive_value(far, "energy"), energy, 1e-14);
    sim_destroy(near);
    sim_destroy(far);
}

typedef struct {
    Notice notices[8];
    size_t count;
} Heard;

static void hear(void *context, const Notice *notice)
{
    Heard *heard = context;
    assert_true(heard->count < ARRAY_LENGTH(heard->notices));
    heard->notices[heard->count++] = *notice;
}

TEST(notices_come_as_the_reading_point_passes_them)
{
    Setup *setup =
        test_setup(test_read_file(test_source_path("tests/fixtures/contact/slope.model")),
                   "tilt=0 y=9.81/2 x_dot=0.2*9.81 push=if(t>3,5,0) lift=if(t>4,20,0)");
    Heard heard = {0};
    Error error;
    Sim *sim = sim_create(setup, &(SimOptions){.on_notice = hear, .context = &heard}, &error);
    setup_destroy(setup);
    assert_ok(sim, &error);
    drive_to(sim, 1);
    assert_int_equal(heard.count, 0);
    drive_to(sim, 2.5);
    double load;
    assert_int_equal(sim_friction_state(sim, 0, &load), FRICTION_STUCK);
    assert_near(load, 9.81, 1e-15);
    drive_to(sim, 5);
    static const Notice expected[] = {{NOTICE_IMPACT, 1, 0, 9.81},
                                      {NOTICE_REST, 1, 0, 0},
                                      {NOTICE_STICK, 2, 0, 0},
                                      {NOTICE_SLIP, 3, 0, 0},
                                      {NOTICE_LEAVE, 4, 0, 0}};
    assert_int_equal(heard.count, ARRAY_LENGTH(expected));
    for (size_t i = 0; i < heard.count; i++) {
        assert_int_equal(heard.notices[i].kind, expected[i].kind);
        assert_near(heard.notices[i].time, expected[i].time, 1e-13);
        assert_near(heard.notices[i].impulse, expected[i].impulse, 1e-13);
    }
    sim_destroy(sim);
}
