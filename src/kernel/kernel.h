/* Expressions made runnable: straight-line code from arguments to results. */
#ifndef PENDULA_KERNEL_KERNEL_H
#define PENDULA_KERNEL_KERNEL_H

#include "kernel/spec.h"

/* Makes native code of kernels. The program supplies one; the library does without. */
typedef struct KernelCompiler KernelCompiler;

/* A kernel needs its graph no longer. It holds its own registers, so it serves one thread. */
typedef struct Kernel Kernel;

Kernel *kernel_build(const KernelSpec *spec, Error *error);
/* Lets `compiler`, which may be NULL, replace the bytecode when it sees fit. No result changes. */
void kernel_use_compiler(Kernel *kernel, const KernelCompiler *compiler);
/* Numerical code that goes over the results after each run. Whatever analyses the kernel's program
 * does not see it. A kernel that has one stays in bytecode. */
typedef struct {
    void (*run)(void *context, const double *arguments, double *results); /* NULL for none */
    void *context;
} KernelAmendment;

void kernel_amend(Kernel *kernel, KernelAmendment amendment);
bool kernel_is_amended(const Kernel *kernel);
void kernel_destroy(Kernel *kernel);
/* The two arrays must not overlap. */
void kernel_run(Kernel *kernel, const double *arguments, double *results);
/* The kernel's own room for arguments, which it runs from without copying them. */
double *kernel_arguments(Kernel *kernel);
const struct Program *kernel_program(const Kernel *kernel);

#endif
