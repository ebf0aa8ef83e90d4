#include "sim/pile_runner.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"

enum { MAX_NODES = 8 /* one more than the degree of dop853's dense output */ };

enum { WIDENING = 32, MAX_WIDENINGS = 2 }; /* see further_margin */
enum { MAX_LEAN_WIDENING = 8192 };         /* see further_lean */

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

/* The switches share the pile, and leave it in other modes. */
static bool set_mode(PileRunner *runner)
{
    if (runner->mode_stamp && runner->mode_stamp == pile_mode_stamp(runner->pile))
        return true;
    runner->mode_stamp =
        pile_set_mode(runner->pile, runner->mode) ? pile_mode_stamp(runner->pile) : 0;
    return runner->mode_stamp != 0;
}

static void amend_rates(void *context, const double *point, double *rates)
{
    PileRunner *runner = context;
    const size_t n = runner->layout.coordinates;
    if (!set_mode(runner)) {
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
        runner->cone_guards[i] = row_guard(&row, GUARD_CONE);
        guards[row_guard(&row, GUARD_CONE)] = is_rough ? own[0] : EXPR_ONE;
        guards[row_guard(&row, GUARD_SLIP)] = is_rough ? own[1] : EXPR_ONE;
        guards[row_guard(&row, GUARD_JAM)] = EXPR_ONE;
    }
    for (size_t j = 0; j < layout->frictions; j++)
        guard_friction(runner, &model->description, graph, j,
                       is_free + layout->contacts + j * FRICTION_FLAGS, guards);
    KernelSpec spec = {graph, arguments, argument_count(runner), guards, layout->guards};
    runner->guards = event_functions_create(&spec, error);
    if (layout->contacts) {
        spec.results = system->terms + layout->gap;
        spec.result_count = layout->contacts;
    }
    runner->screen = runner->guards ? event_functions_create(&spec, error) : NULL;
    graph_destroy(graph);
    return runner->screen && event_functions_add_screen(runner->screen, error);
}

static bool prepare(PileRunner *runner, const Model *model, const Problem *problem,
                    const StepperOptions *options, Error *error)
{
    Arena *arena = &runner->arena;
    runner->sampled = runner->layout.contacts + 2 * runner->layout.slips;
    runner->cone_guards = ARENA_NEW(arena, size_t, runner->layout.contacts);
    runner->point = ARENA_NEW(arena, double, runner->system->at.count);
    runner->coefficients = ARENA_NEW(arena, double, (MAX_NODES * argument_count(runner)));
    runner->selection = ARENA_NEW(arena, size_t, runner->layout.guards);
    runner->held = ARENA_NEW(arena, double, held_count(runner) + flag_count(runner));
    if (arena->failed)
        return error_no_memory(error);
    Problem amended = *problem;
    amended.amendment = (KernelAmendment){amend_rates, runner};
    amended.starts_short = true;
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
    event_functions_destroy(runner->screen);
    arena_free(&runner->arena);
    free(runner);
}

void pile_runner_enter(PileRunner *runner, const Mode *mode)
{
    runner->mode = mode;
    runner->mode_stamp = 0;
    runner->step = (EventStep){0};
}

