#include "sim/ensemble.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/calculus.h"
#include "kernel/block.h"
#include "ode/explicit.h"
#include "sim/system.h"

struct Ensemble {
    Arena arena;
    Setup *setup;
    EnsemblePorts ports;
    size_t point_size;
    Sim *sim;
    double *row;
    Error warning;

    /* From a point, the inputs and the step's length, to the next point, the columns, and a probe
     * that is finite if all is sound. It has no registers if the set-up does not suit it. */
    BlockKernel block;
    double step;
};

static Expr count_singular_pivots(const System *system)
{
    Graph *graph = system->graph;
    const Expr *pivots = system->pivots;
    Expr probe = EXPR_ZERO;
    for (size_t i = 0; i < system->pivot_count; i++)
        if (expr_known_sign(graph, pivots[i]) != SIGN_POSITIVE)
            probe = expr_add(graph, probe, expr_binary(graph, OP_LESS_EQUAL, pivots[i], EXPR_ZERO));
    return probe;
}

/* Fills in the point at the end. `room` is for twice the state. */
static void express_step(const System *system, const Tableau *tableau, Expr h, Expr *room,
                         Expr *end)
{
    Graph *graph = system->graph;
    const ExplicitStep step = {tableau, system->arguments, system->rates, system->size, h};
    Expr *slopes = memcpy(room, system->rates, step.size * sizeof *room),
         *change = room + step.size;
    explicit_express_change(graph, &step, slopes, end, change);
    end[0] = expr_add(graph, system->time, h);
    for (size_t i = 0; i < step.size; i++)
        end[1 + i] = expr_add(graph, system->state[i], change[i]);
}

static bool build_block(Ensemble *ensemble, const System *system, Error *error)
{
    Graph *graph = system->graph;
    Arena *arena = &ensemble->arena;
    const EnsemblePorts *ports = &ensemble->ports;
    const size_t size = ensemble->point_size, given = size + ports->input_count;
    const size_t made = size + ports->column_count;
    Expr *arguments = ARENA_NEW(arena, Expr, given + 1);
    Expr *results = ARENA_NEW(arena, Expr, made + 1);
    Expr *room = ARENA_NEW(arena, Expr, 2 * size);
    if (arena->failed)
        return error_no_memory(error);
    memcpy(arguments, system->arguments, size * sizeof *arguments);
    for (size_t i = 0; i < ports->input_count; i++)
        arguments[size + i] = expr_symbol(graph, SYMBOL_INPUT, ports->inputs[i]);
    arguments[given] = system->arguments[system->at.extras];
    express_step(system, ensemble->setup->integration.method->tableau, arguments[given], room,
                 results);
    for (size_t i = 0; i < ports->column_count; i++) {
        results[size + i] = system->columns[ports->columns[i]];
        /* Only a simulation adds up the work. */
        if (expr_depends_on(graph, results[size + i], system->arguments[system->at.work]))
            return true;
    }
    expr_substitute(graph, results + size, ports->column_count, system->arguments, results, size,
                    results + size);
    Expr sum = EXPR_ZERO;
    for (size_t i = 0; i < made; i++)
        sum = expr_add(graph, sum, results[i]);
    const Expr is_regular =
        expr_binary(graph, OP_LESS_EQUAL, count_singular_pivots(system), EXPR_ZERO);
    results[made] = expr_div(graph, sum, is_regular);
    const KernelSpec spec = {graph, arguments, given + 1, results, made + 1};
    return graph_check(graph, error) && block_build(&ensemble->block, &spec, arena, error);
}

static bool suits_blocks(const Setup *setup)
{
    const Description *description = &setup->model->description;
    const Method *method = setup->integration.method;
    return method && method->tableau && !setup->signal && !description->contact_count &&
           !description->constraint_count &&
           !model_active_friction(setup->model, setup->parameters);
}

