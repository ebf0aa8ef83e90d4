#include "sim/checkpoint.h"

#include <string.h>

bool checkpoint_add_field(Checkpoint *checkpoint, const char *name, const double *values,
                          size_t count, Error *error)
{
    if (checkpoint->field_count == CHECKPOINT_MAX_FIELDS)
        return error_set(error, ERROR_INPUT, "a checkpoint has more than %d fields",
                         CHECKPOINT_MAX_FIELDS);
    const char *name_copy = arena_copy_string(&checkpoint->arena, name);
    double *copy = ARENA_NEW(&checkpoint->arena, double, count);
    if (!name_copy || !copy)
        return error_no_memory(error);
    if (count)
        memcpy(copy, values, count * sizeof *copy);
    checkpoint->fields[checkpoint->field_count++] = (CheckpointField){name_copy, copy, count};
    return true;
}

void checkpoint_free(Checkpoint *checkpoint)
{
    arena_free(&checkpoint->arena);
    setup_destroy(checkpoint->setup);
    if (checkpoint->controller)
        controller_release(checkpoint->controller);
    *checkpoint = (Checkpoint){0};
}
