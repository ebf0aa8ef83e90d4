#include "native/lanes.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "native/lanes_program.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* An instruction that is not a constant, with its registers as offsets in bytes. */
typedef struct {
    LaneOp op;
    uint32_t detail, result, operand[3];
} Code;

typedef double Evaluator(Op op, double a, double b, double c);
typedef void LaneFunction(LaneRow *const *arguments, LaneRow *const *results, Evaluator *evaluate,
                          LaneRow *room, long lanes);
typedef void Interpreter(const LaneKernel *kernel, LaneRow *registers, LaneRow *const *arguments,
                         LaneRow *const *results, size_t lanes);
/* Works out a LaneSum. Each factor has a row for each order. */
typedef void Convolver(const LaneRow *left, const LaneRow *right, size_t k, LaneRow *sum,
                       size_t lanes);

typedef struct {
    int width; /* in doubles */
    Interpreter *interpret;
    Convolver *convolve;
    const char *flags[2]; /* for the compiler */
} InstructionSet;

struct LaneKernel {
    LaneProgram program;
    LaneRecurrence recurrence;
    uint32_t *register_of; /* for each instruction */
    size_t register_count;
    Code *code;
    size_t code_count;
    InstructionSet set;
    LaneFunction *_Atomic native;
};

static void call_each_lane(Op op, const LaneRow *a, const LaneRow *b, LaneRow *result, size_t lanes)
{
    for (size_t i = 0; i < lanes; i++)
        result->lane[i] = op_evaluate(op, a->lane[i], b->lane[i], 0);
}

#define FOR_EACH_VECTOR(i) _Pragma("GCC unroll 16") for (size_t i = 0; (i) < vectors; (i)++)

#define LANE_CASE(name, arity, meaning)                                                            \
    case LANE_##name:                                                                              \
        FOR_EACH_VECTOR(i)                                                                         \
        {                                                                                          \
            const Vector a = x[i], b = y[i], c = z[i];                                             \
            (void)b, (void)c;                                                                      \
            result[i] = (meaning);                                                                 \
        }                                                                                          \
        break;

#define RUN_CODE(count)                                                                            \
    const size_t vectors = (count);                                                                \
    char *base = (char *)registers;                                                                \
    for (const Code *code = kernel->code, *end = code + kernel->code_count; code < end; code++) {  \
        Vector *result = (Vector *)(base + code->result);                                          \
        const Vector *x = (Vector *)(base + code->operand[0]);                                     \
        const Vector *y = (Vector *)(base + code->operand[1]);                                     \
        const Vector *z = (Vector *)(base + code->operand[2]);                                     \
        switch (code->op) {                                                                        \
            LANE_OPERATIONS(LANE_CASE)                                                             \
        case LANE_ARGUMENT:                                                                        \
            x = (const Vector *)arguments[code->detail];                                           \
            FOR_EACH_VECTOR(i) result[i] = x[i];                                                   \
            break;                                                                                 \
        case LANE_CONSTANT: /* has no code */                                                      \
        case LANE_CALL:                                                                            \
            call_each_lane(code->detail, (const LaneRow *)x, (const LaneRow *)y,                   \
                           (LaneRow *)result, lanes);                                              \
        }                                                                                          \
    }                                                                                              \
    for (size_t k = 0; k < kernel->program.result_count; k++) {                                    \
        const Vector *x = (Vector *)&registers[kernel->register_of[kernel->program.results[k]]];   \
        Vector *result = (Vector *)results[k];                                                     \
        FOR_EACH_VECTOR(i) result[i] = x[i];                                                       \
    }

/* The bodies of functions for vectors of so many bytes. They are macros because each instruction
 * set needs functions of its own. Whole rows have an interpreter with no loops over vectors. */
#define INTERPRET(bytes)                                                                           \
    typedef double Vector __attribute__((vector_size(bytes), may_alias));                          \
    typedef uint64_t Bits __attribute__((vector_size(bytes)));                                     \
    if (lanes > LANE_COUNT / 2) {                                                                  \
        RUN_CODE(LANE_COUNT * sizeof(double) / (bytes))                                            \
    } else {                                                                                       \
        RUN_CODE((lanes * sizeof(double) + (bytes)-1) / (bytes))                                   \
    }