static int compare_sizes(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

static bool prepare_blocks(Ensemble *ensemble, Error *error)
{
    const Setup *setup = ensemble->setup;
    const size_t count = ensemble->ports.input_count;
    size_t *actuators = ARENA_NEW(&ensemble->arena, size_t, count + 1);
    if (!actuators)
        return error_no_memory(error);
    memcpy(actuators, ensemble->ports.inputs, count * sizeof *actuators);
    qsort(actuators, count, sizeof *actuators, compare_sizes);
    const SystemOptions options = {.omit_contacts_and_friction = true,
                                   .inputs = INPUTS_FREE,
                                   .actuators = actuators,
                                   .actuator_count = count,
                                   .extra_count = 1};
    System *system = system_build(setup, &options, error);
    const bool built =
        system && (system_has_discontinuities(system) || build_block(ensemble, system, error));
    system_destroy(system);
    ensemble->step = setup->integration.step > 0 ? setup->integration.step : METHOD_DEFAULT_STEP;
    return built;
}

static bool prepare(Ensemble *ensemble, const Setup *setup, const EnsemblePorts *ports,
                    Error *error)
{
    Arena *arena = &ensemble->arena;
    size_t *indices = ARENA_NEW(arena, size_t, ports->input_count + ports->column_count + 1);
    ensemble->row = ARENA_NEW(arena, double, columns_of(setup->model).count);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < ports->input_count + ports->column_count; i++)
        indices[i] =
            i < ports->input_count ? ports->inputs[i] : ports->columns[i - ports->input_count];
    ensemble->ports = (EnsemblePorts){indices, ports->input_count, indices + ports->input_count,
                                      ports->column_count};
    ensemble->point_size = 1 + setup->model->description.variable_count;
    if (!(ensemble->setup = setup_copy(setup, error)))
        return false;
    ensemble->setup->holds_inputs = true;
    if (!(ensemble->sim = sim_create(ensemble->setup, NULL, error)))
        return false;
    sim_require_outputs(ensemble->sim, ensemble->ports.columns, ports->column_count);
    return !suits_blocks(setup) || prepare_blocks(ensemble, error);
}

Ensemble *ensemble_create(const Setup *setup, const EnsemblePorts *ports, Error *error)
{
    Ensemble *ensemble = calloc(1, sizeof *ensemble);
    if (!ensemble)
        (void)error_no_memory(error);
    else if (prepare(ensemble, setup, ports, error))
        return ensemble;
    ensemble_destroy(ensemble);
    return NULL;
}

void ensemble_destroy(Ensemble *ensemble)
{
    if (!ensemble)
        return;
    sim_destroy(ensemble->sim);
    setup_destroy(ensemble->setup);
    arena_free(&ensemble->arena);
    free(ensemble);
}

static void keep_warning(Ensemble *ensemble, size_t copy)
{
    if (ensemble->warning.kind)
        return;
    const char *moved = sim_assembly_note(ensemble->sim);
    const char *warning = sim_take_warning(ensemble->sim);
    if (warning)
        error_format(&ensemble->warning, ERROR_FAILED, "copy %zu: %s", copy, warning);
    else if (moved)
        error_format(&ensemble->warning, ERROR_FAILED,
                     "copy %zu: the state was moved to meet the constraints: %s", copy, moved);
}

const char *ensemble_take_warning(Ensemble *ensemble)
{
    const bool is_pending = ensemble->warning.kind != ERROR_NONE;
    ensemble->warning.kind = ERROR_NONE;
    return is_pending ? ensemble->warning.message : NULL;
}

static bool simulate_copy(Ensemble *ensemble, double duration, const EnsembleRows *rows,
                          size_t copy, Error *error)
{
    const EnsemblePorts *ports = &ensemble->ports;
    Setup *setup = ensemble->setup;
    double *point = rows->points + copy * ensemble->point_size;
    for (size_t i = 0; i < ports->input_count; i++)
        if (!setup_set_input(setup, ports->inputs[i], rows->inputs[copy * ports->input_count + i],
                             error))
            return false;
    const double end = point[0] + (rows->waits && rows->waits[copy] ? 0 : duration);
    if (!sim_restart_at(ensemble->sim, setup, point[0], point + 1, error) ||
        sim_advance(ensemble->sim, end, SIZE_MAX, error) != SIM_REACHED ||
        !sim_read_row(ensemble->sim, ensemble->row, error))
        return false;
    keep_warning(ensemble, copy);
    memcpy(point, ensemble->row, ensemble->point_size * sizeof *point);
    for (size_t i = 0; i < ports->column_count; i++)
        rows->columns[copy * ports->column_count + i] = ensemble->row[ports->columns[i]];
    return true;
}

