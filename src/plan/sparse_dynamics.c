#include "plan/sparse_dynamics.h"

#include <stdlib.h>
#include <string.h>

#include "expr/calculus.h"

static bool stretches(const Dynamics *dynamics)
{
    return dynamics->state_size > dynamics->model_size;
}

/* Where an entry of a planner's point lies in the system's. */
static size_t argument_of(const Dynamics *dynamics, size_t entry)
{
    const PointLayout *at = &dynamics->equations.system->at;
    if (entry >= dynamics->state_size)
        return at->inputs + entry - dynamics->state_size;
    return entry < dynamics->model_size ? at->state + entry : at->extras;
}

static bool read_cost(System *system, const DynamicsSpec *spec, Expr *cost, Error *error)
{
    const Expr *inputs = system->arguments + system->at.inputs;
    if (!spec->cost) {
        *cost = expr_add_dot(system->graph, EXPR_ZERO, inputs, inputs, spec->actuator_count);
        return true;
    }
    return system_parse(system, spec->cost, cost, error) || error_prefix(error, "--cost: ");
}

static bool gather_functions(Dynamics *dynamics, const Setup *setup, const DynamicsSpec *spec,
                             Expr cost, Expr *functions, Error *error)
{
    System *system = dynamics->equations.system;
    Graph *graph = system->graph;
    const FunctionLayout at = dynamics->at;
    const Expr stretch = spec->stretches ? system->arguments[system->at.extras] : EXPR_ONE;
    for (size_t i = 0; i < dynamics->state_size; i++)
        functions[i] = i < system->size ? expr_mul(graph, stretch, system->rates[i]) : EXPR_ZERO;
    functions[at.cost] = expr_mul(graph, stretch, cost);
    for (size_t k = 0; k < spec->output_count; k++)
        functions[at.outputs + k] =
            system->columns[columns_of(setup->model).outputs + spec->outputs[k]];
    for (size_t k = 0; k < system->constraint_count; k++)
        functions[at.constraints + k] = system->constraints[k];
    const Expr seconds = expr_add(graph, expr_constant(graph, spec->departure),
                                  expr_mul(graph, stretch, system->time));
    expr_substitute(graph, functions, at.count, &system->time, &seconds, 1, functions);
    for (size_t k = at.cost; k < at.constraints; k++)
        if (expr_depends_on(graph, functions[k], system->arguments[system->at.work]))
            return error_set(error, ERROR_INPUT,
                             "neither --cost nor a limited output can use 'work', which is an "
                             "integral itself");
    return true;
}

/* Keeps the derivatives by the point's entries that are on the diagonal or not always zero. */
static bool differentiate(Dynamics *dynamics, const Expr *functions, size_t count, bool symmetric,
                          Jacobian *pattern)
{
    Arena *arena = &dynamics->equations.arena;
    System *system = dynamics->equations.system;
    const size_t most = count * dynamics->width;
    Expr *dense = ARENA_NEW(arena, Expr, most);
    *pattern = (Jacobian){ARENA_NEW(arena, JacobianEntry, most), ARENA_NEW(arena, Expr, most), 0};
    if (arena->failed)
        return false;
    for (size_t j = 0; j < dynamics->width; j++)
        expr_differentiate_all(system->graph, functions, count,
                               system->arguments[argument_of(dynamics, j)], dense + j * count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < (symmetric ? i + 1 : dynamics->width); j++)
            if (dense[j * count + i] != EXPR_ZERO || (i == j && i < dynamics->state_size)) {
                pattern->values[pattern->count] = dense[j * count + i];
                pattern->entries[pattern->count++] = (JacobianEntry){i, j};
            }
    return true;
}

static bool find_derivatives(Dynamics *dynamics, const Expr *functions)
{
    Arena *arena = &dynamics->equations.arena;
    System *system = dynamics->equations.system;
    const Expr *weights = system->arguments + system->at.extras + 1;
    Expr *gradient = ARENA_NEW(arena, Expr, dynamics->width);
    dynamics->first_slope = ARENA_NEW(arena, size_t, dynamics->at.count + 1);
    if (!differentiate(dynamics, functions, dynamics->at.count, false, &dynamics->slopes))
        return false;
    for (size_t j = 0; j < dynamics->width; j++)
        gradient[j] = EXPR_ZERO;
    for (size_t e = 0; e < dynamics->slopes.count; e++) {
        const JacobianEntry at = dynamics->slopes.entries[e];
        gradient[at.column] = expr_add_dot(system->graph, gradient[at.column], &weights[at.row],
                                           &dynamics->slopes.values[e], 1);
        dynamics->first_slope[at.row + 1]++;
    }
    for (size_t i = 0; i < dynamics->at.count; i++)
        dynamics->first_slope[i + 1] += dynamics->first_slope[i];
    return differentiate(dynamics, gradient, dynamics->width, true, &dynamics->curvatures);
}

