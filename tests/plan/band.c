#include "plan/band.h"

#include <math.h>

#include "base/random.h"
#include "support/setups.h"

enum { WIDTH = 3, MAX_SEGMENTS = 3, MAX_SIZE = (2 * MAX_SEGMENTS + 1) * WIDTH, HELD = WIDTH + 1 };

static double draw(uint64_t *seed)
{
    *seed = random_branch(*seed, 0);
    return 2 * random_uniform(*seed) - 1;
}

/* Adds a random vector's outer product to a segment, and that product times `wanted` to `load`. */
static void add_random_square(Band *matrix, size_t segment, size_t part, uint64_t *seed,
                              const double *wanted, Quad *load)
{
    const size_t size = 3 * (size_t)WIDTH, first = 2 * segment * WIDTH;
    double vector[3 * WIDTH], product = 0;
    for (size_t i = 0; i < size; i++) {
        vector[i] = draw(seed);
        product += vector[i] * wanted[first + i];
    }
    for (size_t i = 0; i < size; i++) {
        load[first + i][part] += vector[i] * product;
        for (size_t j = 0; j <= i; j++)
            band_row(matrix, 2 * segment, i)[j][part] += vector[i] * vector[j];
    }
}

TEST(a_band_solves_for_known_unknowns_holds_one_and_sees_when_it_is_indefinite)
{
    uint64_t seed = 1;
    for (size_t segments = 1; segments <= MAX_SEGMENTS; segments++) {
        const size_t stride = 2 * segments * WIDTH, size = stride + WIDTH;
        Arena arena = {0};
        Band matrix = band_create(&arena, WIDTH, segments);
        double wanted[PARTS * MAX_SIZE];
        for (size_t i = 0; i < PARTS * stride + WIDTH; i++)
            wanted[i] = i == stride + HELD ? 0 : draw(&seed);
        Quad diagonal[MAX_SIZE] = {0}, vector[MAX_SIZE] = {0};
        for (size_t part = 0; part < PARTS; part++) {
            for (size_t k = 0; k < 5 * segments; k++)
                add_random_square(&matrix, k / 5, part, &seed, wanted + part * stride, vector);
            for (size_t i = 0; i < size; i++) {
                diagonal[i][part] = 2 + draw(&seed);
                vector[i][part] += diagonal[i][part] * wanted[part * stride + i];
            }
        }
        diagonal[HELD][1] = INFINITY;
        vector[HELD][1] = 7;
        assert_true(band_factor(&matrix, diagonal));
        band_solve(&matrix, vector);
        for (size_t part = 0; part < PARTS; part++)
            for (size_t i = 0; i < size; i++)
                assert_near(vector[i][part], wanted[part * stride + i], 1e-13);

        for (size_t i = 0; i < PARTS * size; i++) {
            const double kept = diagonal[i / PARTS][i % PARTS];
            diagonal[i / PARTS][i % PARTS] = -100;
            assert_false(band_factor(&matrix, diagonal));
            diagonal[i / PARTS][i % PARTS] = kept;
        }
        arena_free(&arena);
    }
}
