/* Steps depend on the set-up and the commands alone, bit for bit. */
#include <math.h>

#include "base/array.h"
#include "control/design.h"
#include "driving.h"

typedef struct {
    const char *model, *settings, *section;
    bool controlled;
} Case;

static const Case CASES[] = {
    {"double", "theta1_dot=9 b1=0.1", "sin(theta1)", false},
    {"jack", "jack_x_dot=30 e=0.4 jack_fx=90 jack_tau=5", "jack_x_dot", false},
    {"cartpole", "mu_s=0.15 mu_k=0.1 theta=1.5", "theta", false},
    {"cartpole", "mu_s=0.05 mu_k=0.04 theta=3", "x_dot", true},
    {"pendulum", "theta=3", "theta_dot", true},
    {"string.model", "x=0 y=-1 x_dot=5.5 e=0.3", "x", false},
    {"jack", "side=1.9 e=0 jack_theta=pi/4 jack_y_dot=7 jack_theta_dot=-6", "sin(9*t)", false},
};
static const Method *const METHODS[] = {NULL, &method_dop853, &method_heun, &method_gauss4};
static const double END = 2;

static Sim *start(const Case *example, const Method *method)
{
    Sim *sim = drive_start(example->model, example->settings, method);
    if (example->controlled) {
        Error error;
        const ControlRequest request = {.mode = CONTROL_BALANCE, .rate = 100, .delay = 1};
        const Controller *controller = control_design(&request, sim_setup(sim), &error);
        assert_ok(controller, &error);
        drive_apply(sim, (Command){.kind = COMMAND_CONTROL, .controller = controller});
        controller_release(controller);
    }
    return sim;
}

static void assert_same(Sim *sim, const Row *expected)
{
    const Row row = drive_row(sim);
    assert_memory_equal(&row, expected, sizeof row);
}

static Sim *through_checkpoint(Sim *sim)
{
    Checkpoint checkpoint;
    Error error;
    const Row before = drive_row(sim);
    assert_ok(sim_checkpoint(sim, &checkpoint, &error), &error);
    sim_destroy(sim);
    sim = sim_restore(&checkpoint, NULL, &error);
    checkpoint_free(&checkpoint);
    assert_ok(sim, &error);
    assert_same(sim, &before);
    return sim;
}

static void for_each_case(void (*check)(const Case *, const Method *, uint64_t *))
{
    uint64_t seed = 3;
    for (size_t i = 0; i < ARRAY_LENGTH(CASES); i++)
        for (size_t j = 0; j < ARRAY_LENGTH(METHODS); j++)
            check(&CASES[i], METHODS[j], &seed);
}

static Row last_row(const Case *example, const Method *method)
{
    Sim *sim = start(example, method);
    drive_to(sim, END);
    const Row row = drive_row(sim);
    sim_destroy(sim);
    return row;
}

static void check_watching(const Case *example, const Method *method, uint64_t *seed)
{
    const Row expected = last_row(example, method);
    Sim *sim = start(example, method);
    Error error;
    assert_ok(sim_watch(sim, "energy > 1e9", example->section, &error), &error);
    while (sim_time(sim) < END) {
        const double time = fmin(sim_time(sim) + random_between(seed, 0, 0.1), END);
        assert_ok(sim_advance(sim, time, random_bits(seed) % 4, &error) != SIM_FAILED, &error);
        drive_row(sim);
    }
    assert_same(sim, &expected);
    sim_destroy(sim);
}

TEST(watching_changes_nothing)
{
    for_each_case(check_watching);
}

/* A small budget stops at the ends of steps and at impacts, and the times fall within steps and on
 * ticks. */
