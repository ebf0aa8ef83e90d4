/* The native engine as users meet it: the same rows, and no trace left behind. */
#include <string.h>

#include "base/array.h"
#include "support/shell.h"

/* Makes ./spy, a compiler that runs `first`, and an empty folder for temporary files. */
static void prepare_spy(const char *first)
{
    if (shell("command -v cc").status != 0)
        skip();
    test_write_file("spy",
                    test_format("#!/bin/sh\necho \"$@\" >>calls\n%s\nexec cc \"$@\"\n", first));
    shell_ok("chmod +x spy && mkdir temporary && : >calls");
}

#define SPIED "TMPDIR=temporary PENDULA_CC=./spy pendula run "

static void assert_no_files_left(void)
{
    assert_string_equal(shell_ok("ls -A temporary"), "");
}

/* The values are from SymPy and SciPy, as in reference.c. */
TEST(both_engines_print_the_same_rows)
{
    static const struct {
        const char *arguments, *column;
        double value;
    } cases[] = {
        {"double --time 5", "theta2", -4.04171687887523},
        {"furuta --time 5 --method dop853", "theta2", 2.3136771201209},
        {"cartpole --method rk4 --dt 0.01 --time 2", "theta", -0.783389350833809},
        {"spring-pendulum --method gauss4", "theta", 0.250969543555259},
    };
    prepare_spy("");
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const Outcome native = shell(SPIED "%s --engine native", cases[i].arguments);
        assert_string_equal(native.err, "");
        assert_string_equal(native.out,
                            shell_ok("pendula run %s --engine bytecode", cases[i].arguments));
        assert_near(csv_last(native.out, cases[i].column), cases[i].value, 1e-9);
        shell_ok("test -s calls && : >calls");
    }
    assert_no_files_left();
}

TEST(the_chosen_compiler_may_have_flags_or_a_space_in_its_path)
{
    prepare_spy("");
    shell_ok("cp spy 'my spy'");
    static const char *const cases[][2] = {{" ./spy  -g0 -w", "-g0 -w -shared"},
                                           {"./my spy", "-shared"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const Outcome outcome = shell(
            ": >calls; PENDULA_CC='%s' pendula run pendulum --time 1 --engine native", cases[i][0]);
        assert_string_equal(outcome.err, "");
        assert_contains(test_read_file("calls"), cases[i][1]);
    }
}

TEST(modes_are_not_compiled_one_by_one)
{
    prepare_spy("");
    assert_string_equal(shell_ok(SPIED "jack e=0.2 --preset shake --engine native"),
                        shell_ok("pendula run jack e=0.2 --preset shake --engine bytecode"));
    shell_ok("test $(wc -l <calls) -le 5");
}

TEST(auto_compiles_long_runs_only)
{
    prepare_spy("exit 1");
    shell_ok(SPIED "double && test ! -s calls");
    const Outcome outcome = shell(SPIED "double --time 1000 --every 1000 && test -s calls");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.err, "");
}

TEST(no_text_of_the_model_reaches_the_compiler)
{
    prepare_spy("cat temporary/*/*.c >>calls; exit 1");
    test_write_file("secret.model", "title \"secret\"\nparam secret_k = 2 [secret] \"secret\"\n"
                                    "coord secret_x = 1\nkinetic secret_x'^2\n"
                                    "potential secret_k*secret_x^4\n");
    shell_ok(SPIED "secret.model --engine native --time 1");
    assert_contains(test_read_file("calls"), "double");
    assert_null(strstr(test_read_file("calls"), "secret"));
}

TEST(bytecode_does_the_job_when_compiling_or_loading_fails)
{
    /* It succeeds, and leaves nothing that can be loaded, as in a noexec folder. */
    prepare_spy("exit 0");
    const char *expected = shell_ok("pendula run pendulum --time 1 --engine bytecode");
    static const char *const cases[][2] = {
        {"./spy", "noexec"}, {"./absent", "found no C compiler"}, {"false", "'false' failed"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const Outcome outcome =
            shell("TMPDIR=temporary PENDULA_CC=%s pendula run pendulum --time 1 --engine native",
                  cases[i][0]);
        assert_int_equal(outcome.status, 0);
        assert_string_equal(outcome.out, expected);
        assert_contains(outcome.err, cases[i][1]);
    }
    assert_no_files_left();
}

/* The compiler's parent is pendula. It would sleep until the test timed out, if it were let. */
TEST(a_signal_while_compiling_leaves_no_files)
{
    prepare_spy("touch \"$TMPDIR/scratch\"; kill -\"$SIGNAL\" $PPID; exec sleep 600");
    assert_int_not_equal(shell("SIGNAL=INT " SPIED "double --engine native").status, 0);
    assert_no_files_left();
    assert_int_not_equal(shell("SIGNAL=HUP " SPIED "double --engine native").status, 0);
    assert_no_files_left();
}

TEST(the_folder_goes_even_after_kill_9)
{
    prepare_spy("kill -KILL $PPID; exit 1");
    assert_int_not_equal(shell(SPIED "double --engine native").status, 0);
    shell_ok("while [ -n \"$(ls -A temporary)\" ]; do sleep 0.05; done");
}
