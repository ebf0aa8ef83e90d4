/* From a description's statements to the equations of motion. */
#ifndef PENDULA_MECHANICS_DERIVE_H
#define PENDULA_MECHANICS_DERIVE_H

#include "mechanics/model.h"

/* Fills in the model from its description, whose graph and arena it extends. */
bool model_derive(Model *model, Error *error);

#endif
