/* A model's parameters and equations as a whole LaTeX document. */
#ifndef PENDULA_MECHANICS_LATEX_DOCUMENT_H
#define PENDULA_MECHANICS_LATEX_DOCUMENT_H

#include "mechanics/equation_text.h"

bool latex_document_write(const Model *model, const double *parameters, bool steps, Text *text,
                          Error *error);

#endif
