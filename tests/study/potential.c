#include "study/potential.h"

#include <math.h>

#include "support/setups.h"

static Potential *held_at_start(const char *model, const char *settings, double *energy)
{
    Error error;
    Setup *setup = test_setup(model, settings);
    Potential *potential = potential_create(setup, &error);
    assert_ok(potential, &error);
    *energy = potential_hold(potential, test_start_row(setup));
    setup_destroy(setup);
    return potential;
}

TEST(a_spinning_hoop_adds_its_centrifugal_term)
{
    double energy;
    Potential *potential = held_at_start("hoop", "r=2 w=3 g=5 theta=1 theta_dot=0.5", &energy);
    assert_true(potential_is_effective(potential));
    for (int i = -6; i <= 6; i++)
        assert_near(potential_at(potential, i), 10 * (1 - cos(i)) - 18 * sin(i) * sin(i), 1e-13);
    assert_near(energy - potential_at(potential, 1), 0.5, 1e-13);
    potential_destroy(potential);
}

TEST(a_cyclic_coordinate_keeps_its_momentum)
{
    double energy;
    Potential *potential = held_at_start("angle phi = 0\ncoord r = 2\nstart phi' = 0.3\n"
                                         "lagrangian (r'^2 + r^2*phi'^2)/2 + 1/r + 0.1*r^2*phi'\n",
                                         "", &energy);
    const double momentum = 4 * 0.3 + 0.1 * 4;
    assert_int_equal(potential_coordinate(potential), 1);
    for (int r = 1; r < 5; r++)
        assert_near(potential_at(potential, r), pow(momentum / r - 0.1 * r, 2) / 2 - 1.0 / r,
                    1e-14);
    assert_near(energy, potential_at(potential, 2), 1e-14);
    potential_destroy(potential);
}

TEST(a_contact_ends_the_potential)
{
    double energy;
    Potential *potential = held_at_start(
        "coord y = 1\nkinetic y'^2/2\npotential 3*y\ncontact y >= 0, restitution = 1\n", "",
        &energy);
    assert_false(potential_is_effective(potential));
    assert_near(potential_at(potential, 2), 6, 1e-15);
    assert_true(isnan(potential_at(potential, -0.1)));
    potential_destroy(potential);
}

TEST(a_model_without_a_potential_is_told_why)
{
    static const char *const cases[][2] = {{"double", "one coordinate"},
                                           {"lorenz", "one coordinate"},
                                           {"four-bar", "constraints"},
                                           {"kapitza", "the drive"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Error error;
        Setup *setup = test_setup(cases[i][0], "");
        assert_null(potential_create(setup, &error));
        assert_contains(error.message, cases[i][1]);
        setup_destroy(setup);
    }
}
