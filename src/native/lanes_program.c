#include "native/lanes_program.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"

typedef uint32_t Place; /* of an instruction */

/* A value in each form that a later operation may want. Those that none wants are dropped. */
typedef struct {
    Place number;
    Place mask; /* where it is not zero */
    bool is_lowered;
} Forms;

typedef struct {
    LaneProgram *program;
    size_t capacity;
    bool failed;
    const Program *scalar;
    const uint32_t *uses;
    Forms *forms;
    Place zero, one, sign_bit;
} Lowering;

size_t lane_op_arity(LaneOp op)
{
#define LANE_ARITY(name, arity, meaning) [LANE_##name] = (arity),
    static const size_t arities[] = {[LANE_CALL] = 2, LANE_OPERATIONS(LANE_ARITY)};
    return arities[op];
}

static Place append(Lowering *lowering, LaneInstruction instruction)
{
    LaneProgram *program = lowering->program;
    if (!ARRAY_RESERVE(program->instructions, lowering->capacity, program->count + 1)) {
        lowering->failed = true;
        return 0;
    }
    program->instructions[program->count] = instruction;
    return (Place)program->count++;
}

static Place constant(Lowering *lowering, double value)
{
    return append(lowering, (LaneInstruction){LANE_CONSTANT, .constant = value});
}

static Place ternary(Lowering *lowering, LaneOp op, Place a, Place b, Place c)
{
    return append(lowering, (LaneInstruction){op, .operand = {a, b, c}});
}

static Place binary(Lowering *lowering, LaneOp op, Place a, Place b)
{
    return ternary(lowering, op, a, b, a);
}

static void set_number(Lowering *lowering, Slot slot, Place number)
{
    lowering->forms[slot] =
        (Forms){number, binary(lowering, LANE_UNEQUAL, number, lowering->zero), true};
}

static void set_mask(Lowering *lowering, Slot slot, Place mask)
{
    lowering->forms[slot] = (Forms){binary(lowering, LANE_AND, mask, lowering->one), mask, true};
}

static Place horner(Lowering *lowering, Place x, const double *coefficients, size_t count)
{
    Place sum = constant(lowering, coefficients[count - 1]);
    for (size_t i = count - 1; i-- > 0;)
        sum = ternary(lowering, LANE_MUL_ADD, sum, x, constant(lowering, coefficients[i]));
    return sum;
}

/* With x = k pi + r, both are (-1)^k times a polynomial in r, so no lane has to branch. The series
 * in r^2 are fitted at Chebyshev nodes, and give the sine and the cosine to 2e-16. */
static void lower_sine_and_cosine(Lowering *lowering, Place x, Place *sine, Place *cosine)
{
    static const double sine_series[] = {-0.1666666666666617,     0.008333333333284525,
                                         -0.0001984126982483088,  2.7557316576513494e-06,
                                         -2.5051878939819685e-08, 1.6048058271763275e-10,
                                         -7.372934733975033e-13};
    static const double cosine_series[] = {-0.5,
                                           0.04166666666666634,
                                           -0.0013888888888860676,
                                           2.4801587292437113e-05,
                                           -2.755731776616188e-07,
                                           2.0876630792310255e-09,
                                           -1.1464687487845909e-11,
                                           4.627646089543635e-14};
    /* Cody and Waite: the head of pi has 33 bits, so that k times it is exact even unfused. */
    static const double pi_head = 0x1.921fb544p+1, pi_tail = 0x1.0b4611a626331p-33;

    /* Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the lowest bits. */
    Place shift = constant(lowering, 0x1.8p52);
    Place shifted = ternary(lowering, LANE_MUL_ADD, x, constant(lowering, 1 / NUMBER_PI), shift);
    Place k = binary(lowering, LANE_SUB, shifted, shift);
    Place sign = binary(lowering, LANE_LOW_BIT_AS_SIGN, shifted, shifted);
    Place r = ternary(lowering, LANE_MUL_ADD, k, constant(lowering, -pi_head), x);
    r = ternary(lowering, LANE_MUL_ADD, k, constant(lowering, -pi_tail), r);
    Place square = binary(lowering, LANE_MUL, r, r);
    Place cube = binary(lowering, LANE_MUL, square, r);
    *sine = ternary(lowering, LANE_MUL_ADD,
                    horner(lowering, square, sine_series, ARRAY_LENGTH(sine_series)), cube, r);
    *sine = binary(lowering, LANE_XOR, *sine, sign);
    *cosine = ternary(lowering, LANE_MUL_ADD,
                      horner(lowering, square, cosine_series, ARRAY_LENGTH(cosine_series)), square,
                      lowering->one);
    *cosine = binary(lowering, LANE_XOR, *cosine, sign);
}

/* The product in a slot, if nothing else needs it. */
static const Operation *sole_product(const Lowering *lowering, Slot slot)
{
    Slot first = program_slot(lowering->scalar, 0);
    if (slot < first || lowering->uses[slot] != 1)
        return NULL;
    const Operation *operation = &lowering->scalar->operations[slot - first];
    return operation->op == OP_MUL ? operation : NULL;
}

