#include "recording.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/number.h"
#include "sim/history.h"

enum { MAX_ROWS = 1024 };

typedef struct {
    double times[MAX_ROWS];
    size_t count;
    size_t failures;
    Error failure;
} Heard;

static bool hear_row(void *context, const double *row, Error *error)
{
    Heard *heard = context;
    if (heard->count == MAX_ROWS)
        return error_set(error, ERROR_FAILED, "too many rows");
    heard->times[heard->count++] = row[0];
    return true;
}

static void hear_failure(void *context, const Error *error)
{
    Heard *heard = context;
    heard->failures++;
    heard->failure = *error;
}

/* Each is recorded and verified too. The small budget chops the run into many calls. */
static Heard rows_of(const char *source, Schedule rows)
{
    Heard heard = {0};
    Error error;
    Session *session = session_of_source(
        source, &(SessionOptions){.rows = rows, .on_row = hear_row, .context = &heard});
    start_recording(session, "rows.csv");
    SimStatus status = SIM_BUSY;
    while (status == SIM_BUSY)
        status = session_advance(session, rows.end, 3, &error);
    assert_ok(status != SIM_FAILED, &error);
    assert_int_equal(session_advance(session, rows.end, 3, &error), status);
    finish_recording(session);
    assert_verifies("rows.csv");
    return heard;
}

TEST(rows_lie_at_decimal_multiples_and_at_the_end)
{
    const Heard heard =
        rows_of(spring_source, (Schedule){.every = 0.01, .from = 0.065, .end = 3.005});
    assert_int_equal(heard.count, 295);
    for (size_t i = 0; i + 1 < heard.count; i++)
        assert_true(heard.times[i] == strtod(test_format("%zue-2", i + 7), NULL));
    assert_true(heard.times[294] == 3.005);
}

TEST(a_row_at_the_end_comes_once)
{
    assert_int_equal(rows_of(spring_source, (Schedule){.every = 0.1, .end = 0.3}).count, 4);
    assert_int_equal(rows_of(spring_source, (Schedule){.every = 0.1, .end = 0}).count, 1);
    for (int n = 1; n < 30; n++) {
        const Schedule rows = {
            .every = NUMBER_PI / 7, .from = NUMBER_PI, .end = (n + 7) * NUMBER_PI / 7};
        assert_int_equal(rows_of(spring_source, rows).count, n + 1);
    }
}

TEST(late_rows_have_distinct_times)
{
    const Heard heard = rows_of("coord x = 0\nstart x' = 1\nkinetic x'^2/2\n",
                                (Schedule){.every = 0.001, .from = 100000, .end = 100000.1});
    assert_int_equal(heard.count, 101);
    assert_string_equal(number_text(heard.times[7]).text, "100000.007");
}

TEST(the_last_row_lies_where_the_condition_comes_true)
{
    const Heard heard =
        rows_of(spring_source, (Schedule){.every = 0.25, .end = 9, .until = "x < 0"});
    assert_int_equal(heard.count, 5);
    assert_near(heard.times[4], NUMBER_PI / 4, 1e-10);
    assert_int_equal(
        rows_of(spring_source, (Schedule){.every = 1, .end = 9, .until = "x > 0"}).count, 1);
}

TEST(a_section_has_rows_at_its_crossings_alone)
{
    const Heard heard =
        rows_of(spring_source, (Schedule){.every = 0.01, .from = 3, .end = 13, .section = "x"});
    assert_int_equal(heard.count, 3);
    for (size_t i = 0; i < heard.count; i++)
        assert_near(heard.times[i], NUMBER_PI * (1.75 + (double)i), 1e-10);
}

TEST(starting_a_recording_repeats_no_row_but_records_the_one_at_hand)
{
    Heard heard = {0};
    Session *session = session_of_source(
        spring_source,
        &(SessionOptions){.rows = SCHEDULE_EVERY(0.5), .on_row = hear_row, .context = &heard});
    advance_to(session, 1);
    start_recording(session, "midway.csv");
    advance_to(session, 2);
    finish_recording(session);
    assert_int_equal(heard.count, 5);
    assert_int_equal(verify_file("midway.csv").rows, 3);
    assert_verifies("midway.csv");
}

static void rewind_to(Session *session, double time)
{
    Error error;
    assert_ok(session_rewind(session, time, &error), &error);
}

static void assert_same_row(const Session *session, const double *expected)
{
    const size_t count = columns_of(sim_setup(session_sim(session))->model).count;
    assert_memory_equal(current_row(session), expected, count * sizeof *expected);
}

