/* Units in which a matrix's entries are as nearly equal as they can be. */
#ifndef PENDULA_CONTROL_BALANCE_H
#define PENDULA_CONTROL_BALANCE_H

#include "base/matrix.h"

/* Powers of two D for which D^-1 a D, apart from one common factor, is the same matrix whatever
 * units the user chose. NULL without memory. */
double *balance_units(Arena *arena, Matrix a);

/* Entry (i, j) times columns[j] / rows[i]. NULL stands for ones. */
Matrix balance_apply(Arena *arena, Matrix a, const double *rows, const double *columns);

#endif
