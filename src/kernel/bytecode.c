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
    switch (operation->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        return assemble_arithmetic(assembler, operation->op, instruction);
    case OP_SIN:
    case OP_COS:
        return assemble_trig(operation, instruction);
    case OP_DIV:
        instruction.code = CODE_DIV;
        return instruction;
    case OP_NEG:
        instruction.code = CODE_NEG;
        return instruction;
    default:
        instruction.code = CODE_OTHER;
        instruction.d = operation->op;
        return instruction;
    }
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

void bytecode_sincos(double angle, double *sine, double *cosine)
{
    /* Compilers merge these two, which keeps the source to standard C. */
    *sine = sin(angle);
    *cosine = cos(angle);
}

static void execute(const Instruction *next, double *r)
{
    for (;; next++) {
        const double a = r[next->a];
        double *target = &r[next->target];
        switch (next->code) {
        case CODE_END:
            return;
        case CODE_ADD:
            *target = a + r[next->b];
            break;
        case CODE_SUB:
            *target = a - r[next->b];
            break;
        case CODE_MUL:
            *target = a * r[next->b];
            break;
        case CODE_DIV:
            *target = a / r[next->b];
            break;
        case CODE_NEG:
            *target = -a;
            break;
        case CODE_MUL_ADD:
            *target = a * r[next->b] + r[next->c];
            break;
        case CODE_MUL_SUB:
            *target = a * r[next->b] - r[next->c];
            break;
        case CODE_SUB_MUL:
            *target = r[next->c] - a * r[next->b];
            break;
        case CODE_MUL_MUL:
            *target = a * r[next->b] * r[next->c];
            break;
        case CODE_MUL_ADD_MUL:
            *target = a * r[next->b] + r[next->c] * r[next->d];
            break;
        case CODE_MUL_SUB_MUL:
            *target = a * r[next->b] - r[next->c] * r[next->d];
            break;
        case CODE_SIN:
            *target = sin(a);
            break;
        case CODE_COS:
            *target = cos(a);
            break;
        case CODE_SINCOS:
            bytecode_sincos(a, target, &r[next->b]);
            break;
        case CODE_OTHER:
            *target = op_evaluate((Op)next->d, a, r[next->b], r[next->c]);
            break;
        }
    }
}

void bytecode_run(const Bytecode *bytecode, const Program *program, const double *arguments,
                  double *results)
{
    double *registers = bytecode->registers;
    for (size_t i = 0; i < program->argument_count; i++)
        registers[i] = arguments[i];
    if (program->operation_count)
        execute(bytecode->instructions, registers);
    for (size_t i = 0; i < program->result_count; i++)
        results[i] = registers[program->results[i]];
}
