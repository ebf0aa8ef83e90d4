/* What every test file includes. `TEST(name) { ... }` defines a cmocka test and registers it. */
#ifndef PENDULA_TESTS_TEST_H
#define PENDULA_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

void test_register(const char *name, void (*body)(void **fixture));

#define TEST(name)                                                                                 \
    static void name(void **fixture);                                                              \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name(__attribute__((unused)) void **fixture)

_Noreturn void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
void test_near(double got, double expected, double within, const char *what, const char *file,
               int line);
void test_contains(const char *text, const char *part, const char *file, int line);

#define fail_with(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)

/* Within `within` times max(1, |expected|). A NaN fails. */
#define assert_near(got, expected, within)                                                         \
    test_near(got, expected, within, #got, __FILE__, __LINE__)
#define assert_contains(text, part) test_contains(text, part, __FILE__, __LINE__)

/* For a call that returns false or NULL with an Error, which is shown. */
#define assert_ok(result, error)                                                                   \
    ((result) ? (void)0 : fail_with("%s: %s", #result, (error)->message))

/* Seeded numbers for property tests. */
uint64_t random_bits(uint64_t *seed);
double random_between(uint64_t *seed, double low, double high);

/* These strings last until the test ends. Each test runs in an empty folder of its own. */
const char *test_format(const char *format, ...) PRINTF_LIKE(1);
const char *test_source_path(const char *path_from_top);
const char *test_read_file(const char *path);
void test_write_file(const char *path, const char *text);

/* Frees `memory` when the test ends. */
void *test_keep(void *memory);

#endif
