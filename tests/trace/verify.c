#include "recording.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "models/catalogue.h"
#include "trace/player.h"

static size_t random_below(uint64_t *seed, size_t count)
{
    return (size_t)(random_bits(seed) % count);
}

static const char *random_source(uint64_t *seed)
{
    const size_t index = random_below(seed, catalogue_count + 3);
    return index < catalogue_count ? catalogue[index].text : ball_source;
}

static Command random_edit(uint64_t *seed, const Setup *setup)
{
    const size_t setting = random_below(seed, setup->setting_count);
    const char *const texts[] = {
        NULL,     "0.3",         "-0.2",
        "sin(t)", "min(1, 2)/3", test_format("%s", number_text(random_between(seed, 0.3, 2)).text)};
    return (Command){.kind = COMMAND_SET,
                     .name = setup_label(setup, setting)->name,
                     .text = texts[random_below(seed, ARRAY_LENGTH(texts))]};
}

static Command random_motion(uint64_t *seed, const Setup *setup, CommandKind kind)
{
    const size_t count = setup->model->description.coordinate_count;
    double *values = test_keep(calloc(count, sizeof *values));
    for (size_t i = 0; i < count; i++)
        values[i] = random_between(seed, -0.5, 1);
    return (Command){.kind = kind, .values = values, .value_count = count};
}

static Command random_command(uint64_t *seed, const Setup *setup)
{
    const size_t choice = random_below(seed, 10), method = random_below(seed, method_count() + 1);
    if (choice < 4)
        return random_edit(seed, setup);
    if (choice < 7)
        return random_motion(seed, setup, choice == 4 ? COMMAND_PLACE : COMMAND_PUSH);
    if (choice == 7)
        return (Command){.kind = COMMAND_RESTART};
    return (Command){.kind = COMMAND_METHOD,
                     .integration = {method < method_count() ? method_at(method) : NULL, 0.004, 0}};
}

/* Random gains on the first input, or none for a model without one. */
static void switch_controller(Session *session, uint64_t *seed)
{
    const Description *description = &sim_setup(session_sim(session))->model->description;
    const size_t size = description->variable_count;
    Text text = {0};
    text_format(&text, "balance states %zu inputs 1 nodes 0 rate 50 delay %zu goal", size,
                random_below(seed, 3));
    for (size_t i = 0; i < size; i++)
        text_append(&text, " 0");
    text_append(&text, " steady 0 low -1 high 2 gain");
    for (size_t i = 0; i < size; i++)
        text_format(&text, " %s", number_text(random_between(seed, 0, 1)).text);
    text_append(&text, " end");
    Error error;
    Command command = {.kind = COMMAND_CONTROL};
    if (description->input_count == 1 && random_below(seed, 4) > 0)
        assert_ok(command.controller = controller_parse(text.data, &error), &error);
    /* Only a linkage that has locked, and so cannot go on, may refuse it. */
    if (!session_apply(session, &command, &error)) {
        assert_contains(error.message, "can no longer be met together");
        assert_int_equal(
            session_advance(session, sim_time(session_sim(session)) + 0.01, SIZE_MAX, &error),
            SIM_FAILED);
    }
    controller_release(command.controller);
    text_free(&text);
}

/* Refused commands and failed advances are part of what people do. */
static void act_at_random(Session *session, uint64_t *seed)
{
    Error error;
    const Sim *sim = session_sim(session);
    const size_t choice = random_below(seed, 20);
    const double later = sim_time(sim) + random_between(seed, 0, 0.4);
    if (choice < 7) {
        session_advance(session, later, 1 + random_below(seed, 100), &error);
    } else if (choice < 10) {
        session_advance(session, ceil(later * 100) / 100, 1000, &error);
    } else if (choice == 10) {
        switch_controller(session, seed);
    } else if (choice < 18) {
        Command command = random_command(seed, sim_setup(sim));
        session_apply(session, &command, &error);
    } else if (choice == 18) {
        assert_ok(session_rewind(session, sim_time(sim) - random_between(seed, 0, 1), &error),
                  &error);
    } else {
        Setup *setup = setup_of_source("loaded", random_source(seed));
        apply_command(session, (Command){.kind = COMMAND_LOAD, .setup = setup});
        setup_destroy(setup);
    }
}

static void take_over_at_random(const char *path, uint64_t *seed)
{
    Error error;
    Checkpoint checkpoint = {0};
    Player *player = player_open(path, &error);
    assert_ok(player, &error);
    assert_ok(
        player_seek(player, random_between(seed, 0, player_status(player).duration), &error) &&
            player_checkpoint(player, &checkpoint, &error),
        &error);
    Session *session =
        session_restore(&checkpoint, &(SessionOptions){.rows = SCHEDULE_EVERY(1)}, &error);
    assert_ok(session, &error);
    const Setup *shown = player_status(player).setup;
    assert_memory_equal(current_row(session), player_status(player).row,
                        columns_of(shown->model).count * sizeof(double));
    for (size_t i = 0; i < shown->model->description.parameter_count; i++)
        assert_true(shown->parameters[i] == checkpoint.setup->parameters[i]);
    session_destroy(session);
    checkpoint_free(&checkpoint);
    player_close(player);
}

