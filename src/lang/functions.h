/* The table of functions that an expression may call, and arithmetic on vectors. */
#ifndef PENDULA_LANG_FUNCTIONS_H
#define PENDULA_LANG_FUNCTIONS_H

#include "lang/description.h"

enum { FUNCTION_MAX_ARGUMENTS = 3 };

typedef struct {
    const char *arguments; /* as the manual writes them */
    /* A letter for each argument: 's' a scalar, 'v' a vector, 'a' either. All but the scalars must
     * have one size. */
    const char *signature;
    Op op;
    Value (*build)(Graph *graph, const Value *arguments); /* NULL to apply `op` */
    const char *own_name;                                 /* with `build` */
} Function;

extern const Function functions[];
extern const size_t function_count;

const char *function_name(const Function *function);
const Function *function_find(const char *name);

/* The arguments must fit the signature. */
Value function_apply(const Function *function, Graph *graph, const Value *arguments);

Value value_scalar(Expr expr);
/* Applies `op` to each component, with a scalar standing for every component. */
Value value_combine(Graph *graph, Op op, Value a, Value b);

#endif
