#include "plan/pumping.h"

#include <math.h>

#include "base/number.h"
#include "support/setups.h"

TEST(a_pumping_guess_swings_a_pendulum_up_within_a_tight_limit)
{
    Error error;
    Arena arena = {0};
    Setup *setup = test_setup("pendulum", "theta=0");
    Transfer transfer;
    Trajectory guess;
    bool found;
    assert_ok(transfer_read(&arena, &(ControlRequest){.limits = "tau=-1:1"}, NULL, 20, setup,
                            &transfer, &error),
              &error);
    assert_ok(trajectory_create(&arena, &transfer, 125, &guess, &error), &error);
    assert_ok(pumping_guess(&transfer, 0, &guess, &found, &error), &error);
    assert_true(found);

    double work = 0, point[3];
    for (size_t p = 0; p < trajectory_point_count(&guess); p++) {
        const double *at = guess.points + 3 * p;
        assert_true(fabs(at[2]) <= 1);
        work += trajectory_weight(&guess, p) * at[1] * at[2];
    }
    assert_near(work, 2 * 9.81, 0.05);
    trajectory_at(&guess, &transfer, 0, point);
    assert_near(point[0], 0, 1e-15);
    trajectory_at(&guess, &transfer, 20, point);
    assert_near(point[0], NUMBER_PI, 1e-15);
    equations_free(&transfer.dynamics.equations);
    arena_free(&arena);
    setup_destroy(setup);
}
