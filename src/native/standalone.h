/* Expressions as a readable C function that needs only <math.h>. */
#ifndef PENDULA_NATIVE_STANDALONE_H
#define PENDULA_NATIVE_STANDALONE_H

#include "base/text.h"
#include "kernel/kernel.h"

/* One parameter of the function. It stands for the next `count` arguments or results of the
 * kernel, and is left out if `count` is 0. */
typedef struct {
    const char *name; /* "state" */
    size_t count;
    bool scalar; /* one argument, passed by value */
} StandaloneGroup;

/* Names may be any text: they are made into distinct C identifiers. */
typedef struct {
    const char *function;
    const char *comment; /* heads the file; may be NULL */
    const char *const *argument_names;
    const char *const *result_names; /* may be NULL */
    const StandaloneGroup *inputs;   /* these cover the arguments in order */
    size_t input_count;
    const StandaloneGroup *outputs; /* and these the results */
    size_t output_count;
    /* The arguments after those of `inputs` become named constants with these values. */
    const double *constants;
    /* Unless NULL, the function is a static one in a file that has its heading already. This marks,
     * for each Op, whether the file defines a helper for it so far. */
    bool *is_defined;
} StandaloneNames;

/* Appends a whole file with `void function(inputs..., outputs...)`. */
bool standalone_write(Text *text, const KernelSpec *spec, const StandaloneNames *names,
                      Error *error);

#endif
