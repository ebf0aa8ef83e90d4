#include "control/noise.h"

#include <float.h>
#include <math.h>

#include "base/random.h"
#include "kernel/program.h"

/* Each trial errs by up to this share at each operation, which is 16 times what rounding can do. */
#define DISTURBANCE (8 * DBL_EPSILON)

enum { TRIALS = 6 };

/* From -1 to 1. */
static double next_random(uint64_t *seed)
{
    return 2 * random_uniform(random_branch(0, (*seed)++)) - 1;
}

/* A whole number may be an exponent or a condition, which must stay exact. */
static double disturbed(double value, double share, uint64_t *seed)
{
    const double factor = 1 + share * next_random(seed);
    return value == round(value) && fabs(value) <= 16 ? value : value * factor;
}

/* Branches stay as they are in `exact`, since a jump is no rounding error. */
static void run(const Program *program, const double *arguments, const double *exact,
                uint64_t *seed, double *slots)
{
    const double share = exact ? DISTURBANCE : 0;
    for (size_t i = 0; i < program->argument_count; i++)
        slots[i] = arguments[i] * (1 + share * next_random(seed));
    for (size_t i = 0; i < program->constant_count; i++)
        slots[program->argument_count + i] = disturbed(program->constants[i], share, seed);
    for (size_t i = 0; i < program->operation_count; i++) {
        const Op op = program->operations[i].op;
        const Slot *from = program->operations[i].operand, to = program_slot(program, i);
        if (exact && op != OP_IF && op_traits[op].piecewise >= PIECEWISE_JUMP)
            slots[to] = exact[to];
        else
            slots[to] = op_evaluate(op, slots[from[0]], slots[from[1]], slots[from[2]]);
        slots[to] *= 1 + share * next_random(seed);
    }
}

double *noise_measure(Arena *arena, const Kernel *kernel, const double *arguments)
{
    const Program *program = kernel_program(kernel);
    double *exact = ARENA_NEW(arena, double, program_slot_count(program));
    double *trial = ARENA_NEW(arena, double, program_slot_count(program));
    double *noise = ARENA_NEW(arena, double, program->result_count);
    if (arena->failed)
        return NULL;
    uint64_t seed = 1;
    run(program, arguments, NULL, &seed, exact);
    for (int k = 0; k < TRIALS; k++) {
        run(program, arguments, exact, &seed, trial);
        for (size_t i = 0; i < program->result_count; i++) {
            const double change = fabs(trial[program->results[i]] - exact[program->results[i]]);
            noise[i] = isfinite(change) ? fmax(noise[i], change) : noise[i];
        }
    }
    return noise;
}
