/* A user's own gain, from a file like the one that `lqr --csv` prints. */
#ifndef PENDULA_CONTROL_GAIN_H
#define PENDULA_CONTROL_GAIN_H

#include "control/choices.h"

/* Gives a row for each actuator. The file has those, or one for each of the model's inputs. */
bool gain_read(Arena *arena, const Dataset *rows, const Description *description,
               const Choices *choices, Matrix *gain, Error *error);

#endif
