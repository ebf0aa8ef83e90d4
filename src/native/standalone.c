#include "native/standalone.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "kernel/program.h"
#include "native/identifier.h"

/* How tightly an expression binds. */
typedef enum { BINDS_SUM, BINDS_PRODUCT, BINDS_SIGN, BINDS_WHOLE } Binding;

/* An expression longer than this gets a variable of its own, which keeps lines short. */
enum { LONGEST_INLINED = 44 };

typedef struct {
    const char *text;
    Binding binding;
} Phrase;

/* C has no function for these operations, or one that treats NaN or signs in another way. */
static const char *const definitions[OP_COUNT] = {
    [OP_SIGN] = "(double x)\n{\n    return x > 0 ? 1 : x < 0 ? -1 : x;\n}\n",
    [OP_MIN] = "(double x, double y)\n{\n    return x < y || isnan(x) ? x : y;\n}\n",
    [OP_MAX] = "(double x, double y)\n{\n    return x > y || isnan(x) ? x : y;\n}\n",
    [OP_MOD] = ("(double x, double y)\n{\n    const double rest = fmod(x, y);\n"
                "    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;\n}\n"),
    [OP_WRAP] = ("(double x)\n{\n    const double pi = 3.141592653589793;\n"
                 "    const double rest = remainder(x, 2 * pi);\n"
                 "    return rest <= -pi ? pi : rest;\n}\n"),
};

typedef struct {
    Text *text;
    const StandaloneNames *names;
    Arena arena;
    Program program;
    Identifiers identifiers;
    const uint32_t *uses;
    Phrase *phrases; /* of each slot */
    Text line;
    size_t temporaries;
} Writer;

static const char *keep_line(Writer *writer)
{
    const char *kept = arena_copy_string(&writer->arena, text_string(&writer->line));
    text_clear(&writer->line);
    return kept ? kept : "";
}