#define CONVOLVE(bytes)                                                                            \
    typedef double Vector __attribute__((vector_size(bytes), may_alias));                          \
    enum { ROW = sizeof(LaneRow) / (bytes), BLOCK = 4 };                                           \
    const bool is_square = left == right;                                                          \
    const double halving = is_square ? 0.5 : 1, doubling = is_square ? 2 : 1;                      \
    for (size_t first = 0; first * (bytes) < lanes * sizeof(double); first += BLOCK) {             \
        const Vector *a = (const Vector *)left + first, *b = (const Vector *)right + first;        \
        const size_t vectors = BLOCK;                                                              \
        Vector sums[BLOCK] = {0};                                                                  \
        if (k % 2 == 0) {                                                                          \
            FOR_EACH_VECTOR(i) sums[i] = a[k / 2 * ROW + i] * b[k / 2 * ROW + i] * halving;        \
        }                                                                                          \
        for (size_t low = (k - 1) / 2 * ROW, high = k * ROW - low; low; low -= ROW, high += ROW) { \
            FOR_EACH_VECTOR(i) sums[i] = MULTIPLY_ADD(a[low + i], b[high + i], sums[i]);           \
            if (is_square)                                                                         \
                continue;                                                                          \
            FOR_EACH_VECTOR(i) sums[i] = MULTIPLY_ADD(b[low + i], a[high + i], sums[i]);           \
        }                                                                                          \
        FOR_EACH_VECTOR(i)((Vector *)sum)[first + i] = sums[i] * doubling;                         \
    }

#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#define SQUARE_ROOT(a) ((Vector){sqrt((a)[0]), sqrt((a)[1])})
static void interpret_portably(const LaneKernel *kernel, LaneRow *registers,
                               LaneRow *const *arguments, LaneRow *const *results, size_t lanes)
{
    INTERPRET(16)
}

static void convolve_portably(const LaneRow *left, const LaneRow *right, size_t k, LaneRow *sum,
                              size_t lanes)
{
    CONVOLVE(16)
}
#undef MULTIPLY_ADD
#undef SQUARE_ROOT

#ifdef __x86_64__
#define MULTIPLY_ADD _mm256_fmadd_pd
#define SQUARE_ROOT _mm256_sqrt_pd
__attribute__((target("avx2,fma"))) static void
interpret_with_avx2(const LaneKernel *kernel, LaneRow *registers, LaneRow *const *arguments,
                    LaneRow *const *results, size_t lanes)
{
    INTERPRET(32)
}

__attribute__((target("avx2,fma"))) static void
convolve_with_avx2(const LaneRow *left, const LaneRow *right, size_t k, LaneRow *sum, size_t lanes)
{
    CONVOLVE(32)
}
#undef MULTIPLY_ADD
#undef SQUARE_ROOT

#define MULTIPLY_ADD _mm512_fmadd_pd
#define SQUARE_ROOT _mm512_sqrt_pd
__attribute__((target("avx512dq"))) static void
interpret_with_avx512(const LaneKernel *kernel, LaneRow *registers, LaneRow *const *arguments,
                      LaneRow *const *results, size_t lanes)
{
    INTERPRET(64)
}

__attribute__((target("avx512dq"))) static void convolve_with_avx512(const LaneRow *left,
                                                                     const LaneRow *right, size_t k,
                                                                     LaneRow *sum, size_t lanes)
{
    CONVOLVE(64)
}
#endif

static InstructionSet choose_instruction_set(void)
{
#ifdef __x86_64__
    const char *cap = getenv("PENDULA_LANES");
    cap = cap ? cap : "";
    bool fuses = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                 strcmp(cap, "portable") != 0;
    if (fuses && __builtin_cpu_supports("avx512dq") && strcmp(cap, "avx2") != 0)
        return (InstructionSet){
            8, interpret_with_avx512, convolve_with_avx512, {"-mavx512dq", "-mfma"}};
    if (fuses)
        return (InstructionSet){4, interpret_with_avx2, convolve_with_avx2, {"-mavx2", "-mfma"}};
#endif
    return (InstructionSet){2, interpret_portably, convolve_portably, {NULL}};
}

/* A register is used again once its value is dead. Constants are set once, so they keep theirs. */
static bool assign_registers(LaneKernel *kernel, Arena *arena)
{
    const LaneProgram *program = &kernel->program;
    size_t *last_use = ARENA_NEW(arena, size_t, program->count), spare_count = 0;
    uint32_t *spare = ARENA_NEW(arena, uint32_t, program->count);
    kernel->register_of = calloc(program->count + 1, sizeof *kernel->register_of);
    if (!last_use || !spare || !kernel->register_of)
        return false;
    for (size_t i = 0; i < program->count; i++)
        for (size_t k = 0; k < lane_op_arity(program->instructions[i].op); k++)
            last_use[program->instructions[i].operand[k]] = i;
    for (size_t i = 0; i < program->result_count; i++)
        last_use[program->results[i]] = SIZE_MAX;

    for (size_t i = 0; i < program->count; i++) {
        const LaneInstruction *instruction = &program->instructions[i];
        for (size_t k = 0; k < lane_op_arity(instruction->op); k++) {
            uint32_t operand = instruction->operand[k];
            if (last_use[operand] == i && program->instructions[operand].op != LANE_CONSTANT) {
                spare[spare_count++] = kernel->register_of[operand];
                last_use[operand] = SIZE_MAX;
            }
        }
        kernel->register_of[i] = spare_count && instruction->op != LANE_CONSTANT
                                     ? spare[--spare_count]
                                     : (uint32_t)kernel->register_count++;
    }
    return true;
}

