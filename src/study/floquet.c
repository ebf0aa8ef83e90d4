#include "study/floquet.h"

#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "kernel/rounding.h"
#include "sim/constraints.h"
#include "sim/equations.h"
#include "sim/jacobian.h"
#include "study/variational.h"

/* The error of a multiplier at the default tolerance, and the margin on any estimate of it. */
#define LEAST_ERROR 1e-11
#define MARGIN 10.0

/* A state that no step moves by this share of itself is at rest. It is held there, since rounding
 * alone would topple an unstable one. */
#define AT_REST 1e-11

enum { SAMPLED_PHASES = 7 };

static void run_at(const Equations *equations, const Program *program, double time, Rounded *slots)
{
    for (size_t i = 0; i < program->argument_count; i++)
        slots[i] = rounding_of(i ? equations->point[i] : time, 0);
    rounding_run(program, slots);
}

/* Each result is compared with itself a period later, against the most that it ever is. */
static bool results_repeat(Equations *equations, const Program *program, double period)
{
    Arena *arena = &equations->arena;
    Rounded *now = ARENA_NEW(arena, Rounded, program_slot_count(program));
    Rounded *later = ARENA_NEW(arena, Rounded, program_slot_count(program));
    double *sizes = ARENA_NEW(arena, double, program->result_count);
    double *changes = ARENA_NEW(arena, double, program->result_count);
    if (arena->failed)
        return false;
    for (int k = 1; k <= SAMPLED_PHASES; k++) {
        const double time = period * fmod(k * 0.6180339887, 1);
        run_at(equations, program, time, now);
        run_at(equations, program, time + period, later);
        for (size_t i = 0; i < program->result_count; i++) {
            const Rounded a = now[program->results[i]], b = later[program->results[i]];
            sizes[i] = fmax(sizes[i], fabs(a.value));
            changes[i] = fmax(changes[i], fabs(a.value - b.value) - MARGIN * (a.error + b.error));
        }
    }
    for (size_t i = 0; i < program->result_count; i++)
        if (changes[i] > 2 * NUMBER_PI * FLOQUET_PRECISION * sizes[i])
            return false;
    return true;
}

/* The rates vanish at a rest whatever the time, so their slopes are compared too. */
static bool compare_periods(Equations *equations, const Model *model, double period,
                            Monodromy *monodromy, Error *error)
{
    System *system = equations->system;
    Jacobian slopes;
    if (!system_jacobian(system, system->rates, system->size, &slopes, error))
        return false;
    const size_t contacts = model->description.contact_count;
    Expr *results = ARENA_NEW(&equations->arena, Expr, system->size + slopes.count + contacts);
    if (!results)
        return error_no_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < system->size; i++)
        results[count++] = system->rates[i];
    for (size_t i = 0; i < slopes.count; i++)
        results[count++] = slopes.values[i];
    for (size_t k = 0; k < contacts; k++)
        results[count++] = system_lower(system, model->contacts[k].gap);
    for (size_t i = 0; i < count; i++)
        monodromy->uses_time |= expr_uses(system->graph, results[i], SYMBOL_TIME);
    const Kernel *kernel = equations_kernel(equations, results, count, error);
    if (!kernel)
        return false;
    memcpy(equations->point + system->at.state, monodromy->start, system->size * sizeof(double));
    monodromy->equations_repeat = results_repeat(equations, kernel_program(kernel), period);
    return !equations->arena.failed || error_no_memory(error);
}

static bool check_period(const Setup *setup, double period, Monodromy *monodromy, Error *error)
{
    Equations equations;
    const bool done =
        equations_build(&equations, setup, &(SystemOptions){.omit_contacts_and_friction = true},
                        error) &&
        compare_periods(&equations, setup->model, period, monodromy, error);
    equations_free(&equations);
    return done;
}

/* An orientation and its negative are one. */
static void match_signs(const Description *description, const double *start, double *end,
                        double *after, size_t count)
{
    for (size_t k = 0; k < description->orientation_count; k++) {
        const size_t first = description->orientations[k].coordinate;
        double agreement = 0;
        for (size_t i = first; i < first + 4; i++)
            agreement += start[i] * end[i];
        for (size_t part = 0; agreement < 0 && part < 8; part++) {
            const size_t i = first + part % 4 + part / 4 * description->coordinate_count;
            end[i] = -end[i];
            for (size_t j = 0; j < count; j++)
                after[i * count + j] = -after[i * count + j];
        }
    }
}

