/* Recording on screen, and replaying. */
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "support/shell.h"
#include "support/terminal.h"

TEST(a_recording_begun_midway_gets_a_dated_name_and_verifies)
{
    screen_open("double --speed 4");
    see_time(0.2, 1e3);
    type("R");
    const char *name = see_match("recording to (pendula-[0-9]{8}-[0-9]{6}\\.csv)");
    type("ld");
    see_time(see_time(0, 1e3) + 0.5, 1e4);
    type("R");
    see(test_format("saved %s", name));
    screen_quit();
    shell_ok("pendula verify %s", name);
    assert_true(csv_column(test_read_file(name), "t")[0] >= 0.2);
}

static void act_at_random(uint64_t *seed)
{
    static const char *const keys[] = {" ",       " ", ".",   ",",     ",",       "r", "z",  "\t",
                                       SHIFT_TAB, "P", "i",   "[",     "]",       "a", "d",  "d",
                                       "c",       "g", UP,    DOWN,    DOWN,      "j", LEFT, RIGHT,
                                       RIGHT,     "L", "2\r", "0.5\r", BACKSPACE, "p", "f",  "e"};
    size_t choice = random_bits(seed) % (ARRAY_LENGTH(keys) + 3);
    Spot spots[2];
    for (size_t i = 0; i < ARRAY_LENGTH(spots); i++)
        spots[i] = (Spot){(int)random_between(seed, 1, 48), (int)random_between(seed, 2, 14)};
    if (choice < ARRAY_LENGTH(keys))
        type(keys[choice]);
    else
        mouse_drag(spots[0], spots[1]);
}

TEST(any_sequence_of_keys_records_a_trace_that_verifies)
{
    static const char *const starts[] = {"cartpole --preset rough", "jack e=0.8", "own.model"};
    const char *model = shell_ok("pendula show double --source");
    for (uint64_t round = 0; round < ARRAY_LENGTH(starts); round++) {
        uint64_t seed = round + 1;
        test_write_file("own.model", model);
        Emulator *terminal = screen_open(
            test_format("%s --record trace.csv --force --speed 4 --fps 100", starts[round]));
        for (int i = 0; i < 100; i++) {
            if (i % 25 == 5)
                test_write_file("own.model", test_format("%s\nparam spare = %d\n", model, i));
            act_at_random(&seed);
            emulator_run_for(terminal, 0.005);
        }
        type("\003");
        assert_int_equal(screen_await_exit(), 0);
        assert_true(csv_row_count(test_read_file("trace.csv")) > 0);
        shell_ok("pendula verify trace.csv");
    }
}

static void see_degrees(const char *csv, size_t row)
{
    double degrees = csv_column(csv, "theta")[row] * 180 / NUMBER_PI;
    see_value("theta", degrees - 0.051, degrees + 0.051);
}

TEST(a_replay_seeks_both_ways_and_shows_the_recorded_rows)
{
    shell_ok("pendula show pendulum --source > own.model");
    const char *csv = shell_ok("pendula run own.model --time 30 --record trace.csv; rm own.model");
    screen_open("replay trace.csv --paused");
    see("own  paused  t 0.00 s");
    type("L" RIGHT RIGHT LEFT "..<");
    see("t 11.01 s");
    see_degrees(csv, 1101);
    type(",");
    see("t 10.01 s");
    see_degrees(csv, 1001);
    type("z");
    see("Enter takes over");
    Spot knob = spot_of("●");
    mouse_click((Spot){knob.column + 20, knob.row});
    see_time(17, 21);
    type("]]]]]] ");
    see("the recording ends here");
    see_degrees(csv, 3000);
    screen_quit();
}

TEST(a_replay_shows_commands_and_models_as_they_come)
{
    screen_open("--paused --record trace.csv");
    type("...3\r...\t..");
    see("pendulum  paused  t 0.02 s");
    screen_quit();

    screen_open("replay trace.csv --paused");
    see("segment 1/2");
    see_value("M", 1, 1);
    type("....");
    see("M = 3");
    see_value("M", 3, 3);
    type(" ");
    see("pendulum  paused  t 0.02 s");
    see("segment 2/2");
    type(SHIFT_TAB);
    see("cart-spring  paused  t 0.00 s");
    screen_quit();
}

/* The recording stops at 2 s, and the live run must go on as a longer one would have. */
TEST(taking_over_continues_the_recorded_run_exactly)
{
    shell_ok("pendula run double --time 2 --record trace.csv");
    screen_open("replay trace.csv --paused --speed 16");
    type("l\rR");
    const char *name = see_match("REC  (pendula-[-0-9]+\\.csv)");
    see_time(4, 1e4);
    screen_quit();
    const char *live = test_read_file(name);
    size_t row = 0;
    while (csv_column(live, "t")[row] < 4)
        row++;
    double expected = csv_last(shell_ok("pendula run double --time 4"), "theta2");
    assert_near(csv_column(live, "theta2")[row], expected, 0);
}

TEST(a_replay_says_when_its_file_ends_early_or_is_no_trace)
{
    shell_ok(
        "pendula run jack --time 3 --record whole.csv >rows.csv; head -c 30000 whole.csv >cut.csv");
    screen_open("replay cut.csv --paused");
    see("ends early");
    type("\033[F");
    see_number("impacts ([0-9]+)", 1, 10);
    screen_quit();
    assert_refused("pendula replay rows.csv", "rows.csv");
    assert_refused("pendula replay whole.csv", "terminal");
}
