#include "native/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The structure is KernelCalls. */
static const char preamble[] =
    "struct calls {\n"
    "    double (*sine)(double), (*cosine)(double);\n"
    "    void (*sincos)(double, double *, double *);\n"
    "    double (*evaluate)(unsigned, double, double, double);\n"
    "};\n"
    "#define BITS(n) ((union { unsigned long long bits; double value; }){n}.value)\n"
    "void " SOURCE_FUNCTION "(const double *restrict a, double *restrict r, "
    "const struct calls *c)\n"
    "{\n";

typedef struct {
    char text[32];
} Operand;

/* Arguments are read where they are used, which spares registers. Constants go by their bits, which
 * serves for infinities too. */
static Operand operand_text(const Program *program, Slot slot)
{
    Operand operand;
    if (slot < program->argument_count) {
        (void)snprintf(operand.text, sizeof operand.text, "a[%" PRIu32 "]", slot);
    } else if (slot < program_slot(program, 0)) {
        uint64_t bits;
        memcpy(&bits, &program->constants[slot - program->argument_count], sizeof bits);
        (void)snprintf(operand.text, sizeof operand.text, "BITS(0x%" PRIx64 "u)", bits);
    } else {
        (void)snprintf(operand.text, sizeof operand.text, "v%" PRIu32, slot);
    }
    return operand;
}

static void write_operation(Text *text, const Program *program, size_t index)
{
    const Operation *operation = &program->operations[index];
    const Op op = operation->op;
    const Slot slot = program_slot(program, index), partner = operation->partner;
    const Operand a = operand_text(program, operation->operand[0]);
    const Operand b = operand_text(program, operation->operand[1]);
    const Operand c = operand_text(program, operation->operand[2]);
    if (partner > slot)
        text_format(
            text,
            "    double v%" PRIu32 ", v%" PRIu32 ";\n"
            "    { double x, y; c->sincos(%s, &x, &y); v%" PRIu32 " = x; v%" PRIu32 " = y; }\n",
            slot, partner, a.text, op == OP_SIN ? slot : partner, op == OP_SIN ? partner : slot);
    if (partner != slot)
        return;
    text_format(text, "    double v%" PRIu32 " = ", slot);
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_DIV)
        text_format(text, "%s %s %s;\n", a.text, op_name(op), b.text);
    else if (op == OP_NEG)
        text_format(text, "-%s;\n", a.text);
    else if (op == OP_IF)
        text_format(text, "%s != 0 ? %s : %s;\n", a.text, b.text, c.text);
    else if (op == OP_SIN || op == OP_COS)
        text_format(text, "c->%s(%s);\n", op == OP_SIN ? "sine" : "cosine", a.text);
    else
        text_format(text, "c->evaluate(%d, %s, %s, %s);\n", (int)op, a.text, b.text, c.text);
}

/* Storing each result as soon as it is known frees its register. */
static void write_results(Text *text, const Program *program, Slot from, Slot to)
{
    for (size_t i = 0; i < program->result_count; i++)
        if (program->results[i] >= from && program->results[i] < to)
            text_format(text, "    r[%zu] = %s;\n", i,
                        operand_text(program, program->results[i]).text);
}

void source_write(Text *text, const Program *program)
{
    text_append(text, preamble);
    write_results(text, program, 0, program_slot(program, 0));
    for (size_t i = 0; i < program->operation_count; i++) {
        write_operation(text, program, i);
        write_results(text, program, program_slot(program, i), program_slot(program, i + 1));
    }
    text_append(text, "}\n");
}
