/* Following a plan that begins in the midst of a run. */
#include "config.h"
#include "control/design.h"
#include "sim/controller_data.h"
#include "support/setups.h"

/* A mass that is to stay where it is, and whose motor grows stronger with the `clock`. */
static const Controller *follow_rest(const char *clock, double departure)
{
    Setup *setup = test_setup(
        test_format("coord x = 0\ninput F = 0\nkinetic x'^2/2\nforce x = (1 + %s)*F\n", clock), "");
    test_write_file("plan.csv", "t,x,x_dot,F\n0,0,0,0\n10,0,0,0\n");
    ControlRequest request = {.mode = CONTROL_FOLLOW, .rate = 100, .departure = departure};
    Error error;
    assert_true(control_request_load(&request, NULL, "plan.csv", setup, &error));
    const Controller *controller = control_design(&request, setup, &error);
    assert_non_null(controller);
    control_request_free(&request);
    setup_destroy(setup);
    return controller;
}

TEST(a_late_departure_has_the_gains_of_a_model_whose_clock_is_ahead)
{
#ifndef HAVE_LAPACKE
    skip();
#endif
    const Controller *late = follow_rest("t", 20), *ahead = follow_rest("t + 20", 0);
    for (size_t i = 0; i < controller_node_size(&late->shape); i++)
        assert_near(late->nodes[i], ahead->nodes[i], 1e-6);
    controller_release(late);
    controller_release(ahead);
}
