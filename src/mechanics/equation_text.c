/* The equations are derived afresh from the statements, since those of the model are arranged for
 * speed, with sines of differences multiplied out. */
#include "mechanics/equation_text.h"

#include "base/number.h"
#include "expr/calculus.h"
#include "expr/latex.h"
#include "expr/simplify.h"
#include "lang/scope.h"
#include "mechanics/equation_writer.h"
#include "mechanics/hamiltonian.h"

static void write_energy(EquationWriter *writer, const char *heading, const char *letter,
                         Expr value)
{
    write_heading(writer, heading, NULL);
    text_append(&writer->line, letter);
    write_value(writer, value);
}

static void write_energies(EquationWriter *writer)
{
    const Description *description = writer->description;
    if (description->has_energies) {
        write_energy(writer, "Kinetic energy", "T", description->kinetic);
        write_energy(writer, "Potential energy", "V", description->potential);
        write_heading(writer, "Lagrangian", NULL);
        text_append(&writer->line, "L = T - V");
        write_line(writer);
    } else {
        write_energy(writer, "Lagrangian", "L", description->lagrangian);
    }
    if (description->dissipation != EXPR_ZERO)
        write_energy(writer, "Dissipation", "D", description->dissipation);
}

static void add_momentum_rate(EquationWriter *writer, const char *name)
{
    bool latex = writer->latex;
    text_append(&writer->line, latex ? "\\frac{d}{dt}" : "d/dt(");
    write_partial(writer, 'L', name, 1);
    text_append(&writer->line, latex ? "" : ")");
}

static void write_steps(EquationWriter *writer, size_t index, Expr momentum_rate, Expr slope,
                        Expr damping, Expr force)
{
    const char *name = writer->description->variables[index].label.name;
    write_heading(writer, "Derivatives for", name);
    write_partial(writer, 'L', name, 1);
    write_value(writer, writer->model->momentum[index]);
    add_momentum_rate(writer, name);
    write_value(writer, momentum_rate);
    write_partial(writer, 'L', name, 0);
    write_value(writer, slope);
    if (damping != EXPR_ZERO) {
        write_partial(writer, 'D', name, 1);
        write_value(writer, damping);
    }
    write_heading(writer, "Equation for", name);
    add_momentum_rate(writer, name);
    text_append(&writer->line, " - ");
    write_partial(writer, 'L', name, 0);
    if (damping != EXPR_ZERO) {
        text_append(&writer->line, " + ");
        write_partial(writer, 'D', name, 1);
    }
    write_value(writer, force);
}

static void note_friction(EquationWriter *writer, size_t coordinate)
{
    for (size_t i = 0; i < writer->description->friction_count; i++)
        if (writer->description->frictions[i].coordinate == coordinate) {
            write_remark(writer, "Dry friction adds to the right side.");
            return;
        }
}

static void write_motion(EquationWriter *writer, size_t index, Expr momentum_rate, bool steps)
{
    const Description *description = writer->description;
    Graph *graph = writer->graph;
    const Variable *coordinate = &description->variables[index];
    Expr velocity = coordinate[description->coordinate_count].symbol;
    Expr slope = expr_differentiate(graph, description->lagrangian, coordinate->symbol);
    Expr damping = expr_differentiate(graph, description->dissipation, velocity);
    Expr force = expr_add(graph, description->forces[index], writer->reactions[index]);
    if (steps)
        write_steps(writer, index, momentum_rate, slope, damping, force);
    else
        write_heading(writer, "Equation for", coordinate->label.name);
    Expr left = expr_add(graph, expr_sub(graph, momentum_rate, slope), damping);
    printer_write(writer->printer, left, &writer->line);
    write_value(writer, force);
    note_friction(writer, index);
}

static void write_rate(EquationWriter *writer, const Variable *state, Expr rate)
{
    write_heading(writer, "Equation for", state->label.name);
    print_name(&writer->line, state->label.name, 1, writer->latex);
    write_value(writer, rate);
}

static void write_constraint(EquationWriter *writer, size_t index, Expr residual)
{
    write_heading(writer, "Constraint held by", writer->multipliers[index]);
    printer_write(writer->printer, residual, &writer->line);
    write_value(writer, EXPR_ZERO);
}

