#include "recording.h"

#include <string.h>

#include "base/number.h"
#include "trace/player.h"

typedef struct {
    Text events;
    size_t rows;
} Told;

static void count_row(void *context, const double *row)
{
    Told *told = context;
    told->rows += row != NULL;
}

static void list_event(void *context, const PlayedEvent *event)
{
    Told *told = context;
    text_format(&told->events, "%s %s\n", number_rounded(event->time, 6).text, event->description);
}

/* The spring for 40 s, with w = 3 from 30 s on; then the ball for 1.5 s. It spans many bookmarks.
 */
static const double *record_story(void)
{
    Session *session = session_of_source(spring_source, NULL);
    start_recording(session, "story.csv");
    advance_to(session, 30);
    apply_command(session, (Command){.kind = COMMAND_SET, .name = "w", .text = "3"});
    apply_command(session,
                  (Command){.kind = COMMAND_PUSH, .values = (double[]){0.5}, .value_count = 1});
    advance_to(session, 39);
    const double *row = current_row(session);
    advance_to(session, 39.5);
    apply_command(session, (Command){.kind = COMMAND_METHOD, .integration.method = &method_rk4});
    advance_to(session, 40);
    apply_command(session, (Command){.kind = COMMAND_RESTART});
    Setup *ball = setup_of_source("ball", ball_source);
    apply_command(session, (Command){.kind = COMMAND_LOAD, .setup = ball});
    setup_destroy(ball);
    advance_to(session, 1.5);
    finish_recording(session);
    return row;
}

static Player *open_player(const char *path)
{
    Error error;
    Player *player = player_open(path, &error);
    assert_ok(player, &error);
    return player;
}

static void seek(Player *player, double position)
{
    Error error;
    assert_ok(player_seek(player, position, &error), &error);
}

TEST(playing_tells_every_row_command_and_event)
{
    record_story();
    Error error;
    Told told = {0};
    const PlayerListener listener = {count_row, list_event, &told};
    Player *player = open_player("story.csv");
    assert_ok(player_play(player, 30.005, &listener, &error), &error);
    assert_int_equal(told.rows, 3000);
    assert_int_equal(told.events.length, 0);
    assert_ok(player_play(player, INFINITY, &listener, &error), &error);
    assert_ok(player_step(player, &listener, &error), &error);
    assert_int_equal(told.rows, 4000 + 151);
    assert_string_equal(told.events.data, "30 set w = 3\n30 push x by 0.5\n39.5 method rk4\n"
                                          "0 restart\n0 load ball\n1 impact: floor\n");
    assert_true(player_status(player).position == player_status(player).duration);
    assert_false(player_status(player).ends_early);
    text_free(&told.events);
    player_close(player);
}

TEST(seeking_either_way_finds_the_row_and_its_settings)
{
    record_story();
    Player *player = open_player("story.csv");
    uint64_t seed = 5;
    for (int i = 0; i < 25; i++) {
        const double position = random_between(&seed, 0, 40), time = floor(100 * position) / 100;
        seek(player, position);
        assert_true(player_status(player).row[0] == time);
        assert_true(player_status(player).setup->parameters[0] == (time > 30 ? 3 : 2));
        if (time <= 30)
            assert_near(player_status(player).row[1], cos(2 * time), 1e-9);
    }
    seek(player, 1e9);
    assert_int_equal(player_status(player).segment, 3);
    assert_int_equal(player_status(player).impacts, 1);
    assert_string_equal(player_status(player).setup->model->description.source.name, "ball");

    Error error;
    seek(player, player_segment_position(player, 2));
    assert_true(player_status(player).segment == 3 && player_status(player).row[0] == 0);
    assert_int_equal(player_status(player).impacts, 0);
    assert_ok(player_step_back(player, &error), &error);
    assert_true(player_status(player).segment == 1 && player_status(player).row[0] == 40);
    assert_string_equal(player_status(player).method, "rk4");
    assert_string_equal(player_status(player).setup->model->description.source.text, spring_source);
    seek(player, -5);
    assert_ok(player_step_back(player, &error), &error);
    assert_true(player_status(player).row[0] == 0);
    player_close(player);
}

static Session *take_over(const char *path, double position)
{
    Error error;
    Checkpoint checkpoint = {0};
    Player *player = open_player(path);
    seek(player, position);
    assert_ok(player_checkpoint(player, &checkpoint, &error), &error);
    Session *session =
        session_restore(&checkpoint, &(SessionOptions){.rows = SCHEDULE_EVERY(0.01)}, &error);
    assert_ok(session, &error);
    assert_near(current_row(session)[1], player_status(player).row[1], 1e-15);
    assert_ok(player_step(player, NULL, &error), &error);
    assert_near(player_status(player).position, position + 0.01, 1e-12);
    checkpoint_free(&checkpoint);
    player_close(player);
    return session;
}

TEST(taking_over_continues_the_recorded_run_exactly)
{
    const double *later = record_story();
    Session *session = take_over("story.csv", 33.33);
    advance_to(session, 39);
    assert_memory_equal(current_row(session), later, 8 * sizeof *later);
    session_destroy(session);
}

TEST(taking_over_starts_from_the_row_where_the_run_cannot_be_repeated)
{
    record_story();
    const char *trace = test_read_file("story.csv");
    test_write_file("other.csv",
                    replaced(trace, line_starting(trace, "5,"), "5,3,0,0,0,18,18,16,1\n"));
    Session *session = take_over("other.csv", 5);
    advance_to(session, 6);
    assert_near(current_row(session)[1], 3 * cos(2), 1e-10);
    assert_near(current_row(session)[7], 16, 1e-10);
    session_destroy(session);
}
