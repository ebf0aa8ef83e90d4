#include "support/test.h"

#include <stdalign.h>
#include <string.h>

#include "base/arena.h"
#include "base/array.h"

TEST(arena_memory_is_zeroed_aligned_and_distinct)
{
    Arena arena = {0};
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        const size_t size = random_bits(&seed) % 5000;
        unsigned char *bytes = ARENA_NEW(&arena, unsigned char, size);
        assert_int_equal((uintptr_t)bytes % alignof(max_align_t), 0);
        for (size_t j = 0; j < size; j++)
            assert_int_equal(bytes[j], 0);
        memset(bytes, 0xFF, size);
    }
    arena_free(&arena);
}

TEST(sizes_that_overflow_are_refused)
{
    Arena arena = {0};
    size_t capacity = 0;
    assert_null(arena_allocate(&arena, SIZE_MAX / 2, 8));
    assert_true(arena.failed);
    assert_null(array_reserve(NULL, &capacity, SIZE_MAX / 2, 8));
    assert_int_equal(capacity, 0);
}
