#include "kernel/kernel.h"

#include <math.h>

#include "kernel/bytecode.h"
#include "kernel/compiler.h"

struct Kernel {
    KernelCode code;
    uint64_t runs, runs_before_review;
    const KernelCompiler *compiler;
    Program program;
    Bytecode bytecode;
    Arena arena;
};

static const KernelCalls calls = {sin, cos, bytecode_sincos, op_evaluate};

Kernel *kernel_build(const KernelSpec *spec, Error *error)
{
    Arena arena = {0};
    Kernel *kernel = ARENA_NEW(&arena, Kernel, 1);
    if (!kernel) {
        (void)error_no_memory(error);
        return NULL;
    }
    kernel->arena = arena;
    kernel->runs_before_review = UINT64_MAX;
    if (program_build(&kernel->program, spec, &kernel->arena, error) &&
        (bytecode_build(&kernel->bytecode, &kernel->program, &kernel->arena) ||
         error_no_memory(error)))
        return kernel;
    kernel_destroy(kernel);
    return NULL;
}

void kernel_use_compiler(Kernel *kernel, const KernelCompiler *compiler)
{
    if (kernel->code.run)
        return;
    kernel->compiler = compiler;
    kernel->runs = 0;
    kernel->runs_before_review = compiler ? 0 : UINT64_MAX;
}

void kernel_destroy(Kernel *kernel)
{
    if (!kernel)
        return;
    if (kernel->code.run)
        kernel->compiler->release(&kernel->code);
    arena_free(&kernel->arena);
}

static void review_engine(Kernel *kernel)
{
    if (kernel->runs == 0)
        kernel->runs_before_review = kernel->compiler->patience(&kernel->program);
    if (kernel->runs < kernel->runs_before_review)
        return;
    kernel->runs_before_review = UINT64_MAX;
    KernelCode code;
    if (kernel->compiler->compile(&kernel->program, &code))
        kernel->code = code;
}

void kernel_run(Kernel *kernel, const double *arguments, double *results)
{
    if (!kernel->code.run && kernel->runs == kernel->runs_before_review)
        review_engine(kernel);
    if (kernel->code.run) {
        kernel->code.run(arguments, results, &calls);
        return;
    }
    kernel->runs++;
    bytecode_run(&kernel->bytecode, &kernel->program, arguments, results);
}
