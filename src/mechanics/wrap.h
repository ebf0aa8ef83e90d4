/* Breaking a long equation into lines. */
#ifndef PENDULA_MECHANICS_WRAP_H
#define PENDULA_MECHANICS_WRAP_H

#include "base/text.h"

/* Appends it indented, in lines of at most `width` columns where it can, broken before the signs
 * that stand in the fewest brackets. A `width` of 0 breaks nothing. */
void wrap_equation(Text *text, const char *equation, size_t width);

#endif
