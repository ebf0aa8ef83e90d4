/* A kernel as the few operations that SIMD hardware has. Both engines for lanes start from it. */
#ifndef PENDULA_NATIVE_LANES_PROGRAM_H
#define PENDULA_NATIVE_LANES_PROGRAM_H

#include "base/text.h"
#include "kernel/program.h"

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

/* Free the program even if this fails. */
bool lane_program_build(LaneProgram *program, const KernelSpec *spec, Arena *scratch, Error *error);
void lane_program_free(LaneProgram *program);
size_t lane_op_arity(LaneOp op);

/* Drops what no result needs, and orders the rest for speed. False without memory. */
bool lane_program_order(LaneProgram *program, Arena *scratch);

/* C for the compiler: the preamble once, and then a function of rows of `lanes` for each program.
 * `width` is the doubles in a vector: 2 for portable code, 4 for AVX2 and 8 for AVX-512. */
void lane_source_preamble(Text *source, int width);
void lane_source_function(Text *source, const LaneProgram *program, int lanes, int width,
                          const char *name);

#endif
