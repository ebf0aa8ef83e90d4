#include "sim/controller.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "support/test.h"

static const char rotor[] = "angle theta = 0\n"
                            "input tau = 0\n"
                            "kinetic theta'^2/2\n"
                            "potential -cos(theta)\n"
                            "force theta = tau\n"
                            "pump tau = theta'\n";

#define BALANCING(delay)                                                                           \
    "rate 10\ndelay " delay "\ngoal 3 0\nsteady 0.25\nlow -inf\nhigh 0.5\ngain 10 2\n"

/* These are part of the trace format, and must always be read. */
static const char balance[] = "balance states 2 inputs 1 nodes 0\n" BALANCING("0") "end\n";
static const char delayed[] = "balance states 2 inputs 1 nodes 0\n" BALANCING("2") "end\n";
static const char swingup[] = "swingup states 2 inputs 1 nodes 0\n" BALANCING(
    "0") "can-fall 1 0\ntrial-step 0.02\ntrial-steps 500\nend\n";
static const char follow[] = "follow states 2 inputs 1 nodes 2\n" BALANCING(
    "0") "duration 1\nspacing 1\nnode 0 0 -1 0 0\nnode 2 0 -3 4 0\nend\n";

typedef struct {
    const Controller *controller;
    ControllerRun *run;
    double memory[8];
} Rig;

static ControllerRun *run_on(const Controller *controller, const char *text, Error *error)
{
    ModelSource source = {.name = "rotor", .text = text, .length = strlen(text)};
    const Model *model = model_load(&source, error);
    assert_ok(model, error);
    Setup *setup = setup_create(model, error);
    assert_ok(setup, error);
    ControllerRun *run = controller_run_create(controller, setup, error);
    setup_destroy(setup);
    model_release(model);
    return run;
}

static Rig rig_start(const char *text)
{
    Error error;
    Rig rig = {.controller = controller_parse(text, &error)};
    assert_ok(rig.controller, &error);
    assert_true(controller_memory_size(rig.controller) <= ARRAY_LENGTH(rig.memory));
    rig.run = run_on(rig.controller, rotor, &error);
    assert_ok(rig.run, &error);
    return rig;
}

static void rig_stop(Rig *rig)
{
    controller_run_destroy(rig->run);
    controller_release(rig->controller);
}

static double tick(Rig *rig, double time, double angle, double velocity)
{
    double effort;
    Error error;
    const ControlTick now = {time, (const double[]){angle, velocity}, NULL, rig->memory, &effort};
    assert_ok(controller_tick(rig->run, now, &error), &error);
    return effort;
}

TEST(controller_balances_with_wrapped_errors_and_limits)
{
    Rig rig = rig_start(balance);
    assert_near(tick(&rig, 0, 3.1, 1), 0.25 - 1 - 2, 1e-14);
    assert_near(tick(&rig, 0, 3.1 - 6 * NUMBER_PI, 1), 0.25 - 1 - 2, 1e-13);
    assert_near(tick(&rig, 0, 3, 10), 0.25 - 20, 0);
    assert_near(tick(&rig, 0, 2, 0), 0.5, 0);
    rig_stop(&rig);
}

TEST(controller_delays_by_whole_ticks)
{
    Rig rig = rig_start(delayed);
    for (int k = 0; k < 6; k++)
        assert_near(tick(&rig, k / 10.0, 3, k), k < 2 ? 0 : 0.25 - 2 * (k - 2), 0);
    rig_stop(&rig);
}

TEST(controller_kicks_pumps_and_catches_only_what_it_can_hold)
{
    Rig rig = rig_start(swingup);
    assert_near(tick(&rig, 0, 0, 0), 0.5, 0);
    assert_near(tick(&rig, 0.1, 0, -0.3), -0.3, 0);
    /* At rest 0.8 short of the goal, gravity's 0.81 is more than the limit. */
    tick(&rig, 0.2, 2.2, 0);
    assert_string_equal(controller_phase(rig.controller, rig.memory), "swing up");
    assert_near(tick(&rig, 0.3, 3, 0), 0.25, 0);
    assert_string_equal(controller_phase(rig.controller, rig.memory), "balance");
    tick(&rig, 0.4, 1.5, 0);
    assert_string_equal(controller_phase(rig.controller, rig.memory), "swing up");
    rig_stop(&rig);
}

TEST(controller_interpolates_a_plan_and_then_balances)
{
    Rig rig = rig_start(follow);
    assert_near(tick(&rig, 0.5, 1.5, 0), -2 - 2 * 0.5, 0);
    assert_string_equal(controller_phase(rig.controller, rig.memory), "follow");
    assert_near(tick(&rig, 1, 3, 0), 0.25, 0);
    assert_string_equal(controller_phase(rig.controller, rig.memory), "balance");
    rig_stop(&rig);
}

TEST(controller_text_reads_back_and_is_refused_when_cut_short)
{
    const char *const texts[] = {balance, delayed, swingup, follow};
    for (size_t k = 0; k < ARRAY_LENGTH(texts); k++) {
        Error error;
        const Controller *controller = controller_parse(texts[k], &error);
        assert_ok(controller, &error);
        Text text = {0};
        controller_format(controller, &text);
        assert_string_equal(text_string(&text), texts[k]);
        text_free(&text);
        controller_release(controller);
        for (int length = 0; length < (int)strlen(texts[k]) - 1; length++)
            assert_null(controller_parse(test_format("%.*s", length, texts[k]), &error));
    }
}

TEST(controller_text_with_impossible_values_is_refused)
{
    const char *const changes[][2] = {
        {"rate 10", "rate 0"},       {"delay 0", "delay 0.5"},    {"delay 0", "delay 1e18"},
        {"goal 3", "goal nan"},      {"goal 3", "goal 1e999"},    {"low -inf", "low 1"},
        {"nodes 2", "nodes 999999"}, {"spacing 1", "spacing -1"}, {"end", "end 1"}};
    for (size_t k = 0; k < ARRAY_LENGTH(changes); k++) {
        const char *at = strstr(follow, changes[k][0]);
        assert_non_null(at);
        Error error;
        assert_null(controller_parse(test_format("%.*s%s%s", (int)(at - follow), follow,
                                                 changes[k][1], at + strlen(changes[k][0])),
                                     &error));
        assert_contains(error.message, "damaged");
    }
}

TEST(controller_for_another_model_is_refused)
{
    Error error;
    const Controller *controller = controller_parse(balance, &error);
    assert_ok(controller, &error);
    assert_null(run_on(controller, "coord x = 0\nkinetic x'^2\n", &error));
    assert_contains(error.message, "another model");
    controller_release(controller);
}
