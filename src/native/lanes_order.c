/* A processor looks only a little way ahead for independent work, and a sine is one long chain.
 * Taking the most urgent instruction first weaves the chains together. */
#include <stdlib.h>

#include "native/lanes_program.h"

/* Weaving a longer program would keep too many values alive, and compile slowly. */
enum { LONGEST_WOVEN = 600 };

typedef struct {
    uint32_t place;
    uint32_t height; /* the length of the longest chain from it to a result; 0 if there is none */
} Urgency;

static int compare_urgency(const void *left, const void *right)
{
    const Urgency *a = left, *b = right;
    return a->height != b->height ? (a->height < b->height) - (a->height > b->height)
                                  : (a->place > b->place) - (a->place < b->place);
}

/* Lists the instructions that are needed, and returns their number. */
static size_t list_needed(const LaneProgram *program, Urgency *urgencies)
{
    for (size_t i = 0; i < program->result_count; i++)
        urgencies[program->results[i]].height = 1;
    for (size_t i = program->count; i-- > 0;) {
        const LaneInstruction *instruction = &program->instructions[i];
        for (size_t k = 0; urgencies[i].height && k < lane_op_arity(instruction->op); k++) {
            Urgency *operand = &urgencies[instruction->operand[k]];
            if (operand->height <= urgencies[i].height)
                operand->height = urgencies[i].height + 1;
        }
    }
    size_t count = 0;
    for (uint32_t i = 0; i < program->count; i++)
        if (urgencies[i].height)
            urgencies[count++] = (Urgency){i, urgencies[i].height};
    return count;
}

bool lane_program_order(LaneProgram *program, Arena *scratch)
{
    const LaneInstruction *old =
        arena_duplicate(scratch, program->instructions, program->count, sizeof *old);
    Urgency *urgencies = ARENA_NEW(scratch, Urgency, program->count);
    uint32_t *moved = ARENA_NEW(scratch, uint32_t, program->count);
    if (!old || !urgencies || !moved)
        return false;
    program->count = list_needed(program, urgencies);
    program->is_woven = program->count <= LONGEST_WOVEN;
    if (program->is_woven)
        qsort(urgencies, program->count, sizeof *urgencies, compare_urgency);

    for (uint32_t i = 0; i < program->count; i++) {
        LaneInstruction *instruction = &program->instructions[i];
        *instruction = old[urgencies[i].place];
        for (size_t k = 0; k < 3; k++)
            instruction->operand[k] = moved[instruction->operand[k]];
        moved[urgencies[i].place] = i;
    }
    for (size_t i = 0; i < program->result_count; i++)
        program->results[i] = moved[program->results[i]];
    return true;
}
