#include "sim/pile_runner.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"

enum { DEGREE = 7, NODES = DEGREE + 1 };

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

static size_t argument_count(const PileRunner *runner)
{
    return runner->system->at.count + runner->sampled + runner->layout.contacts;
}

static bool build_guards(PileRunner *runner, const Model *model, Error *error)
{
    const System *system = runner->system;
    const TermLayout *layout = &runner->layout;
    const size_t moving = moving_count(runner), added = runner->sampled + layout->contacts;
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
           layout->contacts * sizeof(Expr));
    for (size_t i = 0; i < layout->contacts; i++)
        guards[i] = expr_add(graph, expr_mul(graph, is_free[i], system->terms[layout->gap + i]),
                             sampled[i]);
    for (size_t i = 0; i < layout->slips; i++) {
        const ConstraintRow row = row_of_kind(&model->description, ROW_SLIP, i);
        guards[row_guard(&row, GUARD_CONE)] = sampled[layout->contacts + 2 * i];
        guards[row_guard(&row, GUARD_SLIP)] = sampled[layout->contacts + 2 * i + 1];
        guards[row_guard(&row, GUARD_JAM)] = EXPR_ONE;
    }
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
    runner->samples = ARENA_NEW(arena, double, (NODES * runner->sampled));
    runner->coefficients = ARENA_NEW(arena, double, (NODES * argument_count(runner)));
    runner->held = ARENA_NEW(arena, double, held_count(runner) + runner->layout.contacts);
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
    if (pile_set_mode(runner->pile, runner->mode))
        pile_guards(runner->pile, point, values);
}

static void fill_held(const PileRunner *runner, const double *own, double *held)
{
    memcpy(held, own, held_count(runner) * sizeof *held);
    for (size_t i = 0; i < runner->layout.contacts; i++)
        held[held_count(runner) + i] = runner->mode[i].state == ROW_FREE;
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
static void interpolate(const double nodes[NODES], double values[NODES])
{
    bool constant = true;
    for (size_t k = 1; k < NODES; k++)
        constant &= values[k] == values[0];
    if (constant) {
        memset(values + 1, 0, DEGREE * sizeof *values);
        return;
    }
    for (size_t level = 1; level < NODES; level++)
        for (size_t k = DEGREE; k >= level; k--)
            values[k] = (values[k] - values[k - 1]) / (nodes[k] - nodes[k - level]);
    for (size_t level = DEGREE; level-- > 0;)
        for (size_t k = level; k < DEGREE; k++)
            values[k] -= nodes[level] * values[k + 1];
}

EventStep pile_runner_guard_step(PileRunner *runner)
{
    const EventStep own = stepper_dense_output(runner->stepper);
    if (runner->step.coefficients && runner->step.start == own.start && runner->step.end == own.end)
        return runner->step;
    double nodes[NODES], *point = runner->point;
    memcpy(point + moving_count(runner), own.held, held_count(runner) * sizeof *point);
    for (size_t k = 0; k < NODES; k++) {
        nodes[k] = (1 - cos(NUMBER_PI * (double)k / DEGREE)) / 2;
        point[0] = event_step_time(&own, nodes[k]);
        event_step_state(&own, nodes[k], point + 1);
        sample(runner, point, runner->samples + k * runner->sampled);
    }
    const size_t size = own.size + runner->sampled;
    for (size_t k = 0; k < NODES; k++)
        for (size_t i = 0; i < own.size; i++)
            runner->coefficients[k * size + i] =
                k <= own.degree ? own.coefficients[k * own.size + i] : 0;
    for (size_t i = 0; i < runner->sampled; i++) {
        double values[NODES];
        for (size_t k = 0; k < NODES; k++)
            values[k] = runner->samples[k * runner->sampled + i];
        interpolate(nodes, values);
        for (size_t k = 0; k < NODES; k++)
            runner->coefficients[k * size + own.size + i] = values[k];
    }
    fill_held(runner, own.held, runner->held);
    runner->step =
        (EventStep){runner->coefficients, DEGREE, size, runner->held, own.start, own.end, NULL};
    return runner->step;
}

static bool build_outputs(PileRunner *runner, const Model *model, Error *error)
{
    const Description *description = &model->description;
    const size_t n = runner->layout.coordinates, contacts = runner->layout.contacts;
    const size_t count = n + runner->layout.rows;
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
    const size_t n = runner->layout.coordinates, force_bytes = runner->layout.rows * sizeof(double);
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
    memcpy(columns + at.count, motion.forces, force_bytes);
    return true;
}
