/* The equations are derived afresh from the statements, since those of the model are arranged for
 * speed, with sines of differences multiplied out. */
#include "mechanics/equation_text.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "expr/calculus.h"
#include "expr/latex.h"
#include "expr/print.h"
#include "lang/scope.h"
#include "mechanics/wrap.h"

/* Past this many bytes nobody reads on. A display holds about this much LaTeX on one line. */
enum { MAX_TEXT = 400000, LONGEST_DISPLAY = 200 };

typedef struct {
    const Description *description;
    const EquationStyle *style;
    Graph *graph;
    Printer *printer;
    Text *text;
    Text line;
    size_t start; /* of what this writes, within `text` */
    const Expr *momentum;
    Arena arena;
    Expr *momentum_rate;
    Expr *reactions;          /* the constraints' force on each coordinate */
    const char **multipliers; /* their names */
} Writer;

static SymbolName name_of(const void *context, Symbol symbol)
{
    const Writer *writer = context;
    const Description *description = writer->description;
    const Variable *variables = description->variables;
    switch (symbol.kind) {
    case SYMBOL_PARAMETER:
        return (SymbolName){description->parameters[symbol.index].label.name, 0};
    case SYMBOL_COORDINATE:
        return (SymbolName){variables[symbol.index].label.name, 0};
    case SYMBOL_VELOCITY:
        return (SymbolName){variables[symbol.index].label.name, 1};
    case SYMBOL_ACCELERATION:
        return (SymbolName){variables[symbol.index].label.name, 2};
    case SYMBOL_STATE:
        return (SymbolName){variables[2 * description->coordinate_count + symbol.index].label.name,
                            0};
    case SYMBOL_INPUT:
        return (SymbolName){description->inputs[symbol.index].label.name, 0};
    case SYMBOL_MULTIPLIER:
        return (SymbolName){writer->multipliers[symbol.index], 0};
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
static bool name_multipliers(Writer *writer)
{
    static const char *const prefixes[] = {"lambda", "mu", "multiplier", NULL};
    const Description *description = writer->description;
    const char *prefix = unused_prefix(description, prefixes);
    writer->multipliers = ARENA_NEW(&writer->arena, const char *, description->constraint_count);
    for (size_t k = 0, unnamed = 0; !writer->arena.failed && k < description->constraint_count;
         k++) {
        const char *column = description->constraints[k].column;
        char name[MODEL_MAX_NAME_BYTES];
        if (!column)
            snprintf(name, sizeof name, "%s%zu", prefix, ++unnamed);
        writer->multipliers[k] = column ? column : arena_copy_string(&writer->arena, name);
    }
    return !writer->arena.failed;
}

static bool derive(Writer *writer)
{
    const Description *description = writer->description;
    const size_t size = description->coordinate_count;
    Graph *graph = writer->graph;
    writer->momentum_rate = ARENA_NEW(&writer->arena, Expr, size);
    writer->reactions = ARENA_NEW(&writer->arena, Expr, size);
    if (writer->arena.failed)
        return false;
    scope_differentiate(description->scope, graph, writer->momentum, size, writer->momentum_rate);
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

static bool is_full(const Writer *writer)
{
    return writer->text->length - writer->start > MAX_TEXT || writer->text->failed;
}

/* `name` may be NULL. */
static void write_heading(Writer *writer, const char *words, const char *name)
{
    Text *text = writer->text;
    bool latex = writer->style->latex;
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
static void end_line(Writer *writer)
{
    const char *line = text_string(&writer->line);
    if (!writer->style->latex)
        wrap_equation(writer->text, line, writer->style->width);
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

/* Ends the line with "= value". */
static void write_value(Writer *writer, Expr value)
{
    text_append(&writer->line, " = ");
    printer_write(writer->printer, value, &writer->line);
    end_line(writer);
}

static void write_energy(Writer *writer, const char *heading, const char *letter, Expr value)
{
    write_heading(writer, heading, NULL);
    text_append(&writer->line, letter);
    write_value(writer, value);
}

static void write_energies(Writer *writer)
{
    const Description *description = writer->description;
    if (description->has_energies) {
        write_energy(writer, "Kinetic energy", "T", description->kinetic);
        write_energy(writer, "Potential energy", "V", description->potential);
        write_heading(writer, "Lagrangian", NULL);
        text_append(&writer->line, "L = T - V");
        end_line(writer);
    } else {
        write_energy(writer, "Lagrangian", "L", description->lagrangian);
    }
    if (description->dissipation != EXPR_ZERO)
        write_energy(writer, "Dissipation", "D", description->dissipation);
}

static void add_partial(Writer *writer, char letter, const char *name, unsigned primes)
{
    bool latex = writer->style->latex;
    text_format(&writer->line, latex ? "\\frac{\\partial %c}{\\partial " : "d%c/d", letter);
    print_name(&writer->line, name, primes, latex);
    text_append(&writer->line, latex ? "}" : "");
}

static void add_momentum_rate(Writer *writer, const char *name)
{
    bool latex = writer->style->latex;
    text_append(&writer->line, latex ? "\\frac{d}{dt}" : "d/dt(");
    add_partial(writer, 'L', name, 1);
    text_append(&writer->line, latex ? "" : ")");
}

static void write_steps(Writer *writer, size_t index, Expr slope, Expr damping, Expr force)
{
    const char *name = writer->description->variables[index].label.name;
    write_heading(writer, "Derivatives for", name);
    add_partial(writer, 'L', name, 1);
    write_value(writer, writer->momentum[index]);
    add_momentum_rate(writer, name);
    write_value(writer, writer->momentum_rate[index]);
    add_partial(writer, 'L', name, 0);
    write_value(writer, slope);
    if (damping != EXPR_ZERO) {
        add_partial(writer, 'D', name, 1);
        write_value(writer, damping);
    }
    write_heading(writer, "Equation for", name);
    add_momentum_rate(writer, name);
    text_append(&writer->line, " - ");
    add_partial(writer, 'L', name, 0);
    if (damping != EXPR_ZERO) {
        text_append(&writer->line, " + ");
        add_partial(writer, 'D', name, 1);
    }
    write_value(writer, force);
}

static void write_motion(Writer *writer, size_t index)
{
    const Description *description = writer->description;
    Graph *graph = writer->graph;
    const Variable *coordinate = &description->variables[index];
    Expr velocity = coordinate[description->coordinate_count].symbol;
    Expr slope = expr_differentiate(graph, description->lagrangian, coordinate->symbol);
    Expr damping = expr_differentiate(graph, description->dissipation, velocity);
    Expr force = expr_add(graph, description->forces[index], writer->reactions[index]);
    if (writer->style->steps)
        write_steps(writer, index, slope, damping, force);
    else
        write_heading(writer, "Equation for", coordinate->label.name);
    Expr left = expr_add(graph, expr_sub(graph, writer->momentum_rate[index], slope), damping);
    printer_write(writer->printer, left, &writer->line);
    write_value(writer, force);
    for (size_t i = 0; i < description->friction_count; i++)
        if (description->frictions[i].coordinate == index) {
            text_append(writer->text, "  Dry friction adds to the right side.\n");
            break;
        }
}

static void write_rate(Writer *writer, const Variable *state)
{
    write_heading(writer, "Equation for", state->label.name);
    print_name(&writer->line, state->label.name, 1, writer->style->latex);
    write_value(writer, state->rate);
}

static void write_constraint(Writer *writer, size_t index)
{
    const Constraint *constraint = &writer->description->constraints[index];
    write_heading(writer, "Constraint held by", writer->multipliers[index]);
    printer_write(writer->printer, constraint->residual, &writer->line);
    write_value(writer, EXPR_ZERO);
}

static void write_all(Writer *writer)
{
    const Description *description = writer->description;
    size_t size = description->coordinate_count;
    const bool steps = writer->style->steps;
    if (steps && size > 0)
        write_energies(writer);
    /* A derivation starts from the constraints; a summary ends with them. */
    for (size_t k = 0; steps && k < description->constraint_count && !is_full(writer); k++)
        write_constraint(writer, k);
    if (steps && description->constraint_count)
        text_append(writer->text,
                    "\nEach adds to the right sides its multiplier times its derivative by the\n"
                    "coordinate, or by the velocity if it has any.\n");
    for (size_t i = 0; i < size && !is_full(writer); i++)
        write_motion(writer, i);
    for (size_t i = 2 * size; i < description->variable_count && !is_full(writer); i++)
        write_rate(writer, &description->variables[i]);
    for (size_t k = 0; !steps && k < description->constraint_count && !is_full(writer); k++)
        write_constraint(writer, k);
    if (printer_owes_definition(writer->printer))
        write_heading(writer, "Where", NULL);
    while (printer_owes_definition(writer->printer) && !is_full(writer)) {
        printer_write_definition(writer->printer, &writer->line);
        end_line(writer);
    }
    if (is_full(writer))
        text_append(writer->text, "\nThe rest is too long to print.\n");
    if (description->contact_count)
        text_append(writer->text, "\nContact forces add to the right sides.\n");
}

bool equations_write(const Model *model, const EquationStyle *style, Text *text, Error *error)
{
    const Description *description = &model->description;
    static const char *const prefixes[] = {"u", "w", "z", "aux", "part", "subexpression", NULL};
    Writer writer = {.description = description,
                     .style = style,
                     .graph = graph_fork(model->graph),
                     .text = text,
                     .start = text->length,
                     .momentum = model->momentum};
    PrintStyle print_style = {name_of, &writer, unused_prefix(description, prefixes),
                              model->written, style->latex};
    writer.printer = writer.graph ? printer_create(writer.graph, &print_style) : NULL;
    bool ready = writer.printer && name_multipliers(&writer) && derive(&writer);
    if (ready)
        write_all(&writer);
    printer_destroy(writer.printer);
    bool done = ready && !text->failed ? graph_check(writer.graph, error) : error_no_memory(error);
    text_free(&writer.line);
    arena_free(&writer.arena);
    graph_destroy(writer.graph);
    return done;
}

/* As tab stops, because a tabular would not break across pages. */
static void write_parameters(const Model *model, const double *parameters, Text *text)
{
    const Description *description = &model->description;
    if (description->parameter_count == 0)
        return;
    text_append(text, "\\subsection*{Parameters}\n\\begin{tabbing}\n"
                      "\\hspace{6em}\\=\\hspace{12em}\\=\\kill\n");
    for (size_t i = 0; i < description->parameter_count; i++) {
        const Label *label = &description->parameters[i].label;
        text_append(text, i ? "\\\\\n$" : "$");
        latex_name(text, label->name, 0);
        text_format(text, "$ \\> %s ", number_rounded(parameters[i], 10).text);
        latex_prose(text, label->unit);
        text_append(text, " \\> ");
        latex_prose(text, label->description);
    }
    text_append(text, "\n\\end{tabbing}\n");
}

bool latex_document_write(const Model *model, const double *parameters, bool steps, Text *text,
                          Error *error)
{
    text_append(text, "\\documentclass{article}\n\\usepackage[utf8]{inputenc}\n"
                      "\\usepackage[margin=25mm]{geometry}\n"
                      "\\usepackage{amsmath}\n\\begin{document}\n\\section*{");
    latex_prose(text, model->description.title);
    text_append(text, "}\n");
    write_parameters(model, parameters, text);
    if (!equations_write(model, &(EquationStyle){.steps = steps, .latex = true}, text, error))
        return false;
    text_append(text, "\\end{document}\n");
    return true;
}
