/* A kernel's program run on a block of points at once, one operation at a time, which spreads the
 * cost of dispatch and lets the compiler use SIMD. Sines and cosines may differ from bytecode's in
 * the last bits. */
#ifndef PENDULA_KERNEL_BLOCK_H
#define PENDULA_KERNEL_BLOCK_H

#include "kernel/program.h"

/* The registers of a small model then fit the first cache. */
enum { BLOCK_WIDTH = 32 };

typedef double BlockRegister[BLOCK_WIDTH];

typedef struct {
    Program program;
    BlockRegister *registers; /* one for each slot, so the arguments come first */
} BlockKernel;

bool block_build(BlockKernel *block, const KernelSpec *spec, Arena *arena, Error *error);
void block_run(const BlockKernel *block);

static inline const double *block_result(const BlockKernel *block, size_t result)
{
    return block->registers[block->program.results[result]];
}

#endif