TEST(random_sessions_recorded_from_midway_verify_and_can_be_taken_over)
{
    const char *wanted = getenv("PENDULA_RANDOM_SESSIONS");
    const uint64_t sessions = wanted ? strtoull(wanted, NULL, 10) : 24;
    Verification total = {0};
    for (uint64_t number = 1; number <= sessions; number++) {
        uint64_t seed = number;
        Session *session = session_of_source(random_source(&seed), NULL);
        for (size_t i = random_below(&seed, 12); i > 0; i--)
            act_at_random(session, &seed);
        start_recording(session, "random.csv");
        for (int i = 0; i < 50; i++)
            act_at_random(session, &seed);
        finish_recording(session);

        const Verification result = verify_file("random.csv");
        if (result.difference.kind)
            fail_with("seed %llu: %s", (unsigned long long)number, result.difference.message);
        if (result.rows > 0)
            take_over_at_random("random.csv", &seed);
        total.rows += result.rows;
        total.commands += result.commands;
        total.notices += result.notices;
    }
    assert_true(total.rows > 100 * sessions && total.commands > 5 * sessions &&
                total.notices > sessions);
}

TEST(a_run_that_fails_and_is_mended_verifies)
{
    Error error;
    Session *session = session_of_source("angle a = 0\nstart a' = 1000\ninput F = sqrt(0.021 - t)\n"
                                         "kinetic a'^2/2\nforce a = F + sin(a)\n",
                                         NULL);
    start_recording(session, "mended.csv");
    apply_command(session,
                  (Command){.kind = COMMAND_METHOD, .integration = {&method_heun, 0.004, 0}});
    assert_int_equal(session_advance(session, 1, SIZE_MAX, &error), SIM_FAILED);
    apply_command(session, (Command){.kind = COMMAND_SET, .name = "F", .text = "0"});
    advance_to(session, 1);
    finish_recording(session);
    assert_verifies("mended.csv");
    assert_contains(test_read_file("mended.csv"), "\n# failure 0.02 at t = 0.02");
}

static const char *ball_trace(void)
{
    Session *session =
        session_of_source(ball_source, &(SessionOptions){.rows = SCHEDULE_EVERY(0.3)});
    start_recording(session, "ball.csv");
    advance_to(session, 1.3);
    apply_command(session, (Command){.kind = COMMAND_SET, .name = "g", .text = "3"});
    advance_to(session, 2);
    finish_recording(session);
    assert_verifies("ball.csv");
    return test_read_file("ball.csv");
}

static Verification verify_text(const char *text)
{
    test_write_file("changed.csv", text);
    return verify_file("changed.csv");
}

static void assert_differs(const char *text, const char *message)
{
    const Verification result = verify_text(text);
    assert_int_equal(result.difference.kind, ERROR_FAILED);
    assert_contains(result.difference.message, message);
}

/* The second cell of the row that starts with `start`, with `change` applied to it. */
static const char *with_cell_moved(const char *trace, const char *start, double change)
{
    const char *line = line_starting(trace, start);
    char *rest;
    const double value = strtod(line + strlen(start), &rest);
    const double moved = change == 0 ? nextafter(value, INFINITY) : value + change;
    return replaced(trace, line, test_format("%s%s%s", start, number_text(moved).text, rest));
}

TEST(one_changed_bit_is_named_by_row_and_column)
{
    assert_differs(with_cell_moved(ball_trace(), "0.6,", 0),
                   "row 3 (t = 0.6) differs in column y:");
}

TEST(removed_and_added_rows_are_caught)
{
    const char *trace = ball_trace(), *row = line_starting(trace, "0.6,");
    assert_differs(replaced(trace, row, ""), "row 3 (t = 0.9) differs in column t");
    assert_differs(replaced(trace, row, test_format("%s%s", row, row)), "was a row added?");
    assert_differs(replaced(trace, line_starting(trace, "0,"), ""), "is a row missing?");
    assert_differs(replaced(trace, line_starting(trace, "1.2,"), ""), "row 5 (t = 1.2) is missing");
    assert_differs(replaced(trace, line_starting(trace, "1.8,"), ""), "row 7 (t = 1.8) is missing");
}

TEST(changed_commands_events_and_models_are_caught)
{
    const char *trace = ball_trace();
    assert_differs(replaced(trace, "set g=3", "set g=3.0000001"), "(t = 1.5) differs");
    assert_differs(replaced(trace, line_starting(trace, "# command"), ""), "(t = 1.5) differs");
    assert_differs(replaced(trace, "set g=3", "set h=3"), "'h'");
    assert_differs(replaced(trace, "param g = 2", "param g = 2.5"), "row 1 (t = 0) differs");
    assert_differs(replaced(trace, line_starting(trace, "# event"), ""), "`impact` at t = ");
}

TEST(another_fingerprint_gives_the_size_and_the_time_of_agreement)
{
    const char *trace = ball_trace();
    trace = replaced(trace, line_starting(trace, "# fingerprint"), "# fingerprint elsewhere\n");
    Verification result = verify_text(trace);
    assert_true(result.is_foreign && !result.difference.kind);

    trace = with_cell_moved(trace, "0.3,", 1e-9);
    result = verify_text(trace);
    assert_false(result.has_parted);
    assert_near(result.largest_difference, 1e-9, 1e-15);
    assert_true(result.agreed_until.time == 1.8);

    result = verify_text(with_cell_moved(with_cell_moved(trace, "1.2,", 1e-3), "1.5,", 0.5));
    assert_contains(result.difference.message, "row 2 (t = 0.3) differs in column y");
    assert_true(result.has_parted && result.agreed_until.time == 0.9);
    assert_near(result.largest_difference, 0.5, 1e-15);
    assert_true(result.largest_at.time == 1.5);
    assert_string_equal(result.largest_column, "y");
}
