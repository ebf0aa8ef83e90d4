/* Putting an engine's point on the model's constraints, after a start or an edit. */
#ifndef PENDULA_SIM_ASSEMBLING_H
#define PENDULA_SIM_ASSEMBLING_H

#include "sim/engine.h"

/* What moved a long way, as "x from 1 to 0.8"; empty if nothing did. */
typedef struct {
    char text[256];
} AssemblyNote;

/* Compares two states. `inertia` is as from equality_inertia. False without memory. */
bool assembly_describe_move(const Description *description, const double *inertia,
                            const double *before, const double *after, AssemblyNote *note);

/* Keeps what the engine's `kept` marks if it can, and clears the marks. With `separates`, the point
 * also leaves any contact that it has been moved into. */
bool engine_assemble(Engine *engine, bool separates, AssemblyNote *note, Error *error);

/* After one start value of `setup` has been set: changes any that were set before it and cannot
 * stay with it, so that a restart keeps the newest. */
bool engine_reconcile_start(Engine *engine, Setup *setup, size_t entry, Error *error);

#endif
