/* A model's equations as text for people. Long lines are broken to fit `width` columns, and parts
 * too large or too often repeated to print in place get names. */
#ifndef PENDULA_MECHANICS_EQUATION_TEXT_H
#define PENDULA_MECHANICS_EQUATION_TEXT_H

#include "base/text.h"
#include "mechanics/cyclic.h"

typedef struct {
    bool steps; /* the whole derivation, as a student would write it */
    bool latex; /* displays for the amsmath package, instead of plain text */
    size_t width;
    bool hamiltonian;       /* H and Hamilton's equations, instead of Lagrange's */
    AgentSettings settings; /* to say which momenta they conserve */
} EquationStyle;

/* Appends whole lines: an equation for each coordinate, then for each first-order state, the
 * constraints and the cyclic coordinates. Plain text is ASCII but for the model's own names. */
bool equations_write(const Model *model, const EquationStyle *style, Text *text, Error *error);

/* The parameters and the equations as a whole document. The style has `latex`, and the parameters.
 */
bool latex_document_write(const Model *model, const EquationStyle *style, Text *text, Error *error);

#endif
