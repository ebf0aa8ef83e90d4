/* The one table of operations: what each computes, and its traits. A switch on an Op has no
 * `default`, so the compiler shows where a new one needs a rule. Code that singles out a few with
 * `if` must be right for any other. */
#ifndef PENDULA_EXPR_OPERATIONS_H
#define PENDULA_EXPR_OPERATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Comparisons and connectives are conditions, whose values are 0 and 1. */
typedef enum {
    FORM_LEAF,
    FORM_ARITHMETIC,
    FORM_FUNCTION,
    FORM_COMPARISON,
    FORM_CONNECTIVE,
    FORM_SELECTION /* a NaN in the unused arm does no harm */
} OpForm;

/* What happens, within its domain, where an operation changes branch. */
typedef enum {
    PIECEWISE_SMOOTH, /* it has one branch */
    PIECEWISE_KINK,   /* the slope jumps */
    PIECEWISE_JUMP,   /* the value jumps */
    PIECEWISE_STEP    /* the value jumps, and is constant in between */
} Piecewise;

typedef struct {
    /* Orders operands, and so decides the rounding of stored traces: it must never change. */
    size_t rank;
    const char *name; /* in the model language */
    size_t arity;
    OpForm form;
    Piecewise piecewise;
    bool commutes;      /* to the bit, which `min` and `max` do not */
    bool is_steep;      /* it can rise out of nothing, within a step that saw it flat */
    const char *c_name; /* where it differs from `name` */
    /* Its sign or command, if it has one, or else the marks around and between its operands. */
    const char *latex[3];
} OpTraits;

/* The enumerator, the value for operands a, b and c, and then the OpTraits. Unlike fmin and fmax,
 * `sign`, `min` and `max` pass a NaN on, so that it is noticed. */
#define OPERATIONS(X)                                                                              \
    X(OP_CONSTANT, NAN, 0, "constant", 0, FORM_LEAF)                                               \
    X(OP_SYMBOL, NAN, 1, "symbol", 0, FORM_LEAF)                                                   \
    X(OP_ADD, a + b, 2, "+", 2, FORM_ARITHMETIC, .commutes = true)                                 \
    X(OP_SUB, a - b, 3, "-", 2, FORM_ARITHMETIC)                                                   \
    X(OP_MUL, (a * b), 4, "*", 2, FORM_ARITHMETIC, .commutes = true, .latex = {"\\cdot"})          \
    X(OP_DIV, a / b, 5, "/", 2, FORM_ARITHMETIC, .latex = {"\\frac{", "}{", "}"})                  \
    X(OP_NEG, -a, 6, "-", 1, FORM_ARITHMETIC)                                                      \
    X(OP_POW, pow(a, b), 7, "^", 2, FORM_FUNCTION, .c_name = "pow")                                \
    X(OP_SIN, sin(a), 8, "sin", 1, FORM_FUNCTION, .latex = {"\\sin"})                              \
    X(OP_COS, cos(a), 9, "cos", 1, FORM_FUNCTION, .latex = {"\\cos"})                              \
    X(OP_TAN, tan(a), 10, "tan", 1, FORM_FUNCTION, .latex = {"\\tan"})                             \
    X(OP_ASIN, asin(a), 11, "asin", 1, FORM_FUNCTION)                                              \
    X(OP_ACOS, acos(a), 12, "acos", 1, FORM_FUNCTION)                                              \
    X(OP_ATAN, atan(a), 13, "atan", 1, FORM_FUNCTION)                                              \
    X(OP_ATAN2, atan2(a, b), 14, "atan2", 2, FORM_FUNCTION)                                        \
    X(OP_SINH, sinh(a), 15, "sinh", 1, FORM_FUNCTION, .latex = {"\\sinh"})                         \
    X(OP_COSH, cosh(a), 16, "cosh", 1, FORM_FUNCTION, .is_steep = true, .latex = {"\\cosh"})       \
    X(OP_TANH, tanh(a), 17, "tanh", 1, FORM_FUNCTION, .is_steep = true, .latex = {"\\tanh"})       \
    X(OP_EXP, exp(a), 18, "exp", 1, FORM_FUNCTION, .is_steep = true, .latex = {"\\exp"})           \
    X(OP_LOG, log(a), 19, "log", 1, FORM_FUNCTION, .latex = {"\\log"})                             \
    X(OP_SQRT, sqrt(a), 20, "sqrt", 1, FORM_FUNCTION, .latex = {"\\sqrt{", "}"})                   \
    X(OP_ABS, fabs(a), 21, "abs", 1, FORM_FUNCTION, PIECEWISE_KINK, .c_name = "fabs",              \
      .latex = {"\\lvert ", "\\rvert "})                                                           \
    X(OP_SIGN,                                                                                     \
      a > 0   ? 1                                                                                  \
      : a < 0 ? -1                                                                                 \
              : a,                                                                                 \
      22, "sign", 1, FORM_FUNCTION, PIECEWISE_STEP, .c_name = "sign_of")                           \
    X(OP_MIN, a < b || isnan(a) ? a : b, 23, "min", 2, FORM_FUNCTION, PIECEWISE_KINK,              \
      .c_name = "lesser", .latex = {"\\min"})                                                      \
    X(OP_MAX, a > b || isnan(a) ? a : b, 24, "max", 2, FORM_FUNCTION, PIECEWISE_KINK,              \
      .c_name = "greater", .latex = {"\\max"})                                                     \
    X(OP_FLOOR, floor(a), 25, "floor", 1, FORM_FUNCTION, PIECEWISE_STEP,                           \
      .latex = {"\\lfloor ", "\\rfloor "})                                                         \
    X(OP_MOD, modulo(a, b), 26, "mod", 2, FORM_FUNCTION, PIECEWISE_JUMP, .c_name = "modulo")       \
    X(OP_WRAP, wrap(a), 27, "wrap", 1, FORM_FUNCTION, PIECEWISE_JUMP, .c_name = "wrap_angle")      \
    X(OP_LESS, a < b, 28, "<", 2, FORM_COMPARISON, PIECEWISE_STEP, .latex = {"<"})                 \
    X(OP_LESS_EQUAL, a <= b, 29, "<=", 2, FORM_COMPARISON, PIECEWISE_STEP, .latex = {"\\le"})      \
    X(OP_AND, a != 0 && b != 0, 30, "and", 2, FORM_CONNECTIVE, PIECEWISE_STEP, .commutes = true,   \
      .c_name = "&&", .latex = {"\\land"})                                                         \
    X(OP_OR, a != 0 || b != 0, 31, "or", 2, FORM_CONNECTIVE, PIECEWISE_STEP, .commutes = true,     \
      .c_name = "||", .latex = {"\\lor"})                                                          \
    X(OP_IF, a != 0 ? b : c, 32, "if", 3, FORM_SELECTION, PIECEWISE_JUMP)

#define OP_ENUMERATOR(op, ...) op,
typedef enum { OPERATIONS(OP_ENUMERATOR) } Op;
/* Not an enumerator, which every switch would have to list. */
#define OP_COUNT sizeof((const char[]){OPERATIONS(OP_ENUMERATOR)})

extern const OpTraits op_traits[OP_COUNT];

static inline const char *op_name(Op op)
{
    return op_traits[op].name;
}

static inline size_t op_arity(Op op)
{
    return op_traits[op].arity;
}

static inline bool op_is_condition(Op op)
{
    return op_traits[op].form == FORM_COMPARISON || op_traits[op].form == FORM_CONNECTIVE;
}

double op_evaluate(Op op, double a, double b, double c);

#endif
