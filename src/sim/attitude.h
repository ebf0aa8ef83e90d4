/* An orientation as people read and set it: three angles and three spins, with no spare coordinate.
 * The attitude is turn(yaw, z)*turn(pitch, y)*turn(roll, x), and the spins are in the body's axes.
 *
 * Parts are numbered ORIENTATION_PARTS to each orientation, in the order of its labels. */
#ifndef PENDULA_SIM_ATTITUDE_H
#define PENDULA_SIM_ATTITUDE_H

#include "sim/setup.h"

static inline size_t attitude_part_count(const Description *description)
{
    return ORIENTATION_PARTS * description->orientation_count;
}

static inline bool attitude_part_is_angle(size_t part)
{
    return part % ORIENTATION_PARTS < ORIENTATION_ANGLES;
}

const Label *attitude_label(const Description *description, size_t part);
bool attitude_find(const Description *description, const char *name, size_t *part);

double attitude_read(const Description *description, const double *state, size_t part);
/* The other five parts keep their values. */
void attitude_write(const Description *description, double *state, size_t part, double value);

/* Sets a part of the start to an expression in the parameters, or with NULL to its default, and
 * gives its value. */
bool attitude_set_start(Setup *setup, size_t part, const char *text, double *value, Error *error);

#endif
