/* The main program of every test suite. An argument is a pattern that picks tests by name. */
#include "support/test.h"

#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

enum { MAX_TESTS = 1024, LARGEST_FILE = 1 << 28 };

static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;
static void **kept;
static size_t kept_count, kept_capacity;
static const char *folder;

static const char *required_variable(const char *name)
{
    const char *value = getenv(name);
    if (!value) {
        fprintf(stderr, "%s is not set: run the tests through `make check`\n", name);
        exit(1);
    }
    return value;
}

static int enter_folder(__attribute__((unused)) void **fixture)
{
    const char *temporary = getenv("TMPDIR");
    Text path = {0};
    text_format(&path, "%s/pendula-test-XXXXXX", temporary ? temporary : "/tmp");
    folder = mkdtemp(test_keep(path.data));
    return folder ? chdir(folder) : -1;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *walk)
{
    return remove(path);
}

static int leave_folder(__attribute__((unused)) void **fixture)
{
    const int status = chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    while (kept_count)
        free(kept[--kept_count]);
    return status;
}

void test_register(const char *name, void (*body)(void **fixture))
{
    if (test_count == MAX_TESTS)
        abort();
    tests[test_count++] = (struct CMUnitTest){name, body, enter_folder, leave_folder, NULL};
}

void *test_keep(void *memory)
{
    kept = array_reserve(kept, &kept_capacity, kept_count + 1, sizeof *kept);
    if (!kept || !memory)
        abort();
    return kept[kept_count++] = memory;
}

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void test_near(double got, double expected, double within, const char *what, const char *file,
               int line)
{
    if (!(fabs(got - expected) <= within * fmax(1, fabs(expected))))
        test_fail(file, line, "%s is %.17g, not %.17g within %g", what, got, expected, within);
}

void test_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part))
        test_fail(file, line, "\"%s\" is not in:\n%.4000s", part, text);
}

/* SplitMix64. */
uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * ldexp((double)(random_bits(seed) >> 11), -53);
}

const char *test_format(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return test_keep(text.data);
}

const char *test_source_path(const char *path_from_top)
{
    return test_format("%s/%s", required_variable("PENDULA_SOURCE"), path_from_top);
}

const char *test_read_file(const char *path)
{
    Text text = {0};
    Error error;
    assert_ok(text_read_file(&text, path, LARGEST_FILE, &error), &error);
    return test_keep(text.data);
}

void test_write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file))
        fail_with("cannot write %s", path);
}

int main(int argc, char **argv)
{
    Text path = {0};
    text_format(&path, "%s:%s", required_variable("PENDULA_BUILD"), required_variable("PATH"));
    setenv("PATH", text_string(&path), 1);
    text_free(&path);
    /* A background job, or nohup, hands these down ignored, and tests send them. */
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}
