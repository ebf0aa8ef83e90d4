/* Measures a transfer's typical sizes, from its equations at the two ends. */
#ifndef PENDULA_PLAN_SCALES_H
#define PENDULA_PLAN_SCALES_H

#include "plan/transfer.h"

bool scales_measure(Arena *arena, Transfer *transfer, Error *error);

#endif
