/* pendula show: a model's settings, presets and equations. */
#include <math.h>

#include "base/array.h"
#include "base/number.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "expr/calculus.h"
#include "mechanics/equation_text.h"
#include "study/c_export.h"
#include "table/table.h"

enum { WIDTH = 80, DIGITS = 10 };

static const Option option_steps = {"--steps", NULL, "derive the equations step by step",
                                    OPTION_PLAIN, GROUP_OUTPUT};
static const Option option_hamiltonian = {"--hamiltonian", NULL, "print H and Hamilton's equations",
                                          OPTION_PLAIN, GROUP_OUTPUT};
static const Option option_source = {"--source", NULL, "print the model's file", OPTION_PLAIN,
                                     GROUP_OUTPUT};
static const Option option_latex = {"--latex", NULL, "print a LaTeX document", OPTION_PLAIN,
                                    GROUP_OUTPUT};
static const Option option_c = {"--c", NULL, "print the equations as a C function", OPTION_PLAIN,
                                GROUP_OUTPUT};

static void add_row(Table *table, const Label *label, const char *value, const char *remark)
{
    table_text(table, "%s", label->name);
    table_text(table, "%s", value);
    table_text(table, "%s", label->unit);
    table_text(table, "%s%s%s", label->description, *label->description && *remark ? ", " : "",
               remark);
    table_end_row(table);
}

static void add_bound(Text *bounds, const Setup *setup, const char *words, Expr bound)
{
    if (bound == EXPR_NONE)
        return;
    double value = expr_evaluate(setup->model->graph, bound, setup->parameters);
    text_format(bounds, "%s%s %s", bounds->length ? ", " : "", words,
                number_rounded(value, DIGITS).text);
}

static void list_parameters(Table *table, const Setup *setup)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->parameter_count; i++) {
        const Parameter *parameter = &description->parameters[i];
        Text bounds = {0};
        text_append(&bounds, parameter->is_count ? "a count" : "");
        add_bound(&bounds, setup, "above", parameter->above);
        add_bound(&bounds, setup, "at least", parameter->min);
        add_bound(&bounds, setup, "at most", parameter->max);
        add_row(table, &parameter->label, number_rounded(setup->parameters[i], DIGITS).text,
                text_string(&bounds));
        text_free(&bounds);
    }
}

static void list_start(Table *table, const Setup *setup)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->variable_count; i++)
        add_row(table, &description->variables[i].label,
                number_rounded(setup->start[i], DIGITS).text, "");
}

static void list_inputs(Table *table, const Setup *setup)
{
    const Description *description = &setup->model->description;
    char *const *texts = setup->texts + description->parameter_count + description->variable_count;
    for (size_t i = 0; i < description->input_count; i++) {
        const Input *input = &description->inputs[i];
        double value = expr_evaluate(setup->model->graph, input->value, setup->parameters);
        NumberText number = number_rounded(value, DIGITS);
        Text limit = {0};
        add_bound(&limit, setup, "controller limit", input->limit);
        add_row(table, &input->label,
                texts[i]       ? texts[i]
                : isnan(value) ? "varies"
                               : number.text,
                text_string(&limit));
        text_free(&limit);
    }
}

static void list_outputs(Table *table, const Setup *setup)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->output_count; i++) {
        const Label *label = &description->outputs[i].label;
        table_row(table, label->name, label->unit, label->description);
    }
}

static void list_contacts(Table *table, const Setup *setup)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->contact_count; i++) {
        const Contact *contact = &description->contacts[i];
        double restitution =
            expr_evaluate(setup->model->graph, contact->restitution, setup->parameters);
        table_text(table, "%s", contact->label.name);
        table_text(table, "restitution %s", number_rounded(restitution, DIGITS).text);
        Text roughness = {0};
        if (contact->slip.size) {
            add_bound(&roughness, setup, "friction", contact->sliding_coefficient);
            if (contact->static_coefficient != contact->sliding_coefficient)
                add_bound(&roughness, setup, "static", contact->static_coefficient);
            table_text(table, "%s", text_string(&roughness));
        }
        text_free(&roughness);
        table_end_row(table);
    }
}

/* The components of a statement share its name, and are listed once. */
static void list_constraints(Table *table, const Setup *setup)
{
    const Description *description = &setup->model->description;
    const Constraint *constraints = description->constraints;
    for (size_t i = 0; i < description->constraint_count; i++)
        if (i == 0 || constraints[i].label.name != constraints[i - 1].label.name)
            table_row(table, constraints[i].label.name,
                      constraints[i].on_velocities ? "on velocities" : "on positions");
}

