/* Dispatch costs more than arithmetic, so a product that is used once is merged into the
 * instruction that uses it. Each operation still rounds on its own. */
#include "kernel/bytecode.h"

#include <math.h>

typedef enum {
    CODE_END,
    CODE_ADD,
    CODE_SUB,
    CODE_MUL,
    CODE_DIV,
    CODE_NEG,
    CODE_SQRT,
    CODE_MUL_ADD,     /* a b + c */
    CODE_MUL_SUB,     /* a b - c */
    CODE_SUB_MUL,     /* c - a b */
    CODE_MUL_MUL,     /* a b c */
    CODE_MUL_ADD_MUL, /* a b + c d */
    CODE_MUL_SUB_MUL, /* a b - c d */
    CODE_SIN,
    CODE_COS,
    CODE_SINCOS, /* the cosine goes to b */
    CODE_OTHER   /* the operation d */
} Code;

struct Instruction {
    Code code;
    Slot target, a, b, c, d;
};

typedef struct {
    const Program *program;
    const uint32_t *uses;
    Instruction *instructions; /* one for each operation; CODE_END where there is nothing to do */
} Assembler;

/* If `slot` is a plain product with no other use, takes over its factors. */
static bool absorb_product(const Assembler *assembler, Slot slot, Slot *left, Slot *right)
{
    const Slot first = program_slot(assembler->program, 0);
    if (slot < first || assembler->uses[slot] != 1)
        return false;
    Instruction *product = &assembler->instructions[slot - first];
    if (product->code != CODE_MUL)
        return false;
    *left = product->a;
    *right = product->b;
    product->code = CODE_END;
    return true;
}

static Instruction assemble_arithmetic(const Assembler *assembler, Op op, Instruction merged)
{
    const Slot left = merged.a, right = merged.b;
    if (absorb_product(assembler, left, &merged.a, &merged.b)) {
        merged.c = right;
        if (op == OP_MUL)
            merged.code = CODE_MUL_MUL;
        else if (absorb_product(assembler, right, &merged.c, &merged.d))
            merged.code = op == OP_ADD ? CODE_MUL_ADD_MUL : CODE_MUL_SUB_MUL;
        else
            merged.code = op == OP_ADD ? CODE_MUL_ADD : CODE_MUL_SUB;
    } else if (absorb_product(assembler, right, &merged.a, &merged.b)) {
        merged.c = left;
        merged.code = op == OP_MUL ? CODE_MUL_MUL : op == OP_ADD ? CODE_MUL_ADD : CODE_SUB_MUL;
    } else {
        merged.code = op == OP_MUL ? CODE_MUL : op == OP_ADD ? CODE_ADD : CODE_SUB;
    }
    return merged;
}

static Instruction assemble_trig(const Operation *operation, Instruction instruction)
{
    const bool sine = operation->op == OP_SIN;
    const Slot own = instruction.target;
    if (operation->partner == own) {
        instruction.code = sine ? CODE_SIN : CODE_COS;
    } else if (operation->partner > own) {
        instruction.code = CODE_SINCOS;
        instruction.target = sine ? own : operation->partner;
        instruction.b = sine ? operation->partner : own;
    }
    return instruction;
}

static Instruction assemble(const Assembler *assembler, size_t index)
{
    const Operation *operation = &assembler->program->operations[index];
    Instruction instruction = {.target = program_slot(assembler->program, index),
                               .a = operation->operand[0],
                               .b = operation->operand[1],
                               .c = operation->operand[2]};
    const Op op = operation->op;
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL)
        return assemble_arithmetic(assembler, op, instruction);
    if (op == OP_SIN || op == OP_COS)
        return assemble_trig(operation, instruction);
    instruction.code = op == OP_DIV    ? CODE_DIV
                       : op == OP_NEG  ? CODE_NEG
                       : op == OP_SQRT ? CODE_SQRT
                                       : CODE_OTHER;
    instruction.d = op;
    return instruction;
}

