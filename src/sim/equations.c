#include "sim/equations.h"

#include <string.h>

#include "base/tableau.h"

struct OwnedKernel {
    Kernel *kernel;
    OwnedKernel *next;
};

bool equations_build(Equations *equations, const Setup *setup, const SystemOptions *options,
                     Error *error)
{
    *equations = (Equations){.system = system_build(setup, options, error)};
    if (!equations->system)
        return false;
    equations->point = ARENA_NEW(&equations->arena, double, equations->system->at.count);
    equations->slope = ARENA_NEW(&equations->arena, double, equations->system->size);
    equations->slope_sum = ARENA_NEW(&equations->arena, double, equations->system->size);
    return !equations->arena.failed || error_no_memory(error);
}

void equations_free(Equations *equations)
{
    for (const OwnedKernel *owned = equations->kernels; owned; owned = owned->next)
        kernel_destroy(owned->kernel);
    system_destroy(equations->system);
    arena_free(&equations->arena);
    *equations = (Equations){0};
}

Kernel *equations_kernel(Equations *equations, const Expr *results, size_t count, Error *error)
{
    OwnedKernel *owned = ARENA_NEW(&equations->arena, OwnedKernel, 1);
    if (equations->arena.failed) {
        (void)error_no_memory(error);
        return NULL;
    }
    *owned =
        (OwnedKernel){system_kernel(equations->system, results, count, error), equations->kernels};
    equations->kernels = owned;
    return owned->kernel;
}

static void run(Equations *equations, Kernel *kernel, double time, const double *inputs,
                double *results)
{
    const PointLayout *at = &equations->system->at;
    equations->point[0] = time;
    for (size_t i = at->inputs; i < at->parameters; i++)
        equations->point[i] = inputs ? inputs[i - at->inputs] : 0;
    kernel_run(kernel, equations->point, results);
}

void equations_run(Equations *equations, Kernel *kernel, double time, const double *state,
                   const double *inputs, double *results)
{
    const System *system = equations->system;
    memcpy(equations->point + system->at.state, state, system->size * sizeof *state);
    run(equations, kernel, time, inputs, results);
}

void equations_step(Equations *equations, Kernel *rates, double time, double step,
                    const double *const inputs[3], double *state)
{
    const Tableau *tableau = &TABLEAU_RK4;
    const size_t size = equations->system->size;
    double *stage = equations->point + equations->system->at.state;
    double *slope = equations->slope, *sum = equations->slope_sum;
    for (size_t k = 0; k < tableau->stage_count; k++) {
        const double ahead = tableau->nodes[k] * step, weight = tableau->weights[k];
        for (size_t i = 0; i < size; i++)
            stage[i] = k ? state[i] + ahead * slope[i] : state[i];
        run(equations, rates, time + ahead, inputs[(k + 1) / 2], slope);
        for (size_t i = 0; i < size; i++)
            sum[i] = (k ? sum[i] : 0) + weight * slope[i];
    }
    for (size_t i = 0; i < size; i++)
        state[i] += step / tableau->total_weight * sum[i];
}
