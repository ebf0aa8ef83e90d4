#include "outside/program.h"

#include "base/array.h"
#include "control/design.h"
#include "support/setups.h"
#include "trace/player.h"
#include "trace/session.h"

typedef struct {
    UserProgram *program;
    Session *session;
} Rig;

static void ignore_message(void *context, const char *line)
{
    (void)context;
    (void)line;
}

static Rig open_rig(const char *command, double max_silence)
{
    Error error;
    Rig rig = {program_create(&(UserProgramOptions){.command = command,
                                                    .max_silence = max_silence,
                                                    .patience = 0.01,
                                                    .on_message = ignore_message},
                              &error),
               NULL};
    assert_ok(rig.program, &error);
    Setup *setup = test_setup("pendulum", "theta=2");
    const SessionOptions options = {.rows = SCHEDULE_EVERY(0.01),
                                    .can_rewind = true,
                                    .responder = program_responder(rig.program)};
    const ControlRequest request = {.mode = CONTROL_OUTSIDE, .rate = 40, .delay = 2};
    Command engage = {.kind = COMMAND_CONTROL,
                      .controller = control_design(&request, setup, &error)};
    assert_ok(engage.controller, &error);
    rig.session = session_create(setup, &options, &error);
    assert_ok(rig.session && session_apply(rig.session, &engage, &error), &error);
    controller_release(engage.controller);
    setup_destroy(setup);
    return rig;
}

static void close_rig(Rig rig)
{
    session_destroy(rig.session);
    program_destroy(rig.program);
}

static SimStatus advance(Rig rig, double time, Error *error)
{
    SimStatus status = SIM_BUSY;
    while (status == SIM_BUSY)
        status = session_advance(rig.session, time, 100, error);
    return status;
}

static double angle_of(Sim *sim)
{
    Error error;
    double *row = test_start_row(sim_setup(sim));
    assert_ok(sim_read_row(sim, row, &error), &error);
    return row[1];
}

static const char counting[] =
    "read -r head; n=0; while read -r row; do echo 0.$((n % 7)); n=$((n + 1)); done";

TEST(silence_is_given_up_on_and_explained)
{
    static const char *const cases[][2] = {{"sleep 600", "has not answered"},
                                           {"printf 1; sleep 600", "has not ended its line"},
                                           {"exec >&-; sleep 600", "has closed its output"},
                                           {"yes >&2", "has not answered"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        Error error;
        const Rig rig = open_rig(cases[i][0], 0.3);
        assert_int_equal(advance(rig, 1, &error), SIM_FAILED);
        assert_contains(error.message, "silent for 0.3 s");
        assert_contains(error.message, cases[i][1]);
        assert_contains(error.message, "flush");
        close_rig(rig);
    }
}

TEST(a_rewind_gives_the_same_answers_again)
{
    const double times[] = {0.01, 0.5, 1, 1.013, 1.7, 2.025, 2.5};
    double angles[ARRAY_LENGTH(times)];
    Error error;
    const Rig rig = open_rig(counting, PROGRAM_MAX_SILENCE);
    for (size_t i = 0; i < ARRAY_LENGTH(times); i++) {
        assert_int_equal(advance(rig, times[i], &error), SIM_REACHED);
        angles[i] = angle_of(session_sim(rig.session));
    }
    for (size_t i = ARRAY_LENGTH(times); i-- > 0;) {
        assert_int_equal(advance(rig, times[i] + 1.2, &error), SIM_REACHED);
        assert_ok(session_rewind(rig.session, times[i], &error), &error);
        assert_true(angle_of(session_sim(rig.session)) == angles[i]);
    }
    close_rig(rig);
}

TEST(a_recording_may_start_while_an_answer_is_awaited_and_be_taken_over)
{
    Error error;
    const Rig rig = open_rig(counting, PROGRAM_MAX_SILENCE);
    Sim *sim = session_sim(rig.session);
    while (sim_time(sim) < 0.1)
        assert_int_equal(session_advance(rig.session, 1, 100, &error), SIM_BUSY);
    assert_true(sim_awaits_answer(sim));
    assert_ok(session_record(rig.session, "trace.csv", false, &error), &error);
    assert_int_equal(advance(rig, 0.51, &error), SIM_REACHED);
    assert_ok(session_stop_recording(rig.session, &error), &error);

    Checkpoint checkpoint = {0};
    Player *player = player_open("trace.csv", &error);
    assert_ok(player && player_seek(player, 1, &error) &&
                  player_checkpoint(player, &checkpoint, &error),
              &error);
    Sim *copy = sim_restore(&checkpoint, NULL, &error);
    assert_ok(copy, &error);
    assert_int_equal(sim_advance(copy, 0.52, SIZE_MAX, &error), SIM_REACHED);
    assert_int_equal(advance(rig, 0.52, &error), SIM_REACHED);
    assert_true(angle_of(copy) == angle_of(sim));
    sim_destroy(copy);
    checkpoint_free(&checkpoint);
    player_close(player);
    close_rig(rig);
}