static Place lower_sum(Lowering *lowering, const Operation *sum)
{
    const Forms *forms = lowering->forms;
    bool adds = sum->op == OP_ADD;
    for (size_t side = 2; side-- > 0;) {
        const Operation *product = sole_product(lowering, sum->operand[side]);
        if (product)
            return ternary(lowering,
                           adds   ? LANE_MUL_ADD
                           : side ? LANE_SUB_MUL
                                  : LANE_MUL_SUB,
                           forms[product->operand[0]].number, forms[product->operand[1]].number,
                           forms[sum->operand[!side]].number);
    }
    return binary(lowering, adds ? LANE_ADD : LANE_SUB, forms[sum->operand[0]].number,
                  forms[sum->operand[1]].number);
}

/* Like op_evaluate, these pass a NaN on. */
static Place lower_extreme(Lowering *lowering, Op op, Place a, Place b)
{
    Place wins =
        op == OP_MIN ? binary(lowering, LANE_LESS, a, b) : binary(lowering, LANE_LESS, b, a);
    wins = binary(lowering, LANE_OR, wins, binary(lowering, LANE_UNEQUAL, a, a));
    return ternary(lowering, LANE_SELECT, wins, a, b);
}

static Place lower_sign(Lowering *lowering, Place a)
{
    Place size = binary(lowering, LANE_AND_NOT, a, lowering->sign_bit);
    Place has_sign = binary(lowering, LANE_LESS, lowering->zero, size);
    Place unit =
        binary(lowering, LANE_OR, binary(lowering, LANE_AND, a, lowering->sign_bit), lowering->one);
    return ternary(lowering, LANE_SELECT, has_sign, unit, a);
}

/* The operations that are one instruction. */
static const LaneOp lane_ops[OP_COUNT] = {
    [OP_MUL] = LANE_MUL,   [OP_DIV] = LANE_DIV,   [OP_NEG] = LANE_NEG,
    [OP_SQRT] = LANE_SQRT, [OP_LESS] = LANE_LESS, [OP_LESS_EQUAL] = LANE_LESS_EQUAL,
    [OP_AND] = LANE_AND,   [OP_OR] = LANE_OR};

static Place lower_number(Lowering *lowering, const Operation *operation)
{
    const Forms *forms = lowering->forms;
    const Op op = operation->op;
    Place a = forms[operation->operand[0]].number, b = forms[operation->operand[1]].number;
    if (op == OP_ADD || op == OP_SUB)
        return lower_sum(lowering, operation);
    if (op == OP_ABS)
        return binary(lowering, LANE_AND_NOT, a, lowering->sign_bit);
    if (op == OP_SIGN)
        return lower_sign(lowering, a);
    if (op == OP_MIN || op == OP_MAX)
        return lower_extreme(lowering, op, a, b);
    if (op == OP_IF)
        return ternary(lowering, LANE_SELECT, forms[operation->operand[0]].mask, b,
                       forms[operation->operand[2]].number);
    return append(lowering, (LaneInstruction){lane_ops[op], {a, b, a}, .detail = op});
}

static void lower_operation(Lowering *lowering, Slot slot, const Operation *operation)
{
    Forms a = lowering->forms[operation->operand[0]], b = lowering->forms[operation->operand[1]];
    Op op = operation->op;
    if (op == OP_SIN || op == OP_COS) {
        Place sine, cosine;
        lower_sine_and_cosine(lowering, a.number, &sine, &cosine);
        set_number(lowering, operation->partner, op == OP_SIN ? cosine : sine);
        set_number(lowering, slot, op == OP_SIN ? sine : cosine);
    } else if (lane_ops[op] != LANE_CALL && op_traits[op].form == FORM_COMPARISON) {
        set_mask(lowering, slot, binary(lowering, lane_ops[op], a.number, b.number));
    } else if (lane_ops[op] != LANE_CALL && op_traits[op].form == FORM_CONNECTIVE) {
        set_mask(lowering, slot, binary(lowering, lane_ops[op], a.mask, b.mask));
    } else {
        set_number(lowering, slot, lower_number(lowering, operation));
    }
}

static void lower_all(Lowering *lowering)
{
    const Program *scalar = lowering->scalar;
    lowering->zero = constant(lowering, 0);
    lowering->one = constant(lowering, 1);
    lowering->sign_bit = constant(lowering, -0.0);
    Slot slot = 0;
    for (; slot < scalar->argument_count; slot++)
        set_number(lowering, slot,
                   append(lowering, (LaneInstruction){LANE_ARGUMENT, .detail = slot}));
    for (size_t i = 0; i < scalar->constant_count; i++)
        set_number(lowering, slot++, constant(lowering, scalar->constants[i]));
    for (size_t i = 0; i < scalar->operation_count; i++, slot++)
        if (!lowering->forms[slot].is_lowered)
            lower_operation(lowering, slot, &scalar->operations[i]);
    for (size_t i = 0; i < scalar->result_count; i++)
        lowering->program->results[i] = lowering->forms[scalar->results[i]].number;
}

bool lane_program_build(LaneProgram *program, const Program *scalar, Arena *scratch)
{
    *program = (LaneProgram){.results = calloc(scalar->result_count + 1, sizeof *program->results),
                             .result_count = scalar->result_count};
    Lowering lowering = {.program = program,
                         .scalar = scalar,
                         .uses = program_count_uses(scalar, scratch),
                         .forms = ARENA_NEW(scratch, Forms, program_slot_count(scalar))};
    if (!lowering.uses || !lowering.forms || !program->results)
        return false;
    lower_all(&lowering);
    return !lowering.failed;
}

void lane_program_free(LaneProgram *program)
{
    free(program->instructions);
    free(program->results);
}
