#include "native/system_compiler.h"

#include <pthread.h>
#include <stdatomic.h>

#include "kernel/compiler.h"
#include "native/library.h"
#include "native/source.h"

/* Rough costs in nanoseconds, measured with gcc 12. Only their ratios matter. */
#define COMPILER_START 3.5e7
#define COMPILING_AN_OPERATION 7e4
#define SAVING_ON_AN_OPERATION 1.0
/* The compiler's time for each operation has doubled at this many. */
#define DOUBLING_SIZE 4000.0

/* Larger kernels take the compiler minutes, and gain little since they overflow the caches. */
enum { MAX_OPERATIONS = 20000 };
/* Enough for a smooth model, and not for each mode of one with contacts. */
enum { EAGER_KERNELS = 4 };

static atomic_int eager_kernels_left = EAGER_KERNELS;

static pthread_mutex_t failure_lock = PTHREAD_MUTEX_INITIALIZER;
static Error first_failure;

bool native_compiler_failed(Error *reason)
{
    pthread_mutex_lock(&failure_lock);
    *reason = first_failure;
    pthread_mutex_unlock(&failure_lock);
    return reason->kind != ERROR_NONE;
}

/* Nobody knows how long a job will last. Compiling once bytecode has lost as much time as that
 * costs is never more than twice as slow as the best choice. */
static uint64_t break_even_threshold(const Program *program)
{
    if (program->operation_count > MAX_OPERATIONS)
        return UINT64_MAX;
    const double size = (double)(program->operation_count + program->result_count + 1);
    const double cost = COMPILER_START + size * COMPILING_AN_OPERATION * (1 + size / DOUBLING_SIZE);
    return (uint64_t)(cost / (size * SAVING_ON_AN_OPERATION));
}

static uint64_t eager_threshold(const Program *program)
{
    const bool eager =
        program->operation_count <= MAX_OPERATIONS && atomic_fetch_sub(&eager_kernels_left, 1) > 0;
    return eager ? 0 : break_even_threshold(program);
}

static bool build(const Program *program, KernelCode *code, Error *error)
{
    /* The graph has left nothing to optimise but the use of registers, which -Og does in half the
     * time of -O1. The code calls nothing by name, so it needs no libraries, but Apple's linker
     * refuses to leave out its own. */
    static const char *const flags[] = {
        "-std=c11",  "-Og", "-ffp-contract=off", "-fno-stack-protector",
#ifndef __APPLE__
        "-nostdlib",
#endif
        NULL};
    Text source = {0};
    source_write(&source, program);
    NativeLibrary *library = NULL;
    if (source.failed)
        (void)error_no_memory(error);
    else
        library = native_library_build(source.data, flags, error);
    text_free(&source);
    if (!library)
        return false;
    *code =
        (KernelCode){(KernelFunction)native_library_function(library, SOURCE_FUNCTION), library};
    if (code->run)
        return true;
    native_library_close(library);
    return error_set(error, ERROR_FAILED, "the compiled code lacks its function");
}

/* What stopped one kernel would stop the next, so there is no second try. */
static bool compile(const Program *program, KernelCode *code)
{
    Error error;
    if (native_compiler_failed(&error))
        return false;
    if (build(program, code, &error))
        return true;
    pthread_mutex_lock(&failure_lock);
    first_failure = error;
    pthread_mutex_unlock(&failure_lock);
    return false;
}

static void release(const KernelCode *code)
{
    native_library_close(code->owner);
}

const KernelCompiler *native_compiler(NativePolicy policy)
{
    static const KernelCompiler when_it_pays = {break_even_threshold, compile, release};
    static const KernelCompiler at_once = {eager_threshold, compile, release};
    return policy == NATIVE_AT_ONCE ? &at_once : &when_it_pays;
}