static size_t result_count(const Dynamics *dynamics, DerivativeOrder order)
{
    const size_t counts[] = {dynamics->at.count, dynamics->slopes.count, dynamics->curvatures.count,
                             dynamics->curvatures.count};
    return counts[order];
}

/* NULL without memory. */
static const Expr *find_cost_curvatures(Dynamics *dynamics)
{
    Arena *arena = &dynamics->equations.arena;
    System *system = dynamics->equations.system;
    const Expr *weights = system->arguments + system->at.extras + 1;
    Expr *kept = ARENA_NEW(arena, Expr, dynamics->at.count);
    Expr *curvatures = ARENA_NEW(arena, Expr, dynamics->curvatures.count);
    if (arena->failed)
        return NULL;
    for (size_t k = 0; k < dynamics->at.count; k++)
        kept[k] = k == dynamics->at.cost ? weights[k] : EXPR_ZERO;
    expr_substitute(system->graph, dynamics->curvatures.values, dynamics->curvatures.count, weights,
                    kept, dynamics->at.count, curvatures);
    return curvatures;
}

static bool build_kernels(Dynamics *dynamics, const Model *model, const Expr *functions, Expr cost,
                          Error *error)
{
    Equations *equations = &dynamics->equations;
    const System *system = equations->system;
    const Expr *results[] = {functions, dynamics->slopes.values, dynamics->curvatures.values,
                             find_cost_curvatures(dynamics)};
    if (!results[ORDER_COST_CURVATURES])
        return error_no_memory(error);
    if (!graph_check(system->graph, error))
        return false;
    for (DerivativeOrder order = 0; order < ORDER_COUNT; order++) {
        const KernelSpec spec = system_spec(system, results[order], result_count(dynamics, order));
        if (!(dynamics->kernels[order] = lane_kernel_build(&spec, error)))
            return false;
    }
    dynamics->rates = equations_kernel(equations, system->rates, system->size, error);
    dynamics->flows = equations_kernel(equations, (Expr[]){system->power, cost}, FLOW_COUNT, error);
    dynamics->columns =
        equations_kernel(equations, system->columns, columns_of(model).count, error);
    return dynamics->rates && dynamics->flows && dynamics->columns;
}

bool dynamics_build(Dynamics *dynamics, const Setup *setup, const DynamicsSpec *spec, Error *error)
{
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count + spec->stretches;
    const size_t constraints = size + 1 + spec->output_count;
    *dynamics = (Dynamics){
        .model_size = description->variable_count,
        .state_size = size,
        .width = size + spec->actuator_count,
        .departure = spec->departure,
        .at = {size, size + 1, constraints, constraints + 2 * description->constraint_count}};
    const SystemOptions options = {.omit_contacts_and_friction = true,
                                   .inputs = INPUTS_FREE,
                                   .actuators = spec->actuators,
                                   .actuator_count = spec->actuator_count,
                                   .near = spec->start,
                                   .extra_count = 1 + dynamics->at.count};
    Expr cost;
    if (!equations_build(&dynamics->equations, setup, &options, error) ||
        !read_cost(dynamics->equations.system, spec, &cost, error))
        return false;
    Expr *functions = ARENA_NEW(&dynamics->equations.arena, Expr, dynamics->at.count);
    if (!functions)
        return error_no_memory(error);
    return gather_functions(dynamics, setup, spec, cost, functions, error) &&
           (find_derivatives(dynamics, functions) || error_no_memory(error)) &&
           build_kernels(dynamics, setup->model, functions, cost, error);
}

void dynamics_free(Dynamics *dynamics)
{
    for (DerivativeOrder order = 0; order < ORDER_COUNT; order++)
        lane_kernel_destroy(dynamics->kernels[order]);
    equations_free(&dynamics->equations);
}

bool evaluator_create(Evaluator *evaluator, const Dynamics *dynamics, Error *error)
{
    *evaluator = (Evaluator){.dynamics = dynamics};
    size_t results = 0;
    for (DerivativeOrder order = 0; order < ORDER_COUNT; order++) {
        if (result_count(dynamics, order) > results)
            results = result_count(dynamics, order);
        evaluator->registers[order] = lane_kernel_create_registers(dynamics->kernels[order]);
        if (!evaluator->registers[order])
            return error_no_memory(error);
    }
    const size_t count = dynamics->equations.system->at.count + results;
    evaluator->rows = lane_rows_create(count);
    evaluator->pointers = calloc(count, sizeof(LaneRow *));
    if (!evaluator->rows || !evaluator->pointers)
        return error_no_memory(error);
    for (size_t i = 0; i < count; i++)
        evaluator->pointers[i] = &evaluator->rows[i];
    return true;
}

