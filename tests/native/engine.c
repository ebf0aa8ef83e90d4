/* Native code against plain evaluation, and the folder that it is made in. */
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "kernel/compiler.h"
#include "native/library.h"
#include "native/standalone.h"
#include "native/system_compiler.h"
#include "support/random_graph.h"
#include "support/test.h"

static const char *const no_flags[] = {NULL};

static void need_compiler(void)
{
    Error error;
    NativeLibrary *library = native_library_build("int x;", no_flags, &error);
    if (!library)
        skip();
    native_library_close(library);
}

static uint64_t no_threshold(const Program *program)
{
    (void)program;
    return 0;
}

TEST(native_code_gives_the_bits_of_plain_evaluation)
{
    need_compiler();
    KernelCompiler compiler = *native_compiler(NATIVE_AT_ONCE);
    compiler.threshold = no_threshold;
    uint64_t seed = 3;
    RandomGraph random;
    Error error;
    const KernelSpec spec = random_graph_build(&random, &seed);
    Kernel *kernel = kernel_build(&spec, &error);
    assert_ok(kernel, &error);
    kernel_use_compiler(kernel, &compiler);
    for (int i = 0; i < 50; i++) {
        double point[RANDOM_ARGUMENTS], results[RANDOM_RESULTS];
        random_graph_point(&seed, point);
        kernel_run(kernel, point, results);
        random_graph_check(&random, point, results);
    }
    assert_ok(!native_compiler_failed(&error), &error);
    kernel_destroy(kernel);
    graph_destroy(random.graph);
}

TEST(only_the_first_kernels_are_compiled_at_once)
{
    const Program program = {.operation_count = 100};
    const KernelCompiler *compiler = native_compiler(NATIVE_AT_ONCE);
    int eager = 0;
    for (int i = 0; i < 100; i++)
        eager += compiler->threshold(&program) == 0;
    assert_in_range(eager, 1, 8);
    assert_true(native_compiler(NATIVE_WHEN_IT_PAYS)->threshold(&program) > 10000);
}

static size_t count_entries(const char *path)
{
    DIR *directory = opendir(path);
    size_t count = 0;
    while (directory && readdir(directory))
        count++;
    if (directory)
        closedir(directory);
    return count - 2;
}

TEST(a_build_leaves_no_files_whether_or_not_it_works)
{
    need_compiler();
    const char *previous = getenv("TMPDIR");
    previous = test_format("%s", previous ? previous : "");
    mkdir("-odd folder", 0700);
    setenv("TMPDIR", "-odd folder", 1);
    Error error, refusal, absence;
    NativeLibrary *good = native_library_build("int seven(void) { return 7; }", no_flags, &error);
    const NativeLibrary *bad = native_library_build("not C", no_flags, &refusal);
    setenv("TMPDIR", "absent", 1);
    const NativeLibrary *homeless = native_library_build("int x;", no_flags, &absence);
    setenv("TMPDIR", previous, 1);

    assert_ok(good, &error);
    assert_int_equal(((int (*)(void))native_library_function(good, "seven"))(), 7);
    assert_true(!native_library_function(good, "eight") && !bad && !homeless);
    assert_contains(refusal.message, "failed");
    assert_contains(absence.message, "cannot make a folder in absent");
    assert_int_equal(count_entries("-odd folder"), 0);
    native_library_close(good);
}

TEST(standalone_code_compiles_cleanly_whatever_the_names)
{
    need_compiler();
    uint64_t seed = 4;
    RandomGraph random;
    const KernelSpec spec = random_graph_build(&random, &seed);
    const char *result_names[RANDOM_RESULTS];
    for (size_t i = 0; i < RANDOM_RESULTS; i++)
        result_names[i] = "*/ /* ?\?/";
    double point[RANDOM_ARGUMENTS] = {0.7, -0.4, 2.5, -3}, results[RANDOM_RESULTS];
    const StandaloneGroup inputs[] = {{"t", 1, true}, {"none", 0, false}, {"state", 2, false}};
    const StandaloneNames names = {.function = "double",
                                   .comment = "a */ title\n\nmore",
                                   .argument_names = (const char *[]){"t", "state", "θ'", "sin"},
                                   .result_names = result_names,
                                   .inputs = inputs,
                                   .input_count = 3,
                                   .outputs = &(StandaloneGroup){"u1", RANDOM_RESULTS, false},
                                   .output_count = 1,
                                   .constants = &point[3]};
    Text text = {0};
    Error error;
    assert_ok(standalone_write(&text, &spec, &names, &error), &error);
    assert_contains(text.data, "const double theta_ = state[1];");

    const char *const flags[] = {"-std=c99",     "-Wall", "-Wextra", "-Werror",
                                 "-fno-builtin", "-lm",   NULL};
    NativeLibrary *library = native_library_build(text.data, flags, &error);
    assert_ok(library, &error);
    typedef void (*Function)(double, const double *, double *);
    ((Function)native_library_function(library, "double_"))(point[0], &point[1], results);
    random_graph_check(&random, point, results);
    native_library_close(library);
    text_free(&text);
    graph_destroy(random.graph);
}