static void check_checkpoints(const Case *example, const Method *method, uint64_t *seed)
{
    const Row expected = last_row(example, method);
    Sim *sim = through_checkpoint(start(example, method));
    Error error;
    for (int i = 1; i <= 4; i++) {
        drive_to(sim,
                 fmax(sim_time(sim), i % 2 ? i * 0.4 : i * 0.4 + random_between(seed, 0, 0.1)));
        sim = through_checkpoint(sim);
        assert_ok(sim_advance(sim, END, 1, &error) != SIM_FAILED, &error);
        sim = through_checkpoint(sim);
    }
    drive_to(sim, END);
    assert_same(sim, &expected);
    sim_destroy(sim);
}

TEST(a_checkpoint_restores_bit_for_bit)
{
    for_each_case(check_checkpoints);
}

/* A command at a pause must do what it does when a replay advances straight to its time. */
static void check_commands(const Case *example, const Method *method, uint64_t *seed)
{
    Sim *live = start(example, method), *replay = start(example, method);
    const size_t count = sim_setup(live)->model->description.coordinate_count;
    const double impulses[] = {0.1, -0.1, 0.05, 0, 0, 0};
    const Command push = {.kind = COMMAND_PUSH, .values = impulses, .value_count = count};
    Error error;
    for (int i = 0; i < 6; i++) {
        assert_ok(sim_advance(live, END, 1 + random_bits(seed) % 9, &error) != SIM_FAILED, &error);
        drive_to(replay, sim_time(live));
        drive_apply(live, push);
        drive_apply(replay, push);
    }
    replay = through_checkpoint(replay);
    drive_to(live, END);
    drive_to(replay, END);
    const Row expected = drive_row(live);
    assert_same(replay, &expected);
    sim_destroy(live);
    sim_destroy(replay);
}

TEST(commands_replay_bit_for_bit)
{
    for_each_case(check_commands);
}

static void check_restart(const Case *example, const Method *method, uint64_t *seed)
{
    const Row expected = last_row(example, method);
    Sim *sim = start(example, method);
    drive_to(sim, random_between(seed, 0.5, 1));
    drive_apply(sim, (Command){.kind = COMMAND_RESTART});
    drive_to(sim, END);
    assert_same(sim, &expected);
    sim_destroy(sim);
}

TEST(a_restart_repeats_the_run)
{
    for_each_case(check_restart);
}

TEST(a_checkpoint_at_the_instant_of_an_impact_stands_before_it)
{
    Sim *sim = drive_start("piston.model", "", NULL);
    drive_to(sim, 0.5);
    sim = through_checkpoint(sim);
    assert_true(drive_value(sim, "x_dot") == 1);
    drive_to(sim, 0.75);
    assert_true(drive_value(sim, "x_dot") == -1);
    assert_int_equal(sim_counts(sim).impacts, 1);
    sim_destroy(sim);
}

TEST(a_damaged_checkpoint_is_refused_or_runs)
{
    static const double junk[] = {0, -1, 7, 1e300, -1e300, 1e-300};
    Sim *sim = start(&CASES[3], NULL);
    drive_to(sim, 0.555);
    Checkpoint checkpoint;
    Error error;
    assert_ok(sim_checkpoint(sim, &checkpoint, &error), &error);
    sim_destroy(sim);
    size_t refusals = 0, turn = 0;
    for (size_t i = 0; i < checkpoint.field_count; i++) {
        CheckpointField *field = &checkpoint.fields[i];
        for (double *value = (double *)field->values; value < field->values + field->count;
             value++) {
            const double kept = *value;
            for (int again = 0; again < 3; again++) {
                *value = junk[turn++ % ARRAY_LENGTH(junk)];
                sim = sim_restore(&checkpoint, NULL, &error);
                refusals += !sim;
                if (sim)
                    sim_advance(sim, 1, 20, &error);
                sim_destroy(sim);
            }
            *value = kept;
        }
        field->count--;
        assert_null(sim_restore(&checkpoint, NULL, &error));
        assert_contains(error.message, field->name);
        field->count++;
    }
    assert_true(refusals > 0);
    checkpoint_free(&checkpoint);
}