static Phrase number_phrase(Writer *writer, double value)
{
    if (isfinite(value)) {
        const NumberText number = number_text(value);
        text_format(&writer->line, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
    } else {
        text_append(&writer->line, isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY");
    }
    return (Phrase){keep_line(writer), signbit(value) ? BINDS_SIGN : BINDS_WHOLE};
}

static void append_operand(Writer *writer, Slot slot, Binding least)
{
    const Phrase phrase = writer->phrases[slot];
    text_format(&writer->line, phrase.binding < least ? "(%s)" : "%s", phrase.text);
}

static Binding append_arithmetic(Writer *writer, Op op, const Slot *operand)
{
    if (op == OP_NEG) {
        text_append(&writer->line, "-");
        append_operand(writer, operand[0], BINDS_WHOLE);
        return BINDS_SIGN;
    }
    const Binding binding = op == OP_ADD || op == OP_SUB ? BINDS_SUM : BINDS_PRODUCT;
    append_operand(writer, operand[0], binding);
    text_format(&writer->line, " %s ", op_name(op));
    append_operand(writer, operand[1], binding + 1);
    return binding;
}

static Binding append_operation(Writer *writer, const Operation *operation)
{
    const OpTraits *traits = &op_traits[operation->op];
    const Slot *operand = operation->operand;
    const char *name = traits->c_name ? traits->c_name : traits->name;
    const char *a = writer->phrases[operand[0]].text, *b = writer->phrases[operand[1]].text;
    switch (traits->form) {
    case FORM_ARITHMETIC:
        return append_arithmetic(writer, operation->op, operand);
    case FORM_FUNCTION:
        text_format(&writer->line, "%s(%s", name, a);
        for (size_t i = 1; i < traits->arity; i++)
            text_format(&writer->line, ", %s", writer->phrases[operand[i]].text);
        text_append(&writer->line, ")");
        break;
    case FORM_COMPARISON:
        text_format(&writer->line, "(%s %s %s ? 1.0 : 0.0)", a, name, b);
        break;
    case FORM_CONNECTIVE:
        text_format(&writer->line, "(%s != 0 %s %s != 0 ? 1.0 : 0.0)", a, name, b);
        break;
    case FORM_SELECTION:
        text_format(&writer->line, "(%s != 0 ? %s : %s)", a, b, writer->phrases[operand[2]].text);
        break;
    case FORM_LEAF:
        break;
    }
    return BINDS_WHOLE;
}

/* The sine of theta is called sin_theta; what has no such name is numbered. */
static const char *name_temporary(Writer *writer, const Operation *operation)
{
    if ((operation->op == OP_SIN || operation->op == OP_COS) &&
        operation->operand[0] < writer->program.argument_count)
        text_format(&writer->line, "%s_%s", op_name(operation->op),
                    writer->phrases[operation->operand[0]].text);
    else
        text_format(&writer->line, "u%zu", ++writer->temporaries);
    return identifier_claim(&writer->identifiers, keep_line(writer));
}

static void write_operations(Writer *writer)
{
    const Program *program = &writer->program;
    for (size_t i = 0; i < program->constant_count; i++)
        writer->phrases[program->argument_count + i] = number_phrase(writer, program->constants[i]);
    for (size_t i = 0; i < program->operation_count; i++) {
        const Slot slot = program_slot(program, i);
        const Binding binding = append_operation(writer, &program->operations[i]);
        const char *value = keep_line(writer);
        writer->phrases[slot] = (Phrase){value, binding};
        if (writer->uses[slot] == 1 && strlen(value) <= LONGEST_INLINED)
            continue;
        const char *name = name_temporary(writer, &program->operations[i]);
        text_format(writer->text, "    const double %s = %s;\n", name, value);
        writer->phrases[slot] = (Phrase){name, BINDS_WHOLE};
    }
}

/* Nothing in the text can end the comment, open another, or join lines. */
static void append_comment_text(Text *text, const char *words)
{
    for (char last = ' '; *words; last = *words++) {
        if ((last == '*' && *words == '/') || (last == '/' && *words == '*') ||
            (last == '?' && *words == '?'))
            text_append(text, " ");
        if (*words == '\n')
            text_append(text, words[1] == '\n' ? "\n *" : "\n * ");
        else
            text_append_span(text, words, 1);
    }
}

static void write_heading(Writer *writer)
{
    if (writer->names->comment) {
        text_append(writer->text, "/* ");
        append_comment_text(writer->text, writer->names->comment);
        text_append(writer->text, " */\n");
    }
    if (!writer->names->is_defined)
        text_append(writer->text, "#include <math.h>\n\n");
    bool is_claimed[OP_COUNT] = {false}, is_own[OP_COUNT] = {false};
    bool *is_defined = writer->names->is_defined ? writer->names->is_defined : is_own;
    for (size_t i = 0; i < writer->program.operation_count; i++) {
        const Op op = writer->program.operations[i].op;
        if (!definitions[op] || is_claimed[op])
            continue;
        const char *name = identifier_claim(&writer->identifiers, op_traits[op].c_name);
        if (!is_defined[op])
            text_format(writer->text, "static double %s%s\n", name, definitions[op]);
        is_claimed[op] = is_defined[op] = true;
    }
}

static void write_signature(Writer *writer, const char **parameters)
{
    const StandaloneNames *names = writer->names;
    text_format(writer->text, "%svoid %s(", names->is_defined ? "static " : "",
                identifier_claim(&writer->identifiers, names->function));
    const char *separator = "";
    for (size_t i = 0; i < names->input_count + names->output_count; i++) {
        const StandaloneGroup *group =
            i < names->input_count ? &names->inputs[i] : &names->outputs[i - names->input_count];
        if (!group->count)
            continue;
        parameters[i] = identifier_claim(&writer->identifiers, group->name);
        if (group->scalar)
            text_format(writer->text, "%sdouble %s", separator, parameters[i]);
        else
            text_format(writer->text, "%s%sdouble %s[%zu]", separator,
                        i < names->input_count ? "const " : "", parameters[i], group->count);
        separator = ", ";
    }
    text_append(writer->text, ")\n{\n");
}

static void declare_argument(Writer *writer, size_t index, const char *value)
{
    const char *name = identifier_claim(&writer->identifiers, writer->names->argument_names[index]);
    writer->phrases[index] = (Phrase){name, BINDS_WHOLE};
    if (writer->uses[index])
        text_format(writer->text, "    const double %s = %s;\n", name, value);
}

static void write_arguments(Writer *writer, const char *const *parameters)
{
    const StandaloneNames *names = writer->names;
    size_t index = 0;
    for (size_t i = 0; i < names->input_count; i++) {
        bool used = false;
        for (size_t k = 0; k < names->inputs[i].count; k++, index++) {
            used |= writer->uses[index] > 0;
            writer->phrases[index] = (Phrase){parameters[i], BINDS_WHOLE};
            if (names->inputs[i].scalar)
                continue;
            text_format(&writer->line, "%s[%zu]", parameters[i], k);
            declare_argument(writer, index, keep_line(writer));
        }
        if (names->inputs[i].count && !used)
            text_format(writer->text, "    (void)%s;\n", parameters[i]);
    }
    text_append(writer->text, "\n");
    const size_t first_constant = index;
    for (; index < writer->program.argument_count; index++)
        declare_argument(writer, index,
                         number_phrase(writer, names->constants[index - first_constant]).text);
    if (index > first_constant)
        text_append(writer->text, "\n");
}

static void write_results(Writer *writer, const char *const *parameters)
{
    const StandaloneNames *names = writer->names;
    text_append(writer->text, "\n");
    for (size_t i = 0, index = 0; i < names->output_count; i++)
        for (size_t k = 0; k < names->outputs[i].count; k++, index++) {
            text_format(writer->text, "    %s[%zu] = %s;", parameters[i], k,
                        writer->phrases[writer->program.results[index]].text);
            if (names->result_names) {
                text_append(writer->text, " /* ");
                append_comment_text(writer->text, names->result_names[index]);
                text_append(writer->text, " */");
            }
            text_append(writer->text, "\n");
        }
    text_append(writer->text, "}\n");
}

static bool write_file(Writer *writer, Error *error)
{
    const StandaloneNames *names = writer->names;
    writer->uses = program_count_uses(&writer->program, &writer->arena);
    writer->phrases = ARENA_NEW(&writer->arena, Phrase, program_slot_count(&writer->program));
    const size_t groups = names->input_count + names->output_count;
    const char **parameters = ARENA_NEW(&writer->arena, const char *, groups);
    const size_t most_names = program_slot_count(&writer->program) + groups + OP_COUNT;
    if (!identifiers_start(&writer->identifiers, most_names, &writer->arena))
        return error_no_memory(error);
    write_heading(writer);
    write_signature(writer, parameters);
    write_arguments(writer, parameters);
    write_operations(writer);
    write_results(writer, parameters + names->input_count);
    if (writer->arena.failed || writer->line.failed || writer->text->failed)
        return error_no_memory(error);
    return true;
}

bool standalone_write(Text *text, const KernelSpec *spec, const StandaloneNames *names,
                      Error *error)
{
    Writer writer = {.text = text, .names = names};
    const bool written =
        program_build(&writer.program, spec, &writer.arena, error) && write_file(&writer, error);
    text_free(&writer.line);
    arena_free(&writer.arena);
    return written;
}
