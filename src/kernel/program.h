/* The operations that a kernel's results need, in an order that can be run. Every engine starts
 * from this list, which is why all give the same bits.
 *
 * Values are numbered: the arguments, then the constants, then one for each operation. */
#ifndef PENDULA_KERNEL_PROGRAM_H
#define PENDULA_KERNEL_PROGRAM_H

#include "base/arena.h"
#include "kernel/spec.h"

typedef uint32_t Slot;

typedef struct {
    Op op;
    Slot operand[3]; /* unused ones repeat the first */
    Slot partner;    /* the cosine of a sine's angle, or the reverse; otherwise its own slot */
} Operation;

typedef struct Program {
    size_t argument_count;
    const double *constants;
    size_t constant_count;
    const Operation *operations;
    size_t operation_count;
    const Slot *results;
    size_t result_count;
} Program;

bool program_build(Program *program, const KernelSpec *spec, Arena *arena, Error *error);

/* Where an operation leaves its value. */
static inline Slot program_slot(const Program *program, size_t operation)
{
    return (Slot)(program->argument_count + program->constant_count + operation);
}

static inline size_t program_slot_count(const Program *program)
{
    return program_slot(program, program->operation_count);
}

/* How often each slot is read, by operations and as a result. NULL without memory. */
uint32_t *program_count_uses(const Program *program, Arena *arena);

#endif
