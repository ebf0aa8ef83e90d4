/* A processor looks only a little way ahead for independent work, and a sine is one long chain.
 * Taking the longest path to a result first interleaves the chains: list scheduling. */
#include <stdlib.h>

#include "native/lanes_program.h"

/* Interleaving a longer program would keep too many values alive, and compile slowly. */
enum { MAX_INTERLEAVED = 600 };

typedef struct {
    uint32_t place;
    uint32_t height; /* the length of the longest chain from it to a result; 0 if there is none */
} Priority;

static int compare_priority(const void *left, const void *right)
{
    const Priority *a = left, *b = right;
    return a->height != b->height ? (a->height < b->height) - (a->height > b->height)
                                  : (a->place > b->place) - (a->place < b->place);
}

/* Lists the instructions that are needed, and returns their number. */
static size_t list_needed(const LaneProgram *program, Priority *priorities)
{
    for (size_t i = 0; i < program->result_count; i++)
        priorities[program->results[i]].height = 1;
    for (size_t i = program->count; i-- > 0;) {
        const LaneInstruction *instruction = &program->instructions[i];
        for (size_t k = 0; priorities[i].height && k < lane_op_arity(instruction->op); k++) {
            Priority *operand = &priorities[instruction->operand[k]];
            if (operand->height <= priorities[i].height)
                operand->height = priorities[i].height + 1;
        }
    }
    size_t count = 0;
    for (uint32_t i = 0; i < program->count; i++)
        if (priorities[i].height)
            priorities[count++] = (Priority){i, priorities[i].height};
    return count;
}

bool lane_program_order(LaneProgram *program, Arena *scratch)
{
    const LaneInstruction *old =
        arena_duplicate(scratch, program->instructions, program->count, sizeof *old);
    Priority *priorities = ARENA_NEW(scratch, Priority, program->count);
    uint32_t *moved = ARENA_NEW(scratch, uint32_t, program->count);
    if (!old || !priorities || !moved)
        return false;
    program->count = list_needed(program, priorities);
    program->is_interleaved = program->count <= MAX_INTERLEAVED;
    if (program->is_interleaved)
        qsort(priorities, program->count, sizeof *priorities, compare_priority);

    for (uint32_t i = 0; i < program->count; i++) {
        LaneInstruction *instruction = &program->instructions[i];
        *instruction = old[priorities[i].place];
        for (size_t k = 0; k < 3; k++)
            instruction->operand[k] = moved[instruction->operand[k]];
        moved[priorities[i].place] = i;
    }
    for (size_t i = 0; i < program->result_count; i++)
        program->results[i] = moved[program->results[i]];
    return true;
}