static void fill_held(const PileRunner *runner, const double *own)
{
    double *held = memcpy(runner->held, own, held_count(runner) * sizeof *held);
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

/* Turns values at the nodes into coefficients, by Newton's divided differences (Bjorck and
 * Pereyra). */
static void interpolate(const double *nodes, size_t degree, double *entries, size_t stride)
{
    double values[MAX_NODES];
    for (size_t k = 0; k <= degree; k++)
        values[k] = entries[k * stride];
    for (size_t level = 1; level <= degree; level++)
        for (size_t k = degree; k >= level; k--)
            values[k] = (values[k] - values[k - 1]) / (nodes[k] - nodes[k - level]);
    for (size_t level = degree; level-- > 0;)
        for (size_t k = level; k < degree; k++)
            values[k] -= nodes[level] * values[k + 1];
    for (size_t k = 0; k <= degree; k++)
        entries[k * stride] = values[k];
}

/* Up to degree 7 the Lebesgue constant of Chebyshev's points is below 3, so the polynomial stays
 * above its least value at them less the spread of those values. */
static bool may_fall(const double *entries, size_t degree, size_t stride)
{
    double least = entries[0], most = least, sum = least;
    for (size_t k = 1; k <= degree; k++) {
        const double value = entries[k * stride];
        least = value < least ? value : least;
        most = value > most ? value : most;
        sum += value;
    }
    return isnan(sum) || !(least > most - least);
}

static void screen(PileRunner *runner, const EventStep *step)
{
    const size_t count = event_screen(runner->screen, step, runner->selection);
    runner->near_count = 0;
    for (const size_t *i = runner->selection; i < runner->selection + count; i++)
        if (*i >= runner->layout.contacts || runner->mode[*i].state == ROW_FREE)
            runner->selection[runner->near_count++] = *i;
}

/* The end comes first, since the pile still has its solution there. Returns the forces' margin at
 * the start. */
static double sample(const PileRunner *runner, const EventStep *own, const double *nodes,
                     size_t stride)
{
    double *point = runner->point, margin = 0;
    memcpy(point + moving_count(runner), own->held, held_count(runner) * sizeof *point);
    for (size_t k = own->degree + 1; k-- > 0;) {
        point[0] = event_step_time(own, nodes[k]);
        if (k == 0 || k == own->degree)
            memcpy(point + 1, k ? own->end_state : own->coefficients, own->size * sizeof *point);
        else
            event_step_state(own, nodes[k], point + 1);
        margin = pile_guards(runner->pile, point, runner->selection, runner->near_count,
                             runner->coefficients + k * stride + own->size);
    }
    return margin;
}

/* The choice of mode resolves forces less finely than a guard does. So a force that starts a step
 * with its margin spent has been let stand, and is given a wider one, or the mode would end at once
 * and be chosen again for ever. */
static double further_margin(double start, double margin)
{
    double further = 0;
    for (int i = 0; i < MAX_WIDENINGS && start + further < margin / 2; i++)
        further = WIDENING * fmax(further, margin);
    return further;
}

/* A row that leans may be all but independent, and then has a slight rate that no switch can take
 * out. Once that has spent its margin it may double in each step, up to a limit, for like reason.
 */
static double further_lean(double start, double floor)
{
    if (start > floor / MAX_LEAN_WIDENING)
        return 0;
    return fmin(2 * fmax(floor, -start), MAX_LEAN_WIDENING * floor);
}

static int compare_indices(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

/* Adds to the selection the sampled guards that may fall, and returns its new length. */
static size_t follow_samples(const PileRunner *runner, const EventStep *own, size_t stride)
{
    const TermLayout *layout = &runner->layout;
    const size_t degree = own->degree;
    double nodes[MAX_NODES] = {0}, *sampled = runner->coefficients + own->size;
    for (size_t k = 1; k <= degree; k++)
        nodes[k] = (1 - cos(NUMBER_PI * (double)k / (double)degree)) / 2;
    const double margin = sample(runner, own, nodes, stride);
    size_t count = runner->near_count, loaded_count;
    for (size_t i = 0; i < count; i++)
        interpolate(nodes, degree, sampled + runner->selection[i], stride);
    const size_t *loaded = pile_loaded(runner->pile, &loaded_count);
    for (const size_t *contact = loaded; contact < loaded + loaded_count; contact++) {
        const size_t slip = layout->contacts + 2 * *contact, cone = runner->cone_guards[*contact];
        const size_t places[] = {*contact, slip, slip + 1},
                     guards[] = {*contact, cone, cone + GUARD_SLIP - GUARD_CONE};
        for (size_t k = 0; k < (layout->slips ? 3U : 1U); k++) {
            double *entries = sampled + places[k];
            if (!may_fall(entries, degree, stride))
                continue;
            interpolate(nodes, degree, entries, stride);
            const size_t row = k ? layout_slip_row(layout, *contact) : *contact;
            if (mode_holds(runner->mode[row]))
                entries[0] += further_margin(entries[0], margin);
            else if (runner->mode[row].state == ROW_LEANS)
                entries[0] += further_lean(entries[0], pile_lean_floor(runner->pile, row));
            runner->selection[count++] = guards[k];
        }
    }
    qsort(runner->selection, count, sizeof *runner->selection, compare_indices);
    return count;
}

/* Makes the step that the guards read from the stepper's, and selects those that may fall in it. */
static EventStep guard(PileRunner *runner, const EventStep *own)
{
    const size_t size = own->size + runner->sampled;
    for (size_t k = 0; k <= own->degree; k++)
        memcpy(runner->coefficients + k * size, own->coefficients + k * own->size,
               own->size * sizeof(double));
    fill_held(runner, own->held);
    const EventStep step = {runner->coefficients, own->degree, size, runner->held,
                            own->start,           own->end,    NULL};
    screen(runner, &step);
    const bool is_sampled = runner->sampled && set_mode(runner);
    event_functions_select(runner->guards, runner->selection,
                           is_sampled ? follow_samples(runner, own, size) : runner->near_count);
    return step;
}

const EventValue *pile_runner_guard_values(PileRunner *runner, const double *point)
{
    const size_t moving = moving_count(runner);
    const EventStep still = {point + 1, 0,        moving - 1, point + moving,
                             point[0],  point[0], point + 1};
    const EventStep step = guard(runner, &still);
    runner->step = (EventStep){0};
    return event_values_in_step(runner->guards, &step, 1);
}

EventStep pile_runner_guard_step(PileRunner *runner)
{
    const EventStep own = stepper_dense_output(runner->stepper);
    if (!runner->step.coefficients || runner->step.start != own.start ||
        runner->step.end != own.end)
        runner->step = guard(runner, &own);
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
    readout_set_row(outputs, columns);
    readout_set_parameters(outputs, setup->parameters);
    memcpy(readout_extras(outputs), motion.accelerations, n * sizeof(double));
    memcpy(readout_extras(outputs) + n, motion.forces, force_bytes);
    memcpy(columns + at.outputs, readout_run(outputs), description->output_count * sizeof(double));
    memcpy(columns + at.count + runner->layout.frictions, motion.forces, force_bytes);
    return true;
}
