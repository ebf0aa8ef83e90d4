/* A round cone on the edge of sticking. */
#include <math.h>

#include "sim/driving.h"

/* A turning force just beyond the cone keeps up a slip of 5 sqrt(2 excess + excess^2)/100. */
TEST(a_slight_slip_is_followed_and_an_endless_creep_is_named)
{
    static const char model[] =
        "param excess = 1e-3\ncoord x = 0\ncoord y = 0\ncoord z = 0\n"
        "kinetic (x'^2 + y'^2 + z'^2)/2\npotential 10*z\n"
        "force x = 5*(1 + excess)*cos(100*t)\nforce y = 5*(1 + excess)*sin(100*t)\n"
        "contact z >= 0, restitution = 0, friction = 0.5, slip = (x', y') \"puck\"\n";
    Sim *sim = drive_start(model, "", NULL);
    drive_to(sim, 6); /* the start dies away as exp(-4.5 t) */
    assert_near(hypot(drive_value(sim, "x_dot"), drive_value(sim, "y_dot")), 0.05 * sqrt(2.001e-3),
                1e-11);
    sim_destroy(sim);
    sim = drive_start(model, "excess=1e-9", NULL);
    Error error;
    assert_int_equal(sim_advance(sim, 1, 1000000, &error), SIM_FAILED);
    assert_contains(error.message, "\"puck\" creeps");
    sim_destroy(sim);
}
