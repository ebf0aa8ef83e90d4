#include "kernel/program.h"

#include "expr/calculus.h"

#define NO_SLOT UINT32_MAX

typedef struct {
    const KernelSpec *spec;
    size_t node_count;
    bool *reached;
    Slot *slots;      /* of each node */
    Slot *first_trig; /* of each node, the first sine or cosine taken of it */
    double *constants;
    Operation *operations;
} Builder;

static bool count_nodes(const Builder *builder, Program *program, Error *error)
{
    for (Expr expr = 0; expr < builder->node_count; expr++) {
        if (!builder->reached[expr] || builder->slots[expr] != NO_SLOT)
            continue;
        const Op op = graph_node(builder->spec->graph, expr).op;
        if (op == OP_SYMBOL)
            return error_set(error, ERROR_FAILED, "an expression uses a quantity with no value");
        if (op == OP_CONSTANT)
            program->constant_count++;
        else
            program->operation_count++;
    }
    return true;
}

static void add_operation(const Builder *builder, const Program *program, size_t index, Node node)
{
    Operation *operation = &builder->operations[index];
    const Slot slot = program_slot(program, index);
    *operation = (Operation){.op = node.op, .partner = slot};
    for (size_t i = 0; i < 3; i++)
        operation->operand[i] = builder->slots[node.operand[i < op_arity(node.op) ? i : 0]];
    if (node.op != OP_SIN && node.op != OP_COS)
        return;
    Slot *first = &builder->first_trig[node.operand[0]];
    if (*first == NO_SLOT) {
        *first = slot;
        return;
    }
    operation->partner = *first;
    builder->operations[*first - program_slot(program, 0)].partner = slot;
}

static void add_nodes(const Builder *builder, const Program *program)
{
    size_t constants = 0, operations = 0;
    for (Expr expr = 0; expr < builder->node_count; expr++) {
        if (!builder->reached[expr] || builder->slots[expr] != NO_SLOT)
            continue;
        const Node node = graph_node(builder->spec->graph, expr);
        if (node.op == OP_CONSTANT) {
            builder->slots[expr] = (Slot)(program->argument_count + constants);
            builder->constants[constants++] = node.value;
        } else {
            builder->slots[expr] = program_slot(program, operations);
            add_operation(builder, program, operations++, node);
        }
    }
}

static bool fill_program(Builder *builder, Program *program, Arena *arena, Error *error)
{
    const KernelSpec *spec = builder->spec;
    for (size_t i = 0; i < builder->node_count; i++)
        builder->slots[i] = builder->first_trig[i] = NO_SLOT;
    for (size_t i = 0; i < spec->argument_count; i++)
        builder->slots[spec->arguments[i]] = (Slot)i;
    expr_mark_reachable(spec->graph, spec->results, spec->result_count, builder->reached);
    if (!count_nodes(builder, program, error))
        return false;

    program->constants = builder->constants = ARENA_NEW(arena, double, program->constant_count);
    program->operations = builder->operations =
        ARENA_NEW(arena, Operation, program->operation_count);
    Slot *results = ARENA_NEW(arena, Slot, spec->result_count);
    if (arena->failed)
        return error_no_memory(error);
    add_nodes(builder, program);
    for (size_t i = 0; i < spec->result_count; i++) {
        results[i] = builder->slots[spec->results[i]];
        if (results[i] == NO_SLOT)
            return error_set(error, ERROR_FAILED, "an expression is missing");
    }
    program->results = results;
    return true;
}

bool program_build(Program *program, const KernelSpec *spec, Arena *arena, Error *error)
{
    if (!graph_check(spec->graph, error))
        return false;
    *program =
        (Program){.argument_count = spec->argument_count, .result_count = spec->result_count};
    Arena scratch = {0};
    Builder builder = {.spec = spec, .node_count = graph_size(spec->graph)};
    builder.reached = ARENA_NEW(&scratch, bool, builder.node_count);
    builder.slots = ARENA_NEW(&scratch, Slot, builder.node_count);
    builder.first_trig = ARENA_NEW(&scratch, Slot, builder.node_count);
    const bool built =
        scratch.failed ? error_no_memory(error) : fill_program(&builder, program, arena, error);
    arena_free(&scratch);
    return built;
}

uint32_t *program_count_uses(const Program *program, Arena *arena)
{
    uint32_t *uses = ARENA_NEW(arena, uint32_t, program_slot_count(program));
    if (!uses)
        return NULL;
    for (size_t i = 0; i < program->operation_count; i++) {
        const Operation *operation = &program->operations[i];
        for (size_t k = 0; k < op_arity(operation->op); k++)
            uses[operation->operand[k]]++;
    }
    for (size_t i = 0; i < program->result_count; i++)
        uses[program->results[i]]++;
    return uses;
}
