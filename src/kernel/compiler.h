/* What a kernel asks of whoever can make native code. */
#ifndef PENDULA_KERNEL_COMPILER_H
#define PENDULA_KERNEL_COMPILER_H

#include "kernel/program.h"

/* Native code does only arithmetic itself, and calls the very functions that bytecode calls. */
typedef struct {
    double (*sine)(double angle);
    double (*cosine)(double angle);
    void (*sincos)(double angle, double *sine, double *cosine);
    double (*evaluate)(Op op, double a, double b, double c);
} KernelCalls;

typedef void (*KernelFunction)(const double *arguments, double *results, const KernelCalls *calls);

typedef struct {
    KernelFunction run;
    void *owner;
} KernelCode;

struct KernelCompiler {
    /* Asked before a kernel's first run: how many runs to leave to bytecode. */
    uint64_t (*threshold)(const Program *program);
    bool (*compile)(const Program *program, KernelCode *code);
    void (*release)(const KernelCode *code);
};

#endif
