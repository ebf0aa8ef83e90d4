/* Native code from the system's C compiler: $PENDULA_CC, or else cc, gcc or clang. */
#ifndef PENDULA_NATIVE_SYSTEM_COMPILER_H
#define PENDULA_NATIVE_SYSTEM_COMPILER_H

#include "kernel/kernel.h"

typedef enum {
    NATIVE_WHEN_IT_PAYS, /* compiles a kernel once it has run long enough to repay that */
    NATIVE_AT_ONCE       /* compiles the first few kernels at their first run, and then as above */
} NativePolicy;

/* Lasts for ever and serves any thread. Where compiling fails, kernels stay bytecode. */
const KernelCompiler *native_compiler(NativePolicy policy);

/* True, with the reason, if a kernel has had to stay bytecode. */
bool native_compiler_failed(Error *reason);

#endif
