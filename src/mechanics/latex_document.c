#include "mechanics/latex_document.h"

#include "base/number.h"
#include "expr/latex.h"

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
