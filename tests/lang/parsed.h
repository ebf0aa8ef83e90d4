/* Models parsed from strings, and the values of their expressions. */
#ifndef PENDULA_TESTS_LANG_PARSED_H
#define PENDULA_TESTS_LANG_PARSED_H

#include "lang/description.h"
#include "support/test.h"

/* The result lasts until the next call. The test fails if the model is refused. */
const Description *parsed_bytes(const char *bytes, size_t length);
const Description *parsed(const char *text);

/* The error for a model in the file bad.model. The test fails if the model is accepted. */
const char *refusal_of_bytes(const char *bytes, size_t length);
const char *refusal(const char *text);

/* The value where t = 0.25, parameter i is its default, coordinate i is 1 + i, its velocity 10 + i
 * and its acceleration 100 + i, state i is 0.5 + i, and input i is 7 + i. */
double sample_value(const Description *description, Expr expr);

/* The same for text from a command line. `description` may be NULL. */
double sample_text(const Description *description, const char *text);

#endif
