#include "mechanics/equation_writer.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "lang/scope.h"
#include "mechanics/wrap.h"

/* Past this many bytes nobody reads on. A display holds about this much LaTeX on one line. */
enum { MAX_TEXT = 400000, LONGEST_DISPLAY = 200, MIN_REMARK_WIDTH = 18 };

static SymbolName name_of(const void *context, Symbol symbol)
{
    const EquationWriter *writer = context;
    const Description *description = writer->description;
    const Variable *variables = description->variables;
    switch (symbol.kind) {
    case SYMBOL_PARAMETER:
        return (SymbolName){description->parameters[symbol.index].label.name, 0};
    case SYMBOL_COORDINATE:
        return (SymbolName){variables[symbol.index].label.name, 0};
    case SYMBOL_VELOCITY:
        return writer->shows_momenta ? (SymbolName){writer->momenta[symbol.index], 0}
                                     : (SymbolName){variables[symbol.index].label.name, 1};
    case SYMBOL_ACCELERATION:
        return (SymbolName){variables[symbol.index].label.name, 2};
    case SYMBOL_STATE:
        return (SymbolName){variables[2 * description->coordinate_count + symbol.index].label.name,
                            0};
    case SYMBOL_INPUT:
        return (SymbolName){description->inputs[symbol.index].label.name, 0};
    case SYMBOL_MULTIPLIER:
        return (SymbolName){writer->multipliers[symbol.index], 0};
    case SYMBOL_AUXILIARY:
        return (SymbolName){writer->auxiliaries[symbol.index], 0};
    default:
        return (SymbolName){"t", 0};
    }
}

/* The first that, followed by a digit or an index, is nowhere in the model; or else the last. */
static const char *unused_prefix(const Description *description, const char *const *prefix)
{
    for (; prefix[1]; prefix++) {
        const char *at = description->source.text;
        size_t length = strlen(*prefix);
        while ((at = strstr(at, *prefix)) && !strspn(at + length, "_[0123456789"))
            at += length;
        if (!at)
            return *prefix;
    }
    return *prefix;
}

/* A multiplier is called by its column, or else numbered. */
static bool name_multipliers(EquationWriter *writer)
{
    static const char *const prefixes[] = {"lambda", "mu", "multiplier", NULL};
    const Description *description = writer->description;
    const char *prefix = unused_prefix(description, prefixes);
    writer->multipliers = ARENA_NEW(&writer->arena, const char *, description->constraint_count);
    for (size_t k = 0, unnamed = 0; !writer->arena.failed && k < description->constraint_count;
         k++) {
        const char *column = description->constraints[k].column;
        writer->multipliers[k] =
            column ? column : arena_format(&writer->arena, "%s%zu", prefix, ++unnamed);
    }
    return !writer->arena.failed;
}

/* p_NAME, unless the model has such a name of its own. */
static bool name_momenta(EquationWriter *writer)
{
    static const char *const prefixes[] = {"p_", "P_", "pi_", "momentum_"};
    const size_t count = writer->description->coordinate_count;
    writer->momenta = ARENA_NEW(&writer->arena, const char *, count);
    bool is_taken = true;
    for (size_t k = 0; writer->momenta && is_taken && k < ARRAY_LENGTH(prefixes); k++) {
        is_taken = false;
        for (size_t i = 0; i < count; i++) {
            char name[2 * MODEL_MAX_NAME_BYTES];
            snprintf(name, sizeof name, "%s%s", prefixes[k],
                     writer->description->variables[i].label.name);
            writer->momenta[i] = arena_copy_string(&writer->arena, name);
            const Name *own = scope_find(writer->description->scope, name);
            is_taken |= own && own->kind != NAME_OUTPUT && own->kind != NAME_LET;
        }
    }
    return !writer->arena.failed;
}

bool equation_writer_name_auxiliaries(EquationWriter *writer, size_t count)
{
    static const char *const prefixes[] = {"Delta", "det", "determinant", NULL};
    const char *prefix = unused_prefix(writer->description, prefixes);
    const bool is_bare = count == 1 && !scope_find(writer->description->scope, prefix);
    writer->auxiliaries = ARENA_NEW(&writer->arena, const char *, count);
    for (size_t k = 0; writer->auxiliaries && k < count; k++)
        writer->auxiliaries[k] =
            is_bare ? prefix : arena_format(&writer->arena, "%s%zu", prefix, k + 1);
    return !writer->arena.failed;
}

