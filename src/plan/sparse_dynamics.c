#include "plan/sparse_dynamics.h"

#include <string.h>

bool dynamics_build(Dynamics *dynamics, const Setup *setup, const size_t *actuators, size_t count,
                    Error *error)
{
    const size_t size = setup->model->description.variable_count;
    const SystemOptions options = {.omit_contacts_and_friction = true,
                                   .inputs = INPUTS_FREE,
                                   .actuators = actuators,
                                   .actuator_count = count,
                                   .extra_count = size};
    *dynamics = (Dynamics){.state_size = size, .width = size + count};
    Equations *equations = &dynamics->equations;
    if (!equations_build(equations, setup, &options, error))
        return false;
    System *system = equations->system;
    const Expr *multipliers = system->arguments + system->at.extras;
    const Expr sum = expr_add_dot(system->graph, EXPR_ZERO, multipliers, system->rates, size);
    Jacobian *first = &dynamics->jacobian_pattern, *second = &dynamics->hessian_pattern;
    if (!system_jacobian(system, system->rates, size, first, error) ||
        !system_hessian(system, sum, second, error))
        return false;
    dynamics->rates = equations_kernel(equations, system->rates, size, error);
    dynamics->power = equations_kernel(equations, &system->power, 1, error);
    dynamics->columns =
        equations_kernel(equations, system->columns, columns_of(setup->model).count, error);
    dynamics->jacobian = equations_kernel(equations, first->values, first->count, error);
    dynamics->hessian = equations_kernel(equations, second->values, second->count, error);
    return dynamics->rates && dynamics->power && dynamics->columns && dynamics->jacobian &&
           dynamics->hessian;
}

static void run_at(Dynamics *dynamics, Kernel *kernel, double time, const double *point,
                   double *results)
{
    equations_run(&dynamics->equations, kernel, time, point, point + dynamics->state_size, results);
}

void dynamics_rates(Dynamics *dynamics, double time, const double *point, double *rates)
{
    run_at(dynamics, dynamics->rates, time, point, rates);
}

void dynamics_jacobian(Dynamics *dynamics, double time, const double *point, double *entries)
{
    run_at(dynamics, dynamics->jacobian, time, point, entries);
}

void dynamics_hessian(Dynamics *dynamics, double time, const double *point,
                      const double *multipliers, double *entries)
{
    memcpy(dynamics->equations.point + dynamics->equations.system->at.extras, multipliers,
           dynamics->state_size * sizeof(double));
    run_at(dynamics, dynamics->hessian, time, point, entries);
}

void dynamics_step(Dynamics *dynamics, double time, double step, const double *const points[3],
                   double *state)
{
    const size_t size = dynamics->state_size;
    const double *const actuators[] = {points[0] + size, points[1] + size, points[2] + size};
    equations_step(&dynamics->equations, dynamics->rates, time, step, actuators, state);
}

double dynamics_power(Dynamics *dynamics, double time, const double *point)
{
    double power;
    run_at(dynamics, dynamics->power, time, point, &power);
    return power;
}

void dynamics_row(Dynamics *dynamics, double time, const double *point, double work, double *row)
{
    dynamics->equations.point[dynamics->equations.system->at.work] = work;
    run_at(dynamics, dynamics->columns, time, point, row);
}
