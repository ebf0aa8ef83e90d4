/* Kernels that work on many independent sets of values at once, in SIMD lanes.
 *
 * Every lane does the same operations, and bytecode and native code give the same bits. They differ
 * from a scalar kernel's in the last place: lanes have a sine and cosine of their own, and with
 * AVX2 or AVX-512, which agree, they fuse multiplies and adds. PENDULA_LANES=avx2 or portable caps
 * the instruction set. */
#ifndef PENDULA_NATIVE_LANES_H
#define PENDULA_NATIVE_LANES_H

#include "kernel/recurrence.h"
#include "native/library.h"

/* Enough to hide the cost of an instruction's dispatch, and few enough to stay in the cache. */
enum { LANE_COUNT = 64 };

typedef struct {
    _Alignas(64) double lane[LANE_COUNT];
    /* Rows a power of two apart would fall in a few sets of the cache, and evict each other. */
    char spacing[64];
} LaneRow;

/* Any number of threads may share one. */
typedef struct LaneKernel LaneKernel;

LaneKernel *lane_kernel_build(const KernelSpec *spec, Error *error);
/* All the orders of a Taylor series. Its arguments are the state's coefficients 1, and then the
 * seeds. Its results are the state's coefficients from 2 to `order`, an order at a time. */
LaneKernel *lane_series_build(const Recurrence *recurrence, size_t order, Error *error);
void lane_kernel_destroy(LaneKernel *kernel);
size_t lane_kernel_length(const LaneKernel *kernel); /* in instructions */
size_t lane_kernel_work(const LaneKernel *kernel);   /* about how many one run executes */

/* Zeroed rows, to be passed to free(). NULL without memory. */
LaneRow *lane_rows_create(size_t count);
/* The same, for one thread's use in running this kernel. */
LaneRow *lane_kernel_create_registers(const LaneKernel *kernel);

/* A row may be both an argument and a result. */
void lane_kernel_run(const LaneKernel *kernel, LaneRow *registers, LaneRow *const *arguments,
                     LaneRow *const *results);
/* The same for the first `lanes`. It may overwrite the results of the others. */
void lane_kernel_run_first(const LaneKernel *kernel, LaneRow *registers, LaneRow *const *arguments,
                           LaneRow *const *results, size_t lanes);

/* Switches the kernels to native code, even while other threads run them. The library must outlast
 * their use. On failure they stay bytecode. */
NativeLibrary *lane_kernels_compile(LaneKernel *const *kernels, size_t count, Error *error);

#endif
