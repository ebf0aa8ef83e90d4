#include "ode/auto_method.h"

#include <math.h>

#include "event/branches.h"
#include "kernel/interval.h"

/* Each nonlinear operation costs a series some 200 products a step, and a stage of dop853 one. On
 * pendulum chains, at equal accuracy, the two methods tie at about this many. */
enum { MAX_NONLINEAR_OPERATIONS = 200 };

/* Poles are left out: there the motion itself ends, whatever the method. A branch point is one that
 * motion can start from or pass through, as with sqrt(t) or a norm. */
static bool is_analytic(Op op, Interval a, Interval b)
{
    if (op == OP_POW || op == OP_SQRT)
        return a.low > 0 || (op == OP_POW && b.low == b.high && b.low == floor(b.low));
    if (op == OP_ASIN || op == OP_ACOS)
        return a.low > -1 && a.high < 1;
    if (op == OP_ATAN2)
        return b.low > 0 || a.low > 0 || a.high < 0;
    return !op_has_branches(op);
}

static bool is_nonlinear(Op op, bool a_varies, bool b_varies)
{
    if (op == OP_MUL)
        return a_varies && b_varies;
    return op == OP_DIV ? b_varies : op != OP_ADD && op != OP_SUB && op != OP_NEG;
}

static bool suits_series(const Problem *problem, const Program *program, Interval *ranges,
                         bool *varies)
{
    for (size_t i = 0; i < program->argument_count; i++) {
        ranges[i] = (Interval){i == 0 ? 0 : -INFINITY, INFINITY};
        varies[i] = i <= problem->size;
    }
    interval_run(program, ranges);
    size_t nonlinear = 0;
    for (size_t i = 0; i < program->operation_count; i++) {
        const Op op = program->operations[i].op;
        const Slot *operand = program->operations[i].operand;
        if (!varies[operand[0]] && !varies[operand[1]] && !varies[operand[2]])
            continue;
        varies[program_slot(program, i)] = true;
        if (!is_analytic(op, ranges[operand[0]], ranges[operand[1]]))
            return false;
        nonlinear += is_nonlinear(op, varies[operand[0]], varies[operand[1]]);
    }
    return nonlinear <= MAX_NONLINEAR_OPERATIONS;
}

static const Method *choose(const Problem *problem, Arena *arena, Error *error)
{
    const KernelSpec spec = problem_spec(problem, arena);
    Program program;
    if (arena->failed || !program_build(&program, &spec, arena, error))
        return NULL;
    Interval *ranges = ARENA_NEW(arena, Interval, program_slot_count(&program));
    bool *varies = ARENA_NEW(arena, bool, program_slot_count(&program));
    if (arena->failed)
        return NULL;
    return suits_series(problem, &program, ranges, varies) ? &method_taylor : &method_dop853;
}

const Method *method_choose(const Problem *problem, Error *error)
{
    Arena scratch = {0};
    const Method *method = choose(problem, &scratch, error);
    if (scratch.failed)
        (void)error_no_memory(error);
    arena_free(&scratch);
    return method;
}
