#include "sim/pile_runner.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"

enum { DEGREE = 7, NODES = DEGREE + 1 };

/* The guards are told the mode by flags: 1 for each gap that is free, and then these for each
 * friction. The opposites are given too, since working them out would count as rounding. */
enum {
    FLAG_STUCK,
    FLAG_NOT_STUCK,
    FLAG_DIRECTION,
    FLAG_LOAD_SIGN,
    FLAG_NOT_SLIDING,
    FRICTION_FLAGS
};

static void amend_rates(void *context, const double *point, double *rates)
{
    const PileRunner *runner = context;
    const size_t n = runner->layout.coordinates;
    if (!pile_set_mode(runner->pile, runner->mode)) {
        rates[0] = NAN;
        return;
    }
    const PileMotion motion = pile_solve(runner->pile, point);
    memcpy(rates + n, motion.accelerations, n * sizeof *rates);
    rates[runner->system->size] += motion.power;
}

/* How many of a point's entries come before the held ones, and how many those are. */
static size_t moving_count(const PileRunner *runner)
{
    return runner->system->at.work + 1;
}

static size_t held_count(const PileRunner *runner)
{
    return runner->system->at.count - moving_count(runner);
}

static size_t flag_count(const PileRunner *runner)
{
    return runner->layout.contacts + FRICTION_FLAGS * runner->layout.frictions;
}

static size_t argument_count(const PileRunner *runner)
{
    return runner->system->at.count + runner->sampled + flag_count(runner);
}

/* The value times a flag of 1 or -1. A flag of 0 comes with 1 for `is_off`, and gives that. */
static Expr flagged(Graph *graph, Expr flag, Expr is_off, Expr value)
{
    return expr_add(graph, expr_mul(graph, flag, value), is_off);
}

/* As guard_stuck and guard_sliding, for all the friction's states at once. */
static void guard_friction(const PileRunner *runner, const Description *description, Graph *graph,
                           size_t index, const Expr *flags, Expr *guards)
{
    const TermLayout *layout = &runner->layout;
    const Expr *terms = runner->system->terms, *loads = terms + layout->load;
    const ConstraintRow row = row_of_kind(description, ROW_FRICTION, index);
    const Expr push = terms[layout->force + row.coordinate];
    Expr limit = EXPR_ZERO;
    for (size_t j = 0; j < layout->frictions; j++)
        if (description->frictions[j].coordinate == row.coordinate)
            limit = expr_add(graph, limit,
                             expr_mul(graph, expr_unary(graph, OP_ABS, loads[j]),
                                      terms[layout->static_coefficient + j]));
    guards[row_guard(&row, GUARD_FORWARDS)] =
        flagged(graph, flags[FLAG_STUCK], flags[FLAG_NOT_STUCK], expr_sub(graph, limit, push));
    guards[row_guard(&row, GUARD_BACKWARDS)] =
        flagged(graph, flags[FLAG_STUCK], flags[FLAG_NOT_STUCK], expr_add(graph, limit, push));
    guards[row_guard(&row, GUARD_SPEED)] = flagged(
        graph, flags[FLAG_DIRECTION], flags[FLAG_NOT_SLIDING], terms[layout->rate + row.number]);
    guards[row_guard(&row, GUARD_LOAD)] =
        flagged(graph, flags[FLAG_LOAD_SIGN], flags[FLAG_NOT_SLIDING], loads[index]);
    guards[row_guard(&row, GUARD_SOLVABLE)] = guards[row_guard(&row, GUARD_UNIQUE)] = EXPR_ONE;
}

