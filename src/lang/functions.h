/* The table of functions that an expression may call, and arithmetic on vectors. */
#ifndef PENDULA_LANG_FUNCTIONS_H
#define PENDULA_LANG_FUNCTIONS_H

#include "lang/scope.h"

enum { FUNCTION_MAX_ARGUMENTS = 3 };

typedef struct {
    const char *arguments; /* as the manual writes them */
    /* A letter for each argument: 's' a scalar, 'v' a vector, 'a' either, 'r' a rotation, and 'x'
     * an axis in space. All but the scalars must have one size. */
    const char *signature;
    Op op;
    Value (*build)(Graph *graph, const Value *arguments); /* NULL to apply `op` */
    const char *own_name;                                 /* with `build` */
    /* Instead of `build`, for one that takes time derivatives. */
    Value (*build_in_scope)(const Scope *scope, Graph *graph, const Value *arguments);
} Function;

extern const Function functions[];
extern const size_t function_count;

const char *function_name(const Function *function);
const Function *function_find(const char *name);

/* The arguments must fit the signature. */
Value function_apply(const Function *function, const Scope *scope, Graph *graph,
                     const Value *arguments);

Value value_scalar(Expr expr);
/* With its article, as in "a vector". */
const char *value_kind_text(Value value);
/* Applies `op` to each component, with a scalar standing for every component. */
Value value_combine(Graph *graph, Op op, Value a, Value b);

#endif
