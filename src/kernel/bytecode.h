/* A program as instructions for a register machine, and the machine. */
#ifndef PENDULA_KERNEL_BYTECODE_H
#define PENDULA_KERNEL_BYTECODE_H

#include "kernel/compiler.h"

typedef struct Instruction Instruction;

typedef struct {
    const Instruction *instructions;
    double *registers; /* one for each slot of the program */
} Bytecode;

bool bytecode_build(Bytecode *bytecode, const Program *program, Arena *arena);
/* Runs it on the arguments that are in its registers, and leaves the results in theirs. */
void bytecode_execute(const Bytecode *bytecode);
void bytecode_run(const Bytecode *bytecode, const Program *program, const double *arguments,
                  double *results);

/* The functions that it calls, for native code to call too. */
extern const KernelCalls bytecode_calls;

#endif
