/* The Legendre transform of a Lagrangian that is quadratic in the velocities:
 * L = q'.M q'/2 + a.q' + L0 gives H = (p - a).M^-1 (p - a)/2 - L0. */
#ifndef PENDULA_MECHANICS_HAMILTONIAN_H
#define PENDULA_MECHANICS_HAMILTONIAN_H

#include "mechanics/model.h"

/* In these, the symbol of each velocity stands for its momentum. */
typedef struct {
    Expr value;
    Expr *velocities; /* dH/dp */
    Expr *forces;     /* -dH/dq */
    /* SYMBOL_AUXILIARY k stands for the k-th of these, each that of some coupled masses. */
    Expr *determinants;
    size_t determinant_count;
} Hamiltonian;

/* `graph` is a fork of the model's. It refuses a model whose momenta do not give its velocities. */
bool hamiltonian_derive(Graph *graph, Arena *arena, const Model *model, Hamiltonian *hamiltonian,
                        Error *error);

#endif
