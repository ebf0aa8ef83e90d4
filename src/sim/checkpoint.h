/* Everything that the next step depends on. */
#ifndef PENDULA_SIM_CHECKPOINT_H
#define PENDULA_SIM_CHECKPOINT_H

#include "sim/controller.h"
#include "sim/setup.h"

/* A named run of numbers, such as "state" or "turns". Only `sim` knows their meaning, so a reader
 * or writer of checkpoints need not change with it. All values are finite. */
typedef struct {
    const char *name;
    const double *values;
    size_t count;
} CheckpointField;

enum { CHECKPOINT_MAX_FIELDS = 16 };

typedef struct {
    Arena arena; /* holds the fields */
    Setup *setup;
    const Controller *controller; /* retained, or NULL */
    double time;                  /* when it was taken; the step it restores began no later */
    CheckpointField fields[CHECKPOINT_MAX_FIELDS];
    size_t field_count;
} Checkpoint;

/* Copies the name and the values. */
bool checkpoint_add_field(Checkpoint *checkpoint, const char *name, const double *values,
                          size_t count, Error *error);
/* Frees what it holds, and zeroes it. */
void checkpoint_free(Checkpoint *checkpoint);

#endif
