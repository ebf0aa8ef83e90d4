/* A kernel's program as C for the native engine. It holds numbers and fixed words, and no text from
 * any model. */
#ifndef PENDULA_NATIVE_SOURCE_H
#define PENDULA_NATIVE_SOURCE_H

#include "base/text.h"
#include "kernel/program.h"

/* The function, of the type of KernelCode's `run`. */
#define SOURCE_FUNCTION "kernel"

void source_write(Text *text, const Program *program);

#endif
