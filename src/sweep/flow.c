#include "sweep/flow.h"

#include <string.h>

#include "base/number.h"
#include "event/branches.h"
#include "expr/calculus.h"
#include "expr/walk.h"
#include "ode/accuracy.h"
#include "ode/auto_method.h"

/* Those that are swept, and then any that is given by a formula, since it may follow them. */
static void choose_free_parameters(const Grid *grid, const Setup *setup, bool *is_free)
{
    const Description *description = &setup->model->description;
    bool any_swept = false;
    for (size_t i = 0; i < grid->axis_count; i++)
        if (grid->axes[i].setting < description->parameter_count)
            any_swept = is_free[grid->axes[i].setting] = true;
    for (size_t i = 0; any_swept && i < description->parameter_count; i++) {
        double value;
        is_free[i] |= setup->texts[i] ? !number_parse(setup->texts[i], &value)
                                      : !expr_is_constant(description->graph,
                                                          description->parameters[i].value, NULL);
    }
}

static bool has_friction(System *system, const Description *description)
{
    for (size_t i = 0; i < description->friction_count; i++) {
        Friction lowered = description->frictions[i];
        lowered.static_coefficient = system_lower(system, lowered.static_coefficient);
        lowered.sliding_coefficient = system_lower(system, lowered.sliding_coefficient);
        if (friction_is_on(system->graph, &lowered, NULL))
            return true;
    }
    return false;
}

/* Ends the walk at an operation that can hold a value constant for a while. */
static uint32_t stop_at_plateau(void *context, Expr expr, const uint32_t *operands)
{
    (void)operands;
    const Op op = graph_node(context, expr).op;
    return op_traits[op].piecewise == PIECEWISE_SMOOTH || op == OP_ABS;
}

/* A difference would miss a condition that holds with a margin of exactly 0, as floor(t) >= 2. */
static uint32_t margin_of_leaf(void *context, Expr condition)
{
    Graph *graph = context;
    Node node = graph_node(graph, condition);
    if (node.op == OP_AND || node.op == OP_OR)
        return 0;
    if (node.op == OP_LESS ||
        (node.op == OP_LESS_EQUAL &&
         expr_walk(graph, node.operand, 2, &(Visitor){stop_at_plateau, NULL, graph}, NULL)))
        return expr_sub(graph, node.operand[1], node.operand[0]);
    Expr half = expr_constant(graph, 0.5);
    return expr_if(graph, condition, half, expr_neg(graph, half));
}

static uint32_t margin_of_junction(void *context, Expr condition, const uint32_t *margins)
{
    Graph *graph = context;
    Op op = graph_node(graph, condition).op == OP_AND ? OP_MIN : OP_MAX;
    return expr_binary(graph, op, margins[0], margins[1]);
}

static bool parse_watches(Flow *flow, const SweepSpec *spec, Error *error)
{
    Graph *graph = flow->system->graph;
    if ((spec->until && !system_parse(flow->system, spec->until, &flow->until, error)) ||
        (spec->section && !system_parse(flow->system, spec->section, &flow->section, error)))
        return false;
    ExprMap margins = {0};
    expr_rewrite(graph, &flow->until, 1, &(Visitor){margin_of_junction, margin_of_leaf, graph},
                 &margins, &flow->margin);
    expr_map_free(&margins);
    return true;
}

static void choose_columns(Flow *flow, const SweepSpec *spec)
{
    const Expr *all = flow->system->columns;
    for (size_t i = 0; i < flow->column_count; i++)
        flow->columns[i] = i ? EXPR_ZERO : all[i];
    for (size_t i = 0; i < spec->column_count; i++)
        flow->columns[spec->columns[i]] = all[spec->columns[i]];
    for (size_t i = 0; i < spec->statistic_count; i++)
        flow->columns[spec->statistics[i].column] = all[spec->statistics[i].column];
}

static bool reads_work(const Flow *flow)
{
    const Graph *graph = flow->system->graph;
    unsigned kinds = (flow->until ? expr_symbol_kinds(graph, flow->until) : 0) |
                     (flow->section ? expr_symbol_kinds(graph, flow->section) : 0);
    for (size_t i = 0; i < flow->column_count; i++)
        kinds |= expr_symbol_kinds(graph, flow->columns[i]);
    return kinds & 1u << SYMBOL_MEASURE;
}

static void list_arguments(Flow *flow, const Description *description, bool is_fixed)
{
    const System *system = flow->system;
    flow->size = system->size + (is_fixed ? reads_work(flow) : system->power != EXPR_ZERO);
    flow->argument_count = is_fixed ? 1 + flow->size + flow->parameter_count : system->at.count;
    memcpy(flow->arguments, system->arguments, flow->argument_count * sizeof(Expr));
    if (is_fixed)
        memcpy(flow->arguments + 1 + flow->size, system->arguments + system->at.parameters,
               flow->parameter_count * sizeof(Expr));
    for (size_t i = 0; !is_fixed && i < description->coordinate_count; i++)
        if (description->variables[i].is_angle)
            flow->angles[flow->angle_count++] = i;
}

static void list_equations(Flow *flow)
{
    const System *system = flow->system;
    Graph *graph = system->graph;
    memcpy(flow->rates, system->rates, flow->size * sizeof(Expr));
    Expr least = EXPR_NONE;
    for (size_t i = 0; i < system->pivot_count; i++) {
        const Expr pivot = system->pivots[i];
        double value;
        if (expr_is_constant(graph, pivot, &value) && value > 0)
            continue;
        flow->pivots[flow->pivot_count++] = pivot;
        least = least ? expr_binary(graph, OP_MIN, least, pivot) : pivot;
    }
    flow->rates[flow->size] = least ? least : EXPR_ONE;
}