/* In natural units, against the size of the state and the extent of the motion. */
static void measure_miss(const Description *description, const double *weights, double size,
                         double extent, Monodromy *monodromy)
{
    monodromy->is_orbit = !monodromy->uses_time && extent > MARGIN * FLOQUET_PRECISION * size;
    for (size_t i = 0; i < monodromy->size; i++) {
        double gap = monodromy->end[i] - monodromy->start[i];
        gap = description->variables[i].is_angle ? remainder(gap, 2 * NUMBER_PI) : gap;
        const double miss = gap == 0 ? 0 : weights[i] * fabs(gap) / (size + extent);
        if (miss > monodromy->miss) {
            monodromy->miss = miss;
            monodromy->worst = i;
        }
    }
}

static bool follow(Variational *variational, const Description *description, double period,
                   Monodromy *monodromy, Error *error)
{
    const double *weights = variational_weights(variational);
    const size_t size = monodromy->size;
    memcpy(monodromy->start, variational_state(variational), size * sizeof(double));
    if (!variational_track(variational, error))
        return false;
    variational_read_tracked(variational, monodromy->before);
    double extent = 0, length = 0;
    for (size_t i = 0; i < size; i++)
        length = fmax(length, weights[i] * fabs(monodromy->start[i]));
    while (variational_time(variational) < period) {
        if (!variational_step(variational, period, NULL, error))
            return false;
        for (size_t i = 0; i < size; i++)
            extent = fmax(
                extent, weights[i] * fabs(variational_state(variational)[i] - monodromy->start[i]));
        if (extent <= AT_REST * length)
            variational_put_state(variational, monodromy->start);
    }
    memcpy(monodromy->end, variational_state(variational), size * sizeof(double));
    variational_read_tracked(variational, monodromy->after);
    match_signs(description, monodromy->start, monodromy->end, monodromy->after, monodromy->count);
    measure_miss(description, weights, length, extent, monodromy);
    monodromy->may_miss_jumps = variational_may_miss_jumps(variational);
    monodromy->warning = *variational_warning(variational);
    return true;
}

bool monodromy_find(Arena *arena, const Setup *setup, double period, Monodromy *monodromy,
                    Error *error)
{
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count;
    size_t count;
    if (!variational_dimension(setup, &count, error))
        return false;
    *monodromy = (Monodromy){.size = size,
                             .count = count,
                             .start = ARENA_NEW(arena, double, size),
                             .end = ARENA_NEW(arena, double, size),
                             .before = ARENA_NEW(arena, double, (size * count)),
                             .after = ARENA_NEW(arena, double, (size * count))};
    if (arena->failed)
        return error_no_memory(error);
    Variational *variational = variational_create(setup, count, period, NULL, error);
    const bool done = variational && follow(variational, description, period, monodromy, error);
    variational_destroy(variational);
    return done && check_period(setup, period, monodromy, error);
}

static size_t nearest_to_one(const double *multipliers, size_t count)
{
    size_t nearest = 0;
    for (size_t k = 1; k < count; k++)
        if (hypot(multipliers[2 * k] - 1, multipliers[2 * k + 1]) <
            hypot(multipliers[2 * nearest] - 1, multipliers[2 * nearest + 1]))
            nearest = k;
    return nearest;
}

/* An error parts a repeated multiplier by its square root. */
FloquetVerdict floquet_judge(const Monodromy *monodromy, const double *multipliers)
{
    const size_t count = monodromy->count;
    if (!monodromy->equations_repeat || monodromy->miss > MARGIN * FLOQUET_PRECISION)
        return FLOQUET_NOT_PERIODIC;
    const double error = MARGIN * fmax(LEAST_ERROR, fmin(monodromy->miss, FLOQUET_PRECISION));
    const size_t along = monodromy->is_orbit ? nearest_to_one(multipliers, count) : count;
    size_t at_ends = 0, on_circle = 0;
    for (size_t k = 0; k < count; k++) {
        const double real = multipliers[2 * k], imaginary = multipliers[2 * k + 1];
        if (k == along)
            continue;
        if (hypot(fabs(real) - 1, imaginary) <= sqrt(error))
            at_ends++;
        else if (hypot(real, imaginary) > 1 + error)
            return FLOQUET_UNSTABLE;
        else
            on_circle += hypot(real, imaginary) >= 1 - error;
    }
    return at_ends ? FLOQUET_MARGINAL : on_circle ? FLOQUET_BOUNDED : FLOQUET_ATTRACTING;
}