static bool build_guards(PileRunner *runner, const Model *model, Error *error)
{
    const System *system = runner->system;
    const TermLayout *layout = &runner->layout;
    const size_t moving = moving_count(runner), added = runner->sampled + flag_count(runner);
    Expr *arguments = ARENA_NEW(&runner->arena, Expr, argument_count(runner));
    Expr *sampled = ARENA_NEW(&runner->arena, Expr, added);
    Expr *guards = ARENA_NEW(&runner->arena, Expr, layout->guards);
    if (runner->arena.failed)
        return error_no_memory(error);
    Graph *graph = graph_fork(system->graph);
    if (!graph)
        return error_no_memory(error);
    const Expr *is_free = sampled + runner->sampled;
    for (size_t i = 0; i < added; i++)
        sampled[i] = expr_symbol(graph, SYMBOL_AUXILIARY, i);
    memcpy(arguments, system->arguments, moving * sizeof(Expr));
    memcpy(arguments + moving, sampled, runner->sampled * sizeof(Expr));
    memcpy(arguments + moving + runner->sampled, system->arguments + moving,
           held_count(runner) * sizeof(Expr));
    memcpy(arguments + system->at.count + runner->sampled, is_free,
           flag_count(runner) * sizeof(Expr));
    for (size_t i = 0; i < layout->contacts; i++)
        guards[i] = expr_add(graph, expr_mul(graph, is_free[i], system->terms[layout->gap + i]),
                             sampled[i]);
    for (size_t i = 0; i < layout->slips; i++) {
        const ConstraintRow row = row_of_kind(&model->description, ROW_SLIP, i);
        const bool is_rough = system->terms[layout->static_slip + i] != EXPR_ZERO;
        const Expr *own = sampled + layout->contacts + 2 * i;
        guards[row_guard(&row, GUARD_CONE)] = is_rough ? own[0] : EXPR_ONE;
        guards[row_guard(&row, GUARD_SLIP)] = is_rough ? own[1] : EXPR_ONE;
        guards[row_guard(&row, GUARD_JAM)] = EXPR_ONE;
    }
    for (size_t j = 0; j < layout->frictions; j++)
        guard_friction(runner, &model->description, graph, j,
                       is_free + layout->contacts + j * FRICTION_FLAGS, guards);
    const KernelSpec spec = {graph, arguments, argument_count(runner), guards, layout->guards};
    runner->guards = event_functions_create(&spec, error);
    graph_destroy(graph);
    if (runner->guards)
        event_functions_screen(runner->guards);
    return runner->guards != NULL;
}

static bool prepare(PileRunner *runner, const Model *model, const Problem *problem,
                    const StepperOptions *options, Error *error)
{
    Arena *arena = &runner->arena;
    runner->sampled = runner->layout.contacts + 2 * runner->layout.slips;
    runner->arguments = ARENA_NEW(arena, double, argument_count(runner));
    runner->point = ARENA_NEW(arena, double, runner->system->at.count);
    runner->coefficients = ARENA_NEW(arena, double, (NODES * argument_count(runner)));
    runner->held = ARENA_NEW(arena, double, held_count(runner) + flag_count(runner));
    if (arena->failed)
        return error_no_memory(error);
    Problem amended = *problem;
    amended.amendment = (KernelAmendment){amend_rates, runner};
    return build_guards(runner, model, error) &&
           (runner->stepper = stepper_create(&amended, options, error)) != NULL;
}

PileRunner *pile_runner_create(Pile *pile, const Model *model, const System *system,
                               const Problem *problem, const StepperOptions *options, Error *error)
{
    PileRunner *runner = calloc(1, sizeof *runner);
    if (runner)
        *runner = (PileRunner){.pile = pile, .system = system, .layout = terms_layout(model)};
    if (runner ? prepare(runner, model, problem, options, error) : error_no_memory(error))
        return runner;
    pile_runner_destroy(runner);
    return NULL;
}

void pile_runner_destroy(PileRunner *runner)
{
    if (!runner)
        return;
    readout_destroy(runner->outputs);
    stepper_destroy(runner->stepper);
    event_functions_destroy(runner->guards);
    arena_free(&runner->arena);
    free(runner);
}

void pile_runner_enter(PileRunner *runner, const Mode *mode)
{
    runner->mode = mode;
    runner->step = (EventStep){0};
}

static void sample(const PileRunner *runner, const double *point, double *values)
{
    if (runner->sampled && pile_set_mode(runner->pile, runner->mode))
        pile_guards(runner->pile, point, values);
}

static void fill_held(const PileRunner *runner, const double *own, double *held)
{
    memcpy(held, own, held_count(runner) * sizeof *held);
    const TermLayout *layout = &runner->layout;
    double *flags = held + held_count(runner);
    for (size_t i = 0; i < layout->contacts; i++)
        *flags++ = runner->mode[i].state == ROW_FREE;
    for (size_t i = layout->multipliers; i < layout->rows; i++, flags += FRICTION_FLAGS) {
        const Mode mode = runner->mode[i];
        flags[FLAG_STUCK] = mode_holds(mode);
        flags[FLAG_NOT_STUCK] = !mode_holds(mode);
        flags[FLAG_DIRECTION] = mode_direction(mode);
        flags[FLAG_LOAD_SIGN] = mode_slides(mode) ? mode.load_sign : 0;
        flags[FLAG_NOT_SLIDING] = !mode_slides(mode);
    }
}

const EventValue *pile_runner_guard_values(PileRunner *runner, const double *point)
{
    const size_t moving = moving_count(runner);
    memcpy(runner->arguments, point, moving * sizeof *point);
    sample(runner, point, runner->arguments + moving);
    fill_held(runner, point + moving, runner->arguments + moving + runner->sampled);
    return event_values(runner->guards, runner->arguments);
}

/* Turns values at the nodes into coefficients, by Newton's divided differences (Bjorck and
 * Pereyra).
 */
