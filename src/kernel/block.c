#include "kernel/block.h"

#include <math.h>

#include "base/number.h"
#include "expr/operations.h"

/* So that each instruction set below gets its own copy. */
#define INLINED static inline __attribute__((always_inline))

bool block_build(BlockKernel *block, const KernelSpec *spec, Arena *arena, Error *error)
{
    const Program *program = &block->program;
    if (!program_build(&block->program, spec, arena, error))
        return false;
    char *room = (char *)ARENA_NEW(arena, BlockRegister, program_slot_count(program) + 1);
    if (!room)
        return error_no_memory(error);
    /* No load then spans two cache lines. */
    block->registers = (BlockRegister *)(room + (0 - (uintptr_t)room) % sizeof(BlockRegister));
    for (size_t i = 0; i < program->constant_count; i++)
        for (size_t k = 0; k < BLOCK_WIDTH; k++)
            block->registers[program->argument_count + i][k] = program->constants[i];
    return true;
}

/* A loop of fixed length is what compilers turn into SIMD. */
INLINED void apply(Op op, double *restrict results, const double *restrict first,
                   const double *restrict second, const double *restrict third)
{
#define modulo(a, b) op_evaluate(OP_MOD, a, b, 0)
#define wrap(a) op_evaluate(OP_WRAP, a, 0, 0)
#define BLOCK_CASE(op, value, ...)                                                                 \
    case op:                                                                                       \
        for (size_t k = 0; k < BLOCK_WIDTH; k++) {                                                 \
            const double a = first[k], b = second[k], c = third[k];                                \
            (void)a, (void)b, (void)c;                                                             \
            results[k] = (value);                                                                  \
        }                                                                                          \
        break;
    switch (op) {
        OPERATIONS(BLOCK_CASE) /* NOLINT(bugprone-branch-clone): no leaf has a value */
    }
#undef BLOCK_CASE
#undef wrap
#undef modulo
}

/* Pi/2 in three parts, after Cody and Waite. The first two have 33 bits, so their products with a
 * count of quarter turns are exact up to this angle. */
static const double QUARTER_TURN[3] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
static const double MAX_REDUCED_ANGLE = 1e6;
/* Adding this rounds to a whole number, and leaves that in the lowest bits. */
static const double ROUNDER = 0x1.8p52;

/* The terms of Taylor's series that count within pi/4, over their first power of x. */
INLINED double sine_tail(double z)
{
    double sum = 1 / 355687428096000.0;
    sum = sum * z - 1 / 1307674368000.0;
    sum = sum * z + 1 / 6227020800.0;
    sum = sum * z - 1 / 39916800.0;
    sum = sum * z + 1 / 362880.0;
    sum = sum * z - 1 / 5040.0;
    sum = sum * z + 1 / 120.0;
    return sum * z - 1 / 6.0;
}

INLINED double cosine_tail(double z)
{
    double sum = 1 / 20922789888000.0;
    sum = sum * z - 1 / 87178291200.0;
    sum = sum * z + 1 / 479001600.0;
    sum = sum * z - 1 / 3628800.0;
    sum = sum * z + 1 / 40320.0;
    sum = sum * z - 1 / 720.0;
    sum = sum * z + 1 / 24.0;
    return sum * z - 1 / 2.0;
}

typedef union {
    double value;
    uint64_t bits;
} Word;

/* It has no branches, since libm's would cost as much as all the rest of a small model. */
INLINED void apply_sincos(const double *restrict angles, double *restrict sines,
                          double *restrict cosines)
{
    uint64_t is_any_large = 0;
    for (size_t k = 0; k < BLOCK_WIDTH; k++) {
        const Word rounded = {angles[k] * (2 / NUMBER_PI) + ROUNDER};
        const double n = rounded.value - ROUNDER;
        const double x =
            angles[k] - n * QUARTER_TURN[0] - n * QUARTER_TURN[1] - n * QUARTER_TURN[2];
        const double z = x * x;
        const Word sine = {x + x * z * sine_tail(z)}, cosine = {1 + z * cosine_tail(z)};
        const uint64_t swap = (sine.bits ^ cosine.bits) & (0 - (rounded.bits & 1));
        const Word first = {.bits = sine.bits ^ swap ^ (rounded.bits & 2) << 62};
        const Word second = {.bits = cosine.bits ^ swap ^ ((rounded.bits + 1) & 2) << 62};
        const Word room = {MAX_REDUCED_ANGLE - fabs(angles[k])};
        sines[k] = first.value;
        cosines[k] = second.value;
        is_any_large |= room.bits >> 63;
    }
    for (size_t k = 0; is_any_large && k < BLOCK_WIDTH; k++)
        if (fabs(angles[k]) > MAX_REDUCED_ANGLE) {
            sines[k] = sin(angles[k]);
            cosines[k] = cos(angles[k]);
        }
}

INLINED void run(const BlockKernel *block)
{
    const Program *program = &block->program;
    BlockRegister *registers = block->registers, unused;
    for (size_t i = 0; i < program->operation_count; i++) {
        const Operation *operation = &program->operations[i];
        const Slot own = program_slot(program, i), *operand = operation->operand;
        const bool is_sine = operation->op == OP_SIN;
        if (!is_sine && operation->op != OP_COS) {
            apply(operation->op, registers[own], registers[operand[0]], registers[operand[1]],
                  registers[operand[2]]);
        } else if (operation->partner >= own) {
            double *other = operation->partner == own ? unused : registers[operation->partner];
            apply_sincos(registers[operand[0]], is_sine ? registers[own] : other,
                         is_sine ? other : registers[own]);
        }
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void run_with_avx2(const BlockKernel *block)
{
    run(block);
}
#endif

void block_run(const BlockKernel *block)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        run_with_avx2(block);
        return;
    }
#endif
    run(block);
}
