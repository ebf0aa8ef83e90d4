/* What lanes must remember of a Taylor recurrence from one order to the next. */
#include <stdlib.h>

#include "native/lanes_program.h"

/* Many sums share a factor, whose coefficients are then kept once. */
static uint32_t factor_of(LaneRecurrence *lanes, const LaneProgram *rule, size_t result)
{
    uint32_t factor = 0;
    while (factor < lanes->factor_count &&
           rule->results[lanes->factors[factor]] != rule->results[result])
        factor++;
    if (factor == lanes->factor_count)
        lanes->factors[lanes->factor_count++] = (uint32_t)result;
    return factor;
}

bool lane_recurrence_build(LaneRecurrence *lanes, const LaneProgram *rule,
                           const Recurrence *recurrence, size_t order)
{
    const size_t padded = recurrence->sum_count, size = rule->result_count - 2 * padded;
    *lanes = (LaneRecurrence){.order = order,
                              .size = size,
                              .first_sum = ORDER_ARGUMENTS + size + recurrence->seed_count,
                              .first_state = 2 * padded,
                              .sums = calloc(padded + 1, sizeof *lanes->sums),
                              .factors = calloc(2 * padded + 1, sizeof *lanes->factors)};
    if (!lanes->sums || !lanes->factors)
        return false;
    for (size_t i = 0; i < rule->count; i++) {
        const uint32_t argument = rule->instructions[i].detail;
        if (rule->instructions[i].op != LANE_ARGUMENT || argument < lanes->first_sum)
            continue;
        const size_t sum = argument - lanes->first_sum;
        const uint32_t left = factor_of(lanes, rule, sum);
        lanes->sums[lanes->sum_count++] =
            (LaneSum){argument, left, factor_of(lanes, rule, padded + sum)};
    }
    return true;
}

void lane_recurrence_free(LaneRecurrence *lanes)
{
    free(lanes->sums);
    free(lanes->factors);
}

void lane_order_arguments(size_t k, double arguments[ORDER_ARGUMENTS])
{
    arguments[ORDER_K] = (double)k;
    arguments[ORDER_INVERSE] = 1 / (double)k;
    arguments[ORDER_NEXT_INVERSE] = 1 / (double)(k + 1);
    arguments[ORDER_IS_FIRST] = k == 1;
}
