#include "sweep/flow.h"

#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "expr/walk.h"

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

static void list_equations(Flow *flow, const bool *is_free, size_t parameter_count)
{
    const System *system = flow->system;
    Graph *graph = system->graph;
    const PointLayout *at = &system->at;
    flow->size = system->size + reads_work(flow);
    for (size_t i = 0; i < parameter_count; i++)
        if (is_free[i])
            flow->parameters[flow->parameter_count++] = i;
    flow->argument_count = 1 + flow->size + flow->parameter_count;
    memcpy(flow->rates, system->rates, flow->size * sizeof(Expr));
    memcpy(flow->arguments, system->arguments, (1 + flow->size) * sizeof(Expr));
    memcpy(flow->arguments + 1 + flow->size, system->arguments + at->parameters,
           flow->parameter_count * sizeof(Expr));
    Expr least = EXPR_NONE;
    for (size_t i = 0; i < system->pivot_count; i++) {
        double value;
        if (!expr_is_constant(graph, system->pivots[i], &value) || !(value > 0))
            least =
                least ? expr_binary(graph, OP_MIN, least, system->pivots[i]) : system->pivots[i];
    }
    flow->rates[flow->size] = least ? least : EXPR_ONE;
}

bool flow_build(Flow *flow, const SweepSpec *spec, const Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    const Tableau *tableau = setup->integration.method ? setup->integration.method->tableau : NULL;
    const size_t parameters = description->parameter_count, size = description->variable_count + 1;
    *flow = (Flow){.column_count = columns_of(setup->model).count};
    if (!tableau || spec->design || setup->signal || description->contact_count ||
        description->constraint_count)
        return true;

    Arena *arena = &flow->arena;
    bool *is_free = ARENA_NEW(arena, bool, parameters);
    flow->parameters = ARENA_NEW(arena, size_t, parameters);
    flow->arguments = ARENA_NEW(arena, Expr, 1 + size + parameters);
    flow->rates = ARENA_NEW(arena, Expr, size + 1);
    flow->columns = ARENA_NEW(arena, Expr, flow->column_count);
    if (arena->failed)
        return error_no_memory(error);
    choose_free_parameters(&spec->grid, setup, is_free);
    flow->system = system_build(
        setup, &(SystemOptions){.omit_contacts_and_friction = true, .free_parameters = is_free},
        error);
    if (!flow->system || !parse_watches(flow, spec, error))
        return false;
    choose_columns(flow, spec);
    list_equations(flow, is_free, parameters);
    flow->step = setup->integration.step > 0 ? setup->integration.step : METHOD_DEFAULT_STEP;
    flow->tableau =
        has_friction(flow->system, description) || system_has_discontinuities(flow->system)
            ? NULL
            : tableau;
    return graph_check(flow->system->graph, error);
}

void flow_free(Flow *flow)
{
    system_destroy(flow->system);
    arena_free(&flow->arena);
}

Expr flow_slope(const Flow *flow, Expr expr)
{
    Graph *graph = flow->system->graph;
    Expr along;
    expr_differentiate_along(graph, &expr, 1, flow->arguments + 1, flow->rates, flow->size, &along);
    return expr_add(graph, along, expr_differentiate(graph, expr, flow->arguments[0]));
}
