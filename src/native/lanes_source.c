/* A program for lanes, written as C with the vector extensions of GCC and Clang. */
#include <inttypes.h>
#include <string.h>

#include "native/lanes_program.h"

/* AVX2 has 16 registers, and the factors need some. */
enum { MAX_SUMS_AT_ONCE = 10 };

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
    text_append(source, "/* GCC would otherwise undo the interleaving, and at -O1 leave out the\n"
                        " * vzeroupper without which the caller's arithmetic crawls. */\n"
                        "#ifndef __clang__\n"
                        "#pragma GCC optimize(\"no-tree-ter\", \"fp-contract=off\")\n"
                        "#pragma GCC optimize(\"expensive-optimizations\")\n"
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
 * broadcast on each use, where a multiply-add can read memory for nothing. They lie in one table,
 * and the function hides its address, so that one register reaches them all. */
static void write_constants(Text *source, const LaneProgram *program, int width, const char *name)
{
    size_t count = 0;
    text_append(source, "enum {");
    for (size_t i = 0; i < program->count; i++)
        if (program->instructions[i].op == LANE_CONSTANT)
            text_format(source, " %s_k%zu = %zu,", name, i, count++);
    text_format(source, " %s_count };\nstatic const Constant %s_constants[] = {\n", name, name);
    for (size_t i = 0; i < program->count; i++) {
        if (program->instructions[i].op != LANE_CONSTANT)
            continue;
        uint64_t bits;
        memcpy(&bits, &program->instructions[i].constant, sizeof bits);
        text_append(source, "{{");
        for (int lane = 0; lane < width; lane++)
            text_format(source, "0x%" PRIx64 "ull, ", bits);
        text_append(source, "}},\n");
    }
    text_append(source, "{{0}}};\n");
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

static void open_function(Text *source, const LaneProgram *program, int width, const char *name,
                          int copies)
{
    write_constants(source, program, width, name);
    text_format(source,
                "#undef CONSTANT\n#define CONSTANT(place) constants[%s_k##place].vector\n"
                "void %s(Vector *const *in, Vector *const *out, Evaluator *evaluate,\n"
                "        Vector *room, long lanes)\n{\n"
                "    for (long i = 0; i * WIDTH < lanes; i += %d) {\n"
                "        const Constant *constants = %s_constants;\n"
                "        __asm__ volatile(\"\" : \"+r\"(constants));\n",
                name, name, copies, name);
}

void lane_source_function(Text *source, const LaneProgram *program, int width, const char *name)
{
    /* Only AVX-512 has the registers to interleave two vectors as well. */
    const int copies = program->is_interleaved && width == 8 ? 2 : 1;
    open_function(source, program, width, name, copies);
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

static void write_order_table(Text *source, size_t order, int width, const char *name)
{
    text_format(source, "static const Vector %s_orders[][%d] = {\n", name, ORDER_ARGUMENTS);
    for (size_t k = 1; k < order; k++) {
        double values[ORDER_ARGUMENTS];
        lane_order_arguments(k, values);
        text_append(source, "{");
        for (size_t i = 0; i < ORDER_ARGUMENTS; i++) {
            text_append(source, "{");
            for (int lane = 0; lane < width; lane++)
                text_format(source, "%a, ", values[i]);
            text_append(source, "}, ");
        }
        text_append(source, "},\n");
    }
    text_append(source, "};\n");
}

/* Sums side by side, which hide each other's latency and share their loads. */
static void write_sums(Text *source, const LaneSum *sums, size_t count, size_t stride)
{
    for (const LaneSum *sum = sums; sum < sums + count; sum++)
        text_format(source, "        Vector s%" PRIu32 " = {0};\n", sum->argument);
    text_append(source, "        if (k % 2 == 0) {\n");
    for (const LaneSum *sum = sums; sum < sums + count; sum++)
        text_format(source,
                    "            s%" PRIu32 " = middle[%" PRIu32 "] * middle[%" PRIu32 "]%s;\n",
                    sum->argument, sum->left, sum->right, sum->left == sum->right ? " * 0.5" : "");
    text_format(source,
                "        }\n"
                "        for (const Vector *high = middle + %zu, *low = kept + (k - 1) / 2 * %zu;\n"
                "             low > kept; low -= %zu, high += %zu) {\n",
                stride, stride, stride, stride);
    for (const LaneSum *sum = sums; sum < sums + count; sum++) {
        for (int turn = 0; turn < (sum->left == sum->right ? 1 : 2); turn++)
            text_format(source,
                        "            s%" PRIu32 " = MUL_ADD(low[%" PRIu32 "], high[%" PRIu32
                        "], s%" PRIu32 ");\n",
                        sum->argument, turn ? sum->right : sum->left, turn ? sum->left : sum->right,
                        sum->argument);
    }
    text_append(source, "        }\n");
    for (const LaneSum *sum = sums; sum < sums + count; sum++)
        if (sum->left == sum->right)
            text_format(source, "        s%" PRIu32 " *= 2;\n", sum->argument);
}

static void write_rule(Text *source, const LaneProgram *rule, const LaneRecurrence *recurrence,
                       const char *name)
{
    for (size_t i = 0; i < rule->count; i++) {
        const size_t argument = rule->instructions[i].detail;
        if (rule->instructions[i].op == LANE_CONSTANT)
            continue;
        if (rule->instructions[i].op != LANE_ARGUMENT)
            write_instruction(source, rule, i, 0);
        else if (argument < ORDER_ARGUMENTS)
            text_format(source, "        Vector v%zu_0 = %s_orders[k - 1][%zu];\n", i, name,
                        argument);
        else if (argument < recurrence->first_sum)
            text_format(source, "        Vector v%zu_0 = room[%zu];\n", i,
                        argument - ORDER_ARGUMENTS);
        else
            text_format(source, "        Vector v%zu_0 = s%zu;\n", i, argument);
    }
    for (size_t i = 0; i < recurrence->factor_count; i++) {
        text_format(source, "        kept[k * %zu + %zu] = ", recurrence->factor_count, i);
        write_operand(source, rule, rule->results[recurrence->factors[i]], 0);
        text_append(source, ";\n");
    }
    for (size_t i = 0; i < recurrence->size; i++) {
        text_format(source, "        out[(k - 1) * %zu + %zu][i] = room[%zu] = ", recurrence->size,
                    i, i);
        write_operand(source, rule, rule->results[recurrence->first_state + i], 0);
        text_append(source, ";\n");
    }
}

/* One vector goes through all the orders, so that its coefficients stay in the nearest cache. */
void lane_source_series(Text *source, const LaneProgram *rule, const LaneRecurrence *recurrence,
                        int width, const char *name)
{
    const size_t given = recurrence->first_sum - ORDER_ARGUMENTS, count = recurrence->sum_count;
    write_order_table(source, recurrence->order, width, name);
    open_function(source, rule, width, name, 1);
    text_format(source,
                "      Vector *kept = room + %zu;\n"
                "      for (long j = 0; j < %zu; j++)\n"
                "        room[j] = in[j][i];\n"
                "      for (unsigned long k = 1; k < %zu; k++) {\n"
                "        const Vector *middle = kept + k / 2 * %zu;\n",
                given, given, recurrence->order, recurrence->factor_count);
    for (size_t first = 0, groups = (count + MAX_SUMS_AT_ONCE - 1) / MAX_SUMS_AT_ONCE; groups;
         groups--) {
        const size_t share = (count - first) / groups;
        write_sums(source, recurrence->sums + first, share, recurrence->factor_count);
        first += share;
    }
    write_rule(source, rule, recurrence, name);
    text_append(source, "      }\n    }\n}\n");
}