void evaluator_free(Evaluator *evaluator)
{
    for (DerivativeOrder order = 0; order < ORDER_COUNT; order++)
        free(evaluator->registers[order]);
    free(evaluator->rows);
    free((void *)evaluator->pointers);
    *evaluator = (Evaluator){0};
}

/* The strides count groups, each of which is so many doubles. */
INLINED void copy_groups(double *to, size_t to_stride, const double *from, size_t from_stride,
                         size_t count, size_t group)
{
    for (size_t k = 0; k < count; k++)
        memcpy(to + k * to_stride * group, from + k * from_stride * group, group * sizeof(double));
}

/* Each number is a group of doubles, which take neighbouring lanes. */
INLINED void run_in_groups(Evaluator *evaluator, DerivativeOrder order, size_t count, size_t group,
                           const double *times, const double *points, const double *weights,
                           double *results)
{
    const Dynamics *dynamics = evaluator->dynamics;
    const PointLayout *at = &dynamics->equations.system->at;
    const size_t width = dynamics->width, functions = dynamics->at.count;
    const size_t stride = result_count(dynamics, order), most = LANE_COUNT / group;
    LaneRow *rows = evaluator->rows;
    for (size_t first = 0; first < count; first += most) {
        const size_t taken = count - first < most ? count - first : most;
        copy_groups(rows->lane, 1, times + first * group, 1, taken, group);
        for (size_t j = 0; j < width; j++)
            copy_groups(rows[argument_of(dynamics, j)].lane, 1,
                        points + (first * width + j) * group, width, taken, group);
        for (size_t i = 0; weights && i < functions; i++)
            copy_groups(rows[at->extras + 1 + i].lane, 1, weights + (first * functions + i) * group,
                        functions, taken, group);
        lane_kernel_run_first(dynamics->kernels[order], evaluator->registers[order],
                              evaluator->pointers, evaluator->pointers + at->count, taken * group);
        for (size_t i = 0; i < stride; i++)
            copy_groups(results + (first * stride + i) * group, stride, rows[at->count + i].lane, 1,
                        taken, group);
    }
}

void evaluator_run(Evaluator *evaluator, DerivativeOrder order, size_t count, const double *times,
                   const double *points, const double *weights, double *results)
{
    run_in_groups(evaluator, order, count, 1, times, points, weights, results);
}

void evaluator_run_quads(Evaluator *evaluator, DerivativeOrder order, size_t count,
                         const Quad *times, const Quad *points, const Quad *weights, Quad *results)
{
    run_in_groups(evaluator, order, count, PARTS, (const double *)times, (const double *)points,
                  (const double *)weights, (double *)results);
}

double dynamics_stretch(const Dynamics *dynamics, const double *point)
{
    return stretches(dynamics) ? point[dynamics->model_size] : 1;
}

static double seconds_at(const Dynamics *dynamics, double time, const double *point)
{
    return dynamics->departure + time * dynamics_stretch(dynamics, point);
}

static void run_at(Dynamics *dynamics, Kernel *kernel, double time, const double *point,
                   double *results)
{
    equations_run(&dynamics->equations, kernel, seconds_at(dynamics, time, point), point,
                  point + dynamics->state_size, results);
}

void dynamics_rates(Dynamics *dynamics, double time, const double *point, double *rates)
{
    run_at(dynamics, dynamics->rates, time, point, rates);
    for (size_t i = 0; i < dynamics->state_size; i++)
        rates[i] = i < dynamics->model_size ? rates[i] * dynamics_stretch(dynamics, point) : 0;
}

void dynamics_step(Dynamics *dynamics, double time, double step, const double *const points[3],
                   double *state)
{
    const size_t size = dynamics->state_size;
    const double *const actuators[] = {points[0] + size, points[1] + size, points[2] + size};
    equations_step(&dynamics->equations, dynamics->rates, seconds_at(dynamics, time, state),
                   step * dynamics_stretch(dynamics, state), actuators, state);
}

void dynamics_flows(Dynamics *dynamics, double time, const double *point, double *flows)
{
    run_at(dynamics, dynamics->flows, time, point, flows);
    for (size_t k = 0; k < FLOW_COUNT; k++)
        flows[k] *= dynamics_stretch(dynamics, point);
}

void dynamics_row(Dynamics *dynamics, double time, const double *point, double work, double *row)
{
    dynamics->equations.point[dynamics->equations.system->at.work] = work;
    run_at(dynamics, dynamics->columns, time, point, row);
}
