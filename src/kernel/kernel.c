#include "kernel/kernel.h"

#include "kernel/bytecode.h"

struct Kernel {
    KernelCode code;
    uint64_t runs, runs_before_review;
    const KernelCompiler *compiler;
    KernelAmendment amendment;
    Program program;
    Bytecode bytecode;
    Arena arena;
};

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

void kernel_amend(Kernel *kernel, KernelAmendment amendment)
{
    kernel->amendment = amendment;
    if (amendment.run)
        kernel_use_compiler(kernel, NULL);
}

bool kernel_is_amended(const Kernel *kernel)
{
    return kernel->amendment.run != NULL;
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
        kernel->runs_before_review = kernel->compiler->threshold(&kernel->program);
    if (kernel->runs < kernel->runs_before_review)
        return;
    kernel->runs_before_review = UINT64_MAX;
    KernelCode code;
    if (kernel->compiler->compile(&kernel->program, &code))
        kernel->code = code;
}

/* Kept apart, so that the way to native code is a test and a jump. */
__attribute__((noinline)) static void run_bytecode(Kernel *kernel, const double *arguments,
                                                   double *results)
{
    if (kernel->runs == kernel->runs_before_review)
        review_engine(kernel);
    kernel->runs++;
    if (kernel->code.run)
        kernel->code.run(arguments, results, &bytecode_calls);
    else
        bytecode_run(&kernel->bytecode, &kernel->program, arguments, results);
    if (kernel->amendment.run)
        kernel->amendment.run(kernel->amendment.context, arguments, results);
}

void kernel_run(Kernel *kernel, const double *arguments, double *results)
{
    if (kernel->code.run)
        kernel->code.run(arguments, results, &bytecode_calls);
    else
        run_bytecode(kernel, arguments, results);
}

const Program *kernel_program(const Kernel *kernel)
{
    return &kernel->program;
}

double *kernel_arguments(Kernel *kernel)
{
    return kernel->bytecode.registers;
}
