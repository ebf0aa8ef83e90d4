/* A run together with tangent vectors, which follow its exact variational equations, and which
 * single impacts map by their saltation matrices. */
#ifndef PENDULA_STUDY_VARIATIONAL_H
#define PENDULA_STUDY_VARIATIONAL_H

#include "kernel/kernel.h"
#include "sim/setup.h"

typedef struct Variational Variational;

/* How many ways the constraints let the state change. It fails if there is none. */
bool variational_dimension(const Setup *setup, size_t *count, Error *error);

/* `count` is at most the size of the state. The setup must outlast the result. Dry friction is
 * refused. */
Variational *variational_create(const Setup *setup, size_t count, double duration,
                                const KernelCompiler *compiler, Error *error);
void variational_destroy(Variational *variational);

double variational_time(const Variational *variational);
const double *variational_state(const Variational *variational);
void variational_put_state(Variational *variational, const double *state);
const double *variational_weights(const Variational *variational); /* see study/weights.h */
const Method *variational_method(const Variational *variational);
/* True if the forces may jump with the state, which the vectors would not feel. */
bool variational_may_miss_jumps(const Variational *variational);

/* The logarithm of the growth of volumes, by Liouville's formula, over the steps that were given a
 * `growth`; and the likely error of that integral. */
typedef struct {
    double growth, error;
} VolumeGrowth;

VolumeGrowth variational_volume(const Variational *variational);
/* The first pole that the run passed; ERROR_NONE for none. */
const Error *variational_warning(const Variational *variational);

/* Takes one step towards `limit`, and makes the vectors orthonormal again. The logarithm of what
 * each had grown by is added to `growth`.
 *
 * Lengths are measured in coordinates and momenta, whose volumes an undamped model keeps exactly.
 * With constraints, a momentum counts as the velocity that they let it give. */
bool variational_step(Variational *variational, double limit, double *growth, Error *error);

/* From now on it keeps account of what the present vectors would have become, had they not been
 * kept orthonormal. The second writes those, weighted, with a column for each. */
bool variational_track(Variational *variational, Error *error);
void variational_read_tracked(const Variational *variational, double *matrix);

#endif
