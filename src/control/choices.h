/* A request's lists, read with the names and the parameters of one set-up. */
#ifndef PENDULA_CONTROL_CHOICES_H
#define PENDULA_CONTROL_CHOICES_H

#include "control/regulator.h"
#include "control/request.h"
#include "sim/setup.h"

typedef struct {
    size_t *inputs; /* the actuators, in column order */
    size_t input_count;
    double *low, *high;  /* as choices_name has them; infinite where there is no limit */
    Weights weights;     /* for the state and the actuators; see choices_weights */
    size_t weight_count; /* how many --q gave; 0 without it */
    double *goal;
    bool *is_given; /* by the user, or by the model as something other than 0 */
    bool *is_named; /* by either, as anything */
} Choices;

/* Without --inputs the actuators are those marked in `usual_inputs`, or all if that is NULL. The
 * model's own limits count only if `model_limits` is set, and --limit replaces them. */
bool choices_read(Arena *arena, const ControlRequest *request, const Setup *setup,
                  const bool *usual_inputs, bool model_limits, Choices *choices, Error *error);

/* Of the state, then every input, then every output. */
const char *choices_name(const Setup *setup, size_t index);

/* Parts one NAME=VALUE, in place, into an entry of the state and the text of its value. */
bool choices_read_entry(const char *option, char *item, const Setup *setup, size_t *entry,
                        const char **value, Error *error);

/* Reads NAME=VALUE,... into a state, and marks the entries that it names. `list` may be NULL. */
bool choices_read_state(Arena *arena, const char *option, const char *list, const Setup *setup,
                        double *state, bool *is_given, Error *error);

/* The weights for a linear system on the motions that the constraints allow. --q may be for the
 * entries that those keep, or for the whole state. */
bool choices_weights(const Choices *choices, const Description *description, Subspace allowed,
                     Weights *weights, Error *error);

bool choices_require_inputs(const Choices *choices, const Setup *setup, Error *error);

/* Makes the limit of an input with a constant default, which is the model's own and no disturbance,
 * a limit on what may be added to that default. */
void choices_allow_for_defaults(Choices *choices, const Setup *setup);

#endif
