#include "base/number.h"
#include "cli/show.h"
#include "expr/latex.h"
#include "mechanics/equation_text.h"

/* As tab stops, because a tabular would not break across pages. */
static void write_parameters(const Setup *setup, Text *text)
{
    const Description *description = &setup->model->description;
    if (description->parameter_count == 0)
        return;
    text_append(text, "\\subsection*{Parameters}\n\\begin{tabbing}\n"
                      "\\hspace{6em}\\=\\hspace{12em}\\=\\kill\n");
    for (size_t i = 0; i < description->parameter_count; i++) {
        const Label *label = &description->parameters[i].label;
        text_append(text, i ? "\\\\\n$" : "$");
        latex_name(text, label->name, 0);
        text_format(text, "$ \\> %s ", number_rounded(setup->parameters[i], 10).text);
        latex_prose(text, label->unit);
        text_append(text, " \\> ");
        latex_prose(text, label->description);
    }
    text_append(text, "\n\\end{tabbing}\n");
}

bool show_latex(const Setup *setup, bool steps, Text *text, Error *error)
{
    text_append(text, "\\documentclass{article}\n\\usepackage[utf8]{inputenc}\n"
                      "\\usepackage[margin=25mm]{geometry}\n"
                      "\\usepackage{amsmath}\n\\begin{document}\n\\section*{");
    latex_prose(text, setup->model->description.title);
    text_append(text, "}\n");
    write_parameters(setup, text);
    if (!equations_write(setup->model, &(EquationStyle){.steps = steps, .latex = true}, text,
                         error))
        return false;
    text_append(text, "\\end{document}\n");
    return true;
}