static void interpolate(const double nodes[NODES], double *entries, size_t stride)
{
    size_t same = 1;
    while (same < NODES && entries[same * stride] == entries[0])
        same++;
    if (same == NODES) {
        for (size_t k = 1; k < NODES; k++)
            entries[k * stride] = 0;
        return;
    }
    double values[NODES];
    for (size_t k = 0; k < NODES; k++)
        values[k] = entries[k * stride];
    for (size_t level = 1; level < NODES; level++)
        for (size_t k = DEGREE; k >= level; k--)
            values[k] = (values[k] - values[k - 1]) / (nodes[k] - nodes[k - level]);
    for (size_t level = DEGREE; level-- > 0;)
        for (size_t k = level; k < DEGREE; k++)
            values[k] -= nodes[level] * values[k + 1];
    for (size_t k = 0; k < NODES; k++)
        entries[k * stride] = values[k];
}

EventStep pile_runner_guard_step(PileRunner *runner)
{
    const EventStep own = stepper_dense_output(runner->stepper);
    if (runner->step.coefficients && runner->step.start == own.start && runner->step.end == own.end)
        return runner->step;
    const size_t size = own.size + runner->sampled;
    double nodes[NODES], *point = runner->point;
    memcpy(point + moving_count(runner), own.held, held_count(runner) * sizeof *point);
    for (size_t k = 0; k < NODES; k++) {
        nodes[k] = (1 - cos(NUMBER_PI * (double)k / DEGREE)) / 2;
        point[0] = event_step_time(&own, nodes[k]);
        event_step_state(&own, nodes[k], point + 1);
        sample(runner, point, runner->coefficients + k * size + own.size);
    }
    for (size_t k = 0; k < NODES; k++)
        for (size_t i = 0; i < own.size; i++)
            runner->coefficients[k * size + i] =
                k <= own.degree ? own.coefficients[k * own.size + i] : 0;
    for (size_t i = own.size; i < size; i++)
        interpolate(nodes, runner->coefficients + i, size);
    fill_held(runner, own.held, runner->held);
    runner->step =
        (EventStep){runner->coefficients, DEGREE, size, runner->held, own.start, own.end, NULL};
    return runner->step;
}

static bool build_outputs(PileRunner *runner, const Model *model, Error *error)
{
    const Description *description = &model->description;
    const size_t n = runner->layout.coordinates, contacts = runner->layout.contacts;
    const size_t count = n + runner->layout.multipliers;
    Expr *symbols = ARENA_NEW(&runner->arena, Expr, 2 * count + description->output_count);
    Graph *graph = symbols ? graph_fork(model->graph) : NULL;
    if (!graph)
        return error_no_memory(error);
    Expr *extras = symbols + count, *outputs = extras + count;
    for (size_t i = 0; i < count; i++) {
        symbols[i] = i < n ? expr_symbol(graph, SYMBOL_ACCELERATION, i)
                     : i < n + contacts
                         ? expr_symbol(graph, SYMBOL_CONTACT_FORCE, i - n)
                         : expr_symbol(graph, SYMBOL_TANGENTIAL_FORCE, 2 * (i - n - contacts));
        extras[i] = expr_symbol(graph, SYMBOL_AUXILIARY, i);
    }
    for (size_t i = 0; i < description->output_count; i++)
        outputs[i] = description->outputs[i].value;
    expr_substitute(graph, outputs, description->output_count, symbols, extras, count, outputs);
    runner->outputs =
        readout_create(model, graph, outputs, description->output_count, count, error);
    graph_destroy(graph);
    return runner->outputs != NULL;
}

bool pile_runner_amend_columns(PileRunner *runner, const Setup *setup, const Mode *mode,
                               const double *point, double *columns, Error *error)
{
    const Description *description = &setup->model->description;
    const Columns at = columns_of(setup->model);
    const size_t n = runner->layout.coordinates,
                 force_bytes = runner->layout.multipliers * sizeof(double);
    if (!runner->outputs && !build_outputs(runner, setup->model, error))
        return false;
    if (!pile_set_mode(runner->pile, mode))
        return error_no_memory(error);
    const PileMotion motion = pile_solve(runner->pile, point);
    Readout *outputs = runner->outputs;
    memcpy(readout_row(outputs), columns, at.count * sizeof(double));
    memcpy(readout_parameters(outputs), setup->parameters,
           description->parameter_count * sizeof(double));
    memcpy(readout_extras(outputs), motion.accelerations, n * sizeof(double));
    memcpy(readout_extras(outputs) + n, motion.forces, force_bytes);
    memcpy(columns + at.outputs, readout_run(outputs), description->output_count * sizeof(double));
    memcpy(columns + at.count + runner->layout.frictions, motion.forces, force_bytes);
    return true;
}
