#include "plan/sparse_dynamics.h"

#include <string.h>

#include "expr/calculus.h"
#include "sim/system.h"

/* The kernels' arguments are the time, the point, a multiplier for each rate, and the work. */
typedef struct {
    Dynamics *dynamics;
    Graph *graph;
    Expr *arguments;
    Expr *idle, *zeros; /* the efforts on the other inputs, which are 0 */
    size_t idle_count;
} Builder;

static size_t argument_count(const Dynamics *dynamics)
{
    return 1 + dynamics->width + dynamics->state_size + 1;
}

static bool build_kernel(Builder *builder, const Expr *exprs, size_t count, Kernel **kernel,
                         Error *error)
{
    Expr *results = ARENA_NEW(&builder->dynamics->arena, Expr, count);
    if (!results)
        return error_no_memory(error);
    expr_substitute(builder->graph, exprs, count, builder->idle, builder->zeros,
                    builder->idle_count, results);
    KernelSpec spec = {builder->graph, builder->arguments, argument_count(builder->dynamics),
                       results, count};
    return graph_check(builder->graph, error) && (*kernel = kernel_build(&spec, error)) != NULL;
}

/* The kernel of the derivatives of `count` functions by the point. */
static bool build_derivatives(Builder *builder, const Expr *functions, size_t count,
                              bool is_symmetric, Pattern *pattern, Kernel **kernel, Error *error)
{
    Dynamics *dynamics = builder->dynamics;
    Expr *column = ARENA_NEW(&dynamics->arena, Expr, count);
    Expr *derivatives = ARENA_NEW(&dynamics->arena, Expr, (count * dynamics->width));
    pattern->entries = ARENA_NEW(&dynamics->arena, Entry, (count * dynamics->width));
    if (dynamics->arena.failed)
        return error_no_memory(error);
    for (size_t j = 0; j < dynamics->width; j++) {
        expr_differentiate_all(builder->graph, functions, count, builder->arguments[1 + j], column);
        for (size_t i = is_symmetric ? j : 0; i < count; i++) {
            if (column[i] == EXPR_ZERO && i != j)
                continue;
            derivatives[pattern->count] = column[i];
            pattern->entries[pattern->count++] = (Entry){i, j};
        }
    }
    return build_kernel(builder, derivatives, pattern->count, kernel, error);
}

static bool build_hessian(Builder *builder, const Expr *rates, Error *error)
{
    Dynamics *dynamics = builder->dynamics;
    Graph *graph = builder->graph;
    Expr *gradient = ARENA_NEW(&dynamics->arena, Expr, dynamics->width);
    if (!gradient)
        return error_no_memory(error);
    const Expr *multipliers = builder->arguments + 1 + dynamics->width;
    Expr sum = EXPR_ZERO;
    for (size_t i = 0; i < dynamics->state_size; i++)
        sum = expr_add(graph, sum, expr_mul(graph, multipliers[i], rates[i]));
    for (size_t j = 0; j < dynamics->width; j++)
        gradient[j] = expr_differentiate(graph, sum, builder->arguments[1 + j]);
    return build_derivatives(builder, gradient, dynamics->width, true, &dynamics->hessian_pattern,
                             &dynamics->hessian, error);
}