static bool simulate_copies(Ensemble *ensemble, double duration, const EnsembleRows *rows,
                            size_t first, size_t count, Error *error)
{
    for (size_t copy = first; copy < first + count; copy++)
        if (!simulate_copy(ensemble, duration, rows, copy, error))
            return error_prefix(error, "copy %zu: ", copy);
    return true;
}

static void gather(BlockRegister *registers, const double *rows, size_t size, size_t width)
{
    for (size_t i = 0; i < size; i++)
#pragma GCC unroll 8
        for (size_t k = 0; k < width; k++)
            registers[i][k] = rows[k * size + i];
}

static void scatter(const BlockKernel *block, size_t first, double *rows, size_t size, size_t width)
{
    for (size_t i = 0; i < size; i++) {
        const double *values = block_result(block, first + i);
#pragma GCC unroll 8
        for (size_t k = 0; k < width; k++)
            rows[k * size + i] = values[k];
    }
}

static bool is_sound(const BlockKernel *block, size_t width)
{
    const double *probes = block_result(block, block->program.result_count - 1);
    bool sound = true;
    for (size_t k = 0; k < width; k++)
        sound &= isfinite(probes[k]) != 0;
    return sound;
}

/* It changes nothing if a copy goes wrong, so that a simulation can find the cause. */
static bool step_block(const Ensemble *ensemble, size_t steps, const EnsembleRows *rows,
                       size_t first, size_t width)
{
    const BlockKernel *block = &ensemble->block;
    const size_t size = ensemble->point_size, inputs = ensemble->ports.input_count;
    const size_t columns = ensemble->ports.column_count;
    gather(block->registers, rows->points + first * size, size, width);
    if (inputs)
        gather(block->registers + size, rows->inputs + first * inputs, inputs, width);
    for (size_t k = 0; k < width; k++)
        block->registers[size + inputs][k] =
            (double)(steps > 0 && !(rows->waits && rows->waits[first + k])) * ensemble->step;
    for (size_t step = 1;; step++) {
        block_run(block);
        if (!is_sound(block, width))
            return false;
        if (step >= steps)
            break;
        for (size_t i = 0; i < size; i++)
            memmove(block->registers[i], block_result(block, i), sizeof(BlockRegister));
    }
    scatter(block, 0, rows->points + first * size, size, width);
    if (columns)
        scatter(block, size, rows->columns + first * columns, columns, width);
    return true;
}

static bool count_whole_steps(const Ensemble *ensemble, double duration, size_t *steps)
{
    if (!ensemble->block.registers)
        return false;
    const double count = round(duration / ensemble->step);
    if (count > UINT32_MAX || fabs(count * ensemble->step - duration) > 4 * DBL_EPSILON * duration)
        return false;
    *steps = (size_t)count;
    return true;
}

static bool check_inputs(const Ensemble *ensemble, const EnsembleRows *rows, Error *error)
{
    const EnsemblePorts *ports = &ensemble->ports;
    const Input *inputs = ensemble->setup->model->description.inputs;
    for (size_t i = 0; i < rows->count * ports->input_count; i++)
        if (!isfinite(rows->inputs[i]))
            return error_set(error, ERROR_INPUT, "copy %zu: %s must be finite",
                             i / ports->input_count,
                             inputs[ports->inputs[i % ports->input_count]].label.name);
    return true;
}

bool ensemble_step(Ensemble *ensemble, double duration, const EnsembleRows *rows, Error *error)
{
    if (!(duration >= 0 && isfinite(duration)))
        return error_set(error, ERROR_INPUT, "the duration must be finite and at least 0");
    if (!check_inputs(ensemble, rows, error))
        return false;
    size_t steps = 0;
    const bool in_blocks = count_whole_steps(ensemble, duration, &steps);
    for (size_t first = 0; first < rows->count; first += BLOCK_WIDTH) {
        const size_t width = rows->count - first < BLOCK_WIDTH ? rows->count - first : BLOCK_WIDTH;
        if (in_blocks && step_block(ensemble, steps, rows, first, width))
            continue;
        if (!simulate_copies(ensemble, duration, rows, first, width, error))
            return false;
    }
    return true;
}