static bool add_reactions(EquationWriter *writer)
{
    const Description *description = writer->description;
    const size_t size = description->coordinate_count;
    Graph *graph = writer->graph;
    writer->reactions = ARENA_NEW(&writer->arena, Expr, size);
    if (writer->arena.failed)
        return false;
    for (size_t i = 0; i < size; i++)
        writer->reactions[i] = EXPR_ZERO;
    for (size_t k = 0; k < description->constraint_count; k++) {
        const Constraint *constraint = &description->constraints[k];
        const Expr multiplier = expr_symbol(graph, SYMBOL_MULTIPLIER, k);
        SparseRow gradient;
        expr_jacobian(graph, &constraint->residual, 1,
                      constraint->on_velocities ? SYMBOL_VELOCITY : SYMBOL_COORDINATE,
                      JACOBIAN_WHOLE, &writer->arena, &gradient);
        for (size_t i = 0; i < gradient.count; i++) {
            Expr *reaction = &writer->reactions[gradient.columns[i]];
            *reaction = expr_add(graph, *reaction, expr_mul(graph, multiplier, gradient.values[i]));
        }
    }
    return true;
}

bool equation_writer_open(EquationWriter *writer, const Model *model, bool latex, size_t width,
                          Text *text)
{
    static const char *const prefixes[] = {"u", "w", "z", "aux", "part", "subexpression", NULL};
    *writer = (EquationWriter){.model = model,
                               .description = &model->description,
                               .latex = latex,
                               .width = width,
                               .graph = graph_fork(model->graph),
                               .text = text,
                               .start = text->length};
    const PrintStyle style = {name_of, writer, unused_prefix(writer->description, prefixes),
                              model->written, latex};
    writer->printer = writer->graph ? printer_create(writer->graph, &style) : NULL;
    return writer->printer && name_multipliers(writer) && name_momenta(writer) &&
           add_reactions(writer);
}

bool equation_writer_close(EquationWriter *writer, Error *error)
{
    const bool had_memory = writer->printer && !writer->arena.failed && !writer->text->failed;
    printer_destroy(writer->printer);
    const bool done = had_memory ? graph_check(writer->graph, error) : error_no_memory(error);
    text_free(&writer->line);
    arena_free(&writer->arena);
    graph_destroy(writer->graph);
    return done;
}

bool equation_writer_is_full(const EquationWriter *writer)
{
    return writer->text->length - writer->start > MAX_TEXT || writer->text->failed;
}

void write_heading(EquationWriter *writer, const char *words, const char *name)
{
    Text *text = writer->text;
    bool latex = writer->latex;
    text_format(text, "%s%s%s", text->length > writer->start ? "\n" : "",
                latex ? "\\subsection*{" : "", words);
    if (name) {
        text_append(text, latex ? " $" : " ");
        print_name(text, name, 0, latex);
        text_append(text, latex ? "$" : "");
    }
    text_append(text, latex ? "}\n" : "\n");
}

/* TeX breaks only inline formulas into lines, so a long one is set as a paragraph. */
void write_line(EquationWriter *writer)
{
    const char *line = text_string(&writer->line);
    if (!writer->latex)
        wrap_equation(writer->text, line, writer->width);
    else if (writer->line.length <= LONGEST_DISPLAY)
        text_format(writer->text, "\\[ %s \\]\n", line);
    else {
        text_append(writer->text,
                    "\\begin{center}\\lineskip=6pt\\lineskiplimit=6pt\\relpenalty=10000\n"
                    "$\\displaystyle\n");
        wrap_equation(writer->text, line, 100);
        text_append(writer->text, "$\\end{center}\n");
    }
    writer->text->failed |= writer->line.failed;
    text_clear(&writer->line);
}

void write_value(EquationWriter *writer, Expr value)
{
    text_append(&writer->line, " = ");
    printer_write(writer->printer, value, &writer->line);
    write_line(writer);
}

void write_partial(EquationWriter *writer, char letter, const char *name, unsigned primes)
{
    bool latex = writer->latex;
    text_format(&writer->line, latex ? "\\frac{\\partial %c}{\\partial " : "d%c/d", letter);
    print_name(&writer->line, name, primes, latex);
    text_append(&writer->line, latex ? "}" : "");
}

void write_remark(EquationWriter *writer, const char *sentence)
{
    const size_t room = writer->width > MIN_REMARK_WIDTH ? writer->width - 2 : SIZE_MAX;
    while (*sentence) {
        size_t length = strlen(sentence);
        if (length > room)
            for (length = room; length > 1 && sentence[length] != ' '; length--)
                continue;
        text_format(writer->text, "  %.*s\n", (int)length, sentence);
        sentence += length + (sentence[length] == ' ');
    }
}

void write_definitions(EquationWriter *writer)
{
    if (printer_owes_definition(writer->printer))
        write_heading(writer, "Where", NULL);
    while (printer_owes_definition(writer->printer) && !equation_writer_is_full(writer)) {
        printer_write_definition(writer->printer, &writer->line);
        write_line(writer);
    }
}