static bool write_code(LaneKernel *kernel)
{
    const LaneProgram *program = &kernel->program;
    const uint32_t row = sizeof(LaneRow);
    kernel->code = calloc(program->count + 1, sizeof *kernel->code);
    for (size_t i = 0; kernel->code && i < program->count; i++) {
        const LaneInstruction *instruction = &program->instructions[i];
        if (instruction->op == LANE_CONSTANT)
            continue;
        Code *code = &kernel->code[kernel->code_count++];
        *code =
            (Code){instruction->op, instruction->detail, .result = kernel->register_of[i] * row};
        for (size_t k = 0; k < 3; k++)
            code->operand[k] = kernel->register_of[instruction->operand[k]] * row;
    }
    return kernel->code != NULL;
}

/* `recurrence` is NULL for a program that is run once. */
static LaneKernel *build(const Program *scalar, const Recurrence *recurrence, size_t order,
                         Error *error)
{
    LaneKernel *kernel = calloc(1, sizeof *kernel);
    Arena arena = {0};
    const bool built = kernel && lane_program_build(&kernel->program, scalar, &arena) &&
                       lane_program_order(&kernel->program, &arena) &&
                       assign_registers(kernel, &arena) && write_code(kernel) &&
                       (!recurrence || lane_recurrence_build(&kernel->recurrence, &kernel->program,
                                                             recurrence, order));
    arena_free(&arena);
    if (!built) {
        lane_kernel_destroy(kernel);
        (void)error_no_memory(error);
        return NULL;
    }
    kernel->set = choose_instruction_set();
    return kernel;
}

LaneKernel *lane_kernel_build(const KernelSpec *spec, Error *error)
{
    Arena arena = {0};
    Program scalar;
    LaneKernel *kernel =
        program_build(&scalar, spec, &arena, error) ? build(&scalar, NULL, 0, error) : NULL;
    arena_free(&arena);
    return kernel;
}

LaneKernel *lane_series_build(const Recurrence *recurrence, size_t order, Error *error)
{
    return build(kernel_program(recurrence->kernel), recurrence, order, error);
}

void lane_kernel_destroy(LaneKernel *kernel)
{
    if (!kernel)
        return;
    lane_program_free(&kernel->program);
    lane_recurrence_free(&kernel->recurrence);
    free(kernel->register_of);
    free(kernel->code);
    free(kernel);
}

size_t lane_kernel_length(const LaneKernel *kernel)
{
    return kernel->program.count;
}

size_t lane_kernel_work(const LaneKernel *kernel)
{
    const LaneRecurrence *recurrence = &kernel->recurrence;
    const size_t order = recurrence->order;
    return order ? order * (kernel->program.count + recurrence->sum_count * order / 2)
                 : kernel->program.count;
}

LaneRow *lane_rows_create(size_t count)
{
    size_t size = (count + 1) * sizeof(LaneRow);
    LaneRow *rows = aligned_alloc(_Alignof(LaneRow), size);
    return rows ? memset(rows, 0, size) : NULL;
}

/* What a series keeps after the registers, counted in rows. Native code takes all before the
 * wiring as its room. */
typedef struct {
    size_t arguments; /* of the rule; only its orders and sums are used */
    size_t factors, unused, wiring, end;
} SeriesRows;

static SeriesRows series_rows(const LaneKernel *kernel)
{
    const LaneRecurrence *recurrence = &kernel->recurrence;
    const size_t arguments = recurrence->first_sum + recurrence->first_state / 2;
    SeriesRows at = {.arguments = kernel->register_count};
    at.factors = at.arguments + arguments;
    at.unused = at.factors + recurrence->factor_count * recurrence->order;
    at.wiring = at.unused + 1;
    at.end = at.wiring + 1 +
             (arguments + kernel->program.result_count) * sizeof(LaneRow *) / sizeof(LaneRow);
    return at;
}