bool bytecode_build(Bytecode *bytecode, const Program *program, Arena *arena)
{
    const Assembler assembler = {program, program_count_uses(program, arena),
                                 ARENA_NEW(arena, Instruction, program->operation_count + 1)};
    bytecode->instructions = assembler.instructions;
    bytecode->registers = ARENA_NEW(arena, double, program_slot_count(program));
    if (arena->failed)
        return false;
    for (size_t i = 0; i < program->constant_count; i++)
        bytecode->registers[program->argument_count + i] = program->constants[i];
    for (size_t i = 0; i < program->operation_count; i++)
        assembler.instructions[i] = assemble(&assembler, i);
    size_t kept = 0;
    for (size_t i = 0; i < program->operation_count; i++)
        if (assembler.instructions[i].code != CODE_END)
            assembler.instructions[kept++] = assembler.instructions[i];
    assembler.instructions[kept].code = CODE_END;
    return true;
}

#ifdef __GLIBC__
/* It is declared only under _GNU_SOURCE. */
void sincos(double angle, double *sine, double *cosine);
#define sine_and_cosine sincos
#else
static void sine_and_cosine(double angle, double *sine, double *cosine)
{
    *sine = sin(angle);
    *cosine = cos(angle);
}
#endif

const KernelCalls bytecode_calls = {sin, cos, sine_and_cosine, op_evaluate};

/* Each instruction jumps straight to the next one's code, which is faster than a switch. */
static void execute(const Instruction *next, double *r)
{
    static const void *const handlers[] = {[CODE_END] = &&end,
                                           [CODE_ADD] = &&add,
                                           [CODE_SUB] = &&sub,
                                           [CODE_MUL] = &&mul,
                                           [CODE_DIV] = &&div,
                                           [CODE_NEG] = &&neg,
                                           [CODE_SQRT] = &&root,
                                           [CODE_MUL_ADD] = &&mul_add,
                                           [CODE_MUL_SUB] = &&mul_sub,
                                           [CODE_SUB_MUL] = &&sub_mul,
                                           [CODE_MUL_MUL] = &&mul_mul,
                                           [CODE_MUL_ADD_MUL] = &&mul_add_mul,
                                           [CODE_MUL_SUB_MUL] = &&mul_sub_mul,
                                           [CODE_SIN] = &&sine,
                                           [CODE_COS] = &&cosine,
                                           [CODE_SINCOS] = &&pair,
                                           [CODE_OTHER] = &&other};
#define YIELD(value)                                                                               \
    r[next->target] = (value);                                                                     \
    goto *handlers[(++next)->code]
    goto *handlers[next->code];
add:
    YIELD(r[next->a] + r[next->b]);
sub:
    YIELD(r[next->a] - r[next->b]);
mul:
    YIELD(r[next->a] * r[next->b]);
div:
    YIELD(r[next->a] / r[next->b]);
neg:
    YIELD(-r[next->a]);
root:
    YIELD(sqrt(r[next->a]));
mul_add:
    YIELD(r[next->a] * r[next->b] + r[next->c]);
mul_sub:
    YIELD(r[next->a] * r[next->b] - r[next->c]);
sub_mul:
    YIELD(r[next->c] - r[next->a] * r[next->b]);
mul_mul:
    YIELD(r[next->a] * r[next->b] * r[next->c]);
mul_add_mul:
    YIELD(r[next->a] * r[next->b] + r[next->c] * r[next->d]);
mul_sub_mul:
    YIELD(r[next->a] * r[next->b] - r[next->c] * r[next->d]);
sine:
    YIELD(sin(r[next->a]));
cosine:
    YIELD(cos(r[next->a]));
pair:
    sine_and_cosine(r[next->a], &r[next->target], &r[next->b]);
    goto *handlers[(++next)->code];
other:
    YIELD(op_evaluate((Op)next->d, r[next->a], r[next->b], r[next->c]));
end:;
#undef YIELD
}

void bytecode_execute(const Bytecode *bytecode)
{
    execute(bytecode->instructions, bytecode->registers);
}

void bytecode_run(const Bytecode *bytecode, const Program *program, const double *arguments,
                  double *results)
{
    double *registers = bytecode->registers;
    if (arguments != registers)
        for (size_t i = 0; i < program->argument_count; i++)
            registers[i] = arguments[i];
    execute(bytecode->instructions, registers);
    const Slot *slots = program->results;
    const size_t count = program->result_count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        results[i] = registers[slots[i]];
}
