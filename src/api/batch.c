/* Many copies at once, and episodes that start again by themselves. */
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "sim/ensemble.h"

struct pendula_batch {
    Arena arena;
    Ensemble *ensemble;
    size_t count, point_size, input_count, output_count;
    double *start; /* a point */

    /* For episodes. */
    double *inputs, *outputs;
    bool *starts_again;
    size_t *starters;
    Error error;
};

static bool prepare(pendula_batch *batch, const Setup *setup, const pendula_ports *ports,
                    Error *error)
{
    Arena *arena = &batch->arena;
    batch->point_size = 1 + setup->model->description.variable_count;
    batch->input_count = ports->input_count;
    batch->output_count = ports->output_count;
    const size_t widest = 1 + ports->input_count + ports->output_count;
    if (batch->count > SIZE_MAX / widest)
        return error_no_memory(error);
    size_t *inputs = ARENA_NEW(arena, size_t, ports->input_count);
    batch->start = ARENA_NEW(arena, double, batch->point_size);
    batch->inputs = ARENA_NEW(arena, double, batch->count * ports->input_count);
    batch->outputs = ARENA_NEW(arena, double, batch->count * ports->output_count);
    batch->starts_again = ARENA_NEW(arena, bool, batch->count);
    batch->starters = ARENA_NEW(arena, size_t, batch->count);
    if (arena->failed)
        return error_no_memory(error);
    memcpy(batch->start + 1, setup->start, (batch->point_size - 1) * sizeof(double));
    for (size_t i = 0; i < ports->input_count; i++)
        inputs[i] = ports->inputs[i] - columns_of(setup->model).inputs;
    const EnsemblePorts chosen = {inputs, ports->input_count, ports->outputs, ports->output_count};
    batch->ensemble = ensemble_create(setup, &chosen, error);
    return batch->ensemble != NULL;
}

pendula_status pendula_batch_create(pendula_sim *sim, const pendula_ports *ports, size_t count,
                                    pendula_batch **batch)
{
    if (batch)
        *batch = NULL;
    if (!handle_is_given(sim, (const void *)batch, "the place for the batch") ||
        !handle_check_ports(sim, ports))
        return PENDULA_BAD_INPUT;
    if (count == 0)
        return handle_status(sim, error_set(&sim->error, ERROR_INPUT, "a batch needs a copy"));
    pendula_batch *made = calloc(1, sizeof *made);
    if (!made)
        return handle_status(sim, error_no_memory(&sim->error));
    made->count = count;
    const bool is_made = prepare(made, sim_setup(sim->running), ports, &sim->error);
    if (is_made)
        *batch = made;
    else
        pendula_batch_destroy(made);
    return handle_status(sim, is_made);
}

void pendula_batch_destroy(pendula_batch *batch)
{
    if (!batch)
        return;
    ensemble_destroy(batch->ensemble);
    arena_free(&batch->arena);
    free(batch);
}

const char *pendula_batch_error(const pendula_batch *batch)
{
    return batch ? batch->error.message : "the batch is NULL";
}

const char *pendula_batch_take_warning(pendula_batch *batch)
{
    return batch ? ensemble_take_warning(batch->ensemble) : NULL;
}

static pendula_status refuse(pendula_batch *batch, const char *why)
{
    if (batch)
        error_format(&batch->error, ERROR_INPUT, "%s", why);
    return PENDULA_BAD_INPUT;
}

static pendula_status step(pendula_batch *batch, double duration, const EnsembleRows *rows)
{
    return ensemble_step(batch->ensemble, duration, rows, &batch->error)
               ? PENDULA_OK
               : (pendula_status)batch->error.kind;
}

pendula_status pendula_batch_step(pendula_batch *batch, double *points, const double *inputs,
                                  double duration, double *outputs)
{
    if (!batch || !points || (batch->input_count && !inputs) || (batch->output_count && !outputs))
        return refuse(batch, "an array is NULL");
    return step(batch, duration, &(EnsembleRows){batch->count, points, inputs, NULL, outputs});
}

/* What is wrong with them, or NULL. */
static const char *find_fault(const pendula_batch *batch, const pendula_episodes *episodes)
{
    if (!episodes || !episodes->points || !episodes->steps || !episodes->observations ||
        !episodes->rewards || !episodes->terminated || !episodes->truncated ||
        (batch->input_count && !episodes->inputs) ||
        (episodes->range_count && (!episodes->ranges || !episodes->random)))
        return "an array is NULL";
    if (batch->output_count < 2)
        return "the outputs of episodes must end with the reward and the end";
    for (size_t i = 0; i < episodes->range_count; i++)
        if (episodes->ranges[i].column == 0 || episodes->ranges[i].column >= batch->point_size)
            return "a range is for a column that is not in the state";
    if (episodes->random_used > episodes->random_count ||
        (episodes->random_count - episodes->random_used) / batch->count < episodes->range_count)
        return "too few random numbers are left for every copy to start again";
    return NULL;
}

static void start_again(pendula_batch *batch, pendula_episodes *episodes)
{
    size_t count = 0;
    for (size_t copy = 0; copy < batch->count; copy++) {
        batch->starts_again[copy] = episodes->terminated[copy] | episodes->truncated[copy];
        batch->starters[count] = copy;
        count += batch->starts_again[copy];
    }
    const size_t size = batch->point_size, inputs = batch->input_count;
    if (inputs)
        memcpy(batch->inputs, episodes->inputs, batch->count * inputs * sizeof(double));
    for (size_t k = 0; k < count; k++) {
        double *point = episodes->points + batch->starters[k] * size;
        memcpy(point, batch->start, size * sizeof *point);
        memset(batch->inputs + batch->starters[k] * inputs, 0, inputs * sizeof(double));
        for (size_t i = 0; i < episodes->range_count; i++) {
            const pendula_range range = episodes->ranges[i];
            const double share = episodes->random[episodes->random_used + i * count + k];
            point[range.column] = range.from + (range.to - range.from) * share;
        }
    }
    episodes->random_used += count * episodes->range_count;
}

static void judge(const pendula_batch *batch, const pendula_episodes *given)
{
    /* A store through a char might change anything, but not a copy. */
    const pendula_episodes episodes = *given;
    const size_t seen = batch->output_count - 2, count = batch->count;
    const double *outputs = batch->outputs;
    const bool *starts_again = batch->starts_again;
    const size_t limit = episodes.max_steps ? episodes.max_steps : SIZE_MAX;
    for (size_t copy = 0; copy < count; copy++, outputs += seen + 2) {
        for (size_t i = 0; i < seen; i++)
            episodes.observations[copy * seen + i] = (float)outputs[i];
        const bool has_moved = !starts_again[copy];
        episodes.steps[copy] = has_moved * (episodes.steps[copy] + 1);
        episodes.rewards[copy] = has_moved ? (float)outputs[seen] : 0;
        episodes.terminated[copy] = has_moved & (outputs[seen + 1] != 0);
        episodes.truncated[copy] = episodes.steps[copy] >= limit;
    }
}

pendula_status pendula_batch_step_episodes(pendula_batch *batch, pendula_episodes *episodes)
{
    if (!batch)
        return PENDULA_BAD_INPUT;
    const char *fault = find_fault(batch, episodes);
    if (fault)
        return refuse(batch, fault);
    start_again(batch, episodes);
    const EnsembleRows rows = {batch->count, episodes->points, batch->inputs, batch->starts_again,
                               batch->outputs};
    const pendula_status status = step(batch, episodes->duration, &rows);
    if (status == PENDULA_OK)
        judge(batch, episodes);
    return status;
}