LaneRow *lane_kernel_create_registers(const LaneKernel *kernel)
{
    LaneRow *registers = lane_rows_create(kernel->recurrence.order ? series_rows(kernel).end
                                                                   : kernel->register_count);
    const LaneInstruction *instructions = kernel->program.instructions;
    for (size_t i = 0; registers && i < kernel->program.count; i++)
        for (size_t lane = 0; instructions[i].op == LANE_CONSTANT && lane < LANE_COUNT; lane++)
            registers[kernel->register_of[i]].lane[lane] = instructions[i].constant;
    return registers;
}

static void interpret_series(const LaneKernel *kernel, LaneRow *registers,
                             LaneRow *const *arguments, LaneRow *const *results, size_t lanes)
{
    const LaneRecurrence *recurrence = &kernel->recurrence;
    const SeriesRows at = series_rows(kernel);
    const size_t order = recurrence->order, size = recurrence->size;
    LaneRow *own = registers + at.arguments, *factors = registers + at.factors;
    LaneRow **in = (LaneRow **)(registers + at.wiring), **out = in + (at.factors - at.arguments);
    for (size_t i = 0; in + i < out; i++)
        in[i] = i < ORDER_ARGUMENTS || i >= recurrence->first_sum ? own + i
                                                                  : arguments[i - ORDER_ARGUMENTS];
    for (size_t i = 0; i < recurrence->first_state; i++)
        out[i] = registers + at.unused;
    for (size_t k = 1; k < order; k++) {
        double values[ORDER_ARGUMENTS];
        lane_order_arguments(k, values);
        for (size_t i = 0; i < ORDER_ARGUMENTS; i++)
            for (size_t lane = 0; lane < lanes; lane++)
                own[i].lane[lane] = values[i];
        for (size_t i = 0; i < recurrence->sum_count; i++) {
            const LaneSum sum = recurrence->sums[i];
            kernel->set.convolve(factors + sum.left * order, factors + sum.right * order, k,
                                 own + sum.argument, lanes);
        }
        for (size_t i = 0; i < recurrence->factor_count; i++)
            out[recurrence->factors[i]] = factors + i * order + k;
        for (size_t i = 0; i < size; i++)
            out[recurrence->first_state + i] = results[(k - 1) * size + i];
        kernel->set.interpret(kernel, registers, in, out, lanes);
        for (size_t i = 0; i < size; i++)
            in[ORDER_ARGUMENTS + i] = out[recurrence->first_state + i];
    }
}

void lane_kernel_run_first(const LaneKernel *kernel, LaneRow *registers, LaneRow *const *arguments,
                           LaneRow *const *results, size_t lanes)
{
    LaneFunction *native = atomic_load_explicit(&kernel->native, memory_order_acquire);
    if (native)
        native(arguments, results, op_evaluate, registers + kernel->register_count, (long)lanes);
    else if (kernel->recurrence.order)
        interpret_series(kernel, registers, arguments, results, lanes);
    else
        kernel->set.interpret(kernel, registers, arguments, results, lanes);
}

void lane_kernel_run(const LaneKernel *kernel, LaneRow *registers, LaneRow *const *arguments,
                     LaneRow *const *results)
{
    lane_kernel_run_first(kernel, registers, arguments, results, LANE_COUNT);
}

typedef struct {
    char text[32];
} FunctionName;

static FunctionName function_name(size_t index)
{
    FunctionName name;
    snprintf(name.text, sizeof name.text, "lanes_%zu", index);
    return name;
}

NativeLibrary *lane_kernels_compile(LaneKernel *const *kernels, size_t count, Error *error)
{
    const InstructionSet *set = &kernels[0]->set;
    Text source = {0};
    lane_source_preamble(&source, set->width);
    bool are_short = true;
    for (size_t i = 0; i < count; i++) {
        const LaneKernel *kernel = kernels[i];
        if (kernel->recurrence.order)
            lane_source_series(&source, &kernel->program, &kernel->recurrence, set->width,
                               function_name(i).text);
        else
            lane_source_function(&source, &kernel->program, set->width, function_name(i).text);
        are_short &= kernels[i]->program.is_interleaved;
    }

    /* -O2 gains a tenth, by better addressing, but takes too long over a large kernel. */
    const char *flags[] = {are_short ? "-O2" : "-O1",
                           "-ffp-contract=off",
                           "-fno-math-errno",
                           set->flags[0],
                           set->flags[1],
                           NULL};
    NativeLibrary *library = NULL;
    if (!source.failed || error_no_memory(error))
        library = native_library_build(text_string(&source), flags, error);
    text_free(&source);
    for (size_t i = 0; library && i < count; i++)
        atomic_store_explicit(
            &kernels[i]->native,
            (LaneFunction *)native_library_function(library, function_name(i).text),
            memory_order_release);
    return library;
}
