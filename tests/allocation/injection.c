#include "allocation/injection.h"

#ifdef __APPLE__

/* Its linker cannot wrap a function. */
size_t count_mishandled_failures(Scenario *scenario, char *const *words)
{
    (void)scenario;
    (void)words;
    skip();
    return 0;
}

#else

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"

/* A chain is the innermost calls only, or every level of a recursion would make a new one. */
enum { CHAIN_DEPTH = 9, MAX_CHAINS = 1 << 15, PATIENCE_SECONDS = 60 };

/* Each run is a process of its own, so that a crash is reported like any other fault. */
typedef struct {
    uint64_t chains[MAX_CHAINS];  /* hashes of those met so far, in any scenario */
    size_t first_use[MAX_CHAINS]; /* the number of the allocation, within its scenario */
    size_t chain_count;
    void *failed_chain[CHAIN_DEPTH];
    bool finished, succeeded;
    long leaked;
    Error error;
} SharedRecord;

static SharedRecord *record;
static bool in_scenario;
static size_t doomed; /* the allocation that fails, from 1; 0 in the run that lists the chains */
static atomic_size_t allocation_count;
static atomic_long live_blocks;

static void note_chain(size_t allocation)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    void *calls[CHAIN_DEPTH];
    uint64_t hash = 0;
    for (int i = backtrace(calls, CHAIN_DEPTH); i-- > 0;) {
        uint64_t seed = hash ^ (uintptr_t)calls[i];
        hash = random_bits(&seed);
    }
    pthread_mutex_lock(&lock);
    size_t at = 0;
    while (at < record->chain_count && record->chains[at] != hash)
        at++;
    if (at == MAX_CHAINS)
        abort();
    if (at == record->chain_count) {
        record->chains[at] = hash;
        record->first_use[record->chain_count++] = allocation;
    }
    pthread_mutex_unlock(&lock);
}

static bool must_fail(void)
{
    if (!in_scenario)
        return false;
    const size_t allocation = ++allocation_count;
    if (!doomed)
        note_chain(allocation);
    if (allocation == doomed)
        backtrace(record->failed_chain, CHAIN_DEPTH);
    return allocation == doomed;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

#define WRAP(Result, name, parameters)                                                             \
    Result real_##name parameters __asm__("__real_" #name);                                        \
    Result wrap_##name parameters __asm__("__wrap_" #name);                                        \
    Result wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return must_fail() ? NULL : counted(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return must_fail() ? NULL : counted(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return must_fail() ? NULL : counted(real_aligned_alloc(alignment, size));
}

WRAP(char *, strdup, (const char *text))
{
    return must_fail() ? NULL : counted(real_strdup(text));
}

WRAP(void *, realloc, (void *block, size_t size))
{
    if (must_fail())
        return NULL;
    return block ? real_realloc(block, size) : counted(real_realloc(NULL, size));
}

WRAP(void, free, (void *block))
{
    live_blocks -= block != NULL;
    real_free(block);
}

/* With another model, any request to an arena could be the one that needs a new block. */
static bool arena_must_fail(Arena *arena)
{
    if (!must_fail())
        return false;
    arena->failed = true;
    return true;
}

WRAP(void *, arena_allocate, (Arena * arena, size_t count, size_t size))
{
    return arena_must_fail(arena) ? NULL : real_arena_allocate(arena, count, size);
}

WRAP(void *, arena_duplicate, (Arena * arena, const void *items, size_t count, size_t size))
{
    return arena_must_fail(arena) ? NULL : real_arena_duplicate(arena, items, count, size);
}

WRAP(char *, arena_copy_span, (Arena * arena, const char *text, size_t length))
{
    return arena_must_fail(arena) ? NULL : real_arena_copy_span(arena, text, length);
}

WRAP(char *, arena_copy_string, (Arena * arena, const char *text))
{
    return arena_must_fail(arena) ? NULL : real_arena_copy_string(arena, text);
}

static _Noreturn void become_run(Scenario *scenario, char *const *words)
{
    /* cmocka's handlers would go on to the next test in this process too. */
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        signal(crashes[i], SIG_DFL);
    alarm(PATIENCE_SECONDS);
    if (!freopen("printed", "w", stdout) || !freopen("messages", "w", stderr))
        _exit(1);
    live_blocks = 0;
    in_scenario = true;
    record->succeeded = scenario(words, &record->error);
    record->leaked = live_blocks;
    record->finished = true;
    fflush(NULL);
    _exit(0);
}

/* What went wrong, or NULL. */
static const char *run(Scenario *scenario, char *const *words, const char *expected)
{
    record->finished = false;
    record->error = (Error){0};
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        become_run(scenario, words);
    int status = 0;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    if (!record->finished)
        return test_format("it crashes (status %d) %s", status, test_read_file("messages"));
    if (record->leaked)
        return test_format("%ld blocks leak", record->leaked);
    /* A sweep reports a point that fails, and goes on. */
    if (record->succeeded && expected && strcmp(test_read_file("printed"), expected) != 0 &&
        !strstr(test_read_file("messages"), "memory"))
        return "it succeeds with another result";
    if (record->succeeded)
        return NULL;
    if (expected && record->error.kind != ERROR_NONE && strstr(record->error.message, "memory"))
        return NULL;
    return test_format("it says \"%s\"", record->error.message);
}

size_t count_mishandled_failures(Scenario *scenario, char *const *words)
{
    if (!record)
        record =
            mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(record != MAP_FAILED);
    /* The first call loads the unwinder, which each run would otherwise do again. */
    backtrace(record->failed_chain, CHAIN_DEPTH);
    const size_t first = record->chain_count;
    doomed = 0;
    const char *fault = run(scenario, words, NULL);
    if (fault)
        fail_with("%s, with no failure: %s", words[0], fault);
    assert_true(record->chain_count > first);
    const char *expected = test_read_file("printed");
    size_t fault_count = 0;
    for (size_t i = first; i < record->chain_count; i++) {
        doomed = record->first_use[i];
        fault = run(scenario, words, expected);
        if (fault) {
            fault_count++;
            fprintf(stderr, "%s, when allocation %zu fails: %s\n", words[0], doomed, fault);
            backtrace_symbols_fd(record->failed_chain, CHAIN_DEPTH, STDERR_FILENO);
        }
    }
    print_message("%s: %zu of %zu failures are mishandled\n", words[0], fault_count,
                  record->chain_count - first);
    return fault_count;
}

#endif