TEST(rewinding_ten_minutes_and_going_on_is_exact)
{
    Session *session =
        session_of_source(spring_source, &(SessionOptions){.rows = SCHEDULE_EVERY(1)});
    advance_to(session, 499.5);
    apply_command(session, (Command){.kind = COMMAND_SET, .name = "w", .text = "0.5"});
    advance_to(session, 500.25);
    const double *early = current_row(session);
    advance_to(session, 1101);
    const double *late = current_row(session);
    apply_command(session, (Command){.kind = COMMAND_SET, .name = "w", .text = "1"});
    advance_to(session, 1102);

    rewind_to(session, 500.25);
    assert_same_row(session, early);
    advance_to(session, 1101);
    assert_same_row(session, late);

    rewind_to(session, 499);
    assert_true(sim_setup(session_sim(session))->parameters[0] == 2);
    rewind_to(session, -1);
    assert_near(sim_time(session_sim(session)), 1102 - HISTORY_SECONDS, 0.01);
    session_destroy(session);
}

TEST(a_flood_of_commands_leaves_the_history_bounded_and_exact)
{
    enum { PUSHES = HISTORY_MAX_MOMENTS + 500 };
    Error error;
    Setup *setup = setup_of_source("test", spring_source);
    Sim *sim = sim_create(setup, NULL, &error);
    History history = {0};
    double(*rows)[8] = test_keep(calloc(PUSHES, sizeof *rows));
    for (size_t i = 0; i < PUSHES; i++) {
        Command push = {.kind = COMMAND_PUSH, .values = (double[]){1e-3}, .value_count = 1};
        assert_int_equal(sim_advance(sim, (double)i / 1024, SIZE_MAX, &error), SIM_REACHED);
        assert_ok(sim_read_row(sim, rows[i], &error) && sim_apply(sim, &push, &error) &&
                      history_mark(&history, sim, &error),
                  &error);
    }
    assert_int_equal(history.count, HISTORY_MAX_MOMENTS);
    sim_destroy(sim);

    /* These moments were let go, so it stops before the first push that it no longer knows. */
    sim = history_rewind(&history, 0.2, NULL, &error);
    assert_ok(sim, &error);
    double row[8];
    assert_ok(sim_read_row(sim, row, &error), &error);
    assert_true(row[0] <= 0.2);
    assert_memory_equal(row, rows[(size_t)(row[0] * 1024)], sizeof row);
    sim_destroy(sim);
    history_free(&history);
    setup_destroy(setup);
}

TEST(an_existing_file_is_kept)
{
    Error error;
    test_write_file("old.csv", "precious");
    Session *session = session_of_source(spring_source, NULL);
    assert_false(session_record(session, "old.csv", false, &error));
    assert_contains(error.message, "exists already");
    assert_null(session_recording(session));
    assert_string_equal(test_read_file("old.csv"), "precious");
    session_destroy(session);
}

TEST(all_that_has_happened_is_in_the_file_after_each_call)
{
    Session *session = session_of_source(spring_source, NULL);
    start_recording(session, "open.csv");
    advance_to(session, 0.035);
    assert_int_equal(verify_file("open.csv").rows, 4);
    apply_command(session, (Command){.kind = COMMAND_SET, .name = "w", .text = "3"});
    assert_int_equal(verify_file("open.csv").commands, 1);
    session_destroy(session);
}

TEST(a_full_disk_stops_the_recording_and_nothing_else)
{
    Heard heard = {0};
    Session *session =
        session_of_source(spring_source, &(SessionOptions){.rows = SCHEDULE_EVERY(0.01),
                                                           .on_row = hear_row,
                                                           .on_recording_failed = hear_failure,
                                                           .context = &heard});
    start_recording(session, "full.csv");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, usual.rlim_max});
    Error error;
    const SimStatus status = session_advance(session, 10, SIZE_MAX, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, handler);

    assert_int_equal(status, SIM_REACHED);
    assert_int_equal(heard.count, 1001);
    assert_int_equal(heard.failures, 1);
    assert_contains(heard.failure.message, "cannot write full.csv");
    assert_null(session_recording(session));
    assert_verifies("full.csv");
    session_destroy(session);
}

#ifndef __APPLE__ /* which has no public system calls */
#include <sys/syscall.h>

static bool next_close_fails;

/* Stands in for libc's, as a network file system that reports a lost write only now. */
int close(int fd)
{
    const int result = (int)syscall(SYS_close, fd);
    if (!next_close_fails)
        return result;
    next_close_fails = false;
    errno = EIO;
    return -1;
}

TEST(a_failed_close_is_reported)
{
    Error error;
    Session *session = session_of_source(spring_source, NULL);
    start_recording(session, "late.csv");
    next_close_fails = true;
    assert_false(session_stop_recording(session, &error));
    assert_int_equal(error.kind, ERROR_FAILED);
    assert_contains(error.message, strerror(EIO));
    session_destroy(session);
}
#endif
