#include "plan/envelope.h"

#include <math.h>

#include "support/setups.h"

enum { NODES = 9 };

/* A string of unit springs, whose first node is held by a spring to the ground. */
static Envelope string_of_springs(Arena *arena, size_t *first)
{
    for (size_t i = 0; i < NODES; i++)
        first[i] = i < 3 ? 0 : i - 3;
    Envelope matrix = envelope_create(arena, first, NODES);
    for (size_t i = 0; i < NODES; i++) {
        envelope_row(&matrix, i)[i] = i + 1 < NODES ? 2 : 1;
        if (i > 0)
            envelope_row(&matrix, i)[i - 1] = -1;
    }
    return matrix;
}

TEST(an_envelope_solves_a_string_of_springs_and_holds_a_node_at_infinity)
{
    const size_t held = 3;
    Arena arena = {0};
    size_t first[NODES];
    Envelope matrix = string_of_springs(&arena, first);
    envelope_row(&matrix, held)[held] = INFINITY;
    double pull[NODES] = {[NODES - 1] = 1};
    assert_true(envelope_factor(&matrix));
    envelope_solve(&matrix, pull);
    for (size_t i = 0; i < NODES; i++)
        assert_near(pull[i], i > held ? (double)(i - held) : 0, 1e-13);

    matrix = string_of_springs(&arena, first);
    envelope_row(&matrix, NODES - 1)[NODES - 1] = 0.5;
    assert_false(envelope_factor(&matrix));
    arena_free(&arena);
}
