#include "sim/equations.h"

#include <math.h>
#include <string.h>

#include "sim/jacobian.h"
#include "support/setups.h"

static const char OSCILLATOR[] = "param k = 3\nparam m = 2\ncoord x = 1\n"
                                 "input u = 7*t\ninput F = 0\n"
                                 "kinetic m*x'^2/2\npotential k*x^2/2\nforce x = F + u\n";

static void build(Equations *equations, SystemOptions options)
{
    Error error;
    Setup *setup = test_setup(OSCILLATOR, "");
    options.omit_contacts_and_friction = true;
    assert_ok(equations_build(equations, setup, &options, &error), &error);
    setup_destroy(setup);
}

TEST(the_jacobian_is_by_the_state_the_actuators_and_the_free_parameters)
{
    Error error;
    Equations equations;
    build(&equations, (SystemOptions){.free_parameters = (const bool[]){false, true},
                                      .inputs = INPUTS_FREE,
                                      .actuators = (const size_t[]){1},
                                      .actuator_count = 1});
    System *system = equations.system;
    Jacobian jacobian;
    assert_ok(system_jacobian(system, system->rates, system->size, &jacobian, &error), &error);
    Kernel *kernel = equations_kernel(&equations, jacobian.values, jacobian.count, &error);
    assert_ok(kernel, &error);

    const double t = 2, x = 0.5, force = 5, m = 4;
    const double expected[2][4] = {{0, 1, 0, 0},
                                   {-3 / m, 0, 1 / m, -(force + 7 * t - 3 * x) / (m * m)}};
    double values[8], dense[2][4] = {{0}};
    equations.point[system->at.parameters] = m;
    equations_run(&equations, kernel, t, (const double[]){x, 9}, &force, values);
    for (size_t e = 0; e < jacobian.count; e++)
        dense[jacobian.entries[e].row][jacobian.entries[e].column] = values[e];
    for (size_t i = 0; i < 2; i++)
        for (size_t j = 0; j < 4; j++)
            assert_near(dense[i][j], expected[i][j], 1e-15);
    equations_free(&equations);
}

/* On a linear system the method gives the exponential's series up to the fourth power. */
TEST(a_step_is_the_classical_runge_kutta_step)
{
    Error error;
    Equations equations;
    build(&equations, (SystemOptions){.inputs = INPUTS_FREE});
    Kernel *rates = equations_kernel(&equations, equations.system->rates, 2, &error);
    assert_ok(rates, &error);
    const double step = 0.5, frequency = sqrt(1.5), angle = frequency * step;
    double state[] = {1, 0};
    equations_step(&equations, rates, 0, step, (const double *[]){NULL, NULL, NULL}, state);
    assert_near(state[0], 1 - pow(angle, 2) / 2 + pow(angle, 4) / 24, 1e-15);
    assert_near(state[1], -frequency * (angle - pow(angle, 3) / 6), 1e-15);
    equations_free(&equations);
}

TEST(contacts_and_friction_are_never_left_out_unasked)
{
    Error error;
    Setup *setup = test_setup(OSCILLATOR, "");
    assert_null(system_build(setup, &(SystemOptions){0}, &error));
    assert_non_null(strstr(error.message, "needs a mode"));
    setup_destroy(setup);
}
