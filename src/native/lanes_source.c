/* A program for lanes, written as C with the vector extensions of GCC and Clang. */
#include <inttypes.h>
#include <string.h>

#include "native/lanes_program.h"

static const char portable_arithmetic[] =
    "#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))\n"
    "#define SQUARE_ROOT(a) (Vector){__builtin_sqrt(a[0]), __builtin_sqrt(a[1])}\n";

/* Without immintrin.h, which takes longer to compile than all the rest. */
static const char x86_arithmetic[] =
    "#if defined __clang__ && __clang_major__ >= 17\n"
    "#define MULTIPLY_ADD __builtin_elementwise_fma\n"
    "#elif WIDTH == 8\n"
    "#define MULTIPLY_ADD(a, b, c) __builtin_ia32_vfmaddpd512_mask(a, b, c, 255, 4)\n"
    "#else\n"
    "#define MULTIPLY_ADD __builtin_ia32_vfmaddpd256\n"
    "#endif\n"
    "#define SQUARE_ROOT(a) \\\n"
    "    ({ Vector root; __asm__(\"vsqrtpd %1, %0\" : \"=v\"(root) : \"v\"(a)); root; })\n";

void lane_source_preamble(Text *source, int width)
{
    text_format(source,
                "#define WIDTH %d\n"
                "typedef double Vector __attribute__((vector_size(8 * WIDTH)));\n"
                "typedef unsigned long long Bits __attribute__((vector_size(8 * WIDTH)));\n"
                "typedef double Evaluator(unsigned, double, double, double);\n"
                "typedef union { Bits bits; Vector vector; } Constant;\n%s",
                width, width == 2 ? portable_arithmetic : x86_arithmetic);
#define LANE_DEFINITION(name, arity, meaning) "#define " #name "(a, b, c) " #meaning "\n"
    text_append(source, LANE_OPERATIONS(LANE_DEFINITION));
    text_append(source, "/* GCC would otherwise undo the interleaving. */\n"
                        "#ifndef __clang__\n"
                        "#pragma GCC optimize(\"no-tree-ter\", \"fp-contract=off\")\n"
                        "#endif\n"
                        "__attribute__((noinline))\n"
                        "static Vector call(Evaluator *evaluate, unsigned op, Vector a, Vector b)\n"
                        "{\n"
                        "    for (int i = 0; i < WIDTH; i++)\n"
                        "        a[i] = evaluate(op, a[i], b[i], 0);\n"
                        "    return a;\n"
                        "}\n");
}

/* Whole vectors that the compiler cannot see through. It would otherwise spend a register and a
 * broadcast on each use, where a multiply-add can read memory for nothing. */
static void write_constants(Text *source, const LaneProgram *program, int width, const char *name)
{
    for (size_t i = 0; i < program->count; i++) {
        if (program->instructions[i].op != LANE_CONSTANT)
            continue;
        uint64_t bits;
        memcpy(&bits, &program->instructions[i].constant, sizeof bits);
        text_format(source, "__attribute__((visibility(\"hidden\"))) Constant %s_k%zu = {{", name,
                    i);
        for (int lane = 0; lane < width; lane++)
            text_format(source, "0x%" PRIx64 "ull, ", bits);
        text_append(source, "}};\n");
    }
}

static void write_operand(Text *source, const LaneProgram *program, uint32_t place, int copy)
{
    const LaneInstruction *instruction = &program->instructions[place];
    if (instruction->op == LANE_CONSTANT)
        text_format(source, "CONSTANT(%" PRIu32 ")", place);
    else
        text_format(source, "v%" PRIu32 "_%d", place, copy);
}

static void write_instruction(Text *source, const LaneProgram *program, size_t place, int copy)
{
#define LANE_NAME(name, arity, meaning) [LANE_##name] = #name,
    static const char *const names[] = {LANE_OPERATIONS(LANE_NAME)};
    const LaneInstruction *instruction = &program->instructions[place];
    text_format(source, "        Vector v%zu_%d = ", place, copy);
    if (instruction->op == LANE_ARGUMENT) {
        text_format(source, "in[%" PRIu32 "][i + %d];\n", instruction->detail, copy);
        return;
    }
    bool is_call = instruction->op == LANE_CALL;
    if (is_call)
        text_format(source, "call(evaluate, %d, ", (int)instruction->detail);
    else
        text_format(source, "%s(", names[instruction->op]);
    for (size_t k = 0; k < (is_call ? 2u : 3u); k++) {
        text_append(source, k ? ", " : "");
        write_operand(source, program, instruction->operand[k], copy);
    }
    text_append(source, ");\n");
}

void lane_source_function(Text *source, const LaneProgram *program, int lanes, int width,
                          const char *name)
{
    /* Only AVX-512 has the registers to interleave two vectors as well. */
    const int copies = program->is_interleaved && width == 8 ? 2 : 1;
    write_constants(source, program, width, name);
    text_format(source,
                "#undef CONSTANT\n#define CONSTANT(place) %s_k##place.vector\n"
                "void %s(Vector *const *in, Vector *const *out, Evaluator *evaluate)\n{\n"
                "    for (long i = 0; i < %d; i += %d) {\n",
                name, name, lanes / width, copies);
    for (size_t i = 0; i < program->count; i++)
        if (program->instructions[i].op != LANE_CONSTANT)
            for (int copy = 0; copy < copies; copy++)
                write_instruction(source, program, i, copy);
    for (size_t i = 0; i < program->result_count; i++) {
        for (int copy = 0; copy < copies; copy++) {
            text_format(source, "        out[%zu][i + %d] = ", i, copy);
            write_operand(source, program, program->results[i], copy);
            text_append(source, ";\n");
        }
    }
    text_append(source, "    }\n}\n");
}