static void list_agents(Text *text, unsigned agents, const char *last_joint)
{
    for (unsigned agent = 0; agent < AGENT_COUNT; agent++) {
        if (!(agents >> agent & 1))
            continue;
        const bool is_first = !(agents & ((1U << agent) - 1)), is_last = !(agents >> agent >> 1);
        text_format(text, "%s%s",
                    is_first  ? ""
                    : is_last ? last_joint
                              : ", ",
                    agent_text((Agent)agent));
    }
}

static void write_conservation(EquationWriter *writer, Agents agents)
{
    Text sentence = {0};
    text_append(&sentence, agents.acting ? "Its momentum is not conserved: it is changed by "
                           : agents.idle ? "Its momentum is conserved, unless you bring in "
                                         : "Its momentum is conserved");
    list_agents(&sentence, agents.acting ? agents.acting : agents.idle,
                agents.acting ? " and " : " or ");
    text_append(&sentence, ".");
    write_remark(writer, text_string(&sentence));
    writer->text->failed |= sentence.failed;
    text_free(&sentence);
}

static void write_cyclic(EquationWriter *writer, const EquationStyle *style)
{
    const Model *model = writer->model;
    SparseRow slopes;
    expr_jacobian(writer->graph, &model->description.lagrangian, 1, SYMBOL_COORDINATE,
                  JACOBIAN_WHOLE, &writer->arena, &slopes);
    for (size_t i = 0; i < model->description.coordinate_count; i++) {
        if (equation_writer_is_full(writer) ||
            !expr_vanishes(writer->graph, sparse_entry(slopes, i)))
            continue;
        write_heading(writer, "Cyclic coordinate", model->description.variables[i].label.name);
        if (!style->hamiltonian) {
            print_name(&writer->line, writer->momenta[i], 0, writer->latex);
            write_value(writer, model->momentum[i]);
        }
        write_conservation(writer, coordinate_agents(writer->graph, model, style->settings, i));
    }
}

static void write_lagrange(EquationWriter *writer, bool steps)
{
    const Description *description = writer->description;
    size_t size = description->coordinate_count;
    Expr *rates = ARENA_NEW(&writer->arena, Expr, size);
    if (!rates)
        return;
    scope_differentiate(description->scope, writer->graph, writer->model->momentum, size, rates);
    if (steps && size > 0)
        write_energies(writer);
    /* A derivation starts from the constraints; a summary ends with them. */
    for (size_t k = 0;
         steps && k < description->constraint_count && !equation_writer_is_full(writer); k++)
        write_constraint(writer, k, description->constraints[k].residual);
    if (steps && description->constraint_count)
        text_append(writer->text,
                    "\nEach adds to the right sides its multiplier times its derivative by the\n"
                    "coordinate, or by the velocity if it has any.\n");
    for (size_t i = 0; i < size && !equation_writer_is_full(writer); i++)
        write_motion(writer, i, rates[i], steps);
    for (size_t i = 2 * size; i < description->variable_count && !equation_writer_is_full(writer);
         i++)
        write_rate(writer, &description->variables[i], description->variables[i].rate);
    for (size_t k = 0;
         !steps && k < description->constraint_count && !equation_writer_is_full(writer); k++)
        write_constraint(writer, k, description->constraints[k].residual);
}

static Expr in_momenta(EquationWriter *writer, const Hamiltonian *hamiltonian, Expr expr)
{
    const size_t size = writer->description->coordinate_count;
    if (!expr_uses(writer->graph, expr, SYMBOL_VELOCITY))
        return expr;
    Expr *symbols = ARENA_NEW(&writer->arena, Expr, size);
    for (size_t i = 0; symbols && i < size; i++)
        symbols[i] = expr_symbol(writer->graph, SYMBOL_VELOCITY, i);
    if (symbols)
        expr_substitute(writer->graph, &expr, 1, symbols, hamiltonian->velocities, size, &expr);
    return expr;
}

