#include "base/random.h"

#include <math.h>

#include "support/test.h"

/* Each bound is four standard errors. */
TEST(random_normals_have_their_moments_and_neighbours_are_independent)
{
    enum { COUNT = 40000 };
    double mean = 0, square = 0, fourth = 0, in_turn = 0, across = 0, uniform = 0;
    for (uint64_t i = 0; i < COUNT; i++) {
        const double x = random_normal(random_branch(1, i));
        mean += x / COUNT;
        square += x * x / COUNT;
        fourth += pow(x, 4) / COUNT;
        in_turn += x * random_normal(random_branch(1, i + 1)) / COUNT;
        across += x * random_normal(random_branch(2, i)) / COUNT;
        uniform += random_uniform(i) / COUNT;
    }
    const double bound = 4 / sqrt(COUNT);
    assert_near(mean, 0, bound);
    assert_near(square, 1, bound * sqrt(2));
    assert_near(fourth - 3, 0, bound * sqrt(96));
    assert_near(in_turn, 0, bound);
    assert_near(across, 0, bound);
    assert_near(uniform, 0.5, bound / sqrt(12));
}