static void list_presets(Table *table, const Setup *setup)
{
    const Description *description = &setup->model->description;
    for (size_t i = 0; i < description->preset_count; i++) {
        const Preset *preset = &description->presets[i];
        table_text(table, "%s", preset->label.name);
        if (*preset->label.description) {
            table_row(table, preset->label.description);
        }
        for (size_t j = 0; j < preset->setting_count; j++) {
            if (j || *preset->label.description)
                table_text(table, "%s", "");
            table_text(table, "  %s", preset->settings[j]);
            table_end_row(table);
        }
        if (!preset->setting_count && !*preset->label.description)
            table_end_row(table);
    }
}

static bool print_overview(const Setup *setup, FILE *file, Error *error)
{
    static const struct {
        const char *heading;
        void (*list)(Table *table, const Setup *setup);
    } sections[] = {{"Parameters", list_parameters},   {"Start", list_start},
                    {"Inputs", list_inputs},           {"Outputs", list_outputs},
                    {"Constraints", list_constraints}, {"Contacts", list_contacts},
                    {"Presets", list_presets}};
    for (size_t i = 0; i < ARRAY_LENGTH(sections); i++) {
        Table table = {.indent = 2};
        sections[i].list(&table, setup);
        if (table.cells.length)
            fprintf(file, "%s\n", sections[i].heading);
        const char *after = table.cells.length ? "\n" : "";
        if (!table_print(&table, file, error))
            return false;
        fputs(after, file);
    }
    return true;
}

static bool check_one_form(const Arguments *arguments, Error *error)
{
    const int derivations =
        arguments_has(arguments, &option_steps) + arguments_has(arguments, &option_hamiltonian);
    const int forms = arguments_has(arguments, &option_source) +
                      arguments_has(arguments, &option_c) +
                      (derivations ? derivations : arguments_has(arguments, &option_latex));
    return forms <= 1 || error_set(error, ERROR_INPUT,
                                   "choose one of --source, --c, --steps and --hamiltonian; "
                                   "--latex goes with the last two");
}

static bool compose(const Arguments *arguments, const Setup *setup, Text *text, Error *error)
{
    const bool latex = arguments_has(arguments, &option_latex);
    const EquationStyle style = {
        .steps = arguments_has(arguments, &option_steps),
        .latex = latex,
        .width = latex ? 0 : WIDTH,
        .hamiltonian = arguments_has(arguments, &option_hamiltonian),
        .settings = {setup->parameters, setup->texts + setup_input_setting(setup, 0)}};
    if (arguments_has(arguments, &option_c))
        return c_export_rates(setup, text, error);
    if (latex)
        return latex_document_write(setup->model, &style, text, error);
    if (!arguments_has(arguments, &option_source))
        return equations_write(setup->model, &style, text, error);
    const ModelSource *source = &setup->model->description.source;
    text_append_span(text, source->text, source->length);
    return true;
}

static bool print(const Arguments *arguments, const Setup *setup, const Text *text, FILE *file,
                  Error *error)
{
    if (!arguments_has(arguments, &option_c) && !arguments_has(arguments, &option_latex) &&
        !arguments_has(arguments, &option_source)) {
        fprintf(file, "%s\n\n", setup->model->description.title);
        if (!arguments_has(arguments, &option_steps) &&
            !arguments_has(arguments, &option_hamiltonian) && !print_overview(setup, file, error))
            return false;
    }
    fputs(text_string(text), file);
    return true;
}

static bool show_model(const Arguments *arguments, Error *error)
{
    Setup *setup = check_one_form(arguments, error) ? options_read_setup(arguments, error) : NULL;
    Text text = {0};
    OutputFile output = {0};
    bool done = setup && compose(arguments, setup, &text, error);
    if (done && text.failed)
        done = error_no_memory(error);
    done = done && output_open(&output, arguments, error) &&
           print(arguments, setup, &text, output.file, error);
    done = output_close(&output, done, error);
    text_free(&text);
    setup_destroy(setup);
    return done;
}

static OptionList show_options = {&option_steps, &option_hamiltonian, &option_source,
                                  &option_latex, &option_c,           NULL};

const Subcommand show_subcommand = {
    .name = "show",
    .operands = "MODEL [SETTING...]",
    .summary = "Print a model's parameters, equations and conserved momenta",
    .group = COMMANDS_SIMULATE,
    .page = "pendula-equations(7)",
    .options = {show_options, model_options, file_options},
    .run = show_model};
