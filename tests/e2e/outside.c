/* A user's program as the controller, on screen. */
#include "support/shell.h"
#include "support/terminal.h"

/* It says when it starts, and from which time. Its answers count the rows, so it has a memory. */
static void write_controller(void)
{
    test_write_file(
        "count.sh",
        "echo >>starts; read -r head; n=0\n"
        "while IFS=, read -r t rest; do\n"
        "    [ $n = 0 ] && printf 'start %s \\033[1mat %s.\\n' $(wc -l <starts) $t >&2\n"
        "    echo 0.$((n % 7)); n=$((n + 1))\n"
        "done\n");
}

TEST(an_outside_controller_is_shown_pushed_rewound_and_restarted)
{
    write_controller();
    screen_open("pendulum --controller 'sh count.sh' --rate 70 --speed 8 --record trace.csv");
    see("start 1 ?[1mat 0.");
    see(" your controller ");
    type("d2\r");
    see_time(2.5, 1e3);
    type(",");
    see_match("start 2 .*at [1-9]");
    type("r");
    see("start 3 ?[1mat 0.");
    type("c");
    see("controller off");
    type("c");
    see("start 4");
    type("y");
    see("'sh count.sh'");
    screen_quit();
    shell_ok("pendula verify trace.csv && test $(wc -l <starts) = 4");
}

TEST(keys_work_while_an_outside_controller_is_silent)
{
    screen_open("pendulum --record trace.csv --controller "
                "'read -r head; for n in 1 2 3; do read -r row; echo 1; done; echo stuck >&2; "
                "sleep 600'");
    see("stuck");
    see("waiting for its answer");
    type("2\r");
    see_value("m", 2, 2);
    type("r,");
    screen_settle();
    screen_quit();
    shell_ok("pendula verify trace.csv");
}

TEST(a_failed_outside_controller_pauses_with_its_last_words)
{
    screen_open("pendulum --controller 'echo no such gain >&2; exit 4'");
    see("exited with status 4");
    see("no such gain");
    screen_quit();
}

TEST(a_replay_goes_on_live_without_the_outside_controller)
{
    write_controller();
    shell_ok("pendula run pendulum --controller 'sh count.sh' --rate 70 --time 0.2 --record t.csv");
    screen_open("replay t.csv");
    see(" your controller ");
    see("ends here");
    type("\r");
    see("without its controller");
    see_time(0.3, 1e3);
    screen_quit();
    shell_ok("test $(wc -l <starts) = 1");
}