/* A series keeps to the branch that it starts on, and lanes do not look for the next. */
static bool choose_order(Flow *flow, const Integration *integration, Error *error)
{
    const Problem problem = {.graph = flow->system->graph,
                             .time = flow->arguments[0],
                             .state = flow->arguments + 1,
                             .rates = flow->rates,
                             .size = flow->size,
                             .held = flow->arguments + 1 + flow->size,
                             .held_count = flow->argument_count - 1 - flow->size};
    const Method *method =
        integration->method ? integration->method : method_choose(&problem, error);
    if (method != &method_taylor)
        return method != NULL;
    const KernelSpec rates = {problem.graph, flow->arguments, flow->argument_count, flow->rates,
                              flow->size};
    Branches *timed = NULL, *others = NULL;
    const bool built = branches_build(&timed, &rates, BRANCHES_TIMED, error) &&
                       branches_build(&others, &rates, BRANCHES_OTHERS, error);
    flow->tolerance = integration->tolerance > 0 ? integration->tolerance : method->tolerance;
    flow->order = timed || others ? 0 : taylor_order(flow->tolerance);
    branches_destroy(timed);
    branches_destroy(others);
    return built;
}

static bool may_use_lanes(const SweepSpec *spec, const Setup *setup)
{
    const Description *description = &setup->model->description;
    const Method *method = setup->integration.method;
    if (description->contact_count || spec->program.command || spec->trajectories)
        return false;
    for (size_t i = 0; i < spec->statistic_count; i++)
        if (!statistic_is_total(&spec->statistics[i]))
            return false;
    return !method || method == &method_taylor ||
           (method->tableau && !spec->design && !setup->signal && !description->constraint_count);
}

static bool build_system(Flow *flow, const SweepSpec *spec, const Setup *setup, bool is_fixed,
                         Error *error)
{
    const Description *description = &setup->model->description;
    Arena *arena = &flow->arena;
    bool *is_free = ARENA_NEW(arena, bool, description->parameter_count);
    flow->parameters = ARENA_NEW(arena, size_t, description->parameter_count);
    if (arena->failed)
        return error_no_memory(error);
    choose_free_parameters(&spec->grid, setup, is_free);
    for (size_t i = 0; i < description->parameter_count; i++)
        if (is_free[i])
            flow->parameters[flow->parameter_count++] = i;
    const SystemOptions options = {.omit_contacts_and_friction = true,
                                   .free_parameters = is_free,
                                   .inputs = spec->design ? INPUTS_HELD : INPUTS_AS_SET,
                                   .split_angles = !is_fixed,
                                   .holds_tuning = true,
                                   .holds_readings = !is_fixed,
                                   .follows_signal = true};
    flow->system = system_build(setup, &options, error);
    return flow->system != NULL;
}

bool flow_build(Flow *flow, const SweepSpec *spec, const Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    const Integration *integration = &setup->integration;
    const Tableau *tableau = integration->method ? integration->method->tableau : NULL;
    *flow = (Flow){.column_count = columns_of(setup->model).count,
                   .step = integration->step > 0 ? integration->step : METHOD_DEFAULT_STEP};
    if (!may_use_lanes(spec, setup))
        return true;
    if (!build_system(flow, spec, setup, tableau != NULL, error) ||
        !parse_watches(flow, spec, error))
        return false;
    if (has_friction(flow->system, description) || system_has_discontinuities(flow->system))
        return graph_check(flow->system->graph, error);

    Arena *arena = &flow->arena;
    flow->arguments = ARENA_NEW(arena, Expr, flow->system->at.count);
    flow->rates = ARENA_NEW(arena, Expr, flow->system->size + 2);
    flow->columns = ARENA_NEW(arena, Expr, flow->column_count);
    flow->angles = ARENA_NEW(arena, size_t, description->coordinate_count);
    flow->pivots = ARENA_NEW(arena, Expr, flow->system->pivot_count);
    if (arena->failed)
        return error_no_memory(error);
    choose_columns(flow, spec);
    list_arguments(flow, description, tableau != NULL);
    list_equations(flow);
    flow->tableau = tableau;
    return graph_check(flow->system->graph, error) &&
           (tableau || choose_order(flow, integration, error));
}

void flow_free(Flow *flow)
{
    system_destroy(flow->system);
    arena_free(&flow->arena);
}

bool flow_screen(const Flow *flow, const Ball *balls, Expr sense, Expr *no_event)
{
    Graph *graph = flow->system->graph;
    const Expr watches[] = {flow->until, flow->section};
    Enclosure found[2];
    if (!enclose_expressions(graph, flow->arguments, balls, flow->argument_count, watches, 2,
                             found))
        return false;
    *no_event = *no_event ? *no_event : EXPR_ONE;
    if (flow->until)
        *no_event = expr_binary(graph, OP_AND, *no_event, found[0].is_zero);
    if (flow->section) {
        const Expr most =
            expr_add_product(graph, found[1].ball.radius, sense, found[1].ball.centre);
        *no_event =
            expr_binary(graph, OP_AND, *no_event, expr_binary(graph, OP_LESS, most, EXPR_ZERO));
    }
    return true;
}

Expr flow_slope(const Flow *flow, Expr expr)
{
    Graph *graph = flow->system->graph;
    Expr along;
    expr_differentiate_along(graph, &expr, 1, flow->arguments + 1, flow->rates, flow->size, &along);
    return expr_add(graph, along, expr_differentiate(graph, expr, flow->arguments[0]));
}