/* What has no potential adds to the rate of the momentum. */
static void write_canonical_pair(EquationWriter *writer, const Hamiltonian *hamiltonian,
                                 size_t index)
{
    const Description *description = writer->description;
    Graph *graph = writer->graph;
    const char *name = description->variables[index].label.name;
    const Expr damping = expr_differentiate(graph, description->dissipation,
                                            expr_symbol(graph, SYMBOL_VELOCITY, index));
    const Expr applied = expr_add(graph, description->forces[index], writer->reactions[index]);
    const Expr other = in_momenta(writer, hamiltonian, expr_sub(graph, applied, damping));
    write_heading(writer, "Hamilton's equations for", name);
    print_name(&writer->line, name, 1, writer->latex);
    write_value(writer, hamiltonian->velocities[index]);
    print_name(&writer->line, writer->momenta[index], 1, writer->latex);
    write_value(writer, expr_add(graph, hamiltonian->forces[index], other));
    if (other != EXPR_ZERO)
        write_remark(writer, "The forces that are not in H are included.");
    note_friction(writer, index);
}

/* No part that gets a name is shared between the velocities and the momenta, whose symbols are the
 * same: the parts of the first are defined before the second begin. */
static bool write_hamilton(EquationWriter *writer, Error *error)
{
    const Description *description = writer->description;
    const size_t size = description->coordinate_count;
    Hamiltonian hamiltonian;
    if (!hamiltonian_derive(writer->graph, &writer->arena, writer->model, &hamiltonian, error))
        return false;
    if (!equation_writer_name_auxiliaries(writer, hamiltonian.determinant_count))
        return error_no_memory(error);
    write_heading(writer, "Momenta", NULL);
    for (size_t i = 0; i < size && !equation_writer_is_full(writer); i++) {
        print_name(&writer->line, writer->momenta[i], 0, writer->latex);
        write_value(writer, writer->model->momentum[i]);
    }
    write_definitions(writer);
    printer_forget_parts(writer->printer);
    writer->shows_momenta = true;
    write_energy(writer, "Hamiltonian", "H", hamiltonian.value);
    for (size_t k = 0; k < hamiltonian.determinant_count; k++) {
        print_name(&writer->line, writer->auxiliaries[k], 0, writer->latex);
        write_value(writer, hamiltonian.determinants[k]);
    }
    for (size_t i = 0; i < size && !equation_writer_is_full(writer); i++)
        write_canonical_pair(writer, &hamiltonian, i);
    for (size_t i = 2 * size; i < description->variable_count && !equation_writer_is_full(writer);
         i++)
        write_rate(writer, &description->variables[i],
                   in_momenta(writer, &hamiltonian, description->variables[i].rate));
    for (size_t k = 0; k < description->constraint_count && !equation_writer_is_full(writer); k++)
        write_constraint(writer, k,
                         in_momenta(writer, &hamiltonian, description->constraints[k].residual));
    return true;
}

static bool write_all(EquationWriter *writer, const EquationStyle *style, Error *error)
{
    if (!style->hamiltonian)
        write_lagrange(writer, style->steps);
    else if (!write_hamilton(writer, error))
        return false;
    write_cyclic(writer, style);
    write_definitions(writer);
    if (equation_writer_is_full(writer))
        text_append(writer->text, "\nThe rest is too long to print.\n");
    if (writer->description->contact_count)
        text_append(writer->text, "\nContact forces add to the right sides.\n");
    return true;
}

bool equations_write(const Model *model, const EquationStyle *style, Text *text, Error *error)
{
    EquationWriter writer;
    Error refusal = {0};
    const bool is_refused =
        equation_writer_open(&writer, model, style->latex, style->width, text) &&
        !write_all(&writer, style, &refusal);
    if (!equation_writer_close(&writer, error))
        return false;
    if (is_refused)
        *error = refusal;
    return !is_refused;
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

bool latex_document_write(const Model *model, const EquationStyle *style, Text *text, Error *error)
{
    text_append(text, "\\documentclass{article}\n\\usepackage[utf8]{inputenc}\n"
                      "\\usepackage[margin=25mm]{geometry}\n"
                      "\\usepackage{amsmath}\n\\begin{document}\n\\section*{");
    latex_prose(text, model->description.title);
    text_append(text, "}\n");
    write_parameters(model, style->settings.parameters, text);
    if (!equations_write(model, style, text, error))
        return false;
    text_append(text, "\\end{document}\n");
    return true;
}
