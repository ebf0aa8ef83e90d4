/* Names and prose as LaTeX that compiles with amsmath alone, whatever characters they hold. */
#ifndef PENDULA_EXPR_LATEX_H
#define PENDULA_EXPR_LATEX_H

#include "base/text.h"

/* For math mode: theta1 is a Greek letter with a subscript, and up to two `dots` go over it. */
void latex_name(Text *text, const char *name, unsigned dots);

/* For text mode. A character that the basic fonts lack is written as its code. */
void latex_prose(Text *text, const char *prose);

#endif
