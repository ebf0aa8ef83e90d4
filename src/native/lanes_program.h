/* A kernel as the few operations that SIMD hardware has. Both engines for lanes start from it. */
#ifndef PENDULA_NATIVE_LANES_PROGRAM_H
#define PENDULA_NATIVE_LANES_PROGRAM_H

#include "base/text.h"
#include "kernel/program.h"
#include "kernel/recurrence.h"

/* Name, operand count and meaning. The interpreter runs this text and the compiler is given it, so
 * they cannot disagree. A comparison gives a mask, with all bits set for true. */
#define LANE_OPERATIONS(X)                                                                         \
    X(ADD, 2, (a + b))                                                                             \
    X(SUB, 2, (a - b))                                                                             \
    X(MUL, 2, (a * b))                                                                             \
    X(DIV, 2, (a / b))                                                                             \
    X(NEG, 1, (-a))                                                                                \
    X(MUL_ADD, 3, MULTIPLY_ADD(a, b, c))                                                           \
    X(MUL_SUB, 3, MULTIPLY_ADD(a, b, -c))                                                          \
    X(SUB_MUL, 3, MULTIPLY_ADD(-a, b, c))                                                          \
    X(SQRT, 1, SQUARE_ROOT(a))                                                                     \
    X(LESS, 2, (Vector)(a < b))                                                                    \
    X(LESS_EQUAL, 2, (Vector)(a <= b))                                                             \
    X(UNEQUAL, 2, (Vector)(a != b))                                                                \
    X(AND, 2, (Vector)((Bits)a & (Bits)b))                                                         \
    X(AND_NOT, 2, (Vector)((Bits)a & ~(Bits)b))                                                    \
    X(OR, 2, (Vector)((Bits)a | (Bits)b))                                                          \
    X(XOR, 2, (Vector)((Bits)a ^ (Bits)b))                                                         \
    X(SELECT, 3, (Vector)(((Bits)a & (Bits)b) | (~(Bits)a & (Bits)c)))                             \
    X(LOW_BIT_AS_SIGN, 1, (Vector)((Bits)a << 63))

#define LANE_ENUMERATOR(name, arity, meaning) LANE_##name,
typedef enum {
    LANE_CALL = 0, /* op_evaluate, a lane at a time */
    LANE_ARGUMENT,
    LANE_CONSTANT,
    LANE_OPERATIONS(LANE_ENUMERATOR)
} LaneOp;

typedef struct {
    LaneOp op;
    uint32_t operand[3]; /* earlier instructions; unused ones repeat the first */
    uint32_t detail;     /* the number of an argument, or the Op to call */
    double constant;
} LaneInstruction;

typedef struct {
    LaneInstruction *instructions;
    size_t count;
    uint32_t *results;
    size_t result_count;
    bool is_interleaved; /* short, and ordered so that independent chains overlap */
} LaneProgram;

/* False without memory. Free the program even then. */
bool lane_program_build(LaneProgram *program, const Program *scalar, Arena *scratch);
void lane_program_free(LaneProgram *program);
size_t lane_op_arity(LaneOp op);

/* Drops what no result needs, and orders the rest for speed. False without memory. */
bool lane_program_order(LaneProgram *program, Arena *scratch);

/* The sum over 0 < j < k of left[j] right[k - j]. Both engines start with the middle term, if there
 * is one, and go outwards in pairs, so that the newest coefficients are needed last. A square takes
 * half the middle term and one of each pair, and is then doubled. */
typedef struct {
    uint32_t argument;    /* of the rule */
    uint32_t left, right; /* factors */
} LaneSum;

/* How a program, the rule of kernel/recurrence.h, is run for each order. */
typedef struct {
    size_t order; /* 0 for a program that is run once */
    size_t size;
    size_t first_sum, first_state; /* among the rule's arguments, and among its results */
    LaneSum *sums;
    uint32_t *factors; /* the results whose coefficients are kept */
    size_t sum_count, factor_count;
} LaneRecurrence;

/* The rule has been ordered. False without memory; free it even then. */
bool lane_recurrence_build(LaneRecurrence *lanes, const LaneProgram *rule,
                           const Recurrence *recurrence, size_t order);
void lane_recurrence_free(LaneRecurrence *lanes);
void lane_order_arguments(size_t k, double arguments[ORDER_ARGUMENTS]);

/* C for the compiler: the preamble once, and then a function for each program.
 * `width` is the doubles in a vector: 2 for portable code, 4 for AVX2 and 8 for AVX-512. */
void lane_source_preamble(Text *source, int width);
void lane_source_function(Text *source, const LaneProgram *program, int width, const char *name);
void lane_source_series(Text *source, const LaneProgram *rule, const LaneRecurrence *recurrence,
                        int width, const char *name);

#endif