static bool build_kernels(Dynamics *dynamics, const Model *model, System *system,
                          const size_t *actuators, Error *error)
{
    size_t size = dynamics->state_size, inputs = model->description.input_count;
    Graph *graph = system->graph;
    Builder builder = {.dynamics = dynamics,
                       .graph = graph,
                       .arguments = ARENA_NEW(&dynamics->arena, Expr, argument_count(dynamics)),
                       .idle = ARENA_NEW(&dynamics->arena, Expr, inputs),
                       .zeros = ARENA_NEW(&dynamics->arena, Expr, inputs)};
    dynamics->arguments = ARENA_NEW(&dynamics->arena, double, argument_count(dynamics));
    dynamics->stage = ARENA_NEW(&dynamics->arena, double, dynamics->width);
    dynamics->slope = ARENA_NEW(&dynamics->arena, double, size);
    dynamics->slope_sum = ARENA_NEW(&dynamics->arena, double, size);
    if (dynamics->arena.failed)
        return error_no_memory(error);
    builder.arguments[0] = system->time;
    for (size_t i = 0; i < size; i++) {
        builder.arguments[1 + i] = system->state[i];
        builder.arguments[1 + dynamics->width + i] = expr_symbol(graph, SYMBOL_AUXILIARY, i);
    }
    for (size_t j = 0, k = 0; j < inputs; j++) {
        Expr effort = expr_symbol(graph, SYMBOL_HELD, j);
        if (size + k < dynamics->width && actuators[k] == j) {
            builder.arguments[1 + size + k++] = effort;
        } else {
            builder.zeros[builder.idle_count] = EXPR_ZERO;
            builder.idle[builder.idle_count++] = effort;
        }
    }
    builder.arguments[1 + dynamics->width + size] =
        expr_symbol(graph, SYMBOL_MEASURE, MEASURE_WORK);
    return build_kernel(&builder, system->rates, size, &dynamics->rates, error) &&
           build_kernel(&builder, &system->power, 1, &dynamics->power, error) &&
           build_kernel(&builder, system->columns, columns_of(model).count, &dynamics->columns,
                        error) &&
           build_derivatives(&builder, system->rates, size, false, &dynamics->jacobian_pattern,
                             &dynamics->jacobian, error) &&
           build_hessian(&builder, system->rates, error);
}

bool dynamics_build(Dynamics *dynamics, const Setup *setup, const size_t *actuators, size_t count,
                    Error *error)
{
    const Description *description = &setup->model->description;
    *dynamics = (Dynamics){.state_size = description->variable_count,
                           .width = description->variable_count + count};
    /* With an actuator set to 0, the effort on it is its whole value. */
    Setup *unforced = setup_copy(setup, error);
    bool good = unforced != NULL;
    for (size_t k = 0; good && k < count; k++)
        good = setup_set(unforced, setup_input_setting(setup, actuators[k]), "0", error);
    System *system =
        good ? system_build(unforced, &(SystemOptions){.inputs = INPUTS_HELD}, error) : NULL;
    good = system && build_kernels(dynamics, setup->model, system, actuators, error);
    system_destroy(system);
    setup_destroy(unforced);
    return good;
}

void dynamics_free(Dynamics *dynamics)
{
    kernel_destroy(dynamics->rates);
    kernel_destroy(dynamics->jacobian);
    kernel_destroy(dynamics->hessian);
    kernel_destroy(dynamics->power);
    kernel_destroy(dynamics->columns);
    arena_free(&dynamics->arena);
    *dynamics = (Dynamics){0};
}

static void run_at(Dynamics *dynamics, Kernel *kernel, double time, const double *point,
                   double *results)
{
    dynamics->arguments[0] = time;
    memcpy(dynamics->arguments + 1, point, dynamics->width * sizeof(double));
    kernel_run(kernel, dynamics->arguments, results);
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
    memcpy(dynamics->arguments + 1 + dynamics->width, multipliers,
           dynamics->state_size * sizeof(double));
    run_at(dynamics, dynamics->hessian, time, point, entries);
}

void dynamics_step(Dynamics *dynamics, double time, double step, const double *const points[3],
                   double *state)
{
    static const double offsets[] = {0, 0.5, 0.5, 1}, weights[] = {1, 2, 2, 1};
    size_t size = dynamics->state_size;
    for (size_t k = 0; k < 4; k++) {
        double ahead = offsets[k] * step;
        memcpy(dynamics->stage, points[(k + 1) / 2], dynamics->width * sizeof(double));
        for (size_t i = 0; i < size; i++)
            dynamics->stage[i] = k ? state[i] + ahead * dynamics->slope[i] : state[i];
        dynamics_rates(dynamics, time + ahead, dynamics->stage, dynamics->slope);
        for (size_t i = 0; i < size; i++)
            dynamics->slope_sum[i] =
                (k ? dynamics->slope_sum[i] : 0) + weights[k] * dynamics->slope[i];
    }
    for (size_t i = 0; i < size; i++)
        state[i] += step / 6 * dynamics->slope_sum[i];
}

double dynamics_power(Dynamics *dynamics, double time, const double *point)
{
    double power;
    run_at(dynamics, dynamics->power, time, point, &power);
    return power;
}

void dynamics_row(Dynamics *dynamics, double time, const double *point, double work, double *row)
{
    dynamics->arguments[argument_count(dynamics) - 1] = work;
    run_at(dynamics, dynamics->columns, time, point, row);
}
