/* The set-up that a controller is designed for: the plant's, with the values of --design. */
#ifndef PENDULA_CONTROL_BELIEVED_H
#define PENDULA_CONTROL_BELIEVED_H

#include "sim/setup.h"

typedef struct {
    Arena arena;
    Setup *setup;
    bool *gives_start; /* for each entry of the state, whether the list names it */
} Believed;

/* The list of NAME=VALUE may be NULL. Its values may use the plant's parameters, as m=0.9*m does.
 * Free the result even if this fails. */
bool believed_read(Believed *believed, const char *list, const Setup *plant, Error *error);
void believed_free(Believed *believed);

#endif
